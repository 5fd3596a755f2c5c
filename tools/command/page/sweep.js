/* global report, byId, make, swatch, fillTable, grouped, figure, percent, counted, paletteAt, phaseColour */
/* global linearAxis, logAxis, Chart */

function setupOf({ isa, threads, mask }) {
  return `${isa}, ${counted(threads, "thread")}${mask ? `, ${mask.width} × ${mask.height} mask on ${mask.backend}` : ""}`;
}

const setups = [...new Set(report.rows.map(setupOf))];
const rowsOf = (setup) => report.rows.filter((row) => setupOf(row) === setup);
const sizeAxis = () => logAxis("characters", report.rows.map((row) => row.characters));

function showHeading() {
  const { machine, budget } = report;
  document.title = byId("title").textContent = report.scene;
  byId("subtitle").textContent =
    `${counted(report.ticks, "tick")} after ${grouped(report.warmup)} to warm up${report.interrupted ? " (interrupted)" : ""}; ` +
    `${machine.cpu}${machine.gpu ? ` and ${machine.gpu}` : ""}; throng ${machine.version}`;
  for (const fit of budget ? budget.fits : []) {
    const cause =
      (fit.bottleneck ? `. They are ${report.workload}. The p99 tick takes ${figure(fit.p99_ms)} ms, and the costliest phase is ${fit.bottleneck}.` : ".") +
      (fit.fills_level ? " The level has no room for more." : "") +
      (fit.noisy ? " The machine was too noisy to trust this." : "");
    byId("fits").append(make("p", make("b", counted(fit.characters, "character")), ` in a ${budget.statistic} tick of ${budget.ms} ms with ${setupOf(fit)}${cause}`));
  }
  byId("fits").hidden = !byId("fits").hasChildNodes();
}

function showTicks() {
  const times = report.rows.flatMap((row) => [row.tick_ms.median, row.tick_ms.p99]);
  const chart = new Chart(byId("tick-chart"), sizeAxis(), logAxis("ms", report.budget ? [...times, report.budget.ms] : times), 640, 380);
  if (report.budget) {
    chart.level(report.budget.ms, { stroke: "white", "stroke-dasharray": "8 5" });
    chart.add("text", { x: chart.frame.x1 + 6, y: chart.y(report.budget.ms) - 6 }, "budget");
  }
  setups.forEach((setup, index) => {
    const [rows, stroke] = [rowsOf(setup), paletteAt(index)];
    chart.path("polyline", rows.map((row) => [row.characters, row.tick_ms.p99]), { stroke, "stroke-dasharray": "2 4" });
    chart.path("polyline", rows.map((row) => [row.characters, row.tick_ms.median]), { stroke, "stroke-width": 2 });
    for (const row of rows) chart.dot(row.characters, row.tick_ms.median, stroke, `${grouped(row.characters)}: ${figure(row.tick_ms.median)} ms`);
    byId("setups").append(swatch(stroke, setup));
  });
}

function showPhasesOf(setup) {
  const rows = rowsOf(setup);
  const costOf = (row, phase) => (row.phases[phase].mean_ms * 1e6) / Math.max(row.population.mean, 1);
  const phases = ["drive", ...new Set(rows.flatMap((row) => row.systems))];
  const most = Math.max(...rows.flatMap((row) => phases.map((phase) => costOf(row, phase))));
  byId("phase-chart").replaceChildren();
  const chart = new Chart(byId("phase-chart"), sizeAxis(), linearAxis("mean ns a character", most), 640, 380);
  for (const phase of phases) {
    const stroke = phaseColour(phase);
    chart.path("polyline", rows.map((row) => [row.characters, costOf(row, phase)]), { stroke, "stroke-width": 2 });
    for (const row of rows) chart.dot(row.characters, costOf(row, phase), stroke, `${phase}: ${figure(costOf(row, phase))} ns`);
  }
  byId("phases").replaceChildren(...phases.map((phase) => swatch(phaseColour(phase), phase)));
}

function showRows() {
  const ofMask = (key) => (row) => (row.mask && typeof row.mask[key] === "number" ? figure(row.mask[key]) : "");
  const columns = [
    ["setup", setupOf],
    ["characters", (row) => grouped(row.characters)],
    ["median ms", (row) => figure(row.tick_ms.median)],
    ["p99 ms", (row) => figure(row.tick_ms.p99)],
    ["worst ms", (row) => figure(row.tick_ms.max)],
    ["MB", (row) => figure(row.memory_bytes / 1e6)],
    ["per m²", (row) => row.density.toFixed(2)],
    ["stuck", (row) => percent(row.stuck_fraction)],
    ["overlap", (row) => percent(row.worst_overlap)],
    ["reversals/s", (row) => figure(row.reversals_per_second)],
    ["scan ms", ofMask("scan_ms")],
    ["send stamps ms", ofMask("send_stamps_ms")],
    ["upload ms", ofMask("upload_ms")],
    ["download ms", ofMask("download_ms")],
    ["baseline", ({ baseline }) => (baseline ? `${baseline.ratio.toFixed(2)}×${baseline.slower ? " slower" : ""}` : "")],
    ["systems", (row) => row.systems.join(" ")],
  ].filter(([, cellOf]) => report.rows.some(cellOf));
  fillTable(byId("rows"), columns.map(([heading]) => heading), report.rows.map((row) => columns.map(([, cellOf]) => cellOf(row))));
}

showHeading();
if (report.rows.length > 0) {
  showTicks();
  byId("setup").append(...setups.map((setup) => make("option", setup)));
  byId("setup").hidden = setups.length === 1;
  byId("setup").onchange = () => showPhasesOf(setups[byId("setup").selectedIndex]);
  byId("setup").onchange();
  showRows();
}

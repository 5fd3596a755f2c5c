/* global report, byId, make, swatch, fillTable, grouped, figure, percent, counted, paletteAt, phaseColour */
/* global linearAxis, Chart, Player */

const run = report.run;

function showFacts() {
  document.title = byId("title").textContent = report.scene;
  byId("subtitle").textContent =
    `${counted(run.characters, "character")}, ${counted(run.ticks, "tick")}${run.interrupted ? " (interrupted)" : ""}; ` +
    `${report.machine.cpu}, ${run.isa}, ${counted(run.threads, "thread")}; state hash ${run.state_hash}`;
  const facts = [
    [`${figure(run.tick_ms.median)} ms`, "median tick"],
    [`${figure(run.tick_ms.p99)} ms`, "p99 tick"],
    [`${figure(run.tick_ms.max)} ms`, "worst tick"],
    [percent(run.fast_path_fraction), "on the fast path"],
    [figure(run.density), "a square metre"],
    [percent(run.stuck_fraction), "stuck"],
    [percent(run.worst_overlap), "of a radius, the worst overlap"],
    [figure(run.reversals_per_second), "reversals a second"],
    [grouped(run.fell_out), "fell out"],
    [grouped(run.active_effects), "active effects"],
  ];
  const { spawned, removed } = run.population;
  if (spawned + removed > 0) facts.push([grouped(spawned), "spawned"], [grouped(removed), "removed"]);
  if (run.mask) facts.push([percent(run.mask.progress), "of the mask"]);
  byId("facts").append(...facts.map(([value, label]) => make("div", make("b", value), label)));
}

/** Returns a function that marks a tick on the chart. */
function showPhases() {
  const series = Object.entries(report.series);
  const count = series[0][1].length;
  const totals = Array.from({ length: count }, (_, i) => series.reduce((sum, [, points]) => sum + points[i], 0));
  const chart = new Chart(byId("phase-chart"), linearAxis("tick", run.ticks, true), linearAxis("ms", Math.max(0, ...totals)), 480, 230);
  const startOf = (i) => Math.min(i * report.ticks_per_point, run.ticks);
  const outline = (heights) => heights.flatMap((height, i) => [[startOf(i), height], [startOf(i + 1), height]]);
  let floor = totals.map(() => 0);
  for (const [name, points] of series) {
    const roof = floor.map((height, i) => height + points[i]);
    chart.path("polygon", [...outline(roof), ...outline(floor).reverse()], { fill: phaseColour(name) }, name);
    floor = roof;
  }
  const rows = series.reverse().map(([name]) => {
    const { mean_ms: mean, median_ms: median } = run.phases[name];
    return [swatch(phaseColour(name), name), mean.toFixed(3), median.toFixed(3), percent(mean / run.tick_ms.mean)];
  });
  fillTable(byId("phases"), ["phase", "mean ms", "median ms", "share"], rows);
  byId("costs").hidden = run.ticks === 0;
  const cursor = chart.upright(0, { stroke: "white" });
  return (tick) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, chart.x(tick)));
}

const crowdName = (replay, index) => replay.crowds[index].name || `crowd ${index + 1}`;

/** The ways to colour characters, each with a name, a colourOf() for the player, and a legend. */
function listColourings(replay) {
  const byKind = (name, kinds, nameOf, colourOfKind) => ({
    name,
    colourOf: (entry) => colourOfKind(kinds[entry]),
    legend: () => [...new Set(kinds.filter((_, entry) => replay.ids[entry] >= 0))].slice(0, 12).map((kind) => swatch(colourOfKind(kind), nameOf(kind))),
  });
  const ramp = Array.from({ length: 255 }, (_, step) => `hsl(${280 - step * 0.88}, 85%, ${58 + step / 30}%)`);
  const byValue = ({ name, low, high, values }) => ({
    name,
    colourOf: (entry) => ramp[values[entry]] || "#555",
    legend: () => {
      const scale = swatch(`linear-gradient(to right, ${ramp.filter((_, step) => step % 23 === 0)})`, figure(high));
      scale.firstChild.classList.add("ramp");
      return [make("span", figure(low), scale)];
    },
  });
  return [
    byKind("crowd", replay.crowdOf, (kind) => crowdName(replay, kind), paletteAt),
    byKind("mode", replay.modes, (kind) => replay.mode_names[kind], (kind) => paletteAt(kind === 0 ? 3 : kind === 3 ? 0 : kind)),
    ...[...replay.attributes, replay.heights].map(byValue),
  ];
}

/** A value that was stored in steps. */
const within = (value, step) => figure(value) + (step > 0 ? ` ± ${Number((step / 2).toPrecision(1))}` : "");

function describeCharacter(player, character) {
  const { replay } = player;
  const moment = player.moment();
  const entry = moment.frame * player.count + character;
  const values = replay.attributes
    .filter((attribute) => attribute.values[entry] < 255)
    .map(({ name, low, high, values }) => `${name} ${within(low + (values[entry] / 254) * (high - low), (high - low) / 254)}`);
  const place = `near (${player.feetOf(character, moment).map(Math.round).join(", ")})`;
  return [`Character ${replay.ids[entry]} of ${crowdName(replay, replay.crowdOf[entry])} ${place}`, replay.mode_names[replay.modes[entry]], ...values].join(", ");
}

function connectView(player, redraw) {
  const { canvas, replay } = player;
  const sampling = replay.focus ? `Showing ${grouped(player.count)} of ${grouped(run.characters)}: everyone who spawned in the close-up, and a sample of the rest. ` : "";
  const faint = player.replay.upsideDown.includes(1) ? "Those who are upside down are faint. " : "";
  const hint = `${sampling}${faint}Drag to pan, scroll to zoom, point to inspect.`;
  const changing = (change) => (event) => {
    change(event);
    redraw();
  };
  byId("note").textContent = hint;
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = changing((event) => {
    if (event.buttons !== 0) player.pan(event.movementX, event.movementY);
    const character = player.characterAt(event.offsetX, event.offsetY);
    byId("note").textContent = character < 0 ? hint : describeCharacter(player, character);
  });
  canvas.onwheel = changing((event) => {
    event.preventDefault();
    player.zoom(event.deltaY < 0 ? 1.25 : 0.8, event.offsetX, event.offsetY);
  });
  byId("zoom-in").onclick = changing(() => player.zoom(2));
  byId("zoom-out").onclick = changing(() => player.zoom(0.5));
  byId("show-all").onclick = changing(() => player.show(player.whole));
  byId("show-focus").onclick = changing(() => player.show(replay.focus));
  byId("show-focus").hidden = !replay.focus;
  byId("mask").parentElement.hidden = replay.masks.length === 0;
  byId("mask").onchange = changing((event) => (player.showsMask = event.target.checked));
  byId("cells").onchange = changing((event) => (player.showsCells = event.target.checked));
  byId("ways").parentElement.hidden = !replay.navigation;
  byId("ways").onchange = changing((event) => (player.showsWays = event.target.checked));
  window.onresize = redraw;

  const colourings = listColourings(replay);
  byId("colour").append(...colourings.map(({ name }) => make("option", name)));
  byId("colour").onchange = changing(() => {
    const colouring = colourings[byId("colour").selectedIndex];
    player.colourOf = colouring.colourOf;
    byId("legend").replaceChildren(...colouring.legend());
  });
  byId("colour").onchange();
}

function connectClock(player, redraw) {
  let request = 0; // the pending animation frame, while it plays
  const pause = () => {
    cancelAnimationFrame(request);
    request = 0;
    byId("play").textContent = "Play";
  };
  const play = () => {
    const [from, began] = [player.tick < run.ticks ? player.tick : 0, performance.now()];
    const advance = () => {
      player.tick = Math.min(from + ((performance.now() - began) / 1000) * player.replay.tick_rate, run.ticks);
      request = requestAnimationFrame(advance);
      if (player.tick === run.ticks) pause();
      redraw();
    };
    byId("play").textContent = "Pause";
    advance();
  };
  byId("play").onclick = () => (request === 0 ? play() : pause());
  byId("scrub").max = run.ticks;
  byId("scrub").oninput = (event) => {
    pause();
    player.tick = event.target.valueAsNumber;
    redraw();
  };
}

async function main() {
  showFacts();
  const markTick = showPhases();
  const player = await Player.load(byId("view"), report.replay);
  const redraw = () => {
    byId("scrub").value = Math.floor(player.tick);
    byId("clock").textContent = `tick ${Math.floor(player.tick)}, ${(player.tick / player.replay.tick_rate).toFixed(2)} s`;
    markTick(player.tick);
    player.draw();
  };
  connectClock(player, redraw);
  connectView(player, redraw);
}

main().catch((error) => {
  byId("note").textContent = `This browser cannot show the replay: ${error}`;
  throw error;
});

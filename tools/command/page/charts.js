/* global figure */
/* exported linearAxis, logAxis, Chart */

/** From 0 to at least `high`. share() gives a value's place along it, from 0 to 1. */
function linearAxis(label, high, isExact = false) {
  const most = high > 0 ? high : 1;
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = power * [1, 2, 5, 10].find((factor) => most / (factor * power) <= 6);
  const end = isExact ? most : Math.ceil(most / step) * step;
  const marks = Array.from({ length: Math.floor(end / step + 1e-9) + 1 }, (_, i) => i * step);
  return { label, marks, share: (value) => value / end };
}

function logAxis(label, values) {
  const low = Math.log10(Math.min(...values)) - 0.1;
  const high = Math.log10(Math.max(...values)) + 0.1;
  const factors = high - low > 3 ? [1] : high - low > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
  const marks = [];
  for (let power = Math.floor(low); power <= high; power++) marks.push(...factors.map((factor) => factor * 10 ** power));
  const share = (value) => (Math.log10(value) - low) / (high - low);
  return { label, marks: marks.filter((mark) => share(mark) >= 0 && share(mark) <= 1), share };
}

/** Draws axes in an SVG element, and then shapes in their units. */
class Chart {
  constructor(svg, xAxis, yAxis, width, height) {
    const [left, right, top, bottom] = [48, width - 16, 24, height - 36];
    this.svg = svg;
    this.x = (value) => left + xAxis.share(value) * (right - left);
    this.y = (value) => bottom - yAxis.share(value) * (bottom - top);
    this.frame = { x1: left, x2: right, y1: top, y2: bottom };
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    for (const mark of xAxis.marks) {
      this.upright(mark, { class: "grid" });
      this.add("text", { x: this.x(mark), y: bottom + 15, "text-anchor": "middle" }, figure(mark));
    }
    for (const mark of yAxis.marks) {
      this.level(mark, { class: "grid" });
      this.add("text", { x: left - 6, y: this.y(mark) + 4, "text-anchor": "end" }, figure(mark));
    }
    this.add("text", { x: right, y: height - 4, "text-anchor": "end" }, xAxis.label);
    this.add("text", { x: 0, y: 12 }, yAxis.label);
  }

  add(tag, attributes, text = "", parent = this.svg) {
    const element = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return parent.appendChild(element);
  }

  upright(x, attributes) {
    return this.add("line", { ...this.frame, x1: this.x(x), x2: this.x(x), ...attributes });
  }

  level(y, attributes) {
    return this.add("line", { ...this.frame, y1: this.y(y), y2: this.y(y), ...attributes });
  }

  /** A polyline or a polygon through [x, y] pairs. */
  path(tag, points, attributes, tip = "") {
    const places = points.map(([x, y]) => `${this.x(x).toFixed(1)},${this.y(y).toFixed(1)}`);
    this.add("title", {}, tip, this.add(tag, { points: places.join(" "), fill: "none", ...attributes }));
  }

  dot(x, y, fill, tip) {
    this.add("title", {}, tip, this.add("circle", { cx: this.x(x), cy: this.y(y), r: 4, fill }));
  }
}

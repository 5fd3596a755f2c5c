/* exported report, byId, make, swatch, fillTable, grouped, figure, percent, counted, paletteAt, phaseColour, unpack */
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);

function byId(id) {
  return document.getElementById(id);
}

/** Strings among the children become text, never markup. */
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function swatch(background, ...label) {
  const patch = make("span");
  patch.className = "swatch";
  patch.style.background = background;
  return make("span", patch, ...label);
}

function fillTable(table, headings, rows) {
  const rowOf = (tag, cells) => make("tr", ...cells.map((cell) => make(tag, cell)));
  table.replaceChildren(rowOf("th", headings), ...rows.map((cells) => rowOf("td", cells)));
}

const grouped = (number) => number.toLocaleString("en-US");
const figure = (number) => number.toLocaleString("en-US", { maximumSignificantDigits: 3 });
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

function paletteAt(index) {
  const palette = ["#ff6b5e", "#4db2ff", "#ffd24d", "#5fd6a2", "#c792ff", "#ff9d4d", "#ff8fc7", "#9be0f0", "#c5d16b", "#8792a3"];
  return palette[index % palette.length];
}

function phaseColour(name) {
  const index = ["effects", "movement", "mask", "avoidance", "spatial", "animation", "activation", "drive", "navigation"].indexOf(name);
  return name === "contacts" ? "#e0b48c" : paletteAt(index < 0 ? 9 : index);
}

/** Undoes pack() of replay/packing.hpp, into a Uint8Array or a Uint16Array. */
async function unpack(text, Numbers, stride) {
  const deflated = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const numbers = new Numbers(planes.length / Numbers.BYTES_PER_ELEMENT);
  for (let i = 0; i < numbers.length; i++) {
    const high = Numbers.BYTES_PER_ELEMENT === 2 ? planes[numbers.length + i] << 8 : 0;
    numbers[i] = planes[i] + high + (stride > 0 && i >= stride ? numbers[i - stride] : 0);
  }
  return numbers;
}

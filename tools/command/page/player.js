/* global unpack, figure */
/* exported Player */

/** A canvas of a picture's bytes, each turned into [r, g, b, a]. */
async function paintPicture(picture, colourOf) {
  const bytes = await unpack(picture.pixels, Uint8Array, picture.width);
  const colours = Array.from({ length: 256 }, (_, byte) => colourOf(byte));
  const image = new ImageData(picture.width, picture.height);
  bytes.forEach((byte, i) => image.data.set(colours[byte], 4 * i));
  const canvas = Object.assign(document.createElement("canvas"), { width: picture.width, height: picture.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return { ...picture, canvas };
}

/** The id and the crowd of each slot's character in each frame. The id of nobody is -1. */
function listOccupants({ slots, ticks, arrivals }) {
  const [ids, crowdOf] = [new Float64Array(slots * ticks.length), new Uint32Array(slots * ticks.length)];
  for (let entry = 0, next = 0; entry < ids.length; entry++) {
    const arrives = arrivals[next]?.[0] === entry;
    [, ids[entry], crowdOf[entry]] = arrives ? arrivals[next++] : [0, ids[entry - slots], crowdOf[entry - slots]];
  }
  return { ids, crowdOf };
}

/** Draws a replay from above. Places are in centimetres, and areas are [left, top, right, bottom]. */
class Player {
  static async load(canvas, replay) {
    const count = replay.slots;
    const ground = (shade) => [18 + shade * 0.5, 22 + shade * 0.54, 28 + shade * 0.58, shade > 0 ? 255 : 0];
    const prop = (shade) => [20 + shade * 0.35, 45 + shade * 0.6, 50 + shade * 0.55, shade > 0 ? 255 : 0];
    const paint = (amount) => [255, 150, 60, 170 * Math.sqrt(amount / 255)];
    const paintAll = (pictures, colourOf) => Promise.all(pictures.map((picture) => paintPicture(picture, colourOf)));
    const withValues = async (attribute) => ({ ...attribute, values: await unpack(attribute.values, Uint8Array, count) });
    return new Player(canvas, {
      ...replay,
      ...listOccupants(replay),
      x: await unpack(replay.x, Uint16Array, count),
      y: await unpack(replay.y, Uint16Array, count),
      yaws: await unpack(replay.yaws, Uint8Array, count),
      upsideDown: await unpack(replay.upside_down, Uint8Array, count),
      modes: await unpack(replay.modes, Uint8Array, count),
      cells: await unpack(replay.cells, Uint16Array, 5),
      navigation: replay.navigation && {
        x: await unpack(replay.navigation.x, Uint16Array, count),
        y: await unpack(replay.navigation.y, Uint16Array, count),
        states: await unpack(replay.navigation.states, Uint8Array, count),
        corners: await unpack(replay.navigation.corners, Uint16Array, 8),
        area: replay.navigation.area,
      },
      heights: await withValues(replay.heights),
      attributes: await Promise.all(replay.attributes.map(withValues)),
      level: await paintAll(replay.level, ground),
      pieces: await paintAll(replay.pieces, prop),
      masks: await paintAll(replay.masks, paint),
    });
  }

  constructor(canvas, replay) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.replay = replay;
    this.count = replay.slots;
    this.tick = 0; // may lie between frames
    this.showsMask = true;
    this.showsCells = false;
    this.showsWays = false;
    this.colourOf = () => "white"; // takes a character's place in the lists by frame
    const areas = [replay.area, ...replay.level.slice(0, 1).map((picture) => picture.area)];
    this.whole = [0, 1, 2, 3].map((side) => (side < 2 ? Math.min : Math.max)(...areas.map((area) => area[side])));
    this.show(replay.focus || (replay.level[1]?.area ?? this.whole));
  }

  scaleFor([left, top, right, bottom]) {
    return 0.96 * Math.min(this.canvas.clientWidth / Math.max(right - left, 400), this.canvas.clientHeight / Math.max(bottom - top, 400));
  }

  show(area) {
    this.center = [(area[0] + area[2]) / 2, (area[1] + area[3]) / 2];
    this.scale = this.scaleFor(area); // CSS pixels a centimetre
  }

  /** The place under a point of the canvas. */
  placeAt(x, y) {
    return [this.center[0] + (x - this.canvas.clientWidth / 2) / this.scale, this.center[1] + (y - this.canvas.clientHeight / 2) / this.scale];
  }

  pan(x, y) {
    this.center = [this.center[0] - x / this.scale, this.center[1] - y / this.scale];
  }

  /** The place under the point stays there. */
  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const before = this.placeAt(x, y);
    this.scale = Math.min(Math.max(this.scale * factor, this.scaleFor(this.whole) / 4), 4);
    const after = this.placeAt(x, y);
    this.center = this.center.map((value, axis) => value + before[axis] - after[axis]);
  }

  /** The frame at or before the tick, the one after, and how far the tick is between them. */
  moment() {
    const ticks = this.replay.ticks;
    const frame = ticks.findLastIndex((tick) => tick <= this.tick);
    const next = Math.min(frame + 1, ticks.length - 1);
    return { frame, next, blend: next > frame ? (this.tick - ticks[frame]) / (ticks[next] - ticks[frame]) : 0 };
  }

  placeOf(x, y, [left, top, right, bottom] = this.replay.area) {
    return [left + (x / 65535) * (right - left), top + (y / 65535) * (bottom - top)];
  }

  feetOf(character, { frame, next, blend }) {
    const [from, to] = [frame * this.count + character, next * this.count + character];
    const share = this.replay.ids[from] === this.replay.ids[to] ? blend : 0;
    const between = (list) => list[from] + (list[to] - list[from]) * share;
    return this.placeOf(between(this.replay.x), between(this.replay.y));
  }

  /** The sampled character within a few pixels of a point of the canvas, or -1. */
  characterAt(x, y) {
    const [place, moment] = [this.placeAt(x, y), this.moment()];
    let [nearest, least] = [-1, Math.max(10 / this.scale, 50)];
    for (let character = 0; character < this.count; character++) {
      if (this.replay.ids[moment.frame * this.count + character] < 0) continue;
      const feet = this.feetOf(character, moment);
      const distance = Math.hypot(feet[0] - place[0], feet[1] - place[1]);
      if (distance < least) [nearest, least] = [character, distance];
    }
    return nearest;
  }

  draw() {
    const { canvas, pen, replay } = this;
    const moment = this.moment();
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.save();
    // Drawing is relative to the view's centre, since a canvas keeps only floats.
    pen.translate(canvas.clientWidth / 2, canvas.clientHeight / 2);
    pen.scale(this.scale, this.scale);
    for (const picture of replay.level) this.drawPicture(picture);
    for (const piece of replay.pieces) {
      if (piece.poses[moment.frame]) this.drawPicture(piece, piece.poses[moment.frame]);
    }
    if (this.showsMask && replay.masks.length > 0) this.drawMask();
    if (this.showsCells) this.drawCells(moment.frame);
    if (this.showsWays) this.drawWays(moment);
    this.drawCharacters(moment);
    pen.restore();
    this.drawRuler();
  }

  inView([x, y]) {
    return [x - this.center[0], y - this.center[1]];
  }

  drawPicture({ canvas, area: [left, top, right, bottom] }, pose = [1, 0, 0, 1, 0, 0]) {
    this.pen.save();
    this.pen.transform(...pose.slice(0, 4), ...this.inView(pose.slice(4)));
    this.pen.drawImage(canvas, left, top, right - left, bottom - top);
    this.pen.restore();
  }

  /** Fades from each picture of it to the next. */
  drawMask() {
    const masks = this.replay.masks;
    const index = masks.findLastIndex((mask) => mask.tick <= this.tick);
    const [earlier, later] = [masks[index], masks[index + 1]];
    const blend = later ? (this.tick - earlier.tick) / (later.tick - earlier.tick) : 0;
    for (const [mask, alpha] of [[earlier, 1 - blend], [later, blend]]) {
      this.pen.globalAlpha = alpha;
      if (alpha > 0) this.drawPicture(mask);
    }
    this.pen.globalAlpha = 1;
  }

  drawCells(frame) {
    const { cells, cell_counts: counts } = this.replay;
    const first = counts.slice(0, frame).reduce((sum, count) => sum + count, 0);
    this.pen.lineWidth = 1 / this.scale;
    for (let i = 5 * first; i < 5 * (first + counts[frame]); i += 5) {
      const [left, top] = this.inView(this.placeOf(cells[i], cells[i + 1]));
      const [right, bottom] = this.inView(this.placeOf(cells[i + 2], cells[i + 3]));
      this.pen.strokeStyle = `hsla(${60 + 45 * cells[i + 4]}, 65%, 62%, 0.6)`;
      this.pen.strokeRect(left, top, right - left, bottom - top);
    }
  }

  /** The mesh, and a line from each navigator to what it heads for: red if it has no way. */
  drawWays(moment) {
    const { pen } = this;
    const { x, y, states, corners, area } = this.replay.navigation;
    const [NONE, NO_WAY] = [0, 3];
    pen.fillStyle = "rgba(63, 208, 224, 0.25)";
    pen.beginPath();
    for (let i = 0; i < corners.length; i += 2) {
      pen[i % 8 === 0 ? "moveTo" : "lineTo"](...this.inView(this.placeOf(corners[i], corners[i + 1], area)));
    }
    pen.fill();
    pen.lineWidth = 1 / this.scale;
    for (let character = 0; character < this.count; character++) {
      const entry = moment.frame * this.count + character;
      if (states[entry] === NONE || this.replay.ids[entry] < 0) continue;
      pen.strokeStyle = states[entry] === NO_WAY ? "rgba(255, 77, 77, 0.5)" : "rgba(255, 224, 102, 0.35)";
      pen.beginPath();
      pen.moveTo(...this.inView(this.feetOf(character, moment)));
      pen.lineTo(...this.inView(this.placeOf(x[entry], y[entry], area)));
      pen.stroke();
    }
  }

  drawCharacters(moment) {
    const { pen, replay } = this;
    pen.strokeStyle = "#0c0e12";
    for (let character = 0; character < this.count; character++) {
      const entry = moment.frame * this.count + character;
      if (replay.ids[entry] < 0) continue;
      const [x, y] = this.inView(this.feetOf(character, moment));
      const radius = Math.max(replay.crowds[replay.crowdOf[entry]].radius, 1.8 / this.scale);
      pen.globalAlpha = replay.upsideDown[entry] ? 0.25 : 1;
      pen.fillStyle = this.colourOf(entry);
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
      if (radius * this.scale < 4) continue;
      const yaw = (replay.yaws[entry] / 32) * Math.PI;
      pen.lineWidth = radius / 3.5;
      pen.beginPath();
      pen.moveTo(x, y);
      pen.lineTo(x + radius * Math.cos(yaw), y + radius * Math.sin(yaw));
      pen.stroke();
    }
  }

  drawRuler() {
    const { pen } = this;
    const length = 10 ** Math.floor(Math.log10(250 / this.scale));
    const bottom = this.canvas.clientHeight - 10;
    pen.fillStyle = "#e4e8ee";
    pen.font = "12px system-ui, sans-serif";
    pen.fillRect(10, bottom, length * this.scale, 2);
    pen.fillText(`${figure(length / 100)} m`, 10, bottom - 5);
  }
}

/** Paints one frame of the timeline, in the colours of the present theme. */
class Painter {
  static #FONT = "12px system-ui, sans-serif";
  static #DIMMED = 0.2;

  #view; #selection; #width; #ticks;
  #theme = getComputedStyle(document.documentElement);
  #colours = new Map();

  constructor(view, selection, width) {
    this.#view = view;
    this.#selection = selection;
    this.#width = width;
    this.#ticks = linearTicks(view.from, view.to, Math.max(2.5, width / (view.span < view.to / 1000 ? 110 : 80)));
  }

  axis(canvas) {
    const pen = this.#clear(canvas, canvas.clientHeight);
    pen.fillStyle = this.#colour("--faint");
    for (const {at, step} of this.#ticks) {
      const text = timeTo(at, step), x = this.#x(at) + 4;
      if (x + pen.measureText(text).width <= this.#width) pen.fillText(text, x, 13);
    }
  }

  track(track, cursor) {
    const height = track.lanes.length * track.laneHeight, pen = this.#clear(track.canvas, height);
    const unknownFrom = track.sampled ? 0 : this.#x(track.recordedTo);
    if (unknownFrom < this.#width) this.#hatch(pen, unknownFrom, height);

    const {subjects} = this.#selection;
    track.lanes.forEach((lane, l) => {
      pen.globalAlpha = subjects.size ? Painter.#DIMMED : 1;
      this.#lane(pen, lane, l * track.laneHeight, track.laneHeight, slice => !subjects.has(slice.subject), 1);
      pen.globalAlpha = 1;
      // A pass of their own, so that no neighbour within a pixel hides the picked ones.
      if (subjects.size) this.#lane(pen, lane, l * track.laneHeight, track.laneHeight, slice => subjects.has(slice.subject), 2);
    });
    if (cursor?.track === track) {
      const left = this.#x(cursor.slice.start);
      pen.strokeStyle = this.#colour("--ink");
      pen.lineWidth = 2;
      pen.strokeRect(left - 1, cursor.lane * track.laneHeight + 1, this.#x(cursor.slice.end) - left + 2, track.laneHeight - 2);
    }
  }

  #x(at) {
    return clamp((at - this.#view.from) / this.#view.span * this.#width, 0, this.#width);
  }

  #colour(name) {
    if (!this.#colours.has(name)) this.#colours.set(name, this.#theme.getPropertyValue(name).trim());
    return this.#colours.get(name);
  }

  /** Returns black or white, whichever reads better on a colour of the form #rrggbb. */
  #inkOn(colour) {
    const [red, green, blue] = [1, 3, 5].map(at => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? "#000" : "#fff";
  }

  /** Leaves the grid and a finding's stretch, which all canvases have. */
  #clear(canvas, height) {
    canvas.width = Math.round(this.#width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = Painter.#FONT;
    if (this.#selection.stretch.length) {
      const [left, right] = this.#selection.stretch.map(at => this.#x(at));
      pen.fillStyle = this.#colour("--picked");
      pen.fillRect(left, 0, right - left, height);
    }
    pen.fillStyle = this.#colour("--rule");
    this.#ticks.forEach(({at}) => pen.fillRect(Math.round(this.#x(at)), 0, 1, height));
    return pen;
  }

  #hatch(pen, left, height) {
    pen.save();
    pen.rect(left, 0, this.#width - left, height);
    pen.clip();
    pen.beginPath();
    for (let x = -height; x < this.#width; x += 7) {
      pen.moveTo(x, height);
      pen.lineTo(x + height, 0);
    }
    pen.strokeStyle = this.#colour("--hatch");
    pen.stroke();
    pen.restore();
  }

  #lane(pen, lane, top, height, isWanted, leastWidth) {
    const gap = Math.min(2, height / 6);
    let paintedTo = -1;
    for (let i = firstEndingFrom(lane, this.#view.from); i < lane.length && lane[i].start <= this.#view.to; i++) {
      const slice = lane[i], left = Math.min(this.#x(slice.start), this.#width - leastWidth), width = this.#x(slice.end) - left;
      // Thousands of slices can share one pixel, and one of them is enough.
      if (!isWanted(slice) || (width < 1 && left < paintedTo)) continue;
      paintedTo = Math.floor(left) + 1;
      const colour = pen.fillStyle = this.#colour(slice.style.colour);
      if (width < 3) pen.fillRect(Math.floor(left), top, Math.max(leastWidth, Math.round(width)), height - gap);
      else pen.fillRect(left, top, width - 1, height - gap);
      if (width > 36 && height >= 16) this.#name(pen, slice.name, left + 4, top + height / 2 + 3, width - 8, colour);
    }
  }

  #name(pen, name, x, y, room, background) {
    let text = name;
    for (let letters = [...name], width; letters.length && (width = pen.measureText(text).width) > room;) {
      letters = letters.slice(0, Math.min(letters.length - 1, Math.floor(letters.length * room / width)));
      text = `${letters.join("")}…`;
    }
    const alpha = pen.globalAlpha;
    pen.globalAlpha = 1;
    pen.fillStyle = alpha < 1 ? this.#colour("--faint") : this.#inkOn(background);
    pen.fillText(text, x, y);
    pen.globalAlpha = alpha;
  }
}

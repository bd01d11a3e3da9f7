/** The part of the run that the timeline shows, in nanoseconds. */
class TimeWindow {
  static SHORTEST = 200;

  #first; #last; #onChange;

  constructor(first, last, onChange) {
    this.#first = first;
    this.#last = Math.max(last, first + TimeWindow.SHORTEST);
    this.#onChange = onChange;
    this.from = first;
    this.span = this.#last - first;
  }

  get to() {
    return this.from + this.span;
  }

  get middle() {
    return this.from + this.span / 2;
  }

  overlaps({start, end}) {
    return start <= this.to && end >= this.from;
  }

  show(from, span) {
    this.span = this.#possible(span);
    this.from = clamp(from, this.#first, this.#last - this.span);
    this.#onChange();
  }

  showAll() {
    this.show(this.#first, Infinity);
  }

  /** Shows a stretch with a little on either side. */
  frame(start, end) {
    const span = this.#possible(1.1 * (end - start));
    this.show((start + end - span) / 2, span);
  }

  /** Makes the window so many times as long, and leaves one moment in its place. */
  zoom(factor, at = this.middle) {
    const span = this.#possible(this.span * factor);
    this.show(at - (at - this.from) * span / this.span, span);
  }

  pan(share) {
    this.show(this.from + share * this.span, this.span);
  }

  #possible(span) {
    return clamp(span, TimeWindow.SHORTEST, this.#last - this.#first);
  }
}

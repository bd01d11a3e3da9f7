/** The timeline: its tracks, the slice that the keys have reached, and the readout. */
class TimelineView {
  static #THREADS_SHOWN = 6;
  static #REACH_PIXELS = 3;
  static #HELP = "Drag or swipe sideways to pan. Pinch, or scroll with Ctrl or ⌘, to zoom. "
    + "Keys: arrows go from slice to slice, Enter zooms to one, + and − zoom, Shift with ← or → pans, 0 shows all.";

  #tracks; #selection; #unfold;
  #pointer = null;
  /** A place: a track, a lane, and a slice with its index there. */
  #cursor = null;
  #paintIsDue = false;
  #axis = element("canvas", "ruler");
  #area = element("div", "tracks");
  #name = element("strong");
  #figures = element("span", "faint");
  #picked = element("span", "picked-slices");
  #head;

  constructor(timeline, {subjects, selection}) {
    this.#selection = selection;
    this.#tracks = readTracks(timeline, subjects);
    const first = Math.min(0, ...this.#tracks.map(track => track.lanes[0][0].start));
    const last = Math.max(...this.#tracks.map(track => track.end)), isCut = timeline.commandsCut || timeline.callsCut;
    this.window = new TimeWindow(first, Math.max(last, timeline.wall), () => this.#refresh());

    this.#tracks.forEach(track => this.#area.append(this.#trackView(track)));
    const shownThreads = [...new Set(this.#tracks.map(track => track.thread))].slice(0, TimelineView.#THREADS_SHOWN);
    const later = this.#tracks.filter(track => !track.isQueue && !shownThreads.includes(track.thread));
    this.#unfold = folded(later.map(track => track.view), "track", () => this.moveCursor(null));
    Object.assign(this.#area, {tabIndex: 0, role: "application", ariaLabel: `Timeline. ${TimelineView.#HELP}`});

    this.#head = element("div", "head",
      element("div", "tools", button("tool", "Zoom in", () => this.zoom(0.5)), button("tool", "Zoom out", () => this.zoom(2)),
        button("tool", "Show all", () => this.window.showAll()), this.#picked),
      Object.assign(element("div", "readout", this.#name, this.#figures), {role: "status"}), this.#axis);
    this.view = element("div", "card timeline",
      timeline.sampled && element("p", "warning",
        "This profile is sampled, and only the commands that were timed are here. A gap is not idle time: others may have run in it."),
      isCut && element("p", "warning", "The timeline reached its limit before the run ended. What came later is hatched, and is not idle time: it was not recorded."),
      element("div", "", this.#head, this.#area), this.#unfold, this.#key(timeline.sampled, isCut),
      element("p", "help faint", TimelineView.#HELP));

    [followWheel, followPointer, followKeys].forEach(follow => follow(this.#area, this));
    followWheel(this.#axis, this);
    selection.onChange(() => this.#showSelection());
    new ResizeObserver(() => this.#paint()).observe(this.#area);
    ["(prefers-color-scheme: dark)", "print"].forEach(query => matchMedia(query).addEventListener("change", () => this.#paint()));
    // Browser zoom changes the pixel ratio, and scrolling moves another slice under a resting pointer.
    addEventListener("resize", () => this.#refresh());
    addEventListener("scroll", () => this.#read());
    this.#showSelection();
    if (isCut) this.window.frame(first, last);
  }

  countSlices(subjects) {
    return this.#slicesOf(new Set(subjects)).length;
  }

  /** Zooms to the picked stretch, or else to the picked slices, and brings the timeline into sight. */
  revealSelection() {
    const {stretch, subjects} = this.#selection, slices = this.#slicesOf(subjects);
    if (stretch.length) this.window.frame(...stretch);
    else if (slices.length) this.window.frame(slices.reduce((at, s) => Math.min(at, s.start), Infinity), slices.reduce((at, s) => Math.max(at, s.end), 0));
    else this.window.showAll();
    const holders = this.#tracks.filter(track => track.lanes.some(lane => lane.some(s => subjects.has(s.subject) && this.window.overlaps(s))));
    if (holders.some(track => track.view.hidden)) this.#unfold.click();
    this.moveCursor(null);
    this.view.scrollIntoView({block: "start"});
    holders[0]?.view.scrollIntoView({block: "nearest"});
    this.#area.focus({preventScroll: true});
  }

  timeAt(clientX) {
    return this.window.from + (clientX - this.#area.getBoundingClientRect().left) / this.#area.clientWidth * this.window.span;
  }

  /** Returns the place at a point of the screen, which has no slice if it is in a gap; or null outside the tracks. */
  placeAt({clientX, clientY}) {
    const canvas = document.elementFromPoint(clientX, clientY), track = this.#tracks.find(each => each.canvas === canvas);
    if (!track) return null;
    const lane = clamp(Math.floor((clientY - canvas.getBoundingClientRect().top) / track.laneHeight), 0, track.lanes.length - 1);
    const at = this.timeAt(clientX), place = this.#placeNear(track, lane, at);
    const reach = TimelineView.#REACH_PIXELS * this.window.span / this.#area.clientWidth;
    return distanceTo(place.slice, at) <= reach ? place : {track, at};
  }

  point(event) {
    this.#pointer = event && {clientX: event.clientX, clientY: event.clientY};
    this.#read();
  }

  zoom(factor) {
    this.window.zoom(factor, this.#cursorTime());
  }

  moveCursor(place) {
    this.#cursor = place?.slice ? place : null;
    this.#refresh();
  }

  frameCursor() {
    if (this.#cursor) this.window.frame(this.#cursor.slice.start, this.#cursor.slice.end);
  }

  stepSlice(by) {
    const {track, lane, index} = this.#cursor ?? this.#firstPlace(), slices = track.lanes[lane];
    const next = this.#cursor || !Number.isFinite(by) ? clamp(index + by, 0, slices.length - 1) : index;
    this.#goTo({track, lane, index: next, slice: slices[next]});
  }

  stepLane(by) {
    if (!this.#cursor) return this.#goTo(this.#firstPlace());
    const lanes = this.#shownLanes();
    const next = lanes[lanes.findIndex(({track, lane}) => track === this.#cursor.track && lane === this.#cursor.lane) + by];
    if (next) this.#goTo(this.#placeNear(next.track, next.lane, this.#cursorTime()));
  }

  #trackView(track) {
    track.canvas = styled(element("canvas"), {height: `${track.lanes.length * track.laneHeight}px`});
    const title = Object.assign(element("div", "title", track.title), {title: track.title});
    return track.view = element("div", "track", title, track.canvas);
  }

  #key(sampled, isCut) {
    const used = new Set();
    this.#tracks.forEach(track => track.lanes.forEach(lane => lane.forEach(slice => used.add(slice.style))));
    return element("div", "key",
      ...SLICE_STYLES.filter(style => used.has(style)).map(style => keyEntry(`var(${style.colour})`, style.label)),
      (sampled || isCut) && keyEntry("var(--hatching)", sampled ? "not timed: busy or idle" : "not recorded"));
  }

  #slicesOf(subjects) {
    return this.#tracks.flatMap(track => track.lanes.flatMap(lane => lane.filter(slice => subjects.has(slice.subject))));
  }

  #shownLanes() {
    return this.#tracks.filter(track => !track.view.hidden).flatMap(track => track.lanes.map((_, lane) => ({track, lane})));
  }

  #placeNear(track, lane, at) {
    const index = nearestSlice(track.lanes[lane], at);
    return {track, lane, index, slice: track.lanes[lane][index]};
  }

  /** Where the keys begin: at a picked slice in the window, else at any there, else at the nearest. */
  #firstPlace() {
    const {from, middle} = this.window, inWindow = [], others = [];
    for (const {track, lane} of this.#shownLanes()) {
      const slices = track.lanes[lane], index = firstEndingFrom(slices, from);
      const picked = slices.findIndex(slice => this.#selection.subjects.has(slice.subject) && this.window.overlaps(slice));
      if (picked >= 0) return {track, lane, index: picked, slice: slices[picked]};
      if (slices[index] && this.window.overlaps(slices[index])) inWindow.push({track, lane, index, slice: slices[index]});
      else others.push(this.#placeNear(track, lane, middle));
    }
    return inWindow[0] ?? others.reduce((a, b) => distanceTo(b.slice, middle) < distanceTo(a.slice, middle) ? b : a);
  }

  #cursorTime() {
    const {from, to, middle} = this.window, slice = this.#cursor?.slice;
    return slice && this.window.overlaps(slice) ? (Math.max(from, slice.start) + Math.min(to, slice.end)) / 2 : middle;
  }

  #goTo(place) {
    const {slice, track, lane} = place, {from, to, span} = this.window, length = slice.end - slice.start;
    const isInSight = length < span ? slice.start >= from && slice.end <= to : slice.start < to && slice.end > from;
    if (!isInSight) this.window.show(slice.start - Math.max(0.1 * span, (span - length) / 2), span);
    this.moveCursor(place);
    const top = track.canvas.getBoundingClientRect().top + lane * track.laneHeight, ROOM = 24;
    scrollBy(0, top - clamp(top, this.#head.offsetHeight + ROOM, innerHeight - track.laneHeight - ROOM));
  }

  #showSelection() {
    const {label, subjects, isEmpty} = this.#selection;
    this.#picked.replaceChildren(...(isEmpty ? [element("span", "faint", "Pick a row to highlight its slices.")] : [
      element("span", "label", label),
      element("span", "faint", subjects.size ? counted(this.countSlices(subjects), "slice") : ""),
      button("tool", "Clear", () => {
        this.#selection.clear();
        this.#area.focus({preventScroll: true});
      })]));
    this.#refresh();
  }

  /** A trackpad sends several events a frame. */
  #refresh() {
    if (this.#paintIsDue) return;
    this.#paintIsDue = true;
    requestAnimationFrame(() => this.#paint());
  }

  #paint() {
    this.#paintIsDue = false;
    if (this.#area.clientWidth === 0) return;
    if (this.#cursor && !this.window.overlaps(this.#cursor.slice)) this.#cursor = null;
    const painter = new Painter(this.window, this.#selection, this.#area.clientWidth);
    painter.axis(this.#axis);
    this.#tracks.filter(track => !track.view.hidden).forEach(track => painter.track(track, this.#cursor));
    Object.assign(this.#area.dataset, {from: this.window.from, span: this.window.span});
    this.#read();
  }

  /** The readout is worked out from the present state each time, so that it cannot go stale. */
  #read() {
    const texts = this.#describe((this.#pointer && this.placeAt(this.#pointer)) ?? this.#cursor);
    [this.#name, this.#figures].forEach((view, i) => {
      // A screen reader would say the same text again.
      if (view.textContent !== texts[i]) view.textContent = texts[i];
    });
  }

  #describe(place) {
    const {from, to, span} = this.window;
    if (!place) return [`Showing ${stretchText(from, to)}`, "Point at a slice, or use the arrow keys."];
    const {slice, track, at} = place, moment = nanos => timeTo(nanos, Math.max(1, span / 10_000));
    if (slice) return [slice.name, `${time(slice.end - slice.start)} at ${moment(slice.start)} · ${slice.kind} · ${track.title}`];
    const gap = at > track.recordedTo ? "Not recorded: past the timeline's limit"
      : track.sampled ? "Not timed: commands may have run here" : "No slice here";
    return [gap, `at ${moment(at)} · ${track.title}`];
  }
}

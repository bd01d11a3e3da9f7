"use strict";

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function time(nanos, digits = 3) {
  const [unit, size] = [["s", 1e9], ["ms", 1e6], ["µs", 1e3]].find(([, s]) => Math.abs(nanos) >= s) ?? ["ns", 1];
  return `${Number((nanos / size).toPrecision(digits))} ${unit}`;
}

const COLOURS = {
  BUILDING: "#8b5cf6", ALLOCATING: "#b08968", ENQUEUEING: "#eab308", FIRST_LAUNCH: "#ea580c",
  WAITING_FOR_KERNELS: "#2f74e0", WAITING_FOR_TRANSFERS: "#0d9f8a", START_LATENCY: "#ec7fb4", WAKING_UP: "#7dd3fc",
  USER_CODE: "#a3acb9", UNEXPLAINED: "#dc2626",
};
const SLICE_COLOURS = {
  build: COLOURS.BUILDING, allocate: COLOURS.ALLOCATING, release: COLOURS.ALLOCATING, zero: COLOURS.ALLOCATING,
  enqueue: COLOURS.ENQUEUEING, "first launch": COLOURS.FIRST_LAUNCH, kernel: COLOURS.WAITING_FOR_KERNELS,
  external: COLOURS.WAITING_FOR_KERNELS, wait: "#7c8798", throttle: "#7c8798", region: "#65a30d",
};

function readTracks({words, entries}) {
  const tracks = new Map();
  for (let i = 0; i < entries.length; i += 5) {
    const [track, name, kind, start, length] = entries.slice(i, i + 5);
    if (!tracks.has(track)) tracks.set(track, {name: words[track], slices: []});
    tracks.get(track).slices.push({name: words[name], kind: words[kind], start, end: start + length});
  }
  // An enclosing slice comes first, so that what it holds is drawn over it.
  tracks.forEach(track => track.slices.sort((a, b) => a.start - b.start || b.end - a.end));
  return [...tracks.values()];
}

function timelineView(timeline) {
  const AXIS = 20, LABEL = 16, ROW = 40, SHORTEST_VIEW = 200;
  const tracks = readTracks(timeline);
  const total = tracks.reduce((end, t) => t.slices.reduce((e, s) => Math.max(e, s.end), end), SHORTEST_VIEW);
  const canvas = element("canvas", "");
  const hint = "Scroll to zoom, drag to pan, point at a slice for its name.";
  const status = element("span", "faint", hint);
  let from = 0, span = total;

  const timeAt = event => from + (event.clientX - canvas.getBoundingClientRect().left) / canvas.clientWidth * span;

  function show(start, length) {
    span = Math.min(total, Math.max(SHORTEST_VIEW, length));
    from = Math.min(total - span, Math.max(0, start));
    canvas.dataset.span = span;
    draw();
  }

  function zoom(factor, at = from + span / 2) {
    const length = Math.max(SHORTEST_VIEW, span * factor);
    show(at - (at - from) * length / span, length);
  }

  function drawAxis(pen, width, height, style) {
    const rough = span / (width / 130), power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find(m => m * power >= rough);
    for (let at = Math.ceil(from / step) * step; at < from + span; at += step) {
      const x = (at - from) / span * width;
      pen.fillStyle = style.getPropertyValue("--rule");
      pen.fillRect(x, 0, 1, height);
      pen.fillStyle = style.getPropertyValue("--faint");
      pen.fillText(time(at, 12), x + 4, 12);
    }
  }

  function drawTrack(pen, track, top, width) {
    let drawnTo = -1;
    for (const slice of track.slices) {
      if (slice.start > from + span) break;
      const left = Math.max(0, (slice.start - from) / span * width);
      const right = Math.min(width, (slice.end - from) / span * width);
      // Thousands of slices can share one pixel, and one of them is enough.
      if (right < 0 || (right - left < 1 && left < drawnTo)) continue;
      drawnTo = left + 1;
      pen.fillStyle = Object.hasOwn(SLICE_COLOURS, slice.kind) ? SLICE_COLOURS[slice.kind] : COLOURS.WAITING_FOR_TRANSFERS;
      pen.fillRect(left, top, Math.max(1, right - left - 0.5), ROW - LABEL - 4);
      if (right - left > 30 && pen.measureText(slice.name).width < right - left - 8) {
        pen.fillStyle = "#fff";
        pen.fillText(slice.name, left + 4, top + 14);
      }
    }
  }

  function draw() {
    const width = canvas.clientWidth, height = AXIS + ROW * tracks.length, style = getComputedStyle(canvas);
    if (width === 0) return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    drawAxis(pen, width, height, style);
    tracks.forEach((track, row) => {
      pen.fillStyle = style.getPropertyValue("--ink");
      pen.fillText(track.name, 2, AXIS + row * ROW + 12);
      drawTrack(pen, track, AXIS + row * ROW + LABEL, width);
    });
  }

  canvas.style.height = `${AXIS + ROW * tracks.length}px`;
  canvas.addEventListener("wheel", event => {
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.3 : 1 / 1.3, timeAt(event));
  });
  canvas.addEventListener("pointermove", event => {
    if (event.buttons) return show(from - event.movementX / canvas.clientWidth * span, span);
    const at = timeAt(event), reach = 2 * span / canvas.clientWidth;
    const row = Math.floor((event.clientY - canvas.getBoundingClientRect().top - AXIS) / ROW);
    const slice = tracks[row]?.slices.findLast(s => s.start - reach <= at && at <= s.end + reach);
    status.textContent = slice ? `${slice.name} (${slice.kind}): ${time(slice.end - slice.start)} at ${time(slice.start, 6)}` : hint;
  });
  new ResizeObserver(() => show(from, span)).observe(canvas);

  const tools = [["Zoom in", () => zoom(0.5)], ["Zoom out", () => zoom(2)], ["Show all", () => show(0, total)]]
    .map(([label, action]) => Object.assign(element("button", "", label), {onclick: action}));
  return element("div", "card", element("div", "tools", ...tools, status), canvas);
}

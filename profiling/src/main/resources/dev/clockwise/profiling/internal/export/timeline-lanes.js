// Unpacks the timeline into tracks, and gives slices that overlap a lane each.

const SLICE_STYLES = [
  {colour: "--kernel", label: "kernel", kinds: ["kernel"]},
  {colour: "--first", label: "first launch", kinds: ["first launch"]},
  {colour: "--transfer", label: "transfer", kinds: ["write", "read", "copy", "fill", "map", "unmap", "migrate", "transfer"]},
  {colour: "--waking", label: "enqueued through JOCL", kinds: ["external"]},
  {colour: "--latency", label: "marker", kinds: ["marker"]},
  {colour: "--build", label: "building", kinds: ["build"]},
  {colour: "--allocate", label: "allocating", kinds: ["allocate", "release", "zero"]},
  {colour: "--enqueue", label: "enqueueing", kinds: ["enqueue"]},
  {colour: "--wait", label: "waiting", kinds: ["wait", "throttle"]},
  {colour: "--region", label: "region", kinds: ["region"]},
  {colour: "--own", label: "other", kinds: []},
];
const STYLE_OF_KIND = new Map(SLICE_STYLES.flatMap(style => style.kinds.map(kind => [kind, style])));

function unpackSlices(numbers, subjects) {
  return Array.from({length: numbers.length / 4}, (_, i) => {
    const subject = numbers[4 * i], start = numbers[4 * i + 1];
    const kind = numbers[4 * i + 3] ? "first launch" : subjects[subject].kind;
    const style = STYLE_OF_KIND.get(kind) ?? SLICE_STYLES.at(-1);
    return {subject, name: subjects[subject].name, kind, style, start, end: start + numbers[4 * i + 2]};
  });
}

/**
 * Each command is mapped to the host's clock on its own, so a few neighbours of an in-order queue can seem to overlap.
 * Returns the slices end to end if that is all there is to it, and otherwise null.
 */
function asOneLane(slices, clockError) {
  const overlaps = slices.filter((slice, i) => i > 0 && slice.start < slices[i - 1].end).length;
  if (overlaps > slices.length / 10) return null;
  const lane = [];
  for (const slice of slices) {
    const shift = Math.max(0, (lane.at(-1)?.end ?? slice.start) - slice.start);
    if (shift > clockError) return null;
    lane.push(shift ? {...slice, start: slice.start + shift, end: slice.end + shift} : slice);
  }
  return [lane];
}

/** Each slice takes the first lane that is free. */
function intoLanes(slices) {
  const lanes = [];
  for (const slice of slices) {
    const free = lanes.find(lane => lane.at(-1).end <= slice.start);
    if (free) free.push(slice);
    else lanes.push([slice]);
  }
  return lanes;
}

/** Many lanes get thin, and only thousands get too thin to point at. */
function laneHeight(count) {
  return Math.max(Math.min(20, Math.floor(320 / count)), Math.min(3, 4000 / count));
}

/** Returns the tracks: each thread's regions and calls, then the queues. */
function readTracks(timeline, subjects) {
  const tracks = timeline.tracks.map(({type, name, device, clockError, slices: packed}) => {
    // An enclosing slice comes first, so that what it holds lies below it.
    const slices = unpackSlices(packed, subjects).sort((a, b) => a.start - b.start || b.end - a.end);
    const lanes = asOneLane(slices, clockError) ?? intoLanes(slices), isQueue = type === "queue";
    return {
      isQueue, lanes, thread: isQueue ? null : name, isRegions: type === "regions",
      title: isQueue ? `${name} on ${device}` : `${name} ${type}`,
      laneHeight: laneHeight(lanes.length),
      sampled: isQueue && timeline.sampled,
      end: lanes.reduce((end, lane) => Math.max(end, lane.at(-1).end), 0),
    };
  });
  const queues = tracks.filter(track => track.isQueue), host = tracks.filter(track => !track.isQueue);
  for (const [some, cut] of [[queues, timeline.commandsCut], [host, timeline.callsCut]]) {
    const recordedTo = cut ? Math.max(...some.map(track => track.end)) : Infinity;
    some.forEach(track => track.recordedTo = recordedTo);
  }
  const threads = [...Map.groupBy(host, track => track.thread).values()];
  return [...threads.flatMap(own => own.sort((a, b) => b.isRegions - a.isRegions)), ...queues];
}

/** Returns the index of the lane's first slice that ends at or after a time. */
function firstEndingFrom(lane, at) {
  let low = 0, high = lane.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (lane[middle].end < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

const distanceTo = (slice, at) => Math.max(0, slice.start - at, at - slice.end);

function nearestSlice(lane, at) {
  const next = Math.min(lane.length - 1, firstEndingFrom(lane, at));
  return next > 0 && distanceTo(lane[next - 1], at) < distanceTo(lane[next], at) ? next - 1 : next;
}

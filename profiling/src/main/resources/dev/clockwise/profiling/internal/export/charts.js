// Histograms, times in order, and values with their intervals.

/** Returns a function from a value to its place in percent. */
function logScale(low, high) {
  return value => clamp(100 * Math.log(value / low) / Math.log(high / low), 0, 100);
}

function logAxis(low, high, print) {
  const place = logScale(low, high);
  return element("div", "axis faint", ...logTicks(low, high, 4).map(({at, step}) =>
    styled(element("span", "", print(at, step)), {left: `${place(at)}%`})));
}

function plot(marks, top, bottom, axis) {
  return element("div", "plot",
    element("div", "heights faint", element("span", "", top), element("span", "", bottom)),
    shape("svg", {viewBox: "0 0 100 100", preserveAspectRatio: "none"}, ...marks), axis);
}

function histogramParts({low, high, counts}) {
  const most = Math.max(...counts), width = 100 / counts.length;
  if (most === 0) return [];
  const edge = i => low * (high / low) ** (i / counts.length);
  const bars = counts.flatMap((count, i) => {
    // One run among a million still has to show.
    const height = Math.max(2, 100 * count / most);
    return count === 0 ? [] : shape("rect", {x: i * width, y: 100 - height, width: 0.85 * width, height},
      shape("title", {}, `${whole(count)} from ${stretchText(edge(i), edge(i + 1))}`));
  });
  return [plot(bars, whole(most), "0", logAxis(low, high, timeTo)),
    `Counts by time, on a logarithmic scale from ${time(low)} to ${time(high)}.`];
}

function seriesParts({nanos}) {
  if (nanos.length < 2) return [];
  const low = Math.min(...nanos), high = Math.max(...nanos), step = (high - low || high / 100) / 10;
  const point = (value, i) => `${100 * i / (nanos.length - 1)},${98 - 96 * (value - low) / (high - low || 1)}`;
  const ends = element("div", "ends faint", element("span", "", "first"), element("span", "", "last"));
  return [plot([shape("polyline", {points: nanos.map(point).join(" ")})], timeTo(high, step), timeTo(low, step), ends),
    "The scale is linear, and does not start at zero."];
}

function chartView(chart) {
  const [drawing, scale] = chart.type === "histogram" ? histogramParts(chart) : seriesParts(chart);
  return element("figure", "", element("p", "", chart.title), drawing,
    element("figcaption", "faint", scale && `${scale} `, chart.caption));
}

function rangesView({caption, ratios, margin, groups}) {
  // An interval from too few samples runs from 0 to "Infinity", and is drawn to the edges.
  const figuresOf = range => range.figures.map(Number);
  const known = groups.flatMap(group => group.ranges.flatMap(figuresOf)).filter(value => value > 0 && value < Infinity);
  if (ratios) known.push(1 / (1 + margin), 1 + margin);
  const least = known.reduce((a, b) => Math.min(a, b), Infinity), most = known.reduce((a, b) => Math.max(a, b), 0);
  const room = Math.max(1.005, (most / least) ** 0.05), place = logScale(least / room, most * room);
  const print = value => value === Infinity ? "∞" : ratios ? `${value.toFixed(value < 10 ? 3 : 1)}×` : time(value);
  const mark = (className, from, to = from) =>
    styled(element("i", className), {left: `${place(from)}%`, width: `${place(to) - place(from)}%`});

  function rangeView(range) {
    const [value, low, high] = figuresOf(range);
    return element("div", range.leads ? "range leads" : "range",
      element("span", "label", range.label),
      element("span", "line", margin && mark("margin", 1 / (1 + margin), 1 + margin), ratios && mark("one", 1),
        mark("interval", low, high), mark("value", value)),
      element("span", "figures", print(value), low < high && element("span", "faint", ` (${print(low)} to ${print(high)})`)));
  }

  const groupView = ({heading, ranges}) =>
    element("div", heading ? "group headed" : "group", heading && element("h3", "", heading), ...ranges.map(rangeView));
  const axis = logAxis(least / room, most * room, ratios ? (at, step) => `${rounded(at, step)}×` : timeTo);
  return element("figure", "card ranges",
    element("figcaption", "faint", caption, " The scale is logarithmic."),
    ...groups.map(groupView), element("div", "range scale", axis));
}

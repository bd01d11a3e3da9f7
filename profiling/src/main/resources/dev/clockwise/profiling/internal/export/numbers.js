// Prints numbers, and chooses round ones for an axis.

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const whole = number => number.toLocaleString("en-US");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

function timeUnit(nanos) {
  return [["s", 1e9], ["ms", 1e6], ["µs", 1e3]].find(([, size]) => Math.abs(nanos) >= 0.9995 * size) ?? ["ns", 1];
}

/** A duration to three digits, as the tables have it. */
function time(nanos) {
  const [unit, size] = timeUnit(nanos);
  return `${size === 1 || nanos >= 99.95 * size ? Math.round(nanos / size) : (nanos / size).toPrecision(3)} ${unit}`;
}

/** A number with the digits that tell it from one that is a step away. */
function rounded(value, step) {
  return String(Number(value.toFixed(clamp(Math.ceil(-Math.log10(step) - 1e-9), 0, 12))));
}

function timeTo(nanos, step) {
  const [unit, size] = timeUnit(nanos);
  return `${rounded(nanos / size, Math.min(size, step) / size)} ${unit}`;
}

function stretchText(start, end) {
  const step = Math.max(1, (end - start) / 100);
  return `${timeTo(start, step)} to ${timeTo(end, step)}`;
}

/** Returns at most so many round values, each with the step that it must be printed to. */
function linearTicks(low, high, most) {
  const rough = (high - low) / most, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find(factor => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => ({at: (first + i) * step, step}));
}

function logTicks(low, high, most) {
  if (high / low < 7) return linearTicks(low, high, most);
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({length: Math.ceil(Math.log10(high)) - first + 1}, (_, i) => 10 ** (first + i));
  const ticks = factors => powers
    .flatMap(power => factors.map(factor => ({at: factor * power, step: power})))
    .filter(({at}) => low <= at && at <= high);
  const decades = ticks([1]), stride = Math.ceil(decades.length / most);
  return [[1, 2, 5], [1, 3]].map(ticks).find(some => some.length <= most) ?? decades.filter((_, i) => i % stride === 0);
}

// The data, and numbers as text.
/* exported DATA, LENGTH, AREA, VOLUME, count, counted, number, percent, unitFor, quantity, rowOf,
   rowsOf, extent */

const DATA = JSON.parse(document.getElementById("data").textContent);
const NO_UNIT = "file units";
const LENGTH = DATA.source.unit || NO_UNIT;
const AREA = LENGTH + "²";
const VOLUME = LENGTH + "³";
const PREFIXES = { "-9": "n", "-6": "µ", "-3": "m", 3: "k" };

function count(value) {
  return value < 1e15 ? Math.round(value).toLocaleString("en-US") : number(value);
}

function counted(value, thing) {
  return `${count(value)} ${thing}${value === 1 ? "" : "s"}`;
}

function powerOfTen(exponent) {
  return "10" + [...String(exponent)].map(sign => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] || "⁻").join("");
}

function number(value, digits = 4, plainBelow = 1e6) {
  if (!Number.isFinite(value)) {
    return "undefined";
  }
  const rounded = Number(value.toPrecision(digits));
  if (rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < plainBelow)) {
    return rounded.toLocaleString("en-US", { maximumSignificantDigits: digits }).replace("-", "−");
  }
  const [mantissa, exponent] = rounded.toExponential().split("e");
  return (mantissa === "1" ? "" : mantissa.replace("-", "−") + "×") + powerOfTen(Number(exponent));
}

function percent(share) {
  return Number.isFinite(share) ? number(100 * share, 3) + "%" : "undefined";
}

/** The multiple of a unit that suits values up to `size`. */
function unitFor(size, unit = "") {
  const prefixed = unit === "m" || unit === "s";
  const plain = !(size > 0) || (size >= (prefixed ? 1 : 0.002) && size < 2e4);
  const exponent = plain ? 0 : 3 * Math.floor(Math.log10(size) / 3);
  const name = plain ? unit
    : prefixed && PREFIXES[exponent] ? PREFIXES[exponent] + unit
    : `${powerOfTen(exponent)} ${unit}`.trim();
  return { factor: 10 ** exponent, name };
}

/** A value and its unit, as two texts. */
function quantity(value, unit, digits = 4) {
  const { factor, name } = unit === "m" || unit === "s" ? unitFor(Math.abs(value), unit)
    : { factor: 1, name: unit.startsWith(NO_UNIT) ? "" : unit };
  return value === null ? ["undefined", ""] : [number(value / factor, digits), name];
}

function rowOf(columns, row = 0) {
  return Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells[row]]));
}

function rowsOf(columns, most = Infinity) {
  return (Object.values(columns)[0] || []).slice(0, most).map((_, row) => rowOf(columns, row));
}

function extent(values) {
  return values.reduce(([low, high], value) => Number.isFinite(value)
    ? [Math.min(low, value), Math.max(high, value)] : [low, high], [Infinity, -Infinity]);
}

// Plots with axes, as SVG.
/* global COLOURS, drawing, extent, number, svg, unitFor */
/* exported plot, legendOf, evenStep */

/** 1, 2 or 5 times a power of ten, and at least `least`. */
function evenStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find(multiple => multiple * power >= least * (1 - 1e-9));
}

function logTicks(low, high, most) {
  for (const multiples of [[1, 1.5, 2, 3, 4, 5, 7], [1, 2, 5], [1]]) {
    const ticks = [];
    for (let decade = Math.floor(Math.log10(low)); decade <= Math.log10(high); ++decade) {
      ticks.push(...multiples.map(one => one * 10 ** decade).filter(t => t >= low && t <= high));
    }
    if (ticks.length <= most || multiples.length === 1) {
      return ticks.filter((_, at) => at % Math.ceil(ticks.length / most) === 0);
    }
  }
}

/** Fits `{label, unit, log, whole, tight, ticks}` to values, between two pixels. */
function axisOf(spec, values, from, to, pixelsPerTick) {
  const most = Math.max(3, Math.floor(Math.abs(to - from) / pixelsPerTick));
  let [low, high] = extent(spec.log ? values.filter(value => value > 0) : values);
  let ticks = [];
  if (spec.log) {
    const room = spec.tight && high > low ? 1 : 1.3;
    [low, high] = low <= high ? [low / room, high * room] : [1, 10];
    ticks = logTicks(low, high, most);
  } else {
    if (!spec.tight || !(high > low)) {
      [low, high] = [Math.min(0, low), Math.max(0, high)];
      high = high > low ? high : 1;
    }
    const step = Math.max(spec.whole ? 1 : 0, evenStep((high - low) / most));
    if (!spec.tight) {
      [low, high] = [step * Math.floor(low / step + 1e-6), step * Math.ceil(high / step - 1e-6)];
    }
    const first = Math.ceil(low / step - 1e-6);
    while ((first + ticks.length) * step <= high + 1e-6 * step && ticks.length <= most + 2) {
      ticks.push((first + ticks.length) * step + 0);
    }
  }
  const size = spec.log ? Math.sqrt(low) * Math.sqrt(high) : Math.max(-low, high);
  const { factor, name } = unitFor(spec.log && spec.unit !== "m" ? 1 : size, spec.unit);
  const warp = spec.log ? Math.log : Number;
  return {
    at: value => Math.round(100 * (from +
      (to - from) * (warp(value) - warp(low)) / (warp(high) - warp(low)))) / 100,
    ticks: spec.ticks ||
      ticks.map(tick => [tick, number(tick / factor, 7, high / factor < 2e5 ? 1e6 : 1e3)]),
    title: name ? `${spec.label} (${name})` : spec.label,
    holds: value => Number.isFinite(value) && (!spec.log || value > 0),
  };
}

function strokeOf({ colour, dash, weight = 1.8 }) {
  return { fill: "none", stroke: colour, "stroke-width": weight, "stroke-dasharray": dash };
}

function widthOf(text) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = "12px Helvetica, Arial, sans-serif";
  return pen.measureText(text).width;
}

/** Rows of keys from the top left corner. An entry may bring its own `key`. */
function legendOf(entries, left, width) {
  let [x, y] = [left, 10];
  const shapes = entries.map(entry => {
    const room = 40 + widthOf(entry.name);
    [x, y] = x > left && x + room > width + 14 ? [left, y + 17] : [x, y];
    const key = entry.key || (entry.kind === "bars"
      ? svg("rect", { x: 2, y: -5, width: 14, height: 10, fill: entry.colour })
      : svg("path", { d: "M0 0h18", ...strokeOf(entry) }));
    const transform = `translate(${x} ${y})`;
    x += room;
    return svg("g", { transform }, key, svg("text", { x: 23, y: 4 }, entry.name));
  });
  return { shapes, height: entries.length > 0 ? y + 12 : 0 };
}

/** A series is a line, steps from each `x` to its `to`, or bars between those. */
function shapeOf(series, x, y) {
  if (series.kind === "bars") {
    return series.y.map((value, at) => svg("rect", {
      x: x.at(series.x[at]), width: Math.max(1, x.at(series.to[at]) - x.at(series.x[at]) - 1),
      y: y.at(value), height: y.at(0) - y.at(value), fill: series.colour,
    }, svg("title", {}, number(value, 7))));
  }
  const points = series.x.map((value, at) => x.holds(value) && y.holds(series.y[at]) &&
    `${x.at(value)} ${y.at(series.y[at])}`);
  const d = points.map((point, at) => !point ? ""
    : (points[at - 1] ? "L" : "M") + point + (series.to ? "H" + x.at(series.to[at]) : "")).join("");
  return [svg("path", { d, "stroke-linejoin": "round", ...strokeOf(series) }),
    (series.dots || (points.length < 12 && !series.to)) && points.map(point => point &&
      svg("circle", { transform: `translate(${point})`, r: 2.5, fill: series.colour }))];
}

/** `describe` gives `{x, y, series}`, and maybe `marks` at some x and `rings` around some points. */
function plot(title, describe, ...after) {
  return drawing(title, width => {
    const { series, marks = [], rings = [], aspect = 0.58, ...axes } = describe();
    const [left, right] = [58, width - 14];
    const legend = legendOf(series.filter(one => one.name), left, width);
    const top = Math.max(legend.height + 4, 26);
    const bottom = top + Math.round(Math.max(170, aspect * (right - left)));
    const x = axisOf(axes.x, series.flatMap(one => one.x.concat(one.to || [])), left, right, 52);
    const y = axisOf(axes.y, series.flatMap(one => one.y), bottom, top, 30);
    const line = (d, colour, dash) => svg("path", { d, ...strokeOf({ colour, dash, weight: 1 }) });
    const text = (attributes, words, anchor = "middle") =>
      svg("text", { "text-anchor": anchor, ...attributes }, words);
    const label = (at, level, words, fill) => text({
      x: at + (at > right - 70 ? -5 : 5), y: level, fill, stroke: "#fff", "stroke-width": 3,
      "paint-order": "stroke",
    }, words, at > right - 70 ? "end" : "start");
    return {
      height: bottom + 44,
      shapes: [
        legend.shapes,
        y.ticks.map(([tick, words]) => [line(`M${left} ${y.at(tick)}H${right}`, COLOURS.rule),
          text({ x: left - 6, y: y.at(tick) + 4 }, words, "end")]),
        x.ticks.map(([tick, words]) => [line(`M${x.at(tick)} ${bottom}v4`, COLOURS.faint),
          text({ x: x.at(tick), y: bottom + 17 }, words)]),
        series.map(one => shapeOf(one, x, y)),
        marks.filter(([at]) => x.holds(at)).map(([at, words], row) => [
          line(`M${x.at(at)} ${top}V${bottom}`, COLOURS.faint, "3 3"),
          label(x.at(at), top + 12 + 14 * row, words, COLOURS.faint)]),
        rings.map(([at, value, words]) => [
          svg("circle", { cx: x.at(at), cy: y.at(value), r: 6, ...strokeOf({ colour: COLOURS.ink }) }),
          label(x.at(at) + 3, y.at(value) + 20, words)]),
        line(`M${left} ${top}V${bottom}H${right}`, COLOURS.faint),
        text({ x: (left + right) / 2, y: bottom + 36 }, x.title),
        text({ transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }, y.title),
      ],
    };
  }, ...after);
}

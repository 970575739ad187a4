// A slice through the cloud, with the sectors, one grain's stencil, and the missed contacts.
/* global COLOURS, DATA, LENGTH, count, drawing, evenStep, extent, html, legendOf, number,
   quantity, remark, rowsOf, slider, svg */
/* exported sliceView, stencilLayers */

const SLICE_STYLES = {
  grain: { fill: "#d5dbe2", "fill-opacity": 0.75, stroke: "#7d8896", "stroke-width": 0.7 },
  chosen: { fill: COLOURS.sky, "fill-opacity": 0.45, stroke: COLOURS.blue, "stroke-width": 1.5 },
  found: { stroke: COLOURS.ink, "stroke-width": 1 },
  missed: { stroke: COLOURS.red, "stroke-width": 2.4, "stroke-linecap": "round" },
  elsewhere: { stroke: COLOURS.red, "stroke-width": 1.2, "stroke-dasharray": "2 2" },
  stencil: { fill: COLOURS.orange, "fill-opacity": 0.16, stroke: "#b36b00", "stroke-width": 1.5 },
};

/** Rectangles of sectors, in sectors from the home one. They overlap where more layers are taken. */
function stencilLayers({ shell, stencil }) {
  const whole = [-shell, -shell, 2 * shell + 1, 2 * shell + 1];
  const cross = [[-1, 0, 3, 1], [0, -1, 1, 1], [0, 1, 1, 1]];
  return { 27: [whole, whole], 19: [whole, ...cross], 7: [...cross, [0, 0, 1, 1]] }[stencil];
}

/** `current` gives the `setting` to draw, if any, and whether a contact is `missed`. */
function sliceView(survey, current) {
  const grains = rowsOf(survey.grains).map(one => ({ ...one, at: [one.x, one.y, one.z] }));
  const contacts = rowsOf(survey.contacts);
  const radii = survey.grains.radius.slice().sort((a, b) => a - b);
  const halfSlab = radii[radii.length >> 1];
  const depths = extent(survey.grains.z);
  const widest = Math.max(4 * radii[radii.length - 1], ...["x", "y"].map(axis =>
    extent(survey.grains[axis]).reduce((low, high) => high - low)));
  const state = { half: Math.min(widest, 16 * halfSlab || widest), turn: -1 };
  const moved = (point, by) => point.map((value, axis) => value + by[axis]);
  const centreOn = row => Object.assign(state,
    { chosen: grains[row], centre: grains[row].at, depth: grains[row].z });
  centreOn(survey.focus);

  /** The radius that a grain shows within the slab. */
  const cutOf = grain => Math.sqrt(Math.max(0,
    grain.radius ** 2 - Math.max(0, Math.abs(grain.z - state.depth) - halfSlab) ** 2));

  function drawGrid(setting, place, scale, pixels) {
    const spacing = [setting.spacing_x, setting.spacing_y];
    const point = (i, j) => place([i * spacing[0], j * spacing[1], state.depth]).join(" ");
    const outline = ([i, j, across, up], [x, y]) => "M" + [[0, 0], [across, 0], [across, up], [0, up]]
      .map(([di, dj]) => point(x + i + di, y + j + dj)).join("L") + "Z";
    const sectorOf = at => spacing.map((width, axis) => Math.floor(at[axis] / width));
    const [i, j] = sectorOf(state.centre);
    const reach = Math.ceil(2 * pixels / scale / Math.min(...spacing));
    const lines = [];
    for (let step = -reach; step <= reach && reach < 500; ++step) {
      lines.push(`M${point(i + step, j - reach)}L${point(i + step, j + reach)}`,
        `M${point(i - reach, j + step)}L${point(i + reach, j + step)}`);
    }
    const home = sectorOf(state.chosen.at);
    return svg("g", { "pointer-events": "none" },
      svg("path", { d: lines.join(""), stroke: "#8a94a180", "stroke-width": 0.6 }),
      !(state.chosen.split && setting.split_largest > 0) && stencilLayers(setting).map(layer =>
        svg("path", { d: outline(layer, home), ...SLICE_STYLES.stencil })));
  }

  function drawCloud(place, scale, isInView, missed, grid) {
    const circles = [];
    const lines = { found: [], elsewhere: [], missed: [] };
    const [xs, ys] = survey.periods.map(period => period > 0 ? [0, -period, period] : [0]);
    for (const image of xs.flatMap(x => ys.map(y => [x, y, 0]))) {
      grains.forEach((grain, row) => {
        const r = scale * cutOf(grain);
        const [cx, cy] = r > 0 ? place(moved(grain.at, image)) : [];
        if (r > 0 && isInView(cx, cy, r)) {
          circles.push([r, svg("circle", {
            cx, cy, r: r.toFixed(2), ...SLICE_STYLES[grain === state.chosen ? "chosen" : "grain"],
            click: () => redraw(centreOn(row)), cursor: "pointer",
          }, svg("title", {}, `Grain ${grain.id}`))]);
        }
      });
      for (const contact of contacts) {
        const inSlab = cutOf(grains[contact.from]) > 0 && cutOf(grains[contact.to]) > 0;
        const kind = missed(contact) ? (inSlab ? "missed" : "elsewhere") : inSlab && "found";
        const from = kind && moved(grains[contact.from].at, image);
        const ends = kind && [from, moved(from, [contact.dx, contact.dy, contact.dz])].map(place);
        if (kind && ends.some(([x, y]) => isInView(x, y, 0))) {
          lines[kind].push(svg("path", { d: `M${ends[0]}L${ends[1]}`, ...SLICE_STYLES[kind] }));
        }
      }
    }
    return [
      circles.sort((a, b) => b[0] - a[0]).map(([, circle]) => circle),
      grid,
      Object.entries(lines).map(([kind, paths]) =>
        svg("g", { class: kind, "pointer-events": "none" }, paths)),
    ];
  }

  function draw(width) {
    const { setting, missed } = current();
    const line = kind => svg("path", { d: "M1 0h16", ...SLICE_STYLES[kind] });
    const legend = legendOf([
      { name: "Missed contact", key: line("missed") },
      { name: "Missed, at another depth", key: line("elsewhere") },
      { name: "Found", key: line("found") },
      setting && {
        name: state.chosen.split && setting.split_largest > 0
          ? `Grain ${state.chosen.id} is split off` : `Stencil of grain ${state.chosen.id}`,
        key: svg("rect", { x: 2, y: -6, width: 14, height: 12, ...SLICE_STYLES.stencil }),
      },
    ].filter(Boolean), 0, width);
    const height = Math.round(Math.min(width, 560));
    const scale = height / 2 / state.half;
    const place = point => [[0, width, 1], [1, height, -1]].map(([row, size, sign]) => Number(
      (size / 2 + sign * scale * survey.projection[row].reduce((sum, part, axis) =>
        sum + part * (point[axis] - state.centre[axis]), 0)).toFixed(2)));
    const isInView = (x, y, r) => x > -r && x < width + r && y > -r && y < height + r;
    const bar = evenStep(50 / scale);
    const [length, unit] = quantity(bar, LENGTH);
    return {
      height: legend.height + height + 4,
      shapes: [legend.shapes, svg("svg", { y: legend.height + 4, width, height },
        drawCloud(place, scale, isInView, missed, setting && drawGrid(setting, place, scale, width)),
        svg("rect", { x: width - 148, y: height - 42, width: 148, height: 42, fill: "#fff",
          opacity: 0.85 }),
        svg("rect", { x: width - 74 - bar * scale / 2, y: height - 16, width: bar * scale,
          height: 3 }),
        svg("text", { x: width - 74, y: height - 23, "text-anchor": "middle" },
          `${length} ${unit || LENGTH}`),
        svg("rect", { width, height, fill: "none", stroke: "#c3cad3" }))],
    };
  }

  function showNextMiss() {
    const misses = contacts.filter(current().missed);
    const { from, to } = misses[state.turn = (state.turn + 1) % misses.length];
    const [smaller, larger] = [from, to].sort((a, b) => grains[a].radius - grains[b].radius);
    const [near, far] = [grains[smaller], grains[larger]];
    centreOn(smaller);
    state.depth += (far.z - near.z) * near.radius / (near.radius + far.radius) || 0;
    redraw();
    said.textContent = `Grains ${near.id} and ${far.id}`;
  }

  const depthAt = share => depths[0] + (depths[1] - depths[0]) * share / 400;
  const depth = slider("Depth of the slice", [0, 400, 1], share =>
    redraw(state.depth = depthAt(share)));
  const zoom = slider("Zoom", [0, Math.max(4, Math.log2(widest / state.half) + 3), 0.1], power =>
    redraw(state.half = widest / 2 ** power));
  const next = html("button", { click: showNextMiss }, "Go to the next miss");
  const said = html("span", { "aria-live": "polite" });
  const all = DATA.audit.totals;
  const figure = drawing("Slice", draw, remark(
    (grains.length < all.grains[0] || contacts.length < all.contacts[0]) && html("strong", {},
      `Only ${count(grains.length)} grains and ${count(contacts.length)} contacts around one ` +
      "place can be drawn. The counts are of the whole cloud. "),
    "Click a grain to centre on it. The stencil is paler where it takes only the grain's own layer."));

  function redraw() {
    depth.show(400 * (state.depth - depths[0]) / (depths[1] - depths[0]) || 0,
      quantity(state.depth, LENGTH, 3).join(" "), depths[1] > depths[0]);
    zoom.show(Math.log2(widest / state.half), number(widest / state.half, 2) + "×");
    next.disabled = !contacts.some(current().missed);
    said.textContent = "";
    figure.redraw();
  }

  return { figure, redraw, controls: [depth, zoom, html("div", { class: "options" }, next, said)] };
}

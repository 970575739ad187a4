// What safe grids cost, and a diagram of a stencil's reach.
/* global COLOURS, D_MAX, count, describeChecks, drawing, facts, html, legendOf, number, plot,
   remark, slider, stencilLayers, svg, toggle */
/* exported costView */

function costSection(settings) {
  let weight = 1;
  const total = one => one.distance_checks + weight * one.lookups;
  const safe = () => settings.all.filter(one => one.guaranteed &&
    one.shell === one.required_shell && one.split_largest === settings.now.split_largest);
  const cheapest = () => safe().reduce((best, one) => total(one) < total(best) ? one : best);
  const curve = (name, value, style) =>
    ({ name, x: safe().map(one => one.ratio), y: safe().map(value), dots: true, ...style });
  const figure = plot("Cost of safe grids", () => ({
    x: { label: `Sector size s / ${D_MAX}`, log: true },
    y: { label: "Cost", unit: "distance checks", log: true },
    aspect: 0.5,
    series: [
      curve("Distance checks", one => one.distance_checks, { colour: COLOURS.blue }),
      curve("Cost of the lookups", one => weight * one.lookups,
        { colour: COLOURS.orange, dash: "5 3" }),
      curve("Total", total, { colour: COLOURS.ink, weight: 2.4 }),
    ],
    rings: [[cheapest().ratio, total(cheapest()), "minimum"]],
  }), remark("Each size has the least shell that is safe, so the cost dips where k·s just reaches " +
    `${D_MAX}. Finer sectors save at most a factor of 3.4 in checks, while lookups grow as k³.`,
  settings.all.some(one => one.checks_error > 0) && " The checks are estimated from a sample."));
  const best = html("div", { role: "status" });
  const price = slider("Cost of a lookup / a check", [-3, 1, 0.1], power => {
    weight = 10 ** power;
    update();
  });
  function update() {
    price.show(Math.log10(weight), number(weight, 2));
    best.replaceChildren(facts([
      [`Cheapest s / ${D_MAX}`, number(cheapest().ratio, 3)],
      ["Its shell", count(cheapest().shell)],
      ["Its distance checks", describeChecks(cheapest())],
      ["Its lookups", count(cheapest().lookups)],
      ["Its total cost", count(total(cheapest()))],
    ]));
    figure.redraw();
  }
  settings.follow(update);
  return html("div", { class: "beside" }, figure,
    html("div", { class: "stack" }, price, settings.controls().pop(), best));
}

/** One layer of sectors around a largest grain, in units of a sector from the home one's corner. */
function drawReach({ ratio, shell, stencil }, pinned, width) {
  const swatch = style => svg("rect", { x: 2, y: -6, width: 14, height: 12, ...style });
  const searched = { fill: "#fbe8bf" };
  const lost = { fill: COLOURS.red, "fill-opacity": 0.25 };
  const dashed = { fill: "none", stroke: COLOURS.ink, "stroke-dasharray": "5 4" };
  const legend = legendOf([
    { name: "Searched", key: swatch(searched) },
    { name: `Partners' centres lie within ${D_MAX}`, key: svg("path", { d: "M0 0h18", ...dashed }) },
    { name: "Not searched", key: swatch(lost) },
  ], 0, width);
  const height = Math.min(width, 440);
  const reach = 1 / ratio;
  const scale = height / 2 / (1.08 * Math.max(shell + 0.75, 1.1 * reach + 0.75));
  const [x, y] = [at => width / 2 + scale * (at - 0.5), at => height / 2 - scale * (at - 0.5)];
  const centre = pinned ? 0.995 : 0.5;
  const circle = (at, radius, style) =>
    svg("circle", { cx: x(at), cy: y(at), r: scale * radius, ...style });
  // A stencil of 19 lacks its diagonal sectors in the layer above the grain's own.
  const sectors = stencilLayers({ shell, stencil: stencil === 27 ? 27 : 7 });
  const lines = [];
  for (let at = -Math.ceil(width / scale); at <= width / scale && scale > 3; ++at) {
    lines.push(`M${x(at)} 0V${height}M0 ${y(at)}H${width}`);
  }
  const partner = centre + 0.97 * reach / Math.SQRT2;
  const ball = (at, colour) => [
    circle(at, reach / 2, { fill: "none", stroke: colour, "stroke-width": 2.5 }),
    svg("circle", { cx: x(at), cy: y(at), r: 3.5, fill: colour })];
  return {
    height: legend.height + height + 4,
    shapes: [legend.shapes, svg("svg", { y: legend.height + 4, width, height },
      circle(centre, reach, lost),
      sectors.map(([i, j, across, up]) => svg("rect",
        { x: x(i), y: y(j + up), width: scale * across, height: scale * up, ...searched })),
      svg("path", { d: lines.join(""), stroke: "#b4bcc6", "stroke-width": 0.7 }),
      svg("rect", { x: x(0), y: y(1), width: scale, height: scale, fill: "none",
        stroke: COLOURS.faint, "stroke-width": 1.5 }),
      ball(partner, COLOURS.faint), ball(centre, COLOURS.blue), circle(centre, reach, dashed),
      svg("path", { d: `M${x(centre)} ${y(centre)}H${x(shell + 1)}m-7 -4l7 4l-7 4`, fill: "none",
        stroke: COLOURS.ink, "stroke-width": 1.6 }),
      svg("text", { x: x(shell + 1) - 6, y: y(centre) + 19, "text-anchor": "end", "font-size": 14,
        stroke: searched.fill, "stroke-width": 4, "paint-order": "stroke" },
      pinned ? "k·s" : "(k + ½)·s"),
      svg("rect", { width, height, fill: "none", stroke: "#c3cad3" }))],
  };
}

function reachSection(settings) {
  let pinned = false;
  const figure = drawing("Reach of the stencil", width => drawReach(settings.now, pinned, width));
  const lesson = html("p", { role: "status" });
  const pin = toggle("Pin the grain to its sector's corner", on => {
    pinned = on;
    update();
  });
  function update() {
    lesson.textContent = (pinned
      ? "From the corner, the stencil reaches only k·s, and a grain can sit there. A partner on " +
        "the diagonal then has its centre in a corner sector, however large the sectors are."
      : "From the middle of its sector, the stencil reaches (k\u00a0+\u00a0½)·s, which can make a " +
        "setting look safe.") + (settings.now.stencil === 19
      ? " The diagram shows the next layer of sectors, whose corners this stencil lacks." : "");
    figure.redraw();
  }
  settings.follow(update);
  return html("div", { class: "beside" }, figure,
    html("div", { class: "stack" }, pin, settings.controls().slice(0, 3), lesson));
}

function costView(settings) {
  return [costSection(settings), reachSection(settings)];
}

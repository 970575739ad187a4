// The view of an analysis.
/* global AREA, COLOURS, DATA, LENGTH, VOLUME, count, html, listing, number, percent, plot,
   quantity, remark, rowOf, tiles, viewer */
/* exported analysisView */

function sizePlot(sizes, all, basis) {
  const percentages = name => sizes[`${name}_by_${basis}`].map(share => 100 * share);
  return plot(`Sizes by ${basis}`, () => ({
    x: { label: "Equivalent diameter", unit: LENGTH, log: true, tight: true },
    y: { label: `Share by ${basis}`, unit: "%" },
    series: [
      { name: "Agglomerates and lone grains", kind: "bars", colour: COLOURS.sky, x: sizes.low,
        to: sizes.high, y: percentages("bodies") },
      { name: "Grains", colour: COLOURS.ink, weight: 1.3, x: sizes.low, to: sizes.high,
        y: percentages("grains") },
    ],
    marks: [10, 50, 90].map(share => [all[`d${share}_by_${basis}`], "D" + share]),
  }), remark([10, 50, 90].map(share =>
    `D${share} ${quantity(all[`d${share}_by_${basis}`], LENGTH).join(" ").trim()}`).join(", ")));
}

function coordinationPlot({ links, grains, or_more: orMore }, all) {
  const every = Math.ceil(links.length / 13);
  return plot("Coordination", () => ({
    x: { label: "Links of a grain", tight: true, ticks: links.filter(one => one % every === 0)
      .map(one => [one, one + (orMore[one] ? "+" : "")]) },
    y: { label: "Grains", whole: true },
    series: [{ kind: "bars", colour: COLOURS.blue, x: links.map(one => one - 0.45),
      to: links.map(one => one + 0.45), y: grains }],
  }), remark(`The mean is ${number(all.mean_coordination)}.`));
}

function sweepPlots(sweep, limit) {
  const steps = (title, y, values) => plot("Gap sweep: " + title, () => ({
    x: { label: "Gap that links grains", unit: LENGTH, tight: true },
    y,
    series: [{ colour: COLOURS.blue, x: sweep.gap, to: [...sweep.gap.slice(1), limit], y: values }],
  }));
  return [
    steps("agglomerates", { label: "Agglomerates", whole: true }, sweep.agglomerates),
    steps("D43", { label: "D43", unit: LENGTH }, sweep.d43),
    steps("agglomerated mass", { label: "Mass in agglomerates", unit: "%" },
      sweep.agglomerated_mass_share.map(share => 100 * share)),
  ];
}

function analysisView() {
  const part = DATA.analysis;
  const all = rowOf(part.statistics);
  const view = viewer("Agglomerates");
  const picker = ({ agglomerate }) => html("button", {
    class: "plain", "aria-label": `Show agglomerate ${agglomerate}`,
    click: () => view.pick(agglomerate),
  }, `No. ${agglomerate}`);
  const atStake = part.has_masses ? ["Mass at stake", "mass_at_stake", DATA.source.unit === "m"
    ? "kg" : "file units"] : ["Volume at stake", "mass_at_stake", VOLUME];
  return [
    tiles([
      ["Grains", count(all.grains)],
      ["Contacts", count(all.contacts)],
      all.links !== all.contacts && ["Links", count(all.links)],
      ["Agglomerates", count(all.agglomerates)],
      ["Lone grains", count(all.lone_grains)],
      ["Largest agglomerate", [count(all.largest_agglomerate), "grains"]],
      ["Exposed area", quantity(all.exposed_area, AREA, all.exposed_area < 1e-3 ? 3 : 7)],
      ["Exposed share", percent(all.exposed_area / (all.exposed_area + all.covered_area))],
      ["D43", quantity(all.d43, LENGTH)],
      part.gap > 0 && ["Gap", quantity(part.gap, LENGTH)],
      part.oxide_shell > 0 && ["Oxide shell", quantity(part.oxide_shell, LENGTH)],
    ]),
    view,
    html("div", { class: "columns" },
      part.sizes.low && ["number", "volume"].map(basis => sizePlot(part.sizes, all, basis)),
      all.grains > 0 && coordinationPlot(part.coordination, all),
      part.sweep > 0 && sweepPlots(part.gap_sweep, part.sweep)),
    html("div", { class: "columns wide" },
      listing("Largest agglomerates", part.agglomerates, [
        ["Agglomerate", picker],
        ["Grains", row => count(row.grains)],
        ["Equivalent diameter", "equivalent_diameter", LENGTH],
        ["Radius of gyration", "radius_of_gyration", LENGTH],
        ["Exposed area", "exposed_area", AREA],
      ], { total: all.agglomerates }),
      listing("Fragile links, whose loss splits an agglomerate", part.fragile_links, [
        ["Agglomerate", picker],
        ["Grain ids", row => `${row.i}, ${row.j}`],
        ["Grains at stake", row => count(row.grains_at_stake)],
        atStake,
        ["Overlap", "overlap", LENGTH],
      ], { total: all.fragile_links })),
  ];
}

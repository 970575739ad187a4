// The view of a run, or of a trajectory's frames.
/* global AREA, COLOURS, DATA, LENGTH, count, html, number, plot, quantity, remark, rowOf, tiles,
   viewer */
/* exported seriesView */

const LINE_STYLES = [[COLOURS.blue], [COLOURS.orange, "6 3"], [COLOURS.green, "2 2"],
  [COLOURS.ink, "9 3 2 3"], [COLOURS.pink, "4 4"]];

const byAxis = stem => ["x", "y", "z"].map(axis => [stem + axis, axis]);

/** A title, an axis label, a unit, and columns with their names. */
const SERIES_PLOTS = [
  ["Agglomerate count", "Agglomerates", "", [["agglomerates"]]],
  ["D43", "D43", LENGTH, [["d43"]]],
  ["Largest grain", "d_max", LENGTH, [["d_max"]]],
  ["Exposed area", "Exposed area", AREA, [["exposed_area"]]],
  ["Burn rate", "Burn rate", "kg/s", [["burn_rate"]]],
  ["Coordination", "Mean coordination", "", [["mean_coordination"]]],
  ["Ledger: events", "Events so far", "",
    [["merges", "Merges"], ["breakups", "Breakups"], ["burnouts", "Burnouts"]]],
  ["Ledger: mass", "Mass", "kg",
    [["mass", "In grains"], ["metal_mass", "Metal"], ["oxide_mass", "Oxide"], ["gas_mass", "Gas"]]],
  ["Ledger: energy", "Energy", "J", [["kinetic_energy", "Kinetic"], ["rotational_energy", "Spin"],
    ["contact_energy", "Contacts"], ["potential_energy", "Potential"]]],
  ["Ledger: energy taken", "Energy", "J", [["merging_energy", "Merging"],
    ["breakup_energy", "Breakup"], ["burning_energy", "Burning"], ["reshaping_energy", "Reshaping"]]],
  ["Ledger: momentum", "Momentum", "kg·m/s", byAxis("momentum_")],
  ["Ledger: angular momentum", "Angular momentum", "kg·m²/s", byAxis("angular_momentum_")],
  ["Ledger: momentum burnt off", "Momentum", "kg·m/s", byAxis("burnt_momentum_")],
  ["Ledger: momentum from drag", "Momentum", "kg·m/s", byAxis("drag_momentum_")],
];

function seriesView() {
  const { columns, axis, rows } = DATA.series;
  const shown = columns[axis].length;
  const last = rowOf(columns, shown - 1);
  const isRun = "kinetic_energy" in columns;
  const x = {
    label: axis[0].toUpperCase() + axis.slice(1), tight: true, whole: axis !== "time",
    unit: axis !== "time" ? "" : isRun ? "s" : "file units",
  };
  const tile = (label, name, unit) => name in last &&
    [label, unit ? quantity(last[name], unit, 3) : count(last[name])];
  return [
    tiles([
      [x.label, x.unit ? quantity(last[axis], x.unit) : number(last[axis], 15)],
      tile("Steps", "step"), tile("Grains", "grains"), tile("Agglomerates", "agglomerates"),
      tile("D43", "d43", LENGTH), tile("d_max", "d_max", LENGTH), tile("Merges", "merges"),
      tile("Burn rate", "burn_rate", "kg/s"),
    ]),
    html("div", { class: "columns" }, SERIES_PLOTS.map(([title, label, unit, lines]) =>
      lines.every(([name]) => name in columns) && plot(title, () => ({
        x,
        y: { label, unit, whole: lines.every(([name]) => columns[name].every(Number.isInteger)) },
        series: lines.map(([column, name], at) => ({
          name, x: columns[axis], y: columns[column], colour: LINE_STYLES[at][0],
          dash: LINE_STYLES[at][1],
        })),
      })))),
    shown < rows && remark(`The plots show ${count(shown)} of ${count(rows)} rows.`),
    DATA.scene && viewer("Final state"),
  ];
}

// The view of an audit.
/* global AREA, DATA, D_MAX, LENGTH, captioned, choice, count, counted, describeChecks, facts, html,
   listing, number, percent, quantity, remark, rowOf, sliceView, tiles, verdictBox */
/* exported auditView */

function gridVerdict({ guaranteed, missed, stencil, shell, required_shell: required }) {
  if (guaranteed) {
    return verdictBox("", "Safe", `The stencil is whole and k·s ≥ ${D_MAX}, so no arrangement of ` +
      "these grains can lose a contact.");
  }
  const reasons = [
    shell < required && `k·s < ${D_MAX}: these sectors need a shell of ${count(required)}.`,
    stencil < 27 && `The stencil leaves out the ${stencil === 7 ? "edges and " : ""}corners.`,
  ].filter(Boolean).join(" ");
  return missed > 0 ? verdictBox("bad", `Unsafe: ${counted(missed, "contact")} missed`, reasons)
    : verdictBox("lucky", "Unsafe, though lucky here",
      `${reasons} Another arrangement of these grains can lose contacts.`);
}

function listVerdict(all) {
  const faults = ["missed", "extra", "repeated"].map(kind => `${count(all[kind])} ${kind}`);
  return verdictBox(all.passed ? "" : "bad", all.passed ? "The list is right" : "The audit fails",
    `Of ${counted(all.listed, "pair")} listed: ${faults.join(", ")}.` +
    (all.guaranteed === 0 ? " The grid is not guaranteed." : ""));
}

function explorer(part, all, settings) {
  const hasList = "listed" in all;
  let showsList = hasList;
  const slice = sliceView(part.survey, () => showsList
    ? { setting: settings.audited, missed: contact => contact.missed > 0 }
    : { setting: settings.now,
      missed: contact => (contact["missed_" + settings.now.grid] >> settings.now.choice & 1) > 0 });
  const verdict = html("div", { role: "status" });
  const figures = html("div", {});
  const grid = html("fieldset", { class: "stack" }, settings.controls());
  const subject = choice("Show", [[true, "The audited list"], [false, "A sector grid"]], list => {
    showsList = list;
    settings.change({});
  });
  const back = html("button", { click: () => settings.change(settings.audited) },
    "Back to the audited setting");
  settings.follow(now => {
    subject.show(showsList);
    grid.hidden = figures.hidden = showsList;
    back.hidden = showsList || !settings.audited;
    back.disabled = now === settings.audited;
    verdict.replaceChildren(showsList ? listVerdict(all) : gridVerdict(now));
    figures.replaceChildren(facts([
      ["Missed contacts", count(now.missed)],
      ["Distance checks", describeChecks(now)],
      ["Lookups", count(now.lookups)],
      ["Required shell", count(now.required_shell)],
      ["d_max in the grid", quantity(now.d_max, LENGTH)],
    ]));
    slice.redraw();
  });
  return html("div", { class: "beside" }, slice.figure, html("div", { class: "stack" },
    hasList && subject, grid, verdict, figures, slice.controls, html("div", {}, back)));
}

function damageOf(all) {
  const row = (label, name, format) => html("tr", {}, html("td", {}, label),
    [name, name + "_without_missed"].map(key => html("td", {}, format(all[key]))));
  return captioned("What the audited search's misses do", null, html("table", {},
    html("tr", {}, ["", "All contacts", "Without the missed"].map(text => html("th", {}, text))),
    row("Agglomerates", "agglomerates", count),
    row("Lone grains", "lone_grains", count),
    row("Grains in the largest", "largest_agglomerate", count),
    row(`Exposed area (${AREA})`, "exposed_area", area => number(area, 7))),
  remark(`The burn rate is too high by ${percent(all.burn_rate_error)}. ` +
    `Agglomerates that fall apart: ${count(all.split_agglomerates)}.`));
}

function auditView(settings) {
  const part = DATA.audit;
  const all = rowOf(part.totals);
  const wrong = ["missed", "extra", "repeated", "undecided"].reduce(
    (sum, kind) => sum + (all[kind] || 0), 0);
  const setting = (size, shell, split) =>
    `s = ${quantity(size, LENGTH, 7).join(" ").trim()}, k = ${shell}` +
    (split > 0 ? `, with ${counted(split, "grain")} split off` : "");
  return [
    html("div", { class: "stack" }, tiles([
      ["Audit", all.passed ? "Passed" : "Failed"],
      ["Grains", count(all.grains)],
      ["Contacts", count(all.contacts)],
      ["Found", count(all.found)],
      ["Missed", count(all.missed)],
      ["Burn rate error", (all.burn_rate_error > 0 ? "+" : "") + percent(all.burn_rate_error)],
    ]), remark(
      part.pairs_file && `The audited list is ${part.pairs_file}. `,
      part.grid && "The audited grid has " +
        setting(part.grid.cell_size, part.grid.shell, part.grid.split_largest) +
        (part.grid.stencil < 27 ? `, and a stencil of ${part.grid.stencil}. ` : ". "),
      "recommended_shell" in all && "The cheapest safe one has " + setting(
        all.recommended_cell_size, all.recommended_shell, all.recommended_split_largest) + ".")),
    settings && explorer(part, all, settings),
    wrong > 0 && html("div", { class: "columns wide" }, all.missed > 0 && damageOf(all),
      listing("Pairs that the audited search gets wrong", part.findings, [
        ["Grain ids", row => `${row.i}, ${row.j}`],
        ["Finding", row => row.finding],
        ["Partner's sector", row => row.place],
        ["Overlap", "overlap", LENGTH],
      ], { total: wrong })),
  ];
}

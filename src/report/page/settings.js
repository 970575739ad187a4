// The setting that the audit and cost views share. Its figures are looked up in the survey.
/* global DATA, LENGTH, choice, count, counted, number, quantity, rowOf, rowsOf, slider, toggle */
/* exported D_MAX, Settings, describeChecks */

const D_MAX = DATA.audit && DATA.audit.gap > 0 ? "(d_max + gap)" : "d_max";

function describeChecks({ distance_checks: checks, checks_error: error }) {
  return error > 0 ? `${number(checks, 2)} ± ${number(error, 1)}` : count(checks);
}

class Settings {
  constructor({ grids, settings }) {
    const choices = settings.shell.length / grids.ratio.length;
    this.all = rowsOf(settings).map((setting, row) => {
      const grid = Math.floor(row / choices);
      return { ...setting, ...rowOf(grids, grid), grid, choice: row % choices };
    });
    const sorted = name => [...new Set(this.all.map(one => one[name]))].sort((a, b) => a - b);
    [this.ratios, this.shells, this.splits] = ["ratio", "shell", "split_largest"].map(sorted);
    this.audited = this.all.find(one => one.audited);
    this.listeners = [];
    this.now = this.audited || this.find({ ratio: 1, shell: 1, stencil: 27, split_largest: 0 });
  }

  /** The setting with these values, and the nearest ratio. */
  find({ ratio, ...rest }) {
    const distance = one => Math.abs(one.ratio - ratio);
    return this.all.filter(one => ["shell", "stencil", "split_largest"].every(
      name => one[name] === rest[name])).sort((a, b) => distance(a) - distance(b))[0];
  }

  change(changes) {
    this.now = this.find({ ...this.now, ...changes });
    this.listeners.forEach(listener => listener(this.now));
  }

  /** Calls `listener` now, and after each change. */
  follow(listener) {
    this.listeners.push(listener);
    listener(this.now);
  }

  controls() {
    const { ratios, shells, splits } = this;
    const size = slider(`Sector size s / ${D_MAX}`, [0, ratios.length - 1, 1],
      stop => this.change({ ratio: ratios[stop] }));
    const shell = slider("Shell k", [0, shells.length - 1, 1],
      stop => this.change({ shell: shells[stop], stencil: 27 }));
    const stencil = choice("Stencil", [[27, "Whole"], [19, "No corners (19)"], [7, "Faces (7)"]],
      sectors => this.change({ stencil: sectors, shell: sectors < 27 ? 1 : this.now.shell }));
    const split = toggle(`Split off the largest ${splits[1] > 1 ? counted(splits[1], "grain")
      : "grain"}`, on => this.change({ split_largest: on ? splits[1] : 0 }));
    this.follow(now => {
      size.show(ratios.indexOf(now.ratio),
        `${number(now.ratio, 3)} (s = ${quantity(now.cell_size, LENGTH).join(" ").trim()})`);
      shell.show(shells.indexOf(now.shell), String(now.shell));
      stencil.show(now.stencil);
      split.show(now.split_largest > 0, splits.length > 1);
    });
    return [size, shell, stencil, split];
  }
}

// The page's building blocks. Text only ever becomes text nodes.
/* global extent, number, rowsOf, unitFor */
/* exported COLOURS, html, svg, remark, tiles, facts, verdictBox, slider, choice, toggle, download,
   captioned, drawing, listing */

/** Okabe and Ito's, and a red that differs from them in lightness too. */
const COLOURS = {
  blue: "#0072b2", orange: "#e69f00", green: "#009e73", pink: "#cc79a7", sky: "#56b4e9",
  red: "#d0021b", ink: "#1b2430", faint: "#55606e", rule: "#e4e8ed",
};

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (value !== undefined) {
      element.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity).filter(Boolean)) {
    element.append(child);
  }
  return element;
}

function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function remark(...text) {
  return html("p", { class: "remark" }, text);
}

/** Each entry is a label and a text, or a label and a `quantity`. */
function definitions(kind, entries) {
  return html("dl", { class: kind }, entries.filter(Boolean).map(([label, value]) => {
    const [text, unit] = [value].flat();
    return html("div", {}, html("dt", {}, label),
      html("dd", {}, text, unit && html("small", {}, " " + unit)));
  }));
}

const tiles = entries => definitions("tiles", entries);
const facts = entries => definitions("facts", entries);

function verdictBox(kind, headline, text) {
  return html("p", { class: "verdict " + kind }, html("strong", {}, headline), text);
}

// A control's `show` sets it from the state, and `change` hears what the user chose.

function slider(label, [min, max, step], change) {
  const output = html("output", { "aria-hidden": true });
  const input = html("input", {
    type: "range", min, max, step, "aria-label": label, input: () => change(Number(input.value)),
  });
  const show = (value, text, enabled = true) => {
    Object.assign(input, { value, disabled: !enabled });
    input.setAttribute("aria-valuetext", output.textContent = text);
  };
  return Object.assign(html("label", { class: "slider" }, label, output, input), { show });
}

let groups = 0;

function choice(label, options, change) {
  const name = "group" + ++groups;
  const inputs = options.map(([value]) =>
    html("input", { type: "radio", name, change: () => change(value) }));
  const show = chosen => inputs.forEach((input, at) => input.checked = options[at][0] === chosen);
  return Object.assign(html("fieldset", {}, html("legend", {}, label), html("div",
    { class: "options" }, options.map(([, text], at) => html("label", {}, inputs[at], text)))),
  { show });
}

function toggle(label, change) {
  const input = html("input", { type: "checkbox", change: () => change(input.checked) });
  const show = (checked, enabled = true) => Object.assign(input, { checked, disabled: !enabled });
  return Object.assign(html("label", { class: "switch" }, input, label), { show });
}

function download(blob, title, ending) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: title.toLowerCase().replace(/\W+/g, "-") + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function captioned(title, action, ...content) {
  return html("figure", { "aria-label": title }, html("figcaption", {}, html("h2", {}, title),
    action && html("button", { class: "plain", click: action.run }, action.text)), content);
}

/** A figure that `draw(width)` fills with `{height, shapes}`, again whenever the width changes. */
function drawing(title, draw, ...after) {
  const holder = html("div", {});
  let width = 0;
  const redraw = () => {
    if (width > 0) {
      const { height, shapes } = draw(width);
      holder.replaceChildren(svg("svg", {
        width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title,
        "font-family": "Helvetica, Arial, sans-serif", "font-size": 12, fill: COLOURS.ink,
      }, svg("rect", { width, height, fill: "#fff" }), shapes));
    }
  };
  new ResizeObserver(() => {
    if (holder.clientWidth !== width) {
      width = holder.clientWidth;
      requestAnimationFrame(redraw);
    }
  }).observe(holder);
  const run = () => download(new Blob([new XMLSerializer().serializeToString(holder.firstChild)],
    { type: "image/svg+xml" }), title, ".svg");
  return Object.assign(captioned(title, { text: "Save SVG", run }, holder, after), { redraw });
}

/** A table. A column is a label and a function of the row, or a label, a name and its unit. */
function listing(title, cells, columns, { most = 100, total }) {
  const rows = rowsOf(cells, most);
  const described = columns.map(([label, source, unit]) => {
    if (typeof source === "function") {
      return [label, source];
    }
    const largest = extent(rows.map(row => Math.abs(row[source])))[1];
    const { factor, name } = unitFor(largest, unit);
    const decimals = largest > 0 ? Math.max(0, 3 - Math.floor(Math.log10(largest / factor))) : 0;
    const aligned = value => Math.abs(value) < 10 ** (1 - decimals) ? number(value, 2)
      : value.toFixed(decimals).replace("-", "−");
    return [[label, html("small", {}, ` (${name})`)], row => aligned(row[source] / factor)];
  });
  return captioned(title, null, rows.length === 0 ? remark("There are none.") : [
    html("div", { class: "scroll", tabindex: 0 }, html("table", {},
      html("thead", {}, html("tr", {}, described.map(([label]) => html("th", {}, label)))),
      html("tbody", {}, rows.map(row =>
        html("tr", {}, described.map(([, cell]) => html("td", {}, cell(row)))))))),
    total > rows.length && remark(`The first ${rows.length} of ${total.toLocaleString("en-US")}.`),
  ]);
}

// The 3-D view and its controls.
/* global AREA, COLOURS, DATA, LENGTH, SphereRaster, captioned, choice, count, counted, download,
   evenStep, extent, facts, html, percent, quantity, remark, rowOf, slider, toggle */
/* exported viewer */

/** Hues that colour-blind readers tell apart, and points along viridis. */
const GROUP_COLOURS = [[0, 114, 178], [230, 159, 0], [0, 158, 115], [204, 102, 119],
  [136, 204, 238], [221, 204, 119], [170, 68, 153], [153, 153, 51], [102, 85, 187]];
const RAMP = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const LONE = [208, 213, 219];
const FACING = { yaw: 0.55, pitch: 0.4, zoom: 1 };

function rampAt(share) {
  const place = Math.min(Math.max(share || 0, 0), 1) * (RAMP.length - 1);
  const below = Math.min(Math.floor(place), RAMP.length - 2);
  return RAMP[below].map((low, at) => low + (RAMP[below + 1][at] - low) * (place - below));
}

/** The middle of some grains, their extent on each axis, and the radius that holds them. */
function boundsOf(grains, rows) {
  const spans = ["x", "y", "z"].map(axis => [
    extent(rows.map(row => grains[axis][row] - grains.radius[row]))[0],
    extent(rows.map(row => grains[axis][row] + grains.radius[row]))[1]]);
  const centre = spans.map(([low, high]) => (low + high) / 2 || 0);
  const radius = rows.reduce((most, row) => Math.max(most, grains.radius[row] + Math.sqrt(
    (grains.x[row] - centre[0]) ** 2 + (grains.y[row] - centre[1]) ** 2 +
    (grains.z[row] - centre[2]) ** 2)), 1);
  return { spans, centre, radius };
}

function describeAgglomerate(number, drawn) {
  const known = DATA.analysis.agglomerates;
  const one = number < known.grains.length && rowOf(known, number);
  return [
    facts([
      ["Agglomerate", String(number)],
      ["Grains", count(one ? one.grains : drawn)],
      one && ["Least grain id", String(one.first_id)],
      one && ["Equivalent diameter", quantity(one.equivalent_diameter, LENGTH)],
      one && ["Radius of gyration", quantity(one.radius_of_gyration, LENGTH)],
      one && ["Exposed area", quantity(one.exposed_area, AREA)],
      one && ["Exposed share", percent(one.exposed_area / (one.exposed_area + one.covered_area))],
    ]),
    one && drawn < one.grains && remark(`Of its grains, ${count(drawn)} are in the part drawn.`),
  ];
}

/** The axes' directions and a scale bar, in CSS pixels. */
function drawGuides(pen, { width, height }, axes, pixelsPerLength) {
  const bar = evenStep(50 / pixelsPerLength);
  const [length, unit] = quantity(bar, LENGTH);
  pen.fillStyle = "#ffffffd8";
  pen.fillRect(0, height - 76, 76, 76);
  pen.fillRect(width - 148, height - 42, 148, 42);
  Object.assign(pen, { fillStyle: COLOURS.ink, strokeStyle: COLOURS.ink, textAlign: "center" });
  pen.font = "12px Helvetica, Arial, sans-serif";
  pen.beginPath();
  ["x", "y", "z"].forEach((name, axis) => {
    pen.moveTo(38, height - 38);
    pen.lineTo(38 + 22 * axes[0][axis], height - 38 - 22 * axes[1][axis]);
    pen.fillText(name, 38 + 30 * axes[0][axis], height - 34 - 30 * axes[1][axis]);
  });
  pen.stroke();
  pen.fillRect(width - 74 - bar * pixelsPerLength / 2, height - 16, bar * pixelsPerLength, 3);
  pen.fillText(`${length} ${unit || LENGTH}`, width - 74, height - 23);
}

/** Its `pick` singles out an agglomerate. */
function viewer(title) {
  const { grains, corners, unit, all_grains: allGrains } = DATA.scene;
  const rows = grains.x.map((_, row) => row);
  const whole = boundsOf(grains, rows);
  const raster = new SphereRaster(grains);
  const colours = new Uint8Array(3 * rows.length);
  const radii = extent(grains.radius.filter(radius => radius > 0));
  const state = {
    ...FACING, around: whole, picked: -1, axis: 2, kept: 100,
    colour: (grains.agglomerate || []).some(number => number >= 0) ? "agglomerate" : "size",
  };
  const canvas = html("canvas", {
    tabindex: 0, role: "application",
    "aria-label": "3-D view. The arrow keys turn it, and plus and minus zoom.",
  });
  const key = html("div", {});
  const picked = html("div", { class: "stack", "aria-live": "polite" });

  const schemes = {
    agglomerate: row => GROUP_COLOURS[grains.agglomerate[row] % GROUP_COLOURS.length] || LONE,
    size: row => rampAt(Math.log(grains.radius[row] / radii[0]) / Math.log(radii[1] / radii[0])),
    exposed: row => rampAt(grains.exposed_percent[row] / 100),
  };

  function recolour() {
    for (const row of rows) {
      const faded = state.picked >= 0 && grains.agglomerate[row] !== state.picked;
      colours.set(faded ? LONE : schemes[state.colour](row), 3 * row);
    }
    const ends = state.colour === "exposed" ? ["0%", "exposed share", "100%"] : [0, 0, 1].map(
      (end, at) => at === 1 ? "diameter" : quantity(2 * radii[end] * unit, LENGTH, 2).join(" "));
    key.replaceChildren(state.colour === "agglomerate" ? remark("Lone grains are grey.") : html(
      "div", {}, html("div", {
        class: "ramp", style: `background: linear-gradient(90deg, rgb(${RAMP.join("), rgb(")}))`,
      }), html("div", { class: "ends remark" }, ends.map(end => html("span", {}, end)))));
  }

  function render(density) {
    const size = { width: canvas.clientWidth, height: canvas.clientHeight };
    if (size.width === 0) {
      return;
    }
    const [sy, cy, sp, cp] = [state.yaw, state.pitch].flatMap(a => [Math.sin(a), Math.cos(a)]);
    const axes = [[cy, sy, 0], [-sy * sp, cy * sp, cp], [sy * cp, -cy * cp, sp]];
    const scale = state.zoom * 0.5 * Math.min(size.width, size.height) / state.around.radius;
    const [low, high] = state.around.spans[state.axis];
    canvas.width = Math.round(density * size.width);
    canvas.height = Math.round(density * size.height);
    raster.trace(canvas.width, canvas.height, {
      axes, centre: state.around.centre, scale: density * scale,
      cut: state.kept < 100 && { axis: state.axis, level: low + (high - low) * state.kept / 100 },
      only: state.alone && state.picked >= 0 && (row => grains.agglomerate[row] === state.picked),
    });
    const image = raster.shade(colours);
    const corner = at => [corners.x[at], corners.y[at], corners.z[at]];
    (corners.x || []).forEach((_, at) => [1, 2, 4].filter(edge => at & edge)
      .forEach(edge => raster.stroke(image, corner(at), corner(at - edge))));
    const pen = canvas.getContext("2d");
    pen.putImageData(image, 0, 0);
    pen.scale(density, density);
    drawGuides(pen, size, axes, scale / unit);
  }

  // A rough picture follows the hand, and a fine one comes when it rests.
  let rough = 0;
  let fine = 0;
  function update(changes) {
    Object.assign(state, changes);
    state.pitch = Math.min(Math.max(state.pitch, -Math.PI / 2), Math.PI / 2);
    state.zoom = Math.min(Math.max(state.zoom, 0.5), 256);
    if ("colour" in changes || "picked" in changes) {
      recolour();
    }
    controls.colour.show(state.colour);
    controls.zoom.show(Math.log2(state.zoom), state.zoom.toFixed(1) + "×");
    controls.axis.show(state.axis);
    controls.kept.show(state.kept, state.kept < 100 ? `keeps ${state.kept}%` : "off");
    controls.alone.show(state.alone, state.picked >= 0);
    canvas.setAttribute("aria-busy", true);
    cancelAnimationFrame(rough);
    clearTimeout(fine);
    rough = requestAnimationFrame(() => {
      render(rows.length > 30000 ? 0.6 : 1);
      fine = setTimeout(() => {
        render(2);
        canvas.setAttribute("aria-busy", false);
      }, 150);
    });
  }

  function pick(number, approach) {
    const members = number < 0 ? [] : rows.filter(row => grains.agglomerate[row] === number);
    picked.replaceChildren(...(number >= 0 ? describeAgglomerate(number, members.length) : [
      grains.agglomerate && remark("Click an agglomerate to pick it out.")]).filter(Boolean));
    update(approach && members.length > 0
      ? { picked: number, around: boundsOf(grains, members), zoom: 0.8, kept: 100, alone: true }
      : { picked: number });
  }

  const controls = {
    colour: choice("Colour by", [["agglomerate", "Agglomerate"], ["size", "Size"],
      ["exposed", "Exposed share"]], colour => update({ colour })),
    zoom: slider("Zoom", [-1, 8, 0.1], power => update({ zoom: 2 ** power })),
    kept: slider("Slice", [0, 100, 1], kept => update({ kept })),
    axis: choice("Slice across", [[0, "x"], [1, "y"], [2, "z"]], axis => update({ axis })),
    alone: toggle("Hide the other grains", alone => update({ alone })),
  };
  const reset = () => {
    update({ ...FACING, around: whole, kept: 100, alone: false });
    pick(-1);
  };
  listenToHands(canvas, state, update, (across, down) => {
    const row = grains.agglomerate ? raster.grainAt(across, down) : -1;
    pick(row < 0 ? -1 : grains.agglomerate[row]);
  });
  new ResizeObserver(() => update({})).observe(canvas);
  pick(-1);

  const run = () => canvas.toBlob(blob => download(blob, title, ".png"));
  return Object.assign(html("div", { class: "beside" },
    captioned(title, { text: "Save PNG", run }, canvas, remark(
      rows.length < allGrains && html("strong", {}, `Only the ${count(rows.length)} grains nearest ` +
        `the middle are drawn, of ${counted(allGrains, "grain")}. All figures count every grain. `),
      "Drag or use the arrow keys to turn it. Once it has the focus, the wheel zooms.")),
    html("div", { class: "stack" }, grains.agglomerate && controls.colour, key, controls.zoom,
      controls.kept, controls.axis, grains.agglomerate && controls.alone,
      html("div", {}, html("button", { click: reset }, "Reset the view")), picked)),
  { pick: number => {
    pick(number, true);
    canvas.scrollIntoView({ block: "nearest" });
  } });
}

function listenToHands(canvas, state, update, clicked) {
  const turn = (across, down) => update({ yaw: state.yaw - across, pitch: state.pitch + down });
  const zoom = factor => update({ zoom: state.zoom * factor });
  let held = null;
  canvas.addEventListener("pointerdown", event => {
    canvas.setPointerCapture(event.pointerId);
    held = { x: event.clientX, y: event.clientY, dragged: false };
  });
  canvas.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (held && (held.dragged || Math.hypot(x - held.x, y - held.y) > 3)) {
      turn((x - held.x) / 150, (y - held.y) / 150);
      held = { x, y, dragged: true };
    }
  });
  canvas.addEventListener("pointerup", event => {
    if (held && !held.dragged) {
      clicked(event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight);
    }
  });
  canvas.addEventListener("lostpointercapture", () => held = null);
  canvas.addEventListener("wheel", event => {
    if (document.activeElement === canvas || event.ctrlKey) {
      event.preventDefault();
      zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
    }
  }, { passive: false });
  const keys = {
    ArrowLeft: () => turn(-0.1, 0), ArrowRight: () => turn(0.1, 0), ArrowUp: () => turn(0, -0.1),
    ArrowDown: () => turn(0, 0.1), "+": () => zoom(1.2), "=": () => zoom(1.2),
    "-": () => zoom(1 / 1.2), Enter: () => clicked(0.5, 0.5), Escape: () => clicked(-1, -1),
  };
  canvas.addEventListener("keydown", event => {
    if (keys[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      keys[event.key]();
    }
  });
}

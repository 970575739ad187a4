// Draws spheres into pixels with a depth buffer, so that the page needs no graphics driver.
/* exported SphereRaster */

const LIGHT = [-0.38, 0.52, 0.765];

class SphereRaster {
  constructor(grains) {
    [this.x, this.y, this.z, this.radius] =
      ["x", "y", "z", "radius"].map(name => Float64Array.from(grains[name]));
    this.screen = new Float32Array(4 * this.x.length);
  }

  /**
   * `view` has the `axes` across, up and towards the viewer, the `centre`, the pixels for each
   * length as `scale`, and maybe a `cut`: what lies above its `level` on its `axis` is left out.
   * So is each grain that fails `only`, if that is given.
   */
  trace(width, height, view) {
    Object.assign(this, { width, height, view });
    if (!this.depths || this.depths.length !== width * height) {
      this.depths = new Float32Array(width * height);
      this.owners = new Int32Array(width * height);
      this.faces = new Uint8Array(width * height);
    }
    this.depths.fill(-Infinity);
    this.owners.fill(-1);
    const { axes: [a, b, c], centre, scale, cut, only } = view;
    const along = cut && [this.x, this.y, this.z][cut.axis];
    this.normal = cut ? [a[cut.axis], -b[cut.axis], c[cut.axis]] : [0, 0, 1];
    for (let grain = 0; grain < this.x.length; ++grain) {
      const clearance = cut ? scale * (cut.level - along[grain]) : Infinity;
      const radius = Math.max(0.75, scale * this.radius[grain]);
      if (clearance > -radius && (!only || only(grain))) {
        const x = this.x[grain] - centre[0];
        const y = this.y[grain] - centre[1];
        const z = this.z[grain] - centre[2];
        this.screen[4 * grain] = width / 2 + scale * (a[0] * x + a[1] * y + a[2] * z);
        this.screen[4 * grain + 1] = height / 2 - scale * (b[0] * x + b[1] * y + b[2] * z);
        this.screen[4 * grain + 2] = scale * (c[0] * x + c[1] * y + c[2] * z);
        this.screen[4 * grain + 3] = radius;
        this.traceGrain(grain, clearance);
      }
    }
  }

  traceGrain(grain, clearance) {
    const { width, depths, owners, faces, screen, normal } = this;
    const x = screen[4 * grain], y = screen[4 * grain + 1];
    const z = screen[4 * grain + 2], radius = screen[4 * grain + 3];
    const lastRow = Math.min(this.height - 1, y + radius);
    for (let row = Math.max(0, Math.ceil(y - radius)); row <= lastRow; ++row) {
      const dy = row - y;
      const chord = radius * radius - dy * dy;
      const half = Math.sqrt(chord);
      const lastColumn = Math.min(width - 1, x + half);
      for (let column = Math.max(0, Math.ceil(x - half)); column <= lastColumn; ++column) {
        const pixel = row * width + column;
        if (depths[pixel] >= z + half) {
          continue;
        }
        const dx = column - x;
        const front = Math.sqrt(Math.max(0, chord - dx * dx));
        let dz = front;
        if (clearance < radius) {
          const room = clearance - normal[0] * dx - normal[1] * dy;
          if (normal[2] * front > room) {
            dz = normal[2] > 0 ? room / normal[2] : -Infinity;
          }
        }
        if (dz >= -front && z + dz > depths[pixel]) {
          depths[pixel] = z + dz;
          owners[pixel] = grain;
          faces[pixel] = dz < front;
        }
      }
    }
  }

  /** `colours` has three bytes a grain. A grain darkens where a nearer one stands beside it. */
  shade(colours) {
    const { width, height, depths, owners, faces, screen } = this;
    const image = new ImageData(width, height);
    const bytes = image.data.fill(255);
    for (let row = 0, pixel = 0; row < height; ++row) {
      for (let column = 0; column < width; ++column, ++pixel) {
        const grain = owners[pixel];
        if (grain < 0) {
          continue;
        }
        const radius = screen[4 * grain + 3];
        const nx = (column - screen[4 * grain]) / radius;
        const ny = (screen[4 * grain + 1] - row) / radius;
        const nz = (depths[pixel] - screen[4 * grain + 2]) / radius;
        const facing = Math.max(0, nx * LIGHT[0] + ny * LIGHT[1] + nz * LIGHT[2]);
        let light = faces[pixel] ? 1 : 0.4 + 0.22 * nz + 0.45 * facing;
        const gleam = faces[pixel] ? 0 : 600 * Math.max(0, facing - 0.94);
        const reach = Math.ceil(Math.min(0.3 * radius, 5));
        for (let side = 0; side < 4; ++side) {
          const step = side < 2 ? 1 - 2 * side : (5 - 2 * side) * width;
          const beside = pixel + reach * step;
          if (beside >= 0 && beside < owners.length && owners[beside] !== grain) {
            light *= depths[beside] > depths[pixel] + 0.5 * radius ? 0.92 : 1;
            light *= faces[pixel] && owners[pixel + step] !== grain ? 0.8 : 1;
          }
        }
        for (let channel = 0; channel < 3; ++channel) {
          bytes[4 * pixel + channel] = colours[3 * grain + channel] * light + gleam;
        }
      }
    }
    return image;
  }

  /** A straight line between two points, where no sphere hides it. */
  stroke(image, from, to) {
    const { axes, centre, scale } = this.view;
    const [start, end] = [from, to].map(point => axes.map(axis =>
      scale * axis.reduce((sum, part, at) => sum + part * (point[at] - centre[at]), 0)));
    const steps = Math.min(1e5, Math.hypot(end[0] - start[0], end[1] - start[1]));
    for (let step = 0; step < steps; ++step) {
      const [x, y, z] = start.map((value, at) => value + (end[at] - value) * step / steps);
      const column = Math.round(this.width / 2 + x);
      const pixel = Math.round(this.height / 2 - y) * this.width + column;
      if (column >= 0 && column < this.width && z > this.depths[pixel]) {
        image.data.fill(70, 4 * pixel, 4 * pixel + 3);
      }
    }
  }

  /** The grain at these shares of the width and height, or -1. */
  grainAt(across, down) {
    const grain = this.owners[
      Math.floor(down * this.height) * this.width + Math.floor(across * this.width)];
    return grain === undefined ? -1 : grain;
  }
}

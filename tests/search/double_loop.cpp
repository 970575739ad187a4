#include <algorithm>
#include <cmath>

#include "scene.hpp"

namespace graintouch::tests {
namespace {

using Matrix = std::array<std::array<long double, 3>, 3>;

Matrix inverse(const std::array<Vec3, 3>& m) {
  Matrix result{};
  long double determinant = 0;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      const auto at = [&](int down, int right) -> long double {
        return m[(row + down) % 3][(column + right) % 3];
      };
      result[row][column] = at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
    }
    determinant += m[0][row] * result[0][row];
  }
  for (auto& row : result) {
    for (long double& value : row) {
      value /= determinant;
    }
  }
  return result;
}

bool touching(const Scene& scene, const Row& row) {
  const auto [i, j, a, b, c] = row;
  const auto& cell = scene.box.cell;
  double squared = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double offset = a * cell[0][axis] + b * cell[1][axis] + c * cell[2][axis];
    const double d = scene.centers[j][axis] - scene.centers[i][axis] + offset;
    squared += d * d;
  }
  const double reach = scene.radii[i] + scene.radii[j] + scene.gap;
  return squared < reach * reach;
}

void try_shifts(const Scene& scene, int i, int j, const Shift& low, const Shift& high,
                std::vector<Row>& rows) {
  for (int a = low[0]; a <= high[0]; ++a) {
    for (int b = low[1]; b <= high[1]; ++b) {
      for (int c = low[2]; c <= high[2]; ++c) {
        if ((i < j || Shift{a, b, c} > Shift{}) && touching(scene, {i, j, a, b, c})) {
          rows.push_back({i, j, a, b, c});
        }
      }
    }
  }
}

} // namespace

std::vector<Row> double_loop(const Scene& scene) {
  const auto count = static_cast<int>(scene.size());
  std::vector<Row> rows;
  if (!scene.box.any_periodic()) {
    for (int i = 0; i < count; ++i) {
      for (int j = i + 1; j < count; ++j) {
        if (touching(scene, {i, j, 0, 0, 0})) {
          rows.push_back({i, j, 0, 0, 0});
        }
      }
    }
    return rows;
  }

  const Matrix dual = inverse(scene.box.cell);
  std::vector<Vec3> fractions(scene.size());
  Vec3 cells_per_length{};
  for (int axis = 0; axis < 3; ++axis) {
    cells_per_length[axis] = double(std::hypot(dual[axis][0], dual[axis][1], dual[axis][2]));
    for (int grain = 0; grain < count; ++grain) {
      for (int k = 0; k < 3; ++k) {
        fractions[grain][axis] +=
            double(dual[axis][k] * (scene.centers[grain][k] - scene.box.origin[k]));
      }
    }
  }
  for (int i = 0; i < count; ++i) {
    for (int j = i; j < count; ++j) {
      Shift low{};
      Shift high{};
      for (int axis = 0; axis < 3 && (axis == 0 || low[axis - 1] <= high[axis - 1]); ++axis) {
        if (scene.box.periodic[axis]) {
          const double reach =
              (scene.radii[i] + scene.radii[j] + scene.gap) * cells_per_length[axis];
          low[axis] = int(std::ceil(fractions[i][axis] - fractions[j][axis] - reach - 0.01));
          high[axis] = int(std::floor(fractions[i][axis] - fractions[j][axis] + reach + 0.01));
        }
      }
      try_shifts(scene, i, j, low, high, rows);
    }
  }
  return rows;
}

} // namespace graintouch::tests

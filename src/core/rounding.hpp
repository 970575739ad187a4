#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "core/vec3.hpp"

namespace graintouch {

/// How uncertain numbers are that were written with so many digits.
class Rounding {
public:
  /// The default is for numbers that never were text.
  explicit Rounding(int significant = 0, int decimals = 0) {
    constexpr int typed_below = 5;
    if (significant >= typed_below) {
      per_leading_unit_ = 0.5 * std::pow(10.0, 1 - significant);
      floor_ = 0.5 * std::pow(10.0, -decimals);
    }
  }

  /// A few units in the last place. `epsilon` is the relative spacing of the number's stored type.
  static double binary(double magnitude, double epsilon = 0x1p-52) {
    return 2 * epsilon * magnitude;
  }

  [[nodiscard]] double uncertainty(double value, double epsilon = 0x1p-52) const {
    value = std::abs(value);
    return std::max({binary(value, epsilon), floor_, per_leading_unit_ * leading_unit(value)});
  }

private:
  /// The largest power of ten up to `value`. A binary exponent leaves two to choose from.
  static double leading_unit(double value) {
    static const auto first_from = [] {
      std::array<double, 2048> powers{};
      for (int exponent = 1; exponent < 2047; ++exponent) {
        powers[exponent] = std::pow(10.0, std::ceil((exponent - 1023) * std::log10(2.0)));
      }
      return powers;
    }();
    const double power = first_from[std::bit_cast<std::uint64_t>(value) >> 52];
    return power * (value < power ? 0.1 : 1);
  }

  double per_leading_unit_ = 0;
  double floor_ = 0;
};

} // namespace graintouch

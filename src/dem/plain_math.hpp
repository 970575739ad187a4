// Functions made of plain arithmetic. The library's own do not vectorise, and their bits depend on
// the system.
#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

namespace graintouch::dem {

inline double larger(double a, double b) { return a > b ? a : b; }
inline double smaller(double a, double b) { return a < b ? a : b; }

/// For `x >= 0`, to a few ulps.
inline double cube_root(double x) {
  // A third of the exponent, negated, gives the inverse root within 4%. Adding 2^52 moves whole
  // numbers between a double's value and its bits.
  const auto bits = std::bit_cast<std::uint64_t>(x) >> 12 | std::bit_cast<std::uint64_t>(0x1p52);
  const double third = (std::bit_cast<double>(bits) - 0x1p52) * (1.0 / 3);
  auto y = std::bit_cast<double>(std::bit_cast<std::uint64_t>(0x1p52 + 0x1.54fbcp50 - third) << 12);
  const auto refine = [&] {
    const double error = 1 - x * y * y * y;
    y += y * error * (1.0 / 3 + error * (2.0 / 9 + error * (14.0 / 81)));
  };
  refine();
  refine();
  return x * y * y;
}

/// The sum of `x^k / divisor(k)` for `k` from `First` to `Last`, over `x^First`.
template <int First, int Last, double (*Divisor)(int)> double series(double x) {
  constexpr double term = 1 / Divisor(First);
  if constexpr (First == Last) {
    return term;
  } else {
    return term + x * series<First + 1, Last, Divisor>(x);
  }
}

constexpr double factorial(int k) { return k == 0 ? 1 : k * factorial(k - 1); }
constexpr double odd_number(int k) { return 2 * k + 1; }

/// To about 1e-13, where both `x` and the result lie between 1e-300 and 1e300.
inline double power(double x, double exponent) {
  using std::bit_cast;
  // x = 2^whole * rest, with the rest within a factor of the root of 2 from 1.
  const auto field = bit_cast<std::uint64_t>(x * std::numbers::sqrt2) >> 52;
  const double whole = bit_cast<double>(field | bit_cast<std::uint64_t>(0x1p52)) - (0x1p52 + 1023);
  const double rest = x * bit_cast<double>((2046 - field) << 52);
  const double ratio = (rest - 1) / (rest + 1);
  const double octaves =
      exponent * (whole + 2 / std::numbers::ln2 * ratio * series<0, 8, odd_number>(ratio * ratio));
  const double rounded = octaves + (0x1p52 + 1023);
  const double left = octaves - (rounded - (0x1p52 + 1023));
  return bit_cast<double>(bit_cast<std::uint64_t>(rounded) << 52) *
         series<0, 11, factorial>(std::numbers::ln2 * left);
}

} // namespace graintouch::dem

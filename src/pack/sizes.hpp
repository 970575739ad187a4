#pragma once

#include <random>

#include "graintouch/array.hpp"
#include "io/settings.hpp"

namespace graintouch::packing {

/// Seeded numbers that are the same with every standard library.
class Random {
public:
  explicit Random(std::int64_t seed) : engine_(static_cast<std::uint64_t>(seed)) {}

  /// Above 0 and below 1.
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }

private:
  std::mt19937_64 engine_;
};

/// A distribution of diameters, by number.
class Sizes {
public:
  /// Reads the keys of a species.
  void read(io::Settings& table);

  [[nodiscard]] double mean_volume() const;

  /// Adds radii, one from each of `count` equal shares of the distribution.
  void draw(std::size_t count, Random& random, Array<double>& radii) const;

private:
  /// The logarithm of the diameter is spread evenly within a bin.
  struct Bin {
    double low;
    double high;
    double weight;
  };

  void add_bins(double low, double high, int count, const std::function<double(double)>& weight_at);

  std::vector<Bin> bins_;
};

} // namespace graintouch::packing

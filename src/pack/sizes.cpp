#include "pack/sizes.hpp"

#include <algorithm>
#include <numeric>

#include "core/sphere.hpp"

namespace graintouch::packing {
namespace {

enum class Shape : std::uint8_t { equal, lognormal, power_law, sieves };
enum class Basis : std::uint8_t { number, mass };

constexpr io::Range diameters{1e-15, 1e15, "from 1e-15 to 1e15"};
constexpr int fine_bins = 2048;
constexpr int bins_per_sieve = 128;
constexpr double lognormal_width = 4;

} // namespace

void Sizes::add_bins(double low, double high, int count,
                     const std::function<double(double)>& weight_at) {
  const auto edge = [&](double bin) { return low * std::pow(high / low, bin / count); };
  for (int bin = 0; bin < count; ++bin) {
    bins_.push_back({edge(bin), edge(bin + 1), weight_at(edge(bin + 0.5))});
  }
}

void Sizes::read(io::Settings& table) {
  Shape shape = Shape::equal;
  Basis basis = Basis::number;
  table.choice("sizes", shape, {"equal", "lognormal", "power_law", "sieves"});
  table.require(table.choice("by", basis, {"number", "mass"}) || shape == Shape::equal, "by",
                "is needed, as \"number\" or \"mass\"");
  double low = 1;
  double high = 1;
  if (shape == Shape::equal) {
    table.needed("diameter", low, diameters);
    bins_ = {{low, low, 1}};
  } else if (shape == Shape::lognormal) {
    double median = 1;
    double deviation = 2;
    table.needed("median", median, diameters);
    table.needed("geometric_deviation", deviation, {1.0001, 100, "above 1 and at most 100"});
    low = median * std::pow(deviation, -lognormal_width);
    high = median * std::pow(deviation, lognormal_width);
    table.key("min_diameter", low, diameters);
    table.key("max_diameter", high, diameters);
    table.require(low < high, "max_diameter", "must be above min_diameter");
    add_bins(low, high, fine_bins, [&](double d) {
      return std::exp(-0.5 * std::pow(std::log(d / median) / std::log(deviation), 2));
    });
  } else if (shape == Shape::power_law) {
    double exponent = 0;
    table.needed("exponent", exponent, {-9, 9, "from -9 to 9"});
    table.needed("min_diameter", low, diameters);
    table.needed("max_diameter", high, diameters);
    table.require(low < high, "max_diameter", "must be above min_diameter");
    add_bins(low, high, fine_bins, [&](double d) { return std::pow(d / low, exponent + 1); });
  } else {
    std::vector<double> openings, shares;
    table.needed("openings", openings, diameters);
    table.needed("shares", shares, io::not_negative);
    table.require(std::ranges::adjacent_find(openings, std::greater_equal()) == openings.end() ||
                      std::ranges::adjacent_find(openings, std::less_equal()) == openings.end(),
                  "openings", "must rise or fall throughout");
    table.require(openings.size() == shares.size() + 1, "shares",
                  "needs one number for each two openings that follow each other");
    for (std::size_t at = 0; at + 1 < openings.size() && at < shares.size(); ++at) {
      add_bins(openings[at], openings[at + 1], bins_per_sieve,
               [&](double /*d*/) { return shares[at]; });
    }
  }
  double total = 0;
  for (Bin& bin : bins_) {
    total += bin.weight *= basis == Basis::mass ? std::pow(bin.low * bin.high, -1.5) : 1;
  }
  table.require(std::isnormal(total), "sizes", "gives no grains with these numbers");
  std::erase_if(bins_, [](const Bin& bin) { return bin.weight == 0; });
  for (Bin& bin : bins_) {
    bin.weight /= total;
  }
}

double Sizes::mean_volume() const {
  return std::accumulate(bins_.begin(), bins_.end(), 0.0, [](double sum, const Bin& bin) {
    return sum + bin.weight * sphere_volume(std::sqrt(bin.low * bin.high) / 2);
  });
}

void Sizes::draw(std::size_t count, Random& random, Array<double>& radii) const {
  auto bin = bins_.begin();
  double below = 0;
  for (std::size_t grain = 0; grain < count; ++grain) {
    const double share = (double(grain) + random.uniform()) / double(count);
    while (below + bin->weight < share && bin + 1 != bins_.end()) {
      below += bin++->weight;
    }
    radii.push_back(bin->low *
                    std::pow(bin->high / bin->low, std::min(1.0, (share - below) / bin->weight)) /
                    2);
  }
}

} // namespace graintouch::packing

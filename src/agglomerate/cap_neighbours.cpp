#include "agglomerate/cap_neighbours.hpp"

#include <numeric>

namespace graintouch::agglomerate {
namespace {

constexpr std::size_t sorted_from = 14;
constexpr std::size_t searched_from = 64;

/// The searched caps cover the sphere at most so many times, which bounds the pairs among them.
constexpr double searched_layers = 16;

double share_of_sphere(const Cap& cap) { return (1 - cap.height) / 2; }

} // namespace

void CapNeighbours::index(std::span<Cap> caps) {
  caps_ = caps;
  wide_ = caps.size();
  if (caps.size() < sorted_from) {
    return mark_pairs();
  }
  double layers = 0;
  for (const Cap& cap : caps) {
    layers += share_of_sphere(cap);
  }
  if (layers > 2) {
    std::ranges::sort(caps, {}, &Cap::height);
  }
  if (caps.size() <= few) {
    return mark_pairs();
  }
  std::size_t wide = 0;
  while (layers > searched_layers) {
    layers -= share_of_sphere(caps[wide++]);
  }
  if (caps.size() - wide >= std::max(searched_from, wide / 4)) {
    wide_ = wide;
    search_narrow_caps();
  }
}

void CapNeighbours::mark_pairs() {
  for (std::size_t a = 0; a < caps_.size(); ++a) {
    std::uint32_t earlier = 0;
    for (std::size_t b = 0; b < a; ++b) {
      const std::uint32_t meet = may_meet(caps_[a], caps_[b]) ? 1 : 0;
      earlier |= meet << b;
      masks_[b] |= meet << a;
    }
    masks_[a] = earlier;
  }
}

/// A cap lies in the ball about its pole that reaches its rim, so the contact search serves.
void CapNeighbours::search_narrow_caps() {
  const std::size_t count = caps_.size() - wide_;
  balls_.clear();
  for (const Cap& cap : caps_.subspan(wide_)) {
    balls_.insert(balls_.end(),
                  {cap.axis[0], cap.axis[1], cap.axis[2], std::sqrt(2 * (1 - cap.height))});
  }
  if (!finder_) {
    finder_.emplace(1);
  }
  const auto& pairs =
      finder_->find(Centers::interleaved(balls_.data(), count, 4), {&balls_[3], count, 4}, {}, 1e-9)
          .pairs;
  first_.assign(count + 1, 0);
  for (const auto [a, b] : pairs) {
    ++first_[a];
    ++first_[b];
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  listed_.resize(first_.back() + 1);
  for (const auto [a, b] : pairs) {
    listed_[--first_[a]] = static_cast<std::int32_t>(wide_) + b;
    listed_[--first_[b]] = static_cast<std::int32_t>(wide_) + a;
  }
}

} // namespace graintouch::agglomerate

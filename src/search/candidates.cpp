#include "search/candidates.hpp"

#include <atomic>

#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace graintouch::search {
namespace {

constexpr std::size_t rows_per_task = 8192;

} // namespace

void Candidates::rebuild(Searcher& searcher, const Query& query, double skin,
                         std::size_t bytes_per_row) {
  valid_ = false;
  Query wide = query;
  wide.gap = std::min(query.gap + skin, std::numeric_limits<double>::max());
  const bool periodic = query.lattice.periodic();
  wide.with_shifts = periodic;
  searcher.find(wide, bytes_per_row + sizeof(Pair) + (periodic ? sizeof(Shift) : 0), candidates_);
  const Tree& tree = searcher.tree();

  resize_discarding(place_of_, query.size());
  resize_discarding(searched_, query.size());
  resize_discarding(grain_at_, tree.ids.size());
  resize_discarding(current_, tree.ids.size());
  resize_discarding(jumps_, periodic ? tree.ids.size() : 0);
  parallel_for(query.threads, tree.blocks.size(), [&](std::size_t index, int /*worker*/) {
    const Block& block = tree.blocks[index];
    const auto first = static_cast<std::uint32_t>(block.first_leaf * leaf_width);
    for (std::uint32_t place = first; place < first + block.grains; ++place) {
      grain_at_[place] = static_cast<std::int32_t>(tree.ids[place] & ~wrapped_flag);
      place_of_[grain_at_[place]] = place;
    }
  });
  parallel_ranges(query.threads, query.size(), rows_per_task, [&](auto begin, auto end) {
    for (std::size_t grain = begin; grain < end; ++grain) {
      searched_[grain] = record_of(query.centers[grain], query.radii[grain]);
      current_[place_of_[grain]] = searched_[grain];
    }
  });
  std::ranges::fill(jumps_, Shift{});
  parallel_ranges(query.threads, candidates_.pairs.size(), rows_per_task,
                  [&](auto begin, auto end) {
                    for (Pair& pair : std::span(&candidates_.pairs[begin], end - begin)) {
                      pair = {std::int32_t(place_of_[pair[0]]), std::int32_t(place_of_[pair[1]])};
                    }
                  });
  box_ = query.lattice.box();
  reach_ = wide.gap;
  valid_ = true;
}

/// Takes in the grains' new state. Returns false if a pair outside the candidates could touch,
/// which takes a grain whose motion and growth use up half of the skin. Bad input returns false
/// too.
bool Candidates::follow(const Query& query) {
  // The bounds on rounding below hold only while squares neither overflow nor underflow.
  const double allowance = (reach_ - query.gap) / 2 - 0x1p-46 * reach_;
  if (!valid_ || query.size() != searched_.size() || query.lattice.box() != box_ ||
      !(allowance >= Lattice::min_length && reach_ <= Lattice::max_length)) {
    return false;
  }
  std::atomic<bool> safe = true;
  parallel_ranges(query.threads, query.size(), rows_per_task, [&](auto begin, auto end) {
    const Query input = query;
    bool all_safe = safe;
    for (std::size_t grain = begin; all_safe && grain < end; ++grain) {
      const Vec3 center = input.centers[grain];
      const double radius = input.radii[grain];
      const Record<double>& before = searched_[grain];
      Vec3 moved = center - center_of(before);
      double used = std::max(radius - before[3], 0.0) + 0x1p-46 * before[3];
      if (input.lattice.periodic()) {
        if (!input.lattice.within_limits(center)) {
          all_safe = false;
          break;
        }
        const Shift jump = input.lattice.nearest_image(moved);
        jumps_[place_of_[grain]] = jump;
        moved = moved - input.lattice.offset(jump);
        used += input.lattice.drift_error(center, center_of(before), reach_ + 2 * before[3]);
      }
      const double left = allowance - used;
      all_safe = radius >= 0 && radius <= Lattice::max_length && left > 0 &&
                 dot(moved, moved) < left * left;
      current_[place_of_[grain]] = record_of(center, radius);
    }
    if (!all_safe) {
      safe = false;
    }
  });
  return safe;
}

template <bool Periodic>
std::size_t Candidates::filter(const Query& query, std::size_t begin, std::size_t end, Pair* pairs,
                               Shift* shifts) const {
  const Record<double>* const current = current_.data();
  const std::int32_t* const grain_at = grain_at_.data();
  const Pair* const candidates = candidates_.pairs.data();
  const double gap = query.gap;
  std::size_t kept = 0;
  for (std::size_t row = begin; row < end; ++row) {
    const auto [i, j] = candidates[row];
    Vec3 d = center_of(current[j]) - center_of(current[i]);
    if constexpr (Periodic) {
      shifts[kept] = candidates_.shifts[row] + jumps_[i] - jumps_[j];
      if (!is_zero(shifts[kept])) {
        d = d + query.lattice.offset(shifts[kept]);
      }
    }
    pairs[kept] = {grain_at[i], grain_at[j]};
    kept += touches(d, current[i][3], current[j][3], gap) ? 1 : 0;
  }
  return kept;
}

bool Candidates::find(Searcher& searcher, const Query& query, double skin,
                      std::size_t bytes_per_row, Contacts& result) {
  const bool stale = !follow(query);
  if (stale) {
    rebuild(searcher, query, skin, bytes_per_row);
  }
  const std::size_t count = candidates_.pairs.size();
  resize_rows(result, count, query.with_shifts);
  const auto filter_task = [&](std::size_t task, int /*worker*/, OrderedOutput::Batch& batch) {
    const std::size_t begin = task * rows_per_task;
    const std::size_t end = std::min(begin + rows_per_task, count);
    constexpr std::size_t step = 512;
    std::array<Pair, step> pairs;
    std::array<Shift, step> shifts;
    for (std::size_t first = begin; first < end; first += step) {
      const std::size_t last = std::min(first + step, end);
      const std::size_t kept = query.lattice.periodic()
                                   ? filter<true>(query, first, last, pairs.data(), shifts.data())
                                   : filter<false>(query, first, last, pairs.data(), shifts.data());
      batch.append({pairs.data(), kept}, {shifts.data(), query.lattice.periodic() ? kept : 0});
    }
  };
  output_.collect(query.threads, divide_up(count, rows_per_task), result, filter_task);
  return stale;
}

} // namespace graintouch::search

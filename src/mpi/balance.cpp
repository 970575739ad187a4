#include "mpi/balance.hpp"

#include "agglomerate/network.hpp"
#include "mpi/sort.hpp"
#include "search/query.hpp"

namespace graintouch::mpi {
namespace {

/// Halves space again and again. Cut `k` parts rank `k` and some above from some below.
class Cuts {
public:
  Cuts(std::span<Vec3> sample, int ranks) : cuts_(ranks) { plan(sample, 0, ranks); }

  [[nodiscard]] int rank_of(const Vec3& point) const {
    int low = 0;
    for (int high = static_cast<int>(cuts_.size()); high - low > 1;) {
      const int middle = (low + high) / 2;
      (point[cuts_[middle].axis] < cuts_[middle].at ? high : low) = middle;
    }
    return low;
  }

private:
  struct Cut {
    int axis = 0;
    double at = 0;
  };

  /// The widest axis goes by the middle 90%, so that a grain that has escaped does not choose it.
  void plan(std::span<Vec3> sample, int low, int high) {
    if (high - low < 2 || sample.empty()) {
      return;
    }
    const auto value_at = [&](std::size_t rank, int axis) {
      std::ranges::nth_element(sample, sample.begin() + std::ptrdiff_t(rank), {},
                               [&](const Vec3& point) { return point[axis]; });
      return sample[rank][axis];
    };
    Vec3 widths;
    for (int axis = 0; axis < 3; ++axis) {
      const double top = value_at(sample.size() * 19 / 20, axis);
      widths[axis] = top - value_at(sample.size() / 20, axis);
    }
    const int middle = (low + high) / 2;
    const int axis = static_cast<int>(std::ranges::max_element(widths) - widths.begin());
    const std::size_t below = sample.size() * (middle - low) / (high - low);
    cuts_[middle] = {axis, value_at(below, axis)};
    plan(sample.first(below), low, middle);
    plan(sample.subspan(below), middle, high);
  }

  std::vector<Cut> cuts_;
};

} // namespace

Array<Grain> balance(Team& team, const Frame& frame, const std::vector<std::size_t>& starts) {
  const Lattice lattice(frame.box);
  const Cloud cloud(frame);
  const std::size_t first = starts[team.rank()];
  for (std::size_t row = 0; row < frame.size(); ++row) {
    if (!search::is_valid(frame.centers[row], frame.radii[row], lattice)) {
      search::refuse_grain(first + row, frame.centers[row], frame.radii[row]);
    }
  }
  Array<Vec3> sample = sample_of(team, frame.centers);
  for (Vec3& point : sample) {
    lattice.wrap(point);
  }
  const Cuts cuts(sample, team.size());
  Parcels<Grain> parcels(team.size());
  for (auto& parcel : parcels) {
    parcel.reserve(frame.size() / team.size() * 9 / 8);
  }
  for (std::size_t row = 0; row < frame.size(); ++row) {
    Vec3 inside = frame.centers[row];
    lattice.wrap(inside);
    parcels[cuts.rank_of(inside)].push_back(
        {frame.centers[row], frame.radii[row], agglomerate::slack_of(cloud, row),
         agglomerate::mass_of(cloud, row), cloud.id(row), std::int64_t(first + row)});
  }
  return team.send(parcels).items;
}

} // namespace graintouch::mpi

// Descent with momentum on springs between grains that are slightly enlarged.
#include "dem/relaxer.hpp"

#include <map>
#include <numeric>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "dem/grains.hpp"
#include "dem/surroundings.hpp"
#include "search/searcher.hpp"

namespace graintouch::dem {
namespace {

/// Of each radius, but of no more than a typical one. Descent reaches such a margin in finite time.
constexpr double clearance = 2e-3;
/// In typical radii.
constexpr double skin_share = 0.4;
/// There is no room once so many turns have not cut the energy to this share.
constexpr int patience = 100;
constexpr double least_gain = 0.97;

struct alignas(32) Ball {
  Vec3 center;
  double radius;
};

struct Mover {
  Vec3 velocity;
  /// The move since the search.
  Vec3 drift;
  /// It falls with the stiffness of its neighbours, which keeps a step of 1 stable at any size
  /// ratio.
  double mobility;
  std::int32_t row;
};

struct Edge {
  std::int32_t other;
  std::int32_t image;
};

struct Tally {
  double energy = 0;
  double squared_drift = 0;
};

class Relaxer {
public:
  Relaxer(const Array<Vec3>& centers, const Array<double>& radii, const std::vector<bool>& fixed,
          const Lattice& lattice, const std::vector<Wall>& walls, const Manner& manner, int threads)
      : radii_(radii), fixed_(fixed), lattice_(lattice), walls_(walls), manner_(manner),
        threads_(threads), typical_(median_of(radii)), balls_(radii.size()), next_(radii.size()),
        movers_(radii.size()) {
    for (std::int32_t row = 0; row < std::ssize(radii); ++row) {
      // Grains at one point, or in one line, would have no side to pass each other on.
      const Vec3 nudge{std::sin(2.4 * row), std::sin(1.3 * row + 1), std::sin(3.7 * row + 2)};
      balls_[row] = {centers[row], radii[row] + clearance * std::min(radii[row], typical_)};
      movers_[row] = {fixed[row] ? Vec3{} : 1e-4 * radii[row] * nudge, {}, 0, row};
    }
  }

  double run() {
    search();
    double milestone = std::numeric_limits<double>::infinity();
    for (int turn = 0, last_gain = 0; turn - last_gain <= patience; ++turn) {
      if (turn % 16 == 0 && deepest() == 0) {
        return 0;
      }
      const Tally tally = descend(std::min(manner_.inertia, (turn + 1.0) / (turn + 4.0)));
      if (tally.energy < least_gain * milestone) {
        milestone = tally.energy;
        last_gain = turn;
      }
      if (4 * tally.squared_drift > skin() * skin()) {
        search();
      }
      check_interrupt();
    }
    return deepest();
  }

  void copy_to(Array<Vec3>& centers) const {
    for (std::size_t grain = 0; grain < balls_.size(); ++grain) {
      centers[movers_[grain].row] = balls_[grain].center;
    }
  }

private:
  [[nodiscard]] double skin() const { return skin_share * typical_; }

  /// Large grains must push each other harder than the many fines on them push back.
  static double stiffness(const Ball& a, const Ball& b) {
    const double radius = smaller(a.radius, b.radius);
    return radius * radius;
  }

  void search() {
    for (Ball& ball : balls_) {
      lattice_.wrap(ball.center);
    }
    search::Query query(Centers::interleaved(balls_[0].center.data(), balls_.size(), 4),
                        Radii(&balls_[0].radius, balls_.size(), 4), lattice_.box(), 1.01 * skin(),
                        threads_);
    query.with_shifts = lattice_.periodic();
    searcher_.find(query, sizeof(Pair) + sizeof(Shift) + 2 * sizeof(Edge), nearby_);
    const Array<std::int32_t> order = searcher_.order(balls_.size());
    Array<std::int32_t> numbers(order.size());
    resize_discarding(spare_movers_, order.size());
    for (std::int32_t number = 0; const std::int32_t grain : order) {
      next_[number] = balls_[grain];
      spare_movers_[number] = movers_[grain];
      numbers[grain] = number++;
    }
    balls_.swap(next_);
    movers_.swap(spare_movers_);
    starts_.assign(order.size() + 1, 0);
    for (Pair& pair : nearby_.pairs) {
      for (std::int32_t& grain : pair) {
        ++starts_[grain = numbers[grain]];
      }
    }
    for (std::size_t grain = 0; grain < order.size(); ++grain) {
      movers_[grain].drift = {};
    }
    list_edges();
    for (std::size_t grain = 0; grain < order.size(); ++grain) {
      double sum = 4 * stiffness(balls_[grain], balls_[grain]);
      for (std::size_t at = starts_[grain]; at < starts_[grain + 1]; ++at) {
        sum += stiffness(balls_[grain], balls_[edges_[at].other]);
      }
      movers_[grain].mobility = fixed_[movers_[grain].row] ? 0 : manner_.stride / sum;
    }
  }

  void list_edges() {
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    resize_discarding(edges_, starts_.back());
    std::map<Shift, std::int32_t> images;
    offsets_.assign(1, Vec3{});
    const auto image_of = [&](const Shift& shift) {
      if (is_zero(shift)) {
        return 0;
      }
      const auto [entry, fresh] = images.try_emplace(shift, offsets_.size());
      if (fresh) {
        offsets_.push_back(lattice_.offset(shift));
      }
      return entry->second;
    };
    for (std::size_t row = 0; row < nearby_.pairs.size(); ++row) {
      const auto [i, j] = nearby_.pairs[row];
      const Shift shift = nearby_.shifts.empty() ? Shift{} : nearby_.shifts[row];
      edges_[--starts_[i]] = {j, image_of(shift)};
      edges_[--starts_[j]] = {i, image_of(Shift{} - shift)};
    }
  }

  /// `(reach^2 - distance^2) / (2 reach)` stands for the overlap, and needs no root.
  Vec3 push_on(std::size_t grain, double& energy) const {
    const Ball ball = balls_[grain];
    Vec3 push{};
    double squares = 0;
    for (std::size_t at = starts_[grain]; at < starts_[grain + 1]; ++at) {
      const Ball& other = balls_[edges_[at].other];
      const Vec3 d = separation(ball.center, other.center, offsets_[edges_[at].image]);
      const double squared_reach = (ball.radius + other.radius) * (ball.radius + other.radius);
      const double excess = squared_reach - dot(d, d);
      const double share = stiffness(ball, other) * (excess + std::abs(excess)) / squared_reach;
      push = push - share * d;
      squares += share * excess;
    }
    push = 0.25 * push;
    squares /= 16;
    for (const Wall& wall : walls_) {
      if (const Foot foot = foot_on(wall, ball.center, 0); foot.distance < ball.radius) {
        const double force = stiffness(ball, ball) * (ball.radius - foot.distance);
        push = push - force * foot.normal;
        squares += force * (ball.radius - foot.distance);
      }
    }
    energy += squares;
    return push;
  }

  Tally descend(double inertia) {
    std::vector<Tally> tallies(divide_up(balls_.size(), grains_per_task));
    parallel_ranges(
        threads_, balls_.size(), grains_per_task, [&](std::size_t begin, std::size_t end) {
          Tally tally;
          for (std::size_t grain = begin; grain < end; ++grain) {
            Mover& mover = movers_[grain];
            const Vec3 push = mover.mobility > 0 ? push_on(grain, tally.energy) : Vec3{};
            mover.velocity =
                (manner_.coasts || dot(push, push) > 0 ? inertia : 0) * mover.velocity +
                mover.mobility * push;
            mover.drift = mover.drift + mover.velocity;
            next_[grain] = {balls_[grain].center + mover.velocity, balls_[grain].radius};
            tally.squared_drift = larger(tally.squared_drift, dot(mover.drift, mover.drift));
          }
          tallies[begin / grains_per_task] = tally;
        });
    balls_.swap(next_);
    Tally all;
    for (const Tally& one : tallies) {
      all = {all.energy + one.energy, larger(all.squared_drift, one.squared_drift)};
    }
    return all;
  }

  /// With the true radii, and a margin for the rounding of a later wrap.
  [[nodiscard]] double deepest() const {
    std::vector<double> depths(divide_up(balls_.size(), grains_per_task));
    const auto radius_of = [&](std::size_t grain) {
      return radii_[movers_[grain].row] * (1 + 1e-9);
    };
    parallel_ranges(threads_, balls_.size(), grains_per_task,
                    [&](std::size_t begin, std::size_t end) {
                      double& most = depths[begin / grains_per_task];
                      for (std::size_t grain = begin; grain < end; ++grain) {
                        if (movers_[grain].mobility == 0) {
                          continue;
                        }
                        const Vec3& center = balls_[grain].center;
                        const double radius = radius_of(grain);
                        for (std::size_t at = starts_[grain]; at < starts_[grain + 1]; ++at) {
                          const auto [other, image] = edges_[at];
                          const Vec3 d = separation(center, balls_[other].center, offsets_[image]);
                          if (touches(d, radius, balls_[other].radius, 0)) {
                            most = std::max(most, overlap(d, radius, radius_of(other)) /
                                                      std::min(radius, radius_of(other)));
                          }
                        }
                        for (const Wall& wall : walls_) {
                          most = std::max(most, 1 - foot_on(wall, center, 0).distance / radius);
                        }
                      }
                    });
    return std::ranges::max(depths);
  }

  const Array<double>& radii_;
  const std::vector<bool>& fixed_;
  const Lattice& lattice_;
  const std::vector<Wall>& walls_;
  Manner manner_;
  int threads_;
  double typical_;
  Array<Ball> balls_, next_;
  Array<Mover> movers_, spare_movers_;
  search::Searcher searcher_;
  Contacts nearby_;
  Array<std::size_t> starts_;
  Array<Edge> edges_;
  std::vector<Vec3> offsets_;
};

} // namespace

double push_apart(Array<Vec3>& centers, const Array<double>& radii, const std::vector<bool>& fixed,
                  const Lattice& lattice, const std::vector<Wall>& walls, const Manner& manner,
                  int threads) {
  if (radii.empty()) {
    return 0;
  }
  Relaxer relaxer(centers, radii, fixed, lattice, walls, manner, resolve_threads(threads));
  const double deepest = relaxer.run();
  relaxer.copy_to(centers);
  return deepest;
}

} // namespace graintouch::dem

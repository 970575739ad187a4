#include "dem/recast.hpp"

#include <numeric>

#include "core/memory.hpp"
#include "dem/fragments.hpp"

namespace graintouch::dem {
namespace {

class Recaster {
public:
  Recaster(Grains& grains, const Physics& physics, std::int64_t step, double time, Books& books,
           std::vector<bool>& changed)
      : grains_(grains), physics_(physics), step_(step), time_(time), books_(books),
        changed_(changed), states_(grains.size(), State::untouched) {
    grains.bodies.resize(grains.size());
  }

  /// Each cluster is walked from its least id, which brings its periodic images together.
  void merge(const Array<Row>& pairs) {
    struct Bridge {
      std::int64_t from_id, to_id;
      Shift shift;
      std::int32_t from, to;
    };
    std::vector<Bridge> bridges;
    for (const Row& pair : pairs) {
      bridges.push_back({grains_.id(pair.i), grains_.id(pair.j), pair.image(), pair.i, pair.j});
      bridges.push_back(
          {grains_.id(pair.j), grains_.id(pair.i), Shift{} - pair.image(), pair.j, pair.i});
    }
    std::ranges::sort(bridges, {}, [](const Bridge& one) {
      return std::array<std::int64_t, 5>{one.from_id, one.to_id, one.shift[0], one.shift[1],
                                         one.shift[2]};
    });
    std::vector<Member> cluster;
    const auto join = [&](std::int32_t grain, const Shift& shift) {
      if (std::exchange(states_[grain], State::gone) == State::untouched) {
        cluster.push_back({grain, shift});
      }
    };
    for (const Bridge& first : bridges) {
      if (states_[first.from] != State::untouched) {
        continue;
      }
      cluster.clear();
      join(first.from, {});
      for (std::size_t at = 0; at < cluster.size(); ++at) {
        const Member member = cluster[at];
        for (auto bridge =
                 std::ranges::lower_bound(bridges, grains_.id(member.grain), {}, &Bridge::from_id);
             bridge != bridges.end() && bridge->from == member.grain; ++bridge) {
          join(bridge->to, member.shift + bridge->shift);
        }
      }
      fuse(cluster);
    }
  }

  void break_up(const std::vector<std::int32_t>& wholes) {
    for (const std::int32_t whole : untouched_by_id(wholes)) {
      const std::size_t count = fragment_count(whole, grains_, physics_, books_);
      if (count == 1) {
        continue;
      }
      states_[whole] = State::gone;
      ++books_.breakups;
      books_.breakup_energy += carried_by(grains_.bodies[whole], physics_).energy;
      for (const Body& body : fragments_of(grains_.bodies[whole], count, grains_.id(whole))) {
        const std::size_t fragment =
            grains_.add_part_of(whole, 1 / double(count), books_.next_id++, body, physics_);
        states_.push_back(State::made);
        changed_.push_back(true);
        books_.breakup_energy -= carried_by(grains_.bodies[fragment], physics_).energy;
        log(Lineage::Kind::breakup, whole, grains_.id(fragment), fragment);
      }
      if (grains_.size() > 2 * room_checked_) {
        require_room(room_checked_ = grains_.size(), bytes_per_grain, "fragments");
      }
    }
  }

  void burn_out(const std::vector<std::int32_t>& spent) {
    for (const std::int32_t grain : untouched_by_id(spent)) {
      states_[grain] = State::gone;
      ++books_.burnouts;
      books_.gas_mass += physics_.mass_in(grains_.contents_of(grain));
      books_.burnt.add(carried_by(grains_.bodies[grain], physics_));
      if (!grains_.drag_impulses.empty()) {
        books_.earlier_drag.add(grains_.drag_impulses[grain]);
      }
      log(Lineage::Kind::burnout, grain, -1, grain);
    }
  }

  Array<std::int32_t> close_ranks() {
    Array<std::int32_t> numbers(grains_.size(), -1);
    Array<std::int32_t> kept;
    std::vector<bool> rows_kept(grains_.size());
    for (std::int32_t grain = 0; grain < std::ssize(grains_); ++grain) {
      if (states_[grain] != State::gone) {
        numbers[grain] = static_cast<std::int32_t>(kept.size());
        kept.push_back(grain);
        rows_kept[grains_.rows[grain]] = true;
      }
    }
    grains_.reorder(kept, 1);
    Array<std::int32_t> new_rows(rows_kept.size());
    std::int32_t count = 0;
    for (std::size_t row = 0; row < rows_kept.size(); ++row) {
      grains_.ids[count] = grains_.ids[row];
      changed_[count] = changed_[row];
      if (!grains_.types.empty()) {
        grains_.types[count] = grains_.types[row];
      }
      new_rows[row] = count;
      count += rows_kept[row] ? 1 : 0;
    }
    grains_.ids.resize(count);
    grains_.types.resize(grains_.types.empty() ? 0 : count);
    changed_.resize(count);
    std::ranges::transform(grains_.rows, grains_.rows.begin(),
                           [&](std::int32_t row) { return new_rows[row]; });
    return numbers;
  }

private:
  enum class State : std::uint8_t { untouched, made, gone };

  struct Member {
    std::int32_t grain;
    Shift shift;
  };

  [[nodiscard]] std::vector<std::int32_t> untouched_by_id(std::vector<std::int32_t> grains) const {
    std::erase_if(grains, [&](std::int32_t grain) { return states_[grain] != State::untouched; });
    std::ranges::sort(grains, {}, [&](std::int32_t grain) { return grains_.id(grain); });
    return grains;
  }

  [[nodiscard]] double mass_of(std::size_t grain) const {
    return physics_.mass_in(grains_.contents_of(grain));
  }

  void log(Lineage::Kind kind, std::size_t parent, std::int64_t child, std::size_t weighed) {
    books_.lineage.push_back({step_, time_, grains_.id(parent), child, mass_of(weighed), kind});
  }

  /// The centre grain, or else the heaviest, takes in the others and keeps its id.
  void fuse(const std::vector<Member>& cluster) {
    const Member leader = std::ranges::max(cluster, {}, [&](const Member& one) {
      return std::tuple(one.grain == grains_.center, mass_of(one.grain), ~grains_.id(one.grain));
    });
    const Body led = grains_.bodies[leader.grain];
    double mass = 0;
    Vec3 moment{}, momentum{}, turning{};
    for (const auto& [grain, shift] : cluster) {
      const Body& body = grains_.bodies[grain];
      const double part = mass_of(grain);
      const Vec3 arm =
          separation(led.center, body.center, physics_.lattice.offset(shift - leader.shift));
      const Vec3 velocity = body.velocity - led.velocity;
      mass += part;
      moment = moment + part * arm;
      momentum = momentum + part * velocity;
      turning = turning + part * (cross(arm, velocity) +
                                  inertia_ratio * body.radius * body.radius * body.spin);
      books_.merging_energy += carried_by(body, physics_).energy;
      log(Lineage::Kind::merge, grain, grains_.id(leader.grain), grain);
    }
    for (const Member& member : cluster) {
      if (member.grain != leader.grain) {
        grains_.pour(member.grain, leader.grain);
      }
    }
    grains_.resize(leader.grain, physics_);
    if (Body& body = grains_.bodies[leader.grain]; body.mobility > 0) {
      body.center = led.center + 1 / mass * moment;
      body.velocity = led.velocity + 1 / mass * momentum;
      body.spin = 1 / (inertia_ratio * mass * body.radius * body.radius) *
                  (turning - 1 / mass * cross(moment, momentum));
      books_.merging_energy -= carried_by(body, physics_).energy;
    }
    books_.merges += std::ssize(cluster) - 1;
    states_[leader.grain] = State::made;
    changed_[grains_.rows[leader.grain]] = true;
  }

  Grains& grains_;
  const Physics& physics_;
  std::int64_t step_;
  double time_;
  Books& books_;
  std::vector<bool>& changed_;
  std::vector<State> states_;
  std::size_t room_checked_ = grains_.size();
};

} // namespace

Array<std::int32_t> recast(const Plan& plan, Grains& grains, const Physics& physics,
                           std::int64_t step, double time, Books& books,
                           std::vector<bool>& changed) {
  Recaster recaster(grains, physics, step, time, books, changed);
  recaster.merge(plan.merges);
  recaster.break_up(plan.breakups);
  recaster.burn_out(plan.burnouts);
  return recaster.close_ranks();
}

} // namespace graintouch::dem

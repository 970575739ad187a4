#include "dem/batch_laws.hpp"
#include "dem/failures.hpp"
#include "dem/motion.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dem/sweep_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "dem/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace graintouch::dem::HWY_NAMESPACE {

/// The `offset`th number on from a member.
HWY_INLINE auto load(const Vec3& row, std::size_t offset) {
  return hn::Load(Part(), reinterpret_cast<const double*>(&row) + offset);
}

/// Negates a row's vector, and keeps its scalar.
HWY_INLINE auto minus_vector(std::size_t offset) {
  alignas(32) static constexpr std::array<double, 4> factors{-1, -1, -1, 1};
  return hn::Load(Part(), &factors[offset]);
}

class Sweeper {
public:
  Sweeper(Block& block, Grains& grains, const Physics& physics, const Stride& stride,
          const Observer* observer)
      : block_(block), grains_(grains), physics_(physics), stride_(stride), observer_(observer) {
    batch_.torque_i = batch_.torque_j = {};
    batch_.excess = {};
  }

  Extremes run() {
    for (std::size_t first = 0; first < block_.walls.first.size(); first += batch_size) {
      gather_walls(first);
      solve(block_.walls, first);
      scatter_walls(first);
    }
    NarrowList& pairs = block_.pairs;
    if (pairs.kinds.empty() && !pairs.first.empty()) {
      gather_coefficients(std::array<std::uint16_t, batch_size>{}.data());
    }
    std::int32_t moved = block_.begin;
    for (std::size_t first = 0; first < pairs.first.size(); first += batch_size) {
      // No later pair has a grain below this one, so those move while they are in the cache.
      const std::int32_t grain = pairs.first[first];
      if (const std::int32_t ready = (grain - moved) & -std::int32_t{batch_size};
          block_.owns(grain) && ready > 0) {
        move_grains(moved, moved + ready);
        moved += ready;
      }
      gather_pairs(first);
      solve(pairs, first);
      scatter_pairs(first);
    }
    move_grains(moved, block_.end);
    return extremes_;
  }

private:
  HWY_FLATTEN HWY_NOINLINE void move_grains(std::int32_t begin, std::int32_t end) {
    if (observer_ != nullptr && observer_->bodies == nullptr) {
      std::fill(grains_.loads.data() + begin, grains_.loads.data() + end, Load{});
    } else if (physics_.model.gas) {
      move_in_gas(begin, end, grains_, physics_, stride_, observer_, extremes_, drag_);
    } else {
      move_in_vacuum(begin, end, grains_, physics_, stride_, observer_, extremes_);
    }
  }

  void gather_coefficients(const std::uint16_t* kinds) {
    const Coefficients* const table = physics_.coefficients.data();
    std::array<Quad, 3>& quads = batch_.coefficients;
    for (std::size_t lane = 0; lane < batch_size; lane += wide) {
      gather<3>({&quads[0], &quads[1], &quads[2]}, lane,
                [&](std::size_t one, std::size_t offset) HWY_ATTR {
                  const double* const numbers =
                      reinterpret_cast<const double*>(table + kinds[one]) + offset;
                  return Parts<3>{hn::Load(Part(), numbers), hn::Load(Part(), numbers + 4),
                                  hn::Load(Part(), numbers + 8)};
                });
    }
  }

  /// The pairs' rows come from memory at too many places for the processor to foresee.
  static HWY_INLINE void prefetch_grains(const std::int32_t* grains, const Body* bodies,
                                         const Load* loads) {
    for (const std::int32_t grain : std::span<const std::int32_t, wide>(grains, wide)) {
      __builtin_prefetch(&bodies[grain].center);
      __builtin_prefetch(&bodies[grain].spin);
      __builtin_prefetch(&loads[grain]);
    }
  }

  HWY_INLINE void prefetch_lists(std::size_t first) const {
    const NarrowList& list = block_.pairs;
    const int width = physics_.history.width;
    for (const Lanes& row : std::span(list.history.data() + first / batch_size * width, width)) {
      for (std::size_t lane = 0; lane < batch_size; lane += 8) {
        __builtin_prefetch(&row[lane]);
      }
    }
    for (std::size_t pair = first; pair < first + batch_size; pair += 16) {
      __builtin_prefetch(&list.first[pair]);
      __builtin_prefetch(&list.second[pair]);
    }
  }

  [[nodiscard]] std::size_t batches_on(std::size_t first, std::size_t batches) const {
    return std::min(first + batches * batch_size, block_.pairs.first.size() - batch_size);
  }

  HWY_FLATTEN HWY_NOINLINE void gather_pairs(std::size_t first) {
    const Body* const bodies = grains_.bodies.data();
    const std::int32_t* const is = &block_.pairs.first[first];
    const std::int32_t* const js = &block_.pairs.second[first];
    for (std::size_t lane = 0; lane < batch_size; lane += wide) {
      gather<4>({&batch_.separation, &batch_.velocity, &batch_.spin_i, &batch_.spin_j}, lane,
                [&](std::size_t one, std::size_t offset) HWY_ATTR {
                  const Body& i = bodies[is[one]];
                  const Body& j = bodies[js[one]];
                  return Parts<4>{hn::Sub(load(j.center, offset), load(i.center, offset)),
                                  hn::MulAdd(load(i.velocity, offset), minus_vector(offset),
                                             load(j.velocity, offset)),
                                  load(i.spin, offset), load(j.spin, offset)};
                });
    }
    for (; image_ < block_.images.size() && block_.images[image_].pair < first + batch_size;
         ++image_) {
      const auto& [pair, offset] = block_.images[image_];
      put(batch_.separation.vector, pair - first,
          at(batch_.separation.vector, pair - first) + offset);
    }
    prefetch_lists(batches_on(first, 4));
    measure_pairs(batch_, stride_.last_step);
  }

  void gather_walls(std::size_t first) {
    const NarrowList& list = block_.walls;
    for (std::size_t lane = 0; lane < batch_size; ++lane) {
      // Lanes past the end repeat the last contact.
      const std::size_t contact = std::min(first + lane, list.keys.size() - 1);
      const Body& body = grains_.bodies[list.first[contact]];
      const Wall& wall = physics_.walls[list.second[contact]];
      const double back = 0.5 * stride_.last_step;
      const Foot foot = foot_on(wall, body.center, stride_.time);
      const Foot earlier = foot_on(wall, body.center - back * body.velocity, stride_.time - back);
      put(batch_.normal, lane, foot.normal);
      put(batch_.mid_normal, lane, earlier.normal);
      put(batch_.velocity.vector, lane, surface_velocity(wall, earlier) - body.velocity);
      put(batch_.spin_i.vector, lane, body.spin);
      put(batch_.spin_j.vector, lane, wall.spin * wall.direction);
      batch_.velocity.scalar[lane] = body.mobility;
      batch_.spin_i.scalar[lane] = batch_.reduced_radius[lane] = body.radius;
      batch_.spin_j.scalar[lane] = 0;
      batch_.overlap[lane] = body.radius - foot.distance;
      batch_.acts[lane] = foot.distance < body.radius && contact == first + lane ? 1 : 0;
    }
  }

  HWY_FLATTEN HWY_NOINLINE bool apply(Lanes* history) {
    apply_laws(batch_, history, physics_, stride_);
    return any_trouble(batch_);
  }

  void solve(NarrowList& list, std::size_t first) {
    if (!list.kinds.empty()) {
      gather_coefficients(&list.kinds[first]);
    }
    const int width = physics_.history.width;
    Lanes* history = list.history.data() + first / batch_size * width;
    if (observer_ != nullptr) {
      std::copy_n(history, width, batch_.spare_history.begin());
      history = batch_.spare_history.data();
    }
    if (apply(history)) {
      fail_at_contact(batch_, block_, list, first, grains_, stride_);
    }
    if (observer_ != nullptr) {
      observer_->on_batch(batch_, list, first, history);
    } else if (batch_.any_ripe && &list == &block_.pairs) {
      for (std::size_t lane = 0; lane < batch_size; ++lane) {
        if (batch_.ripe[lane] > 0 && block_.owns(list.first[first + lane])) {
          block_.ripe.push_back({block_.row_of(list, first + lane),
                                 batch_.overlap[lane] + batch_.excess[lane],
                                 at(batch_.velocity.vector, lane)});
        }
      }
    }
  }

  HWY_FLATTEN HWY_NOINLINE void scatter_pairs(std::size_t first) {
    const Body* const bodies = grains_.bodies.data();
    Load* const loads = grains_.loads.data();
    const std::int32_t* const later = &block_.pairs.second[batches_on(first, 2)];
    const std::int32_t* const is = &block_.pairs.first[first];
    const std::int32_t* const js = &block_.pairs.second[first];
    for (std::size_t lane = 0; lane < batch_size; lane += wide) {
      prefetch_grains(later + lane, bodies, loads);
      add_loads(batch_, lane, is, js, loads);
    }
  }

  void scatter_walls(std::size_t first) {
    for (std::size_t lane = 0; lane < batch_size; ++lane) {
      grains_.loads[block_.walls.first[first + lane]].add(at(batch_.force.vector, lane),
                                                          batch_.force.scalar[lane],
                                                          at(batch_.torque_i.vector, lane));
    }
  }

  Batch batch_;
  DragBatch drag_;
  Block& block_;
  Grains& grains_;
  const Physics& physics_;
  Stride stride_;
  const Observer* observer_;
  std::size_t image_ = 0;
  Extremes extremes_;
};

Extremes sweep_block(Block& block, Grains& grains, const Physics& physics, const Stride& stride,
                     const Observer* observer) {
  return Sweeper(block, grains, physics, stride, observer).run();
}

} // namespace graintouch::dem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graintouch::dem {

HWY_EXPORT(sweep_block);

Extremes sweep(Block& block, Grains& grains, const Physics& physics, const Stride& stride,
               const Observer* observer) {
  return HWY_DYNAMIC_DISPATCH(sweep_block)(block, grains, physics, stride, observer);
}

} // namespace graintouch::dem
#endif

#pragma once

#include <concepts>
#include <cstddef>
#include <ranges>

#include "graintouch/box.hpp"

namespace graintouch {

template <class Range, class T>
concept ArrayOf = std::ranges::contiguous_range<const Range> &&
                  std::same_as<std::ranges::range_value_t<Range>, T>;

/// A view of the caller's grain centres. It copies nothing. Strides count doubles.
class Centers {
public:
  /// From a vector, array or span of `Vec3`.
  template <ArrayOf<Vec3> Range>
  Centers(const Range& centers)
      : Centers(interleaved(reinterpret_cast<const double*>(std::ranges::data(centers)),
                            std::ranges::size(centers))) {}

  /// From x, y and z side by side, with `stride` doubles from one grain to the next.
  static Centers interleaved(const double* xyz, std::size_t count, std::ptrdiff_t stride = 3) {
    return count == 0 ? Centers() : separate(xyz, xyz + 1, xyz + 2, count, stride);
  }

  /// From one array an axis.
  static Centers separate(const double* x, const double* y, const double* z, std::size_t count,
                          std::ptrdiff_t stride = 1) {
    Centers view;
    view.axes_ = {x, y, z};
    view.count_ = count;
    view.stride_ = stride;
    return view;
  }

  [[nodiscard]] std::size_t size() const { return count_; }

  const double& operator()(std::size_t grain, int axis) const {
    return axes_[axis][static_cast<std::ptrdiff_t>(grain) * stride_];
  }

  Vec3 operator[](std::size_t grain) const {
    return {(*this)(grain, 0), (*this)(grain, 1), (*this)(grain, 2)};
  }

private:
  Centers() = default;

  std::array<const double*, 3> axes_{};
  std::size_t count_ = 0;
  std::ptrdiff_t stride_ = 0;
};

/// A view of the caller's grain radii. It copies nothing.
class Radii {
public:
  /// From a vector, array or span of `double`.
  template <ArrayOf<double> Range>
  Radii(const Range& radii) : Radii(std::ranges::data(radii), std::ranges::size(radii)) {}

  /// From `count` radii that lie `stride` doubles apart. A stride of 0 repeats one radius.
  Radii(const double* radii, std::size_t count, std::ptrdiff_t stride = 1)
      : radii_(radii), count_(count), stride_(stride) {}

  [[nodiscard]] std::size_t size() const { return count_; }

  const double& operator[](std::size_t grain) const {
    return radii_[static_cast<std::ptrdiff_t>(grain) * stride_];
  }

private:
  const double* radii_;
  std::size_t count_;
  std::ptrdiff_t stride_;
};

} // namespace graintouch

// The search for arrays that live on a GPU. They come and go through DLPack.
#include <mutex>

#include "binding.hpp"

namespace graintouch::python {
namespace {

using GpuArray = nb::ndarray<nb::ro, nb::device::cuda>;

cuda::Numbers numbers_in(const GpuArray& array, std::ptrdiff_t first, std::ptrdiff_t stride) {
  if (array.dtype() == nb::dtype<float>()) {
    return {static_cast<const float*>(array.data()) + first, stride};
  }
  if (array.dtype() == nb::dtype<double>()) {
    return {static_cast<const double*>(array.data()) + first, stride};
  }
  throw nb::type_error("arrays on a GPU must hold float32 or float64");
}

/// The Python module has checked the shapes.
cuda::Grains grains_in(const GpuArray& centers, const GpuArray& radii) {
  if (centers.size() == 0) {
    return {};
  }
  const auto axis = [&](int number) {
    return numbers_in(centers, number * centers.stride(1), centers.stride(0));
  };
  return {axis(0), axis(1), axis(2), numbers_in(radii, 0, radii.size() == 1 ? 0 : radii.stride(0)),
          centers.shape(0)};
}

template <class Number, class Row>
nb::object share_rows(const cuda::Rows<Row>& rows, nb::handle owner) {
  constexpr std::size_t row_bytes = sizeof(Row);
  const std::array<std::size_t, 2> shape{rows.size(), row_bytes / sizeof(Number)};
  return nb::ndarray<nb::array_api, Number>(rows.data(), shape[1] == 1 ? 1 : 2, shape.data(), owner,
                                            nullptr, nb::dtype<Number>(), nb::device::cuda::value,
                                            rows.memory.device())
      .cast();
}

/// Each call first waits for the whole device. Another stream may still be writing the grains, or
/// reading a result that Python has let go of.
class GpuFinder {
public:
  nb::tuple find(const GpuArray& centers, const GpuArray& radii, const BoxNumbers& box, double gap,
                 bool sorted, bool shifts, bool overlaps) {
    const cuda::Grains grains = grains_in(centers, radii);
    const std::shared_ptr<cuda::Contacts> result = [&] {
      const LongCall call;
      const std::scoped_lock lock(busy_);
      auto unused = results_.unused();
      cuda::synchronize(centers.device_id());
      finder_.find_into(*unused, grains, box_from(box), gap, {shifts, overlaps, sorted});
      return unused;
    }();
    const nb::capsule owner = keep_alive(result);
    return nb::make_tuple(share_rows<std::int32_t>(result->pairs, owner),
                          shifts ? share_rows<std::int32_t>(result->shifts, owner) : nb::none(),
                          overlaps ? share_rows<double>(result->overlaps, owner) : nb::none());
  }

  std::uint64_t count(const GpuArray& centers, const GpuArray& radii, const BoxNumbers& box,
                      double gap) {
    const cuda::Grains grains = grains_in(centers, radii);
    const LongCall call;
    const std::scoped_lock lock(busy_);
    cuda::synchronize(centers.device_id());
    return finder_.count(grains, box_from(box), gap);
  }

private:
  std::mutex busy_;
  cuda::ContactFinder finder_;
  ResultPool<cuda::Contacts> results_;
};

} // namespace

void bind_cuda(nb::module_& module) {
  const nb::arg any;
  const auto maybe = nb::arg().none();
  nb::enum_<Device>(module, "Device").value("cpu", Device::cpu).value("cuda", Device::cuda);
  nb::class_<GpuFinder>(module, "GpuFinder")
      .def(nb::init<>())
      .def("find", &GpuFinder::find, any, any, maybe, any, any, any, any)
      .def("count", &GpuFinder::count, any, any, maybe, any);
}

} // namespace graintouch::python

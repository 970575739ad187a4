#include <mutex>

#include "binding.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace graintouch::python {
namespace {

/// So few grains in an open box take less time than handing the GIL over can.
constexpr std::size_t quick_below = 64;
/// Up to so many grains, `find_contacts` keeps its buffers for the thread's next call.
constexpr std::size_t kept_up_to = 4096;

struct Result {
  Contacts contacts;
  /// The caller may move its grains before it asks for the overlaps, so these are a copy.
  Array<Vec3> centers;
  Array<double> radii;
  Box box;
  int threads = 0;
};

struct Found {
  std::shared_ptr<const Result> result;
  bool has_grains;
};

void copy_grains(Centers centers, Radii radii, int threads, Result& result) {
  resize_discarding(result.centers, centers.size());
  resize_discarding(result.radii, radii.size());
  parallel_ranges(resolve_threads(threads), radii.size(), 1U << 15,
                  [&](std::size_t begin, std::size_t end) {
                    for (std::size_t grain = begin; grain < end; ++grain) {
                      result.centers[grain] = centers[grain];
                      result.radii[grain] = radii[grain];
                    }
                  });
}

class Finder {
public:
  Finder(int threads, double skin, Device device = Device::cpu)
      : threads(threads), device_(device), finder_(threads, skin, device) {}

  Found find(const CenterArray& centers, const RadiusArray& radii, const BoxNumbers& numbers,
             double gap, bool sorted, std::optional<bool> overlaps) {
    const std::unique_lock lock(busy_, std::try_to_lock);
    if (!lock) { // Another thread has the buffers.
      return Finder(threads, 0, device_).find(centers, radii, numbers, gap, sorted, overlaps);
    }
    const std::shared_ptr<Result> result = results_.unused();
    result->box = box_from(numbers);
    result->threads = threads;
    const bool periodic = result->box.any_periodic();
    const LongCall call(periodic || radii.size() >= quick_below);
    finder_.find_into(result->contacts, view(centers), view(radii), result->box, gap,
                      {.shifts = periodic, .overlaps = overlaps.value_or(false), .sorted = sorted});
    // Few overlaps are measured sooner than the grains are copied.
    const bool deferred = !overlaps && result->contacts.pairs.size() > radii.size() / 8;
    if (deferred) {
      copy_grains(view(centers), view(radii), threads, *result);
    } else if (!overlaps) {
      result->contacts.overlaps =
          graintouch::overlaps(result->contacts, view(centers), view(radii), result->box, threads);
    }
    return {result, deferred};
  }

  [[nodiscard]] std::uint64_t searches() const { return finder_.searches(); }

  const int threads;

private:
  Device device_;
  std::mutex busy_;
  ContactFinder finder_;
  ResultPool<Result> results_;
};

Found find_once(const CenterArray& centers, const RadiusArray& radii, const BoxNumbers& box,
                double gap, int threads, bool sorted, std::optional<bool> overlaps) {
  thread_local std::shared_ptr<Finder> kept;
  const std::shared_ptr<Finder> finder =
      kept && kept->threads == threads ? kept : std::make_shared<Finder>(threads, 0);
  kept.reset();
  Found found = finder->find(centers, radii, box, gap, sorted, overlaps);
  if (std::max(radii.size(), found.result->contacts.pairs.size() / 16) <= kept_up_to) {
    kept = finder;
  }
  return found;
}

nb::object overlaps_of(const Found& found) {
  const Result& result = *found.result;
  if (!found.has_grains) {
    const bool measured = result.contacts.overlaps.size() == result.contacts.pairs.size();
    return measured ? share<double>(result.contacts.overlaps, keep_alive(found.result))
                    : nb::none();
  }
  return hand_over([&] {
    const LongCall call(result.radii.size() >= quick_below);
    return overlaps(result.contacts, result.centers, result.radii, result.box, result.threads);
  }());
}

} // namespace

void bind_search(nb::module_& module) {
  nb::class_<Found>(module, "Found")
      .def("pairs",
           [](const Found& self) {
             return share<Pair, nb::ro>(self.result->contacts.pairs, keep_alive(self.result));
           })
      .def("shifts",
           [](const Found& self) {
             const auto& shifts = self.result->contacts.shifts;
             return shifts.empty() ? nb::none()
                                   : share<Shift, nb::ro>(shifts, keep_alive(self.result));
           })
      .def("overlaps", overlaps_of);
  const nb::arg any;
  const auto maybe = nb::arg().none();
  nb::class_<Finder>(module, "Finder")
      .def(nb::init<int, double, Device>())
      .def("find", &Finder::find, any, any, maybe, any, any, maybe)
      .def("searches", &Finder::searches);
  module.def("find", find_once, any, any, maybe, any, any, any, maybe);
  module.def("coordination", [](const DenseArray<std::int32_t>& pairs, std::size_t grains) {
    return hand_over(
        coordination({reinterpret_cast<const Pair*>(pairs.data()), pairs.size() / 2}, grains));
  });
  module.def(
      "count",
      [](const CenterArray& centers, const RadiusArray& radii, const BoxNumbers& box, double gap,
         int threads, Device device) {
        const LongCall call;
        return count_contacts(view(centers), view(radii), box_from(box), gap, threads, device);
      },
      any, any, maybe, any, any, any);
}

} // namespace graintouch::python

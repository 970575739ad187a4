#include <algorithm>
#include <cstdio>

#include "graintouch/contacts.hpp"
#include "graintouch/graintouch.h"

struct graintouch_finder : graintouch::ContactFinder {
  using ContactFinder::ContactFinder;
};

namespace graintouch {
namespace {

/// A fixed buffer can still report that memory has run out.
thread_local std::array<char, 1024> last_error;

int fail(int status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

template <class Call> int guarded(const Call& call) noexcept {
  try {
    call();
    return GRAINTOUCH_OK;
  } catch (const ResultTooLarge& error) {
    return fail(GRAINTOUCH_OUT_OF_MEMORY, error.what());
  } catch (const Error& error) {
    return fail(GRAINTOUCH_BAD_INPUT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(GRAINTOUCH_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(GRAINTOUCH_FAILED, error.what());
  }
}

void require(const void* pointer, const char* name) {
  if (pointer == nullptr) {
    throw Error(std::string(name) + " must not be NULL");
  }
}

Box box_from(const graintouch_box* given) {
  Box box;
  for (int axis = 0; given != nullptr && axis < 3; ++axis) {
    box.origin[axis] = given->origin[axis];
    std::ranges::copy(given->cell[axis], box.cell[axis].begin());
    box.periodic[axis] = given->periodic[axis] != 0;
  }
  return box;
}

template <class Row, class Value> const Row* rows_or_null(const Array<Value>& values) {
  return values.empty() ? nullptr : reinterpret_cast<const Row*>(values.data());
}

} // namespace
} // namespace graintouch

using namespace graintouch;

int graintouch_finder_create(int threads, double skin, graintouch_finder** finder) {
  return guarded([&] {
    require(static_cast<void*>(finder), "finder");
    *finder = nullptr;
    *finder = new graintouch_finder(threads, skin);
  });
}

void graintouch_finder_destroy(graintouch_finder* finder) { delete finder; }

int graintouch_find(graintouch_finder* finder, size_t count, const double* centers,
                    const double* radii, const graintouch_box* box, double gap, int outputs,
                    graintouch_contacts* contacts) {
  const std::ptrdiff_t step = centers == nullptr || count == 0 ? 0 : 1;
  return graintouch_find_strided(finder, count, centers, centers + step, centers + 2 * step, 3,
                                 radii, 1, box, gap, outputs, contacts);
}

int graintouch_find_strided(graintouch_finder* finder, size_t count, const double* x,
                            const double* y, const double* z, ptrdiff_t center_stride,
                            const double* radii, ptrdiff_t radius_stride, const graintouch_box* box,
                            double gap, int outputs, graintouch_contacts* contacts) {
  return guarded([&] {
    require(contacts, "contacts");
    *contacts = {};
    require(finder, "finder");
    if (count > 0) {
      std::ranges::for_each(std::array{x, y, z},
                            [](const double* axis) { require(axis, "centers"); });
      require(radii, "radii");
    }
    if ((outputs & ~(GRAINTOUCH_SHIFTS | GRAINTOUCH_OVERLAPS | GRAINTOUCH_SORTED)) != 0) {
      throw Error("outputs holds an unknown flag");
    }
    const Contacts& found = finder->find(Centers::separate(x, y, z, count, center_stride),
                                         {radii, count, radius_stride}, box_from(box), gap,
                                         {.shifts = (outputs & GRAINTOUCH_SHIFTS) != 0,
                                          .overlaps = (outputs & GRAINTOUCH_OVERLAPS) != 0,
                                          .sorted = (outputs & GRAINTOUCH_SORTED) != 0});
    *contacts = {found.pairs.size(), rows_or_null<int32_t[2]>(found.pairs),
                 rows_or_null<int32_t[3]>(found.shifts), rows_or_null<double>(found.overlaps)};
  });
}

const char* graintouch_last_error() { return last_error.data(); }

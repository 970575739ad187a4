// A build without CUDA refuses each call that needs it.
#include "graintouch/cuda.hpp"
#include "search/cuda/ferry.hpp"

namespace graintouch::cuda {
namespace {

[[noreturn]] void refuse() {
  throw Error("this build of graintouch has no CUDA, so it cannot use the device cuda. Build it "
              "with -DGRAINTOUCH_CUDA=ON");
}

} // namespace

void require_device() { refuse(); }
void synchronize(int /*device*/) { refuse(); }
void* Memory::reserve(std::size_t /*bytes*/) { refuse(); }

struct ContactFinder::State {};
ContactFinder::ContactFinder() { refuse(); }
ContactFinder::ContactFinder(ContactFinder&&) noexcept = default;
ContactFinder& ContactFinder::operator=(ContactFinder&&) noexcept = default;
ContactFinder::~ContactFinder() = default;
void ContactFinder::find_into(Contacts&, const Grains&, const Box&, double, Outputs, Stream) {
  refuse();
}
std::uint64_t ContactFinder::count(const Grains&, const Box&, double, Stream) { refuse(); }

struct Ferry::State {};
Ferry::Ferry() { refuse(); }
Ferry::~Ferry() = default;
void Ferry::find(const search::Query&, Outputs, graintouch::Contacts&) { refuse(); }
std::uint64_t Ferry::count(const search::Query&) { refuse(); }

} // namespace graintouch::cuda

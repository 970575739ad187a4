// Compiled once for each instruction set.
#if defined(GRAINTOUCH_VERDICTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAINTOUCH_VERDICTS_INL
#undef GRAINTOUCH_VERDICTS_INL
#else
#define GRAINTOUCH_VERDICTS_INL
#endif

#include <array>
#include <cstdint>
#include <span>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The tests that run in one loop.
constexpr std::size_t batch = 128;

/// The numbers of the set bits of each byte. This stands in for `Compress`, whose table
/// Highway 1.0 copies to the stack on every call.
alignas(64) constexpr auto set_bits = [] {
  std::array<std::array<std::uint16_t, 8>, 256> table{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    for (std::uint16_t bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) {
        table[byte][count++] = bit;
      }
    }
  }
  return table;
}();

/// A batch of tests' results: `Width` bits for each test, one a lane.
template <std::size_t Width> class Verdicts { // NOLINT(*-member-init)
public:
  HWY_INLINE std::uint8_t* row(std::size_t test) { return &bytes_[test * Width / 8]; }

  [[nodiscard]] bool same_as(const Verdicts& other, std::size_t tests) const {
    return std::equal(bytes_.begin(), bytes_.begin() + tests * Width / 8, other.bytes_.begin());
  }

  void remove(const Verdicts& other, std::size_t tests) {
    for (std::size_t byte = 0; byte < tests * Width / 8; ++byte) {
      bytes_[byte] &= ~other.bytes_[byte];
    }
  }

  /// Lists `test * Width + lane` for each set bit, without a branch. Doing this apart from the
  /// tests keeps their long arithmetic from holding up these loads and stores.
  HWY_INLINE std::span<const std::uint16_t> list(std::size_t tests) {
    const hn::CappedTag<std::uint16_t, 8> d;
    auto first = hn::Zero(d);
    std::size_t count = 0;
    const std::size_t bytes = tests * Width / 8;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < bytes; ++at) {
      const std::size_t byte = bytes_[at];
      for (std::size_t lane = 0; lane < 8; lane += hn::Lanes(d)) {
        hn::StoreU(first + hn::Load(d, &set_bits[byte][lane]), d, &list_[count + lane]);
      }
      count += hwy::PopCount(byte);
      first = first + hn::Set(d, 8);
    }
    return {list_.data(), count};
  }

private:
  std::array<std::uint8_t, batch * Width / 8> bytes_;
  std::array<std::uint16_t, batch * Width> list_;
};

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

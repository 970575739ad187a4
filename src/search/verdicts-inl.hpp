// Compiled once for each instruction set.
#if defined(GRAINTOUCH_VERDICTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAINTOUCH_VERDICTS_INL
#undef GRAINTOUCH_VERDICTS_INL
#else
#define GRAINTOUCH_VERDICTS_INL
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graintouch::search::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little);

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
template <std::size_t Width> class Verdicts {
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
    std::uint16_t* next = list_.data();
    auto first = hn::Zero(Numbers());
    const std::size_t bytes = tests * Width / 8;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < bytes; ++at) {
      append(bytes_[at], first, next);
      first = first + hn::Set(Numbers(), 8);
    }
    return {list_.data(), next};
  }

  /// The same list, quicker where most bytes are zero: it first lists the bytes that are not.
  HWY_INLINE std::span<const std::uint16_t> list_sparse(std::size_t tests) {
    const hn::CappedTag<std::uint8_t, 64> d;
    const std::size_t bytes = tests * Width / 8;
    std::array<std::uint8_t, sizeof bytes_ / 8 + 8> in_use{};
    hn::StoreU(hn::Zero(d), d, &bytes_[bytes]);
    for (std::size_t at = 0; at < bytes; at += hn::Lanes(d)) {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, &bytes_[at]), hn::Zero(d)), bits.data());
      for (std::size_t byte = 0; byte < (hn::Lanes(d) + 7) / 8; ++byte) {
        in_use[at / 8 + byte] |= static_cast<std::uint8_t>(bits[byte] << at % 8);
      }
    }
    std::array<std::uint16_t, sizeof bytes_> used;
    std::uint16_t* used_end = used.data();
    for (std::size_t at = 0; at < bytes; at += 8) {
      append(in_use[at / 8], hn::Set(Numbers(), static_cast<std::uint16_t>(at)), used_end);
    }
    std::uint16_t* next = list_.data();
    for (const std::uint16_t at : std::span(used.data(), used_end)) {
      append(bytes_[at], hn::Set(Numbers(), static_cast<std::uint16_t>(8 * at)), next);
    }
    return {list_.data(), next};
  }

private:
  using Numbers = hn::CappedTag<std::uint16_t, 8>;

  static HWY_INLINE void append(std::size_t byte, hn::Vec<Numbers> first, std::uint16_t*& next) {
    for (std::size_t lane = 0; lane < 8; lane += hn::Lanes(Numbers())) {
      hn::StoreU(first + hn::Load(Numbers(), &set_bits[byte][lane]), Numbers(), next + lane);
    }
    next += hwy::PopCount(byte);
  }

  std::array<std::uint8_t, batch * Width / 8 + 64> bytes_; // A vector may overhang the last test.
  std::array<std::uint16_t, batch * Width> list_;
};

} // namespace graintouch::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

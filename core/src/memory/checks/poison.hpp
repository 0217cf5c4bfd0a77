#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "memory/geometry.hpp"

namespace wherry::detail {

/// Bytes that a kernel is most unlikely to write. They depend on their address and on the launch,
/// so neither a constant nor an old buffer matches them, and they are NaN as float and as double.
class Poison {
 public:
  /// Differs from the one before.
  static Poison fresh();

  void fill(const Region& region) const {
    for_each_run(region, region,
                 [&](std::byte* run, const std::byte* /*same*/, std::int64_t bytes) {
                   for (std::byte* at = run; at != run + bytes; ++at) *at = byte_at(at);
                   return true;
                 });
  }

  bool is_in(const std::byte* data, std::int64_t bytes) const {
    for (const std::byte* at = data; at != data + bytes; ++at) {
      if (*at != byte_at(at)) return false;
    }
    return true;
  }

  /// Whether each word has the top byte that all poison has.
  static bool resembles(const std::byte* data, std::int64_t bytes) {
    for (const std::byte* at = data; at != data + bytes; ++at) {
      if (place_of(at) == 3 && *at != byte_of(common_bits, at)) return false;
    }
    return true;
  }

  /// Whether the byte differs from one poison to the next.
  static bool varies_at(const std::byte* at) { return place_of(at) < 2; }

 private:
  /// With 0x80, no word starts like a bool, a letter or a small number.
  static constexpr std::uint32_t common_bits = 0x7FF8'0080;

  explicit Poison(std::uint64_t seed) : seed_(seed) {}

  static unsigned place_of(const std::byte* at) { return reinterpret_cast<std::uintptr_t>(at) % 4; }
  static std::byte byte_of(std::uint32_t word, const std::byte* at) {
    return static_cast<std::byte>(word >> (8 * place_of(at)));
  }
  std::byte byte_at(const std::byte* at) const {
    const std::uint64_t word = reinterpret_cast<std::uintptr_t>(at) / 4;
    return byte_of(
        common_bits | static_cast<std::uint32_t>((word + seed_) * 0x9E3779B97F4A7C15 >> 48), at);
  }

  std::uint64_t seed_;
};

inline Poison Poison::fresh() {
  static std::atomic<std::uint64_t> launches{0};
  return Poison(++launches * 0xD1B54A32D192ED03);
}

}  // namespace wherry::detail

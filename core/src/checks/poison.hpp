#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "transfer/geometry.hpp"

namespace wherry::detail {

/// Bytes that a kernel is most unlikely to write. They depend on their address and on the launch,
/// so neither a constant nor an old buffer matches them, and they are NaN as float and as double.
class Poison {
 public:
  static constexpr std::int64_t word_bytes = 4;

  /// Differs from the one before.
  static Poison fresh();

  /// For data that is not aligned to words. A stride could land there on none but the bytes that
  /// make a NaN, and a kernel may well write those.
  Poison without_nans() const { return {seed_, false}; }

  void fill(const Region& region) const {
    for_each_run(region, region,
                 [&](std::byte* run, const std::byte* /*same*/, std::int64_t bytes) {
                   std::uint32_t word = 0;
                   for (std::byte* at = run; at != run + bytes; ++at) {
                     if (at == run || place_of(at) == 0) word = word_at(at);
                     *at = byte_of(word, at);
                   }
                   return true;
                 });
  }

  bool is_in(const std::byte* data, std::int64_t bytes) const {
    for (const std::byte* at = data; at != data + bytes; ++at) {
      if (*at != byte_of(word_at(at), at)) return false;
    }
    return true;
  }

  /// Whether the byte differs from one poison to the next.
  bool varies_at(const std::byte* at) const { return !is_nan_ || place_of(at) < 2; }

  /// Whether an aligned word has the top byte of these NaNs.
  static bool resembles(const std::byte* word) { return word[3] == byte_of(nan_bits, word + 3); }

 private:
  // A byte with 0x80 set is never a bool, a letter or a small number.
  static constexpr std::uint32_t nan_bits = 0x7FF8'0080;
  static constexpr std::uint32_t high_bytes = 0x8080'8080;

  Poison(std::uint64_t seed, bool is_nan) : seed_(seed), is_nan_(is_nan) {}

  static unsigned place_of(const std::byte* at) {
    return reinterpret_cast<std::uintptr_t>(at) % word_bytes;
  }
  static std::byte byte_of(std::uint32_t word, const std::byte* at) {
    return static_cast<std::byte>(word >> (8 * place_of(at)));
  }

  /// One multiplication alone would give nearly constant bytes at some strides.
  std::uint32_t word_at(const std::byte* at) const {
    std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(at) / word_bytes + seed_;
    for (int round = 0; round < 3; ++round) mixed = (mixed ^ mixed >> 29) * 0x9E3779B97F4A7C15;
    const auto noise = static_cast<std::uint32_t>(mixed >> 32);
    return is_nan_ ? nan_bits | noise >> 16 : high_bytes | noise;
  }

  std::uint64_t seed_;
  bool is_nan_;
};

inline Poison Poison::fresh() {
  static std::atomic<std::uint64_t> launches{0};
  return {++launches * 0xD1B54A32D192ED03, true};
}

}  // namespace wherry::detail

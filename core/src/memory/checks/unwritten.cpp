#include "memory/checks/unwritten.hpp"

#include <memory>
#include <wherry/memory/detail/checking.hpp>

namespace wherry::detail {
namespace {

constexpr std::int64_t word_bytes = 4;

std::vector<bool> value_bytes_of(const Demand& demand) {
  std::vector<bool> holds_value(demand.element_size, true);
  if (demand.clear_padding == nullptr) return holds_value;
  constexpr std::byte ones{0xFF};
  std::size_t room = demand.element_size + demand.alignment;
  std::vector<std::byte> memory(room, ones);
  void* element = memory.data();
  demand.clear_padding(std::align(demand.alignment, demand.element_size, element, room));
  for (std::int64_t at = 0; at < demand.element_size; ++at) {
    holds_value[at] = static_cast<const std::byte*>(element)[at] == ones;
  }
  return holds_value;
}

}  // namespace

std::int64_t grain_of(const Demand& demand) {
  const auto alignment = static_cast<std::int64_t>(demand.alignment);
  return alignment >= word_bytes ? alignment : demand.element_size;
}

void UnwrittenSearch::Streak::extend(const Streak& by) {
  if (bytes == 0) first_element = by.first_element;
  bytes += by.bytes;
  varying_bytes += by.varying_bytes;
}

/// A stride can land on none but the bytes that all poison has, and a kernel may well write those.
bool UnwrittenSearch::Streak::is_proof() const {
  return bytes >= telltale_bytes && varying_bytes >= telltale_bytes / 2;
}

UnwrittenSearch::UnwrittenSearch(const Poison& poison, const Demand& demand)
    : poison_(poison),
      grain_(grain_of(demand)),
      holds_value_(value_bytes_of(demand)),
      down_each_piece_(demand.element_size / grain_),
      has_look_alikes_(static_cast<std::int64_t>(demand.alignment) < word_bytes) {}

UnwrittenSearch::Streak UnwrittenSearch::evidence_in(const std::byte* element, std::int64_t number,
                                                     std::int64_t offset) const {
  Streak evidence{number};
  for (std::int64_t at = offset; at < offset + grain_; ++at) {
    if (!holds_value_[at]) continue;
    ++evidence.bytes;
    if (Poison::varies_at(element + at)) ++evidence.varying_bytes;
  }
  return evidence;
}

bool UnwrittenSearch::look_at(const std::byte* element, std::int64_t number,
                              bool was_never_indexed) {
  std::int64_t offset = 0;
  for (Streak& down_this_piece : down_each_piece_) {
    if (!poison_.is_in(element + offset, grain_)) {
      has_look_alikes_ = has_look_alikes_ || Poison::resembles(element + offset, grain_);
      along_memory_ = down_this_piece = {};
    } else if (was_never_indexed) {
      proven_ = number;
    } else {
      const Streak evidence = evidence_in(element, number, offset);
      if (!lone_word_ && evidence.bytes >= word_bytes) lone_word_ = number;
      for (Streak* streak : {&along_memory_, &down_this_piece}) {
        streak->extend(evidence);
        if (streak->is_proof()) proven_ = streak->first_element;
      }
    }
    if (proven_) return false;
    offset += grain_;
  }
  return true;
}

std::optional<std::int64_t> UnwrittenSearch::found() const {
  return lone_word_ && !has_look_alikes_ ? lone_word_ : proven_;
}

}  // namespace wherry::detail

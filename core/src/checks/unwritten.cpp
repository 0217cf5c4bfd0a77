#include "checks/unwritten.hpp"

#include <memory>
#include <wherry/memory/detail/checking.hpp>

namespace wherry::detail {

namespace {
constexpr std::int64_t conclusive_bits = 8 * conclusive_bytes;
}

/// Names the element halfway to proof, since the very first byte may be a chance match.
void UnwrittenSearch::Streak::extend(const Streak& by) {
  if (bits < conclusive_bits / 2) element = by.element;
  bits += by.bits;
  varying_bits += by.varying_bits;
}

/// The bytes that all poison has are not enough: real NaNs have them too.
bool UnwrittenSearch::Streak::is_proof() const {
  return bits >= conclusive_bits && varying_bits >= conclusive_bits / 2;
}

std::vector<UnwrittenSearch::Piece> UnwrittenSearch::pieces_of(const Demand& demand) {
  const std::int64_t size = demand.element_size;
  if (demand.clear_padding == nullptr) return {{0, size, false}};

  constexpr std::byte ones{0xFF};
  std::size_t room = size + demand.alignment;
  std::vector<std::byte> memory(room, ones);
  void* element = memory.data();
  std::align(demand.alignment, size, element, room);
  if (!demand.clear_padding(element)) return {{0, size, true}};
  std::vector<Piece> pieces;
  for (std::int64_t at = 0; at < size; ++at) {
    if (static_cast<const std::byte*>(element)[at] == ones) pieces.push_back({at, 1, false});
  }
  return pieces;
}

UnwrittenSearch::UnwrittenSearch(const Poison& poison, const Demand& demand)
    : poison_(poison),
      element_size_(demand.element_size),
      is_one_word_(demand.clear_padding == nullptr && element_size_ == Poison::word_bytes),
      pieces_(pieces_of(demand)) {}

UnwrittenSearch::Streak UnwrittenSearch::evidence_in(const Piece& piece, const std::byte* element,
                                                     std::int64_t number) const {
  if (piece.is_opaque) return {number, 1, 1};
  Streak evidence{number, 8 * piece.bytes};
  for (std::int64_t at = piece.offset; at < piece.offset + piece.bytes; ++at) {
    if (poison_.varies_at(element + at)) evidence.varying_bits += 8;
  }
  return evidence;
}

void UnwrittenSearch::look_for_lone_suspect(const std::byte* element, std::int64_t number,
                                            bool was_never_indexed) {
  if (!was_never_indexed && !is_one_word_) return;
  if (poison_.is_in(element, element_size_)) {
    if (was_never_indexed && !untouched_) untouched_ = number;
    if (is_one_word_ && !lone_word_) lone_word_ = number;
  } else {
    writes_without_indexing_ |= was_never_indexed;
    has_look_alikes_ |= is_one_word_ && Poison::resembles(element);
  }
}

bool UnwrittenSearch::look_at(const std::byte* element, std::int64_t number,
                              bool was_never_indexed) {
  look_for_lone_suspect(element, number, was_never_indexed);
  for (Piece& piece : pieces_) {
    if (!poison_.is_in(element + piece.offset, piece.bytes)) {
      along_memory_ = piece.across_elements = {};
      continue;
    }
    const Streak evidence = evidence_in(piece, element, number);
    for (Streak* streak : {&along_memory_, &piece.across_elements}) {
      streak->extend(evidence);
      if (!streak->is_proof()) continue;
      proven_ = streak->element;
      return false;
    }
  }
  return true;
}

std::optional<std::int64_t> UnwrittenSearch::found() const {
  if (pieces_.empty()) return std::nullopt;  // assigning such an element writes no byte
  if (untouched_ && !writes_without_indexing_) return untouched_;
  return lone_word_ && !has_look_alikes_ ? lone_word_ : proven_;
}

}  // namespace wherry::detail

#pragma once

#include <optional>
#include <vector>
#include <wherry/memory/detail/slot.hpp>

#include "memory/checks/poison.hpp"

namespace wherry::detail {

/// The size of the pieces of an element that are judged one by one, so that a member shows.
std::int64_t grain_of(const Demand& demand);

/// Looks for an element of an `Overwrite` that still holds its poison. A few written bytes may
/// equal theirs by chance, and padding keeps it, so it takes more than a match to accuse a kernel.
class UnwrittenSearch {
 public:
  UnwrittenSearch(const Poison& poison, const Demand& demand);

  /// Takes the elements in the order of memory. Returns false once it has proof.
  bool look_at(const std::byte* element, std::int64_t number, bool was_never_indexed);

  std::optional<std::int64_t> found() const;

 private:
  /// Bytes in a row that hold their poison, padding aside.
  struct Streak {
    std::int64_t first_element = 0;
    std::int64_t bytes = 0;
    std::int64_t varying_bytes = 0;

    void extend(const Streak& by);
    bool is_proof() const;
  };

  Streak evidence_in(const std::byte* element, std::int64_t number, std::int64_t offset) const;

  const Poison& poison_;
  const std::int64_t grain_;
  std::vector<bool> holds_value_;  // for each byte of an element

  Streak along_memory_;
  std::vector<Streak> down_each_piece_;
  std::optional<std::int64_t> proven_;

  // One word is enough if nothing that the kernel wrote comes close.
  std::optional<std::int64_t> lone_word_;
  bool has_look_alikes_ = false;
};

}  // namespace wherry::detail

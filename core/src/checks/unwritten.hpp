#pragma once

#include <optional>
#include <vector>
#include <wherry/memory/detail/slot.hpp>

#include "checks/poison.hpp"

namespace wherry::detail {

/// Looks for an element of an `Overwrite` that still holds its poison. A few written bytes may
/// equal theirs by chance, and padding keeps it, so it takes more than a match to accuse a kernel.
class UnwrittenSearch {
 public:
  UnwrittenSearch(const Poison& poison, const Demand& demand);

  /// Takes the elements in the order of memory. Returns false once it has proof.
  bool look_at(const std::byte* element, std::int64_t number, bool was_never_indexed);

  std::optional<std::int64_t> found() const;

 private:
  /// Pieces in a row that hold their poison, and how much that says.
  struct Streak {
    std::int64_t element = 0;  // the one to name
    std::int64_t bits = 0;
    std::int64_t varying_bits = 0;

    void extend(const Streak& by);
    bool is_proof() const;
  };

  /// What is judged as one: a scalar, a byte of a member, or an element whose members are unknown.
  struct Piece {
    std::int64_t offset;
    std::int64_t bytes;
    bool is_opaque;  // so a kernel may have written just one bit of it
    Streak across_elements{};
  };

  static std::vector<Piece> pieces_of(const Demand& demand);
  Streak evidence_in(const Piece& piece, const std::byte* element, std::int64_t number) const;
  void look_for_lone_suspect(const std::byte* element, std::int64_t number, bool was_never_indexed);

  const Poison& poison_;
  const std::int64_t element_size_;
  const bool is_one_word_;

  std::vector<Piece> pieces_;
  Streak along_memory_;
  std::optional<std::int64_t> proven_;

  // One element is enough if it was never indexed, and nothing was written without an index.
  std::optional<std::int64_t> untouched_;
  bool writes_without_indexing_ = false;

  // So is one word, if nothing that the kernel wrote comes close to it.
  std::optional<std::int64_t> lone_word_;
  bool has_look_alikes_ = false;
};

}  // namespace wherry::detail

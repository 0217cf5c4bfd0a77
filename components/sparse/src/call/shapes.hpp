#pragma once

// What a call requires of its arrays, checked before anything is written.

#include <wherry/sparse/detail/engine.hpp>

#include "pattern/structure.hpp"

namespace wherry::detail::sparse {

/// An argument, with its name in the documentation.
struct Named {
  const char* role;
  const Argument& argument;

  Source& source() const { return *argument.source; }
  std::int64_t members() const;
  std::int64_t columns() const;

  /// As in: b ("loads", of shape (4, 3))
  std::string describe() const;
};

class Shapes {
 public:
  Shapes(const Label& call, const Structure& structure) : call_(call), structure_(structure) {}

  void require_values(const Named& values) const;
  void require_vectors(const Named& vectors) const;

  /// With `may_share`, a batch of one will do for the input.
  void require_same_batch(const Named& input, const Named& result, bool may_share) const;
  void require_same_columns(const Named& a, const Named& b) const;

  void require_distinct_elements(const Named& result) const;
  void require_apart(const Named& result, const Named& other) const;

  /// Returns whether the result is the input itself, and throws if it is a part of it.
  bool is_in_place(const Named& result, const Named& input) const;

  /// Nonzero for each active member of the batch, or empty if there is no mask.
  std::vector<char> read_mask(const Argument& active, const Named& batch) const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  const Label& call_;
  const Structure& structure_;
};

}  // namespace wherry::detail::sparse

#pragma once

// What XLA's calls keep from one to the next. All of it can be made again from their arguments.

#include <list>
#include <wherry/sparse/detail/indices.hpp>

#include "call/products.hpp"

namespace wherry::python {

struct PatternKey {
  std::int64_t n;
  detail::sparse::Scalar scalar;
  bool keeps_factors;
  std::int64_t index_size;
  std::vector<std::byte> rows;
  std::vector<std::byte> columns;
};

struct CachedPattern {
  PatternKey key;
  std::shared_ptr<const detail::sparse::Structure> structure;
  detail::sparse::Products products{structure};
  std::optional<detail::sparse::Engine> engine{};
};

/// Takes entries out of the cache, so that each has one user at a time.
class CacheLoan {
 public:
  /// Has all that are idle with this key, or else a new one. Throws for bad indices.
  CacheLoan(PatternKey key, const Label& call);

  /// Gives them back, unless an exception may have left one half changed.
  ~CacheLoan();
  CacheLoan(const CacheLoan&) = delete;
  CacheLoan& operator=(const CacheLoan&) = delete;

  CachedPattern& latest() { return entries_.front(); }

  /// Makes the first entry that `fits` the latest. If none does, it is a new one or the oldest.
  bool find(const std::function<bool(CachedPattern&)>& fits);

 private:
  std::list<CachedPattern> entries_;
  int exceptions_ = std::uncaught_exceptions();
};

std::int64_t cached_patterns();

}  // namespace wherry::python

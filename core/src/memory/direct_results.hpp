#pragma once

#include <vector>
#include <wherry/diagnostics/label.hpp>
#include <wherry/memory/detail/region.hpp>
#include <wherry/space/detail/queue.hpp>

#include "memory/tracking/claims.hpp"

namespace wherry::detail {

/// The results of a reduction or scan, which Kokkos writes straight into the user's memory. Those
/// under a Resident stay claimed, so that no other thread copies older values over them.
class DirectResults {
 public:
  explicit DirectResults(const Label& user) : user_(user) {}
  ~DirectResults();
  DirectResults(const DirectResults&) = delete;
  DirectResults& operator=(const DirectResults&) = delete;

  /// Before the write. Throws if a guard is in the way.
  void expect(const Region& result, const Queue& queue);

  void note_written(const Region& result);

  /// Makes the other sides of the written results stale.
  void accept();

 private:
  struct Entry {
    const std::byte* data;
    Queue queue;
    std::vector<Claim> claims;  // just one
    bool is_written = false;
  };

  const Label& user_;
  std::vector<Entry> entries_;
};

}  // namespace wherry::detail

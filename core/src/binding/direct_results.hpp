#pragma once

#include <vector>
#include <wherry/diagnostics/label.hpp>
#include <wherry/memory/detail/region.hpp>
#include <wherry/space/detail/queue.hpp>

#include "tracking/claims.hpp"

namespace wherry::detail {

/// The results of a reduction or scan, which Kokkos writes straight into the user's memory. They
/// are claimed, so that no other thread copies older values over them.
class DirectResults {
 public:
  DirectResults(const Label& user, const Region* results, int count) : user_(user) {
    for (int i = 0; i < count; ++i) entries_.push_back({results[i]});
  }
  ~DirectResults() { drop(); }
  DirectResults(const DirectResults&) = delete;
  DirectResults& operator=(const DirectResults&) = delete;

  /// Returns false, holding nothing, if another thread's call has to finish first. Throws if a
  /// guard or an enclosing `with_views` is in the way.
  bool try_to_claim(const Queue& queue);
  void drop() noexcept;

  /// Once the launch has all of its data, and before the kernel.
  void expect();

  void note_written(const Region& result);

  /// Makes the other sides of the written results stale.
  void accept();

 private:
  struct Entry {
    Region region;
    bool is_written = false;
  };

  Claim claim_for(const Region& result) const;

  const Label& user_;
  Queue queue_{};
  std::vector<Entry> entries_;
  std::vector<Claim> claims_;  // one for each entry
};

}  // namespace wherry::detail

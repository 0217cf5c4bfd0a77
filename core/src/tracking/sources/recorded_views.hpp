#pragma once

#include <vector>

#include "tracking/sources/view_allocation.hpp"

namespace wherry::detail {

/// The `wherry::kokkos::View`s that the calls of a `Graph` hold. Unlike an Array, a View does not
/// follow a resize, and host code indexes it with no guard.
class RecordedViews {
 public:
  /// Those of the graph whose body the calling thread is in, or null.
  static inline thread_local RecordedViews* current = nullptr;

  /// A View that is going into the next call.
  static void note(Source& source, const Demand& demand);
  static void note_indexed_on_host(const ViewAllocation& view);

  /// The call has been recorded. From here on, host code has to ask before it indexes what that
  /// may write.
  void close_to_host();

  /// Each throws an `Error` that says what would go wrong.
  void require_none_indexed(const Label& graph) const;
  void require_none_replaced(const Label& graph) const;

  bool is_copying_a_call = false;

 private:
  struct Entry {
    SourceRef view;
    int replacements;
    bool is_written = false;
    bool is_closed = false;
    bool was_indexed = false;
  };

  Entry* find(const ViewAllocation& view);

  std::vector<Entry> entries_;
};

}  // namespace wherry::detail

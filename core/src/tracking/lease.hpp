#pragma once

#include <vector>
#include <wherry/memory/detail/slot.hpp>

#include "tracking/sources/residents.hpp"

namespace wherry::detail {

struct PackedPart;

/// One call's use of some sources on one side. It claims them, makes them current there, and
/// notes what the call did. This is where Arrays, data under a Resident and DualViews meet.
class Lease {
 public:
  Lease(const Label& user, Side side, Hold hold);
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  /// Returns the source's number, which is the same if it was added before with that access.
  int add(Source& source, Access access);

  /// Says before it opens that the call will work on a copy of this borrowed source, as it does
  /// anyway where the side cannot reach it.
  void expect_copy(int number) { claims_[number].works_on_a_copy = true; }

  /// Returns false, holding nothing, if another thread's call has to finish first.
  bool try_to_open(const Queue& queue);

  /// Waits for other threads instead.
  void open(const Queue& queue);

  /// Moves nothing. Throws if a guard or an enclosing `with_views` uses the data.
  void claim_exclusively();

  /// Where the open lease has the source's elements.
  const Region& region(int number) const { return entries_[number].region; }
  bool is_tracked(int number) const { return claims_[number].storage != nullptr; }

  void note_copy(int number) { detail::note_copy(claims_[number]); }

  /// Notes the work that is now queued. `by_writers` applies to all but `Access::in`.
  void record(Written by_writers);
  void record(int number, Written by_writer);

  /// Records, and ends the lease.
  void finish(Written by_writers);

 private:
  struct Entry {
    Entry(Source& given, Access wanted) : source(&given), access(wanted) {}

    Source* source;
    Access access;
    bool needs_values = true;
    std::int64_t offset = 0;  // in a replica
    Region region;
    std::shared_ptr<const PackedPart> packed;
  };

  struct Spare;
  void swap_with_spare() noexcept;
  void find(int number);
  void acquire(int number);
  void acquire_for_graph(int number);
  void spread_copies();
  void sync_related_duals();
  void close() noexcept;

  const Label& user_;
  Side side_;
  Hold hold_;
  Queue queue_{};
  std::vector<Entry> entries_;
  std::vector<Claim> claims_;  // one for each entry
  bool is_claimed_ = false;
  bool is_captured_ = false;  // the queue's work goes into a graph, which the user runs later
};

/// Brings a source up to date on the queue's side, and holds nothing afterwards.
void make_current(Source& source, const Queue& queue, const Label& user, Hold hold);

}  // namespace wherry::detail

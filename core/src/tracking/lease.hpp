#pragma once

#include <vector>
#include <wherry/memory/detail/slot.hpp>

#include "tracking/sources/residents.hpp"

namespace wherry::detail {

struct CallTrace;
struct PackedPart;

/// One call's use of some sources on its queue's side. It claims them, makes them current there,
/// and notes what the call did. This is where Arrays, data under a Resident and DualViews meet.
class Lease {
 public:
  Lease(const Label& user, const Queue& queue, Hold hold = Hold::call);
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  /// The call that the report names for the sources that are added from here on.
  void set_user(const Label& user) { user_ = &user; }

  /// Returns the source's number, which is the same if it was added before with that access.
  /// Tracked data that `stays_home` is made current on the host instead.
  int add(Source& source, Access access, bool stays_home = false);

  /// Memory that the call writes where it lies, as Kokkos does a reduction's result. It is claimed,
  /// so that no other thread copies older values over it.
  void add_result(Source& source);
  void note_result_written(const Region& result);

  /// Says before it opens that the call will work on a copy of this borrowed source, as it does
  /// anyway where the side cannot reach it.
  void expect_copy(int number) { claims_[number].works_on_a_copy = true; }

  /// Returns false, holding nothing, if another thread's call has to finish first.
  bool try_to_open();

  /// Waits for other threads instead.
  void open();

  /// Moves nothing. Throws if a guard or an enclosing `with_views` uses the data.
  void claim_exclusively();

  /// Where the open lease has the source's elements.
  const Region& region(int number) const { return entries_[number].region; }
  Source& source(int number) const { return *entries_[number].source; }
  bool is_tracked(int number) const { return claims_[number].storage != nullptr; }

  void note_copy(int number) { detail::note_copy(claims_[number]); }

  /// Notes the work that is now queued. `by_writers` applies to all but `Access::in`.
  void record(Written by_writers);
  void record(int number, Written by_writer);

  /// Records, and ends the lease. For `instance`, see `release_claims`.
  void finish(Written by_writers, const void* instance = nullptr);

 private:
  struct Entry {
    Entry(Source& given, Access wanted) : source(&given), access(wanted) {}

    Source* source;
    Access access;
    bool needs_values = true;
    bool is_result = false;
    bool has_result = false;
    std::int64_t offset = 0;  // in a replica
    Region region;
    std::shared_ptr<const PackedPart> packed;
  };

  /// Each thread keeps the room of its last lease, since allocating it would show in a launch.
  struct Spare {
    std::vector<Entry> entries;
    std::vector<Claim> claims;
  };

  int size() const { return static_cast<int>(entries_.size()); }
  int add_on(Side side, Source& source, Access access);
  void swap_with(Spare& spare) noexcept;
  void find(int number);
  bool claim_and_acquire();
  void acquire(int number);
  void acquire_for_graph(int number);
  void spread_copies();
  void sync_related_duals();
  void tell(CallTrace& trace) const;
  void close(const void* instance = nullptr) noexcept;

  const Label* user_;
  Queue queue_;
  Hold hold_;
  std::vector<Entry> entries_;
  std::vector<Claim> claims_;  // one for each entry
  bool is_claimed_ = false;
  bool is_captured_ = false;  // the queue's work goes into a graph, which the user runs later
};

/// Brings a source up to date on the queue's side, and holds nothing afterwards.
void make_current(Source& source, const Queue& queue, const Label& user, Hold hold);

}  // namespace wherry::detail

#pragma once

#include <mutex>

#include "device/runtime.hpp"
#include "tracking/captured_use.hpp"
#include "tracking/host_access.hpp"
#include "tracking/lru_list.hpp"
#include "tracking/packed_parts.hpp"
#include "tracking/usage.hpp"

namespace wherry::detail {

class ArraySource;

/// Tracked data: its replicas under one lock, and the steps of each use. A caller holds a claim on
/// what it names.
class Storage : public std::enable_shared_from_this<Storage> {
 public:
  /// Zeros, for an Array. `like` gives the name.
  Storage(const Source& like, const Region& shape);

  /// The user's own memory, under that Resident.
  Storage(const Source& home, const Label& resident);

  ~Storage();
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  Part whole() const { return {0, data_.shape}; }
  std::int64_t span() const { return data_.shape.span(); }
  Side home() const { return data_.home; }
  const DataIdentity& subject() const { return data_.subject; }

  /// Where the Resident was made. Empty for an Array.
  const std::string& resident() const { return resident_; }

  /// Once its last Resident has gone, the user's memory is borrowed again.
  void retire() { is_retired_ = true; }
  bool is_retired() const { return is_retired_; }

  /// Whether its replicas went with an earlier `Kokkos::finalize`.
  bool is_lost() const { return kokkos_run_ != 0 && kokkos_run_ != kokkos_run(); }

  bool is_observed();
  std::size_t patch_count();
  std::int64_t stale_bytes(const Part& part, Side side);

  /// What has to be claimed to use `part`: itself where boxes can describe it, else the contiguous
  /// range around it. Empty if that is not all within this data.
  std::optional<Part> reach_of(const Part& part);

  /// Readies the claim's elements for work on `queue`, and returns the start of that replica.
  std::byte* acquire(Claim& claim, const Queue& queue, bool needs_values);

  /// The same for work that goes into a graph, which cannot move data. From here on the device's
  /// replica stays where it is, and may be used at any time.
  std::byte* acquire_for_graph(Claim& claim, const Queue& queue);

  /// Instead of `acquire`, before Kokkos writes a result straight into the user's memory.
  void acquire_for_result(Claim& claim, const Queue& queue);

  /// Instead of `acquire` for a read on the host, where that is faster. Mostly null.
  std::shared_ptr<const PackedPart> packed_for_host(Claim& claim);

  /// Notes the work that is now on `queue`. A write makes the other sides stale.
  void record(Claim& claim, const Queue& queue, Written written, bool is_captured);

  /// Follows `acquire`, after the last `record`.
  void release(Claim& claim) noexcept;

  /// The start of the replica, if a launch that holds this instance and has published itself may
  /// use it with no claim, or else null.
  std::byte* in_place(const void* instance, Side side, bool writes) {
    const bool is_open = (open_to_ | (writes ? 0 : may_write)) == word_for(instance, side, true);
    return is_open && !is_lost() ? data_.on(side).data() : nullptr;
  }

  /// All that such a launch has to record. It does so before its kernel. A reader has no writer.
  void record_in_place(const ArraySource& part, Side side, bool reads, const WriterRef* by);

  /// Opens it to the instance as far as its state allows. Call under `claims_mutex`, when it is
  /// unused.
  void open_to(const void* instance, Side side) noexcept;
  void close() noexcept {
    if (open_to_ != 0) open_to_ = 0;
  }

  /// Frees a side's replica, after sending home what is current nowhere else.
  void evict(Side side, const std::string& newcomer, const Label& user);

  /// New storage in which each index that both shapes have keeps its value and its sides.
  std::shared_ptr<Storage> resized(const Source& like, const Region& shape, const Label& user);

  /// Says that a resize has replaced it.
  void note_outgrown() noexcept;

  /// Keeps a View's `host_starts` up to date. Its `host` memory, if any, is the host's replica.
  void tell_host_code(Address* starts, std::byte* host);

  /// For a View that ends. An eviction may still be writing to the memory that `owner` keeps.
  void stop_telling_host_code(std::shared_ptr<const void> owner) noexcept;

  /// For a View that has been pinned. Frees the replicas.
  void retire_to_memory_of_its_own();

  /// Whether a graph of the user's may use it at any time.
  bool is_captured();

  Usage usage;
  MigrationState migration;

  // These are under `claims_mutex`.
  std::vector<const Claim*> claims;
  std::array<LruEntry, side_count> places;

 private:
  void make_replica(std::unique_lock<std::mutex>& lock, const Queue& queue, const Label& user);
  void start_observing(const Label& user);
  void limit_patches(const Label& user);
  void catch_up_with_graphs();
  void note_new_writers();
  void update_host_access();

  /// Whether the program may hold pointers into the home replica.
  bool has_users_memory() const { return !resident_.empty() || host_access_.is_in_host_memory(); }

  /// It names the side too, since a device's map that has no room leaves its Arrays on the host.
  static std::uintptr_t word_for(const void* instance, Side side, bool writes) {
    static_assert(alignof(std::recursive_mutex) >= std::size_t{2} * side_count);
    return reinterpret_cast<std::uintptr_t>(instance) | 2 * static_cast<std::uintptr_t>(side) |
           (writes ? may_write : 0);
  }
  static constexpr std::uintptr_t may_write = 1;

  /// The instance whose launches need no claim, or 0. Its lock makes them take turns.
  std::atomic<std::uintptr_t> open_to_{0};
  // While it is open, these two are under that lock.
  std::size_t sole_writer_ = 0;  // the id of one that has written everything
  std::uint64_t version_ = 0;    // changes with the writer of any part

  const std::string resident_;
  std::atomic<bool> is_retired_{false};
  Relaxed<int> kokkos_run_;  // in which it got its replicas

  std::mutex mutex_;
  Replicas data_;
  std::size_t patches_in_use_ = 0;  // which the last `simplify` could not remove
  PackedParts packed_parts_;
  CapturedUse graphs_;
  HostAccess host_access_;
  bool has_zeros_ = true;  // that nobody wrote, so that a write to them has to be recorded
  std::shared_ptr<const void> host_owner_;
};

/// What `emulated` looks for under a Resident. checks/ defines it.
std::unique_ptr<HomeObserver> observe_home(const Storage& storage, Replicas& data,
                                           const Label& user);

}  // namespace wherry::detail

#pragma once

#include <array>
#include <list>
#include <mutex>
#include <wherry/diagnostics/error.hpp>

#include "device/runtime.hpp"
#include "tracking/claims.hpp"
#include "tracking/usage.hpp"
#include "tracking/validity/validity.hpp"
#include "transfer/buffer.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

/// The values of a part, packed in host memory.
struct PackedPart {
  Part part;
  Buffer buffer;
  Region region{};
};

/// Tracked data: up to one replica on each side, made at first use, and which parts of each are
/// current. Every replica has the same strides. A caller holds a claim on what it names.
class Storage : public std::enable_shared_from_this<Storage> {
 public:
  /// Zeros, for an Array. `like` gives the name.
  Storage(const Source& like, const Region& shape);

  /// The user's own memory, under the Resident `keeper`.
  Storage(const Source& home, const Label& keeper);

  ~Storage();
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  Part whole() const { return {0, shape_}; }
  std::int64_t span() const { return shape_.span(); }
  Side home() const { return home_; }

  /// Once its last Resident has gone, the user's memory is borrowed again.
  void retire() { is_retired_ = true; }
  bool is_retired() const { return is_retired_; }

  /// Whether its replicas went with an earlier `Kokkos::finalize`.
  bool is_lost() const {
    const int run = kokkos_run_.load(std::memory_order_relaxed);
    return run != 0 && run != kokkos_run();
  }

  /// Whether `emulated` looks for breaches of the Resident.
  bool is_watched();

  /// What has to be claimed to use `part`: itself where boxes can describe it, else the contiguous
  /// range around it. Empty if that is not all within this data.
  std::optional<Part> reach_of(const Part& part);

  /// As in: only "v" of the shape (4) is under Resident (main.cpp:9)
  std::string describe_residence() const;

  std::int64_t stale_bytes(const Part& part, Side side);

  /// The stale bytes of both real sides, and the usage.
  void look_at(const Part& part, BySide<double>& stale, Usage& usage);

  /// Readies the claim's elements for work on `queue`, and returns the start of that replica.
  std::byte* acquire(Claim& claim, const Queue& queue, bool needs_values);

  /// The same for work that goes into a graph, which cannot move data. From here on the device's
  /// replica stays where it is, and may be used at any time.
  std::byte* acquire_for_graph(Claim& claim, const Queue& queue);

  /// Instead of `acquire` for a read on the host, where that is faster. Mostly null.
  std::shared_ptr<const PackedPart> packed_for_host(Claim& claim);

  /// Notes the work that is now on `queue`. A write makes the other sides stale; `Written::part`
  /// does so only where this side was current.
  void record(Claim& claim, const Queue& queue, Written written, bool is_captured);

  /// Follows `acquire` or `expect_result`, after the last `record`.
  void release(Claim& claim) noexcept;

  /// Before and after Kokkos writes a result straight into the user's memory.
  void expect_result(Claim& claim, const Queue& queue);
  void accept_result(Claim& claim, const Queue& queue);

  /// Frees a side's replica, after sending home what is current nowhere else.
  void evict(Side side, const std::string& newcomer, const Label& user);

  /// New storage in which each index that both shapes have keeps its value and its sides.
  std::shared_ptr<Storage> resized(const Source& like, const Region& shape, const Label& user);

  /// Says that a resize has replaced it.
  void note_outgrown() noexcept {
    for (Buffer& each : replicas_) {
      if (each) each.note_outgrown();
    }
  }

  std::size_t patch_count();

  Leaning leaning;

  // These are under `claims_mutex`.
  std::vector<const Claim*> claims;
  std::array<std::optional<std::list<Storage*>::iterator>, side_count> places;

 private:
  Buffer& replica(Side side) { return replicas_[static_cast<int>(side)]; }
  Region region_at(const Box& box, Side side);
  bool is_whole(const Part& part) const;
  const Boxes& boxes_of(Claim& claim);
  Boxes boxes_of(const std::vector<Part>& parts) const;

  std::int64_t stale_bytes_while_locked(const Part& part, Side side) const;
  void count_use(const Claim& claim, Side side, bool reads);
  bool refine_for(const Part& part);
  void make_replica(std::unique_lock<std::mutex>& lock, const Queue& queue, const Label& user);
  void make_ready(std::unique_lock<std::mutex>& lock, Claim& claim, const Queue& queue,
                  bool needs_values);
  void mark_written(const Boxes& boxes, Side side, const WriterRef& writer, Written written);

  // transfers.cpp
  void refresh(const Patches& stale, const Queue& queue, const Label& user,
               const Writer* instead_of_writer = nullptr);
  void fetch(const Box& box, Side from, const Queue& queue, const Purpose& purpose);
  void simplify(const Label& user);
  void copy_into(Storage& target, const Label& user);

  // graphs.cpp
  void catch_up_with_graphs();
  void pass_on_to_graphs(const Boxes& boxes, const Label& user);

  // packed_parts.cpp
  void drop_packed_parts(const Part& written);

  // breaches.cpp
  void start_watching_home(const Label& user);
  void remember_home(const Box& box);
  void remember_home(const Boxes& boxes);
  void poison_stale_home(const Boxes& boxes);
  void watch_write(Claim& claim, Side side, Written written);
  void check_home(const Boxes& boxes, const Label& user);

  const Subject subject_;
  const Region shape_;
  const Side home_ = Side::host;
  const std::string keeper_;  // where the Resident was made; empty for an Array

  std::atomic<bool> is_retired_{false};
  std::atomic<int> kokkos_run_{0};  // in which it got its replicas

  std::mutex mutex_;
  Grid grid_;
  Boxes all_of_grid_{grid_.whole()};
  int grid_version_ = 0;
  Validity validity_;
  std::size_t patches_in_use_ = 0;  // which the last `simplify` could not remove
  RecentWriters writers_;
  Usage usage_;
  std::array<Buffer, side_count> replicas_;
  std::vector<std::shared_ptr<const PackedPart>> packed_parts_;

  bool is_in_a_graph_ = false;
  std::vector<Part> written_by_graphs_;

  Buffer home_as_last_seen_;  // only once `emulated` is in play
  int writers_at_home_ = 0;
};

}  // namespace wherry::detail

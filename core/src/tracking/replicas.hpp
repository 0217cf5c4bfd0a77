#pragma once

#include "tracking/claims.hpp"
#include "tracking/validity/validity.hpp"
#include "transfer/buffer.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

/// Hears of what Wherry does to the user's own memory under a Resident.
class HomeObserver {
 public:
  virtual ~HomeObserver() = default;

  /// Throws if anybody else has written these elements.
  virtual void check(const Boxes& boxes, const Label& user) = 0;

  /// They have been written on that side, by a call or a copy.
  virtual void note_write(const Boxes& boxes, Side side) = 0;
};

/// Up to one buffer on each side, all with the same strides, and which parts of each are current.
/// It takes no locks.
class Replicas {
 public:
  /// Beyond this many patches they should be simplified. A test may lower it.
  static inline std::size_t most_patches = 1 << 15;

  Replicas(DataIdentity name, const Region& layout, Side at_home, const State& state);

  const DataIdentity subject;
  const Region shape;
  const Side home;
  std::unique_ptr<HomeObserver> observer;

  Buffer& on(Side side) { return buffers_[static_cast<int>(side)]; }
  const Validity& validity() const { return validity_; }
  const Grid& grid() const { return grid_; }
  Region region_at(const Box& box, Side side);

  bool is_whole(const Part& part) const;
  const Boxes& boxes_of(Claim& claim) const;
  Boxes boxes_of(const std::vector<Part>& parts) const;

  /// Whether boxes can describe the part, if need be in a finer grid from now on.
  bool try_to_describe(const Part& part);

  /// Leaves out zeros, which need no copy.
  std::int64_t stale_bytes(const Part& part, Side side) const;

  /// Makes the other sides stale. Unless `all` is written, only where this side was current.
  /// Returns whether that changed anything.
  bool mark_written(const Boxes& boxes, Side side, const WriterRef& writer, Written written);

  bool try_to_rename_sole_writer(const WriterRef& writer) {
    return validity_.try_to_rename_sole_writer(writer);
  }

  /// Makes the boxes current on the queue's side. The ledger hears `reason`, or else who wrote
  /// them.
  void refresh(const Boxes& boxes, const Queue& queue, const Label& user,
               const Writer* reason = nullptr);

  /// Copies until one side is wholly current, which is `kept` if that is given, and lets the others
  /// go stale. What is in use keeps its state, since its user relies on that.
  void simplify(const Boxes& in_use, std::optional<Side> kept, const Label& user);

  /// What is current on that side and on no other.
  Boxes only_on(Side side) const;

  /// Frees the buffer. What it held must be current elsewhere, or lost anyway.
  void drop(Side side, const WriterRef& reason);

  /// Gives each index that both shapes have its value and its sides. `make_buffer` is the target's.
  void copy_into(Replicas& target, const std::function<void(const Queue&)>& make_buffer);

 private:
  void fetch(const Box& box, Side from, const Queue& queue, const Label& user,
             const Writer* reason);

  Grid grid_;
  Boxes all_of_grid_{grid_.whole()};
  int grid_version_ = 0;
  Validity validity_;
  std::array<Buffer, side_count> buffers_;
};

}  // namespace wherry::detail

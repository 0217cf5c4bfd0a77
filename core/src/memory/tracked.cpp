#include <array>
#include <mutex>
#include <wherry/memory/detail/copy.hpp>
#include <wherry/memory/detail/snapshot.hpp>

#include "memory/buffer.hpp"

namespace wherry::detail {
namespace {

/// The storage of an Array: up to one replica on each side, made at first use.
class Tracked final : public Source {
 public:
  Tracked(std::string label, const Region& shape)
      : Source(shape, "an unnamed Array", Places::tracked), label_(std::move(label)) {}

  std::string label() const override { return label_; }

  bool is_current_on(Side side) const override {
    const std::lock_guard lock(mutex_);
    return all_zero_ || replicas_[static_cast<int>(side)].is_current;
  }

  const Region& acquire(const Queue& queue, bool needs_values) override {
    if (shape().size() == 0) return shape();
    const std::lock_guard lock(mutex_);
    Replica& replica = replica_for(queue);
    if (replica.buffer) {
      replica.buffer.order(queue);
    } else {
      replica.buffer = Buffer(shape().bytes(), queue, [this] { return name(); });
      replica.region = shape();
      replica.region.data = replica.buffer.data();
      replica.region.memory = own_memory(side_of(queue.space));
    }
    if (needs_values && !replica.is_current) refresh(replica, queue);
    return replica.region;
  }

  void release(const Queue& queue, Written written) override {
    if (shape().size() == 0) return;
    const std::lock_guard lock(mutex_);
    Replica& replica = replica_for(queue);
    if (written == Written::all || (written == Written::part && replica.is_current)) {
      for (Replica& each : replicas_) each.is_current = &each == &replica;
      all_zero_ = false;
    }
    replica.buffer.mark(queue);
  }

 private:
  struct Replica {
    Buffer buffer;
    Region region{};
    bool is_current = false;
  };

  Replica& replica_for(const Queue& queue) {
    return replicas_[static_cast<int>(side_of(queue.space))];
  }

  void refresh(Replica& stale, const Queue& queue) {
    if (all_zero_) {
      backend(side_of(queue.space)).fill_zero(stale.region.data, shape().bytes(), queue);
    } else {
      int side = 0;
      while (!replicas_[side].is_current) ++side;
      replicas_[side].buffer.order(backend(static_cast<Side>(side)).default_queue());
      counted_copy(stale.region, replicas_[side].region, queue);
    }
    stale.buffer.mark(queue);
    stale.is_current = true;
  }

  std::string label_;
  mutable std::mutex mutex_;
  std::array<Replica, side_count> replicas_;
  bool all_zero_ = true;  // then no side needs a copy
};

}  // namespace

SourceRef make_tracked(const std::string& label, const Region& shape, Source* values) {
  SourceRef tracked(new Tracked(label, shape));
  if (values != nullptr) copy_at_home(*tracked, *values);
  return tracked;
}

}  // namespace wherry::detail

#pragma once

#include <cstdint>
#include <memory>
#include <wherry/diagnostics/label.hpp>
#include <wherry/memory/detail/slot.hpp>

namespace wherry::detail {

class Checks;
class DirectResults;
class Lease;
class Staging;
class Stream;

/// The call that a message is about.
struct Workunit {
  const Label& label;
  const char* function;  // as in "parallel_for"
};

/// What a launch is going to run.
enum class Work {
  kernel,
  hooks_only,  // an empty policy, but the functor's `init` or `final` may use its accessors
  nothing,
  user_code,  // the body of `with_views`, which may launch in turn
};

/// Finds the accessors in a functor and points them at memory that one queue can reach.
class Binding {
 public:
  explicit Binding(const Workunit& workunit);
  ~Binding();
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;

  /// Returns the launch's own copy of the functor, which must stay where it is constructed. The
  /// original must outlive the binding's work.
  template <class Functor>
  Functor discover(const Functor& functor) {
    const Discovery discovery(*this);
    return Functor(functor);
  }

  /// Adds an array that a map of so many points visits in step with its others. Call after
  /// discovery.
  void add_operand(Source& source, const Demand& demand, Handle& handle, Length* lengths,
                   std::int64_t points);

  /// Carries those operands that are not bound whole, or is null.
  Stream* stream() const;

  bool has_accessors() const { return count_ > 0; }
  Slot* begin() const { return slots_; }
  Slot* end() const { return slots_ + count_; }

  /// Whether most of the bound multi-dimensional data is contiguous along its last index.
  bool favours_last_index() const;

  /// Call before the launch starts that has its results in this memory. They must stay in place.
  void announce_results(const Region* results, int count) {
    result_regions_ = results;
    result_count_ = count;
  }

  /// Returns false, holding nothing, if another thread's call has to finish first.
  bool bind(const Queue& queue, Work work);

  /// Copies a result from the host, where it is packed, to where the caller wants it.
  void deliver_result(const Region& to, const void* packed, const Queue& queue) const;

  /// Says that the launch has written a result to this memory, which no copy back may undo.
  void keep_result(const Region& result);

  /// The bound data is in the hands of user code on this thread, up to `finish`.
  void begin_lending();

  /// Lets the source see what user code on this thread has written to it, or throws if it cannot.
  static void reconcile_with_lenders(const Label& user, const Source& source, Side side,
                                     bool writes);
  static bool is_lent(const Source& source);

  /// Whether a call that works on a copy of this borrowed memory has to wait for the launch, which
  /// holds no claim on it. Another thread asks.
  bool is_in_the_way_of(const Region& copied, bool writes) const;

  /// Copies results back. After a failure, that leaves out data that was never copied in.
  void finish(bool succeeded) {
    if (is_lending_) end_lending();
    if (!is_plain_) settle(succeeded);
    if (is_published_) withdraw();
  }

 private:
  class Discovery {
   public:
    explicit Discovery(Binding& binding);
    ~Discovery();
    Discovery(const Discovery&) = delete;
    Discovery& operator=(const Discovery&) = delete;

   private:
    Binding& binding_;
    Binding* outer_;
  };

  /// What of a map's data the device has room for.
  enum class Fit { all, tracked_data, too_little };

  friend void accessor_copied(const Handle& handle, Length* lengths, const Demand& demand);
  friend void accessor_destroyed(const Handle& handle) noexcept;

  static bool any_is_lending();
  void end_lending();
  bool try_to_claim_results();
  void withdraw() noexcept;
  bool arrange(bool keep_values);
  bool try_to_arrange(bool keep_values);
  Fit fit() const;
  void stream_all_operands();
  Lease* lease_of(const Slot& slot) const;
  bool open_lease(bool keep_values);
  void stage(bool keep_values);
  void settle(bool succeeded);
  void settle_unstarted();
  void drop_arrangements() noexcept;
  void grow();
  void forget(const Handle& handle) noexcept;

  // Enough that a launch rarely allocates; nvcc holds two copies of what a lambda captures.
  static constexpr int inline_capacity = 32;
  Slot inline_slots_[inline_capacity];
  std::unique_ptr<Slot[]> more_slots_;
  Slot* slots_ = inline_slots_;
  int capacity_ = inline_capacity;
  int count_ = 0;

  const Workunit& workunit_;
  Queue queue_{};
  bool is_plain_ = true;  // all data is used where it lies, and nobody needs to know
  bool needs_lease_ = false;
  bool is_published_ = false;
  bool publishes_slots_ = false;
  bool touches_shared_memory_ = false;
  bool is_lending_ = false;
  Fit fit_ = Fit::all;
  std::int64_t map_points_ = 0;
  const Region* result_regions_ = nullptr;
  int result_count_ = 0;
  const Binding* outer_lender_ = nullptr;
  std::unique_ptr<Lease> lease_;
  std::unique_ptr<Lease> home_lease_;
  std::unique_ptr<Staging> staging_;
  std::unique_ptr<Checks> checks_;
  std::unique_ptr<DirectResults> results_;
};

}  // namespace wherry::detail

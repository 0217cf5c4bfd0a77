#pragma once

#include <mutex>
#include <optional>
#include <wherry/diagnostics/explanation.hpp>
#include <wherry/launch/detail/kernel_facts.hpp>
#include <wherry/memory/detail/slot_list.hpp>

namespace wherry::detail {

class Binding;
class Placement;
class ChunkedTransfer;

/// The kinds of raw `Kokkos::View` that a functor is seen to hold.
struct RawViews {
  bool on_host = false;
  bool on_device = false;
};

/// What a launch is going to run.
enum class Work {
  kernel,
  hooks_only,  // an empty policy, but the functor's `init` or `final` may use its accessors
  nothing,
  user_code,  // the body of `with_views`, which may launch in turn
};

/// The compiled part of each step of one launch. `run_launch` puts them together.
class Launch {
 public:
  /// Throws unless Kokkos is running and the caller is outside every kernel.
  Launch(const Label& label, const char* function);
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  const Label& label() const { return workunit_.label; }
  SlotList& slots() { return slots_; }

  /// The space of a launch that does not fix one at compile time. It stays the same for another
  /// try, unless the device had no room. `where` is null if the call names none.
  Space place(const Space* where, RawViews raw_views, const KernelFacts& facts);
  bool is_placed() const { return space_.has_value(); }

  /// Takes the instance, and makes the data current on its side. Like `stage`, it returns false,
  /// holding nothing, if the launch has to start again from `place`.
  bool lease(const Queue& queue, Work work);

  /// Copies in what cannot be used where it is.
  bool stage() { return binding_ == nullptr || try_to_stage(); }

  /// Returns `body()`. If that throws, the launch finishes as one that failed.
  template <class Body>
  decltype(auto) dispatch(const Body& body) {
    try {
      begin_work();
      return body();
    } catch (...) {
      finish(false);
      throw;
    }
  }

  /// Lets the instance go, copies written data back, and records the writes.
  void finish(bool succeeded = true);

  /// Carries those operands of a map that are not bound whole, or is null.
  ChunkedTransfer* stream() const;

  /// Copies a result from the host, where it is packed, to where the caller wants it.
  void deliver_result(const Region& to, const void* packed, const Queue& queue) const;

  /// Says that a result has been written to this memory, which no copy back may undo.
  void keep_result(const Region& result);

  /// What `place` would do for `automatic`.
  Explanation explain(RawViews raw_views, const KernelFacts& facts) const;

  /// Throws if `where` names another space than the one that `fixed_by` fixes.
  void require_no_conflict(Space where, Space fixed, const char* fixed_by) const;

  /// For a launch whose result the host has to wait for.
  void require_no_capture(const Queue& queue) const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  struct UserCode;

  template <class Step>
  bool try_step(const Step& step);
  bool try_to_stage();
  void begin_work();
  void let_go();
  void require_raw_views_fit(Space space, bool is_named, RawViews raw_views) const;

  Workunit workunit_;
  std::optional<Space> space_;
  int tries_ = 0;
  bool is_threaded_ = false;
  bool had_no_room_ = false;
  bool is_published_ = false;
  std::unique_ptr<Placement> placement_;  // for a call that is placed automatically, or timed
  SlotList slots_;
  std::unique_ptr<UserCode> user_code_;
  std::unique_lock<std::recursive_mutex> instance_;
  std::unique_ptr<Binding> binding_;  // unless all data is used in place
};

}  // namespace wherry::detail

#pragma once

#include <mutex>
#include <optional>
#include <wherry/diagnostics/explanation.hpp>
#include <wherry/launch/detail/kernel_facts.hpp>
#include <wherry/memory/detail/slot_list.hpp>
#include <wherry/space/detail/functor_bytes.hpp>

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

/// Why a launch cannot leave a space.
enum class Tie {
  none,
  policy,
  functor,
  team_member,
  instance,
  team_size,
  raw_data,
  no_data,
  build
};

/// What the types of a `wherry::kokkos` launch say.
struct RenamedFacts {
  Space own;                   // where Kokkos would run it
  bool names_space;            // its policy or functor does
  bool captures_foreign_view;  // it is a lambda that names a View which is out of reach there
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

  /// Follows discovery. The functor must stay where it is.
  void select(const FunctorBytes& functor);

  /// The space of a launch that does not fix one at compile time. It stays the same for another
  /// try, unless the device had no room. `where` is null if the call names none.
  Space place(const Space* where, RawViews raw_views, const KernelFacts& facts);

  /// The space of a launch that has to run on `fixed`: that one, or `emulated` if it may and is
  /// asked to. Throws if `where` names any other.
  Space place_tied(const Space* where, Space fixed, Tie tie, bool may_emulate);

  /// Comes first for a `wherry::kokkos` launch. Returns true if it is to run where Kokkos runs it.
  bool prepare_renamed(const RenamedFacts& renamed);

  /// Changes `space` from Kokkos's to the default, as far as the data and the policy allow. Returns
  /// true if the launch keeps its policy's instance.
  bool place_renamed(bool has_own_instance, const KernelFacts& facts, Space& space);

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

  /// For a launch whose result the host has to wait for.
  void require_no_capture(const Queue& queue) const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  struct UserCode;

  template <class Step>
  bool try_step(const Step& step);
  bool start_trace(const Queue& queue, Work work);
  bool try_to_stage();
  void begin_work();
  void let_go();
  void review_data(Space space);
  Tie obstacle_to_following(Space asked, const KernelFacts& facts) const;
  void require_raw_views_fit(Space space, bool is_named, RawViews raw_views) const;

  Workunit workunit_;
  std::optional<Space> space_;
  int tries_ = 0;
  bool is_threaded_ = false;
  bool had_no_room_ = false;
  bool is_published_ = false;
  bool has_stated_uses_ = false;
  bool is_excused_ = false;  // it names a host space, so what `emulated` moves is no mismatch
  FunctorBytes functor_;
  std::unique_ptr<Placement> placement_;  // for a call that is placed automatically, or timed
  SlotList slots_;
  std::unique_ptr<UserCode> user_code_;
  std::unique_lock<std::recursive_mutex> instance_;
  std::unique_ptr<Binding> binding_;  // unless all data is used in place
};

}  // namespace wherry::detail

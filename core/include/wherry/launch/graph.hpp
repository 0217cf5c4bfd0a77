#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <wherry/space/detail/execution_spaces.hpp>

namespace wherry {
namespace detail {

class RecordedStep;

/// The `where` of a `Graph`.
struct GraphPlace {
  std::optional<Space> space;
  std::uintptr_t queue = 0;
  std::shared_ptr<const void> instance{};  // if it is a device's

  template <class Where>
  static GraphPlace of(const Where& where) {
    if constexpr (!is_instance<Where>) {
      return {where};
    } else if constexpr (ExecutionTraits<Where>::is_device) {
      return {device_space, ExecutionTraits<Where>::instance_id(where),
              std::make_shared<Where>(where)};
    } else {
      return {ExecutionTraits<Where>::space};
    }
  }
};

}  // namespace detail

/// @addtogroup graphs
/// @{

/// Records a sequence of calls once, and runs it many times.
///
/// The constructor calls a function of yours, the body. Wherry records the launches, maps,
/// deep_copy() and fence() calls that the body makes, and does not run them yet. Any other code in
/// the body runs once, at that moment. On a GPU, run() submits the calls as one graph, in which
/// calls that share no data overlap. On other spaces it makes them one after another.
///
/// Each recorded call keeps a copy of its policy and functor. Borrowed memory, such as a
/// `std::vector`, must stay where it is for all runs. A reduction must put its result in an Array
/// or a View, since no result exists while the body is recorded.
/// @par Example
/// @snippet core_test.cpp Scale
/// @snippet core_test.cpp Graph
class Graph {
 public:
  /// Records `body`. Calls that name no space will run on the current default space.
  /// @param label The name of this call in messages, reports and profilers.
  /// @param body A function that takes no arguments.
  /// @throws Error if the body reduces or copies into a host variable, or starts a kernel or a
  ///   `deep_copy` of plain Kokkos.
  /// @throws Error if the body makes a call that cannot be recorded, such as get(), host_read(),
  ///   resize(), with_views(), a solve or an MPI message.
  template <class Body>
  Graph(const Label& label, Body&& body) : Graph(detail::GraphPlace{}, label) {
    update(body);
  }

  /// Records `body`. Calls that name no space will run on `where`.
  ///
  /// `where` is a `Space` or a Kokkos execution space instance. It is otherwise like the overload
  /// above.
  template <class Where, class Body, std::enable_if_t<detail::is_where<Where>, int> = 0>
  Graph(const Where& where, const Label& label, Body&& body)
      : Graph(detail::GraphPlace::of(where), label) {
    update(body);
  }

  /// @{

  /// Takes over the calls of `other`, which can then no longer run.
  Graph(Graph&& other) noexcept;
  Graph& operator=(Graph&& other) noexcept;
  /// @}
  /// Frees the recorded calls.
  ~Graph();

  /// Runs the recorded calls, as if you had made them `steps` times.
  ///
  /// It waits for the GPU only if those calls would.
  /// @param steps How often to run the whole sequence.
  /// @throws ShapeError if `steps` is negative.
  /// @throws Error if the graph was moved from, or holds a wherry::kokkos::View that was resized
  ///   after the recording. It also throws whatever the recorded calls throw.
  void run(std::int64_t steps = 1) const;

  /// Replaces the recorded calls with those that `body` makes now.
  ///
  /// Use it when a policy or a member of a functor has to change.
  /// @param body A function that takes no arguments.
  /// @throws Error in the same cases as the constructor. The old calls then stay.
  template <class Body>
  void update(Body&& body) {
    record([&] { body(); },
           [] {
             using Exec = Kokkos::DefaultExecutionSpace;
             return detail::ExecutionTraits<Exec>::instance_id(Exec{});
           });
  }

 private:
  Graph(detail::GraphPlace place, const Label& label);
  void record(const std::function<void()>& body, std::uintptr_t (*default_queue)());
  detail::RecordedStep& step() const;

  std::unique_ptr<detail::RecordedStep> step_;
};

/// @}

}  // namespace wherry

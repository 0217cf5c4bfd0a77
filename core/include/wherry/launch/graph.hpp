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

/// A step that is recorded once and run many times.
///
/// The body makes launches, maps, `deep_copy` and `fence` calls, of which none runs yet. Each keeps
/// copies of its arguments. On a GPU they are replayed as a graph in which calls that share no data
/// overlap, and elsewhere one after another.
///
/// Throws an `Error` if the body needs a result on the host, makes any other call of Wherry's that
/// uses data, or starts a kernel or a copy of plain Kokkos's.
class Graph {
 public:
  template <class Body>
  Graph(const Label& label, Body&& body) : Graph(detail::GraphPlace{}, label) {
    update(body);
  }

  /// Calls that name no space run on `where`: a `Space` or a Kokkos execution space instance.
  template <class Where, class Body, std::enable_if_t<detail::is_where<Where>, int> = 0>
  Graph(const Where& where, const Label& label, Body&& body)
      : Graph(detail::GraphPlace::of(where), label) {
    update(body);
  }

  Graph(Graph&& other) noexcept;
  Graph& operator=(Graph&& other) noexcept;
  ~Graph();

  /// Acts as if the calls were made so many times. Like them, it need not wait for a device.
  /// Throws what they would, and a `ShapeError` for a negative count.
  void run(std::int64_t steps = 1) const;

  /// Records again, as for new values of the functors' members. If that throws, the old calls stay.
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

}  // namespace wherry

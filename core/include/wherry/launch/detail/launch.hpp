#pragma once

#include <mutex>
#include <optional>
#include <wherry/diagnostics/explanation.hpp>
#include <wherry/launch/detail/kernel_facts.hpp>
#include <wherry/memory/detail/binding.hpp>

namespace wherry::detail {

class Placement;

/// The kinds of raw `Kokkos::View` that a functor is seen to hold.
struct RawViews {
  bool on_host = false;
  bool on_device = false;
};

/// The compiled part of one call: choosing the space, binding the data, and holding the instance.
class Launch {
 public:
  /// Throws unless Kokkos is running and the caller is outside every kernel.
  Launch(const Label& label, const char* function);
  ~Launch();

  const Label& label() const { return workunit_.label; }
  Binding& binding() { return binding_; }

  /// The space of a launch that does not fix one at compile time. Call after discovery.
  Space choose_space(std::optional<Space> where, RawViews raw_views, const KernelFacts& facts);

  /// Carries out what was chosen for another launch, which only looked at the data.
  void follow(Launch& survey);

  /// What `choose_space` would do for `automatic`.
  Explanation explain(RawViews raw_views, const KernelFacts& facts) const;

  /// Throws if `where` names another space than the one that `fixed_by` fixes.
  void require_no_conflict(Space where, Space fixed, const char* fixed_by) const;

  /// For a launch whose result the host has to wait for.
  void require_no_capture(const Queue& queue) const;

  /// Returns `body()`, called with the accessors bound and the instance held.
  template <class Body>
  decltype(auto) run(const Queue& queue, Work work, const Body& body) {
    try {
      start(queue, work);
      if constexpr (std::is_void_v<decltype(body())>) {
        body();
        stop(true);
      } else {
        decltype(auto) result = body();
        stop(true);
        return result;
      }
    } catch (...) {
      stop(false);
      throw;
    }
  }

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  void start(const Queue& queue, Work work);
  bool try_to_start(const Queue& queue, Work work);
  void stop(bool succeeded);
  void require_raw_views_fit(Space space, bool is_named, RawViews raw_views) const;

  Workunit workunit_;
  Binding binding_{workunit_};
  std::unique_ptr<Placement> placement_;  // for a call that is placed automatically, or timed
  std::unique_lock<std::recursive_mutex> user_code_lock_;
  std::unique_lock<std::recursive_mutex> instance_lock_;
  bool is_in_region_ = false;
};

}  // namespace wherry::detail

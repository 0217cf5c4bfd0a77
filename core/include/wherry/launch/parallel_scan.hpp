#pragma once

#include <limits>
#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/launch/detail/results.hpp>

namespace wherry {
namespace detail {

/// `Total` is the caller's result, or void.
template <class Total>
class ScanPattern {
 public:
  static constexpr const char* function = "parallel_scan";
  static constexpr bool combines_values = true;
  static constexpr bool has_one_value = true;
  template <class Functor, class Tag>
  using value = std::conditional_t<std::is_void_v<ScanValue<Functor, Tag>>, ValueFor<Total>,
                                   ScanValue<Functor, Tag>>;
  template <class Functor, class Tag>
  static constexpr Work work_when_empty = Work::nothing;

  explicit ScanPattern(Total* total) : total_(total) {}

  void announce([[maybe_unused]] Binding& binding) const {
    if constexpr (!std::is_void_v<Total>) binding.announce_result(result_region(*total_));
  }

  template <class Policy, class Functor>
  [[gnu::noinline]] void operator()(Launch& launch, bool has_work, const Policy& policy,
                                    const Functor& functor) const {
    using Exec = typename Policy::execution_space;
    using Tag = typename Policy::work_tag;
    if constexpr (ExecutionTraits<Exec>::is_device && compat::device_scan_counts_in_int) {
      if (policy.end() - policy.begin() > std::numeric_limits<int>::max() / 2) {
        launch.refuse("scans more than 2^30 elements, which needs Kokkos 4 or the embedded one.");
      }
    }
    if constexpr (std::is_void_v<Total>) {
      if (!has_work) return;
      Kokkos::parallel_scan(launch.label().text(), policy,
                            for_this_kokkos<Tag, ScanValue<Functor, Tag>>(functor));
    } else {
      using Value = ValueFor<Total>;
      Value total{};
      if (has_work) {
        Kokkos::parallel_scan(launch.label().text(), policy, for_this_kokkos<Tag, Value>(functor),
                              total);
      } else if constexpr (has_hook<InitCall, Functor, Tag, Value&>) {
        if constexpr (std::is_void_v<Tag>) {
          functor.init(total);
        } else {
          functor.init(Tag{}, total);
        }
      }
      store(total, launch.binding(), policy.space());
    }
  }

 private:
  template <class Value, class Exec>
  void store(const Value& total, Binding& binding, const Exec& exec) const {
    using Plain = std::remove_const_t<Total>;
    if constexpr (is_view<Plain>) {
      ResultView<Plain, false> view(*total_);
      view.target()() = total;
      view.deliver(binding, exec);
    } else {
      *total_ = total;
      Delivery<Total, Exec, false>(*total_).complete(binding, exec);
    }
  }

  Total* total_;
};

template <class Policy>
using RangeBegin = decltype(std::declval<Policy>().begin());

template <class Policy>
inline constexpr bool is_linear = is_valid<RangeBegin, Policy>;
template <class Tag>
inline constexpr bool is_linear<TaggedRange<Tag>> = true;
template <class Tag>
inline constexpr bool is_linear<TaggedMDRange<1, Tag>> = true;

template <class Where, class Policy, class Functor, class... Total>
void scan(const Where& where, const Label& label, const Policy& policy, const Functor& functor,
          Total&&... total) {
  static_assert(is_linear<Policy>, "wherry::parallel_scan: the policy must be one-dimensional");
  static_assert(
      sizeof...(Total) <= 1 && ((is_writable_result<Total> && !is_reducer<std::decay_t<Total>> &&
                                 !std::is_array_v<ValueFor<std::remove_reference_t<Total>>>)&&...),
      "wherry::parallel_scan: the total is one variable or one View of rank 0");
  if constexpr (sizeof...(Total) == 0) {
    dispatch(where, label, policy, functor, ScanPattern<void>(nullptr));
  } else {
    dispatch(where, label, policy, functor,
             ScanPattern<std::remove_reference_t<Total>...>(&total...));
  }
}

}  // namespace detail

/// A prefix scan, with an optional total.
template <class Where, class Policy, class Functor, class... Total,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void parallel_scan(const Where& where, const detail::Label& label, const Policy& policy,
                   const Functor& functor, Total&&... total) {
  detail::scan(where, label, detail::as_policy(policy), functor,
               detail::as_result(functor, std::forward<Total>(total))...);
}

template <class Policy, class Functor, class... Total>
void parallel_scan(const detail::Label& label, const Policy& policy, const Functor& functor,
                   Total&&... total) {
  detail::scan(detail::Anywhere{}, label, detail::as_policy(policy), functor,
               detail::as_result(functor, std::forward<Total>(total))...);
}

}  // namespace wherry

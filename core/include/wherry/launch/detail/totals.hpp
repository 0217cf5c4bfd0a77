#pragma once

// Starts a reduction or a scan, whose total either comes to the host or stays on the device.

#include <memory>
#include <wherry/launch/detail/reduction_kernel.hpp>

namespace wherry::detail {

/// Room on the host for what a kernel accumulates.
template <class Value>
class HostTotal {
 public:
  explicit HostTotal(unsigned /*units*/) {}

  void* data() { return &carrier_; }

  /// Kokkos returns when it has written this.
  Carrier<Value>& target() { return carrier_; }
  template <class Exec>
  void wait(const Exec& /*exec*/) const {}

  Opened<Value> open() { return Opened<Value>(carrier_); }

 private:
  Carrier<Value> carrier_ = Carrier<Value>();
};

template <class Element>
class HostTotal<Element[]> {
  using Unit = std::remove_extent_t<Carried<Element[]>>;

 public:
  explicit HostTotal(unsigned units)
      : units_(std::make_unique<Unit[]>(units)), view_(units_.get(), units) {}

  void* data() { return units_.get(); }

  auto& target() { return view_; }
  template <class Exec>
  void wait(const Exec& exec) const {
    exec.fence();
  }

  Opened<Element[]> open() { return Opened<Element[]>(units_.get()); }

 private:
  std::unique_ptr<Unit[]> units_;
  Kokkos::View<Unit*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> view_;
};

/// Kokkos's scan for a device joins in the wrong order, so Wherry's own runs them all.
template <Combining how, class Policy>
inline constexpr bool has_own_kernel =
    ExecutionTraits<typename Policy::execution_space>::is_device &&
    (device_rank<Policy> > 0 || how == Combining::scan);

template <Combining how, class Policy, class Kernel>
void start_own_kernel(const Label& label, const Policy& policy, const Kernel& kernel, void* total) {
  using Device = ExecutionTraits<typename Policy::execution_space>;
  if constexpr (how == Combining::scan) {
    const auto begin = static_cast<std::int64_t>(policy.begin());
    const FlatRange<typename Policy::work_tag, typename Policy::index_type> points{
        begin, std::max<std::int64_t>(static_cast<std::int64_t>(policy.end()) - begin, 0)};
    Device::scan(label, policy.space(), points, kernel, total);
  } else {
    Device::reduce(label, policy.space(), policy.lines(), kernel, total);
  }
}

/// Calls `use(value)` on the host, with the kernel's total.
template <Combining how, class Value, class Policy, class Kernel, class Use>
void total_to_host(const Label& label, const Policy& policy, const Kernel& kernel, const Use& use) {
  HostTotal<Value> total(kernel.value_count);
  if constexpr (has_own_kernel<how, Policy>) {
    start_own_kernel<how>(label, policy, kernel, total.data());
  } else if constexpr (how == Combining::scan) {
    Kokkos::parallel_scan(label.text(), policy, kernel, total.target());
  } else {
    through_kokkos(label, policy, [&] {
      Kokkos::parallel_reduce(label.text(), policy, kernel, total.target());
      total.wait(policy.space());
    });
  }
  use(total.open().value);
}

/// For a kernel whose `final` does all that is to be done with its total. Nothing waits for it.
template <Combining how, class Policy, class Kernel>
void total_in_place(const Label& label, const Policy& policy, const Kernel& kernel) {
  using Exec = typename Policy::execution_space;
  using Device = ExecutionTraits<Exec>;
  if constexpr (has_own_kernel<how, Policy>) {
    start_own_kernel<how>(label, policy, kernel, nullptr);
  } else if constexpr (how == Combining::scan) {
    Kokkos::parallel_scan(label.text(), policy, kernel);
  } else if constexpr (Device::is_device) {
    // Kokkos waits unless it has a View on the device to write.
    using Unit = std::remove_extent_t<typename Kernel::value_type>;
    typename Device::Workspace workspace(Device::instance_id(policy.space()));
    auto* const unread = static_cast<Unit*>(workspace.reserve(kernel.value_count * sizeof(Unit)));
    through_kokkos(label, policy, [&] {
      using Memory = typename Exec::memory_space;
      if constexpr (std::is_array_v<typename Kernel::value_type>) {
        Kokkos::parallel_reduce(label.text(), policy, kernel,
                                Kokkos::View<Unit*, Memory>(unread, kernel.value_count));
      } else {
        Kokkos::parallel_reduce(label.text(), policy, kernel, Kokkos::View<Unit, Memory>(unread));
      }
    });
  } else {
    Kokkos::parallel_reduce(label.text(), policy, kernel);
  }
}

}  // namespace wherry::detail

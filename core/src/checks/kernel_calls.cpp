// What accessors call from a kernel that is being checked, or from outside any kernel.

#include <cstdio>
#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/checking.hpp>

#include "checks/checks.hpp"
#include "device/host_threads.hpp"
#include "device/runtime.hpp"
#include "tracking/sources/demand_text.hpp"

namespace wherry::detail {
namespace {

// Read through a volatile, so that not even link-time optimisation learns the value.
volatile int unknown_zero = 0;

std::string complaint_about_unbound(const Source* source, const Demand& demand, bool in_kernel) {
  if (source == nullptr) return "indexed an accessor that is empty, or was never given a source.";
  const std::string accessor = describe(*source, demand, source->shape().bytes());
  return in_kernel
             ? "indexed " + accessor +
                   " outside the launch's own copy of the functor, where it has no data. Hold "
                   "the accessor by value, not through this, [&] or a pointer, and name it in any "
                   "AccessScope."
             : "indexed " + accessor +
                   " outside a launch, where it has no data. On the host, use "
                   "wherry::host_read or wherry::host_write.";
}

}  // namespace

extern const int opaque_zero = unknown_zero;
extern const int opaque_zero_for_views = unknown_zero;

void* complain_of_access(const std::string& complaint, const Demand& demand, bool may_throw) {
  const Label* const kernel = enclosing_kernel();
  if (kernel == nullptr) throw AccessError("the program " + complaint);
  // An exception cannot leave an OpenMP region.
  Checks* const checks = in_thread_team() || !may_throw ? Checks::of(kernel) : nullptr;
  if (checks == nullptr) throw AccessError(kernel->describe() + ' ' + complaint);
  // The kernel goes on with a spare element, and may not survive that.
  if (!may_throw && !checks->has_complaint())
    std::fprintf(stderr, "wherry: %s %s\n", kernel->describe().c_str(), complaint.c_str());
  return checks->report_later(complaint, demand.element_size, demand.alignment);
}

void* checked_element(Source* source, const std::int64_t* index, const Demand& demand,
                      bool may_throw) {
  AccessChecker* const checker =
      source != nullptr && source->is_checker() ? static_cast<AccessChecker*>(source) : nullptr;
  const bool is_live = checker != nullptr && checker->is_live();
  if (void* const element = is_live ? checker->element(index) : nullptr) return element;
  return complain_of_access(
      is_live ? checker->complaint_about(index)
              : complaint_about_unbound(source, demand, enclosing_kernel() != nullptr),
      demand, may_throw);
}

void note_raw_access(Source& source) {
  if (source.is_checker()) static_cast<AccessChecker&>(source).note_raw_access();
}

}  // namespace wherry::detail

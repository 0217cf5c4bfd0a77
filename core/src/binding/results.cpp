// The part of a binding that only reductions and scans use.

#include <wherry/memory/detail/binding.hpp>

#include "binding/direct_results.hpp"
#include "binding/staging.hpp"
#include "checks/checks.hpp"
#include "tracking/lease.hpp"
#include "transfer/geometry.hpp"
#include "transfer/recorded_copy.hpp"

namespace wherry::detail {

bool Binding::try_to_claim_results() {
  if (results_ == nullptr)
    results_ = std::make_unique<DirectResults>(workunit_.label, result_regions_, result_count_);
  return results_->try_to_claim(queue_);
}

void Binding::deliver_result(const Region& to, const void* packed, const Queue& queue) const {
  Region from = detail::packed(to, Order::right);
  from.data = static_cast<std::byte*>(const_cast<void*>(packed));
  from.memory = Memory::host;
  if (to.memory != Memory::device) return copy(to, from, queue);
  const Subject result{"a result", false, to.bytes(), 0};
  recorded_copy(to, from, queue,
                {result, workunit_.label, Cause::other,
                 "it was made on the host, and its View is in " + memory_space_name(Side::device)});
}

void Binding::keep_result(const Region& result) {
  if (checks_ != nullptr) checks_->excuse(result);
  if (staging_ != nullptr) staging_->keep(result);
  if (results_ == nullptr) return;
  results_->note_written(result);
  if (lease_ == nullptr) results_->accept();
}

}  // namespace wherry::detail

// The part of a binding that only reductions and scans use.

#include <wherry/memory/detail/binding.hpp>

#include "memory/checks/checks.hpp"
#include "memory/direct_results.hpp"
#include "memory/lease.hpp"
#include "memory/recorded_copy.hpp"
#include "memory/staging.hpp"
#include "memory/whereabouts.hpp"

namespace wherry::detail {

void Binding::announce_result(const Region& result) {
  if (!plain_data_needs_a_lease() && !any_is_lending()) return;
  if (results_ == nullptr) results_ = std::make_unique<DirectResults>(workunit_.label);
  results_->add(result);
}

void Binding::deliver_result(const Region& to, const Region& from, const Queue& queue) const {
  if (to.memory != Memory::device) return copy(to, from, queue);
  const Subject result{"a result", false, to.bytes(), 0};
  recorded_copy(to, from, queue,
                {result, workunit_.label, Cause::other,
                 "it was made on the host, and its View is in CudaSpace"});
}

void Binding::keep_result(const Region& result) {
  if (checks_ != nullptr) checks_->excuse(result);
  if (staging_ != nullptr) staging_->keep(result);
  if (results_ == nullptr) return;
  results_->note_written(result);
  if (lease_ == nullptr) results_->accept();
}

}  // namespace wherry::detail

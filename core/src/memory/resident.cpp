#include <algorithm>
#include <wherry/memory/resident.hpp>

#include "memory/last_resort.hpp"
#include "memory/tracking/residents.hpp"
#include "space/runtime.hpp"

namespace wherry {
namespace {

/// Arrays and DualViews track themselves, and pinned and managed memory is current everywhere.
bool needs_tracking(const detail::Source& source) {
  const detail::Region& region = source.shape();
  return source.is_plain() && region.size() > 0 && !is_shared(region.memory) &&
         !is_shared(detail::locate(region.data));
}

}  // namespace

void Resident::keep(std::initializer_list<detail::SourceRef> sources) {
  const auto keeper = detail::Label::of_call("Resident", site_);
  detail::require_host_code(keeper);
  for (const detail::SourceRef& source : sources) kept_.push_back({source, nullptr});
  // One may be a part of another. The whole is taken first, and let go last.
  std::sort(kept_.begin(), kept_.end(), [](const Kept& a, const Kept& b) {
    return a.source->shape().bytes() < b.source->shape().bytes();
  });
  try {
    for (auto kept = kept_.rbegin(); kept != kept_.rend(); ++kept) {
      if (needs_tracking(*kept->source)) kept->storage = begin_residence(*kept->source, keeper);
    }
  } catch (...) {
    for (const Kept& kept : kept_) {
      if (kept.storage != nullptr) detail::drop_keeper(*kept.source, kept.storage);
    }
    throw;
  }
}

Resident::~Resident() {
  detail::release_or_abort(
      "a Resident", [&] { release_for(detail::Label::of_call("the end of Resident", site_)); });
}

void Resident::release(detail::Site site) {
  release_for(detail::Label::of_call("Resident::release", site));
}

void Resident::release_for(const detail::Label& user) {
  if (!detail::kokkos_is_running()) kept_.clear();  // Kokkos::finalize has brought it all home
  if (kept_.empty()) return;
  detail::require_host_code(user);
  std::exception_ptr failure;
  for (auto kept = kept_.begin(); kept != kept_.end();) {
    try {
      if (kept->storage != nullptr) end_residence(*kept->source, kept->storage, user);
      kept = kept_.erase(kept);
    } catch (...) {
      if (!failure) failure = std::current_exception();
      ++kept;
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wherry

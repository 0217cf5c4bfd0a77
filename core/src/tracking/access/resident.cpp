#include <algorithm>
#include <functional>
#include <wherry/memory/resident.hpp>

#include "base/release_or_abort.hpp"
#include "base/text.hpp"
#include "device/runtime.hpp"
#include "tracking/sources/residents.hpp"
#include "tracking/storage.hpp"

namespace wherry {
namespace {

/// Arrays and DualViews track themselves, and pinned and managed memory is current everywhere.
bool needs_tracking(const detail::Source& source) {
  const detail::Region& region = source.shape();
  return source.is_plain() && region.size() > 0 && !is_shared(region.memory) &&
         !is_shared(detail::locate(region.data));
}

/// A vector that was moved from, or swapped with another tracked one, has done no harm.
bool is_resized(const detail::ResidentSource& kept) {
  if (kept.container == nullptr || kept.storage == nullptr || !kept.storage->is_observed())
    return false;
  const detail::SourceRef now = kept.reopen(kept.container);
  const detail::Region& region = now->shape();
  if (region.data == nullptr || region.size() == kept.source->shape().size()) return false;
  return region.data == kept.source->shape().data || !detail::is_under_a_resident(region);
}

}  // namespace

void Resident::keep() {
  const auto resident = Label::of_call("Resident", site_);
  detail::require_host_code(resident);

  // One may be a part of another. The whole is taken first, and let go last.
  std::sort(kept_.begin(), kept_.end(),
            [](const detail::ResidentSource& a, const detail::ResidentSource& b) {
              return a.source->shape().bytes() < b.source->shape().bytes();
            });
  try {
    for (auto kept = kept_.rbegin(); kept != kept_.rend(); ++kept) {
      if (needs_tracking(*kept->source)) kept->storage = begin_resident(*kept->source, resident);
    }
  } catch (...) {
    for (const detail::ResidentSource& kept : kept_) {
      if (kept.storage != nullptr) detail::drop_resident(*kept.source, kept.storage);
    }
    throw;
  }
}

Resident::Resident(Resident&& other) noexcept : site_(other.site_), kept_(std::move(other.kept_)) {
  for (detail::ResidentSource& kept : kept_)
    kept.container = nullptr;  // which may be moving with it
}

Resident::~Resident() {
  detail::release_or_abort("a Resident",
                           [&] { release_for(Label::of_call("the end of Resident", site_)); });
}

void Resident::release(CallSite site) { release_for(Label::of_call("Resident::release", site)); }

/// Throws for all of them at once, having let them go: their memory may have been freed.
void Resident::forget_resized(const Label& user) {
  const auto first = std::stable_partition(kept_.begin(), kept_.end(), std::not_fn(is_resized));
  if (first == kept_.end()) return;
  std::vector<std::string> findings;
  for (auto lost = first; lost != kept_.end(); ++lost) {
    const auto is_the_same = [&](const auto& other) { return other.container == lost->container; };
    if (std::any_of(first, lost, is_the_same)) continue;
    findings.push_back(lost->source->name() + " of the shape " + lost->source->shape().shape() +
                       " was resized to " + lost->reopen(lost->container)->shape().shape());
  }
  for (auto lost = first; lost != kept_.end(); ++lost)
    detail::drop_resident(*lost->source, lost->storage);
  kept_.erase(first, kept_.end());
  throw AccessError(user.describe() + " found that " + detail::listed(findings, "and") +
                    " under the Resident made at " + site_.text() +
                    ", so what a device wrote is lost. Release it before a resize.");
}

void Resident::release_for(const Label& user) {
  const auto has_ended =
      [](const detail::ResidentSource& kept) {  // Kokkos::finalize has brought it home
        return kept.storage == nullptr || kept.storage->is_retired();
      };
  kept_.erase(std::remove_if(kept_.begin(), kept_.end(), has_ended), kept_.end());
  if (kept_.empty()) return;
  detail::require_host_code(user);
  forget_resized(user);
  std::exception_ptr failure;
  for (auto kept = kept_.begin(); kept != kept_.end();) {
    try {
      end_resident(*kept->source, kept->storage, user);
      kept = kept_.erase(kept);
    } catch (...) {
      if (!failure) failure = std::current_exception();
      ++kept;
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wherry

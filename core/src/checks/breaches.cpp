// Finds direct writes to the user's memory under a Resident, by keeping a copy of it as Wherry last
// left it. Only `emulated` starts that copy.

#include "base/text.hpp"
#include "checks/poison.hpp"
#include "tracking/eviction.hpp"
#include "tracking/storage.hpp"
#include "transfer/geometry.hpp"
#include "transfer/recorded_copy.hpp"

namespace wherry::detail {

void Storage::start_watching_home(const Label& user) {
  if (keeper_.empty() || home_ != Side::host || home_as_last_seen_) return;
  // What is being written at this moment is remembered when its writer is done.
  const Boxes at_rest = without(all_of_grid_, boxes_of(parts_being_written(*this)));
  home_as_last_seen_ = buffer_for("the checks of " + shown_name(subject_), shape_.span(),
                                  backend(home_).default_queue(), user);
  remember_home(at_rest);
}

void Storage::remember_home(const Box& box) {
  if (!home_as_last_seen_) return;
  copy(grid_.part_at(box).in(home_as_last_seen_.data(), Memory::host), region_at(box, home_),
       backend(home_).default_queue());
}

void Storage::remember_home(const Boxes& boxes) {
  for (const Box& box : boxes) remember_home(box);
}

bool Storage::is_watched() {
  const std::lock_guard lock(mutex_);
  return static_cast<bool>(home_as_last_seen_);
}

/// Zeroing an accumulator that was zero when it went stale would otherwise change nothing here. A
/// direct read gives NaN, too.
void Storage::poison_stale_home(const Boxes& boxes) {
  const Poison poison = Poison::fresh();
  const Boxes results = boxes_of(parts_being_written(*this));
  for (const Patch& patch : validity_.stale(without(boxes, results), home_)) {
    poison.fill(region_at(patch.box, home_));
    remember_home(patch.box);
  }
}

void Storage::watch_write(Claim& claim, Side side, Written written) {
  if (side == home_ && !std::exchange(claim.is_writing, true)) ++writers_at_home_;
  claim.has_unseen_writes = side == home_;
  if (written == Written::about_to || !home_as_last_seen_) return;
  side == home_ ? remember_home(boxes_of(claim)) : poison_stale_home(boxes_of(claim));
  claim.has_unseen_writes = false;
}

void Storage::release(Claim& claim) noexcept {
  if (!claim.is_writing) return;
  const std::lock_guard lock(mutex_);
  claim.is_writing = false;
  --writers_at_home_;
  if (!std::exchange(claim.has_unseen_writes, false) || !home_as_last_seen_) return;
  try {  // the call failed, or the watch began after its last `record`
    remember_home(boxes_of(claim));
  } catch (...) {
    home_as_last_seen_ = Buffer();  // better to start anew than to accuse falsely
  }
}

void Storage::check_home(const Boxes& boxes, const Label& user) {
  if (!home_as_last_seen_ || writers_at_home_ > 0) return;
  for (const Box& box : boxes) {
    const Region now = region_at(box, home_);
    const std::byte* changed =
        first_difference(now, grid_.part_at(box).in(home_as_last_seen_.data(), Memory::host));
    if (changed == nullptr) continue;

    // It is reported once. Where the host was current, the write takes effect.
    const Index index = index_at(shape_, changed - shape_.data);
    mark_written(boxes, home_, std::make_shared<const Writer>(Writer{"written behind a Resident"}),
                 Written::part);
    remember_home(boxes);
    throw AccessError(user.describe() + " found that element " +
                      tuple_text(index.data(), shape_.rank) + " of " + shown_name(subject_) +
                      " was written directly while " + keeper_ +
                      " tracks it, which a device would miss. Write it through wherry::host_write, "
                      "or release the Resident first.");
  }
}

}  // namespace wherry::detail

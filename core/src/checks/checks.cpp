#include "checks/checks.hpp"

#include <algorithm>
#include <cstring>
#include <wherry/memory/detail/checking.hpp>
#include <wherry/memory/detail/copy.hpp>

#include "tracking/eviction.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

std::mutex running_mutex;

std::vector<Checks*>& running() {
  static auto* const all = new std::vector<Checks*>;
  return *all;
}

Region bound_region(const Slot& slot) {
  return pointed_at(*slot.handle, slot.lengths, *slot.demand, *slot.region);
}

}  // namespace

std::unique_ptr<Checks> Checks::for_launch(const Label& label, const Queue& queue,
                                           const Slot* begin, const Slot* end, bool may_not_write) {
  const bool is_emulated = queue.space == Space::emulated;
  const auto checks_bounds = [](const Slot& slot) { return slot.demand->checks_bounds; };
  // Nobody would be there to read a graph's faults.
  if (!is_emulated && (std::none_of(begin, end, checks_bounds) || is_capturing(queue)))
    return nullptr;
  auto checks = std::make_unique<Checks>(label, queue);
  is_emulated ? checks->start_checkers(begin, end, may_not_write)
              : checks->start_bounds(begin, end);
  return checks;
}

Checks::Checks(const Label& label, const Queue& queue) : label_(label), queue_(queue) {
  const std::lock_guard lock(running_mutex);
  running().push_back(this);
}

Checks::~Checks() {
  for (const SourceRef& checker : checkers_) checker_in(checker).end();
  const std::lock_guard lock(running_mutex);
  running().erase(std::find(running().begin(), running().end(), this));
}

Checks* Checks::of(const Label* kernel) {
  const std::lock_guard lock(running_mutex);
  const auto found = std::find_if(running().begin(), running().end(),
                                  [&](const Checks* each) { return &each->label_ == kernel; });
  return found != running().end() ? *found : nullptr;
}

void Checks::start_checkers(const Slot* begin, const Slot* end, bool may_not_write) {
  const Poison poison = Poison::fresh();
  std::vector<std::pair<const Slot*, AccessChecker*>> pairs;
  for (const Slot* slot = begin; slot != end; ++slot) {
    if (slot->demand->elementwise) continue;  // a map's own loop is in range, and writes all
    const auto twin = std::find_if(pairs.begin(), pairs.end(),
                                   [&](const auto& pair) { return pair.second->serves(*slot); });
    if (twin != pairs.end()) {
      pairs.emplace_back(slot, twin->second);
      continue;
    }
    AccessChecker& checker = checker_in(
        checkers_.emplace_back(SourceRef(new AccessChecker(*slot, bound_region(*slot), label_))));
    pairs.emplace_back(slot, &checker);

    // Memory alone cannot tell through which of two overlapping accessors a write went.
    bool others_read = false;
    bool others_write = false;
    for (const Slot* other = begin; other != end; ++other) {
      if (checker.serves(*other) || !overlap(bound_region(*other), checker.shape())) continue;
      others_read |= other->demand->access != Access::overwrite;
      others_write |= other->demand->access != Access::in;
    }
    const Access access = slot->demand->access;
    if (slot->demand->home != Home::none && slot->region->memory == Memory::host &&
        slot->writes() && slot->handle->data != slot->region->data && slot->region->size() > 0) {
      checker_in(checkers_.emplace_back(SourceRef(new AccessChecker(*slot, *slot->region, label_))))
          .expect_no_other_way();
    }
    if (checker.shape().size() == 0 || overlaps_itself(checker.shape())) continue;
    if (access == Access::in && !others_write) checker.expect_no_writes();
    if (access == Access::overwrite && !others_read && !may_not_write) {
      checker.expect_all_writes(poison, !others_write);
    }
  }

  for (const SourceRef& checker : checkers_) checker_in(checker).arm();
  for (const auto& [slot, checker] : pairs) {
    checker->add_owner();  // which the accessor drops
    slot->handle->source = checker;
  }
}

Region Checks::faults_at(std::byte* data, Memory memory) const {
  return {data, memory, 1, 1, {static_cast<std::int64_t>(faults_on_host_.size())}, {1}};
}

void Checks::start_bounds(const Slot* begin, const Slot* end) {
  std::int64_t bytes = 0;
  for (const Slot* slot = begin; slot != end; ++slot) {
    if (!slot->demand->checks_bounds) continue;
    bounded_.push_back({slot, bytes});
    const std::size_t room = sizeof(Fault) + slot->demand->alignment + slot->region->element_size;
    bytes += static_cast<std::int64_t>((room / alignof(Fault) + 1) * alignof(Fault));
  }
  faults_on_host_.resize(bytes);
  faults_.emplace(scoped_buffer_for("the bounds checks", bytes, queue_, label_));
  fill_zero(faults_at(faults_->data(), own_memory(side_of(queue_.space))), queue_);
  for (const auto& [slot, offset] : bounded_) {
    static_cast<const CheckedHandle*>(slot->handle)->fault =
        reinterpret_cast<Fault*>(faults_->data() + offset);
  }
}

void Checks::expect_write(const Region& region) {
  for (const SourceRef& checker : checkers_) {
    if (overlap(checker->shape(), region)) checker_in(checker).expect_write();
  }
}

void* Checks::report_later(const std::string& complaint, std::int64_t element_size,
                           std::size_t alignment) {
  const std::lock_guard lock(mutex_);
  if (!complaint_) complaint_ = complaint;
  std::size_t room = element_size + alignment;
  if (sinks_.empty() || sinks_.back().size() < room) sinks_.emplace_back(room);
  void* sink = sinks_.back().data();
  return std::align(alignment, element_size, sink, room);
}

std::optional<std::string> Checks::first_complaint() {
  if (complaint_) return complaint_;
  if (faults_) {
    copy(faults_at(faults_on_host_.data(), Memory::host),
         faults_at(faults_->data(), own_memory(side_of(queue_.space))), queue_);
  }
  for (const auto& [slot, offset] : bounded_) {
    Fault fault{};
    std::memcpy(&fault, faults_on_host_.data() + offset, sizeof fault);
    if (fault.is_taken != 0)
      return out_of_range(*slot->source, *slot->demand, *slot->region, fault.index);
  }
  for (const SourceRef& checker : checkers_) {
    if (auto complaint = checker_in(checker).complaint()) return complaint;
  }
  return std::nullopt;
}

void Checks::conclude(bool succeeded) {
  const auto restore = [&] {
    for (const SourceRef& checker : checkers_) checker_in(checker).restore();
  };
  if (!succeeded) return restore();
  try {
    if (const auto complaint = first_complaint())
      throw AccessError(label_.describe() + ' ' + *complaint);
  } catch (...) {
    restore();
    throw;
  }
}

}  // namespace wherry::detail

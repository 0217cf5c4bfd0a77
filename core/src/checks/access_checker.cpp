#include "checks/access_checker.hpp"

#include <cstring>
#include <memory>
#include <wherry/memory/detail/checking.hpp>

#include "base/text.hpp"
#include "checks/unwritten.hpp"
#include "tracking/eviction.hpp"
#include "tracking/sources/demand_text.hpp"

namespace wherry::detail {
namespace {

/// Calls `visit(element, number)` in the order of memory, until it returns false.
template <class Visit>
void for_each_element(const Region& region, const Visit& visit) {
  std::int64_t number = 0;
  for_each_run(
      region, region, [&](std::byte* first, const std::byte* /*same*/, std::int64_t bytes) {
        for (std::byte* element = first; element != first + bytes; element += region.element_size) {
          if (!visit(element, number++)) return false;
        }
        return true;
      });
}

std::int64_t offset_of(const Region& region, const std::int64_t* index) {
  std::int64_t offset = 0;
  for (int d = 0; d < region.rank; ++d) offset += index[d] * region.strides[d];
  return offset;
}

bool is_aligned_to_words(const Demand& demand) {
  return demand.alignment % Poison::word_bytes == 0;
}

void copy_on_this_thread(const Region& to, const Region& from) {
  const StridedCopy plan = plan_copy(to, from, to);
  copy_part_on_host(plan, 0, plan.bytes());
}

}  // namespace

AccessChecker::AccessChecker(const Slot& slot, const Region& bound, const Label& user)
    : Source(bound, "an accessor of a launch that has ended", Places::checker),
      original_(*slot.source),
      demand_(*slot.demand),
      user_(user),
      is_in_place_(bound.data == slot.region->data),
      packed_(packed(bound, Order::any)) {}

bool AccessChecker::serves(const Slot& slot) const {
  return slot.source == &original_ && slot.demand == &demand_ && slot.handle->data == shape().data;
}

void AccessChecker::end() noexcept {
  is_live_ = false;
  saved_ = Buffer();
  indexed_ = Buffer();
}

Buffer AccessChecker::host_buffer(std::int64_t bytes) const {
  return buffer_for("the checks of " + original_.name(), bytes, backend(Side::host).default_queue(),
                    user_);
}

std::atomic<bool>* AccessChecker::indexed() const {
  return reinterpret_cast<std::atomic<bool>*>(indexed_.data());
}

Region AccessChecker::saved() const {
  Region region = packed_;
  region.data = saved_.data();
  return region;
}

void AccessChecker::save() {
  saved_ = host_buffer(shape().bytes());
  copy_on_this_thread(saved(), shape());
}

void AccessChecker::expect_no_writes() {
  save();
  is_read_only_ = true;
}

void AccessChecker::expect_no_other_way() {
  expect_no_writes();
  is_original_ = true;
}

void AccessChecker::expect_all_writes(const Poison& poison, bool is_only_writer) {
  if (is_in_place_) save();
  if (is_only_writer && notes_indexing(demand_.element_size, demand_.clear_padding != nullptr)) {
    indexed_ = host_buffer(shape().size());
    std::uninitialized_fill_n(indexed(), shape().size(), false);
  }
  poison_ = is_aligned_to_words(demand_) ? poison : poison.without_nans();
}

void AccessChecker::arm() noexcept {
  if (poison_) poison_->fill(shape());
}

void AccessChecker::expect_write() {
  is_read_only_ = false;
  note_raw_access();
}

void* AccessChecker::element(const std::int64_t* index) {
  const Region& region = shape();
  for (int d = 0; d < region.rank; ++d) {
    if (index[d] < 0 || index[d] >= region.extents[d]) return nullptr;
  }
  if (indexed_) indexed()[offset_of(packed_, index)].store(true, std::memory_order_relaxed);
  return region.data + offset_of(region, index) * region.element_size;
}

std::optional<std::int64_t> AccessChecker::first_unwritten(const Poison& poison) const {
  const bool trusts_indexing = indexed_ && sees_every_access_;
  UnwrittenSearch search(poison, demand_);
  for_each_element(shape(), [&](const std::byte* element, std::int64_t number) {
    return search.look_at(element, number, trusts_indexing && !indexed()[number]);
  });
  return search.found();
}

std::string AccessChecker::name_and_type() const {
  return describe(original_, demand_, shape().bytes());
}

std::string AccessChecker::complaint_about(const std::int64_t* bad_index) const {
  return out_of_range(original_, demand_, shape(), bad_index);
}

std::optional<std::string> AccessChecker::complaint() const {
  const auto element_text = [&](std::int64_t byte) {
    return "element " + tuple_text(index_at(packed_, byte).data(), demand_.rank) + " of " +
           name_and_type();
  };
  if (const std::byte* changed = is_read_only_ ? first_difference(saved(), shape()) : nullptr) {
    return "wrote " + element_text(changed - saved_.data()) +
           (is_original_ ? " through a pointer or a reference, which a device cannot follow to the "
                           "View's copy. Index the View instead."
                         : ", which would never be copied back from a device. Use InOut.");
  }
  if (const std::optional<std::int64_t> number =
          poison_ ? first_unwritten(*poison_) : std::nullopt) {
    return "left " + element_text(*number * shape().element_size) +
           " unwritten, wholly or in part, or read it before writing it, so a device would bring "
           "back garbage. Write every element first, or use InOut, "
           "or pass a subview of the part that is written.";
  }
  return std::nullopt;
}

void AccessChecker::restore() noexcept {
  if (!saved_ || !is_in_place_ || !(is_read_only_ || poison_)) return;
  const std::int64_t size = shape().element_size;
  const std::int64_t step = is_aligned_to_words(demand_) ? Poison::word_bytes : size;
  for_each_element(shape(), [&](std::byte* element, std::int64_t number) {
    for (std::int64_t at = 0; at < size; at += step) {
      const std::byte* before = saved_.data() + number * size + at;
      const bool goes_back = poison_ ? poison_->is_in(element + at, step)
                                     : std::memcmp(element + at, before, step) != 0;
      if (goes_back) std::memcpy(element + at, before, step);
    }
    return true;
  });
}

std::string out_of_range(const Source& source, const Demand& demand, const Region& shape,
                         const std::int64_t* index) {
  return "used the index " + tuple_text(index, demand.rank) + " on " +
         describe(source, demand, shape.bytes()) + ", whose shape is " + shape.shape() + ".";
}

}  // namespace wherry::detail

#include "tracking/sources/array_source.hpp"

#include <wherry/memory/detail/array_storage.hpp>

#include "base/text.hpp"
#include "tracking/lease.hpp"
#include "tracking/location.hpp"
#include "tracking/storage.hpp"
#include "transfer/copy.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

/// Shared by all copies of an Array and of its accessors, which is how they follow a resize.
class WholeArray final : public ArraySource {
 public:
  WholeArray(std::string label, const Region& shape, Order order)
      : ArraySource(shape),
        label_(std::move(label)),
        rank_(shape.rank),
        dimensions_(fastest_first(shape, order)) {
    if (shape.size() > 0) storage_ = std::make_shared<Storage>(*this, shape);
  }

  struct Unallocated {};
  WholeArray(Unallocated /*tag*/, std::string label, const Region& shape, Order order)
      : ArraySource(emptied(shape)),
        label_(std::move(label)),
        rank_(shape.rank),
        dimensions_(fastest_first(shape, order == Order::any ? Order::right : order)),
        is_allocated_(false) {}

  std::string label() const override { return label_; }
  bool is_allocated() const override { return is_allocated_; }

  void locate(Claim& claim) const override {
    if (storage_ != nullptr && storage_->is_lost()) {
      throw Error("the values of " + name() +
                  " ended with an earlier Kokkos::finalize. Make the Array, or the solver that "
                  "holds it, anew.");
    }
    claim.storage = storage_;
    claim.part.offset = 0;
    claim.part.shape = shape();
  }

  bool has_extents(const std::int64_t* extents) const {
    return is_allocated_ && std::equal(extents, extents + rank_, shape().extents);
  }

  struct Contents {
    Region shape;
    std::shared_ptr<Storage> storage;
  };

  /// The caller has claimed all of the Array.
  Contents resized(const std::int64_t* extents, const Label& user) const {
    Region new_shape = make_region(shape().element_size, rank_, extents, Order::right);
    std::int64_t stride = 1;
    for (int n = 0; n < new_shape.rank; stride *= extents[dimensions_[n++]]) {
      new_shape.strides[dimensions_[n]] = stride;
    }
    if (new_shape.size() == 0) return {new_shape, nullptr};
    return {new_shape, storage_ == nullptr ? std::make_shared<Storage>(*this, new_shape)
                                           : storage_->resized(*this, new_shape, user)};
  }

  void take(Contents&& contents) noexcept {
    if (storage_ != nullptr) storage_->note_outgrown();
    storage_ = std::move(contents.storage);
    ++resizes_;
    last_write = {};
    reshape(contents.shape);
    is_allocated_ = true;
  }

 private:
  static Region emptied(Region shape) {
    shape.make_empty();
    return shape;
  }

  std::string label_;
  int rank_;  // that of the type, which an empty shape of rank 0 cannot have
  std::array<int, max_rank> dimensions_;  // the fastest first
  bool is_allocated_ = true;
};

using Cuts = std::array<Cut, max_rank>;

Part part_of(const Region& whole, const Cuts& cuts) {
  Part part{0, {nullptr, Memory::host, 0, whole.element_size, {}, {}}};
  for (int d = 0; d < whole.rank; ++d) {
    part.offset += cuts[d].begin * whole.strides[d] * whole.element_size;
    if (!cuts[d].keeps_dimension) continue;
    part.shape.extents[part.shape.rank] = cuts[d].end - cuts[d].begin;
    part.shape.strides[part.shape.rank++] = whole.strides[d];
  }
  return part;
}

/// The first dimension in which the cuts reach beyond the shape, or -1.
int dimension_beyond(const Region& whole, const Cuts& cuts) {
  for (int d = 0; d < whole.rank; ++d) {
    if (cuts[d].end > whole.extents[d]) return d;
  }
  return -1;
}

/// A box of an Array's indices. It keeps to those indices when the Array is resized.
class Subview final : public ArraySource {
 public:
  Subview(SourceRef whole, const Cuts& cuts)
      : ArraySource(as_array(*whole), part_of(whole->shape(), cuts),
                    dimension_beyond(whole->shape(), cuts) < 0),
        share_(std::move(whole)),
        cuts_(cuts) {}

  std::string label() const override { return whole_.label(); }
  bool is_allocated() const override { return whole_.is_allocated(); }

  void locate(Claim& claim) const override {
    const Region& now = whole_.shape();
    claim.part = part_of(now, cuts_);
    if (claim.part.shape.size() == 0) return;
    if (const int d = dimension_beyond(now, cuts_); d >= 0) {
      throw ShapeError("a subview of " + name() + " reaches index " +
                       std::to_string(cuts_[d].end - 1) + " in dimension " + std::to_string(d) +
                       ", but the Array has been resized to " + now.shape() +
                       ". Take the subview again.");
    }
    const Part part = claim.part;
    whole_.locate(claim);
    claim.part = part;
  }

  SourceRef cut_again(const Cuts& further) const {
    Cuts cuts = cuts_;
    const Cut* next = further.data();
    for (int d = 0; d < whole_.shape().rank; ++d) {
      if (!cuts[d].keeps_dimension) continue;
      cuts[d] = {cuts_[d].begin + next->begin, cuts_[d].begin + next->end, next->keeps_dimension};
      ++next;
    }
    return SourceRef(new Subview(share_, cuts));
  }

 private:
  SourceRef share_;  // of the whole
  Cuts cuts_;
};

void copy_values_on(Side side, Source& to, Source& from, const Label& user) {
  const Queue queue = backend(side).default_queue();
  // Another side must not take itself for current while a guard can still write.
  Lease lease(user, queue, side == Side::host ? Hold::read : Hold::call);
  lease.add(from, Access::in);
  lease.add(to, Access::overwrite);
  lease.open();
  copy(lease.region(1), lease.region(0), queue);
  lease.finish(Written::all);
}

/// Copies on the side to which the least has to move, or else on the host.
void copy_values(Source& to, Source& from, const Label& user) {
  const Side side = nearest_side(from, Side::host);
  try {
    if (side != Side::host) return copy_values_on(side, to, from, user);
  } catch (const OutOfMemory&) {
    // The host has more room.
  } catch (const GuardConflict&) {
    // On the host, its writes can be seen.
  }
  copy_values_on(Side::host, to, from, user);
}

/// Why an Array cannot have these strides, or null.
const char* fault_in_strides(const Region& shape) {
  std::int64_t room = (std::int64_t{1} << 60) / shape.element_size;
  for (int d = 0; d < shape.rank; ++d) {
    if (shape.strides[d] < 0) return "one is negative";
    const std::int64_t extent = std::max<std::int64_t>(shape.extents[d], 1);
    if (shape.strides[d] > room / extent) return "that is too large to address";
    room -= shape.strides[d] * (extent - 1);
  }
  return overlaps_itself(shape) ? "its elements would overlap" : nullptr;
}

}  // namespace

SourceRef make_unallocated_array(const std::string& label, std::int64_t element_size, int rank,
                                 Order order) {
  return SourceRef(new WholeArray(WholeArray::Unallocated{}, label,
                                  {nullptr, Memory::host, rank, element_size, {}, {}}, order));
}

void require_own_strides(const char* what, const std::string& label, const Region& shape) {
  if (const char* fault = fault_in_strides(shape)) {
    throw ShapeError(what + (' ' + in_quotes(label)) + " cannot have the shape " + shape.shape() +
                     " with the strides " + tuple_text(shape.strides, shape.rank) + ", since " +
                     fault + ".");
  }
}

SourceRef make_array(const std::string& label, const Region& shape, Order order) {
  require_own_strides("the Array", label, shape);
  return SourceRef(new WholeArray(label, shape, order));
}

SourceRef make_array(const std::string& label, const Region& shape, Order order, Source& values,
                     CallSite site) {
  const Label user = Label::of_call("the copy into an Array", site);
  require_host_code(user);
  SourceRef array = make_array(label, shape, order);
  if (shape.size() > 0 && values.shape().size() > 0) copy_values(*array, values, user);
  return array;
}

SourceRef make_subview(const SourceRef& array, const Cut* given) {
  const Region& shape = array->shape();
  Cuts cuts{};
  for (int d = 0; d < shape.rank; ++d) {
    Cut& cut = cuts[d] = given[d];
    if (cut.end == Cut::to_the_end) cut.end = shape.extents[d];
    if (cut.begin >= 0 && cut.begin <= cut.end && cut.end <= shape.extents[d]) continue;
    const std::string asked = cut.keeps_dimension ? "the range from " + std::to_string(cut.begin) +
                                                        " to " + std::to_string(cut.end)
                                                  : "the index " + std::to_string(cut.begin);
    throw ShapeError("a subview asks for " + asked + " in dimension " + std::to_string(d) + " of " +
                     array->name() + ", whose shape is " + shape.shape() + ".");
  }
  const auto* parent = dynamic_cast<const Subview*>(array.get());
  return parent != nullptr ? parent->cut_again(cuts) : SourceRef(new Subview(array, cuts));
}

void resize_arrays(const SourceRef* arrays, int count, const std::int64_t* extents) {
  const Label user = Label::of_call("resize");
  // The first resize does what a constructor does, and so needs no Kokkos.
  const bool has_values = std::any_of(arrays, arrays + count,
                                      [](const SourceRef& each) { return each->is_allocated(); });
  if (has_values) require_host_code(user);
  std::vector<WholeArray*> changing;
  for (const SourceRef* array = arrays; array != arrays + count; ++array) {
    auto* whole = dynamic_cast<WholeArray*>(array->get());
    if (whole == nullptr) {
      throw ShapeError("a subview of " + (*array)->name() +
                       " cannot be resized. Resize the Array itself.");
    }
    if (!whole->has_extents(extents)) changing.push_back(whole);
  }
  if (changing.empty()) return;

  Lease lease(user, backend(Side::host).default_queue());
  if (has_values) {
    for (WholeArray* array : changing) lease.add(*array, Access::inout);
    lease.claim_exclusively();
  }
  std::vector<WholeArray::Contents> contents;
  contents.reserve(changing.size());
  for (const WholeArray* array : changing) contents.push_back(array->resized(extents, user));
  for (std::size_t i = 0; i < changing.size(); ++i) changing[i]->take(std::move(contents[i]));
}

}  // namespace wherry::detail

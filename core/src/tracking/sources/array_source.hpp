#pragma once

#include "tracking/claims.hpp"

namespace wherry::detail {

/// The source behind an `Array`, or behind a subview of one.
class ArraySource : public Source {
 public:
  /// Sets the claim's storage and its part. An empty array has no storage, and neither has a pinned
  /// View, whose part then gives its address.
  virtual void locate(Claim& claim) const = 0;

  /// The storage in which `shape` and `offset` give the elements. Null if there are none, and for a
  /// subview that is older than the last resize or reaches beyond it.
  Storage* storage() const { return resizes_ == whole_.resizes_ ? whole_.storage_.get() : nullptr; }
  bool is_whole() const { return &whole_ == this; }
  bool was_resized() const { return resizes_ > 0; }
  std::int64_t offset() const { return offset_; }

  /// Who last wrote all of it in place, and the version of the storage after that.
  mutable std::pair<std::size_t, std::uint64_t> last_write{};

 protected:
  explicit ArraySource(const Region& shape, const char* kind = "an unnamed Array")
      : Source(shape, kind, Places::tracked), whole_(*this) {}
  ArraySource(const ArraySource& whole, const Part& part, bool is_within,
              const char* kind = "an unnamed Array")
      : Source(part.shape, kind, Places::tracked),
        whole_(whole),
        offset_(part.offset),
        resizes_(is_within && part.shape.size() > 0 ? whole.resizes_ : -1) {}

  const ArraySource& whole_;
  std::int64_t offset_ = 0;
  std::int64_t resizes_ = 0;
  std::shared_ptr<Storage> storage_;  // only of the whole
};

inline const ArraySource& as_array(const Source& source) {
  return static_cast<const ArraySource&>(source);
}

/// As a claim would name it, for borrowed data and for an Array that has `storage`.
inline Part part_in_place(const Source& source) {
  return {source.is_tracked() ? as_array(source).offset()
                              : reinterpret_cast<std::intptr_t>(source.shape().data),
          source.shape()};
}

/// Throws a `ShapeError` unless tracked data, as in "the Array", can have these strides.
void require_own_strides(const char* what, const std::string& label, const Region& shape);

}  // namespace wherry::detail

#pragma once

#include <atomic>
#include <string>
#include <utility>
#include <wherry/diagnostics/label.hpp>
#include <wherry/memory/detail/region.hpp>

namespace wherry::detail {

/// What a call does to a source. One that is about to write, or that failed, may change a part.
enum class Written { nothing, about_to, part, all };

/// As a type of its own it cannot alias the data of a loop, so the compiler loads it only once.
enum class Address : std::uintptr_t {};

class ViewAllocation;

/// The data behind an accessor, shared by its copies. This base class is borrowed memory.
class Source {
 public:
  enum class Places { one, dual, tracked, checker };

  Source(const Region& region, const char* kind, Places places = Places::one)
      : region_(region), kind_(kind), places_(places) {}

  /// Has `describe(region)` fill the region in where it will stay.
  template <class Describe>
  Source(const char* kind, const Describe& describe) : kind_(kind) {
    describe(region_);
  }

  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  static void* operator new(std::size_t bytes);  // NOLINT(misc-new-delete-overloads)
  static void operator delete(void* block, std::size_t bytes) noexcept;

  /// Gives the extents and strides. Its address is that of plain sources only.
  const Region& shape() const { return region_; }

  /// The label, or nothing.
  virtual std::string label() const { return {}; }

  /// False for what a default constructor leaves, whose type may still state extents.
  virtual bool is_allocated() const { return region_.data != nullptr || region_.size() > 0; }

  /// Whether it is a View whose type names no memory space, which a build with a device keeps
  /// there.
  virtual bool is_in_default_space() const { return false; }

  /// What it is a part of, if it comes from a `wherry::kokkos::View`.
  virtual ViewAllocation* allocation() { return nullptr; }

  /// For messages: the label in quotes, or what kind of thing this is.
  std::string name() const;

  /// Whether the elements are in just the place that `shape` gives.
  bool is_plain() const { return places_ == Places::one; }
  bool is_dual() const { return places_ == Places::dual; }
  bool is_checker() const { return places_ == Places::checker; }

  /// Whether it is an Array, or a part of one.
  bool is_tracked() const { return places_ == Places::tracked; }

  void add_owner() noexcept { owners_.fetch_add(1, std::memory_order_relaxed); }
  void drop_owner() noexcept {
    // A sole owner races with nobody, and skips the slow atomic step.
    if (owners_.load(std::memory_order_acquire) == 1 ||
        owners_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      destroy();
  }
  int owner_count() const noexcept { return owners_.load(std::memory_order_relaxed); }

  /// Where host code may read, and write, a `ViewAllocation` without asking. Otherwise 0.
  Address host_starts[2] = {};

 protected:
  void reshape(const Region& region) { region_ = region; }

 private:
  void destroy() noexcept;

  Region region_;
  const char* kind_;
  Places places_ = Places::one;
  std::atomic<int> owners_{1};
};

/// One share of a source.
class SourceRef {
 public:
  SourceRef() = default;
  explicit SourceRef(Source* adopted) : source_(adopted) {}
  SourceRef(const SourceRef& other) : source_(other.source_) {
    if (source_ != nullptr) source_->add_owner();
  }
  SourceRef(SourceRef&& other) noexcept : source_(other.detach()) {}
  SourceRef& operator=(SourceRef other) noexcept {
    std::swap(source_, other.source_);
    return *this;
  }
  ~SourceRef() {
    if (source_ != nullptr) source_->drop_owner();
  }

  Source* get() const { return source_; }
  Source* operator->() const { return source_; }
  Source& operator*() const { return *source_; }
  Source* detach() noexcept { return std::exchange(source_, nullptr); }

 private:
  Source* source_ = nullptr;
};

/// Borrows packed memory of any kind.
SourceRef borrow_pointer(const void* data, std::int64_t element_size, int rank,
                         const std::int64_t* extents, Order order);

SourceRef empty_source(std::int64_t element_size, int rank);

/// Another share of `source`, or an empty source for an accessor or an Array that has none.
inline SourceRef share_or_empty(Source* source, std::int64_t element_size, int rank) {
  if (source == nullptr) return empty_source(element_size, rank);
  source->add_owner();
  return SourceRef(source);
}

/// Throws a `ShapeError` that names both unless they have one shape.
void require_same_shape(const Label& label, const Source& destination, const Source& source);

/// Throws a `ShapeError` unless the source has each of the nonzero `stated` extents.
void require_extents(const Source& source, const std::int64_t* stated);

}  // namespace wherry::detail

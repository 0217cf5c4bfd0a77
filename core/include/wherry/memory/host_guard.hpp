#pragma once

#include <wherry/memory/accessors.hpp>
#include <wherry/memory/detail/guard.hpp>

namespace wherry {

/// @addtogroup accessors
/// @{

/// Gives host code access to a source's elements, for as long as the guard lives.
///
/// host_read() and host_write() return one. While it lives, any call that would change its elements
/// throws AccessError. If the guard can write, so does a launch or another guard that would read
/// them. Other parts of the same data stay available.
///
/// A guard can be moved but not copied. Do not use it after `Kokkos::finalize`.
/// @tparam Data The data type in Kokkos's notation. Its elements are const if the guard only reads.
/// @par Example
/// @snippet core_test.cpp host_write
template <class Data>
class HostGuard {
  using Value = typename detail::DataTraits<Data>::element;
  static constexpr bool writes = !detail::is_const_data<Data>;

 public:
  /// The element type, which is const if the guard only reads.
  using value_type = std::conditional_t<writes, Value, const Value>;
  /// The element type without const.
  using non_const_value_type = Value;
  /// The type that view() returns.
  using view_type =
      Kokkos::View<Data, Kokkos::LayoutStride, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
  /// The number of dimensions. Both `rank` and `rank()` work.
  static constexpr std::integral_constant<std::size_t, detail::DataTraits<Data>::rank> rank{};

  /// @cond
  /// Use `host_read` or `host_write`.
  HostGuard(detail::SourceRef source, CallSite site)
      : guard_(std::move(source), writes, alignof(Value), site),
        data_(reinterpret_cast<value_type*>(guard_.region().data)) {
    shape_.take(guard_.region());
  }
  /// @endcond

  /// Returns the element at the given indices.
  /// @param index One integer for each dimension.
  /// @throws AccessError if an index is out of range or the guard was released, but only in a build
  ///   with `WHERRY_CHECK_BOUNDS`.
  template <class... Index>
  value_type& operator()(Index... index) const {
    if constexpr (detail::checks_bounds) {
      const std::int64_t all[] = {static_cast<std::int64_t>(index)..., 0};
      if (data_ == nullptr || !shape_.contains(index...)) guard_.refuse_index(all);
    }
    return data_[shape_.offset(index...)];
  }

  /// Returns the element at `index` of one-dimensional data.
  template <class Index>
  value_type& operator[](Index index) const {
    return (*this)(index);
  }

  /// Returns a pointer to the first element. It is valid only while the guard lives.
  value_type* data() const { return data_; }
  /// @{

  /// Returns the extent of dimension `d`.
  std::size_t extent(std::size_t d) const { return shape_.extent(d); }
  int extent_int(std::size_t d) const { return static_cast<int>(shape_.extent(d)); }
  /// @}
  /// Returns the stride of dimension `d`, in elements.
  std::size_t stride(std::size_t d) const { return shape_.stride(d); }
  /// Returns the number of elements.
  std::size_t size() const { return shape_.size(); }

  /// Returns a host `Kokkos::View` of the elements. It is valid only while the guard lives.
  view_type view() const { return view_type(data_, shape_.layout()); }

  /// Ends the guard before its destructor does.
  /// @throws Error if copying the values back to a borrowed device View fails. The destructor would
  ///   print the message and abort instead.
  void release() {
    guard_.release();
    data_ = nullptr;
  }

 private:
  detail::Guard guard_;
  value_type* data_;
  detail::Shape<Data, Kokkos::LayoutStride> shape_;
};

namespace detail {

template <class Accessor>
HostGuard<typename Accessor::data_type> guard_for(const Accessor& accessor, CallSite site) {
  return {TraitsOf<Accessor>::open(accessor), site};
}

}  // namespace detail

/// Lets the host read a source's current values.
///
/// Wherry copies to the host only what is out of date there.
/// @param from Any source, in any memory.
/// @param site The call site. Leave it out.
/// @return A HostGuard with const elements.
/// @throws AccessError if a guard from host_write() holds some of the same elements.
/// @throws Error if it is called inside a kernel or in the body of a Graph.
/// @par Example
/// @snippet core_test.cpp host_read
template <class From, detail::IfOneSource<From> = 0>
[[nodiscard]] auto host_read(From&& from, CallSite site = CallSite::here()) {
  return detail::guard_for(wherry::in(std::forward<From>(from)), site);
}

/// Lets the host read the row-major data at a pointer.
/// @param data A pointer to host or device memory.
/// @param first,rest The extents.
template <class T, class... Rest>
[[nodiscard]] auto host_read(T* data, FirstExtent first, Rest... rest) {
  return detail::guard_for(wherry::in(data, first.extent, rest...), first.site);
}

/// Lets the host read and write a source's elements.
///
/// The guard starts with the current values, and every later use of the source sees its writes.
/// @param from Any source that is not const, in any memory.
/// @param site The call site. Leave it out.
/// @return A HostGuard.
/// @throws AccessError if another guard holds some of the same elements.
/// @throws Error if it is called inside a kernel or in the body of a Graph.
/// @par Example
/// @snippet core_test.cpp host_write
template <class From, detail::IfOneSource<From> = 0>
[[nodiscard]] auto host_write(From&& from, CallSite site = CallSite::here()) {
  return detail::guard_for(wherry::inout(std::forward<From>(from)), site);
}

/// Lets the host read and write the row-major data at a pointer.
/// @param data A pointer to host or device memory.
/// @param first,rest The extents.
template <class T, class... Rest>
[[nodiscard]] auto host_write(T* data, FirstExtent first, Rest... rest) {
  return detail::guard_for(wherry::inout(data, first.extent, rest...), first.site);
}

/// @}

}  // namespace wherry

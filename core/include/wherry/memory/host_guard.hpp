#pragma once

#include <wherry/memory/accessors.hpp>
#include <wherry/memory/detail/guard.hpp>

namespace wherry {

/// A source's elements, current on the host for as long as this lives. It indexes like a View.
/// While it does, a call that would change them throws, and so does one that would read them if
/// the guard writes. `Data` is const for a guard that only reads.
template <class Data>
class HostGuard {
  using Value = typename detail::DataTraits<Data>::element;
  static constexpr bool writes = !detail::is_const_data<Data>;

 public:
  using value_type = std::conditional_t<writes, Value, const Value>;
  using non_const_value_type = Value;
  using view_type =
      Kokkos::View<Data, Kokkos::LayoutStride, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
  static constexpr std::integral_constant<std::size_t, detail::DataTraits<Data>::rank> rank{};

  /// Use `host_read` or `host_write`.
  HostGuard(detail::SourceRef source, CallSite site)
      : guard_(std::move(source), writes, alignof(Value), site),
        data_(reinterpret_cast<value_type*>(guard_.region().data)) {
    shape_.take(guard_.region());
  }

  template <class... Index>
  value_type& operator()(Index... index) const {
    if constexpr (detail::checks_bounds) {
      const std::int64_t all[] = {static_cast<std::int64_t>(index)..., 0};
      if (data_ == nullptr || !shape_.contains(index...)) guard_.refuse_index(all);
    }
    return data_[shape_.offset(index...)];
  }

  template <class Index>
  value_type& operator[](Index index) const {
    return (*this)(index);
  }

  value_type* data() const { return data_; }
  std::size_t extent(std::size_t d) const { return shape_.extent(d); }
  int extent_int(std::size_t d) const { return static_cast<int>(shape_.extent(d)); }
  std::size_t stride(std::size_t d) const { return shape_.stride(d); }
  std::size_t size() const { return shape_.size(); }

  /// A real View, good for as long as the guard.
  view_type view() const { return view_type(data_, shape_.layout()); }

  /// Ends the guard early. Unlike the destructor, it can throw if a copy back to a device fails.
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

// Each takes a source, or a host or device pointer and the extents of its row-major data.

template <class From, detail::IfOneSource<From> = 0>
[[nodiscard]] auto host_read(From&& from, CallSite site = CallSite::here()) {
  return detail::guard_for(wherry::in(std::forward<From>(from)), site);
}

template <class T, class... Rest>
[[nodiscard]] auto host_read(T* data, FirstExtent first, Rest... rest) {
  return detail::guard_for(wherry::in(data, first.extent, rest...), first.site);
}

/// The guard reads too: it starts with the current values.
template <class From, detail::IfOneSource<From> = 0>
[[nodiscard]] auto host_write(From&& from, CallSite site = CallSite::here()) {
  return detail::guard_for(wherry::inout(std::forward<From>(from)), site);
}

template <class T, class... Rest>
[[nodiscard]] auto host_write(T* data, FirstExtent first, Rest... rest) {
  return detail::guard_for(wherry::inout(data, first.extent, rest...), first.site);
}

}  // namespace wherry

#pragma once

#include <iterator>
#include <type_traits>
#include <vector>
#include <wherry/memory/detail/data_type.hpp>
#include <wherry/memory/detail/source.hpp>
#include <wherry/space/detail/execution_spaces.hpp>

namespace wherry::detail {

/// A specialisation makes a type a source. It derives from `SourceFacts` and has
/// `static SourceRef open(const T&)`.
template <class T, class = void>
struct SourceTraits {
  static constexpr bool is_source = false;
};

template <class Data, class Layout, bool read_only, bool atomic = false>
struct SourceFacts {
  static constexpr bool is_source = true;
  static constexpr bool is_read_only = read_only;
  static constexpr bool is_atomic = atomic;
  /// Whether the elements die with the object and take its constness, as a vector's do.
  static constexpr bool is_container = false;

  using data_type = PlainData<Data>;
  using element = typename DataTraits<Data>::element;
  static constexpr int rank = DataTraits<Data>::rank;
  /// The layout of a packed copy.
  using layout =
      std::conditional_t<order_of<Layout> == Order::left, Kokkos::LayoutLeft, Kokkos::LayoutRight>;
};

template <class T>
using TraitsOf = SourceTraits<std::remove_cv_t<std::remove_reference_t<T>>>;

template <class T>
inline constexpr bool is_source = TraitsOf<T>::is_source;

/// A `std::array`, a `std::span` or the like. It is a source wherever it cannot be meant as one
/// value.
template <class T, class = void>
inline constexpr bool is_contiguous_range = false;
template <class T>
inline constexpr bool is_contiguous_range<
    T,
    std::void_t<decltype(std::size(std::declval<T&>())), decltype(std::begin(std::declval<T&>())),
                std::enable_if_t<std::is_pointer_v<decltype(std::data(std::declval<T&>()))>>>> =
    true;

template <class T>
inline constexpr bool can_be_a_source =
    is_source<T> || is_contiguous_range<std::remove_reference_t<T>>;

/// Kokkos's other containers that look like a View.
template <class T, class = void>
inline constexpr bool is_like_a_view = false;
template <class T>
inline constexpr bool is_like_a_view<
    T, std::void_t<typename T::traits::memory_space, decltype(std::declval<T>().data())>> =
    !is_source<T>;

/// Whether an argument of this type, as a forwarding reference deduces it, can take a result.
template <class From>
inline constexpr bool is_writable_source =
    !TraitsOf<From>::is_read_only &&
    (!TraitsOf<From>::is_container ||
     (std::is_lvalue_reference_v<From> && !std::is_const_v<std::remove_reference_t<From>>));

/// Whether it is several sources side by side, which have overloads of their own.
template <class T>
inline constexpr bool has_columns = false;

template <class From>
using IfOneSource = std::enable_if_t<!has_columns<std::decay_t<From>>, int>;

template <class T>
struct Refused : SourceFacts<int*, Kokkos::LayoutRight, false> {
  static_assert(!is_like_a_view<T>,
                "wherry: a DynRankView or an OffsetView is no source, so pass a Kokkos::View of "
                "its elements");
  static_assert(is_like_a_view<T>,
                "wherry: a source is a View, DualView, Array, accessor, std::vector or other "
                "contiguous range, or pointer "
                "with extents");
  static SourceRef open(const T& argument);
};

/// The traits of an argument that has to be a source.
template <class T>
struct RequiredSource
    : std::conditional_t<can_be_a_source<T>, TraitsOf<T>, Refused<std::decay_t<T>>> {};

template <class T>
inline constexpr bool is_vector = false;
template <class T, class Allocator>
inline constexpr bool is_vector<std::vector<T, Allocator>> = true;

template <class Range>
using ItemOf = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

template <class Range>
struct SourceTraits<Range, std::enable_if_t<is_contiguous_range<Range> && !is_vector<Range>>>
    : SourceFacts<ItemOf<Range>*, Kokkos::LayoutRight, std::is_const_v<ItemOf<Range>>> {
  static constexpr bool is_source = false;
  static constexpr bool is_container = !std::is_same_v<ItemOf<Range>, ItemOf<const Range>>;

  static SourceRef open(const Range& range) {
    const auto size = static_cast<std::int64_t>(std::size(range));
    return borrow_pointer(std::data(range), sizeof(ItemOf<Range>), 1, &size, Order::right);
  }
};

template <class T, class Allocator>
struct SourceTraits<std::vector<T, Allocator>> : SourceFacts<T*, Kokkos::LayoutRight, false> {
  static_assert(!std::is_same_v<T, bool>,
                "wherry: a std::vector<bool> holds bits, so use std::vector<char> or a View");
  static constexpr bool is_container = true;

  static SourceRef open(const std::vector<T, Allocator>& vector) {
    return SourceRef(new Source("a std::vector", [&](Region& region) {
      region.data = reinterpret_cast<std::byte*>(const_cast<T*>(vector.data()));
      region.memory =
          std::is_same_v<Allocator, std::allocator<T>> ? Memory::host : locate(region.data);
      region.rank = 1;
      region.element_size = sizeof(T);
      region.extents[0] = static_cast<std::int64_t>(vector.size());
      region.strides[0] = 1;
    }));
  }
};

template <class View>
using ViewFacts = SourceFacts<typename View::data_type, typename View::array_layout,
                              std::is_const_v<typename View::value_type>,
                              is_atomic_trait<typename View::memory_traits>>;

template <class View>
void describe_view(const View& view, Region& region) {
  using Value = std::remove_const_t<typename View::value_type>;
  using Space = MemorySpaceTraits<typename View::memory_space>;
  constexpr int rank = ViewFacts<View>::rank;
  static_assert(
      std::is_convertible_v<decltype(view.data()), const Value*>,
      "wherry: this View stores its elements in parts, as Kokkos 3 does for Kokkos::Array");
  region.data = reinterpret_cast<std::byte*>(const_cast<Value*>(view.data()));
  region.memory = Space::known ? Space::memory : locate(region.data);
  region.rank = rank;
  region.element_size = sizeof(Value);
  if constexpr (rank > 0) {
    for (int d = 0; d < rank; ++d) {
      region.extents[d] = static_cast<std::int64_t>(view.extent(d));
      region.strides[d] = static_cast<std::int64_t>(view.stride(d));
    }
  }
  if (region.data == nullptr) region.make_empty();  // its type may still state extents
}

template <class View>
Region region_of(const View& view) {
  Region region{};
  describe_view(view, region);
  return region;
}

template <class View>
inline constexpr bool names_memory_space = false;
template <template <class, class...> class View, class Data, class... Properties>
inline constexpr bool names_memory_space<View<Data, Properties...>> =
    (Kokkos::is_memory_space<Properties>::value || ...);

template <class View>
class ViewSource final : public Source {
 public:
  explicit ViewSource(const View& view)
      : Source("an unnamed View", [&](Region& region) { describe_view(view, region); }),
        view_(view) {}
  std::string label() const override { return view_.label(); }
  bool is_in_default_space() const override { return !has_device && !names_memory_space<View>; }

 private:
  View view_;
};

template <class View>
struct SourceTraits<View, std::enable_if_t<Kokkos::is_view<View>::value>> : ViewFacts<View> {
  static SourceRef open(const View& view) { return SourceRef(new ViewSource<View>(view)); }
};

}  // namespace wherry::detail

#pragma once

#include <string>
#include <wherry/memory/get.hpp>

namespace wherry {

/// An array that Wherry owns. It knows on which sides its values are current, and moves them only
/// when a launch or `get` needs them elsewhere. Copies are shallow.
template <class Data, class Layout = Kokkos::LayoutRight>
class Array {
  using Traits = detail::DataTraits<Data>;
  using Dimensions = std::make_index_sequence<Traits::rank>;
  static constexpr detail::Order order = detail::order_of<Layout>;

  static_assert(order != detail::Order::any,
                "wherry::Array: the layout must be LayoutRight or LayoutLeft");
  static_assert(Traits::rank <= detail::max_rank, "wherry::Array: the rank is at most eight");
  static_assert(detail::is_plain_data<typename Traits::element>,
                "wherry::Array: elements must be trivially copyable, since they move as bytes");

 public:
  using value_type = typename Traits::element;
  using array_layout = Layout;
  static constexpr std::integral_constant<std::size_t, Traits::rank> rank{};

  Array() = default;

  /// Zeros. Takes the extents that the type leaves open.
  template <class... Extent, std::enable_if_t<(std::is_integral_v<Extent> && ...), int> = 0>
  explicit Array(const std::string& label, Extent... open_extents) {
    static_assert(sizeof...(Extent) == Traits::dynamic_rank,
                  "wherry::Array: give one extent for each * in the data type");
    const std::int64_t open[detail::max_rank + 1] = {static_cast<std::int64_t>(open_extents)...};
    storage_ = detail::make_tracked(label, shape_with(open, Dimensions{}));
  }

  /// A copy of any source, made on the side where the source lives.
  template <class From, std::enable_if_t<detail::is_source<From>, int> = 0>
  Array(const std::string& label, const From& from) {
    const In<Data> checked(from);
    const detail::SourceRef values = detail::TraitsOf<In<Data>>::open(checked);
    storage_ = detail::make_tracked(label, shape_with(values->shape().extents, Dimensions{}),
                                    values.get());
  }

  /// A snapshot in a new host View.
  auto get() const { return wherry::get(*this); }

  std::string label() const { return is_allocated() ? storage_->label() : std::string(); }
  std::size_t size() const { return is_allocated() ? storage_->shape().size() : 0; }
  std::size_t extent(std::size_t d) const {
    if (d >= rank) return 1;
    return is_allocated() ? storage_->shape().extents[d] : 0;
  }

 private:
  friend struct detail::SourceTraits<Array>;

  bool is_allocated() const { return storage_.get() != nullptr; }

  template <std::size_t... d>
  static detail::Region shape_with([[maybe_unused]] const std::int64_t* open,
                                   std::index_sequence<d...> /*dimensions*/) {
    const std::int64_t extents[] = {
        (detail::static_extent<Data, d> != 0 ? detail::static_extent<Data, d> : open[d])..., 0};
    return detail::make_region(sizeof(value_type), Traits::rank, extents, order);
  }

  detail::SourceRef storage_;
};

template <class Data, class Layout>
struct detail::SourceTraits<Array<Data, Layout>> : SourceFacts<Data, Layout, false> {
  static SourceRef open(const Array<Data, Layout>& array) {
    return share_or_empty(array.storage_.get(), sizeof(typename DataTraits<Data>::element),
                          DataTraits<Data>::rank);
  }
};

}  // namespace wherry

#pragma once

// Lets the result of a reduction or scan live anywhere, whichever space computes it.

#include <memory>
#include <wherry/launch/detail/policy_checks.hpp>
#include <wherry/launch/detail/start_or_record.hpp>
#include <wherry/memory/detail/source_traits.hpp>

namespace wherry {

template <class Data, class Layout>
class Array;

}  // namespace wherry

namespace wherry::detail {

template <class T>
inline constexpr bool is_array = false;
template <class Data, class Layout>
inline constexpr bool is_array<Array<Data, Layout>> = true;

template <class T>
inline constexpr bool is_view = Kokkos::is_view<T>::value;

/// A temporary or const handle still leads to the caller's memory. A temporary scalar does not.
template <class Argument, class Object = std::remove_reference_t<Argument>,
          class Plain = std::remove_const_t<Object>>
inline constexpr bool is_writable_result = is_view<Plain> || is_array<Plain> || is_reducer<Plain> ||
                                           std::is_pointer_v<Plain> ||
                                           (std::is_lvalue_reference_v<Argument> &&
                                            !std::is_const_v<Object> && !is_source<Plain>);

/// A result's elements, whether it has room for several, and where they are, given how many the
/// kernel has. `follows_a_device` says that a device's kernel can always write it.
template <class Result, class = void>
struct ResultTraits {
  using element = std::remove_extent_t<Result>;
  static constexpr bool has_several = std::is_array_v<Result>;
  static constexpr bool follows_a_device = false;

  static Region region(Result& result, std::int64_t /*count*/) {
    return {reinterpret_cast<std::byte*>(&result),
            Memory::host,
            has_several ? 1 : 0,
            sizeof(element),
            {std::extent_v<Result>},
            {1}};
  }
};

template <class T>
struct ResultTraits<T*> {
  using element = T;
  static constexpr bool has_several = true;
  static constexpr bool follows_a_device = false;

  static Region region(T* data, std::int64_t count) {
    return {reinterpret_cast<std::byte*>(data), locate(data), 1, sizeof(T), {count}, {1}};
  }
};

template <class View>
struct ResultTraits<View, std::enable_if_t<is_view<View>>> {
  using element = typename View::value_type;
  using Space = MemorySpaceTraits<typename View::memory_space>;
  static constexpr bool has_several = ViewFacts<View>::rank > 0;
  static constexpr bool follows_a_device = Space::known && Space::memory == Memory::device;

  static Region region(const View& view, std::int64_t /*count*/) { return region_of(view); }
};

template <class Data, class Layout>
struct ResultTraits<Array<Data, Layout>> {
  using element = typename Array<Data, Layout>::value_type;
  static constexpr bool has_several = DataTraits<Data>::rank > 0;
  static constexpr bool follows_a_device = true;
};

template <class Reducer>
struct ResultTraits<Reducer, std::enable_if_t<is_reducer<Reducer> && !is_into<Reducer>>>
    : ResultTraits<typename Reducer::result_view_type> {
  static Region region(const Reducer& reducer, std::int64_t /*count*/) {
    return region_of(reducer.view());
  }
};

template <class Reducer, class Target>
struct ResultTraits<Into<Reducer, Target>> : ResultTraits<Target> {};

template <class Result>
using ResultElement = typename ResultTraits<std::remove_const_t<Result>>::element;

/// The elements of a result that a kernel with `count` values writes.
template <class Result>
ResultSlot result_slot(const Label& label, Result& result, std::int64_t count = 1) {
  using Plain = std::remove_const_t<Result>;
  static_assert(!std::is_const_v<ResultElement<Result>>,
                "wherry: the result of a reduction or scan cannot have const elements");
  if constexpr (is_into<Plain>) {
    return result_slot(label, result.target, count);
  } else if constexpr (is_array<Plain>) {
    return tracked_result(label, *SourceTraits<Plain>::open(result), count);
  } else {
    const Region all = ResultTraits<Plain>::region(result, count);
    return {all.rank == 0 && count == 1 ? all : first_elements(label, all, count)};
  }
}

/// Converts the values as an assignment would, and writes them to the result's region.
template <class T, class Value>
void store_result(const Value* values, const Region& to, Launch& launch, const Queue& queue) {
  static_assert(std::is_constructible_v<T, const Value&> || std::is_same_v<T, Value>,
                "wherry: what the functor accumulates must convert to the type of its result");
  const auto convert = [&](T* into, std::int64_t stride) {
    for (std::int64_t i = 0; i < to.size(); ++i) {
      if constexpr (std::is_same_v<T, Value>) {
        into[i * stride] = values[i];
      } else {
        into[i * stride] = static_cast<T>(values[i]);
      }
    }
  };
  if (to.memory == Memory::host || to.memory == Memory::emulated) {
    convert(reinterpret_cast<T*>(to.data), to.rank > 0 ? to.strides[0] : 0);
  } else {
    const auto converted = std::make_unique<T[]>(to.size());
    convert(converted.get(), 1);
    launch.deliver_result(to, converted.get(), queue);
  }
  launch.keep_result(to);
}

}  // namespace wherry::detail

#pragma once

// Finds the memory that a map's scalar inputs point to, as a `std::span` does. It does not move.

#include <cstdint>
#include <wherry/launch/detail/functor_hooks.hpp>
#include <wherry/launch/detail/raw_views.hpp>
#include <wherry/soa/detail/fields.hpp>
#include <wherry/soa/detail/operands.hpp>

namespace wherry::detail {

template <class T>
using DataPointer = decltype(static_cast<const void*>(std::declval<const T&>().data()));
template <class T>
using DataHandle = decltype(static_cast<const void*>(std::declval<const T&>().data_handle()));
template <class T>
using BeginPointer = decltype(static_cast<const void*>(std::declval<const T&>().begin()));
template <class T>
using PointerLike = decltype(static_cast<const void*>(std::declval<const T&>().operator->()),
                             std::declval<typename T::iterator_category>());
template <class T>
using ReferredTo = decltype(static_cast<const void*>(&std::declval<const T&>().get()),
                            std::declval<typename T::type*>());

/// The address that a pointer or a view holds.
template <class T>
auto address_in([[maybe_unused]] const T& value) {
  if constexpr (std::is_pointer_v<T>) {
    return value;
  } else if constexpr (is_valid<DataPointer, T>) {
    return value.data();
  } else if constexpr (is_valid<DataHandle, T>) {
    return value.data_handle();
  } else if constexpr (is_valid<BeginPointer, T>) {
    return value.begin();
  } else if constexpr (is_valid<PointerLike, T>) {
    return value.operator->();
  } else if constexpr (is_valid<ReferredTo, T>) {
    return &value.get();
  }
}

/// An address of `char` or `void` is mostly a name or a handle, which no kernel follows.
struct Pointing {
  template <class T, class Address = decltype(address_in(std::declval<const T&>()))>
  static constexpr bool includes =
      std::is_convertible_v<Address, const void*> && !std::is_convertible_v<Address, const char*> &&
      !std::is_void_v<std::remove_pointer_t<Address>>;
};

struct Unions {
  template <class T>
  static constexpr bool includes = std::is_union_v<T>;
};

/// Asked first, since not every struct can be taken apart: one with an unnamed union cannot.
template <class T>
constexpr bool may_have_pointing_fields() {
  if constexpr (std::is_aggregate_v<T> &&
                (!Holds<T, Pointing>::from() || Holds<T, Unions>::from())) {
    return false;
  } else {
    return Fields<T>::is_record;
  }
}

template <class T, class Note>
void for_each_pointer(const T& value, const Note& note);

template <std::size_t... I, class... Ts, class Note>
void for_each_pointer_among(const Items<std::index_sequence<I...>, Ts...>& fields,
                            [[maybe_unused]] const Note& note) {
  (for_each_pointer(item<I>(fields), note), ...);
}

/// Calls `note` with each address that the value holds, other than one within itself.
template <class T, class Note>
void for_each_pointer([[maybe_unused]] const T& value, [[maybe_unused]] const Note& note) {
  if constexpr (may_have_pointing_fields<T>()) {
    for_each_pointer_among(Fields<T>::of(value), note);
  } else if constexpr (Pointing::includes<T>) {
    const void* const data = address_in(value);
    const auto offset =
        reinterpret_cast<std::uintptr_t>(data) - reinterpret_cast<std::uintptr_t>(&value);
    if (data != nullptr && offset >= sizeof(T)) note(data);
  }
}

template <class Kind>
void note_views(MapCall& /*call*/, int /*input*/, const Kind& /*kind*/) {}
template <class T>
void note_views(MapCall& call, int input, const Scalar<T>& scalar) {
  for_each_pointer(scalar.value, [&](const void* data) { call.note_view(input, data); });
}

template <std::size_t... I, class... Kinds>
void note_views(MapCall& call, const Items<std::index_sequence<I...>, Kinds...>& inputs) {
  (note_views(call, static_cast<int>(I), item<I>(inputs)), ...);
}

}  // namespace wherry::detail

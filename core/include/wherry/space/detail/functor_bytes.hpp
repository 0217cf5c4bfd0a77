#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace wherry::detail {

/// A launch's copy of its functor, without its type.
struct FunctorBytes {
  const void* object = nullptr;
  std::size_t size = 0;
  std::size_t alignment = 1;

  /// Copies `object` into `room`, or destroys what is there if `object` is null. It is null itself
  /// if nobody will ask.
  void (*copy)(void* room, const void* object) = nullptr;
};

template <class Functor>
[[gnu::cold]] void copy_or_destroy(void* room, const void* object) {
  if (object == nullptr) return static_cast<Functor*>(room)->~Functor();
  ::new (room) Functor(*static_cast<const Functor*>(object));
}

}  // namespace wherry::detail

#pragma once

// How a call that is made in the body of a `Graph` is kept for later.

#include <wherry/diagnostics/label.hpp>

namespace wherry::detail {

/// Whether the calling thread is in the body of a `Graph`.
bool is_recording();

/// Calls a kept closure with a label, or destroys it if that is null.
using Replay = void (*)(void* closure, const Label* label);

/// Keeps what `copy(closure)` returns. launch/ defines it.
void record_closure(const Label& label, const void* closure, void* (*copy)(const void*),
                    Replay replay);

[[noreturn]] void refuse_recorded_result(const Label& label);

/// Each run of the graph is going to call `closure(label)`.
template <class Closure>
[[gnu::cold, gnu::noinline]] void record(const Label& label, const Closure& closure) {
  const auto copy = [](const void* given) -> void* {
    return new Closure(*static_cast<const Closure*>(given));
  };
  record_closure(label, &closure, copy, [](void* held, const Label* as) {
    const auto* const typed = static_cast<const Closure*>(held);
    as != nullptr ? (*typed)(*as) : delete typed;
  });
}

}  // namespace wherry::detail

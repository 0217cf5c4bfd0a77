#pragma once

#include "space/backend.hpp"

namespace wherry::detail {

/// Remembers the queued work that last used some memory, so that later work can wait for it.
class LastUse {
 public:
  /// All work now on `queue` may be using the memory.
  void mark(Backend& backend, const Queue& queue);

  /// Makes later work on `queue` wait for the last use.
  void order(Backend& backend, const Queue& queue);

  /// Whether `order` would hold nothing up.
  bool is_free_for(Backend& backend, const Queue& queue);

  void forget(Backend& backend) noexcept;

 private:
  void record_if_deferred(Backend& backend);

  // The default queue outlives every buffer, so its event can wait until another queue needs it.
  enum class State { idle, deferred, recorded };
  State state_ = State::idle;
  std::uintptr_t queue_id_ = 0;
  Event event_ = nullptr;
};

}  // namespace wherry::detail

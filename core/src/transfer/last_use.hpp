#pragma once

#include <array>

#include "device/backend.hpp"

namespace wherry::detail {

enum class Touch { read, write };

/// Whether it is the default queue, and the only one that marks memory.
bool defers_events(Backend& backend, const Queue& queue);

/// Remembers the queued work that last used some memory, so that later work can wait for it.
/// Readers wait only for the writer, so they overlap.
class LastUse {
 public:
  /// All work now on `queue` may be using the memory.
  void mark(Backend& backend, const Queue& queue, Touch touch);

  /// Makes later work on `queue` wait for the uses that it conflicts with.
  void order(Backend& backend, const Queue& queue, Touch touch);

  /// Whether an event that covers such work on the default queue has yet to be recorded.
  bool is_deferred(Touch touch) const {
    return writer_.state == Mark::State::deferred ||
           (touch == Touch::read && readers_[0].state == Mark::State::deferred);
  }

  void wait_for_writes(Backend& backend);

  /// What `order` does, for a queue that cannot wait for an event.
  void wait_before(Backend& backend, Touch touch);

  /// Whether a write on `queue` would not be held up.
  bool is_free_for(Backend& backend, const Queue& queue);

  void forget(Backend& backend) noexcept;

 private:
  /// One point in one queue's work.
  struct Mark {
    // The default queue outlives every buffer, so its event can wait until another queue needs it.
    enum class State { idle, deferred, recorded };
    State state = State::idle;
    std::uintptr_t queue_id = 0;
    Event event = nullptr;

    void set(Backend& backend, const Queue& queue);
    void hold_back(Backend& backend, const Queue& queue);
    bool is_behind(Backend& backend, const Queue& queue);
    void wait(Backend& backend);
    Event recorded(Backend& backend);
  };

  Mark& reader_for(Backend& backend, const Queue& queue);

  Mark writer_;
  std::array<Mark, 8> readers_;
};

}  // namespace wherry::detail

#include "transfer/last_use.hpp"

#include <algorithm>
#include <atomic>

namespace wherry::detail {
namespace {

/// A deferred event also covers whatever was queued since, which would make independent work wait.
/// So events are deferred only while the default queue is the only one in use.
std::atomic<bool> several_queues{false};

}  // namespace

bool defers_events(Backend& backend, const Queue& queue) {
  return !several_queues.load(std::memory_order_relaxed) && queue.id == backend.default_queue().id;
}

void LastUse::Mark::set(Backend& backend, const Queue& queue) {
  queue_id = queue.id;
  if (defers_events(backend, queue)) {
    state = State::deferred;
    return;
  }
  several_queues.store(true, std::memory_order_relaxed);
  backend.record(event, queue);
  state = State::recorded;
}

Event LastUse::Mark::recorded(Backend& backend) {
  if (state == State::deferred) backend.record(event, backend.default_queue());
  state = State::recorded;
  return event;
}

void LastUse::Mark::hold_back(Backend& backend, const Queue& queue) {
  if (state == State::idle) return;
  // Any other stream may be a new one, at the address of one that was destroyed while busy.
  if (queue.id == queue_id && queue.id == backend.default_queue().id) return;
  backend.order_after(recorded(backend), queue);
}

bool LastUse::Mark::is_behind(Backend& backend, const Queue& queue) {
  if (state == State::idle || queue.id == queue_id) return true;
  if (backend.has_passed(recorded(backend))) state = State::idle;
  return state == State::idle;
}

/// The queue's own mark, else a spare one, else one that it then has to wait for.
LastUse::Mark& LastUse::reader_for(Backend& backend, const Queue& queue) {
  for (Mark& reader : readers_) {
    if (reader.state != Mark::State::idle && reader.queue_id == queue.id) return reader;
  }
  for (Mark& reader : readers_) {
    if (reader.state == Mark::State::idle) return reader;
  }
  for (Mark& reader : readers_) {
    if (reader.is_behind(backend, queue)) return reader;
  }
  return readers_.back();
}

void LastUse::mark(Backend& backend, const Queue& queue, Touch touch) {
  // The new mark waits for those that it replaces, and so stands for them too.
  if (touch == Touch::read) {
    Mark& reader = reader_for(backend, queue);
    reader.hold_back(backend, queue);
    return reader.set(backend, queue);
  }
  order(backend, queue, Touch::write);
  writer_.set(backend, queue);
  for (Mark& reader : readers_) reader.state = Mark::State::idle;
}

void LastUse::order(Backend& backend, const Queue& queue, Touch touch) {
  writer_.hold_back(backend, queue);
  if (touch == Touch::read) return;
  for (Mark& reader : readers_) reader.hold_back(backend, queue);
}

void LastUse::Mark::wait(Backend& backend) {
  if (state != State::idle) backend.wait_for(recorded(backend));
  state = State::idle;
}

void LastUse::wait_for_writes(Backend& backend) { writer_.wait(backend); }

void LastUse::wait_before(Backend& backend, Touch touch) {
  const auto wait = [&](Mark& mark) {
    try {
      mark.wait(backend);
    } catch (const CaptureError&) {
      // The mark is on the default queue, which the captured one comes after anyway.
    }
  };
  wait(writer_);
  if (touch == Touch::write) std::for_each(readers_.begin(), readers_.end(), wait);
}

bool LastUse::is_free_for(Backend& backend, const Queue& queue) {
  return writer_.is_behind(backend, queue) &&
         std::all_of(readers_.begin(), readers_.end(),
                     [&](Mark& reader) { return reader.is_behind(backend, queue); });
}

void LastUse::forget(Backend& backend) noexcept {
  if (writer_.event != nullptr) backend.destroy(writer_.event);
  for (const Mark& reader : readers_) {
    if (reader.event != nullptr) backend.destroy(reader.event);
  }
  *this = {};
}

}  // namespace wherry::detail

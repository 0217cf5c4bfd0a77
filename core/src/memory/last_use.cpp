#include "memory/last_use.hpp"

namespace wherry::detail {

void LastUse::mark(Backend& backend, const Queue& queue) {
  order(backend, queue);  // one mark then stands for both uses
  queue_id_ = queue.id;
  if (queue.id == backend.default_queue().id) {
    state_ = State::deferred;
  } else {
    backend.record(event_, queue);
    state_ = State::recorded;
  }
}

void LastUse::order(Backend& backend, const Queue& queue) {
  if (state_ == State::idle || (state_ == State::deferred && queue.id == queue_id_)) return;
  record_if_deferred(backend);
  // Even for the same id: a new stream may have the address of one that was destroyed while busy.
  backend.order_after(event_, queue);
}

bool LastUse::is_free_for(Backend& backend, const Queue& queue) {
  if (state_ == State::idle || queue.id == queue_id_) return true;
  record_if_deferred(backend);
  if (backend.has_passed(event_)) state_ = State::idle;
  return state_ == State::idle;
}

void LastUse::forget(Backend& backend) noexcept {
  if (event_ != nullptr) backend.destroy(event_);
  *this = {};
}

void LastUse::record_if_deferred(Backend& backend) {
  if (state_ != State::deferred) return;
  backend.record(event_, backend.default_queue());
  state_ = State::recorded;
}

}  // namespace wherry::detail

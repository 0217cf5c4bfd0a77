#pragma once

#include <atomic>
#include <utility>

namespace wherry::detail {

/// A `T` for each thread. When a thread ends, its `T` passes to a later one. None is ever
/// destroyed, so other threads may look at it, and the destructor of a static may still use one.
template <class T>
class PerThread {
 public:
  static T& own() { return own_ != nullptr ? own_->value : take(); }

  /// Null before `own`. It never allocates.
  static T* own_if_any() { return own_ != nullptr ? &own_->value : nullptr; }

  template <class Test>
  static bool any_other(const Test& test) {
    for (Node* node = first_; node != nullptr; node = node->next) {
      if (node != own_ && test(node->value)) return true;
    }
    return false;
  }

 private:
  struct alignas(64) Node {
    T value{};
    std::atomic<bool> is_taken{true};
    Node* next = nullptr;
  };

  [[gnu::cold, gnu::noinline]] static T& take() {
    thread_local const struct AtThreadExit {
      ~AtThreadExit() {
        if (own_ != nullptr) std::exchange(own_, nullptr)->is_taken = false;
      }
    } at_thread_exit;
    Node* node = first_;
    while (node != nullptr && node->is_taken.exchange(true)) node = node->next;
    if (node == nullptr) {
      node = new Node;
      while (!first_.compare_exchange_weak(node->next, node)) continue;
    }
    own_ = node;
    return node->value;
  }

  static inline std::atomic<Node*> first_{nullptr};
  static inline thread_local Node* own_ = nullptr;
};

}  // namespace wherry::detail

#pragma once

#include <functional>

#include "tracking/lease.hpp"

namespace wherry::detail {

/// For its scope, the bound data of a `with_views` is in the hands of user code on this thread. If
/// that is a copy, the source itself is out of date.
class Loan {
 public:
  /// The lease is null for data that is used in place. `expect_write` hears of others' writes.
  Loan(const CallData& data, Space space, Lease* lease,
       std::function<void(const Region&)> expect_write)
      : data_(data),
        space_(space),
        lease_(lease),
        expect_write_(std::move(expect_write)),
        outer_(std::exchange(innermost_, this)) {}
  ~Loan() { innermost_ = outer_; }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  static bool any() { return innermost_ != nullptr; }
  static bool any_includes(const Source& source);

  /// Lets the source see what user code on this thread has written to it, or throws if it cannot.
  static void reconcile(const Label& user, const Source& source, Side side, bool writes);

 private:
  static inline thread_local const Loan* innermost_ = nullptr;

  const CallData& data_;
  Space space_;
  Lease* lease_;
  std::function<void(const Region&)> expect_write_;
  const Loan* outer_;
};

}  // namespace wherry::detail

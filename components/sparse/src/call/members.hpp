#pragma once

#include <optional>
#include <vector>

#include "call/call.hpp"
#include "kernels/job.hpp"

namespace wherry::detail::sparse {

/// The same rows, beginning at one member.
inline Rows member_of(Rows rows, std::int64_t member, Scalar scalar) {
  rows.data += member * rows.member * size_of(scalar);
  return rows;
}

/// Some systems of a chunk. All of them need no list.
class Members {
 public:
  Members() = default;
  static Members first(int count) {
    Members members;
    members.count_ = count;
    return members;
  }

  int count() const { return count_; }
  bool empty() const { return count_ == 0; }
  int operator[](int k) const { return list_.empty() ? k : list_[k]; }

  /// Null if they are the first so many.
  const int* list() const { return list_.empty() ? nullptr : list_.data(); }

  /// Not for the result of `first`.
  void add(int member) {
    list_.push_back(member);
    ++count_;
  }

  Members part(int begin, int end) const {
    Members some;
    for (int k = begin; k < end; ++k) some.add((*this)[k]);
    return some;
  }

 private:
  std::vector<int> list_;
  int count_ = 0;
};

/// The list of some members, where a call's kernels reach it.
class MemberList {
 public:
  MemberList(const Call& call, const Members& members) : data_(members.list()) {
    if (data_ == nullptr || call.side() == Side::host) return;
    constexpr const char* name = "wherry::sparse::members";
    const auto bytes = static_cast<std::int64_t>(members.count() * sizeof(int));
    copy_.emplace(call.buffer(name, bytes));
    call.upload(name, copy_->data(), data_, bytes);
    data_ = reinterpret_cast<const int*>(copy_->data());
  }

  const int* data() const { return data_; }

 private:
  const int* data_;
  std::optional<ScopedBuffer> copy_;
};

}  // namespace wherry::detail::sparse

#pragma once

#include "call/launches.hpp"
#include "call/members.hpp"

namespace wherry::detail::sparse {

/// Some members' rows of an array, on the host. Only those cross the link, all in one copy.
class HostRows {
 public:
  /// The members must outlive it.
  HostRows(const Call& call, Scalar scalar, const Rows& rows, const Members& members,
           std::int64_t elements, std::int64_t columns);

  void fetch() { cross(false); }
  void send_back() { cross(true); }

  /// The row of the k-th of the members.
  Rows operator[](int k) const;

 private:
  void cross(bool upward);

  const Call& call_;
  Scalar scalar_;
  Rows far_;
  const Members& members_;
  Extents extents_;
  std::int64_t bytes_;
  std::optional<ScopedBuffer> near_;  // unless the rows are on the host already
};

}  // namespace wherry::detail::sparse

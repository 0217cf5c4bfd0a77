#include "call/host_rows.hpp"

namespace wherry::detail::sparse {
namespace {

constexpr const char* name = "wherry::sparse::rescued";

Rows packed_rows(std::byte* data, const Extents& extents) {
  return {data, extents.elements * extents.columns, extents.columns, 1};
}

}  // namespace

HostRows::HostRows(const Call& call, Scalar scalar, const Rows& rows, const Members& members,
                   std::int64_t elements, std::int64_t columns)
    : call_(call),
      scalar_(scalar),
      far_(rows),
      members_(members),
      extents_{rows.member == 0 ? 1 : members.count(), elements, columns},
      bytes_(extents_.members * elements * columns * size_of(scalar)) {
  if (call.side() == Side::host || bytes_ == 0) return;
  near_.emplace(scoped_buffer_for(name, bytes_, backend(Side::host).default_queue(), call.label()));
}

Rows HostRows::operator[](int k) const {
  const Rows rows = near_ ? packed_rows(near_->data(), extents_) : far_;
  if (far_.member == 0 || bytes_ == 0) return rows;
  return member_of(rows, near_ ? k : members_[k], scalar_);
}

void HostRows::cross(bool upward) {
  if (!near_) return;
  const MemberList list(call_, members_);
  const ScopedBuffer buffer = call_.buffer(name, bytes_);
  const ListedRows scattered{far_, list.data()};
  const ListedRows together{packed_rows(buffer.data(), extents_), nullptr};
  if (upward) {
    call_.upload(name, buffer.data(), near_->data(), bytes_);
    copy_rows(call_, scalar_, scattered, together, extents_);
  } else {
    copy_rows(call_, scalar_, together, scattered, extents_);
    call_.download(name, near_->data(), buffer.data(), bytes_);
  }
}

}  // namespace wherry::detail::sparse

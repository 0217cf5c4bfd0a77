#pragma once

// The way from the caller's data to one block of memory that MPI can reach, and back.

#include <wherry/mpi/detail/columns.hpp>

#include "launch/component.hpp"

namespace wherry::detail::mpi {

std::int64_t bytes_of(const Columns& data);

/// The device if MPI is GPU-aware and the data is nearer to it, and else the host.
Side side_for_message(const Columns& data);

/// Where to write a message that has arrived on `arrival`: on a device that holds most of the
/// tracked data around it, since it would go there next anyway.
Side side_to_land(const Columns& data, Side arrival);

/// The data, made current on one side and claimed for the length of a call.
class LeasedData {
 public:
  LeasedData(const Columns& data, Access access, Side side, const Label& call);

  /// Its own memory, if that is just what a packed message would hold.
  std::byte* in_place() const;

  /// Between one column and its packed form on `side`.
  void copy_column(std::size_t column, std::byte* packed_form, Side side, bool packs) const;

  /// Before and after the data is written.
  void begin_writing() { lease_.record(Written::about_to); }
  void finish() { lease_.finish(Written::all); }

 private:
  friend class PackedMessage;
  const Region& region(std::size_t column) const { return lease_.region(numbers_[column]); }

  const Columns& data_;
  const Label& call_;
  Queue queue_;
  Lease lease_;
  std::vector<int> numbers_;
  bool is_shared_ = false;
};

/// The columns one after the other, each in row-major order.
class PackedMessage {
 public:
  /// Room for data of this shape.
  PackedMessage(const Columns& data, Side side, const Label& call, std::int64_t spare_bytes = 0);

  /// A copy of the values, finished when this returns.
  static PackedMessage of(const Columns& data, Side side, const Label& call);
  static PackedMessage of(LeasedData& from);

  void unpack(LeasedData& to) const;

  std::byte* data() const { return buffer_ ? buffer_.data() : nullptr; }
  std::int64_t bytes() const { return bytes_; }
  Side side() const { return side_; }

 private:
  void copy(const LeasedData& held, bool packs) const;

  Side side_;
  std::int64_t bytes_;
  Buffer buffer_;
};

/// As in: "u" of the shape (4, 3)
std::string describe(const Columns& data);

}  // namespace wherry::detail::mpi

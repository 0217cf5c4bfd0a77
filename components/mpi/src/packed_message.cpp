#include "packed_message.hpp"

#include <wherry/diagnostics/error.hpp>
#include <wherry/mpi/gpu_aware.hpp>

#include "transfer/copy.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail::mpi {

std::int64_t bytes_of(const Columns& data) {
  std::int64_t bytes = 0;
  for (const Column& column : data) bytes += column.source->shape().bytes();
  return bytes;
}

std::string describe(const Columns& data) {
  const Source& first = *data.front().source;
  return (data.size() > 1 ? "the SoA with " : "") + first.name() + " of the shape " +
         first.shape().shape();
}

Side side_for_message(const Columns& data) {
  if (!wherry::mpi::is_gpu_aware() || !is_built_in(device_space)) return Side::host;
  std::int64_t lead = 0;
  for (const Column& column : data)
    lead += bytes_to_move(*column.source, Side::host) - bytes_to_move(*column.source, Side::device);
  return lead > 0 ? Side::device : Side::host;
}

Side side_to_land(const Columns& data, Side arrival) {
  return arrival == Side::host ? side_holding_most_of(*data.front().source) : arrival;
}

LeasedData::LeasedData(const Columns& data, Access access, Side side, const Label& call)
    : data_(data),
      call_(call),
      queue_(backend(side).default_queue()),
      lease_(call, queue_, access == Access::in && side == Side::host ? Hold::read : Hold::call) {
  for (const Column& column : data) {
    if (access != Access::in && overlaps_itself(column.source->shape())) {
      throw ShapeError(call.describe() + " cannot write " + describe(data) +
                       ", since its elements overlap.");
    }
    numbers_.push_back(lease_.add(*column.source, access));
  }
  backend(side).enter(queue_);
  lease_.open();
  // A host View may lie in memory that was pinned or managed behind its type's back.
  for (std::size_t column = 0; column < data.size(); ++column)
    is_shared_ |= !data[column].source->is_tracked() && is_shared(locate(region(column).data));
  if (is_shared_) wait_for_device();
}

std::byte* LeasedData::in_place() const {
  const Region& only = region(0);
  const bool is_fit = data_.size() == 1 && side_of(queue_.space) == Side::host &&
                      only.memory == Memory::host && !is_shared_ && is_packed(only, Order::right);
  return is_fit ? only.data : nullptr;
}

void LeasedData::copy_column(std::size_t column, std::byte* packed_form, Side side,
                             bool packs) const {
  const Region& own = region(column);
  Region wire = packed(own, Order::right);
  wire.data = packed_form;
  wire.memory = own_memory(side);
  const Region& to = packs ? wire : own;
  const Region& from = packs ? own : wire;
  if (reaches(side, own.memory)) return copy(to, from, queue_);
  const std::string reason = side != Side::host ? "the rest of its message is on the device"
                             : packs            ? "it lives in " + memory_space_name(Side::device) +
                                           ", and MPI takes it from the host"
                                     : "MPI brought its message to the host";
  recorded_copy(to, from, queue_, {subject_of(*data_[column].source), call_, Cause::other, reason});
}

PackedMessage::PackedMessage(const Columns& data, Side side, const Label& call,
                             std::int64_t spare_bytes)
    : side_(side), bytes_(bytes_of(data)) {
  if (bytes_ + spare_bytes == 0) return;
  const Queue queue = backend(side).default_queue();
  buffer_ = waiting_for_memory([&] {
    const auto turn = lock_allocation(side);
    return buffer_for("the message of " + describe(data), bytes_ + spare_bytes, queue, call);
  });
  buffer_.keep_past_kokkos();  // an abandoned send goes on until MPI_Finalize
  backend(side).wait(queue);   // for its last user, since MPI knows nothing of streams
}

PackedMessage PackedMessage::of(const Columns& data, Side side, const Label& call) {
  LeasedData held(data, Access::in, side, call);
  return of(held);
}

PackedMessage PackedMessage::of(LeasedData& from) {
  PackedMessage packed(from.data_, side_of(from.queue_.space), from.call_);
  packed.copy(from, true);
  from.finish();
  return packed;
}

void PackedMessage::unpack(LeasedData& to) const {
  to.begin_writing();
  copy(to, false);
  to.finish();
}

void PackedMessage::copy(const LeasedData& held, bool packs) const {
  std::byte* next = data();
  for (std::size_t column = 0; column < held.data_.size(); ++column)
    held.copy_column(column, std::exchange(next, next + held.region(column).bytes()), side_, packs);
  if (side_ != Side::host) backend(side_).wait(held.queue_);
}

}  // namespace wherry::detail::mpi

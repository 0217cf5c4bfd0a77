#include <algorithm>
#include <wherry/soa/detail/map_call.hpp>

#include "soa/broadcast.hpp"
#include "transfer/chunked_transfer.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

/// An operand, stretched to the shape of the map.
struct Member {
  Region region;
  bool is_whole;  // it has an element of its own for each point
  bool is_output;
  int channel;  // of the stream, or -1
};

int fastest_dimension(const Region& region) {
  for (const int d : fastest_first(region)) {
    if (region.extents[d] > 1) return d;
  }
  return 0;
}

/// The shape, packed in the order of memory that suits most of the traffic. Scattered writes cost
/// more than scattered reads, and the host's memory is far slower than a device's.
Region order_for(const Region& shape, const std::vector<Member>& members) {
  if (shape.rank <= 1) return shape;
  const auto votes = [](const Member& member) {
    return member.is_whole && member.region.element_size > 0;
  };
  std::int64_t weights[max_rank] = {};
  for (const Member& member : members) {
    if (!votes(member)) continue;
    weights[fastest_dimension(member.region)] +=
        member.region.element_size * (member.is_output ? 2 : 1) * (member.channel >= 0 ? 16 : 1);
  }
  const auto best = std::max_element(weights, weights + shape.rank) - weights;
  const auto guide = std::find_if(members.rbegin(), members.rend(), [&](const Member& member) {
    return votes(member) && fastest_dimension(member.region) == best;
  });
  return guide != members.rend() ? packed(guide->region, Order::any) : shape;
}

Walk walk_over(const Region& order, const std::vector<Member>& members,
               std::vector<OperandLayout>& tracks) {
  Walk walk{0, {}, 0, order.size(), tracks.data(), static_cast<int>(tracks.size())};
  std::fill_n(walk.extents, max_rank, 1);
  const auto dimensions = fastest_first(order);
  for (int n = 0; n < order.rank; ++n) {
    const int d = dimensions[n];
    if (order.extents[d] == 1) continue;
    const int last = walk.rank - 1;
    bool merges = last >= 0;
    for (std::size_t i = 0; merges && i < members.size(); ++i) {
      merges = members[i].region.strides[d] == tracks[i].strides[last] * walk.extents[last];
    }
    if (merges) {
      walk.extents[last] *= order.extents[d];
      continue;
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      tracks[i].strides[walk.rank] = members[i].region.strides[d];
    }
    walk.extents[walk.rank++] = order.extents[d];
  }
  walk.rank = std::max(walk.rank, 1);
  return walk;
}

bool is_flat(const Region& region, const Region& order) {
  for (int d = 0; d < order.rank; ++d) {
    if (order.extents[d] > 1 && region.strides[d] != order.strides[d]) return false;
  }
  return true;
}

}  // namespace

MapCall::MapCall(const Label& label, const Operand* operands, int inputs, int count, int rank)
    : operands_(operands),
      inputs_(inputs),
      shape_(broadcast_shape(label, operands, inputs, count, rank)),
      bound_(count) {}

void MapCall::note_view(int input, const void* data) {
  has_views_ = true;
  const Memory memory = locate(data);
  for (const Side side : all_sides) {
    if (!reaches(side, memory)) input_out_of_reach_[static_cast<int>(side)] = input + 1;
  }
}

std::string MapCall::refusal(Space space) const {
  const int input = input_out_of_reach_[static_cast<int>(side_of(space))];
  if (input == 0) return {};
  return "has a value as input " + std::to_string(input) + " that points to memory which " +
         space_name(space) +
         " cannot reach, as a std::span may. Let the function hold that data as "
         "wherry::in(pointer, n), or run it where the data is.";
}

void MapCall::announce(SlotList& slots) {
  const auto counts = [](const Operand& operand) { return operand.kind == Operand::Kind::indices; };
  gathers_ = slots.slot_count > 0 && std::any_of(operands_, operands_ + inputs_, counts);
  for (std::size_t i = 0; i < bound_.size(); ++i) {
    const Operand& operand = operands_[i];
    if (operand.kind != Operand::Kind::array) continue;
    slots.add_operand(*operand.source, *operand.demand, bound_[i].handle, bound_[i].lengths,
                      points());
  }
}

Region MapCall::region_of(int number) const {
  const Operand& operand = operands_[number];
  if (operand.kind != Operand::Kind::array) return shape_of(operand);
  return pointed_at(bound_[number].handle, bound_[number].lengths, *operand.demand,
                    operand.source->shape());
}

void MapCall::run(ChunkedTransfer* stream, const std::function<void(const Walk&)>& kernel) {
  const auto count = static_cast<int>(bound_.size());
  std::vector<Member> members;
  members.reserve(count);
  for (int i = 0; i < count; ++i) {
    const Region own = region_of(i);
    members.push_back({stretched(own, shape_), own.size() == points(), i >= inputs_,
                       stream != nullptr ? stream->channel_of(&bound_[i].handle) : -1});
  }
  const Region order = order_for(shape_, members);

  std::vector<OperandLayout> tracks(count);
  for (int i = 0; i < count; ++i) {
    Region& region = members[i].region;
    if (members[i].channel >= 0) std::copy_n(order.strides, order.rank, region.strides);
    tracks[i] = {
        region.data, region.element_size, {}, is_flat(region, order), members[i].is_output};
  }
  Walk walk = walk_over(order, members, tracks);
  walk.gathers = gathers_;
  if (stream == nullptr) return kernel(walk);

  const auto piece = [&](const ChunkedTransfer::Piece& given) {
    walk.begin = given.begin;
    walk.end = given.end;
    for (int i = 0; i < count; ++i) {
      if (members[i].channel < 0) continue;
      tracks[i].data =
          stream->data_in(given, members[i].channel) - given.begin * tracks[i].element_size;
    }
    kernel(walk);
  };
  stream->run(order, std::cref(piece));
}

}  // namespace wherry::detail

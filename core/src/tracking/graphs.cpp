// Data that the user has captured into a graph. Nothing tells when the graph runs, so any
// other side assumes that it just has, and is about to again.

#include "tracking/eviction_line.hpp"
#include "tracking/storage.hpp"
#include "transfer/geometry.hpp"
#include "transfer/recorded_copy.hpp"

namespace wherry::detail {

std::byte* Storage::acquire_for_graph(Claim& claim, const Queue& queue) {
  const Side side = side_of(queue.space);
  const std::lock_guard lock(mutex_);
  if (!replica(side) || !validity_.stale(boxes_of(claim), side).empty())
    throw_captured(*claim.user, "bring " + shown_name(subject_) + " to the device");
  replica(side).wait_before(claim.writes ? Touch::write : Touch::read);

  const auto is_known = [&](const Part& part) {
    return part.offset == claim.part.offset && same_pattern(part.shape, claim.part.shape);
  };
  if (claim.writes && std::none_of(written_by_graphs_.begin(), written_by_graphs_.end(), is_known))
    written_by_graphs_.push_back(claim.part);
  is_in_a_graph_ = true;
  forget_replica(*this, side);
  count_use(claim, side, true);
  return replica(side).data();
}

void Storage::catch_up_with_graphs() {
  if (!is_in_a_graph_) return;
  backend(Side::device).wait_for_all_queues();
  const auto graph = std::make_shared<const Writer>(
      Writer{std::string("a ") + device_names.toolkit + " graph may have written it"});
  mark_written(boxes_of(written_by_graphs_), Side::device, graph, Written::part);
  packed_parts_.clear();
}

void Storage::pass_on_to_graphs(const Boxes& boxes, const Label& user) {
  Backend& device = backend(Side::device);
  refresh(validity_.stale(boxes, Side::device), device.default_queue(), user);
  device.wait(device.default_queue());
}

}  // namespace wherry::detail

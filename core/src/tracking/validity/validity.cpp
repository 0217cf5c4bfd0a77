#include "tracking/validity/validity.hpp"

#include <algorithm>
#include <numeric>

#include "base/invariant.hpp"
#include "device/backend.hpp"

namespace wherry::detail {

bool Validity::Node::operator==(const Node& other) const {
  return state == other.state && ranges == other.ranges;
}

std::size_t Validity::Node::size() const {
  std::size_t nodes = 1;
  for (const auto& range : ranges) nodes += range.second.size();
  return nodes;
}

Validity::Validity(const Box& whole, const State& state)
    : whole_(whole), volume_(whole.volume()), root_{state} {
  for (int d = 0; d < max_rank; ++d) slowest_ = whole.upper[d] > 1 ? d : slowest_;
  count_uniform();
}

void Validity::count_uniform() {
  for (const Side side : all_sides)
    current_[static_cast<int>(side)] = root_.state.is_current_on(side) ? volume_ : 0;
}

bool Validity::is_only_on(Side side) const {
  return is_current_on(side) &&
         std::accumulate(current_.begin(), current_.end(), std::int64_t{0}) == volume_;
}

void Validity::walk(const Node& node, int d, Box& box, const Visit& visit) {
  if (node.ranges.empty()) return visit(box, node.state);
  const std::int64_t lower = box.lower[d];
  const std::int64_t upper = box.upper[d];
  for (auto next = node.ranges.upper_bound(lower), range = std::prev(next);; range = next++) {
    const bool is_last = next == node.ranges.end() || next->first >= upper;
    box.upper[d] = is_last ? upper : next->first;
    walk(range->second, d - 1, box, visit);
    if (is_last) break;
    box.lower[d] = next->first;
  }
  box.lower[d] = lower;
}

void Validity::for_each(const Box& box, const Visit& visit) const {
  for (int d = 0; d < max_rank; ++d)
    WHERRY_ASSERT(0 <= box.lower[d] && box.lower[d] < box.upper[d] &&
                  box.upper[d] <= whole_.upper[d]);
  Box part = box;
  walk(root_, slowest_, part, visit);
}

Patches Validity::stale(const Boxes& boxes, Side side) const {
  Patches found;
  if (is_current_on(side)) return found;
  for (const Box& box : boxes) {
    for_each(box, [&](const Box& part, const State& state) {
      if (!state.is_current_on(side)) found.push_back({part, state});
    });
  }
  return found;
}

/// Makes ranges begin and end where the box does. It is whole in the dimensions below `lowest`.
void Validity::split(Node& node, int d, const Box& box, int lowest) {
  if (d < lowest) return;
  auto& ranges = node.ranges;
  if (ranges.empty()) {
    ranges.emplace(0, Node{node.state});
    node.state = {};
    ++nodes_;
  }
  for (const std::int64_t cut : {box.lower[d], box.upper[d]}) {
    const auto next = ranges.upper_bound(cut);
    const auto& [begin, range] = *std::prev(next);
    if (cut != begin && cut != whole_.upper[d])
      nodes_ += ranges.emplace_hint(next, cut, range)->second.size();
  }
  for (auto range = ranges.find(box.lower[d]); range != ranges.end() && range->first < box.upper[d];
       ++range)
    split(range->second, d - 1, box, lowest);
}

void Validity::change_and_join(Node& node, int d, const Box& box, const Change& change) {
  auto& ranges = node.ranges;
  if (ranges.empty()) {
    node.state = change(node.state);
    return;
  }
  for (auto range = ranges.find(box.lower[d]);
       range != ranges.end() && range->first <= box.upper[d];) {
    if (range->first < box.upper[d]) change_and_join(range->second, d - 1, box, change);
    const bool joins = range != ranges.begin() && std::prev(range)->second == range->second;
    if (joins) nodes_ -= range->second.size();
    range = joins ? ranges.erase(range) : std::next(range);
  }
  if (Node& only = ranges.begin()->second; ranges.size() == 1 && only.ranges.empty()) {
    node.state = std::move(only.state);
    ranges.clear();
    --nodes_;
  }
}

bool Validity::update(const Box& box, const Change& change) {
  if (uniform() != nullptr && box == whole_) {
    root_.state = change(root_.state);
    count_uniform();
    return true;
  }
  bool has_changed = false;
  auto current = current_;
  const auto count = [&](const Box& part, const State& before) {
    const State after = change(before);
    if (after == before) return;
    has_changed = true;
    for (const Side side : all_sides)
      current[static_cast<int>(side)] +=
          part.volume() * (int{after.is_current_on(side)} - int{before.is_current_on(side)});
  };
  for_each(box, std::cref(count));
  if (!has_changed) return false;

  int lowest = 0;
  while (lowest <= slowest_ && box.upper[lowest] - box.lower[lowest] == whole_.upper[lowest])
    ++lowest;
  split(root_, slowest_, box, lowest);
  change_and_join(root_, slowest_, box, change);
  current_ = current;
  WHERRY_ASSERT(*std::min_element(current_.begin(), current_.end()) >= 0);
  WHERRY_ASSERT(*std::max_element(current_.begin(), current_.end()) <= volume_);
  WHERRY_ASSERT(nodes_ > 256 || nodes_ == root_.size());
  return true;
}

}  // namespace wherry::detail

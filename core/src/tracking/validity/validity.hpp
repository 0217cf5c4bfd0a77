#pragma once

#include <functional>
#include <map>
#include <wherry/space/detail/queue.hpp>

#include "tracking/validity/box.hpp"
#include "tracking/validity/writer.hpp"

namespace wherry::detail {

/// Where some elements are current.
struct State {
  unsigned sides = 0;
  WriterRef writer;  // null for zeros that nobody wrote, which any side can make for itself

  static unsigned bit(Side side) { return 1U << static_cast<int>(side); }
  bool is_current_on(Side side) const { return (sides & bit(side)) != 0; }
  bool is_zero() const { return writer == nullptr; }
  std::size_t writer_id() const { return is_zero() ? 0 : writer->id; }
  bool operator==(const State& other) const {
    return sides == other.sides && writer_id() == other.writer_id();
  }
};

struct Patch {
  Box box;
  State state;
};
using Patches = std::vector<Patch>;

/// The state of every element of an array. It is exact: no box is rounded up.
///
/// The slowest dimension is cut into ranges, each of those along the next dimension, and so on.
/// Equal neighbours are joined. So a box costs a search, and a step for each range that it crosses.
class Validity {
 public:
  using Visit = std::function<void(const Box&, const State&)>;
  using Change = std::function<State(const State&)>;

  Validity(const Box& whole, const State& state);

  /// The state that all elements share, or null.
  const State* uniform() const { return root_.ranges.empty() ? &root_.state : nullptr; }

  bool is_current_on(Side side) const { return current_[static_cast<int>(side)] == volume_; }
  bool is_only_on(Side side) const;

  /// Returns false, and changes nothing, unless all elements share one state.
  bool try_to_rename_sole_writer(const WriterRef& writer) {
    if (root_.ranges.empty()) root_.state.writer = writer;
    return root_.ranges.empty();
  }

  /// A measure of its memory, and at least the number of patches.
  std::size_t size() const { return nodes_; }

  /// Visits disjoint boxes that make up `box`.
  void for_each(const Box& box, const Visit& visit) const;

  /// The parts of `boxes` that are not current on that side.
  Patches stale(const Boxes& boxes, Side side) const;

  /// Gives the elements of `box` the state `change(state)`, which must not throw. Changes nothing
  /// if there is no memory for it. Returns false if no element can have changed.
  bool update(const Box& box, const Change& change);

 private:
  /// A range of one dimension, by its first index. It has either a state or ranges of its own.
  struct Node {
    State state;
    std::map<std::int64_t, Node> ranges{};

    bool operator==(const Node& other) const;
    std::size_t size() const;
  };

  static void walk(const Node& node, int d, Box& box, const Visit& visit);
  void count_uniform();
  void split(Node& node, int d, const Box& box, int lowest);
  void change_and_join(Node& node, int d, const Box& box, const Change& change);

  Box whole_;
  std::int64_t volume_;
  int slowest_ = 0;
  Node root_;
  std::size_t nodes_ = 1;
  std::array<std::int64_t, side_count> current_{};  // elements
};

}  // namespace wherry::detail

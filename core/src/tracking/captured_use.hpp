#pragma once

#include "tracking/replicas.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {

/// The use of some data by graphs that the user has captured. Nothing tells when a graph runs, so
/// any other side assumes that it just has, and is about to again.
class CapturedUse {
 public:
  bool any() const { return any_; }

  void add(const Claim& claim) {
    const auto is_known = [&](const Part& part) { return same_elements(part, claim.part); };
    if (claim.writes && std::none_of(written_.begin(), written_.end(), is_known))
      written_.push_back(claim.part);
    any_ = true;
  }

  /// Before a use on another side.
  void catch_up(Replicas& data) const {
    backend(Side::device).wait_for_all_queues();
    data.mark_written(
        data.boxes_of(written_), Side::device,
        make_writer(std::string("a ") + device_names.toolkit + " graph may have written it"),
        Written::part);
  }

  /// After a write there.
  static void pass_on(Replicas& data, const Boxes& boxes, const Label& user) {
    data.refresh(boxes, backend(Side::device).default_queue(), user);
    wait_for_device();
  }

 private:
  bool any_ = false;
  std::vector<Part> written_;
};

}  // namespace wherry::detail

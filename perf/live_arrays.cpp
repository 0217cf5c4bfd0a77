// The host time of a launch among many live Arrays or Residents. Its peer is the same among ten.

#include <list>

#include "launches.hpp"

namespace perf {
namespace {

using Array = wherry::Array<double*>;

/// Each has been used on the space, so it holds memory there.
class Crowd {
 public:
  Crowd(wherry::Space space, int size, bool as_residents) : values_(size, 1.0) {
    for (double& value : values_) {
      if (as_residents) {
        residents_.emplace_back(wherry::inout(&value, 1)).prefetch(space);
      } else {
        arrays_.emplace_back("a", wherry::in(&value, 1)).prefetch(space);
      }
    }
  }

  wherry::InOut<double*> member(int tenth) {
    const std::size_t which = values_.size() / 10 * tenth;
    if (arrays_.empty()) return wherry::inout(&values_[which], 1);
    return arrays_[which];
  }

 private:
  std::vector<double> values_;
  std::vector<Array> arrays_;
  std::list<wherry::Resident> residents_;
};

void live_arrays(benchmark::State& state, wherry::Space space, bool as_residents) {
  constexpr int batches = 101;
  const auto among = [&](int size) {
    Crowd crowd(space, size, as_residents);
    const GatherAccessors<2> gather{crowd.member(1), {crowd.member(5), crowd.member(9)}};
    std::vector<double> times(batches);
    for (double& time : times) {
      time = seconds_per_launch([&] { wherry::parallel_for(space, "gather", 1, gather); });
    }
    check(state, wherry::get(gather.total)(0) == 1 + 2 * batch * batches);
    return median(times);
  };
  compare(
      state, [&] { return among(10); }, [&] { return among(100'000); });
  wherry::release_cached_memory();
}

const Suite suite([] {
  for_each_space([](auto /*type*/, wherry::Space space) {
    if (space == wherry::Space::openmp) return;
    const std::string on = std::string("/") + wherry::space_name(space);
    add("live_arrays" + on, 3, [=](auto& state) { live_arrays(state, space, false); });
    add("live_residents" + on, 3, [=](auto& state) { live_arrays(state, space, true); });
  });
});

}  // namespace
}  // namespace perf

// The edges of a device's graph, found on the host.

#include "launch/graph/dependencies.hpp"

#include <deque>

#include "support/spaces.hpp"

namespace dependencies {

using namespace wherry::detail;
using wherry::Access;
using Edges = std::vector<std::vector<int>>;

class Dependencies : public testing::Test {
 protected:
  struct Part {
    Access access;
    Index first;
    Index count = 1;
    Index stride = 1;
  };

  CallTrace& add(const std::vector<Part>& parts) {
    CallTrace& call = calls_.emplace_back();
    call.kernels.push_back(std::make_unique<TracedKernel>());
    for (const Part& part : parts) {
      const Region region{&memory_[part.first], Memory::host, 1, 1, {part.count}, {part.stride}};
      call.uses.push_back({{}, part.access, region});
    }
    return call;
  }

  Edges edges(int repeats) const {
    std::vector<const CallTrace*> all;
    all.reserve(calls_.size());
    for (const CallTrace& call : calls_) all.push_back(&call);
    Edges found;
    for (const GraphNode& node : nodes_for(all, repeats)) found.push_back(node.after);
    return found;
  }

 private:
  std::deque<CallTrace> calls_;
  std::vector<std::byte> memory_ = std::vector<std::byte>(100);
};

TEST_F(Dependencies, LetReadersOverlapAndHoldBackTheNextWriter) {
  add({{Access::overwrite, 0}});
  add({{Access::in, 0}, {Access::overwrite, 1}});
  add({{Access::in, 0}, {Access::overwrite, 2}});
  add({{Access::inout, 0}});
  EXPECT_EQ(edges(1), (Edges{{}, {0}, {0}, {2, 1}}));
}

TEST_F(Dependencies, GoDownToTheElementsOfSubviews) {
  add({{Access::inout, 0, 50, 2}});
  add({{Access::inout, 1, 50, 2}});
  add({{Access::in, 99}});
  EXPECT_EQ(edges(1), (Edges{{}, {}, {1}}));
}

TEST_F(Dependencies, KeepIndependentChainsApartAcrossRepeats) {
  add({{Access::in, 0}, {Access::overwrite, 1}});
  add({{Access::in, 1}, {Access::overwrite, 0}});
  add({{Access::in, 9}});
  EXPECT_EQ(edges(2), (Edges{{}, {0}, {}, {1}, {3}, {2}}));
}

TEST_F(Dependencies, OrderAllAroundACallWhoseDataIsUnknown) {
  add({{Access::inout, 0}});
  add({{Access::inout, 1}});
  add({{Access::in, 2}}).has_unknown_uses = true;
  add({{Access::inout, 3}});
  EXPECT_EQ(edges(2), (Edges{{}, {}, {1, 0}, {2}, {2}, {2}, {5, 4, 3}, {6}}));
}

}  // namespace dependencies

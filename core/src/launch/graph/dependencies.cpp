#include "launch/graph/dependencies.hpp"

#include <cstring>

#include "binding/raw_data.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

using Use = CallTrace::Use;

/// The launch has looked through its own functor. This finds a pointer among a map's values, or in
/// a reducer.
bool points_beyond_its_uses(const CallTrace& call, const TracedKernel& kernel) {
  for (std::size_t at = 0; at + sizeof(void*) <= kernel.functor.size(); at += sizeof(void*)) {
    const std::byte* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), kernel.functor.data() + at, sizeof pointer);
    const auto has_it = [&](const Use& use) {
      const auto offset = reinterpret_cast<std::uintptr_t>(pointer) -
                          reinterpret_cast<std::uintptr_t>(ascending(use.region).data);
      return offset <= static_cast<std::uintptr_t>(use.region.span());
    };
    if (could_be_an_address(pointer) && std::none_of(call.uses.begin(), call.uses.end(), has_it) &&
        locate(pointer) != Memory::host)
      return true;
  }
  return false;
}

bool waits_for_all(const CallTrace& call) {
  return call.has_unknown_uses || call.kernels.empty() ||
         std::any_of(call.kernels.begin(), call.kernels.end(),
                     [&](const auto& kernel) { return points_beyond_its_uses(call, *kernel); });
}

bool conflict(const CallTrace& a, const CallTrace& b) {
  return std::any_of(a.uses.begin(), a.uses.end(), [&](const Use& one) {
    return std::any_of(b.uses.begin(), b.uses.end(), [&](const Use& other) {
      return (one.access != Access::in || other.access != Access::in) &&
             overlap(one.region, other.region);
    });
  });
}

}  // namespace

std::vector<GraphNode> nodes_for(const std::vector<const CallTrace*>& calls, int repeats) {
  const int count = static_cast<int>(calls.size());
  std::vector<bool> is_barrier(count);
  std::transform(calls.begin(), calls.end(), is_barrier.begin(),
                 [](const CallTrace* call) { return waits_for_all(*call); });

  // Each node follows its own last repeat, and so all that this had to wait for. So it looks back
  // over one step at most, and keeps for so many nodes whether it follows them.
  std::vector<GraphNode> nodes;
  std::vector<std::vector<bool>> follows(calls.size() * repeats, std::vector<bool>(count + 1));
  for (int node = 0; node < count * repeats; ++node) {
    const int own = node % count;
    GraphNode& added = nodes.emplace_back(GraphNode{calls[own], {}});
    for (int back = 1; back <= std::min(node, count); ++back) {
      const int other = (node - back) % count;
      if (follows[node][back] || !(other == own || is_barrier[own] || is_barrier[other] ||
                                   conflict(*calls[own], *calls[other])))
        continue;
      added.after.push_back(node - back);
      for (int further = 1; back + further <= count; ++further) {
        if (follows[node - back][further]) follows[node][back + further] = true;
      }
      follows[node][back] = true;
    }
  }
  return nodes;
}

}  // namespace wherry::detail

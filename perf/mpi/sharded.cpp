// One batch on several ranks of one thread each, beside the plain solver on one.

#include <wherry/mpi/sparse.hpp>

#include "../sparse/answers.hpp"
#include "team.hpp"

namespace perf {
namespace {

/// A solver with its systems.
template <class Solver, class T>
class Share {
 public:
  template <class... Comm>
  explicit Share(Workload<T> work, const Comm&... comm)
      : work_(std::move(work)),
        solver_(wherry::sparse::Pattern::from_csc(work_.n, work_.starts, work_.rows), {}, comm...),
        x_(work_.batch * work_.n * work_.rhs) {}

  void solve() {
    const std::int64_t n = work_.n;
    const std::int64_t rhs = work_.rhs;
    const wherry::sparse::Report report = solver_.factor_solve(
        wherry::Space::serial, wherry::in(work_.values.data(), work_.batch, work_.entries()),
        wherry::in(work_.b.data(), std::int64_t{1}, n, rhs),
        wherry::inout(x_.data(), work_.batch, n, rhs));
    solved_ = report.count(wherry::sparse::Status::solved);
  }

  bool has_solved(std::int64_t batch) const {
    return solved_ == batch && are_solved(work_, {x_.data(), work_.rhs, 1}, work_.batch, 2e-12);
  }

 private:
  Workload<T> work_;
  Solver solver_;
  std::vector<T> x_;
  std::int64_t solved_ = 0;
};

template <class T, class Make>
void sharded(benchmark::State& state, int ranks, std::int64_t batch, const Make& make) {
  const Team first(1);
  const Team team(ranks);
  std::optional<Share<wherry::sparse::Solver<T>, T>> whole;
  std::optional<Share<wherry::mpi::Solver<T>, T>> part;
  // The same shards with no word between the ranks show what sharing the machine costs.
  std::optional<Share<wherry::sparse::Solver<T>, T>> apart;
  if (first.is_member()) whole.emplace(make(batch));
  if (team.is_member()) {
    const std::int64_t share = wherry::mpi::shard(batch, team.comm()).size();
    part.emplace(make(share), team.comm());
    apart.emplace(make(share));
  }

  std::vector<double> times_apart;
  const auto time_apart = [&] { times_apart.push_back(team.seconds_for([&] { apart->solve(); })); };
  const Medians medians = compare(
      state, [&] { return first.seconds_for([&] { whole->solve(); }); },
      [&] {
        const bool apart_first = times_apart.size() % 4 < 2;
        if (apart_first) time_apart();
        const double seconds = team.seconds_for([&] { part->solve(); });
        if (!apart_first) time_apart();
        return seconds;
      });
  state.counters["efficiency"] = medians.peer / medians.wherry / ranks;
  state.counters["without_mpi"] =
      medians.peer / median({times_apart.begin() + 1, times_apart.end()}) / ranks;
  check_everywhere(state,
                   (!whole || whole->has_solved(batch)) && (!part || part->has_solved(batch)));
}

const Suite suite([] {
  for (int ranks = 1; ranks <= Team::world_size(); ranks *= 2) {
    const std::string on = '/' + std::to_string(ranks);
    add("sharded/mzi_10" + on, 20, [=](auto& state) {
      sharded<Complex>(state, ranks, 100'000,
                       [](std::int64_t size) { return mzi_chain(10, size); });
    });
    for (const auto& file : {std::pair{"gri30_0", 32'768}, {"1138_bus", 8'192}, {"add20", 2'048}}) {
      add(std::string("sharded/") + file.first + on, 20, [=](auto& state) {
        sharded<double>(state, ranks, file.second,
                        [&](std::int64_t size) { return perturbed(file.first, size); });
      });
    }
  }
});

}  // namespace
}  // namespace perf

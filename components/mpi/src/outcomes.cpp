#include <cmath>
#include <numeric>
#include <wherry/mpi/detail/outcomes.hpp>

#include "communicator.hpp"

namespace wherry::detail::mpi {
namespace {

using sparse::Method;
using sparse::Outcome;

/// What each rank tells the others first.
struct Header {
  std::int64_t systems;
  std::int64_t method;
  std::int64_t has_efforts;
  std::int64_t has_faults;
  std::int64_t has_forward_errors;
  std::int64_t failed;
  std::int64_t refined;
  std::int64_t repivoted;
  std::int64_t factored_by_klu;
};

template <class T>
void join(const Communicator& comm, const std::vector<T>& mine,
          const std::vector<std::int64_t>& counts, std::vector<T>& all) {
  all.resize(std::accumulate(counts.begin(), counts.end(), std::int64_t{0}));
  gather_elements(comm, mine.data(), all.data(), counts, sizeof(T), every_rank);
}

}  // namespace

Outcome solve_together(const char* function, const std::function<Outcome()>& solve, MPI_Comm handle,
                       CallSite site, wherry::mpi::Shard& own) {
  const Communicator comm(handle, "mpi::Solver", site);
  Outcome mine;
  comm.agree([&] {
    mine = solve();
    return std::string("calls ") + function;
  });

  const Header header_here{static_cast<std::int64_t>(mine.statuses.size()),
                           static_cast<std::int64_t>(mine.method),
                           mine.efforts.empty() ? 0 : 1,
                           mine.faults.empty() ? 0 : 1,
                           mine.forward_errors ? 1 : 0,
                           mine.failed,
                           mine.refined,
                           mine.repivoted,
                           mine.factored_by_klu};
  std::vector<Header> headers;
  join(comm, {header_here}, std::vector<std::int64_t>(comm.size(), 1), headers);

  Outcome all;
  std::vector<std::int64_t> counts;
  std::optional<Method> latest;
  bool needs_efforts = false;
  for (const Header& header : headers) {
    counts.push_back(header.systems);
    if (header.systems == 0) continue;
    const auto method = static_cast<Method>(header.method);
    needs_efforts |= header.has_efforts != 0 || method != latest.value_or(method);
    latest = sparse::later_of(latest.value_or(method), method);
    all.failed += header.failed;
    all.refined += header.refined;
    all.repivoted += header.repivoted;
    all.factored_by_klu += header.factored_by_klu;
  }
  all.method = latest.value_or(static_cast<Method>(headers.front().method));
  own.begin = std::accumulate(counts.begin(), counts.begin() + comm.rank(), std::int64_t{0});
  own.end = own.begin + header_here.systems;
  join(comm, mine.statuses, counts, all.statuses);
  join(comm, mine.errors, counts, all.errors);
  const auto any_rank = [&](std::int64_t Header::*has) {
    return std::any_of(headers.begin(), headers.end(), [&](const Header& of) { return of.*has; });
  };
  if (any_rank(&Header::has_faults)) {
    mine.faults.resize(mine.statuses.size());
    join(comm, mine.faults, counts, all.faults);
  }
  if (any_rank(&Header::has_forward_errors)) {
    join(comm, mine.forward_errors.value_or(std::vector<float>(mine.statuses.size(), NAN)), counts,
         all.forward_errors.emplace());
  }
  if (needs_efforts) {
    mine.efforts.resize(mine.statuses.size(), {mine.method});
    join(comm, mine.efforts, counts, all.efforts);
  }
  return all;
}

}  // namespace wherry::detail::mpi

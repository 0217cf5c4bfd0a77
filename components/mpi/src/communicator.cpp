#include "communicator.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <utility>
#include <vector>
#include <wherry/mpi/ranks.hpp>

#include "base/text.hpp"

namespace wherry::detail::mpi {
namespace {

bool is_between_groups(MPI_Comm comm) {
  int answer = 0;
  MPI_Comm_test_inter(comm, &answer);
  return answer != 0;
}

/// Not `std::hash`, which ranks built against different libraries need not share.
std::int64_t fingerprint(const std::string& text) {
  std::uint64_t print = 0;
  for (const char letter : text) print = print * 1'000'003 + static_cast<unsigned char>(letter);
  return static_cast<std::int64_t>(print >> 1U);
}

std::string message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return cause_of(error);
  } catch (...) {
    return "it threw something that is no std::exception.";
  }
}

/// An agreement whose work is running on this thread. If that work has agreements of its own, a
/// rank that fails early meets the others in one of those, which then settles this one too.
struct Pending {
  explicit Pending(MPI_Comm on) : comm(on), outer(std::exchange(innermost, this)) {}
  ~Pending() { innermost = outer; }
  Pending(const Pending&) = delete;
  Pending& operator=(const Pending&) = delete;

  /// The innermost first.
  static std::vector<Pending*> all_on(MPI_Comm comm) {
    std::vector<Pending*> all;
    for (Pending* each = innermost; each != nullptr; each = each->outer) {
      if (each->comm == comm) all.push_back(each);
    }
    return all;
  }

  static inline thread_local Pending* innermost = nullptr;
  MPI_Comm comm;
  Pending* outer;
  std::exception_ptr verdict;
};

}  // namespace

Communicator::Communicator(MPI_Comm comm, const char* function, CallSite site)
    : comm_(comm), call_(Label::of_call(function, site)) {
  require_running();
  if (comm == MPI_COMM_NULL) throw Error(call_.describe() + " was given MPI_COMM_NULL.");
}

void Communicator::require_running() const {
  int has_started = 0;
  int has_ended = 0;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  if (has_started == 0 || has_ended != 0) {
    throw Error(call_.describe() +
                " must be called between MPI_Init and MPI_Finalize, as under a "
                "wherry::mpi::ScopeGuard.");
  }
}

int Communicator::rank() const {
  int rank = 0;
  check(MPI_Comm_rank(comm_, &rank));
  return rank;
}

int Communicator::size() const {
  int size = 0;
  check(is_between_groups(comm_) ? MPI_Comm_remote_size(comm_, &size)
                                 : MPI_Comm_size(comm_, &size));
  return size;
}

void Communicator::check(int code) const {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING + 1> cause{};
  int length = 0;
  MPI_Error_string(code, cause.data(), &length);
  throw Error(call_.describe() + " failed in MPI: " + cause.data() + ".");
}

void Communicator::require_rank(int rank, const char* role) const {
  if (rank >= 0 && rank < size()) return;
  throw Error(call_.describe() + " has the " + role + ' ' + std::to_string(rank) +
              ", but its communicator has " + counted(size(), "rank") + ".");
}

void Communicator::agree(const std::function<std::string()>& work) const {
  if (is_between_groups(comm_))
    throw Error(call_.describe() + " cannot work on an intercommunicator.");
  const std::vector<Pending*> enclosing = Pending::all_on(comm_);
  if (!enclosing.empty() && enclosing.front()->verdict)
    std::rethrow_exception(enclosing.front()->verdict);

  std::exception_ptr failure;
  std::string mine;
  {
    Pending own(comm_);
    try {
      mine = work();
    } catch (...) {
      failure = std::current_exception();
    }
    if (own.verdict) std::rethrow_exception(failure ? failure : own.verdict);
  }

  const auto depth = static_cast<std::int64_t>(enclosing.size());
  const std::int64_t print = fingerprint(mine) ^ depth;
  std::array<std::int64_t, 4> least{failure ? rank() : size(), print, -print, depth};
  check(MPI_Allreduce(MPI_IN_PLACE, least.data(), least.size(), MPI_INT64_T, MPI_MIN, comm_));
  const auto culprit = static_cast<int>(least[0]);
  if (culprit < size()) {
    std::string cause = failure ? message_of(failure) : "";
    broadcast(cause, culprit);
    if (!failure) failure = std::make_exception_ptr(wherry::mpi::RankError(culprit, cause));
  } else if (least[1] != -least[2]) {
    failure = std::make_exception_ptr(ShapeError(disagreement(mine)));
  }
  if (!failure) return;
  for (std::int64_t level = 0; level < depth - least[3]; ++level)
    enclosing[level]->verdict = failure;
  std::rethrow_exception(failure);
}

void Communicator::broadcast(std::string& text, int root) const {
  auto length = static_cast<int>(std::min<std::size_t>(text.size(), 1 << 16));
  check(MPI_Bcast(&length, 1, MPI_INT, root, comm_));
  text.resize(length);
  check(MPI_Bcast(text.data(), length, MPI_CHAR, root, comm_));
}

std::string Communicator::disagreement(const std::string& mine) const {
  std::string first = mine;
  broadcast(first, 0);
  int odd_one = mine != first ? rank() : size() - 1;
  check(MPI_Allreduce(MPI_IN_PLACE, &odd_one, 1, MPI_INT, MPI_MIN, comm_));
  std::string other = mine;
  broadcast(other, odd_one);
  return call_.describe() + " needs all ranks to agree, but rank 0 " + first + ", and rank " +
         std::to_string(odd_one) + ' ' + other + ".";
}

}  // namespace wherry::detail::mpi

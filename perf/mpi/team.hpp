#pragma once

#include <thread>
#include <wherry/mpi.hpp>

#include "../compare.hpp"

namespace perf {

/// The first few ranks. The others sleep while these work, and so leave them the machine.
class Team {
 public:
  explicit Team(int ranks) {
    MPI_Comm_split(MPI_COMM_WORLD, world_rank() < ranks ? 0 : MPI_UNDEFINED, 0, &comm_);
  }
  ~Team() {
    if (is_member()) MPI_Comm_free(&comm_);
  }
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  static int world_rank() { return ask(MPI_Comm_rank); }
  static int world_size() { return ask(MPI_Comm_size); }

  bool is_member() const { return comm_ != MPI_COMM_NULL; }
  MPI_Comm comm() const { return comm_; }

  /// The seconds that the slowest member takes. All ranks call it.
  template <class Work>
  double seconds_for(const Work& work) const {
    double seconds = 0;
    if (is_member()) {
      MPI_Barrier(comm_);
      seconds = seconds_until_done(work);
    }
    MPI_Request all = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD, &all);
    for (int is_done = 0; is_done == 0; MPI_Test(&all, &is_done, MPI_STATUS_IGNORE))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return seconds;
  }

 private:
  static int ask(int (*question)(MPI_Comm, int*)) {
    int answer = 0;
    question(MPI_COMM_WORLD, &answer);
    return answer;
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
};

inline void check_everywhere(benchmark::State& state, bool is_right) {
  check(state, wherry::mpi::all_reduce(is_right, MPI_LAND));
}

}  // namespace perf

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <string_view>
#include <wherry/diagnostics/error.hpp>
#include <wherry/mpi/scope_guard.hpp>

#include "communicator.hpp"
#include "device/devices.hpp"
#include "device/runtime.hpp"

namespace wherry::mpi {
namespace {

constexpr const char* device_variable = "KOKKOS_DEVICE_ID";

bool names_a_device(int argc, char** argv) {
  for (const char* variable : {device_variable, "KOKKOS_MAP_DEVICE_ID_BY", "KOKKOS_NUM_DEVICES",
                               "KOKKOS_RAND_DEVICES", "KOKKOS_VISIBLE_DEVICES"}) {
    if (std::getenv(variable) != nullptr) return true;
  }
  return std::any_of(argv, argv + argc, [](std::string_view word) {
    return word.rfind("--kokkos-", 0) == 0 && word.find("device") != std::string_view::npos;
  });
}

}  // namespace

int device_for_rank(MPI_Comm comm) {
  const detail::mpi::Communicator all(comm, "mpi::device_for_rank", {});
  MPI_Comm node = MPI_COMM_NULL;
  all.check(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  int rank_on_node = 0;
  MPI_Comm_rank(node, &rank_on_node);
  MPI_Comm_free(&node);
  return rank_on_node % std::max(detail::device_count(), 1);
}

ScopeGuard::ScopeGuard(int& argc, char**& argv) : exceptions_at_start_(std::uncaught_exceptions()) {
  if (detail::kokkos_is_running()) {
    throw Error("an mpi::ScopeGuard starts Kokkos, which is running already. Drop one of the two.");
  }
  int is_running = 0;
  MPI_Initialized(&is_running);
  if (is_running == 0) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    has_started_mpi_ = true;
  }
  const int device = device_for_rank();
  // As a variable, which every version of Kokkos reads, so that the caller's arguments stay.
  const bool chooses = detail::device_count() > 0 && !names_a_device(argc, argv);
  if (chooses) setenv(device_variable, std::to_string(device).c_str(), 1);
  detail::start_kokkos(argc, argv);
  if (chooses) unsetenv(device_variable);
}

ScopeGuard::~ScopeGuard() {
  detail::end_kokkos();
  if (has_started_mpi_ && std::uncaught_exceptions() == exceptions_at_start_) MPI_Finalize();
}

}  // namespace wherry::mpi

#pragma once

// The sharded solver is in <wherry/mpi/sparse.hpp>, since it needs wherry::sparse too.

#include <wherry/mpi/collectives.hpp>
#include <wherry/mpi/gpu_aware.hpp>
#include <wherry/mpi/messages.hpp>
#include <wherry/mpi/ranks.hpp>
#include <wherry/mpi/scope_guard.hpp>
#include <wherry/wherry.hpp>

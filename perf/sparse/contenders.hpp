#pragma once

#include <functional>

#include "answers.hpp"

namespace perf {

/// One way to solve a workload, with its analysis done and its data where it runs.
struct Contender {
  std::string name;
  std::int64_t systems;  // that one run solves
  std::function<void()> run;
  std::function<bool()> is_right;
};

/// klu_factor and klu_solve on one thread, for the first so many systems.
template <class T>
Contender klu_factor_loop(const Workload<T>& work, std::int64_t systems);

/// klu_refactor and klu_solve on every thread.
template <class T>
Contender klu_refactor_loop(const Workload<T>& work);

/// The same with each system's own pivots kept from run to run. It checks each answer, and
/// refines it, then pivots again, until it meets `tolerance`. Adds the new pivots to `repivoted`.
Contender klu_repivoting_loop(const Workload<double>& work, std::int64_t& repivoted);

/// Where a run finds the values, and leaves x.
enum class Home { device, pinned_host };

/// cuDSS's uniform batch with its default settings. b stays on the device.
template <class T>
Contender cudss_batch(const Workload<T>& work, Home home);

/// The seconds for cuDSS's analysis on all threads, and then each system in turn. A lone system
/// goes from host arrays to a host x, and several are on the GPU already.
double cudss_one_by_one(const Workload<double>& work, const ByRows<double>& rows, int refinements,
                        bool is_symmetric, std::vector<double>& x);

}  // namespace perf

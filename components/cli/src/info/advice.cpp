#include "base/text.hpp"
#include "info/facts.hpp"

namespace wherry::cli {

std::vector<Advice> advice_on(const Threads& threads) {
  std::vector<Advice> advice;
  if (threads.count > 1 && !threads.are_bound()) {
    advice.push_back({"unbound threads", false,
                      "the OpenMP threads may wander away from their caches and memory.",
                      "Set OMP_PROC_BIND=spread and OMP_PLACES=threads."});
  }
  if (threads.count > 1 && threads.pinning == detail::Pinning::together) {
    advice.push_back({"crowded threads", false, "all OpenMP threads are bound to one place.",
                      "Set OMP_PROC_BIND=spread."});
  }
  if (threads.count > threads.cores) {
    advice.push_back({"too many threads", false,
                      detail::counted(threads.count, "thread") + " share " +
                          detail::counted(threads.cores, "core") + ".",
                      "Lower OMP_NUM_THREADS, or have the launcher give the process more cores."});
  }
  return advice;
}

}  // namespace wherry::cli

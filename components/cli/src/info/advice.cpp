#include "info/advice.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace wherry::cli {
namespace {

const std::string or_do_without = ", or build with -DWHERRY_BACKEND=openmp.";

Advice advice_on_none(const detail::Devices& devices) {
  if (devices.driver == 0) {
    return {"no driver", true, "no NVIDIA driver was found.",
            "Run on a node with a GPU, give a container the GPU" + or_do_without};
  }
  if (devices.driver / 1000 < devices.runtime / 1000) {
    return {"old driver", true,
            "the driver is for CUDA " + cuda_version(devices.driver) +
                ", and this build has CUDA " + cuda_version(devices.runtime) + ".",
            "Update the driver, or build with a toolkit of its version."};
  }
  if (const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    return {
        "no device", true,
        "CUDA sees no GPU, with CUDA_VISIBLE_DEVICES set to " + detail::in_quotes(visible) + ".",
        "Name a GPU there, or unset it."};
  }
  return {"no device", true, "CUDA sees no GPU: " + devices.why_none + ".",
          "Ask the scheduler for one" + or_do_without};
}

const detail::Device& device_of_kokkos(const detail::Devices& devices) {
  const char* const named = std::getenv("KOKKOS_DEVICE_ID");
  const std::size_t number = named != nullptr ? std::strtoul(named, nullptr, 10) : 0;
  return devices.found[std::min(number, devices.found.size() - 1)];
}

}  // namespace

std::string cuda_version(int number) {
  return std::to_string(number / 1000) + '.' + std::to_string(number % 1000 / 10);
}

std::optional<Advice> advice_on(const detail::Devices& devices) {
  if (devices.found.empty()) return advice_on_none(devices);
  const detail::Device& device = device_of_kokkos(devices);
  const int built = devices.built_for;
  if (built == 0 || built == device.architecture) return std::nullopt;
  const bool runs = built < device.architecture &&
                    (built / 10 == device.architecture / 10 || devices.runs_on_later_ones);
  const std::string wanted = std::to_string(device.architecture);
  return Advice{"other architecture", !runs,
                "the kernels were built for sm_" + std::to_string(built) + ", and the " +
                    device.name + " is sm_" + wanted + (runs ? ", so they may be slow." : "."),
                "Build with -DCMAKE_CUDA_ARCHITECTURES=" + wanted +
                    ", or supply a Kokkos that was built for it."};
}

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

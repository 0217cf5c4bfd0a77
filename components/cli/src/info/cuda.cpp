// All that the program says about CUDA and its GPUs.

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "info/facts.hpp"

namespace wherry::cli {
namespace {

using namespace detail;

/// As in "13.0".
std::string cuda_version(int number) {
  return std::to_string(number / 1000) + '.' + std::to_string(number % 1000 / 10);
}

const std::string or_do_without = ", or build with -DWHERRY_BACKEND=openmp.";

Advice advice_on_none(const Devices& devices) {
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
    return {"no device", true,
            "CUDA sees no GPU, with CUDA_VISIBLE_DEVICES set to " + in_quotes(visible) + ".",
            "Name a GPU there, or unset it."};
  }
  return {"no device", true, "CUDA sees no GPU: " + devices.why_none + ".",
          "Ask the scheduler for one" + or_do_without};
}

const Device& device_of_kokkos(const Devices& devices) {
  const char* const named = std::getenv("KOKKOS_DEVICE_ID");
  const std::size_t number = named != nullptr ? std::strtoul(named, nullptr, 10) : 0;
  return devices.found[std::min(number, devices.found.size() - 1)];
}

}  // namespace

std::optional<Advice> advice_on(const Devices& devices) {
  if (devices.found.empty()) return advice_on_none(devices);
  const Device& device = device_of_kokkos(devices);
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

std::string text_of(const Devices& devices) {
  std::string text = line(
      "CUDA",
      "runtime " + cuda_version(devices.runtime) + ", driver " +
          (devices.driver > 0 ? cuda_version(devices.driver) : "none") +
          (devices.built_for > 0 ? ", built for sm_" + std::to_string(devices.built_for) : ""));
  if (devices.found.empty()) text += line("GPUs", "none");
  for (std::size_t number = 0; number < devices.found.size(); ++number) {
    const Device& device = devices.found[number];
    text += line("GPU " + std::to_string(number),
                 device.name + ", sm_" + std::to_string(device.architecture) + ", " +
                     byte_count(device.bytes) + ", " +
                     counted(device.multiprocessors, "multiprocessor"));
  }
  return text;
}

Json json_of(const Devices& devices) {
  Json json;
  json.text("runtime", cuda_version(devices.runtime));
  if (devices.driver > 0) json.text("driver", cuda_version(devices.driver));
  if (devices.built_for > 0) json.count("built_for", devices.built_for);
  return json.list("gpus", devices.found, [](const Device& device) {
    return Json()
        .text("name", device.name)
        .count("architecture", device.architecture)
        .count("bytes", device.bytes)
        .count("multiprocessors", device.multiprocessors);
  });
}

}  // namespace wherry::cli

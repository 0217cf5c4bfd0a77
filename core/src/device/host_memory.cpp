#include "device/host_memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

namespace wherry::detail {
namespace {

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

std::int64_t least_limit_above(std::filesystem::path group, const std::filesystem::path& mount,
                               const char* file) {
  std::int64_t least = unlimited;
  for (group = group.relative_path();; group = group.parent_path()) {
    if (std::int64_t bytes = 0; std::ifstream(mount / group / file) >> bytes)
      least = std::min(least, bytes);
    if (group.empty()) return least;
  }
}

}  // namespace

std::int64_t control_group_limit(const std::string& membership, const std::string& mount) {
  std::int64_t least = unlimited;
  std::ifstream lines(membership);
  for (std::string number, controllers, group; std::getline(lines, number, ':') &&
                                               std::getline(lines, controllers, ':') &&
                                               std::getline(lines, group);) {
    if (controllers.empty()) {
      least = std::min(least, least_limit_above(group, mount, "memory.max"));
    } else if (controllers == "memory") {  // version 1
      least = std::min(least, least_limit_above(group, mount + "/memory", "memory.limit_in_bytes"));
    }
  }
  return least;
}

std::int64_t host_memory_size() {
  static const std::int64_t bytes =
      std::min<std::int64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                             control_group_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
  return bytes;
}

std::int64_t address_space_limit() {
  rlim_t least = unlimited;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min(least, limit.rlim_cur);
  }
  return static_cast<std::int64_t>(least);
}

}  // namespace wherry::detail

#pragma once

#include <cstdint>
#include <string>

namespace wherry::detail {

/// The machine's memory, or less under a control group's limit. Asked once.
std::int64_t host_memory_size();

/// The least limit on the process's control groups and those above them, or the largest number.
/// `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
std::int64_t control_group_limit(const std::string& membership, const std::string& mount);

/// What `ulimit -v` and `ulimit -d` allow at this moment, or the largest number.
std::int64_t address_space_limit();

}  // namespace wherry::detail

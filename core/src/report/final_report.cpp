// The report that WHERRY_REPORT asks for.

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/report.hpp>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "device/runtime.hpp"

namespace wherry::detail {
namespace {

/// Empty for standard error.
std::optional<std::string>& destination() {
  static auto* const path = new std::optional<std::string>;  // Kokkos may outlive statics
  return *path;
}

std::string cannot_write(const std::string& path, int cause) {
  return "WHERRY_REPORT names " + in_quotes(path) +
         ", which cannot be written: " + std::generic_category().message(cause) + ".";
}

/// Under an MPI launcher, each rank but the first gets a file of its own.
std::string suffix_of_rank() {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    const char* const setting = std::getenv(variable);
    if (setting == nullptr) continue;
    const long rank = std::strtol(setting, nullptr, 10);
    return rank > 0 ? '.' + std::to_string(rank) : "";
  }
  return "";
}

void write_final_report() {
  const std::optional<std::string>& path = destination();
  if (!path) return;
  if (!path->empty()) {
    std::ofstream file(*path);
    report_json(file);
    file.close();
    if (file) return;
    std::cerr << "wherry: warning: " << cannot_write(*path, errno) << " Here is the report.\n";
  }
  report(std::cerr);
}

}  // namespace

void prepare_final_report() {
  std::optional<std::string> path = report_path_from_environment("WHERRY_REPORT");
  if (path && !path->empty()) {
    path->insert(path->rfind('.'), suffix_of_rank());
    std::error_code ignored;
    // Absolute, since the program may change its folder before it ends.
    const std::filesystem::path file = std::filesystem::absolute(*path, ignored);
    if (std::filesystem::is_directory(file, ignored)) throw Error(cannot_write(*path, EISDIR));
    const bool exists = std::filesystem::exists(file, ignored);
    if (access((exists ? file : file.parent_path()).c_str(), W_OK) != 0) {
      throw Error(cannot_write(*path, errno));
    }
    path = file.string();
  }
  destination() = path;
  at_kokkos_finalize(FinalizeStep::report, write_final_report);
}

}  // namespace wherry::detail

#pragma once

namespace wherry::cli {

/// Kokkos runs while this lives. It throws where Kokkos would abort for want of the right GPU.
class Runtime {
 public:
  Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();
};

}  // namespace wherry::cli

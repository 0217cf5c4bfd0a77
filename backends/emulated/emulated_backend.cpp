#include "serial/host_backend.hpp"

namespace wherry::detail {
namespace {

/// Host memory that the core treats as a device's, so data takes the same path as to a GPU.
class EmulatedBackend final : public HostBackend {
 public:
  Queue default_queue() override { return {Space::emulated, 0, nullptr}; }
};

}  // namespace

Backend& emulated_backend() {
  static auto* const instance = new EmulatedBackend;  // never destroyed: static Arrays may need it
  return *instance;
}

}  // namespace wherry::detail

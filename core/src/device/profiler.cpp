#include "device/profiler.hpp"

#include <Kokkos_Core.hpp>
#include <array>

#include "device/backend.hpp"

namespace wherry::detail {
namespace {

Kokkos::Tools::SpaceHandle handle_of(Memory memory) {
  const std::array names{"Host", device_names.pinned, device_names.managed, device_names.space,
                         "Emulated"};
  return Kokkos::Tools::make_space_handle(names.at(static_cast<int>(memory)));
}

}  // namespace

ProfiledCopy::ProfiledCopy(const std::string& label, Memory to_memory, const void* to,
                           Memory from_memory, const void* from, std::int64_t bytes) {
  if (!Kokkos::Tools::profileLibraryLoaded()) return;
  Kokkos::Tools::beginDeepCopy(handle_of(to_memory), label, to, handle_of(from_memory), label, from,
                               bytes);
}

ProfiledCopy::~ProfiledCopy() { Kokkos::Tools::endDeepCopy(); }

ProfiledRegion::ProfiledRegion(const Label& label) { Kokkos::Tools::pushRegion(label.text()); }

ProfiledRegion::~ProfiledRegion() { Kokkos::Tools::popRegion(); }

}  // namespace wherry::detail

#include "device/profiler.hpp"

#include <Kokkos_Core.hpp>
#include <array>

#include "base/text.hpp"
#include "device/backend.hpp"

namespace wherry::detail {
namespace {

Kokkos::Tools::SpaceHandle handle_of(Memory memory) {
  const std::array names{"Host", device_names.pinned, device_names.managed, device_names.space,
                         "Emulated"};
  return Kokkos::Tools::make_space_handle(names.at(static_cast<int>(memory)));
}

Kokkos::Tools::Experimental::EventSet unwatched{};
void (*watcher)(const std::string&) = nullptr;

template <auto callback>
void begin_kernel(const char* label, std::uint32_t device, std::uint64_t* number) {
  // A View's constructor and destructor run kernels of their own.
  if (std::string_view(label).rfind("Kokkos::View::", 0) != 0)
    watcher("the kernel " + in_quotes(label));
  if (unwatched.*callback != nullptr) (unwatched.*callback)(label, device, number);
}

void begin_copy(Kokkos::Tools::SpaceHandle to_space, const char* to_label, const void* to,
                Kokkos::Tools::SpaceHandle from_space, const char* from_label, const void* from,
                std::uint64_t bytes) {
  watcher("the deep_copy to " + in_quotes(to_label));
  if (unwatched.begin_deep_copy != nullptr)
    unwatched.begin_deep_copy(to_space, to_label, to, from_space, from_label, from, bytes);
}

}  // namespace

bool has_profiler() { return Kokkos::Tools::profileLibraryLoaded(); }

void watch_kokkos_calls(void (*hear)(const std::string& what)) {
  using Kokkos::Tools::Experimental::EventSet;
  if (hear == nullptr) return Kokkos::Tools::Experimental::set_callbacks(unwatched);
  watcher = hear;
  EventSet watched = unwatched = Kokkos::Tools::Experimental::get_callbacks();
  watched.begin_parallel_for = begin_kernel<&EventSet::begin_parallel_for>;
  watched.begin_parallel_reduce = begin_kernel<&EventSet::begin_parallel_reduce>;
  watched.begin_parallel_scan = begin_kernel<&EventSet::begin_parallel_scan>;
  watched.begin_deep_copy = begin_copy;
  Kokkos::Tools::Experimental::set_callbacks(watched);
}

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

// Fails each allocation in turn: buffers on every side, and the library's own bookkeeping.

#include <dlfcn.h>
#include <execinfo.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "device/backend.hpp"
#include "support/functions.hpp"
#include "support/grids.hpp"

namespace {

/// Counts down to the allocation that fails. Negative while nothing is to fail.
thread_local Index fuse = -1;
thread_local bool stays_blown = false;  // as when memory is really out

bool must_fail() {
  if (fuse < 0) return false;
  if (fuse > 0) return --fuse < 0;
  if (!stays_blown) fuse = -2;
  return true;
}

thread_local bool fails_bookkeeping = false;

bool is_in_kokkos(void* code) {
  Dl_info info{};
  return dladdr(code, &info) != 0 && std::strstr(info.dli_fname, "libkokkos") != nullptr;
}

/// Kokkos allocates in destructors, where a failure would end any program.
[[maybe_unused]] bool new_must_fail() {
  if (!fails_bookkeeping) return false;
  void* callers[8];
  const int depth = fuse == 0 ? backtrace(callers, 8) : 0;
  return std::none_of(callers, callers + depth, is_in_kokkos) && must_fail();
}

}  // namespace

#ifndef __CUDA_ARCH__
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  void* memory = new_must_fail() ? nullptr : std::malloc(bytes == 0 ? 1 : bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

#endif

TEST_ON_EACH_DEVICE(FailedAllocation);

namespace {

using Values = std::vector<std::vector<int>>;

/// Data in every state that a call can find it in.
struct Scene {
  explicit Scene(Space on) : space(on) {
    wherry::set_device_memory_limit(0);
    twice(space, on_device);
    twice(space, kept);
    add(space, split, 100);
    wherry::subview(split, 1, Kokkos::ALL).host_write()(0) = -1;
    wherry::release_cached_memory();
  }

  Values values() const {
    return {memory_of(on_host.get()),
            memory_of(on_device.get()),
            memory_of(split.get()),
            memory_of(wherry::get(kept)),
            borrowed,
            memory_of(view)};
  }

  Space space;
  wherry::Array<int*> on_host{"on_host", counting(6, 1)};
  wherry::Array<int*> on_device{"on_device", counting(6, 10)};
  wherry::Array<int**> split{"split", counted(HostView<int**>("values", 2, 3))};
  std::vector<int> borrowed = counting(6, 20);
  std::vector<int> kept = counting(6, 30);
  DeviceView<int*> view = counted(DeviceView<int*>("view", 6));
  wherry::Resident keep{kept};
};

using Call = void (*)(Scene&);

const Call calls[] = {
    [](Scene& s) { twice(s.space, s.on_host); },
    [](Scene& s) { twice(s.space, s.borrowed); },
    [](Scene& s) { twice(wherry::available_spaces().front(), s.view); },
    [](Scene& s) { add(s.space, s.split, 1); },
    [](Scene& s) {
      wherry::parallel_for(s.space, "copy", 6, Copy<>{s.on_device, s.borrowed});
    },
    [](Scene& s) {
      wherry::parallel_for(s.space, "copy", 6, Copy<>{s.kept, s.on_host});
    },
    [](Scene& s) {
      wherry::parallel_for(
          s.space, "column", 2,
          Double<int, Kokkos::LayoutLeft>{wherry::subview(s.split, Kokkos::ALL, 0)});
    },
    [](Scene& s) {
      auto host = s.on_device.host_write();
      const Index left = std::exchange(fuse, -1);
      host(0) = 0;
      host.release();
      fuse = left;
    },
    [](Scene& s) { s.split.get(); },
    [](Scene& s) { s.split.resize(3, 2); },
    [](Scene& s) { s.on_host = wherry::Array<int*>("copy", s.on_device); },
    [](Scene& s) { s.keep.release(); },
    [](Scene& s) {
      wherry::set_device_memory_limit(24);  // evicts all the others
      twice(s.space, s.on_host);
    },
    [](Scene& s) { wherry::SoA<int, int>(s.on_host, s.on_device).resize(4); },
    [](Scene& s) { wherry::map_into(s.space, "same", std::tie(s.on_device), Same{}, s.borrowed); },
    [](Scene& s) {
      wherry::set_device_memory_limit(30);  // streams
      wherry::map_into(s.space, "same", std::tie(s.on_host), Same{}, s.kept);
    },
};

/// Returns how many allocations were failed.
Index fail_each_allocation(Space space, Call call) {
  const Values before = Scene(space).values();
  const Values after = [&] {
    Scene scene(space);
    call(scene);
    return scene.values();
  }();

  for (Index allocation = 0;; ++allocation) {
    Scene scene(space);
    bool is_done = false;
    fuse = allocation;
    try {
      call(scene);
      is_done = true;
    } catch (const wherry::OutOfMemory&) {
    } catch (const std::exception& error) {
      EXPECT_TRUE(fails_bookkeeping);
      EXPECT_TRUE(holds(error.what(), {"bad_alloc"}));
    }
    const bool has_failed = std::exchange(fuse, -1) <= 0;
    if (!is_done && scene.values() == before) call(scene);  // else it failed after its kernel
    EXPECT_EQ(scene.values(), after) << "at allocation " << allocation;
    if (!has_failed && is_done) return allocation;
  }
}

}  // namespace

TEST_P(FailedAllocation, OfABufferLosesNoData) {
  wherry::detail::fail_allocations_when(must_fail);
  Index failures = 0;
  for (const bool for_good : {false, true}) {
    stays_blown = for_good;
    for (const Call& call : calls) {
      SCOPED_TRACE(&call - calls);
      failures += fail_each_allocation(space(), call);
    }
  }
  wherry::detail::fail_allocations_when(nullptr);
  EXPECT_GT(failures, 40);
}

TEST_P(FailedAllocation, OfBookkeepingLosesNoData) {
  if (!is_in_kokkos(reinterpret_cast<void*>(&Kokkos::is_initialized)))
    GTEST_SKIP() << "needs a shared Kokkos";
  stays_blown = false;
  fails_bookkeeping = true;
  Index failures = 0;
  for (const Call& call : calls) {
    SCOPED_TRACE(&call - calls);
    failures += fail_each_allocation(space(), call);
  }
  fails_bookkeeping = false;
  EXPECT_GT(failures, 200);
}

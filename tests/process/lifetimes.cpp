// Cases that change the whole process: a second run of Kokkos, a fork, and a limit on its memory.
// Each returns whether it went right.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include <wherry/wherry.hpp>

using wherry::Array;
using wherry::Space;

struct AddOne {
  wherry::InOut<int*> v;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { v(i) += 1; }
};

struct ReadOnly {
  wherry::In<int*> v;
  KOKKOS_FUNCTION void operator()(std::int64_t /*i*/) const {}
};

namespace {

constexpr std::int64_t megabyte = 1 << 20;

void add_one(Space space, const wherry::InOut<int*>& v) {
  wherry::parallel_for(space, "add one", v.size(), AddOne{v});
}

template <class Error, class Call>
bool throws(const Call& call, const std::string& part) {
  try {
    call();
  } catch (const Error& error) {
    std::puts(error.what());
    return std::string(error.what()).find(part) != std::string::npos;
  }
  return false;
}

std::int64_t address_space_in_use() {
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

void allow_only(std::int64_t more_bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = address_space_in_use() + more_bytes;
  setrlimit(RLIMIT_AS, &limit);
}

/// Starts the threads, whose stacks and heaps take address space.
void warm_up() { add_one(Space::emulated, Array<int*>("warm", std::vector<int>(4 * megabyte))); }

bool run_kokkos_twice() {
  Kokkos::initialize();
  const Array<int*> old("old", 10);
  add_one(Space::emulated, old);
  std::vector<int> first{0};
  std::optional<wherry::Resident> kept_in_first(first);
  add_one(Space::emulated, first);
  Kokkos::finalize();

  Kokkos::initialize();
  const bool refuses = throws<wherry::Error>([&] { return old.get(); }, "\"old\"") &&
                       throws<wherry::Error>([&] { add_one(Space::emulated, old); }, "finalize");
  kept_in_first.reset();
  wherry::set_device_memory_limit(8);  // the old Array takes none of it
  std::vector<int> second{0};
  const wherry::Resident kept_in_second(first, second);
  add_one(Space::emulated, first);
  add_one(Space::emulated, second);
  Kokkos::finalize();
  return refuses && first[0] == 2 && second[0] == 1;
}

bool use_data_in_a_child() {
  const Kokkos::ScopeGuard kokkos;
  const Space serial = wherry::available_spaces().front();
  const Array<int*> a("a", 2 * megabyte);
  add_one(serial, a);
  if (fork() == 0) {
    alarm(60);
    // Freeing a View makes current Kokkos wait for the GPU, which a child does not have.
    std::vector<decltype(a.get())> kept;
    const auto value = [&] { return kept.emplace_back(a.get())(megabyte); };
    bool is_right = value() == 1;
    for (const Space space : {serial, Space::emulated, Space::openmp}) {
      if (serial == Space::serial && wherry::detail::is_built_in(space)) {
        const int before = value();
        add_one(space, a);
        is_right = is_right && value() == before + 1;
      }
    }
    if (!wherry::detail::is_built_in(Space::cuda)) Kokkos::finalize();  // a child has no GPU
    _exit(is_right ? 0 : 1);
  }
  int status = -1;
  wait(&status);
  return status == 0;
}

bool grow_an_array() {
  const Kokkos::ScopeGuard kokkos;
  warm_up();
  const std::int64_t before = address_space_in_use();
  const Array<int*> a("a", megabyte);
  std::int64_t most = 0;
  while (a.size() < 25 * megabyte) {
    a.resize(a.size() + a.size() / 16);
    a.host_write()(0) += 1;
    most = std::max(most, address_space_in_use() - before);
  }
  while (a.size() > megabyte) {
    a.resize(a.size() - a.size() / 4);
    a.host_write()(0) += 1;
  }
  const std::int64_t left = address_space_in_use() - before;
  std::printf("took %ld MiB for an Array of 100, and kept %ld\n",
              static_cast<long>(most / megabyte), static_cast<long>(left / megabyte));
  return most < 320 * megabyte && left < 120 * megabyte;
}

bool free_idle_buffers_for_others() {
  const Kokkos::ScopeGuard kokkos;
  warm_up();
  const Array<int*> a("a", 15 * megabyte);
  a.host_write()(0) = 7;
  const auto gets_past_an_idle_buffer_on = [&](Space space) {
    allow_only(1000 * megabyte);
    Array<int*>("idle", 25 * megabyte).prefetch(space);
    allow_only(20 * megabyte);
    return a.get()(0) == 7;
  };
  return gets_past_an_idle_buffer_on(wherry::available_spaces().front()) &&
         gets_past_an_idle_buffer_on(Space::emulated);
}

bool run_out_in_the_checks() {
  const Kokkos::ScopeGuard kokkos;
  warm_up();
  const Array<int*> a("a", 25 * megabyte);
  a.prefetch(Space::emulated);
  allow_only(20 * megabyte);
  return throws<wherry::OutOfMemory>(
      [&] { wherry::parallel_for(Space::emulated, "read", 1, ReadOnly{a}); }, "checks of \"a\"");
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  const std::map<std::string, bool (*)()> cases{{"second_run", run_kokkos_twice},
                                                {"fork", use_data_in_a_child},
                                                {"growth", grow_an_array},
                                                {"idle_buffers", free_idle_buffers_for_others},
                                                {"checks", run_out_in_the_checks}};
  return cases.at(argv[1])() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

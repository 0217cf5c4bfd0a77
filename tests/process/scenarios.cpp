// Cases that need a process of their own: the environment, and the start and end of Kokkos.

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#include <wherry/wherry.hpp>

struct Increment {
  wherry::InOut<int*> v;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { v(i) += 1; }
};

namespace {

template <class Call>
void print_error_of(const Call& call) {
  try {
    call();
  } catch (const wherry::Error& error) {
    std::printf("error: %s\n", error.what());
  }
}

void launch_on_the_default_space() {
  std::vector<int> v{1};
  wherry::parallel_for("increment", 1, Increment{v});
  std::printf("ran on %s, got %d, uploaded %d bytes\n", wherry::space_name(wherry::default_space()),
              v[0], static_cast<int>(wherry::transfers().to_device_bytes));
}

/// A port's first run: a hundred Views of the default space, and two vectors.
void copy_many() {
  for (char letter = 0; letter < 100; ++letter) {
    const std::string label{static_cast<char>('a' + letter / 10),
                            static_cast<char>('a' + letter % 10)};
    wherry::parallel_for(label, 1, Increment{Kokkos::View<int*>(label, 1000)});
  }
  std::vector<int> small(10);
  std::vector<int> large(500);
  wherry::parallel_for("small", 1, Increment{small});
  wherry::parallel_for("large", 1, Increment{large});
  for (int step = 0; step < 100; ++step) wherry::parallel_for("often", 1, Increment{small});
}

wherry::Space device() {
  return wherry::detail::is_built_in(wherry::Space::cuda) ? wherry::Space::cuda
                                                          : wherry::Space::emulated;
}

void write_behind_a_resident() {
  std::signal(SIGABRT, [](int /*signal*/) { std::_Exit(3); });  // CTest fails any test that aborts
  std::vector<int> v{1};
  const wherry::Resident keep(v);
  wherry::parallel_for(wherry::Space::emulated, "increment", 1, Increment{v});
  v[0] = 5;
}

wherry::Array<int*> outlives_main;

/// Returns the exit status.
int outlive_kokkos() {
  Kokkos::initialize();
  const wherry::Array<int*> local("local", 1000);
  outlives_main = wherry::Array<int*>("static", 1000);
  for (const wherry::Space space : wherry::available_spaces()) {
    wherry::parallel_for(space, "increment", 1000, Increment{local});
    wherry::parallel_for(space, "increment", 1000, Increment{outlives_main});
  }
  std::vector<int> kept{1};
  const wherry::Resident keep(kept);
  wherry::parallel_for(device(), "increment", 1, Increment{kept});
  const auto guard = outlives_main.host_write();
  Kokkos::finalize();
  if (kept[0] != 2) return 1;
  wherry::release_cached_memory();
  wherry::fence();
  try {
    return static_cast<int>(local.get().size());
  } catch (const wherry::Error&) {
    return 0;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string scenario = argc > 1 ? argv[1] : "";
  if (scenario == "outlive") return outlive_kokkos();
  if (scenario == "uninitialised") {
    print_error_of(launch_on_the_default_space);
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (scenario == "breach") {
    write_behind_a_resident();
    std::printf("went on\n");
  }
  if (scenario == "many") {
    copy_many();
    return 0;
  }
  if (scenario == "override") {
    wherry::set_default_space(wherry::Space::emulated);
    wherry::set_mismatch(wherry::Mismatch::copy);
  }
  print_error_of(launch_on_the_default_space);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Knows Kokkos but not Wherry. It keeps its two plugins apart, and closes them before Kokkos ends.

#include <dlfcn.h>

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto open = [](const char* path) {
    void* plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (plugin == nullptr) Kokkos::abort(dlerror());
    return plugin;
  };
  void* writer = open(argv[1]);
  void* reader = open(argv[2]);

  using Read = bool(const int*, int);
  const auto write = reinterpret_cast<bool (*)(int*, int, Read*)>(dlsym(writer, "double_and_call"));
  std::vector<int> values{1, 2, 3};
  const bool share_state =
      write(values.data(), 3, reinterpret_cast<Read*>(dlsym(reader, "sees_the_doubled_values")));
  dlclose(writer);
  dlclose(reader);
  std::printf("the plugins %s one state\n", share_state ? "share" : "do not share");
  return share_state && values == std::vector{2, 4, 6} ? 0 : 1;
}

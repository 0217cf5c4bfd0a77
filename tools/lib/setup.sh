# shellcheck shell=bash
# What tools/demo, tools/test and CI share: packages, configuring and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

step() { printf '\n==> %s\n' "$*"; }

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Sets $backend from a tool's arguments.
read_backend() {
  local usage="usage: tools/${0##*/} [serial|openmp|cuda]    (default: openmp)"
  backend=${1:-openmp}
  backend=${backend,,}
  if [[ $backend == -h || $backend == --help ]]; then
    echo "$usage"
    exit 0
  elif (($# > 1)) || [[ ! $backend =~ ^(serial|openmp|cuda)$ ]]; then
    echo "$usage" >&2
    exit 2
  fi
}

has_header() { echo "#include <$1>" | c++ -x c++ -E - >/dev/null 2>&1; }

# Something that came another way, such as a module or pip, counts too.
has_package() {
  case $1 in
    g++) command -v c++ ;;
    ninja-build) command -v ninja ;;
    nvidia-cuda-toolkit) command -v nvcc ;;
    libgtest-dev) has_header gtest/gtest.h ;;
    libsuitesparse-dev) has_header klu.h || has_header suitesparse/klu.h ;;
    libopenmpi-dev) command -v mpicxx && command -v mpiexec ;;
    libcli11-dev) has_header CLI/Version.hpp ;;
    libbenchmark-dev) has_header benchmark/benchmark.h ;;
    *) command -v "$1" || dpkg-query -W -f '${Status}' "$1" | grep 'ok installed' ;;
  esac >/dev/null 2>&1
}

require_packages() {
  local package missing=()
  for package in "$@"; do
    has_package "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  # ccache is worth installing with the rest, but not worth stopping for.
  has_package ccache || missing+=(ccache)

  command -v apt-get >/dev/null ||
    fail "Install what Debian calls ${missing[*]}, then run this again."
  ((EUID == 0)) ||
    fail "Some packages are missing. Run this command, then try again:" "" \
      "  sudo apt-get update && sudo apt-get install -y ${missing[*]}"
  step "Installing ${missing[*]}"
  apt-get -q update || echo "Some package lists could not be updated; trying with the rest."
  DEBIAN_FRONTEND=noninteractive apt-get -q install -y --no-install-recommends "${missing[@]}" ||
    fail "Could not install ${missing[*]}." \
      "nvidia-cuda-toolkit, if it is among them, needs Debian's non-free or Ubuntu's multiverse." \
      "A toolkit from NVIDIA does as well, with its nvcc on the PATH."
}

# require_toolchain BACKEND [PACKAGE...]
require_toolchain() {
  local packages=(g++ cmake ninja-build "${@:2}")
  if [[ $1 == cuda ]]; then
    if [[ -x /usr/local/cuda/bin/nvcc ]]; then PATH=$PATH:/usr/local/cuda/bin; fi
    packages+=(nvidia-cuda-toolkit)
  fi
  require_packages "${packages[@]}"
}

# configure PRESET [CMAKE OPTION...]
configure() {
  local launcher=""
  if [[ $1 != cuda ]] && has_package ccache; then launcher=ccache; fi
  step "Configuring for $1"
  (cd "$root" && cmake --preset "$@" "-DCMAKE_CXX_COMPILER_LAUNCHER=$launcher")
}

# For a build folder that only CI uses: configure_for_ci PRESET FOLDER [CMAKE OPTION...]
configure_for_ci() {
  configure "$1" -B "$2" -DWHERRY_BUILD_TESTS=ON -DWHERRY_UNITY_TESTS=ON -DWHERRY_SPARSE=ON -DWHERRY_MPI=OFF \
    -DCMAKE_BUILD_TYPE=None "-DCMAKE_PROJECT_wherry_INCLUDE=$root/.ci/shortcuts.cmake" "${@:3}"
}

# build FOLDER [TARGET...]
build() {
  local path=$PATH
  # A launcher would hide the compiler from Kokkos's redirection to nvcc, so ccache poses as nvcc.
  if has_package ccache && has_package nvidia-cuda-toolkit; then
    mkdir -p "$1/ccache"
    ln -sf "$(command -v ccache)" "$1/ccache/nvcc"
    path=$1/ccache:$PATH
  fi
  step "Building in ${1#"$root"/}"
  PATH=$path cmake --build "$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}
}

# check FOLDER TESTS [CTEST OPTION...]
check() { ctest --test-dir "$1" --output-on-failure --no-tests=error --tests-regex "${@:2}"; }

# The sanitizers can crash at start where the kernel randomises addresses widely.
without_aslr() {
  if setarch --addr-no-randomize true 2>/dev/null; then setarch --addr-no-randomize "$@"; else "$@"; fi
}

# Call before running what was built for a back end.
prepare_to_run() {
  if [[ $1 == cuda ]] && ! nvidia-smi -L >/dev/null 2>&1; then
    fail "The CUDA build is ready in build/cuda, but this machine has no GPU to run it on." \
      "With the openmp back end, Space::emulated moves data as a GPU would."
  fi
  # Kokkos warns about unbound threads.
  export OMP_PROC_BIND=${OMP_PROC_BIND:-spread} OMP_PLACES=${OMP_PLACES:-threads}
}

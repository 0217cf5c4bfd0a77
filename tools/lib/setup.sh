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
    fail "Could not install ${missing[*]}."
}

# require_toolchain BACKEND [PACKAGE...]
require_toolchain() {
  if [[ $1 == cuda ]]; then
    PATH=$PATH:${CUDA_ROOT:-/usr/local/cuda}/bin
    # A distribution's toolkit is a large download, and often too old for Wherry or for its own g++.
    has_package nvcc ||
      fail "The cuda back end needs CUDA 12.0 or later, but there is no nvcc on the PATH." \
        "Install a toolkit from NVIDIA that supports your g++, and add its bin folder to the PATH." \
        "Debian 12's nvidia-cuda-toolkit is 11.8, which is too old. Without CUDA, use the openmp back end."
  fi
  require_packages g++ cmake ninja-build "${@:2}"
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
  if has_package ccache && has_package nvcc; then
    mkdir -p "$1/ccache"
    ln -sf "$(command -v ccache)" "$1/ccache/nvcc"
    path=$1/ccache:$PATH
  fi
  step "Building in ${1#"$root"/}"
  PATH=$path cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" ${2:+--target "${@:2}"}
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

# For CI: makes build/python-env, with the packages that the Python tests and linters need.
require_python_packages() {
  local folder=$root/build/python-env wanted=$root/tests/python/requirements.txt
  ! cmp --silent "$wanted" "$folder/requirements.txt" || return 0
  require_packages python3-venv python3-dev
  step "Installing Python packages"
  python3 -m venv "$folder"
  "$folder/bin/pip" install --quiet --requirement "$wanted"
  cp "$wanted" "$folder"
}

# For CI: require_cudss VERSION sets $cudss to the prefix of NVIDIA's wheel for this nvcc.
require_cudss() {
  # Outside the checkout, which an installed Wherry must not name.
  local cuda folder=${XDG_CACHE_HOME:-$HOME/.cache}/wherry-ci/cudss-$1
  cuda=$(nvcc --version | sed -n 's/.*release \([0-9]*\).*/\1/p')
  # shellcheck disable=SC2034  # for the caller
  cudss=$folder/nvidia/cu$cuda
  [[ ! -d $cudss ]] || return 0
  require_python_packages
  step "Installing cuDSS $1"
  "$root/build/python-env/bin/pip" install --quiet --no-deps --target "$folder" "nvidia-cudss-cu$cuda==$1.*"
}

# For CI: require_from_conda FOLDER PACKAGE...
require_from_conda() {
  [[ ! -e $1/complete ]] || return 0
  command -v micromamba >/dev/null ||
    fail "${0##*/} takes ${*:2} from conda-forge, and needs micromamba on the PATH for that."
  step "Installing ${*:2}"
  rm -rf "$1"
  micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}"
  touch "$1/complete"
}

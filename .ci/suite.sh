# shellcheck shell=bash
# Builds against packages of Debian sid or experimental, unpacked into a folder. Set $folder and
# $suite before sourcing it.

# shellcheck source=cmake/embedded/private-apt.sh
source "${root:?}/cmake/embedded/private-apt.sh"

sysroot=${folder:?}/sysroot
libraries=$sysroot/usr/lib/$(c++ -dumpmachine)

# Each package with the library of Kokkos's that it depends on, whose name holds a version.
download() {
  local runtimes
  rm -rf "$folder/packages" && mkdir -p "$folder/packages" && cd "$folder/packages" &&
    private_apt_init "$PWD/apt" "deb ${suite:?} main" "deb trixie main" &&
    private_apt download "${@/%//$suite}" &&
    mapfile -t runtimes < <(for package in *.deb; do dpkg-deb --field "$package" Depends; done |
      grep -oE 'lib[a-z-]*kokkos[a-z-]*[0-9][0-9.]*' | sort -u) &&
    private_apt download "${runtimes[@]/%//$suite}" {libc6,libstdc++6,libgcc-s1,libgomp1}/trixie
}

unpack() {
  local package archive
  for package in "$folder"/packages/*.deb; do dpkg -x "$package" "$sysroot"; done
  # The CMake files expect to be in /usr, and may name two archives that the packages leave out.
  sed -i "s|\"/usr/include|\"$sysroot/usr/include|" "$libraries"/cmake/Kokkos/KokkosTargets.cmake
  for archive in "$libraries"/libkokkos{algorithms,simd}.a; do
    [[ -e $archive ]] || ar rc "$archive"
  done
  rm -r "$folder/packages"
  touch "$sysroot/complete"
}

# require_from_suite WHAT PACKAGE...    The suite moves, so a failed download ends the leg without failing.
require_from_suite() {
  [[ ! -e $sysroot/complete ]] || return 0
  step "Downloading $1"
  if ! (download "${@:2}"); then
    step "SKIPPED: $1 could not be downloaded from Debian $suite, so NO TEST RAN on it"
    exit 0
  fi
  unpack
}

# configure_on_suite PRESET [CMAKE OPTION...]
configure_on_suite() {
  # The packages need a newer C library than this system's, so the programs load the unpacked one.
  local loader flags="-Wl,--allow-shlib-undefined -Wl,--disable-new-dtags -Wl,-rpath,$libraries"
  loader=$(find "$libraries" -maxdepth 1 -name 'ld-linux*')
  configure_for_ci "$1" "$folder/build" "-DKokkos_DIR=$libraries/cmake/Kokkos" -DWHERRY_WERROR=ON \
    "-DCMAKE_EXE_LINKER_FLAGS=$flags -Wl,--dynamic-linker=$loader" "${@:2}"
}

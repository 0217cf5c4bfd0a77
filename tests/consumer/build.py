#!/usr/bin/env python3
"""Gets Wherry in one of the ways that users do, and builds a copy of project/ against it."""

import argparse
import os
import shutil
import subprocess
from pathlib import Path

from leaks import (
    require_no_leaked_flags,
    require_no_leaked_names,
    require_no_paths,
    require_own_libraries,
)

ROOT = Path(__file__).resolve().parents[2]
CORE_SOURCES = ["CMakeLists.txt", "LICENSE", "backends", "cmake", "components", "core"]
MADE_ON_THE_WAY = ["installed", "packed", "source", "library"]
# To CMake, these are then as good as absent.
WITHOUT_OPTIONAL_PARTS = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
    for name in ("WherryKLU", "KokkosKernels", "MPI", "CLI11")
]


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True)


class Consumer:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.work: Path = options.work
        self.kokkos = f"-DCMAKE_PREFIX_PATH={options.kokkos}"
        self.from_source = [
            f"-DWHERRY_BACKEND={options.backend}",
            "-DWHERRY_WERROR=ON",
            *WITHOUT_OPTIONAL_PARTS,
        ]

    def own_kokkos(self) -> list[str]:
        """Where Wherry itself has to come by a Kokkos."""
        cache = self.options.embedded
        if cache is None:
            return [self.kokkos]
        return [f"-DWHERRY_CACHE_DIR={cache}", "-DWHERRY_EMBEDDED_KOKKOS=ON"]

    def configure(self, source: Path, build: Path, *settings: str) -> None:
        common = [
            *self.options.configure,
            f"-DCMAKE_CXX_COMPILER={self.options.compiler}",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        ]
        if self.options.embedded is None:
            # A supplied Kokkos may force this on the whole project, which is no leak of Wherry's.
            common.append("-DCMAKE_CXX_EXTENSIONS=OFF")
        run(
            self.options.cmake,
            "-S",
            source,
            "-B",
            build,
            "--no-warn-unused-cli",
            *common,
            *settings,
        )

    def build(self, source: Path, build: Path, *settings: str) -> None:
        self.configure(source, build, *settings)
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count()
        run(self.options.cmake, "--build", build, "--parallel", jobs)

    def project(self) -> Path:
        project = self.work / "project"
        if not project.exists():
            shutil.copytree(Path(__file__).parent / "project", project)
            shutil.copytree(ROOT / "examples/soa_abi", project / "soa_abi")
        return project

    def build_project(self, *settings: str) -> None:
        self.build(self.project(), self.work / "build", *settings)
        require_no_leaked_flags(self.work / "build")

    def find_first_in(self, prefix: Path) -> None:
        """Fills the project's cache from a prefix that it will not be built with."""
        self.configure(self.project(), self.work / "build", f"-DCMAKE_PREFIX_PATH={prefix}")

    def build_project_with(self, prefix: Path, *settings: str) -> None:
        self.build_project(f"-DCMAKE_PREFIX_PATH={prefix}", *settings)
        names = ["wherry"] if any(prefix.glob("lib*/libwherry.so")) else []
        gone = [ROOT, self.options.build, *(self.work / name for name in MADE_ON_THE_WAY)]
        if self.options.embedded is None:  # a supplied Kokkos has to be named, wherever it is
            gone = [each for each in gone if not Path(self.options.kokkos).is_relative_to(each)]
        else:
            names.append("kokkos")
            gone.append(self.options.embedded)
            require_no_paths(self.work / "build", [self.options.embedded])
            # Another machine has its compiler and its C library elsewhere.
            (kokkos,) = prefix.glob("lib*/**/wherry/kokkos")
            require_no_paths(kokkos / "bin", [self.options.compiler])
            require_no_paths(kokkos / "lib/cmake", [self.options.compiler, Path("/usr")])
        require_no_paths(prefix, gone)
        require_own_libraries(self.work / "build/consumer", names, prefix)

    def copy_of_the_core(self) -> Path:
        copy = self.work / "source"
        copy.mkdir()
        for name in CORE_SOURCES:
            run("cp", "-R", ROOT / name, copy)
        return copy

    def install_and_move(self, build: Path) -> Path:
        run(self.options.cmake, "--install", build, "--prefix", self.work / "installed")
        self.find_first_in(self.work / "installed")
        return (self.work / "installed").rename(self.work / "moved")

    def moved(self) -> None:
        prefix = self.install_and_move(self.options.build)
        components = f"-DCOMPONENTS={';'.join(self.options.component)}"
        self.build_project_with(prefix, components, "-DPTX=ON", "-DPLUGINS=ON")

    def archive(self) -> None:
        cpack = self.options.cmake.with_name("cpack")
        run(cpack, "--config", self.options.build / "CPackConfig.cmake", "-B", self.work / "packed")
        (packed,) = (self.work / "packed").glob("wherry-*.tar.gz")
        run("tar", "-C", self.work, "-xf", packed)
        shutil.rmtree(self.work / "packed")
        prefix = self.work / packed.name.removesuffix(".tar.gz")
        self.find_first_in(shutil.copytree(prefix, self.work / "installed", symlinks=True))
        self.build_project_with(prefix, "-Uwherry_DIR")
        for example in ("project", "tutorial"):
            build = self.work / "examples" / example / "build"
            self.build(ROOT / "examples" / example, build, f"-DCMAKE_PREFIX_PATH={prefix}")

    def deleted(self) -> None:
        source, build = self.copy_of_the_core(), self.work / "library"
        self.build(source, build, "-DCMAKE_BUILD_TYPE=None", *self.from_source, *self.own_kokkos())
        prefix = self.install_and_move(build)
        shutil.rmtree(source)
        shutil.rmtree(build)
        self.build_project_with(prefix, "-DPLUGINS=ON")

    def fetched(self) -> None:
        source = self.copy_of_the_core()
        git = ["git", "-C", str(source), "-c", "user.name=test", "-c", "user.email=test@invalid"]
        run(*git, "init", "--quiet", "--initial-branch=main")
        run(*git, "add", "--all")
        run(*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=The core")
        static = ["-DBUILD_SHARED_LIBS=OFF", "-DPLUGINS=ON"]
        way = [f"-DREPOSITORY={source.as_uri()}", *static, *self.own_kokkos()]
        self.build_project(*way, *self.from_source, "-DCMAKE_UNITY_BUILD=ON")

    def subdirectory(self) -> None:
        way = [f"-DCHECKOUT={ROOT}", self.kokkos]
        self.build_project(*way, *self.from_source, "-DCMAKE_UNITY_BUILD=ON")
        require_no_leaked_names(self.work / "build")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=["moved", "archive", "deleted", "fetched", "subdirectory"])
    parser.add_argument("work", type=Path, help="a folder to make, in place of any that is there")
    parser.add_argument("--cmake", type=Path, required=True)
    parser.add_argument("--build", type=Path, required=True, help="Wherry's build folder")
    parser.add_argument("--compiler", type=Path, required=True)
    parser.add_argument("--backend", required=True)
    parser.add_argument("--kokkos", required=True, help="where its Kokkos is")
    parser.add_argument(
        "--embedded", type=Path, help="the cache folder, if that Kokkos is embedded"
    )
    parser.add_argument("--component", action="append", default=[], help="one that was built")
    parser.add_argument("--configure", action="append", default=[], help="an option for CMake")
    options = parser.parse_args()
    shutil.rmtree(options.work, ignore_errors=True)
    options.work.mkdir(mode=0o700)
    getattr(Consumer(options), options.way)()


if __name__ == "__main__":
    main()

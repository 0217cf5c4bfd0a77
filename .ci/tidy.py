#!/usr/bin/env python3
"""Runs clang-tidy on each source named on stdin, with the flags of the first build that has it."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Older ones spend most of their time on matching inside the headers of Kokkos and GoogleTest.
CLANG_TIDY = "clang-tidy-22"
# For omp.h, since the packages of clang's own conflict with each other.
GCC_HEADERS = subprocess.check_output(["c++", "-print-file-name=include"], text=True).strip()
# GCC 12's std::stable_sort calls a function that it deprecates. The builds report other such calls.
EXTRA_FLAGS = ("-idirafter", GCC_HEADERS, "-Wno-deprecated-declarations")
NOT_FOR_CLANG = (
    *("-arch=", "-expt-", "--expt-", "-Wext-lambda", "-Xc", "--diag_suppress", "-ftls-"),
    *("-Ofc=", "-fno-unswitch-loops", "-fno-split-loops", "-fno-tree-loop-vectorize"),
    *("--default-stream", "per-thread"),
)
AS_CUDA = [
    *("-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "-Wno-unknown-cuda-version"),
    *("-include", str(ROOT / ".ci/cuda_for_clang_tidy.hpp")),
    *("-Xclang", "-fcuda-allow-variadic-functions"),
    *("-isystem", str(ROOT / ".ci/peers_for_clang_tidy")),
]
AS_TESTS = [f"--config-file={ROOT}/tests/.clang-tidy", "--checks=-bugprone-suspicious-include"]


def flags_of(command: str) -> list[str]:
    words = shlex.split(command)
    flags = words[1 : words.index("-o")]
    kept = [flag for flag in flags if not flag.startswith(NOT_FOR_CLANG)]
    if not any(flag.startswith("-arch=") for flag in flags):
        return kept
    # From CUDA 13, Thrust lies in a folder that only nvcc knows of.
    thrust = [f"-isystem{flag}/cccl" for flag in flags if Path(flag, "cccl").is_dir()]
    return kept + AS_CUDA + thrust


def sources_of(compiled: Path) -> list[Path]:
    """The files of a unity source, or else the source itself."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name) for name in re.findall(r'#include "(.+)"', compiled.read_text())]


def compiled_in(build: str) -> list[tuple[Path, list[str]]]:
    entries = json.loads(Path(build, "compile_commands.json").read_text())
    return [(Path(entry["file"]), flags_of(entry["command"])) for entry in entries]


def is_unity_of_tests(compiled: Path) -> bool:
    """These are checked whole, which reads Kokkos and GoogleTest once for many files.

    The library's are not, since the path-sensitive analyser skips included files.
    """
    sources = sources_of(compiled)
    return len(sources) > 1 and all(at.resolve().is_relative_to(ROOT / "tests") for at in sources)


def is_clean(source: Path, flags: list[str]) -> bool:
    options = AS_TESTS if is_unity_of_tests(source) else []
    command = [CLANG_TIDY, "--quiet", *options, str(source), "--", *flags, *EXTRA_FLAGS]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    failure = f"\n{result.stdout}{result.stderr}" if result.returncode != 0 else ""
    print("clang-tidy", *(at.relative_to(ROOT) for at in sources_of(source)), failure, flush=True)
    return result.returncode == 0


def main() -> int:
    flags: dict[Path, list[str]] = {}
    for build in reversed(sys.argv[1:]):
        for compiled, its_flags in compiled_in(build):
            for source in [compiled, *sources_of(compiled)]:
                flags[source.resolve()] = its_flags
    # No build here compiles the consumer, which needs only what an example does.
    like_an_example = flags[ROOT / "examples/10_heat_mpi.cpp"]

    unities = [compiled for compiled, _ in compiled_in(sys.argv[1]) if is_unity_of_tests(compiled)]
    unity_of = {source.resolve(): unity for unity in unities for source in sources_of(unity)}
    named = [ROOT / name for name in sys.stdin.read().splitlines()]
    sources = dict.fromkeys(unity_of.get(source, source) for source in named)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda at: is_clean(at, flags.get(at, like_an_example)), sources))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Compares ported programs with their plain Kokkos twins: compile time, size and instructions."""

import argparse
import os
import re
import statistics
import subprocess
from pathlib import Path

RENAMED = ("kokkos", "renamed", "single_space")
TWINS = {"heat": RENAMED, "md": RENAMED, "stencil": (*RENAMED, "accessors")}


def compile_command(build: Path, twin: str) -> str:
    commands = subprocess.check_output(["ninja", "-t", "commands", twin], cwd=build, text=True)
    return next(line for line in commands.splitlines() if f"{twin}.dir" in line and " -c " in line)


def seconds_for(command: str, build: Path) -> float:
    """Processor time, which other work on the machine disturbs less."""
    start = sum(os.times()[2:4])
    uncached = {**os.environ, "CCACHE_DISABLE": "1"}
    subprocess.run(command, shell=True, cwd=build, env=uncached, check=True)
    return sum(os.times()[2:4]) - start


def instructions_and_answer(program: Path) -> tuple[int, str]:
    tool = [
        "valgrind",
        "--tool=cachegrind",
        "--cache-sim=no",
        f"--cachegrind-out-file={os.devnull}",
    ]
    run = subprocess.run([*tool, program], capture_output=True, text=True, check=True)
    (count,) = re.findall(r"I +refs: +([\d,]+)", run.stderr)
    return int(count.replace(",", "")), run.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a Ninja build with WHERRY_BUILD_PERF=ON")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--instructions", action="store_true", help="needs Valgrind and Serial")
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    for program, variants in TWINS.items():
        twins = [f"twin_{program}_{variant}" for variant in variants]
        subprocess.run(["ninja", *twins], cwd=build, stdout=subprocess.DEVNULL, check=True)
        commands = [compile_command(build, twin) for twin in twins]
        rounds = [[seconds_for(each, build) for each in commands] for _ in range(arguments.rounds)]
        objects = [next(build.glob(f"perf/CMakeFiles/{twin}.dir/*/*.o")) for twin in twins]
        figures = {
            "compile_s": [statistics.median(times) for times in zip(*rounds)],
            "object_bytes": [float(each.stat().st_size) for each in objects],
        }
        if arguments.instructions:
            runs = [instructions_and_answer(build / "perf" / twin) for twin in twins]
            if len({answer for _, answer in runs}) != 1:
                raise SystemExit(f"the twins of {program} give different answers: {runs}")
            figures["instructions"] = [float(count) for count, _ in runs]
        for name, values in figures.items():
            ratios = [f"{v}={value / values[0]:.3f}" for v, value in zip(variants, values)]
            print(f"twins/{program}/{name}", f"peer={values[0]:.4g}", *ratios[1:], sep="  ")


if __name__ == "__main__":
    main()

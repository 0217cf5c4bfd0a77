#!/usr/bin/env python3
"""Times the compilation of a one-kernel program beside its plain Kokkos twin."""

import argparse
import os
import statistics
import subprocess
import time
from pathlib import Path

TWINS = ("twin_kokkos", "twin_wherry")


def compile_command(build: Path, twin: str) -> str:
    commands = subprocess.check_output(["ninja", "-t", "commands", twin], cwd=build, text=True)
    return next(line for line in commands.splitlines() if line.endswith(f"{twin}.cpp"))


def seconds_for(command: str, build: Path) -> float:
    start = time.perf_counter()
    uncached = {**os.environ, "CCACHE_DISABLE": "1"}
    subprocess.run(command, shell=True, cwd=build, env=uncached, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a Ninja build with WHERRY_BUILD_PERF=ON")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    commands = [compile_command(arguments.build, twin) for twin in TWINS]
    rounds = [
        [seconds_for(command, arguments.build) for command in commands]
        for _ in range(arguments.rounds)
    ]
    peer, wherry = (statistics.median(times) for times in zip(*rounds))
    print(f"compile_time  peer_s={peer:.2f}  wherry_s={wherry:.2f}  ratio={wherry / peer:.2f}")


if __name__ == "__main__":
    main()

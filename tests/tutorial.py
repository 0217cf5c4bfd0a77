#!/usr/bin/env python3
"""Runs the commands of docs/tutorial.md, and compares what they print with the page.

usage: tutorial.py FOLDER SPACE...    (FOLDER/build holds the programs of examples/tutorial)
"""

import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs/tutorial.md"
SESSION = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def comparable(output: str) -> list[str]:
    """Times vary, and with them the width of the report's columns and the order of its rows."""
    lines = re.sub(r"[\d.]+ m?s\b", "TIME", output).splitlines()
    return sorted(" ".join(line.split()) for line in lines)


def main(folder: str, *spaces: str) -> int:
    absent = {"serial", "openmp", "cuda"}.difference(spaces)
    environment = os.environ | {"OMP_PROC_BIND": "spread", "OMP_PLACES": "threads"}
    faults = runs = 0
    for command, shown in COMMAND.findall("".join(SESSION.findall(PAGE.read_text()))):
        if any(f"={space} " in command for space in absent):
            continue
        wanted = shown.replace("Space::openmp", "Space::serial") if "openmp" in absent else shown
        done = subprocess.run(
            f"{command} 2>&1", shell=True, cwd=folder, env=environment, capture_output=True
        )
        runs += 1
        printed = done.stdout.decode()
        is_error_shown = "=error " in command
        if comparable(printed) != comparable(wanted) or done.returncode != is_error_shown:
            faults += 1
            print(f"$ {command}\nexits with {done.returncode}, and prints:\n{printed}")
    print(f"{faults} of {runs} commands differ from the tutorial")
    return 1 if faults or not runs else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

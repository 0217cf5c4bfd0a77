#!/usr/bin/env python3
"""Draws the charts of docs/performance.md from the output of `tools/perf cuda`.

usage: charts.py FOLDER RESULTS.json...
"""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

Runs = dict[str, dict[str, Any]]

# Each bar has a benchmark, and its counters for the peer's time and for Wherry's.
BARS = {
    "Heat equation, ported, 2048²": ("renamed/heat/2048", "peer_us", "wherry_us"),
    "Molecular dynamics, ported": ("renamed/lennard_jones/256000", "peer_us", "wherry_us"),
    "Sum of 2²⁷ doubles": ("device/sum_float64", "kokkos_us", "wherry_us"),
    "Sum over a 512³ box": ("device/box_sum_left", "kokkos_us", "wherry_us"),
    "Scan of 2²⁷ doubles": ("device/scan_float64", "kokkos_us", "wherry_us"),
    "Transpose of 1 GiB": ("device/transpose_float64_11584", "kokkos_us", "wherry_us"),
    "Conjugate gradients in a Graph": ("graph/conjugate_gradients/cuda", "peer_us", "wherry_us"),
    "1 GiB of host data, against a mirror": ("sin_pageable/1GiB", "peer_us", "wherry_us"),
    "The same, against pinned memory": ("sin_pageable/1GiB", "pinned_us", "wherry_us"),
}
SPACES = {"serial": "#d9822b", "openmp": "#2f9e6e", "cuda": "#1f5fa8"}
DATA = {"borrowed": "borrowed host data", "tracked": "an Array", "device": "a device View"}


def read(paths: list[str]) -> Runs:
    runs = {}
    for path in paths:
        for run in json.loads(Path(path).read_text())["benchmarks"]:
            if run.get("error_occurred"):
                sys.exit(f"{run['name']}: {run['error_message']}")
            runs[run["name"].split("/iterations:")[0]] = run
    return runs


def draw_speed(runs: Runs) -> None:
    speedups = [runs[name][peer] / runs[name][ours] for name, peer, ours in BARS.values()]
    _, axes = plt.subplots(figsize=(7.5, 3.3), layout="constrained")
    bars = axes.barh(list(BARS), speedups, color=SPACES["cuda"])
    axes.bar_label(bars, fmt="%.3g", padding=3)
    axes.axvline(1, color="#222", linewidth=1)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Times as fast as plain Kokkos. The line is at 1.")


def draw_automatic(runs: Runs) -> None:
    figure, grid = plt.subplots(2, 3, figsize=(9, 5.4), sharex=True, sharey=True, layout="tight")
    for kernel, row in zip(("light", "heavy"), grid, strict=True):
        for (data, words), axes in zip(DATA.items(), row, strict=True):
            prefix = f"automatic/{kernel}/{data}/"
            points = {2 ** int(n[len(prefix) :]): runs[n] for n in runs if n.startswith(prefix)}
            for space, colour in (SPACES | {"automatic": "#222"}).items():
                times = {n: at[f"{space}_us"] for n, at in points.items() if f"{space}_us" in at}
                style = "-" if space in SPACES else "."
                axes.loglog(times.keys(), times.values(), style, color=colour, label=space)
            axes.minorticks_off()
            axes.set_title(f"A {kernel} kernel on {words}", fontsize=10)
    grid[0][0].legend(frameon=False)
    figure.supxlabel("Number of doubles", fontsize=10)
    figure.supylabel("Time of one call in µs", fontsize=10)


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    runs = read(sys.argv[2:])
    # So that the same results give the same file, with its text as text.
    plt.rcParams.update({"svg.hashsalt": "wherry", "svg.fonttype": "none"})
    for name, draw in {"speed": draw_speed, "automatic": draw_automatic}.items():
        draw(runs)
        plt.savefig(Path(sys.argv[1], f"{name}.svg"), metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()

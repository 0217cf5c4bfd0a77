#!/usr/bin/env python3
"""Draws the charts of the manual from `tools/perf cuda`, built with cuDSS.

usage: charts.py FOLDER RESULTS.json...
"""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

Runs = dict[str, dict[str, Any]]

# The README's figures. Each has its benchmark, and the counters of its peers' and Wherry's times.
BARS = {
    "Ported heat equation, over Kokkos": ("renamed/heat/2048", ["peer_us"], "wherry_us"),
    "Ported molecular dynamics, over Kokkos": (
        "renamed/lennard_jones/256000",
        ["peer_us"],
        "wherry_us",
    ),
    "Scan, over Kokkos": ("device/scan_float64", ["kokkos_us"], "wherry_us"),
    "CG in a Graph, over Kokkos": ("graph/conjugate_gradients/cuda", ["peer_us"], "wherry_us"),
    "Kernel on host data, over a mirror": ("sin_pageable/1GiB", ["peer_us"], "wherry_us"),
    "Sparse batch, over cuDSS and KLU": ("sparse/batch/gri30_0", ["cudss", "klu_refactor"], "cuda"),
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
    speedups = [
        min(runs[name][peer] for peer in peers) / runs[name][ours]
        for name, peers, ours in BARS.values()
    ]
    _, axes = plt.subplots(figsize=(7.5, 2.5), layout="constrained")
    bars = axes.barh(list(BARS), speedups, color=SPACES["cuda"])
    axes.bar_label(bars, fmt="%.1f", padding=3)
    axes.axvline(1, color="#222", linewidth=1)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Times as fast as the peer. The line is at 1.")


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

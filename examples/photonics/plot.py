#!/usr/bin/env python3
"""Draws the CSV that 09_photonics writes: plot.py spectrum.csv > spectrum.svg"""

import csv
import math
import sys
from pathlib import Path

LEFT, WIDTH, HEIGHT, PITCH = 50, 640, 120, 170


def panel(top: int, title: str, xs: list[float], ys: list[float], ticks: dict[float, str]) -> str:
    low, high = min(ticks), max(ticks)

    def x_at(x: float) -> float:
        return LEFT + WIDTH * (x - xs[0]) / (xs[-1] - xs[0])

    def y_at(y: float) -> float:
        return top + HEIGHT * (high - y) / (high - low)

    points = " ".join(f"{x_at(x):.1f},{y_at(y):.1f}" for x, y in zip(xs, ys))
    parts = [
        f'<text x="{LEFT}" y="{top - 8}">{title}</text>',
        f'<rect x="{LEFT}" y="{top}" width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="#999"/>',
        f'<polyline points="{points}" fill="none" stroke="#1f5fa8"/>',
    ]
    for y, name in ticks.items():
        parts.append(f'<text x="{LEFT - 6}" y="{y_at(y) + 4:.0f}" text-anchor="end">{name}</text>')
    below = top + HEIGHT + 15
    for x in xs[:: max(len(xs) // 5, 1)]:
        parts.append(f'<text x="{x_at(x):.0f}" y="{below}" text-anchor="middle">{x:g} µm</text>')
    return "\n".join(parts)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    _, *rows = csv.reader(Path(sys.argv[1]).read_text().splitlines())
    wavelengths, power, phase = ([float(row[k]) for row in rows] for k in range(3))
    size = f'width="{LEFT + WIDTH + 30}" height="{2 * PITCH}"'
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    print(f'<rect {size} fill="white"/>')
    print(panel(25, "Power through ten MZIs", wavelengths, power, {0: "0", 1: "1"}))
    turn = {-math.pi: "−π", 0: "0", math.pi: "π"}
    print(panel(25 + PITCH, "Phase after an all-pass ring of 30 µm", wavelengths, phase, turn))
    print("</svg>")


if __name__ == "__main__":
    main()

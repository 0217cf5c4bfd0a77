#!/usr/bin/env python3
"""Draws the automatic/ benchmarks, and lists on stderr the points that miss the target.

wherry_perf --benchmark_filter=automatic/ --benchmark_out=run.json
automatic_plot.py run.json > docs/automatic.svg
"""

import json
import math
import sys
from collections import defaultdict
from pathlib import Path

Point = dict[str, float]
Curve = dict[int, Point]  # by the power of two

COLOURS = {"serial": "#d9822b", "openmp": "#2f9e6e", "cuda": "#1f5fa8"}
DATA = {"borrowed": "borrowed host data", "tracked": "an Array", "device": "a device View"}
TIMES = {0: "1 µs", 2: "100 µs", 4: "10 ms", 6: "1 s"}  # by the power of ten of microseconds
LEFT, TOP, WIDTH, HEIGHT, GAP = 56, 58, 260, 190, 22
LOWEST, HIGHEST, LARGEST = -1, 6, 28
ROW = HEIGHT + 66


def read(path: str) -> dict[tuple[str, str], Curve]:
    curves: dict[tuple[str, str], Curve] = defaultdict(dict)
    for run in json.loads(Path(path).read_text())["benchmarks"]:
        suite, *name = run["name"].split("/")
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")
        if suite == "automatic":
            curves[name[0], name[1]][int(name[2])] = run
    return curves


def misses(point: Point) -> bool:
    return point["ratio"] > 1.15 and point["added_us"] > 1


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def panel(left: int, top: int, title: str, curve: Curve) -> list[str]:
    def x_at(power: int) -> float:
        return left + 6 + (WIDTH - 12) * power / LARGEST

    def y_at(microseconds: float) -> float:
        return top + HEIGHT * (HIGHEST - math.log10(microseconds)) / (HIGHEST - LOWEST)

    parts = [text(left, top - 7, title)]
    for power, name in TIMES.items():
        y = y_at(10**power)
        parts.append(f'<path d="M{left},{y:.1f}h{WIDTH}" stroke="#e4e4e4"/>')
        if left == LEFT:
            parts.append(text(left - 6, y + 4, name, "end"))
    parts.append(f'<path d="M{left},{top}h{WIDTH}v{HEIGHT}h-{WIDTH}z" fill="none" stroke="#999"/>')
    for power in range(0, LARGEST + 1, 7):
        size = f'2<tspan dy="-5" font-size="9">{power}</tspan>'
        parts.append(text(x_at(power), top + HEIGHT + 18, size, "middle"))
    for space, colour in COLOURS.items():
        times = [(power, at[f"{space}_us"]) for power, at in curve.items() if f"{space}_us" in at]
        line = " ".join(f"{x_at(power):.1f},{y_at(time):.1f}" for power, time in times)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
    for power, point in curve.items():
        place = f'cx="{x_at(power):.1f}" cy="{y_at(point["automatic_us"]):.1f}"'
        parts.append(f'<circle {place} r="2.4" fill="{"#d11" if misses(point) else "#222"}"/>')
    return parts


def drawing(curves: dict[tuple[str, str], Curve]) -> str:
    size = f'width="{LEFT + len(DATA) * (WIDTH + GAP)}" height="{TOP + 2 * ROW - 30}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        f'<rect {size} fill="white"/>',
        text(LEFT, 22, "Time of one call, by the number of doubles:"),
    ]
    key = {f"━ {space}": colour for space, colour in COLOURS.items()} | {"● automatic": "#222"}
    if any(misses(point) for curve in curves.values() for point in curve.values()):
        key["● off target"] = "#d11"
    for place, (name, colour) in enumerate(key.items()):
        parts.append(text(LEFT + WIDTH + GAP + 95 * place, 22, name, colour=colour))
    for (kernel, data), curve in curves.items():
        left = LEFT + list(DATA).index(data) * (WIDTH + GAP)
        top = TOP + (ROW if kernel == "heavy" else 0)
        parts += panel(left, top, f"A {kernel} kernel on {DATA[data]}", curve)
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    curves = read(sys.argv[1])
    print(drawing(curves))
    points = [(name, power, at) for name, curve in curves.items() for power, at in curve.items()]
    for name, power, at in points:
        if misses(at):
            print(*name, f"2^{power}: {at['ratio']:.2f}, {at['added_us']:.1f} µs", file=sys.stderr)
    met = sum(not misses(at) for _, _, at in points)
    print(f"{met} of {len(points)} points meet the target", file=sys.stderr)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Tests the program wherry as a process. One file, so that it can travel with a binary.

Only the groups `usage` and `no_gpu` run where a CUDA build has no GPU. `quick` starts Kokkos twice,
and `matrices` once for each square matrix in the folder that WHERRY_MATRICES names.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import pty
import resource
import select
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from typing import Any

Entries = list[tuple[int, int, complex]]
SKIPPED = 77
program = ""
on_space: list[str] = []


def expect(holds: bool, *context: object) -> None:
    if not holds:
        raise AssertionError(*context)


def run(*words: str, code: int | None = 0, **options: Any) -> subprocess.CompletedProcess[str]:  # noqa: ANN401
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run([program, *words], text=True, timeout=300, check=False, **options)
    expect(code in (None, done.returncode), done)
    expect(done.returncode != 0 or "/dev/stdout" in done.stderr or not done.stderr, done)
    return done


def strict_json(text: str) -> dict[str, Any]:
    return dict(json.loads(text, parse_constant=lambda name: expect(False, name, text)))


def solve(*words: str, code: int | None = 0) -> dict[str, Any]:
    done = run("solve", *words, *on_space, "--json", code=code)
    result = strict_json(done.stdout)
    expect(result["ok"] == (done.returncode == 0), done)
    return result


def save(name: str, kind: str, *lines: str) -> str:
    Path(name).write_text("\n".join([f"%%MatrixMarket matrix {kind}", *lines, ""]))
    return name


def load(path: str | Path) -> tuple[int, int, Entries]:
    """A reader of well-formed files that shares nothing with the program's."""
    banner, *rest = Path(path).read_text().lower().splitlines()
    _, _, form, field, symmetry = banner.split()
    sizes, *lines = (line.split() for line in rest if line.strip() and line.strip()[0] != "%")
    rows, columns = int(sizes[0]), int(sizes[1])
    if form == "array":
        first = {"general": -columns, "skew-symmetric": 1}.get(symmetry, 0)
        places = [(i, j) for j in range(columns) for i in range(max(0, j + first), rows)]
    else:
        places = [(int(line.pop(0)) - 1, int(line.pop(0)) - 1) for line in lines]
    entries: Entries = []
    for (i, j), line in zip(places, lines):  # noqa: B905
        value = 1 + 0j if field == "pattern" else complex(*map(float, line))
        entries.append((i, j, value))
        if symmetry != "general" and i != j:
            images = {"hermitian": value.conjugate(), "skew-symmetric": -value}
            entries.append((j, i, images.get(symmetry, value)))
    return rows, columns, entries


def expect_x(path: str, columns: list[list[complex]]) -> None:
    rows, count, entries = load(path)
    expect((rows, count, len(entries)) == (len(columns[0]), len(columns), rows * count), entries)
    expect(all(abs(value - columns[j][i]) < 1e-10 for i, j, value in entries), entries)


def expect_solves_for_ones(matrix: str | Path, solution: str, tolerance: float = 1e-12) -> None:
    n, _, entries = load(matrix)
    x = [value for _, _, value in load(solution)[2]]
    residuals, norms, largest = [1 + 0j] * n, [0.0] * n, max(map(abs, x))
    for i, j, value in entries:
        residuals[i] -= value * x[j]
        norms[i] += abs(value)
    errors = [abs(residuals[i]) / (norms[i] * largest + 1) for i in range(n)]
    expect(all(error <= 1.1 * tolerance for error in errors), matrix, max(errors))


def is_singular(n: int, entries: Entries) -> bool:
    """By exact elimination, modulo a prime in which -1 has a root."""
    prime = 10**9 + 9
    root = next(r for g in range(2, 99) if (r := pow(g, prime // 4, prime)) ** 2 % prime != 1)
    rows: list[dict[int, int]] = [{} for _ in range(n)]
    for i, j, value in entries:
        for part, unit in (Fraction(value.real), 1), (Fraction(value.imag), root):
            rows[i][j] = rows[i].get(j, 0) + unit * part.numerator * pow(
                part.denominator, -1, prime
            )
    for k in range(n):
        found = [row for row in rows if row.get(k, 0) % prime]
        if not found:
            return True
        pivot = min(found, key=len)
        rows = [row for row in rows if row is not pivot]
        for row in (row for row in found if row is not pivot):
            factor = row[k] * pow(pivot[k], -1, prime)
            row.update({j: (row.get(j, 0) - factor * a) % prime for j, a in pivot.items()})
    return False


def grid(side: int) -> str:
    n = side * side
    lines = [f"{i} {i} 4" for i in range(1, n + 1)]
    lines += [f"{i + 1} {i} -1" for i in range(1, n) if i % side]
    lines += [f"{i + side} {i} -1" for i in range(1, n - side + 1)]
    return save("grid.mtx", "coordinate real symmetric", f"{n} {n} {len(lines)}", *lines)


def small() -> str:
    return save("A.mtx", "coordinate integer general", "2 2 3", "1 1 2", "1 2 1", "2 2 4")


def singular() -> str:
    return save("singular.mtx", "array real general", "2 2", "1", "2", "2", "4")


def usage() -> None:
    expect("solve" in run("--help").stdout)
    expect("--compare" in run("solve", "--help").stdout)
    expect(run("--version").stdout.startswith("wherry "))
    expect("subcommand" in run(code=2).stderr)
    expect("slove" in run("slove", code=2).stderr)

    a, array = small(), "array real general"
    Path("kept").write_text("old")
    for cause, *words in [
        ("A is required",),
        ("--fast", a, "--fast"),
        ("serial, openmp", a, "--space", "gpu"),
        ("gmres or cudss", a, "--method", "lu"),
        ("gauss_seidel", a, "--preconditioner", "amg"),
        *[("positive number", a, f"--tolerance={bad}") for bad in ("0", "nan", "1,5", "-1")],
        ("less than 1", a, "--tolerance=2", "--compare"),
        *[("positive whole", a, f"--batch={bad}") for bad in ("0", "1.5", "9" * 30)],
        ("not enough memory", a, "--batch", str(2**62)),
        ("name of a file", a, ""),
        ('no "such\\x09file: cannot be opened', 'no "such\tfile'),
        ("directory", "."),
        ("comma.mtx:3: ", save("comma.mtx", array, "1 1", "1,5")),
        ("must be square", save("wide.mtx", array, "1 2", "1", "2")),
        ("not empty", save("empty.mtx", array, "0 0")),
        ("b is 1 x 2, but A is 2 x 2", a, "wide.mtx"),
        ("row 2 and column 1 is NaN", a, save("nan.mtx", array, "2 1", "1", "nan")),
        ("max_entries of 2", a, "--max-entries", "2"),
        ("max_empty", save("huge.mtx", "coordinate real general", "2000000000 2000000000 0")),
    ]:
        done = run("solve", *words, "-o", "kept", "--json", code=2)
        expect(cause in done.stderr and cause in strict_json(done.stdout)["error"], cause, done)
    expect(Path("kept").read_text() == "old")
    for cause, output in ("No such file", "no/x"), ("directory", "."), ("also an input", a):
        done = run("solve", a, "-o", output, code=2)
        expect(cause in done.stderr and not done.stdout, done)
    Path("link").symlink_to("/dev/stdout")
    for output in "-", "link":
        expect("both" in run("solve", a, "-o", output, "--json", code=2).stderr)

    def in_two_gigabytes() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))

    words = ["solve", "huge.mtx", "--max-empty", "2000000000"]
    expect("not enough memory" in run(*words, code=2, preexec_fn=in_two_gigabytes).stderr)


def quick() -> None:
    result = solve(grid(12), "-o", "x.mtx")
    expect((result["size"], result["entries"], result["status"]) == (144, 672, "solved"), result)
    expect(not on_space or result["space"] == on_space[1], result)
    expect(result["backward_error"] <= 1e-12 and min(result["seconds"].values()) > 0, result)
    expect_solves_for_ones("grid.mtx", "x.mtx")

    b = save("b.mtx", "coordinate complex general", "2 2 2", "2 1 0 8", "1 2 6 0")
    rows = solve(small(), b, "--batch", "40", "-o", "x.mtx")["comparison"]
    expect(all(row["solved"] == 40 and row["backward_error"] <= 1e-12 for row in rows), rows)
    expect_x("x.mtx", [[-1j, 2j], [3, 0]])


def solving() -> None:
    text = run("solve", small(), "-o", "x.mtx", *on_space).stdout
    for word in "2 x 2, 3 real entries", "method", "space", "backward error", "solve ", "solved":
        expect(word in text, word, text)
    expect_x("x.mtx", [[0.375, 0.25]])

    b = save("b.mtx", "array real general", "2 3", "3", "4", "0", "0", "2", "0")
    expect(solve("A.mtx", b, "-o", "x.mtx", "--method", "KLU")["method"] == "klu")
    expect_x("x.mtx", [[1, 1], [0, 0], [1, 0]])
    solve(save("C.mtx", "array complex hermitian", "2 2", "2 0", "0 1", "1 0"), "-o", "x.mtx")
    expect_x("x.mtx", [[1 + 1j, 2 - 1j]])
    odd = solve(save("odd.mtx", "array complex hermitian", "1 1", "0 2"), "-o", "x.mtx")
    expect("diagonal is complex in row 1" in odd["warning"], odd)
    expect_x("x.mtx", [[-0.5j]])
    piped = run("solve", "-", "-o", "-", *on_space, input=Path("A.mtx").read_text())
    expect(piped.stdout == "%%MatrixMarket matrix array real general\n2 1\n0.375\n0.25\n", piped)

    # Entries that cancel must not hide the residual of 49 x = 1.
    entries = ["1 1 3", "1 1 1e16", "1 1 -1e16", "1 1 49"]
    cancelling = solve(save("cancelling.mtx", "coordinate real general", *entries))
    expect(1e-18 < cancelling["backward_error"] < 1e-15, cancelling)

    Path("kept").write_text("old")
    nearly = save("nearly.mtx", "array real symmetric", "2 2", "1", "-1", "1.0000000000000002")
    nothing = save("nothing.mtx", "coordinate real general", "3 3 0")
    for path, status in (
        (nearly, "ill_conditioned"),
        (singular(), "singular"),
        (nothing, "singular"),
    ):
        result = solve(path, "-o", "kept", code=1)
        expect(result["status"] == status and "output" not in result, result)
        expect(status != "singular" or result["backward_error"] is None, result)
        expect(result.get("row_at_fault", result.get("column_at_fault")) in (1, 2), result)
    expect("Look at row 1." in run("solve", nothing, *on_space, code=1).stderr)
    expect("output" not in solve(singular(), "-o", "kept", "--write-unsolved", code=1))
    solve(nearly, "-o", "x.mtx", "--write-unsolved", code=1)
    expect_x("x.mtx", [[2.0**53 + 1, 2.0**53]])
    expect(0 < solve("A.mtx", "--estimate-error")["forward_error"] < 1e-13)

    def without_room() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    done = run("solve", grid(30), "-o", "kept", *on_space, code=2, preexec_fn=without_room)
    expect("cannot be written" in done.stderr, done)
    expect(Path("kept").read_text() == "old" and not list(Path().glob(".*")))
    shows_progress_on_a_terminal()


def shows_progress_on_a_terminal() -> None:
    """The matrix comes through a pipe, and only once the line has been seen."""
    screen, terminal = pty.openpty()
    command, pipe = [program, "solve", "-", *on_space], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 4096) if select.select([screen], [], [], 60)[0] else b""
        printed = process.communicate(Path(small()).read_bytes())[0]
    with contextlib.suppress(OSError):  # how a terminal says that it has ended
        while more := os.read(screen, 4096):
            shown += more
    expect(shown.startswith(b"\rreading, ") and shown.endswith(b" \r"), shown)
    expect(process.returncode == 0 and b"\r" not in printed, printed)


def comparing() -> None:
    rows = solve(grid(8), "--compare")["comparison"]
    spaces = [row["space"] for row in rows if not row["reference"]]
    expect("emulated" in spaces and len(set(spaces)) == len(spaces) > 1, rows)
    klu = rows[-1]
    expect(klu["reference"] and klu["method"] == "klu" and klu["speedup"] == 1, klu)
    for row in rows:
        expect(row["ok"] and row["backward_error"] <= 1e-12 and row["warm_runs"] > 0, row)
        expect(row["speedup"] == klu["warm_seconds"] / row["warm_seconds"], row)
    text = run("solve", "grid.mtx", "--batch", "5").stdout
    expect(all(word in text for word in ["5 systems", "KLU on", *spaces]), text)
    rows = solve(singular(), "--batch", "3", code=1)["comparison"]
    expect(all(row["status"] == "singular" and row["speedup"] is None for row in rows), rows)

    # x would take 2^48 bytes.
    a = save("one.mtx", "array real general", "1 1", "2")
    b = save("many.mtx", "array real general", f"1 {2**21}", *["1"] * 2**21)
    done = run("solve", a, b, "--batch", str(2**24), "--write-unsolved", "-o", "none", code=2)
    expect("not enough memory" in done.stderr and not Path("none").exists(), done)


def iterating() -> None:
    for method, preconditioner in ("cg", "jacobi"), ("bicgstab", "gauss-seidel"), ("gmres", "ilu"):
        words = ["--method", method, "--preconditioner", preconditioner, "--tolerance", "1e-9"]
        result = solve(grid(20), *words, "-o", "x.mtx")
        expect(result["method"] == method and result["iterations"] > 0, result)
        expect(result["preconditioner"] == preconditioner.replace("-", "_"), result)
        expect_solves_for_ones("grid.mtx", "x.mtx", 1e-9)
    result = solve("grid.mtx", "--method", "cg", "--max-iterations", "2", "-o", "none", code=1)
    expect(result["status"] == "not_converged" and 0 < result["iterations"] <= 2, result)
    expect(not Path("none").exists())
    for words, advice in (
        (["grid.mtx", "--max-iterations", "2"], "more --max-iterations"),
        ([save("skew.mtx", "array real skew-symmetric", "2 2", "1")], "getting no closer"),
    ):
        done = run("solve", *words, "--method", "cg", *on_space, code=1)
        expect(advice in done.stderr, done)


def no_iterating() -> None:
    expect("Kokkos Kernels" in solve(small(), "--method", "cg", code=2)["error"])


def info() -> None:
    def facts(**variables: str) -> dict[str, Any]:
        return strict_json(run("info", "--json", env={**os.environ, **variables}).stdout)

    found = facts()
    real = [space for space in found["spaces"] if space != "emulated"]
    expect(found["ok"] and found["backend"] in real, found)
    expect(all(min(found["measured"][space].values()) > 0 for space in real), found)
    for row in found["crossovers"]:
        sizes = [winner["from"] for winner in row["winners"]]
        expect(sizes[0] == 1 and sizes == sorted(set(sizes)), row)
    text = run("info").stdout
    expect(all(f"  {space} " in text for space in real) and found["kokkos"] in text, text)
    refused = run("info", code=1, env={**os.environ, "WHERRY_SPACE": "gpu"}).stdout
    expect(found["kokkos"] in refused and 'WHERRY_SPACE is "gpu"' in refused, refused)
    if "openmp" not in real:
        return
    many = str(found["threads"]["cores"] + 1)
    bindings = {"false": ["unbound threads"], "master": ["crowded threads"], "true": []}
    for binding, kinds in bindings.items():
        advice = facts(OMP_PROC_BIND=binding, OMP_NUM_THREADS=many)["advice"]
        found_kinds = [each["kind"] for each in advice if each["kind"] != "busy machine"]
        expect(found_kinds == [*kinds, "too many threads"], advice)


def no_gpu() -> None:
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    expect("cannot run here" in run("info", code=1, env=hidden).stdout)
    found = strict_json(run("info", "--json", code=1, env=hidden).stdout)
    expect(not found["ok"] and found["advice"][0]["kind"] in ("no driver", "no device"), found)
    if "sparse" in found["components"]:
        done = run("solve", small(), code=2, env=hidden)
        expect(done.stderr.startswith("wherry: this build needs a GPU"), done)


def matrices() -> None:
    """On every space in one process, unless --space names one."""
    paths = sorted(Path(os.environ["WHERRY_MATRICES"]).glob("*.mtx"))
    square = [(path, n, entries) for path in paths for n, m, entries in [load(path)] if n == m]
    expect(bool(square), "WHERRY_MATRICES holds no square matrix")
    for path, n, entries in square:
        result = solve(str(path), "-o", "x.mtx", *([] if on_space else ["--compare"]), code=None)
        rows = result.get("comparison", [result])
        if any(value - value != 0 for _, _, value in entries):
            expect("NaN or Inf" in result["error"], result)
        elif result["ok"]:
            expect_solves_for_ones(path, "x.mtx")
        else:
            expect(all(row["status"] in ("singular", "ill_conditioned") for row in rows), result)
            expect(is_singular(n, entries), result)
        print(f"  {path.name}:", *(f"{row.get('space', 'any')}={row['status']}" for row in rows))


def main() -> int:
    global program, on_space
    tests = [info, usage, quick, solving, comparing, iterating, no_iterating, no_gpu, matrices]
    groups = {test.__name__: test for test in tests}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=os.path.abspath)
    parser.add_argument("groups", nargs="+", choices=groups)
    parser.add_argument("--space", help="where to solve, instead of the default space")
    arguments = parser.parse_args()
    program, on_space = arguments.program, ["--space", arguments.space] if arguments.space else []
    if folder := os.environ.get("WHERRY_MATRICES"):
        os.environ["WHERRY_MATRICES"] = os.path.abspath(folder)

    passed = 0
    for name in arguments.groups:
        if name == "matrices" and not folder:
            print("SKIPPED: WHERRY_MATRICES is not set, so NO PUBLIC MATRIX WAS SOLVED")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            groups[name]()
        print(f"{name}: passed", flush=True)
        passed += 1
    return 0 if passed else SKIPPED


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""The source tree keeps to its layers, and the check refuses each kind of breach."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

BREACHES = [
    ("core/src/transfer/pool.cpp", '#include "tracking/storage.hpp"', "tracking lies above"),
    ("core/src/base/text.cpp", '#include "../device/backend.hpp"', "device lies above base"),
    ("core/src/placement/machine.cpp", "#include <wherry/launch/parallel_for.hpp>", "launch lies"),
    ("core/include/wherry/memory/array.hpp", "#include <wherry/soa/map.hpp>", "soa lies above"),
    ("core/src/report/summary.cpp", "#include <wherry/sparse.hpp>", "may not use a component"),
    ("core/src/launch/launch.cpp", '#include "serial/host_backend.hpp"', "may not use a back end"),
    ("backends/serial/host_copy.cpp", '#include "transfer/pool.hpp"', "transfer lies above"),
    ("components/mpi/src/ranks.cpp", '#include "binding/binding.hpp"', "mpi may not use it"),
    ("components/sparse/src/engine.cpp", "#include <wherry/mpi.hpp>", "sparse may not use it"),
    ("core/src/tracking/lease.cpp", "bool on_gpu = space == Space::cuda;", "names CUDA"),
    ("core/src/loose.cpp", "", "belongs to no layer"),
]


def check(root: Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, str(ROOT / "tools/check_layers.py"), str(root)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class Layers(unittest.TestCase):
    def test_the_source_tree_passes(self) -> None:
        result = check(ROOT)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_each_breach_is_named(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for part in ("core", "backends", "components"):
                shutil.copytree(ROOT / part, Path(folder, part))
            for file, line, _ in BREACHES:
                with Path(folder, file).open("a") as source:
                    source.write(line + "\n")
            result = check(Path(folder))
        self.assertEqual(result.returncode, 1)
        self.assertEqual(len(result.stdout.splitlines()), len(BREACHES), result.stdout)
        for file, _, message in BREACHES:
            self.assertRegex(result.stdout, f"(?m)^{file}:.*{message}")


if __name__ == "__main__":
    unittest.main()

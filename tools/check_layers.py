#!/usr/bin/env python3
"""Refuses includes that break the layers of docs/architecture.md, and CUDA outside its places.

Usage: check_layers.py [root of the source tree]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = "base device transfer tracking checks binding placement launch soa kokkos report".split()

# The installed headers keep the paths that users include. The first prefix that fits decides.
HEADERS = {
    "diagnostics/transfers": "transfer",
    "diagnostics/explanation": "placement",
    "diagnostics/report": "report",
    "diagnostics/": "base",
    "config.": "device",
    "space/": "device",
    "memory/detail/copy": "transfer",
    "memory/detail/region": "transfer",
    "memory/pools": "transfer",
    "memory/detail/slot_list": "binding",
    "memory/": "tracking",
    "launch/detail/kernel_facts": "placement",
    "launch/": "launch",
    "soa/": "soa",
    "kokkos/": "kokkos",
    "kokkos.": "report",
    "wherry.": "report",
}

# Besides the installed headers, the layers up to transfer/, and launch/component.hpp.
COMPONENTS_MAY_USE = {
    "sparse": ("backends/cuda/",),
    "mpi": ("components/sparse/include/",),
    "python": ("components/sparse/",),
    "cli": ("components/sparse/", "core/src/placement/"),
}

# Besides the files that have it in their path.
MAY_NAME_CUDA = {
    # The lists of spaces.
    "core/include/wherry/config.hpp.in",
    "core/include/wherry/space/space.hpp",
    "core/include/wherry/space/detail/space_list.hpp",
    "core/include/wherry/space/detail/execution_spaces.hpp",
    # Workarounds for nvcc.
    "core/include/wherry/space/detail/kokkos_compat.hpp",
    "core/include/wherry/launch/detail/unchecked.hpp",
    "components/sparse/src/kernels/job.hpp",
}


def layer_of(file: str) -> str:
    """The layer of a file of the core or of a back end."""
    if file.startswith("backends/"):
        return "device"
    if file.startswith("core/src/"):
        return file.split("/")[2]
    header = file.removeprefix("core/include/wherry/")
    return next((layer for start, layer in HEADERS.items() if header.startswith(start)), "")


def fault_of(file: str, included: str) -> str | None:
    if file.startswith("components/"):
        name = file.split("/")[1]
        allowed = (f"components/{name}/", "core/include/", "core/src/launch/component.hpp")
        is_low = included.startswith("core/") and layer_of(included) in LAYERS[:3]
        if is_low or included.startswith(allowed + COMPONENTS_MAY_USE.get(name, ())):
            return None
        return f"the component {name} may not use it"
    if included.startswith("components/"):
        return "the core may not use a component"
    if included.startswith("backends/") and not file.startswith("backends/"):
        return None if file.endswith("/execution_spaces.hpp") else "the core may not use a back end"
    own, other = layer_of(file), layer_of(included)
    if own in LAYERS and other in LAYERS and LAYERS.index(other) > LAYERS.index(own):
        return f"{other} lies above {own}"
    return None


def resolve(root: Path, file: Path, name: str) -> str | None:
    """The project's file that an include means, if any."""
    own = root.joinpath(*file.relative_to(root).parts[:2])
    folders = [file.parent, own / "src", root / "backends", root / "core/src"]
    for pattern in (
        "core/include",
        "backends/*/include",
        "components/*/include",
        "components/*/src",
    ):
        folders += sorted(root.glob(pattern))
    for folder in folders:
        for path in (folder / name, folder / f"{name}.in"):
            if path.is_file():
                return path.resolve().relative_to(root).as_posix()
    return None


def faults_in(root: Path, path: Path) -> Iterator[str]:
    file = path.relative_to(root).as_posix()
    if file.startswith("core/") and layer_of(file) not in LAYERS:
        yield f"{file}: belongs to no layer"
    may_name_cuda = file.startswith("backends/") or "cuda" in file or file in MAY_NAME_CUDA
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*["<](.+?)[">]', line)
        included = resolve(root, path, include[1]) if include else None
        if included and (fault := fault_of(file, included)):
            yield f"{file}:{number}: includes {included}, but {fault}"
        if not may_name_cuda and "cuda" in line.lower():
            yield f"{file}:{number}: names CUDA, but should ask the device"


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent).resolve()
    files = [
        path
        for folder in ("core", "backends", "components")
        for path in sorted((root / folder).rglob("*"))
        if path.name.endswith((".cpp", ".hpp", ".hpp.in"))
    ]
    faults = [fault for path in files for fault in faults_in(root, path)]
    if not files:
        faults.append(f"{root} holds no source files")
    print("\n".join(faults) or f"{len(files)} files keep to their layers")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

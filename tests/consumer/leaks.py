"""What must not have reached a project that was built against Wherry."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

# std::tuple in device code needs the last.
NEEDED_FLAGS = re.compile(r"-isystem|.*/include|-std=(c|gnu)\+\+17|--expt-relaxed-constexpr")
# An option that users set for the checks, and which is meant to reach them.
NEEDED_DEFINITION = "-DWHERRY_CHECK_BOUNDS=1"


def require_none(leaked: list[str], what: str) -> None:
    if leaked:
        sys.exit(f"{what}: {' '.join(sorted(leaked))}")


def flags_of(build: Path, target: str) -> set[str]:
    entries = json.loads((build / "compile_commands.json").read_text())
    (command,) = (each["command"] for each in entries if f"/{target}.dir/" in each["command"])
    words = shlex.split(command)
    return set(words[: words.index("-o")])


def require_no_leaked_flags(build: Path) -> None:
    changed = flags_of(build, "before") ^ flags_of(build, "after")
    require_none(list(changed), "Flags of a target that does not link Wherry have changed")
    added = flags_of(build, "consumer") - flags_of(build, "kokkos_alone") - {NEEDED_DEFINITION}
    leaked = [flag for flag in added if not NEEDED_FLAGS.fullmatch(flag)]
    require_none(leaked, "Linking Wherry adds flags that it does not need")


def commands_of_cmakes_modules(build: Path) -> set[str]:
    """Without leading underscores, since CMake adds one to a command that is defined again."""
    cache = (build / "CMakeCache.txt").read_text()
    (root,) = re.findall(r"^CMAKE_ROOT:INTERNAL=(.*)$", cache, re.MULTILINE)
    modules = (each.read_text(errors="replace") for each in Path(root).glob("Modules/**/*.cmake"))
    definition = re.compile(r"^\s*(?:function|macro)\s*\(\s*_*(\w+)", re.MULTILINE)
    return {name for module in modules for name in definition.findall(module.lower())}


def require_no_leaked_names(build: Path) -> None:
    """Of the cache entries, targets and commands that the project found to be new."""
    names = (build / "new_names.txt").read_text().split(";")
    if "wherry" not in names:
        sys.exit("The list of new names lacks Wherry's own target.")
    is_expected = re.compile(r"_*(wherry|cmake_|.*(threads|gnuinstalldirs|cuda))", re.IGNORECASE)
    standard = commands_of_cmakes_modules(build)
    foreign = [name for name in names if name.lstrip("_") not in standard]
    require_none(
        [name for name in foreign if not is_expected.match(name)], "Names without a prefix"
    )


def require_no_paths(prefix: Path, folders: list[Path]) -> None:
    """Debug information is meant to name the sources, so beside it only the RPATH counts."""
    names = b"|".join(re.escape(bytes(folder)) for folder in folders)
    path = re.compile(rb"(?:(?<![\w.}])|(?<=-[IL]))(?:" + names + rb")(?![\w.-])[!-~]*")
    found = []
    for file in prefix.rglob("*"):
        if file.is_symlink():
            content = bytes(file.readlink())
        elif file.is_file():
            content = file.read_bytes()
        else:
            continue
        if content.startswith((b"\x7fELF", b"!<arch>")) and b".debug_info" in content:
            content = subprocess.check_output(["readelf", "--dynamic", file])
        if match := path.search(content):
            found.append(f"\n{file.relative_to(prefix)} names {match[0].decode()}")
    require_none(found, "Files name folders that may be gone")


def require_own_libraries(program: Path, names: list[str], prefix: Path) -> None:
    listing = subprocess.check_output(["ldd", program], text=True)
    require_none([name for name in names if f"lib{name}" not in listing], "The consumer lacks")
    loaded = re.findall(r"(\S+) => (.+?)(?: \(0x.*)?$", listing, re.MULTILINE)
    stems = tuple(f"lib{name}" for name in names)
    paths = [path for library, path in loaded if Path(library).name.startswith(stems)]
    outside = [path for path in paths if not Path(path).resolve().is_relative_to(prefix.resolve())]
    require_none(outside, "The consumer loads libraries from outside the prefix")

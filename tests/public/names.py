#!/usr/bin/env python3
"""Checks that every macro, declaration and symbol that users get bears Wherry's name.

usage: names.py NM LIBRARY...
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIRECTIVE = re.compile(r"^#(.*\\\n)*.*", re.MULTILINE)
OWN_NAMESPACE = re.compile(r"^namespace wherry\b.*?^}  // namespace wherry\S*$", re.M | re.S)
OWN_SPECIALISATION = re.compile(r"^template <[^\n]*\nstruct std::[^\n]*wherry::.*?};$", re.M | re.S)


def strays_in(header: Path) -> Iterator[str]:
    text = header.read_text()
    yield from re.findall(r"^#\s*define\s+((?!WHERRY_)\w+)", text, re.MULTILINE)
    if header.name != "kokkos.hpp":  # whose namespace is to have Kokkos's names
        yield from re.findall(r"^using namespace .*", text, re.MULTILINE)
    outside = OWN_SPECIALISATION.sub("", OWN_NAMESPACE.sub("", DIRECTIVE.sub("", text)))
    yield from (line for line in outside.splitlines() if line and not line.startswith("//"))


def strays_of(nm: str, library: str) -> Iterator[str]:
    """Weak symbols are left out: they are templates of Kokkos and the standard library."""
    listing = subprocess.check_output([nm, "--demangle", "--extern-only", library], text=True)
    strong = re.findall(r"^\w+ [BDRT] (.*)", listing, re.MULTILINE)
    if not strong:
        yield "no symbol at all"
    yield from (symbol for symbol in strong if "wherry" not in symbol)


def main() -> int:
    nm, *libraries = sys.argv[1:]
    headers = [*ROOT.glob("core/include/**/*.hpp*"), *ROOT.glob("[bc]*/*/include/**/*.hpp")]
    strays = [f"{header}: {stray}" for header in headers for stray in strays_in(header)]
    strays += [f"{library}: {stray}" for library in libraries for stray in strays_of(nm, library)]
    print(*strays, f"{len(strays)} strays in {len(headers)} headers and the libraries", sep="\n")
    return 1 if strays or not headers else 0


if __name__ == "__main__":
    sys.exit(main())

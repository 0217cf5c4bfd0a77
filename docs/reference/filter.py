#!/usr/bin/env python3
"""Doxygen's input filter: prints a header without the internals that its declarations mention.

It never changes a function's parameters, so tests/public/signatures.py fails for a private type
among them. Line numbers stay the same, for Doxygen's warnings.

usage: filter.py HEADER
"""

import re
import sys
from pathlib import Path

# Each relies on the layout that clang-format gives.
INTERNAL = [
    r"^namespace detail\S* \{\n[^\n]*\n\}$",  # one so short that its end has no comment
    r"^namespace (wherry::)?detail\b.*?^\}  // namespace [\w:]+$",
    r"^template <[^\n]*\nstruct (detail|std)::.*?(\{\}|^\});$",  # specialisations
    r"^using namespace [\w:]+;$",
    r"^  friend struct detail::[^;]+;$",
    r" : (public )?detail::[^{\n]*(?= \{)",  # base classes
    r", (class Engine = detail::sparse::Engine|detail::mpi::ShardedEngine)(?=>)",
    r",\s*(std::enable_if_t<[^;{}]*?,\s*int>|detail::If\w+<[\w.]+>) = 0(?=>)",  # constraints
    r", class = decltype\([^\n]*\)(?=>$)",
]


def private_names(text: str) -> set[str]:
    """The aliases and constants in the private sections of the header's classes."""
    sections = re.findall(
        r"(?:^class [^;]*?\{|^ private:)$(.*?)^(?: public:|\};)", text, re.M | re.S
    )
    declaration = r"^  (?:using|static constexpr \S+) (\w+) ="
    return set(re.findall(declaration, "".join(sections), re.M))


def line_breaks(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def filtered(text: str) -> str:
    for pattern in INTERNAL:
        text = re.sub(pattern, line_breaks, text, flags=re.M | re.S)
    is_private = re.compile(rf"(?<![:\w])({'|'.join(['detail', *private_names(text)])})\b").search

    def unspecified(match: re.Match[str]) -> str:
        return "unspecified" + line_breaks(match) if is_private(match[0]) else match[0]

    for before, pattern in [
        (r"^ *using \w+ =\s+", r"[^;]+"),  # member types
        (r"^  static constexpr [^\n=(]+ = ", r"[^;]+"),  # the values of constants
        (r"^  static constexpr ", r"\S+(?= \w+\{\};)"),  # their types
        (r"std::integral_constant<std::size_t, ", r"\S+(?=> \w+\{\};)"),
        (r" : std::bool_constant<", r".*(?=> \{\};)"),  # arguments of base classes
        (r" : public Kokkos::\w+<", r"[^,\n]+"),
    ]:
        text = re.sub(
            f"({before})({pattern})",
            lambda match: match[1] + re.sub(r"(?s).+", unspecified, match[2]),
            text,
            flags=re.M,
        )
    return text


if __name__ == "__main__":
    sys.stdout.buffer.write(filtered(Path(sys.argv[1]).read_text("utf-8")).encode())

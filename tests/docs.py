#!/usr/bin/env python3
"""Checks the manual against the code: its quotations, its links, and its list of settings."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
CODE = re.compile(r"(?:<!-- (\S+) -->\n)?```(?:cpp|cmake|python|yaml)\n(.*?)```", re.DOTALL)
SETTING = re.compile(r"(?:^ *(?:option|set|find_\w+)\(|\")(WHERRY_[A-Z_]+)[ \"]", re.MULTILINE)


def misquotations(page: Path) -> Iterator[str]:
    """Each block of code follows <!-- path --> and stands in that file, which the tests build."""
    for source, block in CODE.findall(page.read_text()):
        if not source or block not in (ROOT / source).read_text():
            yield f"quotes code that is not in {source or 'a named file'}:\n{block}"


def anchors_of(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def broken_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"links to {path}#{anchor}, which does not exist"


def unlisted_settings() -> Iterator[str]:
    patterns = ["CMakeLists.txt", "cmake/**/*.cmake", "co*/**/*.cpp", "perf/**/*"]
    files = [file for pattern in patterns for file in ROOT.glob(pattern) if file.is_file()]
    texts = [file.read_text(errors="replace") for file in [*files, ROOT / "tests/CMakeLists.txt"]]
    api = (ROOT / "docs/api.md").read_text()
    for name in {name for text in texts for name in SETTING.findall(text)}:
        if f"`{name}`" not in api:
            yield f"docs/api.md lacks {name}"


def main() -> int:
    faults = list(unlisted_settings())
    for page in PAGES:
        faults += [f"{page.name} {fault}" for fault in [*misquotations(page), *broken_links(page)]]
    print(*faults, f"{len(faults)} faults in {len(PAGES)} pages", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

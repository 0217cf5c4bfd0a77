#!/usr/bin/env python3
"""Checks the reference: no declaration shows a private name, and each name has an example.

usage: signatures.py FOLDER    (of Doxygen's XML output)
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

DECLARATION = ["templateparamlist", "basecompoundref", "type", "name", "argsstring", "initializer"]
CLASSES = {"class", "struct"}


def name_of(entity: Element) -> str:
    return entity.findtext("compoundname") or entity.findtext("name") or ""


def members_of(compound: Element, *access: str) -> list[Element]:
    return [member for member in compound.iter("memberdef") if member.get("prot") in access]


def private_names_shown(compound: Element) -> Iterator[str]:
    private = {"detail"} | {
        name_of(member)
        for member in members_of(compound, "private")
        if member.get("kind") == "typedef" or member.get("static") == "yes"
    }
    # After `::`, a private member's name belongs to another class.
    pattern = re.compile(rf"\bdetail\b|(?<![:\w])({'|'.join(private)})\b")
    if "detail" in name_of(compound).split("::"):
        yield f"{name_of(compound)} is in the reference"
    for entity in [compound, *members_of(compound, "public", "protected")]:
        if entity.get("kind") == "define":
            continue  # whose definition is not shown
        parameters = {name.text for name in entity.findall("param/declname")}
        for part in (part for tag in DECLARATION for part in entity.findall(tag)):
            text = " ".join("".join(part.itertext()).split())
            shown = {match[0] for match in pattern.finditer(text)} - parameters
            if shown or "enable_if" in text:
                yield f"{name_of(compound)}: {name_of(entity)} shows a private name in: {text}"


def has_example(entity: Element) -> bool:
    return entity.find("detaileddescription//programlisting") is not None


def refers_to_another(entity: Element) -> bool:
    return entity.find("detaileddescription//simplesect[@kind='see']//ref") is not None


def examples(compounds: list[Element]) -> dict[str, bool]:
    """For each class and free function, whether it or one of its overloads has an example."""
    found: dict[str, bool] = {}
    for compound in compounds:
        if compound.get("kind") in CLASSES:
            found[name_of(compound)] = has_example(compound) or refers_to_another(compound)
            continue
        # Only these, which are Kokkos's own functions, share the example of their topic.
        is_served = name_of(compound) == "newer_names" and has_example(compound)
        for function in compound.findall("*/memberdef[@kind='function']"):
            name = function.findtext("qualifiedname", "")
            found[name] = found.get(name, False) or is_served or has_example(function)
    return found


def main() -> int:
    files = sorted(Path(sys.argv[1]).glob("*.xml"))
    compounds = [compound for file in files for compound in parse(file).findall("compounddef")]
    names = examples(compounds)
    faults = [fault for compound in compounds for fault in private_names_shown(compound)]
    faults += [f"{name} has no example" for name, is_served in names.items() if not is_served]
    print(*faults, f"{len(faults)} faults in {len(names)} classes and functions", sep="\n")
    return 1 if faults or not names else 0


if __name__ == "__main__":
    sys.exit(main())

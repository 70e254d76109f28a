"""Reads packaging/dependencies.txt."""

import re

from program import ROOT


def libraries_of(system):
    """The source packages that are linked into that system's self-contained program."""
    rows = re.findall(r"^([^#\s/]+)\S* +(\S+)", (ROOT / "packaging/dependencies.txt").read_text(), re.M)
    return {name for name, tags in rows if {"all", "portable", system} & set(tags.split(","))}

#!/usr/bin/env python3
"""Rewrites the tables of docs/formats.md from `inlay formats`. INLAY names the program, or build/inlay."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/formats.md"
ABILITIES = {
    "trim": "Trim",
    "pages": "Pages",
    "pivots": "Pivots",
    "slices": "Nine-slices",
    "boxes": "Points, boxes",
    "animations": "Animations",
    "outlines": "Outlines",
    "data": "Data",
    "polygons": "Polygons",
    "dice": "Dice",
}
NEEDS = {
    "premultiplied": "Premultiplied",
    "color_png": "Colour PNG",
    "unorm_ktx2": "UNORM KTX2",
    "whole_mip_chain": "Whole mip chain",
    "pot_mipmaps": "Powers of two",
    "filter": "Filter",
}
FILES = {"one": "", "per-page": " a page", "per-sprite": " a sprite"}
ROTATIONS = {"none": "", "clockwise": "CW", "counterclockwise": "CCW"}


def cells(format_info: dict[str, Any]) -> list[str]:
    return [
        f"`{format_info['name']}`",
        format_info["description"],
        f"`{format_info['extension']}`{FILES[format_info['files']]}",
        ROTATIONS[format_info["rotation"]],
        *("yes" if format_info[ability] else "" for ability in ABILITIES),
    ]


def need_cells(format_info: dict[str, Any]) -> list[str]:
    needs = format_info["needs"]
    return [
        f"`{format_info['name']}`",
        ", ".join(needs["textures"] or ["any"]),
        needs["alpha"].replace("unknown", ""),
        *("yes" if needs[need] else "" for need in NEEDS),
    ]


def with_table(text: str, headings: list[str], rows: list[list[str]]) -> str:
    table = "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows])
    old = re.search(rf"^\| {headings[0]} \| {headings[1]} .*\n(\|.*\n)*", text, re.M)
    if not old:
        raise SystemExit(f"{PAGE} has no table with the heading {headings[1]}")
    return text[: old.start()] + table + text[old.end() :]


def with_current_table(text: str) -> str:
    program = os.environ.get("INLAY", ROOT / "build/inlay")
    formats = json.loads(subprocess.check_output([program, "formats", "--json"]))["data"]["formats"]
    headings = ["Format", "What it is", "File", "Rotation", *ABILITIES.values()]
    text = with_table(text, headings, [cells(each) for each in formats])
    headings = ["Format", "Textures", "Alpha", *NEEDS.values()]
    return with_table(text, headings, [need_cells(each) for each in formats])


if __name__ == "__main__":
    PAGE.write_text(with_current_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8")

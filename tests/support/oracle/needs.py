"""What the manual's table says that each engine needs of its pages."""

import re
from pathlib import Path

_page = (Path(__file__).parents[3] / "docs/formats.md").read_text(encoding="utf-8")
_heading, _, *_rows = (
    [cell.strip(" `") for cell in line.split("|")[1:-1]]
    for line in re.search(r"^\| Format \| Textures .*\n(\|.*\n)*", _page, re.M)[0].splitlines()
)
NEEDS = {row[0]: dict(zip(_heading, row, strict=True)) for row in _rows}


def draws(data_format, texture, pixel_format):
    words = {"any", texture.removesuffix("8"), f"{texture}/{pixel_format}"}
    return bool(words & set(NEEDS[data_format]["Textures"].split(", ")))


def blends(data_format, texture, is_lossy=False):
    """Whether it takes --premultiply."""
    needs = NEEDS[data_format]
    if is_lossy and texture == "webp" and needs["Textures"] != "any":
        return False
    return bool(needs["Premultiplied"]) and (needs["Alpha"] != "multiplied" or texture in ("ktx2", "dds"))

"""Reads libGDX, cocos2d, Starling and Unity atlases, ours or other tools', by their loaders' rules."""

import plistlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import art
import numpy as np
import yaml


@dataclass
class Region:
    """In source pixels from the top-left. `fields` is the entry as the file has it."""

    pixels: np.ndarray
    trim: tuple
    rotated: bool
    fields: dict = field(repr=False)
    pivot: tuple | None = None


def _region(page, x, y, trim, source, turns, fields, pivot=None):
    """`turns` quarter turns counterclockwise put the stored block upright."""
    left, top, w, h = trim = tuple(int(number) for number in trim)
    block = page[y : y + w, x : x + h] if turns else page[y : y + h, x : x + w]
    pixels = art.on_canvas(np.rot90(block, turns), *source, left, top)
    return Region(pixels * (pixels[..., 3:] > 0), trim, bool(turns), fields, pivot)


def _numbers(text):
    return [float(word) if "." in word else int(word) for word in re.findall(r"-?[\d.]+", text)]


def read_libgdx(path):
    """A region that has an index is named NAME_INDEX, as in a libGDX skin."""
    regions = {}
    for section in Path(path).read_text(encoding="utf-8").strip("\n").split("\n\n"):
        entries = []
        for line in section.split("\n"):
            key, colon, value = line.strip().partition(":")
            if colon:
                entries[-1][1][key] = _numbers(value) or value.strip()
            else:
                entries.append((key, {}))
        page = art.load(Path(path).with_name(entries[0][0]))
        assert entries[0][1]["size"] == [page.shape[1], page.shape[0]]
        for name, fields in entries[1:]:
            x, y, w, h = fields.get("bounds") or fields["xy"] + fields["size"]
            offsets = fields["offset"] + fields["orig"] if "orig" in fields else [0, 0, w, h]
            left, bottom, *source = fields.get("offsets", offsets)
            turns = -1 if fields.get("rotate") in ("true", [90]) else 0
            pivot = fields.get("pivot") and (fields["pivot"][0], source[1] - fields["pivot"][1])
            (index,) = fields.get("index", [-1])
            name += f"_{index}" if index >= 0 else ""
            assert name not in regions
            regions[name] = _region(
                page, x, y, (left, source[1] - bottom - h, w, h), source, turns, fields, pivot
            )
    return regions


def read_cocos2d(path):
    data = plistlib.loads(Path(path).read_bytes())
    page = art.load(Path(path).with_name(data["metadata"]["textureFileName"]))
    assert data["metadata"]["format"] == 3
    assert _numbers(data["metadata"]["size"]) == [page.shape[1], page.shape[0]]
    regions = {}
    for name, fields in data["frames"].items():
        x, y = _numbers(fields["textureRect"])[:2]
        (w, h), (dx, dy), source = (
            _numbers(fields[f"sprite{key}"]) for key in ("Size", "Offset", "SourceSize")
        )
        assert _numbers(fields["textureRect"])[2:] == [w, h] and fields["aliases"] == []
        trim = ((source[0] - w) / 2 + dx, (source[1] - h) / 2 - dy, w, h)
        assert all(number == int(number) for number in trim)
        anchor = _numbers(fields.get("anchor", ""))
        pivot = (anchor[0] * source[0], (1 - anchor[1]) * source[1]) if anchor else None
        regions[name] = _region(page, x, y, trim, source, int(fields["textureRotated"]), fields, pivot)
    return regions


def read_starling(path):
    root = ElementTree.parse(path).getroot()
    page = art.load(Path(path).with_name(root.get("imagePath")))
    regions = {}
    for fields in (element.attrib for element in root.iter("SubTexture")):
        x, y, w, h = (int(fields[key]) for key in ("x", "y", "width", "height"))
        turns = int(fields.get("rotated") == "true")
        w, h = (h, w) if turns else (w, h)
        trim = (-int(fields.get("frameX", 0)), -int(fields.get("frameY", 0)), w, h)
        source = (int(fields.get("frameWidth", w)), int(fields.get("frameHeight", h)))
        pivot = (float(fields["pivotX"]), float(fields["pivotY"])) if "pivotX" in fields else None
        regions[fields["name"]] = _region(page, x, y, trim, source, turns, fields, pivot)
    return regions


def load_meta(path):
    return yaml.safe_load(Path(path).read_text(encoding="utf-8"))


def read_unity(path):
    """Unity has no source size, so the pixels and the pivot are those of the stored rectangle."""
    importer = load_meta(path)["TextureImporter"]
    assert (importer["textureType"], importer["spriteMode"]) == (8, 2)
    page = art.load(Path(path).with_suffix(""))
    regions = {}
    for fields in importer["spriteSheet"]["sprites"]:
        x, y, w, h = (fields["rect"][key] for key in ("x", "y", "width", "height"))
        assert fields["alignment"] == 9
        pivot = (fields["pivot"]["x"] * w, (1 - fields["pivot"]["y"]) * h)
        regions[fields["name"]] = _region(page, x, len(page) - y - h, (0, 0, w, h), (w, h), 0, fields, pivot)
    ids = {name: region.fields["internalID"] for name, region in regions.items()}
    assert importer["spriteSheet"]["nameFileIdTable"] == ids and len(set(ids.values())) == len(ids)
    assert {row["second"]: row["first"][213] for row in importer["internalIDToNameTable"]} == ids
    return regions


READERS = {
    "libgdx": ("*.atlas", read_libgdx),
    "spine": ("*.atlas", read_libgdx),
    "cocos2d": ("*.plist", read_cocos2d),
    "starling": ("*.xml", read_starling),
    "unity": ("*.png.meta", read_unity),
}


def read_all(format_name, folder="."):
    pattern, reader = READERS[format_name]
    return {
        name: region for path in sorted(Path(folder).glob(pattern)) for name, region in reader(path).items()
    }

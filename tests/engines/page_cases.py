"""Every way to store a page, with art that shows how an engine can draw it wrong, and the judge of that."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path

import art
import numpy as np
from oracle.needs import NEEDS
from PIL import Image
from program import Inlay
from views import Item, View

WHITE = (255, 255, 255, 255)
CELL = 80


def _flag():
    """Mid-tones show a wrong transfer function, and the half-clear quarter a wrong blend."""
    quarters = [[(200, 40, 40, 255), (60, 130, 90, 255)], [(40, 80, 220, 128), art.CLEAR]]
    return art.on_canvas(np.uint8(quarters).repeat(16, 0).repeat(16, 1), 48, 40, 4, 8)


def _diamond():
    ys, xs = np.abs(np.mgrid[:32, :32] - 15.5)
    return art.solid(32, 32, WHITE) * (xs + ys <= 14)[..., None]


def _lines():
    """At a quarter of its size, only mip levels see the lines."""
    pixels = art.solid(64, 64, WHITE)
    pixels[:, ::4, :3] = 0
    return pixels


FLAG = _flag()
SPRITES = {"flag": FLAG, "diamond": _diamond(), "lines": _lines()}
# The recipes draw these.
SPRITES |= {name: art.solid(8, 8, WHITE) for name in ("gem", "hero/walk_1", "hero/walk_2", "ui/panel")}
SHOWN = {
    "flag": ("flag", 0, 1),
    "large flag": ("flag", 0, 1.5),
    "diamond": ("diamond", 30, 1.5),
    "small diamond": ("diamond", 30, 0.35),
    "lines": ("lines", 0, 0.25),
}
CANVAS = (len(SHOWN) * CELL, CELL)


@dataclass(frozen=True)
class Case:
    texture: str
    pixel_format: str = "auto"
    extra: str = ""

    def __str__(self):
        words = [self.texture, self.pixel_format.replace("auto", ""), *self.extra.split()]
        return re.sub(r"[^\w]+", "-", " ".join(words)).strip("-")

    @property
    def is_exact(self):
        return (
            self.texture != "jpg" and "quality" not in self.extra and self.pixel_format in ("auto", "rgba8")
        )

    @property
    def scale(self):
        return 2 if "--scale" in self.extra else 1

    def words(self, data_format, is_smooth):
        words = ["--texture", self.texture, "--pixel-format", self.pixel_format, *self.extra.split()]
        words += ["--background", "white"] * (self.texture == "jpg")
        needs_filter = "--filter" not in words and ("--mipmaps" in words or not is_smooth)
        words += ["--filter", "linear"] * (needs_filter and bool(NEEDS[data_format]["Filter"]))
        return ["pack", "sprites", "--format", data_format, "-o", f"{self}/atlas", *words]

    def view(self, knows_scale):
        shrink = 1 if knows_scale else 1 / self.scale
        items = [
            Item(name, (i + 0.5) * CELL, CELL / 2, degrees, scale * shrink, scale * shrink)
            for i, (name, degrees, scale) in enumerate(SHOWN.values())
        ]
        atlas = f"{self}/atlas{'@2x' * (self.scale == 2)}"
        return View(atlas, items, CANVAS, WHITE)


_BLOCKS = ["rgba8", "bc1", "bc3", "bc7"]
_PAGES = [
    *((texture, "auto") for texture in ("png", "png8", "webp", "jpg")),
    *(("dds", blocks) for blocks in _BLOCKS),
    *(("ktx2", blocks) for blocks in [*_BLOCKS, "astc-4x4", "astc-5x5", "astc-6x6", "astc-8x8"]),
]
_SCALED = "--scale 1,2 --scale-filter nearest"
_EXTRAS = ["", "--premultiply", "--mipmaps", "--premultiply --mipmaps", _SCALED]
CASES = [
    *(Case(*page, extra) for page, extra in itertools.product(_PAGES, _EXTRAS)),
    Case("png", "rgba8"),
    # Sides that turn odd on the way down, and a chain whose one side reaches 1 long before the other.
    *(
        Case(*page, f"--mipmaps --size {size}")
        for page in [("dds", "bc3"), ("dds", "rgba8"), ("ktx2", "bc7"), ("ktx2", "astc-4x4")]
        for size in ("176x112", "1024x128")
    ),
    Case("webp", extra="--quality 95"),
    Case("webp", extra="--quality 95 --premultiply"),
    Case("png", extra="--filter nearest"),
    Case("png", extra="--filter nearest --mipmaps"),
    Case("png", extra="--no-bleed"),
    Case("dds", "rgba8", "--no-bleed"),
]


def pack_accepted(data_format, is_smooth):
    """The cases that inlay packs. One that it refuses must leave nothing behind."""
    art.save_all("sprites", SPRITES)
    accepted = []
    for case in CASES:
        result = Inlay(Path.cwd())(*case.words(data_format, is_smooth), "--pivot", "C", status=None)
        assert result.returncode in (0, 2) and Path(str(case)).exists() == (result.returncode == 0), (
            result.stderr
        )
        accepted += [case] * (result.returncode == 0)
    return accepted


def _ramp(steps, is_grey, has_alpha):
    """34 pixels wide, so that rows of 1, 2 or 3 bytes a pixel need padding."""
    ys, xs = np.mgrid[:32, :34]
    level = xs % steps * (255 // (steps - 1))
    other = level if is_grey else 255 - level if steps < 32 else ys * 8
    return np.uint8(np.dstack([level, other, level, 255 - ys * 6 * has_alpha]))


# By Pillow's name for the colour type that each gets, and its bits.
PNG_TYPES = {
    "P1": _ramp(2, False, False),
    "P2": _ramp(4, False, False),
    "P8": _ramp(4, False, True),
    "L": _ramp(32, True, False),
    "LA": _ramp(32, True, True),
    "RGB": _ramp(32, False, False),
}


def pack_png_types(data_format):
    """Gives their views. The sprites are equal and merge, so one fills the page."""
    for name, pixels in PNG_TYPES.items():
        art.save_all(f"{name}/sprites", dict.fromkeys(SPRITES, pixels))
        words = ["--format", data_format, "--dedupe", "--pivot", "C"]
        Inlay(Path.cwd())("pack", f"{name}/sprites", "-o", f"{name}/atlas", *words)
        with Image.open(f"{name}/atlas.png") as page:
            assert page.mode == name.rstrip("128")
    return {name: View(f"{name}/atlas", [Item("flag", 17, 16)], CANVAS, WHITE) for name in PNG_TYPES}


def png_type_error(picture, name):
    pixels = PNG_TYPES[name]
    alpha = pixels[..., 3:] / 255
    return np.abs(picture[:32, :34, :3] - (pixels[..., :3] * alpha + 255 * (1 - alpha))).max()


def cell(picture, name):
    return np.hsplit(picture[..., :3].astype(int), len(SHOWN))[list(SHOWN).index(name)]


def flag_error(picture, case):
    """The worst channel of each pixel."""
    flag = art.on_canvas(FLAG, CELL, CELL, 16, 20).astype(float)
    alpha = flag[..., 3:] >= 128 if case.pixel_format == "bc1" else flag[..., 3:] / 255
    return np.abs(cell(picture, "flag") - (flag[..., :3] * alpha + 255 * (1 - alpha))).max(axis=2)


def darkest_rim(picture):
    return min(cell(picture, name).min() for name in ("diamond", "small diamond"))


def mean_of_lines(picture):
    return cell(picture, "lines")[35:45, 35:45].mean()


def colors_in_large_flag(picture):
    return len(np.unique(cell(picture, "large flag").reshape(-1, 3), axis=0))

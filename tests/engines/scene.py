"""The sprites that every engine draws, and what the drawing must look like.

An engine puts each sprite's pivot at its place in PLACES, on a clear canvas of CANVAS pixels.
"""

import itertools
import json
import re
from pathlib import Path

import art
import numpy as np
from program import ROOT, Inlay

_serials = itertools.count(1)


def _patch(w, h):
    """Opaque, and no pixel has the colour of any other in the scene."""
    colors = np.array([next(_serials) * 0x9E3779 % 0x1000000 | 0xFF000000 for _ in range(w * h)], "<u4")
    return colors.view(np.uint8).reshape(h, w, 4)


_step, _gem = _patch(6, 4), _patch(7, 5)

SPRITES = {
    "blank": art.solid(5, 4, art.CLEAR),
    "gem": art.on_canvas(_gem, 12, 10, 1, 3),
    "gem-twin": art.on_canvas(_gem, 12, 10, 1, 3),
    "hero/walk_1": art.on_canvas(_step, 16, 12, 3, 2),
    "hero/walk_2": art.on_canvas(_patch(5, 9), 16, 12, 9, 1),
    "hero/walk_3": art.on_canvas(_step, 16, 12, 1, 7),
    "pole": art.on_canvas(_patch(5, 30), 10, 36, 1, 4),
    "rock": _patch(30, 26),
    "ui/panel": art.on_canvas(_patch(11, 10), 12, 10, 1, 0),
    "wall": art.on_canvas(_patch(32, 24), 35, 27, 2, 1),
}
PIVOTS = {
    "hero/walk_1": (4, 12),
    "hero/walk_2": (4, 12),
    "hero/walk_3": (6, 11),
    "pole": (3, 27),
    "wall": (7, 9),
}
SLICES = {"ui/panel": (3, 2, 5, 4)}  # left, top, right, bottom
POINTS = {"hero/walk_2": {"hand": (13, 5)}}
BOXES = {"hero/walk_2": {"hit": (9, 1, 5, 8)}}
ANIMATIONS = {"hero/walk": ["hero/walk_1", "hero/walk_2", "hero/walk_3"]}
DURATIONS = {"hero/walk": [100, 50, 200]}

CELL = 80
CANVAS = (4 * CELL, 3 * CELL)
PLACES = {name: (i % 4 * CELL + CELL // 2, i // 4 * CELL + CELL // 2) for i, name in enumerate(SPRITES)}


def pack(folder, formats, *flags, rotate=False, pages=True):
    """Packs the scene into folder/atlas.*, and gives the finished process.

    With `pages` it takes several. With `rotate`, the pages are too low for "pole" to stay upright.
    """
    folder = Path(folder)
    art.save_all(folder / "sprites", SPRITES)
    rules = [{"match": name, "pivot": f"{x}px,{y}px"} for name, (x, y) in PIVOTS.items()]
    for key, values in (("slice", SLICES), ("points", POINTS), ("boxes", BOXES)):
        rules += [{"match": name, key: value} for name, value in values.items()]
    project = {
        "version": 1,
        "input": ["sprites"],
        "output": "atlas",
        "rules": rules,
        "animations": {name: {"durations": durations} for name, durations in DURATIONS.items()},
    }
    (folder / "inlay.json").write_text(json.dumps(project))
    size = f"{48 if pages else 256}x{28 if rotate else 36}"
    result = Inlay(folder)("pack", "--format", formats, "--max-size", size, *["--rotate"] * rotate, *flags)
    assert (folder / "atlas-1.png").exists() == pages
    return result


def expected(pivots=PIVOTS, default_pivot=(0, 0)):
    """The right drawing. `default_pivot` is the engine's own, in fractions, for sprites that have none."""
    canvas = art.solid(*CANVAS, art.CLEAR)
    for name, pixels in SPRITES.items():
        h, w = pixels.shape[:2]
        pivot = pivots.get(name, (int(w * default_pivot[0]), int(h * default_pivot[1])))
        x, y = PLACES[name][0] - pivot[0], PLACES[name][1] - pivot[1]
        canvas[y : y + h, x : x + w] = pixels
    return canvas


def in_each_cell(canvas, change):
    """The drawing with `change`, such as np.fliplr, applied about every pivot."""
    rows = np.split(canvas, canvas.shape[0] // CELL)
    return np.vstack(
        [np.hstack([change(cell) for cell in np.hsplit(row, row.shape[1] // CELL)]) for row in rows]
    )


def clockwise(pixels):
    return np.rot90(pixels, -1)


def same_pixels(drawn, wanted):
    """The colour of a clear pixel does not count."""
    return np.array_equal(drawn * (drawn[..., 3:] > 0), wanted * (wanted[..., 3:] > 0))


def wrong_sprites(drawn, wanted):
    """The names of the sprites whose cells differ. `drawn` is a PNG file or an array."""
    drawn = drawn if isinstance(drawn, np.ndarray) else art.load(drawn)
    assert drawn.shape == wanted.shape
    cells = {
        name: np.s_[y - CELL // 2 : y + CELL // 2, x - CELL // 2 : x + CELL // 2]
        for name, (x, y) in PLACES.items()
    }
    return [name for name, cell in cells.items() if not same_pixels(drawn[cell], wanted[cell])]


def recipe(page, language, index=0):
    """A code block of docs/engines/PAGE.md, so that what is tested is what users copy."""
    text = (ROOT / f"docs/engines/{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.M | re.S)[index]

"""Project files that grow with their art. Each pattern is for a few sprites of `write_sprites`."""

import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
from grown_sets import OPAQUE, png_bytes

Keys = dict[str, object]

SPRITES = 2000
SPRITES_IN_A_FOLDER = 100
FRAMES = 2


def write_sprites(count: int, root: Path) -> None:
    """Tiny, so that the patterns are most of the work: folder3/a170x_0, folder3/a170x_1 and so on."""
    chance = random.Random(0)
    for number in range(count):
        folder = root / f"folder{number // SPRITES_IN_A_FOLDER}"
        folder.mkdir(exist_ok=True)
        pixels = np.full((4, 4), OPAQUE | chance.getrandbits(24), np.uint32)
        (folder / f"a{number // FRAMES}x_{number % FRAMES}.png").write_bytes(png_bytes(pixels))


def each(form: str, count: int) -> list[str]:
    return [form.replace("N", str(number)) for number in range(count)]


def rules(form: str) -> Callable[[int], Keys]:
    return lambda times: {"rules": [{"match": match, "pivot": "C"} for match in each(form, 500 * times)]}


def animations(times: int) -> Keys:
    listed: Keys = {f"listed{i}": [frames] for i, frames in enumerate(each("**/aNx_?", 250 * times))}
    return {"animations": {**listed, **{name: {"fps": 9} for name in each("**/aNx", 250 * times)}}}


# Each gives the keys of a project for SPRITES sprites, or for some times as many.
PROJECTS: dict[str, Callable[[int], Keys]] = {
    "500 rules like **/{a1x,b1x}_?": rules("**/{aNx,bNx}_?"),
    "500 rules like folder*/[ab]1x*": rules("folder*/[ab]Nx*"),
    "500 exclusions like {a1x,b1x}_0*": lambda times: {"exclude": each("{aNx,bNx}_0*", 500 * times)},
    "500 animations by pattern": animations,
    "100 replacements": lambda times: {"replace": each(r"(aNx|bNx)_(\d+)$=cN_$2", 100 * times)},
}


def atlases(count: int, root: Path) -> Keys:
    """An atlas for each sprite in `root`, up to `count`."""
    files = sorted(root.glob("*/*.png"))[:count]
    return {"output": "out/", "atlases": [{"name": file.stem, "input": str(file)} for file in files]}

"""What an engine is asked to draw. Each `draw_*.py` gives the pixels of many views from one launch."""

from dataclasses import dataclass
from typing import NamedTuple

import art
import scene


class Item(NamedTuple):
    """A sprite with its pivot at x, y, scaled and then turned clockwise."""

    name: str
    x: float
    y: float
    degrees: float = 0
    scale_x: float = 1
    scale_y: float = 1


@dataclass
class View:
    atlas: str  # as -o names it, below the current folder
    items: list[Item]
    size: tuple[int, int] = scene.CANVAS
    background: tuple[int, int, int, int] = art.CLEAR
    by_helper: bool = False  # with the code in integrations/, which draws meshes too, and not the recipe's


def posed(places, *pose):
    return [Item(name, *place, *pose) for name, place in places.items()]


def saved_pictures(views):
    """Engines save them by number."""
    return {name: art.load(f"drawn-{number}.png") for number, name in enumerate(views)}

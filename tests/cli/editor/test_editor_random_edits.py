"""Seeded random sequences of edits, through the editor's routes. INLAY_SEEDS=FIRST-LAST tries other seeds."""

import json
import os
import random
import re
import shutil
from pathlib import Path

import art
import pytest
from editor_client import start
from oracle.sources import aseprite
from PIL import Image
from random_edits.kinds import KINDS
from random_edits.walk import Walk

pytestmark = pytest.mark.posix

FIRST, LAST = map(int, os.environ.get("INLAY_SEEDS", "0-2").split("-"))
SEEDS = range(FIRST, LAST + 1)
REAL_ART = {"char-toon-hd": ["zombie"], "platformer": ["Base pack/Enemies", "Base pack/Player/p1_walk/PNG"]}


def figure(chance, w, h):
    """It stands somewhere else in each frame, so that found pivots differ."""
    body = art.noise(chance.randint(4, 9), chance.randint(5, 10), chance.randrange(999))
    body[..., 3] = 255
    return art.on_canvas(body, w, h, chance.randint(0, w - 9), chance.randint(0, h - 10))


def draw_art(chance):
    names = [f"hero/{move}_{i}" for move, count in [("walk", 6), ("attack", 4)] for i in range(1, count + 1)]
    sprites = {name: figure(chance, 24, 20) for name in [*names, "gem", "icon[1]", "ui/panel"]}
    art.save_all("sprites", sprites | {f"slime{i}": figure(chance, 20 + i, 18 - i) for i in range(3)})
    frames = [Image.fromarray(figure(chance, 16, 16)) for _ in range(3)]
    frames[0].save("sprites/spin.png", save_all=True, append_images=frames[1:], duration=[40, 80, 120])
    Path("sprites/knight.aseprite").write_bytes(*aseprite(chance, "a").files.values())


def typed_project(chance):
    """As people have them, with lists of durations."""
    rules = [
        {"match": "hero/*", "pivot": "feet", "share-pivot": True, "boxes": {"body": [2, 2, 9, 9]}},
        {"match": "hero/attack_2", "points": {"hand": [5, 6]}},
        {"match": ["slime*", "spin"], "pivot": "centroid", "share-pivot": True, "outline": 6},
    ]
    animations = {
        "hero/attack": {"durations": [140, 60, 70, 120], "loop": False},
        "taunt": {"frames": ["hero/walk_2", "gem", "hero/walk_2", "slime1"], "durations": [10, 20, 30, 40]},
        "hero/w*": {"fps": 12},
    }
    return {
        "rules": [rule for rule in rules if chance.random() < 0.7],
        "animations": {name: value for name, value in animations.items() if chance.random() < 0.7},
    }


def walk(inlay, chance, count, **members):
    project = {"version": 1, "input": ["sprites"], "output": "dist/game", "effort": "fast", **members}
    Path("inlay.json").write_text(json.dumps(project, indent=2))
    with start(inlay) as editor:
        Walk(inlay, editor, chance).run(KINDS, count)


def test_every_op_has_a_kind(repository):
    ops = set(re.findall(r'\{"([a-z-]+)", edit_\w+\}', (repository / "editor/core/edits.c").read_text()))
    kinds = (repository / "tests/support/random_edits/kinds.py").read_text(encoding="utf-8")
    assert ops == set(re.findall(r'"op": "([a-z-]+)"', kinds))


@pytest.mark.parametrize("seed", SEEDS)
def test_on_generated_art(inlay, seed):
    chance = random.Random(seed)
    draw_art(chance)
    walk(inlay, chance, 2 * len(KINDS), **typed_project(chance))


@pytest.mark.parametrize("seed", SEEDS[::4])
@pytest.mark.parametrize("name", REAL_ART)
def test_on_real_art(inlay, test_data, name, seed):
    for folder in REAL_ART[name]:
        Path("sprites", folder).mkdir(parents=True)
        for path in (test_data / "corpus/sprites" / name / folder).glob("*.png"):
            shutil.copyfile(path, Path("sprites", folder, path.name))
    chance = random.Random(f"{name} {seed}")
    walk(
        inlay,
        chance,
        len(KINDS),
        rules=[{"match": "**", "pivot": "feet", "share-pivot": True}][: 1 - seed % 8 // 4],
    )

"""Collision outlines whose vertices a rule lists."""

import json
import math
import random
from pathlib import Path

import art
import numpy as np
import pytest
from atlas import Atlas
from oracle.logic import area

HOOK = [[1, 1], [14.25, 1], [14.25, 5.3], [6, 5.3], [6, 11], [1, 11]]


def pack(inlay, *rules, status=0, **members):
    art.save("art/a.png", art.on_canvas(art.solid(6, 4), 16, 12, 3, 2))
    rules = [{"match": "a", **rule} for rule in rules]
    Path("inlay.json").write_text(json.dumps({"input": "art", "rules": rules, **members}))
    result = inlay("pack", status=status)
    return result.stderr if status else Atlas().frames["a"]


@pytest.mark.parametrize(
    "typed",
    [[HOOK], HOOK, [[*HOOK, HOOK[0]]], [[HOOK[0], *HOOK[:0:-1]]], [{"x": x, "y": y} for x, y in HOOK]],
    ids=["listed", "alone", "closed", "counterclockwise", "named"],
)
def test_any_spelling_gives_the_clockwise_polygon(inlay, typed):
    assert pack(inlay, {"outlines": typed})["outlines"] == [HOOK]


def test_drawn_outlines_take_the_place_of_traced_ones(inlay):
    traced = pack(inlay, outline=8)["outlines"]
    assert pack(inlay, {"outlines": HOOK}, {"outline": 5}, outline=8)["outlines"] == [HOOK]
    assert pack(inlay, {"outlines": HOOK}, {"outlines": None}, outline=8)["outlines"] == traced
    assert "outlines" not in pack(inlay, {"outlines": []}, outline=8)


def test_variants_scale_them(inlay):
    whole = pack(inlay, {"outlines": HOOK}, scale=[1, 0.5])
    half = Atlas("atlas@0.5x").frames["a"]
    for key in ("outlines", "convexParts"):
        assert np.vstack(half[key]) == pytest.approx(np.vstack(whole[key]) / 2)


def test_they_outlast_unpacking_and_repacking(inlay):
    pack(inlay, {"outlines": HOOK})
    inlay("unpack", "atlas.json", "-o", "loose")
    inlay("pack", cwd="loose")
    assert Atlas("loose/packed/atlas").frames["a"]["outlines"] == [HOOK]
    Path("inlay.json").unlink()
    inlay("pack", "atlas.json", "-o", "again")
    assert Atlas("again").frames["a"]["outlines"] == [HOOK]
    inlay("pack", "atlas.json", "-o", "again", "--outline", 4)
    assert Atlas("again").frames["a"]["outlines"] == [[[3, 2], [9, 2], [9, 6], [3, 6]]]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ([[0, 0], [9, 9], [9, 0], [0, 9]], "cross or touch"),
        ([[0, 0], [8, 0], [8, 8], [4, 0], [0, 8]], "cross or touch"),
        ([[0, 0], [4, 4], [8, 8]], "cross or touch"),
        ([HOOK, [[0, 0], [4, 4], [0, 0]]], "at least 3"),
        ([[]], "at least 3"),
        ([[0, 0], [30000, 0], [0, 9]], "within 20000"),
        ([[i, i * i % 7] for i in range(1025)], "1024 vertices"),
        ([[0, 0], [9], [9, 9]], "a vertex needs 2 numbers"),
        ([1, 2, 3], "a list of vertices"),
        (8, '"outline"'),
    ],
)
def test_a_bad_polygon_is_refused_with_its_place(inlay, typed, words):
    said = pack(inlay, {"outlines": typed}, status=4)
    assert words in said and "inlay.json:1:" in said


def star(chance):
    """Simple, since it goes once round its middle. Some edges get a vertex halfway along."""
    count = chance.randint(4, 40)
    angles = [(i + chance.uniform(0, 0.5)) * math.tau / count for i in range(count)]
    reaches = [chance.choice([200, 500, chance.randint(200, 900)]) for _ in angles]
    corners = 2 * np.round([[r * math.cos(a), r * math.sin(a)] for a, r in zip(angles, reaches, strict=True)])
    polygon = []
    for corner, following in zip(corners, np.roll(corners, -1, 0), strict=True):
        polygon += [corner, (corner + following) / 2][: chance.randint(1, 2)]
    return np.array(polygon).tolist()


def test_convex_parts_tile_any_polygon(inlay):
    chance = random.Random(1)
    polygons = {f"s{i}x": star(chance) for i in range(150)}
    art.save_all("art", dict.fromkeys(polygons, art.solid(2, 2)))
    frames = [{"match": name, "outlines": polygon} for name, polygon in polygons.items()]
    pack(inlay, *frames)
    for name, frame in Atlas().frames.items():
        parts = frame.get("convexParts", [])
        assert sum(map(area, parts)) == (area(polygons[name]) if name in polygons else 0)
        for part in parts:
            assert len(part) <= 8 and all(
                area([part[i - 2], part[i - 1], part[i]]) > 0 for i in range(len(part))
            )

"""Seeded random sprites under random options: pixels, spacing, limits and logic data all hold."""

import json
import random
from pathlib import Path

import pytest
from art import noise, on_canvas, save
from atlas import Atlas

MARK = (255, 0, 255, 254)  # noise has only odd alpha


def random_sprite(chance, pictures):
    """Some sprites share a picture, each at its own place on its own canvas."""
    if not pictures or chance.random() < 0.7:
        picture = noise(chance.randint(1, 30), chance.randint(1, 30), len(pictures))
        mark = chance.randrange(picture.shape[1]), chance.randrange(picture.shape[0])
        picture[mark[1], mark[0]] = MARK
        pictures.append((picture, mark))
    picture, mark = chance.choice(pictures[-2:])
    left, top, right, bottom = (chance.choice([0, chance.randint(0, 9)]) for _ in range(4))
    pixels = on_canvas(picture, left + picture.shape[1] + right, top + picture.shape[0] + bottom, left, top)
    return pixels, (mark[0] + left, mark[1] + top)


def random_options(chance):
    switches = ["trim", "dedupe", "rotate", "pot", "square", "share-trim", "keep-extension"]
    return {
        **{name: chance.random() < 0.6 for name in switches},
        "padding": chance.randint(0, 3),
        "border": chance.randint(0, 3),
        "extrude": chance.randint(0, 2),
        "align": chance.choice([1, 4, 16]),
        "max-size": chance.choice([64, 100, 4096]),
        "layout": chance.choice(["dense", "dense", "shelf", "rows", "grid"]),
        "format": chance.choice(["json-hash", "json-array"]),
    }


def page_pixel(atlas, name, x, y):
    """The page's pixel for a source pixel, by the arithmetic that an engine uses."""
    frame = atlas.frames[name]
    u, v = int(x) - frame["spriteSourceSize"]["x"], int(y) - frame["spriteSourceSize"]["y"]
    box = frame["frame"]
    assert 0 <= u < box["w"] and 0 <= v < box["h"]
    column, row = (box["h"] - 1 - v, u) if frame["rotated"] else (u, v)
    return tuple(atlas.pages[atlas.page_of[name]][box["y"] + row, box["x"] + column])


@pytest.mark.parametrize("seed", range(60))
def test_a_marked_pixel_lands_where_the_data_says(inlay, seed):
    chance = random.Random(seed)
    options = random_options(chance)
    sprites, rules, pictures = {}, [], []
    for i in range(chance.randint(1, 30)):
        name = f"{chance.choice('abcd')}/n_{i}"
        pixels, (x, y) = random_sprite(chance, pictures)
        save(f"art/{name}.png", pixels)
        sprites[name + ".png" * options["keep-extension"]] = pixels
        pivot = [f"{x + 0.5}px", f"{y + 0.5}px"]
        rules.append({"match": name, "pivot": pivot, "points": {"p": [x, y]}, "boxes": {"b": [x, y, 1, 1]}})
        if chance.random() < 0.2:
            rules.append({"match": name, chance.choice(["trim", "rotate"]): chance.random() < 0.5})
    Path("inlay.json").write_text(json.dumps({"input": "art", **options, "rules": rules}))
    inlay("pack")

    atlas = Atlas()
    atlas.assert_holds(sprites)
    atlas.assert_spacing(options["padding"], options["border"], options["extrude"])
    for w, h in atlas.sizes:
        assert max(w, h) <= options["max-size"] and w % options["align"] == h % options["align"] == 0
        assert (w == h or not options["square"]) and (
            w.bit_count() == h.bit_count() == 1 or not options["pot"]
        )
    for name, frame in atlas.frames.items():
        pivot = {
            "x": frame["pivot"]["x"] * frame["sourceSize"]["w"],
            "y": frame["pivot"]["y"] * frame["sourceSize"]["h"],
        }
        for place in (pivot, frame["points"]["p"], frame["boxes"]["b"]):
            assert page_pixel(atlas, name, place["x"], place["y"]) == MARK

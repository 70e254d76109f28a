"""Texture Atlas Baker and LogicAtlas, against what their manuals describe."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from art import CLEAR, load, noise, on_canvas, save, save_all, snapshot, solid
from PIL import Image


def next_fit_decreasing_height(sprites, width, padding, border):
    """Gives each name's x, y, w, h, and the height of the page."""
    boxes, x, y, bottom = {}, border, border, 0
    for name in sorted(sprites, key=lambda name: (-len(sprites[name]), name)):
        h, w = sprites[name].shape[:2]
        if x + w + border > width:
            x, y = border, bottom + padding
        boxes[name] = (x, y, w, h)
        x, bottom = x + w + padding, max(bottom, y + h)
    return boxes, bottom + border


def assert_page(path, sprites, boxes, size):
    expected = solid(*size, CLEAR)
    for name, (x, y, w, h) in boxes.items():
        expected[y : y + h, x : x + w] = sprites[name]
    with Image.open(path) as page:
        assert page.mode == "RGBA"
    assert np.array_equal(load(path), expected)


def random_sprites(chance, names):
    sizes = {name: (chance.randint(1, 30), chance.choice([3, 8, 9, 20])) for name in names}
    return {
        name: on_canvas(noise(w, h, i), w + 2, h + 1, 1, 1) for i, (name, (w, h)) in enumerate(sizes.items())
    }


def read_baker(base):
    data = json.loads(Path(f"{base}.json").read_text())
    boxes = {name: tuple(box.values()) for name, box in data["sprites"].items()}
    return boxes, (data["width"], data["height"])


def read_logicatlas(inlay, *flags):
    inlay("pack", "a", "-o", "Packed", "--format", "logicatlas", "--layout", "shelf", *flags)
    data = json.loads(Path("Packed.json").read_text())
    assert data["atlas"] == "Packed.png"
    return {sprite.pop("name"): tuple(sprite.values()) for sprite in data["sprites"]}


def test_bake_with_its_defaults(inlay):
    save("assets/sprites/player.png", solid(64, 60))
    save("assets/sprites/deeper/other.png", solid(1, 1))
    save("assets/sprites/other.bmp", solid(1, 1))
    result = inlay("bake")
    assert result.stdout == (
        "Texture Atlas Baker\n--------------------\nFound 1 sprites.\nAtlas size: 2048x64\n"
        "Created: output/atlas.png\nCreated: output/atlas.json\nDone.\n"
    )
    assert "other.bmp: skipped" in result.stderr
    player = {"x": 2, "y": 2, "width": 64, "height": 60}
    expected = {"image": "atlas.png", "width": 2048, "height": 64, "sprites": {"player": player}}
    assert Path("output/atlas.json").read_text() == json.dumps(expected, indent=4) + "\n"
    assert_page("output/atlas.png", {"player": solid(64, 60)}, {"player": (2, 2, 64, 60)}, (2048, 64))


@pytest.mark.parametrize("seed", range(12))
def test_bake_is_next_fit_decreasing_height(inlay, seed):
    chance = random.Random(seed)
    sprites = random_sprites(chance, [f"{chance.choice('aBé_')}{number}" for number in range(40)])
    sprites |= {"twin": sprites[min(sprites)], "blank": solid(5, 4, CLEAR)}
    save_all("a", sprites)
    width, padding = chance.randint(44, 300), chance.randrange(7)
    inlay("bake", "--input", "a", "--output", "out/put.d", "--width", width, "--padding", padding)
    boxes, height = next_fit_decreasing_height(sprites, width, padding, padding)
    assert read_baker("out/put.d/atlas") == (boxes, (width, height))
    assert_page("out/put.d/atlas.png", sprites, boxes, (width, height))


@pytest.mark.parametrize(
    ("words", "status", "named"),
    [
        (["--width", 0], 2, "--width"),
        (["--width", 16385], 2, "16384"),
        (["--width", "wide"], 2, "--width"),
        (["--padding", -1], 2, "--padding"),
        (["stray"], 2, "stray"),
        (["--input", "nope"], 3, "nope"),
        (["--input", "assets"], 4, "no images"),
        (["--width", 13], 4, "Raise --width"),
        (["--output", "assets/sprites"], 4, "would overwrite"),
    ],
)
def test_bake_refuses(inlay, words, status, named):
    save("assets/sprites/atlas.png", solid(10, 10))
    before = snapshot()
    result = inlay("bake", *words, status=status)
    assert named in result.stderr and not result.stdout
    assert snapshot() == before


def test_bake_replaces_its_outputs_even_among_the_sources(inlay):
    save("a/p.png", solid(10, 10))
    for width in [20, 14]:
        inlay("bake", "--input", "a", "--output", "a", "--width", width)
        assert read_baker("a/atlas") == ({"p": (2, 2, 10, 10)}, (width, 14))


def test_baker_as_a_format_of_pack(inlay):
    sprites = save_all("a", random_sprites(random.Random(0), "abcdefgh"))
    result = inlay("pack", "a", "--format", "baker", "--trim")
    assert "baker cannot express trimming" in result.stderr
    assert_page("atlas.png", sprites, *read_baker("atlas"))


@pytest.mark.parametrize("seed", range(6))
def test_logicatlas_shelves(inlay, seed):
    sprites = save_all("a", random_sprites(random.Random(seed), [f"s{number:02}" for number in range(70)]))
    boxes = {name: values[:4] for name, values in read_logicatlas(inlay).items()}
    width = load("Packed.png").shape[1]
    expected, height = next_fit_decreasing_height(sprites, width, 2, 0)
    assert boxes == expected
    assert_page("Packed.png", sprites, boxes, (width, height))
    area = sum((w + 2) * (h + 2) for _, _, w, h in boxes.values())
    assert width == pytest.approx((1.2 * area) ** 0.5, rel=0.15)


@pytest.mark.parametrize(
    ("flags", "x", "y"),
    [
        ([], "0.500", "0.500"),
        (["--pivot", "TL"], "0.000", "0.000"),
        (["--pivot", "C"], "0.500", "0.500"),
        (["--pivot", "BC"], "0.500", "1.000"),
        (["--pivot", "1px,2px"], "0.333", "0.667"),
    ],
)
def test_logicatlas_pivots_have_three_decimals(inlay, flags, x, y):
    save("a/hero.png", solid(3, 3))
    read_logicatlas(inlay, *flags)
    entry = f'"name":"hero","x":0,"y":0,"w":3,"h":3,"pivot_x":{x},"pivot_y":{y}'
    assert (
        "".join(Path("Packed.json").read_text().split())
        == f'{{"atlas":"Packed.png","sprites":[{{{entry}}}]}}'
    )


def test_logicatlas_restates_pivots_when_asked_to_trim(inlay):
    save("a/hero.png", on_canvas(noise(4, 8), 20, 20, 12, 2))
    assert read_logicatlas(inlay, "--pivot", "BC") == {"hero": (0, 0, 20, 20, 0.5, 1)}
    assert read_logicatlas(inlay, "--pivot", "BC", "--trim") == {"hero": (0, 0, 4, 8, -0.5, 2.25)}
    assert read_logicatlas(inlay, "--trim") == {"hero": (0, 0, 4, 8, -0.5, 1)}

"""Sheets cut by a grid or by islands, and colour keys."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from art import CLEAR, RED, noise, on_canvas, save, solid
from atlas import Atlas
from PIL import Image

MAGENTA = (255, 0, 255, 255)


def drawn(*rows):
    return np.array([[RED if mark == "#" else CLEAR for mark in row] for row in rows], np.uint8)


def cut(inlay, pixels, *flags):
    assert "warning" not in inlay("pack", save("s.png", pixels), *flags).stderr
    return Atlas()


@pytest.mark.parametrize("seed", range(6))
def test_a_grid_gives_back_its_cells(inlay, seed):
    w, h, columns, rows, left, top, across, down = random.Random(seed).choices(range(2, 7), k=8)
    sheet = solid(2 * left + columns * (w + across) - across, 2 * top + rows * (h + down) - down, CLEAR)
    cells = {}
    for i in range(columns * rows):
        x, y = left + i % columns * (w + across), top + i // columns * (h + down)
        sheet[y : y + h, x : x + w] = cells[f"s_{i}"] = on_canvas(noise(w - 1, h - 1, i), w, h, i % 2, 1)
    size = ["--grid", f"{w}x{h}"] if seed % 2 else ["--grid-count", f"{columns}x{rows}"]
    cut(
        inlay, sheet, *size, "--grid-margin", f"{left}x{top}", "--grid-spacing", f"{across}x{down}"
    ).assert_holds(cells)


def test_blank_cells_stay_unless_they_end_a_row(inlay):
    assert list(cut(inlay, drawn("#.#.", "....", ".#.."), "--grid", 1).frames) == [
        f"s_{i}" for i in (0, 1, 2, 8, 9)
    ]
    assert list(cut(inlay, drawn(*"#.#."), "--grid", 1).frames) == ["s_0", "s_1", "s_2"]


def test_a_grid_that_does_not_fit(inlay):
    save("s.png", noise(10, 8))
    assert "past the last whole cell" in inlay("pack", "s.png", "--grid", 4).stderr
    assert "do not divide into 3x2" in inlay("pack", "s.png", "--grid-count", "3x2", status=4).stderr
    assert "no room for 16x16" in inlay("pack", "s.png", "--grid", 16, status=4).stderr
    assert "choose one" in inlay("pack", "s.png", "--grid", 2, "--islands", status=4).stderr
    assert "limit of 65535" in inlay("pack", save("s.png", solid(256, 256)), "--grid", 1, status=4).stderr
    Image.new("L", (4, 4)).save("a.gif", save_all=True, append_images=[Image.new("L", (4, 4), 99)])
    assert "several frames" in inlay("pack", "a.gif", "--grid", 2, status=4).stderr


def test_islands_keep_their_own_pixels_in_reading_order(inlay):
    sheet = drawn(
        ".......#####",
        "###....#...#",
        "#...#..#.#.#",
        "#.##...#...#",
        "..#....#####",
        "............",
        "...#........",
    )
    expected = [drawn("###", "#..", "#.."), drawn("..#", "##.", "#.."), sheet[:5, 7:], drawn("#")]
    cut(inlay, sheet, "--islands").assert_holds({f"s_{i}": pixels for i, pixels in enumerate(expected)})


def flood_fill_boxes(visible, gap):
    left, boxes = set(zip(*np.nonzero(visible), strict=True)), []
    while left:
        found = [left.pop()]
        for y, x in found:
            near = {(v, u) for v, u in left if max(abs(v - y), abs(u - x)) <= gap + 1}
            left -= near
            found += near
        boxes.append((*np.min(found, 0), *np.max(found, 0)))
    return [
        a
        for a in boxes
        if not any(a != b and b[0] <= a[0] and b[1] <= a[1] and b[2] >= a[2] and b[3] >= a[3] for b in boxes)
    ]


@pytest.mark.parametrize(("gap", "density"), [(0, 0.3), (1, 0.1), (3, 0.025)])
def test_islands_agree_with_a_flood_fill(inlay, gap, density):
    visible = np.random.default_rng(gap).random((40, 50)) < density
    atlas = cut(inlay, solid(50, 40) * visible[..., None], "--islands", "--island-gap", gap)
    sprites = [atlas.rebuild(name) for name in atlas.frames]
    sizes = [
        (bottom - top + 1, right - left + 1) for top, left, bottom, right in flood_fill_boxes(visible, gap)
    ]
    assert sorted(sprite.shape[:2] for sprite in sprites) == sorted(sizes)
    assert sum((sprite[..., 3] > 0).sum() for sprite in sprites) == visible.sum()


@pytest.mark.parametrize("key", ["#FF00ff", "f0f", "magenta", "corner"])
def test_colour_key(inlay, key):
    art = drawn(".#..", "...#")
    keyed = np.where(art[..., 3:] > 0, art, np.uint8(MAGENTA))
    cut(inlay, keyed, "--color-key", key).assert_holds({"s": art})
    cut(inlay, keyed, "--color-key", key, "--grid", 2, "--no-trim").assert_holds(
        {"s_0": art[:, :2], "s_1": art[:, 2:]}
    )


def test_a_colour_key_is_exact_and_checked(inlay):
    pixels = np.uint8([[(0x12, 0x34, 0x56, 255), (0x12, 0x34, 0x57, 255)]])
    cut(inlay, pixels, "--color-key", "#123456").assert_holds({"s": pixels * np.uint8([[[0], [1]]])})
    assert "#ff00ff" in inlay("pack", "s.png", "--color-key", "pink", status=2).stderr


def test_a_rule_cuts_one_image_and_applies_to_its_cells(inlay):
    save("art/run.png", noise(8, 2))
    save("art/logo.png", noise(8, 2))
    rules = [{"match": "run", "grid": [4, 2], "pivot": "BC"}, {"match": "run_1", "pivot": "TL"}]
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": "art", "rules": rules}))
    assert "warning" not in inlay("pack").stderr
    pivots = {name: frame.get("pivot", {}).get("y") for name, frame in Atlas().frames.items()}
    assert pivots == {"logo": None, "run_0": 1, "run_1": 0}
    assert Atlas().animations == {"run": ["run_0", "run_1"]}


def test_islands_on_an_opaque_sheet_ask_for_a_colour_key(inlay):
    save("opaque.png", solid(8, 8))
    assert "--color-key" in inlay("pack", "opaque.png", "--islands").stderr


def pack_regions(inlay, regions, status=0, **settings):
    project = {"version": 1, "input": "art", **settings, "rules": [{"match": "s", "regions": regions}]}
    Path("inlay.json").write_text(json.dumps(project))
    return inlay("pack", status=status).stderr


def test_regions_are_named_sprites_and_take_the_place_of_a_grid(inlay):
    sheet = on_canvas(noise(90, 7), 100, 10, 2, 1)
    save("art/s.png", sheet)
    regions = {"door": [0, 0, 9, 10], "walk/é 1": {"x": 5, "y": 2, "w": 20, "h": 3}, "gap": [95, 0, 5, 5]}
    assert "error" not in pack_regions(inlay, regions, grid=4, **{"max-size": 32})
    Atlas().assert_holds({"s/door": sheet[:, :9], "s/walk/é 1": sheet[2:5, 5:25], "s/gap": sheet[:5, 95:]})
    pack_regions(inlay, None)
    Atlas().assert_holds({"s": sheet})


def test_regions_follow_a_drawing_for_another_scale(inlay):
    save("art/s.png", noise(8, 8))
    save("art/s@2x.png", noise(16, 16))
    pack_regions(inlay, {"a": [1, 2, 3, 4]}, scale=[1, 2])
    Atlas("atlas@2x").assert_holds({"s/a": noise(16, 16)[4:12, 2:8]})


@pytest.mark.parametrize(
    ("regions", "words"),
    [
        ({"a": [4, 0, 5, 1]}, 'region "a", 5x1 at 4, 0, reaches past its 8x8'),
        ({"a": [0, 0, 0, 1]}, "w and h from 1"),
        ({"a": [-1, 0, 1, 1]}, "x and y from 0"),
        ({"a": [0.5, 0, 1, 1]}, "whole numbers"),
        ({"a": [0, 0, 1]}, "4 numbers"),
        ({"../a": [0, 0, 1, 1]}, "needs a name"),
        ({"": [0, 0, 1, 1]}, "needs a name"),
        ([[0, 0, 1, 1]], "an object of names"),
    ],
)
def test_a_faulty_region_is_named(inlay, regions, words):
    save("art/s.png", noise(8, 8))
    assert words in pack_regions(inlay, regions, status=4)


def test_regions_for_a_cell_are_named_as_idle(inlay):
    save("art/s.png", noise(8, 4))
    rules = [{"match": "s_1", "regions": {"a": [0, 0, 1, 1]}}]
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": "art", "grid": 4, "rules": rules}))
    assert 'regions do nothing for "s_1"' in inlay("pack").stderr

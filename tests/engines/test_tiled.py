"""Tiled draws a map on the `tiled` format's grid, and a current Tiled on its sub-rectangles."""

import json
from pathlib import Path

import art
import numpy as np
import pytest
import scene
from desktop import nudge, run

TILES = {f"t{i}": art.noise(6, 4, i) | np.uint8([0, 0, 0, 255]) for i in range(9)}
TILES |= {
    "u-blank": art.solid(6, 4, art.CLEAR),
    "v-twin": TILES["t1"],
    "w": art.on_canvas(art.solid(2, 2), 6, 4, 3, 1),
}
ROW = np.hstack(list(TILES.values()))


def draw(count=12, w=6, h=4, unstable=False):
    """A map of one row, with the ids from 0."""
    Path("map.tmx").write_text(
        f'<map version="1.8" orientation="orthogonal" width="{count}" height="1" '
        f'tilewidth="{w}" tileheight="{h}">'
        f'{scene.recipe("tiled", "xml")}<layer width="{count}" height="1"><data encoding="csv">'
        f"{','.join(str(i + 1) for i in range(count))}</data></layer></map>"
    )
    run("tmxrasterizer", "--no-smoothing", "map.tmx", "map.png", unstable=unstable)
    return art.load("map.png")


@pytest.mark.parametrize(
    "flags",
    ["", "--extrude 1 --border 3 --padding 1", "--pot --square --extrude 1", "--size 61x50 --row-width 20"],
)
def test_draws_the_grid(inlay, flags):
    art.save_all("tiles", TILES)
    inlay("pack", "tiles", "--format", "tiled", *flags.split())
    assert scene.same_pixels(draw(), ROW)


def test_a_map_outlasts_added_and_removed_tiles(inlay):
    art.save_all("tiles", TILES)
    inlay("pack", "tiles", "--format", "tiled")
    art.save_all("tiles", {f"a{i}": art.noise(6, 4, 100 + i) for i in range(30)})
    Path("tiles/t2.png").unlink()
    inlay("pack", "tiles", "--format", "tiled")
    wanted = ROW.copy()
    wanted[:, 12:18] = 0
    assert scene.same_pixels(draw(), wanted)


@pytest.mark.parametrize("key", ["margin", "spacing"])
def test_one_pixel_off_is_seen(inlay, key):
    art.save_all("tiles", TILES)
    inlay("pack", "tiles", "--format", "tiled", "--border", "2")
    nudge("atlas.tsx", f'{key}="')
    assert not scene.same_pixels(draw(), ROW)


def test_draws_the_scene_and_reads_its_logic_data(inlay):
    scene.pack(".", "tiled", "--layout", "grid", "--max-size", "256", pages=False)
    cells = [art.on_canvas(pixels, 35, 36, 0, 0) for pixels in scene.SPRITES.values()]
    assert scene.same_pixels(draw(len(cells), 35, 36), np.hstack(cells))
    run("tiled", "--export-tileset", "json", "atlas.tsx", "read.json")
    tiles = json.loads(Path("read.json").read_text())["tiles"]
    assert [tile["properties"][0]["value"] for tile in tiles] == list(scene.SPRITES)
    steps = [(step["tileid"], step["duration"]) for step in tiles[3]["animation"]]
    assert steps == list(zip([3, 4, 5], scene.DURATIONS["hero/walk"], strict=True))
    hand, hit = tiles[4]["objectgroup"]["objects"]
    assert hand["point"] and {hand["name"]: (hand["x"], hand["y"])} == scene.POINTS["hero/walk_2"]
    assert {hit["name"]: (hit["x"], hit["y"], hit["width"], hit["height"])} == scene.BOXES["hero/walk_2"]


def test_draws_sub_rectangles_of_several_pages(inlay):
    """A smaller tile stands on its cell's bottom-left corner."""
    scene.pack(".", "tiled")
    assert 'columns="0"' in Path("atlas.tsx").read_text()
    cells = [art.on_canvas(pixels, 35, 36, 0, 36 - len(pixels)) for pixels in scene.SPRITES.values()]
    assert scene.same_pixels(draw(len(cells), 35, 36, unstable=True), np.hstack(cells))
    nudge("atlas.tsx", r'<tile id="1" x="')
    assert not scene.same_pixels(draw(len(cells), 35, 36, unstable=True), np.hstack(cells))


def test_a_current_tiled_draws_the_grid_too(inlay):
    art.save_all("tiles", TILES)
    inlay("pack", "tiles", "--format", "tiled", "--extrude", 1, "--border", 3)
    assert scene.same_pixels(draw(unstable=True), ROW)

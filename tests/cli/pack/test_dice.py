"""--shape dice."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from art import hoop, load, noise, on_canvas, save_all, snapshot, solid
from atlas import Atlas, plain
from meshes import assert_filters_like_plain


def dice(inlay, *options, output="atlas"):
    inlay("pack", "art", "--shape", "dice", "-o", output, *options)
    return Atlas(output)


def hoops(count, name="hoop{}x"):
    return {name.format(i): hoop(90 + 3 * i, 70 + i, i) for i in range(count)}


def faces(count):
    """One body with several mouths."""
    sprites = {f"face_{i}": noise(96, 128) for i in range(count)}
    for i, pixels in enumerate(sprites.values()):
        pixels[70:82, 40:60] = noise(20, 12, i + 1)
    return sprites


def quads(frame):
    return len(frame["vertices"]) // 4


@pytest.mark.parametrize("data_format", ["json-hash", "json-array"])
def test_clear_cells_are_dropped(inlay, data_format):
    sprites = save_all("art", hoops(6))
    atlas = dice(inlay, "--format", data_format)
    atlas.assert_holds(sprites)
    assert atlas.area < 0.9 * plain(inlay).area


def test_what_repeats_is_stored_once_in_few_quads(inlay):
    sprites = save_all("art", faces(8))
    atlas = dice(inlay)
    atlas.assert_holds(sprites)
    assert atlas.area < 1.7 * 96 * 128
    assert max(map(quads, atlas.frames.values())) <= 6


def test_no_dedupe_shares_nothing(inlay):
    sprites = save_all("art", {"a": hoop(120, 90), "b": hoop(120, 90)})
    shared = dice(inlay)
    assert shared.frames["a"]["verticesUV"] == shared.frames["b"]["verticesUV"]
    apart = dice(inlay, "--no-dedupe")
    apart.assert_holds(sprites)
    assert apart.area > 1.8 * shared.area


def test_filtering_shows_no_seam_and_cuts_no_fringe(inlay):
    save_all("art", {**hoops(3), **faces(3), "off": on_canvas(hoop(80, 64), 100, 90, 13, 7)})
    assert_filters_like_plain(dice(inlay, "--rotate"), plain(inlay, "--border", 1))


def test_extrusion_repeats_the_edge_of_the_source(inlay):
    save_all("art", faces(4))
    assert_filters_like_plain(dice(inlay, "--extrude", 2), plain(inlay, "--extrude", 2))


def test_bleeding_leaves_the_rings_whole(inlay):
    save_all("art", {**hoops(3), **faces(3), "block": noise(9, 9)})
    assert_filters_like_plain(dice(inlay, "--bleed"), plain(inlay, "--border", 1))


def test_mip_levels_see_only_true_neighbours(inlay):
    sprites = save_all("art", {f"hoop{i}x": hoop(300 + 7 * i, 260, i, hole=0.9) for i in range(3)})
    atlas = dice(inlay, "--mipmaps", "--mip-levels", 3, "--rotate", "--layout", "shelf")
    atlas.assert_holds(sprites)
    texel, reach = 4, 6
    for name, frame in atlas.frames.items():
        source = np.pad(sprites[name], ((reach, reach), (reach, reach), (0, 0)))
        corners, uvs = (np.reshape(frame[key], (-1, 4, 2)) for key in ("vertices", "verticesUV"))
        for ((left, top), _, (right, bottom), _), on_page in zip(corners, uvs, strict=True):
            (x, y), (end_x, end_y) = on_page.min(axis=0) - reach, on_page.max(axis=0) + reach
            is_turned = on_page[0][1] != on_page[1][1]
            stored = np.rot90(atlas.pages[0][y:end_y, x:end_x], int(is_turned))
            assert np.array_equal(stored, source[top : bottom + 2 * reach, left : right + 2 * reach])
            assert y % texel == (end_x if is_turned else x) % texel == 0


def test_compressed_blocks_hold_one_piece_each(inlay):
    save_all("art", hoops(6))
    inlay("pack", "art", "--shape", "dice", "--texture", "dds", "--effort", "fast")
    for frame in Atlas().frames.values():
        assert (np.array(frame["verticesUV"][::4]) % 4 == 1).all()


def test_pieces_are_turned_only_on_request(inlay):
    sprites = save_all("art", {**hoops(8), "post": noise(6, 200)})

    def turned_count(atlas):
        atlas.assert_holds(sprites)
        tops = [frame["verticesUV"] for frame in atlas.frames.values() if "triangles" in frame]
        return sum(uvs[i][1] != uvs[i + 1][1] for uvs in tops for i in range(0, len(uvs), 4))

    assert turned_count(dice(inlay, "--max-size", 4096)) == 0
    assert turned_count(dice(inlay, "--max-size", "4096x100", "--layout", "shelf", "--rotate")) > 0


def test_solid_sprites_and_nine_slices_stay_rectangles(inlay):
    sprites = {"block": noise(50, 40), "panel": hoop(90, 90, 9), "blank": solid(9, 9, (0, 0, 0, 0))}
    sprites = save_all("art", {**hoops(6), **sprites})
    rules = [{"match": "panel", "slice": [8, 8, 8, 8]}]
    Path("inlay.json").write_text(json.dumps({"input": ["art"], "shape": "dice", "rules": rules}))
    inlay("pack")
    atlas = Atlas()
    atlas.assert_holds(sprites)
    assert {name for name, frame in atlas.frames.items() if "triangles" in frame} == set(hoops(6))


def test_a_set_that_gains_nothing_is_the_plain_atlas(inlay):
    save_all("art", {f"block{i}": noise(40, 30 + i, i) for i in range(5)})
    inlay("pack", "art", "-o", "rect/a")
    assert "plain rectangles" in inlay("pack", "art", "-o", "dice/a", "--shape", "dice").stderr
    assert snapshot("dice") == snapshot("rect")


def test_each_page_holds_whole_sprites_animations_and_groups(inlay):
    sprites = save_all("art", {**hoops(12), **faces(5), **hoops(3, "roll_{}")})
    rules = [{"match": "hoop{1,9}x", "group": "pair"}]
    Path("inlay.json").write_text(json.dumps({"input": ["art"], "shape": "dice", "rules": rules}))
    assert "split" not in inlay("pack", "--max-size", 200).stderr
    atlas = Atlas()
    atlas.assert_holds(sprites)
    assert len(atlas.pages) > 1 and max(map(max, atlas.sizes)) <= 200
    for names in (["hoop1x", "hoop9x"], atlas.animations["face"], atlas.animations["roll"]):
        assert len({atlas.page_of[name] for name in names}) == 1


@pytest.mark.parametrize("layout", ["dense", "shelf"])
def test_the_best_effort_is_exact_on_several_pages(inlay, layout):
    sprites = save_all("art", {f"hoop{i}x": hoop(100 + i, 90, i, hole=0.9) for i in range(3)})
    atlas = dice(inlay, "--effort", "best", "--layout", layout, "--max-size", 110)
    atlas.assert_holds(sprites)
    assert len(atlas.pages) > 1 and any("triangles" in frame for frame in atlas.frames.values())


def test_an_animation_too_large_for_a_page_is_split_with_a_warning(inlay):
    sprites = save_all("art", hoops(12, "roll_{}"))
    assert "split" in inlay("pack", "art", "--shape", "dice", "--max-size", 160).stderr
    Atlas().assert_holds(sprites)


def test_dicing_fits_what_rectangles_cannot(inlay):
    sprites = save_all("art", {"wide": hoop(300, 200, hole=0.9)})
    inlay("pack", "art", "--max-size", 200, status=4)
    dice(inlay, "--max-size", 200).assert_holds(sprites)
    assert "wide" in inlay("pack", "art", "--max-size", 50, "--shape", "dice", status=4).stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--format", "json-hash,starling"], "starling cannot express the meshes"),
        (["--format", "phaser"], "json-hash, json-array"),
        (["--layout", "grid"], "--layout grid"),
    ],
)
def test_what_cannot_go_with_dice_is_refused(inlay, options, words):
    save_all("art", hoops(1))
    before = snapshot()
    assert words in inlay("pack", "art", "--shape", "dice", *options, status=2).stderr
    assert snapshot() == before


@pytest.mark.parametrize(("data_format", "file"), [("json-array", "atlas.json"), ("cocos2d", "atlas.plist")])
def test_unpacking_gives_the_sprites_back(inlay, data_format, file):
    sprites = save_all("art", {**hoops(4), **faces(3), "off": on_canvas(hoop(80, 64), 100, 90, 13, 7)})
    flags = ["--rotate", "--layout", "shelf", "--max-size", "2000x100", "--format", data_format]
    assert inlay.json("pack", "art", "--shape", "dice", *flags)["data"]["meshes"] == len(sprites)
    inlay("unpack", file, "-o", "back")
    for name, pixels in sprites.items():
        assert np.array_equal(load(f"back/{name}.png"), pixels), name


def random_sprite(rng, stamps):
    pixels = solid(*rng.integers(1, 130, 2), (0, 0, 0, 0))
    for _ in range(rng.integers(0, 5)):
        x, y = rng.integers(0, 4, 2) * rng.choice([1, 16])
        window = pixels[y : y + 64, x : x + 64]
        window[...] = stamps[rng.integers(len(stamps))][: window.shape[0], : window.shape[1]]
    return pixels


@pytest.mark.parametrize("seed", range(12))
def test_random_sets_are_exact_on_any_number_of_threads(inlay, seed):
    rng = np.random.default_rng(seed)
    stamps = [hoop(64, 64, seed), noise(64, 64), solid(64, 64), on_canvas(noise(5, 9), 64, 64, 30, 40)]
    sprites = save_all("art", {f"s{i}x": random_sprite(rng, stamps) for i in range(10)})
    choices = {
        "padding": [0, 1, 2, 5],
        "extrude": [0, 0, 2],
        "border": [0, 3],
        "max-size": [170, 4096],
        "effort": ["fast", "good"],
        "layout": ["dense", "dense", "shelf", "rows"],
    }
    options = [f"--{name}={rng.choice(values)}" for name, values in choices.items()]
    options += [flag for flag in ("--rotate", "--no-trim", "--no-dedupe") if rng.random() < 0.3]
    atlas = dice(inlay, *options, "--jobs", 1, output="one/a")
    atlas.assert_holds(sprites)
    assert atlas.area <= plain(inlay, *options).area
    inlay("pack", "art", "--shape", "dice", "-o", "three/a", "--jobs", 3, *options)
    assert snapshot("one") == snapshot("three")


def test_real_sprites_pass_the_independent_check(inlay, test_data):
    sprites = test_data / "corpus/sprites/space-shooter"
    inlay("pack", sprites, "--shape", "dice", "--rotate", "-o", "out/a")
    checker = [sys.executable, test_data / "tools/check_atlas.py", sprites, "out"]
    assert json.loads(subprocess.check_output(checker))["occupancy"] > 1.15

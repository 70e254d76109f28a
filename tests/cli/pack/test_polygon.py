"""--shape polygon."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from art import hoop, load, noise, on_canvas, save_all, snapshot, solid
from atlas import Atlas, plain
from meshes import as_mesh, assert_filters_like_plain, draw_mesh


def polygons(inlay, *options, output="atlas"):
    inlay("pack", "art", "--shape", "polygon", "-o", output, *options)
    return Atlas(output)


def wedge(side, turns=0):
    return np.rot90(noise(side, side, turns) * np.tri(side, dtype=np.uint8)[..., None], turns)


def wedges(count, name="wedge{}x"):
    return {name.format(i): wedge(50 + i // 2, 2 * i) for i in range(count)}


def cup(side, turns=0):
    pixels = noise(side, side, turns)
    pixels[: side - 10, 10:-10] = 0
    return np.rot90(pixels, turns)


def outline_area(frame):
    x, y = np.array(frame["vertices"]).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def covered_pixels(atlas, name):
    """Of the frame's block."""
    _, x, y, w, h = atlas.block(name)
    frame = atlas.frames[name]
    if "triangles" not in frame:
        return np.ones((h, w), bool)
    uvs = np.array(frame["verticesUV"]) - (x, y)
    stored = {**frame, "sourceSize": {"w": w, "h": h}, "vertices": uvs, "verticesUV": uvs}
    return draw_mesh(solid(w, h), stored)[..., 3] > 0


def assert_apart(atlas, gap):
    """The pixels that the frames cover are `gap` apart."""
    taken = [np.zeros((h + gap, w + gap), bool) for w, h in atlas.sizes]
    for name in {
        (atlas.block(name), str(f.get("verticesUV"))): name for name, f in atlas.frames.items()
    }.values():
        page, x, y, w, h = atlas.block(name)
        covered = covered_pixels(atlas, name)
        padded = np.zeros((h + gap, w + gap), bool)
        for down, across in np.ndindex(gap + 1, gap + 1):
            padded[down : down + h, across : across + w] |= covered
        cell = taken[page][y : y + h + gap, x : x + w + gap]
        assert not (cell & padded).any(), name
        cell |= padded


def test_wedges_share_their_boxes(inlay):
    sprites = save_all("art", wedges(16))
    atlas = polygons(inlay)
    atlas.assert_holds(sprites)
    assert_apart(atlas, 2)
    assert atlas.area < 0.75 * plain(inlay).area
    assert all(outline_area(frame) < 0.56 * frame["frame"]["w"] ** 2 for frame in atlas.frames.values())


@pytest.mark.parametrize("turns", range(4))
def test_a_sprite_nests_in_a_hollow(inlay, turns):
    sprites = save_all("art", {"cup": cup(100, turns), "block": noise(70, 70)})
    atlas = polygons(inlay)
    atlas.assert_holds(sprites)
    assert atlas.sizes == [(100, 100)]
    assert len(atlas.frames["cup"]["vertices"]) == 8 and "vertices" not in atlas.frames["block"]


def test_more_vertices_give_a_tighter_outline(inlay):
    sprites = save_all("art", {"disc": hoop(200, 200, hole=0)})
    areas = []
    for most in (6, 8, 12):
        atlas = polygons(inlay, "--max-vertices", most)
        atlas.assert_holds(sprites)
        assert len(atlas.frames["disc"]["vertices"]) == most
        areas.append(outline_area(atlas.frames["disc"]))
    assert areas[0] > areas[1] > areas[2] and areas[2] < 1.08 * np.pi * 100**2


def test_the_alpha_threshold_leaves_a_haze_outside(inlay):
    pixels = wedge(60)
    pixels[..., 3] = np.where(pixels[..., 3], 255, 3)
    save_all("art", {"hazy": pixels})
    assert "vertices" not in polygons(inlay).frames["hazy"]
    assert outline_area(polygons(inlay, "--alpha-threshold", 3).frames["hazy"]) < 0.56 * 60 * 60


@pytest.mark.parametrize("options", [["--padding", 1], ["--padding", 3, "--rotate"], ["--extrude", 2]])
def test_filtering_cuts_no_fringe_and_shows_no_neighbour(inlay, options):
    save_all("art", {**wedges(6), "cup": cup(70), "hoop": hoop(40, 30)})
    spaced = [word for word in options if word != "--rotate"] + ["--border", 1]
    assert_filters_like_plain(polygons(inlay, *options, "--border", 1), plain(inlay, *spaced))


def test_bleeding_and_premultiplying_stay_within_each_outline(inlay):
    colors = {f"w{i}x": (20 * i + 9, 200, 255 - 20 * i, 128) for i in range(10)}
    sprites = {
        name: solid(40, 40, color) * (wedge(40, 2 * i)[..., 3:] > 0)
        for i, (name, color) in enumerate(colors.items())
    }
    save_all("art", sprites)
    bled = polygons(inlay, "--bleed", "--rotate")
    assert bled.area < 10 * 40 * 40
    for name, frame in bled.frames.items():
        assert np.array_equal(bled.rebuild(name)[..., 3], sprites[name][..., 3])
        opaque = np.dstack([bled.pages[0][..., :3], np.full(bled.pages[0].shape[:2], 255)])
        drawn = draw_mesh(opaque, frame, zoom=2, smooth=True)
        assert np.allclose(drawn[drawn[..., 3] > 0][:, :3], colors[name][:3])
    darkened = {
        name: np.dstack([(pixels[..., :3].astype(int) * 128 + 127) // 255, pixels[..., 3]])
        for name, pixels in sprites.items()
    }
    polygons(inlay, "--premultiply", "--extrude", 1).assert_holds(darkened)


def test_a_page_of_few_colours_keeps_its_clear_gaps(inlay):
    shapes = {name: solid(*pixels.shape[:2]) * (pixels[..., 3:] > 0) for name, pixels in wedges(8).items()}
    sprites = save_all("art", shapes)
    atlas = polygons(inlay)
    atlas.assert_holds(sprites)
    assert (atlas.pages[0][..., 3] > 0).sum() == sum(
        (pixels[..., 3] > 0).sum() for pixels in sprites.values()
    )


def test_twins_share_an_outline_wherever_they_lie_in_their_sources(inlay):
    sprites = save_all(
        "art", {"a": on_canvas(wedge(50), 52, 53, 1, 2), "b": on_canvas(wedge(50), 70, 64, 9, 5)}
    )
    atlas = polygons(inlay, "--extrude", 1)
    atlas.assert_holds(sprites)
    assert atlas.frames["a"]["verticesUV"] == atlas.frames["b"]["verticesUV"]


def test_solid_sprites_and_nine_slices_stay_rectangles(inlay):
    sprites = {"block": noise(50, 40), "panel": wedge(45), "blank": solid(9, 9, (0, 0, 0, 0))}
    sprites = save_all("art", {**wedges(4), **sprites})
    rules = [{"match": "panel", "slice": [8, 8, 8, 8]}]
    Path("inlay.json").write_text(json.dumps({"input": ["art"], "shape": "polygon", "rules": rules}))
    inlay("pack")
    atlas = Atlas()
    atlas.assert_holds(sprites)
    assert {name for name, frame in atlas.frames.items() if "triangles" in frame} == set(wedges(4))


def test_a_set_with_no_outline_is_the_plain_atlas(inlay):
    save_all("art", {"a": noise(40, 30), "b": noise(9, 50)})
    inlay("pack", "art", "-o", "rect/a")
    assert "plain rectangles" in inlay("pack", "art", "-o", "polygon/a", "--shape", "polygon").stderr
    assert snapshot("polygon") == snapshot("rect")


@pytest.mark.parametrize("options", [["--size", "256x256"], ["--layout", "rows"]])
def test_outlines_save_drawing_where_they_save_no_area(inlay, options):
    sprites = save_all("art", wedges(6))
    atlas, rectangles = polygons(inlay, *options), plain(inlay, *options)
    atlas.assert_holds(sprites)
    assert all(
        "triangles" in atlas.frames[name] and atlas.block(name) == rectangles.block(name) for name in sprites
    )


def test_pages_keep_groups_and_animations_whole(inlay):
    sprites = save_all("art", {**wedges(20), **{f"roll_{i}": wedge(44, i) for i in range(4)}})
    rules = [{"match": "wedge{1,18}x", "group": "pair"}]
    Path("inlay.json").write_text(json.dumps({"input": ["art"], "shape": "polygon", "rules": rules}))
    assert "split" not in inlay("pack", "--max-size", 140).stderr
    atlas = Atlas()
    atlas.assert_holds(sprites)
    assert 1 < len(atlas.pages) < len(plain(inlay, "--max-size", 140, "--shape", "rect").pages)
    assert max(map(max, atlas.sizes)) <= 140
    for names in (["wedge1x", "wedge18x"], atlas.animations["roll"]):
        assert len({atlas.page_of[name] for name in names}) == 1


@pytest.mark.parametrize("options", [[], ["--max-size", 128, "--rotate"]])
def test_the_best_effort_is_exact_and_no_larger(inlay, options):
    sprites = save_all("art", {**wedges(7), "cup": cup(70)})
    best = polygons(inlay, *options, "--effort", "best", output="best")
    best.assert_holds(sprites)
    assert_apart(best, 2)
    assert best.area <= polygons(inlay, *options).area and len(best.pages) == (2 if options else 1)


@pytest.mark.parametrize("options", [[], ["--rotate", "--extrude", 1, "--padding", 3], ["--max-size", 72]])
def test_no_compressed_block_holds_two_outlines(inlay, options):
    save_all("art", {**wedges(10), "cup": cup(72), "block": noise(21, 30)})
    options = [*options, "--texture", "dds", "--effort", "fast"]
    atlas = polygons(inlay, *options)
    assert atlas.area < plain(inlay, *options).area
    owners = [np.zeros((h // 4, w // 4), int) for w, h in atlas.sizes]
    for name in atlas.frames:
        page, x, y, w, h = atlas.block(name)
        covered = np.zeros(atlas.pages[page].shape[:2], bool)
        covered[y : y + h, x : x + w] = covered_pixels(atlas, name)
        owners[page] += covered.reshape(len(covered) // 4, 4, -1, 4).any(axis=(1, 3))
    assert all(page.max() == 1 for page in owners)


def test_a_square_page_shrinks_too(inlay):
    sprites = save_all("art", wedges(16))
    atlas = polygons(inlay, "--square")
    atlas.assert_holds(sprites)
    assert atlas.area < 1.15 * polygons(inlay, output="free").area


def test_nesting_fits_what_rectangles_cannot(inlay):
    sprites = save_all("art", {"cup": cup(100), "block": noise(70, 70)})
    inlay("pack", "art", "--max-size", 128, "--max-pages", 1, status=4)
    polygons(inlay, "--max-size", 128, "--max-pages", 1).assert_holds(sprites)
    assert "cup" in inlay("pack", "art", "--max-size", 90, "--shape", "polygon", status=4).stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--format", "starling"], "starling cannot express the meshes"),
        (["--max-vertices", 3], "max-vertices"),
    ],
)
def test_what_cannot_go_with_polygons_is_refused(inlay, options, words):
    save_all("art", wedges(1))
    assert words in inlay("pack", "art", "--shape", "polygon", *options, status=2).stderr


@pytest.mark.parametrize(("data_format", "file"), [("json-array", "atlas.json"), ("cocos2d", "atlas.plist")])
def test_unpacking_leaves_the_neighbours_out(inlay, data_format, file):
    sprites = save_all("art", {**wedges(6), "off": on_canvas(cup(60), 100, 90, 13, 7), "dot": hoop(20, 24)})
    inlay("pack", "art", "--shape", "polygon", "--rotate", "--format", data_format)
    inlay("unpack", file, "-o", "back")
    for name, pixels in sprites.items():
        assert np.array_equal(load(f"back/{name}.png"), pixels), name


def random_sprite(rng):
    """Islands, specks, hairlines and hollows."""
    pixels = solid(*rng.integers(1, 80, 2), (0, 0, 0, 0))
    for _ in range(rng.integers(0, 5)):
        side = int(rng.integers(22, 60))
        hairline = noise(side, side) * np.eye(side, dtype=np.uint8)[..., None]
        stamps = [hoop(side, 30), wedge(side), cup(side), hairline, noise(1, 1), noise(side, 1)]
        stamp = np.rot90(stamps[rng.integers(len(stamps))], rng.integers(4))
        y, x = rng.integers(0, pixels.shape[:2])
        window = pixels[y : y + stamp.shape[0], x : x + stamp.shape[1]]
        window |= stamp[: window.shape[0], : window.shape[1]]
    return pixels


@pytest.mark.parametrize("seed", range(8))
def test_random_sets_are_exact_on_any_threads_and_processor(inlay, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    sprites = save_all("art", {f"s{i}x": random_sprite(rng) for i in range(16)})
    choices = {
        "padding": [0, 1, 2, 5],
        "extrude": [0, 0, 2],
        "border": [0, 3],
        "max-size": [128, 4096],
        "max-vertices": [4, 7, 12, 60],
        "effort": ["fast", "good"],
    }
    chosen = {name: rng.choice(values) for name, values in choices.items()}
    options = [f"--{name}={value}" for name, value in chosen.items()]
    options += [flag for flag in ("--rotate", "--no-trim", "--no-dedupe", "--pot") if rng.random() < 0.3]
    atlas = polygons(inlay, *options, "--jobs", 1, output="one/a")
    atlas.assert_holds(sprites)
    assert_apart(atlas, chosen["padding"] + 2 * chosen["extrude"])
    assert all(len(as_mesh(frame)["vertices"]) <= chosen["max-vertices"] for frame in atlas.frames.values())
    assert atlas.area <= plain(inlay, *options).area
    monkeypatch.setenv("INLAY_CPU", "portable")
    inlay("pack", "art", "--shape", "polygon", "-o", "three/a", "--jobs", 3, *options)
    assert snapshot("one") == snapshot("three")


def test_real_sprites_pass_the_independent_check(inlay, test_data):
    sprites = test_data / "corpus/sprites/space-shooter"
    inlay("pack", sprites, "--shape", "polygon", "--rotate", "--extrude", 1, "-o", "out/a")
    checker = [sys.executable, test_data / "tools/check_atlas.py", sprites, "out"]
    assert json.loads(subprocess.check_output(checker))["occupancy"] > 1


def test_a_twin_with_margins_does_not_cost_a_sprite_its_extrusion(inlay):
    tile = noise(40, 40) * np.tri(40, dtype=np.uint8)[..., None]
    save_all("art", {"inside": on_canvas(tile, 50, 50, 5, 5), "tile": tile, "other": hoop(40, 40)})
    polygons(inlay, "--extrude", 1)
    assert np.array_equal(Atlas().around("tile", 1)[1:-1, 0], tile[:, 0])


def test_what_no_page_can_nest_is_split_if_an_animation_and_refused_if_a_group(inlay):
    sprites = save_all("art", {f"run_{i}": wedge(40 + i) for i in range(6)})
    atlas = polygons(inlay, "--size", 80)
    atlas.assert_holds(sprites)
    assert 1 < len(atlas.pages) < 6 and "triangles" in atlas.frames["run_0"]
    rules = [{"match": "*", "group": "all"}]
    Path("inlay.json").write_text(json.dumps({"input": "art", "shape": "polygon", "rules": rules}))
    assert 'group "all" must share a page' in inlay("pack", "--size", 80, status=4).stderr

"""Trim, merging, extrusion, pages and layouts, on small inputs whose right result is known."""

import json
import os

import numpy as np
import pytest
from art import BLUE, CLEAR, GREEN, RED, load, noise, on_canvas, save, save_all, snapshot, solid
from atlas import Atlas
from PIL import Image


def varied(count, largest=40):
    sizes = np.random.default_rng(count).integers(1, largest, (count, 2))
    return {f"s{chr(97 + i % 26)}{i}x": noise(w, h, i) for i, (w, h) in enumerate(sizes)}


def test_a_frame_has_the_keys_that_loaders_read(inlay):
    save("art/hero.png", on_canvas(noise(6, 4), 16, 12, 3, 2))
    inlay("pack", "art")
    assert Atlas().data == [
        {
            "frames": {
                "hero": {
                    "frame": {"x": 0, "y": 0, "w": 6, "h": 4},
                    "rotated": False,
                    "trimmed": True,
                    "spriteSourceSize": {"x": 3, "y": 2, "w": 6, "h": 4},
                    "sourceSize": {"w": 16, "h": 12},
                }
            },
            "meta": {
                "app": "inlay",
                "version": "1.0",
                "image": "atlas.png",
                "format": "RGBA8888",
                "size": {"w": 6, "h": 4},
                "scale": "1",
            },
        }
    ]


def test_the_trimmed_edge_is_what_extrudes(inlay):
    save("art/a.png", on_canvas(solid(4, 4), 8, 8, 2, 2))
    inlay("pack", "art", "--extrude", 1)
    assert np.array_equal(Atlas().pages[0], solid(6, 6))
    assert Atlas().block("a") == (0, 1, 1, 4, 4)


def test_deep_extrusion_repeats_only_the_edge(inlay):
    pixels = solid(3, 3, BLUE)
    pixels[1, 1] = RED
    save("art/a.png", pixels)
    inlay("pack", "art", "--extrude", 4)
    assert np.array_equal(Atlas().pages[0], np.pad(pixels, ((4, 4), (4, 4), (0, 0)), "edge"))


def test_padding_lies_between_the_extruded_rings(inlay):
    save_all("art", {"a": solid(4, 4), "b": solid(4, 4, GREEN)})
    inlay("pack", "art", "--padding", 1, "--extrude", 1)
    atlas = Atlas()
    assert np.array_equal(atlas.around("a", 1), solid(6, 6))
    assert np.array_equal(atlas.around("b", 1), solid(6, 6, GREEN))
    atlas.assert_spacing(padding=1, extrude=1)
    assert (atlas.pages[0][..., 3] > 0).sum() == 72


def test_a_blank_frame_keeps_its_size_and_a_rectangle(inlay):
    sprites = save_all("art", {"f0": solid(8, 8, CLEAR), "f1": noise(8, 8, 1), "f2": noise(8, 8, 2)})
    inlay("pack", "art")
    Atlas().assert_holds(sprites)
    Atlas().assert_spacing()
    assert Atlas().block("f0")[3:] == (1, 1)


def test_the_border_surrounds_the_trimmed_sprite(inlay):
    save("art/a.png", on_canvas(solid(4, 4), 8, 8, 1, 3))
    inlay("pack", "art", "--border", 1)
    assert np.array_equal(Atlas().pages[0], on_canvas(solid(4, 4), 6, 6, 1, 1))


@pytest.mark.parametrize(("threshold", "width"), [(0, 5), (9, 5), (10, 3), (200, 1)])
def test_alpha_up_to_the_threshold_is_trimmed(inlay, threshold, width):
    pixels = solid(7, 1)
    pixels[0, :, 3] = [0, 10, 200, 255, 11, 10, 0]
    save("art/a.png", pixels)
    inlay("pack", "art", "--alpha-threshold", threshold)
    assert Atlas().sizes == [(width, 1)]


def test_invisible_pixels_become_zero_and_soft_ones_stay(inlay):
    save("art/a.png", np.array([[(200, 100, 50, 128), (9, 9, 9, 0), (1, 2, 3, 1)]], np.uint8))
    inlay("pack", "art", "--no-trim")
    assert load("atlas.png").tolist() == [[[200, 100, 50, 128], [0, 0, 0, 0], [1, 2, 3, 1]]]


@pytest.mark.parametrize(("flag", "rectangles"), [("--dedupe", 1), ("--no-dedupe", 3)])
def test_equal_pictures_are_stored_once(inlay, flag, rectangles):
    sprites = save_all("art", {f"f{i}": on_canvas(noise(4, 4), 8 + i, 8, i, 2) for i in range(3)})
    assert inlay.json("pack", "art", flag)["data"]["merged"] == 3 - rectangles
    Atlas().assert_holds(sprites)
    assert len({Atlas().block(name) for name in sprites}) == rectangles


def test_equal_bytes_in_another_shape_are_not_merged(inlay):
    sprites = save_all("art", {"wide": solid(4, 1), "tall": solid(1, 4), "square": solid(2, 2)})
    assert inlay.json("pack", "art")["data"]["merged"] == 0
    Atlas().assert_holds(sprites)


@pytest.mark.parametrize("layout", ["dense", "shelf", "rows", "grid"])
def test_frames_are_listed_in_natural_order(inlay, layout):
    sprites = save_all("art", {f"run{i}": noise(3 + i * 7 % 11, 3 + i * 5 % 13, i) for i in range(1, 13)})
    inlay("pack", "art", "--format", "json-array", "--layout", layout)
    assert [frame["filename"] for frame in Atlas().data[0]["frames"]] == list(sprites)
    Atlas().assert_holds(sprites)


def test_the_order_of_creation_does_not_matter(inlay):
    sprites = [(f"s{i}", noise(8, 8, i)) for i in range(10)]
    save_all("one", dict(sprites))
    save_all("two", dict(reversed(sprites)))
    inlay("pack", "one", "-o", "out1/")
    inlay("pack", "two", "-o", "out2/")
    assert snapshot("out1") == snapshot("out2")


@pytest.mark.parametrize("effort", ["fast", "good", "best"])
def test_threads_processor_and_locale_do_not_matter(inlay, effort):
    save_all("art", varied(10 if effort == "best" else 60, 90))
    flags = ["--effort", effort, "--rotate", "--max-size", 300, "--pivot", "centroid", "--outline", 8]
    inlay("pack", "art", "-o", "usual/", *flags)
    for jobs, cpu in [(1, "portable"), (5, "sse2")]:
        inlay(
            "pack", "art", "-o", f"{cpu}/", "--jobs", jobs, *flags, env={"INLAY_CPU": cpu, "LC_ALL": "de_DE"}
        )
        assert snapshot(cpu) == snapshot("usual")


@pytest.mark.parametrize("limit", [100, 4096])
def test_rotation_never_costs_area_or_pages(inlay, limit):
    sprites = save_all("art", varied(45))
    inlay("pack", "art", "-o", "upright", "--max-size", limit)
    inlay("pack", "art", "-o", "turned", "--max-size", limit, "--rotate")
    upright, turned = Atlas("upright"), Atlas("turned")
    turned.assert_holds(sprites)
    assert turned.area <= upright.area and len(turned.pages) <= len(upright.pages)


def test_a_sprite_that_fits_only_turned_is_stored_clockwise(inlay):
    sprites = save_all("art", {"tall": noise(4, 30)})
    inlay("pack", "art", "--rotate", "--max-size", "32x8")
    assert np.array_equal(Atlas().pages[0], np.rot90(sprites["tall"], -1))
    assert Atlas().frames["tall"]["frame"] == {"x": 0, "y": 0, "w": 4, "h": 30}


def test_each_page_is_cut_to_its_own_size(inlay):
    save_all("art", {"large": noise(64, 64), "small": noise(8, 8)})
    inlay("pack", "art", "--max-size", 64)
    assert Atlas().sizes == [(64, 64), (8, 8)]
    assert sorted(os.listdir()) == ["art", "atlas-1.json", "atlas-1.png", "atlas.json", "atlas.png"]


@pytest.mark.parametrize(
    ("flags", "size"),
    [
        (["--pot"], (32, 16)),
        (["--square"], (20, 20)),
        (["--pot", "--square"], (32, 32)),
        (["--align", "12"], (24, 12)),
        (["--size", "50x40"], (50, 40)),
        (["--size", "5000x9"], (5000, 9)),
    ],
)
def test_page_size_rules(inlay, flags, size):
    save("art/a.png", noise(20, 9))
    inlay("pack", "art", *flags)
    assert Atlas().sizes == [size]


@pytest.mark.parametrize(
    ("pixels", "mode"),
    [
        (solid(40, 40), "P"),
        (np.dstack([noise(40, 40)[..., :3], solid(40, 40)[..., 3]]), "RGB"),
        (noise(40, 40)[..., [0, 0, 0, 3]].copy(), "LA"),
        (noise(40, 40), "RGBA"),
    ],
)
def test_pages_take_the_smallest_lossless_colour_type(inlay, pixels, mode):
    save("art/a.png", pixels)
    for flags, expected in [([], mode), (["--pixel-format", "rgba8"], "RGBA")]:
        inlay("pack", "art", *flags)
        with Image.open("atlas.png") as page:
            assert page.mode == expected
        Atlas().assert_holds({"a": pixels})


def test_any_name_stays_text(inlay):
    names = ['say "hi"', "back\\slash", "tab\there", "日本語", "😀 <&>", "line\u2028break", "-dash", "a.b.c"]
    sprites = save_all("art", {name: noise(3, 3, i) for i, name in enumerate(names)})
    inlay("pack", "art", "-o", 'o"ut')
    Atlas('o"ut').assert_holds(sprites)


def test_the_summary_and_its_json_agree_with_the_files(inlay):
    save_all("art", {"a": noise(10, 10), "b": noise(10, 10), "c": noise(10, 10, 1)})
    line = inlay("pack", "art").stdout
    assert line.startswith("atlas.png: 3 sprites (1 merged), 1 page, ") and "100.0% full" in line
    result = inlay("pack", "art", "--json", "--timings")
    data = json.loads(result.stdout)["data"]
    assert (data["sprites"], data["merged"], data["files"]) == (3, 1, ["atlas.png", "atlas.json"])
    assert data["bytes"] == sum(os.path.getsize(path) for path in data["files"])
    assert [(page["w"], page["h"]) for page in data["pages"]] == Atlas().sizes
    assert [line.split()[0] for line in result.stderr.splitlines()] == list(data["atlases"][0]["timings"])
    quiet = inlay("pack", "art", "--quiet")
    assert quiet.stdout == quiet.stderr == ""

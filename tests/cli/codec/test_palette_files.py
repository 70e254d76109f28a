"""Large palette files stay indexed in memory where they can. No result may show that."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from art import hoop, load, on_canvas, save_all, snapshot
from oracle.project import Project
from oracle.sources import Source, Sprite, png
from PIL import Image


def palette_png(pixels, seed):
    """In an order of its own, with a colour that no pixel has, and with colour under alpha 0."""
    colors, indices = np.unique(pixels.reshape(-1, 4), axis=0, return_inverse=True)
    colors = np.vstack([np.where(colors[:, 3:], colors, [9, 8, 7, 0]), [1, 200, 3, 77]]).astype(np.uint8)
    order = np.random.default_rng(seed).permutation(len(colors))
    image = Image.fromarray(np.argsort(order)[indices].reshape(pixels.shape[:2]).astype(np.uint8), "P")
    image.putpalette(colors[order, :3].tobytes())
    image.save(file := io.BytesIO(), "PNG", transparency=colors[order, 3].tobytes())
    return file.getvalue()


def figure(w, h, seed):
    return hoop(w, h, seed, hole=0.2) // 128 * np.uint8([200, 120 + seed, 90, 255])


def large_art():
    speck = figure(50, 47, 1)
    speck[9, 30] = [5, 6, 7, 255]
    return {
        "big_1": on_canvas(figure(50, 47, 1), 56, 56, 2, 3),
        "big_2": on_canvas(figure(50, 47, 1), 56, 56, 5, 1),
        "big_3": on_canvas(speck, 56, 56, 5, 1),
        "big_4": on_canvas(figure(41, 54, 2), 56, 56, 9, 0),
        "wide": figure(75, 29, 3),
    }


def save_as_palettes(folder, sprites):
    Path(folder).mkdir(exist_ok=True)
    for seed, (name, pixels) in enumerate(sprites.items()):
        Path(folder, f"{name}.png").write_bytes(palette_png(pixels, seed))


def outcome(inlay, *words):
    shutil.rmtree("out", ignore_errors=True)
    packed = inlay("pack", *words, "--no-cache", "--quiet", status=None)
    assert packed.returncode in (0, 1, 2, 4), packed.stderr
    later = [inlay(command, *words, "--quiet", status=None) for command in ("check", "lint")]
    return snapshot("out"), [(each.returncode, each.stdout, each.stderr) for each in [packed, *later]]


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--rotate --max-size 128x60 --extrude 2",
        "--no-dedupe --effort fast",
        "--effort best",
        "--no-trim --alpha-threshold 9",
        "--share-trim",
        "--pivot feet",
        "--pivot centroid",
        "--outline 16",
        "--grid-count 1x1",
        "--scale 0.5",
        "--scale 1,2",
        "--normal-suffix _n",
        "--shape dice",
        "--shape polygon",
        "--texture png8",
        "--texture ktx2",
        "--premultiply",
        "--bleed",
        "--keep-layout",
        "--report out/report.html",
    ],
)
def test_outputs_are_those_of_the_same_pixels_in_full_colour(inlay, flags):
    words = ["art", "-o", "out/atlas", *flags.split()]
    save_all("art", large_art())
    wanted = outcome(inlay, *words)
    assert wanted[1][0][0] == wanted[1][1][0] == 0
    save_as_palettes("art", large_art())
    assert outcome(inlay, *words) == wanted


@pytest.mark.posix
@pytest.mark.parametrize("seed", range(24))
def test_and_so_they_are_under_random_options(inlay, seed):
    project = Project(seed, without=["budget", "max-pages", "size", "max-size"])
    for name, pixels in large_art().items():
        project.sources.append(Source(name, {f"{name}.png": png(pixels)}, [Sprite(name, pixels)]))
    project.save_art()
    project.save()
    wanted = outcome(inlay)
    save_as_palettes("art", large_art())
    assert outcome(inlay) == wanted


def test_equal_pictures_are_merged_whatever_their_files_hold(inlay):
    picture = figure(60, 60, 0)
    speckled = picture.copy()
    speckled[5, 31] = [5, 6, 7, 255]
    save_all("art", {"full": picture})
    save_as_palettes("art", {"one": picture, "other": picture, "speckled": speckled})
    shutil.copy("art/speckled.png", "art/copy.png")
    inlay("pack", "art", "--padding", 0)
    assert load("atlas.png").size == 2 * picture.size


@pytest.mark.parametrize(("shades", "mode"), [(range(1, 9), "P"), (range(1, 255), "LA")])
def test_a_colour_that_no_pixel_has_does_not_widen_the_page(inlay, shades, mode):
    greys = np.resize(np.uint8(shades), (50, 50))
    alphas = {"a": 255, "b": 100}
    save_as_palettes("art", {name: np.dstack([greys] * 3 + [greys * 0 + alphas[name]]) for name in alphas})
    inlay("pack", "art")
    with Image.open("atlas.png") as page:
        assert page.mode == mode
        assert (1, 200, 3) not in {color[:3] for _, color in page.convert("RGBA").getcolors(1000)}

"""Engines draw meshes scaled, turned and mirrored with bilinear filtering, and the plain sprites likewise."""

import shutil
from dataclasses import replace
from pathlib import Path

import art
import browser
import draw_love
import numpy as np
import pytest
import scene
from draw_c import LIBRARIES
from draw_godot import GODOT3, GODOT4
from program import ROOT, Inlay
from views import View, posed

SHAPES = ["dice", "polygon"]
# Without rings the seams must show, or the comparison proves nothing.
ATLASES = {
    "rect": ["--border", 1],
    "ringless": ["--shape", "dice", "--padding", 0],
    **{shape: ["--shape", shape, "--max-size", "150x110", "--rotate"] for shape in SHAPES},
}
ATLASES["polygon"] += ["--border", 1]  # like a rectangle, it has no clear neighbours at the page's edge
# Scales in eighths put upright vertices where any rasteriser can place them exactly.
POSES = {
    "large": (0, 2.375, 2.375),
    "small": (0, 0.75, 0.75),
    "turned": (25, 1.75, 1.5),
    "mirrored": (0, -1.625, 1.625),
}
UNBLED = "--no-bleed"  # of two equally near pixels of noise, either may give its colour to a clear one
TOLERANCE = 4  # in levels of 255; texels are weighed with few bits


def walker(step):
    pixels = art.hoop(80, 80, hole=0.3)
    pixels[50:62, 30:50] = art.noise(20, 12, step)
    return pixels


SPRITES = {
    "hero/walk_1": walker(1),
    "hero/walk_2": walker(2),
    "hoop": art.on_canvas(art.hoop(76, 66, hole=0.75), 84, 80, 5, 9),
    "wall": art.noise(20, 14),
    "wedge": art.noise(70, 70) * np.tri(70, dtype=np.uint8)[..., None],
    "pole": art.noise(6, 70),
}
CANVAS = (720, 480)
PLACES = {name: (i % 3 * 240 + 120, i // 3 * 240 + 120) for i, name in enumerate(SPRITES)}
JOB = {"places": PLACES, "poses": POSES, "canvas": CANVAS}


def pack(data_format, *more, sprites=SPRITES):
    art.save_all("sprites", sprites)
    for atlas, flags in ATLASES.items():
        words = [
            "sprites",
            "-o",
            f"{atlas}/atlas",
            "--format",
            data_format,
            "--pivot",
            "0.5,0.5",
            *flags,
            *more,
        ]
        assert Inlay(Path.cwd()).json("pack", *words)["data"].get("meshes", 0) >= 3 * (atlas != "rect")


def assert_like_plain(picture_of):
    def error(atlas, pose):
        drawn, wanted = (picture_of(f"{name}-{pose}")[..., :3].astype(int) for name in (atlas, "rect"))
        assert all(wanted[y - 100 : y + 100, x - 100 : x + 100].max() > 100 for x, y in PLACES.values())
        return np.abs(drawn - wanted).max(axis=2)

    for pose in POSES:
        # Turned vertices are rounded to as little as 1/16 pixel, which moves texels and the sprite's edge.
        tolerance, strays = (20, 20) if pose == "turned" else (TOLERANCE, 0)
        wrong = {shape: (error(shape, pose) > tolerance).sum() for shape in SHAPES}
        assert max(wrong.values()) <= strays, (pose, wrong)
    assert (error("ringless", "large") > TOLERANCE).sum() > 200


def test_pixi(inlay):
    pack("pixi")
    shutil.copy(ROOT / "node_modules/pixi.js/dist/pixi.min.mjs", "pixi.js")
    shutil.copy(ROOT / "integrations/pixi/inlay-mesh.js", ".")
    atlases = {atlas: f"{atlas}/atlas.json" for atlas in ATLASES}
    html = '<script type="importmap">{"imports": {"pixi.js": "./pixi.js"}}</script>'
    with browser.start() as visit:
        pictures = visit("meshes", html=html, atlases=atlases, **JOB)
    assert_like_plain(lambda name: browser.picture(pictures[name]))


def views(items=lambda pose: posed(PLACES, *pose)):
    return {
        f"{atlas}-{name}": View(f"{atlas}/atlas", items(pose), CANVAS, (0, 0, 0, 255), by_helper=True)
        for atlas in ATLASES
        for name, pose in POSES.items()
    }


def test_love(inlay):
    pack("love", UNBLED)
    assert_like_plain(draw_love.draw(views()).get)
    shutil.copytree("dice", ".", dirs_exist_ok=True)
    draw_love.love(scene.recipe("love", "lua", 1) + "love.draw()")


@pytest.mark.parametrize("flags", [[], [UNBLED]])
def test_white_meshes_on_white_show_a_rim_only_unbled(inlay, flags):
    pack(
        "love",
        *flags,
        sprites={name: pixels | np.uint8([255, 255, 255, 0]) for name, pixels in SPRITES.items()},
    )
    white = {
        name: replace(view, background=(255,) * 4)
        for name, view in views().items()
        if name.startswith(tuple(SHAPES))
    }
    for name, picture in draw_love.draw(white).items():
        assert (picture[..., :3].min() < 252) == bool(flags), name


@pytest.mark.parametrize("name", LIBRARIES)
def test_c(inlay, name):
    pack(LIBRARIES[name].data_format, "--filter", "linear", UNBLED)
    assert_like_plain(LIBRARIES[name].draw(views()).get)


@pytest.mark.parametrize("godot", [GODOT3, GODOT4], ids=["3", "4"])
def test_godot(inlay, godot):
    """Frames of the animation come from its SpriteFrames."""
    pack(godot.data_format)
    for path in Path().rglob("*.tres"):  # a mesh fades into its clear ring, as an unclipped region does
        path.write_text(path.read_text().replace("filter_clip = true", "filter_clip = false"))
    steps = {"hero/walk_1": "hero/walk#0", "hero/walk_2": "hero/walk#1"}
    places = {steps.get(name, name): place for name, place in PLACES.items()}
    godot.import_project('[importer_defaults]\ntexture={"process/fix_alpha_border": false}\n')
    assert_like_plain(godot.draw(views(lambda pose: posed(places, *pose))).get)

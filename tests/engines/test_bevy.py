"""The Rust from bevy.lua is compiled and run. Bevy is not, so its rule for anchors is applied here."""

import ast
import subprocess
from pathlib import Path

import art
import pytest
from engines import scene
from odd_names import NAMES_FOR_MARKUP, ODD_NAMES
from PIL import Image

MAIN = """
mod atlas;
fn main() {
    for f in atlas::FRAMES {
        let page = &atlas::PAGES[f.page];
        println!("({:?}, {:?}, {:?}, {:?})", f.name.as_bytes(), page.image, page.rects[f.index], f.anchor);
    }
    MORE
}"""
SCENE_CHECKS = """
    let (step, seconds) = atlas::ANIMATION_HERO_WALK.steps[1];
    assert_eq!((step.name, seconds), ("hero/walk_2", 0.05));
    assert_eq!(step.points, [("hand", [9.0, 7.0])]);
    assert_eq!(step.boxes, [("hit", [5.0, 3.0, 10.0, 11.0])]);
    assert_eq!(atlas::SPRITE_UI_PANEL.border, Some([3.0, 2.0, 5.0, 4.0]));"""


def frames(more=""):
    Path("main.rs").write_text(MAIN.replace("MORE", more))
    subprocess.run(["rustc", "--edition=2021", "-Dwarnings", "main.rs"], check=True, timeout=300)
    rows = map(ast.literal_eval, subprocess.check_output(["./main"], text=True).splitlines())
    return {bytes(name).decode(): rest for name, *rest in rows}


def test_anchors_put_sprites_in_place(inlay, repository):
    scene.pack(".", str(repository / "integrations/bevy/bevy.lua"))
    canvas = art.solid(*scene.CANVAS, art.CLEAR)
    for name, (image, (left, top, right, bottom), anchor) in frames(SCENE_CHECKS).items():
        w, h = right - left, bottom - top
        height, width = scene.SPRITES[name].shape[:2]
        half = (0, 0) if name in scene.PIVOTS else (width % 2 / 2, height % 2 / 2)
        x = scene.PLACES[name][0] + half[0] - (anchor[0] + 0.5) * w
        y = scene.PLACES[name][1] + half[1] - (0.5 - anchor[1]) * h
        assert (x, y) == pytest.approx((round(x), round(y)), abs=1e-4)
        canvas[round(y) : round(y) + h, round(x) : round(x) + w] = art.load(image)[top:bottom, left:right]
    assert scene.wrong_sprites(canvas, scene.expected(default_pivot=(0.5, 0.5))) == []


def test_names_stay_text(inlay, repository):
    names = [*ODD_NAMES, *NAMES_FOR_MARKUP, "a-b", "a_b", "self", "x\u202ey"]
    art.save_all("in", {name: art.noise(1, 1) for name in names})
    inlay("pack", "in", "--format", repository / "integrations/bevy/bevy.lua")
    assert set(frames()) == set(names)


def test_pages_suit_its_loader(inlay, repository):
    grey = art.noise(32, 32)
    grey[..., 1] = grey[..., 2] = grey[..., 0]
    art.save("in/a.png", grey)
    words = ["pack", "in", "--format", repository / "integrations/bevy/bevy.lua"]
    assert not inlay(*words, "--filter", "nearest").stderr
    assert set(frames('assert_eq!(atlas::PAGES[0].filter, Some("nearest"));')) == {"a"}
    with Image.open("atlas.png") as page:
        assert page.mode == "RGBA"

"""The `godot` format read back. tests/engines has Godot draw it."""

import json
import re
import shutil
from pathlib import Path

import art
import numpy as np
import pytest
from engines import scene
from godot_resources import read


def picture(texture, pages):
    x, y, w, h = texture["region"]
    left, top, more_w, more_h = texture["margin"]
    return art.on_canvas(pages[texture["atlas"]][y : y + h, x : x + w], w + more_w, h + more_h, left, top)


def around_pivot(name):
    pixels = scene.SPRITES[name]
    h, w = pixels.shape[:2]
    x, y = scene.PIVOTS.get(name, (w / 2, h / 2))
    half_w, half_h = max(x, w - x), max(y, h - y)
    return art.on_canvas(pixels, int(2 * half_w), int(2 * half_h), int(half_w - x), int(half_h - y))


def project(**keys):
    Path("inlay.json").write_text(json.dumps({"input": ["sprites"], **keys}))


def test_the_scene(inlay):
    scene.pack(".", "godot")
    for name in scene.SPRITES:
        texture = read(f"atlas.sprites/{name}.tres")
        assert texture["type"] == "AtlasTexture"
        assert np.array_equal(picture(texture, texture["pages"]), around_pivot(name)), name
    walk = read("atlas.sprites/hero/walk_2.tres")
    assert walk["metadata/pivot"] == (4, 12)
    assert (walk["metadata/points"], walk["metadata/boxes"]) == ({"hand": (9, -7)}, {"hit": (5, -11, 5, 8)})

    style = read("atlas.styles/ui/panel.tres")
    x, y, w, h = style["region_rect"]
    assert np.array_equal(style["pages"][style["texture"]][y : y + h, x : x + w], scene.SPRITES["ui/panel"])
    sides = tuple(style[f"texture_margin_{side}"] for side in ("left", "top", "right", "bottom"))
    assert (style["type"], sides) == ("StyleBoxTexture", scene.SLICES["ui/panel"])

    frames = read("atlas.tres")
    [animation] = frames["animations"]
    assert (frames["type"], animation["name"], animation["loop"]) == ("SpriteFrames", "hero/walk", True)
    times = [1000 * step["duration"] / animation["speed"] for step in animation["frames"]]
    assert times == scene.DURATIONS["hero/walk"]
    for step, name in zip(animation["frames"], scene.ANIMATIONS["hero/walk"], strict=True):
        assert np.array_equal(picture(frames["parts"][step["texture"]], frames["pages"]), around_pivot(name))


@pytest.mark.parametrize("pivot", [(7.5, 7), (0.3, 2.26), (-4, 30), (15, 0)])
def test_any_pivot_is_the_centre_of_a_whole_size(inlay, pivot):
    art.save("sprites/a.png", art.on_canvas(art.noise(4, 3), 15, 7, 2, 1))
    inlay("pack", "sprites", "--format", "godot", "--pivot={}px,{}px".format(*pivot))
    left, top, more_w, more_h = read("atlas.sprites/a.tres")["margin"]
    assert isinstance(more_w, int) and isinstance(more_h, int) and left >= 2 and top >= 1
    assert ((4 + more_w) / 2 - left + 2, (3 + more_h) / 2 - top + 1) == pytest.approx(pivot)


@pytest.mark.parametrize(
    "timing, speed, steps",
    [
        ({}, 10, "123"),
        ({"fps": 12, "direction": "pingpong"}, 12, "1232"),
        ({"durations": [11, 21, 39]}, 100, "1223333"),
    ],
)
def test_godot3_repeats_frames_for_time(inlay, timing, speed, steps):
    art.save_all("sprites", {f"run_{i}": art.noise(2, 2, i) for i in (1, 2, 3)})
    project(animations={"run": timing})
    inlay("pack", "--format", "godot3")
    text = Path("atlas.tres").read_text()
    assert "".join(re.findall(r"SubResource\((\d)\)", text)) == steps and f'"speed": {speed}\n' in text


@pytest.mark.posix
def test_names_stay_text_and_below_the_output(inlay):
    names = ["Hero", "hero", "a:b", "a?b", 'x"\\\n[y]_1', 'x"\\\n[y]_2', "con", "up"]
    sprites = art.save_all("sprites", {name: art.noise(3, 2, i) for i, name in enumerate(names)})
    project(rules=[{"match": "con", "points": {'"\n': [0, 0]}, "data": {"k": '"é'}}])
    inlay("pack", "--format", "godot", "-o", 'out/a "b"', "--replace", "up=../../up")
    textures = [read(path) for path in Path('out/a "b".sprites').rglob("*.tres")]
    drawn = sorted(picture(texture, texture["pages"]).tobytes() for texture in textures)
    assert drawn == sorted(pixels.tobytes() for pixels in sprites.values())
    assert read('out/a "b".tres')["animations"][0]["name"] == 'x"\\\n[y]'
    con = read('out/a "b".sprites/_con.tres')
    assert list(con["metadata/points"]) == ['"\n'] and json.loads(con["metadata/data"]) == {"k": '"é'}


def test_only_our_own_stale_files_are_removed(inlay):
    names = ["stays", "goes", "deep/er/run_1", "deep/er/run_2", "mixed/goes", "edited"]
    art.save_all("sprites", {name: art.noise(5, 5, i) for i, name in enumerate(names)})
    project(rules=[{"match": "stays", "slice": [1, 1, 1, 1]}])
    inlay("pack", "--format", "godot", "-o", "out/")
    folder = Path("out/atlas.sprites")
    shutil.copy(folder / "goes.tres", folder / "copy.tres")
    (folder / "mixed/notes.txt").write_text("mine")
    (folder / "empty").mkdir()
    (folder / "loop").symlink_to(".")
    (folder / "edited.tres").write_text(re.sub(";.*", "", (folder / "edited.tres").read_text()))
    (folder / "goes.tres").write_bytes((folder / "goes.tres").read_bytes().replace(b"\n", b"\r\n"))
    for name in names[1:]:
        Path(f"sprites/{name}.png").unlink()
    project()
    inlay("pack", "--format", "godot", "-o", "out/")
    kept = ["copy.tres", "edited.tres", "empty", "loop", "mixed", "mixed/notes.txt", "stays.tres"]
    assert sorted(art.snapshot("out")) == [
        "atlas.png",
        "atlas.sprites",
        *(f"atlas.sprites/{name}" for name in kept),
    ]


def test_a_failed_pack_removes_nothing(inlay):
    art.save_all("sprites", {"a": art.noise(2, 2), "b": art.noise(3, 3)})
    inlay("pack", "sprites", "--format", "godot", "-o", "out/")
    Path("sprites/a.png").rename("sprites/c.png")
    Path("out/atlas.sprites/c.tres").mkdir()
    before = art.snapshot("out")
    inlay("pack", "sprites", "--format", "godot", "-o", "out/", status=6)
    assert art.snapshot("out") == before


def test_uids_that_the_editor_gave_are_kept(inlay):
    art.save_all("sprites", {"run_1": art.noise(2, 2), "run_2": art.noise(3, 3)})
    words = ["pack", "sprites", "--format", "godot", "--cache", "store"]
    inlay(*words)
    saved = {Path("atlas.tres"): "b1", Path("atlas.sprites/run_1.tres"): "c2"}
    for path, uid in saved.items():
        text = re.sub(";.*\n", "", path.read_text()).replace("format=3]", f'format=3 uid="uid://{uid}"]')
        path.write_text(text)
    other = Path("atlas.sprites/run_2.tres")
    other.write_text(other.read_text().replace(" path=", ' uid="uid://page" path='))
    for _ in range(2):
        inlay(*words)
        assert all(f' uid="uid://{uid}"]\n' in path.read_text() for path, uid in saved.items())
        assert "uid" not in other.read_text()
    inlay("check", *words[1:4])


@pytest.mark.parametrize(("name", "key"), [("godot", "mipmaps/generate"), ("godot3", "flags/mipmaps")])
def test_mip_levels_are_switched_on_in_the_import_settings(inlay, name, key):
    art.save("sprites/a.png", art.noise(2, 2))
    words = ["pack", "sprites", "--format", name]
    inlay(*words, "--mipmaps")
    settings = Path("atlas.png.import")
    assert settings.read_text().endswith(f"[params]\n\n{key}=true\n")
    theirs = (
        f'[remap]\r\n\r\nuid="uid://b1"\r\n\r\n[params]\r\n\r\n{key}=false\r\ncompress/mode=1\r\n'.encode()
    )
    settings.write_bytes(theirs)
    for flags in (["--mipmaps"], []):
        inlay(*words, *flags)
        assert settings.read_bytes() == theirs.replace(b"false", b"true")


def test_the_filter_s_files_are_replaced_once_saved_and_go_with_the_option(inlay):
    art.save("sprites/a.png", art.noise(2, 2))
    words = ["pack", "sprites", "--format", "godot"]
    inlay(*words, "--filter", "nearest")
    for path in Path().rglob("*.tres"):
        path.write_text(re.sub(";.*\n", "", path.read_text()))
    inlay(*words, "--filter", "linear")
    assert read("atlas.pages/atlas.png.tres")["texture_filter"] == 2
    inlay(*words)
    assert not Path("atlas.pages").exists()

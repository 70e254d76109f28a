"""Godot 3 and 4 import and draw their formats, and Godot 4 our JSON through inlay_atlas.gd."""

import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import art
import numpy as np
import pytest
import scene
from desktop import nudge
from draw_godot import GODOT4, Godot
from program import ROOT, Inlay
from views import Item, View, posed

NEAREST = {
    3: '[importer_defaults]\ntexture={"flags/filter": false}\n',
    4: "[rendering]\ntextures/canvas_textures/default_texture_filter=0\n",
}
SOURCES = {
    "files": "atlas",
    "spoiled": "spoiled/atlas",
    "hash": "atlas.json",
    "array": "array/atlas.json",
    "logicatlas": "logicatlas/atlas.json",
    "spoiled-json": "spoiled/atlas.json",
}
WALK = scene.ANIMATIONS["hero/walk"]
NOT_WALKING = [name for name in scene.SPRITES if name not in [*WALK, "blank"]]
# At 32x30, each middle row and column is drawn six times.
PANEL = (
    scene.SPRITES["ui/panel"].repeat([1] * 2 + [6] * 4 + [1] * 4, 0).repeat([1] * 3 + [6] * 4 + [1] * 5, 1)
)
ODD_NAME = 'a "b"\\ [c];\t英'


def pack_all(folder, data_format):
    # The scene's sprites with no pivot have sides of odd length, whose centres are between pixels.
    flags = ["--outline", "4", "--pivot", "0px,0px"]
    scene.pack(folder, f"{data_format},json-hash", *flags)
    scene.pack(folder / "spoiled", f"{data_format},json-hash", *flags)
    scene.pack(folder / "array", "json-array", *flags, pages=False)
    scene.pack(folder / "logicatlas", "logicatlas", "--trim", *flags, pages=False)
    scene.pack(folder / "turned", "json-hash", rotate=True, pages=False)
    art.save("diced/sprites/hoop.png", art.hoop(100, 90, hole=0.9))
    Inlay(folder)("pack", "diced/sprites", "-o", "diced/atlas", "--shape", "dice")
    art.save_all("odd/sprites", {f"{ODD_NAME}_{i}": art.noise(3, 2, i) for i in (1, 2)})
    Inlay(folder)("pack", "odd/sprites", "-o", "odd/atlas", "--format", data_format, "--size", "16x4")
    art.save_all("steps/sprites", {f"w{width}": art.noise(width, 2) for width in (1, 2, 3)})
    animations = {
        "back": {"frames": ["w*"], "direction": "reverse"},
        "there-and-back": {"frames": ["w*"], "direction": "pingpong"},
        "once": {"frames": ["w*"], "direction": "pingpong-reverse", "loop": False},
    }
    rules = [{"match": "w1", "data": {"hp": 3}}]
    project = {"input": ["sprites"], "output": "atlas", "animations": animations, "rules": rules}
    Path("steps/inlay.json").write_text(json.dumps(project))
    Inlay(folder / "steps")("pack")


def spoil():
    nudge("spoiled/atlas.sprites/pole.tres", r"margin = Rect2\(")
    nudge("spoiled/atlas.sprites/gem.tres", r"region = Rect2\(")
    nudge("spoiled/atlas.styles/ui/panel.tres", "margin_left = ")
    nudge("spoiled/atlas.tres", r"margin = Rect2\(")
    page = next(path for path in Path("spoiled").glob("atlas*.json") if '"pole"' in path.read_text())
    nudge(page, r'"pole".*"spriteSourceSize":{"x":')


def views_of(source, atlas, version):
    """Godot 3 repeats frames to time them."""
    steps = WALK if version == 4 else [WALK[0]] * 2 + [WALK[1]] + [WALK[2]] * 4
    views = {
        source: View(atlas, posed(scene.PLACES)),
        f"{source}-mirrored": View(atlas, posed(scene.PLACES, 0, -1)),
    }
    if source != "logicatlas":
        views[f"{source}-panel"] = View(atlas, [Item("ui/panel#", 0, 0)], (32, 30))
        views[f"{source}-walk"] = View(
            atlas, [Item(f"hero/walk#{i}", *scene.PLACES[name]) for i, name in enumerate(steps)]
        )
    return views


class Game(NamedTuple):
    version: int
    drawn: dict
    report: dict

    def sources(self, *names):
        """Only Godot 4 has the script for JSON."""
        return [name for name in names if self.version == 4 or not SOURCES[name].endswith(".json")]


@pytest.fixture(scope="module", params=[Godot(3, "GLES2"), GODOT4], ids=["3", "4"])
def game(request, tmp_path_factory):
    godot, folder = request.param, tmp_path_factory.mktemp("godot")
    game = Game(godot.version, {}, {})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        pack_all(folder, godot.data_format)
        spoil()
        if godot.version == 4:
            shutil.copy(ROOT / "integrations/godot/inlay_atlas.gd", ".")
        for index in range(godot.version - 2):
            godot.write_script(
                f"recipe{index}.gd", "extends Node\n" + scene.recipe("godot", "gdscript", index)
            )
        godot.import_project(NEAREST[godot.version])
        views = [views_of(name, SOURCES[name], godot.version) for name in game.sources(*SOURCES)]
        game.drawn.update(godot.draw({name: view for each in views for name, view in each.items()}))
        game.report.update(json.loads(re.search("^REPORT (.*)", godot.run_script("report.gd"), re.M)[1]))
    return game


def wanted(source):
    """A nine-slice's own file keeps its centre."""
    is_json = SOURCES[source].endswith(".json")
    return scene.expected(scene.PIVOTS | ({} if is_json else {"ui/panel": (6, 5)}))


def test_sprites_stand_and_flip_on_their_pivots(game):
    for source in game.sources("files", "hash", "array", "logicatlas"):
        assert scene.wrong_sprites(game.drawn[source], wanted(source)) == [], source
        mirrored = scene.in_each_cell(wanted(source), np.fliplr)
        assert scene.wrong_sprites(game.drawn[f"{source}-mirrored"], mirrored) == [], source


def test_nine_slice_animation_and_logic_data(game):
    for source in game.sources("files", "hash", "array"):
        assert scene.same_pixels(game.drawn[f"{source}-panel"], PANEL), source
        assert scene.wrong_sprites(game.drawn[f"{source}-walk"], scene.expected()) == NOT_WALKING
        read = game.report[source]
        assert read["milliseconds"] == (scene.DURATIONS["hero/walk"] if game.version == 4 else [50] * 7)
        assert (read["loop"], read["hand"], read["hit"]) == (True, [9, -7], [5, -11, 5, 8])
        assert sorted(read["outline"]) == [[5, -11], [5, -2], [10, -11], [10, -2]]


def test_one_pixel_off_is_seen(game):
    for source in game.sources("spoiled", "spoiled-json"):
        spoiled = ["gem", "pole"] if source == "spoiled" else ["pole"]
        assert scene.wrong_sprites(game.drawn[source], wanted(source)) == spoiled
    assert WALK[0] in scene.wrong_sprites(game.drawn["spoiled-walk"], scene.expected())
    assert not scene.same_pixels(game.drawn["spoiled-panel"], PANEL)


def test_the_recipe_runs(game):
    assert game.report["recipe"] == [[24, 24], [9, -7], "hero/walk", True]


def test_names_stay_text(game):
    assert game.report["odd"] == [ODD_NAME]


@pytest.mark.parametrize("game", [GODOT4], ids=["4"], indirect=True)
def test_the_script(game):
    read = game.report
    assert read["json_recipe"][0] == [24, 24]
    file_not_found, invalid_data, unavailable = 7, 30, 2
    assert read["errors"] == [file_not_found, invalid_data, unavailable, unavailable]
    assert read["directions"] == {"back": [3, 2, 1], "there-and-back": [1, 2, 3, 2], "once": [3, 2, 1, 2, 3]}
    assert read["contents"] == [["w1", "w2", "w3"], False, {"hp": 3}]
    assert read["plain"] == [1, 4, 5, 6]


def test_uids_outlast_packing_again(inlay):
    scene.pack(".", "godot", "--filter", "nearest", pages=False)
    GODOT4.import_project()
    GODOT4.run_plugin("save.gd")
    uids = dict(re.findall(r'uid="(.*?)" path="(.*?)"', Path("scene.tscn").read_text()))
    assert len(uids) == 5
    art.save("sprites/a-large-one.png", art.noise(40, 30))
    flags = ["--filter", "nearest", "--mipmaps", "--pivot", "0px,0px", "--max-size", "256"]
    scene.pack(".", "godot", *flags, pages=False)
    shutil.rmtree(".godot")  # as in a fresh clone, where only the files know their uids
    GODOT4.import_project()
    found = json.loads(re.search("^REPORT (.*)", GODOT4.run_script("uids.gd"), re.M)[1])
    assert found == {"paths": uids, "has_mipmaps": True}
    assert scene.wrong_sprites(GODOT4.draw({0: View("atlas", posed(scene.PLACES))})[0], wanted("files")) == []


def test_the_filter_reaches_style_boxes_and_the_script(inlay):
    """The project's own filter is linear, which blurs a stretched panel."""
    scene.pack(".", "godot,json-hash", "--filter", "nearest")
    scene.pack("plain", "godot")
    views = {
        atlas: View(atlas, [Item("ui/panel#", 0, 0)], (32, 30))
        for atlas in ("atlas", "atlas.json", "plain/atlas")
    }
    assert [scene.same_pixels(picture, PANEL) for picture in GODOT4.import_and_draw(views).values()] == [
        True,
        True,
        False,
    ]

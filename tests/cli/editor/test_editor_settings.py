"""The editor's routes for the settings of an atlas, a selection, a folder and a working file."""

import json
import random
from contextlib import contextmanager
from pathlib import Path

import pytest
from art import noise, on_canvas, save_all
from atlas import Atlas
from editor_client import frames, project, start
from oracle.sources import aseprite

pytestmark = pytest.mark.posix


@contextmanager
def editing(inlay, **members):
    names = ["gem", "hero/a", "hero/b", "hero/arms/axe", "heroine/a", "odd[1]/x"]
    save_all("art", {name: on_canvas(noise(4, 4, seed), 8, 8, 2, 2) for seed, name in enumerate(names)})
    for seed, name in enumerate(["knight", "squire"]):
        Path(f"art/{name}.aseprite").write_bytes(*aseprite(random.Random(seed), "a").files.values())
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": "art", **members}, indent=1))
    with start(inlay) as editor:
        yield editor


def packing(state, key):
    return {
        frame["name"]: [entry for entry in state["packing"] if entry["from"] <= index][-1][key]
        for index, frame in enumerate(state["frames"])
    }


def having(state, key, value):
    return {name for name, own in packing(state, key).items() if own == value}


def folder(name, **values):
    return {"op": "folder", "folder": name, "set": values}


def files(key, *names, **change):
    return {"op": "files", "names": names, "key": key, **change}


def chosen(state, key):
    return {file["name"]: file["chosen"][key] for file in state["files"]}


def test_a_folder_gets_one_rule_which_later_sprites_follow(inlay):
    inside = {"hero/a", "hero/b", "hero/arms/axe"}
    with editing(inlay) as editor:
        editor.set("hero/a", trim=True, extrude=1)
        editor.edit(folder("hero/arms", trim=True))
        assert having(editor.edit(folder("hero", trim=False, group="near")), "trim", False) == inside
        assert project()["rules"] == [
            {"match": "hero/a", "extrude": 1},
            {"match": "hero/**", "trim": False, "group": "near"},
        ]
        assert having(editor.set("hero/b", trim=True), "trim", False) == inside - {"hero/b"}
        assert having(editor.edit(folder("hero/", trim=False)), "group", "near") == inside
    save_all("art", {"hero/new": on_canvas(noise(3, 3), 8, 8, 2, 2)})
    inlay("pack")
    whole = {name for name, frame in Atlas().frames.items() if not frame["trimmed"]}
    assert whole == inside | {"hero/new"}


def test_a_folder_is_reset_to_the_atlas_even_under_a_wider_rule(inlay):
    wide = {"match": ["hero/a", "gem"], "extrude": 3}
    with editing(inlay, extrude=1, rules=[{"match": "hero/**", "extrude": 2}, wide]) as editor:
        assert having(editor.edit(folder("hero", extrude=4)), "extrude", 3) == {"gem"}
        assert set(packing(editor.edit(folder("hero", extrude=None)), "extrude").values()) == {1, 3}
        assert having(editor.edit(folder("odd[1]", extrude=5)), "extrude", 5) == {"odd[1]/x"}
        editor.edit(folder("odd[1]", extrude=None))
        assert project()["rules"] == [wide, {"match": "hero/**", "extrude": 1}]


def test_resetting_a_files_frame_leaves_no_rule(inlay):
    with editing(inlay, rules=[{"match": "hero/**", "trim": False}]) as editor:
        assert packing(editor.set("knight_1", trim=False), "trim")["knight_0"]
        editor.set("knight_1", trim=None)
        assert project()["rules"] == [{"match": "hero/**", "trim": False}]


def test_slips_are_refused_and_change_nothing(inlay):
    with editing(inlay, **{"max-size": 64}) as editor:
        before = project()
        for edit, words in [
            (folder("her", trim=False), "no sprite in a folder"),
            (folder("hero", extrude=-1), "whole number"),
            (folder("hero", extrude=40), "does not fit"),
            (folder("hero", pivot="C"), "trim, extrude"),
            (files("layers", "gem", add="hat"), "Aseprite or Photoshop"),
            (files("layers", "nobody", add="hat"), "no sprite"),
            (files("trim", "knight_0", add="hat"), "layers, tags"),
            (files("layers", "knight_0"), '"add"'),
        ]:
            assert words in editor.edit(edit, status=400)["message"]
            assert project() == before


def test_layers_and_tags_are_set_for_whole_files(inlay):
    with editing(inlay) as editor:
        knight = editor.get("state")["files"][0]
        assert (knight["layers"], knight["tags"], knight["slices"]) == (
            ["body", "hat", "guide"],
            ["walk", "jump"],
            ["hit"],
        )
        editor.edit(files("split-layers", "knight_0", "knight_1", add="hat"))
        state = editor.edit(files("exclude-tags", "knight_0", "squire_2", add="jump"))
        assert project()["rules"] == [
            {"match": "knight", "split-layers": ["hat"], "exclude-tags": ["jump"]},
            {"match": "squire", "exclude-tags": ["jump"]},
        ]
        expected = {f"{stem}_{n}" for stem in ("knight", "knight/hat", "squire") for n in (0, 1)}
        assert {name for name in frames(state) if "_" in name} == expected
        assert not state["messages"]
        inlay("pack")
        assert Atlas().frames.keys() == frames(state).keys()
        assert editor.edit(files("hidden-layers", "squire_0", value=True))["files"][1]["hiddenLayers"]
        editor.edit(files("hidden-layers", "squire_0", value=None))
        editor.edit(files("exclude-tags", "knight/hat_0", "squire_0", remove="jump"))
        editor.edit(files("split-layers", "knight_0", remove="hat"))
        assert not project().get("rules")


def test_a_file_replaces_the_atlass_choice_but_keeps_its_exclusions(inlay):
    with editing(inlay, **{"split-tags": "walk", "exclude-layers": "guide"}) as editor:
        state = editor.edit(files("split-tags", "knight_2", remove="walk"))
        assert chosen(state, "split-tags") == {"knight": [], "squire": ["walk"]}
        state = editor.edit(files("exclude-layers", "knight_2", add="hat"))
        assert chosen(state, "exclude-layers") == {"knight": ["guide", "hat"], "squire": ["guide"]}
        assert project()["rules"] == [{"match": "knight", "split-tags": [], "exclude-layers": ["hat"]}]
        assert (
            "remove it there"
            in editor.edit(files("exclude-layers", "knight_2", remove="guide"), status=400)["message"]
        )


def test_a_reset_goes_back_to_the_shared_value(inlay):
    with editing(inlay, padding=6, size=256, atlases=[{"name": "a", "padding": 10}, {"name": "b"}]) as editor:
        assert editor.get("state")["shared"] == {
            "input": "inherited",
            "padding": "overridden",
            "size": "inherited",
        }
        for _ in range(2):
            assert editor.option("padding", None)["settings"]["padding"] == "6"
            assert project()["atlases"][0] == {"name": "a"}
        assert editor.option("size", "")["settings"]["size"] is None
        assert editor.option("size", None)["settings"]["size"] == "256"


def test_taking_out_and_putting_back_touch_no_other_atlas(inlay):
    atlases = [{"name": "a"}, {"name": "b", "exclude": "heroine"}, {"name": "c", "exclude": []}]
    with editing(inlay, exclude=["gem", "hero"], atlases=atlases) as editor:

        def names(atlas):
            return set(frames(editor.get(f"state?atlas={atlas}")))

        before = {atlas: names(atlas) for atlas in "abc"}
        editor.edit({"op": "exclude", "names": ["heroine/a"]})
        assert project()["atlases"][0]["exclude"] == ["art/heroine/a.png"]
        editor.edit({"op": "include", "patterns": ["gem"]})
        editor.post("edit?atlas=c", edits=[{"op": "exclude", "names": ["hero/a"]}])
        assert names("a") == before["a"] - {"heroine/a"} | {"gem"}
        assert names("b") == before["b"]
        assert names("c") == before["c"] - {"hero/a"}
        assert project()["exclude"] == ["hero"]

"""Projects with several atlases, and several windows on them."""

import json
from pathlib import Path
from urllib.parse import quote

import art
import pytest
from editor_client import frames, project, start
from PIL import Image

ATLASES = [{"name": "hero", "input": "art/hero"}, {"name": "tiles", "input": "art/tiles"}]
NAMES = ["hero/run_1", "hero/run_2", "hero/run_3", "hero/hat", "tiles/grass", "tiles/sand"]


def write_project(**members):
    Path("inlay.json").write_text(json.dumps(members, indent=2))


def exported(path):
    return sorted(json.loads(Path(path).read_text())["frames"])


@pytest.fixture
def editor(inlay):
    art.save_all("art", {name: art.noise(8, 8, i) for i, name in enumerate(NAMES)})
    write_project(output="dist/", atlases=ATLASES)
    with start(inlay) as running:
        yield running


def test_each_request_names_its_atlas(editor):
    hero = editor.get("state?atlas=hero")
    tiles = editor.get("state?atlas=tiles")
    assert list(frames(tiles)) == ["grass", "sand"] and tiles["project"]["atlas"] == 1
    assert editor.request("GET", f"pixels/{hero['pages'][0]['id']}?atlas=hero").status == 200

    editor.post("edit?atlas=tiles", edits=[{"op": "option", "name": "padding", "value": 5}])
    assert project()["atlases"] == [ATLASES[0], ATLASES[1] | {"padding": 5}]
    editor.post("open", atlas=1)
    editor.post("export?atlas=hero")
    assert exported("dist/hero.json") == ["hat", "run_1", "run_2", "run_3"]
    editor.post("export")
    assert exported("dist/tiles.json") == ["grass", "sand"]


def test_looking_at_another_atlas_is_no_news(editor):
    """Otherwise two windows would keep each other fetching."""
    first = editor.get("state")["revision"]
    assert [editor.get(f"state?atlas={name}")["revision"] for name in ["tiles", "hero"] * 2] == [first] * 4


def test_new_art_of_an_atlas_in_the_background_is_news(editor):
    seen = editor.get("state?atlas=hero")["revision"]
    with editor.events() as events:
        art.save_all("art", {"tiles/rock": art.noise(8, 8, 9)})
        assert any(revision > seen for revision in events)
    assert "rock" in frames(editor.get("state?atlas=tiles"))


def test_a_name_follows_its_atlas_and_never_leads_to_another(editor):
    path = editor.get("state")["project"]["path"]
    write_project(output="dist/", atlases=ATLASES[::-1])
    assert "hat" in frames(editor.get(f"state?atlas=hero&index=0&project={quote(path)}"))
    write_project(output="dist/", atlases=ATLASES[1:])
    assert editor.post("export?atlas=hero&index=0", 410)["code"] == "GONE"
    editor.post("open", path="art/tiles")
    assert editor.post(f"export?atlas=atlas&project={quote(path)}", 410)["code"] == "GONE"
    assert not Path("dist").exists() and not Path("art/tiles/atlas.png").exists()


def test_atlases_of_one_name_are_told_apart(editor):
    write_project(atlases=[{"input": f"art/{name}", "output": f"{name}/sheet"} for name in ("hero", "tiles")])
    assert "sand" in frames(editor.get("state?atlas=sheet&index=1"))
    assert "hat" in frames(editor.get("state?atlas=sheet&index=0"))


def test_exporting_over_another_atlas_asks(editor):
    editor.post("export?atlas=hero")
    refusal = editor.post("export?atlas=tiles", 409, name="hero")
    assert sorted(refusal["details"]["files"]) == ["dist/hero.json", "dist/hero.png"]
    assert "hat" in exported("dist/hero.json")

    editor.post("export?atlas=hero", folder="out", name="sheet")
    editor.post("export?atlas=tiles", 409, folder="out", name="sheet")
    editor.post("export?atlas=tiles", folder="out", name="sheet", replace=True)
    editor.post("export?atlas=tiles", folder="out", name="sheet")
    assert exported("out/sheet.json") == ["grass", "sand"]


def test_two_atlases_cannot_be_given_one_output(editor):
    assert '"tiles" has the same output' in editor.option("output", "dist/tiles", 400)["message"]
    write_project(output="dist/same", atlases=ATLASES)
    assert "same output" in editor.outputs()["messages"][0]["message"]
    editor.option("output", "dist/own")
    assert editor.outputs()["messages"] == []


def test_history_says_where_a_step_can_be_seen(editor):
    for name in ("tiles", "hero"):
        editor.post(f"edit?atlas={name}", edits=[{"op": "option", "name": "padding", "value": 5}])
    assert editor.get("history?atlas=tiles") == {"undo": 0, "redo": 1}
    editor.post("undo")
    assert editor.get("history?atlas=hero") == {"undo": 1, "redo": 0}


def move(editor, source, to, *names, status=200, **more):
    return editor.post(f"move?atlas={source}", status, names=names, to=to, **more)


def logic(state, name):
    return {key: frames(state)[name].get(key) for key in ("pivot", "points", "boxes", "slice", "data")}


def test_a_first_new_atlas_keeps_what_the_project_packs(editor, inlay):
    Path("inlay.json").write_text("""{
  "input": "art", "output": "dist/game",
  "padding": 4, // shared
  "rules": [
    {"match": "hero/*", "pivot": "BC"} // on their feet
  ]
}""")
    inlay("pack")
    before = art.snapshot("dist")
    assert editor.edit({"op": "add-atlas", "name": "ui"})["project"]["atlases"] == ["game", "ui"]
    assert all(comment in Path("inlay.json").read_text() for comment in ("// shared", "// on their feet"))
    assert 'the atlas "ui" has no input yet' in inlay("pack").stderr
    assert art.snapshot("dist") == before

    art.save("button.png", art.noise(5, 5))
    editor.call("POST", "upload?atlas=ui&name=button.png", Path("button.png").read_bytes())
    inlay("pack")
    assert exported("dist/ui.json") == ["button"] and len(exported("dist/game.json")) == len(NAMES)


@pytest.mark.parametrize("name", ["", "Tiles", "a/b", "..", "con", "a{n}"])
def test_an_atlas_needs_a_name_of_its_own_that_files_can_have(editor, name):
    for op in ("add-atlas", "rename-atlas"):
        editor.edit({"op": op, "name": name}, status=400)
    assert project()["atlases"] == ATLASES


def test_atlases_are_renamed_and_removed(editor):
    def rename(name, **more):
        return editor.edit({"op": "rename-atlas", "name": name, **more})["project"]

    assert rename("knight", files=True)["export"]["name"] == "knight"
    assert rename("player")["export"]["name"] == "knight"
    export = rename("king", files=True)["export"]
    assert export["name"] == "king" and export["folder"].endswith(str(Path("dist").resolve()))
    assert list(frames(editor.edit({"op": "remove-atlas"}))) == ["grass", "sand"]
    editor.edit({"op": "remove-atlas"}, status=400)
    assert project()["atlases"] == ATLASES[1:]


@pytest.mark.parametrize(
    "old, new, first",
    [
        ("hero-{n}", "king-{n}", "king-0"),
        ("hero{n1}", "king{n1}", "king1"),
        ("{n}_hero", "{n}_king", "0_king"),
        ("hero.{n}.page", "king.{n}", "king.0"),
    ],
)
def test_page_numbers_survive_renaming_and_export(editor, old, new, first):
    editor.edit({"op": "option", "name": "output", "value": f"dist/{old}"})
    assert editor.edit({"op": "rename-atlas", "name": "knight"})["project"]["export"]["name"] == old
    place = editor.edit({"op": "rename-atlas", "name": "king", "files": True})["project"]["export"]
    assert place["name"] == new
    editor.post("export", **place)
    assert {path.name for path in Path("dist").iterdir()} == {f"{first}.png", f"{first}.json"}


def test_the_state_has_what_a_format_makes_of_the_options(editor):
    def adjusted(name, value):
        return editor.edit({"op": "option", "name": name, "value": value})["adjusted"]

    assert adjusted("format", "libgdx") == {"bleed": "true"}
    assert adjusted("bleed", False) == {}
    assert adjusted("mipmaps", True)["padding"] == "4"
    adjusted("mipmaps", None)
    assert adjusted("format", "logicatlas").items() >= {"trim": "false", "pixel-format": "rgba8"}.items()


def test_one_atlas_cannot_be_emptied_to_stop_the_others(editor):
    edits = [{"op": "exclude", "names": ["grass", "sand"]}]
    assert "Remove the atlas" in editor.post("edit?atlas=tiles", 400, edits=edits)["message"]


def test_moved_art_keeps_its_data_and_comes_back_the_same(editor, inlay):
    hero = {
        "pivot": "feet",
        "share-pivot": True,
        "fps": 8,
        "rules": [
            {"match": "*", "boxes": {"body": [1, 1, 4, 4]}},
            {"match": "run_2", "points": {"hand": [2, 3]}, "data": {"step": True}},
        ],
        "animations": {"run": {"durations": [140, 60, 90], "loop": False}, "wave": ["run_3", "run_1"]},
    }
    tiles = {"extrude": 1, "rules": [{"match": "**", "pivot": "TL", "points": {"corner": [0, 0]}}]}
    write_project(output="dist/", atlases=[ATLASES[0] | hero, ATLASES[1] | tiles])
    before, others = editor.get("state"), editor.get("state?atlas=tiles")
    run = ["run_1", "run_2", "run_3"]

    def timing(state):
        return [[each[key] for key in ("name", "durations", "loop")] for each in state["animations"]]

    left = move(editor, "hero", "tiles", *run)
    assert list(frames(left)) == ["hat"] and all(each["moved"] for each in left["excluded"])
    arrived = editor.get("state?atlas=tiles")
    assert [logic(arrived, name) for name in run] == [logic(before, name) for name in run]
    assert logic(arrived, "sand") == logic(others, "sand") and timing(arrived) == timing(before)
    said = inlay("pack").stderr.splitlines()
    assert [line.split()[2] for line in said if "warning" in line] == [
        "share-pivot",
        "fps",
    ]  # hat is no animation
    assert exported("dist/tiles.json") == ["grass", *run, "sand"]

    assert move(editor, "tiles", "hero", *run)["frames"] == others["frames"]
    back = editor.get("state")
    assert (back["frames"], timing(back), back["excluded"]) == (before["frames"], timing(before), [])
    assert "warning" not in inlay("pack").stderr


@pytest.mark.parametrize(("file", "away"), [("hero/spin", "hero/spin_1"), ("hero/sheet", "hero/sheet/b")])
@pytest.mark.parametrize("route", [["more"], ["more", "game"]])
def test_parts_that_are_taken_out_move_with_their_file(editor, inlay, file, away, route):
    first, *rest = [Image.new("RGB", (8, 8), color) for color in ("red", "green", "blue")]
    first.save("art/hero/spin.gif", save_all=True, append_images=rest)
    art.save("art/hero/sheet.png", art.noise(16, 8))
    rules = [
        {"match": "hero/sheet", "regions": {"a": [0, 0, 8, 8], "b": [8, 0, 8, 8]}},
        {"match": file, "outline": 6},
        {"match": away, "points": {"hand": [2, 3]}},
        {"match": "**[1b]", "boxes": {"hit": [1, 1, 2, 2]}},
    ]
    animations = {"still": {"frames": [away], "durations": [70]}}
    write_project(input="art", output="dist/game", rules=rules, animations=animations)
    before = editor.get("state")
    other = next(name for name in frames(editor.edit({"op": "exclude", "names": [away]})) if file in name)
    for source, to in zip(["game", *route], route, strict=False):
        left = move(editor, source, to, other, create=to == "more")
        assert all(each.get("moved") for each in left["excluded"])
    patterns = [each["pattern"] for each in editor.get(f"state?atlas={to}")["excluded"]]
    after = editor.post(f"edit?atlas={to}", edits=[{"op": "include", "patterns": patterns}])
    assert logic(after, away) == logic(before, away) and "outlines" in frames(after)[away]
    assert [each["durations"] for each in after["animations"] if each["name"] == "still"] == [[70]]
    assert "warning" not in inlay("pack").stderr


@pytest.mark.parametrize("comes_back", [False, True])
def test_put_back_works_after_the_rest_of_the_folder_has_moved(editor, inlay, comes_back):
    tiles = ATLASES[1] | {"rules": [{"match": "*", "pivot": "BC"}]}
    write_project(output="dist/", atlases=[ATLASES[0], tiles])
    editor.post("edit?atlas=tiles", edits=[{"op": "exclude", "names": ["sand"]}])
    move(editor, "tiles", "hero", "grass")
    inlay("pack")
    edits = [{"op": "include", "patterns": ["art/tiles/sand.png"]}]
    if comes_back:
        move(editor, "hero", "tiles", "grass")
    assert frames(editor.post("edit?atlas=tiles", edits=edits))["sand"]["pivot"] == [4, 8]
    assert "warning" not in inlay("pack").stderr
    assert exported("dist/tiles.json") == ["grass"] * comes_back + ["sand"]
    assert "sand" not in exported("dist/hero.json")


def test_all_of_a_folder_moves_as_the_folder(editor, inlay):
    move(editor, "tiles", "hero", "grass", "sand")
    assert [atlas["input"] for atlas in project()["atlases"]] == [["art/hero", "art/tiles"], []]
    assert not any("only" in atlas or "exclude" in atlas for atlas in project()["atlases"])
    inlay("pack")


def test_new_art_follows_a_subfolder_that_moved_and_some_can_come_back(editor, inlay):
    write_project(input="art", output="dist/game")
    assert move(editor, "game", "tiles", "tiles/grass", "tiles/sand", create=True)["excluded"][0]["moved"]
    art.save_all("art", {"tiles/rock": art.noise(8, 8, 9)})
    inlay("pack")
    assert exported("dist/tiles.json") == ["tiles/grass", "tiles/rock", "tiles/sand"]

    editor.get("state?atlas=game")
    move(editor, "tiles", "game", "tiles/grass")
    assert "warning" not in inlay("pack").stderr
    assert exported("dist/tiles.json") == ["tiles/rock", "tiles/sand"]
    assert [name for name in exported("dist/game.json") if "tiles" in name] == ["tiles/grass"]


@pytest.mark.parametrize("names", [["hero/hat"], [name for name in NAMES if "hero" in name]])
def test_sprites_beside_the_project_move_when_the_input_lies_above_it(editor, inlay, names):
    Path("art/hero/inlay.json").write_text('{"input": "..", "output": "../../dist/game"}')
    editor.post("open", path="art/hero/inlay.json")
    move(editor, "game", "hero", *names, create=True)
    inlay("pack", "art/hero/inlay.json")
    assert exported("dist/hero.json") == sorted(names)
    assert exported("dist/game.json") == sorted(set(NAMES) - set(names))


def test_no_edit_may_follow_the_removal_of_its_atlas(editor):
    edits = [{"op": "remove-atlas"}, {"op": "option", "name": "padding", "value": 7}]
    assert "last edit" in editor.post("edit?atlas=hero", 400, edits=edits)["message"]
    assert project()["atlases"] == ATLASES


def test_a_sheet_moves_whole_and_companions_go_along(editor, inlay):
    art.save_all("art/hero", {"sheet": art.noise(16, 8), "hat_n": art.noise(8, 8, 7)})
    hero = {"rules": [{"match": "sheet", "grid": 8}]}
    write_project(output="dist/", atlases=[ATLASES[0] | hero, ATLASES[1]], **{"normal-suffix": "_n"})
    cells = [name for name in frames(editor.get("state")) if name.startswith("sheet")]
    move(editor, "hero", "more", cells[0], "hat", create=True)
    assert "warning" not in inlay("pack", "--atlas", "more").stderr
    assert exported("dist/more.json") == ["hat", *cells] and len(cells) == 2
    assert project()["atlases"][2]["only"] == [f"art/hero/{name}.png" for name in ("hat", "sheet", "hat_n")]
    assert editor.post("undo")["project"]["atlases"] == ["hero", "tiles"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"exclude": "h?t"}, "left out"),
        ({"prefix": "t/"}, "another name"),
        ({"max-size": 8, "extrude": 1}, "in that atlas"),
    ],
)
def test_a_move_that_would_lose_a_sprite_is_refused(editor, settings, cause):
    write_project(output="dist/", atlases=[ATLASES[0], ATLASES[1] | settings])
    before = project()
    assert cause in move(editor, "hero", "tiles", "hat", status=400)["message"]
    assert project() == before


@pytest.mark.posix
def test_only_narrows_an_input_folder_and_keeps_names(editor, inlay):
    inlay("pack", "art", "--only", "art/tiles", "--only", Path("art/hero/hat.png").resolve())
    assert exported("atlas.json") == ["hero/hat", "tiles/grass", "tiles/sand"]
    said = inlay(
        "pack", "art/hero", "art/tiles", "--only", "art/tiles/sand.png", "--only", "art/tiles/mud.png"
    )
    assert exported("atlas.json") == ["hat", "run_1", "run_2", "run_3", "sand"]
    assert "mud.png: --only names it, but it does not exist" in said.stderr

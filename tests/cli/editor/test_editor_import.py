"""Opening and dropping atlases and TexturePacker projects in the editor."""

import json
import shutil
from pathlib import Path

import aseprite_file as ase
import pytest
from art import noise, save, snapshot
from aseprite_art import write_dots
from atlas import Atlas
from editor_client import frames, project, start
from sample_files import TILE, make_project, sample, write_sample


def drop(editor, files, status=200):
    contents = {name: Path(path).read_bytes() for name, path in files.items()}
    sizes = json.dumps({name: len(content) for name, content in contents.items()})
    return editor.call("POST", "import", f"{sizes}\n".encode() + b"".join(contents.values()), status)


def test_an_atlas_opens_with_all_its_pages_and_nothing_is_written_until_an_edit(inlay):
    sprites = make_project()
    inlay("pack", "source.json", "-o", "old/game", "--format", "starling", "--max-size", "64x48")
    before = snapshot()
    with start(inlay) as editor:
        assert "game.xml" in editor.get("folder?path=old")["projects"]
        state = editor.post("open", path="old/game.xml")
        assert set(frames(state)) == set(sprites) and frames(state)["run_1"]["pivot"] == [11, 35]
        assert snapshot() == before
        editor.set("run_1", pivot="TL")
    with start(inlay, "old/game.xml") as editor:
        assert frames(editor.get("state"))["run_1"]["pivot"] == [0, 0]
    assert set(snapshot()) - set(before) == {"old/game.xml.inlay.json"}


def test_a_tps_opens_and_tells_what_was_left_out(inlay):
    with start(inlay, write_sample()) as editor:
        assert frames(editor.get("state"))["panel.png"]["slice"] == [1, 2, 3, 4]
        assert "RGBA4444" in editor.post("open", path="game.tps")["notes"][0]["message"]


def test_a_dropped_atlas_joins_the_project_without_its_page(inlay):
    sample("hash.json")
    save("game/own.png", TILE)
    with start(inlay) as editor:
        editor.post("open", path="game")
        state = drop(editor, {"old.json": "hash.json", "page.png": "page.png"})
        assert set(frames(state)) == {"own", "héro.png", "tile.png"}
        assert frames(state)["héro.png"]["pivot"] == [4, 12] and state["animations"][0]["name"] == "both"
        before = snapshot()
        assert "so has" in drop(editor, {"old.json": "hash.json", "page.png": "page.png"}, 400)["message"]
        assert snapshot() == before


def tps_files(*changes):
    path = write_sample(*changes)
    return {path: path, **{path.as_posix(): path for path in Path("tp").rglob("*.png")}}


SECOND_SHEET = (
    "<filename>panel",
    "</array></struct><key>ui</key><struct><key>files</key><array><filename>panel",
)


@pytest.mark.parametrize(("changes", "count"), [([], 1), ([SECOND_SHEET], 2)])
def test_a_dropped_tps_fills_the_new_project(inlay, changes, count):
    files = tps_files(*changes)
    with start(inlay) as editor:
        editor.post("open", path="new", create=True)
        assert "did not come with it" in drop(editor, {"game.tps": "tp/game.tps"}, 404)["message"]
        state = drop(editor, files)
        assert state["project"]["folder"].endswith("new") and len(state["project"]["atlases"]) == count
        assert frames(state)["art/héro/run_1.png"]["pivot"] == [2.5, 9]
        assert "RGBA4444" in state["notes"][0]["message"]
    assert [path.as_posix() for path in Path("new").rglob("*.json")] == ["new/inlay.json"]
    with start(inlay, "new") as editor:
        assert frames(editor.get("state")) == frames(state)
    inlay("pack", "new/inlay.json")
    assert not list(Path("new/imported").rglob("*.json"))


@pytest.mark.parametrize("art", ["sprites", "."])
def test_a_dropped_tps_joins_a_project_as_its_own_atlas(inlay, art):
    files = tps_files()
    save(f"game/{art}/own.png", TILE)
    typed = f'{{\n  "input": "{art}", // mine\n  "padding": 7,\n  "prefix": "my_"\n}}\n'
    Path("game/inlay.json").write_text(typed)
    with start(inlay, "game") as editor:
        own = frames(editor.get("state"))
        state = drop(editor, files)
        assert state["project"]["atlas"] == 1 and state["settings"]["padding"] == "3"
        assert frames(state)["art/héro/run_1.png"]["pivot"] == [2.5, 9]
        assert frames(editor.get("state?atlas=atlas")) == own
        assert "// mine" in Path("game/inlay.json").read_text("utf-8")
        assert len(drop(editor, files)["project"]["atlases"]) == 3
        inlay("pack", "game/inlay.json")
        editor.post("undo")
        editor.post("undo")
        assert Path("game/inlay.json").read_text() == typed


def test_the_old_page_among_dropped_art_is_no_sprite(inlay):
    files = tps_files(("out/game", "art/game"))
    with start(inlay) as editor:
        editor.post("open", path="new", create=True)
        assert len(drop(editor, files | {"tp/art/game-hd.png": "tp/panel.png"})["frames"]) == 4


def test_a_folder_stands_for_its_tps(inlay):
    write_sample()
    save("tp/out/game-hd.png", TILE)
    with start(inlay, "tp") as editor:
        state = editor.get("state")
        assert state["project"]["file"] == "game.tps.inlay.json" and len(state["frames"]) == 4
        assert frames(editor.post("open", path=".")) == frames(state)
        shutil.copy("tp/game.tps", "tp/other.tps")
        assert "game.tps and other.tps" in editor.post("open", 400, path=".")["message"]


def test_an_old_atlas_in_a_folder_is_no_sprite(inlay):
    sample("starling.xml")
    with start(inlay) as editor:
        assert set(frames(editor.post("open", path="."))) == {"héro", "tile"}
        save("more/gem.png", TILE)
        assert set(frames(editor.post("open", path="."))) == {"more/gem"}


def test_any_page_opens_the_whole_atlas(inlay, test_data):
    shutil.copytree(test_data / "corpus/atlases/tps/melonjs-ui", "ui", copy_function=shutil.copyfile)
    with start(inlay) as editor:
        for name in ["UI_Assets-1.json", "UI_Assets-2.json", "UI_Assets-0.json", ""]:
            assert len(editor.post("open", path=str(inlay.folder / "ui" / name))["frames"]) == 146


@pytest.mark.parametrize("pattern", ["sheet{n1}", "sheet-{n1}", "sheet_{n}"])
def test_pages_open_together_however_they_are_numbered(inlay, pattern):
    sprites = make_project()
    inlay("pack", "source.json", "-o", f"old/{pattern}", "--format", "starling", "--max-size", "64x48")
    pages = sorted(Path("old").glob("*.xml"))
    assert len(pages) > 1
    with start(inlay) as editor:
        state = editor.post("open", path=str(pages[-1]))
        assert set(frames(state)) == set(sprites)
        assert state["project"]["export"]["name"] == pattern
        assert "pages of one atlas" in state["notes"][0]["message"]


def test_numbered_atlases_that_share_names_are_no_pages(inlay):
    for number in range(2):
        shutil.copy(sample("hash.json"), f"level-{number}.json")
    with start(inlay) as editor:
        for name in ["level-0.json", "level-1.json"]:
            assert editor.post("open", path=name)["settings"]["input"] == [name]


def test_the_path_of_a_file_lists_its_folder(inlay):
    with start(inlay) as editor:
        listing = editor.get(f"folder?path={write_sample()}")
        assert (listing["file"], listing["projects"]) == ("game.tps", ["game.tps"])


def test_a_new_project_needs_a_free_name(inlay):
    save("art/gem.png", TILE)
    Path("empty").mkdir()
    with start(inlay) as editor:
        editor.post("open", path="empty", new=True)
        before = snapshot()
        for name, kind in ("empty", "project"), ("art", "folder"), ("art/gem.png", "file"):
            assert f"already a {kind}" in editor.post("open", 409, path=f"../{name}", new=True)["message"]
        assert snapshot() == before


@pytest.mark.parametrize(
    "files, status, cause",
    [
        ({"old.json": "hash.json"}, 404, "page.png is missing"),
        ({"old.json": "inlay.json", "page.png": "page.png"}, 400, "none of these"),
        ({"old.json": "hash.json", "../../../page.png": "page.png"}, 400, "starts with a dot"),
        ({"old.json": "hash.json", "a\\..\\b.png": "page.png"}, 400, "starts with a dot"),
    ],
)
def test_a_refused_drop_leaves_nothing(inlay, files, status, cause):
    sample("hash.json")
    save("sprites/a.png", TILE)
    inlay("init", "sprites")
    before = snapshot()
    with start(inlay) as editor:
        assert cause in drop(editor, files, status)["message"]
        editor.call("POST", "import", b'{"a.json": 99}\nshort', 400)
    assert snapshot() == before


def take_out(editor, *names):
    return editor.edit({"op": "exclude", "names": names})


def test_one_frame_of_a_file_is_taken_out_alone(inlay):
    write_dots(3, path="art/hero.aseprite")
    with start(inlay, "art") as editor:
        take_out(editor, "hero_1")
        state = editor.option("prefix", "x/")
        assert list(frames(state)) == ["x/hero_0", "x/hero_2"]
        assert [(each["frames"], len(each["durations"])) for each in state["animations"]] == [([0, 1], 2)]
        inlay("pack")
        assert list(Atlas().frames) == list(frames(state))
        editor.upload("gem.png", save("gem.png", TILE).read_bytes())
        assert list(frames(take_out(editor, *frames(state)))) == ["x/gem"]
        assert project()["exclude"] == [f"art/hero.aseprite#hero_{index}" for index in (1, 0, 2)]
        assert len(editor.edit({"op": "include", "patterns": project()["exclude"]})["frames"]) == 4


def test_sprites_of_an_atlas_are_taken_out_one_by_one(inlay):
    left = set(make_project())
    inlay("pack", "source.json", "-o", "old/game", "--format", "starling", "--max-size", "64x48")
    with start(inlay, "old/game.xml") as editor:
        while len(left) > 1:
            assert set(frames(take_out(editor, left.pop()))) == left


def test_a_working_file_does_not_replace_its_export_that_was_taken_out(inlay):
    write_dots(2, path="art/hero.aseprite")
    save("art/hero.png", TILE)
    save("art/gem.png", TILE)
    with start(inlay, "art") as editor:
        assert list(frames(take_out(editor, "hero"))) == ["gem"]


def test_a_slice_of_a_file_with_one_frame_can_be_removed(inlay):
    write_dots(1, ase.slice_keys("hit", (0, 1, 1, 2, 2)), path="art/hero.aseprite")
    with start(inlay, "art") as editor:
        assert "hit" in frames(editor.get("state"))["hero"]["boxes"]
        assert "boxes" not in frames(editor.set("hero", boxes={"hit": None}))["hero"]


def test_images_that_are_dropped_with_an_atlas_are_added_too(inlay):
    save("art/gem.png", TILE)
    inlay("pack", "art", "-o", "old/game")
    with start(inlay) as editor:
        editor.post("open", path="new", create=True)
        files = {"game.json": "old/game.json", "game.png": "old/game.png", "key.png": "art/gem.png"}
        assert set(frames(drop(editor, files))) == {"gem", "key"}


def test_what_cannot_join_a_dropped_atlas_is_named_and_left_out(inlay):
    sample("starling.xml")
    save("game/sprites/own.png", TILE)
    Path("torn.png").write_bytes(Path("page.png").read_bytes()[:90])
    files = {name: name for name in ["starling.xml", "page.png", "torn.png"]}
    with start(inlay) as editor:
        editor.post("open", path="game")
        state = drop(editor, files | dict.fromkeys(["own.png", "tile.png", "key.png"], "page.png"))
        assert set(frames(state)) == {"own", "héro", "tile", "key"} and not state["messages"]
        assert [note["message"].split()[0] for note in state["notes"]] == ["torn.png", "own.png", "tile.png"]
    assert set(snapshot("game/imported/starling")) == {"starling.xml", "page.png", "key.png"}


def test_a_dropped_atlas_takes_no_sprites_name(inlay):
    files = {name: name for name in [sample("starling.xml"), "page.png"]}
    save("game/sprites/tile.png", TILE)
    with start(inlay) as editor:
        editor.post("open", path="game")
        assert "sprites/tile.png" in drop(editor, files, 400)["message"]
    assert not Path("game/imported").exists()


def content(name):
    path = f"spare/{name}"
    write_dots(2, path=path) if name.endswith(".aseprite") else save(path, TILE)
    return Path(path).read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "after"),
    [
        ("knight.aseprite", "knight.png", {"knight": "knight.png"}),
        ("knight.png", "knight.aseprite", dict.fromkeys(["knight_0", "knight_1"], "knight.aseprite")),
        ("ui/good.png", "ui/good.jpg", {"ui/good": "ui/good.jpg"}),
        ("a.aseprite", "a_1.png", {"a_0": "a.aseprite", "a_1": "a_1.png"}),
    ],
)
def test_an_upload_asks_before_it_displaces_sprites(inlay, old, new, after):
    with start(inlay) as editor:
        editor.post("open", path="game", create=True)
        editor.upload(old, content(old))
        editor.get("state")
        body, before = content(new), snapshot("game")
        assert editor.upload(new, body, 409)["details"]["files"] == [f"sprites/{old}"]
        assert snapshot("game") == before
        editor.upload(new, body, replace=True)
        state = editor.get("state")
        assert {
            name: frame["file"].removeprefix("sprites/") for name, frame in frames(state).items()
        } == after
    assert Path("game/sprites", old).exists()
    inlay("pack", "game/inlay.json")


def test_namesakes_within_one_series_of_uploads(inlay):
    with start(inlay) as editor:
        editor.post("open", path="game", create=True)
        for name in ["first.png", "a.png", "b.aseprite", "other/a.jpg"]:
            editor.upload(name, content(name))
        editor.upload("a.jpg", content("a.jpg"), 409)
        editor.call("POST", "upload?name=b.png&along=b.aseprite", content("b.png"))
        editor.option("keep-extension", True)
        editor.upload("a.jpg", content("a.jpg"))


@pytest.mark.parametrize("width", [5000, 20000])
def test_a_sheet_wider_than_a_page_is_taken(inlay, width):
    save("strip.png", noise(width, 8))
    with start(inlay) as editor:
        editor.post("open", path="game", create=True)
        assert editor.upload("strip.png", Path("strip.png").read_bytes())["needsCutting"]
        assert "needsCutting" not in editor.upload("a.png", content("a.png"))

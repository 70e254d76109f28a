"""What `inlay edit` shows, opens, takes in and exports."""

import io
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import art
import numpy as np
import pytest
from editor_client import PATIENCE, frames, project, start
from PIL import Image


def png(pixels):
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "PNG")
    return content.getvalue()


@pytest.fixture
def sprites(inlay):
    Path("inlay.json").write_text('{"input": "sprites", "output": "dist/game"}')
    walk = {f"hero/run_{i}": art.on_canvas(art.noise(6, 9, i), 16, 16, 3, 2) for i in (1, 2)}
    return art.save_all("sprites", {"gem": art.noise(7, 5), **walk})


@pytest.fixture
def editor(inlay, sprites):
    with start(inlay) as running:
        yield running


@pytest.mark.posix
def test_the_state_and_pixels_show_the_art(editor, sprites):
    state = editor.get("state")
    assert list(frames(state)) == list(sprites)
    assert state["project"]["export"] == {"folder": str(Path("dist").resolve()), "name": "game"}
    assert [(each["name"], each["frames"]) for each in state["animations"]] == [("hero/run", [1, 2])]
    page = editor.pixels(state["pages"][0])
    for frame in state["frames"]:
        x, y, w, h = frame["trim"]
        assert (page[frame["y"] :, frame["x"] :][:h, :w] == sprites[frame["name"]][y:, x:][:h, :w]).all()


def test_a_page_is_named_by_its_content(editor):
    page = editor.get("state")["pages"][0]
    assert editor.set("gem", pivot="C")["pages"] == [page]
    assert editor.option("extrude", 1)["pages"][0]["id"] != page["id"]
    assert editor.get(f"pixels/{page['id']}", 404)["code"] == "NOT_FOUND"


def test_the_page_is_shown_as_its_texture_holds_it(inlay, editor):
    seen = {editor.get("state")["pages"][0]["id"]}
    for name, value, file in [
        ("texture", "dds", "x.dds"),
        ("effort", "best", "x.dds"),
        ("texture", "jpg", "x.jpg"),
    ]:
        (page,) = editor.option(name, value)["pages"]
        inlay("pack", "-o", "x")
        assert page["id"] not in seen and np.array_equal(editor.pixels(page), art.load(file))
        seen.add(page["id"])


@pytest.mark.parametrize("scales", [[1, 0.5], [0.5, 1], [0.5]])
def test_variants_are_shown_after_the_pages_that_are_edited(inlay, editor, scales):
    before = editor.get("state")["frames"]
    editor.option("texture", "webp")
    state = editor.option("scale", list(map(str, scales)))
    assert state["frames"] == before and [page["scale"] for page in state["pages"]] == [1, 0.5]
    packed = inlay.json("pack", "-o", "x")["data"]["atlases"][0]["variants"][scales.index(0.5)]
    half = state["pages"][1]
    assert half["summary"]["gpuBytes"] == 4 * half["w"] * half["h"]
    assert half["summary"]["occupancy"] == pytest.approx(packed["occupancy"], abs=1e-4)
    assert len(editor.outputs()["files"]) == 2 * len(scales)
    assert np.array_equal(editor.pixels(state["pages"][1]), art.load("x@0.5x.webp"))
    assert editor.set("gem", pivot=["3px", "2px"])["frames"][0]["pivot"] == [3, 2]


def test_the_tables_and_files_are_the_programs_own(inlay, editor, repository):
    tables = editor.get("tables")
    assert tables["formats"] == inlay.json("formats")["data"]["formats"]
    assert [option["name"] for option in tables["options"]] == list(editor.get("state")["settings"])
    web = repository / "editor/web"
    for path in [*web.rglob("*.html"), *web.rglob("*.js"), *web.rglob("*.css")]:
        name = path.relative_to(web).as_posix()
        assert editor.request("GET", name.removesuffix("index.html")).body == path.read_bytes()


def test_an_export_is_what_pack_writes(inlay, editor):
    editor.set("gem", pivot=[0.25, 1], points={"tip": [1, 2]})
    page = editor.option("rotate", True)["pages"][0]
    outputs = editor.outputs()
    assert not Path("dist").exists()
    assert editor.post("export")["files"] == outputs["files"]
    exported = art.snapshot("dist")
    assert outputs["bytes"] == sum(map(len, exported.values()))
    inlay("pack", "-o", "packed/game")
    assert exported == art.snapshot("packed")

    editor.post("export", folder="mine", name="MyAtlas", format="logicatlas")
    inlay("pack", "-o", "theirs/MyAtlas", "--format", "logicatlas")
    assert art.snapshot("mine") == art.snapshot("theirs")
    assert set(art.snapshot("mine")) == {"MyAtlas.png", "MyAtlas.json"}
    assert (editor.pixels(page) == art.load("dist/game.png")).all()


def test_an_export_asks_before_replacing_files_that_are_not_its_own(editor):
    art.save("dist/game.png", art.solid(2, 2))
    Path("dist/game.json").write_text('{"title": "game.png"}')
    before = art.snapshot("dist")
    assert editor.post("export", 409)["details"]["files"] == ["dist/game.png", "dist/game.json"]
    assert art.snapshot("dist") == before
    editor.post("export", replace=True)
    editor.option("padding", 5)
    editor.post("export")
    Path("dist/game.json").write_text("my notes")
    assert editor.post("export", 409)["details"]["files"] == ["dist/game.json"]


def test_an_export_knows_its_own_files_after_any_change(editor):
    formats = ["phaser", "unity", "tiled", "typescript"]
    for step in range(2):
        editor.upload(f"hero/run_{step + 4}.png", png(art.noise(3, 4, step)))
        for name in formats:
            editor.post("export", folder=name, format=name)
    changes = {"keep-layout": True, "padding": 7, "hash-names": True, "border": 3, "texture": "webp"}
    for name, value in changes.items():
        editor.option(name, value)
        editor.post("export")
    editor.option("texture", None)
    Path("phaser/game.anims.json").write_text('{"anims": [{"key": "written by hand", "frames": []}]}')
    error = editor.post("export", 409, folder="phaser", format="phaser")
    assert error["details"]["files"] == ["phaser/game.anims.json"]


def test_an_export_knows_the_files_of_its_variants(editor):
    editor.option("scale", ["1", "0.5"])
    editor.option("normal-suffix", "_n")
    for padding in [2, 6]:
        editor.option("padding", padding)
        assert "dist/game@0.5x_n.png" in [file["path"] for file in editor.post("export")["files"]]


def test_an_export_never_replaces_the_project_or_its_art(editor):
    before = art.snapshot()
    assert "project" in editor.post("export", 400, folder=".", name="inlay", replace=True)["message"]
    assert "input" in editor.post("export", 400, folder="sprites", name="gem", replace=True)["message"]
    editor.post("export", 400, name="../up")
    editor.post("export", 400, format="nonsense")
    assert art.snapshot() == before


@pytest.mark.posix
def test_an_upload_is_copied_in_and_replaces_nothing_unasked(editor):
    first, second = png(art.noise(3, 4)), png(art.noise(5, 6))
    assert editor.upload("ui/é & <b>+.png", first) == {"path": "sprites/ui/é & <b>+.png"}
    assert frames(editor.get("state"))["ui/é & <b>+"]["source"] == [3, 4]
    assert editor.upload("ui/é & <b>+.png", second, 409)["details"]["files"] == ["sprites/ui/é & <b>+.png"]
    assert Path("sprites/ui/é & <b>+.png").read_bytes() == first
    editor.edit({"op": "exclude", "names": ["ui/é & <b>+"]})
    editor.upload("ui/é & <b>+.png", second, replace=True)
    assert frames(editor.get("state"))["ui/é & <b>+"]["source"] == [5, 6]


def test_a_bad_upload_gets_a_message_and_leaves_nothing(editor):
    before = art.snapshot()
    whole = png(art.noise(20, 20))
    bad = {
        "gem.png": whole[:200],
        "new/empty.png": b"",
        "notes.txt": whole,
    }
    for name, content in bad.items():
        assert editor.upload(name, content, 400, replace=True)["message"].startswith(name)
    assert art.snapshot() == before


def test_bad_files_on_disk_do_not_stop_the_rest(inlay, sprites):
    Path("sprites/broken.png").write_bytes(b"not an image")
    art.save("sprites/guides.9.png", art.solid(5, 5, art.GREEN))
    Image.new("RGB", (2, 2)).save("sprites/gem.bmp")
    spin = [Image.new("RGB", (4, 4), color) for color in ("red", "blue")]
    spin[0].save("sprites/spin.gif", save_all=True, append_images=spin[1:])
    with start(inlay) as editor:
        state = editor.get("state")
        assert len(state["frames"]) == len(sprites) + 2 and not state["stale"]
        errors = [each["sprite"] for each in state["messages"] if each["severity"] == "error"]
        assert sorted(errors) == ["broken", "gem", "guides"]
        assert editor.get("outputs")["bytes"] is None
        editor.post("export", 400)
        state = editor.edit({"op": "exclude", "names": errors})
        assert not state["messages"]
        editor.post("export")


def test_a_sprite_that_fits_no_page_or_repeats_a_name_does_not_stop_the_rest(inlay, sprites):
    art.save("sprites/backdrop.png", art.solid(300, 2))
    art.save("sprites/spin_0.png", art.solid(2, 2))
    spin = [Image.new("RGB", (4, 4), color) for color in ("red", "blue", "green")]
    spin[0].save("sprites/spin.gif", save_all=True, append_images=spin[1:])
    with start(inlay, "sprites", "--max-size", "128") as editor:
        state = editor.get("state")
        assert set(frames(state)) == {*sprites, "spin_0", "spin_1", "spin_2"} and not state["stale"]
        assert [each["sprite"] for each in state["messages"]] == ["spin_0", "backdrop"]
        assert frames(editor.set("spin_1", pivot="TL"))["spin_1"]["pivot"] == [0, 0]
        editor.post("export", 400)
        editor.option("max-size", 4, status=400)
        editor.option("scale", "0.25")  # the view stays at scale 1, but the export has room for it
        editor.edit({"op": "exclude", "names": ["spin_0"]})
        data = editor.post("export")["files"][-1]["path"]
        assert "backdrop" in Path(data).read_text()
        editor.post("undo")
        editor.post("undo")
        assert "backdrop" in frames(editor.option("max-size", 512))


def test_a_project_that_cannot_be_packed_can_be_mended(editor):
    page = editor.get("state")["pages"][0]
    pixels = editor.pixels(page)
    Path("inlay.json").write_text('{"input": "sprites", "size": 64, "max-size": 4}')
    state = editor.get("state")
    assert state["stale"] and state["pages"] == [page] and state["messages"][0]["severity"] == "error"
    assert (editor.pixels(page) == pixels).all()
    assert editor.option("max-size", 5)["stale"]
    assert not editor.option("max-size", 64)["stale"]


def follow(editor, events):
    """Gives a function that waits until the editor tells of a state that passes a test."""
    seen = editor.get("state")["revision"]

    def told_state(holds):
        nonlocal seen
        # Asking for the state would itself take up a change to the project, so an event must come first.
        while next(events) <= seen or not holds(state := editor.get("state")):
            pass
        seen = state["revision"]

    return told_state


def test_exporters_and_the_pages_of_an_input_atlas_are_watched(inlay):
    art.save("art/gem.png", art.solid(4, 4))
    inlay("pack", "art", "-o", "old/atlas", "--no-trim")
    Path("own.lua").write_text("return { write = function() return 'a' end }")
    with start(inlay, "old/atlas.json", "--format", "css,own.lua") as editor, editor.events() as events:
        told_state = follow(editor, events)
        first = editor.get("state")["pages"][0]["id"]
        art.save("old/atlas.png", art.noise(4, 4) | 128)
        told_state(lambda state: state["pages"] and state["pages"][0]["id"] != first)
        Path("own.lua").write_text("return { write = function() return 'abc' end }")
        told_state(lambda _: [file["bytes"] for file in editor.outputs()["files"]][2:] == [3])
        Path("own.lua").write_text("return 1")
        told_state(lambda state: "an exporter must end" in str(state["messages"]))


@pytest.mark.parametrize("way", ["", "poll"])
def test_changes_on_disk_show_up_by_themselves(inlay, sprites, way):
    with start(inlay, env={"INLAY_WATCH": way}) as editor, editor.events() as events:
        told_state = follow(editor, events)
        art.save("sprites/new/deep/star.png", art.noise(3, 3))
        told_state(lambda state: "new/deep/star" in frames(state))
        art.save("sprites/new/deep/star.png", art.noise(4, 4))
        os.remove("sprites/gem.png")
        told_state(lambda state: state["frames"][-1]["source"] == [4, 4] and "gem" not in frames(state))
        Path("saved").write_text('{"input": "sprites", "padding": 9}')
        os.replace("saved", "inlay.json")
        told_state(lambda state: state["settings"]["padding"] == "9")


def test_started_with_nothing_it_can_create_a_project(inlay):
    with start(inlay) as editor:
        state = editor.get("state")
        assert state["project"] is None and state["frames"] == [] and editor.get("outputs")["bytes"] is None
        editor.option("padding", 1, 400)
        editor.upload("a.png", png(art.noise(2, 2)), 400)
        state = editor.post("open", path="game", create=True)
        assert state["project"]["saved"] and state["messages"] == [] and not state["canUndo"]
        editor.upload("a.png", png(art.noise(2, 2)))
        assert list(frames(editor.get("state"))) == ["a"]
    assert json.loads(Path("game/inlay.json").read_text()) == {"version": 1, "input": ["sprites"]}
    inlay("pack", "game/inlay.json")


@pytest.mark.posix
def test_opening_and_listing_folders(editor):
    art.save_all("other", {"b10": art.noise(2, 2), "b9": art.noise(3, 3), "sub/c": art.noise(4, 4)})
    Path("other/level.json").write_text('{"tiles": []}')
    Path("other/ui.json").write_text('{"input": "sub"}')
    listing = editor.get("folder?path=other")
    assert listing["parent"] == editor.get("folder")["path"] == str(Path.cwd())
    assert [listing[key] for key in ("folders", "projects", "images")] == [
        ["sub"],
        ["ui.json"],
        ["b9.png", "b10.png"],
    ]
    editor.get("folder?path=missing", 404)
    editor.post("open", 404, path="missing.json")
    editor.post("open", 400, path="other/level.json")
    assert "gem" in frames(editor.get("state"))
    state = editor.post("open", path="other")
    assert list(frames(state)) == ["b9", "b10", "sub/c"] and not state["project"]["saved"]
    assert not Path("other/inlay.json").exists()
    assert list(frames(editor.post("open", path="ui.json"))) == ["c"]


def test_a_folder_on_the_command_line_becomes_a_project_at_the_first_edit(inlay):
    art.save_all("art", {"a": art.noise(2, 2)})
    with start(inlay, "art/", "--padding", "4", "--jobs", "1") as editor:
        assert not editor.get("state")["project"]["saved"] and not Path("inlay.json").exists()
        editor.set("a", pivot="BC")
    assert project() == {
        "version": 1,
        "input": ["art/"],
        "padding": 4,
        "rules": [{"match": "a", "pivot": "BC"}],
    }
    with start(inlay, "art") as editor:
        assert frames(editor.get("state"))["a"]["pivot"] == [1, 2]
    art.save_all("more", {"b": art.noise(2, 2)})
    with start(inlay, "more") as editor:
        assert list(frames(editor.set("b", pivot="C"))) == ["b"]
    assert Path("more/inlay.json").exists() and project()["input"] == ["art/"]


def test_a_flag_holds_until_its_option_is_edited(inlay, sprites):
    with start(inlay, "inlay.json", "--padding", "7", "--border", "3") as editor:
        editor.option("padding", "wide", 400)
        assert editor.get("state")["settings"]["padding"] == "7"
        settings = editor.option("padding", 1)["settings"]
        assert (settings["padding"], settings["border"]) == ("1", "3") and "border" not in project()


def test_requests_from_many_threads_lose_no_edit(editor):
    def work(i):
        editor.set("gem", points={f"p{i}": [i, 0]})
        editor.get("outputs")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(24)))
    assert project()["rules"] == [{"match": "gem", "points": {f"p{i}": [i, 0] for i in range(24)}}]


def test_a_bad_start_is_an_error(inlay, editor):
    assert "in use" in inlay("edit", "--no-open", "--port", editor.port, status=2).stderr
    inlay("edit", "--no-open", "--port", "65536", status=2)
    inlay("edit", "--no-open", "--atlas", "other", status=2)
    inlay("edit", "--no-open", "missing", status=3)
    Path("bad.json").write_text('{"padding": }')
    assert "bad.json:1:" in inlay("edit", "--no-open", "bad.json", status=4).stderr


def browser(name):
    """An environment whose only browser passes its arguments to the pipe `opened`."""
    folder = Path(name).resolve()
    folder.mkdir()
    (folder / name).write_text(f'#!/bin/sh\necho "$@" > "{Path.cwd()}/opened"\n')
    (folder / name).chmod(0o755)
    if node := shutil.which("node"):  # for the npm program
        (folder / "node").symlink_to(node)
    os.mkfifo("opened")
    return {"PATH": str(folder), "DISPLAY": "none"}


@pytest.mark.posix
def test_it_opens_an_app_window_and_ends_with_it(inlay, sprites):
    with start(inlay, env=browser("chromium"), opens=True) as editor:
        assert Path("opened").read_text().startswith(f"--app=http://127.0.0.1:{editor.port}/")
        for _reload in range(2):
            with editor.events() as events:
                next(events)
        assert editor.process.wait(PATIENCE) == 0


@pytest.mark.posix
def test_without_such_a_browser_it_opens_the_default_one_with_a_ticket(inlay, sprites):
    with start(inlay, env=browser("xdg-open"), opens=True) as editor:
        launch = urlsplit(Path("opened").read_text().strip())
        assert launch.port == editor.port and editor.root not in launch.path
        assert editor.request("GET", launch.path, headers={"Origin": "http://localhost"}).status == 403
        first = editor.request("GET", launch.path)
        assert (first.status, first.getheader("Location")) == (303, editor.root)
        for route in ["", "state"]:
            again = editor.request("GET", launch.path + route)
            assert again.status == 403 and editor.root.strip("/").encode() not in again.body


def test_a_premultiplied_texture_is_shown_with_its_own_colours(editor):
    art.save("ghost.png", art.solid(4, 4, (200, 100, 40, 128)))
    editor.upload("ghost.png", Path("ghost.png").read_bytes())
    editor.option("premultiply", True)
    state = editor.option("texture", "webp")
    ghost = frames(state)["ghost"]
    shown = editor.pixels(state["pages"][0])[ghost["y"], ghost["x"]]
    assert np.abs(shown - np.array([200, 100, 40, 128])).max() <= 1


def test_outlines_are_those_that_pack_writes(inlay, editor):
    (shown,) = frames(editor.set("gem", outline=6))["gem"]["outlines"]
    inlay("pack")
    (written,) = json.loads(Path("dist/game.json").read_text())["frames"]["gem"]["outlines"]
    assert shown == written


def test_it_starts_on_the_atlas_that_is_named(inlay, sprites):
    atlases = [{"name": "all", "input": "sprites"}, {"name": "hero", "input": "sprites/hero"}]
    Path("inlay.json").write_text(json.dumps({"atlases": atlases}))
    with start(inlay, "--atlas", "hero") as editor:
        assert list(frames(editor.get("state"))) == ["run_1", "run_2"]

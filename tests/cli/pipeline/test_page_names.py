"""What pages are called, and that what refers to one keeps working as the atlas grows."""

import json
import os
from pathlib import Path

import pytest
from art import noise, save, save_all
from atlas import Atlas
from text_atlases import load_meta

UNITY = ["pack", "art", "--format", "unity", "--max-size", 30]


@pytest.fixture
def sprites(inlay):
    return save_all("art", {name: noise(30, 30, ord(name)) for name in "ab"})


@pytest.mark.parametrize("name", ["json-hash", "json-array", "pixi"])
def test_the_first_page_keeps_its_name_and_lists_the_others(inlay, sprites, name):
    inlay("pack", "art", "-o", "d/game", "--format", name, "--max-size", 30)
    assert sorted(os.listdir("d")) == ["game-1.json", "game-1.png", "game.json", "game.png"]
    assert json.loads(Path("d/game.json").read_text())["meta"]["related_multi_packs"] == ["game-1.json"]
    Atlas("d/game").assert_holds(sprites)


@pytest.mark.parametrize(
    ("output", "flags", "pages", "whole"),
    [
        ("game-{n}", [], ["game-0"], "game"),
        ("game-{n}.json", ["--max-size", 30], ["game-0", "game-1"], "game"),
        ("game_{n1}", ["--max-size", 30], ["game_1", "game_2"], "game"),
        ("{n}-game", ["--max-size", 30], ["0-game", "1-game"], "game"),
        ("a{n1}b", [], ["a1b"], "ab"),
        ("{n}", [], ["0"], "atlas"),
        ("game-{n}", ["--scale", 0.5], ["game@0.5x-0"], "game@0.5x"),
        ("game{n}", ["--scale", 0.5], ["game0@0.5x"], "game@0.5x"),
    ],
)
def test_a_placeholder_numbers_every_page(inlay, sprites, output, flags, pages, whole):
    words = ["art", "-o", f"d/{output}", "--format", "json-hash,libgdx"]
    inlay("pack", *words, *flags)
    wanted = [f"{whole}.atlas", *(f"{page}.{kind}" for page in pages for kind in ("png", "json"))]
    assert sorted(os.listdir("d")) == sorted(wanted)
    assert len(Atlas(f"d/{pages[0]}").frames) == 2
    inlay("pack", *words, *flags, "--max-size", 200, "--border", 1)
    assert len(os.listdir("d")) == 3
    inlay("check", *words, *flags, "--max-size", 200, "--border", 1)


@pytest.mark.parametrize("output", ["{n}/game", "a{n}-{n1}"])
def test_a_misplaced_placeholder_is_refused(inlay, sprites, output):
    assert "at most one {n} or {n1}" in inlay("pack", "art", "-o", output, status=2).stderr


@pytest.mark.parametrize(("name", "kind"), [("starling", "xml"), ("cocos2d", "plist")])
def test_the_first_file_stands_for_its_own_further_pages_only(inlay, sprites, name, kind):
    inlay("pack", "art", "-o", "paged", "--format", name, "--max-size", 30)
    inlay("pack", "art", "-o", "whole", "--format", name)
    inlay("pack", save("x.png", noise(3, 3)), "-o", "whole-1", "--format", name)
    inlay("diff", f"paged.{kind}", f"whole.{kind}", "--allow", "moved")


def set_up_in_unity(path):
    text = Path(path).read_text().replace("spritePixelsToUnits: 100", "spritePixelsToUnits: 16")
    maps = "    secondaryTextures:\n    - texture: {fileID: 2800000}\n      name: _NormalMap\n"
    Path(path).write_text(text.replace(load_meta(path)["guid"], "ab" * 16) + maps)


def test_unity_keeps_its_guid_and_a_new_page_inherits_the_settings(inlay, sprites):
    os.remove("art/b.png")
    inlay(*UNITY)
    set_up_in_unity("atlas.png.meta")
    save_all("art", sprites)
    inlay(*UNITY)
    first, second = load_meta("atlas.png.meta"), load_meta("atlas-1.png.meta")
    assert first["guid"] == "ab" * 16 != second["guid"]
    assert [meta["TextureImporter"]["spritePixelsToUnits"] for meta in (first, second)] == [16, 16]
    assert [len(meta["TextureImporter"]["spriteSheet"]["secondaryTextures"]) for meta in (first, second)] == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("flags", "page"), [(["--texture", "jpg"], "atlas.jpg"), (["-o", "atlas-{n}"], "atlas-0.png")]
)
def test_the_guid_follows_a_page_to_another_name(inlay, sprites, flags, page):
    inlay(*UNITY)
    set_up_in_unity("atlas.png.meta")
    inlay(*UNITY, *flags)
    assert load_meta(f"{page}.meta")["guid"] == "ab" * 16 and not Path("atlas.png.meta").exists()


def test_no_guid_is_taken_from_another_atlas(inlay, sprites):
    for output in ("Assets/a/ui-0", "Assets/a/ui", "Assets/b/ui"):
        inlay("pack", "art", "--format", "unity", "-o", output)
    assert len({load_meta(path)["guid"] for path in Path("Assets").rglob("*.meta")}) == 3


@pytest.mark.posix
def test_a_tilde_is_the_home_folder(inlay, sprites, tmp_path):
    home = {"HOME": str(tmp_path / "home")}
    save_all("home/art", sprites)
    os.mkdir("game")
    Path("game/inlay.json").write_text('{"input": "~/art", "output": "~/x/g"}')
    inlay("pack", "game/inlay.json", env=home)
    inlay("pack", "art", "--output=~/y/g", env=home)
    assert Path("home/x/g.png").exists() and Path("home/y/g.png").exists() and not list(Path().rglob("~"))


@pytest.mark.posix
@pytest.mark.parametrize(
    ("typed", "stored"), [("game/art", "art"), ("art", "../art"), ("game", "."), ("link/art", "art")]
)
def test_init_stores_a_relative_path(inlay, sprites, tmp_path, typed, stored):
    save_all("game/art", sprites)
    os.symlink("game", "link")
    inlay("init", tmp_path / typed, cwd="game")
    assert json.loads(Path("game/inlay.json").read_text())["input"] == [stored]

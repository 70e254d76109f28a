"""Where outputs go, and that nothing is ever lost."""

import os
import resource
import shutil
from pathlib import Path

import pytest
from art import load, noise, save, save_all, snapshot
from atlas import Atlas


@pytest.fixture
def sprites(inlay):
    return save_all("art", {name: noise(30, 30, ord(name)) for name in "abc"})


def outputs(folder="."):
    return sorted(name for name in os.listdir(folder) if name != "art")


@pytest.mark.parametrize(
    ("output", "base"),
    [
        ("game", "game"),
        ("game.png", "game"),
        ("game.JSON", "game"),
        ("game.v2", "game.v2"),
        ("new/deep/game", "new/deep/game"),
        ("dist/", "dist/atlas"),
        (".", "atlas"),
    ],
)
def test_output_names(inlay, sprites, output, base):
    assert inlay.json("pack", "art", "-o", output)["data"]["files"][0].endswith(f"{base}.png")
    Atlas(base).assert_holds(sprites)


def test_our_own_pages_are_not_sprites(inlay, sprites):
    for flags in [["--max-size", 30], [], []]:
        assert inlay("pack", "art", "-o", "art/", *flags).stderr.count("skipped") == 0
        Atlas("art/atlas").assert_holds(sprites)
    assert "art/atlas.png" in inlay("pack", "art", "-o", "other").stderr
    Atlas("other").assert_holds(sprites)


def test_a_page_saved_under_another_name_is_a_sprite(inlay, sprites):
    inlay("pack", "art")
    shutil.copy("atlas.png", "art/sheet.png")
    inlay("pack", "art")
    assert "sheet" in Atlas().frames


@pytest.mark.parametrize("output", ["art/a", "art/../art/a.png", "alias/a", "linked"])
def test_a_source_is_never_overwritten(inlay, sprites, output):
    os.symlink("art", "alias")
    os.symlink("art/a.png", "linked.png")
    before = snapshot()
    assert "would overwrite an input" in inlay("pack", "art", "-o", output, status=2).stderr
    assert snapshot() == before


def test_a_numbered_page_never_overwrites_a_source(inlay, sprites):
    save("art/run-1.png", noise(30, 30))
    before = snapshot()
    inlay("pack", "art", "-o", "art/run", "--max-size", 30, status=2)
    assert snapshot() == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("inlay", '{"rules": [ half typed'),
        ("game", '{\n  "version": 1, // mine\n  "input": "art"}'),
        ("game", '{"atlases": [{"input": "art"}]}'),
    ],
)
def test_a_project_that_the_run_does_not_use_is_never_overwritten(inlay, sprites, name, text):
    Path(f"{name}.json").write_text(text)
    before = snapshot()
    assert "would overwrite a project file" in inlay("pack", "art", "-o", name, status=2).stderr
    assert snapshot() == before


def test_the_data_of_another_packer_is_replaced(inlay, sprites):
    Path("atlas.json").write_text('{"meta": {"app": "other"}, "frames": {}}')
    inlay("pack", "art")
    Atlas().assert_holds(sprites)


@pytest.mark.parametrize(
    ("name", "content", "formats"),
    [
        ("package.json", b'{"name": "package", "icon": "icon.png"}', "json-hash"),
        ("pom.xml", b'<?xml version="1.0" encoding="UTF-8"?>\n<project/>', "starling"),
        ("App.tsx", b"export const App = () => <p/>;", "tiled"),
        ("logo.png", b"any picture", "json-hash"),
        ("logo.png", b"any picture", "unity"),
    ],
)
def test_a_file_that_is_no_part_of_an_atlas_is_replaced_only_by_force(inlay, sprites, name, content, formats):
    Path(name).write_bytes(content)
    Path("logo.png.import").write_text('source_file="res://logo.png"')
    words = ["pack", "art", "-o", Path(name).stem, "--format", formats]
    before = snapshot()
    assert f"{name}: it already exists" in inlay(*words, status=6).stderr
    assert snapshot() == before
    inlay(*words, "--force")
    assert Path(name).read_bytes() != content
    inlay(*words, "--padding", 5)


@pytest.mark.parametrize("data", ["atlas.json", "atlas.tpsheet", "atlas.plist"])
def test_a_page_of_another_packer_is_known_by_its_data(inlay, sprites, data):
    save("atlas.png", noise(2, 2))
    Path(data).write_text('{"frames": {}, "meta": {"image": "atlas.png"}}')
    said = inlay("pack", "art").stderr
    Atlas().assert_holds(sprites)
    assert (f"{data}: it describes the atlas.png that is being replaced" in said) == (data != "atlas.json")
    assert Path(data).exists() and "describes" not in inlay("pack", "art").stderr


@pytest.mark.parametrize(
    ("neighbour", "content", "flags"),
    [
        ("player.tscn", '[ext_resource path="res://player.png"]', []),
        ("player.tres", '[ext_resource path="res://player.png"]', ["--format", "godot"]),
        ("player.json", '{"background": "player.png"}', []),
        ("player.json", "", []),
        ("player.lock", "junk", ["--keep-layout"]),
        (
            "player.png.meta",
            f"fileFormatVersion: 2\nguid: {'a' * 32}\nTextureImporter:\n  spriteMode: 1\n",
            ["--format", "unity"],
        ),
    ],
)
def test_art_is_no_page_merely_because_a_file_lies_beside_it(inlay, sprites, neighbour, content, flags):
    inlay("pack", "art", "-o", "player_menus")
    save("player.png", noise(2, 2))
    Path(neighbour).write_text(content)
    before = snapshot()
    assert "player.png: it already exists" in inlay("pack", "art", "-o", "player", *flags, status=6).stderr
    assert snapshot() == before


def test_our_page_is_no_excuse_for_replacing_other_data(inlay, sprites):
    inlay("pack", "art", "-o", "package", "--format", "css")
    Path("package.json").write_text('{"name": "game"}')
    assert "package.json: it already exists" in inlay("pack", "art", "-o", "package", status=6).stderr
    Path("package.json").write_text('<<<<<<< HEAD\n{"frames": {}, "meta": {"app": "inlay"')
    inlay("pack", "art", "-o", "package")


@pytest.mark.parametrize(
    "name",
    ["unity", "godot", "phaser", "css", "logicatlas", "baker", "sheet-pack", "libgdx", "love", "tiled"],
)
def test_a_page_that_an_optimiser_saved_again_is_renewed(inlay, sprites, name):
    inlay("pack", "art", "--format", name)
    save("atlas.png", load("atlas.png"))
    inlay("pack", "art", "--format", name, "--padding", 5)
    inlay("check", "art", "--format", name, "--padding", 5)


@pytest.mark.parametrize("has_page", [False, True])
@pytest.mark.parametrize("flag", ["--keep-layout", "--repack"])
def test_the_lock_of_another_program_is_replaced_only_by_force(inlay, sprites, flag, has_page):
    if has_page:
        inlay("pack", "art", "-o", "yarn")
    Path("yarn.lock").write_text('# yarn lockfile v1\n\n"left-pad@1":\n  version "1.3.0"\n')
    before = snapshot()
    assert "yarn.lock: it already exists" in inlay("pack", "art", "-o", "yarn", flag, status=6).stderr
    assert snapshot() == before
    inlay("pack", "art", "-o", "yarn", flag, "--force")
    assert Path("yarn.lock").read_text().startswith("inlay-lock 1")


@pytest.mark.parametrize(
    ("content", "has_page"),
    [
        (b'<<<<<<< HEAD\n"a" 0 0 0 30 30 00000000\n', False),
        ("inlay-lock 2\nnew words\n".encode("utf-16"), False),
        (b"\0\n" * 99, True),
    ],
    ids=["no head", "later", "zeros"],
)
def test_what_is_left_of_a_lock_is_replaced(inlay, sprites, content, has_page):
    if has_page:
        inlay("pack", "art")
    Path("atlas.lock").write_bytes(content)
    inlay("pack", "art", "--repack")
    assert Path("atlas.lock").read_text().startswith("inlay-lock 1")


def test_a_damaged_lock_is_replaced_beside_a_page_whose_name_has_changed(inlay, sprites):
    inlay("pack", "art", "--hash-names")
    Path("atlas.lock").write_bytes(bytes(99))
    inlay("pack", "art", "--repack", "--hash-names", "--border", 3)
    assert Path("atlas.lock").read_text().startswith("inlay-lock 1")


def test_a_file_is_not_ours_merely_because_it_names_our_page(inlay, sprites):
    inlay("pack", "art", "-o", "game", "--format", "css", "--hash-names")
    Path("game.json").write_text(f'{{"preload": ["{next(Path().glob("game*.png"))}"]}}')
    assert "game.json: it already exists" in inlay("pack", "art", "-o", "game", status=6).stderr


def test_the_data_of_a_page_with_a_longer_name_is_not_warned_of(inlay, sprites):
    for name in ("ui", "ui-gui"):
        save(f"{name}.png", noise(2, 2))
        Path(f"{name}.json").write_text(f'{{"frames": {{}}, "meta": {{"image": "{name}.png"}}}}')
    assert "describes" not in inlay("pack", "art", "-o", "ui").stderr


def test_data_is_ours_beside_a_page_whose_name_has_changed(inlay, sprites):
    text = '\'{"made by": "an exporter of our own", "width": \' .. atlas.pages[1].w .. \'}\''
    Path("own.lua").write_text(f"return {{ extension = '.json', write = function(atlas) return {text} end }}")
    widths = set()
    for border in (0, 3):
        inlay("pack", "art", "--format", "own.lua", "--hash-names", "--border", border)
        widths.add(Path("atlas.json").read_text())
    assert len(widths) == 2


def test_an_input_is_never_a_leftover(inlay, sprites):
    inlay("pack", "art", "-o", "a")
    inlay("pack", "a.json", "-o", "a", "--format", "css", "--texture", "webp")
    assert outputs() == ["a.css", "a.json", "a.png", "a.webp"]


def test_data_about_another_page_is_no_leftover(inlay, sprites):
    inlay("pack", "art", "-o", "other", "--format", "css")
    os.rename("other.css", "ui.css")
    inlay("pack", "art", "-o", "ui")
    inlay("pack", "art", "-o", "ui", "--padding", 5)
    assert "ui.css" in outputs()


@pytest.mark.parametrize("kept", ["atlas.png", "atlas.json", "atlas.lock", "atlas.anims.json", "atlas.ts"])
def test_any_one_file_of_an_earlier_run_is_renewed(inlay, sprites, kept):
    words = ["pack", "art", "--format", "phaser,typescript", "--keep-layout"]
    inlay(*words)
    for name in set(outputs()) - {kept}:
        os.remove(name)
    save_all("art", {"run_1": noise(3, 3), "run_2": noise(4, 3)})
    inlay(*words)
    inlay("check", *words[1:])


def test_an_extension_that_chooses_no_texture_is_pointed_out(inlay, sprites):
    assert "--texture webp" in inlay("pack", "art", "-o", "a.webp").stderr
    assert inlay("pack", "art", "-o", "a.jpg", "--texture", "png").stderr == ""


def test_two_formats_may_not_share_a_path(inlay, sprites):
    said = inlay("pack", "art", "--format", "json-hash,json-array", status=2).stderr
    assert "atlas.json" in said and "json-hash and json-array" in said
    assert outputs() == []


def test_only_our_own_leftovers_are_removed(inlay, sprites):
    inlay("pack", "art", "--max-size", 30)
    inlay("pack", "art", "-o", "atlas-7")
    shutil.copy("atlas-1.png", "atlas-8.png")
    save("atlas-9.png", noise(2, 2))
    Path("atlas-9.json").write_text("{}")
    Path("atlas-2.json").write_text('{"mine": true}')
    inlay("pack", "art")
    others = ["atlas-2.json", "atlas-7.json", "atlas-7.png", "atlas-8.png", "atlas-9.json", "atlas-9.png"]
    assert outputs() == [*others, "atlas.json", "atlas.png"]
    inlay("pack", "art", "--max-size", "62x30")
    assert outputs() == ["atlas-1.json", "atlas-1.png", *others, "atlas.json", "atlas.png"]


def test_a_leftover_that_is_an_input_stays(inlay, sprites):
    inlay("pack", "art", "--max-size", 30)
    inlay("pack", "atlas-1.png")
    assert outputs() == ["atlas-1.json", "atlas-1.png", "atlas.json", "atlas.png"]


@pytest.mark.parametrize("has_old_page", [True, False])
def test_a_failed_swap_undoes_the_others(inlay, sprites, has_old_page):
    if has_old_page:
        save("atlas.png", noise(2, 2))
    os.mkdir("atlas.json")
    before = snapshot()
    assert "atlas.json: cannot be written: it is a folder" in inlay("pack", "art", "--force", status=6).stderr
    assert snapshot() == before


@pytest.mark.parametrize("output", ["atlas", "new/folder/atlas"])
@pytest.mark.posix
def test_a_failed_write_leaves_nothing_behind(inlay, sprites, output):
    inlay("pack", "art/a.png")
    before = snapshot()
    inlay(
        "pack",
        "art",
        "-o",
        output,
        status=6,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
    )
    assert snapshot() == before


def test_a_file_in_place_of_the_folder(inlay, sprites):
    assert inlay.json("pack", "art", "-o", "art/a.png/out", status=6)["error"]["code"] == "CANNOT_WRITE"


def test_an_output_that_is_a_link_is_written_through(inlay, sprites):
    os.mkdir("game")
    os.symlink("game/page.png", "atlas.png")
    inlay("pack", "art")
    assert os.path.islink("atlas.png") and outputs("game") == ["page.png"]
    Atlas().assert_holds(sprites)


@pytest.mark.parametrize(
    "format_name, extension", [("love", "lua"), ("c", "h"), ("css", "css"), ("typescript", "ts")]
)
def test_code_that_we_did_not_write_is_not_replaced(inlay, format_name, extension):
    save("sprites/a.png", noise(2, 2))
    own = Path(f"player.{extension}")
    own.write_text("a week of work")
    before = snapshot()
    assert own.name in inlay("pack", "sprites", "-o", "player", "--format", format_name, status=6).stderr
    assert snapshot() == before
    own.unlink()
    for _ in range(2):
        inlay("pack", "sprites", "-o", "player", "--format", format_name)


OTHER_FORMATS = ["libgdx,css,godot,tiled", "cocos2d,starling,love,c", "baker", "logicatlas", "sheet-pack"]


@pytest.mark.parametrize("formats", OTHER_FORMATS)
def test_the_data_of_a_dropped_format_goes_with_its_page(inlay, sprites, formats):
    inlay("pack", "art", "--format", formats)
    flags = ["--format", "typescript", "--padding", 7]
    assert "leftover" in inlay("check", "art", *flags, status=1).stdout
    assert "the page that it described was replaced" in inlay("pack", "art", *flags).stderr
    assert [name for name in outputs() if name != "atlas.tile-ids"] == ["atlas.png", "atlas.ts"]


def test_runs_in_several_formats_may_share_a_page(inlay, sprites):
    inlay("pack", "art", "--format", "css")
    inlay("pack", "art")
    assert outputs() == ["atlas.css", "atlas.json", "atlas.png"]
    inlay("check", "art")


def test_the_data_of_a_dropped_scale_goes(inlay, sprites):
    flags = ["--format", "libgdx,css,godot", "--max-size", 62]
    inlay("pack", "art", *flags, "--scale", "1,0.5")
    before = snapshot()
    inlay("pack", "art", *flags, "--scale", "1,0.5,2")
    assert "atlas@2x-1.png" in outputs()
    inlay("pack", "art", *flags, "--scale", "1,0.5")
    assert snapshot() == before


def test_other_files_of_the_same_name_outlast_a_page(inlay, sprites):
    inlay("pack", "art", "--format", "json-hash,unity")
    Path("atlas.css").write_text(".mine { background: url(atlas.png) }")
    Path("atlas.atlas").write_text("my-atlas.png\nfilter:Linear,Linear\n")
    before = outputs()
    inlay("pack", "art", "--padding", 7)
    assert outputs() == before

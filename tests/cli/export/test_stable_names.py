"""Identifiers and file names never pass from one sprite to another."""

import json
import random
import re
import shutil
from pathlib import Path

import art
import pytest
from atlas import Atlas

SCRIPT = """return { extension = ".txt", trim = true, write = function(atlas)
  local lines = { "Written by inlay" }
  for i, id in ipairs(inlay.constants(atlas.frames)) do
    lines[i + 1] = id .. " = " .. inlay.json(atlas.frames[i].name)
  end
  return table.concat(lines, "\\n")
end }"""
FORMATS = ["c", "css", "typescript", "godot", "godot3", "own.lua"]
PAIRS = dict.fromkeys(FORMATS, ("ui/ok", "ui-ok")) | {"godot": (".ok", "_ok"), "godot3": (".ok", "_ok")}
# Each is known by its width, and not by the name that the output gives it.
NAMES = [
    "ui/ok",
    "ui-ok",
    "ui_ok",
    "ui ok",
    "UI.OK",
    "ui/ok_2",
    "ui-ok_2",
    "Ui_Ok",
    ".ok",
    "_ok",
    "é",
    "u00E9",
]


def references(kind):
    """What each identifier in `out` stands for."""
    if kind.startswith("godot"):
        folder = Path("out/atlas.sprites")
        widths = {
            path.relative_to(folder).as_posix(): re.search(
                r"region = Rect2\(\d+, \d+, (\d+)", path.read_text()
            )[1]
            for path in folder.rglob("*.tres")
        }
        return {path: NAMES[int(width) - 1] for path, width in widths.items()}
    extension = {"c": "h", "typescript": "ts", "own.lua": "txt"}.get(kind, kind)
    text = Path(f"out/atlas.{extension}").read_text(encoding="utf-8")
    if kind == "css":
        return {key: NAMES[int(w) - 1] for key, w in re.findall(r"(?m)^\.(.*) \{ .*?width: (\d+)px", text)}
    if kind == "c":
        widths = re.findall(r'(?m)^    \{".*", \d+, \d+, \d+, (\d+),', text)
        keys = re.findall(r"ATLAS_SPRITE_(\w+),", text)
        return {key: NAMES[int(width) - 1] for key, width in zip(keys, widths, strict=True)}
    return {key: json.loads(name) for key, name in re.findall(r'(?m)^ *(\w+)(?::| =) (".*")', text)}


def pack(inlay, kind, names):
    """Files have plain names, since a file system may not tell these apart."""
    Path("own.lua").write_text(SCRIPT)
    shutil.rmtree("art", ignore_errors=True)
    art.save_all("art", {f"s{NAMES.index(name)}x": art.solid(NAMES.index(name) + 1, 2) for name in names})
    replace = [f"^s{i}x$={name}" for i, name in enumerate(NAMES) if name in names]
    project = {"input": "art", "output": "out/", "format": kind, "replace": replace, "find-animations": False}
    Path("inlay.json").write_text(json.dumps(project))
    said = inlay("pack").stderr
    found = references(kind)
    assert sorted(found.values()) == sorted(names)
    return found, said


@pytest.mark.parametrize("kind", FORMATS)
def test_a_newcomer_does_not_take_an_identifier(inlay, kind):
    first, second = PAIRS[kind]
    alone, said = pack(inlay, kind, [first])
    assert "warning" not in said
    both, said = pack(inlay, kind, [first, second])
    assert alone.items() < both.items()
    assert f'"{first}"' in said and f'"{second}"' in said and "Rename" in said
    assert pack(inlay, kind, [second])[0].items() == both.items() - alone.items()


@pytest.mark.parametrize("kind", FORMATS)
def test_with_no_earlier_output_neither_gets_the_identifier(inlay, kind):
    first, second = PAIRS[kind]
    alone, _ = pack(inlay, kind, [first])
    added, _ = pack(inlay, kind, [first, second])
    shutil.rmtree("out")
    fresh, said = pack(inlay, kind, [first, second])
    assert not alone.keys() & fresh.keys() and "neither" in said
    assert added.items() - alone.items() < fresh.items()


@pytest.mark.parametrize("kind", FORMATS[:-1])
def test_a_sprite_that_replaces_another_does_not_inherit(inlay, kind):
    first, second = PAIRS[kind]
    pack(inlay, kind, [second])  # so that the cache has this run
    shutil.rmtree("out")
    before, _ = pack(inlay, kind, [first])
    after, said = pack(inlay, kind, [second])
    assert not before.keys() & after.keys() and f'"{first}"' in said
    shutil.rmtree("out")
    assert pack(inlay, kind, [second])[0].keys() == before.keys()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", FORMATS)
def test_references_outlast_random_changes(inlay, kind, seed):
    choose = random.Random(seed)
    names, before = {NAMES[0]}, {}
    for _ in range(15):
        # A script's output does not tell what a sprite that is gone had.
        names = (names ^ set(choose.sample(NAMES, 1 if kind == "own.lua" else 3))) or names
        after, _ = pack(inlay, kind, names)
        for key, name in before.items():
            assert after.get(key) == (name if name in names else None)
        before = after
    inlay("check")


@pytest.mark.parametrize("kind", ["css", "godot"])
def test_numbers_in_an_output_that_names_no_owners_stay(inlay, kind):
    fresh, _ = pack(inlay, kind, PAIRS[kind])
    changed, exact = PAIRS[kind]
    plain = "atlas-ui-ok" if kind == "css" else "_ok"
    numbered = {exact: plain, changed: f"{plain}_2"}
    for key, name in fresh.items():
        path = Path("out/atlas.css" if kind == "css" else f"out/atlas.sprites/{key}")
        text = re.sub(r"(?<=\}) /\*.*|resource_name.*\n", "", path.read_text())
        path.unlink()
        stem = key.removesuffix(".tres")
        path.with_name(path.name.replace(stem, numbered[name])).write_text(text.replace(stem, numbered[name]))
    after, _ = pack(inlay, kind, PAIRS[kind])
    assert {name: key.removesuffix(".tres") for key, name in after.items()} == numbered


def test_a_class_does_not_pass_from_an_animation_to_a_sprite(inlay):
    art.save_all("art", {"door_1": art.solid(1, 1), "door_2": art.solid(2, 2)})
    for _ in range(2):
        inlay("pack", "art", "--format", "css")
        assert "animation:" in re.search(r"(?m)^\.atlas-door .*", Path("atlas.css").read_text())[0]
        art.save("art/door.png", art.solid(3, 3))


def test_unpacked_files_do_not_pass_to_another_sprite(inlay):
    for names in [".ok"], [".ok", "_ok"]:
        pack(inlay, "godot", names)
        inlay("pack", "--format", "json-hash", "-o", "sheet")
        inlay("unpack", "sheet.json", "-o", f"files{len(names)}")
    assert Path("files1/_ok.png").exists() and not Path("files2/_ok.png").exists()
    inlay("pack", "files2/inlay.json", "-o", "again")
    Atlas("again").assert_holds({name: art.solid(NAMES.index(name) + 1, 2) for name in names})

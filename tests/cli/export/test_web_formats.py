"""phaser, pixi, aseprite, css and typescript, read back. Engines draw them in tests/engines."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from art import noise, on_canvas, save, save_all, snapshot
from atlas import Atlas


@pytest.fixture
def sprites(inlay):
    return save_all("art", {name: on_canvas(noise(5, 9, i), 12, 14, i, 2) for i, name in enumerate("abcde")})


def pack_project(inlay, format_name, **project):
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": ["art"], **project}))
    return inlay("pack", "--format", format_name)


def read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def rect(*numbers):
    return dict(zip("xywh", numbers, strict=True))


def test_phaser_has_the_frames_of_json_array_in_one_file(inlay, sprites):
    flags = ["art", "--max-size", 12, "--pivot", "BC"]
    inlay("pack", *flags, "--format", "json-array", "-o", "plain/atlas")
    inlay("pack", *flags, "--format", "phaser")
    plain = Atlas("plain/atlas")
    plain.assert_holds(sprites)
    assert len(plain.data) == 3
    assert [(page["image"], page["size"], page["frames"]) for page in read("atlas.json")["textures"]] == [
        (page["meta"]["image"], page["meta"]["size"], page["frames"]) for page in plain.data
    ]
    assert read("atlas.anims.json") == {"anims": []}


def test_the_first_pixi_page_links_the_others(inlay, sprites):
    inlay("pack", "art", "--format", "pixi", "--max-size", 12)
    atlas = Atlas()
    atlas.assert_holds(sprites)
    links = [page["meta"]["related_multi_packs"] for page in atlas.data]
    assert links == [["atlas-1.json", "atlas-2.json"], [], []]
    inlay("pack", "art", "--format", "pixi")
    assert sorted(path.name for path in Path().glob("atlas*")) == ["atlas.json", "atlas.png"]


@pytest.mark.parametrize("format_name", ["phaser", "aseprite", "css"])
def test_rotation_is_declined_with_a_warning(inlay, sprites, format_name):
    said = inlay("pack", "art", "--format", format_name, "--rotate").stderr
    assert f"{format_name} cannot express rotation" in said


def test_typescript_changes_nothing_for_other_formats(inlay, sprites):
    flags = ["art", "--rotate", "--max-size", "64x8", "--pivot", "C"]
    inlay("pack", *flags, "--format", "pixi", "-o", "alone/")
    assert "warning" not in inlay("pack", *flags, "--format", "typescript,pixi", "-o", "both/").stderr
    both = snapshot("both")
    assert b'  e: "e",\n' in both.pop("atlas.ts")
    assert both == snapshot("alone")


@pytest.mark.parametrize(
    ("format_name", "file", "refused"),
    [
        ("phaser", "__BASE", 'sprite name "__BASE"'),
        ("phaser", "hasOwnProperty", 'sprite name "hasOwnProperty"'),
        ("phaser", "hasOwnProperty_2", 'animation name "hasOwnProperty"'),
        ("pixi", "__proto__", 'sprite name "__proto__"'),
    ],
)
def test_a_name_that_the_engine_cannot_hold(inlay, format_name, file, refused):
    save_all("art", {file: noise(2, 2), "hasOwnProperty_1": noise(2, 2)})
    before = snapshot()
    assert refused in inlay("pack", "art", "--format", format_name, status=4).stderr
    assert snapshot() == before


def test_css_classes_are_distinct(inlay):
    save_all("art", {name: noise(2, 2) for name in ["a b", "a-b", "a/b", "run", "run_1", "run_2"]})
    inlay("pack", "art", "--format", "css", "-o", "ui")
    classes = [line.split()[0] for line in Path("ui.css").read_text().splitlines() if line.startswith(".")]
    assert len({name for name in classes[:3] if re.fullmatch(r"\.ui-a-b_[0-9a-f]{6}", name)}) == 3
    assert classes[3:] == [f".ui-{name}" for name in ["run", "run_1", "run_2", "run_3"]]


@pytest.mark.parametrize("seed", range(6))
def test_aseprite_tags_and_slices_say_what_was_asked(inlay, sprites, seed):
    chance = random.Random(seed)
    animations = {}
    for name in "pqrs":
        frames = chance.choice([list("bcd"), chance.choices("abcde", k=chance.randint(1, 4))])
        animations[name] = {"frames": frames, "durations": chance.choices([40, 70], k=len(frames))}
    boxes = {name: [1, 2, chance.randint(3, 4), 5] for name in chance.sample("abcde", 3)}
    rules = [{"match": name, "boxes": {"hit": box}} for name, box in boxes.items()]
    pack_project(inlay, "aseprite", animations=animations, rules=rules)

    data = read("atlas.json")
    assert [entry["filename"] for entry in data["frames"][:5]] == list("abcde")
    assert [tag["name"] for tag in data["meta"]["frameTags"]] == list(animations)
    for tag in data["meta"]["frameTags"]:
        entries = data["frames"][tag["from"] : tag["to"] + 1]
        played = {"frames": [e["filename"] for e in entries], "durations": [e["duration"] for e in entries]}
        assert played == animations[tag["name"]]
    [hit] = data["meta"]["slices"]
    none = [0, 0, 0, 0]
    for index, entry in enumerate(data["frames"]):
        so_far = [rect(*none)] + [key["bounds"] for key in hit["keys"] if key["frame"] <= index]
        assert so_far[-1] == rect(*boxes.get(entry["filename"], none))
        assert entry["frame"] == data["frames"]["abcde".index(entry["filename"])]["frame"]


def test_aseprite_playback_pivots_points_and_nine_slices(inlay, sprites):
    rules = [
        {"match": "*", "pivot": "3px,14px"},
        {"match": "e", "slice": [1, 2, 3, 4], "points": {"hand": [6.6, 2]}},
    ]
    animations = {
        "once": {"frames": ["a", "b"], "loop": False},
        "swing": {"frames": ["c", "d"], "loop": False, "direction": "pingpong-reverse"},
    }
    pack_project(inlay, "aseprite", rules=rules, animations=animations)
    Atlas().assert_holds(sprites)
    meta = read("atlas.json")["meta"]
    assert [(tag["direction"], tag["repeat"]) for tag in meta["frameTags"]] == [
        ("forward", "1"),
        ("pingpong_reverse", "2"),
    ]
    assert {each["name"]: each["keys"] for each in meta["slices"]} == {
        "pivot": [{"frame": 0, "bounds": rect(0, 0, 12, 14), "pivot": {"x": 3, "y": 14}}],
        "e": [{"frame": 4, "bounds": rect(0, 0, 12, 14), "center": rect(1, 2, 8, 8)}],
        "hand": [{"frame": 4, "bounds": rect(7, 2, 1, 1), "pivot": {"x": 0, "y": 0}}],
    }


def shape(value, path=""):
    """Each key's path with the type of its value."""
    if isinstance(value, dict):
        return {part for key, member in value.items() for part in shape(member, f"{path}.{key}")}
    if isinstance(value, list):
        return {part for item in value for part in shape(item, path)}
    return {(path, type(value))}


@pytest.mark.parametrize(
    ("format_name", "real", "optional"),
    [
        ("aseprite", "aseprite-json/array/player.json", ".meta.layers"),
        ("phaser", "phaser-multiatlas/data-only/player.json", (".meta.smartupdate", ".textures.scale")),
    ],
)
def test_the_keys_of_a_real_file_are_all_there(inlay, sprites, test_data, format_name, real, optional):
    pack_project(inlay, format_name, pivot="C", animations={"once": {"frames": ["a", "b"], "loop": False}})
    missing = shape(read(test_data / "corpus/atlases" / real)) - shape(read("atlas.json"))
    assert [part for part in missing if not part[0].startswith(optional)] == []


@pytest.mark.parametrize("format_name", ["phaser", "pixi", "aseprite"])
def test_the_independent_checker_agrees(inlay, sprites, test_data, format_name):
    save("art/twin.png", sprites["a"])
    inlay("pack", "art", "--format", format_name, "-o", "out/")
    subprocess.run([sys.executable, test_data / "tools/check_atlas.py", "art", "out"], check=True)

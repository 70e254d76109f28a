"""Reading atlases: `inlay unpack`, and an atlas as an input to `inlay pack`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from art import load, noise, on_canvas, save, save_all, snapshot
from atlas import Atlas
from sample_files import PAGE, TILE, make_project, sample

HERO = on_canvas(np.rot90(PAGE[2:8, 12:16]), 16, 12, 3, 2)
PIVOT = {"x": 0.25, "y": 1}
BORDERS = {"left": 1, "top": 2, "right": 3, "bottom": 4}
HIT = {"hit": {"x": 1, "y": 2, "w": 3, "h": 4}}
HAND = {"hand": {"x": 1, "y": 2}}

# For each sample: its names' extension, and the logic data of its two sprites.
EXPECTED = {
    "hash.json": (
        ".png",
        {"pivot": PIVOT, "points": HAND, "boxes": HIT, "data": {"hp": 3}},
        {"borders": BORDERS},
    ),
    "multiatlas.json": (".png", {"pivot": PIVOT}, {"borders": BORDERS}),
    "aseprite.json": ("", {"pivot": PIVOT, "boxes": HIT}, {"borders": BORDERS, "boxes": HIT}),
    "old.atlas": ("", {}, {"borders": BORDERS, "content": {"left": 1, "top": 0, "right": 3, "bottom": 1}}),
    "new.atlas": ("", {"pivot": PIVOT, "points": HAND}, {"borders": BORDERS}),
    "format2.plist": (".png", {}, {}),
    "format3.plist": (".png", {"pivot": PIVOT}, {}),
    "starling.xml": ("", {"pivot": PIVOT}, {}),
    "defold.tpinfo": ("", {"pivot": PIVOT}, {}),
}
LOGIC_KEYS = ["pivot", "borders", "content", "points", "boxes", "data"]


def write_atlas(frames, page=PAGE, path="old.json", **more):
    """Each frame is a rectangle, or a whole entry."""
    entries = [
        {
            "filename": name,
            **(frame if isinstance(frame, dict) else {"frame": dict(zip("xywh", frame, strict=True))}),
        }
        for name, frame in (frames.items() if isinstance(frames, dict) else frames)
    ]
    Path(path).write_text(json.dumps({"frames": entries, "meta": {"image": "page.png"}, **more}))
    save("page.png", page)
    return path


def logic(frame):
    return {key: frame[key] for key in LOGIC_KEYS if key in frame}


def both_ways(inlay, *data):
    """The atlas as json-hash: packed at once, and by way of an unpacked project."""
    inlay("pack", *data, "-o", "direct/", "--effort", "fast")
    inlay("unpack", *data, "-o", "out")
    inlay("pack", "out/inlay.json", "-o", "again/", "--format", "json-hash", "--effort", "fast")
    return Atlas("direct/atlas"), Atlas("again/atlas")


def visible(pixels):
    return pixels * (pixels[..., 3:] > 0)


@pytest.mark.parametrize("name", EXPECTED)
def test_each_format_gives_its_sprites_names_and_logic_data(inlay, name):
    extension, *expected = EXPECTED[name]
    sprites = {f"héro{extension}": HERO, f"tile{extension}": TILE}
    for atlas in both_ways(inlay, sample(name)):
        atlas.assert_holds(sprites)
        assert [logic(atlas.frames[sprite]) for sprite in sprites] == expected
    assert set(snapshot("out")) == {"héro.png", "tile.png", "inlay.json"}
    assert np.array_equal(load("out/héro.png"), HERO) and np.array_equal(load("out/tile.png"), TILE)


@pytest.mark.parametrize("name", ["hash.json", "new.atlas", "starling.xml", "defold.tpinfo"])
@pytest.mark.parametrize("encoding, ending", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_either_encoding_and_any_line_ending(inlay, name, encoding, ending):
    Path(name).write_bytes(Path(sample(name)).read_text("utf-8").replace("\n", ending).encode(encoding))
    inlay("unpack", name, "-o", "out")
    assert np.array_equal(load("out/héro.png"), HERO) and np.array_equal(load("out/tile.png"), TILE)


def test_aseprite_tags_become_animations(inlay):
    for atlas in both_ways(inlay, sample("aseprite.json")):
        assert atlas.animations == {"both": ["tile", "héro"], "both_2": ["tile"]}
        assert atlas.playback["both"] == {
            "loop": False,
            "direction": "forward",
            "durations": [50, 70],
            "unrolledFrom": {"frameCount": 2, "direction": "pingpong-reverse", "repeat": 1},
        }
        assert atlas.playback["both_2"] == {"loop": True, "direction": "forward", "durations": [50]}


def test_spine_turns_and_premultiplied_alpha(inlay):
    page = np.array([[[100, 50, 0, 128], [1, 2, 3, 255]], [[4, 5, 6, 255], [7, 8, 9, 255]]], np.uint8)
    save("p.png", page)
    regions = "".join(f"r{degrees}\nbounds:0,0,2,2\nrotate:{degrees}\n" for degrees in (0, 90, 180, 270))
    Path("p.atlas").write_text(f"p.png\npma:true\n{regions}")
    assert "premultiplied" in inlay("unpack", "p.atlas").stderr
    page[0, 0] = [199, 100, 0, 128]
    for turns in range(4):
        assert np.array_equal(load(f"p/r{90 * turns}.png"), np.rot90(page, -turns))


@pytest.mark.parametrize("origin", [(3, 2), (0, 0)], ids=["from the source", "from the trimmed corner"])
def test_a_mesh_leaves_out_its_neighbours(inlay, origin):
    corners = [(0, 0), (8, 0), (0, 4)]
    entry = {
        "frame": {"x": 10, "y": 20, "w": 8, "h": 4},
        "spriteSourceSize": {"x": 3, "y": 2, "w": 8, "h": 4},
        "sourceSize": {"w": 16, "h": 12},
        "vertices": [[x + origin[0], y + origin[1]] for x, y in corners],
        "verticesUV": [[x + 10, y + 20] for x, y in corners],
        "triangles": [[0, 1, 2]],
    }
    inlay("unpack", write_atlas({"a": entry}), "-o", "out")
    y, x = np.mgrid[:4, :8] + 0.5
    assert np.array_equal(
        load("out/a.png"), on_canvas(PAGE[20:24, 10:18] * (x + 2 * y < 8)[..., None], 16, 12, 3, 2)
    )


def test_aliases_blank_frames_and_pixels_that_stick_out(inlay):
    inlay(
        "unpack", sample("format3.plist", "<array/>", "<array><string>twin.png</string></array>"), "-o", "a"
    )
    assert np.array_equal(load("a/twin.png"), HERO)
    inlay("unpack", sample("starling.xml", 'width="4" height="6"', 'width="0" height="0"'), "-o", "b")
    assert np.array_equal(load("b/héro.png"), HERO * 0)
    assert (
        "stick out" in inlay("unpack", sample("starling.xml", 'frameX="-3"', 'frameX="2"'), "-o", "c").stderr
    )
    assert np.array_equal(load("c/héro.png"), on_canvas(HERO[2:6, 5:9], 16, 12, 0, 2))


EVERYTHING = ["pivot", "borders", "content", "points", "boxes", "animations"]
CARRIED = {
    **dict.fromkeys(["json-hash", "json-array", "phaser", "pixi", "aseprite", "libgdx"], EVERYTHING),
    "spine": ["borders", "content"],
    "cocos2d": ["pivot"],
    "starling": ["pivot"],
    "sheet-pack": [],
    "baker": [],
    "logicatlas": [],
}


@pytest.mark.parametrize("name", CARRIED)
def test_our_own_formats_come_back(inlay, name):
    sprites = make_project()
    has_pages = name not in ("aseprite", "sheet-pack", "baker", "logicatlas")
    inlay("pack", "source.json", "-o", "plain/", "--effort", "fast")
    flags = ["--rotate", "--effort", "fast", *["--max-size", "64x48"] * has_pages]
    made = inlay.json("pack", "source.json", "-o", "made/50% #1", "--format", name, *flags)["data"]
    assert (len(made["pages"]) > 1) == has_pages
    original = Atlas("plain/atlas")
    for atlas in both_ways(inlay, *(path for path in made["files"] if not path.endswith(".png"))):
        atlas.assert_holds(sprites)
        for sprite, frame in original.frames.items():
            for key in set(frame) & set(CARRIED[name]):
                assert atlas.frames[sprite][key] == frame[key], (sprite, key)
        if "animations" in CARRIED[name]:
            assert (atlas.animations, atlas.playback) == (original.animations, original.playback)
    assert json.loads(Path("out/inlay.json").read_text("utf-8"))["format"] == [
        "pixi" if name == "json-hash" else name
    ]  # its pages are linked in the same way


def test_diced_sprites_come_back(inlay):
    sprites = make_project()
    inlay("pack", "art", "--shape", "dice", "--effort", "fast")
    for atlas in both_ways(inlay, "atlas.json"):
        atlas.assert_holds(sprites)


def test_linked_files_are_read_unasked(inlay):
    sprites = make_project()
    for name, first in ("pixi", "atlas.json"), ("phaser", "atlas.json"), ("starling", "atlas.xml"):
        inlay("pack", "source.json", "-o", f"{name}/", "--format", name, "--max-size", "64x48")
        result = inlay.json("unpack", f"{name}/{first}", "-o", f"{name}-out")["data"]
        if name == "starling":
            assert "further page" in str(result["messages"])
        else:
            assert (result["sprites"], result["animations"]) == (len(sprites), 1)


def test_names_stay_in_the_folder_and_come_back(inlay):
    names = [
        "../up",
        "/root",
        "a/../../b",
        "C:/x",
        "..",
        "con",
        "Same",
        "same",
        "same.png",
        "x.9.png",
        ".hidden",
    ]
    names += ["v1.0/a", "q?*[1]", "$1 (a)", "photo.jpg", "long" * 100, "d/" * 50 + "e", "inlay.json"]
    write_atlas({name: (index, 0, 2, 3) for index, name in enumerate(names)})
    before = snapshot()
    inlay("unpack", "old.json", "-o", "deep/out")
    assert {path for path in snapshot() if not path.startswith("deep/out")} == {*before, "deep"}
    inlay("pack", "deep/out/inlay.json", "-o", "again/")
    Atlas("again/atlas").assert_holds({name: PAGE[:3, index : index + 2] for index, name in enumerate(names)})


def test_a_name_that_cannot_come_back_is_reported(inlay):
    result = inlay("unpack", write_atlas({"..\\a": (0, 0, 2, 2)}), "-o", "out")
    assert "cannot be kept" in result.stderr and Path("out/__/a.png").exists()


def test_repeated_names(inlay):
    write_atlas([("a", (0, 0, 2, 2)), ("a", (0, 0, 2, 2)), ("a", (4, 0, 2, 2))])
    assert '"a_2"' in inlay("unpack", "old.json", "-o", "out").stderr
    assert set(snapshot("out")) == {"a.png", "a_2.png", "inlay.json"}
    shutil.copy("old.json", "other.json")
    assert "and so has old.json" in inlay("pack", "old.json", "other.json", status=4).stderr


def test_nothing_is_overwritten_unasked(inlay):
    inlay("unpack", sample("hash.json"), "-o", "out")
    inlay("unpack", "hash.json", "-o", "out")
    Path("out/héro.png").unlink()
    save("out/tile.png", noise(3, 3))
    before = snapshot()
    assert "--force" in inlay("unpack", "hash.json", "-o", "out", status=6).stderr
    assert snapshot() == before
    inlay("unpack", "hash.json", "-o", "out", "--force")
    assert np.array_equal(load("out/tile.png"), TILE)


def test_even_force_spares_the_atlas_and_follows_no_link(inlay):
    write_atlas({"page": (0, 0, 2, 2), "sub/a": (2, 0, 2, 2)})
    for folder in "elsewhere", "one", "two":
        Path(folder).mkdir()
    Path("one/sub").symlink_to("../elsewhere")
    Path("two/page.png").symlink_to("../elsewhere/new.png")
    before = snapshot()
    for folder, cause in (".", "part of the atlas"), ("one", "link"), ("two", "link"):
        assert cause in inlay("unpack", "old.json", "-o", folder, "--force", status=6).stderr
        assert snapshot() == before


def test_the_old_page_is_no_sprite_of_a_project_beside_it(inlay):
    inlay("unpack", sample("starling.xml"), "-o", ".")
    assert inlay.json("pack")["data"]["sprites"] == 2


def test_packing_spares_the_atlas_that_it_reads(inlay):
    make_project()
    inlay("pack", "source.json", "--format", "libgdx", "--max-size", "64x48")
    before = snapshot()
    assert "overwrite" in inlay("pack", "atlas.atlas", "--max-size", "64x48", status=2).stderr
    inlay("pack", "atlas.atlas", "-o", "atlas-{n}")
    assert snapshot().items() >= before.items()


def test_rules_and_other_inputs_join_an_atlas(inlay):
    save("more/new.png", TILE)
    project = {"input": [sample("hash.json"), "more"], "rules": [{"match": "héro", "pivot": "TL"}]}
    Path("inlay.json").write_text(json.dumps(project))
    inlay("pack")
    Atlas().assert_holds({"héro.png": HERO, "tile.png": TILE, "new": TILE})
    assert Atlas().frames["héro.png"]["pivot"] == {"x": 0, "y": 0}


ENTITY = '<!DOCTYPE TextureAtlas [<!ENTITY a "b">]><TextureAtlas '
FAULTS = [
    ("hash.json", '"w":32,"h":32', '"w":64,"h":64', "page of 64x64"),
    ("hash.json", '"x":12', '"x":30', "lies outside"),
    ("hash.json", '"x":12', '"x":1.5', "whole numbers"),
    ("hash.json", '"frame": {"x":12,', '"frame": {', '"x" is missing'),
    ("hash.json", '"w":16,"h":12', '"w":40000,"h":12', "limit of 32768"),
    ("hash.json", '"w":16,"h":12', '"w":-16,"h":12', "negative"),
    ("hash.json", "[0,2,3]", "[0,2,4]", "triangle"),
    ("hash.json", '"1"}}', '"1"', "ends too soon"),
    ("hash.json", '"frames"', '"things"', "not an atlas"),
    ("hash.json", '"frames"', '"plist": {"dict": [{}]}, "things"', "not an atlas"),
    ("new.atlas", "bounds:12,2,6,4", "bounds:12,2,6", "4 numbers"),
    ("new.atlas", "rotate:270", "rotate:45", "45 degrees"),
    ("old.atlas", "  size: 6, 4\n", "", '"size" is missing'),
    ("format3.plist", "<integer>3", "<integer>4", "format 4"),
    ("format2.plist", "<plist", "bplist00", "binary plist"),
    ("format3.plist", "&#233;", "&eacute;", "entities"),
    ("starling.xml", "<TextureAtlas ", ENTITY, "entities"),
    ("starling.xml", "</TextureAtlas>", "", "XML is damaged"),
    ("starling.xml", "</TextureAtlas>", "<a>" * 70, "limit of 64"),
    ("defold.tpinfo", "8 } } }", "8 }", "ends too soon"),
    ("game.tps", "", "", "inlay init"),
]


@pytest.mark.parametrize("name, old, new, cause", FAULTS, ids=[fault[3] for fault in FAULTS])
def test_damage_is_named_and_nothing_is_written(inlay, name, old, new, cause):
    message = inlay("unpack", sample(name, old, new), "-o", "out", status=4).stderr
    assert name in message and cause in message and not Path("out").exists()


def test_sprites_past_the_limit_together_are_refused_at_once(inlay):
    huge = {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "sourceSize": {"w": 16000, "h": 16000}}
    write_atlas({str(index): huge for index in range(20)})
    assert "pixels in all" in inlay("unpack", "old.json", status=4).stderr


def test_many_keys_may_not_share_a_large_value(inlay):
    shared = "<key>a</key><key>b</key><array>" + "<true/>" * 3000 + "</array><key>frames</key>"
    plist = sample("format2.plist", "<key>frames</key>", shared)
    assert "share one large value" in inlay("unpack", plist, status=4).stderr


def test_a_repeated_point_still_gives_a_project_that_packs(inlay):
    points = {"p": {"x": 1, "y": 1}, "q": {"x": 2, "y": 2}, "again": {"x": 3, "y": 3}}
    write_atlas({"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "points": points}})
    Path("old.json").write_text(Path("old.json").read_text().replace("again", "p"))
    assert 'a point of "a" is left out' in inlay("unpack", "old.json", "-o", "out").stderr
    inlay("pack", "out/inlay.json", "-o", "atlas")
    assert Atlas().frames["a"]["points"] == {"p": points["again"], "q": points["q"]}


def test_finding_the_image(inlay):
    inlay("unpack", sample("starling.xml", "page.png", "C:\\Users\\art\\page.png"), "-o", "a")
    Path("page.png").rename("starling.png")
    assert "is read instead" in inlay("unpack", "starling.xml", "-o", "b").stderr
    assert snapshot("a") == snapshot("b")
    Path("starling.png").unlink()
    assert "page.png is missing" in inlay("pack", "starling.xml", status=3).stderr


def test_every_public_atlas_with_its_image_unpacks_and_packs_again(inlay, test_data):
    kinds = {".json", ".atlas", ".pack", ".plist", ".xml", ".tpinfo"}
    paths = sorted(path for path in (test_data / "corpus/atlases").rglob("*") if path.suffix in kinds)
    assert len(paths) > 30
    for path in paths:
        if path.parent.name == "data-only":
            assert "is missing" in inlay("unpack", path, status=3).stderr
            continue
        count = inlay.json("unpack", path, "-o", "out")["data"]["sprites"]
        assert inlay.json("pack", "out/inlay.json", "--effort", "fast")["data"]["sprites"] == count
        shutil.rmtree("out")


ORIGINALS = {
    "atlases/cocos2d-plist/format3/Sprite.plist": "atlases/cocos2d-plist/format3/Sprite",
    "atlases/json-array/unpacker-example/Sprite.json": "atlases/json-array/unpacker-example/Sprite",
    "atlases/phaser-multiatlas/free-tex-packer/robot-?.json": "sprites/char-toon-hd/robot",
    "atlases/tps/defold/anim_trim/anim_trim.tpinfo": "atlases/tps/defold/anim_trim/anims",
    "atlases/tps/defold/basic/basic.tpinfo": "atlases/tps/defold/basic/original",
    "atlases/tps/defold/rotate/rotate.tpinfo": "atlases/tps/defold/rotate",
}


@pytest.mark.parametrize("data", ORIGINALS)
def test_public_atlases_give_back_the_sprites_that_went_in(inlay, test_data, data):
    inlay("unpack", *(test_data / "corpus").glob(data), "-o", "out")
    for path in Path("out").rglob("*.png"):
        original = test_data / "corpus" / ORIGINALS[data] / path.relative_to("out")
        assert np.array_equal(load(path), visible(load(original))), path


def test_the_project_leaves_out_just_the_pages_in_its_folder(inlay):
    save_all("in", {"ui/a1": noise(4, 4), "ui/a[1]": noise(5, 4, 1)})
    inlay("pack", "in", "-o", "a[1]")
    inlay("unpack", "a[1].json", "-o", "out")
    for name in ["a[1].json", "a[1].png"]:
        Path(name).rename(Path("out", name))
    inlay("unpack", "out/a[1].json", "-o", "out", "--force")
    assert inlay.json("pack", "out/inlay.json", "-o", "again")["data"]["sprites"] == 2
    inlay("diff", "out/a[1].json", "again.json")


@pytest.mark.parametrize("format", ["json-array", "aseprite", "logicatlas", "baker", "sheet-pack"])
def test_premultiplied_pages_say_so(inlay, format):
    save_all("in", {"a": np.full((2, 2, 4), (255, 0, 0, 128), np.uint8)})
    inlay("pack", "in", "--format", format, "--premultiply")
    inlay("unpack", "atlas.json", "-o", "out")
    assert load("out/a.png")[0, 0].tolist() == [255, 0, 0, 128]

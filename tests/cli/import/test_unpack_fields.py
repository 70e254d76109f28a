"""Other tools' atlases: each field that their engines act on is honoured, or named."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from art import load, noise, on_canvas, save
from atlas import Atlas

PAGE = noise(64, 64)


@pytest.fixture(autouse=True)
def page(inlay):
    save("page.png", PAGE)


def unpack(inlay, name, text):
    """The project, and what was said."""
    Path(name).write_text(text if isinstance(text, str) else json.dumps(text), "utf-8")
    said = inlay("unpack", name, "-o", "out", "--force").stderr
    return json.loads(Path("out/inlay.json").read_text("utf-8")), said


def box(*numbers):
    return dict(zip("xywh"[-len(numbers) :], numbers, strict=True))


def sheet(names, tags=(), slices=(), places=None, sort=False):
    """Aseprite's hash. Each frame lasts 10 ms more than the one before."""
    frames = {
        name: {"frame": box(place % 32 * 2, place // 32 * 2, 2, 2), "duration": 10 * (index + 1)}
        for index, (name, place) in enumerate(zip(names, places or range(len(names)), strict=True))
    }
    tags = [{"name": name, "from": first, "to": last} for name, first, last in tags]
    meta = {"image": "page.png", "frameTags": tags, "slices": list(slices)}
    return json.dumps({"frames": frames, "meta": meta}, sort_keys=sort)


def frames_of(project):
    return {name: animation["frames"] for name, animation in project.get("animations", {}).items()}


def numbered(pattern, *counts):
    return [pattern.format(number) for number in range(*counts)]


@pytest.mark.parametrize(("stated", "source"), [((3, 3, 2, 2), 8), ((0, 0, 2, 2), 2)])
def test_inner_padding(inlay, stated, source):
    entry = {"frame": box(10, 20, 4, 4), "trimmed": source > 2, "spriteSourceSize": box(*stated)}
    entry |= {"sourceSize": box(source, source), "duration": 100}
    assert "warning" not in unpack(inlay, "page.json", {"frames": {"a": entry}})[1]
    assert np.array_equal(load("out/a.png"), on_canvas(PAGE[21:23, 11:13], source, source, *stated[:2]))


def test_a_cell_of_an_aseprite_grid(inlay):
    entry = {"frame": box(0, 0, 4, 4), "trimmed": True, "spriteSourceSize": box(8, 4, 4, 4)}
    unpack(inlay, "page.json", {"frames": {"a": entry | {"sourceSize": box(4, 4), "duration": 100}}})
    assert np.array_equal(load("out/a.png"), PAGE[:4, :4])


def test_what_is_not_trimmed_has_the_size_of_its_frame(inlay):
    entry = {"frame": box(0, 0, 4, 4), "trimmed": False, "spriteSourceSize": box(2, 2, 4, 4)}
    unpack(inlay, "page.json", {"frames": {"a": entry | {"sourceSize": box(9, 9)}}})
    assert np.array_equal(load("out/a.png"), PAGE[:4, :4])


CAT, DOG = numbered("cat {}", 2), numbered("dog {}", 2)
LONG_CAT, LONG_DOG = numbered("cat {}.ase", 4), numbered("dog {}.ase", 4)
TAGS = {
    "two files": (CAT + DOG, [("sit", 0, 1), ("bark", 0, 1)], {"sit": CAT, "bark": DOG}),
    "two tags in each": (
        LONG_DOG + LONG_CAT,
        [("a", 0, 1), ("b", 2, 3), ("c", 0, 0), ("d", 1, 3)],
        {"a": LONG_DOG[:2], "b": LONG_DOG[2:], "c": LONG_CAT[:1], "d": LONG_CAT[1:]},
    ),
    "one file is long enough": (CAT + numbered("dog {}", 3), [("run", 1, 2)], {"run": ["dog 1", "dog 2"]}),
    "the title in the tag": (CAT + DOG, [("dog_run", 0, 1)], {"dog_run": DOG}),
    "layers": (
        numbered("a (body) {}.ase", 3) + numbered("a (hat) {}.ase", 3),
        [("run", 1, 2)],
        {f"run ({layer})": numbered(f"a ({layer}) {{}}.ase", 1, 3) for layer in ["body", "hat"]},
    ),
    "split tags": (
        numbered("a #run {}.ase", 2) + numbered("a #run left {}.ase", 2),
        [("run", 3, 4), ("run left", 7, 8)],
        {"run": numbered("a #run {}.ase", 2), "run left": numbered("a #run left {}.ase", 2)},
    ),
    "named after tags": (
        ["x_0", "x_1", "y_0", "y_1"],
        [("all", 0, 3), ("x", 0, 1), ("y", 2, 3)],
        {"all": ["x_0", "x_1", "y_0", "y_1"], "x": ["x_0", "x_1"], "y": ["y_0", "y_1"]},
    ),
    "empty frames left out": (
        ["1", "2", "4", "5"],
        [("a", 0, 2), ("b", 3, 5)],
        {"a": ["1", "2"], "b": ["4", "5"]},
    ),
    "counted from 1": (["f1", "f2", "f3"], [("a", 0, 1), ("b", 2, 2)], {"a": ["f1", "f2"], "b": ["f3"]}),
    "no numbers": (["z", "y", "x"], [("a", 1, 2)], {"a": ["y", "x"]}),
    "no tags": (CAT + DOG, [], {"cat": CAT, "dog": DOG}),
}


@pytest.mark.parametrize(("names", "tags", "expected"), TAGS.values(), ids=TAGS)
def test_a_tag_gets_the_frames_of_its_own_file(inlay, names, tags, expected):
    project, said = unpack(inlay, "a.json", sheet(names, tags))
    assert "warning" not in said
    stem = {name.removesuffix(".ase"): name for name in names} | {name: name for name in names}
    assert {tag: [stem[name] for name in found] for tag, found in frames_of(project).items()} == expected


def test_a_tag_that_could_be_of_either_file_is_named(inlay):
    project, said = unpack(inlay, "a.json", sheet(CAT + DOG, [("run", 0, 1)]))
    assert not frames_of(project) and '"run" is left out' in said and "--tagname-format" in said


@pytest.mark.parametrize("is_packed", [False, True])
def test_sorted_keys(inlay, is_packed):
    places = random.Random(1).sample(range(24), 24) if is_packed else None
    project, _ = unpack(
        inlay, "a.json", sheet(numbered("a {}", 24), [("t", 13, 14)], places=places, sort=True)
    )
    assert project["animations"] == {"t": {"frames": ["a 13", "a 14"], "durations": [140, 150]}}


def test_sorted_keys_of_two_files(inlay):
    tags = [("bark", 0, 1), ("sit", 0, 1)]
    assert frames_of(unpack(inlay, "a.json", sheet(DOG + CAT, tags, sort=True))[0]) == {
        "bark": DOG,
        "sit": CAT,
    }
    project, said = unpack(inlay, "a.json", sheet(DOG + CAT, tags, places=[3, 0, 1, 2], sort=True))
    assert not frames_of(project) and "keys were sorted" in said


@pytest.mark.parametrize("seed", range(20))
def test_no_tag_gets_frames_of_another_file(inlay, seed):
    chance = random.Random(seed)
    names, tags, truth = [], [], {}
    for title in chance.sample(["ant", "bee", "cow", "doe"], chance.randint(1, 4)):
        own = numbered(f"{title} {{}}", chance.randint(2, 13))
        names += own
        starts = sorted(chance.sample(range(len(own)), chance.randint(0, 2)))
        for first in starts:
            tags.append((f"t{len(tags)}", first, chance.randrange(first, len(own))))
            truth[tags[-1][0]] = own[first : tags[-1][2] + 1]
    project, said = unpack(inlay, "a.json", sheet(names, tags, sort=seed % 2))
    for tag, frames in truth.items():
        assert frames_of(project).get(tag) == frames or f'"{tag}" is left out' in said


def test_each_file_has_its_own_slices(inlay):
    slices = [{"name": "hit", "keys": [{"frame": 1, "bounds": box(x, 0, 1, 1)}]} for x in (0, 1)]
    project, said = unpack(inlay, "a.json", sheet(CAT + DOG, slices=[*slices, slices[0] | {"name": "odd"}]))
    boxes = {rule["match"]: rule["boxes"] for rule in project["rules"]}
    assert boxes == {"cat 1": {"hit": [0, 0, 1, 1]}, "dog 1": {"hit": [1, 0, 1, 1]}}
    assert 'slice "odd" is left out' in said


def test_a_public_sheet_plays_as_its_aseprite_file(inlay, test_data):
    def played(path):
        inlay("pack", path, "--effort", "fast")
        data = json.loads(Path("atlas.json").read_text())
        return {
            name.replace("~", "_").split("/")[-1]: (len(frames), data["playback"][name])
            for name, frames in data["animations"].items()
        }

    folder = test_data / "corpus/atlases/aseprite-json/array"
    assert played(folder / "player.json") == played(folder / "player.ase")


def sparrow(*frames):
    elements = "".join(f'<SubTexture x="2" y="4" width="6" height="4" {frame}/>\n' for frame in frames)
    return f'<TextureAtlas imagePath="page.png">\n<!-- it\'s <b> & "more -->\n{elements}</TextureAtlas>'


BLOCK = PAGE[4:8, 2:8]


def test_bare_characters_in_names(inlay):
    Path("a.xml").write_text(sparrow('name="R&D; a & b"', 'name="&amp;&#233;&#x41;&#;"', "name='<\"3>'"))
    inlay("pack", "a.xml")
    assert set(json.loads(Path("atlas.json").read_text("utf-8"))["frames"]) == {
        "R&D; a & b",
        "&éA&#;",
        '<"3>',
    }


@pytest.mark.parametrize("seed", range(24))
def test_turns_flips_and_overhang(inlay, seed):
    chance = random.Random(seed)
    turned, flip_x, flip_y = (bool(seed & bit) for bit in (1, 2, 4))
    x, y, w, h = chance.randint(-5, 5), chance.randint(-5, 5), chance.randint(3, 12), chance.randint(3, 12)
    flags = f'rotated="{turned}" flipX="{flip_x}" flipY="{flip_y}"'.replace("True", "true")
    frame = f'name="a" frameX="{-x}" frameY="{-y}" frameWidth="{w}" frameHeight="{h}" {flags}'
    _, said = unpack(inlay, "a.xml", sparrow(frame))
    drawn = on_canvas(np.rot90(BLOCK, turned), 30, 30, 10 + x, 10 + y)[10 : 10 + h, 10 : 10 + w]
    assert np.array_equal(load("out/a.png"), drawn[:: -1 if flip_y else 1, :: -1 if flip_x else 1])
    assert ("cut off" in said) == (np.count_nonzero(drawn[..., 3]) < np.count_nonzero(BLOCK[..., 3]))


def test_a_clear_overhang_is_no_loss(inlay):
    save("page.png", on_canvas(noise(5, 4), 16, 16, 2, 4))
    _, said = unpack(inlay, "a.xml", sparrow('name="a" frameX="0" frameY="0" frameWidth="5" frameHeight="4"'))
    assert "warning" not in said and np.array_equal(load("out/a.png"), noise(5, 4))


def test_the_first_frame_lends_its_pivot(inlay):
    frames = [
        'name="go0000" pivotX="3" pivotY="1"',
        'name="go0001"',
        'name="go up0000" pivotX="6" pivotY="2"',
    ]
    unpack(inlay, "a.xml", sparrow(*frames, 'name="go up0001" pivotX="0" pivotY="0"', 'name="stop0000"'))
    inlay("pack", "a.xml")
    found = json.loads(Path("atlas.json").read_text())["frames"]
    first, second = {"x": 0.5, "y": 0.25}, {"x": 1, "y": 0.5}
    pivots = [found[name].get("pivot") for name in ["go0000", "go0001", "go up0000", "go up0001", "stop0000"]]
    assert pivots == [first, first, second, second, None]


def test_generic_xml(inlay):
    sprite = '<sprite n="a" x="2" y="4" w="6" h="4" r="y" oX="1" oY="2" oW="8" oH="10" pX="0.5" pY="1"/>'
    project, _ = unpack(inlay, "page.xml", f"<TextureAtlas>{sprite}</TextureAtlas>")
    assert np.array_equal(load("out/a.png"), on_canvas(np.rot90(BLOCK), 8, 10, 1, 2))
    assert project["rules"][0]["pivot"] == [0.5, 1]


def plist(format, **members):
    entry = "".join(f"<key>{key}</key><string>{value}</string>" for key, value in members.items())
    metadata = f"<key>metadata</key><dict><key>format</key><integer>{format}</integer></dict>"
    frames = f"<key>frames</key><dict><key>a</key><dict>{entry}</dict></dict>"
    return f"<plist><dict>{frames}{metadata}</dict></plist>"


@pytest.mark.parametrize(
    "text",
    [
        plist(0, x=2, y=4, width=6, height=4, offsetX=1, offsetY=-1, originalWidth=-10, originalHeight=8),
        plist(1, frame="{{2,4},{6,4}}", offset="{1,-1}", sourceSize="{10,8}", rotated="true"),
        plist(
            3,
            textureRect="{{2,4},{9,9}}",
            spriteSize="{6,4}",
            spriteOffset="{1,-1}",
            spriteSourceSize="{10,8}",
        ),
    ],
    ids=["0", "1 has no turns", "3 goes by spriteSize"],
)
def test_plist_formats(inlay, text):
    unpack(inlay, "page.plist", text)
    assert np.array_equal(load("out/a.png"), on_canvas(BLOCK, 10, 8, 3, 3))


def test_a_tag_keeps_its_repeat_count(inlay):
    text = sheet(CAT, [("sit", 0, 1)]).replace('"to": 1', '"to": 1, "repeat": "3"')
    assert unpack(inlay, "a.json", text)[0]["animations"]["sit"]["repeat"] == 3


def test_phaser_animations(inlay):
    def steps(*keys):
        return [{"key": key, "frame": "a"} for key in keys]

    animations = [
        {"key": "go", "frames": steps("g", "g"), "frameRate": 5, "repeat": 2, "repeatDelay": 90, "delay": 0},
        {"key": "mixed", "frames": steps("g", "other"), "repeatDelay": 90},
        {"key": "whole", "frames": "g"},
    ]
    Path("g.anims.json").write_text(json.dumps({"anims": animations, "globalTimeScale": 2}))
    texture = {"image": "page.png", "frames": [{"filename": "a", "frame": box(0, 0, 2, 2)}]}
    project, said = unpack(inlay, "g.json", {"textures": [texture]})
    assert list(project["animations"]) == ["go"]
    assert project["animations"]["go"].items() >= {"fps": 10, "repeat": 3}.items()
    assert (said.count("repeatDelay is 90"), said.count("left out"), said.count("warning")) == (1, 2, 3)


def test_unused_fields_of_libgdx_are_named_once(inlay):
    regions = "".join(f"{name}\nbounds:0,0,2,2\norigin:1,1\n" for name in "ab")
    _, said = unpack(inlay, "a.atlas", f"page.png\nrepeat:x\n{regions}")
    assert "a.atlas:2:1: not carried over: repeat is x" in said and said.count("origin is 1,1") == 1


@pytest.mark.parametrize("format", ["RGBA8888", "RGB888", "RGB565", "RGBA4444", "Alpha"])
def test_the_format_of_a_libgdx_page(inlay, format):
    row = np.uint8([[(9, 8, 7, 255), (200, 100, 50, 128), (1, 2, 3, 0)]])
    save("row.png", row)
    _, said = unpack(inlay, "a.atlas", f"row.png\nformat: {format}\na\nbounds:0,0,3,1\n")
    row[0, 2] = (1, 2, 3, 255) if "A" not in format else 0
    row[0, 1, 3] = 255 if "A" not in format else 128
    assert np.array_equal(load("out/a.png"), row)
    assert (f"not carried over: format is {format}" in said) == ("888" not in format)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_old_libgdx_name_may_hold_a_colon(inlay, ending):
    names = ["mod:door", "plain", "size: big"]
    text = "\npage.png\nformat: RGBA8888\nfilter: Nearest,Nearest\nrepeat: none\n" + "".join(
        f"{name}\n  rotate: false\n  xy: {4 * i}, 0\n  size: 2, 2\n  index: -1\n"
        for i, name in enumerate(names)
    )
    Path("a.atlas").write_bytes(text.replace("\n", ending).encode())
    assert inlay("pack", "a.atlas").stderr == ""
    atlas = Atlas()
    assert list(atlas.frames) == names
    assert np.array_equal(atlas.rebuild("size: big"), PAGE[:2, 8:10])


def test_a_page_that_states_no_filter_is_unfiltered(inlay):
    assert unpack(inlay, "a.atlas", "page.png\na\nbounds:0,0,2,2\n")[0]["filter"] == "nearest"


def test_mip_levels_that_pack_would_drop_are_named(inlay):
    Path("a.atlas").write_text("page.png\nfilter:MipMapLinearLinear,Linear\na\nbounds:0,0,2,2\n")
    assert "Add --mipmaps" in inlay("pack", "a.atlas").stderr
    for flag in ["--mipmaps", "--no-mipmaps"]:
        assert "warning" not in inlay("pack", "a.atlas", "--format", "libgdx", flag).stderr


def test_companions_that_pack_leaves_out_are_named(inlay):
    save("art/a.png", noise(4, 4))
    save("art/a_n.png", noise(4, 4))
    inlay("pack", "art", "-o", "old/game", "--normal-suffix", "_n")
    assert "its normal map game_n.png is left out" in inlay("pack", "old/game.json").stderr


def test_unity_is_told_the_scale_of_the_art(inlay):
    inlay("pack", "page.png", "--format", "unity", "--art-scale", 2, "--scale", "1,0.25")
    assert "spritePixelsToUnits: 200\n" in Path("atlas.png.meta").read_text()
    assert "spritePixelsToUnits: 50\n" in Path("atlas@0.25x.png.meta").read_text()


def stated_scale(path):
    return json.loads(Path(path).read_text())["meta"]["scale"]


@pytest.mark.parametrize(("name", "meta"), [("a.json", {"scale": "2"}), ("a@2x.json", {})])
def test_the_scale_is_carried_over(inlay, name, meta):
    _, said = unpack(
        inlay, name, {"frames": {"a": {"frame": box(0, 0, 4, 4)}}, "meta": {"image": "page.png", **meta}}
    )
    inlay("pack", "out/inlay.json", "-o", "again")
    said += inlay("pack", name, "--scale", "1,0.5").stderr
    assert [stated_scale(f"{each}.json") for each in ["again", "atlas", "atlas@0.5x"]] == ["2", "2", "1"]
    assert "warning" not in said and np.array_equal(load("out/a.png"), PAGE[:4, :4])
    save("more/b.png", BLOCK)
    assert "--art-scale" in inlay("pack", name, "more").stderr
    assert (
        inlay("pack", name, "more", "--art-scale", 1.5).stderr == "" and stated_scale("atlas.json") == "1.5"
    )


@pytest.mark.parametrize("filter", ["Nearest,Nearest", "Linear,Linear"])
def test_the_filter_is_carried_over(inlay, filter):
    unpack(inlay, "a.atlas", f"page.png\nfilter:{filter}\na\nbounds:0,0,2,2\n")
    for source in ["a.atlas", "out/inlay.json"]:
        for format in ["libgdx", "spine"]:
            inlay("pack", source, "-o", f"{format}/new", "--format", format)
            assert f"filter:{filter}" in Path(format, "new.atlas").read_text()


@pytest.mark.parametrize(
    ("format", "flags"),
    [
        *(("libgdx", flags) for flags in ["", "--filter linear", "--mipmaps", "--filter nearest --mipmaps"]),
        *(("spine", flags) for flags in ["", "--mipmaps", "--premultiply", "--filter nearest --art-scale 2"]),
    ],
)
def test_an_unpacked_atlas_is_packed_again_for_the_same_engine_and_sampling(inlay, format, flags):
    save("art/a.png", noise(8, 8))
    inlay("pack", "art", "--format", format, *flags.split())
    text = Path("atlas.atlas").read_text()
    assert unpack(inlay, "atlas.atlas", text)[0]["format"] == [format]
    inlay("pack", "out/inlay.json")
    assert Path("out/packed/atlas.atlas").read_text() == text


@pytest.mark.parametrize("lines", ["filter:Linear,Linear\na\npivot:1,1", "a"])
def test_an_atlas_with_a_pivot_or_no_filter_is_for_libgdx(inlay, lines):
    project, _ = unpack(inlay, "a.atlas", f"page.png\n{lines}\nbounds:0,0,2,2\n")
    assert project["format"] == ["libgdx"]


def test_one_page_of_several_is_not_taken_for_the_whole(inlay):
    for number in range(2):
        Path(f"g-{number}.xml").write_text(sparrow(f'name="s{number}"'))
    assert "g-0.xml looks like" in inlay("pack", "g-1.xml").stderr
    assert "g-0.xml looks like" in inlay("unpack", "g-1.xml", "-o", "one").stderr
    assert inlay("pack", "g-0.xml", "g-1.xml").stderr == ""
    inlay("unpack", "g-0.xml", "g-1.xml", "-o", "out")
    inlay("pack", "out/inlay.json")
    assert Path("out/packed/g-0.xml").exists()

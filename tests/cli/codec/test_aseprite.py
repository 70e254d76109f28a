"""Aseprite files: the public ones against Aseprite's own exports, and small ones written here."""

import json
from pathlib import Path

import aseprite_file as ase
import numpy as np
import pytest
from art import BLUE, CLEAR, GREEN, RED, load, noise, on_canvas, save, solid
from aseprite_art import SIZE, cel, write, write_dots
from atlas import Atlas

# Aseprite made these while it was still wrong about colours whose two lowest channels tie.
OLD_EXPORTS = {"blend_hue", "blend_saturation"}
# Pictures of that fault alone, and of tiles.
NOT_FRAMES = {"blend_saturation_bug", "tileset"}


def dot(x, color=RED):
    return on_canvas(solid(1, 1, color), *SIZE, x, 0)


@pytest.fixture
def pack(inlay):
    def run(*flags, path="a.aseprite"):
        inlay("pack", path, "--effort", "fast", *flags)
        return Atlas()

    return run


def test_frames_match_aseprites_exports(pack, test_data):
    compared = 0
    for path in test_data.glob("corpus/formats/aseprite/**/*.aseprite"):
        atlas = pack(path=path)
        for number, name in enumerate(atlas.frames, 1):
            stem = path.stem if len(atlas.frames) == 1 else f"{path.stem}_{number:02}"
            reference = path.with_name(f"{stem}.png")
            if reference.exists() and stem not in NOT_FRAMES:
                pixels = load(reference)
                errors = np.abs(atlas.rebuild(name).astype(int) - pixels * (pixels[..., 3:] > 0)).max(2)
                assert (errors > 1).mean() < 0.01 if stem in OLD_EXPORTS else not errors.any(), name
                compared += 1
    assert compared >= 38


def test_single_layers_match_their_references(pack, test_data):
    folder = test_data / "corpus/formats/aseprite"
    for file, name, reference in (
        ("layers_and_tags", "Layer 1_2", "single_layer"),
        ("tilemap_multi", "Tilemap 1", "tilemap_multi_map1"),
        ("tilemap_multi", "Tilemap 2", "tilemap_multi_map2"),
    ):
        atlas = pack("--split-layers", "*", "--hidden-layers", path=folder / f"{file}.aseprite")
        pixels = load(folder / f"{reference}.png")
        assert np.array_equal(atlas.rebuild(f"{file}/{name}"), pixels * (pixels[..., 3:] > 0))


def test_tags_become_animations(pack):
    write_dots(5, ase.tags(ase.tag("run", 0, 2, 2), ase.tag("die", 2, 3, 1, 1), ase.tag("run", 4, 9, 3)))
    atlas = pack()
    atlas.assert_holds({f"a_{x}": dot(x) for x in range(5)})
    assert atlas.animations == {"a/run": ["a_0", "a_1", "a_2"], "a/die": ["a_2", "a_3"], "a/run~2": ["a_4"]}
    assert {name: (p["durations"], p["direction"], p["loop"]) for name, p in atlas.playback.items()} == {
        "a/run": ([10, 20, 30], "pingpong", True),
        "a/die": ([30, 40], "reverse", False),
        "a/run~2": ([50], "pingpong-reverse", True),
    }


def test_a_tag_keeps_its_pictures_when_others_are_left_out(pack):
    write_dots(4, ase.tags(ase.tag("draft", 0, 0), ase.tag("walk", 2, 3)))
    for flags, kept in ((["--exclude-tags", "dr*"], (1, 2, 3)), (["--tags", "walk"], (2, 3))):
        atlas = pack(*flags)
        atlas.assert_holds({f"a_{x}": dot(x) for x in kept})
        assert atlas.animations == {"a/walk": ["a_2", "a_3"]}


def test_split_tags_count_from_their_own_start(pack):
    write_dots(3, ase.tags(ase.tag("in", 0, 1), ase.tag("out", 1, 2)))
    atlas = pack("--split-tags", "*")
    atlas.assert_holds({"a/in_0": dot(0), "a/in_1": dot(1), "a/out_0": dot(1), "a/out_1": dot(2)})
    assert atlas.animations == {"a/in": ["a/in_0", "a/in_1"], "a/out": ["a/out_0", "a/out_1"]}
    assert atlas.block("a/in_1") == atlas.block("a/out_0")


def test_blank_and_linked_frames_are_kept(pack):
    write([[ase.layer("l"), cel(0, solid(3, 1), -2)], [], [ase.linked_cel(0, (7, 0), 0)]])
    atlas = pack()
    atlas.assert_holds({"a_0": dot(0), "a_1": solid(*SIZE, CLEAR), "a_2": dot(7)})
    assert atlas.animations == {"a": ["a_0", "a_1", "a_2"]}


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], {"a": [0, 2, 3]}),
        (["--hidden-layers"], {"a": [0, 2, 3, 4, 6]}),
        (["--layers", "gear"], {"a": [2, 3]}),
        (["--layers", "gear/s*", "--layers", "cape"], {"a": [2, 6]}),
        (["--exclude-layers", "{sword,body}"], {"a": [3]}),
        (["--split-layers", "gear"], {"a": [0], "a/gear": [2, 3]}),
        (["--split-layers", "spear"], {"a": [0, 2, 3], "a/gear/spear": [4]}),
        (["--split-layers", "/*"], {"a/body": [0], "a/gear": [2, 3]}),
        (["--split-layers", "*"], {"a/body": [0], "a/gear/sword": [2], "a/gear/.._x": [3]}),
    ],
)
def test_choosing_layers(pack, flags, expected):
    layers = [
        ase.layer("body"),
        ase.layer("gear", ase.GROUP),
        ase.layer("sword", depth=1),
        ase.layer("../x", depth=1),
        ase.layer("spear", depth=1, flags=0),
        ase.layer("old", ase.GROUP, flags=0),
        ase.layer("cape", depth=1),
        ase.layer("photo", flags=ase.VISIBLE | ase.REFERENCE),
    ]
    write([[*layers, *(cel(x, solid(1, 1), x) for x in (0, 2, 3, 4, 6, 7))]])
    pack(*flags).assert_holds({name: sum(map(dot, dots)) for name, dots in expected.items()})


def test_a_choice_that_leaves_nothing_is_told(inlay):
    write_dots(1, path="art/a.ase")
    save("art/b.png", dot(0))
    assert "art/a.ase: it gives no sprite" in inlay("pack", "art", "--layers", "typo").stderr


def test_a_cel_can_be_lifted_over_a_later_layer(pack):
    layers = [ase.layer("below"), ase.layer("above")]
    top = cel(1, solid(1, 1, BLUE))
    write([[*layers, cel(0, solid(1, 1)), top], [cel(0, solid(1, 1), z=1), top]])
    pack().assert_holds({"a_0": dot(0, BLUE), "a_1": dot(0, RED)})


def test_a_groups_opacity_counts_only_where_the_file_says_so(pack):
    layers = [ase.layer("g", ase.GROUP, opacity=128), ase.layer("x", depth=1), ase.layer("y", depth=1)]
    for flags, color in ((1, BLUE), (3, (0, 0, 255, 128))):
        write([[*layers, cel(1, solid(1, 1)), cel(2, solid(1, 1, BLUE))]], flags=flags)
        pack().assert_holds({"a": dot(0, color)})


def test_the_palette_may_change_between_frames(pack):
    first = [ase.palette([GREEN, RED]), ase.layer("l"), ase.cel(0, (0, 0), (2, 1), b"\0\1")]
    write([first, [ase.palette([GREEN, BLUE]), ase.linked_cel(0, (0, 0), 0)]], depth=8)
    pack().assert_holds({"a_0": dot(1), "a_1": dot(1, BLUE)})


def test_flipped_tiles(pack):
    tile = noise(2, 2)
    tiles = [1, 1 | ase.FLIP_X, 1 | ase.FLIP_Y, 1 | ase.FLIP_DIAGONAL | ase.FLIP_X]
    chunks = [ase.tileset((2, 2), 2, bytes(16) + tile.tobytes()), ase.layer("map", ase.TILEMAP)]
    write([[*chunks, ase.tile_cel(0, (4, 1), tiles)]])
    row = np.hstack([tile, tile[:, ::-1], tile[::-1], np.rot90(tile, -1)])
    pack().assert_holds({"a": on_canvas(row, *SIZE, 0, 0)})


SLICES = [
    ase.slice_keys("feet", (0, 1, 2, 4, 4, 1, 1), (2, 3, 2, 4, 4, 1, 4)),
    ase.slice_keys("hand", (0, 5, 0, 2, 2, 1, 1)),
    ase.slice_keys("hit", (1, 2, 1, 3, 2), (2, 0, 0, 0, 0)),
]


def test_slices_give_pivots_points_and_boxes_for_each_frame(pack):
    write_dots(3, *SLICES)
    frames = list(pack().frames.values())
    assert [frame["pivot"] for frame in frames] == [{"x": 0.25, "y": 0.5}] * 2 + [{"x": 0.5, "y": 1}]
    assert [frame["boxes"].get("hit") for frame in frames] == [None, {"x": 2, "y": 1, "w": 3, "h": 2}, None]
    assert frames[2]["points"] == {"hand": {"x": 6, "y": 1}}


def test_options_and_rules_override_the_file(pack):
    write_dots(3, *SLICES)
    assert pack("--pivot", "TL").frames["a_0"]["pivot"] == {"x": 0, "y": 0}
    rules = [{"match": "a_1", "pivot": None, "boxes": {"feet": None, "hit": [0, 0, 1, 1]}}]
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": "a.aseprite", "rules": rules}))
    frames = pack(path="inlay.json").frames
    assert "pivot" in frames["a_0"] and "pivot" not in frames["a_1"]
    assert {name: box["w"] for name, box in frames["a_1"]["boxes"].items()} == {"hand": 2, "hit": 1}


def test_nine_slices(inlay, pack):
    art = on_canvas(noise(7, 5), *SIZE, 1, 1)
    panel = ase.slice_keys("panel", (0, 1, 1, 4, 5, 1, 2, 2, 1))
    write([[ase.layer("l"), cel(0, art), panel]])
    frame = pack().frames["a"]
    assert not frame["trimmed"] and frame["scale9Borders"] == {"x": 2, "y": 3, "w": 2, "h": 1}
    write([[ase.layer("l"), cel(0, art), panel, ase.slice_keys("bar", (0, 5, 0, 3, 3, 1, 1, 1, 1))]])
    assert "--split-slices" in inlay("pack", "a.aseprite").stderr
    atlas = pack("--split-slices", "*")
    atlas.assert_holds({"a/panel": art[1:, 1:5], "a/bar": art[:3, 5:]})
    assert atlas.frames["a/panel"]["scale9Borders"] == {"x": 1, "y": 2, "w": 2, "h": 1}


def test_a_rule_chooses_for_one_file(pack):
    for name in "ab":
        write_dots(3, ase.tags(*(ase.tag("xyz"[i], i, i) for i in range(3))), path=f"art/{name}.ase")
    rules = [{"match": "b", "tags": ["x", "z"], "split-tags": "z"}]
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": "art", "tags": "y", "rules": rules}))
    assert set(pack(path="inlay.json").frames) == {"a_1", "b_0", "b/z_0"}


@pytest.mark.parametrize(
    ("chunks", "words"),
    [
        ([ase.layer("l"), cel(0, noise(4, 4))[:-1] + b"?"], "checksum"),
        ([ase.layer("l"), ase.cel(0, (0, 0), (9, 9), b"short")], "cannot be decompressed"),
        ([ase.layer("l"), ase.cel(0, (0, 0), (40000, 1), b"")], "40000x1, past the limit"),
        ([ase.layer("l"), ase.linked_cel(0, (0, 0), 0)], "linked"),
        ([ase.layer("l"), cel(1, noise(1, 1))], "no layer"),
        ([ase.layer("l", mode=19)], "blend mode"),
        ([ase.layer("l")] * 8193, "limit of 8192 layers"),
        (
            [ase.tileset((2, 2), 2, None), ase.layer("m", ase.TILEMAP), ase.tile_cel(0, (1, 1), [1])],
            "another file",
        ),
    ],
)
def test_refusals(inlay, chunks, words):
    write([chunks])
    message = inlay("pack", "a.aseprite", status=4).stderr
    assert "a.aseprite" in message and words in message


def test_a_half_saved_file_is_refused(inlay):
    write_dots(3)
    whole = Path("a.aseprite").read_bytes()
    for size in range(6, len(whole), 29):
        Path("a.aseprite").write_bytes(whole[:size])
        assert "cut short" in inlay("pack", "a.aseprite", status=4).stderr


def test_a_flat_image_is_packed_in_place_of_its_working_file(inlay):
    write_dots(2, path="art/a.aseprite")
    for _ in range(2):  # the atlas's own page is no export
        inlay("pack", "art", "-o", "art/a")
        assert list(Atlas("art/a").frames) == ["a_0", "a_1"]
    save("art/a.png", dot(5))
    assert "art/a.aseprite: skipped: a.png" in inlay("pack", "art").stderr
    Atlas().assert_holds({"a": dot(5)})
    inlay("pack", "art", "--exclude", "*.png")
    assert list(Atlas().frames) == ["a_0", "a_1"]
    write_dots(1, path="art/a.ase")
    assert "would be named" in inlay("pack", "art", "--exclude", "*.png", status=4).stderr


@pytest.mark.parametrize(
    "pattern, left",
    [
        ("a.aseprite#a_1", "02"),
        ("art/a.aseprite#a_0", "12"),
        ("*#*_[12]", "0"),
        ("a_1", "012"),
        ("b*#*", "012"),
    ],
)
def test_single_frames_are_excluded(pack, pattern, left):
    write_dots(3, path="art/a.aseprite")
    assert list(pack("--exclude", pattern, path="art").frames) == [f"a_{number}" for number in left]


def test_as_the_page_of_an_atlas_it_gives_its_first_frame(inlay):
    write_dots(3)
    frames = {"dot": {"frame": {"x": 0, "y": 0, "w": SIZE[0], "h": SIZE[1]}}}
    Path("old.json").write_text(json.dumps({"frames": frames, "meta": {"image": "a.aseprite"}}))
    inlay("pack", "old.json")
    Atlas().assert_holds({"dot": dot(0)})


@pytest.mark.parametrize(
    ("mode", "below", "above", "shown"),
    [
        (13, (200, 100, 100), (90, 90, 90), (130, 130, 130)),
        (13, (100, 100, 200), (0, 0, 50), (105, 105, 155)),
        (12, (90, 90, 90), (200, 100, 100), (90, 90, 90)),
    ],
    ids=["grey saturation", "saturation", "hue over grey"],
)
def test_colours_whose_lowest_channels_tie(pack, mode, below, above, shown):
    cels = [cel(index, solid(1, 1, (*color, 255))) for index, color in enumerate((below, above))]
    write([[ase.layer("below"), ase.layer("above", mode=mode), *cels]])
    assert tuple(pack().rebuild("a")[0, 0]) == (*shown, 255)


def test_no_cel_sinks_below_the_background(pack):
    write(
        [
            [
                ase.layer("back", flags=9),
                ase.layer("dot"),
                cel(0, solid(*SIZE, BLUE)),
                cel(1, solid(1, 1), z=-5),
            ]
        ]
    )
    assert tuple(pack().rebuild("a")[0, 0]) == RED

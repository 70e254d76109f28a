"""Pivots, points, boxes, slices, groups, outlines and animations."""

import json
from pathlib import Path

import numpy as np
import pytest
from art import CLEAR, GREEN, RED, load, noise, on_canvas, save, save_all, solid
from atlas import Atlas

BLACK = (0, 0, 0, 255)


def pack(inlay, *flags, status=0, **project):
    Path("inlay.json").write_text(json.dumps({"input": "art", **project}))
    said = inlay("pack", *flags, status=status).stderr
    return said if status else (Atlas(), said)


def pivot_in_pixels(frame):
    assert frame["pivot"] == frame["anchor"]
    return tuple(round(frame["pivot"][axis] * frame["sourceSize"][side], 4) for axis, side in ["xw", "yh"])


def test_the_keys_of_a_frame(inlay):
    save("art/a.png", noise(20, 40))
    rule = {
        "pivot": [0.4, 1],
        "points": {"hand": [52, -3.5]},
        "boxes": {'h"it': [4, 12, 24, 30]},
        "slice": [1, 2, 3, 4],
    }
    data = {"hp": 3, "tags": ["a\n", None, True, {"big": 12345678901234567890}]}
    frame = pack(inlay, rules=[{"match": "a", **rule, "data": data}])[0].frames["a"]
    assert {key: frame[key] for key in list(frame)[5:]} == {
        "pivot": {"x": 0.4, "y": 1},
        "anchor": {"x": 0.4, "y": 1},
        "borders": {"left": 1, "top": 2, "right": 3, "bottom": 4},
        "scale9Borders": {"x": 1, "y": 2, "w": 16, "h": 34},
        "points": {"hand": {"x": 52, "y": -3.5}},
        "boxes": {'h"it': {"x": 4, "y": 12, "w": 24, "h": 30}},
        "data": data,
    }


def test_the_nine_presets(inlay):
    save("art/a.png", noise(4, 4))
    for y, row in enumerate(["top", "center", "bottom"]):
        for x, column in enumerate(["left", "center", "right"]):
            words = "center" if x == y == 1 else f"{row}-{column}"
            for name in [words, "".join(word[0] for word in words.upper().split("-"))]:
                assert pack(inlay, "--pivot", name)[0].frames["a"]["pivot"] == {"x": x / 2, "y": y / 2}


def test_later_rules_override_earlier_ones_name_by_name(inlay):
    save_all(
        "art", {"hero/a": noise(4, 4), "hero/b": noise(4, 4), "icon[1]": noise(4, 4), "icon1": noise(4, 4)}
    )
    rules = [
        {"match": "hero/**", "pivot": "TL", "points": {"p": [1, 1], "q": [2, 2]}, "data": {"x": 1, "y": 2}},
        {"match": "hero/b", "pivot": None, "points": {"p": None, "r": [3, 3]}, "data": {"y": 3}},
        {"match": "icon[1]", "data": 7},
    ]
    atlas, said = pack(inlay, pivot="BR", rules=rules)
    a, b = atlas.frames["hero/a"], atlas.frames["hero/b"]
    assert (a["pivot"], list(a["points"]), a["data"]) == ({"x": 0, "y": 0}, ["p", "q"], {"x": 1, "y": 2})
    assert ("pivot" in b, list(b["points"]), b["data"]) == (False, ["q", "r"], {"x": 1, "y": 3})
    assert atlas.frames["icon[1]"]["data"] == 7 and "data" not in atlas.frames["icon1"]
    assert atlas.block("hero/a") == atlas.block("hero/b") and said == ""


def test_thousands_of_rules_add_up_on_one_sprite(inlay):
    save("art/a.png", noise(4, 4))
    steps = [{f"k{i}": i, f"k{i // 2}": -i} for i in range(5000)]
    atlas, _ = pack(inlay, rules=[{"match": "a", "data": step} for step in steps])
    merged = {key: value for step in steps for key, value in step.items()}
    assert list(atlas.frames["a"]["data"].items()) == list(merged.items())


def test_rules_set_trim_extrude_and_rotate(inlay):
    picture = on_canvas(noise(4, 30), 6, 32, 1, 1)
    sprites = save_all("art", {"tile": picture, "plain": picture, "ring": picture})
    rules = [
        {"match": "tile", "trim": False},
        {"match": "ring", "extrude": 2},
        {"match": "*", "rotate": True},
    ]
    atlas, _ = pack(inlay, "--max-size", "40x30", rules=rules)
    atlas.assert_holds(sprites)
    assert [atlas.block(name)[3:] for name in sprites] == [(32, 6), atlas.block("plain")[3:], (30, 4)]
    assert np.array_equal(
        atlas.around("ring", 2), np.pad(atlas.around("ring", 0), ((2, 2), (2, 2), (0, 0)), "edge")
    )


def test_a_moving_dot_still_moves(inlay):
    corners = [(0, 0), (31, 0), (31, 31), (0, 31)]
    save_all("art", {f"dot_{i}": on_canvas(solid(1, 1), 32, 32, *at) for i, at in enumerate(corners)})
    atlas, _ = pack(inlay, pivot="center")
    assert [
        (f["spriteSourceSize"]["x"], f["spriteSourceSize"]["y"]) for f in atlas.frames.values()
    ] == corners
    assert {pivot_in_pixels(frame) for frame in atlas.frames.values()} == {(16, 16)}


def figure(x, bottom):
    pixels = on_canvas(solid(28, 6, (0, 0, 0, 90)), 32, 32, 0, 25)
    pixels[bottom - 12 : bottom, x : x + 4] = RED
    return pixels


def test_feet_ignore_the_shadow_and_can_be_shared(inlay):
    save_all(
        "art",
        {"hop_1": figure(10, 28), "hop_2": figure(13, 20), "hop_3": solid(32, 32, CLEAR), "x": figure(2, 27)},
    )
    own = [pivot_in_pixels(frame) for frame in pack(inlay, pivot="feet")[0].frames.values()]
    shared = [
        pivot_in_pixels(frame) for frame in pack(inlay, "--share-pivot", pivot="feet")[0].frames.values()
    ]
    assert own == [(12, 28), (15, 20), (16, 32), (4, 27)]
    assert shared == [(13.5, 28)] * 3 + [(4, 27)]


def test_shared_feet_leave_no_frame_of_another_size_floating(inlay):
    sizes = {"crawl_1": (50, 28), "crawl_2": (56, 22), "crawl_3": (50, 28)}
    frames = {name: solid(*size) for name, size in sizes.items()}
    save_all("art", {**frames, "crawl_3": on_canvas(solid(50, 20), 50, 28, 0, 0)})
    shared = pack(inlay, "--share-pivot", pivot="feet")[0].frames.values()
    assert [pivot_in_pixels(frame) for frame in shared] == [(25, 28), (28, 22), (25, 28)]
    shared = pack(inlay, "--share-pivot", pivot="centroid")[0].frames.values()
    assert [pivot_in_pixels(frame)[0] for frame in shared] == [25, 28, 25]


def test_the_centroid_is_weighted_by_alpha(inlay):
    pixels = on_canvas(solid(5, 1, CLEAR), 10, 10, 2, 3)
    pixels[3, 2], pixels[3, 6] = (9, 9, 9, 50), (9, 9, 9, 150)
    save("art/a.png", pixels)
    assert pivot_in_pixels(pack(inlay, pivot="centroid")[0].frames["a"]) == (5.5, 3.5)


def test_outlines_are_in_source_pixels(inlay):
    save("art/a.png", on_canvas(solid(6, 4), 16, 12, 3, 2))
    frame = pack(inlay, rules=[{"match": "a", "outline": True}])[0].frames["a"]
    for polygons in (frame["outlines"], frame["convexParts"]):
        assert [sorted(polygon) for polygon in polygons] == [[[3, 2], [3, 6], [9, 2], [9, 6]]]


def test_a_nine_slice_stays_upright_and_untrimmed(inlay):
    panel = on_canvas(noise(6, 56), 10, 60, 2, 2)
    sprites = save_all("art", {"panel": panel, "wide": noise(60, 10)})
    atlas, _ = pack(inlay, "--rotate", rules=[{"match": "panel", "slice": 3}])
    atlas.assert_holds(sprites)
    assert atlas.block("panel")[3:] == (10, 60) and atlas.frames["wide"]["rotated"]
    assert "does not fit its 10x60" in pack(inlay, status=4, rules=[{"match": "panel", "slice": 6}])


def test_a_nine_patch_loses_its_guides(inlay):
    picture = on_canvas(noise(8, 6), 10, 8, 1, 1)
    framed = on_canvas(picture, 12, 10, 1, 1)
    framed[0, 3:8] = framed[2:5, 0] = framed[9, 2:10] = BLACK
    framed[9, 1] = RED
    save("art/box.9.png", framed)
    atlas, _ = pack(inlay)
    atlas.assert_holds({"box": picture})
    assert atlas.frames["box"]["borders"] == {"left": 2, "top": 1, "right": 3, "bottom": 4}
    assert atlas.frames["box"]["content"] == {"left": 1, "top": 1, "right": 1, "bottom": 4}
    framed[0, 1] = GREEN
    save("art/box.9.png", framed)
    assert "art/box.9.png" in pack(inlay, status=4)


def test_guides_that_a_format_cannot_carry_get_a_warning(inlay):
    framed = on_canvas(noise(8, 6), 10, 8, 1, 1)
    framed[0, 3:6] = framed[2:5, 0] = BLACK
    save_all("art", {"box.9": framed, "pan.9": framed})
    (line,) = inlay("pack", "art", "--format", "cocos2d,libgdx,typescript").stderr.splitlines()
    assert "box.9.png: cocos2d cannot express nine-slices" in line


def test_the_ninth_frame_is_no_nine_patch(inlay):
    sprites = save_all("art", {f"boom.{i}": noise(5, 5, i) for i in (8, 9, 10)})
    atlas, _ = pack(inlay)
    atlas.assert_holds(sprites)
    assert atlas.animations == {"boom": list(sprites)}


def test_real_nine_patches(inlay, test_data):
    folder = test_data / "corpus/formats/ninepatch"
    inlay("pack", folder)
    atlas = Atlas()
    framed = {path.name.removesuffix(".9.png"): load(path) for path in folder.glob("*.9.png")}
    atlas.assert_holds({name: pixels[1:-1, 1:-1] for name, pixels in framed.items()})
    for name, pixels in framed.items():
        centre = atlas.frames[name]["scale9Borders"]
        for guide, start, length in [(pixels[0, 1:-1], "x", "w"), (pixels[1:-1, 0], "y", "h")]:
            marks = np.flatnonzero((guide[:, 3] > 200) & (guide[:, :3] == 0).all(axis=1))
            span = (marks[0], marks[-1] + 1 - marks[0]) if marks.size else (0, len(guide))
            assert (centre[start], centre[length]) == span, name


@pytest.mark.parametrize("form", ["run_{}", "run-{:02}", "run{}", "run/{}", "run ({})", "run {}"])
def test_animations_are_found_from_numbers(inlay, form):
    frames = [form.format(i) for i in (1, 2, 10)]
    save_all("art", {name: noise(2, 2) for name in [*frames, "icon_48", "run_fast"]})
    assert pack(inlay)[0].animations == {"run": frames}
    assert pack(inlay, "--no-find-animations")[0].animations == {}


def test_series_that_would_share_a_name_keep_apart(inlay):
    save_all("art", {name: noise(2, 2) for name in ["a-1", "a-2", "a_1", "a_2", "a7", "1", "2"]})
    assert pack(inlay)[0].animations == {"a": ["a-1", "a-2"], "a_": ["a_1", "a_2"], "atlas": ["1", "2"]}


def test_animations_by_hand_and_their_timing(inlay):
    save_all("art", {name: noise(2, 2) for name in ["run_1", "run_2", "hit_1", "hit_2", "rest"]})
    animations = {
        "*": {"loop": False},
        "run": {"fps": 8, "direction": "Ping-Pong", "loop": True},
        "hit": ["hit_2"],
        "combo": {"frames": ["rest", "run_*", "rest"], "durations": [10, 20, 30, 40.5]},
    }
    atlas, said = pack(inlay, animations=animations)
    assert said == ""
    assert atlas.animations == {
        "combo": ["rest", "run_1", "run_2", "rest"],
        "hit": ["hit_2"],
        "run": ["run_1", "run_2"],
    }
    assert atlas.playback == {
        "combo": {"loop": False, "direction": "forward", "durations": [10, 20, 30, 40.5]},
        "hit": {"loop": False, "direction": "forward"},
        "run": {"loop": True, "direction": "pingpong", "fps": 8, "durations": [125, 125]},
    }
    assert 'the nearest name is "run"' in pack(inlay, animations={"rnu": {"fps": 1}})[1]
    assert "2 frames but 3 durations" in pack(inlay, animations={"run": {"durations": [1, 2, 3]}})[1]
    assert 'the nearest name is "rest"' in pack(inlay, animations={"x": ["run_1", "rets"]})[1]


def test_an_animation_shares_a_page_or_gets_a_warning(inlay):
    frames = {f"run_{i}": noise(20 + i, 20, i) for i in range(4)}
    save_all("art", {**frames, **{f"filler{chr(97 + i)}": noise(30, 30, i) for i in range(3)}})
    atlas, said = pack(inlay, "--max-size", 64)
    (page,) = {atlas.page_of[name] for name in frames}
    assert len(atlas.pages) == 2 and atlas.data[page]["animations"] == {"run": list(frames)} and said == ""
    assert 'animation "run" is split' in pack(inlay, "--max-size", 32)[1]


@pytest.mark.parametrize("by_group", [False, True])
def test_a_shared_picture_does_not_tie_two_families_to_one_page(inlay, by_group):
    sprites = {f"{name}_{i}": noise(28, 28, i + ord(name) * 9) for name in "ab" for i in range(3)}
    save_all("art", {**sprites, "a_9": solid(2, 2), "b_9": solid(2, 2)})
    rules = [{"match": f"{name}_*", "group": name} for name in "ab" if by_group]
    atlas, said = pack(inlay, "--max-size", 60, rules=rules, **{"find-animations": not by_group})
    assert {(name[0], page) for name, page in atlas.page_of.items()} in [
        {("a", 0), ("b", 1)},
        {("a", 1), ("b", 0)},
    ]
    assert said == ""


def test_a_group_that_cannot_share_a_page_is_an_error(inlay):
    save_all("art", {name: noise(30, 30, ord(name)) for name in "abc"})
    said = pack(inlay, "--max-size", 32, status=4, rules=[{"match": ["a", "c"], "group": "pair"}])
    assert 'group "pair"' in said and "32x32" in said


def test_one_trim_box_for_an_animation(inlay):
    places = {"run_1": (2, 9), "run_2": (7, 3), "still": (5, 5)}
    sprites = {name: on_canvas(noise(4, 4), 20, 20, *at) for name, at in places.items()}
    sprites = save_all("art", {**sprites, "run_3": solid(20, 20, CLEAR)})
    atlas, _ = pack(inlay, "--share-trim")
    atlas.assert_holds(sprites)
    boxes = [tuple(frame["spriteSourceSize"].values()) for frame in atlas.frames.values()]
    assert boxes == [(2, 3, 9, 10)] * 3 + [(5, 5, 4, 4)]


@pytest.mark.parametrize(
    ("rule", "ability", "words"),
    [
        ({"outline": 5}, "outlines", "collision outlines"),
        ({"outlines": [[0, 0], [5, 1], [2, 7]]}, "outlines", "collision outlines"),
        ({"data": {"a": 1}}, "data", "a rule's data"),
    ],
)
def test_each_format_carries_it_or_says_so(inlay, rule, ability, words):
    save("art/a.png", on_canvas(solid(6, 5), 9, 9, 1, 2))
    for row in inlay.json("formats")["data"]["formats"]:
        written = []
        for index, rules in enumerate([[], [{"match": "a", **rule}]]):
            folder = Path(row["name"], str(index))
            Path("inlay.json").write_text(json.dumps({"input": "art", "rules": rules}))
            said = inlay("pack", "--format", row["name"], "-o", f"{folder}/", env={"SOURCE_DATE_EPOCH": "0"})
            written.append([path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()])
        assert (written[0] != written[1]) == row[ability], row["name"]
        warns = not row[ability] and row["name"] != "typescript"
        assert (f"cannot express {words}" in said.stderr) == warns, row["name"]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"pivot": [12, 30]}, 'For pixels, write "12px,30px"'),
        ({"pivot": "0,16"}, 'For pixels, write "0px,16px"'),
        ({"content": 2}, 'Give it a "slice" too'),
        ({"pivot": [-1, 2]}, None),
        ({"pivot": [0.5, 4.25]}, None),
        ({"pivot": "12px,30px", "content": 2, "slice": 3}, None),
    ],
)
def test_a_likely_slip_gets_one_warning(inlay, rule, words):
    save_all("art", {"a": noise(20, 40), "b": noise(9, 9)})
    said = pack(inlay, rules=[{"match": "*", **rule}])[1]
    assert [words in line for line in said.splitlines()] == [True] if words else not said

"""libGDX, Spine, cocos2d and Starling, read back and compared with other tools' files."""

import json
from pathlib import Path

import art
import numpy as np
import pytest
from engines import scene
from odd_names import NAMES_FOR_MARKUP, ODD_NAMES
from text_atlases import READERS, read_all

WITH_OFFSETS = ["libgdx", "spine", "cocos2d", "starling"]


def assert_holds(regions, sprites):
    assert set(regions) == set(sprites)
    for name, pixels in sprites.items():
        assert np.array_equal(regions[name].pixels, pixels), name


def pack_project(inlay, format_name, names, status=0, **project):
    sprites = art.save_all("in", {name: art.noise(3, 2, seed) for seed, name in enumerate(names)})
    Path("inlay.json").write_text(json.dumps({"input": "in", "format": format_name, **project}))
    return sprites, inlay("pack", status=status)


@pytest.mark.parametrize("format_name", WITH_OFFSETS)
def test_the_scene_reads_back(inlay, format_name):
    scene.pack(".", format_name, rotate=True)
    regions = read_all(format_name)
    assert_holds(regions, scene.SPRITES)
    assert regions["pole"].rotated
    for name, pivot in scene.PIVOTS.items():
        assert regions[name].pivot == (None if format_name == "spine" else pytest.approx(pivot, abs=1e-5))


@pytest.mark.parametrize("format_name", WITH_OFFSETS)
def test_random_sprites_read_back(inlay, format_name):
    random = np.random.default_rng(5)
    sprites = {}
    for serial in range(40):
        w, h, left, top, right, bottom = random.integers([1, 1, 0, 0, 0, 0], [30, 12, 4, 4, 4, 4])
        sprites[f"{serial}s"] = art.on_canvas(art.noise(w, h), left + w + right, top + h + bottom, left, top)
    art.save_all("in", sprites)
    inlay("pack", "in", "--format", format_name, "--rotate", "--extrude", 1, "--max-size", "24x200")
    assert_holds(read_all(format_name), sprites)


@pytest.mark.parametrize("format_name", READERS)
def test_names_stay_text(inlay, format_name):
    names = ODD_NAMES + NAMES_FOR_MARKUP * (format_name not in ("libgdx", "spine"))
    sprites, _ = pack_project(inlay, format_name, names, output="R&D <'a'> é")
    assert_holds(read_all(format_name), sprites)


@pytest.mark.parametrize(
    ("format_name", "name", "cause"),
    [
        ("libgdx", "a:b", "colon"),
        ("libgdx", " a", "space"),
        ("spine", "a\u00a0", "space"),
        ("spine", "a\nb", "line break"),
        ("starling", "a\x01", "control character"),
        ("cocos2d", "a\x1b", "control character"),
        ("cocos2d", "a.9.png", "nine-patch"),
    ],
)
def test_a_name_that_cannot_be_held_is_named(inlay, format_name, name, cause):
    _, result = pack_project(inlay, format_name, [name, "fine"], status=4)
    assert json.dumps(name, ensure_ascii=False) in result.stderr and cause in result.stderr
    assert not list(Path().glob("atlas*"))


@pytest.mark.parametrize(
    "project",
    [
        pytest.param({"output": "x:y"}, marks=pytest.mark.posix),
        {"animations": {"x:y": ["a"]}},
        {"rules": [{"match": "a", "points": {"x:y": [0, 0]}}]},
        {"rules": [{"match": "a", "boxes": {"x:y": [0, 0, 1, 1]}}]},
    ],
)
def test_libgdx_checks_every_kind_of_name(inlay, project):
    assert 'name "x:y' in pack_project(inlay, "libgdx", ["a"], status=4, **project)[1].stderr


def test_libgdx_carries_logic_data_from_the_bottom_left(inlay):
    scene.pack(".", "libgdx")
    regions = read_all("libgdx")
    assert regions["ui/panel"].fields["split"] == [3, 5, 2, 4]
    step = regions["hero/walk_2"].fields
    assert (step["index"], step["duration"], step["pivot"]) == ([2], [50], [4, 0])
    assert (step["point.hand"], step["box.hit"]) == ([13, 7], [9, 3, 5, 8])


def test_a_nine_patch_gives_split_and_pad(inlay):
    patch = art.on_canvas(art.noise(10, 10), 12, 12, 1, 1)
    patch[0, 2:9] = patch[4:7, 0] = patch[11, 5:8] = patch[3:10, 11] = (0, 0, 0, 255)
    art.save("in/button.9.png", patch)
    inlay("pack", "in", "--format", "libgdx")
    fields = read_all("libgdx")["button"].fields
    assert (fields["split"], fields["pad"]) == ([1, 2, 3, 4], [4, 3, 2, 1])


def test_libgdx_animations(inlay):
    names = ["run_09", "run_10", "level1", "level2", "hop1", "hop2", "hop3", "door", "door_1", "door_2"]
    animations = {"hop": {"direction": "pingpong"}, "combo": ["hop2", "run_09", "hop2"], "door": {"fps": 5}}
    sprites, result = pack_project(inlay, "libgdx", names, animations=animations)
    shown = {name: name for name in names[2:]} | {"run_9": "run_09", "run_10": "run_10"}
    shown |= {f"hop_{i}": f"hop{frame}" for i, frame in enumerate([1, 2, 3, 2])}
    shown |= {f"combo_{i}": frame for i, frame in enumerate(animations["combo"])}
    regions = read_all("libgdx")
    assert_holds(regions, {region: sprites[name] for region, name in shown.items()})
    assert "index" not in regions["door_1"].fields and 'the animation "door"' in result.stderr


def test_spine_keeps_whole_names(inlay):
    pack_project(inlay, "spine", ["run_01", "run_02"])
    assert list(read_all("spine")) == ["run_01", "run_02"] and "index" not in Path("atlas.atlas").read_text()


def test_starling_cannot_lend_one_frame_the_pivot_of_another(inlay):
    pack_project(inlay, "starling", ["run01", "runway"], rules=[{"match": "run01", "pivot": "BC"}])
    pivot = read_all("starling")["runway"].pivot
    assert pivot != (0, 0) and pivot == pytest.approx((0, 0), abs=1e-5)


def test_opposite_turns_are_not_mixed(inlay):
    art.save_all("in", scene.SPRITES)
    assert "opposite directions" in inlay("pack", "in", "--format", "spine,starling", "--rotate").stderr
    for format_name in ("spine", "starling"):
        assert_holds(read_all(format_name), scene.SPRITES)


@pytest.mark.parametrize("format_name", ["cocos2d", "starling"])
def test_files_of_lost_pages_are_removed(inlay, format_name):
    scene.pack(".", format_name)
    scene.pack(".", format_name, pages=False)
    assert not list(Path().glob("atlas-*"))


REAL_FILES = {
    "libgdx": ["libgdx/new-syntax/uiskin.atlas", "libgdx/old-syntax/libgdx-packed.atlas"],
    "spine": ["libgdx/spine4/dragon-skeleton.atlas"],
    "cocos2d": ["cocos2d-plist/format3/Sprite.plist"],
    "starling": ["starling/starling-demo/atlas.xml"],
}


def read_real(test_data, format_name, index=0):
    return READERS[format_name][1](test_data / "corpus/atlases" / REAL_FILES[format_name][index])


def test_the_cocos2d_reader_gives_the_sources_of_a_real_file(test_data):
    regions = read_real(test_data, "cocos2d")
    assert any(region.rotated for region in regions.values())
    for name, region in regions.items():
        source = art.load(test_data / "corpus/atlases/cocos2d-plist/format3/Sprite" / name)
        assert np.array_equal(region.pixels, source * (source[..., 3:] > 0)), name


@pytest.mark.parametrize(
    ("format_name", "index", "upright", "rotated"),
    [("libgdx", 1, "0000", "0001"), ("starling", 0, "flight_07", "flight_06")],
)
def test_the_readers_turn_real_frames_the_right_way(test_data, format_name, index, upright, rotated):
    """These files come without sources, but neighbouring frames of an animation look alike."""
    regions = read_real(test_data, format_name, index)
    assert regions[rotated].rotated and not regions[upright].rotated
    x, y, w, h = regions[rotated].trim
    wanted, block = (regions[name].pixels[y : y + h, x : x + w].astype(int) for name in (upright, rotated))
    assert abs(block - wanted).sum() < abs(np.rot90(block, 2) - wanted).sum()


@pytest.mark.parametrize("format_name", REAL_FILES)
def test_real_sprites_get_the_fields_that_the_real_file_has(inlay, test_data, format_name):
    real = read_real(test_data, format_name)
    sprites = art.save_all("in", {name: region.pixels for name, region in real.items()})
    splits = {name: region.fields["split"] for name, region in real.items() if "split" in region.fields}
    rules = [{"match": name, "slice": [n[0], n[2], n[1], n[3]]} for name, n in splits.items()]
    Path("inlay.json").write_text(json.dumps({"input": "in", "rules": rules, "effort": "fast"}))
    inlay("pack", "--format", format_name, "--rotate")
    ours = read_all(format_name)
    assert_holds(ours, sprites)
    placing = {
        "bounds",
        "rotate",
        "x",
        "y",
        "width",
        "height",
        "rotated",
        "textureRect",
        "textureRotated",
        "pad",
    }
    alike = [name for name in real if ours[name].trim == real[name].trim]
    assert len(alike) > len(real) / 4
    for name in alike:
        theirs, mine = ({k: v for k, v in r[name].fields.items() if k not in placing} for r in (real, ours))
        assert mine == theirs, name

"""Animated GIF, APNG and WebP; and, through them, how the parts of any file are named and ruled."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
from art import BLUE, GREEN, RED, on_canvas, save, solid
from atlas import Atlas
from magick import magick_frames, needs_magick
from PIL import Image, ImageSequence

FRAMES = [
    on_canvas(solid(3, 2, color), 12, 10, 1 + 3 * i, 2 * i) for i, color in enumerate((RED, GREEN, BLUE))
]


def animate(path, frames=FRAMES, **settings):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    first, *rest = (Image.fromarray(frame) for frame in frames)
    disposal = {".gif": 2, ".png": 1}.get(path.suffix)
    settings = {"duration": [40, 120, 70], "loop": 0, "disposal": disposal, "lossless": True, **settings}
    first.save(path, save_all=True, append_images=rest, **settings)
    return path


def pack_project(inlay, **keys):
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": "art", **keys}))
    assert "warning" not in inlay("pack").stderr
    return Atlas()


@pytest.mark.parametrize("kind", ["gif", "png", "webp"])
def test_frames_become_sprites_and_an_animation(inlay, kind):
    animate(f"art/fx/boom.{kind}")
    animate(f"art/once.{kind}", loop=1)
    assert "fps does nothing" in inlay("pack", "art", "--fps", 5).stderr  # their own timing wins
    atlas = Atlas()
    atlas.assert_holds({f"{name}_{i}": FRAMES[i] for name in ("fx/boom", "once") for i in range(3)})
    assert atlas.animations == {
        "fx/boom": [f"fx/boom_{i}" for i in range(3)],
        "once": [f"once_{i}" for i in range(3)] * (2 if kind == "gif" else 1),  # a GIF counts the replays
    }
    assert atlas.playback["fx/boom"]["durations"] == [40, 120, 70]
    assert atlas.playback["fx/boom"]["loop"] and not atlas.playback["once"]["loop"]


def test_rules_match_a_frame_or_its_file(inlay):
    animate("art/boom.gif")
    save("art/boom_9.png", FRAMES[0])
    rules = [
        {"match": "boom_0", "pivot": [1, 1]},
        {"match": "boom", "pivot": [0, 1]},
        {"match": "boom_1", "trim": False, "pivot": [1, 0]},
    ]
    atlas = pack_project(inlay, rules=rules, animations={"boom": {"fps": 10}})
    atlas.assert_holds({f"boom_{i}": FRAMES[i % 3] for i in (0, 1, 2, 9)})
    assert [frame["trimmed"] for frame in atlas.frames.values()] == [True, False, True, True]
    pivots = [frame.get("pivot") for frame in atlas.frames.values()]
    assert pivots == [{"x": 0, "y": 1}, {"x": 1, "y": 0}, {"x": 0, "y": 1}, None]
    assert len(atlas.animations["boom"]) == 3 and atlas.playback["boom"]["fps"] == 10


def test_frames_are_trimmed_by_the_threshold(inlay):
    faint = [np.maximum(frame, np.uint8([0, 0, 0, 9])) for frame in FRAMES]
    inlay("pack", animate("a.png", faint), "--alpha-threshold", 9)
    assert Atlas().frames["a_1"]["spriteSourceSize"] == {"x": 4, "y": 2, "w": 3, "h": 2}


def test_options_for_names_apply_to_the_final_name(inlay):
    animate("art/fx/boom.gif")
    inlay("pack", "art", "--folders", "drop", "--prefix", "x-", "--keep-extension", "--replace", r"_(\d)=/$1")
    assert Atlas().animations == {"x-boom": [f"x-boom/{i}.gif" for i in range(3)]}


def test_a_frame_whose_name_is_taken_is_an_error(inlay):
    animate("art/boom.gif")
    assert "two of its sprites" in inlay("pack", "art", "--replace", r"\d=", status=4).stderr
    save("art/boom_1.png", FRAMES[0])
    message = inlay("pack", "art", status=4).stderr
    assert "art/boom.gif" in message and "art/boom_1.png" in message


def test_an_animation_is_not_overwritten(inlay):
    assert "overwrite an input" in inlay("pack", animate("atlas.png"), status=2).stderr


@pytest.mark.parametrize("kind", ["gif", "png", "webp"])
def test_an_animation_that_is_cut_short_is_refused(inlay, kind):
    path = animate(f"a.{kind}")
    path.write_bytes(path.read_bytes()[:-20])
    assert f"a.{kind}" in (message := inlay("pack", path, status=4).stderr) and "cut short" in message


@pytest.mark.parametrize(("side", "count", "words"), [(1, 65536, "65535"), (16384, 5, "1073 million")])
def test_limits_on_frames(inlay, side, count, words):
    frame = b"," + struct.pack("<4HB", 0, 0, 1, 1, 0) + b"\2\2\x44\1\0"
    Path("a.gif").write_bytes(b"GIF89a" + struct.pack("<2H3B", side, side, 0, 0, 0) + frame * count + b";")
    assert f"limit of {words}" in inlay("pack", "a.gif", status=4).stderr


def packed_frames(inlay, path):
    inlay("pack", path, "--effort", "fast", "--max-size", 16384)
    atlas = Atlas()
    return [atlas.rebuild(name) for name in atlas.frames], atlas.playback.get(path.stem, {})


def assert_same_frames(found, expected, path, tolerance=0):
    assert len(found) == len(expected), path
    for ours, theirs in zip(found, expected, strict=True):
        assert np.abs(ours.astype(int) - theirs * (theirs[..., 3:] > 0)).max() <= tolerance, path


@needs_magick
def test_gifs_play_as_in_imagemagick(inlay, test_data):
    paths = [path for path in test_data.glob("corpus/formats/gif/*/*.gif") if path.stat().st_size < 20000]
    assert len(paths) > 12
    for path in paths:
        theirs = magick_frames(path, "-depth", "8", gif=True)
        assert_same_frames(packed_frames(inlay, path)[0], theirs, path)


# Pillow blends alpha like a colour, so for these the last frame is held to the suite's own description.
LAST_COLORS = {
    "blend_op_over_near_transparent": GREEN,
    "mode_16bit": (0, 0, 128, 255),
    "mode_grayscale_alpha": (128, 128, 128, 255),
    "mode_palette_1bit_alpha": (0, 0, 128, 255),
}


def test_apng_and_webp_play_as_in_pillow(inlay, test_data):
    formats = test_data / "corpus/formats"
    paths = [*formats.glob("apng/valid/*.png"), *formats.glob("webp/image-rs/a*.webp")]
    assert len(paths) > 30
    for path in paths:
        found, playback = packed_frames(inlay, path)
        image = Image.open(path)
        shown = [(np.array(f.convert("RGBA")), f.info.get("duration")) for f in ImageSequence.Iterator(image)]
        shown = shown[bool(image.info.get("default_image")) :]
        if path.stem in LAST_COLORS:
            assert (found[-1] == LAST_COLORS[path.stem]).all(), path
        else:
            assert_same_frames(found, [pixels for pixels, _ in shown], path, 1)
        if len(shown) > 1:
            assert playback["durations"] == pytest.approx([time or 100 for _, time in shown]), path


def test_invalid_apngs_are_refused_or_give_their_still_image(inlay, test_data):
    refused = 0
    for path in test_data.glob("corpus/formats/apng/invalid/*.png"):
        result = inlay("pack", path, status=None)
        if result.returncode == 0:
            assert [(Atlas().rebuild(name) == GREEN).all() for name in Atlas().frames] == [True], path
        else:
            assert result.returncode == 4 and path.name in result.stderr
            refused += 1
    assert refused > 10

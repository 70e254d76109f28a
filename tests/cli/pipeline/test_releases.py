"""What users stored with a release opens whole, and its layouts stay as they were.

Each folder of tests/releases/ was written by the release that it is named after. Never write one again.
"""

import hashlib
import json
import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from art import noise, save, save_all
from atlas import Atlas
from text_atlases import load_meta

RELEASES = Path(__file__).resolve().parents[2] / "releases"


@pytest.fixture(params=sorted(path.name for path in RELEASES.iterdir() if path.is_dir()))
def stored(inlay, request):
    """Copies a release's files into the test's folder, and gives its outputs as they were."""
    shutil.copytree(RELEASES / request.param, ".", dirs_exist_ok=True)
    return RELEASES / request.param / "out"


def references(meta):
    sprites = meta["TextureImporter"]["spriteSheet"]["sprites"]
    return {sprite["name"]: (meta["guid"], sprite["internalID"], sprite["spriteID"]) for sprite in sprites}


def all_references(folder):
    return {
        name: ids for path in Path(folder).glob("*.meta") for name, ids in references(load_meta(path)).items()
    }


def test_the_project_means_what_it_did(inlay, stored):
    inlay("pack", "--atlas", "kept")
    before, after = Atlas(stored / "kept"), Atlas("out/kept")
    assert after.frames == before.frames and after.animations == before.animations
    assert after.playback == before.playback and after.playback["hero/hit"]["durations"] == [140, 60, 120]
    assert np.array_equal(after.pages[0], before.pages[0])


def test_the_lock_keeps_every_sprite_in_its_place(inlay, stored):
    save("art/new.png", noise(7, 3))
    inlay("pack", "--atlas", "kept")
    before, after = Atlas(stored / "kept"), Atlas("out/kept")
    assert all(after.block(name) == before.block(name) for name in before.frames)
    inlay("pack", "--atlas", "kept", "--no-keep-layout", "-o", "fresh")
    assert any(Atlas("fresh").block(name) != before.block(name) for name in before.frames)


def test_tiles_keep_their_ids(inlay, stored):
    save_all("tiles", {"ash": noise(4, 4, 20), "lava": noise(4, 4, 21)})
    inlay("pack", "--atlas", "tiles")
    tiles = ElementTree.parse("out/tiles.tsx").findall("tile")
    ids = {tile.find("properties/property[@name='name']").get("value"): int(tile.get("id")) for tile in tiles}
    assert ids == {"lava": 0, "sand": 1, "water": 2, "dirt": 3, "ash": 4}


@pytest.mark.parametrize(
    ("output", "first"), [("out/unity-{n}", "unity-0.png.meta"), ("out/unity", "unity.png.meta")]
)
def test_unity_keeps_its_ids_and_settings(inlay, stored, output, first):
    inlay("pack", "--atlas", "unity", "-o", output)
    assert all_references("out") == all_references(stored)
    assert sorted(path.name for path in Path("out").glob("*.meta")) == sorted([first, "unity-1.png.meta"])
    assert load_meta(Path("out", first))["TextureImporter"]["spritePixelsToUnits"] == 16


def test_numbered_pages_keep_their_names_with_one_change(inlay, stored):
    inlay("pack", "--atlas", "paged", "-o", "out/paged-{n}")
    assert sorted(path.name for path in Path("out").iterdir()) == sorted(
        path.name for path in stored.iterdir()
    )


def test_every_output_is_known_as_ours(inlay, stored):
    save_all("art", {"hero/run_1": noise(3, 3), "hero/run_2": noise(4, 3)})
    save("tiles/ash.png", noise(4, 4, 20))
    said = inlay("pack").stderr
    assert all(f"out/paged-0.{kind}: removed" in said for kind in ("png", "json", "xml"))
    inlay("check")


def seeded_art(count, longest):
    """Boxes and ovals, from the one generator whose numbers Python promises to keep."""
    chance = random.Random(count)
    sprites = {}
    for index in range(count):
        w, h = (4 + int(chance.random() * longest) for _ in range(2))
        ys, xs = np.mgrid[:h, :w]
        is_visible = ((2 * xs + 1 - w) * h) ** 2 + ((2 * ys + 1 - h) * w) ** 2 <= (w * h) ** 2 * (
            1 + index % 2
        )
        colors = np.stack(
            [xs * 5 + index, ys * 7, (xs // 4) * (ys // 4) + index, np.full_like(xs, 255)], axis=-1
        )
        sprites[f"s{index}x"] = (colors * is_visible[..., None]).astype(np.uint8)
    return sprites


# A change here moves sprites for every user who has no lock: mention it in CHANGELOG.md.
PINNED = [
    (300, 40, "", "d72c8040bfb5c89e"),
    (300, 40, "--effort fast", "0e163407f9c64142"),
    (24, 60, "--effort best", "5e9f35517d3b75b0"),
    (120, 50, "--rotate --pot", "01f03856f3c55dbf"),
    (200, 40, "--max-size 128 --extrude 1", "96906165bad7a66f"),
    (60, 30, "--layout rows", "a7b648799f64f373"),
    (40, 60, "--shape polygon", "6323c7207d853482"),
    (20, 60, "--shape dice", "3fe6fd9d7b8b8f95"),
]


@pytest.mark.parametrize(("count", "longest", "flags", "pinned"), PINNED)
def test_layouts_are_pinned(inlay, count, longest, flags, pinned):
    save_all("art", seeded_art(count, longest))
    files = inlay.json("pack", "art", *flags.split())["data"]["files"]
    pages = [json.loads(Path(name).read_text()) for name in files if name.endswith(".json")]
    keys = ("frame", "rotated", "vertices", "verticesUV", "triangles")
    layout = [
        [
            page["meta"]["size"],
            {name: [frame.get(key) for key in keys] for name, frame in page["frames"].items()},
        ]
        for page in pages
    ]
    assert hashlib.sha256(json.dumps(layout, sort_keys=True).encode()).hexdigest()[:16] == pinned

"""A sprite stays on its page where a game refers to it by that: by a guid in Unity, or by a data file.
Elsewhere the one file that a game loads leads to it."""

import json
import random
import re
from pathlib import Path

import art
import numpy as np
import pytest
from atlas import Atlas
from text_atlases import READERS, load_meta


def references():
    found = {}
    for path in Path().glob("*.png.meta"):
        meta = load_meta(path)
        for sprite in meta["TextureImporter"]["spriteSheet"]["sprites"] or []:
            found[sprite["name"]] = meta["guid"], sprite["internalID"]
    assert len(set(found.values())) == len(found)
    return found


def pack(inlay, *flags, side=48):
    return inlay("pack", "art", "--format", "unity,json-hash", "--max-size", side, *flags).stderr


@pytest.mark.parametrize(
    "flags", ["", "--extrude 1 --border 2", "--layout shelf", "--layout grid", "--mipmaps", "--shape polygon"]
)
@pytest.mark.parametrize("seed", range(2))
def test_references_outlast_random_changes(inlay, flags, seed):
    choose = random.Random(seed)
    sprites, before, most_pages = {}, {}, 0
    for turn in range(10):
        for name in choose.sample(sorted(sprites), min(len(sprites), choose.randint(0, 3))):
            del sprites[name]
            Path(f"art/{name}.png").unlink()
        for i in range(choose.randint(2, 7)):
            sides = (14, 14) if "grid" in flags else (choose.randint(6, 22), choose.randint(6, 22))
            is_twin = sprites and choose.random() < 0.1
            pixels = choose.choice(list(sprites.values())) if is_twin else art.hoop(*sides, turn * 9 + i, 0)
            sprites |= art.save_all("art", {f"{choose.choice('abc')}{turn}x{i}x": pixels})
        assert "change page" not in pack(inlay, *flags.split())
        after, atlas = references(), Atlas()
        atlas.assert_holds(sprites)
        assert all(after[name] == before[name] for name in sprites.keys() & before.keys())
        written = art.snapshot()
        pack(inlay, *flags.split())
        assert art.snapshot() == written
        before, most_pages = after, max(most_pages, len(atlas.pages))
    assert most_pages > 1


def save_two_pages(inlay):
    art.save_all("art", {f"s{i}x": art.noise(20, 20, i) for i in range(6)})
    pack(inlay)
    assert len(Atlas().pages) == 2
    return references()


def test_a_sprite_that_grows_stays_if_its_page_can_hold_it(inlay):
    before = save_two_pages(inlay)
    name = next(name for name, page in Atlas().page_of.items() if page == 0)
    art.save(f"art/{name}.png", art.noise(26, 25))
    assert pack(inlay) == "" and references() == before


def test_a_sprite_that_outgrows_its_page_is_named(inlay):
    before = save_two_pages(inlay)
    name = next(name for name, page in Atlas().page_of.items() if page == 0)
    art.save(f"art/{name}.png", art.noise(40, 40))
    said = pack(inlay)
    assert [own for own, found in references().items() if found != before[own]] == [name]
    assert f'1 sprite had to change page, starting with "{name}"' in said


def test_only_repack_joins_pages(inlay):
    before = save_two_pages(inlay)
    assert pack(inlay, side=256) == "" and references() == before
    assert "change page" in pack(inlay, "--repack", side=256) and len(Atlas().pages) == 1


def test_pages_that_the_script_sliced_are_kept_too(inlay):
    save_two_pages(inlay)
    before = Atlas().page_of
    metas = {path: path.read_bytes() for path in Path().glob("*.meta")}
    inlay("pack", "art", "--max-size", 48)
    for path, content in metas.items():
        path.write_bytes(content.replace(b"Written by inlay", b""))
    art.save("art/a.png", art.noise(30, 30))
    inlay("pack", "art", "--max-size", 48)
    assert before.items() < Atlas().page_of.items()


def test_a_new_sprite_does_not_take_the_id_of_one_that_was_renamed(inlay):
    art.save("art/old.png", art.noise(4, 4))
    pack(inlay)
    before = references()
    meta = Path("atlas.png.meta")
    meta.write_text(meta.read_text().replace(" old", " new"))
    art.save("art/new.png", art.noise(5, 5))
    pack(inlay)
    assert references()["new"] == before["old"]


def files_by_name(kind):
    pattern, reader = READERS[kind]
    return {
        name: (path.name, region.pixels)
        for path in Path().glob(pattern)
        for name, region in reader(path).items()
    }


@pytest.mark.parametrize("flags", ["", "--rotate --extrude 1"])
@pytest.mark.parametrize("kind", ["starling", "cocos2d", "libgdx", "spine"])
def test_a_name_stays_in_its_data_file_through_random_changes(inlay, kind, flags):
    choose = random.Random(3)
    sprites, before = art.save_all("art", {f"big{name}": art.noise(30, 30, ord(name)) for name in "ab"}), {}
    for turn in range(8):
        for name in choose.sample(list(sprites)[2:], min(len(sprites) - 2, 2)):
            del sprites[name]
            Path(f"art/{name}.png").unlink()
        for i in range(4):
            pixels = art.noise(choose.randint(4, 24), choose.randint(4, 24), turn * 4 + i)
            sprites |= art.save_all("art", {f"{choose.choice('abc')}{turn}x{i}x": pixels})
        words = ["art", "--format", kind, "--max-size", 48, *flags.split()]
        inlay("pack", *words)
        inlay("check", *words)
        after = files_by_name(kind)
        assert all(np.array_equal(after[name][1], pixels) for name, pixels in sprites.items())
        assert all(after[name][0] == before[name][0] for name in sprites.keys() & before.keys())
        before = after


def load_as_a_game_does(kind):
    """Each name's pixels, from the file that a game was told to load while there was one page."""
    if kind == "love":
        text = Path("atlas.lua").read_text()
        pages = [art.load(image) for image in re.findall(r'image="(.*?)"', text)]
        rows = re.findall(r'\["(.*)"\] = {page=(\d+), x=(\d+), y=(\d+), w=(\d+), h=(\d+)', text)
        blocks = {name: (pages[int(page) - 1], *map(int, box)) for name, page, *box in rows}
    elif kind in ("logicatlas", "baker", "sheet-pack"):
        data = json.loads(Path("atlas.json").read_text())
        page = art.load(data.get("atlas") or data.get("image") or data["meta"]["image"])
        frames = data.get("sprites") or {name: each["frame"] for name, each in data["frames"].items()}
        frames = frames if isinstance(frames, dict) else {each["name"]: each for each in frames}
        keys = ["x", "y", "width", "height"] if kind == "baker" else "xywh"
        blocks = {name: (page, *(frame[key] for key in keys)) for name, frame in frames.items()}
    else:
        atlas = Atlas()
        return {name: atlas.rebuild(name) for name in atlas.frames}
    return {name: page[y : y + h, x : x + w] for name, (page, x, y, w, h) in blocks.items()}


PAGED = ["json-hash", "json-array", "pixi", "phaser", "love"]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", [*PAGED, "aseprite", "logicatlas", "baker", "sheet-pack"])
def test_the_file_that_a_game_loads_leads_to_every_name_through_random_changes(inlay, kind, seed):
    choose = random.Random(seed)
    words = ["art", "--format", kind, *["--max-size", 48] * (kind in PAGED)]
    sprites, page_counts = {}, []
    for turn, count in enumerate([1, 6, 14, 9, 16, 2, 1]):
        for name in choose.sample(sorted(sprites), max(len(sprites) - count + 1, len(sprites) // 3)):
            del sprites[name]
            Path(f"art/{name}.png").unlink()
        while len(sprites) < count:
            pixels = art.noise(choose.randint(10, 22), choose.randint(10, 22), turn * 20 + len(sprites))
            sprites |= art.save_all("art", {f"{choose.choice('abc')}{turn}x{len(sprites)}x": pixels})
        inlay("pack", *words)
        inlay("check", *words)
        found = load_as_a_game_does(kind)
        assert found.keys() == sprites.keys()
        assert all(np.array_equal(found[name], pixels) for name, pixels in sprites.items())
        page_counts.append(len(list(Path().glob("*.png"))))
    assert page_counts[0] == page_counts[-1] == 1 and (max(page_counts) > 1) == (kind in PAGED)

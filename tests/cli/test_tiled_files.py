"""The `tiled` format read back: sub-rectangles, which Debian's Tiled is too old to draw, and lasting ids."""

import json
import random
from pathlib import Path
from xml.etree import ElementTree

import art
import numpy as np
import pytest
from engines import scene


def read():
    """The form, and for each name its id and pixels."""
    root = ElementTree.parse("atlas.tsx").getroot()
    columns, margin, spacing, w, h = (
        int(root.get(key, 0)) for key in ("columns", "margin", "spacing", "tilewidth", "tileheight")
    )
    tiles = {}
    for tile in root.iter("tile"):
        number = int(tile.get("id"))
        page = art.load((root if columns else tile).find("image").get("source"))
        if columns:
            assert columns == (page.shape[1] - margin + spacing) // (w + spacing)
            x, y = margin + number % columns * (w + spacing), margin + number // columns * (h + spacing)
        else:
            x, y, w, h = (int(tile.get(key)) for key in ("x", "y", "width", "height"))
        tiles[tile.find("properties/property").get("value")] = number, page[y : y + h, x : x + w]
    return "grid" if columns else "rectangles", tiles


def assert_holds(tiles, sprites):
    assert tiles.keys() == sprites.keys()
    assert all(np.array_equal(tiles[name][1], pixels) for name, pixels in sprites.items())


def save_tiles(count=6):
    return art.save_all("sprites", {f"t{i}": art.noise(4, 3, i) for i in range(count)})


def test_sprites_of_several_sizes_and_pages_are_sub_rectangles(inlay):
    result = scene.pack(".", "tiled")
    assert "Tiled 1.9" in result.stderr and "differ in size" in result.stderr
    form, tiles = read()
    assert form == "rectangles"
    assert_holds(tiles, scene.SPRITES)


@pytest.mark.parametrize(
    "flags, reason",
    [
        ("--layout dense", "not grid"),
        ("--dedupe", "share pixels"),
        ("--max-size 10", "one page"),
        ("--border 9", "one more column"),
    ],
)
def test_a_note_says_why_there_is_no_grid(inlay, flags, reason):
    sprites = save_tiles()
    assert reason in inlay("pack", "sprites", "--format", "tiled", *flags.split()).stderr
    form, tiles = read()
    assert form == "rectangles"
    assert_holds(tiles, sprites)


def test_ids_last_through_any_change(inlay):
    choose = random.Random(5)
    everything = {f'<{i} & "é\t>': art.noise(5, 3, i % 17) for i in range(20)}
    ids, forms = {}, set()
    for turn in range(25):
        sprites = art.save_all(
            f"sprites{turn}", dict(choose.sample(list(everything.items()), choose.randint(1, 12)))
        )
        flags = [f"--{name}={choose.randint(0, 2)}" for name in ("padding", "border", "extrude")]
        flags += choose.sample(
            ["--pot", "--square", "--align=8", "--row-width=30", "--layout=dense", "--trim"], 2
        )
        inlay("pack", f"sprites{turn}", "--format", "tiled", *flags)
        form, tiles = read()
        forms.add(form)
        assert_holds(tiles, sprites)
        assert all(ids.setdefault(name, number) == number for name, (number, _) in tiles.items())
    assert len(set(ids.values())) == len(ids) and len(forms) == 2


def test_a_renamed_sprite_can_keep_its_id(inlay):
    save_tiles()
    inlay("pack", "sprites", "--format", "tiled")
    Path("sprites/t1.png").rename("sprites/z.png")
    record = Path("atlas.tile-ids")
    record.write_text(record.read_text().replace('"t1"', '"z"'), encoding="utf-16")
    assert inlay("pack", "sprites", "--format", "tiled").stderr == ""
    assert read()[1]["z"][0] == 1


@pytest.mark.parametrize("text", ["", '["t0"', "{}", '["t0", 1]', '["t0", "t0"]'])
def test_a_damaged_record_is_refused(inlay, text):
    save_tiles()
    Path("atlas.tile-ids").write_text(text)
    before = art.snapshot()
    said = inlay("pack", "sprites", "--format", "tiled", status=4).stderr
    assert "atlas.tile-ids" in said and (text or "must be a list" in said)
    assert art.snapshot() == before


def test_only_timed_animations_play(inlay):
    save_tiles()
    inlay("pack", "sprites", "--format", "tiled")
    assert "<animation>" not in Path("atlas.tsx").read_text()
    animations = {"t": {"fps": 8}, "u": {"frames": ["t0", "t2"], "fps": 1}}
    Path("inlay.json").write_text(json.dumps({"input": ["sprites"], "animations": animations}))
    assert 'leaves out "u"' in inlay("pack", "--format", "tiled").stderr
    assert [frame.get("duration") for frame in ElementTree.parse("atlas.tsx").iter("frame")] == ["125"] * 6


def test_a_name_that_xml_cannot_hold_is_refused(inlay):
    save_tiles()
    Path("inlay.json").write_text(
        json.dumps({"input": ["sprites"], "rules": [{"match": "t1", "points": {"\x01": [0, 0]}}]})
    )
    assert "point name" in inlay("pack", "--format", "tiled", status=4).stderr

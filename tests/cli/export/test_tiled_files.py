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
        tiles[tile.find("properties/property[@name='name']").get("value")] = (
            number,
            page[y : y + h, x : x + w],
        )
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


def save_sheet(rows):
    """A cell is blank, or the picture of its letter. Gives the cells in order."""
    cells = [
        [art.solid(8, 8, art.CLEAR) if c == "." else art.noise(8, 8, ord(c)) for c in row] for row in rows
    ]
    art.save("art/sheet.png", np.vstack([np.hstack(row) for row in cells]))
    return [cell for row in cells for cell in row]


@pytest.mark.parametrize("rows", [["ab..", "cdef"], ["aaaaaaa", ".......", "b.a...."], ["a", ".", "b", "."]])
@pytest.mark.parametrize("flags", ["", "--scale 1,2", "--exclude sheet.png#sheet_1", "--keep-layout"])
def test_tile_n_is_cell_n(inlay, rows, flags):
    cells = save_sheet(rows)
    said = inlay("pack", "art", "--grid", 8, "--extrude", 1, "--format", "tiled", *flags.split()).stderr
    form, tiles = read()
    assert form == "grid" and said == ""
    assert ElementTree.parse("atlas.tsx").getroot().get("columns") == str(len(rows[0]))
    assert_holds(tiles, {f"sheet_{i}": cell for i, cell in enumerate(cells) if i != 1 or "#" not in flags})
    assert all(name == f"sheet_{number}" for name, (number, _) in tiles.items())


def test_a_sheet_comes_before_loose_tiles_and_may_gain_rows(inlay):
    Path("inlay.json").write_text(
        json.dumps({"input": "art", "format": "tiled", "rules": [{"match": "sheet", "grid": 8}]})
    )
    art.save("art/a.png", art.noise(8, 8))
    for rows in ["ab.", "c.."], ["abx", "c..", "d.."]:
        save_sheet(rows)
        assert inlay("pack").stderr == ""
        assert [read()[1][name][0] for name in ("sheet_0", "sheet_3", "a")] == [0, 3, 6]
    save_sheet(["abxy", "c...", "d..."])
    assert "had 3 columns" in inlay("pack").stderr


def test_recorded_ids_come_before_the_cells(inlay):
    cells = save_sheet(["ab..", "cdef"])
    recorded = [f"sheet_{i}" for i in (0, 1, 4, 5, 6, 7)]
    Path("atlas.tile-ids").write_text(json.dumps(recorded))
    inlay("pack", "art", "--grid", 8, "--format", "tiled")
    assert_holds(read()[1], {f"sheet_{i}": cell for i, cell in enumerate(cells)})
    assert [read()[1][name][0] for name in recorded] == list(range(6))


ADDED_TO_SET = """<all><tileoffset x="1" y="2"/>
<transformations hflip="1" vflip="0" rotate="0" preferuntransformed="0"/>
<properties><property name="story">one &amp;
two</property></properties>
<wangsets><wangset name="ground" type="corner" tile="1"><wangcolor name="grass" color="#00ff00" tile="-1"
probability="1"/><wangtile tileid="1" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets></all>"""


def add_in_tiled():
    """As Tiled saves it: with no comment."""
    tree = ElementTree.parse("atlas.tsx")
    root = tree.getroot()
    root.attrib |= {"name": "Mine", "objectalignment": "top", "tiledversion": "1.8.2"}
    root.extend(ElementTree.fromstring(ADDED_TO_SET))
    tile = root.find("tile[@id='1']")
    tile.attrib |= {"type": "wall", "probability": "0.25"}
    ElementTree.SubElement(tile.find("properties"), "property", name="hp", type="int", value="3")
    tile.find("objectgroup/object").set("type", "sensor")
    mine = ElementTree.SubElement(tile.find("objectgroup"), "object", id="2", name="hit", x="1", y="1")
    ElementTree.SubElement(mine, "ellipse")
    ElementTree.SubElement(ElementTree.SubElement(tile, "animation"), "frame", tileid="2", duration="70")
    tree.write("atlas.tsx", encoding="utf-8")


def assert_additions(ids):
    root = ElementTree.parse("atlas.tsx").getroot()
    assert (root.get("name"), root.get("objectalignment")) == ("Mine", "top")
    assert root.find("tileoffset").get("y") == "2" and root.find("transformations").get("hflip") == "1"
    assert root.find("properties/property").text == "one &\ntwo"
    assert (
        root.find("wangsets/wangset/wangtile").get("tileid") == str(ids["t1"]) and root[-1].tag == "wangsets"
    )
    tile = root.find(f"tile[@id='{ids['t1']}']")
    assert (tile.get("type"), tile.get("probability")) == ("wall", "0.25")
    assert tile.find("properties/property[@name='hp']").get("value") == "3"
    assert tile.find("objectgroup/object[@id='2']/ellipse") is not None
    assert tile.find("animation/frame").attrib == {"tileid": str(ids["t2"]), "duration": "70"}
    return tile


def pack_with(inlay, *flags, **rule):
    rules = [{"match": "t1", **rule}] if rule else []
    Path("inlay.json").write_text(json.dumps({"input": "sprites", "format": "tiled", "rules": rules}))
    return inlay("pack", *flags).stderr


def test_what_was_added_in_tiled_is_kept(inlay):
    save_tiles()
    pack_with(inlay, boxes={"hit": [0, 0, 2, 2]}, data={"a": 1})
    add_in_tiled()
    ids = {"t1": 1, "t2": 2}
    art.save("sprites/a.png", art.noise(4, 3, 9))
    assert pack_with(inlay, boxes={"hit": [0, 0, 3, 2]}, points={"p": [1, 1]}, data={"a": 2}) == ""
    tile = assert_additions(ids)
    objects = [(item.get("name"), item.get("type"), item.get("width")) for item in tile.iter("object")]
    assert objects == [("hit", "sensor", "3"), ("hit", None, None), ("p", None, None)]
    assert json.loads(tile.find("properties/property[@name='data']").get("value")) == {"a": 2}

    pack_with(inlay, "--layout", "dense")
    tile = assert_additions(ids)
    assert len(list(tile.iter("object"))) == 1 and tile.find("properties/property[@name='data']") is None
    Path("sprites/t1.png").rename("t1.png")
    pack_with(inlay)
    assert assert_additions(ids).find("image") is None
    Path("t1.png").rename("sprites/t1.png")
    assert "set in Tiled" not in pack_with(inlay)
    Path("atlas.tile-ids").unlink()
    pack_with(inlay)
    assert_additions({"t1": 2, "t2": 3})


def test_an_animation_set_in_tiled_stays(inlay):
    save_tiles()
    pack_with(inlay, boxes={"hit": [0, 0, 2, 2]})
    add_in_tiled()
    Path("sprites/t0.png").unlink()
    assert "set in Tiled" in pack_with(inlay, "--fps", 8)
    assert_additions({"t1": 1, "t2": 2})


def test_a_tileset_that_needs_no_change_keeps_its_bytes(inlay):
    save_tiles()
    pack_with(inlay, boxes={"hit": [0, 0, 2, 2]})
    ElementTree.parse("atlas.tsx").write("atlas.tsx")
    before = art.snapshot()
    inlay("pack")
    inlay("check")
    assert art.snapshot() == before


def test_a_damaged_tileset_is_refused(inlay):
    save_tiles()
    pack_with(inlay)
    path = Path("atlas.tsx")
    path.write_text(path.read_text().replace("\n <tile ", "\n<<<<<<< ours\n <tile ", 1))
    before = art.snapshot()
    said = inlay("pack", status=4).stderr
    assert "atlas.tsx:5" in said and "merge conflict" in said and art.snapshot() == before


def test_two_branches_that_gave_out_one_id_both_keep_their_additions(inlay):
    save_tiles()
    pack_with(inlay)
    tree = ElementTree.parse("atlas.tsx")
    for number in 4, 5:
        tree.find(f"tile[@id='{number}']").set("type", f"kind{number}")
    tree.find("tile[@id='5']").set("id", "4")
    tree.write("atlas.tsx")
    pack_with(inlay)
    assert [tile.get("type") for tile in ElementTree.parse("atlas.tsx").iter("tile")][4:] == [
        "kind4",
        "kind5",
    ]

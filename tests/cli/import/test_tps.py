"""`inlay init FILE.tps`."""

import json
from pathlib import Path

import numpy as np
import pytest
from atlas import Atlas
from sample_files import write_sample


def convert(inlay, *changes):
    """The project, and what was said about it."""
    messages = inlay.json("init", write_sample(*changes), "--force")["data"]["messages"]
    return json.loads(Path("inlay.json").read_text("utf-8")), [message["message"] for message in messages]


def test_settings_names_pivots_and_slices(inlay):
    project, messages = convert(inlay)
    settings = {"padding": 3, "border": 1, "extrude": 2, "alpha-threshold": 8, "rotate": True, "pot": True}
    assert project.items() >= {**settings, "max-size": "128x64", "max-pages": 1}.items()
    assert (
        len(messages) == 2
        and "RGBA4444" in messages[0]
        and '"-sd" of the variant at scale 0.5' in messages[1]
    )
    assert inlay("pack").stderr == ""
    assert Atlas("tp/out/game-hd@0.5x").frames["panel.png"]["sourceSize"] == {"w": 5, "h": 5}
    frames = Atlas("tp/out/game-hd").frames
    assert {name: (frame["pivot"]["x"], frame["pivot"]["y"]) for name, frame in frames.items()} == {
        "art/coin.png": (0.5, 0.5),
        "art/héro/run_1.png": (0.25, 1),
        "art/héro/run_2.png": (0.25, 1),
        "panel.png": (0.5, 0.5),
    }
    sliced = {name: frame["borders"] for name, frame in frames.items() if "borders" in frame}
    assert sliced == {"panel.png": {"left": 1, "top": 2, "right": 3, "bottom": 4}}


@pytest.mark.parametrize(("mark", "first"), [("{n}", "0"), ("{n1}", "1")])
def test_pages_keep_their_numbers(inlay, mark, first):
    convert(inlay, ("MultiPackOff", "MultiPackAuto"), ("{n}", mark))
    inlay("pack")
    assert len(Atlas(f"tp/out/game-{first}-hd").frames) == 4


def test_sheets_made_by_hand_become_atlases(inlay):
    second = "</array></struct><key>ui</key><struct><key>files</key><array><filename>panel"
    convert(inlay, ("<filename>panel", second), ("MultiPackOff", "MultiPackManual"))
    assert inlay("pack").stderr == ""
    assert len(Atlas("tp/out/game-default-hd").frames) == 3
    assert "borders" in Atlas("tp/out/game-ui-hd").frames["panel.png"]


def test_several_projects_become_one_that_writes_what_each_would(inlay):
    second = "</array></struct><key>ui</key><struct><key>files</key><array><filename>panel"
    by_hand = [("<filename>panel", second), ("MultiPackOff", "MultiPackManual"), (">json<", ">pixijs4<")]
    Path(write_sample(*by_hand)).rename("tp/sheets.tps")
    paths = [write_sample(), "tp/sheets.tps"]
    for path in paths:
        inlay("init", path, "--force")
        inlay("pack")
    inlay("init", *paths, "--force")
    result = inlay.json("pack")["data"]
    assert [atlas["name"] for atlas in result["atlases"]] == ["game-hd", "game-default-hd", "game-ui-hd"]
    assert result["written"] == 0
    assert "only .tps files" in inlay("init", paths[0], "tp/art", "--force", status=2).stderr


@pytest.mark.parametrize(
    "old, new, setting, said",
    [
        (">json<", ">libgdx<", ("keep-extension", None), None),
        (">json<", ">phaser<", ("rotate", None), "allowRotation"),
        (">json<", ">amethyst<", ("format", ["json-hash"]), "amethyst"),
        (">json<", ">cocos2d-x<", ("format", ["cocos2d"]), None),
        ("<int>-1</int>", "<int>100</int>", ("size", "100x100"), None),
        ("<key>trimMode", "<key>heuristicMask</key><true/><key>trimMode", ("color-key", "corner"), None),
        (">POT<", ">MultipleOf4<", ("align", 4), None),
        (">MaxRects<", ">Grid<", ("layout", "grid"), None),
        (">Trim<", ">None<", ("trim", False), None),
        (">Trim<", ">Crop<", ("trim", None), "Crop"),
        ("MultiPackOff", "MultiPackAuto", ("max-pages", None), None),
        ("writePivotPoints</key><true/>", "writePivotPoints</key><false/>", ("pivot", None), "pivots of 2"),
        ("1,2,6,3", "1,2,60,3", ("padding", 3), "nine-slice of panel.png"),
        ("<filename>art<", "<filename>..\\gone<", ("input", ["gone", "tp/panel.png"]), "gone is missing"),
    ],
)
def test_a_setting_is_carried_over_or_listed(inlay, old, new, setting, said):
    project, messages = convert(inlay, (old, new))
    assert project.get(setting[0]) == setting[1]
    others = [message for message in messages if "RGBA4444" not in message and "-sd" not in message]
    assert len(others) == bool(said) and all(said in message for message in others)


@pytest.mark.parametrize(
    "theirs, ours, said",
    [
        ("png RGBA8888 alphaHandling=ReduceBorderArtifacts", {"bleed": True}, None),
        ("png RGBA8888 alphaHandling=PremultiplyAlpha", {"premultiply": True}, None),
        ("png RGBA8888 premultiplyAlpha=true reduceBorderArtifacts=true", {"premultiply": True}, None),
        ("png RGBA8888 alphaHandling=KeepTransparentPixels jpgQuality=80", {}, "KeepTransparent"),
        ("webp RGBA8888 webpQualityLevel=101", {"texture": "webp"}, None),
        ("webp RGBA8888 webpQualityLevel=0", {"texture": "webp", "quality": 1}, None),
        (
            "webp RGBA8888 webpQualityLevel=80 alphaHandling=PremultiplyAlpha",
            {"texture": "webp", "premultiply": True},
            "glow",
        ),
        ("jpg RGB888 jpgQuality=80", {"texture": "jpg", "quality": 80}, None),
        ("jpg RGB888 alphaHandling=PremultiplyAlpha", {"texture": "jpg"}, "no alpha"),
        ("dds DXT1 reduceBorderArtifacts=true", {"texture": "dds", "pixel-format": "bc1"}, "are black"),
        ("dds DXT5", {"texture": "dds", "pixel-format": "bc3"}, None),
        ("dds ASTC_4x4", {"texture": "dds", "pixel-format": "rgba8"}, "ASTC_4x4"),
        ("ktx2 RGBA8888", {"texture": "ktx2", "pixel-format": "rgba8"}, None),
        ("png8 RGBA8888 alphaHandling=ReduceBorderArtifacts", {"texture": "png8", "bleed": True}, None),
        ("pvr3 RGBA8888", {}, "pvr3"),
    ],
)
def test_page_images_are_carried_over_or_listed(inlay, theirs, ours, said):
    texture, pixels, *more = theirs.split()
    pairs = [("textureFormat", texture), *(each.split("=") for each in more)]
    keys = "".join(f"<key>{key}</key><enum>{value}</enum>" for key, value in pairs)
    project, messages = convert(inlay, ("RGBA4444</enum>", f"{pixels}</enum>{keys}"))
    names = {"texture", "pixel-format", "quality", "bleed", "premultiply"}
    assert {name: project[name] for name in names & set(project)} == ours
    others = [message for message in messages if "-sd" not in message]
    assert len(others) == bool(said) and all(said in message for message in others)
    assert inlay("pack").stderr == ""
    assert Path(f"tp/out/game-hd.{ours.get('texture', 'png').rstrip('8')}").exists()


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("</data>", "", "XML is damaged"),
        ("<data ", '<!DOCTYPE data [<!ENTITY a SYSTEM "panel.png">]><data ', "entities"),
        ("dataFormat", "other", "not a TexturePacker project"),
        ("<uint>3<", "<uint>many<", "shapePadding"),
        ("<uint>3<", "<uint>99999<", "padding"),
    ],
)
def test_a_damaged_project_writes_nothing(inlay, old, new, cause):
    message = inlay("init", write_sample((old, new)), status=4).stderr
    assert "game.tps" in message and cause in message and not Path("inlay.json").exists()


def setting(key, value, beside="allowRotation"):
    return f"<key>{beside}<", f"<key>{key}</key><enum>{value}</enum><key>{beside}<"


POLYGONS = [(">MaxRects<", ">Polygon<"), (">Trim<", ">Polygon<")]
NORMALS = [setting("packNormalMaps", "true"), setting("normalMapSuffix", "_n")]
BLOCKS = ("RGBA4444</enum>", "DXT5</enum><key>textureFormat</key><enum>dds</enum>")


@pytest.mark.parametrize(
    "changes, ours, said",
    [
        ([("-sd", "@0.5x"), ("-hd", "")], {"scale": [0.5, 1], "hand-drawn": False}, None),
        ([("1</double>\n    <key>extrude", "2</double><key>extrude")], {"scale": [1, 2]}, "with -sd@2x"),
        ([(">0.5<", ">1<")], {"scale": None}, "all different"),
        ([setting("scaleMode", "Fast", "extrude")], {"scale-filter": "nearest"}, None),
        ([setting("forceIdenticalLayout", "true")], {"share-layout": True}, None),
        (POLYGONS, {"shape": "polygon"}, None),
        ([*POLYGONS, BLOCKS], {"shape": "polygon", "pixel-format": "bc3"}, None),
        (POLYGONS[1:], {"shape": None}, "may not draw meshes"),
        ([*POLYGONS, (">json<", ">libgdx<")], {"shape": None}, "no meshes"),
        ([*POLYGONS, setting("forceIdenticalLayout", "true")], {"share-layout": True}, None),
        (NORMALS, {"normal-suffix": "_n"}, None),
        ([*POLYGONS, *NORMALS], {"shape": "polygon", "normal-suffix": "_n"}, None),
    ],
)
def test_variants_and_shapes_are_carried_over_or_listed(inlay, changes, ours, said):
    project, messages = convert(inlay, *changes)
    assert {key: project.get(key) for key in ours} == ours
    others = [message for message in messages if "RGBA4444" not in message and 'name "-sd"' not in message]
    assert len(others) == bool(said) and all(said in message for message in others)
    inlay("pack")


def test_a_project_is_not_replaced_unasked(inlay):
    Path("inlay.json").write_text("{}")
    inlay("init", write_sample(), status=6)
    assert Path("inlay.json").read_text() == "{}"
    assert "inlay init tp/game.tps" in inlay("pack", "tp/game.tps", status=2).stderr
    inlay("init", "tp/game.tps", "--force", "--schema")
    assert "$schema" in json.loads(Path("inlay.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["defold/basic", "defold/rotate", "defold/anim_trim", "melonjs-ui"])
def test_public_projects_give_what_texturepacker_made(inlay, test_data, name):
    folder = test_data / "corpus/atlases/tps" / name
    inlay("init", *folder.glob("*.tps"))
    inlay("pack", "-o", "ours/", "--effort", "fast")
    ours = Atlas("ours/atlas")
    if name == "melonjs-ui":
        pages = [Atlas(folder / f"UI_Assets-{number}") for number in range(3)]
    else:
        inlay("pack", *folder.glob("*.tpinfo"), "-o", "theirs/", "--effort", "fast")
        pages = [Atlas("theirs/atlas")]
    holders = {sprite: page for page in pages for sprite in page.frames}
    assert set(ours.frames) == set(holders)
    for sprite, theirs in holders.items():
        assert ours.frames[sprite].get("pivot") == theirs.frames[sprite].get("pivot"), sprite
        pixels, expected = ours.rebuild(sprite), theirs.rebuild(sprite)
        if name == "melonjs-ui":  # its pages were reduced to 256 colours
            assert np.abs(premultiplied(pixels) - premultiplied(expected)).mean() < 2, sprite
        else:
            assert np.array_equal(pixels, expected), sprite


def premultiplied(pixels):
    return np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]])

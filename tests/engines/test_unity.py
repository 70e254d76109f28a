"""The Unity scripts, compiled by Mono and run against our own declarations of Unity's API."""

import json
import shutil
import subprocess
from pathlib import Path

import art
import pytest
from atlas import Atlas
from engines import scene
from odd_names import NAMES_FOR_MARKUP, ODD_NAMES
from text_atlases import read_all

RECIPE = """using Inlay; using UnityEngine;
static partial class Import {{
    static object Recipe(TextAsset json, Sprite sprite) {{ {} return new {{ hand, hit }}; }}
}}"""


@pytest.fixture(scope="module")
def program(tmp_path_factory, repository):
    folder = tmp_path_factory.mktemp("unity")
    library = shutil.copy(next(Path("/usr/lib/cli").glob("Newtonsoft.Json-*/Newtonsoft.Json.dll")), folder)
    (folder / "Recipe.cs").write_text(RECIPE.format(scene.recipe("unity", "csharp", 1)))
    sources = [*repository.glob("integrations/unity/**/*.cs"), *repository.glob("tests/engines/unity/*.cs")]
    command = ["mcs", "-warnaserror", f"-r:{library}", "-out:import.exe", "Recipe.cs", *sources]
    subprocess.run(command, cwd=folder, check=True, timeout=300)
    return ["mono", folder / "import.exe"]


def import_page(program, page="atlas.png", **importer):
    """The importer's state afterwards, and the warnings."""
    h, w = art.load(page).shape[:2]
    state = json.dumps({**importer, "assetPath": page, "Width": w, "Height": h})
    result = subprocess.run(program, input=state, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout), result.stderr


def wrong_sprites(program):
    """Draws by Unity's rules: rectangles from the bottom-left, and pivots in fractions of them, y up."""
    canvas = art.solid(*scene.CANVAS, art.CLEAR)
    for path in Path().glob("atlas*.png"):
        page = art.load(path)
        for sprite in import_page(program, path.name)[0]["Sprites"]:
            name = sprite["name"]
            x, y, w, h = (int(number) for number in sprite["rect"].values())
            height, width = scene.SPRITES[name].shape[:2]
            half = (0, 0) if name in scene.PIVOTS else (width % 2 / 2, height % 2 / 2)
            left = round(scene.PLACES[name][0] + half[0] - sprite["pivot"]["x"] * w)
            top = round(scene.PLACES[name][1] + half[1] - (1 - sprite["pivot"]["y"]) * h)
            canvas[top : top + h, left : left + w] = page[len(page) - y - h : len(page) - y, x : x + w]
    return scene.wrong_sprites(canvas, scene.expected(default_pivot=(0.5, 0.5)))


@pytest.mark.parametrize("format_name", ["json-hash", "json-array", "logicatlas"])
def test_sprites_land_in_place(inlay, program, format_name):
    scene.pack(".", format_name, "--trim", pages=format_name == "json-hash")
    assert wrong_sprites(program) == []


def test_one_pixel_off_is_seen(inlay, program):
    scene.pack(".", "json-hash", pages=False)
    data = json.loads(Path("atlas.json").read_text())
    data["frames"]["pole"]["spriteSourceSize"]["y"] += 1
    Path("atlas.json").write_text(json.dumps(data))
    assert wrong_sprites(program) == ["pole"]


def test_the_script_and_the_meta_file_agree(inlay, program):
    scene.pack(".", "json-hash,unity", "--outline", 6, pages=False)
    importer, warnings = import_page(program)
    assert (importer["textureType"], importer["spriteImportMode"], warnings) == (8, 2, "")
    regions = read_all("unity")
    assert [sprite["name"] for sprite in importer["Sprites"]] == list(regions)
    for sprite in importer["Sprites"]:
        fields = regions[sprite["name"]].fields
        assert (sprite["border"], sprite["alignment"]) == (fields["border"], fields["alignment"])
        shapes = importer["Shapes"].get(sprite["spriteID"]["Hex"], [])
        assert shapes == [
            [pytest.approx(at, abs=1e-4) for at in path] for path in fields.get("physicsShape", [])
        ]


def test_the_recipe_finds_points_and_boxes(inlay, program):
    scene.pack(".", "json-hash", pages=False)
    found = json.loads(subprocess.check_output([*program, "atlas.json", "hero/walk_2"], timeout=120))
    assert found == {"hand": {"x": 9, "y": 7}, "hit": {"x": 5, "y": 3, "width": 5, "height": 8}}


def test_ids_stay_tied_to_names(inlay, program):
    def pack_and_import(names, importer):
        shutil.rmtree("in", ignore_errors=True)
        art.save_all("in", {name: art.noise(2, 2, seed) for seed, name in enumerate(names)})
        inlay("pack", "in", "--format", "json-array")
        importer = import_page(program, **importer)[0]
        return importer, {sprite["name"]: sprite["spriteID"]["Hex"] for sprite in importer["Sprites"]}

    names = ["b", *ODD_NAMES, *NAMES_FOR_MARKUP, "2020-01-01T00:00:00Z"]
    importer, first = pack_and_import(names, {"Ids": [{"name": "b", "Id": {"Hex": "from Unity"}}]})
    assert set(first) == set(names) and len(set(first.values())) == len(names) and first["b"] == "from Unity"
    importer, _ = pack_and_import(["a"], importer)
    assert pack_and_import(["a", *names], importer)[1].items() >= first.items()
    assert pack_and_import(["null"], {})[1] == {"null": first["null"]}


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (None, "--no-rotate"),
        ('{"frames": {', "atlas.json"),
        ('{"atlas": "a.png", "sprites": [{"name": "a"}]}', 'has no "x"'),
        ('{"frames": 3}', ""),
        ("[]", ""),
    ],
)
def test_other_data_leaves_the_texture_alone(inlay, program, text, warning):
    scene.pack(".", "json-hash", rotate=True)
    data = next(path for path in Path().glob("atlas*.json") if '"rotated":true' in path.read_text())
    Path("atlas.json").write_text(text or data.read_text())
    importer, warnings = import_page(program, "atlas.png")
    assert (importer["textureType"], importer["Sprites"]) == (0, [])
    assert warning in warnings and bool(warning) == bool(warnings)


def test_meshes_leave_the_texture_alone(inlay, program):
    art.save("hoop.png", art.hoop(100, 90, hole=0.9))
    inlay("pack", "hoop.png", "--shape", "dice")
    importer, warnings = import_page(program, "atlas.png")
    assert importer["Sprites"] == [] and "--shape rect" in warnings


def test_phaser_finds_the_same_rectangles_in_the_meta_file(inlay, repository):
    """Its reader of Unity's files is a second opinion on ours."""
    scene.pack(".", "json-hash,unity", pages=False)
    program = """
        const found = {};
        const add = (name, page, ...rect) => (found[name] = rect);
        const source = [{ height: JSON.parse(fs.readFileSync("atlas.json")).meta.size.h }];
        require(process.argv[1])({ source, add }, 0, fs.readFileSync("atlas.png.meta", "utf8"));
        delete found.__BASE;
        console.log(JSON.stringify(found));"""
    parser = repository / "node_modules/phaser3/src/textures/parsers/UnityYAML.js"
    found = json.loads(subprocess.check_output(["node", "-e", program, parser], timeout=120))
    assert found == {name: list(Atlas().block(name)[1:]) for name in scene.SPRITES}


@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        ("", (1, False, True)),
        ("--filter nearest --mipmaps", (0, True, True)),
        ("--premultiply", (1, False, False)),
        ("--premultiply --format logicatlas", (1, False, False)),
    ],
)
def test_the_page_is_sampled_as_it_was_packed(inlay, program, flags, wanted):
    art.save("art/a.png", art.noise(4, 4))
    inlay("pack", "art", *flags.split())
    importer, warnings = import_page(program)
    assert (importer["filterMode"], importer["mipmapEnabled"], importer["alphaIsTransparency"]) == wanted
    assert ("--no-premultiply" in warnings) == ("--premultiply" in flags)


@pytest.mark.parametrize(
    ("playback", "order"),
    [
        ({"direction": "reverse"}, "321"),
        ({"direction": "pingpong"}, "1232"),
        ({"direction": "pingpong-reverse", "loop": False}, "32123"),
        ({"direction": "pingpong", "repeat": 3}, "1232123"),
    ],
)
def test_an_animation_comes_as_its_steps(inlay, program, playback, order):
    art.save_all("art", {f"run_{i}": art.noise(2, 2, i) for i in (1, 2, 3)})
    animations = {"run": {"durations": [100, 200, 300], **playback}}
    Path("inlay.json").write_text(json.dumps({"input": "art", "animations": animations}))
    inlay("pack")
    assert json.loads(subprocess.check_output([*program, "atlas.json"], timeout=120))["run"] == {
        "Frames": [f"run_{n}" for n in order],
        "Seconds": pytest.approx([int(n) / 10 for n in order]),
        "Loops": len(playback) == 1,
    }

"""Pages suit their consumers by default, and those that cannot are refused. tests/engines draws the rest."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from art import noise, save, snapshot, solid
from oracle.needs import NEEDS, blends, draws
from PIL import Image

PAGES = [(texture, "auto") for texture in ("png", "png8", "webp", "jpg")] + [
    (texture, pixels) for texture in ("dds", "ktx2") for pixels in ("rgba8", "bc1", "bc3", "bc7")
]


@pytest.fixture(autouse=True)
def sprite(inlay):
    save("art/a.png", noise(5, 3))


@pytest.mark.parametrize("name", [name for name, needs in NEEDS.items() if needs["Textures"] != "any"])
def test_a_refusal_writes_nothing_and_its_remedy_works(inlay, name):
    before = snapshot()
    for texture, pixels in PAGES:
        multiplies = texture != "jpg" and not blends(name, texture)
        if multiplies or not draws(name, texture, pixels):
            words = ["pack", "art", "--format", name, "--texture", texture, "--pixel-format", pixels]
            words += ["--premultiply"] * (texture != "jpg")
            said = inlay(*words, status=2).stderr
            assert name in said and snapshot() == before
            inlay(*words, *re.search(r"; use (--.*)", said)[1].split(), "-o", f"{texture}-{pixels}/atlas")
            before = snapshot()


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        ("c png bc7", "--texture ktx2 --pixel-format bc7"),
        ("love png bc7", "--texture dds --pixel-format bc7"),
        ("phaser webp bc3 --premultiply", "--texture png --pixel-format auto --no-premultiply"),
        ("raylib dds astc-4x4", "--texture dds --pixel-format bc3"),
        ("godot dds astc-6x6", "--texture ktx2 --pixel-format astc-4x4"),
        ("godot ktx2 astc-8x8 --mipmaps --no-pot", "--texture ktx2 --pixel-format astc-4x4 --pot"),
        ("godot ktx2 rgba8", "--texture dds --pixel-format rgba8"),
        ("godot3 ktx2 bc7 --mipmaps --no-pot", "--texture dds --pixel-format bc3 --pot"),
        ("godot3 dds bc3 --mipmaps --scale 1,0.75 --share-layout", "--no-share-layout"),
        ("love dds bc1 --bleed", "--pixel-format bc3"),
        ("love ktx2 bc1 --bleed", "--texture dds --pixel-format bc7"),
        ("love jpg auto --premultiply", "--no-bleed --no-premultiply"),
        ("sdl webp auto --quality 80 --premultiply", "--no-premultiply"),
    ],
)
def test_the_remedy_is_the_nearest_page_that_works(inlay, words, remedy):
    name, texture, pixels, *flags = words.split()
    words = ["pack", "art", "--format", name, "--texture", texture, "--pixel-format", pixels, *flags]
    before = snapshot()
    assert re.search(r"use (--[^,\n]*)", inlay(*words, status=2).stderr)[1] == remedy
    assert snapshot() == before
    inlay(*words, *remedy.split())


def test_a_remedy_suits_every_format_of_the_run(inlay):
    said = inlay("pack", "art", "--format", "godot,love,raylib", "--texture", "ktx2", status=2).stderr
    assert "love cannot draw bc7 ktx2 pages; use --texture dds --pixel-format bc3" in said


@pytest.mark.parametrize(("name", "code"), [("json-hash", b"DX10"), ("godot", b"DX10"), ("raylib", b"DXT5")])
def test_the_default_pixel_format_is_one_that_loads(inlay, name, code):
    inlay("pack", "art", "--format", name, "--texture", "dds")
    assert Path("atlas.dds").read_bytes()[84:88] == code


@pytest.mark.parametrize("has_alpha", [False, True])
def test_grey_art_is_no_grey_png_where_that_is_misread(inlay, has_alpha):
    pixels = solid(32, 32)
    pixels[..., :3] = np.arange(0, 256, 8)[:, None]
    pixels[..., 3] = np.arange(7, 256, 8)[:, None] if has_alpha else 255
    save("art/a.png", pixels)
    for name, modes in {"json-hash": ["L", "LA"], "libgdx": ["P", "RGBA"], "cocos2d": ["P", "RGBA"]}.items():
        inlay("pack", "art", "--format", name, "-o", name)
        with Image.open(f"{name}.png") as page:
            assert page.mode == modes[has_alpha] and np.array_equal(page.convert("RGBA"), pixels)


@pytest.mark.parametrize(
    "flags", ["", "--no-pot", "--size 56", "--align 12", "--scale 1,0.75 --share-layout"]
)
def test_mip_levels_get_powers_of_two_where_needed(inlay, flags):
    save("art/a.png", noise(36, 36))
    for name in ("json-hash", "libgdx"):
        inlay("pack", "art", "--format", name, "--mipmaps", "-o", name, *flags.split())
        with Image.open(f"{name}.png") as page:
            assert (page.size == (64, 64)) == (name == "libgdx" and not flags)


def test_stored_levels_that_would_not_load_are_refused(inlay):
    words = ["pack", "art", "--format", "godot3", "--texture", "dds", "--mipmaps"]
    assert "use --pot" in inlay(*words, "--no-pot", status=2).stderr
    assert "use a --size whose" in inlay(*words, "--size", "48x32", status=2).stderr
    inlay(*words, "--size", "64x32")


@pytest.mark.parametrize(
    ("name", "pixels", "number"),
    [
        ("c", "bc7", 146),
        ("godot", "bc7", 145),
        ("godot", "astc-4x4", 158),
        ("pixi", "rgba8", 37),
    ],
)
def test_ktx2_says_srgb_unless_the_engine_cannot_take_that(inlay, name, pixels, number):
    inlay("pack", "art", "--format", name, "--texture", "ktx2", "--pixel-format", pixels)
    assert Path("atlas.ktx2").read_bytes()[12] == number


@pytest.mark.parametrize(
    ("flags", "is_declared"), [("", True), ("--no-premultiply", False), ("--no-bleed", False)]
)
def test_bc1_is_declared_premultiplied_since_its_clear_pixels_are_black(inlay, flags, is_declared):
    inlay("pack", "art", "--format", "love", "--texture", "dds", "--pixel-format", "bc1", *flags.split())
    assert ("premultiplied=true" in Path("atlas.lua").read_text()) == is_declared


@pytest.mark.parametrize(
    ("name", "flags", "line"),
    [
        ("libgdx", "", "Nearest,Nearest"),
        ("libgdx", "--filter linear", "Linear,Linear"),
        ("libgdx", "--mipmaps", "MipMapLinearLinear,Linear"),
        ("spine", "", "Linear,Linear"),
        ("spine", "--filter nearest", "Nearest,Nearest"),
        ("spine", "--filter nearest --mipmaps", "MipMapNearestLinear,Nearest"),
    ],
)
def test_the_filter_line(inlay, name, flags, line):
    inlay("pack", "art", "--format", name, *flags.split())
    assert f"\nfilter:{line}\n" in Path("atlas.atlas").read_text()


@pytest.mark.parametrize("name", NEEDS)
def test_the_filter_is_recorded_or_said_to_be_lost(inlay, name, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    inlay("pack", "art", "--format", name, "--filter", "nearest")
    before = snapshot()
    said = inlay("pack", "art", "--format", name, "--filter", "linear").stderr
    assert (snapshot() != before) == bool(NEEDS[name]["Filter"]) == ("cannot record --filter" not in said)


@pytest.mark.parametrize("name", [name for name in NEEDS if name != "typescript"])
def test_premultiplying_is_recorded_or_refused(inlay, name, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    inlay("pack", "art", "--format", name)
    before = snapshot()
    inlay("pack", "art", "--format", name, "--premultiply", status=0 if blends(name, "png") else 2)
    changed = {Path(path).suffix for path, content in snapshot().items() if content != before[path]}
    assert bool(changed - {".png"}) == blends(name, "png")


def script(keys):
    text = "('%s %s %s'):format(page.filter, page.mipmaps, page.premultiplied)"
    write = f"function(atlas) local page = atlas.pages[1] return {text} end"
    Path("own.lua").write_text(f"return {{ {keys} write = {write} }}")
    return "pack", "art", "--format", "own.lua"


def test_a_script_states_its_needs(inlay):
    inlay(*script(""), "--texture", "ktx2", "--premultiply")
    assert Path("atlas.txt").read_text() == "nil false true"
    words = script('textures = {"webp", "ktx2/bc3"}, premultiplied = false, filter = true,')
    assert "own.lua cannot draw png pages; use --texture webp" in inlay(*words, status=2).stderr
    assert "--no-premultiply" in inlay(*words, "--texture", "ktx2", "--premultiply", status=2).stderr
    assert not inlay(*words, "--texture", "ktx2", "--filter", "nearest", "--mipmaps").stderr
    assert Path("atlas.txt").read_text() == "nearest true false"


@pytest.mark.parametrize(
    "keys",
    [
        'textures = "png"',
        "textures = {}",
        'textures = {"dds/bc9"}',
        "textures = {1}",
        'alpha = "x"',
        "filter = 1",
    ],
)
def test_a_script_that_misstates_them(inlay, keys):
    assert f"{keys.split()[0]} must be" in inlay(*script(f"{keys},"), status=4).stderr


def test_the_listing_has_them(inlay):
    formats = {
        each["name"]: each["needs"]
        for each in json.loads(inlay("formats", "--json").stdout)["data"]["formats"]
    }
    assert formats["json-hash"]["textures"] is None and formats["pixi"]["alpha"] == "multiplied"
    assert re.search(r"\n  raylib +straight .* dds/bc3\n", inlay("formats").stdout)

"""What a GPU makes of a page: no dark rims, no shimmer, and headers that say what it holds."""

import json
import random
import struct
from pathlib import Path

import numpy as np
import pytest
from art import load, noise, on_canvas, save, save_all, snapshot, solid
from atlas import Atlas
from ktx import ktx_levels
from oracle.pixels import grown
from PIL import Image

WHITE = (255, 255, 255, 255)


def diamond(side=15):
    ys, xs = np.abs(np.indices((side, side)) - side // 2)
    return solid(side, side, WHITE) * (xs + ys <= side // 2)[..., None]


def pack_diamonds(inlay, *flags):
    save_all("art", {"a": diamond(), "b": diamond(9), "c": on_canvas(diamond(5), 20, 20, 3, 7)})
    inlay("pack", "art", "--border", 4, *flags)
    page = next(path for path in Path().glob("atlas.*") if path.suffix in (".png", ".webp", ".dds", ".ktx2"))
    return ktx_levels(page)[0] if page.suffix == ".ktx2" else load(page)


@pytest.mark.parametrize(
    "flags",
    [f"--format {name}" for name in ("c", "love", "libgdx", "spine", "sdl", "raylib", "pixi,c")]
    + [f"--format c {more}" for more in ("--texture webp", "--texture png8", "--rotate --extrude 1")],
)
def test_straight_alpha_gets_colour_as_far_as_filtering_reaches(inlay, flags):
    page = pack_diamonds(inlay, *flags.split())
    reached = grown(page[..., 3] > 0, 1)
    assert (page[reached][:, :3] == 255).all() and not page[~reached].any()


@pytest.mark.parametrize(
    "flags",
    [
        "dds",
        "dds --pixel-format bc3",
        "ktx2 --pixel-format astc-6x6",
        "dds --format pixi",
        "ktx2 --format godot",
    ],
)
def test_gpu_blocks_get_colour_around_their_edges(inlay, flags):
    page = pack_diamonds(inlay, "--texture", *flags.split())
    assert page[grown(page[..., 3] > 127, 1)][:, :3].min() > 240


@pytest.mark.parametrize(
    "flags",
    [f"--format {name}" for name in ("json-hash", "phaser", "pixi", "css", "starling", "godot", "unity")]
    + [f"--format c {more}" for more in ("--no-bleed", "--premultiply", "--filter nearest")],
)
def test_other_pages_stay_black_where_they_are_clear(inlay, flags):
    page = pack_diamonds(inlay, *flags.split())
    assert not page[page[..., 3] == 0].any()


def test_levels_that_an_engine_makes_have_no_black_at_an_edge(inlay):
    level = pack_diamonds(inlay, "--format", "love", "--mipmaps").astype(float)
    for number in range(3):
        assert (level[grown(level[..., 3] > 0, 1)][:, :3] == 255).all()
        if number < 2:
            level = level.reshape(len(level) // 2, 2, -1, 2, 4).mean((1, 3))


@pytest.mark.parametrize(
    ("count", "texture", "worst"), [(100, "png", 8), (200, "png", 40), (900, "png8", 70)]
)
def test_bleeding_keeps_a_palette(inlay, count, texture, worst):
    """Each colour lies on an edge, so each is wanted twice."""
    colors = noise(count, 1) // (1, 1, 8, 1) | (0, 0, 0, 255)
    sprites = save_all("art", {"a": colors.astype(np.uint8)})
    inlay("pack", "art", "--format", "c,json-hash", "--border", 1, "--texture", texture)
    with Image.open("atlas.png") as image:
        assert image.mode == "P"
    above, row, _ = Atlas().pages[0][:, 1:-1].astype(int)
    assert np.abs(above - row)[:, :3].max() <= worst and not above[:, 3].any()
    assert texture == "png8" or np.array_equal(row, sprites["a"][0])


def test_a_soft_edge_draws_as_if_it_had_no_clear_neighbour(inlay):
    """Halfway between a pixel and the clear one above it."""
    edge = noise(2000, 1)
    edge[0, 1::2] = 0
    save("art/a.png", edge)
    inlay("pack", "art", "--format", "c", "--border", 1)
    above, row, _ = load("atlas.png")[:, 1:-1:2].astype(float)
    assert (np.abs(above - row)[:, :3] / 2 * row[:, 3:] / 255 / 2).max() <= 2


def test_a_mask_is_not_bled(inlay):
    save_all("art", {"w": solid(2, 1), "w_m": on_canvas(solid(1, 1, WHITE), 2, 1, 0, 0)})
    inlay("pack", "art", "--mask-suffix", "_m", "--format", "c")
    assert load("atlas_m.png").tolist() == [[list(WHITE), [0, 0, 0, 0]]]


@pytest.mark.parametrize("seed", range(10))
def test_what_stands_still_has_the_same_mip_levels_in_every_frame(inlay, seed):
    chance = random.Random(seed)
    w, h = chance.randint(48, 53), chance.randint(48, 53)
    still = on_canvas(noise(16, 16, seed) | np.uint8([0, 0, 0, 255]), w, h, 16, 16)
    frames = {f"run_{i}": still.copy() for i in range(8)}
    for pixels in frames.values():
        pixels[chance.randrange(12), chance.randrange(12)] = WHITE
        pixels[chance.choice([33, 36, h - 1]), chance.choice([34, 39, w - 1])] = WHITE
    save_all("art", frames)
    flags = ["--rotate", "--layout", "shelf", "--extrude", seed % 3]
    flags += ["--scale", "1,0.5", "--share-layout"] * (seed % 5 == 4)
    inlay("pack", "art", "--texture", "ktx2", "--pixel-format", "rgba8", "--mipmaps", *flags)
    atlas, levels = Atlas(), ktx_levels()
    for number in 1, 2:
        found = set()
        for name, frame in atlas.frames.items():
            _, x, y, w, h = atlas.block(name)
            spread = levels[number].repeat(1 << number, 0).repeat(1 << number, 1)[y : y + h, x : x + w]
            left, top = (20 - frame["spriteSourceSize"][key] for key in "xy")
            found.add(np.rot90(spread, int(frame["rotated"]))[top : top + 8, left : left + 8].tobytes())
        assert len(found) == 1


@pytest.mark.parametrize("pixel_format", ["bc3", "bc7"])
def test_a_whole_chain_ends_in_one_pixel(inlay, pixel_format):
    save("art/a.png", solid(112, 48))
    flags = ["--texture", "ktx2", "--pixel-format", pixel_format, "--mipmaps", "--size", "112x48"]
    inlay("pack", "art", *flags, "--format", "godot")
    levels = ktx_levels()
    assert [level.shape[1::-1] for level in levels] == [
        (112, 48),
        (56, 24),
        (28, 12),
        (14, 6),
        (7, 3),
        (3, 1),
        (1, 1),
    ]
    assert all(np.abs(level.astype(int) - solid(1, 1)).max() <= 1 for level in levels)
    inlay("pack", "art", *flags, "-o", "any")
    assert len(ktx_levels("any.ktx2")) == 3


def test_a_dds_holds_the_same_chain(inlay):
    save("art/a.png", noise(40, 12))
    for texture in "ktx2", "dds":
        flags = ["--texture", texture, "--pixel-format", "rgba8", "--mipmaps", "--format", "pixi"]
        inlay("pack", "art", *flags, "-o", f"{texture}/")
    dds, levels = Path("dds/atlas.dds").read_bytes(), ktx_levels("ktx2/atlas.ktx2")
    assert struct.unpack_from("<I", dds, 28) == (len(levels),)
    assert dds[128:] == b"".join(level.tobytes() for level in levels)


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        ("png8", "RGBA8888"),
        ("jpg", "RGB888"),
        ("ktx2", "BC7"),
        ("dds --pixel-format bc3", "BC3"),
        ("dds --pixel-format rgba8", "RGBA8888"),
        ("ktx2 --pixel-format astc-6x6", "ASTC_6x6"),
    ],
)
def test_data_names_the_pixel_format(inlay, flags, name):
    save("art/a.png", solid(4, 4))
    is_for_cocos = name in ("RGB888", "BC3")
    inlay("pack", "art", "--texture", *flags.split(), "--format", "json-hash" + ",cocos2d" * is_for_cocos)
    assert json.loads(Path("atlas.json").read_text())["meta"]["format"] == name
    assert not is_for_cocos or f"<string>{name}</string>" in Path("atlas.plist").read_text()


@pytest.mark.parametrize(
    ("pixel_format", "unorm", "srgb"), [("rgba8", 37, 43), ("bc3", 137, 138), ("bc7", 145, 146)]
)
def test_ktx2_declares_colour_as_srgb_and_data_as_linear(inlay, pixel_format, unorm, srgb):
    save_all("art", {name: solid(4, 4) for name in ["a", "a_n", "a_e", "a_m"]})
    suffixes = ["--normal-suffix", "_n", "--emissive-suffix", "_e", "--mask-suffix", "_m"]
    inlay("pack", "art", "--texture", "ktx2", "--pixel-format", pixel_format, *suffixes)
    files = snapshot()
    for suffix, is_color in ("", True), ("_e", True), ("_n", False), ("_m", False):
        file = files[f"atlas{suffix}.ktx2"]
        at, size = struct.unpack_from("<2I", file, 48)
        assert (file[12], file[at + 14]) == ((srgb, 2) if is_color else (unorm, 1))
        alphas = [channel for channel in file[at + 31 : at + size : 16] if channel & 15 == 15]
        assert alphas == [0x1F if is_color else 0x0F] * (pixel_format != "bc7")

"""Pages as WebP, JPEG, KTX2 and DDS, read by Pillow and astcenc; bleeding and premultiplying."""

import json
import random
import struct
from pathlib import Path

import numpy as np
import pytest
from art import BLUE, CLEAR, RED, load, noise, on_canvas, save, save_all, snapshot, solid
from atlas import Atlas
from ktx import ktx_levels
from PIL import Image


def frames():
    listed = json.loads(Path("atlas.json").read_text())["frames"]
    return {name: tuple(frame["frame"].values()) for name, frame in listed.items()}


def psnr(decoded, source):
    error = decoded.astype(float) - source
    error[..., :3] *= source[..., 3:] / 255
    return 10 * np.log10(255**2 / max((error**2).mean(), 1e-9))


def drawn(sprites, like):
    page = np.zeros_like(like)
    for name, (x, y, w, h) in frames().items():
        page[y : y + h, x : x + w] = sprites[name] * (sprites[name][..., 3:] > 0)
    return page


@pytest.fixture
def demo(inlay, repository):
    """Real drawing, to be packed untrimmed."""
    files = sorted((repository / "examples/demo/sprites").glob("*/[abcgt]*.png"))
    return save_all("art", {f"{file.parent.name}-{file.stem}": load(file) for file in files})


@pytest.mark.parametrize(
    ("texture", "pixel_format", "least_psnr"),
    [
        ("dds", "rgba8", 100),
        ("dds", "bc3", 33),
        ("dds", "auto", 40),
        ("ktx2", "rgba8", 100),
        ("ktx2", "bc3", 33),
    ]
    + [("ktx2", "bc7", 40), ("webp", "auto", 100)]
    + [("ktx2", f"astc-{side}x{side}", 46 - 3 * side) for side in [4, 5, 6, 8]],
)
def test_other_decoders_read_the_page(inlay, demo, texture, pixel_format, least_psnr):
    assert not inlay("pack", "art", "--no-trim", "--texture", texture, "--pixel-format", pixel_format).stderr
    page = ktx_levels()[0] if texture == "ktx2" else load(f"atlas.{texture}")
    source = drawn(demo, page)
    assert json.loads(Path("atlas.json").read_text())["meta"]["image"] == f"atlas.{texture}"
    assert psnr(page, source) > least_psnr
    assert "astc" in pixel_format or not page[..., 3][source[..., 3] == 0].any()


@pytest.mark.parametrize("flags", [[], ["--dither"]])
def test_png8_is_a_close_palette(inlay, demo, flags):
    inlay("pack", "art", "--no-trim", "--texture", "png8", "--jobs", 3, *flags)
    first, page = snapshot(), load("atlas.png")
    source = drawn(demo, page)
    with Image.open("atlas.png") as image:
        assert image.mode == "P" and len(np.unique(source.view(np.uint32))) > 1000
    assert psnr(page, source) > (38 if flags else 41)
    assert all((page[..., 3][source[..., 3] == alpha] == alpha).all() for alpha in [0, 255])
    inlay("pack", "art", "--no-trim", "--texture", "png8", "--jobs", 1, *flags)
    assert snapshot() == first


def test_png8_keeps_a_lone_opaque_pixel_opaque(inlay):
    pixels = np.tile(noise(32, 32) // 2, (40, 40, 1))
    pixels[5, 7] = RED
    save("art/a.png", pixels)
    inlay("pack", "art", "--no-trim", "--texture", "png8", "--effort", "fast")
    assert load("atlas.png")[5, 7, 3] == 255


def test_png8_spends_no_entry_on_clear_when_the_page_is_full(inlay):
    pixels = noise(16, 16)
    pixels[..., 3] = 255
    save("art/a.png", pixels)
    inlay("pack", "art", "--texture", "png8")
    assert np.array_equal(load("atlas.png"), pixels)
    inlay("pack", "art", "--texture", "png8", "--border", 1)
    with Image.open("atlas.png") as image:
        assert image.mode == "P"


def test_png8_keeps_few_colours_exact(inlay):
    sprites = save_all("art", {"a": noise(15, 16), "b": noise(3, 5)})
    inlay("pack", "art", "--texture", "png8", "--dither")
    Atlas().assert_holds(sprites)


def test_dithering_keeps_the_mean_and_stays_inside_a_sprite(inlay):
    ramp = solid(256, 256)
    ramp[..., 0], ramp[..., 1] = np.indices((256, 256))
    save_all("art", {"a": ramp, "b": ramp})
    errors = []
    for flag in ["--no-dither", "--dither"]:
        inlay("pack", "art", "--texture", "png8", "--no-dedupe", "--padding", 0, flag)
        atlas = Atlas()
        assert np.array_equal(atlas.rebuild("a"), atlas.rebuild("b"))
        errors.append(
            np.abs((atlas.rebuild("a") - ramp.astype(float)).reshape(64, 4, 64, 4, 4).mean((1, 3))).mean()
        )
    assert errors[1] < errors[0] / 2


def test_bc1_has_one_bit_of_alpha(inlay, demo):
    inlay("pack", "art", "--no-trim", "--texture", "dds", "--pixel-format", "bc1")
    page = load("atlas.dds")
    source = drawn(demo, page)
    source[..., 3] = np.where(source[..., 3] < 128, 0, 255)
    assert np.array_equal(page[..., 3], source[..., 3]) and psnr(page, source) > 32


@pytest.mark.parametrize("pixel_format", ["bc3", "bc7"])
@pytest.mark.parametrize(
    "flags", [[], ["--bleed"], ["--premultiply"], ["--effort", "best"], ["--effort", "fast"]]
)
def test_clear_stays_clear_and_opaque_stays_opaque(inlay, pixel_format, flags):
    pixels = noise(64, 96)
    pixels[:32, :, 3] = 255
    pixels[64:, :, 3] >>= np.arange(64, dtype=np.uint8) // 8
    pixels[32:][np.random.default_rng(0).random((64, 64)) < 0.3] = CLEAR
    save("art/a.png", pixels)
    inlay("pack", "art", "--no-trim", "--texture", "dds", "--pixel-format", pixel_format, *flags)
    alpha = load("atlas.dds")[:96, :64, 3]
    assert (alpha[:32] == 255).all() and not alpha[pixels[..., 3] == 0].any()


def test_premultiplying_does_not_darken_what_bc1_makes_opaque(inlay):
    save("art/a.png", solid(16, 16, (255, 0, 0, 160)))
    inlay("pack", "art", "--texture", "ktx2", "--pixel-format", "bc1", "--premultiply", "--mipmaps")
    assert [tuple(level[0, 0]) for level in ktx_levels()] == [RED] * 3


@pytest.mark.parametrize(("pixel_format", "least_psnr"), [("bc3", 30), ("bc7", 36)])
def test_premultiplied_clear_pixels_do_not_glow(inlay, demo, pixel_format, least_psnr):
    inlay("pack", "art", "--no-trim", "--texture", "dds", "--pixel-format", pixel_format, "--premultiply")
    page = load("atlas.dds")
    source = drawn(demo, page).astype(float)
    source[..., :3] *= source[..., 3:] / 255
    assert page[source[..., 3] == 0].max() <= 1
    assert 10 * np.log10(255**2 / ((page - source) ** 2).mean()) > least_psnr
    assert "glow" in inlay("pack", "art", "--texture", "webp", "--quality", 80, "--premultiply").stderr


def test_bc7_keeps_every_flat_colour(inlay):
    values = np.arange(256, dtype=np.uint8)
    pixels = np.stack([values, values[::-1], values * 7, values | 1], -1)[None].repeat(4, 0).repeat(4, 1)
    save("art/a.png", pixels)
    inlay("pack", "art", "--texture", "dds")
    assert np.array_equal(load("atlas.dds")[:4, :1024], pixels)


def test_blocks_do_not_depend_on_threads_or_processor(inlay, demo):
    inlay("pack", "art", "--texture", "ktx2", "--mipmaps", "--jobs", 3)
    first = snapshot()
    inlay("pack", "art", "--texture", "ktx2", "--mipmaps", "--jobs", 1, env={"INLAY_CPU": "portable"})
    assert snapshot() == first


@pytest.mark.parametrize("seed", range(12))
def test_no_block_of_any_level_holds_two_sprites(inlay, seed):
    chance = random.Random(seed)
    levels, extrude = chance.choice([2, 3]), chance.randrange(2)
    flags = ["--texture", "dds", "--pixel-format", "bc1", "--mip-levels", levels, "--extrude", extrude]
    flags += ["--layout", ["dense", "dense", "shelf", "grid"][seed % 4], "--border", chance.randrange(3)]
    flags += [
        "--effort",
        ["fast", "good", "best"][seed % 3],
        "--keep-layout",
        "--align",
        chance.choice([1, 3]),
    ]
    cell, texel = 2 << levels, 1 << (levels - 1)
    earlier = {}
    for batch in "ab":
        save_all(
            "art", {f"{batch}{i}x": noise(chance.randint(1, 40), chance.randint(1, 40), i) for i in range(9)}
        )
        inlay("pack", "art", *flags)
        taken = np.zeros([side // cell + 1 for side in load("atlas.dds").shape[:2]], int)
        for x, y, w, h in frames().values():
            assert (x - extrude) % cell == (y - extrude) % cell == 0
            right, bottom = (-(-(end + extrude + texel) // cell) for end in [x + w, y + h])
            taken[y // cell : bottom, x // cell : right] += 1
        assert taken.max() == 1 and earlier.items() <= frames().items()
        earlier = frames()


def test_mip_levels_mix_light_and_ignore_clear_pixels(inlay):
    checks = solid(8, 8, (0, 0, 0, 255))
    checks[::2, :, :3] = 255
    holes = solid(8, 8, RED)
    holes[::2] = CLEAR
    save_all("art", {"checks": checks, "holes": holes})
    inlay("pack", "art", "--no-trim", "--texture", "ktx2", "--pixel-format", "rgba8", "--mipmaps")
    levels = ktx_levels()
    found = [tuple(levels[2][y // 4, x // 4]) for x, y, _, _ in frames().values()]
    assert len(levels) == 3 and found == [(188, 188, 188, 255), (255, 0, 0, 128)]
    inlay("pack", "art", "--no-trim", "--texture", "dds", "--pixel-format", "rgba8", "--mipmaps")
    assert Path("atlas.dds").read_bytes()[128:] == b"".join(level.tobytes() for level in levels)


@pytest.mark.parametrize("size", ["256x64", "64x256"])
def test_sprites_may_span_the_short_side_of_a_page(inlay, size):
    save_all("art", {"a": solid(64, 64), "b": solid(64, 64, BLUE)})
    inlay("pack", "art", "--texture", "dds", "--mipmaps", "--max-size", size)
    assert sorted(x + y for x, y, _, _ in frames().values()) == [0, 80]


@pytest.mark.parametrize("limits", [[64], [100, "--pot"], [100, "--align", 64], ["200x64", "--square"]])
def test_a_sprite_may_fill_the_page(inlay, limits):
    save("art/a.png", solid(64, 64))
    inlay("pack", "art", "--texture", "dds", "--mipmaps", "--max-size", *limits)
    assert np.array_equal(load("atlas.dds"), solid(64, 64))


@pytest.mark.parametrize("flags", [[], ["--mipmaps"], ["--texture", "webp"], ["--extrude", 1]])
def test_bleed_spreads_each_sprite_s_own_colour(inlay, flags):
    dots = {"red": on_canvas(solid(1, 1), 32, 32, 0, 31), "blue": on_canvas(solid(1, 1, BLUE), 32, 32, 31, 0)}
    save_all("art", dots)
    inlay("pack", "art", "--no-trim", "--bleed", "--border", 4, *flags)
    atlas = Atlas()
    for name, color in [("red", RED), ("blue", BLUE)]:
        assert (atlas.around(name, 4 if flags == ["--mipmaps"] else 1)[..., :3] == color[:3]).all()
        assert np.array_equal(atlas.rebuild(name)[..., 3], dots[name][..., 3])


@pytest.mark.parametrize("flags", [[], ["--padding", 11], ["--rotate", "--extrude", 1]])
def test_bleed_fills_a_pixel_of_every_level_around_a_sprite(inlay, flags):
    colors = {f"s{side}": (20 * side, 255 - 20 * side, 200, 255) for side in range(1, 12)}
    save_all("art", {name: solid(int(name[1:]), int(name[1:]), color) for name, color in colors.items()})
    inlay(
        "pack",
        "art",
        "--texture",
        "ktx2",
        "--pixel-format",
        "rgba8",
        "--mipmaps",
        "--bleed",
        "--border",
        4,
        *flags,
    )
    for number, level in enumerate(ktx_levels()):
        for name, (x, y, w, h) in frames().items():
            rows = slice((y >> number) - 1, (y + h - 1 >> number) + 2)
            columns = slice((x >> number) - 1, (x + w - 1 >> number) + 2)
            assert (level[rows, columns, :3] == colors[name][:3]).all()


def test_bleed_takes_the_nearest_colour(inlay):
    pixels = on_canvas(solid(1, 9), 10, 9, 0, 0)
    pixels[4, 9] = BLUE
    save("art/a.png", pixels)
    inlay("pack", "art", "--bleed")
    assert load("atlas.png")[4, :, 0].tolist() == [255] * 5 + [0] * 5


def test_premultiply_is_done_and_declared(inlay):
    save("art/a.png", solid(2, 2, (200, 100, 50, 128)))
    inlay("pack", "art", "--premultiply", "--format", "json-hash,spine")
    assert load("atlas.png")[0, 0].tolist() == [100, 50, 25, 128]
    assert Atlas().data[0]["meta"]["premultipliedAlpha"] is True
    assert "\npma:true\n" in Path("atlas.atlas").read_text()
    inlay("pack", "art", "--premultiply", "--texture", "dds")
    assert struct.unpack_from("<I", Path("atlas.dds").read_bytes(), 144) == (2,)


@pytest.mark.parametrize(
    ("background", "color"),
    [
        ("white", (255, 255, 255)),
        ("#10F080", (16, 240, 128)),
        ("08f", (0, 136, 255)),
        ("1, 2, 200", (1, 2, 200)),
    ],
)
def test_jpg_shows_its_background(inlay, background, color):
    save("art/a.png", on_canvas(solid(16, 16, (255, 0, 0, 128)), 32, 16, 0, 0))
    inlay("pack", "art", "--no-trim", "--texture", "jpg", "--background", background)
    page = load("atlas.jpg")[..., :3]
    assert np.allclose(page[:, 16:], color, atol=2)
    assert np.allclose(page[:, :16], np.add(color, RED[:3]) / 2, atol=3)


@pytest.mark.parametrize("texture", ["webp", "jpg"])
def test_quality_trades_bytes_for_likeness(inlay, demo, texture):
    results = []
    for quality in [20, 95]:
        inlay("pack", "art", "--no-trim", "--texture", texture, "--quality", quality)
        page = load(f"atlas.{texture}")
        source = drawn(demo, page)
        error = np.abs(page.astype(int) - source)[source[..., 3] == 255].mean()
        results.append((Path(f"atlas.{texture}").stat().st_size, -error))
        assert texture == "jpg" or np.array_equal(page[..., 3], source[..., 3])
    assert results[0][0] < results[1][0] and results[0][1] < results[1][1] and results[1][1] > -5


@pytest.mark.parametrize("texture", ["webp", "jpg", "ktx2", "dds"])
@pytest.mark.parametrize("flags", [[], ["--hash-names"]])
def test_our_pages_are_no_sprites_and_leftovers_go(inlay, texture, flags):
    save_all("art", {"a": noise(30, 30), "b": noise(30, 30, 1)})
    words = ["pack", "art", "-o", "art/atlas", *flags]
    inlay(*words, "--texture", texture, "--max-size", 32)
    copy = Path(f"art/atlas-7.{texture}")
    content = next(Path("art").glob(f"atlas-1*.{texture}")).read_bytes()
    assert inlay.json(*words, "--texture", texture, "--max-size", 32)["data"]["sprites"] == 2
    copy.write_bytes(content)
    inlay(*words, "--exclude", copy.name)
    assert list(Path("art").glob(f"*.{texture}")) == [copy] and not list(Path("art").glob("atlas-*.json"))


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--pixel-format", "bc7"], "--texture ktx2"),
        (["--texture", "dds", "--pixel-format", "astc4x4"], "ASTC"),
        (["--texture", "jpg", "--bleed"], "no alpha"),
        (["--bleed", "--premultiply"], "choose one"),
        (["--texture", "dds", "--pixel-format", "bc1", "--bleed"], "are black"),
        (["--texture", "jpg", "--background", "#12345"], "#rrggbb"),
        (["--texture", "dds", "--size", 30], "multiples of 4"),
        (["--texture", "ktx2", "--pixel-format", "astc6x6", "--pot"], "multiples of 6"),
    ],
)
def test_options_that_cannot_go_together(inlay, flags, named):
    save("art/a.png", solid(2, 2))
    assert named in inlay("pack", "art", *flags, status=2).stderr

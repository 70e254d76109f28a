"""Image files of every format, compared with what was written or with Pillow's and ImageMagick's reading."""

import io
import struct
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from atlas import Atlas
from magick import magick_frames, needs_magick
from PIL import Image, ImageOps

ORIENTATION_TAG = 274


def rgba(image):
    pixels = np.array(image.convert("RGBA")).astype(int)
    pixels[pixels[..., 3] == 0] = 0
    return pixels


@pytest.fixture
def read(inlay):
    """Packs one file alone and untrimmed, and gives its first sprite."""

    def pack(path):
        result = inlay("pack", path, "-o", "out/page", "--no-trim", "--effort", "fast")
        atlas = Atlas("out/page")
        return SimpleNamespace(
            pixels=atlas.rebuild(next(iter(atlas.frames))).astype(int), messages=result.stderr
        )

    return pack


@pytest.fixture
def refusal(inlay):
    return lambda path: inlay("pack", path, "-o", "out/page", status=4).stderr


@pytest.fixture
def formats(test_data):
    return test_data / "corpus/formats"


def by_pillow(path):
    return rgba(ImageOps.exif_transpose(Image.open(path)))


def by_magick(path):
    options = ["-auto-orient", "-colorspace", "sRGB", "-depth", "8"]
    (pixels,) = magick_frames(f"{path}[0]", *options, gif=path.suffix == ".gif")
    return rgba(Image.fromarray(pixels))


def assert_close(found, expected, tolerance=0):
    assert found.shape == expected.shape
    assert np.abs(found - expected).max() <= tolerance


def noise(mode, seed=1):
    pixels = np.random.default_rng(seed).integers(0, 256, (23, 37, 4), np.uint8)
    image = Image.fromarray(pixels)
    return image.convert("RGB").quantize(200) if mode == "P" else image.convert(mode)


EXACT = [
    *[("png", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")],
    *[("bmp", mode, {}) for mode in ("1", "L", "P", "RGB")],
    *[("tga", mode, {"rle": rle}) for mode in ("L", "LA", "P", "RGB", "RGBA") for rle in (False, True)],
    ("tga", "RGBA", {"orientation": 1}),
    *[("tiff", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA", "CMYK")],
    *[("tiff", "RGBA", {"compression": name}) for name in ("tiff_lzw", "tiff_adobe_deflate", "packbits")],
    ("tiff", "1", {"compression": "group4"}),
    ("webp", "RGBA", {"lossless": True}),
    *[("gif", "P", {"interlace": interlace}) for interlace in (False, True)],
]


@pytest.mark.parametrize(("kind", "mode", "options"), EXACT)
def test_lossless_files_are_exact_under_another_extension(read, tmp_path, kind, mode, options):
    path = tmp_path / ("Sprite é.BMP" if kind == "png" else "Sprite é.PNG")
    noise(mode).save(path, kind, **options)
    assert_close(read(path).pixels, rgba(noise(mode)))


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        *[("jpeg", mode, {"progressive": order}) for mode in ("L", "RGB", "CMYK") for order in (False, True)],
        ("webp", "RGBA", {}),
        ("tiff", "RGB", {"compression": "jpeg"}),
        ("gif", "P", {"transparency": 3}),
    ],
)
def test_other_files_read_as_in_pillow(read, tmp_path, kind, mode, options):
    path = tmp_path / f"a.{kind}"
    noise(mode).save(path, **options)
    assert_close(read(path).pixels, by_pillow(path), 1)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["jpeg", "webp", "tiff"])
def test_images_are_turned_upright(read, tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = orientation
    noise("RGB").save(tmp_path / f"plain.{kind}")
    noise("RGB").save(tmp_path / f"turned.{kind}", exif=exif)
    stored = Image.open(tmp_path / f"plain.{kind}").convert("RGB")
    stored.getexif()[ORIENTATION_TAG] = orientation
    assert_close(read(tmp_path / f"turned.{kind}").pixels, rgba(ImageOps.exif_transpose(stored)))


def test_several_pages_give_the_first_with_a_warning(read, tmp_path):
    kind = "tiff"
    first, second = (noise("P", seed).convert("RGB") for seed in (1, 2))
    first.save(tmp_path / f"one.{kind}", lossless=True)
    first.save(tmp_path / f"two.{kind}", lossless=True, save_all=True, append_images=[second])
    one, two = read(tmp_path / f"one.{kind}"), read(tmp_path / f"two.{kind}")
    assert_close(two.pixels, one.pixels)
    assert "several frames" in two.messages
    assert "several frames" not in one.messages


@needs_magick
@pytest.mark.parametrize(
    "options",
    [
        "-define tiff:tile-geometry=16x16",
        "-define tiff:rows-per-strip=5 -interlace plane",
        "-define tiff:tile-geometry=32x16 -interlace plane -depth 16 -compress lzw",
        "-depth 16 -define tiff:endian=msb",
        "-depth 32",
        "-depth 32 -define quantum:format=floating-point -compress zip",
        "-depth 12",
    ],
)
def test_tiff_layouts_keep_straight_alpha_exact(read, tmp_path, options):
    noise("RGBA").save(tmp_path / "source.png")
    subprocess.run(["convert", "source.png", *options.split(), "a.tif"], cwd=tmp_path, check=True)
    assert_close(read(tmp_path / "a.tif").pixels, rgba(noise("RGBA")))


@needs_magick
def test_premultiplied_tiff_is_straightened(read, tmp_path):
    noise("RGBA").save(tmp_path / "source.png")
    options = ["-depth", "16", "-define", "tiff:alpha=associated"]
    subprocess.run(["convert", "source.png", *options, "a.tif"], cwd=tmp_path, check=True)
    assert_close(read(tmp_path / "a.tif").pixels, rgba(noise("RGBA")), 1)


def test_an_unspecified_tiff_channel_is_alpha_only_without_its_tag(read, tmp_path):
    path = tmp_path / "a.tif"
    noise("RGBA").save(path)
    written = path.read_bytes()
    straight_alpha = struct.pack("<HHIH", 338, 3, 1, 2)
    path.write_bytes(written.replace(straight_alpha, struct.pack("<HHIH", 338, 3, 1, 0)))
    assert_close(read(path).pixels, rgba(noise("RGB")))
    path.write_bytes(written.replace(straight_alpha, struct.pack("<HHIH", 65000, 3, 1, 0)))
    assert_close(read(path).pixels, rgba(noise("RGBA")))


@pytest.mark.parametrize(
    ("alpha_bits", "attributes", "alpha", "expected"),
    [
        (8, None, 0, (0, 0, 0, 0)),
        (0, None, 0, (30, 20, 10, 255)),
        (0, None, 51, (30, 20, 10, 51)),
        (8, 0, 51, (30, 20, 10, 51)),
        (0, 0, 51, (30, 20, 10, 255)),
        (8, 1, 51, (30, 20, 10, 255)),
        (8, 4, 51, (150, 100, 50, 51)),
    ],
)
def test_tga_alpha_follows_what_the_file_declares(read, tmp_path, alpha_bits, attributes, alpha, expected):
    content = struct.pack("<2xB9xHHBB4B", 2, 1, 1, 32, alpha_bits, 10, 20, 30, alpha)
    if attributes is not None:
        content += struct.pack("<H492xBI4x", 495, attributes, len(content)) + b"TRUEVISION-XFILE.\0"
    (tmp_path / "a.tga").write_bytes(content)
    assert tuple(read(tmp_path / "a.tga").pixels[0, 0]) == expected


def test_every_qoi_operation(read, tmp_path):
    rgb, alpha, difference, luma, run, index = "fe0a141e", "ff01020380", "4e", "a5f0", "c1", "22"
    operations = bytes.fromhex(rgb + alpha + difference + luma + run + index)
    (tmp_path / "a.qoi").write_bytes(
        b"qoif" + struct.pack(">IIBB", 7, 1, 4, 0) + operations + bytes(7) + b"\1"
    )
    expected = [(10, 20, 30, 255), (1, 2, 3, 128), (255, 3, 3, 128), *[(11, 8, 0, 128)] * 3, (1, 2, 3, 128)]
    assert_close(read(tmp_path / "a.qoi").pixels, np.array([expected]))


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp", "gif", "bmp", "tiff", "tga"])
def test_half_a_file_is_refused_in_our_words_alone(refusal, tmp_path, kind):
    path = tmp_path / f"half.{kind}"
    noise("RGB").save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    (line,) = refusal(path).splitlines()
    assert path.name in line
    assert "cut short" in line


def test_a_png_with_a_wrong_crc_is_read_only_by_the_compatible_commands(inlay, refusal, tmp_path):
    path = tmp_path / "damaged/a.png"
    path.parent.mkdir()
    noise("RGBA").save(path)
    content = bytearray(path.read_bytes())
    content[content.rindex(b"IEND") - 5] ^= 1
    path.write_bytes(content)
    assert "checksums" in refusal(path)
    assert "checksums" in inlay("sheet-pack", path.parent, "--padding", 0).stderr
    assert_close(rgba(Image.open("atlas.png")), rgba(noise("RGBA")))


# The public test files

BMP_REFERENCES = {
    "pal1": "pal1 pal1wb",
    "pal1bg": "pal1bg",
    "pal4": "pal4 pal4rle",
    "pal8": "pal8 pal8-0 pal8os2 pal8rle pal8topdown pal8v4 pal8v5 pal8offs pal8os2sp pal8os2v2 pal8os2v2-16 "
    "pal8oversizepal",
    "pal8nonsquare-e": "pal8nonsquare",
    "pal8w124": "pal8w124",
    "pal8w125": "pal8w125",
    "pal8w126": "pal8w126",
    "rgb16": "rgb16",
    "rgb16-565": "rgb16-565 rgb16-565pal",
    "rgb24": "rgb24 rgb24pal rgb32 rgb32bf rgb24largepal rgb24lprof rgb24prof rgb32-111110 rgb32bf-xbgr "
    "rgb32fakealpha rgb32h52",
}


def test_bmp_suite_matches_its_references(read, formats):
    files = {path.stem: path for path in formats.glob("bmp/*/*.bmp")}

    def reference(name):
        return by_pillow(formats / f"bmp/reference/{name}.png")

    for name, stems in BMP_REFERENCES.items():
        for stem in stems.split():
            is_rounded = name.startswith("pal8") or stem == "rgb32-111110"  # these differ by 1 in any decoder
            assert_close(read(files[stem]).pixels, reference(name), int(is_rounded))
    for stem, name in (("pal4rletrns", "pal4"), ("pal8rletrns", "pal8")):
        pixels = read(files[stem]).pixels
        drawn = pixels[..., 3] > 0
        assert 0.8 < drawn.mean() < 1
        assert_close(pixels[drawn], reference(name)[drawn], 1)
    for stem in ("rgb24png", "rgb24jpeg"):
        content = files[stem].read_bytes()
        wrapped = content[struct.unpack_from("<I", content, 10)[0] :]
        assert_close(read(files[stem]).pixels, by_pillow(io.BytesIO(wrapped)))
    assert_close(read(files["rgba32abf"]).pixels, read(files["rgba32"]).pixels)


def test_files_match_the_png_beside_them(read, formats):
    pairs = [(path, path.with_suffix(".png")) for path in formats.glob("qoi/*.qoi")]
    pairs += [(path, path.with_name(path.stem[:-7] + ".png")) for path in formats.glob("tga/pillow/*.tga")]
    assert len(pairs) > 20
    for path, reference in pairs:
        assert_close(read(path).pixels, by_pillow(reference))


# What each of the other decoders fails on or gets wrong.
NOT_PILLOW = ("b5-", "bottom_", "top_", "rgb32f", "16bit.MM", "tiff_16bit_RGBa", "border_touching", "rgba32")
NOT_MAGICK = ("b5-unused-cmap", "rgba16.tga", "tiff_16bit_RGBa")


@needs_magick
@pytest.mark.parametrize(
    "pattern",
    [
        "jpeg/*/*.jpg",
        "webp/*/*.webp",
        "gif/*/*.gif",
        "tiff/*/*.tif*",
        "tga/image-rs/*.tga",
        "tga/pillow/extra/*.tga",
        "bmp/questionable/pal1p1.bmp",
        "bmp/questionable/rgba32.bmp",
        "bmp/questionable/rgba32h56.bmp",
    ],
)
def test_files_match_two_other_decoders(read, refusal, formats, pattern):
    paths = sorted(formats.glob(pattern))
    assert paths
    for path in paths:
        if path.name == "testorig12.jpg":
            assert "12 bits a sample" in refusal(path)
            continue
        pixels = read(path).pixels
        if not path.name.startswith(NOT_PILLOW):
            assert_close(pixels, by_pillow(path), 1)
        if not path.name.startswith(NOT_MAGICK):
            assert_close(pixels, by_magick(path), 1)


def test_premultiplied_16_bit_tiff_blends_as_in_pillow(read, formats):
    """Pillow straightens after dropping the low bytes, so only the blended colours can be compared."""
    path = formats / "tiff/pillow/tiff_16bit_RGBa.tiff"
    found, expected = read(path).pixels, by_pillow(path)
    assert_close(found[..., 3], expected[..., 3])
    assert_close(found * found[..., 3:] / 255, expected * expected[..., 3:] / 255, 2)


@pytest.mark.parametrize(
    ("mode", "tags", "feature"),
    [
        ("I", {}, "signed or complex samples"),
        ("CMYK", {332: 2}, "inks other than CMYK"),
    ],
)
def test_a_tiff_of_a_rare_kind_is_refused_by_name(inlay, mode, tags, feature):
    Image.new(mode, (3, 2)).save("a.tif", tiffinfo=tags)
    said = inlay("pack", "a.tif", status=4).stderr
    assert "a.tif" in said and feature in said

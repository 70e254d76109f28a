"""Art that is not sRGB keeps its numbers and is named, or is converted. Orientation tags are obeyed."""

import io
import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from art import CLEAR, noise, on_canvas, save, solid, with_chunks
from atlas import Atlas
from PIL import Image, ImageCms, ImageOps
from psd_file import write_psd

# The primaries as XYZ, adapted to D50.
SRGB = [(0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141)]
ADOBE = [(0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446)]
P3 = [(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)]
COLOR = (200, 100, 50, 255)
NOTE = "colour profile other than sRGB"


def light_of(samples):
    return np.where(samples <= 0.04045, samples / 12.92, ((samples + 0.055) / 1.055) ** 2.4)


def in_srgb(color, primaries, gamma=None):
    """By the definitions, with no library."""
    samples = np.array(color[:3]) / 255
    xyz = np.transpose(primaries) @ (samples**gamma if gamma else light_of(samples))
    light = np.linalg.solve(np.transpose(SRGB), xyz).clip(0, 1)
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def icc(tags, space=b"RGB ", connection=b"XYZ "):
    offset, table, content = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        table += name + struct.pack(">II", offset + len(content), len(data))
        content += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI", offset + len(content), 0x02100000) + b"mntr" + space + connection
    header = (header + bytes(12) + b"acsp").ljust(68, b"\0") + struct.pack(">3i", 63190, 65536, 54061)
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + content


def curve(gamma=None):
    entries = (
        [round(gamma * 256)] if gamma else np.round(light_of(np.linspace(0, 1, 256)) * 65535).astype(int)
    )
    return b"curv" + struct.pack(f">4xI{len(entries)}H", len(entries), *entries)


def profile(primaries, gamma=None):
    tags = {}
    for letter, xyz in zip((b"r", b"g", b"b"), primaries, strict=True):
        tags[letter + b"XYZ"] = b"XYZ " + struct.pack(">4x3i", *(round(value * 65536) for value in xyz))
        tags[letter + b"TRC"] = curve(gamma)
    return icc(tags)


def png(**chunks):
    return with_chunks(save("a.png", solid(2, 2, COLOR)), **chunks)


def iccp(content):
    return b"name\0\0" + zlib.compress(content)


def saved(name, content):
    Image.fromarray(solid(8, 8, COLOR)[..., :3]).save(
        name, icc_profile=content, lossless=True, quality=100, subsampling=0
    )
    return name


def saved_tiff(content):
    Image.fromarray(solid(8, 8, COLOR)).save("a.tif", icc_profile=content)
    return "a.tif"


def bmp(content):
    header = struct.pack("<IiiHH40x", 124, 1, 1, 1, 24) + b"DEBM" + struct.pack("<52xII4x", 128, len(content))
    Path("a.bmp").write_bytes(
        b"BM" + struct.pack("<I4xI", 0, 138) + header + bytes([*COLOR[2::-1], 0]) + content
    )
    return "a.bmp"


def aseprite(color_chunk):
    layer = struct.pack("<6HB3xH", 1, 0, 0, 0, 0, 0, 255, 1) + b"a"
    cel = struct.pack("<HhhBHh5xHH", 0, 0, 0, 255, 0, 0, 1, 1) + bytes(COLOR)
    chunks = b"".join(
        struct.pack("<IH", len(data) + 6, kind) + data
        for kind, data in ((0x2007, color_chunk), (0x2004, layer), (0x2005, cel))
    )
    frame = struct.pack("<IHHH6x", len(chunks) + 16, 0xF1FA, 3, 100) + chunks
    Path("a.ase").write_bytes(
        struct.pack("<IHHHHHI", 128 + len(frame), 0xA5E0, 1, 1, 1, 32, 1).ljust(128, b"\0") + frame
    )
    return "a.ase"


P3_POINTS = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
SRGB_POINTS = struct.pack(">8I", 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)
FOREIGN = {
    "iCCP": (lambda: png(iCCP=iccp(profile(ADOBE, 2.2))), ADOBE, 2.2),
    "gAMA": (lambda: png(gAMA=struct.pack(">I", 100000)), SRGB, 1),
    "cHRM": (lambda: png(cHRM=P3_POINTS), P3, None),
    "cICP": (lambda: png(cICP=bytes([12, 13, 0, 1]), sRGB=b"\0"), P3, None),
    "jpeg": (lambda: saved("a.jpg", profile(P3)), P3, None),
    "webp": (lambda: saved("a.webp", profile(P3)), P3, None),
    "tiff": (lambda: saved_tiff(profile(P3)), P3, None),
    "bmp": (lambda: bmp(profile(P3)), P3, None),
    "psd": (lambda: write_psd("a.psd", [], solid(2, 2, COLOR), {1039: profile(P3)}), P3, None),
    "aseprite": (lambda: aseprite(struct.pack("<H14xI", 2, len(profile(P3))) + profile(P3)), P3, None),
    "aseprite gamma": (lambda: aseprite(struct.pack("<HHI8x", 1, 1, 65536)), SRGB, 1),
}


def first_pixel(name="a"):
    return Atlas().rebuild(name)[0, 0].astype(int)


@pytest.mark.parametrize(("write", "primaries", "gamma"), FOREIGN.values(), ids=FOREIGN)
def test_it_is_named_and_kept_or_converted(inlay, write, primaries, gamma):
    path = write()
    said = inlay("pack", path).stderr
    assert said.count(NOTE) == 1 and str(path) in said
    assert np.abs(first_pixel() - COLOR).max() <= (2 if str(path).endswith("jpg") else 0)
    kept = first_pixel()
    assert NOTE not in inlay("pack", path, "--color-profile", "keep").stderr
    assert (first_pixel() == kept).all()
    assert NOTE not in inlay("pack", path, "--color-profile", "convert").stderr
    assert np.abs(first_pixel() - (*in_srgb(kept, primaries, gamma), 255)).max() <= 1.5


@pytest.mark.parametrize(
    "chunks",
    [
        {"sRGB": b"\0", "gAMA": struct.pack(">I", 100000)},
        {"gAMA": struct.pack(">I", 45455), "cHRM": SRGB_POINTS},
        {"cICP": bytes([1, 13, 0, 1]), "iCCP": iccp(profile(P3))},
        {"iCCP": iccp(profile(SRGB))},
        {"iCCP": iccp(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())},
        {"iCCP": iccp(icc({b"kTRC": curve(1)}, b"GRAY"))},
        {"iCCP": iccp(profile(P3))[:40]},
    ],
    ids=["sRGB", "gamma 2.2", "cICP", "table", "parametric", "grey on colour", "damaged"],
)
def test_what_a_viewer_shows_as_srgb_is_left_alone(inlay, chunks):
    assert NOTE not in inlay("pack", png(**chunks)).stderr
    inlay("pack", "a.png", "--color-profile", "convert")
    assert tuple(first_pixel()) == COLOR


def test_rules_choose_by_file_and_one_note_names_the_rest(inlay):
    for name in "abcd":
        with_chunks(save(f"art/{name}.png", solid(2, 2, COLOR)), cHRM=P3_POINTS)
    rules = [{"match": "a", "color-profile": "convert"}, {"match": "b", "color-profile": "keep"}]
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": "art", "rules": rules}))
    said = inlay("pack").stderr
    assert said.count(NOTE) == 1 and "2 files" in said and "c.png, art/d.png" in said
    assert [tuple(first_pixel(name)) == COLOR for name in "abcd"] == [False, True, True, True]


def test_alpha_colour_keys_and_data_planes_survive_converting(inlay):
    pixels = np.uint8([[(*COLOR[:3], 9), CLEAR, (100, 150, 200, 255), COLOR]])
    for name in ("s", "s_n"):
        with_chunks(save(f"art/{name}.png", pixels), cHRM=P3_POINTS)
    inlay("pack", "art", "--color-profile", "convert", "--color-key", "6496c8", "--normal-suffix", "_n")
    row = Atlas().rebuild("s")[0]
    assert list(row[:, 3]) == [9, 0, 0, 255] and not row[1:3].any() and tuple(row[3]) != COLOR
    assert Image.open("atlas_n.png").convert("RGBA").getpixel((3, 0)) == COLOR


def test_grey_and_palette_pictures_are_converted(inlay):
    Image.new("L", (300, 300), 55).save("a.png", icc_profile=icc({b"kTRC": curve(1)}, b"GRAY"))
    inlay("pack", "a.png", "--color-profile", "convert")
    assert np.abs(first_pixel() - (128, 128, 128, 255)).max() <= 1


@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
def test_cmyk_is_converted_by_its_profile(inlay, name):
    corners = np.random.default_rng(0).integers(90, 170, (16, 3), np.uint8).tobytes()
    matrix = struct.pack(">9i", *np.eye(3, dtype=int).ravel() * 65536)
    table = (
        b"mft1"
        + struct.pack(">4x3Bx", 4, 3, 2)
        + matrix
        + bytes(range(256)) * 4
        + corners
        + bytes(range(256)) * 3
    )
    content = icc({b"A2B0": table, b"A2B1": table}, b"CMYK", b"Lab ")
    Image.new("CMYK", (8, 8), (200, 100, 50, 20)).save(name, icc_profile=content, quality=100)
    assert NOTE in inlay("pack", name).stderr
    inlay("pack", name, "--color-profile", "convert")
    theirs = ImageCms.profileToProfile(
        Image.open(name), io.BytesIO(content), ImageCms.createProfile("sRGB"), 1, "RGB", flags=0x2000
    )
    assert np.abs(first_pixel()[:3] - theirs.getpixel((0, 0))).max() <= 2


def test_hdr_cannot_be_converted(inlay):
    assert NOTE in inlay("pack", png(cICP=bytes([9, 16, 0, 1]))).stderr
    assert "HDR" in inlay("pack", "a.png", "--color-profile", "convert", status=4).stderr


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(("name", "count"), [("a.png", 1), ("a.png", 2), ("a.webp", 2)])
def test_every_frame_is_turned_upright(inlay, name, count, orientation):
    frames = [Image.fromarray(on_canvas(noise(4, 3, i), 9, 6, 1, i)) for i in range(count)]
    exif = frames[0].getexif()
    exif[274] = orientation
    frames[0].save(name, exif=exif, save_all=count > 1, append_images=frames[1:], lossless=True)
    wanted = {}
    for i, frame in enumerate(frames):
        frame.getexif()[274] = orientation
        wanted[f"a_{i}" if count > 1 else "a"] = np.array(ImageOps.exif_transpose(frame))
    inlay("pack", name)
    Atlas().assert_holds(wanted)

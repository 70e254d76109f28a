"""Another system's build writes the very bytes that build/inlay does."""

import copy
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from art import hoop, noise, on_canvas, save, save_all, snapshot, solid
from PIL import Image
from recording import record


@pytest.fixture
def pack_on_both(inlay, repository, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    native = copy.copy(inlay)
    native.program = repository / "build/inlay"
    assert native.program != inlay.program, "INLAY must lead to another build"

    def pack(*words):
        words = ["pack", *words, "-o", "out/atlas", "--no-cache"]  # or one would reuse the other's work
        results = []
        for program in (native, inlay):
            status = program(*words, status=None).returncode
            results.append((status, snapshot("out")))
            if program is native and "INLAY_RECORDINGS" in os.environ:
                record(os.environ["INLAY_RECORDINGS"], words, status)
            shutil.rmtree("out", ignore_errors=True)
        (status, ours), (their_status, theirs) = results
        assert (status, sorted(ours)) == (their_status, sorted(theirs))
        assert [name for name in ours if ours[name] != theirs[name]] == [], words
        return status

    return pack


def draw_sprites():
    """Many equal sizes, since a sort that leaves ties to the C library would show."""
    generator = np.random.default_rng(7)
    for index in range(80):
        w, h = (int(side) for side in generator.choice([3, 8, 17, 33, 70], 2))
        ramp = np.cumsum(noise(w, h, index) // 64, axis=index % 2, dtype=np.uint8)
        pixels = [noise(w, h, index), ramp, solid(w, h, (index, 0, 9, 255))][index % 3]
        save(f"art/set{index % 4}/run_{index}.png", on_canvas(pixels, w + 19, h + 2, index % 19, 1))


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--effort fast --rotate --extrude 2 --jobs 1",
        "--max-size 128 --rotate --alpha-threshold 40",
        "--layout shelf --pot --outline 8 --pivot feet",
        "--layout grid --no-trim --pivot centroid",
        "--scale 1,0.6 --effort fast",
    ],
)
def test_layouts_and_pages(pack_on_both, flags):
    draw_sprites()
    assert pack_on_both("art", *flags.split()) == 0


@pytest.mark.parametrize(
    "flags",
    [
        "--texture png8 --dither",
        "--texture ktx2 --mipmaps --bleed",
        "--texture dds --pixel-format bc3 --premultiply",
        "--texture ktx2 --pixel-format astc-4x4 --effort fast",
        "--texture ktx2 --pixel-format astc-6x6",
        "--texture ktx2 --pixel-format astc-8x8 --effort best",
        "--texture png --effort best",
        "--texture webp",
        "--texture jpg",
    ],
)
def test_page_encoders(pack_on_both, repository, flags):
    shutil.copytree(repository / "examples/demo/sprites/slime", "art")
    save("art/noise.png", noise(21, 18))
    assert pack_on_both("art", *flags.split()) == 0


def test_polygons(pack_on_both):
    save_all("art", {f"ring_{index}": hoop(20 + 7 * index, 50 - 3 * index, index) for index in range(8)})
    assert pack_on_both("art", "--shape", "polygon") == 0


def test_dicing(inlay, pack_on_both):
    for index in range(4):
        pixels = noise(96, 96)
        pixels[40:56, 20 * index : 20 * index + 16] = noise(16, 16, index + 1)
        save(f"art/face_{index}.png", pixels)
    assert pack_on_both("art", "--shape", "dice") == 0
    inlay("pack", "art", "--shape", "dice")
    assert '"triangles"' in Path("atlas.json").read_text()


def test_the_example_in_every_format(inlay, pack_on_both, repository):
    shutil.copytree(repository / "examples/demo", "demo")
    names = [row["name"] for row in inlay.json("formats")["data"]["formats"]]
    packed = [pack_on_both("demo/inlay.json", "--format", name, "--effort", "fast") == 0 for name in names]
    assert sum(packed) > len(names) / 2


def test_every_linked_codec(pack_on_both):
    image = Image.fromarray(noise(45, 31)).convert("RGB")
    save("art/plain.png", noise(5, 5))
    image.save("art/photo.jpg")
    image.save("art/progressive.jpg", progressive=True, subsampling=0)
    image.save("art/lossy.webp")
    image.save("art/lossless.webp", lossless=True)
    image.save("art/indexed.gif")
    for method in ("raw", "tiff_lzw", "tiff_adobe_deflate", "packbits", "jpeg"):
        image.save(f"art/{method}.tif", compression=method)
    assert pack_on_both("art", "--no-dedupe") == 0

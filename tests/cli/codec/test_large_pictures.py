"""A sprite that can fit no page is refused before its memory is taken."""

import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from art import noise, on_canvas, save, solid
from atlas import Atlas

SIDE = 6000


def large_png(path, color_type, row):
    """A square whose rows are all alike."""

    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    packer = zlib.compressobj(1)
    stream = b"".join(packer.compress(b"\0" + row) for _ in range(SIDE)) + packer.flush()
    header = chunk(b"IHDR", struct.pack(">IIBB3x", SIDE, SIDE, 8, color_type))
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", stream) + chunk(b"IEND", b""))


def refusal_in_little_memory(inlay, *words):
    """The peak is measured, since the sanitisers cannot run under a limit."""
    script = (
        "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, inlay.program, "pack", *words],
        capture_output=True,
        text=True,
        check=True,
    )
    assert int(result.stdout) * 1024 < SIDE * SIDE * 3
    return result.stderr


@pytest.mark.posix
@pytest.mark.parametrize(("color_type", "pixel"), [(2, b"abc"), (6, b"abc\xff")], ids=["rgb", "rgba"])
def test_opaque_squares(inlay, color_type, pixel):
    Path("art").mkdir()
    large_png("art/0.png", color_type, pixel * SIDE)
    for i in range(1, 4):
        Path(f"art/{i}.png").write_bytes(Path("art/0.png").read_bytes())
    assert refusal_in_little_memory(inlay, "art").count(f"is {SIDE}x{SIDE} and does not fit") == 4
    assert "at scale 0.75, " in refusal_in_little_memory(inlay, "art", "--scale", "0.75")


@pytest.mark.posix
def test_a_sprite_that_scaling_makes_too_large(inlay):
    said = refusal_in_little_memory(inlay, save("a.png", solid(1000, 1000)), "--scale", "8")
    assert 'at scale 8, sprite "a" is 8000x8000 and does not fit' in said


def test_a_large_picture_that_trims_to_fit(inlay):
    large_png("a.png", 6, bytes(4 * SIDE - 4) + b"abc\xff")
    inlay("pack", "a.png", "--max-size", f"8x{SIDE}", "--effort", "fast")
    assert Atlas().sizes == [(1, SIDE)]


def test_pictures_that_fit_once_they_are_cut_turned_shrunk_or_diced(inlay):
    save("a.png", noise(64, 16))
    for flags in (["--grid", 16], ["--scale", 0.5], ["--max-size", "16x64", "--rotate"]):
        inlay("pack", "a.png", "--max-size", 32, *flags)
    faint = on_canvas(solid(4, 4), 400, 400, 0, 0)
    faint[-1, -1] = (9, 9, 9, 1)
    inlay("pack", save("a.png", faint), "--max-size", 32, "--scale", 0.25)
    inlay("pack", "a.png", "--max-size", 32, "--shape", "dice")

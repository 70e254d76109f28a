"""Decodes KTX2 files with Pillow and astcenc."""

import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from art import load
from PIL import Image

# By vkFormat: a block's side and bytes, and Pillow's number for it.
KTX_FORMATS = {37: (1, 4, None), 133: (4, 8, 1), 137: (4, 16, 3), 145: (4, 16, 7)}
KTX_FORMATS |= {number: (side, 16, None) for number, side in [(157, 4), (161, 5), (165, 6), (171, 8)]}
SRGB_TO_UNORM = {43 if number == 37 else number + 1: number for number in KTX_FORMATS}


def decode_astc(blocks, side, w, h, is_srgb=True):
    if not shutil.which("astcenc"):
        pytest.skip("astcenc is not installed")
    sizes = b"".join(size.to_bytes(3, "little") for size in [w, h, 1])
    Path("level.astc").write_bytes(b"\x13\xab\xa1\x5c" + bytes([side, side, 1]) + sizes + blocks)
    subprocess.run(
        ["astcenc", "-ds" if is_srgb else "-dl", "level.astc", "level.png"], check=True, capture_output=True
    )
    return load("level.png")


def ktx_levels(path="atlas.ktx2"):
    file = Path(path).read_bytes()
    number, _, width, height, _, _, _, count = struct.unpack_from("<8I", file, 12)
    is_srgb, number = number in SRGB_TO_UNORM, SRGB_TO_UNORM.get(number, number)
    side, block_bytes, codec = KTX_FORMATS[number]
    levels = []
    for level in range(count):
        at, size, _ = struct.unpack_from("<3Q", file, 80 + 24 * level)
        w, h, blocks = max(width >> level, 1), max(height >> level, 1), file[at : at + size]
        assert at % block_bytes == 0 and len(blocks) == -(-w // side) * -(-h // side) * block_bytes
        decoder = ("bcn", codec) if codec else ("raw",)
        is_astc = number > 145
        levels.append(
            decode_astc(blocks, side, w, h, is_srgb)
            if is_astc
            else np.array(Image.frombytes("RGBA", (w, h), blocks, *decoder))
        )
    return levels

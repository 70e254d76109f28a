"""Small images for tests, as arrays of RGBA rows."""

import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image
from systems import skip_unless_allowed

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def solid(w, h, color=RED):
    return np.full((h, w, 4), color, np.uint8)


def noise(w, h, seed=0):
    """Every pixel is visible, and no two seeds give the same picture."""
    pixels = np.random.default_rng([seed, w, h]).integers(0, 256, (h, w, 4), np.uint8)
    pixels[..., 3] |= 1
    return pixels


def on_canvas(pixels, w, h, x, y):
    canvas = solid(w, h, CLEAR)
    canvas[y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels
    return canvas


def save(path, pixels):
    skip_unless_allowed(path)
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, "PNG")
    return path


def save_all(folder, sprites):
    for name, pixels in sprites.items():
        save(Path(folder) / f"{name}.png", pixels)
    return sprites


def load(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def snapshot(folder="."):
    """Every file below a folder with its bytes, and every folder; but not a project's cache."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in Path(folder).rglob("*")
        if ".inlay-cache" not in path.parts
    }


def hoop(w, h, seed=0, hole=0.6):
    """An oval ring of noise: its box is mostly clear."""
    ys, xs = np.mgrid[:h, :w]
    reach = np.hypot((xs + 0.5) / w * 2 - 1, (ys + 0.5) / h * 2 - 1)
    return noise(w, h, seed) * ((reach < 1) & (reach >= hole))[..., None]


def with_chunks(path, **chunks):
    """Adds chunks after a PNG file's header."""
    content = Path(path).read_bytes()
    named = [name.encode() + data for name, data in chunks.items()]
    added = b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in named
    )
    Path(path).write_bytes(content[:33] + added + content[33:])
    return path

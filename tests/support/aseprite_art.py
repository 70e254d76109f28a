"""Small Aseprite files for tests."""

from pathlib import Path

import aseprite_file as ase
from art import solid

SIZE = (8, 6)


def cel(index, pixels, x=0, y=0, **settings):
    return ase.cel(index, (x, y), pixels.shape[1::-1], pixels.tobytes(), **settings)


def write(frames, path="a.aseprite", **settings):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(ase.document(SIZE, frames, **settings))


def write_dots(count, *chunks, path="a.aseprite"):
    """Frame n has a dot at x = n."""
    frames = [[cel(0, solid(1, 1), x)] for x in range(count)]
    write([[ase.layer("dot"), *chunks, *frames[0]], *frames[1:]], path)

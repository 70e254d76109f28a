"""Writes small Photoshop files, by Adobe's specification."""

import struct
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np


@dataclass
class Mask:
    values: list
    is_vector: bool = False
    is_off: bool = False
    outside: int = 0


@dataclass
class Layer:
    name: str
    pixels: np.ndarray | None = None
    children: list | None = None
    mode: bytes = b"norm"
    opacity: int = 255
    clipped: bool = False
    masks: tuple = ()
    mask_parameters: bytes = b""
    blocks: dict = field(default_factory=dict)


def counted(content):
    return struct.pack(">I", len(content)) + content


def bounds(plane):
    return struct.pack(">4i", 0, 0, *plane.shape[:2])


def artboard(w, h, background=None):
    """Only the keys that matter, as a descriptor spells them."""
    sides = zip((b"Top ", b"Left", b"Btom", b"Rght"), (0, 0, h, w), strict=True)
    content = b"".join(bytes(4) + key + b"doub" + struct.pack(">d", value) for key, value in sides)
    kind = b"artboardBackgroundTypelong" + struct.pack(">I", background) if background else b""
    return {b"artb": b"artboardRectObjc" + content + kind}


def mask_data(layer):
    data = b""
    for mask in layer.masks:
        flags = 2 * mask.is_off + 8 * mask.is_vector + 16 * bool(layer.mask_parameters and not data)
        area = bounds(np.array(mask.values))
        data += bytes([flags, mask.outside]) + area if data else area + bytes([mask.outside, flags])
    return data and (data + layer.mask_parameters).ljust(20, b"\0")


def records(layer):
    """Gives each record with its channels' data, from the bottom up."""
    blocks = layer.blocks
    if layer.children is not None:
        yield from records(Layer("bottom", blocks={b"lsct": struct.pack(">I", 3)}))
        for child in layer.children:
            yield from records(child)
        blocks = {**blocks, b"lsct": struct.pack(">I", 1) + b"8BIM" + layer.mode}
    pixels = np.zeros((0, 0, 4), np.uint8) if layer.pixels is None else layer.pixels
    planes = {-1: pixels[..., 3], **{i: pixels[..., i] for i in range(3)}}
    planes |= {-2 - i: np.uint8(mask.values) for i, mask in enumerate(layer.masks)}
    channels = {number: bytes(2) + plane.tobytes() for number, plane in planes.items()}
    name = bytes([len(layer.name)]) + layer.name.encode()
    extra = counted(mask_data(layer)) + counted(b"") + name + bytes(-len(name) % 4)
    extra += b"".join(b"8BIM" + key + counted(content) for key, content in blocks.items())
    record = bounds(pixels) + struct.pack(">H", len(channels))
    record += b"".join(struct.pack(">hI", number, len(data)) for number, data in channels.items())
    record += b"8BIM" + layer.mode + bytes([layer.opacity, layer.clipped, 0, 0]) + counted(extra)
    yield record, b"".join(channels.values())


def write_psd(path, layers, merged, resources=None, sign=-1):
    """A negative count of layers says that the merged picture has transparency."""
    listed = [each for layer in layers for each in records(layer)]
    info = struct.pack(">h", sign * len(listed)) + b"".join(
        part for parts in zip(*listed, strict=True) for part in parts
    )
    blocks = [
        b"8BIM" + struct.pack(">HH", number, 0) + counted(data) + bytes(len(data) % 2)
        for number, data in (resources or {}).items()
    ]
    header = b"8BPS" + struct.pack(">H6xHIIHH", 1, 4, *merged.shape[:2], 8, 3)
    sections = counted(b"") + counted(b"".join(blocks)) + counted(counted(info) + counted(b""))
    Path(path).write_bytes(header + sections + bytes(2) + merged.transpose(2, 0, 1).tobytes())
    return path

"""Sizes whose products pass 32 bits are refused, also where size_t has no more."""

import json
import struct
import zlib
from pathlib import Path

import aseprite_file as ase
from art import save, solid
from aseprite_art import write
from psd_file import Layer, write_psd


def refusal(inlay, *words):
    return inlay(*words, status=4).stderr


def test_photoshop_channels(inlay):
    """In 32 bits, all its channels would take no bytes."""
    header = b"8BPS" + struct.pack(">H6xHIIHH", 1, 1024, 2048, 2048, 8, 3)
    Path("a.psd").write_bytes(header + bytes(12) + struct.pack(">H", 2) + zlib.compress(b""))
    assert "too little pixel data" in refusal(inlay, "pack", "a.psd")


def test_photoshop_layer(inlay):
    whole = Path(write_psd("a.psd", [Layer("wide", solid(3, 5))], solid(3, 5))).read_bytes()
    small, large = (struct.pack(">4i", 0, 0, *size) for size in [(5, 3), (65536, 65536)])
    Path("a.psd").write_bytes(whole.replace(small, large))
    assert "65536x65536, past the limit" in refusal(inlay, "pack", "a.psd", "--layers", "wide")


def test_aseprite_tileset(inlay):
    tiles = ase.tileset((2, 2), 1 << 28, b"")
    write([[tiles, ase.layer("map", ase.TILEMAP), ase.tile_cel(0, (1, 1), [1000])]])
    assert "too little pixel data" in refusal(inlay, "pack", "a.aseprite")


def test_tags_times_frames(inlay):
    save("a.png", solid(1, 1))
    frame = {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "duration": 1}
    frames = {f"a {i}": frame for i in range(1 << 16)}
    tags = [{"name": "t", "from": 0, "to": 0}] * (1 << 16)
    meta = {"app": "https://www.aseprite.org/", "image": "a.png", "frameTags": tags}
    Path("a.json").write_text(json.dumps({"frames": frames, "meta": meta}))
    assert "tags times frames pass the limit" in refusal(inlay, "unpack", "a.json")

"""Reads json-hash, json-array, pixi and phaser outputs back as an engine would."""

import json
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from art import load
from ktx import ktx_levels
from meshes import draw_mesh


def load_page(path):
    return ktx_levels(path)[0] if path.suffix == ".ktx2" else load(path)


class Atlas:
    def __init__(self, base="atlas"):
        base = Path(base)
        paths = [base.with_name(f"{base.name}.json")]
        links = json.loads(paths[0].read_text(encoding="utf-8"))["meta"].get("related_multi_packs", [])
        paths += [base.with_name(unquote(link)) for link in links]
        self.data = [json.loads(path.read_text(encoding="utf-8")) for path in paths]
        if textures := self.data[0].get("textures"):
            self.data = [{"frames": texture["frames"], "meta": texture} for texture in textures]
        self.pages = [load_page(base.parent / unquote(data["meta"]["image"])) for data in self.data]
        self.sizes = [(page.shape[1], page.shape[0]) for page in self.pages]
        assert self.sizes == [(data["meta"]["size"]["w"], data["meta"]["size"]["h"]) for data in self.data]
        self.frames, self.page_of, self.animations, self.playback = {}, {}, {}, {}
        for page, data in enumerate(self.data):
            frames = data["frames"]
            for name, frame in (
                frames.items() if isinstance(frames, dict) else ((f["filename"], f) for f in frames)
            ):
                assert name not in self.frames
                self.frames[name], self.page_of[name] = frame, page
            self.animations.update(data.get("animations", {}))
            self.playback.update(data.get("playback", {}))

    def block(self, name):
        """The page, and the x, y, w, h that the frame covers on it."""
        frame = self.frames[name]
        x, y, w, h = (frame["frame"][key] for key in "xywh")
        return (self.page_of[name], x, y, *((h, w) if frame["rotated"] else (w, h)))

    def around(self, name, margin):
        page, x, y, w, h = self.block(name)
        assert min(x, y) >= margin
        return self.pages[page][y - margin : y + h + margin, x - margin : x + w + margin]

    def rebuild(self, name):
        frame = self.frames[name]
        if "triangles" in frame:
            return draw_mesh(self.pages[self.page_of[name]], frame).astype(np.uint8)
        stored = np.rot90(self.around(name, 0), 1 if frame["rotated"] else 0)
        x, y, w, h = (frame["spriteSourceSize"][key] for key in "xywh")
        sprite = np.zeros((frame["sourceSize"]["h"], frame["sourceSize"]["w"], 4), np.uint8)
        sprite[y : y + h, x : x + w] = stored
        return sprite

    def assert_holds(self, sprites):
        """Exactly these sprites, pixel for pixel."""
        assert set(self.frames) == set(sprites)
        for name, pixels in sprites.items():
            assert np.array_equal(self.rebuild(name), pixels * (pixels[..., 3:] > 0)), name

    def assert_spacing(self, padding=2, border=0, extrude=0):
        taken = [np.zeros((h + padding, w + padding), bool) for w, h in self.sizes]
        for page, x, y, w, h in {self.block(name) for name in self.frames}:
            x, y, w, h = x - extrude, y - extrude, w + 2 * extrude, h + 2 * extrude
            assert min(x, y, self.sizes[page][0] - x - w, self.sizes[page][1] - y - h) >= border
            cell = taken[page][y : y + h + padding, x : x + w + padding]
            assert not cell.any()
            cell[...] = True

    @property
    def area(self):
        return sum(w * h for w, h in self.sizes)


def plain(inlay, *options):
    """The folder `art` as rectangles, to compare a shape with."""
    inlay("pack", "art", "-o", "plain", *options)
    return Atlas("plain")

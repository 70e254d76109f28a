"""The atlas of one scale, beside the sprites that it should hold."""

from fractions import Fraction
from math import ceil

import numpy as np
from atlas import Atlas
from meshes import texel_maps
from scaling import scaled

# The mean error in a sprite that a lossy texture may have, of 255. A sprite in a wrong place has about 100.
LOSSES = {"png8": 12, "jpg": 12, "webp": 25, "bc1": 25, "bc3": 20, "bc7": 12, "astc": 45}


def box_of(mask):
    """Left, top, right and bottom; None if it is empty."""
    ys, xs = np.nonzero(mask)
    return (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) if len(xs) else None


def only_within(pixels, box):
    kept = np.zeros_like(pixels)
    if box:
        kept[box[1] : box[3], box[0] : box[2]] = pixels[box[1] : box[3], box[0] : box[2]]
    return kept


class Variant:
    def __init__(self, project, scale):
        self.project, self.options, self.scale = project, project.options, scale
        self.base = "out/atlas" + (f"@{scale}x" if scale != 1 else "")
        self.atlas = Atlas(self.base)
        assert not set(self.atlas.frames) ^ set(project.sprites)
        self.traits = {name: project.traits(name) for name in project.sprites}
        self.animations = project.animations()
        self.pixels = {name: self.drawing(name) for name in project.sprites}

    def threshold(self, name):
        return self.traits[name].get("alpha-threshold", 0) if self.traits[name]["trim"] else -1

    def trimmed(self, name, pixels):
        return only_within(pixels, box_of(pixels[..., 3] > self.threshold(name)))

    def is_nearest(self, name):
        return self.traits[name].get("scale-filter") == "nearest"

    def drawing(self, name):
        sprite, ratio = self.project.sprites[name], Fraction(str(self.scale))
        pixels, ratio = (
            (sprite.double, ratio / 2) if sprite.double is not None and ratio > 1 else (sprite.pixels, ratio)
        )
        pixels = self.trimmed(name, pixels)
        return pixels.astype(float) if ratio == 1 else scaled(pixels, ratio, self.is_nearest(name))

    def widened(self, pixels):
        """Spaces hold for the smallest variant of a shared layout, and grow with the others."""
        step = self.options.step
        return ceil(pixels / step(min(self.options.get("scale", [1])))) * step(self.scale)

    def extrusion(self, name):
        return self.widened(self.traits[name].get("extrude", 0))

    def sharers(self, name, shares):
        """The sprites that animations tie to this one, among those that share."""
        found, count = {name}, 0
        while shares(name) and count < len(found):
            count = len(found)
            for animation in self.animations.values():
                frames = set(filter(shares, animation["frames"]))
                found |= frames if frames & found else set()
        return found

    def box(self, name):
        x, y, w, h = (self.atlas.frames[name]["spriteSourceSize"][key] for key in "xywh")
        return x, y, x + w, y + h

    def is_mesh(self, name):
        return "triangles" in self.atlas.frames[name]

    def place(self, name):
        """The page, and where on it each piece is, in pixels at scale 1."""
        if not self.is_mesh(name) or self.options["shape"] == "polygon":
            page, x, y, _, _ = self.atlas.block(name)
            corners = len(self.atlas.frames[name].get("vertices", []))
            return page, round(x / self.scale, 6), round(y / self.scale, 6), corners
        maps = (to_page / [[1], [1], [self.scale]] for to_page, _ in texel_maps(self.atlas.frames[name]))
        return self.atlas.page_of[name], frozenset(tuple(to_page.round(4).flat) for to_page in maps)

    def loss(self, plane):
        texture, pixel_format = self.options.get("texture"), self.options.pixel_format.split("-")[0]
        if texture == "webp":
            return LOSSES[texture] if "quality" in self.options and plane in (None, "emissive") else 0
        return LOSSES.get(pixel_format, 0) if plane else LOSSES.get(texture) or LOSSES.get(pixel_format, 0)

    def for_each_sprite(self, check, *arguments):
        for name in self.atlas.frames:
            try:
                check(self, name, *arguments)
            except AssertionError as error:
                error.add_note(f"sprite {name} at scale {self.scale}")
                raise

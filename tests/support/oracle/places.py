"""Trimming, spacing, merging and the limits of pages."""

from fractions import Fraction

import numpy as np

from oracle.project import pair
from oracle.variant import box_of


def around(boxes):
    boxes = np.array([box for box in boxes if box])
    return (*boxes.min(0)[:2], *boxes.max(0)[2:]) if len(boxes) else None


def holds(outer, inner):
    return around([outer, inner]) == outer


def check_trim(variant, name):
    frame, (h, w, _), box = variant.atlas.frames[name], variant.pixels[name].shape, variant.box(name)
    assert frame["sourceSize"] == {"w": w, "h": h} and holds((0, 0, w, h), box)
    if not variant.traits[name]["trim"]:
        assert box == (0, 0, w, h)
        return
    sharers = variant.sharers(
        name, lambda own: variant.traits[own].get("share-trim") and variant.traits[own]["trim"]
    )
    least, most = (  # a scaled alpha on the threshold may round either way
        around(box_of(variant.pixels[own][..., 3] > variant.threshold(own) + half) for own in sharers)
        for half in (0.51, 0.49)
    )
    if least and least[0] < w and least[1] < h:
        assert holds(box, (*least[:2], min(least[2], w), min(least[3], h)))
        texel = variant.options.texel
        most = (*(end // texel * texel for end in most[:2]), *(-(-end // texel) * texel for end in most[2:]))
        assert box[0] % texel == box[1] % texel == 0
        assert variant.options.shares_layout or holds(most, box)


def check_places(variant):
    atlas, options = variant.atlas, variant.options
    padding, border = variant.widened(options.padding), variant.widened(options.get("border", 0))
    plain = [name for name, frame in atlas.frames.items() if "triangles" not in frame]
    blocks = {atlas.block(name): variant.extrusion(name) for name in plain}
    assert options.get("dedupe", True) or len(blocks) == len(plain)
    taken = [np.zeros((h + padding, w + padding), bool) for w, h in atlas.sizes]
    for (page, x, y, w, h), extrude in blocks.items():
        x, y, w, h = x - extrude, y - extrude, w + 2 * extrude, h + 2 * extrude
        assert min(x, y, atlas.sizes[page][0] - x - w, atlas.sizes[page][1] - y - h) >= border
        assert "shape" in options or x % options.cell == y % options.cell == 0
        room = taken[page][y : y + h + padding, x : x + w + padding]
        assert not room.any()
        room[...] = True
    groups = {(own["group"], atlas.page_of[name]) for name, own in variant.traits.items() if "group" in own}
    assert len(groups) == len(dict(groups))
    for name in plain:
        own = variant.traits[name]
        assert not atlas.frames[name]["rotated"] or (own.get("rotate") and "slice" not in own), name


def check_merging(variant):
    """On one exact page, no block of pixels is there twice."""
    atlas, options = variant.atlas, variant.options
    is_plain = not (
        {"shape", "dedupe", "premultiply"} & set(options) or options.planes or options.shares_layout
    )
    if is_plain and len(atlas.pages) == 1 and not variant.loss(None) and "tiled" not in options["format"]:
        places = {}
        for name, frame in atlas.frames.items():
            stored = np.rot90(atlas.around(name, 0), frame["rotated"])
            key = stored.shape, stored.tobytes(), variant.extrusion(name)
            assert places.setdefault(key, atlas.block(name)) == atlas.block(name), name


def check_limits(variant):
    options = variant.options
    share = Fraction(options.step(variant.scale), options.step(max(options.get("scale", [1]))))
    most_w, most_h = (side * share for side in pair(options.get("size", options.get("max-size", 4096))))
    assert len(variant.atlas.sizes) <= options.get("max-pages", 1000)
    for w, h in variant.atlas.sizes:
        assert (w, h) == (most_w, most_h) if "size" in options else w <= most_w and h <= most_h
        assert "pot" not in options or w.bit_count() == h.bit_count() == 1
        assert "square" not in options or w == h
        assert all(side % step == 0 for side in (w, h) for step in (options.get("align", 1), options.cell))


def check_layout(variant):
    check_limits(variant)
    check_places(variant)
    check_merging(variant)
    variant.for_each_sprite(check_trim)

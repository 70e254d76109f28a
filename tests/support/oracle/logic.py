"""Pivots, points, boxes, slices, outlines and animations."""

import json
from pathlib import Path

import numpy as np
import pytest

from oracle.project import PRESETS
from oracle.variant import box_of

SIDES = ("left", "top", "right", "bottom")


def area(polygon):
    x, y = np.array(polygon, float).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def landmark(variant, name):
    """The feet or the centroid; None for a blank sprite. The art's body has its highest alpha."""
    alpha = variant.trimmed(name, variant.project.sprites[name].pixels)[..., 3]
    if not alpha.any():
        return None
    if variant.traits[name]["pivot"] == "centroid":
        return [np.average(at + 0.5, weights=alpha) for at in np.indices(alpha.shape)[::-1]]
    ground = box_of(alpha == alpha.max())[3]
    left, _, right, _ = box_of(alpha[ground - 1 : ground] == alpha.max())
    return [(left + right) / 2, ground]


def wanted_pivot(variant, name):
    """In pixels at scale 1, and how far it may be rounded."""
    pivot, size = variant.traits[name]["pivot"], np.array(variant.project.sprites[name].pixels.shape[1::-1])
    if pivot not in ("feet", "centroid"):
        pivot = PRESETS[pivot] if isinstance(pivot, str) else pivot
        return (np.array([float(at[:-2]) for at in pivot]) if isinstance(pivot[0], str) else pivot * size), 0
    sharers = variant.sharers(
        name, lambda own: variant.traits[own].get("share-pivot") and variant.traits[own].get("pivot") == pivot
    )
    sizes = {own: np.array(variant.project.sprites[own].pixels.shape[1::-1]) for own in sharers}
    marks = {own: mark for own in sharers if (mark := landmark(variant, own))}
    if not marks:
        return size * PRESETS["BC" if pivot == "feet" else "C"], 0
    mean = size / 2 + np.mean([mark - sizes[own] / 2 for own, mark in marks.items()], 0)
    if pivot == "feet":
        ground = max((mark[1] for own, mark in marks.items() if sizes[own][1] == size[1]), default=size[1])
        return np.array([mean[0], ground]), 0.25 * (len(marks) > 1)
    return mean, 1 / 256


def check_logic(variant, name):
    frame, traits, scale = variant.atlas.frames[name], variant.traits[name], variant.scale
    assert ("pivot" in frame) == ("pivot" in traits) and frame.get("data") == traits.get("data")
    if "pivot" in traits:
        wanted, slack = wanted_pivot(variant, name)
        found = [frame["pivot"][at] * frame["sourceSize"][side] / scale for at, side in ("xw", "yh")]
        assert found == pytest.approx(wanted, abs=slack + 0.001)
    for key in ("points", "boxes"):
        wanted = {own: pytest.approx(np.multiply(at, scale)) for own, at in traits.get(key, {}).items()}
        assert {own: list(at.values()) for own, at in frame.get(key, {}).items()} == wanted
    for key, own in (("borders", "slice"), ("content", "content")):
        if own in traits:
            wanted = pytest.approx(np.multiply(traits[own], scale), abs=0 if scale % 1 == 0 else 1.99)
            assert [frame[key][side] for side in SIDES] == wanted
    assert ("borders" in frame) == ("slice" in traits)


def check_outline(variant, name):
    frame, budget = variant.atlas.frames[name], variant.traits[name].get("outline", 0)
    box = box_of(variant.trimmed(name, variant.project.sprites[name].pixels)[..., 3])
    if drawn := variant.traits[name].get("outlines"):
        assert np.array(frame["outlines"]) == pytest.approx(np.multiply(drawn, variant.scale))
        assert sum(map(area, frame["convexParts"])) == pytest.approx(area(frame["outlines"][0]))
        return
    assert bool(frame.get("outlines")) == bool(budget and box)
    if budget and box:
        vertices = np.vstack(frame["outlines"]) / variant.scale
        assert len(vertices) <= (16 if budget is True else budget)
        assert (vertices > np.subtract(box[:2], 0.001)).all() and (vertices < np.add(box[2:], 0.001)).all()
        whole, parts = ([area(polygon) for polygon in frame[key]] for key in ("outlines", "convexParts"))
        assert min(whole + parts) > 0 and sum(whole) == pytest.approx(sum(parts))


def check_animations(variant, said):
    for name, animation in variant.animations.items():
        pages = {variant.atlas.page_of[frame] for frame in animation["frames"]}
        assert len(pages) == 1 or f'animation "{name}" is split' in said
    if "phaser" in variant.options["format"]:
        listed = json.loads(Path(f"{variant.base}.anims.json").read_bytes())["anims"]
        found = {own["key"]: {frame["frame"] for frame in own["frames"]} for own in listed}
        assert found == {name: set(own["frames"]) for name, own in variant.animations.items()}
        return
    assert variant.atlas.animations == {name: own["frames"] for name, own in variant.animations.items()}
    for name, own in variant.animations.items():
        playback = variant.atlas.playback.get(name, {})
        fps = own.get("fps", variant.options.get("fps"))
        durations = own.get("durations") or (fps and [1000 / fps] * len(own["frames"]))
        assert playback.get("durations") == durations
        assert playback.get("loop", True) == own.get("loop", True)
        assert playback.get("direction", "forward") == own.get("direction", "forward")


def check_data(variant, said):
    """`said` is the text of the run's messages."""
    variant.for_each_sprite(check_logic)
    variant.for_each_sprite(check_outline)
    check_animations(variant, said)

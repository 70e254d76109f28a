"""Random source files, each with the sprites that the manual says it gives."""

import io
from dataclasses import dataclass, field

import aseprite_file as ase
import numpy as np
from art import on_canvas
from PIL import Image

MAGENTA = (255, 0, 255, 255)
COMPANION_SUFFIXES = {"normal": "_n", "emissive": "_e", "mask": "_m"}


@dataclass
class Sprite:
    """`traits` are what its file says of it, in the words of rules."""

    name: str
    pixels: np.ndarray
    traits: dict = field(default_factory=dict)
    double: np.ndarray | None = None
    companions: dict = field(default_factory=dict)


@dataclass
class Source:
    """Names and paths are below the input folder. `rule` tells how to read it."""

    name: str
    files: dict
    sprites: list
    rule: dict = field(default_factory=dict)
    animations: dict = field(default_factory=dict)
    extension: str = ".png"


def png(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def paint(chance, alpha, color=None):
    """One colour with grain: exact pages show any slip, and lossy ones still come close."""
    color = color or [chance.randint(20, 235) for _ in range(3)]
    grain = np.random.default_rng(chance.getrandbits(32)).integers(-3, 4, (*alpha.shape, 3))
    return (np.dstack([(color + grain).clip(0, 255), alpha]) * (alpha[..., None] > 0)).astype(np.uint8)


def figure(chance, w, h):
    ys, xs = (np.mgrid[:h, :w] + 0.5) / np.array([h, w])[:, None, None] * 2 - 1
    reach = np.hypot(xs, ys)
    shapes = [reach < 2, reach < 1, (reach < 1) & (reach > 0.6), xs + ys < 0.1, np.abs(xs - ys) < 0.3]
    return chance.choice([*shapes, (xs < -0.5) | (ys > 0.5), np.abs(xs) > 0.6])


def picture(chance, most=28):
    """A body of one alpha with a few faint pixels; sometimes only those, or nothing."""
    w, h = (chance.choice([chance.randint(1, 4), *[chance.randint(1, most)] * 2, most]) for _ in "wh")
    alpha = figure(chance, w, h) * chance.choice([255] * 8 + [200] * 3 + [0])
    faint = chance.choice([1, 9, 30])
    for _ in range(chance.choice([0, 0, 1, 4])):
        alpha[chance.randrange(h), chance.randrange(w)] = faint
    return paint(chance, alpha)


def with_margins(chance, pixels):
    left, top, right, bottom = (chance.choice([0, chance.randint(0, 7)]) for _ in range(4))
    return on_canvas(pixels, left + pixels.shape[1] + right, top + pixels.shape[0] + bottom, left, top)


def plain_file(chance, name, pixels, options):
    """With the companions that the options ask for, and perhaps a twin drawn at scale 2."""
    sprite = Sprite(name, pixels)
    dirty = np.where(pixels[..., 3:] > 0, pixels, np.uint8([9, 8, 7, 0]))
    source = Source(name, {f"{name}.png": png(chance.choice([pixels, dirty]))}, [sprite])
    for plane, suffix in COMPANION_SUFFIXES.items():
        if f"{plane}-suffix" in options and chance.random() < 0.6:
            tilted = chance.choice([[204, 128, 229], [128, 51, 229]]) if plane == "normal" else None
            sprite.companions[plane] = paint(chance, (pixels[..., 3] > 0) * 255, tilted)
            source.files[f"{name}{suffix}.png"] = png(sprite.companions[plane])
    if chance.random() < 0.15:
        double = paint(chance, pixels[..., 3].repeat(2, 0).repeat(2, 1))
        source.files[f"{name}@2x.png"] = png(double)
        if "scale" in options and options.get("hand-drawn", True):
            sprite.double = double
        else:
            source.sprites.append(Sprite(f"{name}@2x", double))
    return source


def nine_patch(chance, name):
    w, h = chance.randint(3, 20), chance.randint(3, 20)
    pixels = paint(chance, figure(chance, w, h) * 255)
    framed = on_canvas(pixels, w + 2, h + 2, 1, 1)
    left, top, right, bottom = borders = [chance.randint(0, (side - 1) // 2) for side in (w, h, w, h)]
    framed[0, 1 + left : 1 + w - right, 3] = framed[1 + top : 1 + h - bottom, 0, 3] = 255
    return Source(name, {f"{name}.9.png": png(framed)}, [Sprite(name, pixels, {"slice": borders})])


def sheet(chance, name, pixels, cells, rule):
    if chance.random() < 0.4:
        pixels = np.where(pixels[..., 3:] > 0, pixels, np.uint8(MAGENTA))
        rule["color-key"] = chance.choice(["magenta", "#f0f", *["corner"] * (tuple(pixels[0, 0]) == MAGENTA)])
    sprites = [Sprite(f"{name}_{i}", cell) for i, cell in enumerate(cells)]
    return Source(name, {f"{name}.png": png(pixels)}, sprites, rule)


def grid_sheet(chance, name):
    w, h, columns, rows = (chance.randint(*span) for span in [(3, 14), (3, 14), (1, 3), (1, 2)])
    margin, across, down = (chance.randint(0, 2) for _ in range(3))
    size = (2 * margin + rows * (h + down) - down, 2 * margin + columns * (w + across) - across)
    pixels, cells = np.zeros((*size, 4), np.uint8), []
    for row, column in np.ndindex(rows, columns):
        x, y = margin + column * (w + across), margin + row * (h + down)
        cells.append(paint(chance, figure(chance, w, h) * 255))
        pixels[y : y + h, x : x + w] = cells[-1]
    rule = chance.choice([{"grid": f"{w}x{h}"}, {"grid-count": [columns, rows]}])
    return sheet(chance, name, pixels, cells, rule | {"grid-margin": margin, "grid-spacing": [across, down]})


def island_sheet(chance, name):
    """Each figure has a slit that the gap just bridges, and they lie just too far apart for it."""
    gap, cells = chance.randint(0, 2), []
    for _ in range(chance.randint(1, 3)):
        alpha = np.full((chance.randint(1, 12), chance.randint(2, 9) + gap), 255)
        alpha[:, 1 : 1 + gap] = 0
        cells.append(paint(chance, alpha))
    pixels = np.hstack([on_canvas(cell, cell.shape[1] + gap + 1, 14, gap + 1, 1) for cell in cells])
    return sheet(chance, name, pixels, cells, {"islands": True, "island-gap": gap})


ASEPRITE_CHOICES = {
    "layers": ["body", "hat"],
    "exclude-layers": ["hat"],
    "split-layers": ["hat"],
    "hidden-layers": True,
    "tags": ["walk"],
    "exclude-tags": ["jump"],
    "split-tags": ["walk"],
    "split-slices": ["hit"],
}
TAGS = {"walk": ([0, 1], "forward"), "jump": ([2, 3], "pingpong")}
HIT = [2, 3, 9, 7]


def aseprite_layers(cels, rule):
    """For each ending of a name, the cels that are drawn, from the bottom up."""
    shown = ["body", "hat", *["guide"] * ("hidden-layers" in rule and "layers" not in rule)]
    shown = [name for name in shown if name not in rule.get("exclude-layers", [])]
    apart = [name for name in shown if name in rule.get("split-layers", [])]
    groups = {"": [name for name in shown if name not in apart]} | {f"/{name}": [name] for name in apart}
    return {ending: [cels[name] for name in names] for ending, names in groups.items()}


def aseprite(chance, name):
    w, h = chance.randint(12, 20), chance.randint(12, 20)
    cels = {
        layer: [
            on_canvas(paint(chance, figure(chance, 8, 8) * 255), w, h, *chance.choices(range(5), k=2))
            for _ in range(4)
        ]
        for layer in ["body", "hat", "guide"]
    }
    frames = [
        [ase.cel(i, (0, 0), (w, h), cel.tobytes()) for i, cel in enumerate(own)]
        for own in zip(*cels.values(), strict=True)
    ]
    frames[0][:0] = [ase.layer("body"), ase.layer("hat"), ase.layer("guide", flags=0)]
    frames[0] += [ase.tags(ase.tag("walk", 0, 1), ase.tag("jump", 2, 3, 2)), ase.slice_keys("hit", [0, *HIT])]
    rule = {key: value for key, value in ASEPRITE_CHOICES.items() if chance.random() < 0.3}
    source = Source(name, {f"{name}.aseprite": ase.document((w, h), frames)}, [], rule, {}, ".aseprite")
    is_cut = "split-slices" in rule
    for ending, layers in aseprite_layers(cels, rule).items():
        stem = name + ending + "/hit" * is_cut
        for tag in ["walk"] if {"tags", "exclude-tags"} & set(rule) else TAGS:
            numbers, direction = TAGS[tag]
            names = [f"{stem}{'/walk' * (tag in rule.get('split-tags', []))}_{n}" for n in numbers]
            durations = [10 * (n + 1) for n in numbers]
            source.animations[f"{stem}/{tag}"] = {
                "frames": names,
                "durations": durations,
                "direction": direction,
            }
            for own, n in zip(names, numbers, strict=True):
                pixels = layers[0][n]
                for layer in layers[1:]:
                    pixels = np.where(layer[n][..., 3:] > 0, layer[n], pixels)
                cut = pixels[HIT[1] : HIT[1] + HIT[3], HIT[0] : HIT[0] + HIT[2]]
                source.sprites.append(
                    Sprite(own, cut) if is_cut else Sprite(own, pixels, {"boxes": {"hit": HIT}})
                )
    return source


def random_sources(chance, options):
    """Some share a picture, each at its own place on its own canvas. Every file name differs."""
    most = 48 if options.get("shape", "rect") != "rect" else 28
    names = [
        f"{chance.choice(['', 'ui/', 'a/é b/'])}thing_{letter}"
        for letter in "pqrstuvw"[: chance.randint(1, 8)]
    ]
    for animation in chance.sample(["hero/run", "spin"], chance.randint(0, 2)):
        names += [f"{animation}_{n}" for n in range(8, chance.randint(10, 13))]
    pictures, sources = [], []
    for name in names:
        pictures.append(
            chance.choice(pictures) if pictures and chance.random() < 0.3 else picture(chance, most)
        )
        sources.append(plain_file(chance, name, with_margins(chance, pictures[-1]), options))
    kinds = {
        "ui/panel": nine_patch,
        "tiles": grid_sheet,
        "bought/props": island_sheet,
        "cast/knight": aseprite,
    }
    return sources + [make(chance, name) for name, make in kinds.items() if chance.random() < 0.25]

"""A random project, and what the manual says of its names, settings and animations."""

import json
import random
import re
from math import lcm
from pathlib import Path

from oracle.needs import NEEDS, blends, draws
from oracle.sources import COMPANION_SUFFIXES, random_sources

PRESETS = {
    f"{row}{column}".replace("CC", "C"): (x, y)
    for row, y in zip("TCB", (0, 0.5, 1), strict=True)
    for column, x in zip("LCR", (0, 0.5, 1), strict=True)
}
JSON_FORMATS = ["json-hash", "json-array", "pixi", "phaser"]
OTHER_FORMATS = [
    "libgdx",
    "spine",
    "cocos2d",
    "starling",
    "unity",
    "godot",
    "godot3",
    "tiled",
    "love",
    "css",
    "c",
    "typescript",
]
DICE_FORMATS = {"json-hash", "json-array", "pixi", "godot", "godot3", "cocos2d", "love", "c", "typescript"}
BLOCKS = {"bc1": 4, "bc3": 4, "bc7": 4, "astc-4x4": 4, "astc-5x5": 5, "astc-6x6": 6, "astc-8x8": 8}

# How often each is drawn, and its values. Rules may set the first table's too.
SPRITE_OPTIONS = {
    "trim": (0.2, [False]),
    "alpha-threshold": (0.25, [1, 8, 9, 30, 200, 254]),
    "rotate": (0.5, [True]),
    "extrude": (0.35, [1, 1, 2, 3]),
    "color-profile": (0.1, ["keep", "convert"]),
    "scale-filter": (0.3, ["nearest"]),
    "pivot": (0.5, [*PRESETS, *["feet", "centroid"] * 5, [0.25, 1.5], ["3px", "-2.5px"]]),
    "outline": (0.2, [3, 5, 12, True]),
    "share-pivot": (0.4, [True]),
    "share-trim": (0.25, [True]),
}
ATLAS_OPTIONS = {
    "exclude": (0.15, ["thing_q", "run_9", "knight.aseprite#knight_1"]),
    "hash-names": (0.1, [True]),
    "dedupe": (0.2, [False]),
    "shape": (0.55, ["dice", "polygon"]),
    "max-vertices": (0.4, [4, 5, 8, 40]),
    "padding": (0.6, [0, 0, 1, 3, 4, 7]),
    "border": (0.35, [1, 2, 5]),
    "max-size": (0.5, [64, 72, 100, 128, "160x64", "70x200", 256]),
    "size": (0.12, [64, 96, 128, "128x64", "120x240"]),
    "pot": (0.2, [True]),
    "square": (0.2, [True]),
    "align": (0.2, [2, 3, 4, 16]),
    "max-pages": (0.15, [1, 2, 3, 8]),
    "layout": (0.4, ["shelf", "rows", "grid"]),
    "row-width": (0.2, [30, 64, 100]),
    "effort": (0.4, ["fast", "fast", "fast", "best"]),
    "keep-layout": (0.25, [True]),
    "repack": (0.08, [True]),
    "texture": (0.5, ["png8", "webp", "webp", "jpg", "ktx2", "ktx2", "ktx2", "dds", "dds"]),
    "pixel-format": (0.5, [*["rgba8"] * 4, *BLOCKS]),
    "quality": (0.3, [85, 100]),
    "background": (0.3, ["#204060", "#ffffff"]),
    "dither": (0.3, [True]),
    "bleed": (0.25, [True]),
    "premultiply": (0.2, [True]),
    "filter": (0.15, ["nearest", "linear"]),
    "mipmaps": (0.15, [True]),
    "mip-levels": (0.1, [2, 3, 4]),
    "scale": (0.35, [[1, 0.5], [1, 2], [0.5, 0.25, 1], [2], [0.7], [1.5, 1], [0.75, 1, 0.5], [3, 1]]),
    "share-layout": (0.4, [True]),
    "hand-drawn": (0.2, [False]),
    "art-scale": (0.1, [2, 0.5]),
    **{f"{plane}-suffix": (0.15, [suffix]) for plane, suffix in COMPANION_SUFFIXES.items()},
    "find-animations": (0.15, [False]),
    "fps": (0.25, [8, 25]),
    "keep-extension": (0.15, [True]),
    "folders": (0.25, ["drop", "prefix"]),
    "prefix": (0.15, ["game/", "x-"]),
    "replace": (0.15, ["thing_(.)=$1-item", "run=dash"]),
    "budget": (0.1, ["pages=1", "pages=3", "gpu=100kB", "bytes=1MB"]),
    "report": (0.1, ["out/report.html"]),
    "cache": (0.3, [False, "store"]),
    "cache-limit": (0.1, [1]),
    "depfile": (0.15, ["out/atlas.d"]),
    "depfile-target": (0.1, ["stamp"]),
}


def pair(size):
    sides = [int(side) for side in str(size).split("x")]
    return sides[0], sides[-1]


class Options(dict):
    """The top-level keys, and what follows from them."""

    @property
    def pixel_format(self):
        has_blocks = self.get("texture") in ("ktx2", "dds")
        loaded = [name for name in ("bc7", "bc3", "rgba8") if has_blocks and self.is_loaded(name)]
        return self.get("pixel-format", [*loaded, "bc7"][0] if has_blocks else "rgba8")

    def is_loaded(self, pixel_format):
        return all(draws(name, self.get("texture", "png"), pixel_format) for name in self["format"])

    @property
    def texel(self):
        """The side of a pixel of the smallest mip level."""
        return 2 ** (self.get("mip-levels", 3) - 1) if {"mipmaps", "mip-levels"} & set(self) else 1

    @property
    def cell(self):
        return BLOCKS.get(self.pixel_format, 1) * self.texel

    @property
    def bleeds(self):
        texture = self.get("texture")
        shows = texture in ("ktx2", "dds") or any(
            NEEDS[name]["Alpha"] == "straight" for name in self["format"]
        )
        is_filtered = self.get("filter") != "nearest" or self.texel > 1
        can = texture != "jpg" and self.pixel_format != "bc1" and "premultiply" not in self
        return self.get("bleed", shows and is_filtered and can)

    @property
    def padding(self):
        for_levels = self.texel * (2 if self.bleeds else 1) if self.texel > 1 else 0
        return max(self.get("padding", 2), for_levels)

    @property
    def planes(self):
        return [plane for plane in COMPANION_SUFFIXES if f"{plane}-suffix" in self]

    @property
    def shares_layout(self):
        return "share-layout" in self and len(self.get("scale", [])) > 1

    def step(self, scale):
        """The pixels in a step of a shared layout's grid."""
        return (
            round(scale * lcm(*(each.as_integer_ratio()[1] for each in self["scale"])))
            if self.shares_layout
            else 1
        )

    def contradictions(self):
        """The options that the manual says cannot go with the others."""
        texture, shape, formats = self.get("texture"), self.get("shape"), set(self["format"])
        mesh_formats = DICE_FORMATS | ({"unity"} if shape == "polygon" else set())
        found = {
            "pixel-format": (self.pixel_format in BLOCKS and texture not in ("ktx2", "dds"))
            or ("astc" in self.pixel_format and texture == "dds"),
            "texture": not self.is_loaded(self.pixel_format),
            "bleed": texture == "jpg" or self.pixel_format == "bc1" or "premultiply" in self,
            "premultiply": texture == "jpg"
            or not all(blends(name, texture, "quality" in self) for name in formats),
            "hash-names": "unity" in formats,
            "share-layout": self.shares_layout and "tiled" in formats,
            "shape": formats - mesh_formats or self.get("layout") == "grid",
        }
        return [name for name, is_at_odds in found.items() if is_at_odds and name in self]


def draw(chance, table):
    return {name: chance.choice(values) for name, (share, values) in table.items() if chance.random() < share}


def random_options(chance, without, given):
    """Most contradictions are settled, by dropping one side or the other."""
    options = Options(draw(chance, SPRITE_OPTIONS | ATLAS_OPTIONS) | given)
    options["format"] = [chance.choice(JSON_FORMATS), *chance.sample(OTHER_FORMATS, chance.choice([0, 1]))]
    for name in without:
        options.pop(name, None)
    if chance.random() < 0.9:
        if "shape" in given or ("shape" in options and chance.random() < 0.5):
            options["format"] = [name for name in options["format"] if name in DICE_FORMATS]
            options["format"][:0] = [] if set(options["format"]) & set(JSON_FORMATS) else ["pixi"]
        while names := options.contradictions():
            del options[names[0]]
    return options


def random_rule(chance, sprites):
    rule = {
        name: chance.choice(values) for name, (_, values) in SPRITE_OPTIONS.items() if chance.random() < 0.15
    }
    rule |= {
        name: chance.random() < 0.5
        for name, value in rule.items()
        if isinstance(value, bool) and name != "outline"
    }
    names = chance.sample(sorted(sprites), min(chance.randint(1, 3), len(sprites)))
    h, w = (min(sprites[name].pixels.shape[axis] for name in names) for axis in (0, 1))
    numbers = [chance.randint(-8, 80) / 4 for _ in range(2)]
    insets = [[chance.randint(0, (side - 1) // 2) for side in (w, h, w, h)] for _ in range(2)]
    logic = [
        {"points": {chance.choice(["hand", "eye"]): numbers}},
        {"boxes": {chance.choice(["hit", "body"]): [*numbers, 3, 1.5]}},
        {"outlines": [[numbers, [30, -3.25], [34.5, 44], [-3, 40]]]},
        {"slice": insets[0]},
        {"slice": insets[0], "content": insets[1]},
        {"group": chance.choice(["first", "second"])},
        {"data": {chance.choice("ab"): [chance.randrange(9), '"é"']}},
    ]
    for keys in chance.sample(logic, chance.randint(0, 2)):
        rule |= keys
    return {"match": names, **rule}


class Project:
    def __init__(self, seed, without=(), given=None):
        self.chance = chance = random.Random(seed)
        self.options = random_options(chance, without, given or {})
        self.sources = random_sources(chance, self.options)
        self.sprites = {
            self.name(source, sprite.name): sprite
            for source in self.sources
            for sprite in source.sprites
            if not self.is_excluded(sprite.name)
        }
        self.rules = [random_rule(chance, self.sprites) for _ in range(chance.randint(0, 5))]
        self.rules = [{key: rule[key] for key in rule if key not in without} for rule in self.rules]
        self.listed = {}
        if chance.random() < 0.25:
            timing = chance.choice([{"fps": 20}, {"durations": [40, 70, 10]}, {}])
            playback = draw(chance, {"loop": (0.5, [False]), "direction": (0.5, ["reverse", "pingpong"])})
            self.listed["combo"] = {"frames": chance.choices(sorted(self.sprites), k=3), **timing, **playback}

    def is_excluded(self, name):
        return name.split("/")[-1] == self.options.get("exclude", "").split("#")[-1]

    def name(self, source, name, is_sprite=True):
        """After the naming options. A file's parts keep what follows the file's name."""
        options = self.options
        if options.get("folders") == "drop":
            name = name[source.name.rfind("/") + 1 :]
        name = options.get("prefix", "") + "art/" * (options.get("folders") == "prefix") + name
        name += source.extension * (is_sprite and "keep-extension" in options)
        pattern, _, text = options.get("replace", "=").partition("=")
        return re.sub(pattern, text.replace("$", "\\"), name)

    def traits(self, name):
        """Later rules override earlier ones, and some keys are merged by name."""
        traits = {key: self.options[key] for key in SPRITE_OPTIONS if key in self.options}
        for rule in [self.sprites[name].traits, *(rule for rule in self.rules if name in rule["match"])]:
            traits |= {
                key: traits.get(key, {}) | value if isinstance(value, dict) else value
                for key, value in rule.items()
            }
        traits["trim"] = (
            traits.get("trim", True) and "slice" not in traits and "tiled" not in self.options["format"]
        )
        return traits

    def animations(self):
        animations, settled, numbered = {}, set(), {}
        for source in self.sources:
            for name, own in source.animations.items():
                kept = [i for i, frame in enumerate(own["frames"]) if not self.is_excluded(frame)]
                frames = [self.name(source, own["frames"][i]) for i in kept]
                durations = [own["durations"][i] for i in kept]
                animations[self.name(source, name, False)] = own | {"frames": frames, "durations": durations}
                settled |= set(frames)
        for name in self.sprites if self.options.get("find-animations", True) else []:
            if name not in settled and (found := re.fullmatch(r"(.*)_(\d+)(\.png)?", name)):
                numbered.setdefault(found[1], []).append(name)
        return (
            animations
            | {name: {"frames": own} for name, own in numbered.items() if len(own) > 1}
            | self.listed
        )

    def keys(self):
        reading = [{"match": self.name(own, own.name), **own.rule} for own in self.sources if own.rule]
        return {
            "input": "art",
            "output": "out/atlas",
            "rules": reading + self.rules,
            "animations": self.listed,
        }

    def save_art(self):
        for source in self.sources:
            for name, content in source.files.items():
                Path("art", name).parent.mkdir(parents=True, exist_ok=True)
                Path("art", name).write_bytes(content)

    def save(self, as_flags=False):
        """Gives the flags that go with the project file."""
        Path("inlay.json").write_text(json.dumps(self.keys() | ({} if as_flags else self.options)))
        return [flag(name, value) for name, value in self.options.items() if as_flags]


def flag(name, value):
    if isinstance(value, bool):
        return "--outline=16" if name == "outline" else f"--{name}" if value else f"--no-{name}"
    return f"--{name}={','.join(map(str, value)) if isinstance(value, list) else value}"

"""Tiny jobs that together reach all of the product. Each fills the current folder and gives a command."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import aseprite_file as ase
import numpy as np
from art import BLUE, RED, hoop, noise, on_canvas, save, save_all, solid
from faulty import PROGRAM, ROOT
from PIL import Image

SAMPLES = ROOT / "tests/samples"
SCENARIOS = {}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


def inlay(command):
    subprocess.run([PROGRAM, *shlex.split(command)], check=True, capture_output=True)


def draw(seed=0):
    """Another seed gives other pixels in other places."""
    run = on_canvas(noise(5 + seed, 4, seed), 9, 8, 1, 2)
    save_all("art", {"run_1": run, "run_2": run[::-1], "ui/box": noise(7, 6 + seed, seed), "twin": run})


def write_project(**keys):
    Path("inlay.json").write_text(json.dumps({"input": "art", "output": "out/a", "cache": False, **keys}))


def repack(flags="", earlier=None, jobs=1):
    """A pack over the outputs of an earlier one."""
    draw(1)
    inlay(f"pack art -o out/a {flags if earlier is None else earlier}")
    draw()
    return f"pack art -o out/a --jobs {jobs} {flags}"


RULES = [
    {"match": "run_*", "pivot": "feet", "points": {"hand": [1, 2]}, "boxes": {"hit": [0, 0, 2, 2]}},
    {"match": "run_1", "outline": 5, "data": {"solid": [True]}, "points": {"eye": [3, 3]}},
    {"match": "ui/*", "slice": 1, "content": 2, "extrude": 1},
]


def with_rules(formats, **keys):
    def prepare():
        draw(1)
        write_project(format=formats, rules=RULES, animations={"run": {"fps": 5}}, **keys)
        inlay("pack")
        draw()
        return "pack --jobs 1"

    return prepare


FLAGS = {
    "default": "",
    "pages": "--max-size 12 --rotate --json",
    "best": "--effort best",
    "rows": "--layout rows --pot --folders prefix --replace 'n_(\\d)=-$1' --exclude '{x,tw}*'",
    "scales": "--scale 1,0.5 --share-layout",
    "png8": "--texture png8 --dither",
    "ktx2": "--texture ktx2 --mipmaps --premultiply",
    "dds": "--texture dds --pixel-format bc3",
    "webp": "--texture webp --bleed",
    "jpg": "--texture jpg",
    "hash_names": "--hash-names",
    "side_files": "--report r.html --depfile a.d --budget pages=2",
    "cache_miss": "--cache .inlay-cache",
}
SCENARIOS |= {name: lambda flags=flags: repack(flags) for name, flags in FLAGS.items()}

# Together they are every format; those of a group write different files.
FORMAT_GROUPS = [
    ["json-array", "libgdx", "cocos2d", "starling"],
    ["phaser", "spine", "godot"],
    ["pixi", "unity", "love"],
    ["aseprite", "css", "c", "typescript"],
    ["logicatlas", "godot3"],
    ["baker", "tiled"],
    ["sheet-pack", "sdl"],
    ["json-hash", "raylib"],
]
SCENARIOS |= {"+".join(group): with_rules(group) for group in FORMAT_GROUPS}


@scenario
def two_jobs():
    return repack(jobs=2)


@scenario
def first_pack():
    draw()
    return "pack art -o new/deep/a --jobs 1"


@scenario
def large_page():
    save_all("art", {"a": np.tile(noise(8, 8), (92, 92, 1)), "b": noise(3, 3)})
    return "pack art --jobs 2"


@scenario
def many_colors():
    save("art/a.png", noise(18, 18))
    return "pack art --texture png8 --jobs 1"


@scenario
def leftovers():
    return repack("", "--max-size 12 --scale 1,0.5 --format json-hash,libgdx,css,godot")


@scenario
def optimised_pages():
    command = repack("--format json-hash,unity --repack", "--max-size 12 --format json-hash,unity")
    for path in Path("out").glob("*.png"):
        Image.open(path).copy().save(path)
    return command


@scenario
def optimised_pages_with_no_data_of_their_own():
    flags = "--format godot --normal-suffix _n"
    command = repack(flags, f"--max-size 12 {flags}")
    for path in Path("out").glob("*.png"):
        Image.open(path).copy().save(path)
    return command


@scenario
def kept_pages():
    return repack("--format unity", "--max-size 12 --format unity")


@scenario
def kept_pages_in_xml():
    return repack("--format starling --max-size 12")


@scenario
def kept_polygon_pages():
    save_all("art", {f"{name}x": hoop(16, 16, seed) for seed, name in enumerate("abc")})
    inlay("pack art -o out/a --format unity --shape polygon --max-size 20")
    return "pack art -o out/a --format unity --shape polygon --jobs 1"


@scenario
def clashing_names():
    command = repack("--format c,css,typescript,godot")
    save_all("art", {"ui-box": noise(2, 2), "run-1": noise(3, 2)})
    return command


@scenario
def sheet_tileset():
    return repack("--format tiled --grid 3 --outline 4 --repack")


@scenario
def renumbered_pages():
    draw(1)
    inlay("pack art -o out/a-{n} --format unity")
    draw()
    return "pack art -o out/a --format unity --max-size 12 --jobs 1"


@scenario
def cache_hit():
    draw()
    write_project(cache=True, rules=[{"match": "rnu", "trim": False}])
    inlay("pack")
    shutil.rmtree("out")
    return "pack --jobs 1"


@scenario
def atlases():
    draw()
    own = [{"name": "a", "exclude": "ui"}, {"name": "b", "input": "art/ui", "output": "other/b"}]
    write_project(output="out/", atlases=own, rules=[{"match": "run*", "group": "g", "share-trim": True}])
    return "pack --jobs 2"


@scenario
def polygon():
    save_all("art", {"a": hoop(14, 12), "b": hoop(9, 9, hole=0)})
    return "pack art --shape polygon --format json-hash,cocos2d,godot,unity --jobs 1"


@scenario
def dice():
    body = noise(40, 20)
    save_all("art", {f"a_{n}": np.vstack([body, on_canvas(noise(4, 4, n), 40, 20, 0, 0)]) for n in (1, 2)})
    return "pack art --shape dice --format pixi,love,c --jobs 1"


@scenario
def companions():
    save_all("art", {name: noise(4, 4, seed) for seed, name in enumerate(["a", "a_n", "b", "c", "c_n"])})
    save("art/a@2x.png", noise(8, 8))
    return "pack art --normal-suffix _n --exclude c --scale 1,2 --jobs 1"


@scenario
def engine_settings():
    save_all("art", {"a": noise(4, 4), "a_n": noise(4, 4, 1)})
    inlay("pack art --normal-suffix _n --format godot,unity")
    return "pack art --normal-suffix _n --format godot,unity --filter linear --mipmaps --jobs 1"


@scenario
def lua():
    save("art/a.png", noise(3, 3))
    return f"pack art --format {shlex.quote(shutil.copy(ROOT / 'integrations/bevy/bevy.lua', '.'))} --jobs 1"


@scenario
def still_images():
    Path("art").mkdir()
    image = Image.fromarray(noise(4, 3))
    for kind in ("bmp", "tga", "tiff", "webp"):
        image.save(f"art/{kind}.{kind}")
    image.convert("RGB").save("art/jpg.jpg")
    image.convert("P").save("art/palette.png")
    Path("art/qoi.qoi").write_bytes(b"qoif\0\0\0\1\0\0\0\1\4\0\xfe\1\2\3" + bytes(7) + b"\1")
    save(
        "art/panel.9.png",
        on_canvas(noise(3, 3), 5, 5, 1, 1) + on_canvas(solid(1, 1, (0, 0, 0, 255)), 5, 5, 2, 0),
    )
    return "pack art --jobs 1"


@scenario
def animated_images():
    Path("art").mkdir()
    first, second = (Image.fromarray(solid(3, 2, color)) for color in (RED, BLUE))
    for kind in ("gif", "png", "webp"):
        first.save(f"art/{kind}.{kind}", save_all=True, append_images=[second], duration=50)
    return "pack art --jobs 1"


@scenario
def aseprite_file():
    pixels = noise(2, 2).tobytes()
    first = [
        *(ase.layer("body"), ase.layer("gear", ase.GROUP), ase.layer("map", ase.TILEMAP, depth=1)),
        *(ase.tileset((2, 2), 2, bytes(16) + pixels), ase.tags(ase.tag("run", 0, 1))),
        *(ase.slice_keys("hand", (0, 1, 0, 2, 2, 1, 1)), ase.slice_keys("hit", (0, 0, 1, 3, 2))),
        *(ase.cel(0, (1, 1), (2, 2), pixels), ase.tile_cel(2, (1, 1), [1])),
    ]
    Path("a.aseprite").write_bytes(ase.document((5, 4), [first, [ase.linked_cel(0, (2, 0), 0)]]))
    return "pack a.aseprite --split-layers gear --split-tags run --jobs 1"


@scenario
def photoshop_file():
    layers = ["-label", "back", save("back.png", noise(4, 3)), "-label", "arm", save("arm.png", noise(2, 2))]
    subprocess.run(["convert", "back.png", *layers, "-compress", "zip", "a.psd"], check=True)
    return "pack a.psd --split-layers '*' --jobs 1"


@scenario
def sheets():
    sheet = np.hstack([noise(3, 3), solid(3, 3, BLUE), noise(3, 3, 1)])
    save_all("art", {"cells": sheet, "isles": sheet})
    rules = [{"match": "cells", "grid": 3}, {"match": "isles", "islands": True, "color-key": "#0000ff"}]
    write_project(rules=rules)
    return "pack --jobs 1"


def copy_sample(name):
    shutil.copy(SAMPLES / name, ".")
    save("page.png", noise(32, 32))
    return name


for sample in sorted(
    path.name for path in SAMPLES.iterdir() if path.is_file() and path.suffix not in (".tps", ".aseprite")
):
    SCENARIOS[f"unpack_{sample}"] = lambda name=sample: f"unpack {copy_sample(name)} -o sprites"


@scenario
def unpack_companions():
    save_all("art", {name: noise(4, 4, seed) for seed, name in enumerate(["a", "a_n", "b"])})
    inlay("pack art -o out/a --normal-suffix _n --replace ^a=a:")
    return "unpack out/a.json -o sprites"


@scenario
def atlas_as_input():
    return f"pack {copy_sample('hash.json')} -o out/a --jobs 1"


@scenario
def check_current():
    inlay(command := repack("--format json-hash,libgdx"))
    data = Path("out/a.json")
    data.write_text(json.dumps(json.loads(data.read_text())))
    return command.replace("pack", "check")


@scenario
def check_stale():
    return repack("", "--max-size 12").replace("pack", "check")


@scenario
def diff():
    inlay(repack().replace("out/a", "out/b"))
    return "diff out/a.json out/b.json --picture changes.png"


@scenario
def lint():
    stray = on_canvas(noise(3, 3), 20, 20, 0, 0) + on_canvas(solid(1, 1, (9, 9, 9, 9)), 20, 20, 19, 19)
    save_all(
        "art", {"a_1": stray, "a_2": noise(4, 4), "a_4": noise(4, 4), "A_1": noise(2, 2), "b": stray * 0}
    )
    return "lint art --max-colors 4 --max-halo 1 --tile-size 4 --clear-edges --jobs 1 --json"


@scenario
def init():
    draw()
    return "init art --schema"


@scenario
def init_from_tps():
    save_all("tp", {name: noise(10, 9) for name in ("art/héro/run_1", "art/héro/run_2", "panel")})
    return f"init {shutil.copy(SAMPLES / 'game.tps', 'tp')}"


@scenario
def sheet_pack():
    repack()
    return "sheet-pack art --out out/a --trim --force --json"


@scenario
def bake():
    draw()
    return "bake --input art --output out --width 32"


@scenario
def records():
    return repack("--keep-layout --format json-hash,unity,tiled")


@scenario
def dropped_format():
    return repack("", "--format json-hash,css,libgdx,godot")


# Each commits in a way of its own. Those that pack come first.
PACKS = ["default", "records", "leftovers", "dropped_format", "pages", "scales", "hash_names", "first_pack"]
PACKS += ["atlases", "side_files", "cache_miss", "cache_hit", "phaser+spine+godot"]
WRITERS = [*PACKS, "sheet_pack", "bake", "unpack_hash.json", "diff", "init", "init_from_tps"]

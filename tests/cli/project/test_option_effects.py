"""No option does nothing: each changes a file, the findings or what is printed, or else it is named."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
from art import BLUE, hoop, noise, on_canvas, save_all, snapshot, solid, with_chunks
from oracle.sources import aseprite

pytestmark = pytest.mark.posix

# The flag, then any words that it needs. A run is `pack art` unless they start with a command.
EFFECTS = """
input=more; only=art/ring.png; exclude=ring; output=other; format=css; hash-names
color-profile=convert pack more; no-trim; alpha-threshold=200; no-dedupe; rotate --max-size=40x200
shape=dice; max-vertices=4 --shape=polygon
padding=5; border=1; extrude=1; max-size=64; size=256; pot; square; align=32; max-pages=1 --max-size=64
layout=rows; row-width=200 --layout=rows; effort=fast; keep-layout; repack
texture=webp; pixel-format=bc1 --texture=dds; quality=20 --texture=jpg; background=white --texture=jpg
dither --texture=png8; bleed; premultiply; filter=nearest; mipmaps; mip-levels=2 --mipmaps
art-scale=2
scale=0.5; scale-filter=nearest --scale=0.5; share-layout --scale=1,0.5; no-hand-drawn --scale=2
normal-suffix=_n; emissive-suffix=_n; mask-suffix=_n
pivot=C; outline=6; no-find-animations; fps=5; share-pivot --pivot=centroid; share-trim
layers=hat; exclude-layers=hat; split-layers=hat; hidden-layers
tags=walk; exclude-tags=walk; split-tags=walk; split-slices=hit
grid=8 pack more; grid-count=2 pack more; grid-margin=1 pack more --grid=7; grid-spacing=2 pack more --grid=7
islands pack more; island-gap=9 pack more --islands; color-key=#0000ff pack more
keep-extension; folders=prefix; prefix=x; replace=ring=hoop
budget=bytes=1; report=r.html; force --output=mine
tile-size=7 lint art; max-halo=1 lint art; clear-edges lint art; max-colors=2 lint art
allow=colors lint art --max-colors=2
cache=store; depfile=a.d; depfile-target=stamp --depfile=a.d
"""
PRINTING = ["json", "quiet", "timings"]
ELSEWHERE = {"watch": "test_watch.py", "cache-limit": "test_cache.py", "jobs": "it may change only the time"}
# These need no other option. They allow or limit something, which some art never comes to.
UP_TO_THE_ART = {
    "input",
    "trim",
    "alpha-threshold",
    "dedupe",
    "rotate",
    "shape",
    "padding",
    "max-size",
    "pot",
    "square",
    "max-pages",
    "layout",
    "effort",
    "find-animations",
    "force",
}
CASES = [case.split() for case in re.split(r"[;\n]", EFFECTS.strip())]


def option_of(flag):
    return flag.removeprefix("no-").partition("=")[0]


def test_every_option_is_listed(inlay):
    options = set(json.loads(inlay("schema").stdout)["properties"])
    options -= {"$schema", "$comment", "version", "name", "atlases", "rules", "animations"}
    assert options == {option_of(flag) for flag, *_ in CASES} | {*PRINTING, *ELSEWHERE}


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("start")
    walk = {f"run_{i}": on_canvas(noise(5, 9, i), 16, 16, 2 * i, 3) for i in (1, 2)}
    dot = {"dot": noise(4, 4), "twin": noise(4, 4), "dot_n": noise(4, 4, 1), "dot@2x": noise(8, 8)}
    save_all(folder / "art", {**walk, **dot, "ring": hoop(60, 60, hole=0.9)[:38], "post": noise(3, 38)})
    (folder / "art/knight.aseprite").write_bytes(*aseprite(random.Random(0), "a").files.values())
    sheet = solid(16, 16, BLUE)
    sheet[:, 6:9], sheet[:3, :3] = 0, noise(3, 3)
    save_all(folder / "more", {"sheet": sheet})
    with_chunks(folder / "more/sheet.png", gAMA=(100000).to_bytes(4))
    (folder / "mine.json").write_text("precious")
    return folder


def outcome(inlay, start, words):
    shutil.rmtree("work", ignore_errors=True)
    shutil.copytree(start, "work")
    result = inlay(*words, status=None, cwd="work")
    assert result.returncode != 2 or "--output=mine" in words, result.stderr
    return result.returncode, snapshot("work"), result.stdout if words[0] == "lint" else None


@pytest.mark.parametrize("case", CASES, ids=[option_of(flag) for flag, *_ in CASES])
def test_it_changes_a_result(inlay, start, case):
    flag, *words = case
    words = words if {"pack", "lint"} & set(words) else ["pack", "art", *words]
    assert outcome(inlay, start, [*words, f"--{flag}"]) != outcome(inlay, start, words)


@pytest.mark.parametrize("case", CASES, ids=[option_of(flag) for flag, *_ in CASES])
def test_it_is_not_named_where_it_acts(inlay, start, case):
    flag, *words = case
    words = words if {"pack", "lint"} & set(words) else ["pack", "art", *words]
    shutil.copytree(start, "work")
    assert (
        f"warning: --{flag.partition('=')[0]} "
        not in inlay(*words, f"--{flag}", status=None, cwd="work").stderr
    )


@pytest.mark.parametrize(
    "flag", [flag for flag, *_ in CASES if option_of(flag) not in UP_TO_THE_ART] + ["cache-limit=1"]
)
def test_alone_on_plain_art_it_acts_or_is_named(inlay, start, flag):
    words = ["pack", "more"]
    shutil.copytree(start, "work")
    said = inlay(*words, f"--{flag}", status=None, cwd="work").stderr
    is_named = re.search(f"(warning|error): .*--{flag.partition('=')[0]}\\b", said)
    assert is_named or outcome(inlay, start, [*words, f"--{flag}"]) != outcome(inlay, start, words)


@pytest.mark.parametrize(
    "case",
    [
        "alpha-threshold=9 --no-trim",
        "max-size=512 --size=256",
        "mip-levels=2 --no-mipmaps",
        "pixel-format=rgba8 --texture=jpg",
        "share-layout --scale=2",
        "scale-filter=nearest --scale=1",
        "share-pivot --pivot=C",
        "share-trim --no-trim",
        "fps=5 --no-find-animations",
    ],
)
def test_it_is_named_where_another_undoes_it(inlay, start, case):
    flag, other = case.split()
    assert f"warning: --{option_of(flag)} " in inlay("pack", start / "art", f"--{flag}", other).stderr


@pytest.mark.parametrize("flag", PRINTING)
def test_it_changes_what_is_printed(inlay, start, flag):
    def words_printed(*flags):
        result = inlay("pack", start / "more", *flags)
        Path("atlas.png").unlink()
        return re.findall(r"[a-z]{4,}", result.stdout + result.stderr)

    assert words_printed(f"--{flag}") != words_printed()

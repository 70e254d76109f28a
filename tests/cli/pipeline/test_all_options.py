"""Seeded random art under random combinations of all options. INLAY_SEEDS=FIRST-LAST tries other seeds."""

import json
import os
import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from art import save_all, snapshot
from oracle.logic import check_data
from oracle.pixels import check_pages
from oracle.places import check_layout
from oracle.project import Project
from oracle.sources import picture, plain_file
from oracle.variant import Variant
from text_atlases import READERS

pytestmark = pytest.mark.posix

FIRST, LAST = map(int, os.environ.get("INLAY_SEEDS", "0-59").split("-"))
SEEDS = range(FIRST, LAST + 1)

NOT_DRAWN = {
    **dict.fromkeys(["$schema", "$comment", "version"], "says nothing of the atlas"),
    **dict.fromkeys(["atlases", "name"], "each atlas is a run of its own; see test_project.py"),
    **dict.fromkeys(["tile-size", "max-halo", "clear-edges", "max-colors", "allow"], "only lint reads it"),
    **dict.fromkeys(["json", "quiet", "timings"], "changes only what is printed"),
    **dict.fromkeys(["from", "repeat"], "changes only the playback; see test_playback.py"),
    "regions": "cuts as a grid does; see test_sheets.py and test_editor_sheets.py",
    "only": "changes only which inputs are found; see test_option_effects.py",
    "force": "changes only which files may be replaced",
    "watch": "never ends; test_watch.py compares it with full runs",
    "jobs": "every project is packed with one and with several",
}
PAGE_RULES = ["max-pages", "size", "max-size", "pot", "square", "align", "budget"]


def test_every_option_is_drawn_or_excused(inlay):
    schema = json.loads(inlay("schema").stdout)
    known = {key for part in [schema, *schema["definitions"].values()] for key in part["properties"]}
    drawn = set()
    for project in map(Project, range(60)):
        keys = project.keys()
        drawn.update(project.options, keys, *keys["rules"], *keys["animations"].values())
    assert known - drawn == set(NOT_DRAWN)


def room_needed(project):
    """No less than the largest sprite takes of a page."""
    options, scale = project.options, max(project.options.get("scale", [1]))
    side = max(max(sprite.pixels.shape[:2]) for sprite in project.sprites.values()) * scale + 1
    extrude = max(project.traits(name).get("extrude", 0) for name in project.sprites)
    spaces = 2 * (extrude + options.get("border", 0)) + 3 * (options.cell - 1) + options.padding
    return side + (spaces + 1) * options.step(scale)


def option_at_fault(project, error):
    """The refusal must have a ground, and name an option whose removal helps."""
    message, options = error["message"], project.options
    if contradictions := options.contradictions():
        assert error["code"] == "USAGE"
    if page := re.search(r"does not fit on a page of at most (\d+)x(\d+)", message):
        assert room_needed(project) > min(map(int, page.groups()))
    named = [
        name
        for name in contradictions + PAGE_RULES
        if name in options and re.search(rf"(--| ){name}\b", message)
    ]
    named = named or [name for name in contradictions if name == "pixel-format" and "cannot take" in message]
    assert named, message
    return named[0]


def is_accepted(result):
    return "data" in result and not result["data"].get("findings")


def check_refusal_keeps_outputs(inlay):
    """Only the report is written, when a budget is passed."""
    inlay("pack", next(Path("art").rglob("thing_p.png")), "-o", "out/atlas")
    earlier = snapshot("out") | {"report.html": None}
    assert inlay("pack", status=None).returncode in (1, 2, 4)
    assert snapshot("out") | {"report.html": None} == earlier
    shutil.rmtree("out")


def pack_until_accepted(inlay, project):
    project.save()
    while not is_accepted(result := inlay.json("pack", "--jobs", 1, status=None)):
        check_refusal_keeps_outputs(inlay)
        del project.options[option_at_fault(project, result["error"]) if "error" in result else "budget"]
        project.save()
    assert not project.options.contradictions()
    return result["data"]


def check_other_format(variant):
    """Its own reader finds the same pictures."""
    name = variant.options["format"][-1]
    if (
        name in READERS
        and name != "unity"
        and "shape" not in variant.options
        and variant.options.get("texture") != "ktx2"
    ):
        pattern, read = READERS[name]
        stem = re.escape(Path(variant.base).name)
        paths = [path for path in Path("out").glob(pattern) if re.fullmatch(rf"{stem}(-\d+)?", path.stem)]
        found = {region.pixels.tobytes() for path in paths for region in read(path).values()}
        wanted = map(variant.atlas.rebuild, variant.atlas.frames)
        assert found == {(pixels * (pixels[..., 3:] > 0)).tobytes() for pixels in wanted}


def said(result):
    return "\n".join(message["message"] for message in result["messages"])


def check_outputs(project, result):
    variants = [Variant(project, scale) for scale in project.options.get("scale", [1])]
    for variant in variants:
        check_layout(variant)
        check_pages(variant)
        check_data(variant, said(result))
        check_other_format(variant)
    for name in project.sprites if project.options.shares_layout else []:
        assert len({own.place(name) for own in variants}) == 1, name
    return variants


def check_places_are_kept(inlay, project, before):
    late = plain_file(project.chance, "late", picture(project.chance, 12), project.options)
    project.sources.append(late)
    project.sprites |= {project.name(late, sprite.name): sprite for sprite in late.sprites}
    project.save_art()
    result = inlay.json("pack", status=None)
    if "error" in result:
        option_at_fault(project, result["error"])
    elif is_accepted(result):
        for old, new in zip(before, check_outputs(project, result["data"]), strict=True):
            if any(old.place(name) != new.place(name) for name in old.atlas.frames):
                assert project.options.get("layout") == "grid" and "move" in said(
                    result["data"]
                )  # larger cells


def check_repeats(inlay, *words):
    outputs = snapshot("out")
    shutil.rmtree("out")
    inlay("pack", *words)
    assert snapshot("out") == outputs


def check_project(inlay, project, seed):
    project.save_art()
    variants = check_outputs(project, pack_until_accepted(inlay, project))
    inlay("check")
    check_repeats(inlay)  # from the cache, if there is one
    check_repeats(inlay, *project.save(as_flags=True), "--no-cache", "--jobs", 2 + seed % 5)
    if "keep-layout" in project.options and "repack" not in project.options:
        project.save()
        check_places_are_kept(inlay, project, variants)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_promise_holds(inlay, seed):
    check_project(inlay, Project(seed), seed)


WITH_SHAPES = [
    {"keep-layout": True},
    {"normal-suffix": "_n", "emissive-suffix": "_e"},
    {"share-layout": True, "scale": [1, 0.5]},
    {"mipmaps": True, "texture": "ktx2", "pixel-format": "rgba8"},
]


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2 + 2])
def test_shapes_combine_with_each_set_of_options(inlay, seed):
    """Chance alone seldom draws them together. Any 32 seeds in a row try every set with both shapes."""
    given = {"shape": ["dice", "polygon"][seed // 16 % 2]}
    for bit, options in enumerate(WITH_SHAPES):
        given |= options if seed >> bit & 1 else {}
    check_project(inlay, Project(seed, without=["layout", "repack"], given=given), seed)


def test_most_projects_are_accepted_as_drawn(inlay):
    accepted = []
    for project in map(Project, SEEDS[:30]):
        shutil.rmtree("art", ignore_errors=True)
        shutil.rmtree("out", ignore_errors=True)
        project.save_art()
        project.save()
        accepted.append(is_accepted(inlay.json("pack", "--effort", "fast", status=None)))
    assert 2 / 3 < np.mean(accepted) < 1


@pytest.mark.parametrize("seed", SEEDS[::6])
def test_a_checker_that_we_did_not_write_agrees(inlay, test_data, seed):
    """It takes exact pixels at scale 1, and a source file for each sprite."""
    unknown = ["scale", "texture", "pixel-format", "alpha-threshold", "premultiply", "keep-extension"]
    project = Project(seed, without=unknown)
    project.save_art()
    pack_until_accepted(inlay, project)
    save_all("cut", {name: sprite.pixels for name, sprite in project.sprites.items()})
    check = runpy.run_path(str(test_data / "tools/check_atlas.py"))["check"]
    assert check(Path("cut"), Path("out"), project.options.padding)["sprites"] == len(project.sprites)

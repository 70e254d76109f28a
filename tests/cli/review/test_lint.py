"""inlay lint."""

import json
import sys
from pathlib import Path

import art
import numpy as np
import pytest


def lint(inlay, *words):
    result = inlay("lint", *words, "--json", status=None)
    data = json.loads(result.stdout)["data"]
    assert result.returncode == (0 if data["ok"] else 1)
    return [(finding["kind"], finding["sprite"]) for finding in data["findings"]]


def figure(seed=0, w=32, h=32, x=8):
    return art.on_canvas(art.solid(12, 16, (seed * 20, 90, 30, 255)), w, h, x, 8)


def with_rules(*rules):
    Path("inlay.json").write_text(json.dumps({"input": ["in"], "rules": rules}))


def test_healthy_art_is_passed_in_silence(inlay):
    ys, xs = np.mgrid[:64, :64]
    glow = art.solid(64, 64)
    glow[..., 3] = 255 * np.exp(-((xs - 32) ** 2 + (ys - 32) ** 2) / 120)
    blink = {"blink_1": figure(), "blink_2": art.solid(32, 32, art.CLEAR), "blink_3": figure()}
    icons = {f"icon_{side}": art.noise(side, side) for side in (16, 32, 64)}
    art.save_all("in", {"glow": glow, **blink, **icons})
    before = art.snapshot()
    result = inlay("lint", "in", "--pivot", "BC")
    assert (result.stdout, result.stderr, art.snapshot()) == ("No faults found.\n", "", before)


def test_a_stray_pixel_is_located_and_its_remedy_works(inlay):
    pixels = figure(w=64, h=64)
    pixels[60, 61] = (0, 0, 0, 3)
    art.save("in/hero.png", pixels)
    text = inlay("lint", "in", status=1).stdout
    assert "to 54x53 and not to 12x16" in text and "at 61,60" in text and "--alpha-threshold 3" in text
    assert lint(inlay, "in", "--alpha-threshold", 3) == lint(inlay, "in", "--no-trim") == []


def test_each_usual_kind(inlay):
    sprites = {"a": figure(), "a_copy": figure(), "ghost": art.solid(4, 4, art.CLEAR)}
    sprites |= {f"run_{i}": figure(i) for i in (1, 2, 4)}
    sprites |= {f"hop_{i}": figure(i, w=32 + (i == 2)) for i in (1, 2, 3)}
    art.save_all("in", sprites)
    found = [("blank", "ghost"), ("duplicate", "a_copy"), ("gap", "run_4"), ("frame-size", "hop_2")]
    assert lint(inlay, "in") == found
    assert lint(inlay, "in", "--allow", "blank,gap", "--allow", "duplicate") == found[3:]
    with_rules({"match": "ghost", "allow": "blank"})
    assert lint(inlay) == found[1:]
    assert 'nearest is "blank"' in inlay("lint", "in", "--allow", "blnk", status=2).stderr


def test_many_copies_are_meant_unless_they_cost_room(inlay):
    art.save_all("in", {name: figure() for name in "abcdefg"})
    assert "6 sprites repeat others" in inlay("lint", "in").stderr
    assert lint(inlay, "in", "--no-dedupe") == [("duplicate", name) for name in "bcdefg"]


def test_a_pivot_may_follow_the_art_but_not_leave_it(inlay):
    art.save_all("in", {"run_1": figure(1), "run_2": figure(2, x=18)})
    assert lint(inlay, "in", "--pivot", "feet") == []
    with_rules({"match": "*", "pivot": "BC"}, {"match": "run_2", "pivot": "TL"})
    assert lint(inlay) == [("pivot-jump", "run_2")]
    with_rules({"match": "run_2", "pivot": "TL"})
    assert lint(inlay) == [("pivot-jump", "run_1")]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems cannot hold these names")
def test_names(inlay):
    names = ["Hero", "hero", "UI/a", "ui/b", "ui/c", "aux", "what?", "console"]
    art.save_all("in", {name: figure(i) for i, name in enumerate(names)})
    assert lint(inlay, "in") == [("name-clash", name) for name in ["aux", "hero", "ui/b", "what?"]]


def test_kinds_on_request(inlay):
    fringed = art.on_canvas(art.solid(14, 18, (255, 255, 255, 90)), 32, 32, 7, 7)
    fringed[8:24, 8:20] = art.RED
    shadowed = figure(1)
    shadowed[26:30, 4:28] = (0, 0, 0, 90)
    cut = figure(2, w=20)
    art.save_all("in", {"fringed": fringed, "shadowed": shadowed, "cut": cut, "tile": art.solid(32, 32)})
    assert lint(inlay, "in") == []
    assert lint(inlay, "in", "--tile-size", 16) == [("tile-size", "cut")]
    assert lint(inlay, "in", "--max-halo", 1) == [("halo", "fringed")]
    assert lint(inlay, "in", "--clear-edges") == [("edge-contact", "cut")]
    assert lint(inlay, "in", "--max-colors", 1) == [("colors", "fringed"), ("colors", "shadowed")]
    assert lint(inlay, "in", "--max-colors", 2) == []


def test_missing_normal_maps_are_listed_when_there_is_a_suffix(inlay):
    art.save_all("lit", {name: art.noise(4, 4, seed) for seed, name in enumerate(["a", "a_n", "b"])})
    inlay("lint", "lit")
    for scale in ["1", "0.5,2"]:
        found = inlay.json("lint", "lit", "--normal-suffix", "_n", "--scale", scale, status=1)["data"][
            "findings"
        ]
        assert [(each["kind"], each["sprite"]) for each in found] == [("normal-map", "b")]

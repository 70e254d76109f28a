"""Copies other tools' files from tests/samples/, with art to go with them."""

import json
import random
from pathlib import Path

from art import noise, on_canvas, save, save_all
from program import ROOT

SAMPLES = ROOT / "tests/samples"
SAMPLE = SAMPLES / "game.tps"


def write_sample(*changes):
    text = SAMPLE.read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    names = ["art/héro/run_1", "art/héro/run_2", "art/coin", "art/old/junk", "panel"]
    save_all("tp", {name: noise(10, 9, index) | 16 for index, name in enumerate(names)})
    Path("tp/game.tps").write_text(text, "utf-8")
    return "tp/game.tps"


PAGE = noise(32, 32)

TILE = PAGE[20:28, 20:28]


def sample(name, old="", new=""):
    text = (SAMPLES / name).read_text("utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), "utf-8")
    save("page.png", PAGE)
    return name


def make_project():
    chance = random.Random(8)
    sprites = {}
    for index, name in enumerate(["run_1", "run_2", "run_3", "ui/a&b <é>", "tall", "wide", "other"]):
        w, h = chance.randint(15, 30), chance.randint(15, 30)
        sprites[name] = on_canvas(noise(w, h, index), 37, 35, chance.randint(0, 7), chance.randint(0, 5))
    sprites["blank"] = on_canvas(noise(0, 0), 5, 4, 0, 0)
    sprites["panel"] = noise(12, 10)
    rules = [
        {"match": "run_*", "pivot": ["11px", "35px"]},
        {"match": "run_2", "points": {"hand": [5, 6]}, "boxes": {"hit": [1, 2, 3, 4]}},
        {"match": "panel", "slice": [1, 2, 3, 4], "content": [2, 1, 0, 3]},
    ]
    project = {"input": "art", "rules": rules, "animations": {"run": {"durations": [40, 50, 60]}}}
    Path("source.json").write_text(json.dumps({"version": 1, **project}))
    return save_all("art", sprites)

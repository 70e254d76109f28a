"""LÖVE draws the `love` format with the recipe's code."""

import json
from pathlib import Path

import art
import numpy as np
import scene
from desktop import nudge
from draw_love import draw, love
from views import View, posed


def test_draws_mirrors_and_turns_about_pivots(inlay):
    scene.pack(".", "love", "--filter", "nearest", rotate=True)
    assert "rotated=true" in Path("atlas.lua").read_text()
    poses = {np.asarray: (), np.fliplr: (0, -1), scene.clockwise: (90,)}
    drawn = draw({change: View("atlas", posed(scene.PLACES, *pose)) for change, pose in poses.items()})
    for change, picture in drawn.items():
        assert scene.wrong_sprites(picture, scene.in_each_cell(scene.expected(), change)) == []


def test_one_pixel_off_is_seen(inlay):
    scene.pack(".", "love", "--filter", "nearest", rotate=True)
    nudge("atlas.lua", r'\["pole"\].* ox=')
    nudge("atlas.lua", r'\["gem"\] = {page=\d+, x=')
    drawn = draw({"plain": View("atlas", posed(scene.PLACES))})
    assert scene.wrong_sprites(drawn["plain"], scene.expected()) == ["gem", "pole"]


def test_logic_data_and_names(inlay):
    name = 'end "\\1]]\n英'
    art.save_all("sprites", {name: art.noise(8, 6), "run_1": art.noise(2, 2), "run_2": art.noise(3, 3)})
    rule = {
        "match": "end*",
        "points": {"nil": [1.5, -2]},
        "boxes": {"hit": [1, 2, 3, 4]},
        "slice": [1, 2, 3, 1],
        "data": {"a b": [1e3, None, {"end": "\t"}], "ok": True},
    }
    animations = {"run": {"durations": [50, 250], "direction": "pingpong", "loop": False}}
    rules = [rule, {"match": "run_2", "outline": 4}]
    Path("inlay.json").write_text(
        json.dumps({"input": ["sprites"], "rules": rules, "animations": animations})
    )
    inlay("pack", "--format", "love")
    code = f"""
    local atlas = require("atlas")
    local s, run = atlas.sprites[string.char{tuple(name.encode())}], atlas.animations.run
    print(s.points["nil"].x, s.points["nil"].y, s.boxes.hit.h, s.slice.right, s.data["a b"][1], s.data.ok)
    print(s.data["a b"][3]["end"]:byte())
    print(table.concat(run.frames, ","), table.concat(run.durations, ","), run.loop)
    print(#atlas.sprites.run_2.outlines[1], #atlas.sprites.run_2.convexParts)
    """
    wanted = "1.5 -2 4 3 1000 true 9 run_1,run_2,run_1 0.05,0.25,0.05 false 8 1"
    assert love(code, screen=False).split() == wanted.split()


def test_more_constants_than_one_function_can_hold(inlay):
    dot = art.save("dot.png", art.solid(1, 1))
    Path("sprites").mkdir()
    for i in range(2500):
        Path(f"sprites/{i}x.png").hardlink_to(dot)
    rule = {"match": "*", "points": {f"p{i}": [i, i] for i in range(30)}}
    Path("inlay.json").write_text(json.dumps({"input": ["sprites"], "rules": [rule]}))
    inlay("pack", "--format", "love")
    code = "local n = 0 for _, s in pairs(require('atlas').sprites) do n = n + s.points.p1.x end print(n)"
    assert love(code, screen=False).split() == ["2500"]

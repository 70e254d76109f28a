"""inlay diff."""

import json
from pathlib import Path

import art
import pytest

COLORS = {"added": (34, 197, 94, 255), "removed": (239, 68, 68, 255), "repainted": (250, 176, 11, 255)}


@pytest.fixture
def sprites(inlay):
    return art.save_all("in", {name: art.hoop(20 + i, 20, i) for i, name in enumerate(["a", "b", "c", "d"])})


def diff(inlay, *words):
    result = inlay("diff", *words, "--json", status=None)
    data = json.loads(result.stdout)["data"]
    assert result.returncode == (0 if data["ok"] else 1)
    return {(f["kind"], f.get("sprite") or f["animation"]) for f in data["findings"]}


def test_each_kind_is_listed_and_drawn_on_its_side(inlay, sprites):
    inlay("pack", "in", "-o", "old/", "--layout", "rows", "--row-width", 200)
    Path("in/d.png").unlink()
    sprites["a"][10, 0] = art.RED
    art.save_all("in", {"a": sprites["a"], "bb": art.solid(5, 5)})
    inlay("pack", "in", "-o", "new/", "--layout", "rows", "--row-width", 200)
    found = diff(inlay, "old/atlas.json", "new/atlas.json", "--picture", "d.png")
    assert found == {("repainted", "a"), ("added", "bb"), ("moved", "c"), ("removed", "d")}
    assert '"a" differs in 1 pixel' in inlay("diff", "old/atlas.json", "new/atlas.json", status=1).stdout
    picture = art.load("d.png")
    middle = picture.shape[1] // 2
    sides = [
        {kind for kind, color in COLORS.items() if (half == color).all(axis=2).any()}
        for half in (picture[:, :middle], picture[:, middle:])
    ]
    assert sides == [{"removed", "repainted"}, {"added", "repainted"}]


@pytest.mark.parametrize(
    ("options", "data"),
    [
        ("--no-trim --rotate --format libgdx", "atlas.atlas"),
        ("--max-size 30", "atlas.json"),
        ("--max-size 30", "atlas.json"),
        ("--shape dice", "atlas.json"),
    ],
)
def test_another_packing_only_moves_sprites(inlay, sprites, options, data):
    inlay("pack", "in", "-o", "old/")
    assert inlay("diff", "old/atlas.json", "old/atlas.json").stdout == "No differences.\n"
    inlay("pack", "in", "-o", "new/", "--border", 1, *options.split())
    assert {kind for kind, _ in diff(inlay, "old/atlas.json", f"new/{data}", "-o", "d.png")} == {"moved"}


def test_logic_data_and_timing(inlay):
    art.save_all("in", {"run_1": art.noise(8, 8), "run_2": art.noise(8, 8, 1)})
    inlay("pack", "in", "-o", "old/", "--fps", 10)
    rule = {"match": "run_2", "pivot": "BC", "points": {"hand": [1, 2]}}
    Path("inlay.json").write_text(json.dumps({"input": ["in"], "output": "new/", "fps": 20, "rules": [rule]}))
    inlay("pack")
    assert inlay("diff", "old/atlas.json", "new/atlas.json", "--quiet", status=1).stdout.splitlines() == [
        'logic: the pivot of "run_2" changed from none to 4,8',
        'logic: the points of "run_2" changed from none to hand 1,2',
        'animation: the timing of "run" changed from 100 ms to 50 ms',
    ]


def test_a_lossy_page_has_a_tolerance(inlay):
    art.save_all(
        "in", {"a": art.solid(32, 32, (90, 140, 60, 255)), "b": art.solid(32, 32, (99, 99, 99, 255))}
    )
    inlay("pack", "in", "-o", "old/", "--padding", 0)
    art.save("in/b.png", art.solid(32, 32, (180, 180, 180, 255)))
    inlay("pack", "in", "-o", "new/", "--padding", 0, "--texture", "jpg", "--quality", 50)
    assert diff(inlay, "old/atlas.json", "new/atlas.json") == {("repainted", "b")}
    assert ("repainted", "a") in diff(inlay, "old/atlas.json", "new/atlas.json", "--tolerance", 0)


def test_failures(inlay, sprites):
    inlay("pack", "in")
    before = art.snapshot()
    inlay("diff", "atlas.json", status=2)
    inlay("diff", "atlas.json", "gone.json", status=3)
    inlay("diff", "atlas.json", "in/a.png", status=4)
    assert "overwrite" in inlay("diff", "atlas.json", "atlas.json", "-o", "./atlas.png", status=2).stderr
    assert art.snapshot() == before


def test_our_lossy_webp_is_known_to_be_lossy(inlay, repository):
    words = ["pack", repository / "examples/demo/sprites/hero", "--texture", "webp", "--quality", 90]
    inlay(*words, "-o", "old")
    inlay(*words, "-o", "new", "--border", 3)
    assert list(inlay.json("diff", "old.json", "new.json", status=1)["data"]["counts"]) == ["moved"]


def test_allowed_kinds_are_passed_over(inlay, sprites):
    inlay("pack", "in", "-o", "old")
    inlay("pack", "in", "-o", "new", "--border", 3, "--pivot", "C")
    assert {kind for kind, _ in diff(inlay, "old.json", "new.json", "--allow", "moved")} == {"logic"}
    assert diff(inlay, "old.json", "new.json", "--allow", "moved,logic") == set()
    said = inlay("diff", "old.json", "new.json", "--allow", "logic", "--allow", "moved").stdout
    assert said == "No other differences.\n"
    assert '"move"' in inlay("diff", "old.json", "new.json", "--allow", "move", status=2).stderr


def changes(inlay, *words):
    return inlay("diff", "old/atlas.json", "new/atlas.json", *words, status=1).stdout


def test_a_turn_a_new_size_and_animations_that_come_and_go(inlay):
    art.save_all("in", {"long": art.noise(30, 4), "run_1": art.noise(3, 3), "run_2": art.noise(4, 4)})
    inlay("pack", "in", "-o", "old/")
    art.save("in/run_1.png", art.noise(5, 3))
    inlay("pack", "in", "-o", "new/", "--rotate", "--max-size", "12x40", "--no-find-animations")
    said = changes(inlay)
    assert '"run_1" was 3x3 and is 5x3' in said and 'the animation "run" is gone' in said
    assert ("moved", "long") in diff(inlay, "old/atlas.json", "new/atlas.json")


@pytest.mark.parametrize("shape", ["dice", "polygon"])
def test_a_repainted_mesh_is_marked_on_both_sides(inlay, shape):
    sprites = art.save_all("in", {"a": art.hoop(90, 90, hole=0.85), "b": art.hoop(70, 90, hole=0.85)})
    inlay("pack", "in", "-o", "old/", "--shape", shape)
    sprites["a"][45, 0] = art.RED
    art.save_all("in", sprites)
    inlay("pack", "in", "-o", "new/", "--shape", shape)
    assert "triangles" in json.loads(Path("new/atlas.json").read_text())["frames"]["a"]
    assert '"a" differs in 1 pixel' in changes(inlay, "--picture", "d.png")
    marked = (art.load("d.png") == COLORS["repainted"]).all(axis=2)
    middle = marked.shape[1] // 2
    assert marked[:, :middle].any() and marked[:, middle:].any()


@pytest.mark.parametrize("path", ["old/atlas.png", "new/atlas.png", "other/atlas.png", "old/atlas.json"])
def test_the_picture_replaces_no_atlas(inlay, sprites, path):
    for folder in ("old/", "new/", "other/"):
        inlay("pack", "in", "-o", folder)
    before = art.snapshot()
    assert (
        path
        in inlay(
            "diff", "old/atlas.json", "new/atlas.json", "--picture", path, status=6 if "other" in path else 2
        ).stderr
    )
    assert art.snapshot() == before

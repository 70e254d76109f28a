"""--scale. The expected pixels come from numpy, in floating point."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from art import BLUE, GREEN, RED, hoop, load, noise, on_canvas, save, save_all, snapshot, solid
from atlas import Atlas
from scaling import scaled


def assert_near(found, wanted):
    assert found.shape == wanted.shape
    error = np.abs(found - wanted)
    assert error[..., 3].max() < 0.51 and error[found[..., 3] > 0].max(initial=0) < 0.6


def some_sprites(seed, count=12):
    draw = random.Random(seed).randint
    return {
        f"s{i}": on_canvas(
            hoop(draw(3, 30), draw(3, 30), i), draw(39, 42), draw(39, 42), draw(0, 9), draw(0, 9)
        )
        for i in range(count)
    } | {"full": noise(33, 17), "dot": solid(1, 1), "blank": solid(5, 5, (0, 0, 0, 0))}


def project(**keys):
    Path("inlay.json").write_text(json.dumps({"input": "in", **keys}))


def outputs():
    return sorted(path.name for path in Path().glob("atlas*"))


@pytest.mark.parametrize("flags", [[], ["--no-trim"], ["--rotate", "--max-size", 64]])
def test_each_variant_is_the_untrimmed_sprite_mixed_in_linear_light(inlay, flags):
    sprites = save_all("in", some_sprites(1))
    inlay("pack", "in", "--scale", "0.5,1,0.25,0.7", *flags)
    Atlas().assert_holds(sprites)
    for scale in [0.5, 0.25, 0.7]:
        atlas = Atlas(f"atlas@{scale}x")
        atlas.assert_spacing()
        assert atlas.data[0]["meta"]["scale"] == str(scale)
        for name, pixels in sprites.items():
            assert_near(atlas.rebuild(name), scaled(pixels, scale))


def test_scale_one_is_the_plain_atlas_whatever_the_threads(inlay):
    save_all("in", some_sprites(2))
    inlay("pack", "in", "-o", "plain/")
    for jobs in [1, 5]:
        inlay("pack", "in", "-o", f"{jobs}/", "--scale", "2,1,0.5,1", "--jobs", jobs)
    assert snapshot("1") == snapshot("5") and snapshot("plain").items() < snapshot("1").items()


def test_a_moving_dot_keeps_its_place_and_its_colour(inlay):
    save_all("in", {f"run_{x}": on_canvas(solid(4, 4), 33, 31, 4 + x, 9) for x in range(6)})
    inlay("pack", "in", "--scale", "0.5,0.25,2,1.5", "--pivot", "C")
    for scale in [0.5, 0.25, 2, 1.5]:
        atlas = Atlas(f"atlas@{scale}x")
        assert len(atlas.animations["run"]) == 6
        for x in range(6):
            pixels, frame = atlas.rebuild(f"run_{x}"), atlas.frames[f"run_{x}"]
            weights = pixels[..., 3].sum(0)
            centre = np.average(np.arange(len(weights)) + 0.5, weights=weights)
            assert (centre - frame["pivot"]["x"] * len(weights)) / scale == pytest.approx(x - 10.5, abs=0.05)
            assert (pixels[pixels[..., 3] > 0][:, :3] == RED[:3]).all()


def test_a_rule_chooses_nearest(inlay):
    sprites = save_all("in", {"pixel": on_canvas(noise(5, 3), 9, 9, 1, 2), "soft": noise(4, 4)})
    project(scale=3, rules=[{"match": "pixel", "scale-filter": "nearest"}])
    inlay("pack")
    atlas = Atlas("atlas@3x")
    assert np.array_equal(atlas.rebuild("pixel"), sprites["pixel"].repeat(3, 0).repeat(3, 1))
    assert len(np.unique(atlas.rebuild("soft").reshape(-1, 4), axis=0)) > 16


def test_logic_data_follows(inlay):
    save_all("in", {"a": solid(20, 12), "thin": solid(3, 3)})
    logic = {"points": {"hand": [5, 3]}, "boxes": {"hit": [2, 4, 6, 1]}, "slice": [4, 2, 6, 0]}
    project(scale=[0.5, 2], rules=[{"match": "a", **logic}, {"match": "thin", "slice": 1}])
    inlay("pack")
    half, double = Atlas("atlas@0.5x").frames, Atlas("atlas@2x").frames
    assert half["a"]["points"] == {"hand": {"x": 2.5, "y": 1.5}}
    assert double["a"]["boxes"] == {"hit": {"x": 4, "y": 8, "w": 12, "h": 2}}
    assert half["a"]["scale9Borders"] == {"x": 2, "y": 1, "w": 5, "h": 5}
    assert half["thin"]["scale9Borders"]["w"] == 1


def test_formats_declare_the_scale(inlay):
    save("in/a.png", solid(8, 6))
    inlay("pack", "in", "--scale", "1,2", "--format", "pixi,spine,css,unity")
    assert json.loads(Path("atlas@2x.json").read_text())["meta"]["scale"] == "2"
    assert "\nscale:2\n" in Path("atlas@2x.atlas").read_text()
    assert "spritePixelsToUnits: 200\n" in Path("atlas@2x.png.meta").read_text()
    css = Path("atlas@2x.css").read_text()
    assert ".atlas-a {" in css and "width: 8px; height: 6px" in css and " 0 0 / 8px 6px no-repeat" in css


@pytest.mark.svg
def test_svg_is_drawn_again(inlay):
    Path("a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4">'
        '<rect x="0.25" y="0.5" width="2" height="1" fill="red"/></svg>'
    )
    inlay("pack", "a.svg", "--scale", "1,4,8")
    Atlas("atlas@4x").assert_holds({"a": on_canvas(solid(8, 4), 16, 16, 1, 2)})
    Atlas("atlas@8x").assert_holds({"a": on_canvas(solid(16, 8), 32, 32, 2, 4)})


def test_files_drawn_by_hand_are_paired_by_name(inlay):
    sprites = {"icon1": solid(4, 4), "icon11": solid(6, 6), "icon1@2x": noise(8, 8), "lone@2x": solid(2, 2)}
    save_all("in", sprites | {"icon11@2x": solid(12, 12, BLUE)})
    inlay("pack", "in", "--scale", "1,2,1.5")
    Atlas().assert_holds({name: sprites[name] for name in ["icon1", "icon11", "lone@2x"]})
    wanted = {"icon1": noise(8, 8), "icon11": solid(12, 12, BLUE), "lone@2x": solid(4, 4)}
    Atlas("atlas@2x").assert_holds(wanted)
    assert_near(Atlas("atlas@1.5x").rebuild("icon1"), scaled(noise(8, 8), 0.75))
    for flags in [[], ["--scale", 1, "--no-hand-drawn"]]:
        assert inlay.json("pack", "in", *flags)["data"]["sprites"] == 5
    save("in/icon1@2x.png", noise(12, 8))
    said = inlay("pack", "in", "--scale", "1,2", status=4).stderr
    assert "icon1@2x.png" in said and "must be 8x8" in said


def test_a_sheet_drawn_by_hand_is_cut_at_its_scale(inlay):
    save_all("in", {"run": noise(8, 4), "run@2x": noise(16, 8)})
    inlay("pack", "in", "--grid", 4, "--scale", 2)
    Atlas("atlas@2x").assert_holds({"run_0": noise(16, 8)[:, :8], "run_1": noise(16, 8)[:, 8:]})


@pytest.mark.parametrize(
    "flags", [[], ["--rotate", "--max-size", 128], ["--extrude", 1, "--border", 1], ["--pot"], ["--mipmaps"]]
)
def test_a_shared_layout_has_the_same_uvs(inlay, flags):
    sprites = save_all("in", some_sprites(3) | {"same": noise(33, 17)})
    scales = [0.5, 0.25] if "--pot" in flags else [0.5, 0.75]
    inlay("pack", "in", "--scale", f"{scales[0]},1,{scales[1]}", "--share-layout", *flags)
    full = Atlas()
    full.assert_holds(sprites)
    assert full.block("same") == full.block("full")
    for scale in scales:
        atlas = Atlas(f"atlas@{scale}x")
        atlas.assert_spacing(**({"extrude": 1, "border": 1} if "--extrude" in flags else {}))
        assert atlas.sizes == [(w * scale, h * scale) for w, h in full.sizes]
        for name, pixels in sprites.items():
            assert_near(atlas.rebuild(name), scaled(pixels, scale))
            for key in ["frame", "spriteSourceSize"]:
                assert all(atlas.frames[name][key][at] == full.frames[name][key][at] * scale for at in "xy")


def test_a_shared_layout_of_a_fixed_size_takes_its_scales_in_any_order(inlay):
    save_all("in", some_sprites(3))
    words = ["pack", "in", "--share-layout", "--size", 256, "--scale"]
    inlay(*words, "1,0.75")
    before = {name: Path(name).read_bytes() for name in outputs()}
    inlay(*words, "0.75,1")
    assert Atlas("atlas@0.75x").sizes == [(192, 192)]
    assert {name: Path(name).read_bytes() for name in outputs()} == before


def test_a_shared_layout_merges_only_what_is_equal_at_every_scale(inlay):
    save_all("in", {"a": solid(8, 8), "b": solid(8, 8), "b@0.5x": solid(4, 4, GREEN)})
    inlay("pack", "in", "--scale", "1,0.5", "--share-layout")
    Atlas("atlas@0.5x").assert_holds({"a": solid(4, 4), "b": solid(4, 4, GREEN)})


@pytest.mark.parametrize("flags", [[], ["--share-layout"]])
def test_every_variant_keeps_its_layout(inlay, flags):
    sprites = save_all("in", some_sprites(4))
    words = ["pack", "in", "--scale", "0.5,1", "--keep-layout", *flags]
    inlay(*words)
    before = [Atlas(), Atlas("atlas@0.5x")]
    save("in/new.png", noise(21, 35))
    assert "warning" not in inlay(*words).stderr
    for old, new in zip(before, [Atlas(), Atlas("atlas@0.5x")], strict=True):
        new.assert_spacing()
        assert all(old.block(name) == new.block(name) for name in sprites)


def test_the_cache_the_depfile_and_the_summary_hold_every_variant(inlay):
    save_all("in", {"a": noise(8, 8), "a@2x": solid(16, 16)})
    project(scale=[1, 2, 0.5], depfile="deps")
    inlay("pack")
    made = snapshot()
    Path("atlas@0.5x.png").unlink()
    data = inlay.json("pack")["data"]
    assert data["atlases"][0]["cached"] and snapshot() == made
    assert (data["sprites"], data["written"], sorted(data["files"])) == (1, 1, outputs())
    assert [(one["scale"], one["pages"][0]["w"]) for one in data["atlases"][0]["variants"]] == [
        (1, 8),
        (2, 16),
        (0.5, 4),
    ]
    targets, inputs = Path("deps").read_text().split(":", 1)
    assert sorted(targets.split()) == outputs() and "in/a@2x.png" in inputs
    save("in/a@2x.png", solid(16, 16, BLUE))
    inlay("pack")
    assert np.array_equal(load("atlas@2x.png"), solid(16, 16, BLUE))


def test_a_dropped_scale_is_removed_unless_it_was_made_alone(inlay):
    save_all("in", {"a": noise(8, 8), "b": noise(8, 8, 1)})
    save("atlas@4x.png", solid(2, 2))
    inlay("pack", "in", "--scale", 3)
    inlay("pack", "in", "--scale", "1,2,0.5", "--max-size", 16)
    assert "atlas@2x-1.png" in outputs()
    inlay("pack", "in", "--scale", "2,1")
    kept = [f"atlas{at}.{kind}" for at in ["", "@2x", "@3x"] for kind in ["json", "png"]]
    assert outputs() == [*kept, "atlas@4x.png"]


def test_outputs_among_the_inputs_are_not_packed(inlay):
    save("a.png", noise(8, 8))
    inlay("pack", ".", "--scale", "1,2")
    made = snapshot()
    assert inlay("pack", ".", "--scale", "1,2").stderr == "" and snapshot() == made


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--scale", "1,0"], 2, "from 0.01 to 16"),
        (["--scale", "half"], 2, '"half"'),
        (["--scale", "1,0.33", "--share-layout"], 2, "simple ratios"),
        (["--scale", "1,0.75", "--share-layout", "--pot"], 2, "doubles or halves"),
        (["--scale", "1,4", "--max-size", 16], 4, "at scale 4, "),
    ],
)
def test_a_failure_at_any_scale_writes_nothing(inlay, flags, status, words):
    save("in/a.png", noise(8, 8))
    assert words in inlay("pack", "in", *flags, status=status).stderr and outputs() == []


def test_spine_is_told_a_fraction(inlay):
    save("art/a.png", solid(8, 8))
    inlay("pack", "art", "--scale", 0.25, "--format", "spine")
    assert "\nscale:0.25\n" in Path("atlas@0.25x.atlas").read_text()


def test_a_scale_past_the_limit_on_pictures_is_refused(inlay):
    save("in/long.png", solid(3000, 1))
    assert '"long" is 48000x16' in inlay("pack", "in", "--scale", 16, status=4).stderr
    assert (
        '"long" would be 48000x16' in inlay("pack", "in", "--scale", 16, "--shape", "dice", status=4).stderr
    )


def test_a_drawn_cell_without_a_plain_one_is_left_out(inlay):
    save_all("in", {"sheet": noise(4, 4), "sheet@2x": noise(16, 8)})
    assert 'meant for a sprite "sheet_1"' in inlay("pack", "in", "--scale", 2, "--grid", 4).stderr
    Atlas("atlas@2x").assert_holds({"sheet_0": noise(16, 8)[:, :8]})

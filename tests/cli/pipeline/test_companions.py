"""Normal, emissive and mask pages."""

import json
from pathlib import Path

import numpy as np
import pytest
from art import hoop, load, noise, on_canvas, save, save_all, snapshot, solid
from atlas import Atlas

FLAT = (128, 128, 255, 255)
NORMALS = ["--normal-suffix", "_n"]


def opaque(w, h, seed=0):
    return noise(w, h, seed) | np.array([0, 0, 0, 255], np.uint8)


def companion(base="atlas", key="normalMap"):
    """The atlas's frames, on the pages of its companion."""
    atlas = Atlas(base)
    atlas.pages = [load(data["meta"][key]) for data in atlas.data]
    assert [page.shape[1::-1] for page in atlas.pages] == atlas.sizes
    return atlas


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--rotate", "--max-size", 40, "--extrude", 1],
        ["--premultiply", "--hash-names"],
        ["--texture", "png8"],
    ],
)
def test_companions_are_trimmed_and_placed_by_the_colour(inlay, flags):
    boxes = {f"s{i}": (5 + 4 * i, 30 - 3 * i) for i in range(7)}
    for i, (name, size) in enumerate(boxes.items()):
        color = on_canvas(noise(*size, i), 40, 40, 3, 2)
        save_all("in", {name: color, f"{name}_n": noise(40, 40, i), f"{name}-glow": opaque(40, 40, 9 + i)})
    inlay("pack", "in", *NORMALS, "--emissive-suffix=-glow", *flags)
    normals, glow = companion(), companion(key="emissiveMap")
    assert set(normals.frames) == set(boxes)
    assert any(frame["rotated"] for frame in normals.frames.values()) == ("--rotate" in flags)
    for i, (name, (w, h)) in enumerate(boxes.items()):
        for atlas, pixels in [(normals, noise(40, 40, i)), (glow, opaque(40, 40, 9 + i))]:
            assert np.array_equal(atlas.rebuild(name), on_canvas(pixels[2 : 2 + h, 3 : 3 + w], 40, 40, 3, 2))


def test_a_missing_one_is_neutral_and_only_full_matches_merge(inlay):
    save_all("in", dict.fromkeys("abcd", solid(4, 4)) | {"arrow_n": noise(3, 3)})
    save_all("in", {"a_n": opaque(4, 4), "b_n": opaque(4, 4), "c_n": on_canvas(opaque(2, 2), 4, 4, 0, 0)})
    assert "arrow_n.png" in inlay("pack", "in", *NORMALS, "--mask-suffix", "_m").stderr
    atlas = companion()
    assert atlas.block("a") == atlas.block("b") and len({atlas.block(name) for name in "acd"}) == 3
    assert (atlas.rebuild("d") == FLAT).all() and (atlas.rebuild("c")[2:] == FLAT).all()
    assert "arrow_n" in atlas.frames and not load("atlas_m.png").any()


def test_a_kept_layout_parts_sprites_whose_normals_come_to_differ(inlay):
    save_all("in", {"a": solid(4, 4), "b": solid(4, 4), "a_n": opaque(4, 4), "b_n": opaque(4, 4)})
    inlay("pack", "in", *NORMALS, "--keep-layout")
    save("in/b_n.png", opaque(4, 4, 1))
    assert inlay("pack", "in", *NORMALS, "--keep-layout").stderr == ""
    companion().assert_holds({"a": opaque(4, 4), "b": opaque(4, 4, 1)})


@pytest.mark.parametrize("flags", [[], ["--share-layout"]])
def test_scaled_normals_are_unit_vectors_and_ignore_what_is_not_seen(inlay, flags):
    slopes, mask = solid(8, 8, (0, 0, 0, 255)), solid(8, 8, (0, 0, 0, 255))
    slopes[2:7, 2:6:2], slopes[2:7, 3:6:2] = (218, 128, 218, 255), (128, 218, 218, 255)
    mask[:, ::2] = 255
    save_all("in", {"a": on_canvas(solid(4, 5), 8, 8, 2, 2), "a_n": slopes, "a_m": mask})
    inlay("pack", "in", *NORMALS, "--mask-suffix", "_m", "--scale", "1,0.5", *flags)
    wanted = np.array([1, 1, 2]) / 6**0.5 * 127.5 + 127.5
    assert np.abs(companion("atlas@0.5x").around("a", 0) - [*wanted, 255]).max() < 1
    assert (companion("atlas@0.5x", "maskMap").around("a", 0) == (128, 128, 128, 255)).all()


@pytest.mark.parametrize("name", ["a_n@2x", "a@2x_n"])
def test_normals_may_be_drawn_by_hand_for_a_scale(inlay, name):
    save_all("in", {"a": solid(4, 4), "a_n": opaque(4, 4), name: opaque(8, 8)})
    inlay("pack", "in", *NORMALS, "--scale", "1,2")
    companion().assert_holds({"a": opaque(4, 4)})
    companion("atlas@2x").assert_holds({"a": opaque(8, 8)})


def test_sheets_and_nine_patches_have_companions(inlay):
    save_all("in", {"run": noise(8, 4), "run_n": opaque(8, 4)})
    patch = on_canvas(noise(4, 4), 6, 6, 1, 1)
    patch[0, 2] = patch[2, 0] = (0, 0, 0, 255)
    save_all("in", {"panel.9": patch, "panel_n": opaque(4, 4)})
    Path("inlay.json").write_text('{"input": "in", "rules": [{"match": "run", "grid": 4}]}')
    inlay("pack", *NORMALS)
    companion().assert_holds(
        {"run_0": opaque(8, 4)[:, :4], "run_1": opaque(8, 4)[:, 4:], "panel": opaque(4, 4)}
    )


def test_filtering_meets_no_black_around_normals(inlay):
    save_all("in", {"a": hoop(9, 9), "a_n": solid(9, 9, (218, 128, 218, 255))})
    inlay("pack", "in", *NORMALS, "--border", 1)
    assert (load("atlas_n.png")[..., :3] == (218, 128, 218)).all()


def test_mip_levels_of_normals_are_not_mixed_as_light(inlay):
    stripes = solid(8, 8, (28, 128, 200, 255))
    stripes[:, ::2, 0] = 228
    save_all("in", {"a": solid(8, 8), "a_n": stripes})
    inlay("pack", "in", *NORMALS, "--texture", "ktx2", "--pixel-format", "rgba8", "--mip-levels", 2)
    file = Path("atlas_n.ktx2").read_bytes()
    at = int.from_bytes(file[104:112], "little")
    assert tuple(file[at : at + 4]) == (128, 128, 200, 255)


def test_phaser_is_told_and_the_cache_and_the_sweep_know_the_pages(inlay):
    save_all("in", {"a": noise(8, 8), "b": noise(8, 8, 1), "a_n": opaque(8, 8)})
    words = ["pack", "in", "--format", "phaser", "--max-size", 8, "--cache", ".inlay-cache"]
    inlay(*words, *NORMALS)
    textures = json.loads(Path("atlas.json").read_text())["textures"]
    assert [texture["normalMap"] for texture in textures] == ["atlas_n.png", "atlas_n-1.png"]
    made = snapshot()
    Path("atlas_n-1.png").unlink()
    atlas = inlay.json(*words, *NORMALS)["data"]["atlases"][0]
    assert atlas["cached"] and snapshot() == made
    assert [variant.get("companion") for variant in atlas["variants"]] == [None, "normal"]
    inlay(*words)
    assert not list(Path().glob("atlas_n*"))


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ([], 4, "must be 8x8"),
        (["--mask-suffix", "_n"], 2, "another companion"),
        (["--mask-suffix", "/m"], 2, "slash"),
    ],
)
def test_faults_are_named(inlay, flags, status, words):
    save_all("in", {"a": noise(8, 8), "a_n": opaque(8, 9)})
    assert words in inlay("pack", "in", *NORMALS, *flags, status=status).stderr
    assert not list(Path().glob("atlas*"))


def test_check_sees_a_changed_normal_map(inlay):
    save_all("in", {"a": noise(8, 8), "a_n": opaque(8, 8)})
    words = ["in", *NORMALS, "--scale", "1,0.5"]
    inlay("pack", *words)
    inlay("check", *words)
    save("in/a_n.png", opaque(8, 8, 1))
    result = inlay("check", *words, status=None)
    assert result.returncode != 0 and "atlas@0.5x_n.png" in result.stdout + result.stderr


def test_a_budget_counts_companions_with_their_colour(inlay):
    save_all("art", {"a": opaque(10, 10), "a_n": opaque(10, 10, 1)})
    words = ["pack", "art", "--normal-suffix", "_n", "--scale", "1,0.5", "--cache", "cache", "--budget"]
    for _ in range(2):
        inlay(*words, "pages=1,gpu=800")
        assert inlay(*words, "gpu=799", status=1).stderr.count("over the budget") == 1


def test_an_excluded_sprite_takes_its_other_files_along(inlay):
    sides = {"a": 4, "b": 4, "b_n": 4, "b@2x": 8, "b_n@2x": 8, "lone_n": 4}
    save_all("in", {name: opaque(side, side) for name, side in sides.items()})
    inlay("pack", "in", *NORMALS, "--scale", "1,2", "--exclude", "b", "--exclude", "lone")
    assert set(Atlas().frames) == {"a", "lone_n"}


@pytest.mark.parametrize(("name", "pattern"), [("b.bmp", "b"), ("b.tga", "sub/b"), ("b.svg", "[b]")])
def test_so_does_one_of_another_file_type(inlay, name, pattern):
    sides = {"a": 4, "b_n": 4, "sub/b_n": 4, "sub/b@2x": 8, "sub/b_n@2x": 8, "sub/c_n": 4}
    save_all("in", {name: opaque(side, side) for name, side in sides.items()})
    for unread in (name, "c.txt"):
        Path("in/sub", unread).write_text("never read")
    inlay("pack", "in", *NORMALS, "--scale", "1,2", "--exclude", pattern, "--exclude", "c")
    assert set(Atlas().frames) == {"a", "b_n", "sub/c_n"}


@pytest.mark.parametrize("pattern", ["*.psd", "hero.psd"])
def test_excluding_a_working_file_keeps_what_was_exported_from_it(inlay, pattern):
    save_all("in", {"hero@2x": opaque(8, 8)})
    Path("in/hero.psd").write_text("never read")
    inlay("pack", "in", "--scale", "1,2", "--exclude", pattern)
    assert set(Atlas().frames) == {"hero@2x"}


@pytest.mark.parametrize("flags", ["--rotate", "--format phaser", "--format aseprite", "--format pixi"])
def test_diff_sees_companions(inlay, flags):
    def pack(folder, *more):
        inlay("pack", "in", *flags.split(), *more, "-o", f"{folder}/{name}")

    def diff(old, new, status=1):
        data = json.loads(
            inlay("diff", f"{old}/{name}.json", f"{new}/{name}.json", "--json", status=status).stdout
        )
        return [(found["kind"], found["message"]) for found in data["data"]["findings"]]

    name = "a#b"
    save_all("in", {"a": opaque(6, 9), "b": opaque(9, 6, 1)})
    pack("plain")
    save("in/a_n.png", normals := opaque(6, 9, 2))
    pack("old", *NORMALS)
    normals[1, 1, 0] ^= 1
    save("in/a_n.png", normals)
    pack("new", *NORMALS)
    assert diff("old", "new") == [("repainted", 'the normal map of "a" differs in 1 pixel')]
    assert diff("plain", "new") == [("added", "its normal maps are new")]
    Path(f"new/{name}_n.png").unlink()
    assert diff("old", "new", 0) == []


@pytest.mark.parametrize("flags", [[], ["--keep-extension", "--replace", "^a=a?"], ["--max-size", 12]])
def test_unpack_gives_companions_back(inlay, flags):
    made = {"a": opaque(6, 9), "a_n": opaque(6, 9, 1), "a-glow": opaque(6, 9, 2), "b": opaque(9, 6, 3)}
    save_all("in", made)
    inlay("pack", "in", *NORMALS, "--emissive-suffix=-glow", *flags)
    files = sorted(Path().glob("atlas*.json"))
    inlay("unpack", *files, "-o", "out")
    unpacked = {
        path.stem.replace("a_", "a", "--replace" in flags): load(path) for path in Path("out").glob("*.png")
    }
    assert unpacked.keys() == made.keys() and all(np.array_equal(unpacked[n], made[n]) for n in made)
    inlay("pack", "out/inlay.json", "--max-size", 12 if len(files) > 1 else 64)
    inlay("diff", files[0], Path("out/packed", files[0]), "--allow", "moved")
    assert Path("out/packed", f"atlas-glow{files[0].stem[5:]}.png").exists()


def test_unpack_takes_no_sprite_for_a_companion(inlay):
    save_all("in", {"a": opaque(4, 4), "a_n": opaque(4, 4, 1), "b": opaque(4, 4, 2)})
    inlay("pack", "in", *NORMALS)
    Path("atlas.json").write_text(Path("atlas.json").read_text().replace('"b"', '"a_n"'))
    inlay("unpack", "atlas.json", "-o", "out")
    inlay("pack", "out/inlay.json")
    inlay("diff", "atlas.json", "out/packed/atlas.json", "--allow", "moved")


def test_the_report_shows_companions_and_blames_only_the_colour(inlay):
    save_all("in", {"a": hoop(20, 20), "a_n": opaque(20, 20)})
    inlay("pack", "in", *NORMALS, "--report", "r.html")
    report = Path("r.html").read_text()
    assert report.count("<image ") == 2 and "atlas_n.png" in report and report.count("Largest wasters") == 1

"""Polygons and dice with a kept layout, companions, a shared layout and mip levels."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from art import hoop, load, noise, on_canvas, save, save_all, snapshot, solid
from atlas import Atlas, plain
from ktx import ktx_levels
from meshes import as_mesh, assert_filters_like_plain, draw_mesh

LOCK = Path("atlas.lock")
FLAT = (128, 128, 255, 255)
MIPS = ["--mipmaps", "--mip-levels", 3, "--texture", "ktx2", "--pixel-format", "rgba8"]

both_shapes = pytest.mark.parametrize("shape", ["dice", "polygon"])


def wedge(w, h, seed=0):
    ys, xs = np.mgrid[:h, :w]
    pixels = noise(w, h, seed) * (xs * (h - 1) <= ys * (w - 1))[..., None]
    return np.ascontiguousarray(np.rot90(pixels, 2 * seed))


def wedges(count, first=0):
    """They suit both shapes."""
    return {f"wedge{i}x": wedge(90 + 3 * i, 81 + i, i) for i in range(first, first + count)}


def face(mouth):
    pixels = noise(96, 128)
    pixels[70:82, 40:60] = noise(20, 12, mouth + 1)
    return pixels


def keep(inlay, shape, *options):
    said = inlay("pack", "art", "--shape", shape, "--keep-layout", *options).stderr
    return Atlas(), said


def places(atlas, names=None):
    return {
        name: (atlas.block(name), frame.get("vertices"), frame.get("verticesUV"))
        for name, frame in atlas.frames.items()
        if names is None or name in names
    }


def meshes(atlas):
    return {name for name, frame in atlas.frames.items() if "vertices" in frame}


def with_rules(*rules):
    Path("inlay.json").write_text(json.dumps({"input": "art", "rules": rules}))


@both_shapes
@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--rotate", "--extrude", 1, "--padding", 3],
        ["--max-size", 220],
        ["--layout", "shelf"],
        [*MIPS, "--mip-levels", 2, "--no-bleed"],
    ],
)
def test_untouched_pieces_stay_and_a_repeat_changes_nothing(inlay, shape, options):
    sprites = save_all("art", wedges(8) | {"block": noise(20, 9)})
    before, _ = keep(inlay, shape, *options)
    assert LOCK.read_text().startswith("inlay-lock 2\n") and len(meshes(before)) == 8
    for changed, removed in [({}, []), (wedges(3, 8), []), ({"wedge1x": hoop(99, 120)}, ["wedge0x"])]:
        for name in removed:
            del sprites[name]
            Path(f"art/{name}.png").unlink()
        untouched = sprites.keys() - changed
        sprites |= save_all("art", changed)
        after, said = keep(inlay, shape, *options)
        after.assert_holds(sprites)
        assert places(after, untouched) == places(before, untouched) and "move," not in said
        assert changed.keys() - {"wedge1x"} <= meshes(after)
        files = snapshot()
        before, _ = keep(inlay, shape, *options)
        assert snapshot() == files


@both_shapes
def test_the_first_kept_layout_is_the_usual_one_and_lasts(inlay, shape):
    save_all("art", wedges(8))
    inlay("pack", "art", "--shape", shape, "--rotate")
    usual = snapshot()
    for _ in range(2):
        keep(inlay, shape, "--rotate")
        assert snapshot() == usual | {LOCK.name: LOCK.read_bytes()}


def test_kept_dice_get_the_same_palette_each_time(inlay):
    save_all("art", {f"big{i}x": wedge(400, 380 + i, i) for i in range(5)})
    keep(inlay, "dice", "--texture", "png8", "--effort", "fast")
    save("art/a.png", wedge(150, 150))
    keep(inlay, "dice", "--texture", "png8", "--effort", "fast")
    files = snapshot()
    keep(inlay, "dice", "--texture", "png8", "--effort", "fast")
    assert snapshot() == files


@both_shapes
def test_new_pieces_show_no_neighbour_when_filtered(inlay, shape):
    save_all("art", wedges(5))
    keep(inlay, shape, "--border", 1)
    save_all("art", {f"small{i}x": wedge(40 + i, 44, i) for i in range(8)})
    assert_filters_like_plain(keep(inlay, shape, "--border", 1)[0], plain(inlay, "--border", 1))


@both_shapes
def test_a_recoloured_sprite_stays(inlay, shape):
    sprites = save_all("art", wedges(6))
    before, _ = keep(inlay, shape)
    sprites["wedge2x"][..., :3] ^= 85
    save_all("art", sprites)
    after, _ = keep(inlay, shape)
    after.assert_holds(sprites)
    assert places(after) == places(before)


def test_a_new_outline_takes_a_hollow(inlay):
    cup = noise(100, 100)
    cup[:90, 10:-10] = 0
    sprites = save_all("art", {"cup": cup})
    keep(inlay, "polygon")
    sprites |= save_all("art", {"block": noise(70, 70)})
    atlas, _ = keep(inlay, "polygon")
    atlas.assert_holds(sprites)
    assert atlas.sizes == [(100, 100)]


def test_a_twin_that_must_be_a_rectangle_moves_no_outline(inlay):
    sprites = save_all("art", wedges(6))
    with_rules({"match": "panel", "slice": [2, 2, 2, 2]})
    inlay("pack", "--shape", "polygon", "--keep-layout")
    before = Atlas()
    sprites |= save_all("art", {"panel": sprites["wedge3x"]})
    inlay("pack", "--shape", "polygon", "--keep-layout")
    Atlas().assert_holds(sprites)
    assert places(Atlas(), before.frames) == places(before)


def test_a_new_frame_uses_the_dice_that_are_there(inlay):
    sprites = save_all("art", {f"face_{i}": face(i) for i in range(4)})
    before, _ = keep(inlay, "dice")
    sprites |= save_all("art", {"face_4": face(4)})
    after, _ = keep(inlay, "dice")
    after.assert_holds(sprites)
    assert after.area - before.area < 96 * 128 / 2


def test_repainting_a_shared_die_leaves_it_to_the_others(inlay):
    sprites = save_all("art", {f"face_{i}": face(i) for i in range(4)})
    before, _ = keep(inlay, "dice")
    sprites["face_0"][5, 5] = (1, 2, 3, 255)
    save_all("art", sprites)
    after, said = keep(inlay, "dice")
    after.assert_holds(sprites)
    others = sprites.keys() - {"face_0"}
    assert places(after, others) == places(before, others) and "warning" not in said
    old, new = (np.array(atlas.frames["face_0"]["verticesUV"]) for atlas in (before, after))
    assert (old != new).any(axis=1).sum() == 4


def test_a_sprite_that_must_stay_upright_takes_no_turned_die(inlay):
    sprites = save_all("art", wedges(6))
    with_rules({"match": "copy*", "rotate": False})
    flags = ["--shape", "dice", "--keep-layout", "--rotate"]
    inlay("pack", *flags)
    before = Atlas()
    assert re.search(r"\dt\b", LOCK.read_text())
    sprites |= save_all("art", {f"copy_of_{name}": pixels for name, pixels in sprites.items()})
    inlay("pack", *flags)
    Atlas().assert_holds(sprites)
    assert places(Atlas(), before.frames) == places(before)
    assert not re.search(r'^"copy.*\dt\b', LOCK.read_text(), re.MULTILINE)


@both_shapes
def test_a_group_that_outgrows_its_page_moves_whole(inlay, shape):
    sprites = save_all(
        "art", {f"{name}{i}x": wedge(90, 90, i + 4 * ord(name)) for name in "ab" for i in range(3)}
    )
    with_rules({"match": "a*", "group": "a"}, {"match": "b*", "group": "b"})
    flags = ["--shape", shape, "--keep-layout", "--max-size", 220]
    inlay("pack", *flags)
    before = Atlas()
    sprites |= save_all("art", {"a3x": noise(120, 120)})
    assert len(before.pages) == 1 and "3 untouched sprites had to move" in inlay("pack", *flags).stderr
    after = Atlas()
    after.assert_holds(sprites)
    assert {after.page_of[name] for name in sprites if name[0] == "a"} == {1}
    assert places(after, ["b0x", "b1x", "b2x"]) == places(before, ["b0x", "b1x", "b2x"])


@both_shapes
def test_a_full_page_says_to_repack(inlay, shape):
    save_all("art", wedges(4))
    flags = ["--shape", shape, "--keep-layout", "--max-size", 190, "--max-pages", 1]
    inlay("pack", "art", *flags)
    save("art/large.png", noise(170, 170))
    assert re.search('no room for "large".*--repack', inlay("pack", "art", *flags, status=4).stderr)


@both_shapes
def test_repacking_closes_the_holes(inlay, shape):
    sprites = save_all("art", wedges(12))
    full, _ = keep(inlay, shape)
    outermost = {
        max(sprites, key=lambda name: np.max(full.frames[name]["verticesUV"], 0)[axis]) for axis in (0, 1)
    }
    for name in sprites.keys() - outermost:
        del sprites[name]
        Path(f"art/{name}.png").unlink()
    kept, said = keep(inlay, shape)
    repacked, _ = keep(inlay, shape, "--repack")
    repacked.assert_holds(sprites)
    assert "--repack makes one" in said and repacked.area < 0.85 * kept.area
    assert places(keep(inlay, shape)[0]) == places(repacked)


@both_shapes
def test_a_lock_of_rectangles_keeps_its_places_under_a_shape(inlay, shape):
    sprites = save_all("art", wedges(6))
    before, _ = keep(inlay, "rect", "--padding", 3)
    assert LOCK.read_text().startswith("inlay-lock 1\n")
    after, said = keep(inlay, shape, "--padding", 3)
    after.assert_holds(sprites)
    assert all(after.block(name) == before.block(name) for name in sprites) and "warning" not in said
    assert "--repack makes one" in said and bool(meshes(after)) == (shape == "polygon")
    assert keep(inlay, shape, "--padding", 3, "--repack")[0].area < before.area


@pytest.mark.parametrize("shapes", ["dice rect", "dice polygon", "polygon rect", "polygon dice"])
def test_pieces_that_no_longer_fit_move_with_a_warning(inlay, shapes):
    sprites = save_all("art", wedges(6))
    for shape in shapes.split():
        atlas, said = keep(inlay, shape)
        atlas.assert_holds(sprites)
    assert "had to move" in said and bool(meshes(atlas)) == (shape != "rect")
    assert LOCK.read_text().startswith("inlay-lock 1\n") == (shape == "rect")


@both_shapes
def test_a_merge_conflict_needs_no_editing(inlay, shape):
    sprites = save_all("art", wedges(5))
    before, _ = keep(inlay, shape)
    ours = LOCK.read_text()
    save("art/wedge2x.png", wedge(120, 70))
    keep(inlay, shape)
    LOCK.write_text(f"<<<<<<< theirs\n{LOCK.read_text()}=======\n{ours}>>>>>>> ours\n")
    save_all("art", sprites)
    after, said = keep(inlay, shape)
    assert places(after) == places(before) and "warning" not in said and LOCK.read_text() == ours


@both_shapes
def test_a_damaged_lock_never_gives_a_wrong_atlas(inlay, shape):
    sprites = save_all("art", wedges(4) | {f"face_{i}": face(i) for i in range(2)})
    keep(inlay, shape, "--rotate")
    head, *lines = LOCK.read_text().splitlines(keepends=True)
    chance = random.Random(1)

    def nudge(number):
        return str(max(int(number[0]) + (chance.random() < 0.04) * chance.choice([-9, -1, 1, 30]), 0))

    for _ in range(8):
        LOCK.write_text(head + re.sub(r"(?<=[ ,@])\d+(?=[ ,@t\n])", nudge, "".join(lines)))
        keep(inlay, shape, "--rotate")[0].assert_holds(sprites)


def drawn(atlas, page, name):
    return draw_mesh(page, atlas.frames[name]).astype(np.uint8)


@both_shapes
def test_pieces_merge_only_if_their_companions_are_equal(inlay, shape):
    color = wedge(100, 100)
    normals = {name: noise(100, 100, seed) | np.uint8([0, 0, 0, 255]) for name, seed in [("a", 1), ("b", 2)]}
    normals = {name: np.where(color[..., 3:] > 0, own, np.uint8(FLAT)) for name, own in normals.items()}
    normals["c"] = normals["a"]
    save_all("art", dict.fromkeys(normals, color) | {f"{name}_n": own for name, own in normals.items()})
    inlay("pack", "art", "--shape", shape, "--normal-suffix", "_n")
    atlas, visible = Atlas(), color[..., 3] > 0
    assert meshes(atlas) == {"a", "b", "c"}, "a flat background holds no shape open"
    assert places(atlas)["a"] == places(atlas)["c"] != places(atlas)["b"]
    for name, own in normals.items():
        assert np.array_equal(drawn(atlas, load("atlas_n.png"), name)[visible], own[visible])


@both_shapes
@pytest.mark.parametrize("plane", ["emissive", "mask"])
def test_a_mesh_holds_what_only_a_companion_shows(inlay, shape, plane):
    glow = on_canvas(noise(10, 10), 120, 120, 70, 30)
    save_all("art", {"a": wedge(120, 120), "a_x": glow})
    inlay("pack", "art", "--shape", shape, f"--{plane}-suffix", "_x")
    assert np.array_equal(drawn(Atlas(), load("atlas_x.png"), "a"), glow)


@both_shapes
@pytest.mark.parametrize("scales", [[1, 0.5], [0.5, 2, 1], [1, 0.75]])
@pytest.mark.parametrize("options", [[], ["--rotate", "--extrude", 1, "--padding", 3]])
def test_a_shared_layout_has_one_mesh_for_every_scale(inlay, shape, scales, options):
    """Sizes that are off the grid end a mesh at the edge of each scale's own source."""
    sprites = save_all("art", {f"even{i}x": wedge(200, 160, i) for i in range(2)} | {"odd": wedge(181, 163)})
    flags = ["--scale", ",".join(map(str, scales)), "--share-layout", "--border", 1]
    inlay("pack", "art", "--shape", shape, *flags, *options)
    inlay("pack", "art", "-o", "plain", *flags, *options[1:])
    found = []
    for scale in scales:
        suffix = f"@{scale}x" if scale != 1 else ""
        atlas = Atlas(f"atlas{suffix}")
        assert meshes(atlas) == set(sprites)
        assert_filters_like_plain(atlas, Atlas(f"plain{suffix}"))
        for frame in atlas.frames.values():
            assert (np.max(frame["vertices"], axis=0) <= list(frame["sourceSize"].values())).all()
        frame = atlas.frames["even1x"]
        found.append(np.divide([*frame["vertices"], *frame["verticesUV"], *atlas.sizes], scale).tolist())
    assert all(own == found[0] for own in found)


def draw_smallest_level(path, frame):
    levels = ktx_levels(Path(path))
    frame = as_mesh(frame)
    return draw_mesh(levels[2], {**frame, "verticesUV": np.divide(frame["verticesUV"], 4)}, smooth=True)


@pytest.mark.parametrize("options", [["--no-bleed"], ["--bleed"], ["--no-bleed", "--padding", 7]])
def test_an_outline_holds_all_that_the_smallest_level_spreads(inlay, options):
    sprites = save_all("art", wedges(8))
    inlay("pack", "art", "--shape", "polygon", "--border", 4, *MIPS, *options)
    atlas, rectangles = Atlas(), plain(inlay, "--border", 4, *MIPS, *options)
    assert meshes(atlas) == set(sprites) and atlas.area < rectangles.area
    for name in sprites:
        found = draw_smallest_level("atlas.ktx2", atlas.frames[name])
        assert np.abs(found - draw_smallest_level("plain.ktx2", rectangles.frames[name])).max() < 0.01, name


def test_bleeding_fills_every_texel_that_an_outline_samples(inlay):
    colors = {f"w{i}x": (20 * i + 9, 200, 255 - 20 * i, 255) for i in range(8)}
    shapes = {name: wedge(90 + i, 83, i)[..., 3:] > 0 for i, name in enumerate(colors)}
    save_all("art", {name: solid(*shapes[name].shape[1::-1], colors[name]) * shapes[name] for name in colors})
    inlay("pack", "art", "--shape", "polygon", "--bleed", "--rotate", "--extrude", 1, *MIPS)
    level = ktx_levels(Path("atlas.ktx2"))[2] | np.uint8([0, 0, 0, 255])
    for name, frame in Atlas().frames.items():
        found = draw_mesh(level, {**frame, "verticesUV": np.divide(frame["verticesUV"], 4)}, smooth=True)
        assert np.abs(found[found[..., 3] > 0] - colors[name]).max() < 1.01, name

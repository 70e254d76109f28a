"""A mask is four numbers, and keeps them where its alpha is 0."""

import numpy as np
import pytest
from art import CLEAR, load, noise, save, save_all, solid
from atlas import Atlas, load_page
from PIL import Image
from psd_file import Layer, write_psd

NUMBERS = (255, 200, 40, 0)


def masks(inlay, *flags, page="atlas_m.png", data="atlas"):
    assert "warning" not in inlay("pack", "art", "--mask-suffix", "_m", *flags).stderr
    atlas = Atlas(data)
    atlas.pages = [load_page(inlay.folder / page)]
    return {name: atlas.rebuild(name) for name in atlas.frames}


def hidden(w, h, seed=0):
    pixels = noise(w, h, seed)
    pixels[::2, :, 3] = 0
    return pixels


@pytest.mark.parametrize(
    ("flags", "page"),
    [
        ([], "atlas_m.png"),
        (["--bleed"], "atlas_m.png"),
        (["--premultiply"], "atlas_m.png"),
        (["--effort", "best"], "atlas_m.png"),
        (["--texture", "png8"], "atlas_m.png"),
        (["--texture", "webp", "--quality", "50"], "atlas_m.webp"),
        (["--texture", "ktx2", "--pixel-format", "rgba8"], "atlas_m.ktx2"),
        (["--color-key", "#ffc828", "--extrude", "1", "--cache", "store"], "atlas_m.png"),
    ],
)
@pytest.mark.parametrize(
    "mask", [solid(8, 8, NUMBERS), solid(8, 8, (9, 9, 9, 0)), hidden(8, 8)], ids=["flat", "grey", "noise"]
)
def test_whatever_the_page(inlay, mask, flags, page):
    save_all("art", {"w": solid(8, 8), "w_m": mask, "keyed": solid(1, 1, (*NUMBERS[:3], 255))})
    assert np.array_equal(masks(inlay, *flags, page=page)["w"], mask)


@pytest.mark.parametrize("name", ["w_m.tga", "w_m.tif", "w_m.webp", "palette.png", "keyed.png"])
def test_whatever_the_file(inlay, name):
    save("art/w.png", solid(4, 4))
    image = Image.fromarray(solid(4, 4, NUMBERS))
    if name == "palette.png":
        image.convert("RGB").quantize().save("art/w_m.png", transparency=0)
    elif name == "keyed.png":
        image.convert("RGB").save("art/w_m.png", transparency=NUMBERS[:3])
    else:
        image.save(f"art/{name}", lossless=True, exact=True)
    assert (masks(inlay)["w"] == NUMBERS).all()


def test_an_extra_channel_is_the_fourth_number(inlay):
    save_all("art", {"a": solid(2, 1), "b": solid(2, 1)})
    numbers = np.uint8([[NUMBERS, (10, 20, 30, 40)]])
    write_psd("art/a_m.psd", [Layer("art", solid(2, 1))], numbers, {1006: b"\5Alpha"}, sign=1)
    Image.frombytes("RGBX", (2, 1), numbers.tobytes()).save("art/b_m.tif")
    found = masks(inlay)
    assert np.array_equal(found["a"], numbers) and np.array_equal(found["b"], numbers)


def test_the_paper_under_a_photoshop_picture_is_no_number(inlay):
    save("art/a.png", solid(2, 1))
    write_psd("art/a_m.psd", [Layer("art", solid(1, 1))], np.uint8([[(9, 8, 7, 255), (255, 255, 255, 0)]]))
    assert masks(inlay)["a"].tolist() == [[[9, 8, 7, 255], [0, 0, 0, 0]]]


@pytest.mark.parametrize("scale", ["0.5", "2"])
def test_in_scaling(inlay, scale):
    save_all("art", {"w": solid(2, 2), "w_m": np.uint8([[NUMBERS, (255, 100, 40, 0)]] * 2)})
    mask = masks(inlay, "--scale", scale, page=f"atlas@{scale}x_m.png", data=f"atlas@{scale}x")["w"]
    assert tuple(mask.mean((0, 1))) == (255, 150, 40, 0)


def test_sprites_whose_masks_differ_only_there_do_not_merge(inlay):
    save_all(
        "art", {"a": solid(4, 4), "a_m": solid(4, 4, NUMBERS), "b": solid(4, 4), "b_m": solid(4, 4, CLEAR)}
    )
    found = masks(inlay)
    assert (found["a"] == NUMBERS).all() and not found["b"].any()


def test_in_sheets_and_animations(inlay):
    sheet, mask = solid(12, 4), hidden(12, 4)
    sheet[:, 8:] = 0
    save_all("art", {"s": sheet, "s_m": mask})
    found = masks(inlay, "--grid", "4")
    assert np.array_equal(np.hstack(list(found.values())), mask[:, :8])
    for name, make in (("s", noise), ("s_m", hidden)):
        first, second = (Image.fromarray(make(4, 4, i)) for i in range(2))
        first.save(f"art/{name}.png", save_all=True, append_images=[second])
    assert np.array_equal(masks(inlay)["s_1"], hidden(4, 4, 1))


def test_check_diff_and_unpack_see_them(inlay):
    save_all("art", {"w": solid(4, 4), "w_m": solid(4, 4, NUMBERS)})
    masks(inlay)
    inlay("unpack", "atlas.json", "-o", "back")
    assert (load(next(inlay.folder.glob("back/**/w_m.png"))) == NUMBERS).all()
    save("art/w_m.png", solid(4, 4, (1, 2, 3, 0)))
    inlay("check", "art", "--mask-suffix", "_m", status=1)
    inlay("pack", "art", "--mask-suffix", "_m", "-o", "next/atlas")
    assert "mask" in inlay("diff", "atlas.json", "next/atlas.json", status=None).stdout


def test_a_mask_is_cut_at_the_islands_of_its_colour(inlay):
    sheet, mask = solid(12, 4), hidden(12, 4)
    sheet[:, 3:7] = 0
    save_all("art", {"s": sheet, "s_m": mask})
    found = masks(inlay, "--islands")
    assert np.array_equal(found["s_0"], mask[:, :3]) and np.array_equal(found["s_1"], mask[:, 7:])

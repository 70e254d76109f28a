"""What changes a Photoshop picture is drawn, or refused by name."""

import struct

import numpy as np
import pytest
from art import BLUE, CLEAR, RED, solid
from atlas import Atlas
from psd_file import Layer, Mask, artboard, write_psd

SHAPE = {b"SoCo": bytes(4), b"vmsk": bytes(8)}
VECTOR = {b"vmsk": bytes(8)}
WHITE, GREY = (255, 255, 255, 255), (100, 100, 100, 255)
SAVED_BY_PHOTOSHOP = {1057: struct.pack(">IB", 1, 1)}


def red(**settings):
    return Layer("art", solid(2, 1), **settings)


def drawn(inlay, *layers, status=0):
    """The row of pixels that the layers give together; or the refusal."""
    write_psd("a.psd", [*layers, Layer("guide", solid(2, 1, BLUE))], solid(2, 1, BLUE))
    said = inlay("pack", "a.psd", "--exclude-layers", "guide", status=status).stderr
    return said if status else [tuple(pixel) for pixel in Atlas().rebuild("a")[0]]


def faint(alpha):
    return (255, 0, 0, alpha)


MASKED = {
    "painted": (red(masks=[Mask([[255, 0]])]), [RED, CLEAR]),
    "off": (red(masks=[Mask([[255, 0]], is_off=True)]), [RED, RED]),
    "beyond its area": (red(masks=[Mask([[0]], outside=255)]), [CLEAR, RED]),
    "vector": (red(masks=[Mask([[0, 255]], is_vector=True)], blocks=VECTOR), [CLEAR, RED]),
    "painted on a shape": (
        red(masks=[Mask([[255, 255]], is_vector=True), Mask([[255, 0]])], blocks=SHAPE),
        [RED, CLEAR],
    ),
    "both, which the first holds": (
        red(masks=[Mask([[128, 0]], is_vector=True), Mask([[128, 255]])], blocks=VECTOR),
        [faint(128), CLEAR],
    ),
    "density": (red(masks=[Mask([[255, 0]])], mask_parameters=bytes([1, 200])), [RED, faint(55)]),
    "vector density": (
        red(masks=[Mask([[255, 0]], is_vector=True)], mask_parameters=bytes([4, 55]), blocks=VECTOR),
        [RED, faint(200)],
    ),
    "on a group": (Layer("group", children=[red()], mode=b"pass", masks=[Mask([[255, 0]])]), [RED, CLEAR]),
    "artboard": (Layer("board", children=[red()], mode=b"pass", blocks=artboard(1, 1)), [RED, CLEAR]),
    "fill opacity": (red(blocks={b"iOpa": bytes([51, 0, 0, 0])}), [faint(51)] * 2),
}


@pytest.mark.parametrize(("layer", "pixels"), MASKED.values(), ids=MASKED)
def test_masks_and_artboards_hide_pixels(inlay, layer, pixels):
    assert drawn(inlay, layer) == pixels
    inlay("pack", "a.psd", "--split-layers", "art", "--exclude-layers", "guide")
    (name,) = (atlas := Atlas()).frames
    assert [tuple(pixel) for pixel in atlas.rebuild(name)[0]] == pixels


def test_an_artboards_background_is_a_layer(inlay):
    board = Layer("board", children=[Layer("art", solid(1, 1))], blocks=artboard(2, 1, background=1))
    assert drawn(inlay, board) == [RED, WHITE]
    inlay("pack", "a.psd", "--exclude-layers", "{guide,artboard background}")
    assert [tuple(pixel) for pixel in Atlas().rebuild("a")[0]] == [RED, CLEAR]


def test_a_masked_group_passes_its_blend_modes_through(inlay):
    group = Layer("group", children=[red(mode=b"mul ")], mode=b"pass", masks=[Mask([[255, 51]])])
    assert drawn(inlay, Layer("back", solid(2, 1, GREY)), group) == [(100, 0, 0, 255), (100, 80, 80, 255)]


@pytest.mark.parametrize(
    ("mode", "color"),
    [
        (b"vLit", (232, 0, 61)),
        (b"lLit", (245, 0, 45)),
        (b"pLit", (145, 80, 100)),
        (b"hMix", (255, 0, 0)),
        (b"dkCl", (200, 40, 100)),
        (b"lgCl", (100, 100, 100)),
    ],
)
def test_blend_modes_that_aseprite_lacks(inlay, mode, color):
    top = Layer("art", solid(2, 1, (200, 40, 100, 255)), mode=mode)
    assert (
        np.abs(np.subtract(drawn(inlay, Layer("back", solid(2, 1, GREY)), top)[0], (*color, 255))).max() <= 4
    )


REFUSED = {
    "feather": red(masks=[Mask([[255, 0]])], mask_parameters=b"\2" + struct.pack(">d", 2)),
    "two masks with a density": red(
        masks=[Mask([[9, 0]], is_vector=True), Mask([[9, 9]])], mask_parameters=bytes([1, 9]), blocks=VECTOR
    ),
    "outline has a density": red(
        masks=[Mask([[255, 0]], is_vector=True)], mask_parameters=bytes([4, 9]), blocks=SHAPE
    ),
    "channels left out": red(blocks={b"brst": bytes(4)}),
    "Dissolve": red(mode=b"diss"),
    "fill opacity": red(mode=b"lddg", blocks={b"iOpa": bytes([51, 0, 0, 0])}),
    "Transparency Shapes Layer": red(mode=b"diff", blocks={b"tsly": bytes(4)}),
    "layer effects": red(blocks={b"lrFX": bytes(4)}),
    "effects": Layer(
        "art", children=[Layer("inner", solid(2, 1))], blocks={b"lfxs": b"masterFXSwitchbool\1enabbool\1"}
    ),
    "Blend Clipped Layers": red(clipped=True),
}


@pytest.mark.parametrize(("words", "layer"), REFUSED.items(), ids=REFUSED)
def test_what_cannot_be_drawn_is_named(inlay, words, layer):
    said = drawn(inlay, Layer("base", solid(2, 1), mode=b"mul ", blocks={b"clbl": bytes(4)}), layer, status=4)
    assert words in said and '"art"' in said


def test_layers_that_do_not_add_up_to_the_merged_picture_get_a_warning(inlay):
    layers = [Layer("back", solid(2, 1, BLUE)), red(opacity=128)]
    for merged, warns in (((128, 0, 127, 255), False), ((188, 0, 187, 255), True)):  # the second mixes light
        write_psd("a.psd", layers, solid(2, 1, merged), SAVED_BY_PHOTOSHOP)
        assert ("do not add up" in inlay("pack", "a.psd", "--split-layers", "*").stderr) == warns


def test_a_fourth_channel_is_transparency_unless_it_is_a_named_selection(inlay):
    for resources, alpha in (({}, 0), ({1006: b"\5Alpha"}, 255)):
        inlay("pack", write_psd("a.psd", [red()], np.uint8([[RED, CLEAR]]), resources, sign=1))
        assert Atlas().rebuild("a")[0, 1, 3] == alpha

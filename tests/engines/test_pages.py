"""Each engine draws each kind of page that inlay agrees to write for it, following only its recipe."""

import re
import shutil
from collections.abc import Callable
from typing import NamedTuple

import draw_love
import draw_tiled
import draw_web
import numpy as np
import page_cases
import pytest
from draw_c import LIBRARIES
from draw_godot import GODOT3, GODOT4, Godot
from oracle.needs import NEEDS, draws
from page_cases import Case


class Engine(NamedTuple):
    data_format: str
    draw: Callable
    is_smooth: bool = True  # unless told otherwise
    has_mipmaps: bool = True
    knows_scale: bool = False


ENGINES = {
    "godot4-opengl": Engine("godot", GODOT4.import_and_draw),
    "godot4-vulkan": Engine("godot", Godot(4, "mobile").import_and_draw),
    "godot3": Engine("godot3", GODOT3.import_and_draw),
    "love": Engine("love", draw_love.draw),
    "raylib": Engine("raylib", LIBRARIES["raylib"].draw, is_smooth=False),
    "sdl2": Engine("sdl", LIBRARIES["sdl2"].draw, is_smooth=False, has_mipmaps=False),
    "sdl3": Engine("sdl", LIBRARIES["sdl3"].draw, has_mipmaps=False),
    "tiled": Engine("tiled", draw_tiled.draw, has_mipmaps=False),
    "pixi": Engine("pixi", draw_web.pixi, knows_scale=True),
    "phaser3": Engine("phaser", draw_web.phaser3),
    "phaser4": Engine("phaser", draw_web.phaser4),
    "css": Engine("css", draw_web.css, has_mipmaps=False, knows_scale=True),
}


@pytest.fixture(scope="module", params=ENGINES)
def drawn(request, tmp_path_factory):
    """The engine, its picture of each case, and those of the PNG colour types."""
    engine, folder = ENGINES[request.param], tmp_path_factory.mktemp(request.param)
    failures = request.session.testsfailed
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        cases = page_cases.pack_accepted(engine.data_format, engine.is_smooth)
        views = {case: case.view(engine.knows_scale) for case in cases}
        pictures = engine.draw(views | page_cases.pack_png_types(engine.data_format))
    by_type = {name: pictures.pop(name) for name in page_cases.PNG_TYPES}
    yield engine, pictures, by_type
    if request.session.testsfailed == failures:
        shutil.rmtree(folder)


def test_all_that_the_manual_lists_is_drawn(drawn):
    engine, pictures, _ = drawn
    listed = [
        case
        for case in page_cases.CASES
        if draws(engine.data_format, case.texture, case.pixel_format)
        and not re.search("premultiply|176x", case.extra)
    ]
    assert [str(case) for case in listed if case not in pictures] == []
    assert any("--premultiply" in case.extra for case in pictures) == bool(
        NEEDS[engine.data_format]["Premultiplied"]
    )


def test_colours_alpha_and_places(drawn):
    wrong = {}
    for case, picture in drawn[1].items():
        error = page_cases.flag_error(picture, case)
        # Lossy pages blur the flag's edges, but less than an error of one pixel would move them.
        is_right = error.max() <= 2 if case.is_exact else (error > 12).sum() < 200 and (error > 70).sum() < 12
        if not is_right:
            wrong[str(case)] = (error.max(), (error > 12).sum(), (error > 70).sum())
    assert wrong == {}


def test_every_png_colour_type(drawn):
    assert [name for name, picture in drawn[2].items() if page_cases.png_type_error(picture, name) > 2] == []


def test_an_error_of_one_pixel_would_be_seen(drawn):
    for axis in (0, 1):
        moved = np.roll(drawn[1][Case("png")], 1, axis)
        assert (page_cases.flag_error(moved, Case("png")) > 70).sum() >= 12


def test_white_on_white_shows_no_rim(drawn):
    darkest = {case: page_cases.darkest_rim(picture) for case, picture in drawn[1].items()}
    wrong = [case for case in darkest if darkest[case] < (252 if case.is_exact else 235)]
    assert {str(case): darkest[case] for case in wrong if "--no-bleed" not in case.extra} == {}


def test_without_bleeding_a_rim_shows_where_the_table_says_so(drawn):
    engine, pictures, _ = drawn
    for case in (case for case in pictures if "--no-bleed" in case.extra):
        is_straight = NEEDS[engine.data_format]["Alpha"] == "straight" or case.texture == "dds"
        assert (page_cases.darkest_rim(pictures[case]) < 220) == is_straight, case


def test_mip_levels_are_used(drawn):
    engine, pictures, _ = drawn
    if not engine.has_mipmaps:
        pytest.skip("this engine has no mip levels")
    means = {case: page_cases.mean_of_lines(picture) for case, picture in pictures.items()}
    # A quarter is black: 191 if the engine mixes sRGB values, and 225 in linear light.
    if engine.data_format == "phaser":  # as its recipe says
        del means[Case("png", extra="--filter nearest --mipmaps")]
    assert {
        str(case): mean for case, mean in means.items() if "--mipmaps" in case.extra and not 180 < mean < 235
    } == {}
    assert means[Case("png")] > 250


def test_the_filter_is_used(drawn):
    engine, pictures, _ = drawn
    counts = {
        case: page_cases.colors_in_large_flag(pictures[case]) for case in pictures if case.texture == "png"
    }
    for case, count in counts.items():
        if case.scale == 1:
            assert (count == 4) == ("nearest" in case.extra and bool(NEEDS[engine.data_format]["Filter"])), (
                case
            )

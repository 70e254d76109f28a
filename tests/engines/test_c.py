"""SDL 2, SDL 3 and raylib draw the C header with the recipes' code, and with the headers in integrations/."""

from pathlib import Path

import numpy as np
import pytest
import scene
from desktop import nudge, run
from draw_c import LIBRARIES
from views import View, posed


@pytest.mark.parametrize("name", LIBRARIES)
def test_draws_about_pivots_and_shows_an_error_of_one_pixel(inlay, name):
    library = LIBRARIES[name]
    for folder in (".", "spoiled"):
        scene.pack(folder, library.data_format, "--filter", "nearest", rotate=True)
    nudge("spoiled/atlas.h", r'{"pole", (?:\d+, ){5}1, ')
    nudge("spoiled/atlas.h", r'{"gem", \d+, ')
    plain, turned = scene.expected(), scene.in_each_cell(scene.expected(), scene.clockwise)
    wanted = {
        "plain": (View("atlas", posed(scene.PLACES)), plain),
        "turned": (View("atlas", posed(scene.PLACES, 90)), turned),
        "helper": (View("atlas", posed(scene.PLACES, 90), by_helper=True), turned),
        "mirrored": (
            View("atlas", posed(scene.PLACES, 0, -1), by_helper=True),
            scene.in_each_cell(plain, np.fliplr),
        ),
        "spoiled": (View("spoiled/atlas", posed(scene.PLACES)), plain),
    }
    drawn = library.draw({key: view for key, (view, _) in wanted.items()})
    wrong = {key: scene.wrong_sprites(drawn[key], picture) for key, (_, picture) in wanted.items()}
    assert wrong == dict.fromkeys(wanted, []) | {"spoiled": ["gem", "pole"]}


def test_the_header_is_also_cpp(inlay):
    scene.pack(".", "c", "--outline", "8", "--pivot", "0.33,0.71")
    Path("main.cpp").write_text(
        '#include "atlas.h"\nint main() { return !atlas_sprites[1].logic->outlines; }'
    )
    run(
        "g++",
        "-std=c++11",
        "-Wall",
        "-Wextra",
        "-Wconversion",
        "-pedantic",
        "-Werror",
        "main.cpp",
        "-o",
        "main",
    )
    run("./main")

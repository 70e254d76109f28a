"""KTX2 pages, loaded by three.js and sampled by WebGL in Chromium."""

from pathlib import Path

import browser
import numpy as np
import pytest
from art import BLUE, RED, on_canvas, save_all, solid
from program import ROOT

IMPORTS = '<script type="importmap">{"imports": {"three": "./three/build/three.module.js"}}</script>'


@pytest.fixture(scope="module")
def visit():
    with browser.start() as opened:
        yield opened


@pytest.mark.parametrize("pixel_format", ["rgba8", "bc1", "bc3", "bc7", "astc-6x6"])
def test_each_level_is_drawn(inlay, visit, pixel_format):
    sprite = on_canvas(solid(24, 24, RED), 48, 48, 0, 0)
    sprite[24:, 24:] = BLUE
    save_all("art", {"a": sprite})
    inlay("pack", "art", "--texture", "ktx2", "--pixel-format", pixel_format, "--mipmaps")
    Path("three").symlink_to(ROOT / "node_modules/three")
    levels = visit("ktx2", html=IMPORTS)
    assert len(levels) == 3
    for step, level in zip([1, 2, 4], levels, strict=True):
        drawn = np.reshape(level["pixels"], (level["height"], level["width"], 4))[: 48 // step, : 48 // step]
        error = np.abs(drawn - sprite[::step, ::step])
        assert error[..., 3].max() <= 2 and error[drawn[..., 3] > 2].max() <= 4

"""Real sprites, judged by a checker that we did not write."""

import subprocess
import sys

import pytest

SMALL_SETS = ["pixel-tiles", "space-shooter", "ui-kit", "painted", "platformer"]


@pytest.mark.parametrize("name", SMALL_SETS)
@pytest.mark.parametrize("flags", [[], ["--rotate", "--max-size", "1024", "--format", "json-array"]])
def test_every_sprite_is_rebuilt_exactly(inlay, test_data, name, flags):
    sprites = test_data / "corpus/sprites" / name
    inlay("pack", sprites, "-o", "out/", *flags)
    command = [sys.executable, test_data / "tools/check_atlas.py", sprites, "out"]
    checked = subprocess.run(
        [*command, "--max-size", "1024" if flags else "4096"], capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr

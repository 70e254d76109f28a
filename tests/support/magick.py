"""Pictures as ImageMagick reads them."""

import io
import shutil
import subprocess

import pytest
from art import load

needs_magick = pytest.mark.skipif(not shutil.which("convert"), reason="ImageMagick is not installed")
PNG_START = b"\x89PNG\r\n"


def magick_frames(source, *options, gif=False):
    # A GIF needs its whole screen. For a file with no alpha, ImageMagick may write unset memory unless told.
    alpha = ["-background", "none", "-coalesce"] if gif else ["-alpha", "set"]
    words = ["convert", source, *alpha, *options, "png32:-"]
    made = subprocess.run(words, capture_output=True, check=True).stdout
    return [load(io.BytesIO(PNG_START + part)) for part in made.split(PNG_START)[1:]]

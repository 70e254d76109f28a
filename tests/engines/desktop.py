"""Running engines that are programs of their own, and spoiling their data."""

import functools
import os
import re
import subprocess
from pathlib import Path

import pytest
from program import ROOT

UNSTABLE_ROOT = ROOT / "scripts/unstable-root.sh"
CANNOT_RUN = 77


@functools.cache
def build_unstable_root():
    return subprocess.run([UNSTABLE_ROOT], stderr=subprocess.PIPE, encoding="utf-8")


def in_unstable_root():
    """The words that start a command there."""
    built = build_unstable_root()
    if built.returncode == CANNOT_RUN:
        pytest.skip(built.stderr.strip())
    assert built.returncode == 0, built.stderr
    return [
        UNSTABLE_ROOT,
        ".",
        "env",
        "QT_QPA_PLATFORM=offscreen",
        "XDG_RUNTIME_DIR=/tmp",
        "GODOT_SILENCE_ROOT_WARNING=1",
    ]


def run(*command, screen=False, unstable=False):
    """In the current folder, and in Debian unstable if asked. Gives all that it printed."""
    home = Path("home").resolve()
    home.mkdir(mode=0o700, exist_ok=True)
    env = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
    env |= {"HOME": str(home), "XDG_RUNTIME_DIR": str(home), "QT_QPA_PLATFORM": "offscreen"}
    # A script's error can leave an engine waiting, and the limit must be inside xvfb-run for X to end too.
    # X refuses connections while it resets, which it would do whenever an engine closes one to open another.
    xvfb = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset"]
    words = [*(in_unstable_root() if unstable else []), *xvfb * screen, "timeout", "120", *map(str, command)]
    env = None if unstable else env  # the script needs the usual home to find its cache, and sets its own
    result = subprocess.run(words, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    output = result.stdout.decode(errors="replace")
    assert result.returncode == 0, output
    return output


def nudge(path, before):
    """Adds one to the first number in a file that follows the pattern `before`."""
    path = Path(path)
    text, count = re.subn(
        rf"({before})(-?\d+)", lambda found: f"{found[1]}{int(found[2]) + 1}", path.read_text(), count=1
    )
    assert count == 1
    path.write_text(text)

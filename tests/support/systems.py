"""INLAY_SYSTEM says which system the program under test is for."""

import os
import re
import sys

import pytest

SYSTEM = os.environ.get("INLAY_SYSTEM", "posix")


def skip_unless(system):
    if system != SYSTEM:
        pytest.skip(f"only for {system}")


def skip_unless_allowed(path):
    """Wine cannot open a file whose name Windows forbids, or is not Unicode."""
    if re.search(r'[<>:"\\|?*\x00-\x1f\udc80-\udcff]', str(path)):
        skip_unless("posix")
    if sys.platform == "darwin" and re.search(r"[\udc80-\udcff]", str(path)):
        pytest.skip("macOS allows only Unicode in names")

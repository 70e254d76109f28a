"""The check that holds the code to the layers in CONTRIBUTING.md."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "scripts/layers.py"
SOUND = {
    "CONTRIBUTING.md": "| `src/base/` | | |\n| `src/top/` | | base |\n| `cli/` | | base |\n",
    "include/inlay.h": "int inlay_run(void);\n",
    "src/base/base.h": "int first(void);\nint second(void);\n",
    "src/base/first.c": '#include "base/base.h"\n\nint first(void) {\n    return second();\n}\n',
    "src/base/second.c": '#include "base/base.h"\n\nint second(void) {\n    return 0; // first();\n}\n',
    "src/top/top.h": '#include "base/base.h"\n#include "inlay.h"\n',
    "src/top/top.c": '#include "top/top.h"\n\nint inlay_run(void) {\n    return first();\n}\n',
    "cli/main.c": '#include "inlay.h"\n\nint main(void) {\n    return inlay_run();\n}\n',
}


def check(folder, changes):
    for name, text in (SOUND | changes).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return subprocess.run([sys.executable, SCRIPT, folder], capture_output=True, text=True)


def test_sound_code_passes(tmp_path):
    done = check(tmp_path, {})
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("src/base/up.c", '#include "top/top.h"\n', "src/base/up.c: uses src/top/top.h"),
        ("src/base/up.c", SOUND["cli/main.c"], "src/base/up.c: uses src/top/top.c"),
        ("cli/peek.c", '#include "../src/top/top.h"\n', "cli/peek.c: uses src/top/top.h"),
        ("src/base/base.h", '#include "base/base.h"\n', "a circle: src/base/base.h"),
        ("src/base/second.c", SOUND["src/base/second.c"].replace("0; // ", ""), "a circle: src/base/"),
        ("src/new/new.c", "", "src/new/new.c: its folder has no row"),
    ],
)
def test_each_kind_of_fault_is_found(tmp_path, name, text, fault):
    done = check(tmp_path, {name: text})
    assert done.returncode == 1
    assert fault in done.stderr

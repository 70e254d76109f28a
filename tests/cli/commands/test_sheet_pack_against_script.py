"""`inlay sheet-pack` and the original script, given the same folders and words."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from art import CLEAR, load, noise, on_canvas, save, save_all, snapshot, solid
from PIL import Image

STAMP = re.compile(rb'"generated_at": "\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"')
LETTERS = "aAbBzZ019 _-.'éÉİıißẞΣΣσςΟαǅⅣ日Ａ😀𐐀\u0301\u00ad\x7f\t\n\"\\"
SUFFIXES = [".png", ".png", ".png", ".PNG", ".bmp", ".tga", ".tif", ".Tiff", ".webp"]


def take_new_files(before):
    """Gives the files made since a snapshot, and removes them."""
    made = sorted(set(snapshot()) - set(before), reverse=True)
    files = {}
    for path in map(Path, made):
        if path.is_dir():
            path.rmdir()
        else:
            files[path] = load(path) if path.suffix == ".png" else STAMP.sub(b"", path.read_bytes())
            path.unlink()
    return files


def assert_same_but_for_soft_alpha(ours, theirs):
    """The script multiplies every channel by alpha, which is applied here to ours."""
    assert ours.shape == theirs.shape
    alpha = ours[..., 3:].astype(np.uint16)
    assert np.array_equal((ours * alpha + 127) // 255, theirs)


@pytest.fixture
def compare(inlay, test_data):
    def run_both(*words):
        before = snapshot()
        command = [sys.executable, test_data / "reference/sheet-pack.py", *map(str, words)]
        theirs = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
        their_files = take_new_files(before)
        ours = inlay("sheet-pack", *words, status=theirs.returncode)
        our_files = take_new_files(before)
        assert our_files.keys() == their_files.keys()
        for path, content in our_files.items():
            if path.suffix == ".png":
                assert_same_but_for_soft_alpha(content, their_files[path])
            else:
                assert content == their_files[path]
        if our_files:
            assert ours.stdout == theirs.stdout
            assert re.sub(r"(?m)^WARNING: .*\n", "", ours.stderr) == theirs.stderr
        elif theirs.stdout.startswith("{"):
            message = re.compile(r'"message": ".*", "details"')
            assert message.sub("", ours.stdout) == message.sub("", theirs.stdout)
            assert f"ERROR: {json.loads(ours.stdout)['error']['message']}\n" in ours.stderr
        else:
            assert bool(ours.stdout) == bool(theirs.stdout)
            assert ours.stderr.startswith("usage: ") == theirs.stderr.startswith("usage: ")
        return ours

    return run_both


COMMAND_LINES = """
a --pad 2 --po --t --m 9 --j --o z
--pa=3 --padding=2 a --f
a --p 2
-h --p
--trim -- a
a -- --trim
--he --padding x
--padding x -h
--nope a b -h
a -hx
a --padding 007 --max-width 1_0
a --padding _+2_
a --padding ٣
a --padding 1__0
a --max-width 123456789012345678901234567890
a --padding 123456789012345678901234567890 --json
a --padding 1.5 --json
a --padding 0x10
a --padding
a --trim=1
a --version
--json
a a
nope --padding -1 --json
a --padding -0
a --max-width 0 --json
a --out= --json
a --out a"b --json
a --out -x
a --out=-x
a --out -
a --out -.5
./nope//x/ --json
a/p.png --json
.//a/./ --out x.tar.gz
a/../a --out .hid
a --out trail.
a --out v1.2/deep/é😀.v2 --json
a --out ~/q
a --out dir/
a --out link
a --out a/p --json
empty --json
"""


@pytest.mark.parametrize("line", COMMAND_LINES.strip().splitlines())
def test_command_line(compare, line):
    save_all("a", {"p": noise(4, 4), "q": on_canvas(noise(3, 5), 6, 6, 1, 1)})
    Path("empty").mkdir()
    Path("link").symlink_to("real/target.dat")
    compare(*line.replace("_+2_", "\u00a0+2\u3000").split(" "))


@pytest.mark.parametrize(
    ("widths", "flags", "status"),
    [
        ([16382], [], 0),
        ([16383], [], 4),
        ([8191], ["--pot"], 0),
        ([9000, 9000], ["--max-width", 18002], 0),
        ([9000, 9000], ["--max-width", 18003], 4),
    ],
)
def test_size_limit(compare, widths, flags, status):
    save_all("a", {f"s{i}": solid(width, 1) for i, width in enumerate(widths)})
    assert compare("a", "--json", *flags).returncode == status


def save_random_sprite(path, chance):
    w, h = chance.randint(1, 24), chance.randint(1, 24)
    pixels = noise(w, h, chance.randrange(3)) if chance.random() < 0.85 else solid(w, h, CLEAR)
    x, y = chance.randrange(4), chance.randrange(4)
    image = Image.fromarray(on_canvas(pixels, w + x + chance.randrange(3), h + y + chance.randrange(3), x, y))
    kind = Image.registered_extensions()[path.suffix.lower()]
    mode = chance.choice({"BMP": ["RGB"], "PNG": ["RGBA", "RGBA", "LA", "P", "L"]}.get(kind, ["RGBA", "RGB"]))
    image.convert(mode).save(path, kind, lossless=True)


@pytest.mark.parametrize("seed", range(16))
def test_random_folder_and_flags(compare, seed):
    chance = random.Random(seed)
    Path("a").mkdir()
    for name in sorted({"".join(chance.choices(LETTERS, k=chance.randint(1, 4))) for _ in range(60)}):
        if not name.startswith("._"):
            save_random_sprite(Path("a") / (name + chance.choice(SUFFIXES)), chance)
    flags = [["--trim"], ["--pot"], ["--json"], ["--padding", chance.randrange(6)]]
    flags.append(["--max-width", chance.choice([1, 20, 64, 150, 333])])
    chosen = chance.sample(flags, chance.randint(2, 5))
    assert compare("a", *(word for flag in chosen for word in flag)).returncode == 0


def test_order_around_sigma(compare):
    chance = random.Random(1)
    names = {"".join(chance.choices("ΣΣςσΑa.'1ª\u0301\u02b0İ", k=chance.randint(1, 4))) for _ in range(900)}
    first = save("first.png", solid(1, 1))
    Path("a").mkdir()
    for name in names:
        os.link(first, f"a/{name}.png")
    assert compare("a").returncode == 0


def test_the_content_picks_the_decoder(compare):
    save("a/png.bmp", noise(5, 4))
    Image.fromarray(solid(8, 8)).convert("RGB").save("a/jpeg.png", "JPEG")
    Image.fromarray(noise(6, 3)).convert("RGB").save("a/gif.png", "GIF")
    assert compare("a", "--trim").returncode == 0


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("ui-kit", ["--trim", "--padding", 2]),
        ("pixel-tiles", ["--pot", "--max-width", 512, "--padding", 0]),
        ("space-shooter", ["--trim", "--max-width", 1024]),
        ("char-anim-iso", ["--trim"]),
    ],
)
def test_real_sprites(compare, test_data, name, flags):
    source = test_data / "corpus/sprites" / name
    Path("a").mkdir()
    for path in source.rglob("*.png"):
        shutil.copyfile(path, Path("a") / "_".join(path.relative_to(source).parts))
    assert compare("a", *flags).returncode == 0


def test_a_sheet_that_the_script_left_among_the_sources_is_replaced(inlay, test_data):
    save_all("a", {"p": noise(4, 4), "q": noise(3, 5)})
    words = ["a", "--out", "a/atlas", "--force"]
    subprocess.run([sys.executable, test_data / "reference/sheet-pack.py", *words], check=True)
    assert inlay.json("sheet-pack", *words)["data"]["frame_count"] == 2

"""Each stated limit, at its edge and past it, within 1 GB of address space."""

import gzip
import json
import os
import re
import resource
import shlex
import struct
import subprocess
import zlib
from pathlib import Path

import aseprite_file as ase
import pytest
from art import noise, save
from faulty import PATIENCE, PROGRAM

MIB = 1 << 20
CPU_SECONDS = 30  # an input that is not refused would take minutes
LIMITS = {}


def capped(command):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])  # each thread takes address space

    words = [PROGRAM, *shlex.split(command)]
    return subprocess.run(words, preexec_fn=cap, capture_output=True, text=True, timeout=PATIENCE)


def limit(edge, words, at_edge=None):
    """Marks a function that makes input of a given size, and gives a command.

    Past the edge, the refusal has `words`. At the edge the command works; or, where a whole input would be
    too dear, it gets far enough to say `at_edge`.
    """

    def register(make):
        LIMITS[make.__name__] = (make, edge, words, at_edge)

    return register


def write(path, content):
    Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def hollow(path, size, start=b""):
    """It takes no room on the disk."""
    os.truncate(write(path, start), size)
    return path


def png(w, h, rows=None):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    pixels = zlib.compress(bytes((1 + (w + 7) // 8) * (rows or h)))
    head = chunk(b"IHDR" + struct.pack(">2I5B", w, h, 1, 0, 0, 0, 0))
    return write("a.png", b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT" + pixels) + chunk(b"IEND"))


def gif(w, h, count, path="a.gif"):
    frame = b"," + struct.pack("<4HB", 0, 0, 1, 1, 0) + b"\2\2\x44\1\0"
    return write(path, b"GIF89a" + struct.pack("<2H3B", w, h, 128, 0, 0) + bytes(6) + frame * count + b";")


def aseprite(*chunks, frames=1, size=(1, 1)):
    first = [*chunks, ase.cel(0, (0, 0), (1, 1), b"\xff" * 4)]
    body = b"".join(
        struct.pack("<I3H2xI", 16 + sum(map(len, parts)), 0xF1FA, 0, 10, len(parts)) + b"".join(parts)
        for parts in [first, *[[]] * (frames - 1)]
    )
    head = struct.pack("<I5HIH", 128 + len(body), 0xA5E0, frames, *size, 32, 1, 100)
    return write("a.aseprite", head.ljust(128, b"\0") + body)


def project(text="", **keys):
    write("inlay.json", json.dumps({"input": png(1, 1), "cache": False, **keys})[:-1] + text + "}")
    return "pack"


def atlas(frames=1, size=1, **more):
    frame = {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "sourceSize": {"w": size, "h": size}}
    frame["spriteSourceSize"] = frame["frame"]
    content = {"frames": {f"s{n}": frame for n in range(frames)}, "meta": {"image": png(1, 1)}, **more}
    return write("a.json", json.dumps(content))


def opened(path):
    """A command that reads an atlas's data, and then misses the other one."""
    return f"diff {path} absent.json"


OPENED = "absent.json"


@limit(32768, "32768")
def source_side(side):
    return f"pack {png(side, 1)} --scale 0.125"


@limit(16384, "268 million", at_edge="cut short|damaged|out of memory")
def source_pixels(height):
    return f"pack {png(16384, height, rows=1)}"


@limit(9 << 28, "too large|limit", at_edge="out of memory")
def source_bytes(size):
    return f"pack {hollow('a.png', size)}"


@limit(16384, "32768 pixels a side", at_edge="does not fit on a page")
def scaled_side(side):
    return f"pack {png(side, 1)} --shape dice --scale 2 --max-size 16384"


@limit(32768, "32768", at_edge="damaged|cut short")
def cel_side(side):
    return f"pack {aseprite(ase.layer('l'), ase.layer('m'), ase.cel(1, (0, 0), (side, 1), bytes(4)))}"


@limit(16384, "does not fit on a page")
def sprite_on_a_page(side):
    return f"pack {png(side, 1)} --max-size 16384"


@limit(65535, "65535")
def frames_of_a_file(count):
    return f"pack {gif(1, 1, count)} --format typescript"


@limit(256, "65535")
def cells_of_a_sheet(rows):
    return f"pack {png(255, rows + 1)} --grid 1 --format typescript"


@limit(4, "1073 million", at_edge="out of memory")
def pixels_of_all_frames(count):
    return f"pack {gif(16384, 16384, count)}"


@limit(8192, "8192")
def layers(count):
    return f"pack {aseprite(*[ase.layer('l')] * count)}"


@limit(64, "64 deep")
def depth_of_groups(depth):
    groups = [ase.layer("g", ase.GROUP, depth=n) for n in range(depth)]
    return f"pack {aseprite(ase.layer('l'), *groups, ase.layer('inner', depth=depth))}"


@limit(2000, "4000000")
def slices_in_all_frames(frames):
    slices = [ase.slice_keys(f"s{n}", (0, 0, 0, 0, 0)) for n in range(1999)]
    return f"pack {aseprite(ase.layer('l'), *slices, frames=frames)}"


@limit(64 * MIB, "64 MiB", at_edge="SVG")
def unpacked_svg(size):
    text = b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
    return f"pack {write('a.svgz', gzip.compress(text.ljust(size), 1))}"


@limit(16384, "16384")
def page_side(side):
    return f"pack {png(1, 1)} --size {side}x1"


@limit(1000, "1000000 sprites", at_edge="absent")
def sprites_in_folders(links):
    os.mkdir("art"), os.mkdir("some")
    for n in range(1000):
        write(f"some/{n}.png", "")
    for n in range(links):
        os.symlink("../some", f"art/{n}")
    return "pack art absent"


@limit(10000, "10000 links to folders")
def links_to_folders(count):
    os.mkdir("art"), os.mkdir("empty")
    for n in range(count):
        os.symlink("../empty", f"art/{n}")
    return f"pack art {png(1, 1)}"


@limit(64 * MIB, "64 MiB")
def project_bytes(size):
    project()
    write("inlay.json", Path("inlay.json").read_bytes().ljust(size))
    return "pack"


@limit(64, "64")
def project_depth(depth):
    return project(', "rules": [{"match": "a", "data": ' + "[" * (depth - 3) + "]" * (depth - 3) + "}]")


@limit(10000, "10000")
def atlases(count):
    return project(atlases=[{"name": f"n{n}"} for n in range(count)]) + " --atlas n0"


@limit(10**6, "1000000")
def point(x):
    return project(rules=[{"match": "a", "points": {"p": [-x, 0]}}])


@limit(10**6, "1000000")
def box(w):
    return project(rules=[{"match": "a", "boxes": {"b": [0, 0, w, 1]}}])


@limit(10**6, "pivot")
def pivot(x):
    return f"pack {png(1, 1)} --pivot {x}px,0px"


@limit(16, "limit is 16")
def scales(count):
    return f"pack {png(1, 1)} --scale {','.join(str(1 + n / 2) for n in range(count))}"


@limit(16, "16")
def scale(factor):
    return f"pack {png(1, 1)} --scale {factor}"


@limit(1024, "1024")
def outline(vertices):
    return f"pack {save('a.png', noise(4, 4))} --outline {vertices}"


@limit(256 * MIB, "256 MiB", at_edge="atlas.lock|out of memory")
def lock_bytes(size):
    hollow("atlas.lock", size)
    return f"pack {png(1, 1)} --keep-layout"


@limit(256 * MIB, "256 MiB", at_edge="zero byte|out of memory")
def atlas_bytes(size):
    return f"unpack {hollow('a.atlas', size, b'abcd')}"


@limit(256 * MIB, "256 MiB", at_edge="zero byte|out of memory")
def tps_bytes(size):
    return f"init {hollow('a.tps', size, b'abcd')}"


@limit(64, "64", at_edge=OPENED)
def json_depth(depth):
    return opened(atlas(extra=json.loads("[" * (depth - 1) + "]" * (depth - 1))))


@limit(64, "64", at_edge="not an atlas")
def xml_depth(depth):
    return opened(write("a.xml", "<a>" * depth + "</a>" * depth))


@limit(10000, "10000 pages", at_edge=OPENED)
def atlas_pages(count):
    return opened(
        write(
            "a.atlas",
            "".join(f"{png(1, 1) if not n else 'a.png'}\ns{n}\nbounds:0,0,1,1\n\n" for n in range(count)),
        )
    )


@limit(10000, "10000", at_edge=OPENED)
def linked_files(count):
    text = Path(atlas()).read_text()
    for n in range(count):
        link = f'"related_multi_packs": ["{n + 1}.json"], ' * (n + 1 < count)
        write(f"{n}.json", text.replace('"image"', link + '"image"').replace("s0", f"s{n}"))
    return opened("0.json")


@limit(10**6, "1000000 sprites", at_edge=OPENED)
def atlas_sprites(count):
    return opened(
        write("a.atlas", f"{png(1, 1)}\n" + "".join(f"{n}\nbounds:0,0,1,1\n" for n in range(count)))
    )


@limit(16384, "limit", at_edge=OPENED)
def atlas_sprite_side(side):
    return opened(atlas(size=side))


@limit(16, "limit", at_edge=OPENED)
def atlas_pixels(count):
    return opened(atlas(count, size=16384))


@limit(4 * 10**6, "4000000", at_edge=OPENED)
def atlas_steps(count):
    return opened(atlas(animations={"run": ["s0"] * (count - 1)}))


@pytest.mark.parametrize("name", LIMITS)
def test_past_a_limit_the_refusal_names_it(name):
    make, edge, words, _ = LIMITS[name]
    command = make(edge + 1)
    before = sorted(os.listdir())
    result = capped(command)
    assert result.returncode in (2, 4) and re.search(words, result.stderr), result.stderr[:999]
    assert sorted(os.listdir()) == before


@pytest.mark.parametrize("name", LIMITS)
def test_at_a_limit_nothing_is_refused_for_it(name):
    make, edge, words, at_edge = LIMITS[name]
    result = capped(make(edge))
    if at_edge is None or result.returncode == 0:
        assert result.returncode == 0, result.stderr[:999]
    else:
        assert result.returncode > 0 and re.search(at_edge, result.stderr), result.stderr[:999]
        assert not re.search(words, result.stderr)


def test_atlases_share_the_lists_and_rules_of_the_top_level():
    command = project(
        exclude=[f"x{n}" for n in range(10000)],
        prefix="p" * 10**5,
        rules=[{"match": "*", "extrude": 1}] * 2000,
        animations={f"walk{n}": ["*"] for n in range(2000)},
        atlases=[{"name": f"n{n}", "rules": [], "animations": {}} for n in range(10000)],
    )
    result = capped(f"{command} --atlas n0 --prefix p")
    assert result.returncode == 0, result.stderr
    assert json.loads(Path("n0.json").read_bytes())["animations"]["walk1999"] == ["pa"]


def test_the_sprites_of_several_files_count_together():
    os.mkdir("art")
    for n in range(16):
        gif(1, 1, 65535, f"art/{n}.gif")
    assert "limit of 1000000 sprites" in capped("pack art").stderr


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while true do end", "steps"),
        ("local t = {('x'):rep(1 << 20)} for i = 2, 999 do t[i] = t[1] .. i end", "MiB"),
    ],
)
def test_a_script_is_stopped_at_its_caps(body, words):
    result = capped(f"pack {png(1, 1)} --format {write('x.lua', body)}")
    assert result.returncode in (2, 4) and words in result.stderr


def test_a_page_that_memory_cannot_hold_is_refused():
    result = capped(f"pack {png(1, 1)} --size 16384 --texture dds --pixel-format rgba8")
    assert result.returncode == 4 and "out of memory" in result.stderr and os.listdir() == ["a.png"]


def test_a_maze_of_links_is_refused():
    for a in range(14):
        os.makedirs(f"art/{a}")
        for b in range(14):
            os.symlink(f"../{b}", f"art/{a}/{b}")
    result = capped("pack art")
    assert result.returncode == 4 and "links to folders" in result.stderr


def test_an_animation_too_short_for_its_canvas_is_refused_before_that_is_cleared():
    still = Path(png(16384, 16384, rows=1)).read_bytes()
    control = b"acTL" + struct.pack(">2I", 2, 0)
    chunk = struct.pack(">I", 8) + control + struct.pack(">I", zlib.crc32(control))
    write("a.png", still[:33] + chunk + still[33:])
    assert "too little pixel data" in capped("pack a.png").stderr

"""Which files become sprites, under which names, and what is said of bad ones."""

import os
import struct
import zlib
from pathlib import Path

import pytest
from art import noise, save, save_all, snapshot
from atlas import Atlas


def make(*names):
    save_all("art", {name: noise(3, 3, i) for i, name in enumerate(names)})


def packed(inlay, *words):
    inlay("pack", *words)
    return list(Atlas().frames)


def test_names_are_whole_paths_below_the_input(inlay):
    make("sol1", "sol2", "icon_48", "Deep/er/x.y")
    save("single/one.PNG", noise(2, 2))
    assert packed(inlay, "art/", "single/one.PNG") == ["Deep/er/x.y", "icon_48", "one", "sol1", "sol2"]


def test_litter_and_hidden_files_are_not_sprites(inlay):
    make("a", ".hidden", ".git/b")
    for name in ["._a.png", "Thumbs.db", "notes.txt"]:
        Path("art", name).write_bytes(b"\0\5\26\7")
    assert inlay("pack", "art").stderr == ""
    assert list(Atlas().frames) == ["a"]
    assert packed(inlay, "art/a.png", "art/._a.png", "art/Thumbs.db") == ["a"]


def test_bytes_after_the_end_marker_are_ignored(inlay):
    path = save("art/a.png", noise(5, 5))
    path.write_bytes(path.read_bytes() + b"left by an old editor")
    inlay("pack", "art")
    Atlas().assert_holds({"a": noise(5, 5)})


@pytest.mark.parametrize(
    ("pattern", "gone"),
    [
        ("*_old", ["a_old", "ui/b_old"]),
        ("*_old.png", ["a_old", "ui/b_old"]),
        ("wip", ["ui/wip/d", "wip/c"]),
        ("wip/", ["ui/wip/d", "wip/c"]),
        ("wip/*", ["wip/c"]),
        ("ui/**", ["ui/b", "ui/b_old", "ui/wip/d"]),
        ("**/wip/**", ["ui/wip/d", "wip/c"]),
        ("art/ui/b.png", ["ui/b"]),
        ("./ui\\b", ["ui/b"]),
        ("{a,c}", ["a", "wip/c"]),
    ],
)
def test_exclude(inlay, pattern, gone):
    names = ["a", "a_old", "ui/b", "ui/b_old", "ui/wip/d", "wip/c"]
    make(*names)
    assert packed(inlay, "art", "--exclude", pattern) == [name for name in names if name not in gone]


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        (["--keep-extension"], ["hero/run_1.png", "hero/run_2.png"]),
        (["--folders", "drop"], ["run_1", "run_2"]),
        (["--folders", "prefix"], ["art/hero/run_1", "art/hero/run_2"]),
        (["--prefix", "x:"], ["x:hero/run_1", "x:hero/run_2"]),
        (["--replace", "/=-", "--replace", r"_(\d)=_0$1"], ["hero-run_01", "hero-run_02"]),
    ],
)
def test_naming(inlay, flags, names):
    make("hero/run_1", "hero/run_2")
    assert packed(inlay, "art", *flags) == names
    assert list(Atlas().animations.values()) == [names]


@pytest.mark.parametrize("replacement", ["(=x", "nothing", ".*=", "a=$9"])
def test_a_bad_replacement_is_a_usage_error(inlay, replacement):
    make("a")
    assert "replace" in inlay("pack", "art", "--replace", replacement, status=2).stderr


def test_two_files_of_one_name_are_both_named(inlay):
    save("one/a.png", noise(2, 2))
    save("two/a.png", noise(2, 2))
    said = inlay("pack", "one", "two", status=4).stderr
    assert "one/a.png" in said and "two/a.png" in said


def test_one_file_given_twice_is_one_sprite(inlay):
    make("a")
    assert packed(inlay, "art", "./art", "art/a.png") == ["a"]


@pytest.mark.parametrize("pair", [("Hero", "hero"), ("caf\u00e9", "cafe\u0301"), ("\u00c9", "\u00e9")])
def test_lookalike_names_get_a_warning(inlay, pair):
    make(*pair)
    said = inlay("pack", "art").stderr
    assert "warning" in said and all(f"art/{name}.png" in said for name in pair)
    assert set(Atlas().frames) == set(pair)


def test_what_is_skipped_is_mentioned(inlay):
    make("a")
    os.symlink(".", "art/loop")
    os.symlink("nowhere", "art/dangling.png")
    os.mkfifo("art/pipe.png")
    Path("art/photo.avif").write_bytes(b"?")
    said = inlay("pack", "art").stderr
    assert [line.split(": ")[1] for line in said.splitlines()] == [
        "art/dangling.png",
        "art/loop",
        "art/photo.avif",
        "art/pipe.png",
    ]
    assert list(Atlas().frames) == ["a"]
    assert "pipe" in inlay("pack", "art/pipe.png", status=4).stderr


def test_every_unreadable_file_is_reported_in_one_run(inlay):
    make("good")
    inlay("pack", "art")
    faults = {
        "cut short": save("whole.png", noise(30, 30)).read_bytes()[:900],
        "empty": b"",
        "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
        "not an image": b"Dear reader, this is a letter.",
    }
    for i, content in enumerate(faults.values()):
        Path(f"art/bad{i}.png").write_bytes(content)
    before = snapshot()
    error = inlay.json("pack", "art", status=4)["error"]
    assert error["code"] == "BAD_INPUT" and "3 more errors" in error["message"]
    for i, (cause, message) in enumerate(zip(faults, error["details"]["messages"], strict=True)):
        assert message["file"] == f"art/bad{i}.png" and cause in message["message"]
    assert snapshot() == before


@pytest.mark.parametrize("size", [(32769, 1), (20000, 20000)])
def test_a_source_past_the_limits_is_refused(inlay, size):
    content = bytearray(save("art/huge.png", noise(2, 2)).read_bytes())
    content[16:24] = struct.pack(">II", *size)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    Path("art/huge.png").write_bytes(content)
    said = inlay("pack", "art", status=4).stderr
    assert "art/huge.png" in said and "limit" in said


def test_missing_and_empty_inputs(inlay):
    os.mkdir("empty")
    assert "no images" in inlay("pack", "empty", status=4).stderr
    assert inlay.json("pack", "gone", status=3)["error"]["code"] == "NOT_FOUND"
    assert "inlay init" in inlay("pack", status=3).stderr


def test_a_sprite_too_large_for_a_page(inlay):
    save_all("art", {"wide": noise(70, 4), "fine": noise(4, 4), "tall": noise(4, 63)})
    lines = inlay("pack", "art", "--max-size", 64, "--extrude", 1, status=4).stderr.splitlines()
    assert len(lines) == 2 and all("64x64" in line and "--max-size" in line for line in lines)
    assert '"tall" is 4x63, or 6x65' in lines[0] and '"wide" is 70x4' in lines[1]


def test_too_many_pages(inlay):
    save_all("art", {"a": noise(64, 64), "b": noise(64, 64, 1)})
    said = inlay("pack", "art", "--max-size", 64, "--max-pages", 1, status=4).stderr
    assert "2 pages of at most 64x64" in said and "--max-pages is 1" in said
    assert 'no room for "b"' in said and "Raise --max-size" in said


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("art/*.png", {"a", "b[1]"}),
        ("art/b[?].png", {"b[1]"}),
        ("*/s?b/*", {"c", "d"}),
        ("art/**/*.png", {"a", "b[1]", "c", "d"}),
    ],
)
def test_wildcards_that_no_shell_expanded(inlay, pattern, names):
    paths = ["a", "b[1]", ".hidden", "sub/c", "sub/deep/d"]
    save_all("art", {name: noise(3, 3, seed) for seed, name in enumerate(paths)})
    inlay("pack", pattern)
    assert set(Atlas().frames) == names
    assert "art/*.gif: no such file" in inlay("pack", "art/*.gif", status=3).stderr

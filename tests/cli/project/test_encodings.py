"""Text is UTF-8, or UTF-16 with its mark. Anything else is refused at its place, and nothing is written."""

import os
import shutil
from pathlib import Path

import pytest
from art import noise, save, snapshot
from atlas import Atlas

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
PROJECT = '{\n  "input": "art",\n  "prefix": "герой_"\n}\n'
LUA = 'return {\n  extension = ".txt",\n  write = function() return "é" end,\n}\n'


@pytest.fixture(autouse=True)
def sprites(inlay):
    save("art/héro.png", noise(4, 4))


def assert_refused(inlay, words, name, line):
    before = snapshot(".")
    said = inlay(*words, status=4).stderr
    assert f"{name}:{line}:" in said and "save as UTF-8" in said
    assert snapshot(".") == before


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (PROJECT.encode("cp1251"), 3),
        (PROJECT.encode("shift_jis"), 3),
        (PROJECT.replace("\n", "\r").encode("cp1251"), 3),
        (b"\xef\xbb\xbf" + PROJECT.encode("cp1251"), 3),
        (PROJECT.encode("utf-16-le"), 1),
        (PROJECT.encode("utf-16-be"), 1),
        (PROJECT.encode("utf-32"), 1),
        (PROJECT.encode("utf-16")[:-1], 4),
        (PROJECT.replace("г", "\ud800").encode("utf-16", "surrogatepass"), 3),
    ],
    ids=["1251", "sjis", "cr", "false mark", "le", "be", "32", "half a unit", "half a pair"],
)
def test_a_project(inlay, content, line):
    Path("inlay.json").write_bytes(content)
    assert_refused(inlay, ["pack"], "inlay.json", line)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_marked_text_is_read_whole(inlay, encoding):
    Path("inlay.json").write_bytes(f"\ufeff{PROJECT}".replace("_", "🙂").encode(encoding))
    inlay("pack")
    assert list(Atlas().frames) == ["герой🙂héro"]


def resave(name):
    """Saves a file as Windows-1252, and gives the first line that this changes."""
    text = Path(name).read_text("utf-8")
    Path(name).write_bytes(text.encode("cp1252"))
    return text[: text.index("é")].count("\n") + 1


@pytest.mark.parametrize("name", ["hash.json", "new.atlas", "starling.xml"])
def test_an_atlas(inlay, name):
    shutil.copy(SAMPLES / name, name)
    line = resave(name)
    assert_refused(inlay, ["unpack", name], name, line)
    assert_refused(inlay, ["pack", name], name, line)


def test_escaped_bytes_in_a_defold_name(inlay):
    text = (SAMPLES / "defold.tpinfo").read_text("utf-8")
    Path("a.tpinfo").write_text(text.replace("\\303\\251", "\\351"))
    assert_refused(inlay, ["unpack", "a.tpinfo"], "a.tpinfo", text[: text.index("\\303")].count("\n") + 1)


def test_a_texturepacker_project(inlay):
    Path("a.tps").write_text('<?xml version="1.0"?>\n<data>é</data>', "utf-8")
    assert_refused(inlay, ["init", "a.tps"], "a.tps", resave("a.tps"))


def test_an_exporter(inlay):
    Path("own.lua").write_text(LUA, "utf-8")
    assert_refused(inlay, ["pack", "art", "--format", "own.lua"], "own.lua", resave("own.lua"))


@pytest.mark.parametrize(
    ("flags", "name", "comment"),
    [
        (["--keep-layout"], "atlas.lock", "#"),
        (["--format", "tiled"], "atlas.tile-ids", "//"),
        (["--format", "unity"], "atlas.png.meta", "#"),
    ],
)
def test_what_an_earlier_run_kept(inlay, flags, name, comment):
    inlay("pack", "art", *flags)
    Path(name).write_text(f"{Path(name).read_text('utf-8')}{comment} é\n", "utf-8")
    assert_refused(inlay, ["pack", "art", *flags], name, resave(name))


@pytest.mark.parametrize(("path", "remedy"), [(b"art/caf\xe9.png", "file"), (b"art/caf\xe9/a.png", "folder")])
def test_a_file_name(inlay, path, remedy):
    save(os.fsdecode(path), noise(2, 2))
    said = inlay("pack", "art", status=4).stderr
    assert "art/caf" in said and f"not UTF-8; rename the {remedy}" in said
    inlay("pack", "art", "--exclude", "caf*")


def test_a_file_name_for_sheet_pack(inlay):
    save(os.fsdecode(b"art/caf\xe9.png"), noise(2, 2))
    result = inlay("sheet-pack", "art", status=None)
    assert result.returncode and "not UTF-8; rename the file" in result.stderr


@pytest.mark.posix
@pytest.mark.parametrize("flag", ["-o", "--exclude", "--prefix"])
def test_an_argument(inlay, flag):
    assert "is not UTF-8" in inlay("pack", "art", flag, b"caf\xe9", status=2).stderr

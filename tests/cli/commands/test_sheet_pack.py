"""`inlay sheet-pack`: fixed values, and the faults of the original that it does not share."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from art import CLEAR, load, noise, on_canvas, save, save_all, snapshot, solid
from atlas import Atlas
from PIL import Image

SCHEMA = "claude-mods.isometric-ops.sheet-pack/v1"


@pytest.fixture
def pair(inlay):
    return save_all("a", {"p": noise(4, 4), "q": noise(3, 5)})


def fail(inlay, *words, status=4):
    """Gives the error, having checked that the run changed nothing."""
    before = snapshot()
    error = inlay.json("sheet-pack", *words, status=status)["error"]
    assert snapshot() == before
    return error


@pytest.mark.posix
def test_files_and_streams(inlay):
    save("a/é😀.png", on_canvas(solid(2, 3), 5, 6, 1, 2))
    result = inlay("sheet-pack", "./a/", "--trim", "--pot", env={"SOURCE_DATE_EPOCH": "1700000000"})
    meta = {"schema": SCHEMA, "image": "atlas.png", "size": {"w": 4, "h": 8}, "padding": 1, "trimmed": True}
    meta |= {"pot": True, "scale": 1, "app": "isometric-ops/sheet-pack.py"}
    meta |= {"generated_at": "2023-11-14T22:13:20Z"}
    frame = {"frame": {"x": 1, "y": 1, "w": 2, "h": 3}, "sourceSize": {"w": 5, "h": 6}}
    frame |= {"spriteSourceSize": {"x": 1, "y": 2, "w": 2, "h": 3}, "sourceW": 5, "sourceH": 6}
    frame |= {"trimmed": True, "rotated": False}
    expected = json.dumps({"meta": meta, "frames": {"é😀": frame}}, indent=2) + "\n"
    assert Path("atlas.json").read_text() == expected
    assert result.stdout == f"{Path.cwd()}/atlas.png\n{Path.cwd()}/atlas.json\n"
    assert result.stderr.splitlines() == [
        "packing 1 tile(s) from a...",
        "packed 1 frame(s) into 4x8 sheet (trimmed, padding=1, pot)",
    ]
    with Image.open("atlas.png") as sheet:
        assert sheet.mode == "RGBA"


@pytest.mark.parametrize("epoch", ["soon", "-1", "253402300800"])
def test_a_bad_source_date_is_refused(inlay, pair, epoch):
    assert "SOURCE_DATE_EPOCH" in inlay("sheet-pack", "a", status=2, env={"SOURCE_DATE_EPOCH": epoch}).stderr


@pytest.mark.parametrize(("limit", "size"), [(10, (10, 7)), (9, (6, 12))])
def test_rows_wrap(inlay, pair, limit, size):
    data = inlay.json("sheet-pack", "a", "--max-width", limit)["data"]
    assert (data["size"]["w"], data["size"]["h"]) == size
    Atlas().assert_holds(pair)


def test_order_is_by_unicode_lower_case(inlay):
    names = "_u,a,a b,a-b,a.b,B,b,f10,f2,İ,Z,ß,É,é,éa,Éz,ΟΣ,οςa,日本,Ａ,😀"
    save_all("a", dict.fromkeys(names.split(","), solid(1, 1)))
    inlay("sheet-pack", "a")
    frames = Atlas().frames
    assert ",".join(frames) == names
    assert [frame["frame"]["x"] for frame in frames.values()] == list(range(1, 42, 2))


def test_every_alpha_is_exact_and_blanks_stay_whole(inlay):
    ramp = solid(256, 2, (200, 100, 50, 0))
    ramp[..., 3] = np.arange(256)
    sprites = save_all("a", {"blank": solid(7, 9, CLEAR), "ramp": ramp})
    inlay("sheet-pack", "a", "--trim")
    atlas = Atlas()
    atlas.assert_holds(sprites)
    assert [atlas.block(name) for name in sprites] == [(0, 1, 1, 7, 9), (0, 9, 1, 255, 2)]
    assert [frame["trimmed"] for frame in atlas.frames.values()] == [False, True]


def test_16_bit_grey_is_scaled(inlay):
    Path("a").mkdir()
    Image.fromarray(np.array([[128, 0x80FF]], np.uint16)).save("a/grey.png")
    inlay("sheet-pack", "a", "--padding=0")
    assert load("atlas.png").tolist() == [[[0, 0, 0, 255], [128, 128, 128, 255]]]


def test_which_files_are_packed(inlay):
    for name in [".hid.png", "..png", ".png", "UP.PNG", "n.9.png", "photo.jpg", "d.png/inner.png"]:
        save(f"a/{name}", noise(3, 3))
    save("a/café.png", noise(2, 2))
    Path("a/._UP.PNG").write_bytes(b"\0\5\26\7")
    Path("a/link.png").symlink_to("UP.PNG")
    Path("a/dangling.png").symlink_to("gone")
    first, second = (Image.fromarray(noise(3, 3, seed)) for seed in range(2))
    first.save("a/moving.png", save_all=True, append_images=[second])
    lines = inlay("sheet-pack", "", "--out", "../atlas", cwd="a").stderr.splitlines()
    assert list(Atlas().frames) == [".", ".hid", "café", "link", "moving", "n.9", "UP"]
    warned = [line.split(": ")[1] for line in lines if line.startswith("WARNING")]
    assert warned == ["dangling.png", "photo.jpg", "moving.png"]


@pytest.mark.parametrize(
    ("words", "sheet", "warning"),
    [
        (["--out", "atlas.v2"], "atlas.png", "loses its suffix .v2"),
        (["--out", "dir/"], "dir.png", "names a folder"),
        (["--out", "x.json.png"], "x.json.png", None),
        pytest.param(["--out", "back\\slash"], "back\\slash.png", None, marks=pytest.mark.posix),
        (["--max-width", 5], "atlas.png", "6 pixels wide"),
        (["--max-width", 10, "--pot"], "atlas.png", "16 pixels wide"),
    ],
)
def test_surprises_get_a_warning(inlay, pair, words, sheet, warning):
    said = inlay("sheet-pack", "a", *words).stderr
    assert Path(sheet).is_file()
    assert warning in said if warning else "WARNING" not in said


def test_checks_come_in_order(inlay):
    assert fail(inlay, "a", "--padding", -1, status=2)["code"] == "USAGE"
    missing = {"code": "NOT_FOUND", "message": "not a directory: nope/x", "details": {}}
    assert fail(inlay, "./nope//x/", status=3) == missing
    Path("a").mkdir()
    for name in ["atlas.json", "atlas.png"]:
        Path(name).touch()
        assert f"{name} already exists" in fail(inlay, "a")["message"]
    words = ["a", "--force", "--padding", 9000]
    assert "no images" in fail(inlay, *words)["message"]
    for name in ["p.png", "p.bmp"]:
        save(f"a/{name}", solid(1, 1))
    for name in ["x.png", "y.png"]:
        Path("a", name).touch()
    faults = [line.split(" (")[0] for line in fail(inlay, *words)["message"].splitlines()]
    assert faults[:2] == ["unreadable image: a/x.png", "unreadable image: a/y.png"]
    for name in ["x.png", "y.png"]:
        Path("a", name).unlink()
    assert fail(inlay, *words)["message"].startswith("duplicate frame name 'p'")
    Path("a/p.bmp").unlink()
    error = fail(inlay, *words)
    assert error["code"] == "VALIDATION" and "16384" in error["message"]
    assert "--max-size" not in error["message"]


def test_an_old_sheet_among_the_sources_is_no_source(inlay, pair):
    words = ["sheet-pack", "a", "--out", "a/atlas", "--force"]
    inlay(*words)
    save("a/atlas.png", load("a/atlas.png"))  # as the script leaves it, without inlay's mark
    inlay(*words)
    Atlas("a/atlas").assert_holds(pair)
    save("a/atlas.png", noise(20, 20))
    assert "would overwrite" in fail(inlay, *words[1:])["message"]


@pytest.mark.parametrize("data", [None, "{}", '{"meta": {"image": "p.png", "size": {"w": 4, "h": 4}}}'])
def test_a_source_is_never_overwritten(inlay, pair, data):
    if data:
        Path("a/p.json").write_text(data)
    assert "would overwrite" in fail(inlay, "a", "--out", "a/p", "--force")["message"]


def test_a_source_behind_a_link_is_never_overwritten(inlay, pair):
    save("real.png", noise(2, 2))
    Path("a/link.png").symlink_to("../real.png")
    assert "would overwrite" in fail(inlay, "a", "--out", "real", "--force")["message"]


def test_a_failed_write_changes_nothing(inlay, pair):
    Path("atlas.json").mkdir()
    Path("atlas.png.tmp").write_text("mine")
    assert fail(inlay, "a", "--force", status=6)["code"] == "CANNOT_WRITE"
    assert fail(inlay, "a", "--out", "atlas.png.tmp/x", status=6)["code"] == "CANNOT_WRITE"
    assert fail(inlay, "a", "--out", "/", status=2)["code"] == "USAGE"


@pytest.mark.parametrize("name", ["sheet-pack", "sheet-pack.py", "sheet-pack.exe"])
def test_under_the_name_of_the_script(inlay, pair, name):
    Path(name).symlink_to(inlay.program)
    assert subprocess.run([f"./{name}"], capture_output=True).stderr.startswith(b"usage: ")
    subprocess.run([f"./{name}", "a"], check=True)
    Atlas().assert_holds(pair)


def test_as_a_format_of_pack(inlay):
    sprites = {"f10": on_canvas(noise(3, 3), 9, 9, 2, 4), "f2": noise(5, 2), "sub/f": noise(5, 2)}
    save_all("a", sprites)
    inlay("pack", "a", "--format", "sheet-pack")
    atlas = Atlas()
    atlas.assert_holds(sprites)
    atlas.assert_spacing()
    assert list(atlas.frames) == list(sprites)
    assert (atlas.data[0]["meta"]["padding"], atlas.data[0]["meta"]["trimmed"]) == (2, True)

"""inlay check, and --budget."""

import json
import random
import shutil
from pathlib import Path

import art
import pytest
from PIL import Image

FORMATS = (
    "json-hash json-array phaser pixi godot godot3 unity libgdx spine cocos2d starling tiled love aseprite "
    "css c logicatlas baker sheet-pack"
)


@pytest.fixture
def sprites(inlay):
    made = {f"run_{i}": art.on_canvas(art.noise(9 + i, 14, i), 20, 20, 2, 3) for i in (1, 2, 3)}
    return art.save_all("in", {**made, "ui/ring": art.hoop(40, 24), "rock": art.solid(16, 16)})


def check(inlay, *words):
    """The findings, as pairs of a kind and a sprite or else a file."""
    result = inlay("check", "in", *words, "--json", status=None)
    data = json.loads(result.stdout)["data"]
    assert result.returncode == (0 if data["ok"] else 1)
    return {(f["kind"], f.get("sprite") or f.get("animation") or f["file"]) for f in data["findings"]}


@pytest.mark.parametrize("name", FORMATS.split())
def test_each_format_passes_and_then_names_a_repainted_sprite(inlay, sprites, name):
    inlay("pack", "in", "--format", name, env={"SOURCE_DATE_EPOCH": "1"})
    assert check(inlay, "--format", name) == set()
    sprites["rock"][3, 3] = art.BLUE
    art.save_all("in", sprites)
    assert check(inlay, "--format", name) >= {("stale", "atlas.png"), ("wrong", "rock")}


@pytest.mark.parametrize(
    "options",
    [
        "--rotate --extrude 2 --max-size 48",
        "--shape dice",
        "--premultiply --format spine",
        "--bleed --hash-names --keep-layout",
        "--scale 1,0.5",
        "--texture png8",
        "--texture jpg",
        "--texture webp --quality 80",
        "--texture ktx2",
        "--texture dds --pixel-format bc3 --mipmaps",
    ],
)
def test_altered_and_lossy_pages_blame_only_the_sprite_that_changed(inlay, sprites, options):
    inlay("pack", "in", *options.split())
    assert check(inlay, *options.split()) == set()
    art.save("in/rock.png", art.solid(16, 16, art.BLUE))
    assert {name for kind, name in check(inlay, *options.split()) if kind == "wrong"} == {"rock"}


def test_nothing_is_written_not_even_a_cache(inlay, sprites):
    project = {"version": 1, "input": ["in"], "output": "out/a", "report": "r.html", "depfile": "a.d"}
    Path("inlay.json").write_text(json.dumps({**project, "keep-layout": True}))
    before = art.snapshot()
    assert "missing: out/a.png" in inlay("check", status=1).stdout
    assert art.snapshot() == before


def test_files_that_other_tools_rewrote_without_loss_are_current(inlay, sprites):
    inlay("pack", "in", "--format", "json-hash,libgdx", "--no-bleed")
    page = art.load("atlas.png")
    page[page[..., 3] == 0] = (9, 9, 9, 0)
    Image.fromarray(page).save("atlas.png", compress_level=1)
    Path("atlas.json").write_text(json.dumps(json.loads(Path("atlas.json").read_text())))
    Path("atlas.atlas").write_bytes(Path("atlas.atlas").read_bytes().replace(b"\n", b"\r\n"))
    assert check(inlay, "--format", "json-hash,libgdx", "--no-bleed") == set()


def test_hidden_colours_count_when_they_were_asked_for(inlay, sprites):
    inlay("pack", "in")
    assert check(inlay, "--bleed") == {("stale", "atlas.png")}
    inlay("pack", "in", "--bleed")
    art.save("atlas.png", art.load("atlas.png"))
    assert check(inlay, "--bleed") == set()


def test_new_and_lost_sprites_and_logic_data(inlay, sprites):
    inlay("pack", "in")
    assert check(inlay, "--pivot", "BC") == {("stale", "atlas.json")} | {("logic", name) for name in sprites}
    Path("in/run_3.png").rename("in/jump.png")
    assert check(inlay) >= {("added", "jump"), ("removed", "run_3"), ("animation", "run")}


def test_data_of_another_run(inlay, sprites):
    inlay("pack", "in", "--size", 96, "--padding", 6, "-o", "other/")
    inlay("pack", "in", "--size", 96)
    shutil.copy("other/atlas.json", ".")
    assert ("mismatched", "atlas.json") in check(inlay, "--size", 96)
    inlay("pack", "in")
    shutil.copy("other/atlas.png", ".")
    assert check(inlay) >= {("stale", "atlas.png"), ("mismatched", "atlas.json")}


def test_every_variant_is_checked_and_reported(inlay, sprites):
    inlay("pack", "in", "--scale", "1,0.5,2", "--report", "r.html")
    assert Path("r.html").read_text().count("<image ") == 3
    Path("atlas@0.5x.png").unlink()
    left = {("leftover", "atlas@2x.png"), ("leftover", "atlas@2x.json")}
    assert check(inlay, "--scale", "1,0.5") == {("missing", "atlas@0.5x.png"), *left}
    assert inlay("lint", "in", "--scale", "2,1", "--tile-size", 8, status=1).stdout.count("is 20x20") == 3


def test_leftovers_are_named_and_left(inlay, sprites):
    inlay("pack", "in", "--max-size", 40)
    assert check(inlay) >= {
        ("stale", "atlas.png"),
        ("leftover", "atlas-1.png"),
        ("leftover", "atlas-1.json"),
    }
    assert Path("atlas-1.png").exists()
    inlay("pack", "in", "--format", "godot", "-o", "godot/")
    Path("in/rock.png").unlink()
    found = check(inlay, "--format", "godot", "-o", "godot/")
    assert [Path(name).name for kind, name in found if kind == "leftover"] == ["rock.tres"]


@pytest.mark.parametrize("options", ["--format=json-hash", "--format=starling", "--texture=dds"])
def test_any_cut_or_missing_output_is_found(inlay, sprites, options):
    chance = random.Random(options)
    for name in inlay.json("pack", "in", options)["data"]["files"]:
        whole = Path(name).read_bytes()
        for size in (0, chance.randrange(len(whole) // 2)):
            Path(name).write_bytes(whole[:size])
            assert check(inlay, options) & {("stale", name), ("damaged", name)}
        Path(name).unlink()
        assert ("missing", name) in check(inlay, options)
        Path(name).write_bytes(whole)


def test_each_budget_holds_to_the_unit(inlay, sprites):
    data = inlay.json("pack", "in", "--max-size", 40)["data"]
    gpu = sum(4 * page["w"] * page["h"] for page in data["pages"])
    for kind, used in {"pages": len(data["pages"]), "gpu": gpu, "bytes": data["bytes"]}.items():
        assert check(inlay, "--max-size", 40, "--budget", f"{kind}={used}") == set()
        assert check(inlay, "--max-size", 40, "--budget", f"{kind}={used - 1}") == {("budget", "atlas.png")}


def test_pack_over_budget_writes_only_the_report(inlay, sprites):
    words = ["pack", "in", "--size", 64, "--report", "r.html", "--budget"]
    error = inlay.json(*words, "pages=1, gpu=16kB", status=1)["error"]
    assert error["code"] == "CHECK_FAILED" and "384 bytes over the budget of 16.0 kB" in error["message"]
    assert sorted(path.name for path in Path().iterdir()) == ["in", "r.html"]
    inlay(*words, "gpu=16KiB")


@pytest.mark.parametrize("text", ["2", "pages", "pages=0", "pages=1.5", "pages=2MB", "gpu=1XB", "gpu=1,", ""])
def test_bad_budgets(inlay, sprites, text):
    assert "budget must be as" in inlay("pack", "in", "--budget", text, status=2).stderr


@pytest.mark.parametrize("shape", ["dice", "polygon"])
def test_meshes_may_leave_out_faint_pixels(inlay, repository, shape):
    words = [repository / "examples/demo/sprites/props", "--shape", shape, "--alpha-threshold", 40]
    fresh, cached = (inlay.json("pack", *words, "--cache", "cache")["data"]["meshes"] for _ in range(2))
    assert fresh == cached > 0
    inlay("check", *words)


@pytest.mark.parametrize("effort", ["good", "best"])
def test_astc_of_any_effort_is_read_back(inlay, sprites, effort):
    flags = ["--texture", "ktx2", "--pixel-format", "astc-5x5", "--effort", effort]
    inlay("pack", "in", *flags)
    assert not check(inlay, *flags)


def test_moves_are_listed_after_their_cause(inlay, sprites):
    inlay("pack", "in")
    art.save("in/ui/ring.png", art.hoop(90, 50))
    art.save("in/zebra.png", art.noise(70, 70))
    kinds = [line.partition(":")[0] for line in inlay("check", "in", "--quiet", status=1).stdout.splitlines()]
    assert {"added", "wrong"} <= set(kinds) and set(kinds[kinds.index("moved") :]) == {"moved"}


def test_a_sprite_of_another_size_or_off_its_page_is_wrong(inlay, sprites):
    inlay("pack", "in")
    art.save("in/rock.png", art.solid(16, 17))
    assert ("wrong", "rock") in check(inlay)
    inlay("pack", "in")
    data = json.loads(Path("atlas.json").read_text())
    data["frames"]["rock"]["frame"]["x"] = 900
    Path("atlas.json").write_text(json.dumps(data))
    assert ("wrong", "rock") in check(inlay)


@pytest.mark.parametrize("shape", ["dice", "polygon"])
def test_a_mesh_is_named_in_a_format_that_is_not_read_back(inlay, shape):
    art.save_all("in", {"a": art.hoop(90, 90, hole=0.85), "b": art.hoop(70, 90, hole=0.85)})
    flags = ["--format", "love", "--shape", shape]
    inlay("pack", "in", *flags)
    assert not check(inlay, *flags)
    page = art.load("atlas.png")
    art.save("atlas.png", page ^ art.solid(*page.shape[1::-1], (1, 0, 0, 0)))
    assert {("wrong", "a"), ("wrong", "b")} < check(inlay, *flags)


def test_the_text_lists_twenty_findings_of_a_kind(inlay):
    for seed, command in enumerate(["pack", "check"]):
        art.save_all("in", {f"n{i}x": art.noise(4, 4, 100 * seed + i) for i in range(23)})
        said = inlay(command, "in", status=seed).stdout
    assert said.count("is wrong") == 20 and "and 3 more, which --json lists" in said

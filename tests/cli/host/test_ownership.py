"""One rule for every file that is written or removed: it is this output's, or it is another packer's atlas
under the very name that was given, or the run is forced."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest
from art import load, noise, save, save_all, snapshot
from atlas import Atlas

PER_PAGE = ["json-hash", "pixi", "starling", "cocos2d", "unity"]
PER_ATLAS = ["phaser", "libgdx", "godot", "css", "love", "c", "tiled"]
EXPORTER = """return { pages = true, trim = true, write = function(atlas)
  local files = {}
  for _, frame in ipairs(atlas.frames) do
    files[atlas.name .. "_" .. frame.name .. ".txt"] = frame.x .. " " .. frame.y
  end
  return files
end }"""


@pytest.fixture
def sprites(inlay):
    Path("own.lua").write_text(EXPORTER)
    save_all("other", {"x": noise(9, 9)})
    return save_all(
        "art", {name: noise(30, 30, index) for index, name in enumerate(["run_1", "run_2", "rock"])}
    )


def optimise(folder):
    """As a PNG optimiser does, which strips the mark."""
    for path in Path(folder).glob("*.png"):
        save(path, load(path))


def files(folder):
    return {name: content for name, content in snapshot(folder).items() if content is not None}


def refusal(inlay, *words):
    before = snapshot()
    said = inlay(*words, status=6).stderr
    assert snapshot() == before
    return said


@pytest.mark.parametrize("is_optimised", [False, True])
@pytest.mark.parametrize("name", PER_PAGE + PER_ATLAS)
@pytest.mark.parametrize("is_short_first", [False, True])
def test_an_atlas_never_takes_the_page_of_another(inlay, sprites, is_short_first, name, is_optimised):
    runs = [["other", "-o", "d/level-1"], ["art", "-o", "d/level", "--max-size", 30]]
    first, second = runs[::-1] if is_short_first else runs
    inlay("pack", *first, "--format", name)
    if is_optimised:
        optimise("d")
    assert "d/level-1.png: it already exists" in refusal(inlay, "pack", *second, "--format", name)
    inlay("pack", *second, "--format", name, "--force")


def test_nor_when_the_atlases_of_a_project_are_packed_one_by_one(inlay, sprites):
    atlases = [{"name": "level-1", "input": "other"}, {"name": "level", "input": "art", "max-size": 30}]
    Path("inlay.json").write_text(json.dumps({"output": "d/", "atlases": atlases}))
    inlay("pack", "--atlas", "level-1")
    assert "belongs to another atlas" in refusal(inlay, "pack", "--atlas", "level")


def test_nor_its_data_or_its_companion(inlay, sprites):
    inlay("pack", "other", "-o", "level-1", "--texture", "webp")
    assert "level-1.json: it already exists" in refusal(inlay, "pack", "art", "-o", "level", "--max-size", 30)
    inlay("pack", "other", "-o", "hero_n")
    assert "hero_n.png: it already exists" in refusal(
        inlay, "pack", "art", "-o", "hero", "--normal-suffix", "_n"
    )


@pytest.mark.parametrize("is_optimised", [False, True])
@pytest.mark.parametrize("scales", ["2", "1,2"])
def test_nor_does_a_scale_take_an_atlas_that_is_named_like_one(inlay, sprites, scales, is_optimised):
    for border in (0, 1):
        inlay("pack", "other", "-o", "d/g@2x", "--border", border)
    if is_optimised:
        optimise("d")
    assert "g@2x.png: it already exists" in refusal(inlay, "pack", "art", "-o", "d/g", "--scale", scales)
    inlay("pack", "art", "-o", "d/h", "--scale", 2)
    inlay("pack", "art", "-o", "d/h", "--scale", scales, "--border", 1)


def test_a_map_that_was_painted_for_a_page_is_no_companion(inlay, sprites):
    inlay("pack", "art", "-o", "d/g")
    words = ["pack", "art", "-o", "d/g", "--normal-suffix", "_n"]
    save("d/g_n.png", load("d/g.png"))
    assert "g_n.png: it already exists" in refusal(inlay, *words)
    save("d/g_n.png", noise(5, 5))
    optimise("d")
    assert "g_n.png: it already exists" in refusal(inlay, *words)


def test_only_an_engine_s_own_sidecars_are_changed(inlay, sprites):
    Path("g.png.import").write_text("my notes")
    words = ["pack", "art", "-o", "g", "--format", "godot", "--mipmaps"]
    assert "g.png.import: it already exists" in refusal(inlay, *words)
    Path("g.png.import").write_text('[remap]\n\nuid="uid://abc"\n\n[params]\n\nmipmaps/generate=false\n')
    inlay(*words)
    inlay("pack", "art", "--max-size", 30)
    Path("atlas-2.png.meta").write_text('{"uuid": "of another engine"}')
    inlay("pack", "other", "--format", "unity", "--repack")
    assert Path("atlas-2.png.meta").exists() and not Path("atlas-2.png").exists()


@pytest.mark.parametrize("is_linked", [False, True])
def test_animations_that_were_typed_are_not_replaced(inlay, sprites, is_linked):
    words = ["pack", "art", "-o", "dist/g", "--format", "phaser"]
    inlay(*words)
    os.remove("dist/g.anims.json")
    typed = {
        "anims": [{"key": "run", "type": "frame", "frameRate": 5, "frames": [{"key": "g", "frame": "rock"}]}]
    }
    Path("mine.json" if is_linked else "dist/g.anims.json").write_text(json.dumps(typed))
    if is_linked:
        os.symlink("../mine.json", "dist/g.anims.json")
    assert "g.anims.json: it already exists" in refusal(inlay, *words)


@pytest.mark.parametrize("name", ["phaser", "json-hash"])
def test_json_that_a_formatter_laid_out_anew_is_still_ours(inlay, sprites, name):
    inlay("pack", "art", "--format", name, "--max-size", 30)
    for path in Path().glob("*.json"):
        path.write_text(json.dumps(json.loads(path.read_text()), separators=(",", ":")))
    inlay("pack", "art", "--format", name, "--max-size", 32, "--border", 1, "--fps", 5)


@pytest.mark.parametrize(
    "content",
    [
        "import std.stdio;\n",
        "module main\nvoid main() {}\n",
        "main.o: main.c \\\n main.h\n\nmain.h:\n",
        "all:\n\techo\n",
    ],
)
def test_a_depfile_replaces_only_an_earlier_one(inlay, sprites, content):
    Path("main.d").write_text(content)
    assert "main.d: it already exists" in refusal(inlay, "pack", "art", "--depfile", "main.d")
    inlay("pack", "art", "--depfile", "main.d", "--force")
    inlay("pack", "other", "--depfile", "main.d")
    assert "other/x.png" in Path("main.d").read_text()


def test_a_report_replaces_only_an_earlier_one_even_over_budget(inlay, sprites):
    Path("index.html").write_text("<p>my game")
    before = snapshot()
    inlay("pack", "art", "--report", "index.html", status=6)
    inlay("pack", "art", "--report", "index.html", "--budget", "bytes=10", status=1)
    assert snapshot() == before


def test_a_diff_picture_replaces_only_an_earlier_one_and_is_no_sprite(inlay, sprites):
    inlay("pack", "art", "-o", "a")
    inlay("pack", "other", "-o", "b")
    save("theirs.png", noise(4, 4))
    for path in ("art/rock.png", "theirs.png"):
        assert f"{path}: it already exists" in refusal(inlay, "diff", "a.json", "b.json", "--picture", path)
    inlay("diff", "a.json", "b.json", "--picture", "theirs.png", "--force", status=1)
    for pair in ("a.json", "b.json"), ("b.json", "a.json"):
        inlay("diff", *pair, "--picture", "art/changes.png", status=1)
    inlay("pack", "art")
    Atlas().assert_holds(sprites)


@pytest.mark.parametrize("name", ["json-hash", "phaser", "libgdx", "starling"])
def test_art_that_was_saved_over_a_page_is_not_replaced(inlay, sprites, name):
    inlay("pack", "art", "--format", name)
    save("atlas.png", noise(7, 7))
    assert "atlas.png: it already exists" in refusal(inlay, "pack", "art", "--format", name)


def test_a_sheet_that_was_sliced_in_unity_is_not_replaced(inlay, sprites):
    save("hero.png", noise(7, 7))
    sliced = "  spriteMode: 2\n  spriteSheet:\n    sprites:\n    - name: a\n      internalID: 7\n"
    Path("hero.png.meta").write_text(f"fileFormatVersion: 2\nguid: {'a' * 32}\nTextureImporter:\n{sliced}")
    assert "hero.png: it already exists" in refusal(inlay, "pack", "art", "-o", "hero", "--format", "unity")


@pytest.mark.parametrize(
    "content", ['{"frames": [1, 2]}', '{"sprites": ["hero"]}', '{"textures": ["a.png"]}']
)
def test_a_game_s_own_json_is_no_atlas(inlay, sprites, content):
    Path("game.json").write_text(content)
    assert "game.json: it already exists" in refusal(inlay, "pack", "art", "-o", "game")


def test_another_packer_s_pages_are_replaced_only_under_the_name_that_was_given(inlay, sprites):
    def write(stem, **more):
        save(f"{stem}.png", noise(2, 2))
        Path(f"{stem}.json").write_text(json.dumps({"frames": {}, "meta": {"image": f"{stem}.png", **more}}))

    for stem in ("a", "a-1", "b-0", "b-1", "c-1"):
        write(stem)
    write("c", related_multi_packs=["c-1.json"])
    assert "a-1.png: it already exists" in refusal(inlay, "pack", "art", "-o", "a", "--max-size", 30)
    inlay("pack", "art", "-o", "b-{n}", "--max-size", 30)
    inlay("pack", "art", "-o", "c", "--max-size", 30)


@pytest.mark.parametrize("name", [*PER_PAGE, *PER_ATLAS, "own.lua"])
def test_pages_that_were_optimised_are_renewed_and_surplus_ones_named(inlay, sprites, name):
    words = ["art", "-o", "d/g", "--format", name]
    inlay("pack", *words, "--max-size", 30)
    optimise("d")
    inlay("pack", *words, "--max-size", 32, "--border", 1)
    optimise("d")
    words += ["--repack"] * (name == "unity")  # or the sprites stay on their pages
    said = inlay("pack", *words).stderr
    findings = inlay.json("check", *words, status=1)["data"]["findings"]
    for page in ("d/g-1.png", "d/g-2.png"):
        assert Path(page).exists() and f"{page}: it seems to be left from an earlier run" in said
        assert ("leftover", page) in [(finding["kind"], finding.get("file")) for finding in findings]
    for finding in findings:
        os.remove(finding["file"])
    inlay("check", *words)
    assert "warning" not in inlay("pack", *words, "--quiet").stderr
    assert Path("d/.g.inlay-files").exists() == (name == "own.lua")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        (name, flags)
        for name in [*PER_PAGE, *PER_ATLAS, "own.lua"]
        for flags in ["", "--normal-suffix _n", "--scale 1,0.5", "-o d/g-{n}", "--hash-names"]
        if (name, flags) != ("unity", "--hash-names")
    ],
)
def test_an_optimiser_between_packs_draws_no_word(inlay, sprites, name, flags):
    words = ["art", "-o", "d/g", "--format", name, "--max-size", 30, "--no-find-animations", *flags.split()]
    first = inlay("pack", *words).stderr
    optimise("d")
    shutil.rmtree("art")
    save_all("art", {f"{key}x": noise(30, 30, 7 + index) for index, key in enumerate(sprites)})
    if name == "tiled":  # which would keep the ids of the old names
        os.remove("d/g.tile-ids")
    assert inlay("pack", *words).stderr.count("warning") == first.count("warning")
    inlay("check", *words)


def test_nor_does_a_copy_of_the_data_or_a_page_that_git_lfs_has_not_fetched(inlay, sprites):
    inlay("pack", "art")
    shutil.copy("atlas.json", "atlas.backup.json")
    Path("atlas.png").write_text(
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9\n"
    )
    inlay("pack", "art")
    Atlas().assert_holds(sprites)


@pytest.mark.parametrize("flags", [[], ["--filter", "nearest"]])
def test_resources_that_godot_saved_are_renewed_with_a_page_that_was_optimised(inlay, sprites, flags):
    words = ["art", "-o", "d/g", "--format", "godot", *flags]
    inlay("pack", *words)
    optimise("d")
    for path in Path("d").rglob("*.tres"):
        path.write_text("".join(line for line in path.read_text().splitlines(True) if line[0] != ";"))
    inlay("pack", *words, "--border", 1)
    inlay("check", *words, "--border", 1)


@pytest.mark.parametrize(
    ("name", "link"), [("g.sprites/rock.tres", "mine.png"), ("g.tres", "g.sprites/x.tres")]
)
def test_resources_that_were_made_in_godot_are_not_replaced(inlay, sprites, name, link):
    inlay("pack", "other", "-o", "g", "--format", "godot")
    Path(name).write_text(f'[gd_resource type="Resource"]\n[ext_resource path="res://{link}"]\n')
    assert f"{name}: it already exists" in refusal(inlay, "pack", "art", "-o", "g", "--format", "godot")


def test_formats_that_share_an_optimised_page_pass_the_check(inlay, sprites):
    inlay("pack", "art", "-o", "d/g", "--format", "css")
    inlay("pack", "art", "-o", "d/g")
    optimise("d")
    inlay("check", "art", "-o", "d/g")


@pytest.mark.parametrize("name", ["json-hash", "phaser", "unity"])
def test_art_with_the_name_of_a_further_page_is_no_leftover(inlay, sprites, name):
    save("d/level-1.png", noise(5, 5))
    for border in (0, 1):
        words = ["art", "-o", "d/level", "--format", name, "--border", border]
        assert "level-1" not in inlay("pack", *words).stderr
        inlay("check", *words)


@pytest.mark.parametrize("name", ["json-hash", "starling", "cocos2d"])
def test_surplus_data_goes_though_its_page_is_missing(inlay, sprites, name):
    words = ["art", "-o", "d/g", "--format", name]
    inlay("pack", *words, "--max-size", 30)
    for path in Path("d").glob("*.png"):
        path.unlink()
    data = next(Path("d").glob("g-1.*"))
    copy = shutil.copy(data, data.with_stem("g-1 copy"))
    assert f"{data.name}: it is left" in inlay("check", *words, status=1).stdout
    assert f"{data.name}: removed" in inlay("pack", *words).stderr
    assert sorted(os.listdir("d")) == sorted([copy.name, "g.png", f"g{data.suffix}"])


def test_an_optimised_atlas_of_a_similar_name_is_no_leftover(inlay, sprites):
    inlay("pack", "other", "-o", "d/level-1")
    inlay("pack", "art", "-o", "d/level")
    optimise("d")
    inlay("check", "art", "-o", "d/level")


def test_the_files_of_an_exporter_are_known_by_their_record(inlay, sprites):
    words = ["pack", "art", "-o", "d/g", "--format", "own.lua"]
    inlay("pack", "art", "-o", "d/g")
    Path("d/g_rock.txt").write_text("my notes")
    assert "g_rock.txt: it already exists" in refusal(inlay, *words)
    os.remove("d/g_rock.txt")
    inlay(*words)
    inlay(*words, "--border", 3)
    Path("d/g_run_2.txt").write_text("my notes")
    os.remove("art/run_1.png")
    os.remove("art/run_2.png")
    assert "g_run_1.txt: removed" in inlay(*words).stderr
    assert sorted(path.name for path in Path("d").glob("*.txt")) == ["g_rock.txt", "g_run_2.txt"]


def test_without_the_record_they_go_with_one_that_names_the_page(inlay, sprites):
    Path("own.lua").write_text(EXPORTER.replace("{}", '{ [atlas.name .. ".txt"] = atlas.pages[1].image }'))
    inlay("pack", "art", "--format", "own.lua")
    os.remove(".atlas.inlay-files")
    inlay("pack", "art", "--format", "own.lua", "--border", 3)
    assert Path(".atlas.inlay-files").exists()
    for name in (".atlas.inlay-files", "atlas_rock.txt"):
        Path(name).write_text("my notes")
    assert "atlas_rock.txt: it already exists" in refusal(inlay, "pack", "art", "--format", "own.lua")


def test_each_removal_is_named_or_counted(inlay, sprites):
    inlay("pack", "art")
    assert "atlas.png: removed" in inlay("pack", "art", "--texture", "webp").stderr
    save_all("many", {f"s{index}x": noise(2, 2, index) for index in range(12)})
    inlay("pack", "many", "-o", "g", "--format", "godot")
    assert "g.sprites: removed 12 files" in inlay("pack", "other", "-o", "g", "--format", "godot").stderr


def test_the_other_commands_spare_files_too(inlay, sprites):
    Path("inlay.schema.json").write_text('{"title": "mine"}')
    assert "inlay.schema.json: it already exists" in refusal(inlay, "init", "art", "--schema")
    os.mkdir("output")
    Path("output/atlas.json").write_text('{"mine": true}')
    said = refusal(inlay, "bake", "--input", "art")
    assert "atlas.json: it already exists" in said and "--force" not in said


def random_run(chance):
    formats = [
        chance.choice(PER_PAGE + PER_ATLAS),
        *chance.sample(["typescript", "own.lua"], chance.randrange(3)),
    ]
    words = ["art", "-o", chance.choice(["d/g", "d/g-{n}", "d/g{n1}"]), "--format", ",".join(formats)]
    words += ["--max-size", chance.choice([40, 80, 200]), "--effort", "fast"]
    extras = [["--scale", "1,0.5"], ["--normal-suffix", "_n"], ["--keep-layout"], ["--depfile", "d/g.d"]]
    extras += [
        ["--report", "d/g.html"],
        *[["--mipmaps"]] * (formats[0] in ("godot", "unity")),
        *[["--texture", "webp"], ["--hash-names"]] * (formats[0] in ("pixi", "css")),
    ]
    return words + [word for extra in extras if chance.random() < 0.3 for word in extra]


def plant(chance, inlay, name):
    """Puts somebody else's file under a name, or failing that another atlas under its stem."""
    path = Path("d", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".png" and path.stem not in ("g", "g@0.5x") and chance.random() < 0.5:
        inlay("pack", "other", "-o", path, "--force")
        return [name, path.with_suffix(".json").name]
    if path.suffix == ".png":
        save(path, noise(5, 3))
    else:
        path.write_text(chance.choice(['{"name": "mine"}', "<project/>", "one\ntwo\n", "int main(void);"]))
    return [name]


@pytest.mark.parametrize("seed", range(40))
def test_foreign_files_outlast_any_run(inlay, sprites, seed):
    chance = random.Random(seed)
    runs = [random_run(chance) for _ in range(2)]
    names = set()
    for words in runs:
        inlay("pack", *words)
        names |= set(files("d"))
        shutil.rmtree("d")
    if chance.random() < 0.6:
        inlay("pack", *runs[0])
    # Only its data can tell art from a page that an optimiser saved, and not all data states a size.
    names = [
        name for name in sorted(names) if not (name.endswith((".png", ".webp")) and Path("d", name).exists())
    ]
    planted = [
        made for name in chance.sample(names, min(len(names), 2)) for made in plant(chance, inlay, name)
    ]
    before = files("d")
    result = inlay("pack", *runs[1], status=None)
    after = files("d")
    assert {name: after.get(name) for name in planted} == {name: before[name] for name in planted}
    assert result.returncode == 0 or after == before
    for name in set(before) - set(after):
        assert (
            f"d/{name}: removed" in result.stderr
            or f"{Path('d', name).parent.as_posix()}: removed" in result.stderr
        )

"""The cache answers when it may, and never changes a result."""

import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from art import noise, save, save_all, snapshot

SCRIPT = 'return {extension = ".txt", write = function() return "%s" end}'


def write_project(**keys):
    Path("inlay.json").write_text(json.dumps({"input": "s", "output": "out/atlas", **keys}))


@pytest.fixture(autouse=True)
def project(inlay):
    save_all("s", {f"run_{i}": noise(8 + i, 8, i) for i in range(4)})
    write_project()


def entries(folder=".inlay-cache"):
    return sorted(Path(folder).glob("*.inlay-run"))


def hits(inlay, *words, **settings):
    return [atlas["cached"] for atlas in inlay.json("pack", *words, **settings)["data"]["atlases"]]


def outcome(inlay, *words):
    data = inlay.json("pack", *words)["data"]
    told = {key: value for key, value in data.items() if key not in ("seconds", "atlases")}
    return data["atlases"][0]["cached"], told, snapshot("out")


def is_hit_and_right(inlay, *words):
    """Packs from the same start with the cache and without it, and compares all that they write and say."""
    Path("out").mkdir(exist_ok=True)
    shutil.copytree("out", "start")
    _, *expected = outcome(inlay, *words, "--no-cache")
    shutil.rmtree("out")
    Path("start").rename("out")
    is_hit, *found = outcome(inlay, *words)
    assert found == expected
    return is_hit


def test_it_is_on_with_a_project_or_the_flag(inlay):
    assert hits(inlay, "s") + hits(inlay, "s") + hits(inlay, "--no-cache") == [False] * 3
    assert not Path(".inlay-cache").exists()
    assert hits(inlay, "s", "--cache", "c") + hits(inlay, "s", "--cache", "c", "--jobs", "1") == [False, True]
    assert hits(inlay) + hits(inlay) + hits(inlay, "--no-cache") == [False, True, False]
    assert Path(".inlay-cache/.gitignore").read_text() == "*\n"
    write_project(cache=False)
    assert hits(inlay) + hits(inlay) == [False, False]


def test_it_restores_outputs_in_another_checkout(inlay):
    inlay("pack", "--format", "godot,pixi")
    shutil.copytree(".", ".copy", ignore=shutil.ignore_patterns("out", ".copy"), copy_function=shutil.copy)
    assert ", from the cache, " in inlay("pack", "--format", "godot,pixi", cwd=".copy").stdout
    assert snapshot(".copy/out") == snapshot("out")


def test_seeded_edits_never_change_a_result(inlay):
    chance = random.Random(9)
    flags = [[], ["--keep-layout"], ["--format", "godot"], ["--format", "tiled"], ["--format", "unity"]]
    flags += [["--max-size", "16", "--hash-names"], ["--texture", "dds", "--hash-names"]]
    words, hit_count = [], 0
    for _ in range(50):
        path = Path(f"s/{chance.choice(['', 'sub/'])}new_{chance.randrange(2)}.png")
        edit = chance.randrange(8)
        if edit == 0:
            save(path, noise(6, 6, chance.randrange(2)))
        elif edit == 1:
            path.unlink(missing_ok=True)
        elif edit == 2:
            words = chance.choice(flags)
        elif edit == 3:
            shutil.rmtree("out", ignore_errors=True)
        elif edit == 4:
            write_project(rules=[{"match": chance.choice(["run_1", "rum_1"]), "pivot": "C"}])
        hit_count += is_hit_and_right(inlay, *words)
    assert 10 < hit_count < 45


def test_a_repaint_of_the_same_size_and_time_is_seen(inlay):
    path = Path("s/run_0.png")
    save(path, noise(8, 8, 0))
    inlay("pack")
    before = path.stat()
    shutil.copy2(path, "first.png")
    save(path, noise(8, 8, 7))
    shutil.copystat("first.png", path)
    assert (path.stat().st_size, path.stat().st_mtime_ns) == (before.st_size, before.st_mtime_ns)
    assert not is_hit_and_right(inlay)
    shutil.copy("first.png", path)
    assert is_hit_and_right(inlay)


def test_every_option_that_may_matter_is_in_the_key(inlay):
    """Each is spelled out at its default, which changes nothing else."""
    inlay("pack")
    answered, packed = set(), set()
    for name, option in json.loads(inlay("schema").stdout)["properties"].items():
        if "default" in option and name not in ("output", "json"):
            result = inlay.json("pack", f"--{name}={str(option['default']).lower()}", status=None)
            if "data" in result:  # some are refused without another
                (answered if result["data"]["atlases"][0]["cached"] else packed).add(name)
    assert answered == {"quiet", "timings", "cache-limit", "force"}
    assert packed > {"padding", "trim", "format", "hash-names"}


def test_scripts_locks_and_foreign_pages_are_inputs(inlay):
    inlay("pack", save("c.png", noise(3, 3)), "-o", "f")
    Path("mine.lua").write_text(SCRIPT % "one")
    write_project(input=["s", "f.json"], format="mine.lua", **{"keep-layout": True})
    lock = Path("out/atlas.lock")
    for edit in (
        lambda: Path("mine.lua").write_text(SCRIPT % "two"),
        lambda: save("f.png", noise(3, 3, 5)),
        lambda: lock.write_text("".join(lock.read_text().splitlines(keepends=True)[:-1])),
    ):
        inlay("pack")
        inlay("pack")
        assert hits(inlay) == [True]
        edit()
        assert not is_hit_and_right(inlay)


def test_a_format_that_writes_the_time_is_never_cached(inlay):
    for seconds in ("0", "86400"):
        assert hits(inlay, "--format", "sheet-pack", env={"SOURCE_DATE_EPOCH": seconds}) == [False]
    assert "1970-01-02" in Path("out/atlas.json").read_text()


def test_only_the_atlas_that_changed_is_packed(inlay):
    save("t/icon.png", noise(4, 4))
    atlases = [{"input": name, "output": f"out/{name}"} for name in "st"]
    write_project(atlases=atlases, rules=[{"match": name, "pivot": "C"} for name in ("run_1", "rum_2")])
    said = inlay("pack").stderr
    assert 'the nearest name is "run_2"' in said and '"run_1"' not in said
    save("t/icon.png", noise(5, 5))
    assert hits(inlay) == [True, False]
    assert inlay("pack").stderr == said


def test_damage_is_ignored_and_mended(inlay):
    chance = random.Random(1)
    inlay("pack")
    for step in range(12):
        (entry,) = entries()
        content = bytearray(entry.read_bytes())
        at = chance.randrange(len(content))
        content[at] ^= 1 << chance.randrange(8)
        entry.write_bytes([content, content[:at], content + b"more", b""][step % 4])
        assert not is_hit_and_right(inlay)
    assert is_hit_and_right(inlay)


def test_a_cache_that_cannot_be_written_is_only_warned_of(inlay):
    Path("c").write_text("mine")
    assert "the cache cannot be written" in inlay("pack", "--cache", "c").stderr
    assert Path("c").read_text() == "mine" and Path("out/atlas.png").exists()


def test_it_stays_within_its_limit_and_keeps_what_was_used_last(inlay):
    save("s/large.png", noise(300, 300))
    save("c/mine.png", noise(2, 2))
    for padding, is_hit in ((0, False), (1, False), (0, True), (2, False), (0, True), (1, False)):
        assert hits(inlay, "--cache", "c", "--cache-limit", "1", "--padding", padding) == [is_hit]
        assert sum(entry.stat().st_size for entry in entries("c")) <= 1_000_000
    assert set(Path("c").iterdir()) == {Path("c/mine.png"), *entries("c")}


def test_few_versions_of_one_atlas_are_kept(inlay):
    for seed in range(6):
        save("s/run_0.png", noise(8, 8, seed))
        inlay("pack")
    assert len(entries()) == 4


def test_runs_share_it_at_once_while_it_is_deleted(inlay):
    inlay("pack", "--no-cache")

    def work(number):
        shutil.copytree("s", f"w{number}/s")
        for _ in range(6):
            shutil.rmtree(f"w{number}/out", ignore_errors=True)
            inlay("pack", "s", "-o", "out/", "--cache", "../c", cwd=f"w{number}")
            assert snapshot(f"w{number}/out") == snapshot("out")
            if number == 0:
                shutil.rmtree("c", ignore_errors=True)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


@pytest.mark.posix
def test_a_run_from_the_cache_still_protects_its_sources(inlay):
    inlay("pack")
    Path("out/atlas.png").unlink()
    Path("out/atlas.png").symlink_to("../s/run_0.png")
    before = snapshot("s")
    assert "would overwrite an input" in inlay("pack", status=2).stderr
    assert snapshot("s") == before

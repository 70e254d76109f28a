"""Depfiles, and the examples for Make, Ninja and CMake run by those programs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from art import noise, save, save_all, snapshot

CMAKE = ["cmake", "--build", "build"]
SYSTEMS = {
    "make": (None, ["make"]),
    "ninja": (None, ["ninja"]),
    "cmake-ninja": (["cmake", "-B", "build", "-G", "Ninja"], CMAKE),
    "cmake-make": (["cmake", "-B", "build", "-G", "Unix Makefiles"], CMAKE),
}


def read_rule(path):
    rule, empty_rules = Path(path).read_text().split("\n\n")
    targets, *inputs = rule.split(" \\\n  ")
    assert empty_rules.splitlines() == [f"{name}:" for name in inputs]
    return targets.removesuffix(":").split(), inputs


class Example:
    def __init__(self, inlay, repository, system):
        shutil.copytree(
            repository / "examples/build-systems", "game", ignore=shutil.ignore_patterns("build", ".*")
        )
        Path("bin").mkdir()
        Path("bin/inlay").symlink_to(inlay.program)
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
        self.env["PATH"] = f"{Path('bin').resolve()}:{os.environ['PATH']}"
        configure, self.command = SYSTEMS[system]
        if configure:
            self.call(configure)

    def call(self, command):
        result = subprocess.run(command, cwd="game", env=self.env, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        wait_for_next_tick()
        return result.stdout

    def packs(self):
        return "% full" in self.call(self.command)

    def packs_once(self):
        return self.packs() and not self.packs()

    def names(self):
        return set(json.loads(Path("game/build/game.json").read_text())["frames"])


def wait_for_next_tick():
    """Build tools cannot order two changes that have the same time."""
    clock = Path("clock")
    clock.touch()
    then = clock.stat().st_mtime_ns
    while clock.stat().st_mtime_ns == then:
        clock.touch()


@pytest.mark.posix
@pytest.mark.parametrize("system", SYSTEMS)
def test_an_example_packs_exactly_when_needed(inlay, repository, system):
    odd = "é" if "cmake" in system else "copy (2)/é #1 $x"  # CMake loses the escapes of those
    names = {"a", "old/b", "with space", odd, "c (3)", "x[1]"}
    save_all("demo/sprites", {name: noise(4, 4, i) for i, name in enumerate(names)})
    example = Example(inlay, repository, system)
    assert example.packs_once() and example.names() == names
    for name in ("a", odd):
        save(f"demo/sprites/{name}.png", noise(5, 5))
        assert example.packs_once()
    Path("demo/sprites/with space.png").touch()
    assert example.packs_once()
    Path("game/inlay.json").write_text(Path("game/inlay.json").read_text().replace("{", '{"padding": 5,'))
    assert example.packs_once()
    for added in ("old/c", "new/deep/d"):
        save(f"demo/sprites/{added}.png", noise(3, 3))
        assert example.packs_once() and added in example.names()
    Path("demo/sprites/a.png").unlink()
    assert example.packs_once() and "a" not in example.names()
    shutil.rmtree("demo/sprites/old")
    assert example.packs_once() and "old/b" not in example.names()
    if system != "cmake-make":  # it does not look at byproducts
        Path("game/build/game.png").unlink()
        assert example.packs_once() and Path("game/build/game.png").exists()


@pytest.mark.posix
def test_make_follows_names_that_its_syntax_cannot_hold(inlay, repository):
    names = ["a=b", "c;d", "50%", "x (old)/e", "f:g", "h|i", "it's"]
    save_all("demo/sprites", {name: noise(2, 2) for name in names})
    example = Example(inlay, repository, "make")
    assert example.packs_once()
    for name in names:
        Path(f"demo/sprites/{name}.png").touch()
        assert example.packs_once(), name


def test_all_that_is_read_is_listed(inlay):
    save_all("s", {"a": noise(4, 4), "sub/b": noise(4, 4, 1), "skipped": noise(4, 4, 2)})
    inlay("pack", save("c.png", noise(3, 3)), "-o", "foreign/f")
    project = {"input": ["s", "foreign/f.json"], "exclude": "skipped", "output": "out/", "keep-layout": True}
    Path("inlay.json").write_text(json.dumps(project))
    expected = ["foreign/f.json", "foreign/f.png", "inlay.json", "out/atlas.lock"]
    expected += ["s", "s/a.png", "s/sub", "s/sub/b.png"]
    for is_cached in (False, False, True):
        assert inlay.json("pack", "--depfile", "deps/a.d")["data"]["atlases"][0]["cached"] == is_cached
        assert read_rule("deps/a.d") == (["out/atlas.png", "out/atlas.json"], expected)


def test_atlases_share_a_depfile_or_have_their_own(inlay):
    save_all(".", {f"{name}/x": noise(4, 4) for name in "abc"})
    atlases = [{"input": name, "output": f"out/{name}"} for name in "abc"]
    atlases[1]["depfile"] = "b.d"
    Path("inlay.json").write_text(json.dumps({"depfile": "all.d", "atlases": atlases}))
    inlay("pack")
    assert read_rule("b.d") == (["out/b.png", "out/b.json"], ["b", "b/x.png", "inlay.json"])
    assert read_rule("all.d")[1] == ["a", "a/x.png", "c", "c/x.png", "inlay.json"]


@pytest.mark.parametrize("path", ["s/a.png", "inlay.json", "./atlas.json"])
def test_a_depfile_replaces_no_input_or_output(inlay, path):
    save("s/a.png", noise(4, 4))
    Path("inlay.json").write_text('{"input": "s"}')
    for _ in ("without the cache", "from the cache"):
        before = snapshot()
        inlay("pack", "--depfile", path, status=2)
        assert snapshot() == before
        inlay("pack")


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("Makefile", b"atlas.png: s/a.png\n\tinlay pack s\n"),
        ("Makefile", b"atlas.png: \\\n  s/a.png\n\tinlay pack s\n"),
        ("package.json", b'{"name": "game"}'),
        ("ci.yml", b"jobs:\n\n  pack: s\n"),
        ("main.d", b"module main;\nimport std.stdio : writeln;\n"),
        ("logo.png", b"any picture"),
    ],
)
def test_a_depfile_replaces_another_file_only_by_force(inlay, path, content):
    save("s/a.png", noise(4, 4))
    inlay("pack", "s")
    Path(path).write_bytes(content)
    before = snapshot()
    assert f"{path}: it already exists" in inlay("pack", "s", "--depfile", path, status=6).stderr
    assert snapshot() == before
    inlay("pack", "s", "--depfile", path, "--force")
    assert read_rule(path) == (["atlas.png", "atlas.json"], ["s", "s/a.png"])


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("rules.mk", b""),
        ("rules.mk", b"old.png: \\\r\n  gone\r\n\r\ngone:\r\n"),
    ],
)
def test_a_depfile_replaces_an_earlier_one(inlay, path, content):
    save("s/a.png", noise(4, 4))
    Path(path).write_bytes(content)
    inlay("pack", "s", "--depfile", path)
    assert read_rule(path) == (["atlas.png", "atlas.json"], ["s", "s/a.png"])

"""Outputs that stay untouched, hashed page names, and what a killed run leaves."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from art import load, noise, save, save_all, snapshot

HASHED = r"atlas(-\d)?\.[0-9a-f]{16}\.png"


@pytest.fixture
def sprites(inlay):
    return save_all("s", {f"n{i}": noise(20, 20, i) for i in range(4)})


def stamps(folder):
    return {path.name: (path.stat().st_ino, path.stat().st_ctime_ns) for path in Path(folder).iterdir()}


def test_only_outputs_that_change_are_written(inlay, sprites):
    assert inlay.json("pack", "s", "-o", "out/")["data"]["written"] == 2
    before = stamps("out")
    assert ", unchanged, " in inlay("pack", "s", "-o", "out/").stdout
    assert stamps("out") == before
    assert inlay.json("pack", "s", "-o", "out/", "--pivot", "C")["data"]["written"] == 1
    after = stamps("out")
    assert after["atlas.png"] == before["atlas.png"] and after["atlas.json"] != before["atlas.json"]


def test_an_output_damaged_at_the_same_size_is_written_again(inlay, sprites):
    inlay("pack", "s")
    whole = Path("atlas.png").read_bytes()
    Path("atlas.png").write_bytes(whole[:-1] + b"x")
    assert inlay.json("pack", "s")["data"]["written"] == 1
    assert Path("atlas.png").read_bytes() == whole


def test_a_hashed_name_follows_its_page_alone(inlay, sprites):
    words = ["pack", "s", "-o", "out/atlas-{n}", "--max-size", "20", "--keep-layout"]
    inlay(*words)
    plain = snapshot("out")
    first = [Path(page["image"]).name for page in inlay.json(*words, "--hash-names")["data"]["pages"]]
    for index, name in enumerate(first):
        assert re.fullmatch(HASHED, name)
        assert Path("out", name).read_bytes() == plain[f"atlas-{index}.png"]
        assert json.loads(Path(f"out/atlas-{index}.json").read_text())["meta"]["image"] == name
    save("s/n2.png", noise(20, 20, 9))
    second = [Path(page["image"]).name for page in inlay.json(*words, "--hash-names")["data"]["pages"]]
    (changed,) = set(second) - set(first)
    assert (load(Path("out", changed)) == noise(20, 20, 9)).all()
    assert sorted(path.name for path in Path("out").glob("*.png")) == second


def test_old_hashed_pages_go_with_their_data_but_copies_stay(inlay, sprites):
    inlay("pack", "s", "-o", "out/atlas-{n}", "--max-size", "20", "--hash-names")
    copy = next(Path("out").glob("atlas-0.*.png")).read_bytes()
    kept = ["atlas-0.backup.png", "atlas-1.0123456789abcdef.png", "atlas-0.20240101.png"]
    for name in kept:
        Path("out", name).write_bytes(copy)
    kept.append(save("out/atlas.0123456789abcdef.png", noise(2, 2)).name)
    inlay("pack", "s", "-o", "out/")
    assert set(snapshot("out")) == {"atlas.png", "atlas.json", *kept}


def test_a_hashed_page_in_the_input_folder_is_not_packed(inlay, sprites):
    for _ in range(2):
        assert inlay.json("pack", "s", "-o", "s/", "--hash-names")["data"]["sprites"] == 4


def test_unity_refuses_hashed_names(inlay, sprites):
    assert "--hash-names" in inlay("pack", "s", "--format", "unity", "--hash-names", status=2).stderr


def kill_while_writing(inlay, words):
    """Gives the hidden files that are left. A run that ends too soon to be caught is tried again."""
    left = []
    while not left:
        shutil.rmtree("out", ignore_errors=True)
        with subprocess.Popen([inlay.program, *words], stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not any(Path("out").glob(".inlay-*.tmp")):
                pass
            process.kill()
        assert process.returncode <= 0
        left = [path.name for path in Path("out").glob(".inlay-*.tmp")]
    return left


@pytest.mark.posix
def test_hidden_files_of_a_killed_run_are_cleared_and_those_in_use_stay(inlay):
    save_all("s", {f"n{i}": noise(2, 2, i) for i in range(200)})
    left = kill_while_writing(inlay, ["pack", "s", "-o", "out/", "--max-size", "2"])[0]
    _, machine, process, _ = left.split("-")
    Path("out", left + ".old").touch()
    kept = [f".inlay-{machine}-{os.getpid()}-0.tmp", f".inlay-{int(machine, 16) ^ 1:x}-{process}-0.tmp"]
    kept += [".inlay-notes.tmp", left + ".mine"]
    for name in kept:
        Path("out", name).touch()
    inlay("pack", "s", "-o", "out/")
    assert {path.name for path in Path("out").glob(".*")} == set(kept)

"""--watch: after every kind of change, the outputs become those of a full run."""

import contextlib
import json
import os
import queue
import shutil
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from art import noise, save, save_all, snapshot
from systems import SYSTEM

PATIENCE = 60


class Watch:
    def __init__(self, inlay, words, way):
        self.inlay = inlay
        self.process = subprocess.Popen(
            [inlay.program, "pack", *words, "--watch", "--json"],
            env={**os.environ, "INLAY_WATCH": way},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.results = queue.Queue()
        threading.Thread(target=lambda: [self.results.put(json.loads(line)) for line in self.lines()]).start()

    def lines(self):
        with self.process.stdout as stream:
            yield from stream

    def next(self, key="data"):
        """The next result of this kind."""
        while key not in (result := self.results.get(timeout=PATIENCE)):
            pass
        return result[key]

    def catches_up(self, *words):
        shutil.rmtree(".full", ignore_errors=True)
        self.inlay("pack", *words, "-o", ".full/", "--no-cache")
        wait_until(lambda: outputs() == snapshot(".full"))


def outputs():
    return snapshot("out")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while True:
        with contextlib.suppress(FileNotFoundError):  # caught in a commit
            if condition():
                return
        assert time.monotonic() < deadline
        time.sleep(0.005)


def replace(path, text):
    Path(".new").write_text(text)
    Path(".new").rename(path)


def stop(process):
    """Wine may hang if it interrupts a busy thread, so there Ctrl+C is left to the editor's tests."""
    ending = signal.SIGKILL if SYSTEM == "windows" else signal.SIGINT
    process.send_signal(ending)
    assert process.wait(PATIENCE) == (0 if ending == signal.SIGINT else -ending)


@pytest.fixture
def watch(inlay):
    save_all("s", {f"n{i}": noise(8 + i, 8, i) for i in range(4)})
    started = []

    def start(*words, way="notify"):
        started.append(Watch(inlay, words, way))
        return started[-1]

    yield start
    for watch in started:
        stop(watch.process)


@pytest.mark.parametrize("way", ["notify", "poll"])
def test_files_and_folders_come_and_go(watch, way):
    watching = watch("s", "-o", "out/", way=way)
    watching.next()
    for edit in (
        lambda: save("s/n0.png", noise(9, 9)),
        lambda: save("s/n1.png~", noise(7, 7)).rename("s/n1.png"),
        lambda: save("s/new/deep/a.png", noise(3, 3)),
        lambda: save("s/new/deep/a.png", noise(4, 3)),
        lambda: Path("s/new").rename("s/moved"),
        lambda: shutil.rmtree("s/moved"),
    ):
        edit()
        watching.catches_up("s")


def test_a_half_saved_file_leaves_the_last_good_outputs(watch):
    watching = watch("s", "-o", "out/")
    watching.next()
    good = outputs()
    content = save("whole.png", noise(30, 30)).read_bytes()
    with Path("s/n0.png").open("wb", buffering=0) as file:
        file.write(content[:100])
        assert "n0.png" in json.dumps(watching.next("error"))
        assert outputs() == good
        file.write(content[100:])
    watching.catches_up("s")


def test_the_input_folder_may_be_missing_or_replaced(watch):
    watching = watch("later/art", "-o", "out/")
    assert watching.next("error")["code"] == "NOT_FOUND"
    for seed in range(2):
        shutil.rmtree("later", ignore_errors=True)
        for size in (4, 5):
            save("later/art/a.png", noise(size, size, seed))
            watching.catches_up("later/art")


def test_a_broken_project_is_waited_out(watch):
    Path("inlay.json").write_text('{"input": ')
    watching = watch()
    watching.next("error")
    replace("inlay.json", '{"input": "s", "output": "out/"}')
    watching.next()
    good = outputs()
    replace("inlay.json", '{"input": "s", "output": "out/", "pading": 1}')
    assert "pading" in watching.next("error")["message"]
    save("t/other.png", noise(5, 5))
    assert outputs() == good
    replace("inlay.json", '{"input": ["s", "t"], "output": "out/", "padding": 1}')
    watching.catches_up()
    save("t/other.png", noise(6, 6))
    watching.catches_up()


def test_only_what_changed_is_decoded_and_compressed(watch):
    save_all("s", {f"tall{i}": noise(512, 400, i) for i in range(4)})
    words = ["s", "--layout", "rows", "--row-width", "512"]
    watching = watch(*words, "-o", "out/")
    watching.next()
    # Files that are very new are read again, since their stamps cannot yet be trusted.
    for seed in range(10, 1000):
        save(".new", noise(8, 8, seed)).rename("s/n0.png")
        reused = watching.next()["atlases"][0]["reused"]
        if reused["sources"] == 7 and reused["bands"] > 0:
            break
    assert reused["sources"] == 7 and reused["bands"] > 0
    watching.catches_up(*words)


def test_files_outside_the_input_folders_are_followed(inlay, watch):
    script = 'return {extension = ".txt", write = function() return "%s" end}'
    Path("mine.lua").write_text(script % "one")
    inlay("pack", save("c.png", noise(3, 3)), "-o", "foreign/f")
    Path("s/link.png").symlink_to(save("away/target.png", noise(2, 2)).resolve())
    words = ["s", "foreign/f.json", "--format", "mine.lua"]
    watching = watch(*words, "-o", "out/")
    watching.next()
    for edit in (
        lambda: Path("mine.lua").write_text(script % "two"),
        lambda: save("foreign/f.png", noise(3, 3, 1)),
        lambda: save("away/target.png", noise(3, 2)),
    ):
        edit()
        watching.catches_up(*words)


def places():
    frames = json.loads(Path("out/atlas.json").read_text())["frames"]
    return {name: (frame["frame"]["x"], frame["frame"]["y"]) for name, frame in frames.items()}


def test_repack_is_for_the_first_run_and_the_lock_is_followed(inlay, watch):
    inlay("pack", "s", "-o", ".other/", "--keep-layout", "--padding", "9")
    watching = watch("s", "-o", "out/", "--repack")
    watching.next()
    first = places()
    save(".new", noise(30, 30)).rename("s/a_large.png")
    wait_until(lambda: "a_large" in places())
    assert first.items() < places().items()
    wanted = json.loads(Path(".other/atlas.json").read_text())["frames"]["n0"]["frame"]
    assert first["n0"] != (wanted["x"], wanted["y"])
    while watching.next()["sprites"] != 5:
        pass

    def is_followed():
        """A run that was under way may have written over the new lock."""
        if f'"n0" 0 {wanted["x"]} {wanted["y"]} ' not in Path("out/atlas.lock").read_text():
            replace("out/atlas.lock", Path(".other/atlas.lock").read_text())
        return places()["n0"] == (wanted["x"], wanted["y"])

    wait_until(is_followed)


def test_its_own_outputs_in_the_input_folder_are_no_news(watch):
    watching = watch("s", "-o", "s/", "--keep-layout")
    assert watching.next()["sprites"] == 4
    save(".new.png", noise(3, 3)).rename("s/new.png")
    assert watching.next()["sprites"] == 5


def test_flags_that_no_change_can_mend_end_it(inlay):
    save("s/a.png", noise(2, 2))
    inlay("pack", "s", "--watch", "--format", "unity", "--hash-names", status=2)
    inlay("pack", "--watch", status=3)


def test_variants_and_companions_follow_their_own_files(watch):
    words = ["s", "--scale", "1,2", "--normal-suffix", "_n"]
    watching = watch(*words, "-o", "out/")
    watching.next()
    for seed, (name, side) in enumerate([("n0@2x", 16), ("n0_n", 8), ("n0@2x", 16), ("n0", 8)]):
        save(".new", noise(side, side, seed)).rename(f"s/{name}.png")
        watching.catches_up(*words)
    Path("s/n0@2x.png").unlink()
    watching.catches_up(*words)


def test_a_note_that_still_holds_is_said_once(inlay):
    save("s/a.png", noise(4, 4))
    inlay("pack", "s", "-o", "s/other")
    with subprocess.Popen(
        [inlay.program, "pack", "s", "-o", "out/", "--watch"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        first = process.stdout.readline()
        save(".b.png", noise(5, 4)).rename("s/b.png")
        second = process.stdout.readline()
        stop(process)
        said = process.stderr.read()
    assert "1 sprite" in first and "2 sprites" in second
    assert said.count("a page of another inlay atlas") == 1

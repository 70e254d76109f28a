"""The editor outlives a failed request, the project file stays whole, and the request then works."""

import errno
import io
import json
import time
from itertools import count
from pathlib import Path
from signal import SIGINT, SIGKILL
from types import SimpleNamespace

import pytest
from art import noise, save, save_all
from editor_client import Editor
from faulty import CHANGES, EXCHANGES, LINKS, TAKES_SPACE, disk_error, no_memory, signal_at, wait_until
from folders import put_back, read_all, visible
from scenarios import SAMPLES
from sweeps import assert_same

PROJECT = '{\n  // mine\n  "input": ["art"], "jobs": 1, "cache": false, "output": "out/a"\n}\n'
TPS_ART = ["art/héro/run_1.png", "art/héro/run_2.png", "art/coin.png", "art/old/junk.png", "panel.png"]
COMMAND = "edit --no-open"


def edits(*entries):
    return "POST", "edit", json.dumps({"edits": entries})


def upload():
    return "POST", "upload?name=new/b.png", Path("spare.png").read_bytes()


def drop(sample="new.atlas", images=("page.png", "loose.png")):
    files = {sample: (SAMPLES / sample).read_bytes(), **dict.fromkeys(images, Path("spare.png").read_bytes())}
    sizes = json.dumps({name: len(content) for name, content in files.items()})
    return "POST", "import", b"".join([sizes.encode(), b"\n", *files.values()])


REQUESTS = {
    "set": lambda: edits(
        {"op": "option", "name": "padding", "value": 4},
        {"op": "sprites", "names": ["run_1"], "set": {"pivot": [0.5, 1], "points": {"hand": [1, 2]}}},
        {"op": "animation", "name": "run", "set": {"fps": 9}},
    ),
    "inputs": lambda: edits({"op": "exclude", "names": ["run_2"]}, {"op": "add", "path": "spare.png"}),
    "animations": lambda: edits(
        {"op": "animation", "name": "run", "set": {"durations": [90, None]}},
        {"op": "animation-frames", "name": "run", "frames": [1, 0, "run_1"]},
        {"op": "rename-animation", "name": "run", "to": "dash"},
        {"op": "add-animation", "name": "nod", "frames": ["run_2"]},
    ),
    "atlases": lambda: edits({"op": "rename-atlas", "name": "b"}, {"op": "add-atlas", "name": "ui"}),
    "move": lambda: ("POST", "move", '{"names": ["run_2"], "to": "more", "create": true}'),
    "preview": lambda: ("GET", "outputs?format=css", None),
    "findings": lambda: ("GET", "findings", None),
    "upload": upload,
    "import": drop,
    "import a project": lambda: drop("game.tps", TPS_ART),
    "export": lambda: ("POST", "export", "{}"),
    "folder": lambda: ("GET", "folder", None),
}


@pytest.fixture(autouse=True)
def project(folder):
    save_all("art", {"run_1": noise(4, 4), "run_2": noise(4, 4, 1)})
    save("spare.png", noise(32, 32))
    Path("inlay.json").write_text(PROJECT)


def start(faulty, **plan):
    faulty.start(COMMAND, **plan)
    wait_until(lambda: faulty.output().endswith("\n") or faulty.has_ended(), "the editor does not start")
    return faulty.output() and Editor(SimpleNamespace(stdout=io.StringIO(faulty.output())))


def shown(editor):
    state = editor.get("state")
    return {key: state[key] for key in ("stale", "settings", "frames", "animations", "pages", "messages")}


def sweep(faulty, request, fault_at, cause):
    """Only the threads that serve requests meet faults, so that the count does not depend on timing."""
    editor, before = start(faulty), read_all()

    def reset():
        put_back(before)
        editor.post("open", path="inlay.json")

    def let_go_of_the_art(jobs):  # more threads than before start the store of pictures afresh
        atlases = [{"name": "a"}, {"name": "b"}]  # one for each build that the editor keeps
        Path("none").mkdir()
        Path("none.json").write_text(json.dumps({"input": "none", "jobs": jobs, "atlases": atlases}))
        editor.post("open", path="none.json")
        editor.get("state?atlas=b")

    reset()
    at_first = shown(editor)
    assert editor.request(*request).status == 200
    after, at_last = read_all(), shown(editor)
    let_go_of_the_art(2)
    reset()
    assert editor.request(*request).status == 200  # the other build also keeps what it compresses
    let_go_of_the_art(3)
    # A request frees its own just after it has answered. Too high a count only makes the test lenient.
    held = min(time.sleep(0.002) or faulty.board.blocks for _ in range(10))
    reset()
    faults = {}
    for number in count(1):
        faulty.plan(**fault_at(number), spares_main_thread=1, wants_stack=1)
        response = editor.request(*request)
        counted = faulty.board.counted
        faulty.plan()
        try:
            files = visible(read_all())
            assert response.status == 200 or cause in response.body.decode(), response.body
            is_done = response.status == 200 or (files == after and files != before)
            assert_same(files, after if is_done else before, f"status {response.status}")
            assert_same(shown(editor), at_last if is_done else at_first, "the state stays wrong")
        except AssertionError as error:
            faults.setdefault(faulty.stack(), f"call {number}: {str(error)[:300]}")
        reset()
        if counted < number:
            break
    assert not faults, "\n".join(f"{what}\n    at {at}" for at, what in faults.items())
    let_go_of_the_art(4)
    spare = 1  # a watcher keeps its list, once it has had a use for one
    wait_until(lambda: faulty.board.blocks <= held + spare, "blocks leaked")
    faulty.send(SIGINT)
    assert faulty.finish().status == 0
    return number - 1


@pytest.mark.parametrize("name", REQUESTS)
def test_each_allocation_of_a_request_fails(faulty, name):
    assert sweep(faulty, REQUESTS[name](), no_memory, "memory") > 10


@pytest.mark.parametrize("name", ["set", "upload", "import", "export"])
def test_each_write_of_a_request_fails(faulty, name):
    request = REQUESTS[name]()
    assert sweep(faulty, request, lambda call: disk_error(TAKES_SPACE, call, True, errno.ENOSPC), "full") >= 3


def test_each_allocation_of_the_start_fails(faulty):
    for number in count(1):
        if start(faulty, **no_memory(number)):
            has_failed = faulty.board.counted >= number
            faulty.send(SIGINT)
            assert faulty.finish().status == 0
            if not has_failed:
                break
        else:
            result = faulty.finish()
            assert result.status == 4 and "out of memory" in result.said, (number, result)
    assert number > 20 and Path("inlay.json").read_text() == PROJECT


def test_a_kill_while_saving_leaves_the_old_project_or_the_new(faulty):
    before, texts = read_all(), set()
    for number in count(1):
        put_back(before)
        editor = start(faulty, **signal_at(CHANGES, number, SIGKILL), unsupported=EXCHANGES | LINKS)
        try:
            editor.option("padding", 4)
            break
        except ConnectionError:
            assert faulty.finish().status == -SIGKILL
            texts.add(Path("inlay.json").read_text())
    assert number > 4 and texts <= {PROJECT, Path("inlay.json").read_text()}

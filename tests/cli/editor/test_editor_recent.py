"""The editor's list of recent projects."""

import shutil
from pathlib import Path

import pytest
from art import noise, save
from editor_client import start
from sample_files import write_sample

LIST = Path("state/inlay/recent.json")


@pytest.fixture(autouse=True)
def state_folder(inlay, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(inlay.folder / "state"))
    save("art/gem.png", noise(2, 2))


def recent(answer):
    return ["/".join(Path(each["path"]).parts[-2:]) for each in answer["projects"]]


def test_the_last_comes_first_and_each_comes_once(inlay):
    with start(inlay, write_sample()) as editor:
        editor.post("open", path="../art")
        assert recent(editor.get("recent")) == [f"{inlay.folder.name}/art", "tp/game.tps"]
        editor.option("padding", 1)
        editor.post("open", path="../new", new=True)
        editor.post("open", path="../art/inlay.json")
        editor.post("open", 404, path="../missing.json")
    with start(inlay) as editor:
        listed = editor.get("recent")
        assert recent(listed) == ["art/inlay.json", "new/inlay.json", "tp/game.tps"]
        shutil.rmtree("new")
        assert recent(editor.post("recent", forget=listed["projects"][0]["path"])) == ["tp/game.tps"]
        assert recent(editor.get("recent")) == ["tp/game.tps"] and Path("art/inlay.json").exists()


@pytest.mark.parametrize("content", [b"", b"[", b'{"a": 1}', b'[1, "x", null]', b"\xff"])
def test_a_damaged_list_starts_again(inlay, content):
    LIST.parent.mkdir(parents=True)
    LIST.write_bytes(content)
    with start(inlay) as editor:
        assert recent(editor.get("recent")) == []
        editor.post("open", path="new", new=True)
        assert recent(editor.get("recent")) == ["new/inlay.json"]


def test_a_list_that_cannot_be_kept_stops_nothing(inlay):
    Path("state").write_text("a file")
    with start(inlay) as editor:
        assert editor.post("open", path="art")["frames"] and recent(editor.get("recent")) == []


@pytest.mark.posix
def test_the_usual_place(inlay):
    with start(inlay, "art", env={"XDG_STATE_HOME": "", "HOME": str(inlay.folder / "home")}):
        assert [path.parent.name for path in Path("home").rglob("recent.json")] == ["inlay"]

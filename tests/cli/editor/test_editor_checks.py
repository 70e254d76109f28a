"""What the editor finds out before an export, and cancelling one."""

import json
from pathlib import Path

import art
import numpy as np
import pytest
from editor_client import start
from PIL import Image


@pytest.fixture
def editor(inlay):
    sprites = {f"run_{i}": art.on_canvas(art.noise(6, 6, i), 32, 32, 9, 9) for i in (1, 2, 4)}
    art.save_all("sprites", sprites)
    Path("inlay.json").write_text('{"input": "sprites", "output": "dist/game"}')
    with start(inlay) as running:
        yield running


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [("budget", "bytes=10", "over the budget"), ("output", "sprites/run_1", "overwrite an input")],
)
def test_what_would_stop_an_export_is_known_beforehand(editor, option, value, cause):
    assert editor.outputs()["messages"] == []
    editor.option(option, value)
    (error,) = editor.outputs()["messages"]
    assert cause in error["message"] and error["severity"] == "error"
    assert cause in editor.post("export", 400)["message"]


def test_findings_are_those_of_lint(editor, inlay):
    Path("sprites/twin.png").write_bytes(Path("sprites/run_1.png").read_bytes())
    editor.option("dedupe", False)
    linted = inlay.json("lint", status=1)["data"]["findings"]
    assert {each["kind"] for each in linted} >= {"gap", "duplicate"}
    while (found := editor.get("findings")["findings"]) is None:
        pass
    assert [(each["kind"], each["sprite"]) for each in found] == [
        (each["kind"], each["sprite"]) for each in linted
    ]


def test_a_preview_is_what_the_export_writes(editor):
    shown = editor.get("state")
    query = "format=css&folder=out&name=other"
    preview = editor.get(f"outputs?{query}")
    (page,) = preview["pages"]
    pixels = editor.pixels(page | {"id": f"{page['id']}?{query}"})
    assert not Path("out").exists()
    assert editor.post("export", format="css", folder="out", name="other")["files"] == preview["files"]
    assert np.array_equal(pixels, np.asarray(Image.open("out/other.png").convert("RGBA")))
    assert editor.get("state") == shown and editor.pixels(shown["pages"][0]).any()


def test_a_cancelled_export_writes_nothing(editor):
    editor.post("cancel", job=7)
    assert editor.post("export", 409, job=7)["code"] == "CANCELLED"
    assert not Path("dist").exists()
    editor.post("export", job=8)
    assert "run_1" in json.loads(Path("dist/game.json").read_text())["frames"]

"""INLAY writes the bytes that build/inlay did when test_same_bytes.py ran with the same INLAY_RECORDINGS."""

import json
import os
import shutil
from pathlib import Path

import pytest
from recording import digests

RUNS = sorted(Path(os.environ["INLAY_RECORDINGS"]).resolve().glob("*/run.json"))
assert RUNS, "nothing is recorded there"


@pytest.mark.parametrize("file", RUNS, ids=lambda file: " ".join(json.loads(file.read_text())["words"]))
def test_a_recorded_run(inlay, file):
    run = json.loads(file.read_text())
    shutil.copytree(file.parent / "art", ".", dirs_exist_ok=True)
    inlay(*run["words"], status=run["status"], env={"SOURCE_DATE_EPOCH": "1700000000"})
    assert digests("out") == run["files"]

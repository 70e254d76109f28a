"""Fixtures for tests that run the program. INLAY names it; the default is build/inlay."""

import json
import os
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("oracle", "random_edits")

ROOT = Path(__file__).resolve().parents[2]


class Inlay:
    """Runs the program in a scratch folder, and checks its exit status."""

    def __init__(self, folder):
        self.program = Path(os.environ.get("INLAY", ROOT / "build/inlay")).resolve()
        self.folder = folder

    def __call__(self, *words, status=0, env=None, **settings):
        result = subprocess.run(
            [self.program, *words_as_text(words)],
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            **{"cwd": self.folder, "timeout": 300, **settings},
        )
        assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, result.stderr
        assert status is None or result.returncode == status, result.stderr
        return result

    def json(self, *words, **settings):
        return json.loads(self(*words, "--json", **settings).stdout)


def words_as_text(words):
    return [word if isinstance(word, bytes) else str(word) for word in words]


@pytest.fixture
def inlay(tmp_path, monkeypatch):
    """The program. The test and the program both work in one empty folder."""
    runner = Inlay(tmp_path)
    monkeypatch.chdir(tmp_path)
    return runner


@pytest.fixture(scope="session")
def inlay_in():
    """Gives the program in a folder, for fixtures that outlast a test."""
    return Inlay


@pytest.fixture(scope="session")
def test_data():
    """The public test data; without it the test is skipped."""
    folder = Path(os.environ.get("INLAY_TEST_DATA", ""))
    if not (folder / "corpus").is_dir():
        pytest.skip("INLAY_TEST_DATA does not lead to the public test data")
    return folder.resolve()


@pytest.fixture(scope="session")
def repository():
    return ROOT

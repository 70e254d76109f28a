"""Fixtures for every suite. Tests that are meant for another system are skipped."""

import os
import shutil
from pathlib import Path

import pytest
from program import ROOT, Inlay
from systems import SYSTEM, skip_unless

pytest.register_assert_rewrite("oracle", "random_edits")
pytest_plugins = ["wine_server"] if SYSTEM == "windows" else []


def pytest_runtest_setup(item):
    for system in ("posix", "windows"):
        if item.get_closest_marker(system):
            skip_unless(system)
    if item.get_closest_marker("svg"):
        skip_unless("posix")


@pytest.fixture(autouse=True, scope="session")
def own_state_folder(tmp_path_factory):
    """The editor's recent projects must not reach the user's own list."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture
def tmp_path(tmp_path, request):
    """Kept only after a failure. Removing a whole suite's files later can take minutes.

    pytest's own `tmp_path_retention_policy` needs 7.3, and Debian 12 has 7.2.
    """
    failures = request.session.testsfailed
    yield tmp_path
    if request.session.testsfailed == failures:
        shutil.rmtree(tmp_path, ignore_errors=True)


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


if SYSTEM == "windows":

    @pytest.fixture(autouse=True)
    def without_links_or_pipes(tmp_path, monkeypatch):  # tmp_path makes a link of its own, so it comes first
        for name in ("symlink", "mkfifo"):
            monkeypatch.setattr(os, name, lambda *_, **__: skip_unless("posix"))

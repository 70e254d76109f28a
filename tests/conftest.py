"""For every suite: skips tests that are meant for another system, and clears up after those that pass."""

import os
import shutil

import pytest
from systems import SYSTEM, skip_unless


def pytest_runtest_setup(item):
    for system in ("posix", "windows"):
        if item.get_closest_marker(system):
            skip_unless(system)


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


if SYSTEM == "windows":

    @pytest.fixture(autouse=True)
    def without_links_or_pipes(tmp_path, monkeypatch):  # tmp_path makes a link of its own, so it comes first
        for name in ("symlink", "mkfifo"):
            monkeypatch.setattr(os, name, lambda *_, **__: skip_unless("posix"))

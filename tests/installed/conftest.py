"""Fixtures for tests of inlay as its users get it. `make test-installed` first makes the packages."""

import os
import platform
import shutil
import subprocess

import pytest
from program import ROOT

# These builds prove that the steps work, so they are not optimised.
QUICKLY = {"CMAKE_BUILD_TYPE": "None", "CMAKE_GENERATOR": "Ninja"}


def run_command(*words, env=None, **settings):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    result = subprocess.run(
        words, env={**environment, **QUICKLY, **(env or {})}, capture_output=True, text=True, **settings
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="session")
def run():
    """Runs a command that must succeed, and gives what it printed."""
    return run_command


@pytest.fixture(scope="session")
def repository():
    return ROOT


@pytest.fixture(scope="session")
def package():
    """Finds the newest package whose name ends so."""
    return lambda ending: max((ROOT / "build/packages").glob(f"inlay*{ending}"), key=os.path.getmtime)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory, package):
    """The tarball, unpacked far from where it was made."""
    folder = tmp_path_factory.mktemp("unpacked")
    run_command(
        "tar", "-xf", package(f"-linux-{platform.machine()}.tar.gz"), "-C", folder, "--strip-components=1"
    )
    return folder


@pytest.fixture(scope="session")
def git_url(tmp_path_factory):
    """A repository of the working tree, so that changes are tested before they are committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run_command("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    run_command(*git, "init", "-q", "-b", "main")
    run_command(*git, "add", "-A")
    run_command(*git, "commit", "-q", "--no-gpg-sign", "-m", "The working tree")
    return folder.as_uri()

"""A pytest plugin that gives each worker a Wine server of its own, and repeats a test that outlives it.

Wine 8's server sometimes fails an assertion of its own while a program polls a socket. Every program on it
then ends with status 0 and its work undone, so that test's result means nothing, whether it passed or failed.
A test is never repeated while the server lives.
"""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

ATTEMPTS = 8


class WineServer:
    def __init__(self, template):
        """A server belongs to one prefix. Its drives are links to those of `template`."""
        self.prefix = Path(tempfile.mkdtemp(prefix="worker-", dir=template.parent))
        for entry in template.iterdir():
            if entry.is_dir():
                (self.prefix / entry.name).symlink_to(entry)
            else:
                shutil.copy(entry, self.prefix)
        os.environ["WINEPREFIX"] = str(self.prefix)
        self.log = self.prefix / "server.log"
        self.process = None

    def is_alive(self):
        # A dying server drops its programs a moment before it can be waited for, but its lock goes with them.
        return self.process is not None and subprocess.run(["wineserver", "--kill=0"]).returncode == 0

    def start(self):
        if self.process:
            self.process.wait()
        with self.log.open("w") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(["wineserver", "--foreground", "--persistent"], **streams)
            while not self.is_alive():
                assert self.process.poll() is None, self.log.read_text()
                time.sleep(0.05)
            # Wine's services inherit the streams of the first program, and would hold a test's pipes open.
            subprocess.run([os.environ["WINE"], "wineboot"], check=True, **streams)

    def close(self):
        if self.process:
            subprocess.run(["wineserver", "--kill"])
            self.process.wait()
        shutil.rmtree(self.prefix)


SERVER = pytest.StashKey[WineServer]()


def pytest_configure(config):
    config.stash[SERVER] = WineServer(Path(os.environ["WINE_TEMPLATE"]))
    config.add_cleanup(config.stash[SERVER].close)


@pytest.fixture
def open_in_wine(pytestconfig):
    """Gives the paths that Windows programs have open, since the server holds each for them."""

    def paths():
        for link in Path(f"/proc/{pytestconfig.stash[SERVER].process.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                yield link.readlink()

    return paths


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item, nextitem):
    server = item.config.stash[SERVER]
    if not server.is_alive():
        server.start()
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for _ in range(ATTEMPTS):
        reports = runtestprotocol(item, log=False, nextitem=nextitem)
        if server.is_alive():
            break
        last_words = f"Wine's server died during {item.nodeid}: {server.log.read_text()[-200:]}"
        warnings.warn(last_words, stacklevel=1)
        server.start()
    else:
        reports[-2].outcome, reports[-2].longrepr = "failed", f"{ATTEMPTS} times over, {last_words}"
    for report in reports:
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True

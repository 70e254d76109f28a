"""Starts `inlay edit` and talks to it as its page does."""

import http.client
import json
import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

import numpy as np
from systems import SYSTEM

PATIENCE = 60


class Editor:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:")
        self.port, self.root = urlsplit(self.address).port, urlsplit(self.address).path

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def request(self, method, route, body=None, headers=None):
        """A route that starts with a slash does not get the token."""
        connection = self.connect()
        connection.request(method, route if route.startswith("/") else self.root + route, body, headers or {})
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def call(self, method, route, body=None, status=200, headers=None):
        response = self.request(method, route, body, headers)
        assert response.status == status, response.body
        answer = json.loads(response.body)
        return answer if status == 200 else answer["error"]

    def get(self, route, status=200):
        return self.call("GET", route, status=status)

    def post(self, route, status=200, **members):
        return self.call("POST", route, json.dumps(members), status)

    def edit(self, *edits, status=200):
        return self.post("edit", status, edits=edits)

    def set(self, *names, status=200, **values):
        return self.edit({"op": "sprites", "names": names, "set": values}, status=status)

    def option(self, name, value, status=200):
        return self.edit({"op": "option", "name": name, "value": value}, status=status)

    def upload(self, name, content, status=200, replace=False):
        return self.call("POST", f"upload?name={quote(name)}{'&replace=true' * replace}", content, status)

    def outputs(self):
        """Asks again, as the page does, if news from the disk interrupts the work."""
        for _ in range(10):
            answer = self.get("outputs")
            if answer["bytes"] is not None or answer["messages"]:
                break
        return answer

    def pixels(self, page):
        response = self.request("GET", f"pixels/{page['id']}")
        assert response.status == 200
        return np.frombuffer(response.body, np.uint8).reshape(page["h"], page["w"], 4)

    @contextmanager
    def events(self):
        """Gives an iterator of revisions."""
        connection = self.connect()
        connection.request("GET", self.root + "events")
        with connection.getresponse() as response:
            assert response.getheader("Content-Type") == "text/event-stream"
            yield revisions(response)
        connection.close()


def revisions(response):
    for _ in range(4 * PATIENCE):  # there are four lines a second even without news
        line = response.readline()
        if line.startswith(b"data:"):
            yield json.loads(line[5:])["revision"]


def interrupt(process):
    if SYSTEM == "windows" and process.poll() is None:
        # Wine's handler for the signal calls malloc, and hangs if it interrupted a thread in malloc. So the
        # signal goes to the second thread, which waits for requests; the first may be packing.
        os.kill(int(os.listdir(f"/proc/{process.pid}/task")[:2][-1]), signal.SIGINT)
    else:
        process.send_signal(signal.SIGINT)


@contextmanager
def start(inlay, *words, env=None, opens=False):
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            [inlay.program, "edit", *map(str, words), *([] if opens else ["--no-open"])],
            cwd=inlay.folder,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        )
        try:
            yield Editor(process)
        finally:
            interrupt(process)
            process.communicate(timeout=PATIENCE)
            errors.seek(0)
            assert process.returncode == 0, errors.read()


def frames(state):
    return {frame["name"]: frame for frame in state["frames"]}


def project():
    return json.loads(Path("inlay.json").read_bytes())

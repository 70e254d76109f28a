"""Chromium, looking at a folder. CHROMIUM names the program if it is not `chromium` on the PATH."""

import base64
import contextlib
import functools
import io
import json
import os
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import art
import scene
from program import ROOT

HERE = Path(__file__).parent / "web"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextlib.contextmanager
def start():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "Chromium is not installed"
    command = ["node", HERE / "chromium.js", program]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        yield functools.partial(visit, process)


def visit(process, driver, engine=None, html="", screenshot=False, **given):
    """Calls `run` of web/DRIVER.browser.js in the current folder, and gives its result or a screenshot.

    `engine` is a script below node_modules. A warning in the console fails the test.
    """
    scripts = ([ROOT / "node_modules" / engine] if engine else []) + [HERE / f"{driver}.browser.js"]
    page = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin: 0">'
    for script in scripts:
        shutil.copy(script, ".")
        page += f'<script src="{script.name}"></script>'
    Path("index.html").write_text(page + html, encoding="utf-8")
    with serve(Path.cwd()) as url:
        request = {
            "url": url,
            "viewport": dict(zip(("width", "height"), given.get("canvas", scene.CANVAS), strict=True)),
            "screenshot": screenshot,
            "input": {"canvas": scene.CANVAS, **given},
        }
        print(json.dumps(request), file=process.stdin, flush=True)
        answer = json.loads(process.stdout.readline())
    assert not answer["complaints"], answer["complaints"]
    return picture(answer["picture"]) if screenshot else answer["value"]


def picture(text):
    """The pixels of a PNG file in base64, or of its data URL."""
    return art.load(io.BytesIO(base64.b64decode(text.rpartition(",")[2])))

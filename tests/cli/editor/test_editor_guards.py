"""The editor answers only its own page, and writes only where it should."""

import json
import os
import socket
from contextlib import ExitStack
from pathlib import Path

import art
import pytest
from editor_client import start

EDIT = json.dumps({"edits": [{"op": "option", "name": "padding", "value": 9}]})


@pytest.fixture
def editor(inlay):
    art.save("game/sprites/a.png", art.noise(2, 2))
    Path("game/inlay.json").write_text('{"input": "sprites"}')
    Path("outside").mkdir()
    os.symlink("../../outside", "game/sprites/linked")
    os.symlink("../../outside/target.png", "game/sprites/link.png")
    before = art.snapshot()
    with start(inlay, "game") as running:
        yield running
        assert running.get("state")["frames"]
    assert art.snapshot() == before


def test_it_listens_on_loopback_only(editor):
    tables = [Path("/proc/net/tcp"), Path("/proc/net/tcp6")]
    if not tables[0].exists():
        pytest.skip("the system does not list its sockets")
    rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{editor.port:04X}")]
    assert listening == [f"0100007F:{editor.port:04X}"]


def test_every_route_needs_the_token(inlay, editor):
    token = editor.root.strip("/")
    with start(inlay, "game") as other:
        assert len(token) == 32 and other.root != editor.root
    near = token[:-1] + ("1" if token[-1] == "0" else "0")
    for root in ("/", f"/{near}/", f"/{token[:-1]}/", f"/{token}0/"):
        for route in ("", "state", "tables", "events", "folder", "pixels/0"):
            response = editor.request("GET", root + route)
            assert response.status == 403 and token.encode() not in response.body
        assert editor.call("POST", root + "edit", EDIT, 403)["code"] == "FORBIDDEN"


def test_host_and_origin_must_be_its_own(editor):
    port = editor.port
    hosts = [f"site.invalid:{port}", f"localhost.invalid:{port}", f"127.0.0.1:{port}0", "127.0.0.1", ""]
    origins = ["null", "", f"https://127.0.0.1:{port}", *(f"http://{host}" for host in hosts)]
    for headers in [{"Host": host} for host in hosts] + [{"Origin": origin} for origin in origins]:
        editor.call("GET", "state", None, 403, headers)
        editor.call("POST", "edit", EDIT, 403, headers)
    for host in (f"127.0.0.1:{port}", f"localhost:{port}"):
        editor.call("GET", "state", headers={"Host": host, "Origin": f"http://{host}"})


def test_answers_cannot_be_framed_sniffed_or_shared(editor):
    response = editor.request("GET", "state")
    policy = response.getheader("Content-Security-Policy")
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert response.getheader("X-Content-Type-Options") == "nosniff"
    assert response.getheader("Access-Control-Allow-Origin") is None


def test_it_serves_no_file_from_the_disk_and_changes_nothing_on_get(editor):
    for route in ("inlay.json", "sprites/a.png", "../inlay.json", "%2e%2e/game/inlay.json", "export", "undo"):
        assert editor.request("GET", route).status in (403, 404)
    for method in ("PUT", "DELETE", "OPTIONS"):
        assert editor.request(method, "inlay.json").status == 404


def test_large_requests_are_refused(editor):
    for route, limit in (("edit", 16 << 20), ("upload?name=b.png", 256 << 20)):
        assert editor.call("POST", route, None, 413, {"Content-Length": limit + 1})["code"] == "TOO_LARGE"
    editor.call("POST", "edit", iter([b" " * (1 << 20)] * 16 + [b" "]), 413)


def test_an_upload_that_is_cut_short_is_dropped(editor):
    content = Path("game/sprites/a.png").read_bytes()
    connection = editor.connect()
    connection.request(
        "POST", editor.root + "upload?name=b.png", content, {"Content-Length": len(content) + 9}
    )
    connection.sock.shutdown(socket.SHUT_WR)
    assert connection.getresponse().status == 400
    connection.close()


@pytest.mark.posix
def test_uploads_stay_in_the_art_folder(editor):
    content = Path("game/sprites/a.png").read_bytes()
    names = ["", "../b.png", "x/../../b.png", "..\\b.png", f"{Path.cwd()}/outside/b.png", "C:b.png", ".b.png"]
    for name in [*names, "x//b.png", "x/", "b\n.png", "linked/b.png", "link.png"]:
        editor.upload(name, content, 400, replace=True)


def test_malformed_requests_change_nothing(editor):
    for body in ("{", "[]", '{"edits": 1}', '{"edits": [1]}', "[" * 9999, b"\xff\xfe\x00"):
        editor.call("POST", "edit", body, 400)
    for edit in [
        {"op": "erase"},
        {"op": "option", "name": "paddin", "value": 1},
        {"op": "option", "name": "padding"},
        {"op": "option", "name": "padding", "value": -1},
        {"op": "option", "name": "input", "value": [1]},
        {"op": "sprites", "names": "a", "set": {}},
        {"op": "sprites", "names": ["b"], "set": {"pivot": "C"}},
        {"op": "sprites", "names": ["a"], "set": {"match": "*"}},
        {"op": "sprites", "names": ["a"], "set": {"slice": 9}},
        {"op": "sprites", "names": ["a"], "set": {"points": 1}},
        {"op": "animation", "name": "a", "set": {"fps": 1}},
        {"op": "add", "path": "inlay.json"},
        {"op": "exclude", "names": [None]},
    ]:
        assert editor.edit(*json.loads(EDIT)["edits"], edit, status=400)["message"]
    editor.post("open", 400, atlas=1)


def test_open_windows_cannot_use_up_the_threads(editor):
    with ExitStack() as windows:
        for _ in range(12):
            next(windows.enter_context(editor.events()))
        editor.get("events", 409)
        editor.get("state")

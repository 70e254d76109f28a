"""What is special about Windows, under Wine."""

import contextlib
import json
import os
import pty
import re
import subprocess
import threading
import time
import urllib.request
import zipfile
from pathlib import Path

import pytest
from art import noise, save, save_all, snapshot
from atlas import Atlas
from recipe import libraries_of

pytestmark = pytest.mark.windows

PATIENCE = 90
SHARE_READ, SHARE_WRITE, SHARE_DELETE = 1, 2, 4
DLLS_OF_WINDOWS = {"advapi32", "bcrypt", "kernel32", "msvcrt", "ws2_32"}


def on_drive(path):
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")


@pytest.fixture
def sprites(inlay):
    return save_all("art", {"a": noise(9, 7), "sub/b": noise(5, 6)})


def test_the_exe_stands_alone(repository):
    exe = repository / "build/windows/inlay.exe"
    dump = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", exe], text=True)
    assert "kernel32" in (dlls := set(re.findall(r"dll name: (\S+)\.dll", dump.lower())))
    assert dlls <= DLLS_OF_WINDOWS
    content = exe.read_bytes()
    assert len(content) < 6_000_000
    assert b">UTF-8</activeCodePage>" in content and b">true</longPathAware>" in content
    assert "ProductVersion".encode("utf-16-le") in content
    assert (repository / "packaging/windows/inlay.ico").read_bytes()[-200:] in content


def test_the_zip_works_where_it_is_unpacked(repository, tmp_path):
    newest = max((repository / "build/packages").glob("*.zip"), key=os.path.getmtime)
    with zipfile.ZipFile(newest) as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / newest.stem
    command = [os.environ["WINE"], "inlay.exe", "pack", r"example\sprites", "-o", r"out\game"]
    subprocess.run(command, cwd=folder, check=True)
    assert "hero/walk_1" in Atlas(folder / "out/game").frames
    wanted = {*libraries_of("windows"), "inlay", "mingw-w64", "gcc-runtime"}
    assert {path.stem for path in (folder / "licences").iterdir()} == wanted


@pytest.mark.parametrize(
    "spell",
    [lambda path: path.replace("/", "\\"), on_drive, lambda path: on_drive(path).replace("\\", "/").lower()],
)
def test_slashes_and_drives(inlay, sprites, spell):
    inlay("pack", spell("./art/"), "-o", spell("out/deep/game"))
    Atlas("out/deep/game").assert_holds(sprites)
    assert Atlas("out/deep/game").data[0]["meta"]["image"] == "game.png"


def test_a_project_is_relative_to_its_file(inlay, sprites):
    Path("project").mkdir()
    Path("project/inlay.json").write_text(json.dumps({"input": ["../art"], "output": on_drive("out/x")}))
    inlay("pack", on_drive("project/inlay.json"))
    Atlas("out/x").assert_holds(sprites)


def test_init_writes_paths_that_any_system_reads(inlay, sprites):
    inlay("init", ".\\art\\sub\\")
    assert '"art/sub"' in Path("inlay.json").read_text()


def test_any_script_in_paths(inlay):
    sprites = save_all("絵 Ω", {"герой/走る": noise(4, 4), "🙂": noise(3, 5)})
    assert "مخرج" in inlay("pack", "絵 Ω", "-o", "مخرج\\ß").stdout
    Atlas("مخرج/ß").assert_holds(sprites)


def test_paths_past_260_characters(inlay):
    deep = "/".join(["a-long-folder-name"] * 16)
    sprites = save_all(f"{deep}/art", {"a": noise(4, 4)})
    for _ in range(2):
        inlay("pack", f"{deep}/art", "-o", f"{deep}/out/game")
    Atlas(f"{deep}/out/game").assert_holds(sprites)


def test_wildcards_ignore_case(inlay, sprites):
    inlay("pack", "ART\\*\\?.PNG")
    assert set(Atlas().frames) == {"b"}


@pytest.mark.parametrize("output", ["con", "out\\AUX", "nul\\game", "com1.x", "out\\a:b", "what?"])
def test_names_that_windows_reserves_are_refused(inlay, sprites, output):
    before = snapshot()
    assert "cannot be written" in inlay("pack", "art", "-o", output, status=6).stderr
    assert snapshot() == before


def test_sprites_named_like_devices_get_other_files(inlay, sprites):
    inlay("pack", "art", "--format", "godot", "--replace", "^a$=con", "--replace", "sub=aux", "-o", "out/")
    assert {"_con.tres", "_aux"} <= {path.name for path in Path("out").rglob("*")}


def test_svg_is_refused(inlay):
    Path("a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>')
    assert "cannot read SVG; export the image as PNG" in inlay("pack", "a.svg", status=5).stderr
    assert "SVG" not in inlay("formats").stdout


def test_outputs_that_differ_only_in_case_clash(inlay, sprites):
    atlases = [{"name": "one", "output": "game"}, {"name": "two", "output": "Game"}]
    Path("inlay.json").write_text(json.dumps({"input": ["art"], "atlases": atlases}))
    assert "would both write" in inlay("pack", status=2).stderr


@pytest.fixture(scope="session")
def hold(tmp_path_factory):
    program = tmp_path_factory.mktemp("viewer") / "held.exe"
    subprocess.run(
        ["x86_64-w64-mingw32-gcc", Path(__file__).parent / "windows/held.c", "-o", program], check=True
    )

    @contextlib.contextmanager
    def holding(path, sharing):
        command = [os.environ["WINE"], program, path, str(sharing)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as viewer:
            assert viewer.stdout.readline() == "holding\n"
            yield

    return holding


@pytest.mark.parametrize("sharing", [SHARE_READ | SHARE_WRITE, SHARE_READ | SHARE_DELETE])
def test_an_output_that_a_viewer_holds_is_replaced(inlay, sprites, hold, sharing):
    inlay("pack", "art", "--padding", "40", "-o", "out/")
    with hold("out/atlas.png", sharing):
        inlay("pack", "art", "-o", "out/")
    inlay("pack", "art", "-o", "fresh/")
    assert snapshot("out") == snapshot("fresh")


@pytest.mark.parametrize("sharing", [0, SHARE_READ])
def test_an_output_that_is_locked_leaves_all_as_it_was(inlay, sprites, hold, sharing):
    inlay("pack", "art", "-o", "out/")
    before = snapshot("out")
    with hold("out/atlas.png", SHARE_READ | SHARE_WRITE), hold("out/atlas.json", sharing):
        result = inlay("pack", "art", "--padding", "40", "-o", "out/", status=6)
    assert "atlas.json: cannot be written: another program is using it" in result.stderr
    assert snapshot("out") == before


@contextlib.contextmanager
def in_console(inlay, *words):
    """Wine makes a terminal into a console that the program has to itself, as after a double click."""
    terminal, far_end = pty.openpty()
    command = ["setsid", "--ctty", inlay.program, *words]
    process = subprocess.Popen(command, stdin=far_end, stdout=far_end, stderr=far_end)
    shown = bytearray()

    def read_all():
        with contextlib.suppress(OSError):
            while True:
                shown.extend(os.read(terminal, 4096))

    def find(pattern):
        return re.search(pattern, re.sub(r"\x1b\[[\d;?]*[a-zA-Z]|\s", "", shown.decode(errors="replace")))

    threading.Thread(target=read_all, daemon=True).start()
    try:
        yield (
            process,
            lambda pattern: wait_until(lambda: find(pattern)),
            lambda keys: os.write(terminal, keys),
        )
    finally:
        process.kill()
        process.wait()
        os.close(far_end)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def get(address, route):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + route) as answer:
        return answer.read()


def wait_for_sprite(address, name):
    wait_until(lambda: f'"{name}"' in get(address, "state").decode())
    return json.loads(get(address, "state"))


def test_the_editor_serves_its_page_and_follows_the_art(inlay, sprites):
    with subprocess.Popen(
        [inlay.program, "edit", "art", "--no-open"], stdout=subprocess.PIPE, text=True
    ) as editor:
        try:
            address = editor.stdout.readline().strip()
            assert "options" in json.loads(get(address, "tables"))
            wait_for_sprite(address, "sub/b")
            save("art/sub/new.png", noise(8, 8))
            wait_for_sprite(address, "sub/new")
        finally:
            editor.kill()


@pytest.mark.parametrize(("way", "watched"), [("notify", {".", "art"}), ("poll", set())])
def test_watching_holds_nothing_open_below_the_art(inlay, sprites, open_in_wine, way, watched):
    """Windows cannot rename a folder while anything below it is open. Wine can, so this lists the handles."""

    def held():
        inside = (path for path in open_in_wine() if path.is_relative_to(Path.cwd()))
        return {str(path.relative_to(Path.cwd())) for path in inside} - {"out"}

    command = [inlay.program, "pack", on_drive("art"), "-o", on_drive("out/game"), "--watch"]
    settings = {
        "cwd": "..",
        "env": {**os.environ, "INLAY_WATCH": way},
        "stdout": subprocess.PIPE,
        "text": True,
    }
    with subprocess.Popen(command, **settings) as process:
        try:
            wait_until(lambda: "2 sprites" in process.stdout.readline())
            save(".new.png", noise(3, 3)).rename("art/sub/c.png")
            wait_until(lambda: "3 sprites" in process.stdout.readline())
            wait_until(lambda: held() == watched)
            Path("art").rename("moved")
            wait_until(lambda: held() == watched - {"art"})
            Path("moved/sub").rename("art")
            wait_until(lambda: "2 sprites" in process.stdout.readline())
            wait_until(lambda: held() == watched)
        finally:
            process.kill()


ADDRESS = r"(http://127\.0\.0\.1:\d+/\w+/)"


def test_a_double_click_opens_the_editor(inlay):
    with in_console(inlay) as (process, wait_for, press):
        assert json.loads(get(wait_for(ADDRESS)[1], "state"))
        wait_for(r"Ctrl\+C")
        press(b"\x03")
        assert process.wait(PATIENCE) == 0


def test_dropping_a_folder_opens_it_in_the_editor(inlay):
    save("game/art/hero.png", noise(4, 4))
    with in_console(inlay, on_drive("game/art")) as (_, wait_for, _):
        state = wait_for_sprite(wait_for(ADDRESS)[1], "hero")
    assert state["project"]["folder"].endswith("/game")


def test_a_window_that_shows_a_failure_stays_open(inlay):
    with in_console(inlay, on_drive("нет")) as (process, wait_for, press):
        wait_for("нет:nosuchfile.*PressEnter")
        assert process.poll() is None
        wait_until(lambda: press(b"\r") and process.poll() is not None)
        assert process.returncode == 3

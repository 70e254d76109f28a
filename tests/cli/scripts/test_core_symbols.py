"""The check that keeps the system out of the core."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "scripts/core_symbols.py"
HEADERS = "".join(f"#include <{name}.h>\n" for name in ["pthread", "stdio", "stdlib", "string", "time"])
SOUND = {
    "first": 'const char *const names[] = {"a", "b"};\nint first(int i) { return strlen(names[i]); }',
    "second": "int first(int);\nvoid *second(void) { return malloc(first(1)); }",
}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads ELF objects")


def check(folder, sources):
    for name, text in sources.items():
        command = ["cc", "-fPIC", "-c", "-x", "c", "-", "-o", folder / f"{name}.c.o"]
        subprocess.run(command, input=HEADERS + text, text=True, check=True)
    subprocess.run(["ar", "rc", folder / "core.a", *folder.glob("*.o")], check=True)
    return subprocess.run([sys.executable, SCRIPT, folder / "core.a"], capture_output=True, text=True)


def test_pure_code_passes(tmp_path):
    done = check(tmp_path, SOUND)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ('void *f(void) { return fopen("a", "r"); }', "uses fopen"),
        ('void *f(void) { return getenv("HOME"); }', "uses getenv"),
        ("long f(void) { return time(0); }", "uses time"),
        ("int f(pthread_mutex_t *m) { return pthread_mutex_lock(m); }", "uses pthread_mutex_lock"),
        ("extern const int disk_files;\nint f(void) { return disk_files; }", "uses disk_files"),
        ("int luaL_openlibs(void);\nint f(void) { return luaL_openlibs(); }", "uses luaL_openlibs"),
        ("int munmap(void *, size_t);\nint f(void) { return munmap(0, 0); }", "uses munmap"),
        ("int count = 1;", "has the writable variable count"),
        ('const char *words[] = {"a"};', "has the writable variable words"),
        ("static int calls;\nint f(void) { return ++calls; }", "has the writable variable calls"),
        ("_Thread_local int current;", "has the writable variable current"),
    ],
)
def test_each_fault_is_named(tmp_path, code, fault):
    done = check(tmp_path, SOUND | {"third": code})
    assert done.returncode == 1
    assert done.stdout.startswith(f"third.c.o {fault};")
    assert len(done.stdout.splitlines()) == 1


def test_an_empty_archive_does_not_pass(tmp_path):
    done = check(tmp_path, {})
    assert done.returncode == 1
    assert "nothing was checked" in done.stdout

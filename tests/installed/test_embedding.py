"""Other projects build against the library, and later versions keep faith with them."""

import json
import re
import shutil
import subprocess
import sys

import pytest

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]


@pytest.fixture
def project(repository, tmp_path):
    return shutil.copytree(repository / "examples/library", tmp_path / "project")


def check_rects(printed):
    page, *lines = [list(map(int, re.findall(r"\d+", line))) for line in printed.splitlines()]
    cells = [(x + i, y + j) for w, h, x, y in lines for i in range(w) for j in range(h)]
    assert len(lines) == 4 and page[0] == 1
    assert sorted(cells) == [(x, y) for x in range(page[1]) for y in range(page[2])]


def check_images(printed):
    assert re.fullmatch(r"gem: trimmed to 24x24, .*#00a0ff\nspark: trimmed to 8x8, .*#ffc800\n", printed)


def build_with_cmake(run, project, setting):
    run("cmake", "-S", project, "-B", project / "build", setting)
    run("cmake", "--build", project / "build")
    check_rects(run(project / "build/pack_rects"))
    check_images(run(project / "build/pack_images"))
    assert list(json.loads(run(project / "build/pack_in_engine"))["frames"]) == ["gem", "spark"]


def test_find_package(run, project, prefix):
    build_with_cmake(run, project, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert "libinlay.so.0" in run("readelf", "-d", project / "build/pack_rects")
    assert "libinlay" not in run("readelf", "-d", project / "build/pack_images")


def test_fetch_content(run, project, git_url):
    build_with_cmake(run, project, f"-DINLAY_REPOSITORY={git_url}")
    assert not (project / "build/_deps/inlay-build/inlay").exists(), "only the library is built"


@pytest.mark.parametrize("is_static", [False, True])
def test_pkg_config(run, project, prefix, is_static):
    env = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", *["--static"] * is_static, "inlay", env=env).split()
    flags = ["-l:libinlay.a" if is_static and flag == "-linlay" else flag for flag in flags]
    run("cc", "-std=c11", *STRICT, "pack_images.c", *flags, "-o", "images", cwd=project)
    check_images(run(project / "images", env={} if is_static else {"LD_LIBRARY_PATH": str(prefix / "lib")}))


@pytest.mark.parametrize(
    ("compiler", "language", "standard"),
    [("gcc", "c", "c11"), ("clang", "c", "c11"), ("g++", "c++", "c++11"), ("clang++", "c++", "c++20")],
)
def test_the_header_stands_alone(run, prefix, tmp_path, compiler, language, standard):
    source = "#include <inlay.h>\nint main(void) { return inlay_version()[0] != INLAY_VERSION[0]; }\n"
    flags = [f"-std={standard}", *STRICT, f"-I{prefix}/include", f"-L{prefix}/lib", "-linlay"]
    run(compiler, "-x", language, "-", *flags, "-o", tmp_path / "program", input=source)
    run(tmp_path / "program", env={"LD_LIBRARY_PATH": str(prefix / "lib")})


@pytest.mark.parametrize(
    ("library", "table"), [("libinlay.so", "--dynamic"), ("libinlay.a", "--extern-only")]
)
def test_libraries_export_the_header_and_nothing_else(run, prefix, library, table):
    header = (prefix / "include/inlay.h").read_text()
    declared = set(re.findall(r"^INLAY_API [^(]*?(inlay_\w+)\(", header, re.MULTILINE))
    symbols = run("nm", "--defined-only", table, prefix / "lib" / library)
    assert len(declared) > 30
    assert set(re.findall(r"^\w+ \w (\S+)$", symbols, re.MULTILINE)) == declared


def check_abi(repository, header):
    command = [sys.executable, repository / "scripts/abi.py", "check", header]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_header_keeps_its_abi(repository):
    result = check_abi(repository, repository / "include/inlay.h")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("/* Options */", "INLAY_API int inlay_more(void);", None),
        ("} inlay_frame;", "int more; } inlay_frame;", None),
        ("} inlay_logic;", "int more; } inlay_logic;", None),
        ("INLAY_ERROR }", "INLAY_ERROR, INLAY_MORE }", None),
        ("} inlay_placement;", "int more; } inlay_placement;", "inlay_placement has"),
        ("struct inlay_frame {", "struct inlay_frame { int more;", "inlay_frame field 0"),
        ("int w, h;", "long w, h;", "inlay_size field 0"),
        ("{ INLAY_NOTE,", "{ INLAY_MORE, INLAY_NOTE,", "INLAY_NOTE = 0"),
        ("inlay_log_clear(", "inlay_log_empty(", "inlay_log_clear"),
        ("inlay_option(size_t", "inlay_option(int", "inlay_option:"),
        ("(*inlay_progress)(void *user, ", "(*inlay_progress)(", "inlay_progress"),
    ],
)
def test_the_abi_check_tells_growth_from_breakage(repository, tmp_path, old, new, complaint):
    header = (repository / "include/inlay.h").read_text()
    assert old in header
    (tmp_path / "inlay.h").write_text(header.replace(old, new))
    result = check_abi(repository, tmp_path / "inlay.h")
    assert result.returncode == (1 if complaint else 0) and (complaint or "") in result.stderr

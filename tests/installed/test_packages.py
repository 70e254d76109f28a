"""Each way of installing gives a program that packs the example as the checkout's does."""

import os
import re
import subprocess

import pytest


@pytest.fixture
def packs_the_example(run, repository, tmp_path):
    def check(program, example):
        run(program, "pack", example / "inlay.json", "-o", tmp_path / "theirs/demo", cwd=tmp_path)
        run(
            repository / "build/inlay", "pack", "-o", tmp_path / "ours/demo", cwd=repository / "examples/demo"
        )
        assert (tmp_path / "theirs/demo.png").read_bytes() == (tmp_path / "ours/demo.png").read_bytes()

    return check


def test_the_tarball_works_wherever_it_is_unpacked(prefix, packs_the_example, repository):
    packs_the_example(prefix / "bin/inlay", prefix / "share/doc/inlay/example")
    for path in (*prefix.glob("lib*/cmake/inlay/*"), *prefix.glob("lib*/pkgconfig/*")):
        assert not re.search(f"{re.escape(str(repository))}|/usr/", path.read_text()), path


def test_packages_carry_the_licences(prefix):
    licences = {path.stem: path.read_text() for path in (prefix / "share/doc/inlay/licences").iterdir()}
    assert {"libdeflate", "libpcre2", "libutf8proc", "libxxhash"} <= set(licences)
    assert all("copyright" in text.lower() for text in licences.values())


def test_the_deb_names_what_it_links_and_loads(run, package):
    depends = run("dpkg-deb", "--field", package(".deb"), "Depends")
    assert "libc6 (>=" in depends and "libdeflate0" in depends
    loaded = {
        "libcivetweb1",
        "libgif7",
        "libjpeg62-turbo",
        "liblcms2-2",
        "libtiff6",
        "libwebp7",
        "libwebpdemux2",
    }
    assert loaded <= set(depends.strip().split(", "))
    recommends = run("dpkg-deb", "--field", package(".deb"), "Recommends")
    assert "librsvg" in recommends and "libastcenc" in recommends


@pytest.fixture
def installed_deb(run, package):
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if not os.environ.get("CI"):
        pytest.skip("it changes the system; set CI=1 to allow that")
    if subprocess.run(["dpkg-query", "-s", "inlay"], capture_output=True).returncode == 0:
        pytest.skip("inlay is already installed, and is left alone")
    apt = [*as_root, "apt-get", "-y", "-o", "DPkg::Lock::Timeout=300"]
    run(*apt, "install", "--no-install-recommends", package(".deb"))
    yield
    run(*apt, "purge", "inlay")


def test_the_deb_installs(installed_deb, run, packs_the_example, repository, tmp_path):
    packs_the_example("/usr/bin/inlay", repository / "examples/demo")
    flags = run("pkg-config", "--cflags", "--libs", "inlay").split()
    run("cc", repository / "examples/library/pack_rects.c", *flags, "-o", tmp_path / "rects")
    assert run(tmp_path / "rects").startswith("1 page")


def test_make_install_from_a_git_url(run, git_url, packs_the_example, tmp_path):
    run("git", "clone", "-q", git_url, tmp_path / "clone")
    run("make", "install", f"PREFIX={tmp_path / 'prefix'}", cwd=tmp_path / "clone")
    (tmp_path / "clone/examples/demo").rename(tmp_path / "example")
    run("rm", "-r", tmp_path / "clone")
    packs_the_example(tmp_path / "prefix/bin/inlay", tmp_path / "example")
    installed = {path.name for path in (tmp_path / "prefix").rglob("*")}
    assert {"libinlay.so.0", "libinlay.a", "inlay.h", "inlay.pc", "inlay-config.cmake"} <= installed
    assert {"inlay.1", "inlay.bash", "_inlay", "inlay.fish"} <= installed

"""Each way of installing gives a program that packs the example as the checkout's does."""

import json
import os
import re
import struct
import subprocess

import pytest
from PIL import Image, PngImagePlugin

PAGE_FLAGS = {
    "WebP": ["--texture", "webp"],
    "JPEG": ["--texture", "jpg"],
    "ASTC": ["--texture", "ktx2", "--pixel-format", "astc-4x4"],
}


def draw_in_each_format(folder):
    """Gives the files that need a library, with their formats. Beside them is a.png, which is not sRGB."""
    image = Image.new("RGB", (8, 8), "orange")
    linear = PngImagePlugin.PngInfo()
    linear.add(b"gAMA", (100000).to_bytes(4, "big"))
    image.save(folder / "a.png", pnginfo=linear)
    formats = {"a.jpg": "JPEG", "a.webp": "WebP", "a.gif": "GIF", "a.tif": "TIFF"}
    for name in formats:
        image.save(folder / name)
    (folder / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>')
    return {**formats, "a.svg": "SVG"}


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
    assert {"libdeflate", "libpcre2", "libutf8proc", "libxxhash", "civetweb"} <= set(licences)
    assert {"astc-encoder", "libgif", "libjpeg62-turbo", "libwebp", "lcms2", "tiff", "libzstd"} <= set(
        licences
    )
    assert all("copyright" in text.lower() for text in licences.values())


@pytest.mark.parametrize("file", ["bin/inlay", "lib/libinlay.so"])
def test_the_tarball_takes_only_the_runtimes_from_the_system(run, prefix, file):
    found = re.findall(r"^\s*(lib[^.]+)\S* => (\S+)", run("ldd", prefix / file), re.MULTILINE)
    foreign = {name for name, path in found if not path.startswith(str(prefix))}
    assert "libc" in foreign and foreign <= {"libc", "libm", "libstdc++", "libgcc_s"}


def test_the_program_starts_without_loading_the_cpp_runtime(run, prefix):
    assert set(re.findall(r"^\s*(lib[^.]+)\S* =>", run("ldd", prefix / "bin/inlay"), re.M)) == {
        "libc",
        "libm",
    }


def test_libjbig_is_in_nothing(prefix):
    """It is GPL, and Debian's libtiff brings it along."""
    for path in (prefix / "bin/inlay", *prefix.glob("lib/**/lib*")):
        assert not re.search(rb"libjbig|jbg_|JBIGDecode", path.read_bytes()), path


def test_the_tarball_has_every_codec(run, prefix, tmp_path):
    for name in draw_in_each_format(tmp_path):
        run(prefix / "bin/inlay", "pack", name, "-o", f"out/{name}/atlas", cwd=tmp_path)
    for name, flags in PAGE_FLAGS.items():
        run(prefix / "bin/inlay", "pack", "a.png", *flags, "-o", f"out/{name}/atlas", cwd=tmp_path)


def test_a_build_without_codecs_says_what_it_lacks(run, repository, tmp_path):
    options = [f"-DINLAY_{name}=OFF" for name in ("JPEG", "WEBP", "GIF", "TIFF", "LCMS", "ASTC", "SVG")]
    run("cmake", "-S", repository, "-B", tmp_path / "build", "-DINLAY_WERROR=ON", *options)
    run("cmake", "--build", tmp_path / "build", "--target", "inlay")
    program = tmp_path / "build/inlay"
    assert not re.search(r"astcenc|stdc\+\+", run("ldd", program))
    listed = [row["name"] for row in json.loads(run(program, "formats", "--json"))["data"]["images"]]
    assert listed == ["PNG", "BMP", "QOI", "Photoshop", "Aseprite", "TGA"]

    def refusal(*words):
        result = subprocess.run([program, "pack", *words], cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 5, result.stderr
        return result.stderr

    for name, kind in draw_in_each_format(tmp_path).items():
        (tmp_path / kind).mkdir()
        (tmp_path / name).rename(tmp_path / kind / name)  # where it could be passed over
        assert f"this build of inlay cannot read {kind}; export the image as PNG" in refusal(kind)
    jpeg = (tmp_path / "JPEG/a.jpg").read_bytes()
    header = struct.pack("<I4xIIiiHHI20x", 54 + len(jpeg), 54, 40, 8, 8, 1, 0, 4)
    (tmp_path / "wrapped.bmp").write_bytes(b"BM" + header + jpeg)
    assert "cannot read JPEG" in refusal("wrapped.bmp")
    for name, flags in PAGE_FLAGS.items():
        assert f"this build of inlay cannot write {name}" in refusal("a.png", *flags)
    assert "cannot convert colours" in refusal("a.png", "--color-profile", "convert")
    run(program, "pack", "a.png", "--texture", "ktx2", "--pixel-format", "bc7", cwd=tmp_path)


def test_the_deb_names_what_it_links_and_loads(run, package):
    depends = run("dpkg-deb", "--field", package(".deb"), "Depends")
    assert "libc6 (>=" in depends and "libdeflate0" in depends
    assert not re.search("astcenc|tiff|jbig|rsvg", depends)
    assert "librsvg" in run("dpkg-deb", "--field", package(".deb"), "Recommends")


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

"""The archives of the portable programs whose build folders INLAY_BUILDS names."""

import os
import platform
import subprocess
from pathlib import Path

import pytest
from atlas import Atlas
from recipe import libraries_of

BUILDS = [Path(folder).resolve() for folder in os.environ["INLAY_BUILDS"].split()]
ZIGS_LIBRARIES = {"zig-runtime", "libcxx", "libcxxabi", "libunwind"}


@pytest.fixture(params=BUILDS, ids=lambda build: build.name)
def build(request):
    return request.param


@pytest.fixture
def unpacked(build, repository, tmp_path):
    archive = max((repository / "build/packages").glob(f"*-{build.name}.tar.gz"), key=os.path.getmtime)
    subprocess.run(["tar", "-xf", archive, "-C", tmp_path], check=True)
    return tmp_path / archive.name.removesuffix(".tar.gz")


def test_it_has_the_program_the_manual_and_the_licences(build, unpacked):
    assert (unpacked / "inlay").read_bytes() == (build / "inlay").read_bytes()
    assert os.access(unpacked / "inlay", os.X_OK) and (unpacked / "docs/guide.md").is_file()
    system = build.name.split("-")[0]
    wanted = {"inlay", *libraries_of(system), *ZIGS_LIBRARIES, *(["musl"] if system == "linux" else [])}
    assert {path.stem for path in (unpacked / "licences").iterdir()} == wanted


def test_it_packs_its_example_and_says_what_reads_svg(build, unpacked):
    system, processor = build.name.split("-")[:2]
    if system != "linux":
        pytest.skip("it runs only on macOS")
    program = [*([] if processor == platform.machine() else [f"qemu-{processor}"]), "./inlay", "pack"]
    subprocess.run([*program, "example/sprites", "-o", "out/game"], cwd=unpacked, check=True)
    assert "hero/walk_1" in Atlas(unpacked / "out/game").frames
    (unpacked / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>')
    refusal = subprocess.run([*program, "a.svg"], cwd=unpacked, capture_output=True, text=True)
    assert refusal.returncode == 5 and "npm package" in refusal.stderr

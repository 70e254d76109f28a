"""What the files of the portable programs show without being run. INLAY_BUILDS names their build folders."""

import hashlib
import os
import re
import struct
import subprocess
from pathlib import Path

import pytest

BUILDS = [Path(folder) for folder in os.environ["INLAY_BUILDS"].split()]
PT_DYNAMIC, PT_INTERP = 2, 3
ELF_MACHINES = {"linux-x86_64-static": 62, "linux-aarch64-static": 183}
EMBEDDED_SIGNATURE, CODE_DIRECTORY, AD_HOC, SHA256 = 0xFADE0CC0, 0xFADE0C02, 2, 2


def builds_of(prefix):
    chosen = [build for build in BUILDS if build.name.startswith(prefix)]
    return pytest.mark.parametrize("build", chosen, ids=lambda build: build.name)


def printed(*words):
    return subprocess.check_output(words, text=True)


def load_commands(build):
    """Each with its fields, as text."""
    blocks = printed("llvm-objdump", "--macho", "--private-headers", build / "inlay").split("Load command ")
    return [dict(re.findall(r"^ *(\w+) (\S+)", block, re.M)) for block in blocks[1:]]


def only_command(build, kind):
    (command,) = (command for command in load_commands(build) if command["cmd"] == kind)
    return command


@builds_of("linux")
def test_linux_needs_no_loader_and_no_library(build):
    content = (build / "inlay").read_bytes()
    machine, table, entry_size, count = struct.unpack_from("<18xH12xQ14xHH", content)
    assert content.startswith(b"\x7fELF\x02") and machine == ELF_MACHINES[build.name]
    kinds = {struct.unpack_from("<I", content, table + index * entry_size)[0] for index in range(count)}
    assert kinds and not kinds & {PT_DYNAMIC, PT_INTERP}
    assert not re.search(rb"GLIBC_|GNU C Library|JBIGDecode", content), "those are copyleft"


@builds_of("macos")
def test_macos_gets_a_program_for_its_processor_from_version_11(build):
    header = printed("llvm-objdump", "--macho", "--private-header", build / "inlay").splitlines()[-1].split()
    assert header[:2] == ["MH_MAGIC_64", build.name.removeprefix("macos-").upper()]
    assert {"EXECUTE", "PIE", "NOUNDEFS", "TWOLEVEL"} <= set(header)
    version = only_command(build, "LC_BUILD_VERSION")
    assert (version["platform"], version["minos"]) == ("macos", "11.0")


@builds_of("macos")
def test_macos_loads_only_its_own_library(build):
    loaded = [command["name"] for command in load_commands(build) if "DYLIB" in command["cmd"]]
    assert loaded == ["/usr/lib/libSystem.B.dylib"]


@builds_of("macos")
def test_macos_11_has_every_function(build):
    """Apple's headers make a function weak if it is newer than the oldest system that is asked for."""
    undefined = printed("llvm-nm", "-m", "--undefined-only", build / "inlay").splitlines()
    assert any("_kqueue" in line for line in undefined), "libuv is linked in"
    sound = re.compile(r" *\(undefined\) external \S+ \(from libSystem\)")
    assert [line for line in undefined if not sound.fullmatch(line)] == []


@builds_of("macos-arm64")
def test_the_ad_hoc_signature_covers_the_file(build):
    """Apple's processors run no code without one."""
    content = (build / "inlay").read_bytes()
    start = int(only_command(build, "LC_CODE_SIGNATURE")["dataoff"])
    magic, offset = struct.unpack_from(">I12xI", content, start)
    assert magic == EMBEDDED_SIGNATURE
    directory = content[start + offset :]
    magic, flags, first, count, limit, size, kind, page_bits = struct.unpack_from(">I8xII8xIIBBxB", directory)
    assert (magic, flags & AD_HOC, kind, limit) == (CODE_DIRECTORY, AD_HOC, SHA256, start)
    page = 1 << page_bits
    pages = [content[at : min(at + page, limit)] for at in range(0, limit, page)]
    assert directory[first : first + count * size] == b"".join(
        hashlib.sha256(each).digest() for each in pages
    )

"""The packers, each set to the job that `inlay pack DIR` does with no options.

That job: trim, merge equal sprites, 2 px between them, no rotation, pages up to 4096 px, PNG and JSON hash.
"""

import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import BenchError, Command, Job, run
from report import Report, progress
from setting import Setting
from sprite_sets import SpriteSet


@dataclass(frozen=True)
class Entry:
    """A packer's command for one set, and the folder that its output must reproduce."""

    source: Path
    job: Job


Packer = Callable[[SpriteSet], Entry]

SPRIGHT_DEFINITION = """\
sheet "atlas"
  max-width 4096
  max-height 4096
  padding 2 0
  duplicates share
  allow-rotate false
  output "atlas-{{0-}}.png"
description "atlas-{{0-}}.json"
  template "{template}"
trim rect
max-sprites 1000000
id "{{{{ source.filename }}}}"
path "{source}"
glob "**/*.png"
"""


def find_program(name: str) -> Path:
    program = shutil.which(name)
    if program is None:
        raise BenchError(f"{name} is not on the PATH")
    return Path(program)


def find_data(setting: Setting, name: str) -> Path:
    path = setting.data_file(name)
    if path is None:
        raise BenchError(f"it needs {name} in the folder given by --data")
    return path


def inlay_pack(setting: Setting, *flags: str) -> Packer:
    return lambda sprites: Entry(sprites.folder, setting.pack_job(sprites.folder, *flags))


def spright(setting: Setting) -> Packer:
    program = find_program("spright").resolve()
    # Where its portable package and its ordinary installation keep the template.
    places = [
        program.parent / "templates/pixijs.inja",
        program.parents[1] / "share/spright/templates/pixijs.inja",
    ]
    template = next((place for place in places if place.exists()), None)
    if template is None:
        raise BenchError(f"{places[-1]} is missing")

    def enter(sprites: SpriteSet) -> Entry:
        definition = setting.new_folder() / "spright.conf"
        definition.write_text(SPRIGHT_DEFINITION.format(template=template, source=sprites.folder), "utf-8")
        command: Command = [program, "--mode", "rebuild", "--input", definition]
        return Entry(sprites.folder, lambda output: [*command, "--path", output])

    return enter


def install_npm_runner(original: Path) -> Path:
    """Copy the runner to the user's cache, and install its packages there whenever their list changes."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "inlay/peers"
    cache.mkdir(parents=True, exist_ok=True)
    packages = (original / "package.json").read_bytes()
    installed = cache / "installed.json"
    if not installed.exists() or installed.read_bytes() != packages:
        progress(f"installing the npm peers into {cache}")
        (cache / "package.json").write_bytes(packages)
        run(
            [find_program("npm"), "install", "--prefix", cache, "--ignore-scripts", "--no-audit", "--no-fund"]
        )
        installed.write_bytes(packages)
    return shutil.copyfile(original / "run-peer.mjs", cache / "run-peer.mjs")


def npm_peer(setting: Setting, name: str) -> Packer:
    node = find_program("node")
    runner = install_npm_runner(find_data(setting, "peers/run-peer.mjs").parent)
    return lambda sprites: Entry(sprites.folder, lambda output: [node, runner, name, sprites.folder, output])


def free_tex_packer(setting: Setting) -> Packer:
    return npm_peer(setting, "ftp-maxrects")


def asset_pack(setting: Setting) -> Packer:
    return npm_peer(setting, "assetpack")


def sheet_pack_style(setting: Setting, program: Command) -> Packer:
    """Any program that takes sheet-pack.py's command line."""

    def enter(sprites: SpriteSet) -> Entry:
        flat = sprites.flattened(setting.scratch)
        return Entry(
            flat, lambda output: [*program, flat, "--trim", "--padding", "2", "--out", output / "atlas"]
        )

    return enter


def sheet_pack_script(setting: Setting) -> Packer:
    return sheet_pack_style(setting, [sys.executable, find_data(setting, "reference/sheet-pack.py")])


PEERS = {"spright": spright, "free-tex-packer": free_tex_packer, "sheet-pack.py": sheet_pack_script}


def find_peers(setting: Setting, names: list[str], report: Report) -> dict[str, Packer]:
    """Those of the named peers that can run here. Each of the others gets a note."""
    if not setting.with_peers:
        report.notes.append("peers are left out (--no-peers)")
        return {}
    found = {}
    for name in names:
        try:
            found[name] = PEERS[name](setting)
        except BenchError as error:
            report.notes.append(f"peer {name} is ABSENT: {error}")
    return found

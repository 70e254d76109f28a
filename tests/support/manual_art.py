"""The files that the manual's examples speak of."""

import shutil

import aseprite_file as ase
from art import load, noise, save, solid
from program import ROOT

DEMO = ROOT / "examples/demo/sprites"

TPS = """<data version="1.0"><struct type="Settings">
  <key>dataFormat</key><string>json</string>
  <key>dataFileName</key><filename>{name}.json</filename>
  <key>fileList</key><array><filename>../sprites/{name}</filename></array>
</struct></data>"""


def write_knight(path):
    layers = [ase.layer(name) for name in ("body", "weapon", "sketch", "guides")]
    tags = ase.tags(ase.tag("walk", 0, 1), ase.tag("wip_jump", 2, 2))
    frames = [
        [ase.cel(i, (4 * i, 0), (4, 8), noise(4, 8, 3 * n + i).tobytes()) for i in range(3)] for n in range(3)
    ]
    path.write_bytes(ase.document((12, 8), [[*layers, tags, *frames[0]], *frames[1:]]))


def write_sprites(sprites):
    for name in ("hero", "tiles", "ui"):
        shutil.copytree(DEMO / name, sprites / name)
    height, width, _ = load(DEMO / "hero/walk_1.png").shape
    save(sprites / "hero/walk_1_n.png", solid(width, height, (150, 128, 250, 255)))
    save(sprites / "bought/dungeon.png", noise(48, 32))
    ships = solid(30, 12, (255, 0, 255, 255))
    ships[2:10, 2:12], ships[2:10, 16:26] = noise(10, 8, 1), noise(10, 8, 2)
    save(sprites / "bought/ships.png", ships)
    write_knight(sprites / "knight.aseprite")


def write_all(inlay):
    """In the program's folder. Atlases in rows stand for those of another packer."""
    folder = inlay.folder
    write_sprites(folder / "sprites")
    shutil.copytree(DEMO / "props", folder / "icons", ignore=lambda _, names: set(names) - {"key.png"})
    shutil.copytree(DEMO / "ui", folder / "assets/sprites")
    shutil.copy(ROOT / "integrations/bevy/bevy.lua", folder)
    (folder / "game").mkdir()
    (folder / "game/inlay.json").write_text('{"input": "../sprites"}')
    for name in ("hero", "ui"):
        inlay("pack", f"sprites/{name}", "-o", f"old/{name}", "--layout", "rows", "--keep-extension")
        (folder / f"old/{name}.tps").write_text(TPS.format(name=name))
    inlay("pack", "sprites", "-o", "old/game", "--layout", "rows")
    inlay("pack", DEMO / "slime", "-o", "old/town", "--format", "cocos2d")

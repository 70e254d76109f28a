"""From saving a file to the new atlas being drawn, under Vite's dev server and in headless Chromium."""

import json
import shutil
import statistics
from pathlib import Path

from measure import run
from PIL import Image
from report import Cell, Report, Target, progress
from setting import Setting
from sprite_sets import SpriteSet, literal_pattern

from sections.watch import is_visible, repainted

DRIVER = Path(__file__).resolve().parents[1] / "drive_vite.js"
SAVES = 7
TARGET_MS = 300
# The last is a repaint too, of a page that does not accept updates.
KINDS = ("repaint", "resize", "rule", "reload")


def plan_saves(sprites: SpriteSet, game: Path, scratch: Path) -> list[dict[str, object]]:
    files = sprites.copy_to(game / "art")
    chosen = list(filter(is_visible, files[:: max(len(files) // (4 * SAVES), 1)]))
    saves: list[dict[str, object]] = []
    for index, kind in enumerate(KINDS):
        for path in chosen[index :: len(KINDS)][:SAVES]:
            content, target = scratch / f"{len(saves)}.png", path
            if kind == "rule":
                name = literal_pattern(path.relative_to(game / "art").with_suffix("").as_posix())
                content.write_text(json.dumps({"input": "art", "rules": [{"match": name, "pivot": "C"}]}))
                target = game / "inlay.json"
            elif kind == "resize":
                with Image.open(path) as image:
                    image.convert("RGBA").resize((image.width * 9 // 8 + 1, image.height)).save(content)
            else:
                content.write_bytes(repainted(path, scratch))
            saves.append({"kind": kind, "from": str(content), "to": str(target), "reloads": kind == "reload"})
    return saves


def time_saves(setting: Setting, package: Path, sprites: SpriteSet) -> dict[str, float]:
    game = setting.new_folder()
    (game / "saves.json").write_text(json.dumps(plan_saves(sprites, game, setting.new_folder())), "utf-8")
    (game / "inlay.json").write_text(json.dumps({"input": "art"}), "utf-8")
    times = json.loads(run(["node", DRIVER, package, game]).stdout)
    return {kind: float(statistics.median(each)) for kind, each in times.items()}


def measure(setting: Setting, report: Report) -> None:
    goal = f"a save reaches the page in {TARGET_MS} ms"
    package = setting.inlay.parent / "npm" / "package"
    if not (shutil.which("node") and shutil.which("chromium") and package.exists()):
        report.targets.append(Target(goal, "it needs Node, Chromium and `make npm`", None))
        return
    medians = {}
    for sprites in setting.sets:
        progress(f"saving in {sprites.name}")
        medians[sprites.name] = times = time_saves(setting, package, sprites)
        cells: dict[str, Cell] = {f"{kind} ms": time for kind, time in times.items()}
        report.rows.append({"set": sprites.name, "sprites": len(sprites.files), **cells})
    for kind in KINDS:
        slowest, where = max((times[kind], name) for name, times in medians.items())
        within = sum(times[kind] <= TARGET_MS for times in medians.values())
        measured = f"{within} of {len(medians)} sets; at most {slowest:,.0f} ms ({where})"
        report.targets.append(Target(f"{goal}: {kind}", measured, slowest <= TARGET_MS))
    report.notes += [
        f"medians of {SAVES} saves, until the page has fetched and drawn all of the atlas, with no engine",
        "the page accepts updates, but for reload, which is a repaint that reloads it",
    ]

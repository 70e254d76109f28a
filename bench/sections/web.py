"""The editor as a static site, on a first visit, in headless Chromium with no GPU."""

import gzip
import json
import shutil
from pathlib import Path
from typing import Any

from measure import BenchError, run
from report import Report, Target, progress
from setting import Setting
from sprite_sets import SpriteSet

from sections.editor import FULL_RATE

DRIVER = Path(__file__).resolve().parents[1] / "drive_web.js"
SITE = Path(__file__).resolve().parents[2] / "build/web"

MOST_DROP_MS = {"platformer": 1500, "crawl": 6000}
# The page fetches these once the first pack is on screen. tests/editor/ shows that it packs without.
FOR_LATER = ("assets/codecs-", "assets/resvg-", "service-worker.js")


def compressed_megabytes(files: set[Path]) -> float:
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def visit(sprites: SpriteSet, source: Path, *words: str) -> dict[str, Any]:
    figures: dict[str, Any] = json.loads(run(["node", DRIVER, source, *words]).stdout)
    if figures["sprites"] != len(sprites.files):
        raise BenchError(
            f"the page shows {figures['sprites']} of the {len(sprites.files)} sprites in {source}"
        )
    return figures


def size_targets(asked: list[str]) -> list[Target]:
    first = compressed_megabytes(
        {SITE / (name or "index.html") for name in asked if not name.startswith(FOR_LATER)}
    )
    whole = compressed_megabytes({file for file in SITE.rglob("*") if file.is_file()})
    return [
        Target("at most 1.5 MB compressed before the first pack", f"{first:.2f} MB", first <= 1.5),
        Target("at most 4 MB compressed in all", f"{whole:.2f} MB", whole <= 4),
    ]


def measure(setting: Setting, report: Report) -> None:
    if not (shutil.which("node") and shutil.which("chromium")):
        report.targets.append(Target("the static site's targets", "they need Node and Chromium", None))
        return
    if not SITE.is_dir():
        raise BenchError("there is no static site; `make web` builds it")
    chosen = [sprites for sprites in setting.sets if sprites.name in MOST_DROP_MS] or [setting.largest_set]
    largest = max(chosen, key=lambda sprites: len(sprites.files))
    visits = []
    for sprites in chosen:
        progress(f"dropping {sprites.name}")
        folder = setting.new_folder() / sprites.name
        sprites.copy_to(folder)
        archive = Path(shutil.make_archive(str(folder), "zip", folder))
        words = ["drag"] if sprites is largest else []
        own = [visit(sprites, folder, *words) for _ in range(setting.runs)]
        drop = min(each["dropMs"] for each in own)
        zipped = min(visit(sprites, archive)["dropMs"] for _ in range(setting.runs))
        report.rows.append({"set": sprites.name, "as a folder, ms": drop, "as a zip, ms": zipped})
        if most := MOST_DROP_MS.get(sprites.name):
            goal = f"{sprites.name} dropped and on screen in {most / 1000:g} s"
            report.targets.append(Target(goal, f"{drop:,.0f} ms", drop <= most))
        visits += own
    start = min(each["startMs"] for each in visits)
    drag, share = max((each["dragFps"], each["packingShare"]) for each in visits if "dragFps" in each)
    report.targets += [
        *size_targets(visits[0]["asked"]),
        Target("usable 1 s after the link is opened", f"{start:,.0f} ms", start <= 1000),
        Target("a pivot drag at 60 frames a second while it packs", f"{drag:.1f}", drag >= FULL_RATE),
    ]
    report.notes += [
        "sizes are with gzip; the browser is running already, with its storage in memory",
        "a folder is worked on in place, and a zip is unpacked into the browser's storage",
        f"the drag is on {largest.name}, with a change of padding under way in {share:.0%} of its frames",
    ]

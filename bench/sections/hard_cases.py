"""Where layout is hard in real use: the default effort and `best`, against the bound that area alone sets."""

import math
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from inspection import PADDING
from measure import reported
from PIL import Image
from report import Report, progress
from setting import Setting
from sprite_sets import SpriteSet, literal_pattern

WANTED_PAGES = 6
GROUP_SIZE = 4
FEW_SPRITES = 12
SHORT_RUN_SETS = 2
EFFORTS = ["good", "best"]
# Pages that take no time to write.
RAW_PAGES = {"texture": "dds", "pixel-format": "rgba8"}


@dataclass(frozen=True)
class Case:
    source: Path
    keys: Mapping[str, object]
    side: int = 4096


@dataclass(frozen=True)
class Outcome:
    areas: list[int]  # of each page, with its padding
    occupancy: float
    seconds: float

    @property
    def sprite_area(self) -> float:
        return self.occupancy * sum(self.areas)


def pack(setting: Setting, case: Case, effort: str) -> Outcome:
    keys = {**RAW_PAGES, **case.keys, "max-size": case.side, "effort": effort}
    folder = setting.new_folder()
    (atlas,) = reported(setting.project_job(case.source, keys)(folder))["atlases"]
    shutil.rmtree(folder)
    areas = [(page["w"] + PADDING) * (page["h"] + PADDING) for page in atlas["pages"]]
    return Outcome(areas, atlas["occupancy"], atlas["timings"]["layout"])


def drawn_size(file: Path) -> tuple[int, int]:
    left, top, right, bottom = Image.open(file).convert("RGBA").getchannel("A").getbbox() or (0, 0, 1, 1)
    return right - left, bottom - top


def cases_for(setting: Setting, sprites: SpriteSet) -> dict[str, Case]:
    """Pages are a power of two that gives several, and that holds any group."""
    sizes = {file: drawn_size(file) for file in sprites.files}
    area = sum(w * h for w, h in sizes.values())
    longest = max(side for size in sizes.values() for side in size) + PADDING
    side = 2 ** max(round(math.log2(area / WANTED_PAGES) / 2), math.ceil(math.log2(2 * longest)))
    few = setting.new_folder()
    for index, file in enumerate(sorted(sizes, key=lambda file: math.prod(sizes[file]))[-FEW_SPRITES:]):
        shutil.copyfile(file, few / f"{index}x.png")
    rules = [
        {"match": literal_pattern(name), "group": f"group {index // GROUP_SIZE}"}
        for index, name in enumerate(sprites.sprite_names())
    ]
    loose = {"find-animations": False}
    return {
        f"--pot --max-size {side}": Case(sprites.folder, {**loose, "pot": True}, side),
        f"--max-size {side}": Case(sprites.folder, loose, side),
        f"the same, in groups of {GROUP_SIZE}": Case(
            sprites.folder, {**loose, "rules": rules, "dedupe": False}, side
        ),
        f"the {FEW_SPRITES} largest": Case(few, loose),
    }


def measure(setting: Setting, report: Report) -> None:
    by_size = sorted(setting.sets, key=lambda sprites: sprites.megapixels)
    outcomes: dict[str, list[Outcome]] = {effort: [] for effort in EFFORTS}
    for sprites in setting.sets if setting.thorough else by_size[:SHORT_RUN_SETS]:
        progress(sprites.name)
        for name, case in cases_for(setting, sprites).items():
            page_area = (case.side + PADDING) ** 2
            for effort in EFFORTS:
                outcome = pack(setting, case, effort)
                outcomes[effort].append(outcome)
                report.rows.append(
                    {
                        "set": sprites.name,
                        "case": name,
                        "effort": effort,
                        "pages": len(outcome.areas),
                        "least possible": math.ceil(outcome.sprite_area / page_area),
                        "last page's share": outcome.areas[-1] / page_area,
                        "occupancy": outcome.occupancy,
                        "layout ms": outcome.seconds * 1000,
                    }
                )
    for effort, each in outcomes.items():
        pages = sum(len(outcome.areas) for outcome in each)
        report.notes.append(
            f"{effort}: {pages} pages, {fmean(outcome.occupancy for outcome in each):.2%} full"
        )
    if not setting.thorough:
        report.notes.append(f"only the {SHORT_RUN_SETS} smallest sets ran; --thorough runs all")

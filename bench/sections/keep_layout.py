"""Seeded edits to each set, with `--keep-layout` after every one, against a fresh pack of the result."""

import random
import shutil
from pathlib import Path

from inspection import data_files, inspect, note_if_unchecked
from measure import run
from PIL import Image
from report import Report, Target, progress
from setting import Setting
from sprite_sets import SpriteSet

EDITS = 200
SCALES = (0.75, 1.25)

Places = dict[str, tuple[int, int, int]]


def save_resized(source: Path, target: Path, chance: random.Random) -> None:
    with Image.open(source) as image:
        w, h = (max(1, round(side * chance.uniform(*SCALES))) for side in image.size)
        image.resize((w, h), Image.Resampling.NEAREST).save(target, compress_level=1)


def edit(sprites: SpriteSet, art: Path, names: list[str], number: int, chance: random.Random) -> str:
    """Adds, removes or resizes one sprite, in turn, and gives its name."""
    if number % 3 == 0:
        names.append(f"added-{number}-new")
        save_resized(chance.choice(sprites.files), art / f"{names[-1]}.png", chance)
        return names[-1]
    name = chance.choice(names)
    if number % 3 == 1:
        names.remove(name)
        (art / f"{name}.png").unlink()
    else:
        save_resized(art / f"{name}.png", art / f"{name}.png", chance)
    return name


def read_places(output: Path) -> Places:
    return {
        name: (int(path.stem.partition("-")[2] or 0), frame["frame"]["x"], frame["frame"]["y"])
        for path, page in data_files(output)
        for name, frame in page["frames"].items()
    }


def wear(setting: Setting, sprites: SpriteSet, report: Report) -> tuple[int, float]:
    """Gives how often an untouched sprite moved, and the points of occupancy that were lost."""
    art, kept, fresh = setting.new_folder(), setting.new_folder(), setting.new_folder()
    sprites.copy_to(art)
    names, chance, moves = sprites.sprite_names(), random.Random(sprites.name), 0
    run(setting.pack_job(art, "--keep-layout")(kept))
    places = read_places(kept)
    for number in range(EDITS):
        places.pop(edit(sprites, art, names, number, chance), None)
        run(setting.pack_job(art, "--keep-layout", "--effort", "fast")(kept))
        earlier, places = places, read_places(kept)
        moves += sum(places[name] != place for name, place in earlier.items())
    run(setting.pack_job(art)(fresh))
    worn, best = inspect(setting, art, kept), inspect(setting, art, fresh)
    if worn.exact is False:
        report.failures.append(f"{sprites.name}: {worn.fault}")
    for label, result in [("kept", worn), ("fresh", best)]:
        report.rows.append({"set": sprites.name, "layout": label, "occupancy": result.occupancy})
    for folder in [art, kept, fresh]:
        shutil.rmtree(folder)
    return moves, 100 * ((best.occupancy or 0) - (worn.occupancy or 0))


def measure(setting: Setting, report: Report) -> None:
    note_if_unchecked(setting, report)
    results = {}
    for sprites in setting.sets:
        progress(sprites.name)
        results[sprites.name] = wear(setting, sprites, report)
    moves = sum(count for count, _ in results.values())
    loss, where = max((points, name) for name, (_, points) in results.items())
    within = sum(points <= 6 for _, points in results.values())
    report.targets += [
        Target(f"over {EDITS} edits no untouched sprite moves", f"{moves} moves", moves == 0),
        Target(
            "occupancy ends within 6 points of a fresh pack",
            f"{within} of {len(results)} sets; most {loss:.1f} points ({where})",
            loss <= 6 if all(row["occupancy"] for row in report.rows) else None,
        ),
    ]

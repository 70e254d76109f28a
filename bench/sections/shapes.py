"""Each --shape against the peers' rectangles: area, time, and what the game has to draw."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from inspection import EXACTNESS, data_files, inspect, note_if_unchecked
from measure import BenchError, best_seconds, run
from peers import PEERS, Entry, Packer, find_peers
from report import Report, Target, progress, speedup_target, unrivalled
from setting import Setting
from sprite_sets import SpriteSet

PLAIN = "rect"
# For each shape: the most area, as a share of the best peer's, by geometric mean.
AREA_GOALS = {"dice": 0.70, "polygon": 0.88}
MOST_POLYGON_VERTICES = 12
MOST_POLYGON_DRAWN = 0.8


@dataclass
class Figures:
    area: int
    png_bytes: int
    vertices: float = 4  # for a sprite
    drawn: float = 0  # pixels, for all sprites once
    exact: bool | None = None
    seconds: float = 0


@dataclass(frozen=True)
class Round:
    set_name: str
    shapes: dict[str, Figures]
    peers: list[Figures]


def page_area(page: Path) -> int:
    header = page.read_bytes()[16:24]
    return int.from_bytes(header[:4], "big") * int.from_bytes(header[4:], "big")


def drawn_pixels(frame: dict[str, Any]) -> float:
    if "triangles" not in frame:
        return float(frame["frame"]["w"] * frame["frame"]["h"])
    triangles = ([frame["vertices"][i] for i in corners] for corners in frame["triangles"])
    return float(
        sum((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) for a, b, c in triangles) / 2
    )


def first_run(setting: Setting, entry: Entry, is_ours: bool) -> tuple[Figures, str]:
    """The figures but for the time, and any fault."""
    output = setting.new_folder()
    run(entry.job(output))
    checked = inspect(setting, entry.source, output)
    figures = Figures(sum(map(page_area, output.glob("*.png"))), checked.png_bytes, exact=checked.exact)
    if is_ours:
        frames = [frame for _, page in data_files(output) for frame in page["frames"].values()]
        figures.vertices = sum(len(frame.get("vertices", range(4))) for frame in frames) / len(frames)
        figures.drawn = sum(map(drawn_pixels, frames))
    shutil.rmtree(output)
    if not is_ours and checked.occupancy is None:
        raise BenchError(f"its atlas is incomplete: {checked.fault}")
    return figures, checked.fault


def play_round(setting: Setting, sprites: SpriteSet, peers: dict[str, Packer], report: Report) -> Round:
    progress(sprites.name)
    shapes = [PLAIN, *AREA_GOALS]
    entries = {
        name: Entry(sprites.folder, setting.pack_job(sprites.folder, "--shape", name)) for name in shapes
    }
    entries |= {name: peer(sprites) for name, peer in peers.items()}
    found = {}
    for name, entry in entries.items():
        try:
            found[name], fault = first_run(setting, entry, name in shapes)
        except BenchError as error:
            if name in shapes:
                raise
            report.notes.append(f"peer {name} is ABSENT from {sprites.name}: {error}")
            continue
        if fault and name in shapes:
            report.failures.append(f"{sprites.name} with --shape {name}: {fault}")
    for name, seconds in best_seconds({name: entries[name].job for name in found}, setting.runs).items():
        found[name].seconds = seconds
    return Round(sprites.name, {name: found.pop(name) for name in shapes}, list(found.values()))


def add_rows(played: Round, report: Report) -> None:
    least_area = min((peer.area for peer in played.peers), default=None)
    for name, figures in played.shapes.items():
        report.rows.append(
            {
                "set": played.set_name,
                "shape": name,
                "ms": figures.seconds * 1000,
                "area": figures.area,
                "of best peer": figures.area / least_area if least_area else None,
                "PNG bytes": figures.png_bytes,
                "vertices": figures.vertices,
                "drawn": figures.drawn / played.shapes[PLAIN].drawn,
                "exact": EXACTNESS[figures.exact],
            }
        )


def area_target(rounds: list[Round], shape: str) -> Target:
    goal = f"{shape}: area {AREA_GOALS[shape]:.2f} of the best peer's rectangles; no set over 1"
    ratios = [
        (played.shapes[shape].area / min(peer.area for peer in played.peers), played.set_name)
        for played in rounds
        if played.peers
    ]
    if not ratios:
        return unrivalled(goal)
    mean = geometric_mean(ratio for ratio, _ in ratios)
    most, where = max(ratios)
    return Target(goal, f"{mean:.3f}; most {most:.3f} ({where})", mean <= AREA_GOALS[shape] and most <= 1)


def time_target(rounds: list[Round], shape: str) -> Target:
    goal = f"{shape}: faster on every set than the fastest peer's rectangles"
    speedups = [
        (min(peer.seconds for peer in played.peers) / played.shapes[shape].seconds, played.set_name)
        for played in rounds
        if played.peers
    ]
    return speedup_target(goal, speedups, 1, 1)


def drawing_target(rounds: list[Round]) -> Target:
    goal = f"polygon: {MOST_POLYGON_DRAWN} of the pixels drawn, at {MOST_POLYGON_VERTICES} vertices a sprite"
    drawn = geometric_mean(played.shapes["polygon"].drawn / played.shapes[PLAIN].drawn for played in rounds)
    vertices = max(played.shapes["polygon"].vertices for played in rounds)
    is_met = drawn <= MOST_POLYGON_DRAWN and vertices <= MOST_POLYGON_VERTICES
    return Target(goal, f"{drawn:.3f}; most vertices in a set {vertices:.1f}", is_met)


def measure(setting: Setting, report: Report) -> None:
    note_if_unchecked(setting, report)
    peers = find_peers(setting, list(PEERS), report)
    rounds = [play_round(setting, sprites, peers, report) for sprites in setting.sets]
    for played in rounds:
        add_rows(played, report)
    for shape in AREA_GOALS:
        report.targets += [area_target(rounds, shape), time_target(rounds, shape)]
    report.targets.append(drawing_target(rounds))

"""The npm package's program against the two JavaScript packers, and against the native program."""

import os
import tarfile
from pathlib import Path
from statistics import geometric_mean

from measure import RUNS_A_LONG_TURN, BenchError, Command, Job, best_seconds, time_job
from peers import asset_pack, find_program, free_tex_packer
from report import Report, Target, progress, speedup_target
from setting import Setting
from sprite_sets import SpriteSet

# A peer that takes longer is timed once, since a cold start is then a small part.
LONG_SECONDS = 3

PEERS = {"free-tex-packer": free_tex_packer, "AssetPack": asset_pack}


def find_tarball(setting: Setting) -> Path:
    tarballs = list((setting.inlay.parent / "packages").glob("inlay-*.tgz"))
    if not tarballs:
        raise BenchError("there is no npm package; `make npm` builds it")
    return max(tarballs, key=lambda path: path.stat().st_mtime)


def contents(setting: Setting, job: Job) -> dict[str, bytes]:
    with setting.output_of(job) as folder:
        return {path.name: path.read_bytes() for path in folder.iterdir()}


def time_set(setting: Setting, sprites: SpriteSet, program: Path, report: Report) -> dict[str, float]:
    progress(sprites.name)
    node = find_program("node")
    empty = program.with_name("empty.cjs")
    empty.touch()

    def npm(output: Path) -> Command:
        return [node, program, "pack", sprites.folder, "--output", output / "atlas"]

    native = setting.pack_job(sprites.folder)
    if contents(setting, npm) != contents(setting, native):
        report.failures.append(f"{sprites.name}: the npm program's bytes differ from the native one's")
    jobs: dict[str, Job] = {"native": native, "npm": npm, "Node alone": lambda _: [node, empty]}
    seconds = best_seconds(jobs, setting.runs, RUNS_A_LONG_TURN)
    for name, peer in PEERS.items() if setting.with_peers else ():
        try:
            job = peer(setting)(sprites).job
            first = time_job(job)
            seconds[name] = first if first > LONG_SECONDS else min(first, time_job(job))
        except BenchError as error:
            report.notes.append(f"peer {name} is ABSENT from {sprites.name}: {error}")
    return seconds


def measure(setting: Setting, report: Report) -> None:
    os.environ.pop("NODE_EXTRA_CA_CERTS", None)  # with it, every Node loads all its certificates at the start
    tarball = find_tarball(setting)
    folder = setting.new_folder()
    with tarfile.open(tarball) as archive:
        archive.extractall(folder)
    program = folder / "package/dist/cli.cjs"
    times = {sprites.name: time_set(setting, sprites, program, report) for sprites in setting.sets}
    slowness = {name: (took["npm"] - took["Node alone"]) / took["native"] for name, took in times.items()}
    for name, took in times.items():
        milliseconds = {f"{packer}, ms": seconds * 1000 for packer, seconds in took.items()}
        report.rows.append({"set": name, **milliseconds, "ratio": slowness[name]})
    for peer in PEERS:
        goal = f"10x faster than {peer}"
        speedups = [(took[peer] / took["npm"], name) for name, took in times.items() if peer in took]
        report.targets.append(speedup_target(goal, speedups, 10, 0))
    mean = geometric_mean(slowness.values())
    megabytes = tarball.stat().st_size / 2**20
    report.targets += [
        Target("at most 3x the native time, without Node's start", f"{mean:.2f}x", mean <= 3),
        Target("a tarball of at most 5 MB", f"{megabytes:.2f} MB", megabytes <= 5),
    ]

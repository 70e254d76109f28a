"""Time and memory as a job grows: to ten times the sprites, pixels, patterns or atlases, and to a million."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import long_projects
from grown_sets import Drawing, Pixels, grow, read_art, recoloured, small_cut, tenfold
from inspection import EXACTNESS, Inspection, inspect_sample, note_if_unchecked
from measure import RUNS_A_LONG_TURN, Command, Job, Usage, best_seconds, run, run_metered
from report import Report, Target, progress
from setting import Setting

BASE = "the set, made distinct"
MOST_GROWTH = 11
MOST_JOB_GROWTH = 15
ATLASES = 500
TIMES = (1, 10)
MILLION_GOAL = "a million small sprites: within 4 GB"
MOST_MEGABYTES = 4e9 / 2**20


@dataclass(frozen=True)
class Trial:
    folder: Path
    count: int
    usage: Usage
    output: Inspection


def try_input(setting: Setting, art: list[Pixels], draw: Drawing, count: int) -> Trial:
    progress(f"{count:,} sprites, {draw.__name__.replace('_', ' ')}")
    folder, output = setting.new_folder(), setting.new_folder()
    grow(art, draw, count, folder)
    usage = run_metered(setting.pack_job(folder)(output))
    inspection = inspect_sample(setting, folder, output, count)
    shutil.rmtree(output)
    return Trial(folder, count, usage, inspection)


def record(name: str, trial: Trial, seconds: float, report: Report) -> None:
    if trial.output.exact is False:
        report.failures.append(f"{name}: {trial.output.fault}")
    report.rows.append(
        {
            "input": name,
            "sprites": trial.count,
            "ms": seconds * 1000,
            "peak MB": trial.usage.peak_megabytes,
            "occupancy": trial.output.occupancy,
            "pages": trial.output.pages,
            "sample exact": EXACTNESS[trial.output.exact],
        }
    )


def measure_tenfold(setting: Setting, art: list[Pixels], report: Report) -> None:
    trials = {
        BASE: try_input(setting, art, recoloured, len(art)),
        "ten times the sprites": try_input(setting, art, recoloured, 10 * len(art)),
        "ten times the pixels": try_input(setting, art, tenfold, len(art)),
    }
    jobs = {name: setting.pack_job(trial.folder) for name, trial in trials.items()}
    times = best_seconds(jobs, setting.runs, RUNS_A_LONG_TURN)
    for name, trial in trials.items():
        shutil.rmtree(trial.folder)
        record(name, trial, times[name], report)
        if name != BASE:
            time = times[name] / times[BASE]
            memory = trial.usage.peak_megabytes / trials[BASE].usage.peak_megabytes
            goal = f"{name}: at most {MOST_GROWTH}x the time and memory"
            report.targets.append(
                Target(goal, f"{time:.1f}x and {memory:.1f}x", max(time, memory) <= MOST_GROWTH)
            )


def compare_jobs(setting: Setting, name: str, sprites: int, jobs: list[Job], report: Report) -> None:
    """`jobs` are by TIMES, and the first has `sprites`."""
    progress(name)
    named = {f"{name}, {times}x": job for times, job in zip(TIMES, jobs, strict=True)}
    seconds = best_seconds(named, setting.runs)
    for times, label in zip(TIMES, seconds, strict=True):
        row = dict.fromkeys(report.rows[0])
        report.rows.append(row | {"input": label, "sprites": sprites * times, "ms": seconds[label] * 1000})
    small, large = seconds.values()
    goal = f"{name}, ten times the job: at most {MOST_JOB_GROWTH}x the time"
    report.targets.append(Target(goal, f"{large / small:.1f}x", large <= MOST_JOB_GROWTH * small))


def run_again(job: Job) -> Job:
    def second_run(folder: Path) -> Command:
        command = job(folder)
        run(command)
        return command

    return second_run


def measure_long_projects(setting: Setting, report: Report) -> None:
    folders = {times: setting.new_folder() for times in TIMES}
    for times, folder in folders.items():
        long_projects.write_sprites(long_projects.SPRITES * times, folder)
    for name, keys in long_projects.PROJECTS.items():
        jobs = [setting.project_job(folder, keys(times)) for times, folder in folders.items()]
        compare_jobs(setting, name, long_projects.SPRITES, jobs, report)
    jobs = [
        setting.project_job(folder, long_projects.atlases(ATLASES * times, folder))
        for times, folder in folders.items()
    ]
    name = f"{ATLASES} atlases of one sprite"
    compare_jobs(setting, f"{name}, first run", ATLASES, jobs, report)
    compare_jobs(setting, f"{name}, no change", ATLASES, [run_again(job) for job in jobs], report)
    for folder in folders.values():
        shutil.rmtree(folder)


def measure_polygons(setting: Setting, art: list[Pixels], report: Report) -> None:
    count = long_projects.SPRITES
    sample = art[:: max(len(art) // count, 1)][:count]
    folders = {times: setting.new_folder() for times in TIMES}
    for times, folder in folders.items():
        grow(sample, recoloured, count * times, folder)
    jobs = [setting.pack_job(folder, "--shape", "polygon") for folder in folders.values()]
    compare_jobs(setting, "polygons", count, jobs, report)
    for folder in folders.values():
        shutil.rmtree(folder)


def measure_million(setting: Setting, art: list[Pixels], report: Report) -> None:
    trial = try_input(setting, art, small_cut, 1_000_000)
    shutil.rmtree(trial.folder)
    record("small sprites, one run", trial, trial.usage.seconds, report)
    peak = trial.usage.peak_megabytes
    report.targets.append(Target(MILLION_GOAL, f"{peak:,.0f} MB", peak <= MOST_MEGABYTES))


def measure(setting: Setting, report: Report) -> None:
    note_if_unchecked(setting, report)
    report.notes.append(f"the inputs are made from {setting.largest_set.name}")
    art = read_art(setting.largest_set)
    measure_tenfold(setting, art, report)
    measure_long_projects(setting, report)
    measure_polygons(setting, art, report)
    if setting.thorough:
        measure_million(setting, art, report)
    else:
        report.targets.append(
            Target(MILLION_GOAL, "needs --thorough, and 4 GB in the temporary folder", None)
        )

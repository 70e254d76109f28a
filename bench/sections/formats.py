"""Each data format that writes one file for a page or an atlas, against json-hash."""

from measure import BenchError, best_seconds, reported
from report import Report, Target
from setting import Setting

BASELINE = "json-hash"


def measure(setting: Setting, report: Report) -> None:
    listed = reported([setting.inlay, "formats"])["formats"]
    names = [row["name"] for row in listed if row["files"] != "per-sprite" and row["name"] != BASELINE]
    if not names:
        raise BenchError(f"`inlay formats` lists nothing to compare with {BASELINE}")
    sprites = setting.largest_set
    jobs = {
        name: setting.pack_job(sprites.folder, "--format", name, "--no-bleed") for name in [BASELINE, *names]
    }
    ratios = report.add_times(sprites.name, "format", best_seconds(jobs, setting.close_runs))
    added, slowest = max((ratios[name] - 1, name) for name in names)
    goal = f"no single-file format adds more than 20% to {BASELINE}'s time"
    report.targets.append(Target(goal, f"most {added:+.1%} ({slowest})", added <= 0.2))

"""What bleeding by default costs a format whose engine filters straight alpha."""

import shutil

from measure import best_seconds, run
from report import Report, progress
from setting import Setting

CHOICES: dict[str, list[str]] = {"--no-bleed": ["--no-bleed"], "default": [], "--bleed": ["--bleed"]}


def measure(setting: Setting, report: Report) -> None:
    for sprites in setting.sets:
        progress(sprites.name)
        jobs = {
            name: setting.pack_job(sprites.folder, "--format", "c", *flags) for name, flags in CHOICES.items()
        }
        times = best_seconds(jobs, setting.runs)
        for name, job in jobs.items():
            folder = setting.new_folder()
            run(job(folder))
            size = sum(path.stat().st_size for path in folder.glob("*.png"))
            report.rows.append(
                {"set": sprites.name, "bleed": name, "ms": times[name] * 1000, "PNG bytes": size}
            )
            shutil.rmtree(folder)

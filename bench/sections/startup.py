"""The cost of starting: one tiny PNG beside a program that does nothing, and the libraries it loads."""

import re

from measure import Job, best_seconds, run
from PIL import Image
from report import Report, Target
from setting import Setting

OTHER_IMAGE_LIBRARY = re.compile(
    "webp|sharpyuv|jpeg|tiff|gif|jbig|lerc|avif|heif|jxl|svg|cairo|astc", re.IGNORECASE
)


def libraries_target(setting: Setting, job: Job) -> Target:
    goal = "a PNG-only run loads no other format's library"
    # The loader's own log also lists what is opened while running, which ldd cannot see.
    log = run(job(setting.new_folder()), {"LD_DEBUG": "files"}).stderr
    loaded = re.findall(r"file=(?:\S*/)?([^/\s]+) \[\d+\];\s+generating link map", log)
    if not loaded:
        return Target(goal, "the loader gave no log: a static build, or not glibc", None)
    return Target(goal, f"loads {', '.join(loaded)}", not any(map(OTHER_IMAGE_LIBRARY.search, loaded)))


def measure(setting: Setting, report: Report) -> None:
    source = setting.new_folder()
    Image.new("RGBA", (8, 8), (200, 80, 40, 255)).save(source / "tiny.png")
    job = setting.pack_job(source)
    report.targets.append(libraries_target(setting, job))
    times = best_seconds(
        {"true": lambda _: ["true"], "inlay pack, one 8x8 PNG": job}, 10 * setting.close_runs
    )
    report.rows += [{"command": name, "ms": seconds * 1000} for name, seconds in times.items()]

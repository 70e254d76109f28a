"""The scoreboard's sections. Each is one file with a `measure` function, and one row here."""

from collections.abc import Callable

from report import Report
from setting import Setting

from sections import (
    aseprite,
    bc7,
    best,
    bleed,
    cache,
    cores,
    editor,
    floor,
    formats,
    growth,
    hard_cases,
    keep_layout,
    npm,
    pack,
    png8,
    repack,
    rules,
    shapes,
    sheet_pack,
    startup,
    strips,
    variants,
    vite,
    watch,
    web,
)

SECTIONS: dict[str, Callable[[Setting, Report], None]] = {
    "pack": pack.measure,
    "npm": npm.measure,
    "floor": floor.measure,
    "cores": cores.measure,
    "growth": growth.measure,
    "best": best.measure,
    "hard-cases": hard_cases.measure,
    "strips": strips.measure,
    "sheet-pack": sheet_pack.measure,
    "shapes": shapes.measure,
    "startup": startup.measure,
    "repack": repack.measure,
    "rules": rules.measure,
    "formats": formats.measure,
    "aseprite": aseprite.measure,
    "keep-layout": keep_layout.measure,
    "editor": editor.measure,
    "web": web.measure,
    "cache": cache.measure,
    "watch": watch.measure,
    "png8": png8.measure,
    "bc7": bc7.measure,
    "bleed": bleed.measure,
    "variants": variants.measure,
    "vite": vite.measure,
}

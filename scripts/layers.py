"""Checks that the C code uses only what the table in CONTRIBUTING.md allows, and has no circles.

A file uses the headers that it includes, and the files that define the functions and tables that it names.
`layers.py ROOT` checks another tree.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from os.path import normpath
from pathlib import Path

PUBLIC_HEADER = "include/inlay.h"
# The core declares these for whoever links it to define.
FROM_THE_HOST = {"system_cpu_level", "system_has_windows_paths"}
ROW = re.compile(r"^\| `([\w/]+/)` \|.*\|(.*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'^#include ["<](.+)[">]', re.MULTILINE)
COMMENT_OR_LITERAL = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'""")
# These rest on clang-format, which indents all but the top level.
DEFINITION = re.compile(r"^\w[\w *]*?\b(\w+)(?:\([^;{]*\) \{|(?:\[\w*\])* =)", re.MULTILINE)
STATIC = re.compile(r"^static [\w *]*?(\w+)(?:[(\[]| =)", re.MULTILINE)
DECLARATION = re.compile(r"^\w[\w *]*?\b(\w+)\(|^extern ([^;]*);", re.MULTILINE)
BODY = re.compile(r"[{=][\s\S]*?(?:^\}|;$(?=\n\S|\n\n\S|\n\Z))", re.MULTILINE)
NAME = re.compile(r"(?<![.\w])(?<!->)[A-Za-z]\w+")

Graph = dict[str, set[str]]


def read_layers(page: str) -> Graph:
    """Each folder, with all that it may use: itself, what it stands on, and what those stand on."""
    below: Graph = {}
    for folder, cell in ROW.findall(page):
        earlier = {Path(other).name: allowed for other, allowed in below.items()}
        below[folder] = {folder}
        for name in re.findall(r"\w+", cell):
            if name not in earlier:
                sys.exit(f"CONTRIBUTING.md: {folder} stands on {name}, which is not an earlier row")
            below[folder] |= earlier[name]
    return below


def find_includes(texts: dict[str, str], file: str) -> set[str]:
    folders = (Path(file).parent, Path("src"), Path("include"), Path())
    paths = (normpath(folder / name) for name in INCLUDE.findall(texts[file]) for folder in folders)
    return {path for path in paths if path in texts}


def reached_from(graph: Graph, start: str) -> set[str]:
    reached: set[str] = set()
    waiting = [start]
    while waiting:
        news = graph[waiting.pop()] - reached
        reached |= news
        waiting += news
    return reached


@dataclass
class Names:
    defined: set[str]
    private: set[str]
    declared: set[str]
    used: set[str]


def read_names(file: str, text: str) -> Names:
    code = COMMENT_OR_LITERAL.sub("", text)
    defined = set(DEFINITION.findall(code))
    used = set(NAME.findall(" ".join(BODY.findall(code)))) - defined
    if file.endswith(".c"):
        return Names(defined, set(STATIC.findall(code)), set(), used)
    declarations = " ".join(function or tables for function, tables in DECLARATION.findall(code))
    return Names(defined, set(), set(NAME.findall(declarations)), used)


def find_calls(texts: dict[str, str], includes: Graph) -> Graph:
    """A name counts if a header in sight declares it. The programs' calls to inlay.h do not."""
    names = {file: read_names(file, text) for file, text in texts.items()}
    definers: Graph = defaultdict(set)
    for file, own in names.items():
        for name in own.defined - own.private - FROM_THE_HOST:
            definers[name].add(file)
    calls: Graph = {}
    for file, own in names.items():
        in_sight = {file} | reached_from(includes, file)
        if not file.startswith("src/"):
            in_sight.discard(PUBLIC_HEADER)
        known = {name for header in in_sight for name in own.used & names[header].declared}
        found = {other for name in known for other in definers[name]}
        calls[file] = {other for other in found if other.endswith(".c") or other in in_sight}
    return calls


def circles(graph: Graph) -> Iterator[str]:
    rest = {file: sorted(others) for file, others in graph.items()}
    while True:
        try:
            TopologicalSorter(rest).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            yield "a circle: " + " -> ".join(circle)
            rest[circle[0]].remove(circle[1])


def faults(root: Path) -> Iterator[str]:
    below = read_layers((root / "CONTRIBUTING.md").read_text(encoding="utf-8"))
    paths = sorted(
        path for top in ("include", "src", "host", "cli", "editor") for path in (root / top).rglob("*.[ch]")
    )
    texts = {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    includes = {file: find_includes(texts, file) for file in texts}
    calls = find_calls(texts, includes)
    layer = {file: max(filter(file.startswith, below), key=len, default="") for file in texts}
    for file in sorted(texts.keys() - {PUBLIC_HEADER}):
        if not layer[file]:
            yield f"{file}: its folder has no row in CONTRIBUTING.md"
            continue
        for other in sorted((includes[file] | calls[file]) - {PUBLIC_HEADER}):
            if layer[other] not in below[layer[file]]:
                yield f"{file}: uses {other}, which {layer[file]} does not stand on"
    yield from circles(includes)
    # A header's inline functions and those of its own .c file may use each other.
    yield from circles({file: others - {file[:-1] + "h"} for file, others in calls.items()})


def main() -> int:
    found = list(faults(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

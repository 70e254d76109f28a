"""The manual's examples run, its links resolve and its flags exist. CONTRIBUTING.md has the conventions."""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections import namedtuple
from pathlib import Path
from urllib.parse import unquote

import editor_client
import manual_art
import pytest
from manual_art import ROOT

pytestmark = pytest.mark.posix

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
ALL_PAGES = [*PAGES, ROOT / "CONTRIBUTING.md"]

NOT_RUN = {
    r"(\w+=\S+ +)*make\b": "it builds, installs or measures; its target is checked",
    r"cmake -S \. ": "it builds, as make test-installed does with the codecs left out",
    r"(sudo )?apt |tar -xf inlay-": "it installs a package, as make test-installed does",
    r"np[mx] ": "it needs the npm package, which make test-npm installs and runs",
    r"python (sheet-pack\.py|-m src\.main) ": "it is the tool that inlay replaces",
    r"python3 bench/chart\.py ": "it needs the figures of a whole benchmark",
}
UNCLEAR_LANGUAGES = {"", "bash", "shell", "console", "zsh"}
FLAGS_OF_OTHER_PROGRAMS = {"--bind", "--directory", "--cflags", "--libs", "--static"}

BLOCK = re.compile(r"^(<!-- not run: \S.* -->\n+)? *```(\w*)\n((?s:.*?))^ *```$", re.M)
FLAG = re.compile(r"(?<![\w-])--(?:\[no-\])?[a-z][a-z0-9-]*")

Block = namedtuple("Block", "is_excused language text")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def read(page):
    return page.read_text(encoding="utf-8")


def prose_of(page):
    return BLOCK.sub("", read(page))


def blocks_of(text):
    return [Block(*match) for match in BLOCK.findall(text)]


def lines_of(block):
    return [line.strip() for line in block.text.replace("\\\n", "").splitlines() if shlex.split(line, True)]


def steps_of(text):
    """Each shell line and project to run, in order."""
    steps = []
    for block in blocks_of(text):
        assert block.is_excused or block.language not in UNCLEAR_LANGUAGES, f"no language: {block.text}"
        if block.language == "sh" and not block.is_excused:
            steps += [line for line in lines_of(block) if not any(re.match(start, line) for start in NOT_RUN)]
        elif block.language == "json" and not block.is_excused:
            steps.append(json.loads(block.text))
    return steps


# Examples


@pytest.fixture(scope="module")
def art_folder(tmp_path_factory, inlay_in):
    inlay = inlay_in(tmp_path_factory.mktemp("manual"))
    manual_art.write_all(inlay)
    for name in ("bin", "build"):
        (inlay.folder / name).mkdir()
        (inlay.folder / name / "inlay").symlink_to(inlay.program)
    return inlay.folder


@pytest.fixture
def run_examples(inlay, art_folder, monkeypatch):
    shutil.copytree(art_folder, ".", symlinks=True, dirs_exist_ok=True)
    monkeypatch.setenv("PATH", f"{inlay.folder / 'bin'}{os.pathsep}{os.environ['PATH']}")

    def run(text):
        for step in steps_of(text):
            (run_line if isinstance(step, str) else pack_project)(inlay, step)

    return run


def watch_once(inlay, words):
    with subprocess.Popen(
        [inlay.program, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        first = process.stdout.readline()
        process.terminate()
        process.communicate(timeout=editor_client.PATIENCE)
    assert re.search(r"\d+ sprites", first), first


def run_line(inlay, line):
    program, *words = shlex.split(line, comments=True)
    if Path(program).name == "inlay" and words[0] == "edit":
        with editor_client.start(inlay, *words[1:]) as editor:
            editor.get("state")
    elif Path(program).name == "inlay" and "--watch" in words:
        watch_once(inlay, words)
    else:
        result = subprocess.run(line, shell=True, capture_output=True, text=True, timeout=300)
        stated = re.search(r"#.*exits with (\d)", line)
        said = f"{line}\n{result.stdout}{result.stderr}"
        assert result.returncode == (int(stated[1]) if stated else 0), said
        assert "Sanitizer" not in said and "runtime error" not in said, said


def pack_project(inlay, example):
    path = Path("inlay.json")
    example = {"rules": [example]} if "match" in example else example
    if "version" not in example:
        project = json.loads(path.read_text()) if path.exists() else {"input": "sprites"}
        example = {**project, **example, "rules": project.get("rules", []) + example.get("rules", [])}
    path.write_text(json.dumps(example))
    said = inlay("pack").stderr
    assert "warning" not in said, said


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(read(page))], ids=name_of)
def test_the_examples_run(run_examples, page):
    run_examples(read(page))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sh", "inlay pack nowhere"),
        ("sh", "inlay formats   # exits with 1"),
        ("sh", "inlay pack nowhere --watch"),
        ("json", '{"match": "nobody", "pivot": "C"}'),
        ("json", '{"frames": {}}'),
        ("", "inlay formats"),
    ],
)
def test_a_wrong_example_fails_unless_it_is_excused(run_examples, language, text):
    block = f"```{language}\n{text}\n```\n"
    with pytest.raises(AssertionError):
        run_examples(block)
    run_examples(f"<!-- not run: it is wrong -->\n{block}")


def code_of(page):
    """Shell lines, and the code in sentences."""
    lines = [line for block in blocks_of(read(page)) if block.language == "sh" for line in lines_of(block)]
    return lines + re.findall(r"`([^`]+)`", prose_of(page))


def test_every_make_target_exists():
    targets = set(re.findall(r"^([\w-]+):", read(ROOT / "Makefile"), re.M))
    named = {
        match[1]
        for page in ALL_PAGES
        for code in code_of(page)
        if (match := re.match(r"make ([a-z][\w-]*)", code))
    }
    assert named and named <= targets


# Flags


def flags_in(text):
    return {flag.replace("[no-]", "") for flag in FLAG.findall(text)}


@pytest.fixture(scope="module")
def flags_by_command(inlay_in):
    inlay = inlay_in(ROOT)
    commands = re.findall(r"^  ([a-z-]+)  ", inlay("--help").stdout, re.M)
    rows = {
        name: re.findall(r"^  (?:-\w, )?(--\S+)", inlay(name, "--help").stdout, re.M) for name in commands
    }
    return {name: flags_in(" ".join(flags)) for name, flags in rows.items()}


def with_negations(flags):
    return {"--help", "--version", "--no-", *flags, *(f"--no-{flag[2:]}" for flag in flags)}


def test_every_flag_that_is_named_exists(flags_by_command):
    tools = [path for name in ("bench", "scripts", "fuzz") for path in (ROOT / name).rglob("*")]
    of_tools = flags_in(" ".join(read(path) for path in tools if path.suffix in (".py", ".sh")))
    of_inlay = set().union(*flags_by_command.values())
    unknown = []
    for page in ALL_PAGES:
        for code in code_of(page):
            command = re.match(r"(?:build/)?inlay ([a-z][a-z-]*)([^#|&]*)", code)
            known = (
                flags_by_command.get(command[1]) if command else of_inlay | of_tools | FLAGS_OF_OTHER_PROGRAMS
            )
            if known is None or flags_in(command[2] if command else code) - with_negations(known):
                unknown.append((name_of(page), code))
    assert unknown == []


def test_the_index_has_every_command_and_option(flags_by_command, inlay):
    index = read(ROOT / "docs/reference.md")
    assert [name for name in flags_by_command if f"`inlay {name}" not in index] == []
    assert set().union(*flags_by_command.values()) - flags_in(index) == set()
    options = index.partition("## Options")[2].partition("\n## ")[0]
    for_rules = flags_in(" ".join(row.split("|")[3] for row in options.splitlines() if row.startswith("|")))
    rule_keys = json.loads(inlay("schema").stdout)["definitions"]["rule"]["properties"]
    assert for_rules == {f"--{key}" for key in rule_keys} & flags_by_command["pack"]


# Links


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """The path and the anchor of each link within the project."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose_of(page)))
    parts = [unquote(target).partition("#") for target in targets if "://" not in target]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def test_every_link_resolves():
    broken = [
        (name_of(page), str(path), anchor)
        for page in ALL_PAGES
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_every_page_can_be_reached_from_the_readme():
    reached = [ROOT / "README.md"]
    for page in reached:
        reached += {path for path, _ in links_of(page) if path in ALL_PAGES} - set(reached)
    assert set(ALL_PAGES) - set(reached) == set()

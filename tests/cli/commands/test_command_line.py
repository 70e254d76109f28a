"""Flags, help and messages."""

import json
import os
import pty
import re
import select
import signal
import subprocess
import time

import pytest
from art import noise, save, snapshot
from atlas import Atlas


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["pack", "art", "--paddng", "2"], "Did you mean --padding?"),
        (["pack", "art", "--maxsize=9"], "Did you mean --max-size?"),
        (["pack", "art", "--no-trm"], "Did you mean --no-trim?"),
        (["pack", "art", "-output", "x"], "Did you mean --output?"),
        (["pack", "art", "--zzzzzzzz"], "inlay pack --help"),
        (["pack", "art", "--layout", "dens"], 'Did you mean "dense"?'),
        (["pack", "art", "--format", "json-hsh"], 'Did you mean "json-hash"?'),
        (["pack", "art", "--pivot", "feat"], 'Did you mean "feet"?'),
        (["pack", "art", "--pivot", "1px,0.5"], "two fractions"),
        (["pack", "art", "--padding"], "needs a value"),
        (["pack", "art", "-o", "--trim"], "needs a value"),
        (["pack", "art", "--padding", "-1"], "from 0 to"),
        (["pack", "art", "--padding", "1.5"], "whole number"),
        (["pack", "art", "--max-size", "16385"], "limit of 16384"),
        (["pack", "art", "--size", "100", "--pot"], "no page meets"),
        (["pack", "art", "--size", "200", "--max-size", "100"], "larger than --max-size"),
        (["pack", "art", "--no-trim=1"], "takes no value"),
        (["pack", "art", "-o", ""], "cannot be empty"),
        (["pakc"], "Did you mean `inlay pack`?"),
        (["art"], "Did you mean `inlay pack art`?"),
        (["formats", "extra"], "too many"),
    ],
)
def test_usage_errors_say_what_to_do(inlay, words, advice):
    save("art/a.png", noise(2, 2))
    before = snapshot()
    result = inlay(*words, status=2)
    assert advice in result.stderr and result.stdout == ""
    assert inlay.json(*words, status=2)["error"]["code"] == "USAGE"
    assert snapshot() == before


def test_ways_to_write_a_flag(inlay):
    save("-odd/a.png", noise(2, 2))
    inlay("pack", "--border=9", "--border", "1", "-oout", "--pivot", "-0.5,1", "--trim=no", "--", "-odd")
    assert Atlas("out").sizes == [(4, 4)]
    assert Atlas("out").frames["a"]["pivot"] == {"x": -0.5, "y": 1}


def test_help_has_every_option_and_examples(inlay):
    text = inlay("pack", "--help").stdout
    keys = set(json.loads(inlay("schema").stdout)["properties"])
    assert keys - set(re.findall(r"--(?:\[no-\])?([a-z-]+)", text)) == {
        *("$schema", "$comment", "version", "name", "atlases", "rules", "animations")
    }
    assert "Examples:" in text and text == inlay("help", "pack").stdout
    assert "pack" in inlay("--help").stdout and "pack" in inlay(status=2).stderr
    assert re.fullmatch(r"inlay \d+\.\d+\.\d+\n", inlay("--version").stdout)


def test_control_characters_do_not_reach_the_terminal(inlay):
    assert "\\x1b[31m" in inlay("pack", "\x1b[31m", status=3).stderr


def read_terminal(terminal, seconds):
    return os.read(terminal, 4096).decode() if select.select([terminal], [], [], seconds)[0] else ""


@pytest.mark.posix
def test_long_work_draws_a_bar_on_a_terminal_and_erases_it(inlay):
    for i in range(40):
        save(f"art/{i}x.png", noise(200 + i, 200, i))
    ours, theirs = pty.openpty()
    command = [inlay.program, "pack", "art", "--effort", "best", "--layout", "shelf", "--jobs", "1"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=theirs, env={**os.environ, "TERM": "xterm"}
    ) as run:
        shown = ""
        while run.poll() is None and not shown:  # held up, so that the work is long on any machine
            run.send_signal(signal.SIGSTOP)
            time.sleep(0.3)
            run.send_signal(signal.SIGCONT)
            shown += read_terminal(ours, 0.002)
        while run.poll() is None:
            shown += read_terminal(ours, 0.01)
    os.write(theirs, b"end")
    while not shown.endswith("end"):
        shown += read_terminal(ours, 1)
    os.close(ours)
    os.close(theirs)
    assert re.search(r"\r(layout|encode) \[[#-]{30}\]", shown) and shown.endswith("\r\x1b[Kend")


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--layout rows --rotate", 0, "do not rotate"),
        ("--layout grid --rotate", 0, "do not rotate"),
        ("--row-width 40", 0, "--row-width does nothing"),
        ("--layout shelf --rotate --row-width 40", 0, None),
        ("--format tiled --row-width 40", 0, None),
        ("--format baker --row-width 40", 0, None),
        ("--size 100 --pot", 2, "all of --size 100x100 --pot; relax"),
        ("--align 3 --pot", 2, "--pot --align 3; relax"),
    ],
)
def test_layout_options_at_odds_are_named(inlay, flags, status, words):
    save("few/a.png", noise(9, 5))
    said = inlay("pack", "few", *flags.split(), status=status).stderr
    assert words in said if words else not said


@pytest.mark.parametrize(
    ("words", "status", "advice"),
    [
        ("help pakc", 2, "pack"),
        ("help zzzzzz", 2, "is not a command"),
        ("pack few few.json", 2, "must be the only input"),
        ("pack few --atlas a", 2, "picks from a project file"),
        ("pack few --texture jpg --bleed", 2, "no alpha"),
        ("pack few --format baker --max-pages 2", 0, "holds only one page, so --max-pages is 1"),
        ("pack few --format baker --max-size 40", 4, "baker holds only one page"),
        ("pack few --max-size 40 --max-pages 1", 4, " more. Raise --max-size or --max-pages"),
        ("pack few --max-size 8", 4, "2 more sprites are too large"),
        ("pack few --scale " + ",".join(str(i / 10) for i in range(1, 18)), 2, "the limit is 16"),
        ("completions ksh", 2, "name a shell"),
    ],
)
def test_what_cannot_be_done_is_explained(inlay, words, status, advice):
    for i in range(22):
        save(f"few/{i}x.png", noise(30, 20, i))
    (inlay.folder / "few.json").write_text('{"input": "few"}')
    assert advice in inlay(*words.split(), status=status).stderr

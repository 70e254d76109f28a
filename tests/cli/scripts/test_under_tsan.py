"""scripts/under-tsan.sh, with mocks for setarch and for the sanitised program."""

import os
import subprocess

import pytest

pytestmark = pytest.mark.posix

ALLOWED, REFUSED = 'shift; ADDRESSES=fixed exec "$@"', "echo Operation not permitted >&2; exit 1"
STARTS = "true"
STARTS_TWICE = (
    'echo >>starts; [ "$(wc -l <starts)" -le 2 ] || { echo unexpected memory mapping >&2; exit 66; }'
)


def failing_tests(repository, folder, setarch, program):
    for name, body in {"setarch": setarch, "program": program}.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    return subprocess.run(
        [
            repository / "scripts/under-tsan.sh",
            "./program",
            "sh",
            "-c",
            'echo "${ADDRESSES:-random}"; exit 3',
        ],
        cwd=folder,
        env={**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("setarch", "program", "addresses"),
    [
        (ALLOWED, STARTS_TWICE, "fixed"),
        (REFUSED, STARTS, "random"),
        (REFUSED, "echo data race >&2; exit 66", "random"),
    ],
)
def test_the_tests_run_and_can_fail(repository, tmp_path, setarch, program, addresses):
    result = failing_tests(repository, tmp_path, setarch, program)
    assert (result.returncode, result.stdout, result.stderr) == (3, f"{addresses}\n", "")


def test_it_fails_with_the_cause_where_the_program_does_not_always_start(repository, tmp_path):
    result = failing_tests(repository, tmp_path, REFUSED, STARTS_TWICE)
    assert (result.returncode, result.stdout) == (1, "")
    assert all(words in result.stderr for words in ("not run", "unexpected memory mapping", "seccomp"))

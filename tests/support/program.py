"""Runs the program under test. INLAY names it; the default is build/inlay."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Inlay:
    """Runs the program in a scratch folder, and checks its exit status."""

    def __init__(self, folder):
        self.program = Path(os.environ.get("INLAY", ROOT / "build/inlay")).resolve()
        self.folder = folder
        self.is_npm = self.program.suffix == ".cjs"

    def __call__(self, *words, status=0, env=None, **settings):
        result = subprocess.run(
            [self.program, *words_as_text(words)],
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            **{"cwd": self.folder, "timeout": 300, **settings},
        )
        assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, result.stderr
        assert status is None or result.returncode == status, result.stderr
        return result

    def json(self, *words, **settings):
        return json.loads(self(*words, "--json", **settings).stdout)


def words_as_text(words):
    return [word if isinstance(word, bytes) else str(word) for word in words]

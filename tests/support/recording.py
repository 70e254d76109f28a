"""Runs of build/inlay, kept with their art, for a system on which build/inlay cannot run.

The art goes along since another version of Pillow would save other files.
"""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path


def digests(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files
    }


def record(recordings, words, status):
    """Keeps the run that has just read the current folder and written `out`."""
    Path(recordings).mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="run-", dir=recordings))
    shutil.copytree(".", folder / "art", ignore=shutil.ignore_patterns("out"))
    (folder / "run.json").write_text(json.dumps({"words": words, "status": status, "files": digests("out")}))

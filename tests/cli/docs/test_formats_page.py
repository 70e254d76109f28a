"""docs/formats.md keeps up with the program."""

import runpy


def test_the_table_is_current(repository):
    script = runpy.run_path(repository / "scripts/formats_table.py")
    text = script["PAGE"].read_text(encoding="utf-8")
    assert text == script["with_current_table"](text), "run scripts/formats_table.py"

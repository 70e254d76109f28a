"""The TypeScript compiler on our constants."""

import json
import subprocess
from pathlib import Path

import art
import scene


def test_names_compile_and_a_wrong_one_does_not(inlay, repository):
    scene.pack(".", "typescript")
    Path("recipe.ts").write_text(scene.recipe("typescript", "ts"))
    Path("wrong.ts").write_text(
        'import type { SpriteName } from "./atlas.js";\nconst x: SpriteName = "hero/walk_4";'
    )
    keys = {
        "1up": "_1up",
        "__proto__": "proto",
        "a-b": "a_b",
        "class": "class",
        'q"\\`${x}\u2028': "q_x_u2028",
        "é": "u00E9",
    }
    art.save_all("odd", {name: art.solid(2, 2) for name in keys})
    inlay("pack", "odd", "--format", "typescript", "-o", "odd")

    compiler = [repository / "node_modules/.bin/tsc", "--strict", "--lib", "es5", "--skipLibCheck"]
    said = subprocess.run(
        [*compiler, "recipe.ts", "wrong.ts", "odd.ts"], capture_output=True, text=True
    ).stdout
    assert [line.partition("(")[0] for line in said.splitlines()] == ["wrong.ts"], said
    printed = subprocess.check_output(["node", "-p", 'JSON.stringify(require("./odd.js").Sprites)'])
    assert json.loads(printed) == {key: name for name, key in keys.items()}

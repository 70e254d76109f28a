"""The project file: its keys, its atlases, how people type it, and its errors."""

import json
import os
from pathlib import Path

import jsonschema
import pytest
from art import noise, save, save_all, snapshot
from atlas import Atlas

CLEAN = """{
  "version": 1,
  "input": ["art/new"],
  "output": "dist/",
  "max-size": 64,
  "trim": false,
  "rules": [
    { "match": "ui/b*", "pivot": "bottom-center", "points": { "é": [1, 2.5] } }
  ]
}
"""


@pytest.fixture
def sprites(inlay):
    return save_all("art/new", {"a": noise(9, 9), "ui/button": noise(8, 4)})


def write(project, path="inlay.json"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(project if isinstance(project, str) else json.dumps(project), encoding="utf-8")


def edited(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new).encode()


TYPED = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 BE": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "CRLF": edited("\n", "\r\n"),
    "CR and comments": edited("\n", " // a note\r"),
    "block comments": edited(": ", ": /* a\n note */ "),
    "trailing commas": edited("] } }\n  ]", ",], }, },\n  ],"),
    "no-break spaces": edited("  ", "\u00a0"),
    "single quotes": edited('"', "'"),
    "bare keys": edited('"max-size"', "maxSize"),
    "underscores": edited("max-size", "max_size"),
    "capitals": edited('"rules"', '"Rules"'),
    "quoted numbers": edited("[1, 2.5]", '["1", " 2.5"]').replace(b"64", b'"64"').replace(b": 1,", b': "1",'),
    "other numbers": edited("64", "6.4e1").replace(b"[1,", b"[+01.,"),
    "quoted switch": edited("false", '"No"'),
    "Python's False": edited("false", "False"),
    "escaped backslashes": edited("/", "\\\\"),
    "lone backslashes": edited("/", "\\"),
    "one input": edited('["art/new"]', '"./art/new/"'),
    "size as a pair": edited("64", "[64, 64]"),
    "named numbers": edited("[1, 2.5]", '{"y": 2.5, "x": 1}'),
    "escapes": edited("é", "\\u00E9"),
    **{
        f"pivot {pivot}": edited('"bottom-center"', pivot)
        for pivot in [
            '"BC"',
            '"bc"',
            '"Bottom Centre"',
            '"bottomCenter"',
            '"bottom"',
            '"50%,100%"',
            "[0.5, 1]",
            '["4px", "4px"]',
            '{"x": 0.5, "y": 1}',
        ]
    },
}


@pytest.mark.parametrize("form", TYPED)
def test_as_people_type_it(inlay, sprites, form):
    write(CLEAN)
    inlay("pack", "-o", "clean/")
    Path("inlay.json").write_bytes(TYPED[form])
    assert inlay("pack").stderr == ""
    assert snapshot("dist") == snapshot("clean")
    assert Atlas("dist/atlas").frames["ui/button"]["points"] == {"é": {"x": 1, "y": 2.5}}


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        (edited("max-size", "max-sise"), "5:3", 'Did you mean "max-size"?'),
        (edited('"trim"', '"no-trim"'), "6:3", 'Did you mean "trim": false?'),
        (edited('"pivot"', '"pivto"'), "8:25", 'Did you mean "pivot"?'),
        (edited('"pivot"', '"padding"'), "8:25", "move it to the top level"),
        (edited('"trim"', '"slice"'), "6:3", 'into an entry of "rules"'),
        (edited('"trim"', '"max-size"'), "6:3", "also on line 5"),
        (edited('"trim": false', '"maxSize": 9'), "6:3", '"max-size" above is the same key'),
        (edited("64", "true"), "5:15", 'must be a number or "WxH", not true or false'),
        (edited("false", "[]"), "6:11", "must be true or false, not a list"),
        (edited("bottom-center", "botom-center"), "8:34", 'Did you mean "bottom-center"?'),
        (edited("[1, 2.5]", "[1]"), "8:68", "as [x, y]"),
        (edited("2.5", '"2,5"'), "8:72", "such as 12 or 1.5"),
        (edited("2.5", "1e99"), "8:72", "to 1000000"),
        (edited('"match": "ui/b*", ', ""), "8:5", 'add "match"'),
        (edited("64,", "64"), "6:3", "expected a comma"),
        (edited('"dist/"', '"dist/'), "4:13", "no closing quote"),
        (edited('"dist/"', "\u201cdist/\u201d"), "4:13", "curly quote"),
        (edited('"dist/"', "dist"), "4:13", "put text in quotes"),
        (edited('  "trim"', '<<<<<<< HEAD\n  "trim"'), "6:1", "merge conflict"),
        (edited('"version": 1,', '"version": 2, "future": 0,'), "2:14", "Upgrade inlay"),
        (CLEAN[:-3].encode(), "9:4", "ends too soon"),
        (b" ", "1:2", "empty"),
        (b"[]", "1:1", "must be an object"),
        (b'{"a":' * 65 + b"1" + b"}" * 65, "1:321", "limit of 64"),
    ],
)
def test_a_fault_has_a_place_and_advice(inlay, sprites, text, place, advice):
    Path("inlay.json").write_bytes(text)
    (line,) = inlay("pack", status=4).stderr.splitlines()
    assert line.startswith(f"error: inlay.json:{place}: ") and advice in line
    assert not Path("dist").exists()


def test_all_faults_are_reported_at_once(inlay):
    write('{"paddin": 1,\n"layout": "best", "rules": [{"match": 1}]}')
    messages = inlay.json("pack", status=4)["error"]["details"]["messages"]
    assert [(message["line"], message["column"]) for message in messages] == [(1, 2), (2, 11), (2, 39)]


def test_a_file_past_the_limit_is_refused(inlay):
    write("{}")
    os.truncate("inlay.json", (64 << 20) + 1)
    assert "64 MiB" in inlay("pack", status=4).stderr


def test_paths_are_relative_to_the_file_and_flags_override_it(inlay, sprites):
    write({"input": "../art/new", "border": 5, "exclude": "a", "quiet": True}, "config/game.json")
    assert inlay("pack", "config/game.json").stdout == ""
    assert Atlas("config/atlas").sizes == [(18, 14)]
    assert inlay("pack", "config/game.json", "--border", 0, "-o", "here", "--no-quiet").stdout
    assert Atlas("here").sizes == [(8, 4)]


def test_the_project_file_is_never_overwritten(inlay, sprites):
    write({"input": "art", "output": "inlay"})
    before = snapshot()
    assert "project file" in inlay("pack", status=2).stderr
    assert snapshot() == before


SEVERAL = {
    "output": "dist/",
    "border": 1,
    "rules": [{"match": "a", "pivot": "TL"}, {"match": "button", "pivot": "C"}],
    "atlases": [
        {"name": "world", "input": "art/new/a.png", "border": 0, "rules": [{"match": "*", "pivot": "BR"}]},
        {"input": "art/new/ui", "output": "dist/ui"},
    ],
}


def test_several_atlases_override_the_top_level(inlay, sprites):
    write(SEVERAL)
    result = inlay("pack", "--json")
    assert result.stderr == ""
    assert [atlas["name"] for atlas in json.loads(result.stdout)["data"]["atlases"]] == ["world", "ui"]
    world, ui = Atlas("dist/world"), Atlas("dist/ui")
    assert (world.sizes, world.frames["a"]["pivot"]) == ([(9, 9)], {"x": 1, "y": 1})
    assert (ui.sizes, ui.frames["button"]["pivot"]) == ([(10, 6)], {"x": 0.5, "y": 0.5})


def test_one_atlas_can_be_picked(inlay, sprites):
    write(SEVERAL)
    assert inlay("pack", "--atlas", "ui").stderr == ""
    assert sorted(os.listdir("dist")) == ["ui.json", "ui.png"]
    assert '"world", "ui"' in inlay("pack", "--atlas", "hud", status=2).stderr


def test_atlases_are_written_together_or_not_at_all(inlay, sprites):
    write(SEVERAL)
    assert "two atlases" in inlay("pack", "-o", "same", status=2).stderr
    Path("art/new/ui/empty.png").touch()
    inlay("pack", status=4)
    assert sorted(os.listdir()) == ["art", "inlay.json"]


def test_a_pattern_that_matches_nothing_gets_the_nearest_name(inlay, sprites):
    write({**SEVERAL, "rules": [{"match": ["a", "buton"]}]})
    (line,) = inlay("pack").stderr.splitlines()
    assert (
        line.startswith("warning: inlay.json:1:")
        and '"buton" matches no sprite; the nearest name is "button"' in line
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ui", "ui/**"),
        ("ui/", "ui/**"),
        ("ui/*.png", "ui/*"),
        ("new/ui/*", "ui/*"),
        ("new/ui/*.png", "ui/*"),
        ("b*", "**/b*"),
    ],
)
def test_a_usual_slip_in_a_pattern_gets_the_pattern_that_works(inlay, sprites, typed, meant):
    write({"input": "art/new", "rules": [{"match": typed}]})
    assert f'the nearest name is "ui/button". Did you mean "{meant}"?' in inlay("pack").stderr
    write({"input": "art/new", "rules": [{"match": meant}]})
    assert inlay("pack").stderr == ""


def test_a_mistyped_folder_is_not_taken_for_the_input(inlay, sprites):
    write({"input": "art/new", "rules": [{"match": "iu/*"}]})
    assert "Did you mean" not in inlay("pack").stderr


@pytest.mark.parametrize("path", ["inlay.json", "art/inlay.json"])
def test_a_project_that_is_passed_over_gets_a_note(inlay, sprites, path):
    write({"input": "."}, path)
    assert inlay("pack", "art").stderr.startswith(f"note: {path}: this project is not used")
    assert inlay("pack", "art", "-o", "other").stderr == ""


def test_a_pattern_as_an_input_is_explained(inlay, sprites):
    write({"input": "art/new/*.png"})
    assert "an input is not a pattern" in inlay("pack", status=3).stderr


def test_init_writes_a_project_that_packs_as_the_folder_does(inlay, sprites):
    inlay("init", "art/new/", "--schema")
    jsonschema.validate(
        json.loads(Path("inlay.json").read_text()), json.loads(Path("inlay.schema.json").read_text())
    )
    inlay("pack")
    inlay("pack", "art/new", "-o", "direct/")
    assert all(Path(name).read_bytes() == content for name, content in snapshot("direct").items())
    before = snapshot()
    assert "--force" in inlay("init", "art", status=6).stderr
    inlay("init", "gone", "--force", status=3)
    assert snapshot() == before


def test_the_published_schema_is_current_and_tells_right_from_wrong(inlay, repository):
    text = inlay("schema").stdout
    assert text == (repository / "docs/inlay.schema.json").read_text(), (
        "run: inlay schema > docs/inlay.schema.json"
    )
    jsonschema.Draft7Validator.check_schema(json.loads(text))
    validator = jsonschema.Draft7Validator(json.loads(text))
    for right in [
        json.loads(CLEAN),
        SEVERAL,
        json.loads((repository / "examples/demo/inlay.json").read_text()),
    ]:
        validator.validate(right)
    for wrong in [
        {"paddin": 1},
        {"layout": "best"},
        {"rules": [{}]},
        {"atlases": [{"padding": -1}]},
        {"version": 2},
    ]:
        assert not validator.is_valid(wrong)


def pack_with_rules(inlay, names, *rules, **keys):
    for seed, name in enumerate(names):
        save(f"art/{name}.png", noise(4, 4, seed))
    Path("inlay.json").write_text(json.dumps({"input": "art", "rules": rules, **keys}))
    assert inlay("pack").stderr == ""
    return Atlas()


@pytest.mark.parametrize("elsewhere", [True, False])
def test_a_rule_says_which_numbered_names_are_animations(inlay, elsewhere):
    rule = {"match": "tile_*", "find-animations": not elsewhere}
    names = ["run_1", "run_2", "tile_1", "tile_2"]
    atlas = pack_with_rules(inlay, names, rule, **{"find-animations": elsewhere})
    assert list(atlas.animations) == ["run" if elsewhere else "tile"]


@pytest.mark.parametrize(("name", "match"), [("e\u0301/a", "\u00e9/*"), ("\u00e9", "e\u0301")])
def test_a_rule_matches_however_an_accent_is_composed(inlay, name, match):
    assert "pivot" in pack_with_rules(inlay, [name], {"match": match, "pivot": "C"}).frames[name]


def test_a_key_with_a_word_too_many_is_recognised(inlay):
    Path("inlay.json").write_text('{"rules": [{"match": "a", "nine-slice": 3}]}')
    assert 'Did you mean "slice"' in inlay("pack", status=4).stderr


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('"trim" false', "a colon after the key"),
        ("/* open", "comment never ends"),
        ('"trim": "perhaps"', "true or false"),
        ('"name": 4', "name must be text"),
        ('"atlases": [{"name": "a"}, {"name": "a"}]', 'two atlases are named "a"'),
        ('"rules": 4', "a list, as"),
        ('"rules": [{"match": "*", "group": []}]', "a name in quotes"),
        ('"rules": [{"match": "*", "slice": [1, 1, 1, 1.5]}]', "whole numbers of pixels"),
        ('"pivot": [1, 2, 3]', "needs two numbers"),
        ('"animations": []', "animations"),
        ('"animations": {"": "logo"}', "name cannot be"),
        ('"animations": {"a": {"frames": "*", "fps": 0}}', "more than 0"),
        ('"animations": {"a": {"frames": "*", "fps": 2, "durations": 3}}', "both fps and durations"),
    ],
)
def test_a_wrong_value_is_explained(inlay, sprites, text, advice):
    Path("inlay.json").write_text(f'{{"input": "art",\n{text}}}')
    (line,) = inlay("pack", status=4).stderr.splitlines()
    assert line.startswith("error: inlay.json:2:") and advice in line


@pytest.mark.parametrize(("folder", "guess"), [("assets/sprites", "assets/sprites"), ("mine", ".")])
def test_init_guesses_the_folder(inlay, folder, guess):
    save(f"{folder}/a.png", noise(2, 2))
    inlay("init")
    assert json.loads(Path("inlay.json").read_text())["input"] == [guess]

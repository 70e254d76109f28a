"""Exporters written in Lua."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import art
import jsonschema
import pytest
import yaml
from atlas import Atlas
from engines import scene
from odd_names import NAMES_FOR_MARKUP, ODD_NAMES

AS_JSON = """
local function encode(value)
  if type(value) ~= "table" then return type(value) == "string" and inlay.json(value) or tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (value[1] and "" or inlay.json(key) .. ":") .. encode(item)
  end
  return ((value[1] or not next(value)) and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end
"""


@pytest.fixture
def export(inlay):
    """Packs one sprite with a write function whose body starts on line 2."""
    art.save("in/a.png", art.on_canvas(art.noise(3, 2), 5, 5, 1, 1))

    def run(body, *flags, keys="", status=0):
        Path("own.lua").write_text(f"return {{ {keys} write = function(atlas)\n{body}\nend }}\n")
        result = inlay("pack", "in", "--format", "own.lua", *flags, status=status)
        assert status == 0 or not Path("atlas.png").exists()
        return result.stderr

    return run


def written():
    return Path("atlas.txt").read_text(encoding="utf-8")


def test_packed_sizes_are_not_the_machines(export):
    export("return #string.pack('lLTss1i2', 1, 2, 3, '', '', 4) .. ' ' .. string.packsize('!bXlT')")
    assert written() == "35 16"


def test_the_manuals_example(inlay, repository):
    manual = (repository / "docs/own-formats.md").read_text(encoding="utf-8")
    Path("list.lua").write_text(re.search(r"```lua\n(.*?)```", manual, re.S)[1])
    art.save("in/a.png", art.on_canvas(art.noise(3, 2), 5, 4, 1, 1))
    inlay("pack", "in", "--format", "json-hash,list.lua,list.lua")
    assert written() == '"a" 0 0 5 4\n'


def test_the_script_is_given_the_whole_atlas(inlay):
    keys = 'trim = true, pages = true, rotation = "clockwise", write = encode'
    Path("dump.lua").write_text(f"{AS_JSON} return {{ {keys} }}")
    scene.pack(".", "json-hash,dump.lua", "--outline", 6, rotate=True)
    given, atlas = json.loads(written()), Atlas()
    assert [frame["name"] for frame in given["frames"]] == list(scene.SPRITES)
    for index, frame in enumerate(given["frames"], 1):
        name = frame["name"]
        wanted = atlas.frames[name]
        assert (frame["page"] - 1, *(frame[key] for key in "xywh")) == atlas.block(name)
        assert (frame["trim"], frame["source"]) == (wanted["spriteSourceSize"], wanted["sourceSize"])
        assert (frame["rotated"], frame["trimmed"], frame["index"]) == (
            wanted["rotated"],
            wanted["trimmed"],
            index,
        )
        assert frame.get("slice") == wanted.get("borders")
        assert tuple(frame.get("pivot", {}).values()) == scene.PIVOTS.get(name, ())
        for key, their_key in (("outlines", "outlines"), ("convex_parts", "convexParts")):
            assert [[[at["x"], at["y"]] for at in path] for path in frame[key]] == wanted.get(their_key, [])
        assert frame in given["pages"][frame["page"] - 1]["frames"]
    assert [(page["w"], page["h"]) for page in given["pages"]] == atlas.sizes
    (walk,) = given["animations"]
    assert walk["durations"] == [step["duration"] for step in walk["steps"]] == [100, 50, 200]
    assert walk["frames"][1]["points"] == [{"name": "hand", "x": 13, "y": 5}]
    assert walk["frames"][1]["boxes"] == [{"name": "hit", "x": 9, "y": 1, "w": 5, "h": 8}]


@pytest.mark.parametrize("folder", ["game", "css,old"])
def test_a_project_finds_its_script_and_passes_data(inlay, repository, folder):
    data = {"hp": 3, "tags": ["a", True, 0.5]}
    project = {"input": "in", "format": ["tools/own.lua"], "rules": [{"match": "a", "data": data}]}
    jsonschema.validate(project, json.loads((repository / "docs/inlay.schema.json").read_text()))
    art.save(f"{folder}/in/a.png", art.noise(2, 2))
    Path(folder, "inlay.json").write_text(json.dumps(project | {"format": "starling,tools\\own.lua"}))
    Path(folder, "tools").mkdir()
    script = (
        AS_JSON + "return { write = function(a) return encode{a.frames[1].data, a.frames[1].data_json} end }"
    )
    Path(folder, "tools/own.lua").write_text(script, encoding="utf-16", newline="\r\n")
    inlay("pack", f"{folder}/inlay.json")
    values, text = json.loads(Path(folder, "atlas.txt").read_text())
    assert values == json.loads(text) == data and Path(folder, "atlas.xml").exists()


def test_the_packer_obeys_what_is_declared(export):
    body = "return tostring(atlas.frames[1].trimmed)"
    stderr = export(body, "--rotate", "--trim", "--pivot", "C", keys="pivots = false,")
    assert written() == "false"
    assert all(f"own.lua cannot express {what}" in stderr for what in ("rotation", "trimming", "pivots"))
    assert export(body, keys="trim = true,") == "" and written() == "true"


def test_helpers_keep_names_as_text(export):
    names = ["a", *ODD_NAMES, *NAMES_FOR_MARKUP]
    art.save_all("in", {name: art.noise(1, 1) for name in names[1:]})
    export("""
        local files = {}
        for i, path in ipairs(inlay.file_names(atlas.frames)) do
          local name = atlas.frames[i].name
          files["atlas/" .. path] = table.concat({inlay.json(name), inlay.xml(name), inlay.yaml(name)}, "\\n")
        end
        files["atlas.txt"] = table.concat(inlay.identifiers(atlas.frames), " ")
        return files""")
    rows = [
        path.read_text(encoding="utf-8").split("\n") for path in Path("atlas").rglob("*") if path.is_file()
    ]
    assert sorted(json.loads(row[0]) for row in rows) == sorted(names)
    for as_json, as_xml, as_yaml in rows:
        assert (
            json.loads(as_json)
            == ElementTree.fromstring(f"<a b={as_xml}/>").get("b")
            == yaml.safe_load(as_yaml)
        )
    assert len({word for word in written().split() if word.isidentifier()}) == len(names)


def test_order_is_the_same_on_each_run(export):
    export("""
        local out, map, rows = {}, {[true] = 0, [2] = 0, [-1] = 0}, {}
        for letter in ("qwerty"):gmatch(".") do map[letter] = 0 end
        for key in pairs(map) do out[#out + 1] = tostring(key); map.w = nil end
        for key in next, map do out[#out + 1] = tostring(key) end
        for i = 1, 500 do rows[i] = i end
        table.sort(rows, function(a, b) return a % 3 < b % 3 end)
        return table.concat(out, " ") .. "\\n" .. table.concat(rows, " ")""")
    keys, rows = written().split("\n")
    assert keys.split() == ["-1", "2", "e", "q", "r", "t", "y", "true"] * 2
    assert [int(row) for row in rows.split()] == sorted(range(1, 501), key=lambda row: row % 3)


def test_nothing_outside_can_be_reached(export):
    export("local all = '' for name in pairs(_G) do all = all .. ' ' .. name end return all")
    assert set(written().split()) == {
        *[
            "_G",
            "_VERSION",
            "assert",
            "error",
            "getmetatable",
            "inlay",
            "ipairs",
            "math",
            "next",
            "pairs",
            "pcall",
            "print",
            "rawequal",
            "rawget",
        ],
        *[
            "rawlen",
            "rawset",
            "select",
            "setmetatable",
            "string",
            "table",
            "tonumber",
            "tostring",
            "type",
            "utf8",
            "warn",
        ],
    }


def test_messages_reach_the_user(export):
    stderr = export("print('so', 1)\nfor i = 1, 500 do warn('careful') end return ''")
    assert re.search(r"own.lua:2\b.*so", stderr) and re.search(r"own.lua:3\b.*careful", stderr)
    assert stderr.count("careful") < 100


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("\nlocal = 1", 3, "near '='"),
        ("\n\nreturn atlas.frames[1].pivot.x", 4, "field 'pivot'"),
        ("error('no heroes', 0)", 2, "no heroes"),
        ("error({})", 2, "not a string"),
        ("for _ in pairs(atlas.nothing) do end", 2, "pairs needs a table"),
        ("table.sort({1, 'a'})", 2, "attempt to compare"),
        ("io.open('x')", 2, "global 'io'"),
        ("inlay.xml('a\\1')", 2, "control character"),
        ("inlay.json('\\255')", 2, "UTF-8"),
        ("inlay.number(0/0)", 2, "must be a number"),
        ("('a'):find('[')", 2, "malformed pattern"),
        ("local function f() return 1 + f() end f()", 2, "stack overflow"),
        ("setmetatable({}, {__gc = print})", 2, "__gc"),
        ("table.remove(setmetatable({}, {__len = print}), 1)", 2, "__len"),
        ("", 1, "not nil"),
        ("return {'a line'}", 1, "table.concat"),
        ("return {['atlas.txt'] = 1}", 1, "must be a string"),
        ("return {['../atlas.txt'] = ''}", 1, "must start with atlas.name"),
        ("return {['atlas/../other.txt'] = ''}", 1, "not safe"),
        ("return {['atlas.a'] = '', ['atlas.A'] = ''}", 1, "distinct"),
        ("while true do pcall(function() while true do end end) end", 2, "steps of work"),
        ("pcall(string.find, ('a'):rep(40), ('a*'):rep(40) .. 'b')\nreturn ''", 2, "steps of work"),
        ("('a'):rep(1e5):gsub('.-.-b', '')", 2, "steps of work"),
        ("('a'):rep(1e6):find(('a'):rep(1e5) .. 'b', 1, true)", 2, "steps of work"),
        ("('a'):rep(40):match(('a*'):rep(40) .. 'b')", 2, "steps of work"),
        ("local t = {} while true do table.insert(t, 1, 0) end", 2, "steps of work"),
        ("return {}", 1, "no files"),
        ("(''):rep(1 << 60)", 2, "steps of work"),
        ("table.move({}, 1, 1 << 60, 1)", 2, "steps of work"),
        ("('a'):rep(1 << 40)", 2, "MiB of memory"),
        ("local t, s = {}, ('a'):rep(1e6) while true do t[#t + 1] = s .. #t end", 2, "MiB of memory"),
    ],
)
def test_errors_give_file_and_line(export, body, line, words):
    assert re.search(rf"own\.lua:{line}\b.*{re.escape(words)}", export(body, status=4))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("trimm = true,", 'nearest is "trim"'),
        ("trim = 1,", "true or false"),
        ("rotation = true,", "clockwise"),
        ("extension = 'txt',", "a dot"),
    ],
)
def test_a_wrong_declaration_is_explained(export, keys, words):
    assert words in export("return ''", keys=keys, status=4)


def test_a_script_cannot_replace_itself_or_a_page(export):
    assert "overwrite the exporter" in export("return ''", "-o", "own", keys="extension = '.lua',", status=2)
    assert "a page and own.lua" in export("return ''", keys="extension = '.png',", status=2)


def test_a_missing_or_empty_script_is_explained(inlay):
    assert "no such exporter" in inlay("pack", ".", "--format", "own.lua", status=3).stderr
    Path("own.lua").write_text("#!/usr/bin/lua\n")
    assert "must end like this" in inlay("pack", ".", "--format", "own.lua", status=4).stderr


def test_an_error_has_a_line_and_no_column(inlay):
    art.save("few/a.png", art.noise(3, 3))
    Path("own.lua").write_text("\nerror('no')")
    result = inlay("pack", "few", "--format", "own.lua", "--json", status=4)
    (message,) = json.loads(result.stdout)["error"]["details"]["messages"]
    assert result.stderr == "error: own.lua:2: no\n"
    assert message["line"] == 2 and "column" not in message


def test_the_script_is_given_companion_pages(export):
    art.save("in/a_n.png", art.noise(5, 5))
    export(
        "return atlas.pages[1].normal .. tostring(atlas.pages[1].mask)",
        "--normal-suffix",
        "_n",
        keys='extension = ".txt",',
    )
    assert written() == "atlas_n.pngnil"

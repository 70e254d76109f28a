"""The sheet cutter's routes: what they show is what packing gives, for one picture alone."""

import json
import random
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from art import CLEAR, noise, on_canvas, save, save_all, solid
from atlas import Atlas
from editor_client import frames, project, start
from PIL import Image

pytestmark = pytest.mark.posix

FILE = "art/sheet.png"
KEYS = ["grid", "grid-count", "grid-margin", "grid-spacing", "islands", "island-gap", "color-key", "regions"]
UNCUT = dict.fromkeys(KEYS)


def spotted():
    sheet = solid(40, 30, CLEAR)
    for i, (x, y) in enumerate([(2, 2), (14, 3), (23, 2), (3, 17), (30, 20)]):
        sheet[y : y + 6, x : x + 7] = noise(7, 6, i)
    return sheet


def write_project(**members):
    save_all("art", {"sheet": spotted(), "cottage": noise(21, 13)})
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": ["art"], **members}, indent=2))
    return Path("inlay.json").read_bytes()


def cut(editor, values, file=FILE, status=200):
    return editor.edit({"op": "sheet", "file": file, "set": {**UNCUT, **values}}, status=status)


def random_cut(chance):
    corner = [chance.randrange(30), chance.randrange(20)]
    return chance.choice(
        [
            {
                "grid": f"{chance.randint(5, 12)}x9",
                "grid-margin": chance.randrange(3),
                "grid-spacing": chance.randrange(3),
            },
            {"grid-count": chance.choice([2, 5, "4x3"])},
            {"islands": True, "island-gap": chance.choice([0, 3])},
            {"regions": {f"r{i}": [*corner, 3 + i, 9 - i] for i in range(chance.randint(1, 5))}},
        ]
    )


@pytest.mark.parametrize(
    "shared",
    [{}, {"rules": [{"match": "s*", "grid": 10, "grid-margin": 1}]}, {"islands": True}],
    ids=["plain", "rule", "option"],
)
def test_the_preview_is_what_is_packed_and_other_pictures_stay(inlay, shared):
    write_project(**shared)
    chance, sheet = random.Random(1), spotted()
    with start(inlay) as editor:
        others = {name for name in frames(editor.get("state")) if name.startswith("cottage")}
        for _ in range(8):
            values = random_cut(chance)
            before = Path("inlay.json").read_bytes()
            cells = editor.post("sheet", file=FILE, set={**UNCUT, **values})["cells"]
            assert Path("inlay.json").read_bytes() == before
            wanted = {f"sheet{cell['name']}": cell["area"] for cell in cells}
            assert set(frames(cut(editor, values))) == others | set(wanted)
            assert editor.post("sheet", file=FILE)["cells"] == cells
            inlay("pack")
            for name, (x, y, w, h) in wanted.items():
                assert np.array_equal(Atlas().rebuild(name), sheet[y : y + h, x : x + w]), values
        assert set(frames(cut(editor, {}))) == others | {"sheet"}
        assert len(project().get("rules", [])) == len(shared.get("rules", [])) + bool(shared)


def test_the_rule_is_short_and_undone_in_one_step(inlay):
    text = write_project(rules=[{"match": "sheet", "extrude": 1}])
    with start(inlay) as editor:
        cut(editor, {"grid": "10x15", "grid-margin": 0, "color-key": "#ff00ff", "find-animations": False})
        assert project()["rules"] == [
            {
                "match": "sheet",
                "extrude": 1,
                "grid": "10x15",
                "color-key": "#ff00ff",
                "find-animations": False,
            }
        ]
        editor.post("undo")
        assert Path("inlay.json").read_bytes() == text
        cut(editor, {"islands": True})
        cut(editor, {})
        assert Path("inlay.json").read_bytes() == text


def test_a_name_with_wildcards_matches_only_its_picture(inlay):
    write_project()
    save_all("art", {"t[1]": noise(8, 4), "t1": noise(8, 4, 1)})
    with start(inlay) as editor:
        for size, names in ((4, {"t[1]_0", "t[1]_1"}), ("8x4", {"t[1]_0"})):
            assert set(frames(cut(editor, {"grid": size}, "art/t[1].png"))) == {
                "cottage",
                "sheet",
                "t1",
                *names,
            }
        assert len(project()["rules"]) == 1


def test_a_sheet_wider_than_a_page_is_added_and_cut(inlay):
    write_project(**{"max-size": 64})
    wide = noise(200, 20)
    with start(inlay) as editor:
        assert editor.upload("wide.png", save("w.png", wide).read_bytes()) == {
            "path": "art/wide.png",
            "needsCutting": True,
        }
        assert "does not fit" in cut(editor, {"grid": "100x20"}, "art/wide.png", 400)["message"]
        state = cut(editor, {"grid": 20, "find-animations": False}, "art/wide.png")
        assert state["messages"] == [] and len(state["frames"]) == 12
        assert editor.request("GET", "sheet-pixels?file=art/wide.png").body == wide.tobytes()
        assert "does not fit" in cut(editor, {}, "art/wide.png", 400)["message"]


def test_the_pixels_of_a_vast_picture_are_thinned_out(inlay):
    write_project()
    image = Image.new("1", (20001, 1700))
    image.putpixel((20000, 2), 1)
    image.save("art/vast.png")
    with start(inlay) as editor:
        assert editor.post("sheet", file="art/vast.png")["step"] == 2
        pixels = np.frombuffer(editor.request("GET", "sheet-pixels?file=art/vast.png").body, np.uint8)
        assert np.argwhere(pixels.reshape(850, 10001, 4)[..., 0]).tolist() == [[1, 10000]]


def test_the_picture_comes_whole_and_with_its_colour_key(inlay):
    write_project(rules=[{"match": "key", "color-key": "magenta"}])
    pixels = on_canvas(solid(2, 2, (255, 0, 255, 255)), 5, 4, 1, 1)
    save("art/key.png", pixels)
    with start(inlay) as editor:
        assert editor.request("GET", "sheet-pixels?file=art/key.png").body == pixels.tobytes()
        assert editor.post("sheet", file="art/key.png")["colorKey"] == "magenta"


def test_refusals_change_nothing(inlay):
    text = write_project()
    Image.new("L", (4, 4)).save("art/a.gif", save_all=True, append_images=[Image.new("L", (4, 4), 99)])
    save("outside.png", noise(4, 4))
    with start(inlay) as editor:
        (message,) = editor.post("sheet", file=FILE, set={"grid": 99})["messages"]
        assert message["severity"] == "error" and "no room" in message["message"]
        assert "no room" in cut(editor, {"grid": 99}, status=400)["message"]
        assert "reaches past" in cut(editor, {"regions": {"a": [39, 0, 2, 2]}}, status=400)["message"]
        assert "pivot" in cut(editor, {"pivot": "C"}, status=400)["message"]
        assert "inlay.json" not in editor.post("sheet", 400, file=FILE, set={"color-key": "x"})["message"]
        assert "2 frames" in editor.post("sheet", 400, file="art/a.gif")["message"]
        for file in ("outside.png", "", "art/none.png"):
            editor.post("sheet", 404, file=file)
            editor.get(f"sheet-pixels?file={quote(file)}", 404)
    assert Path("inlay.json").read_bytes() == text


def test_only_the_named_atlas_is_cut(inlay):
    write_project(atlases=[{"name": "a", "output": "a"}, {"name": "b", "output": "b"}])
    with start(inlay) as editor:
        state = editor.post("edit?atlas=b", edits=[{"op": "sheet", "file": FILE, "set": {"islands": True}}])
        assert len(state["frames"]) == 6 and len(editor.get("state?atlas=a")["frames"]) == 2
        assert len(editor.post("sheet?atlas=b", file=FILE)["cells"]) == 5


def test_a_renamed_region_keeps_what_was_said_of_it(inlay):
    write_project()
    areas = [[0, 0, 9, 9], [12, 0, 9, 9], [20, 0, 9, 9]]
    with start(inlay) as editor:
        cut(editor, {"regions": dict(zip("abc", areas, strict=True))})
        editor.set("sheet/a", pivot=["1px", "2px"])
        editor.edit({"op": "add-animation", "name": "turn", "frames": ["sheet/a", "sheet/b"]})
        editor.edit({"op": "animation", "name": "turn", "set": {"durations": [30, 40]}})
        editor.edit({"op": "exclude", "names": ["sheet/c"]})
        renamed = {"a": "b", "b": "a", "c": "d[1]"}
        regions = dict(zip(renamed.values(), areas, strict=True))
        state = editor.edit({"op": "sheet", "file": FILE, "set": {"regions": regions}, "renamed": renamed})
    pivots = {name: frame.get("pivot") for name, frame in frames(state).items()}
    assert pivots == {"cottage": None, "sheet/a": None, "sheet/b": [1, 2]} and state["messages"] == []
    assert [(each["frames"], each["durations"]) for each in state["animations"]] == [([2, 1], [30, 40])]


def test_a_cut_picture_stays_cut_in_another_atlas(inlay):
    write_project()
    with start(inlay) as editor:
        cut(editor, {"regions": {"a": [0, 0, 9, 9], "b": [12, 0, 9, 9]}})
        editor.set("sheet/b", pivot=["1px", "2px"])
        editor.post("move", names=["sheet/a", "sheet/b"], to="ui", create=True)
        moved = frames(editor.get("state?atlas=ui"))
    assert {name: frame.get("pivot") for name, frame in moved.items()} == {"sheet/a": None, "sheet/b": [1, 2]}

"""Edits change only what they must, and never undo a change made elsewhere."""

import json
import os
import random
from pathlib import Path

import art
import pytest
from editor_client import frames, project, start
from PIL import Image

TYPED = """\
// Café sprites
{
\tinput: 'sprites', /* drawn by hand */
\t"maxSize": 512,
\t"rules": [
\t\t{ "match": "hero/**", "pivot": "BC" }, // on their feet
\t\t{ "match": "gem", "pivot": [0.5, 0.5] /* centre */ },
\t\t{ "match": "ui/*", "pivot": "TL" },
\t],
}
"""
NAMES = ["gem", "hero/run_1", "hero/run_2", "hero/run_3", "icon[1]", "ui/panel"]


@pytest.fixture
def editor(inlay):
    art.save_all(
        "sprites", {name: art.on_canvas(art.noise(4, 4, i), 8, 8, 2, 2) for i, name in enumerate(NAMES)}
    )
    Path("inlay.json").write_text(TYPED)
    with start(inlay) as running:
        yield running


def write_project(**members):
    Path("inlay.json").write_text(json.dumps({"input": "sprites", **members}, indent=2))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_typed_file_keeps_all_else(editor, encoding):
    def stored(text):
        return text.replace("\n", "\r\n").encode(encoding)

    Path("inlay.json").write_bytes(stored(TYPED))
    editor.option("max-size", "256")
    editor.set("gem", pivot=[0, 1])
    state = editor.set("hero/run_1", points={"épée": [1, 2]})
    added = '\t\t{ "match": "hero/run_1", "points": { "épée": [1, 2] } },\n\t],'
    expected = TYPED.replace("512", "256").replace("[0.5, 0.5]", "[0, 1]").replace("\t],", added)
    assert Path("inlay.json").read_bytes() == stored(expected)
    assert frames(state)["hero/run_1"]["points"] == {"épée": [1, 2]}


def test_a_final_backslash_is_escaped_only_when_an_edit_would_break_it(editor):
    Path("inlay.json").write_text('{"pot": false, "input": "sprites\\"}')
    editor.option("pot", "true")
    assert Path("inlay.json").read_text() == '{"pot": true, "input": "sprites\\"}'
    state = editor.option("padding", 3)
    assert project() == {"pot": True, "input": "sprites\\", "padding": 3}
    assert sorted(frames(state)) == NAMES


def test_removing_what_was_added_restores_the_text(editor):
    editor.set("gem", "icon[1]", slice=1, boxes={"a": [0, 0, 1, 1], "b": [1, 1, 2, 2]})
    editor.option("pot", "true")
    editor.edit({"op": "exclude", "names": ["ui/panel"]})
    editor.set("gem", "icon[1]", slice=None, boxes={"a": None, "b": None})
    editor.option("pot", None)
    editor.edit({"op": "include", "patterns": ["sprites/ui/panel.png"]})
    assert Path("inlay.json").read_text() == TYPED


def test_undo_and_redo_restore_the_bytes(editor):
    texts = [Path("inlay.json").read_bytes()]
    editor.post("undo", 409)
    for padding in (3, 4):
        editor.edit(*({"op": "option", "name": name, "value": padding} for name in ("padding", "border")))
        texts.append(Path("inlay.json").read_bytes())
    editor.option("padding", 4)
    for route, index in [("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("undo", 1)]:
        state = editor.post(route)
        assert Path("inlay.json").read_bytes() == texts[index]
        assert (state["canUndo"], state["canRedo"]) == (index > 0, index < 2)
        assert state["settings"]["padding"] == str(2 + index)
    assert not editor.option("padding", 8)["canRedo"]
    editor.post("redo", 409)


def test_a_change_made_elsewhere_is_built_on_and_never_undone(editor):
    editor.option("padding", 3)
    write_project(border=5)
    assert editor.post("undo", 409)["code"] == "CONFLICT"
    write_project(border=6)
    editor.option("padding", 4)
    assert project() == {"input": "sprites", "border": 6, "padding": 4}
    assert not editor.post("undo")["canUndo"] and project() == {"input": "sprites", "border": 6}


def test_a_broken_project_file_is_left_alone(editor):
    editor.option("padding", 3)
    Path("inlay.json").write_text('{"input": "sprites",\n "padding": }')
    state = editor.get("state")
    assert state["stale"] and list(frames(state)) == NAMES and state["messages"][0]["line"] == 2
    editor.option("padding", 4, 409)
    editor.post("undo", 409)
    assert Path("inlay.json").read_text() == '{"input": "sprites",\n "padding": }'
    write_project()
    assert not editor.option("padding", 4)["stale"]


@pytest.mark.posix
def test_saving_swaps_in_a_whole_file_behind_a_link_with_its_permissions(editor):
    os.rename("inlay.json", "real.json")
    os.chmod("real.json", 0o640)
    os.symlink("real.json", "inlay.json")
    with open("real.json") as reader:
        editor.option("padding", 3)
        assert reader.read() == TYPED
    assert Path("inlay.json").is_symlink() and '"padding": 3' in Path("real.json").read_text()
    assert os.stat("real.json").st_mode & 0o777 == 0o640
    assert sorted(os.listdir()) == ["inlay.json", "real.json", "sprites"]


def test_only_the_chosen_atlas_is_edited(editor):
    atlases = [{"name": "one"}, {"name": "two"}]
    common = {"exclude": ["icon*"], "padding": 5, "rules": [{"match": "gem", "pivot": "C"}]}
    write_project(**common, atlases=atlases)
    editor.get("state")
    assert editor.post("open", atlas=1)["project"]["atlases"] == ["one", "two"]
    editor.set("gem", pivot=None)
    editor.option("padding", "")
    editor.edit({"op": "exclude", "names": ["ui/panel"]})
    atlases[1] |= {
        "rules": [{"match": "gem", "pivot": None}],
        "padding": None,
        "exclude": ["sprites/ui/panel.png"],
    }
    assert project() == {"input": "sprites", **common, "atlases": atlases}


def test_animations_are_timed_in_their_own_entries(editor):
    def time(name, **values):
        state = editor.edit({"op": "animation", "name": name, "set": values})
        return next(each for each in state["animations"] if each["name"] == name)

    assert time("hero/run", fps=20, loop=False)["durations"] == [50, 50, 50]
    write_project(animations={"hero/run": {"fps": 5}, "hero/*": {"fps": 8}, "shine": ["gem", "ui/panel"]})
    assert time("hero/run", durations=[10, 20, 30])["durations"] == [10, 20, 30]
    assert time("shine", direction="pingpong")["direction"] == "pingpong"
    assert time("hero/run", durations=None)["fps"] == 8
    assert project()["animations"] == {
        "hero/*": {"fps": 8},
        "shine": {"frames": ["gem", "ui/panel"], "direction": "pingpong"},
    }


@pytest.mark.posix
def test_taking_out_touches_one_sprite_and_no_file(editor):
    odd = ["a*", "ab", "sub/ab", "{x,y}", "x", "back\\slash", 'line\n"break']
    art.save_all("odd", {name: art.noise(2, 2) for name in odd})
    before = art.snapshot("odd")
    editor.post("open", path="odd")
    for name in odd:
        assert [each["name"] for each in editor.set(name, slice=1)["frames"] if "slice" in each] == [name]
        editor.post("undo")
        state = editor.edit({"op": "exclude", "names": [name]})
        assert set(frames(state)) == set(odd) - {name}
        editor.edit({"op": "include", "patterns": [state["excluded"][0]["pattern"]]})
    assert editor.edit({"op": "exclude", "names": ["a*"]})["excluded"][0]["label"] == "a*.png"
    assert art.snapshot("odd").items() >= before.items()


@pytest.mark.posix
def test_a_folder_is_added_in_place(editor):
    write_project()
    art.save("more/star.png", art.noise(2, 2))
    assert "star" in frames(editor.edit({"op": "add", "path": str(Path("more").resolve())}))
    editor.edit({"op": "add", "path": "sprites/hero"}, status=400)
    editor.edit({"op": "add", "path": "missing"}, status=404)
    assert project() == {"input": ["sprites", "more"]}


def test_an_edit_wins_over_a_later_rule_for_the_sprites_file(editor):
    pictures = [Image.new("RGB", (4, 4), color) for color in ("red", "blue")]
    pictures[0].save("spin.gif", save_all=True, append_images=pictures[1:])
    write_project(input="spin.gif")
    name = editor.get("state")["frames"][0]["name"]
    write_project(input="spin.gif", rules=[{"match": name, "pivot": "TL"}, {"match": "spin", "pivot": "C"}])
    assert [frame["pivot"] for frame in editor.set(name, pivot="BR")["frames"]] == [[4, 4], [2, 2]]


def test_each_part_of_a_file_can_be_put_back_after_all_are_taken_out(editor, inlay):
    pictures = [Image.new("RGB", (4, 4), color) for color in ("red", "blue")]
    pictures[0].save("spin.gif", save_all=True, append_images=pictures[1:])
    write_project(input=["spin.gif", "sprites"])
    for name in ("spin_0", "spin_1"):
        state = editor.edit({"op": "exclude", "names": [name]})
    assert list(frames(state)) == NAMES and not inlay("pack", "--quiet").stderr
    state = editor.edit({"op": "include", "patterns": [state["excluded"][0]["pattern"]]})
    assert set(frames(state)) == {*NAMES, "spin_0"}


def test_an_animation_whose_listed_frames_are_all_taken_out_stays_away(editor):
    write_project(animations={"hero/run": ["gem"]})
    assert editor.edit({"op": "exclude", "names": ["gem"]})["animations"] == []
    write_project(animations={"dash": {"from": "hero/run", "frames": ["gem"]}})
    assert editor.edit({"op": "exclude", "names": ["gem"]})["animations"] == []


def random_values(chance):
    def numbers(count):
        return chance.choice([None, [chance.randrange(4) for _ in range(count)]])

    pivot = numbers(2)
    values = {
        "pivot": pivot and [f"{number}px" for number in pivot],
        "slice": numbers(4),
        "points": chance.choice([None, *[{name: numbers(2) for name in chance.sample("abc", 2)}] * 5]),
    }
    return dict(chance.sample(sorted(values.items()), chance.randint(1, 2)))


def logic_of(state):
    return {
        name: {"pivot": frame.get("pivot"), "slice": frame.get("slice"), "points": frame.get("points", {})}
        for name, frame in frames(state).items()
    }


def apply_to_model(logic, key, value):
    if key == "points":
        merged = logic[key] | value if value else {}
        logic[key] = {name: point for name, point in merged.items() if point}
    else:
        logic[key] = value and [int(str(number).removesuffix("px")) for number in value]


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_over_any_rules_set_just_what_they_say(editor, seed):
    chance = random.Random(seed)
    for _ in range(8):
        patterns = [*NAMES, "hero/*", "**", "*", "{gem,ui/panel}"]
        rules = [
            {"match": chance.sample(patterns, chance.randint(1, 2)), **random_values(chance)}
            for _ in range(6)
        ]
        write_project(rules=rules, effort="fast", **chance.choice([{}, {"pivot": "C"}, {"atlases": [{}]}]))
        expected = logic_of(editor.get("state"))
        for _ in range(8):
            edits = [
                {
                    "op": "sprites",
                    "names": chance.choices(NAMES, k=chance.randint(1, 3)),
                    "set": random_values(chance),
                }
                for _ in range(chance.randint(1, 3))
            ]
            for edit in edits:
                for name in edit["names"]:
                    for key, value in edit["set"].items():
                        apply_to_model(expected[name], key, value)
            assert logic_of(editor.edit(*edits)) == expected
        shared = [rule for rule in rules if not set(rule["match"]) <= set(NAMES)]
        assert [rule for rule in project()["rules"] if rule in shared] == shared


def test_a_shared_pivot_stays_when_one_frame_is_moved_or_taken_out(editor):
    art.save_all("walk", {f"w{x}": art.on_canvas(art.solid(2, 4), 16, 8, x, 4) for x in (1, 3, 11)})
    write_project(input="walk")
    editor.get("state")

    def pivots(state):
        assert not state["messages"]
        return [frame["pivot"] for frame in state["frames"]]

    assert pivots(editor.set("w1", "w3", "w11", pivot="feet", **{"share-pivot": True})) == [[6, 8]] * 3
    assert pivots(editor.set("w11", pivot="TL")) == [[6, 8], [6, 8], [0, 0]]
    editor.post("undo")
    assert pivots(editor.edit({"op": "exclude", "names": ["w11"]})) == [[6, 8]] * 2
    assert pivots(editor.edit({"op": "include", "patterns": ["walk/w11.png"]})) == [[6, 8]] * 3


def test_a_page_has_one_id_whatever_was_packed_before(editor):
    Image.fromarray(art.noise(64, 64)[..., :3]).quantize(200).save("large.png")
    write_project(input="large.png")
    pages = editor.get("state")["pages"]
    editor.set("large", pivot="feet")
    assert editor.post("undo")["pages"] == pages


def test_a_name_that_the_format_cannot_hold_is_refused(editor):
    editor.option("format", "libgdx")
    assert '"a:b"' in editor.set("gem", points={"a:b": [1, 1]}, status=400)["message"]
    editor.option("format", "json-hash")
    editor.set("gem", points={"a:b": [1, 1]})
    assert '"a:b"' in editor.option("format", "libgdx", status=400)["message"]


def test_put_back_is_refused_if_it_brings_a_name_that_the_format_cannot_hold(editor, inlay):
    write_project(animations={"a:b": ["gem"]})
    editor.edit({"op": "exclude", "names": ["gem"]})
    editor.option("format", "libgdx")
    assert '"a:b"' in editor.edit({"op": "include", "patterns": project()["exclude"]}, status=400)["message"]
    inlay("pack")


def test_the_last_sprite_cannot_be_taken_out(editor, inlay):
    assert "Add other art first" in editor.edit({"op": "exclude", "names": NAMES}, status=400)["message"]
    editor.edit({"op": "exclude", "names": NAMES[1:]})
    editor.edit({"op": "exclude", "names": NAMES[:1]}, status=400)
    editor.option("exclude", "*", status=400)
    inlay("pack")


@pytest.mark.parametrize("name", ["gem", "icon[1]"])
def test_an_edit_spares_the_file_with_a_second_extension(editor, name):
    art.save(f"sprites/{name}.png.png", art.noise(4, 4))
    write_project()
    assert [each["name"] for each in editor.set(name, slice=1)["frames"] if "slice" in each] == [name]
    state = editor.edit({"op": "exclude", "names": [name]})
    assert set(frames(state)) == {*NAMES, f"{name}.png"} - {name}
    assert not any("slice" in each for each in state["frames"])


def test_repeated_edits_do_not_grow_the_file(editor):
    write_project()
    for step in range(12):
        editor.set(*NAMES[step % 2 :][:2], pivot=[step, 0])
    assert len(project()["rules"]) == 3


def test_a_slice_that_the_art_has_outgrown_can_be_mended(editor):
    editor.set("gem", slice=1)
    art.save("dot.png", art.solid(1, 1))
    editor.upload("gem.png", Path("dot.png").read_bytes(), replace=True)
    state = editor.get("state")
    assert not state["stale"]
    assert [each["severity"] for each in state["messages"]] == ["error"]
    editor.post("export", 400)
    assert not editor.set("gem", slice=None)["messages"]


@pytest.mark.posix
def test_the_oldest_steps_leave_a_full_history(editor):
    """It holds 32 MiB."""
    write_project(**{"$comment": "x" * (9 << 20)})
    for padding in range(3, 9):
        state = editor.option("padding", padding)
    undone = []
    while state["canUndo"]:
        state = editor.post("undo")
        undone.append(project()["padding"])
    assert 0 < len(undone) < 5 and undone == [7, 6, 5, 4][: len(undone)]

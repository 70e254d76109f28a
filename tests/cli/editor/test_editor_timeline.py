"""Making, renaming, deleting, reordering and timing animations through the editor's routes."""

import json
import random
from pathlib import Path

import art
import pytest
from atlas import Atlas
from editor_client import project, start
from PIL import Image

ATTACK = [f"hero/attack_{i}" for i in (1, 2, 3, 4)]
NAMES = [*ATTACK, "hero/run_1", "hero/run_2", "hero/run_3", "gem"]
TIMED = {"hero/attack": {"durations": [140, 60, 60, 120], "loop": False}}


@pytest.fixture
def editor(inlay):
    art.save_all("sprites", {name: art.noise(4, 4, i) for i, name in enumerate(NAMES)})
    first, *rest = [Image.new("RGB", (3, 3), (80 * i, 0, 0)) for i in range(3)]
    first.save("sprites/boom.gif", save_all=True, append_images=rest, duration=[20, 30, 50], loop=2)
    write_project(animations=TIMED)
    with start(inlay) as running:
        yield running


def write_project(**members):
    Path("inlay.json").write_text(json.dumps({"input": "sprites", **members}, indent=2))


def shown(state):
    """Each animation as its steps, each a name and a duration, and how it plays them."""
    result = {}
    for each in state["animations"]:
        names = [state["frames"][index]["name"] for index in each["frames"]]
        durations = [round(value, 3) for value in each["durations"] or [100] * len(names)]
        steps = list(zip(names, durations, strict=True))
        result[each["name"]] = {"steps": steps, **{key: each[key] for key in ("loop", "repeat", "direction")}}
    return result


def durations(state, name):
    return [duration for _, duration in shown(state)[name]["steps"]]


def time(editor, name, status=200, **values):
    return editor.edit({"op": "animation", "name": name, "set": values}, status=status)


def arrange(editor, name, *frames, status=200):
    return editor.edit({"op": "animation-frames", "name": name, "frames": frames}, status=status)


def rename(editor, name, to, status=200):
    return editor.edit({"op": "rename-animation", "name": name, "to": to}, status=status)


def put_back(editor):
    return editor.edit({"op": "include", "patterns": [e["pattern"] for e in editor.get("state")["excluded"]]})


@pytest.mark.parametrize("going", ATTACK)
@pytest.mark.parametrize(
    "entries",
    [
        TIMED,
        {"hero/attack": {"frames": ATTACK, "durations": [140, 60, 60, 120]}},
        {"hero/attack": {"frames": "hero/attack_*", "durations": [140, 60, 60, 120]}},
        {"hero/attack": {"frames": [*ATTACK, ATTACK[0]], "durations": [140, 60, 60, 120, 10]}},
        {"hero/attack": ATTACK[::-1]},
    ],
)
def test_a_frame_takes_its_duration_out_and_brings_it_back(editor, inlay, entries, going):
    write_project(animations=entries)
    before = shown(editor.get("state"))
    state = editor.edit({"op": "exclude", "names": [going]})
    assert shown(state)["hero/attack"]["steps"] == [
        s for s in before["hero/attack"]["steps"] if s[0] != going
    ]
    assert not state["messages"] and inlay("pack").stderr == ""
    assert shown(put_back(editor)) == before


def test_a_new_file_joins_and_is_timed(editor, inlay):
    editor.upload("hero/attack_5.png", Path("sprites/gem.png").read_bytes())
    assert durations(editor.get("state"), "hero/attack") == [140, 60, 60, 120, 100]
    inlay("pack")
    state = time(editor, "hero/attack", durations=[None, None, None, None, 90])
    assert durations(state, "hero/attack") == [140, 60, 60, 120, 90] and not state["messages"]
    assert inlay("pack").stderr == ""
    assert Atlas().playback["hero/attack"]["durations"] == [140, 60, 60, 120, 90]


@pytest.mark.parametrize("timing", [{"fps": 20}, {"durations": 50}])
def test_one_duration_leaves_the_rest_to_the_rate(editor, timing):
    write_project(animations={"hero/run": timing})
    time(editor, "hero/run", durations=[None, 90, None])
    editor.upload("hero/run_4.png", Path("sprites/gem.png").read_bytes())
    assert durations(editor.get("state"), "hero/run") == [50, 90, 50, 50]


def test_frames_move_with_their_durations(editor):
    state = arrange(editor, "hero/attack", 3, 0, 0, "gem", 1)
    assert durations(state, "hero/attack") == [120, 140, 140, 140, 60]
    time(editor, "hero/attack", durations=[None, None, 7.5, None, None])
    assert project()["animations"]["hero/attack"] == {
        "frames": [ATTACK[3], ATTACK[0], ATTACK[0], "gem", ATTACK[1]],
        "durations": [120, 140, 7.5, 140, 60],
        "loop": False,
    }


def test_a_missing_frame_keeps_its_place_until_it_is_forgotten(editor):
    write_project(animations={"a": {"frames": ["gem", "gone", "hero/run_1"], "durations": [10, 20, 30]}})
    state = arrange(editor, "a", 1, 0)
    assert (
        state["animations"][0]["missing"] == 1 and 'plays without "gone"' in state["messages"][0]["message"]
    )
    assert project()["animations"]["a"] == {
        "frames": ["hero/run_1", "gone", "gem"],
        "durations": [30, 20, 10],
    }
    assert not editor.edit({"op": "animation-frames", "name": "a", "frames": [0, 1], "forget": True})[
        "messages"
    ]
    assert project()["animations"]["a"] == {"frames": ["hero/run_1", "gem"], "durations": [30, 10]}


def test_a_found_animation_follows_its_files_under_a_new_name(editor):
    write_project(animations={"hero/*": {"fps": 8}})
    rename(editor, "hero/run", "new\nline\\*")
    editor.upload("hero/run_4.png", Path("sprites/gem.png").read_bytes())
    state = editor.get("state")
    assert durations(state, "new\nline\\*") == [125] * 4 and "hero/run" not in shown(state)
    rename(editor, "new\nline\\*", "hero/run")
    assert project()["animations"] == {"hero/*": {"fps": 8}, "hero/run": {"fps": 8}}


def test_refusals_change_nothing(editor):
    before = Path("inlay.json").read_bytes()
    refusals = [
        (rename(editor, "hero/run", "boom", 400), 'already an animation "boom"'),
        (rename(editor, "hero/run", " ", 400), "needs a name"),
        (rename(editor, "walk", "x", 400), 'no animation "walk"'),
        (arrange(editor, "hero/run", status=400), "at least one frame"),
        (arrange(editor, "hero/run", 3, status=400), "no frame at 3"),
        (arrange(editor, "hero/run", "gen", status=400), 'no sprite "gen"'),
        (time(editor, "hero/run", 400, durations=[1, 2]), "3 frames but 2 durations"),
        (time(editor, "hero/run", 400, durations=[1, 0, 1]), "more than 0 ms"),
        (time(editor, "hero/run", 400, repeat=1.5), "whole number"),
        (editor.edit({"op": "add-animation", "name": "boom", "frames": ["gem"]}, status=400), "already"),
    ]
    for error, words in refusals:
        assert words in error["message"]
    assert Path("inlay.json").read_bytes() == before


def random_edit(rng, model, sprites):
    """Gives an edit, and makes the same change in the model."""
    kind = rng.choice(
        ["add", "rename", "rename", "remove", "frames", "frames", "time", "time", "rate", "play"]
    )
    free = [name for name in ["hero/run", "hero/attack", "boom", "a", "b*", "c\\d\n"] if name not in model]
    if kind == "add" and free or not model:
        name, frames = rng.choice(free), rng.choices(sprites, k=3)
        model[name] = None
        return {"op": "add-animation", "name": name, "frames": frames}
    name = rng.choice(sorted(model))
    steps = model[name]["steps"]
    if kind == "rename" and free:
        to = rng.choice(free)
        model[to] = model.pop(name)
        return {"op": "rename-animation", "name": name, "to": to}
    if kind == "remove":
        del model[name]
        return {"op": "remove-animation", "name": name}
    if kind == "frames":
        order = rng.choices(range(len(steps)), k=rng.randint(2, 5))
        steps[:] = [steps[position] for position in order]
        return {"op": "animation-frames", "name": name, "frames": order}
    if kind == "time":
        values = {"durations": [rng.choice([None, rng.randint(1, 200)]) for _ in steps]}
        steps[:] = [(frame, new or old) for (frame, old), new in zip(steps, values["durations"], strict=True)]
    elif kind == "rate":
        values = {"fps": 12.5}
        steps[:] = [(frame, 80) for frame, _ in steps]
    else:
        values = rng.choice([{"repeat": 3}, {"loop": True}, {"loop": False}, {"direction": "pingpong"}])
        implied = {"repeat": {"loop": False}, "loop": {"repeat": 0}}.get(*values, {})
        model[name].update(implied | values)
    return {"op": "animation", "name": name, "set": values}


@pytest.mark.parametrize("seed", range(12))
def test_an_edit_changes_only_its_animation(editor, inlay, seed):
    rng = random.Random(seed)
    entries = {**TIMED, "a": ["gem", "hero/run_*"], "hero/*": {"direction": "reverse"}, "*/run": {"fps": 8}}
    write_project(animations=entries, fps=10, **({"atlases": [{"output": "atlas"}]} if seed % 3 == 0 else {}))
    model = shown(editor.get("state"))
    for _ in range(30):
        going = rng.choice(NAMES) if rng.random() < 0.2 else None
        if going:
            editor.edit({"op": "exclude", "names": [going]})
            inlay("pack")
            assert shown(put_back(editor)) == model
        edit = random_edit(rng, model, NAMES)
        actual = shown(editor.edit(edit))
        if edit["op"] == "add-animation":
            model[edit["name"]] = actual[edit["name"]]
            assert [name for name, _ in actual[edit["name"]]["steps"]] == edit["frames"]
        assert actual == model, (edit, project())
    inlay("pack")
    assert set(Atlas().animations) == set(model)

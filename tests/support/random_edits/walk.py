"""Makes steps in a running editor, and checks after each what must always hold:

1. It changed the packed result only for the sprites and animations that it names.
2. Undo and redo restore the result exactly.
3. The project can be packed, and each frame has kept its duration.
4. The state, the export and `inlay pack` agree.
"""

import json
import shutil
import time
import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from atlas import Atlas
from editor_client import PATIENCE

LOGIC = ("source", "pivot", "slice", "content", "points", "boxes", "outlines", "data")
SIDES = ("left", "top", "right", "bottom")


@dataclass
class Step:
    """Edits for one request, or else a change on disk that brings or takes the `sprites`."""

    edits: list = field(default_factory=list)
    on_disk: Callable | None = None
    sprites: Collection = ()  # those that may change, come or go
    animations: Collection = ()  # the same; any may gain or lose a sprite that comes or goes
    check: Callable | None = None  # given the Result: did it do what it said?
    may_be_refused: bool = False
    route: str = "edit"
    body: dict | None = None  # for a route that takes no edits


@dataclass
class Result:
    """What a game gets from all the atlases, wherever on the pages that lies."""

    sprites: dict = field(default_factory=dict)
    animations_by_atlas: list = field(default_factory=list)  # two atlases may each have one of a name
    atlas: int = field(default=0, compare=False)  # the one that is being edited

    @property
    def animations(self):
        return self.animations_by_atlas[self.atlas]


def named_animations(state):
    return {
        each["name"]: {
            "frames": [state["frames"][index]["name"] for index in each["frames"]],
            **{key: each.get(key) for key in ("durations", "loop", "repeat", "direction")},
        }
        for each in state["animations"]
    }


def assert_frame_is_written(frame, written):
    assert frame["source"] == list(written["sourceSize"].values())
    assert frame["trim"] == list(written["spriteSourceSize"].values())
    if "pieces" not in frame:
        place = (written["frame"]["x"], written["frame"]["y"], written["rotated"])
        assert (frame["x"], frame["y"], "rotation" in frame) == place
    pivot = [
        written["pivot"][at] * written["sourceSize"][side] for at, side in ("xw", "yh") if "pivot" in written
    ]
    assert frame.get("pivot", []) == pytest.approx(pivot, abs=0.01)
    assert frame.get("slice", []) == [written["borders"][side] for side in SIDES if "borders" in written]
    for key in ("points", "boxes"):
        assert frame.get(key, {}) == {name: list(at.values()) for name, at in written.get(key, {}).items()}
    assert (frame.get("outlines"), frame.get("data")) == (written.get("outlines"), written.get("data"))


def on_show(states):
    """A page's id stands for its pixels."""
    keys = ("frames", "animations", "pages", "settings", "excluded")
    return {(name, key): state[key] for name, state in states.items() for key in keys}


def visible(pixels):
    return np.where(pixels[..., 3] > 0, pixels.view(np.uint32)[..., 0], 0)


def timed_frames(animation, among):
    durations = animation["durations"] or [None] * len(animation["frames"])
    return [pair for pair in zip(animation["frames"], durations, strict=True) if pair[0] in among]


def assert_only_named_changed(step, before, after):
    for name in (before.sprites.keys() | after.sprites.keys()) - set(step.sprites):
        assert after.sprites.get(name) == before.sprites.get(name), name
    staying = before.sprites.keys() & after.sprites.keys()
    for pair in zip_longest(before.animations_by_atlas, after.animations_by_atlas, fillvalue={}):
        assert_only_named_animations_changed(step, staying, *pair)


def assert_only_named_animations_changed(step, staying, before, after):
    for name in (before.keys() | after.keys()) - set(step.animations):
        old, new = before.get(name), after.get(name)
        if old and new:
            assert timed_frames(new, staying) == timed_frames(old, staying), name
            assert all(new[key] == old[key] for key in ("loop", "repeat", "direction")), name
        else:
            assert not set((old or new)["frames"]) <= staying, name


class Walk:
    def __init__(self, inlay, editor, chance):
        self.inlay, self.editor, self.chance = inlay, editor, chance
        self.taken_out = {}  # by pattern, the sprites as they were
        self.states = self.read_states()
        self.result = self.check_outputs()
        self.atlas = next(iter(self.states))

    @property
    def state(self):
        """Of the atlas that this step edits."""
        return self.states[self.atlas]

    def read_states(self):
        names = self.editor.get("state")["project"]["atlases"]
        return {name: self.editor.get(f"state?atlas={quote(name)}") for name in names}

    def post(self, route, **members):
        return self.editor.request("POST", f"{route}?atlas={quote(self.atlas)}", json.dumps(members))

    def pixels(self, atlas, page):
        response = self.editor.request("GET", f"pixels/{page['id']}?atlas={quote(atlas)}")
        assert response.status == 200
        return response.body

    def check_atlas(self, name, state, result):
        assert not state["stale"] and all(each["severity"] != "error" for each in state["messages"])
        if not state["frames"]:
            return
        place = state["project"]["export"]
        shutil.rmtree("exported", ignore_errors=True)
        for file in self.editor.post(f"export?atlas={quote(name)}", folder="exported")["files"]:
            path = Path(file["path"])
            assert path.read_bytes() == Path(place["folder"], path.name).read_bytes(), path.name
        atlas = Atlas(Path(place["folder"], place["name"]))
        for page, written in zip(state["pages"], atlas.pages, strict=False):
            shown = np.frombuffer(self.pixels(name, page), np.uint8).reshape(written.shape)
            assert np.array_equal(visible(shown), visible(written)), page["image"]
        assert {frame["name"]: frame["page"] for frame in state["frames"]} == atlas.page_of
        for frame in state["frames"]:
            assert_frame_is_written(frame, atlas.frames[frame["name"]])
            pixels = atlas.rebuild(frame["name"])
            result.sprites[frame["name"]] = {
                **{key: frame[key] for key in LOGIC if key in frame},
                "pixels": zlib.crc32(visible(pixels)),
            }
        animations = named_animations(state)
        assert animations.keys() == atlas.animations.keys()
        for key, each in animations.items():
            playback = atlas.playback.get(key, {})
            if own := playback.get("unrolledFrom"):  # test_playback.py checks the order of its steps
                assert set(each["frames"]) == set(atlas.animations[key])
                assert (len(each["frames"]), each["direction"]) == (own["frameCount"], own["direction"])
                assert each["repeat"] == own.get("repeat", 0)
                continue
            assert each["frames"] == atlas.animations[key]
            assert each["durations"] == playback.get("durations")
            assert (each["loop"], each["direction"]) == (
                playback.get("loop", True),
                playback.get("direction", "forward"),
            )

    def check_outputs(self):
        self.inlay("pack")
        result = Result(animations_by_atlas=[named_animations(state) for state in self.states.values()])
        for name, state in self.states.items():
            self.check_atlas(name, state, result)
        return result

    def change_disk(self, step):
        def files():
            return {frame["file"] for state in self.read_states().values() for frame in state["frames"]}

        before, deadline = files(), time.monotonic() + PATIENCE
        step.on_disk()
        while files() == before:
            assert time.monotonic() < deadline, "the editor did not see the change"
            time.sleep(0.02)

    def send(self, step):
        text, shown = Path("inlay.json").read_bytes(), on_show(self.states)
        response = self.post(step.route, **(step.body or {"edits": step.edits}))
        assert response.status == 200 or (response.status == 400 and step.may_be_refused), response.body
        if Path("inlay.json").read_bytes() == text:
            assert on_show(self.read_states()) == shown
        else:
            assert response.status == 200
            edited, edited_shown = Path("inlay.json").read_bytes(), on_show(self.read_states())
            for route, wanted_text, wanted in [("undo", text, shown), ("redo", edited, edited_shown)]:
                self.editor.post(route)
                assert Path("inlay.json").read_bytes() == wanted_text, route
                assert on_show(self.read_states()) == wanted, route
        return response.status == 200

    def take(self, step):
        """False if it was refused. Pytest shows what is printed when a check fails."""
        print(
            self.atlas,
            f"on disk: {sorted(step.sprites)}" if step.on_disk else json.dumps(step.body or step.edits),
        )
        if step.on_disk:
            self.change_disk(step)
        elif not self.send(step):
            return False
        self.states = self.read_states()
        before, self.result = self.result, self.check_outputs()
        self.result.atlas = before.atlas
        assert_only_named_changed(step, before, self.result)
        if step.check:
            step.check(self.result)
        return True

    def run(self, kinds, count):
        """Each kind comes up once before any is repeated."""
        deck = []
        for _ in range(count):
            deck = deck or self.chance.sample(kinds, len(kinds))
            self.atlas = self.chance.choice([name for name, state in self.states.items() if state["frames"]])
            self.result.atlas = list(self.states).index(self.atlas)
            for step in deck.pop()(self):
                if not self.take(step):
                    break

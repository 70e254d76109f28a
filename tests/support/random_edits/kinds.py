"""The kinds of edit. To add one, write a generator that yields Steps for the Walk, and mark it with @kind.

It goes on after a yield once that step has been made and checked, unless it was refused.
"""

import shutil
from pathlib import Path

import art
from editor_client import project

from random_edits.walk import Step, named_animations, timed_frames

KINDS = []
MARK_NAMES = ["hand", "hit", "body", "a b", "épée", "a:b", "size"]
OPTIONS = {
    "padding": [0, 1, 5],
    "extrude": [0, 1],
    "rotate": [True, False],
    "trim": [True, False],
    "dedupe": [True, False],
    "pot": [True, False],
    "max-size": [64, 512, 2048],
    "share-trim": [True, False],
    "format": [["json-hash"], ["json-hash", "libgdx"], ["json-hash", "starling"]],
}


def kind(generator):
    KINDS.append(generator)
    return generator


def sprite_names(walk):
    return [frame["name"] for frame in walk.state["frames"]]


def some_animation(walk):
    """Its name and its members, or two Nones."""
    return walk.chance.choice(list(named_animations(walk.state).items()) or [(None, None)])


def selection(walk):
    """A whole animation, some of its frames, or any few sprites. A few animations get most of the edits."""
    chance, animations = walk.chance, list(named_animations(walk.state).values())
    if not animations or chance.random() < 0.25:
        return chance.sample(sprite_names(walk), min(chance.randint(1, 3), len(walk.state["frames"])))
    frames = sorted(set(chance.choice(animations[-3:] if chance.random() < 0.7 else animations)["frames"]))
    return frames if chance.random() < 0.4 else chance.sample(frames, chance.randint(1, min(2, len(frames))))


def set_values(names, values, holds=None, **more):
    def check(result):
        for name in names:
            assert not holds or holds(result.sprites[name]), name

    return Step([{"op": "sprites", "names": names, "set": values}], sprites=names, check=check, **more)


def halves(walk, count):
    return [walk.chance.randint(0, 60) / 2 for _ in range(count)]


@kind
def move_pivot(walk):
    at = halves(walk, 2)
    yield set_values(selection(walk), {"pivot": [f"{x}px" for x in at]}, lambda sprite: sprite["pivot"] == at)


@kind
def find_pivot(walk):
    values = {"pivot": walk.chance.choice(["feet", "feet", "centroid"]), "share-pivot": True}
    names = selection(walk)
    yield set_values(names, values, lambda sprite: "pivot" in sprite)
    if walk.chance.random() < 0.5:
        yield set_values(names[:1], {"pivot": "TL"}, lambda sprite: sprite["pivot"] == [0, 0])


@kind
def remove_pivot(walk):
    yield set_values(selection(walk), {"pivot": None}, lambda sprite: "pivot" not in sprite)


@kind
def set_mark(walk):
    key, count = walk.chance.choice([("points", 2), ("boxes", 4)])
    name, value = walk.chance.choice(MARK_NAMES), walk.chance.choice([None, *[halves(walk, count)] * 3])
    yield set_values(
        selection(walk),
        {key: {name: value}},
        lambda sprite: sprite.get(key, {}).get(name) == value,
        may_be_refused="libgdx" in walk.state["settings"]["format"],
    )


@kind
def set_slice(walk):
    borders = walk.chance.choice([None, [1, 2, 3, 1], [2, 2, 2, 2], [40, 9, 40, 9]])
    yield set_values(
        selection(walk),
        {"slice": borders},
        lambda sprite: sprite.get("slice") == borders,
        may_be_refused=True,
    )


@kind
def set_outline(walk):
    names, limit = selection(walk), walk.chance.randint(3, 12)
    yield set_values(
        names, {"outline": limit, "outlines": None}, lambda sprite: sum(map(len, sprite["outlines"])) <= limit
    )
    drawn = [[halves(walk, 2) for _ in range(walk.chance.randint(3, 5))]]
    yield set_values(
        names[:1],
        {"outlines": drawn},
        lambda sprite: sprite["outlines"][0][0] == drawn[0][0],
        may_be_refused=True,
    )


@kind
def set_sprite_settings(walk):
    choices = {"trim": [False, True], "extrude": [0, 2], "rotate": [False, True], "group": ["near", "far"]}
    key = walk.chance.choice(list(choices))
    step = set_values(selection(walk), {key: walk.chance.choice([*choices[key], None])}, may_be_refused=True)
    step.sprites = ()  # these move pixels on the page, and change none
    yield step


@kind
def set_folder_settings(walk):
    folder = walk.chance.choice(sprite_names(walk)).rpartition("/")[0]
    key, value = walk.chance.choice([("trim", False), ("extrude", 2), ("rotate", True), ("group", "near")])

    def values():
        entries = walk.state["packing"]
        return {
            name: [entry for entry in entries if entry["from"] <= index][-1][key]
            for index, name in enumerate(sprite_names(walk))
        }

    if folder:
        before = values()
        yield Step([{"op": "folder", "folder": folder, "set": {key: value}}], may_be_refused=True)
        assert values() == before | {name: value for name in before if name.startswith(f"{folder}/")}
        if walk.chance.random() < 0.5:
            yield Step([{"op": "folder", "folder": folder, "set": {key: None}}], may_be_refused=True)


@kind
def leave_out_a_layer_or_tag(walk):
    for file in walk.state["files"][:1]:
        names = [frame["name"] for frame in walk.state["frames"] if frame["file"] == file["file"]]
        own = [
            name for name, each in named_animations(walk.state).items() if set(each["frames"]) & set(names)
        ]
        key, entry = walk.chance.choice([("exclude-layers", "hat"), ("exclude-tags", "jump")])
        before, edit = walk.result, {"op": "files", "names": names[:1], "key": key}
        if f"{file['name']}_0" == names[0]:  # so that a sprite stays
            yield Step([edit | {"add": entry}], sprites=names, animations=own)
            yield Step([edit | {"remove": entry}], sprites=names, animations=own)
            assert walk.result == before


@kind
def set_option(walk):
    name = walk.chance.choice(list(OPTIONS))
    yield Step(
        [{"op": "option", "name": name, "value": walk.chance.choice(OPTIONS[name])}], may_be_refused=True
    )


@kind
def take_out_and_put_back(walk):
    names, before = selection(walk), walk.result
    earlier = [each["pattern"] for each in walk.state["excluded"]]

    def are_gone(result):
        assert not result.sprites.keys() & names

    def is_as_before(result):
        assert result == before

    yield Step(
        [{"op": "exclude", "names": names}],
        sprites=names,
        check=are_gone,
        may_be_refused=len(names) == len(walk.state["frames"]),
    )
    patterns = [each["pattern"] for each in walk.state["excluded"] if each["pattern"] not in earlier]
    if walk.chance.random() < 0.6 or len(walk.state["frames"]) < 5:
        yield Step([{"op": "include", "patterns": patterns}], sprites=names, check=is_as_before)
    else:
        walk.taken_out[walk.atlas, *patterns] = {name: before.sprites[name] for name in names}


@kind
def put_back_later(walk):
    for key in [key for key in walk.taken_out if key[0] == walk.atlas][:1]:
        sprites = walk.taken_out.pop(key)
        yield Step(
            [{"op": "include", "patterns": key[1:]}],
            sprites=with_sharers(walk, sprites),
            may_be_refused="libgdx" in walk.state["settings"]["format"],
        )
        for name, old in sprites.items():
            assert walk.result.sprites[name] | {"pivot": 0} == old | {"pivot": 0}, name


@kind
def time_animation(walk):
    name, animation = some_animation(walk)
    if name:
        durations = [walk.chance.randint(2, 30) * 10 for _ in animation["frames"]]
        others = [{"fps": 8}, {"loop": False}, {"repeat": 3}, {"direction": "pingpong"}, {"durations": None}]
        values = walk.chance.choice([*[{"durations": durations}] * 5, *others])
        yield Step([{"op": "animation", "name": name, "set": values}], animations=[name])
        assert not values.get("durations") or walk.result.animations[name]["durations"] == durations


@kind
def rearrange_animation(walk):
    name, old = some_animation(walk)
    if name:
        order = walk.chance.choices(range(len(old["frames"])), k=walk.chance.randint(1, 6))
        added = walk.chance.sample(sprite_names(walk), walk.chance.randint(0, 1))
        yield Step([{"op": "animation-frames", "name": name, "frames": order + added}], animations=[name])
        new = walk.result.animations[name]
        assert new["frames"] == [old["frames"][at] for at in order] + added
        assert not old["durations"] or new["durations"][: len(order)] == [
            old["durations"][at] for at in order
        ]


def fresh_name(walk):
    return f"{walk.chance.choice(['combo', 'moves/spin', 'a [b]', 'x:y'])} {walk.chance.randrange(10**6)}"


@kind
def add_animation(walk):
    name, frames = fresh_name(walk), selection(walk) + selection(walk)
    yield Step(
        [{"op": "add-animation", "name": name, "frames": frames}],
        animations=[name],
        may_be_refused=":" in name,
    )
    assert walk.result.animations[name]["frames"] == frames


@kind
def rename_or_remove_animation(walk):
    (name, old), to = some_animation(walk), fresh_name(walk)
    if name and walk.chance.random() < 0.6:
        edit = {"op": "rename-animation", "name": name, "to": to}
        yield Step([edit], animations=[name, to], may_be_refused=":" in to)
        assert walk.result.animations[to] == old
    elif name:
        yield Step([{"op": "remove-animation", "name": name}], animations=[name])
    assert name not in walk.result.animations


def with_sharers(walk, names):
    """Art that comes or goes on disk counts towards a shared pivot, which may move those of others."""
    frames = [frame for state in walk.states.values() for frame in state["frames"]]
    found = [frame["name"] for frame in frames if frame.get("pivotIsShared")]
    return {*names, *found}


def timed_by_position():
    """A bare list of durations cannot always tell which frame came or went on disk."""
    scopes = [project(), *project().get("atlases", [])]
    entries = [entry for scope in scopes for entry in scope.get("animations", {}).items()]
    return [
        name
        for name, entry in entries
        if isinstance(entry, dict) and isinstance(entry.get("durations"), list) and "frames" not in entry
    ]


def numbered_files(walk):
    return [
        frame
        for frame in walk.state["frames"]
        if frame["name"][-1].isdigit() and frame["file"].endswith(f"{frame['name']}.png")
    ]


@kind
def add_frame_on_disk(walk):
    for frame in walk.chance.sample(numbered_files(walk), min(1, len(numbered_files(walk)))):
        stem = frame["name"].rstrip("0123456789")
        folder = frame["file"].removesuffix(f"{frame['name']}.png")
        name = next(
            f"{stem}{n}"
            for n in range(walk.chance.randrange(3), 999)
            if not Path(f"{folder}{stem}{n}.png").exists()
        )

        def save(source=frame["file"], path=f"{folder}{name}.png"):
            art.save("new.png", art.load(source)[:, ::-1].copy())
            shutil.move("new.png", path)

        yield Step(on_disk=save, sprites=with_sharers(walk, [name]), animations=timed_by_position())


@kind
def remove_frame_on_disk(walk):
    files = numbered_files(walk)
    if len(files) > 6:
        frame = walk.chance.choice(files)
        yield Step(
            on_disk=Path(frame["file"]).unlink,
            sprites=with_sharers(walk, [frame["name"]]),
            animations=timed_by_position(),
        )


@kind
def add_a_picture_in_place(walk):
    name = f"loose{walk.chance.randrange(10**6)}x"
    art.save(f"elsewhere/{name}.png", art.noise(9, 7, walk.chance.randrange(99)))
    yield Step([{"op": "add", "path": f"elsewhere/{name}.png"}], sprites=[name])
    assert name in walk.result.sprites


@kind
def upload_a_picture(walk):
    name = f"dropped{walk.chance.randrange(10**6)}x"
    content = art.save("new.png", art.noise(8, 11, walk.chance.randrange(99))).read_bytes()
    route = f"upload?name={name}.png&atlas={walk.atlas}"
    yield Step(on_disk=lambda: walk.editor.call("POST", route, content), sprites=[name])
    assert name in sprite_names(walk)


def hand_over_taken_out(walk, files, to):
    """A file's sprites that are taken out move with it."""
    for key in [key for key in walk.taken_out if key[0] == walk.atlas]:
        sprites = walk.taken_out.pop(key)
        going = [pattern for pattern in key[1:] if "#" in pattern and pattern.partition("#")[0] in files]
        staying = [pattern for pattern in key[1:] if pattern not in going]
        if going:
            parts = [pattern.partition("#")[2] for pattern in going]
            walk.taken_out[to, *going] = {name: sprites.pop(name) for name in parts}
        if staying:
            walk.taken_out[walk.atlas, *staying] = sprites


@kind
def move_to_another_atlas(walk):
    chosen, frames = selection(walk), walk.state["frames"]
    files = {frame["file"] for frame in frames if frame["name"] in chosen}
    names = {frame["name"] for frame in frames if frame["file"] in files}
    others = [name for name in walk.states if name != walk.atlas]
    to = walk.chance.choice(others or [f"atlas{walk.chance.randrange(999)}"])
    animations = named_animations(walk.state)
    touched = {name: each for name, each in animations.items() if names & set(each["frames"])}
    theirs = named_animations(walk.states[to]) if others else {}
    yield Step(
        route="move",
        body={"names": chosen, "to": to, "create": not others},
        animations={*touched, *theirs, *(name.rstrip("0123456789").rstrip("_") for name in names)},
    )
    assert names <= {frame["name"] for frame in walk.states[to]["frames"]}
    assert not names & set(sprite_names(walk))
    hand_over_taken_out(walk, files, to)
    arrived = named_animations(walk.states[to])
    for name, each in touched.items():
        if set(each["frames"]) <= names and name not in theirs:
            assert timed_frames(arrived[name], names) == timed_frames(each, names), name
            assert all(arrived[name][key] == each[key] for key in ("loop", "repeat", "direction")), name


@kind
def add_rename_and_remove_an_atlas(walk):
    name = f"extra{walk.chance.randrange(10**6)}"
    yield Step([{"op": "add-atlas", "name": name}])
    assert walk.states[name]["frames"] == []
    old, new = walk.atlas, f"{name}b"
    yield Step([{"op": "rename-atlas", "name": new, "files": walk.chance.random() < 0.5}])
    assert old not in walk.states and walk.states[new]["frames"]
    walk.taken_out = {
        (new if key[0] == old else key[0], *key[1:]): each for key, each in walk.taken_out.items()
    }
    walk.atlas = name
    yield Step([{"op": "remove-atlas"}])
    assert name not in walk.states


@kind
def cut_a_picture(walk):
    """And make it whole again, which must bring back the sprite as it was."""
    files = [frame["file"] for frame in walk.state["frames"]]
    frame = walk.chance.choice(walk.state["frames"])
    name, before = frame["name"], walk.result.sprites[frame["name"]]
    if files.count(frame["file"]) > 1 or not frame["file"].endswith(".png") or ".9." in frame["file"]:
        return
    cuts = [
        ({"regions": {"part": [0, 0, *frame["source"]]}}, f"{name}/part"),
        ({"grid-count": 1}, f"{name}_0"),
    ]
    values, part = walk.chance.choice(cuts)

    def step(values, check):
        edit = {"op": "sheet", "file": frame["file"], "set": values}
        return Step([edit], sprites=[name, part], check=check, may_be_refused=True)

    def was_cut(result):
        assert name not in result.sprites and result.sprites[part]["pixels"] == before["pixels"]

    def is_whole(result):
        assert result.sprites[name]["pixels"] == before["pixels"]

    yield step(values, was_cut)
    yield step(dict.fromkeys(values), is_whole)

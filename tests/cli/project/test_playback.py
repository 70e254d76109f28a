"""Repeat counts, durations and names of animations: from files and the project, into every format."""

import json
import random
import re
from pathlib import Path

import aseprite_file as ase
import pytest
from art import noise, save_all, solid
from atlas import Atlas
from PIL import Image
from text_atlases import read_libgdx

DIRECTIONS = ["forward", "reverse", "pingpong", "pingpong-reverse"]
DURATIONS = [20, 30, 50]
ATTACK = {"attack": {"durations": [140, 60, 70, 120]}}


def pack(inlay, *flags, status=0, **project):
    Path("inlay.json").write_text(json.dumps({"input": "art", **project}))
    return inlay("pack", *flags, status=status).stderr


def draw(*names):
    save_all("art", {name: noise(3, 3, i) for i, name in enumerate(names)})


def write_tag(count, direction, repeat):
    """art/a.aseprite, whose frame n lasts 10 (n + 1) ms."""
    cels = [[ase.cel(0, (x, 0), (1, 1), solid(1, 1).tobytes())] for x in range(count)]
    head = [ase.layer("dot"), ase.tags(ase.tag("go", 0, count - 1, DIRECTIONS.index(direction), repeat))]
    Path("art").mkdir(exist_ok=True)
    Path("art/a.aseprite").write_bytes(ase.document((4, 1), [head + cels[0], *cels[1:]]))


def as_aseprite_plays(steps, direction, passes):
    leg = steps[::-1] if direction.endswith("reverse") else steps
    played = list(leg)
    for _ in range(passes - 1):
        turns = direction.startswith("ping") and len(leg) > 1
        leg = leg[::-1] if turns else leg
        played += leg[turns:]
    return played


# Each plays an animation that ends, by what the format's consumer knows: a list of (sprite, milliseconds).


def play_json(name):
    atlas = Atlas()
    playback = atlas.playback[name]
    assert playback["loop"] is False
    steps = list(zip(atlas.animations[name], playback["durations"], strict=True))
    turns = playback["direction"].startswith("ping") and len(steps) > 1
    return as_aseprite_plays(steps, playback["direction"], 1 + turns)


def play_phaser(name, adds_durations=False):
    (entry,) = [
        each for each in json.loads(Path("atlas.anims.json").read_text())["anims"] if each["key"] == name
    ]
    tick = 1000 / entry["frameRate"]
    own = [(frame["frame"], frame.get("duration", 0)) for frame in entry["frames"]]
    steps = [(frame, round(time + tick if adds_durations else time or tick, 1)) for frame, time in own]
    return steps * (entry["repeat"] + 1)


def play_aseprite(name):
    data = json.loads(Path("atlas.json").read_text())
    (tag,) = [each for each in data["meta"]["frameTags"] if each["name"] == name]
    steps = [(each["filename"], each["duration"]) for each in data["frames"][tag["from"] : tag["to"] + 1]]
    return as_aseprite_plays(steps, tag["direction"], int(tag["repeat"]))


def play_love(name):
    pattern = rf'\["{name}"\] = {{loop=false, frames={{(.*?)}}, durations={{(.*?)}}'
    frames, seconds = (
        json.loads(f"[{text}]") for text in re.search(pattern, Path("atlas.lua").read_text()).groups()
    )
    return [(frame, round(1000 * time)) for frame, time in zip(frames, seconds, strict=True)]


def play_c(_name):
    text = Path("atlas.h").read_text()
    assert re.search(r"_steps_?0, \d+, 0},", text)
    listed = re.search(r"InlayStep \w+\[\] = {(.*?)};", text, re.S)[1]
    return [(f"run{'abc'[int(i)]}", float(time)) for i, time in re.findall(r"{(\d+), ([\d.]+)", listed)]


def play_libgdx(name):
    regions = read_libgdx("atlas.atlas")
    sprite_at = {
        tuple(each.fields["bounds"]): key for key, each in regions.items() if "index" not in each.fields
    }
    steps = [regions[f"{name}_{i}"].fields for i in range(len(regions) - len(sprite_at))]
    assert all(step["loop"] == [0] for step in steps)
    return [(sprite_at[tuple(step["bounds"])], *step["duration"]) for step in steps]


def play_godot(_name):
    text = Path("atlas.tres").read_text()
    assert '"loop": false' in text
    tick = 1000 / float(re.search(r'"speed": ([\d.]+)', text)[1])
    regions = dict(
        re.findall(r'sub_resource type="AtlasTexture" id="(\w+)"\]\n.*?region = (Rect2\(.*?\))', text, re.S)
    )
    sprite_at = {
        re.search(r"Rect2\(.*?\)", path.read_text())[0]: path.stem for path in Path("atlas.sprites").iterdir()
    }
    steps = re.findall(r'"duration": ([\d.]+), "texture": SubResource\("(\w+)"\)', text)
    return [(sprite_at[regions[part]], round(float(ticks) * tick)) for ticks, part in steps]


def play_css(name):
    text = Path("atlas.css").read_text()
    sprite_at = {
        place: key for key, place in re.findall(r"^\.atlas-(run\w) .*?\) (.*?) no-repeat", text, re.M)
    }
    total, count = re.search(rf"play-atlas-{name} ([\d.]+)ms step-end ?(\d*);", text).groups()
    starts, places = zip(*re.findall(r"([\d.]+)% {.*?\) (.*?) no-repeat", text), strict=True)
    shares = [float(end) - float(start) for start, end in zip(starts, [*starts[1:], 100], strict=True)]
    steps = [
        (sprite_at[at], round(share * float(total) / 100)) for at, share in zip(places, shares, strict=True)
    ]
    return steps * int(count or 1)


def play_script(_name):
    return [(frame, int(time)) for frame, time in map(str.split, Path("atlas.txt").read_text().splitlines())]


SCRIPT = """return { extension = ".txt", write = function(atlas)
  local lines = {}
  assert(not atlas.animations[1].loop)
  for i, step in ipairs(atlas.animations[1].steps) do lines[i] = step.frame.name .. " " .. step.duration end
  return table.concat(lines, "\\n")
end }"""
PLAYERS = {
    "json-hash": play_json,
    "pixi": play_json,
    "phaser": play_phaser,
    "aseprite": play_aseprite,
    "love": play_love,
    "c": play_c,
    "libgdx": play_libgdx,
    "godot": play_godot,
    "css": play_css,
    "steps.lua": play_script,
}


@pytest.mark.parametrize("format_name", PLAYERS)
def test_every_format_plays_the_count(inlay, format_name):
    names = ["runa", "runb", "runc"]
    draw(*names)
    Path("steps.lua").write_text(SCRIPT)
    for direction in DIRECTIONS:
        for count, repeat in [(3, 1), (3, 2), (3, 3), (2, 4), (1, 3)]:
            entry = {"frames": names[:count], "durations": DURATIONS[:count], "direction": direction}
            assert pack(inlay, "--format", format_name, animations={"go": entry | {"repeat": repeat}}) == ""
            wanted = as_aseprite_plays(list(zip(names, DURATIONS, strict=True))[:count], direction, repeat)
            assert PLAYERS[format_name]("go") == wanted, (direction, count, repeat)


@pytest.mark.parametrize(
    ("count", "direction", "repeat", "frames"),
    [(3, "pingpong", 1, "012"), (3, "pingpong", 2, "01210"), (2, "forward", 3, "010101")],
)
def test_an_aseprite_tag_plays_its_count(inlay, count, direction, repeat, frames):
    write_tag(count, direction, repeat)
    pack(inlay)
    assert play_json("a/go") == [(f"a_{n}", 10 * (int(n) + 1)) for n in frames]


@pytest.mark.parametrize(
    ("kind", "loop", "plays"), [("gif", 2, 3), ("gif", None, 1), ("png", 2, 2), ("webp", 3, 3)]
)
def test_an_animated_image_plays_as_often_as_in_a_browser(inlay, kind, loop, plays):
    first, second = (Image.new("RGB", (2, 2), (200 * i, 0, 0)) for i in range(2))
    Path("art").mkdir()
    settings = {"loop": loop} if loop else {}
    first.save(f"art/boom.{kind}", save_all=True, append_images=[second], duration=[20, 30], **settings)
    pack(inlay)
    assert play_json("boom") == [("boom_0", 20), ("boom_1", 30)] * plays


@pytest.mark.parametrize("timing", [{"durations": DURATIONS}, {"durations": [40] * 3}, {"fps": 12.5}])
def test_phaser_before_3_80_plays_at_the_same_speed(inlay, timing):
    draw("run_1", "run_2", "run_3")
    pack(inlay, "--format", "phaser", animations={"run": timing | {"loop": False}})
    for adds_durations in (False, True):
        assert [time for _, time in play_phaser("run", adds_durations)] == timing.get("durations", [80] * 3)


def test_a_count_too_large_to_write_out_loops_and_is_named(inlay):
    write_tag(2, "forward", 65535)
    assert 'the 65535 of "a/go" are too many' in pack(inlay)
    assert Atlas().playback["a/go"]["loop"] and len(Atlas().animations["a/go"]) == 2
    assert pack(inlay, "--format", "phaser") == ""


@pytest.mark.parametrize("format_name", ["json-hash", "aseprite", "phaser"])
@pytest.mark.parametrize("direction", DIRECTIONS)
def test_unpack_and_diff_keep_the_count(inlay, format_name, direction):
    write_tag(3, direction, 3)
    pack(inlay, "--format", format_name, "-o", "three/atlas")
    inlay("unpack", "three/atlas.json", "-o", "unpacked")
    entry = json.loads(Path("unpacked/inlay.json").read_text())["animations"]["a/go"]
    is_unrolled = format_name == "phaser" and direction.startswith("ping")
    assert (len(entry["frames"]), entry.get("repeat")) == ((7, None) if is_unrolled else (3, 3))
    write_tag(3, direction, 4)
    pack(inlay, "--format", format_name, "-o", "four/atlas")
    said = inlay("diff", "three/atlas.json", "four/atlas.json", status=1).stdout
    assert "a/go" in said and (is_unrolled or "3 passes" in said and "4 passes" in said)


def test_an_edited_list_of_steps_is_read_as_it_stands(inlay):
    write_tag(2, "forward", 2)
    pack(inlay)
    Path("atlas.json").write_text(Path("atlas.json").read_text().replace('"a_0","a_1"]', '"a_1","a_1"]'))
    inlay("unpack", "atlas.json", "-o", "unpacked")
    entry = json.loads(Path("unpacked/inlay.json").read_text())["animations"]["a/go"]
    assert entry["frames"] == ["a_0", "a_1", "a_1", "a_1"] and "repeat" not in entry


def test_libgdx_says_which_animations_end(inlay):
    draw("level1", "level2", "run_1", "run_2")
    assert pack(inlay, "--format", "libgdx", animations={"level": {"loop": False}}) == ""
    inlay("unpack", "atlas.atlas", "-o", "unpacked")
    entries = json.loads(Path("unpacked/inlay.json").read_text())["animations"]
    assert {name: entry.get("loop", True) for name, entry in entries.items()} == {"level": False, "run": True}


@pytest.mark.parametrize("format_name", ["spine", "starling", "cocos2d", "unity", "baker"])
def test_a_format_without_animations_names_those_of_files(inlay, format_name):
    draw("run_1", "run_2")
    assert pack(inlay, "--format", format_name) == ""
    write_tag(2, "forward", 0)
    assert re.search(
        rf'{format_name} cannot express animations.*"a/go"', pack(inlay, "--format", format_name)
    )
    assert pack(inlay, "--format", format_name, animations={"a/go": False}) == ""


def test_tiled_names_what_it_loops_and_carries_what_is_untimed(inlay):
    draw("run_1", "run_2", "run_3")
    assert pack(inlay, "--format", "tiled") == "" and "<animation" not in Path("atlas.tsx").read_text()
    said = pack(inlay, "--format", "tiled", animations={"run": {"loop": False, "direction": "pingpong"}})
    assert 'tiled cannot express an animation that ends, so "run" loops' in said
    assert re.findall(r'tileid="(\d)"', Path("atlas.tsx").read_text()) == list("0121")


def test_a_rate_may_have_a_fraction(inlay):
    draw("run_1", "run_2")
    for flags, project in [(["--fps", "12.5"], {}), ([], {"fps": 12.5}), ([], {"fps": "12.5"})]:
        pack(inlay, *flags, **project)
        assert Atlas().playback["run"] == {
            "loop": True,
            "direction": "forward",
            "fps": 12.5,
            "durations": [80, 80],
        }
    for text in ["12,5", "0", "1001", "nan"]:
        assert "such as 12 or 12.5" in pack(inlay, "--fps", text, status=2)


@pytest.mark.parametrize("name", ["new\nline", "a\\b", "tab\t", "*", "{a,b}", '"]] --*/', " é "])
def test_a_name_is_taken_as_typed(inlay, name):
    draw("a", "b", "run_1", "run_2")
    assert pack(inlay, animations={name: {"frames": ["a", "b"], "fps": 5}}) == ""
    assert Atlas().animations == {name: ["a", "b"], "run": ["run_1", "run_2"]} and list(Atlas().playback) == [
        name
    ]
    inlay("unpack", "atlas.json", "-o", "unpacked")
    inlay("pack", "-o", "../again/atlas", cwd="unpacked")
    assert json.loads(Path("again/atlas.json").read_text())["playback"] == Atlas().playback


def test_a_backslash_in_the_name_of_one_to_time_is_a_slash(inlay):
    draw("hero/run_1", "hero/run_2")
    Path("inlay.json").write_text(r'{"input": "art", "animations": {"hero\run": {"fps": 5}}}')
    assert inlay("pack").stderr == "" and Atlas().playback["hero/run"]["fps"] == 5


def test_found_animations_are_renamed_and_removed(inlay):
    draw("run_1", "run_2", "tile_1", "tile_2")
    write_tag(2, "reverse", 0)
    entries = {"t*": False, "dash": {"from": "run", "fps": 5}, "run": {"from": "a/go"}}
    assert pack(inlay, animations=entries) == ""
    assert Atlas().animations == {"dash": ["run_1", "run_2"], "run": ["a_0", "a_1"]}
    assert Atlas().playback["run"] == {"loop": True, "direction": "reverse", "durations": [10, 20]}
    assert 'the nearest name is "run"' in pack(inlay, animations={"dash": {"from": "rnu"}})
    assert "keep one" in pack(inlay, animations={"run": {"repeat": 2, "loop": True}}, status=4)


@pytest.mark.parametrize(
    ("numbers", "durations"),
    [
        ("234", [60, 70, 120]),
        ("134", [140, 70, 120]),
        ("123", [140, 60, 70]),
        ("12345", [140, 60, 70, 120, 100]),
    ],
)
def test_a_list_of_durations_is_fitted_to_the_frames_that_are_there(inlay, numbers, durations):
    draw(*(f"attack_{n}" for n in numbers))
    assert "but 4 durations" in pack(inlay, animations=ATTACK)
    assert Atlas().playback["attack"]["durations"] == durations


def test_a_list_starts_where_the_other_animations_do(inlay):
    draw("attack_1", "attack_2", "attack_3", "run_0", "run_1")
    pack(inlay, animations=ATTACK)
    assert Atlas().playback["attack"]["durations"] == [60, 70, 120]


@pytest.mark.parametrize(
    ("numbers", "others", "durations"),
    [
        ([0, 1, 2, 3, 4], "12", [100, 140, 60, 70, 120]),
        ([0, 1, 2, 3, 4, 5], "12", [100, 140, 60, 70, 120, 100]),
        ([0, 1, 2, 3, 4], "01", [140, 60, 70, 120, 100]),
        ([0, 1, 2, 3, 4], "", [140, 60, 70, 120, 100]),
        ([1, 2, 3, 4, 5], "01", [140, 60, 70, 120, 100]),
        ([1, 3, 4], "12", [140, 70, 120]),
        ([10, 30, 40], "", [140, 70, 120]),
    ],
)
def test_a_frame_that_comes_or_goes_leaves_the_others_their_durations(inlay, numbers, others, durations):
    draw(*(f"attack_{n}" for n in numbers), *(f"run_{n}" for n in others))
    pack(inlay, animations=ATTACK)
    assert Atlas().playback["attack"]["durations"] == durations


def test_a_duration_for_no_frame_is_named(inlay):
    draw("run_1", "run_2")
    assert pack(inlay, animations={"run": {"durations": {"run_7": 10}}}) == ""
    draw("hit_1", "hit_2")
    assert pack(inlay, animations={"*": {"durations": {"run_1": 10, "run_7": 10}}}) == ""
    assert '"rnu_1" is no frame of "run"' in pack(inlay, animations={"run": {"durations": {"rnu_1": 10}}})


@pytest.mark.parametrize("seed", range(8))
def test_a_duration_stays_with_its_frame_whichever_others_come_and_go(inlay, seed):
    rng = random.Random(seed)
    times = {f"run_{n}": rng.randint(1, 99) for n in range(8)}
    order = rng.choices(list(times), k=10)
    listed = [(name, rng.randint(1, 99)) for name in order]
    entries = {
        "run": {"fps": 4, "durations": times},
        "mix": {"frames": order, "durations": [time for _, time in listed]},
    }
    there = sorted({order[0], *rng.sample([*times, "run_8", "run_9"], 4)})
    draw(*there)
    pack(inlay, animations={name: entry | {"loop": False} for name, entry in entries.items()})
    assert play_json("run") == [(name, times.get(name, 250)) for name in there]
    assert play_json("mix") == [step for step in listed if step[0] in there]


@pytest.mark.parametrize("format_name", [*PLAYERS, "godot3", "typescript", "tiled"])
def test_a_line_break_in_a_name_breaks_no_line_of_any_file(inlay, format_name):
    draw("a", "b")
    Path("steps.lua").write_text(SCRIPT)
    animations = {'new\nLINE"*/]]': {"frames": ["a", "b"], "repeat": 2}}
    said = pack(inlay, "--format", format_name, animations=animations, status=4 * (format_name == "libgdx"))
    assert (format_name == "libgdx") == ("it contains a line break" in said)
    for text in [
        said,
        *(path.read_text() for path in Path().glob("atlas.*") if path.suffix not in (".png", ".sprites")),
    ]:
        assert "\nLINE" not in text

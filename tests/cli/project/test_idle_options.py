"""Exclusions add up, and a pattern or an option that does nothing is named."""

import json
import random
import unicodedata
from pathlib import Path

import aseprite_file as ase
import pytest
from art import noise, save, save_all, solid
from atlas import Atlas
from oracle.sources import aseprite


@pytest.fixture(autouse=True)
def art(inlay):
    names = ["gem", "gem_nrm", "unreleased/boss", "tmp/scrap", "ui/ok", "ui/old/ok"]
    save_all("art", {name: noise(4, 4, seed) for seed, name in enumerate(names)})
    Path("art/knight.aseprite").write_bytes(*aseprite(random.Random(0), "a").files.values())
    Path("art/notes.txt").write_text("")
    save_all("more", {"rock": noise(4, 4, 9)})


def write_project(**members):
    Path("inlay.json").write_text(json.dumps({"version": 1, "input": "art", **members}, indent=1))


def warnings(inlay, *words):
    return [
        each["message"] for each in inlay.json(*words)["data"]["messages"] if each["severity"] == "warning"
    ]


def packed(name="atlas"):
    return {frame for frame in Atlas(name).frames if not frame.startswith("knight")}


def test_a_flags_exclusions_add_to_the_projects(inlay):
    write_project(exclude=["unreleased"])
    assert warnings(inlay, "pack", "--exclude", "tmp") == []
    assert packed() == {"gem", "gem_nrm", "ui/ok", "ui/old/ok"}


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (["tmp"], set()),
        ("tmp", set()),
        (None, {"unreleased", "tmp"}),
        ([], {"unreleased", "tmp"}),
        ([None, "tmp"], {"unreleased"}),
    ],
)
def test_an_atlas_adds_to_the_shared_exclusions_unless_it_drops_them(inlay, own, expected):
    write_project(exclude=["unreleased"], atlases=[{"name": "a", "exclude": own}, {"name": "b"}])
    assert warnings(inlay, "pack", "--exclude", "ui", "--exclude", "gem*") == []
    assert {name.split("/")[0] for name in packed("a")} == expected
    assert packed("b") == {"tmp/scrap"}


def test_layers_and_tags_add_up_from_every_level(inlay):
    names = ["kept", "top", "atlas", "flag", "first", "second"]
    frames = [[ase.cel(i, (i, 0), (1, 1), solid(1, 1).tobytes()) for i in range(6)] for _ in names]
    frames[0][:0] = [*map(ase.layer, names), ase.tags(*(ase.tag(name, i, i) for i, name in enumerate(names)))]
    Path("a.aseprite").write_bytes(ase.document((6, 1), frames))

    def without(name):
        return {"exclude-layers": name, "exclude-tags": name}

    def left_by(*rules):
        write_project(input="a.aseprite", **without("top"), atlases=[{"rules": rules, **without("atlas")}])
        inlay("pack", "--exclude-layers", "flag", "--exclude-tags", "flag")
        atlas = Atlas()
        return list(atlas.frames), [
            name for name, pixel in zip(names, atlas.rebuild("a_0")[0], strict=True) if pixel[3]
        ]

    first = {"match": "**", **without("first")}
    assert left_by(first, {"match": "a", **without("second")}) == (["a_0"], ["kept"])
    assert left_by(first, {"match": "a", **without([None, "second"])}) == (
        [f"a_{i}" for i in range(5)],
        names[:5],
    )


@pytest.mark.posix
@pytest.mark.parametrize(("saved", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_exclusion_matches_either_form_of_an_accent(inlay, saved, typed):
    save_all("more", {unicodedata.normalize(saved, "épée"): noise(3, 3)})
    assert warnings(inlay, "pack", "more", "--exclude", unicodedata.normalize(typed, "épé*")) == []
    assert packed() == {"rock"}


TYPOS = [
    ("exclude", "unrelased", "unreleased"),
    ("exclude", "ui/odl", "ui/old"),
    ("exclude", "gme.png", "gem.png"),
    ("exclude", "knight.aseprite#knihgt_1", "knight.aseprite#knight_1"),
    ("exclude-layers", "gude", "guide"),
    ("split-layers", "Hat", "hat"),
    ("layers", "bdoy", "body"),
    ("tags", "wlak", "walk"),
    ("exclude-tags", "jmp*", "jump"),
    ("split-tags", "walks", "walk"),
    ("split-slices", "hti", "hit"),
    ("replace", "^gme$=jewel", "gem"),
    ("normal-suffix", "_nmr", "_nrm"),
    ("emissive-suffix", "-nrm", "_nrm"),
    ("mask-suffix", "_nrml", "_nrm"),
]


@pytest.mark.parametrize(("option", "typo", "nearest"), TYPOS)
def test_a_typo_is_named_with_the_nearest_match_and_again_from_the_cache(inlay, option, typo, nearest):
    def assert_named(start, *flags):
        for is_cached in (False, True):
            data = inlay.json("pack", *flags)["data"]
            [message] = [
                each for each in data["messages"] if each["message"].startswith(f'{start} "{typo}" ')
            ]
            assert message["message"].endswith(f'the nearest is "{nearest}"')
            assert data["atlases"][0]["cached"] == is_cached
        return message

    write_project()
    assert_named(f"--{option}", f"--{option}", typo)
    write_project(**{option: typo})
    assert assert_named(option)["line"] == 4
    if option.endswith(("layers", "tags", "slices")):
        write_project(rules=[{"match": "knight", option: typo}])
        assert assert_named(option)["line"] == 5


def test_a_typo_that_leaves_no_sprite_is_named(inlay):
    result = inlay("pack", "art/knight.aseprite", "--layers", "bdoy", status=4)
    assert '--layers "bdoy" matches no layer; the nearest is "body"' in result.stderr


def test_exclusions_that_overlap_or_name_what_is_no_sprite_raise_no_alarm(inlay):
    patterns = ["ui", "u?", "ui", "ui/old/ok.png", "*.txt", "knight.aseprite", "knight.aseprite#knight_1"]
    write_project(exclude=patterns)
    assert warnings(inlay, "pack", "--exclude", "ui") == []


@pytest.mark.parametrize("words", [["pack"], ["check"], ["lint"], ["pack", "--atlas", "b"]], ids=" ".join)
def test_what_atlases_share_need_suit_only_one(inlay, words):
    shared = {"exclude": "tmp", "exclude-layers": "hat", "replace": "gem=jewel", "max-vertices": 8}
    rules = [{"match": "**", "split-tags": "walk"}]
    write_project(
        **shared, rules=rules, atlases=[{"name": "a", "shape": "polygon"}, {"name": "b", "input": "more"}]
    )
    flags = [] if "--atlas" in words else ["--exclude", "unreleased"]
    for _ in range(2):
        assert "warning" not in inlay(*words, *flags, status=None).stderr


def test_each_place_of_a_pattern_is_judged_by_itself_and_named_once(inlay):
    rules = [{"match": name, "exclude-layers": "hat"} for name in ("knight", "gem", "knight_1")]
    atlases = [
        {"name": "a", "exclude": "tmp", "rules": rules},
        {"name": "b", "input": "more", "exclude": "tmp"},
    ]
    write_project(exclude="rokc", atlases=atlases)
    found = sorted(message.split(";")[0] for message in warnings(inlay, "pack"))
    assert found == [
        'exclude "rokc" leaves nothing out',
        'exclude "tmp" leaves nothing out',
        *['exclude-layers "hat" matches no layer in the whole files that this rule matches'] * 2,
    ]


def test_a_partner_may_come_from_a_rule(inlay):
    write_project(
        **{"grid-margin": 1}, rules=[{"match": "gem", "grid": 2}, {"match": "ui/ok", "island-gap": 2}]
    )
    assert warnings(inlay, "pack") == ["island-gap does nothing without --islands"]


def test_options_that_the_cache_ignores_are_judged_afresh(inlay):
    write_project()
    assert warnings(inlay, "pack") == []
    assert warnings(inlay, "pack", "--depfile-target", "x") == [
        "--depfile-target does nothing without --depfile"
    ]


def test_a_colour_key_is_named_unless_some_picture_has_it(inlay):
    save("keyed/a.png", solid(2, 2, (255, 0, 0, 255)))
    save("keyed/b.png", solid(2, 2, (255, 0, 255, 255)))
    assert "--color-key does nothing" in inlay("pack", "keyed", "--color-key", "#ff00fe").stderr
    assert "--color-key" not in inlay("pack", "keyed", "--color-key", "#ff00ff").stderr


def test_many_are_counted(inlay):
    write_project(exclude=[f"nothing{i}" for i in range(25)])
    assert warnings(inlay, "pack")[20:] == ["5 more patterns and options do nothing"]

"""--keep-layout: sprites stay put, whatever happens to the art, the options or the lock."""

import json
import random
import subprocess
from pathlib import Path

import pytest
from art import noise, save, save_all, snapshot, solid
from atlas import Atlas

LOCK = Path("atlas.lock")


def keep(inlay, sprites, *flags, **spacing):
    """Packs `art`, and checks that the atlas is right."""
    for name, value in spacing.items():
        flags += (f"--{name}", value)
    said = inlay("pack", "--input", "art", "--keep-layout", *flags).stderr
    atlas = Atlas()
    atlas.assert_holds(sprites)
    atlas.assert_spacing(**spacing)
    return atlas, said


def places(atlas, names):
    return {name: atlas.block(name)[:3] for name in names}


def paint(sprites, name, pixels):
    sprites[name] = pixels
    save(f"art/{name}.png", pixels)


def remove(sprites, name):
    del sprites[name]
    Path(f"art/{name}.png").unlink()


def squares(names, side=10):
    return save_all("art", {name: noise(side, side, ord(name[0]) + ord(name[-1]) * 200) for name in names})


def test_the_first_run_is_a_plain_pack_and_the_second_changes_nothing(inlay):
    sprites = save_all("art", {f"s{i}": noise(3 + i * 7 % 20, 3 + i * 5 % 17, i % 25) for i in range(40)})
    inlay("pack", "art", "--rotate")
    plain = snapshot()
    keep(inlay, sprites, "--rotate")
    first = snapshot()
    assert first == plain | {"atlas.lock": LOCK.read_bytes()}
    assert keep(inlay, sprites, "--rotate")[1] == ""
    assert snapshot() == first


def test_a_lock_of_version_1_keeps_its_meaning(inlay):
    sprites = save_all("art", {"a2": solid(4, 6), 'a10 "é"': solid(5, 3)})
    LOCK.write_text(
        'inlay-lock 1\n"a2" 0 9 1 4 6 00000000 turned\n"a10 \\"é\\"" 0 0 2 5 3 00000000\n', "utf-8"
    )
    atlas, _ = keep(inlay, sprites, "--rotate")
    assert [atlas.block(name) for name in sprites] == [(0, 9, 1, 6, 4), (0, 0, 2, 5, 3)]
    assert [line for line in LOCK.read_text("utf-8").splitlines() if line[0] != "#"] == [
        "inlay-lock 1",
        '"a2" 0 9 1 4 6 1397e2ea turned',
        '"a10 \\"é\\"" 0 0 2 5 3 f85205c8',
    ]


def test_new_sprites_fill_holes_then_grow_the_page_then_open_another(inlay):
    sprites = squares("abcd")
    before, _ = keep(inlay, sprites, "--max-size", "22x34")
    remove(sprites, "b")
    paint(sprites, "e", noise(9, 10))
    atlas, _ = keep(inlay, sprites, "--max-size", "22x34")
    assert atlas.block("e")[:3] == before.block("b")[:3] and atlas.sizes == [(22, 22)]
    sprites |= squares("fg")
    assert keep(inlay, sprites, "--max-size", "22x34")[0].sizes == [(22, 34)]
    sprites |= squares("h")
    atlas, _ = keep(inlay, sprites, "--max-size", "22x34")
    assert atlas.sizes == [(22, 34), (10, 10)]
    assert places(atlas, "acd") == places(before, "acd")


def test_a_repainted_sprite_stays_while_it_fits(inlay):
    sprites = squares("abcd")
    before, _ = keep(inlay, sprites, "--layout", "rows", "--row-width", 22)
    for w, h, stays in [(10, 10, True), (4, 7, True), (10, 9, True), (11, 10, False)]:
        paint(sprites, "a", noise(w, h, 5))
        atlas, said = keep(inlay, sprites)
        assert (places(atlas, "a") == places(before, "a")) == stays
        assert places(atlas, "bcd") == places(before, "bcd") and "warning" not in said


@pytest.mark.parametrize("repainted", "ab")
def test_of_two_merged_sprites_the_repainted_one_leaves(inlay, repainted):
    sprites = save_all("art", dict.fromkeys("ab", noise(8, 8)))
    keep(inlay, sprites)
    paint(sprites, repainted, noise(8, 8, 1))
    before, _ = keep(inlay, sprites)
    assert before.block("b" if repainted == "a" else "a")[:3] == (0, 0, 0)
    for name in "abc":
        paint(sprites, name, noise(8, 8))
    atlas, _ = keep(inlay, sprites)
    assert places(atlas, "ab") == places(before, "ab")
    assert atlas.block("c") in [atlas.block("a"), atlas.block("b")]


def test_an_emptied_page_keeps_its_number(inlay):
    sprites = squares("abc")
    before, _ = keep(inlay, sprites, "--max-size", 10)
    remove(sprites, next(name for name in sprites if before.page_of[name] == 0))
    atlas, _ = keep(inlay, sprites, "--max-size", 10)
    assert atlas.sizes == [(1, 1), (10, 10), (10, 10)] and places(atlas, sprites) == places(before, sprites)
    for entry in inlay.json("formats")["data"]["formats"]:
        if entry["pages"]:
            output = f"{entry['name']}/atlas"
            Path(entry["name"]).mkdir()
            Path(f"{output}.lock").write_bytes(LOCK.read_bytes())
            inlay("pack", "art", "-o", output, "--keep-layout", "--max-size", 10, "--format", entry["name"])
    sprites |= squares("d")
    assert keep(inlay, sprites, "--max-size", 10)[0].page_of["d"] == 0


def test_a_new_frame_joins_its_animation(inlay):
    sprites = squares(["run_1", "run_2", "run_3", "walk_1", "walk_2", "walk_3"])
    keep(inlay, sprites, "--max-size", 22)
    paint(sprites, "walk_4", sprites["run_1"])
    atlas, said = keep(inlay, sprites, "--max-size", 22)
    assert atlas.page_of["walk_4"] == atlas.page_of["walk_1"] != atlas.page_of["run_1"] and not said
    sprites |= squares(["walk_5"])
    assert "--repack" in keep(inlay, sprites, "--max-size", 22)[1]


def test_new_sprites_of_one_size_fill_the_holes_of_every_page(inlay):
    sprites = squares("abcdefghijkl")
    before, _ = keep(inlay, sprites, "--max-size", 22)
    gone = [name for page in range(3) for name in [n for n in sprites if before.page_of[n] == page][:2]]
    for name in gone:
        remove(sprites, name)
    sprites |= squares("uvwxyz")
    atlas, _ = keep(inlay, sprites, "--max-size", 22)
    assert atlas.sizes == before.sizes
    assert sorted(atlas.page_of[name] for name in "uvwxyz") == [0, 0, 1, 1, 2, 2]


def test_a_group_that_outgrows_its_page_moves_whole(inlay):
    Path("inlay.json").write_text(json.dumps({"rules": [{"match": "g*", "group": "g"}]}))
    sprites = squares(["a", "b", "ga", "gb"])
    before, _ = keep(inlay, sprites, "--max-size", 22)
    sprites |= squares(["gc"])
    atlas, said = keep(inlay, sprites, "--max-size", 22)
    assert [atlas.page_of[name] for name in ["ga", "gb", "gc"]] == [1, 1, 1]
    assert places(atlas, "ab") == places(before, "ab") and "2 untouched sprites had to move" in said


def test_a_worn_layout_is_pointed_out_and_repacked(inlay):
    sprites = squares("abcdefghi")
    keep(inlay, sprites, "--layout", "rows", "--row-width", 34)
    for name in "bcdefgh":
        remove(sprites, name)
    assert "about 77% less area. --repack" in keep(inlay, sprites)[1]
    before = snapshot()
    paint(sprites, "wide", noise(34, 12))
    assert (
        "--repack" in inlay("pack", "art", "--keep-layout", "--size", 34, "--max-pages", 1, status=4).stderr
    )
    assert LOCK.read_bytes() == before["atlas.lock"]
    assert keep(inlay, sprites, "--repack")[0].area == 34 * 24
    assert keep(inlay, sprites)[1] == ""


@pytest.mark.parametrize("style", ["--no-diff3", "--diff3"])
def test_after_a_merge(inlay, style):
    sprites = squares("abcd")
    before, _ = keep(inlay, sprites)
    base = Path("base")
    base.write_bytes(LOCK.read_bytes())
    for name in "xy":
        LOCK.write_bytes(base.read_bytes())
        keep(inlay, sprites | squares(name))
        Path(f"art/{name}.png").unlink()
        LOCK.rename(name)
    merged = subprocess.run(["git", "merge-file", "-p", style, "x", "base", "y"], capture_output=True).stdout
    assert b"<<<<<<<" in merged
    LOCK.write_bytes(merged)
    atlas, said = keep(inlay, sprites | squares("xy"))
    assert places(atlas, "abcd") == places(before, "abcd")
    assert '1 untouched sprite had to move, starting with "y"' in said and "cannot be read" not in said
    assert b"<<<<<<<" not in LOCK.read_bytes()


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", " \r")]
)
def test_however_the_lock_was_saved(inlay, encoding, line_end):
    sprites = squares(["a", "é", "z"])
    keep(inlay, sprites, "--layout", "rows", "--row-width", 10)
    text = LOCK.read_bytes()
    LOCK.write_bytes(text.decode().replace("\n", line_end).replace(" 0 ", "\t0  ").encode(encoding))
    assert "warning" not in keep(inlay, sprites)[1]
    assert LOCK.read_bytes() == text


def test_a_later_version_is_left_whole(inlay):
    squares("a")
    LOCK.write_text("inlay-lock 3\nnew words\n")
    assert "version 3" in inlay("pack", "art", "--keep-layout", status=4).stderr
    assert LOCK.read_text() == "inlay-lock 3\nnew words\n"


def test_a_damaged_lock_never_gives_a_wrong_atlas(inlay):
    sprites = save_all("art", {f"s{i}x": noise(4 + i % 5, 3 + i % 7, i % 9) for i in range(20)})
    keep(inlay, sprites, "--max-size", 40, "--rotate")
    whole = LOCK.read_bytes()
    chance = random.Random(0)
    for _ in range(25):
        text = bytearray(whole[: chance.randint(len(whole) // 2, 2 * len(whole))])
        for _ in range(chance.randint(1, 60)):
            text[chance.randrange(20, len(text))] = chance.choice(b'0123456789 0123456789"\n-')
        LOCK.write_bytes(text)
        assert max(max(keep(inlay, sprites, "--max-size", 40, "--rotate")[0].sizes)) <= 40


def test_a_tile_grid_keeps_its_columns(inlay):
    sprites = squares("abcd")
    before, _ = keep(inlay, sprites, "--format", "tiled,json-hash")
    remove(sprites, "b")
    sprites |= squares("0efghijk")
    atlas, _ = keep(inlay, sprites, "--format", "tiled,json-hash")
    assert places(atlas, "acd") == places(before, "acd")
    assert 'columns="2"' in Path("atlas.tsx").read_text()


@pytest.mark.parametrize("seed", range(12))
def test_no_untouched_sprite_moves(inlay, seed):
    chance = random.Random(seed)
    layout = ["dense", "shelf", "rows", "grid"][seed % 4]
    flags = ["--layout", layout, "--max-size", chance.choice([64, 128, 4096])]
    flags += [flag for flag in ["--rotate", "--pot", "--square", "--no-dedupe"] if chance.random() < 0.3]
    spacing = {name: chance.choice([0, 0, 1, 3]) for name in ["padding", "border", "extrude"]}
    sprites = save_all("art", {"cell": noise(20, 20)})
    earlier = {}
    for _ in range(8):
        for name in chance.sample([f"{stem}{i}" for stem in ["run_", "a", "b-"] for i in range(12)], 7):
            earlier.pop(name, None)
            if name in sprites and chance.random() < 0.5:
                remove(sprites, name)
            else:
                paint(
                    sprites,
                    name,
                    noise(chance.choice([3, 9, 20]), chance.choice([4, 17]), chance.randrange(3)),
                )
        atlas, _ = keep(inlay, sprites, *flags, **spacing)
        assert places(atlas, earlier) == earlier
        earlier = places(atlas, sprites)
    keep(inlay, sprites, "--max-size", 50, padding=4, border=2, extrude=2)


def test_a_new_twin_shares_pixels_only_on_its_groups_page(inlay):
    sprites = squares("ab", 20)
    rules = [{"match": ["a", "near", "far"], "group": "one"}, {"match": "b", "group": "two"}]
    Path("inlay.json").write_text(json.dumps({"max-size": 20, "rules": rules}))
    first, _ = keep(inlay, sprites)
    assert first.page_of["a"] != first.page_of["b"]
    paint(sprites, "near", sprites["a"])
    paint(sprites, "far", sprites["b"])
    atlas, _ = keep(inlay, sprites, "--max-size", 42)
    assert places(atlas, "ab") == places(first, "ab")
    assert atlas.block("near") == atlas.block("a") and atlas.page_of["far"] == atlas.page_of["a"]


@pytest.mark.parametrize("seed", range(6))
def test_repack_is_never_larger(inlay, seed):
    """The lock's layout is a perfect one, which a quick search is unlikely to find."""
    choose, parts = random.Random(seed), [(0, 0, 200, 150)]
    while len(parts) < 24:
        parts.sort(key=lambda part: part[2] * part[3])
        x, y, w, h = parts.pop()
        cut = choose.randint(max(w, h) // 4, max(w, h) * 3 // 4)
        parts += (
            [(x, y, cut, h), (x + cut, y, w - cut, h)]
            if w > h
            else [(x, y, w, cut), (x, y + cut, w, h - cut)]
        )
    sprites = save_all("art", {f"s{i}x": noise(w, h, i) for i, (_, _, w, h) in enumerate(parts)})
    lines = [f'"s{i}x" {seed % 2} {x} {y} {w} {h} 00000000' for i, (x, y, w, h) in enumerate(parts)]
    LOCK.write_text("\n".join(["inlay-lock 1", *lines]))
    atlas, said = keep(inlay, sprites, "--repack", "--effort", "fast", padding=0)
    assert atlas.sizes == [(200, 150)] and "would be larger" in said

"""The unity format: a .meta file for each page, merged with the one that is there."""

import json
import re
from pathlib import Path

import art
import numpy as np
import pytest
from engines import scene
from text_atlases import load_meta, read_all

META = Path("atlas.png.meta")

# In the layout of Unity's editor, which folds long names and escapes other scripts.
SAVED_BY_UNITY = """\
fileFormatVersion: 2
guid: 5f1c0a7e9b3d4c21a8e6f0b2d4c6e8a1
TextureImporter:
  internalIDToNameTable:
  - first:
      213: 21300000
    second: gone
  serializedVersion: 13
  textureSettings:
    filterMode: 0
  spriteMode: 1
  spritePixelsToUnits: 16
  textureType: 0
  platformSettings:
  - serializedVersion: 3
    buildTarget: DefaultTexturePlatform
    maxTextureSize: 32
  spriteSheet:
    serializedVersion: 2
    sprites:
    - serializedVersion: 2
      name: gone
      internalID: 21300000
    - serializedVersion: 2
      name: a long
        name
      bones:
      - name: gone
      spriteID: aa305410000000000800000000000000
      internalID: -11
    - serializedVersion: 2
      name: "\\u52C7\\xE9 \\"q\\" \\U0001F600"
      internalID: 12
    - serializedVersion: 2
      name: '#it''s'
      internalID: 13
    outline: []
    secondaryTextures:
    - name: _NormalMap
    nameFileIdTable:
      gone: 21300000
  userData: mine
"""
KNOWN_IDS = {"a long name": -11, '勇é "q" 😀': 12, "#it's": 13}


def pack(inlay, names, status=0):
    paths = [art.save(f"in/{name}.png", art.noise(20, 9, seed)) for seed, name in enumerate(names)]
    return inlay("pack", *paths, "--format", "unity", status=status)


def ids():
    return {name: (r.fields["internalID"], r.fields["spriteID"]) for name, r in read_all("unity").items()}


def test_pivots_put_trimmed_sprites_in_place(inlay):
    assert "cannot express rotation" in scene.pack(".", "unity", "--rotate").stderr
    regions = read_all("unity")
    centers = {name: (p.shape[1] / 2, p.shape[0] / 2) for name, p in scene.SPRITES.items()}
    for name, pivot in (centers | scene.PIVOTS).items():
        corner = np.subtract(pivot, regions[name].pivot)
        assert corner == pytest.approx(corner.round(), abs=1e-5)
        source = scene.SPRITES[name]
        rebuilt = art.on_canvas(regions[name].pixels, *source.shape[1::-1], *corner.round().astype(int))
        assert np.array_equal(rebuilt, source), name
    assert regions["ui/panel"].fields["border"] == {"x": 3, "y": 4, "z": 5, "w": 2}
    assert load_meta("atlas.png.meta")["guid"] != load_meta("atlas-1.png.meta")["guid"]


def test_outlines_become_physics_shapes(inlay):
    pixels = art.on_canvas(art.solid(10, 4), 20, 20, 2, 3)
    pixels[10, 2] = (0, 0, 0, 1)
    art.save("in/a.png", pixels)
    inlay("pack", "in", "--format", "unity", "--outline", 4)
    (path,) = read_all("unity")["a"].fields["physicsShape"]
    assert {(at["x"], at["y"]) for at in path} == {(-5, 4), (5, 4), (5, 0), (-5, 0)}


@pytest.mark.parametrize("keep_file", [True, False])
def test_ids_stay_tied_to_names(inlay, keep_file):
    pack(inlay, ["b", "c", "d"])
    before, guid = ids(), load_meta(META)["guid"]
    if not keep_file:
        META.unlink()
    pack(inlay, ["a", "d", "b"])
    after = ids()
    assert (after["b"], after["d"], load_meta(META)["guid"]) == (before["b"], before["d"], guid)
    assert after["a"] not in before.values()


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_ids_and_settings_from_unity_are_kept(inlay, encoding, newline):
    META.write_text(SAVED_BY_UNITY, encoding=encoding, newline=newline)
    old = load_meta(META)
    assert "Max Size of 32" in pack(inlay, [*KNOWN_IDS, "new"]).stderr
    found = ids()
    assert {name: found[name][0] for name in found if name != "new"} == KNOWN_IDS
    assert found["a long name"][1] == "aa305410000000000800000000000000"
    new = load_meta(META)
    for importer in (old["TextureImporter"], new["TextureImporter"]):
        del importer["internalIDToNameTable"], importer["spriteMode"], importer["textureType"]
        del importer["spriteSheet"]["sprites"], importer["spriteSheet"]["nameFileIdTable"]
    assert new == old
    first = META.read_bytes()
    pack(inlay, [*KNOWN_IDS, "new"])
    assert META.read_bytes() == first


SET_IN_UNITY = {
    "pivot: {x: 0.5, y: 0.5}": "pivot: {x: 0.25, y: 0.33333334}",
    "border: {x: 0, y: 0, z: 0, w: 0}": """border: {x: 1, y: 2, z: 3, w: 4}
      outline: []
      physicsShape:
      - - {x: -1, y: 2}
        - {x: 3, y: 2}
        - {x: 3, y: -1.5}
      bones:
      - name: hip
        position: {x: 4, y: 5, z: 0}""",
}


def pack_with(inlay, **rule):
    project = {"input": "in", "format": "unity", "rules": [{"match": "a", **rule}] if rule else []}
    Path("inlay.json").write_text(json.dumps(project))
    inlay("pack")
    inlay("check")
    return read_all("unity")["a"].fields


@pytest.mark.parametrize("has_hashes", [True, False])
def test_what_was_set_in_the_sprite_editor_is_kept(inlay, has_hashes):
    art.save("in/a.png", art.noise(12, 12))
    pack_with(inlay)
    text = META.read_text() if has_hashes else re.sub("userData: .*", "userData: mine", META.read_text())
    for ours, theirs in SET_IN_UNITY.items():
        assert ours in text
        text = text.replace(ours, theirs)
    META.write_text(text)
    before = read_all("unity")["a"].fields
    art.save("in/0.png", art.noise(30, 30))
    after = pack_with(inlay)
    kept = ["pivot", "border", "physicsShape", "bones"]
    assert after["rect"] != before["rect"] and all(after[key] == before[key] for key in kept)
    after = pack_with(inlay, pivot="bottom")
    assert after["pivot"] == {"x": 0.5, "y": 0} and all(after[key] == before[key] for key in kept[1:])


def test_what_inlay_set_goes_with_its_cause(inlay):
    art.save("in/a.png", art.on_canvas(art.noise(9, 9), 20, 20, 1, 2))
    plain = pack_with(inlay)
    assert pack_with(inlay, pivot="bottom", outline=4)["physicsShape"]
    assert pack_with(inlay, slice=2)["border"] == dict.fromkeys("xyzw", 2)
    assert pack_with(inlay) == plain
    # As Unity spells the numbers when it saves.
    META.write_text(re.sub(r"-?\d\.\d{8}", lambda found: str(np.float32(found[0])), META.read_text()))
    art.save("in/a.png", art.on_canvas(art.noise(9, 9), 20, 20, 10, 1))
    assert pack_with(inlay)["pivot"] == {"x": 0, "y": 0}


def test_a_file_with_only_a_guid_keeps_it(inlay):
    META.write_text("fileFormatVersion: 2\nguid: abc\n")
    pack(inlay, ["a"])
    assert load_meta(META)["guid"] == "abc" and list(ids()) == ["a"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("notes", "not a Unity"), (SAVED_BY_UNITY + "<<<<<<< HEAD\n", "merge conflict")],
    ids=[1, 2],
)
def test_a_damaged_file_is_left_alone(inlay, text, cause):
    META.write_text(text)
    stderr = pack(inlay, ["a"], status=4).stderr
    assert META.name in stderr and cause in stderr
    assert META.read_text() == text and not Path("atlas.png").exists()


def test_the_file_goes_with_its_page(inlay):
    art.save_all("in", {name: art.noise(9, 9, ord(name)) for name in "abc"})

    def files_after(*flags):
        inlay("pack", "in", *flags)
        return sorted(path.name for path in Path().glob("*.meta"))

    assert files_after("--format", "unity") == [META.name]
    assert files_after("--format", "unity", "--max-size", 9) == [
        "atlas-1.png.meta",
        "atlas-2.png.meta",
        META.name,
    ]
    left = files_after("--format", "unity", "--max-size", "20x9", "--repack")
    assert left == ["atlas-1.png.meta", META.name]
    assert files_after("--format", "json-hash") == left


def test_the_filter_and_mip_levels_are_set_only_when_asked_for(inlay):
    def settings(*flags):
        inlay("pack", "in", "--format", "unity", *flags)
        importer = load_meta(META)["TextureImporter"]
        return importer["textureSettings"]["filterMode"], importer["mipmaps"]["enableMipMap"]

    art.save("in/a.png", art.noise(4, 4))
    assert settings() == (1, 0)
    assert settings("--filter", "nearest", "--mipmaps") == settings() == (0, 1)
    assert settings("--filter", "linear") == (1, 1)


def pack_companions(inlay, *flags):
    art.save_all(
        "in",
        {name + suffix: art.noise(20, 20, i) for i, name in enumerate("ab") for suffix in ("", "_n", "_m")},
    )
    inlay("pack", "in", "--format", "unity", "--normal-suffix", "_n", "--mask-suffix", "_m", *flags)


def maps_of(path):
    maps = load_meta(path)["TextureImporter"]["spriteSheet"]["secondaryTextures"]
    return [(each["name"], each.get("texture", {}).get("guid")) for each in maps]


def test_companion_pages_are_linear_textures_that_their_page_names(inlay):
    pack_companions(inlay, "--max-size", 20)
    for page in ("", "-1"):
        normal, mask = (load_meta(f"atlas{suffix}{page}.png.meta") for suffix in ("_n", "_m"))
        assert maps_of(f"atlas{page}.png.meta") == [
            ("_NormalMap", normal["guid"]),
            ("_MaskTex", mask["guid"]),
        ]
        for importer, kind in ((normal["TextureImporter"], 1), (mask["TextureImporter"], 0)):
            assert (importer["textureType"], importer["spriteMode"]) == (kind, 0)
            assert importer["mipmaps"]["sRGBTexture"] == importer["alphaIsTransparency"] == 0
    assert len({load_meta(path)["guid"] for path in Path().glob("*.meta")}) == 6
    maps = maps_of(META)
    pack_companions(inlay, "-o", "atlas-{n}", "--repack")
    assert sorted(path.name for path in Path().glob("*.meta")) == [
        "atlas-0.png.meta",
        "atlas_m-0.png.meta",
        "atlas_n-0.png.meta",
    ]
    assert maps_of("atlas-0.png.meta") == maps


def test_a_companion_keeps_what_unity_saved_and_a_page_its_other_maps(inlay):
    pack_companions(inlay)
    META.write_text(
        SAVED_BY_UNITY.replace("    - name: _NormalMap\n", "    - name: _Own\n    - name: _NormalMap\n")
    )
    theirs = SAVED_BY_UNITY.replace("guid: 5f", "guid: aa")
    Path("atlas_n.png.meta").write_text(theirs)
    for _ in range(2):
        pack_companions(inlay)
        assert Path("atlas_n.png.meta").read_text() == theirs
        normal, _, own = maps_of(META)
        assert (normal, own) == (("_NormalMap", load_meta("atlas_n.png.meta")["guid"]), ("_Own", None))

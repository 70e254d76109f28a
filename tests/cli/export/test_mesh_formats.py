"""Meshes in the formats whose engines are not at hand to draw them."""

import json
import plistlib
import struct
from pathlib import Path

import numpy as np
import pytest
from art import hoop, noise, on_canvas, save_all
from atlas import Atlas
from godot_resources import read
from text_atlases import load_meta, read_all

KEYS = ("vertices", "verticesUV", "triangles")
EXPORTER = """return { trim = true, extension = ".txt", %s write = function(atlas)
  local mesh, words = atlas.frames[2].mesh, {}
  for _, triangle in ipairs(mesh.triangles) do
    for _, i in ipairs(triangle) do
      local at = mesh.vertices[i]
      words[#words + 1] = table.concat({at.x, at.y, at.u, at.v}, ",")
    end
  end
  return ("[%%s, %%s, [%%s]]"):format(atlas.frames[1].mesh == nil, mesh.diced, table.concat(words, ","))
end }"""


@pytest.fixture(params=["dice", "polygon"])
def pack(request, inlay):
    """Packs in a format and as JSON, and gives the frames of that."""
    wedge = noise(90, 70) * np.tri(70, 90, dtype=np.uint8)[..., None]
    sprites = {"block": noise(9, 7), "run_1": on_canvas(wedge, 100, 84, 6, 9), "run_2": hoop(70, 60)}
    save_all("art", sprites)

    def run(data_format, **settings):
        flags = ["--shape", request.param, "--pivot", "20px,30px", "--format", f"json-hash,{data_format}"]
        result = inlay("pack", "art", *flags, **settings)
        return result if result.returncode else Atlas()

    run.shape = request.param
    return run


def test_cocos2d_has_lists_of_integers(pack):
    atlas = pack("cocos2d")
    frames = plistlib.loads(Path("atlas.plist").read_bytes())["frames"]
    assert "triangles" not in frames["block"]
    for key in KEYS:
        wanted = np.ravel(atlas.frames["run_1"][key]).tolist()
        assert list(map(int, frames["run_1"][key].split(" "))) == wanted


def test_godot4_has_mesh_textures(pack):
    atlas = pack("godot")
    frame = atlas.frames["run_1"]
    alone, animated = read("atlas.sprites/run_1.tres"), read("atlas.tres")
    assert (alone["type"], read("atlas.sprites/block.tres")["type"]) == ("MeshTexture", "AtlasTexture")
    first_frame = animated["parts"][animated["animations"][0]["frames"][0]["texture"]]
    for texture, resource in ((alone, alone), (first_frame, animated)):
        (surface,) = resource["parts"][texture["mesh"]]["_surfaces"]
        places, uvs = (
            list(struct.iter_unpack("<2f", bytes(surface[key]))) for key in ("vertex_data", "attribute_data")
        )
        from_pivot = np.array(places) - np.array(texture["image_size"]) / 2
        assert np.array_equal(from_pivot + np.array([20, 30]), frame["vertices"])
        assert np.allclose(np.array(uvs) * atlas.sizes[0], frame["verticesUV"], atol=1e-3)
        assert list(map(list, struct.iter_unpack("<3H", bytes(surface["index_data"])))) == frame["triangles"]
        assert (surface["vertex_count"], surface["index_count"]) == (len(places), 3 * len(frame["triangles"]))


def test_an_exporter_gets_meshes_if_it_declares_them(pack):
    Path("own.lua").write_text(EXPORTER % "")
    assert "frame.mesh" in pack("own.lua", status=2).stderr
    Path("own.lua").write_text(EXPORTER % "polygons = true, dice = true,")
    frame = pack("own.lua").frames["run_1"]
    corners = np.c_[frame["vertices"], frame["verticesUV"]][frame["triangles"]].ravel().tolist()
    assert json.loads(Path("atlas.txt").read_text()) == [True, pack.shape == "dice", corners]


@pytest.mark.parametrize("pack", ["dice"], indirect=True)
def test_unity_takes_no_dice(pack):
    assert "unity cannot express" in pack("unity", status=2).stderr


@pytest.mark.parametrize("pack", ["polygon"], indirect=True)
def test_unity_has_tight_custom_outlines(pack):
    """An outline is measured from the centre of its rectangle, y up. A mesh type that was set gives way."""
    pack("unity")
    meta = Path("atlas.png.meta")
    meta.write_text(meta.read_text().replace("spriteMeshType: 1", "spriteMeshType: 0"))
    atlas = pack("unity")
    assert load_meta(meta)["TextureImporter"]["spriteMeshType"] == 1
    regions = read_all("unity")
    assert set(regions) == set(atlas.frames)
    for name, region in regions.items():
        x, y, w, h = (region.fields["rect"][key] for key in ("x", "y", "width", "height"))
        (path,) = region.fields["outline"]
        on_page = [[x + w / 2 + at["x"], atlas.sizes[0][1] - (y + h / 2 + at["y"])] for at in path]
        _, x, y, w, h = atlas.block(name)
        wanted = atlas.frames[name].get("verticesUV", [[x, y], [x + w, y], [x + w, y + h], [x, y + h]])
        start = on_page.index(wanted[0])
        assert on_page[start:] + on_page[:start] == wanted

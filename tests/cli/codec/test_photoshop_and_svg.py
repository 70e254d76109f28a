"""Photoshop files against ImageMagick and their own merged pictures; SVG against rsvg-convert."""

import gzip
import io
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from art import BLUE, RED, load, noise, on_canvas, save, solid
from atlas import Atlas
from magick import magick_frames, needs_magick

needs_rsvg = pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="librsvg is not installed")

VERSION_INFO = b"8BIM\x04\x21"
REFUSED = {"32bit5x5": "32 bits", "4x4_8bit_lab": "Lab"}


def picture(inlay, path):
    inlay("pack", path, "--effort", "fast")
    (name,) = (atlas := Atlas()).frames
    return atlas.rebuild(name)


def output_of(*words):
    return load(io.BytesIO(subprocess.run(words, capture_output=True, check=True).stdout))


def difference(a, b):
    """The largest, once colours are multiplied by alpha."""
    a, b = (np.dstack([p[..., :3] * (p[..., 3:] / 255), p[..., 3]]) for p in (a, b))
    assert a.shape == b.shape
    return np.abs(a - b).max()


@needs_magick
def test_merged_pictures_match_imagemagick(inlay, test_data):
    paths = list(test_data.glob("corpus/formats/psd/*.ps?"))
    assert len(paths) > 25
    for path in paths:
        if path.stem in REFUSED:
            assert REFUSED[path.stem] in inlay("pack", path, status=4).stderr
        else:  # ImageMagick fails on the indexed one, and Pillow leaves the paper in
            theirs = load(path) if "index" in path.stem else magick_frames(f"{path}[0]")[0]
            assert difference(picture(inlay, path), theirs) <= 1, path


def test_layers_add_up_to_what_photoshop_merged(inlay, test_data):
    compared = 0
    for path in test_data.glob("corpus/formats/psd/*.ps?"):
        content = bytearray(path.read_bytes())
        if VERSION_INFO in content and path.stem not in REFUSED:
            content[content.index(VERSION_INFO) + 16] = 0  # as if saved without the merged picture
            Path("layers.psd").write_bytes(content)
            assert difference(picture(inlay, "layers.psd"), picture(inlay, path)) < 3, path
            compared += 1
    assert compared > 20


def test_photoshop_groups_and_hidden_layers(inlay, test_data):
    path = test_data / "corpus/formats/psd/hidden-groups.psd"
    for flags, names in (
        (["/*"], ["Background", "Group 2"]),
        (["*", "--hidden-layers"], ["Background", "Group 1/Shape 1", "Group 2/Shape 2"]),
    ):
        inlay("pack", path, "--split-layers", *flags)
        assert list(Atlas().frames) == [f"hidden-groups/{name}" for name in names]


def write_layers(*flags):
    back, arm = noise(9, 7) | np.uint8([0, 0, 0, 255]), noise(3, 2)
    layers = [
        "-label",
        "back",
        save("back.png", back),
        "(",
        "-label",
        "arm",
        save("arm.png", arm),
        "-repage",
        "+4+1",
        ")",
    ]
    subprocess.run(["convert", "back.png", *layers, "-type", "TrueColorAlpha", *flags, "a.psd"], check=True)
    return {"a/back": back, "a/arm": on_canvas(arm, 9, 7, 4, 1)}


@needs_magick
@pytest.mark.parametrize(
    "flags", [["-compress", "none"], ["-compress", "rle"], ["-compress", "zip"], ["-depth", "16"]]
)
def test_each_layer_is_a_sprite_in_its_place(inlay, flags):
    layers = write_layers(*flags)
    inlay("pack", "a.psd", "--split-layers", "*")
    Atlas().assert_holds(layers)


@needs_magick
def test_a_layer_that_cannot_be_drawn_is_named(inlay):
    layers = write_layers()
    before, _, after = Path("a.psd").read_bytes().rpartition(b"8BIMnorm")
    Path("a.psd").write_bytes(before + b"8BIMdiss" + after)
    message = inlay("pack", "a.psd", "--split-layers", "*", status=4).stderr
    assert '"arm"' in message and "blend mode" in message
    inlay("pack", "a.psd", "--exclude-layers", "arm")
    Atlas().assert_holds({"a": layers["a/back"]})


@needs_magick
def test_a_photoshop_file_that_is_cut_short_is_refused(inlay):
    write_layers()
    whole = Path("a.psd").read_bytes()
    for size in range(5, len(whole) - 100, 97):
        Path("a.psd").write_bytes(whole[:size])
        assert "cut short" in inlay("pack", "a.psd", status=4).stderr


def svg(size, body='<rect x="1" y="2" width="3" height="4" fill="red"/>'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude"'
    return f"<svg {spaces} {size}>{body}</svg>"


@pytest.mark.svg
@needs_rsvg
@pytest.mark.parametrize(
    ("content", "size"),
    [
        (svg('width="8" height="7"').encode(), (8, 7)),
        (svg('width="0.125in" height="6pt"').encode("utf-8-sig"), (12, 8)),
        (svg('width="100%" viewBox="0 0 8 7"').encode("utf-16"), (8, 7)),
        (gzip.compress(svg('viewBox="0 0 8 7"').encode()), (8, 7)),
        (f'<?xml version="1.0"?>\r\n<!-- <image href="a.png"/> -->{svg("")}'.encode(), (4, 6)),
    ],
    ids=["plain", "units", "utf-16", "gzip", "no size"],
)
def test_svg_however_it_was_saved(inlay, content, size):
    Path("a.svg").write_bytes(content)
    assert np.array_equal(picture(inlay, "a.svg"), on_canvas(solid(3, 4), *size, 1, 2))


@pytest.mark.svg
@needs_rsvg
def test_svgs_match_rsvg_convert(inlay, test_data):
    paths = list(test_data.glob("corpus/formats/svg/pixijs/*.svg"))
    assert paths
    for path in paths:
        ours, theirs = picture(inlay, path), output_of("rsvg-convert", path)
        # The npm package has another renderer, which shades edges a little otherwise.
        assert difference(ours, theirs) <= (40 if inlay.is_npm else 0), path


@pytest.mark.svg
@needs_rsvg
def test_svg_reads_nothing_beside_it(inlay):
    size = 'width="2" height="2"'
    save("red.png", solid(2, 2, RED))
    Path("a.svg").write_text(svg(size, f'<image {size} href="red.png"/>'))
    assert '"red.png"' in inlay("pack", "a.svg", status=4).stderr
    for text in [
        svg(size, '<style>@import "red.css";</style>'),
        svg(size, '<style type="text/css"><![CDATA[ @import url(red.css); ]]></style>'),
        f'<?xml-stylesheet type="text/css" href="red.css"?>{svg(size)}',
    ]:
        Path("a.svg").write_text(text)
        assert '"red.css"' in inlay("pack", "a.svg", status=4).stderr
    Path("red.xml").write_text(svg(size, f'<rect {size} fill="red"/>'))
    include = f'<xi:include href="{Path("red.xml").absolute().as_uri()}"><xi:fallback/></xi:include>'
    style = "<style>@import url(data:text/css,);</style>"
    Path("a.svg").write_text(svg(size, f'{style}<rect {size} fill="blue"/>{include}'))
    assert (picture(inlay, "a.svg") == BLUE).all()


@pytest.mark.svg
@needs_rsvg
@pytest.mark.parametrize(
    ("text", "words"), [(svg("")[:-3], "damaged"), (svg('width="1e9" height="1"'), "limit")]
)
def test_svg_refusals(inlay, text, words):
    Path("a.svg").write_text(text)
    assert words in inlay("pack", "a.svg", status=4).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it hides the library from the Linux loader")
@pytest.mark.svg
def test_without_librsvg_the_package_is_named(inlay):
    if inlay.is_npm:
        pytest.skip("the npm package carries its renderer")
    Path("a.svg").write_text(svg(""))
    Path("librsvg-2.so.2").touch()
    assert "librsvg2-2" in inlay("pack", "a.svg", status=5, env={"LD_LIBRARY_PATH": str(Path.cwd())}).stderr


def add_to_top_layer(key, content):
    """Puts a block after the name of the layer "arm", and mends the lengths around it."""
    file = bytearray(Path("a.psd").read_bytes())
    block = b"8BIM" + key + len(content).to_bytes(4) + content
    section = 26
    for _skipped in ("colours", "resources"):
        section += 4 + int.from_bytes(file[section : section + 4])
    for at in (section, section + 4, file.rindex(b"8BIMnorm") + 12):
        file[at : at + 4] = (int.from_bytes(file[at : at + 4]) + len(block)).to_bytes(4)
    Path("a.psd").write_bytes(file.replace(b"\3arm", b"\3arm" + block))


@needs_magick
@pytest.mark.parametrize(
    ("key", "content", "obstacle"),
    [
        (b"lfx2", b"masterFXSwitchbool\1enabbool\1", "layer effects"),
        (b"lfx2", b"masterFXSwitchbool\0enabbool\1", None),
        (b"knko", b"\1\0\0\0", "a knockout"),
        (b"levl", bytes(4), "an adjustment"),
        (b"vmsk", bytes(8), "a vector mask"),
    ],
)
def test_features_that_are_not_drawn_are_refused_unless_switched_off(inlay, key, content, obstacle):
    write_layers()
    add_to_top_layer(key, content)
    said = inlay("pack", "a.psd", "--split-layers", "*", status=4 if obstacle else 0).stderr
    assert obstacle is None or ('"arm"' in said and obstacle in said)


@needs_magick
def test_linear_burn_adds_and_takes_white_away(inlay):
    layers = write_layers("-label", "guide", "back.png")
    Path("a.psd").write_bytes(Path("a.psd").read_bytes().replace(b"8BIMnorm", b"8BIMlbrn"))
    inlay("pack", "a.psd", "--exclude-layers", "guide")
    back, arm = (layers[name].astype(float) for name in ("a/back", "a/arm"))
    wanted = back + ((back + arm - 255).clip(0) - back) * arm[..., 3:] / 255
    assert np.abs(Atlas().rebuild("a") - wanted)[..., :3].max() < 1.5

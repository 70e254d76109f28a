"""Each pixel of the pages."""

from math import ceil
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from atlas import load_page
from meshes import texel_maps
from PIL import ImageColor
from scaling import scaled

NEUTRAL = {"normal": (128, 128, 255, 255), "emissive": (0, 0, 0, 0), "mask": (0, 0, 0, 0)}


def grown(mask, reach):
    for _ in range(reach):
        wide = np.pad(mask, 1)
        rows = wide[:-2] | wide[1:-1] | wide[2:]
        mask = rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]
    return mask


def rectangle_texels(variant, name):
    """For each pixel that is stored, with the extrusion: its x and y in the source, then on the page."""
    frame, extrude, (left, top, right, bottom) = (
        variant.atlas.frames[name],
        variant.extrusion(name),
        variant.box(name),
    )
    w, h = right - left, bottom - top
    assert (frame["frame"]["w"], frame["frame"]["h"]) == (w, h)
    v, u = np.mgrid[-extrude : h + extrude, -extrude : w + extrude].reshape(2, -1)
    across, down = (h - 1 - v, u) if frame["rotated"] else (u, v)
    return (
        left + u.clip(0, w - 1),
        top + v.clip(0, h - 1),
        frame["frame"]["x"] + across,
        frame["frame"]["y"] + down,
    )


def mesh_texels(variant, name):
    """The same with the room around a mesh. Source pixels that must be clear have an x of -1."""
    frame, extrude, (h, w, _) = (
        variant.atlas.frames[name],
        variant.extrusion(name),
        variant.pixels[name].shape,
    )
    page_w, page_h = variant.atlas.sizes[variant.atlas.page_of[name]]
    is_diced = variant.options["shape"] == "dice"
    assert is_diced or len(frame["vertices"]) <= variant.options.get("max-vertices", 12)
    reach = extrude + (ceil(variant.options.padding / 2) if is_diced else variant.options.padding)
    maps, border = texel_maps(frame), variant.options.get("border", 0)
    times = sum(times for _, times in maps)
    assert (
        times.max() == 1
        and times[variant.pixels[name][..., 3] > max(variant.threshold(name), 0) + 0.51].all()
    )
    uvs = np.array(frame["verticesUV"])
    assert uvs.min() >= border and (uvs <= (page_w - border, page_h - border)).all()
    found = []
    for to_page, times in maps:
        y, x = np.array(np.nonzero(grown(np.pad(times > 0, reach), reach))) - reach
        u, v = np.floor(np.c_[x + 0.5, y + 0.5, np.ones(len(x))] @ to_page).astype(int).T
        is_outside = np.maximum(abs(x - x.clip(0, w - 1)), abs(y - y.clip(0, h - 1))) > extrude
        texels = np.array([np.where(is_outside, -1, x.clip(0, w - 1)), y.clip(0, h - 1), u, v])
        found.append(texels[:, (u >= 0) & (v >= 0) & (u < page_w) & (v < page_h)])
    return np.hstack(found)


def texels(variant, name):
    return (mesh_texels if variant.is_mesh(name) else rectangle_texels)(variant, name)


def check_colors(variant, found, wanted, *, plane=None, slack=0, may_go=0):
    """Both are lists of pixels. Those of an alpha up to `may_go` may have been trimmed away."""
    found, wanted = found.astype(float), wanted.copy()
    if not variant.loss(plane):
        wanted[(found[:, 3] == 0) & (wanted[:, 3] <= may_go + 0.51)] = 0
    alpha = wanted[:, 3:] / 255
    is_multiplied = "premultiply" in variant.options and plane in (None, "emissive")
    if variant.options.get("texture") == "jpg" and not plane:
        behind = np.array(ImageColor.getrgb(variant.options.get("background", "black")))
        wanted = np.c_[wanted[:, :3] * alpha + behind * (1 - alpha), np.full(len(alpha), 255)]
    elif variant.loss(plane) or is_multiplied:
        wanted[:, :3] *= alpha
        found[:, :3] *= 1 if is_multiplied else found[:, 3:] / 255
    error = np.abs(found - wanted)
    if variant.loss(plane):
        if variant.options.pixel_format == "bc1" and not plane:
            error = error[(alpha[:, 0] == 0) | (alpha[:, 0] == 1)]
        assert error.sum() / (error.size + 16) < variant.loss(plane) + slack + may_go
        return
    if variant.options.bleeds or plane == "normal":
        error[found[:, 3] == 0, :3] = 0
    assert error[:, 3].max(initial=0) < 0.51 + slack
    assert error.max(initial=0) < (0.6 + is_multiplied if variant.scale != 1 else 0.51) + slack


def check_pixels(variant, name, used):
    """Marks in `used` what the sprite takes of its page."""
    is_mesh, page = variant.is_mesh(name), variant.atlas.page_of[name]
    x, y, u, v = texels(variant, name)
    may_go = max(variant.threshold(name), 0) if is_mesh or variant.scale != 1 else 0
    check_colors(
        variant,
        variant.atlas.pages[page][v, u],
        variant.pixels[name][y, x] * (x >= 0)[:, None],
        may_go=may_go,
    )
    used[page][v, u] = True


def check_companion(variant, name, plane, pages):
    """Where the colour is visible."""
    x, y, u, v = texels(variant, name)
    own = variant.project.sprites[name].companions.get(plane)
    if own is None:
        wanted = np.full(variant.pixels[name].shape, NEUTRAL[plane], float)
    else:
        wanted = scaled(own, variant.scale, variant.is_nearest(name))
    seen = (x >= 0) & (variant.pixels[name][y, x, 3] > max(variant.threshold(name), 0) + 0.51)
    is_data_mixed = own is not None and plane != "emissive" and variant.scale != 1
    if is_data_mixed:
        seen &= wanted[y, x, 3] > 0
        wanted[..., 3] = 255
    found = pages[variant.atlas.page_of[name]][v[seen], u[seen]]
    check_colors(variant, found, wanted[y[seen], x[seen]], plane=plane, slack=8 * is_data_mixed)


def check_pages(variant):
    atlas, options = variant.atlas, variant.options
    used = [np.zeros(page.shape[:2], bool) for page in atlas.pages]
    variant.for_each_sprite(check_pixels, used)
    for page, taken in zip(atlas.pages, used, strict=True):
        if not variant.loss(None) and "shape" not in options:
            assert not page[~taken][:, 3 if options.bleeds else slice(4)].any()
    for plane in options.planes:
        pages = [load_page(Path("out", unquote(data["meta"][f"{plane}Map"]))) for data in atlas.data]
        variant.for_each_sprite(check_companion, plane, pages)

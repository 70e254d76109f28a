"""Draws the meshes of JSON frames, as a graphics card would."""

import numpy as np


def sample(image, x, y, *, smooth):
    """Premultiplied colours at places in pixels, with the edge clamped."""

    def texel(column, row):
        color = image[row.clip(0, image.shape[0] - 1), column.clip(0, image.shape[1] - 1)].astype(float)
        return np.c_[color[:, :3] * color[:, 3:] / 255, color[:, 3]] if smooth else color

    if not smooth:
        return texel(np.floor(x).astype(int), np.floor(y).astype(int))
    left, top = np.floor(x - 0.5).astype(int), np.floor(y - 0.5).astype(int)
    across, down = (x - 0.5 - left)[:, None], (y - 0.5 - top)[:, None]
    upper = texel(left, top) * (1 - across) + texel(left + 1, top) * across
    return (
        upper * (1 - down) + (texel(left, top + 1) * (1 - across) + texel(left + 1, top + 1) * across) * down
    )


def draw_mesh(page, frame, *, zoom=1, smooth=False):
    """The sprite at its source size times `zoom`. No pixel may be drawn twice."""
    width, height = frame["sourceSize"]["w"] * zoom, frame["sourceSize"]["h"] * zoom
    picture, times = np.zeros((height, width, 4)), np.zeros((height, width), int)
    points, uvs = np.array(frame["vertices"], float) * zoom, np.array(frame["verticesUV"], float)
    assert (uvs >= 0).all() and (uvs <= page.shape[1::-1]).all()
    for triangle in frame["triangles"]:
        corners = np.c_[points[triangle], np.ones(3)]
        assert np.linalg.det(corners) > 0, "triangles are clockwise on a screen"
        left, top = np.floor(points[triangle].min(axis=0)).astype(int).clip(0)
        right, bottom = np.minimum(np.ceil(points[triangle].max(axis=0)).astype(int), (width, height))
        ys, xs = np.mgrid[top:bottom, left:right]
        centres = np.stack(
            [xs + 0.5 + 1e-7, ys + 0.5 + 1e-7 * np.pi, np.ones(xs.shape)], axis=-1
        )  # off every edge
        weights = centres @ np.linalg.inv(corners)
        inside = (weights > 0).all(axis=-1)
        u, v = (weights[inside] @ uvs[triangle]).T
        picture[ys[inside], xs[inside]] = sample(page, u, v, smooth=smooth)
        times[ys[inside], xs[inside]] += 1
    assert times.max() == 1
    return picture


def as_mesh(frame):
    """A plain upright frame as one quad."""
    x, y, w, h = (frame["spriteSourceSize"][key] for key in "xywh")
    corners = np.array([[0, 0], [w, 0], [w, h], [0, h]])
    uvs = corners + np.array([frame["frame"]["x"], frame["frame"]["y"]])
    quad = {"vertices": corners + np.array([x, y]), "verticesUV": uvs, "triangles": [[0, 1, 2], [0, 2, 3]]}
    return {**quad, **frame}


def assert_filters_like_plain(shaped, rectangles):
    for name, frame in shaped.frames.items():
        if "triangles" in frame:
            drawn = draw_mesh(shaped.pages[shaped.page_of[name]], frame, zoom=2, smooth=True)
            page = rectangles.pages[rectangles.page_of[name]]
            wanted = draw_mesh(page, as_mesh(rectangles.frames[name]), zoom=2, smooth=True)
            assert np.abs(drawn - wanted).max() < 0.01, name


def texel_maps(frame):
    """For each matrix that takes (x, y, 1) to the page, how often its triangles draw each source pixel."""
    points, uvs = np.array(frame["vertices"], float), np.array(frame["verticesUV"], float)
    triangles = np.array(frame["triangles"])
    corners = np.dstack([points[triangles], np.ones(triangles.shape)])
    assert (np.linalg.det(corners) > 0).all(), "triangles are clockwise on a screen"
    ys, xs = np.mgrid[: frame["sourceSize"]["h"], : frame["sourceSize"]["w"]]
    centres = np.dstack([xs + 0.5 + 1e-7, ys + 0.5 + 1e-7 * np.pi, np.ones(xs.shape)])  # off every edge
    maps = {}
    for inverse, triangle in zip(np.linalg.inv(corners), triangles, strict=True):
        to_page = (inverse @ uvs[triangle]).round(6) + 0.0
        times = maps.setdefault(to_page.tobytes(), (to_page, np.zeros(xs.shape, int)))[1]
        times += (centres @ inverse).min(axis=-1) > 0
    return list(maps.values())

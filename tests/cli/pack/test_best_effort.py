"""What `--effort best` gains over the default."""

import numpy as np
from art import noise, save_all
from atlas import Atlas


def test_pictures_that_are_alike_go_side_by_side_and_compress(inlay, tmp_path):
    sprites = {}
    for kind in range(6):
        for variant in "ab":  # so that names keep a pair apart
            pixels = noise(60, 200, kind)
            pixels[0, 0, 0] = ord(variant)
            sprites[f"{variant}{chr(97 + kind)}"] = pixels
    save_all("art", sprites)
    sizes = {}
    for effort in ["good", "best"]:
        inlay("pack", "art", "-o", effort, "--effort", effort)
        Atlas(effort).assert_holds(sprites)
        Atlas(effort).assert_spacing()
        sizes[effort] = (tmp_path / f"{effort}.png").stat().st_size
    assert Atlas("best").area <= Atlas("good").area
    assert sizes["best"] < 0.7 * sizes["good"]


def test_a_sheet_cut_into_pieces_is_put_together_again(inlay):
    random = np.random.default_rng(3)
    sizes = [(128, 128)]
    while len(sizes) < 14:
        w, h = sizes.pop(max(range(len(sizes)), key=lambda i: sizes[i][0] * sizes[i][1]))
        cut = int(random.integers(5, max(w, h) - 4))
        sizes += [(cut, h), (w - cut, h)] if w >= h else [(w, cut), (w, h - cut)]
    sprites = save_all("art", {f"p{chr(97 + i)}": noise(w, h, i) for i, (w, h) in enumerate(sizes)})
    inlay("pack", "art", "--effort", "best", "--padding", 0, "--pot", "--max-size", 128, "--max-pages", 1)
    Atlas().assert_holds(sprites)

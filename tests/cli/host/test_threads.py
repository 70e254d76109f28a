"""Each stage that runs in parallel, with work enough for more threads than there are cores.

`make test-threads` runs these under ThreadSanitizer.
"""

import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from art import hoop, noise, on_canvas, save, save_all, snapshot
from editor_client import frames, start
from oracle.sources import aseprite, png
from PIL import Image

pytestmark = pytest.mark.posix

JOBS = 6


def save_sprites(folder, count, side):
    size = random.Random(count).randint
    pictures = [hoop(size(side // 3, side), size(side // 3, side), i) for i in range(count)]
    save_all(
        folder,
        {f"{'abcdefgh'[i % 8]}_{i}": on_canvas(own, side, side, 0, 0) for i, own in enumerate(pictures)},
    )


def assert_threads_change_nothing(inlay, *words, status=0):
    results = []
    for jobs in (JOBS, 1):
        shutil.rmtree("out", ignore_errors=True)
        said = inlay("pack", *words, "--jobs", jobs, status=status).stderr
        results.append((said, snapshot("out")))
    assert results[0] == results[1] and (status or results[0][1])


@pytest.mark.parametrize(
    "flags",
    [
        "--rotate --pivot feet --outline 8 --bleed --hash-names --format pixi,godot,c --report out/r.html",
        "--max-size 200 --texture png8 --dither --premultiply",
        "--max-size 200 --texture webp --effort fast",
        "--max-size 80 --texture jpg --keep-layout",
        "--texture dds --mipmaps --effort fast",
        "--texture ktx2 --pixel-format astc-8x8 --effort fast",
        "--shape dice --max-size 200",
        "--shape polygon --rotate --extrude 1",
        "--scale 1,0.5 --share-layout --normal-suffix _n",
        "--grid 16 --color-key black --no-find-animations",
    ],
)
def test_stages(inlay, flags):
    save_sprites("art", 80, 48)
    save_all("art", {f"a_{i}_n": noise(48, 48, i) for i in range(0, 80, 8)})
    assert_threads_change_nothing(inlay, "art", "-o", "out/", *flags.split())


@pytest.mark.parametrize("flags", [[], ["--max-size", 40]])
def test_the_best_effort(inlay, flags):
    save_sprites("art", 12, 20)
    assert_threads_change_nothing(
        inlay, "art", "-o", "out/", "--effort", "best", "--no-find-animations", *flags
    )


def test_a_page_of_many_bands(inlay):
    save_all("art", {f"n{i}": noise(400, 300, i) // 32 * 32 for i in range(8)})
    assert_threads_change_nothing(inlay, "art", "-o", "out/")


def test_every_reader_and_its_faults(inlay):
    """Threads meet each image library at the same time."""
    Path("art").mkdir()
    for i in range(8):
        picture = Image.fromarray(noise(30, 30, i)).convert("RGB")
        for extension in ["webp", "jpg", "tif", "bmp", "tga"]:
            picture.save(f"art/{extension}{i}.{extension}")
        picture.save(f"art/gif{i}.gif", save_all=True, append_images=[picture.rotate(90)])
        Path(f"art/ase{i}.aseprite").write_bytes(*aseprite(random.Random(i), "a").files.values())
    assert_threads_change_nothing(inlay, "art", "-o", "out/")
    for path in sorted(Path("art").iterdir())[::2]:
        path.write_bytes(path.read_bytes()[:40])
    assert_threads_change_nothing(inlay, "art", "-o", "out/", status=4)


def test_several_atlases_and_their_cache(inlay):
    save_sprites("art", 40, 32)
    Path("names.lua").write_text('return {extension = ".txt", write = function(atlas) return atlas.name end}')
    atlases = [{"name": f"n{i}", "padding": i, "format": ["pixi", "names.lua"]} for i in range(3)]
    rules = [{"match": ["a_*", "nothing"], "pivot": "C"}]
    Path("inlay.json").write_text(
        json.dumps({"input": "art", "output": "out/", "atlases": atlases, "rules": rules})
    )
    assert_threads_change_nothing(inlay, "--no-cache")
    packed = snapshot("out")
    for is_cached in (False, True):
        assert [own["cached"] for own in inlay.json("pack", "--jobs", JOBS)["data"]["atlases"]] == [
            is_cached
        ] * 3
    inlay("check", "--jobs", JOBS)
    inlay("unpack", "out/n0.json", "-o", "back")
    assert snapshot("out") == packed and len(list(Path("back").glob("*.png"))) == 40


def test_the_editor_serves_windows_while_files_change(inlay):
    save_sprites("art", 24, 24)
    Path("inlay.json").write_text(json.dumps({"input": "art", "jobs": JOBS}))

    def use(i):
        with editor.events() as revisions:
            next(revisions)
            editor.set("a_0", points={f"p{i}": [i, 0]})
            editor.upload(f"sent{i}.png", png(noise(5, 5, i)))
            save(f".new{i}", noise(6, 6, i)).rename(f"art/saved{i}.png")
            page = editor.get("state")["pages"][0]
            assert editor.request("GET", f"pixels/{page['id']}").status in (200, 404)  # it may be outdated
            for route in ("outputs", "tables", "folder"):
                editor.get(route)

    with start(inlay) as editor:
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(use, range(3)))
        with editor.events() as revisions:
            assert any(len(editor.get("state")["frames"]) == 30 for _ in revisions)
        assert len(frames(editor.get("state"))["a_0"]["points"]) == 3

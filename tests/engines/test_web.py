"""Phaser, PixiJS and CSS, drawn in Chromium."""

import itertools
import json
import re
import shutil
from pathlib import Path

import art
import browser
import numpy as np
import pytest
import scene
from browser import picture
from scene import PLACES, SPRITES, wrong_sprites

CENTRE = (0.5, 0.5)
WALK = scene.ANIMATIONS["hero/walk"]
TIMED_WALK = list(zip(WALK, scene.DURATIONS["hero/walk"], strict=True))

ODD_OUTPUT = "1 é#%41?'"
ODD_NAMES = ["0", '"q"\\', "</style>&", "a b", "a-b", "constructor", "x:y*{}", "名😀"]
ODD_PLACES = {name: (10 + 10 * i, 10) for i, name in enumerate(ODD_NAMES)}


@pytest.fixture(scope="module")
def chromium():
    with browser.start() as visit:
        yield visit


@pytest.fixture(params=["phaser3", "phaser4"])
def phaser(request, chromium, inlay):
    def run(**given):
        usual = {"recipe": scene.recipe("phaser", "js"), "renderer": "WEBGL", "places": PLACES}
        return chromium("phaser", f"{request.param}/dist/phaser.min.js", **usual | given)

    return run


@pytest.fixture
def pixi(chromium, inlay):
    def run(first="atlas.json", **given):
        usual = {"recipe": scene.recipe("pixi", "js").replace("atlas.json", first), "places": PLACES}
        return chromium("pixi", "pixi.js/dist/pixi.min.js", **usual | given)

    return run


@pytest.fixture
def css(chromium, inlay):
    def run(elements, html='<link rel="stylesheet" href="atlas.css">'):
        elements = [dict(zip(("name", "x", "y", "time"), element, strict=False)) for element in elements]
        return chromium("css", html=html, screenshot=True, elements=elements)

    return run


def canvas_with(*placed):
    """From pixels and the x and y of their top-left."""
    return sum(art.on_canvas(pixels, *scene.CANVAS, x, y) for pixels, x, y in placed)


def at_pivot(name, x, y):
    return SPRITES[name], x - scene.PIVOTS[name][0], y - scene.PIVOTS[name][1]


def corner(x, y, w, h, pivot):
    return x - int(w * pivot[0]), y - int(h * pivot[1])


def recipe_panel(default_pivot):
    """At 44 by 30, the four middle columns and rows each stretch by a whole number."""
    left, top, right, bottom = scene.SLICES["ui/panel"]
    wide = SPRITES["ui/panel"].repeat([1] * left + [9] * 4 + [1] * right, axis=1)
    return wide.repeat([1] * top + [6] * 4 + [1] * bottom, axis=0), *corner(200, 40, 44, 30, default_pivot)


def assert_recipe_drawn(result, default_pivot):
    gem = SPRITES["gem"], *corner(40, 40, 12, 10, default_pivot)
    wanted = canvas_with(gem, at_pivot(WALK[0], 120, 40), recipe_panel(default_pivot))
    assert scene.same_pixels(picture(result["recipe"]), wanted)


def assert_played(shown, steps):
    """`shown` has a name for each millisecond, and `steps` a name and a time for each change."""
    runs = [(name, len(list(run))) for name, run in itertools.groupby(shown)]
    assert runs == [(name, pytest.approx(time, abs=1)) for name, time in steps]


def spoil(paths):
    """Puts a different number off by one pixel in several frames, and names those that must look wrong."""
    for path in paths:
        data = json.loads(path.read_text())
        frames = data.get("frames") or {f["filename"]: f for page in data["textures"] for f in page["frames"]}
        for name, key, member, change in [
            ("gem", "frame", "x", 1),
            ("hero/walk_2", "spriteSourceSize", "y", 1),
            ("pole", "spriteSourceSize", "x", 1),
            ("wall", "anchor", "x", 1 / SPRITES["wall"].shape[1]),
            ("ui/panel", "borders", "left", 1),
            ("ui/panel", "scale9Borders", "x", 1),
        ]:
            if name in frames:
                frames[name][key][member] += change
        path.write_text(json.dumps(data))
    return ["gem", "hero/walk_2", "pole", "wall"]


def assert_spoiled(result, spoiled, default_pivot):
    assert wrong_sprites(picture(result["drawn"]), scene.expected(default_pivot=default_pivot)) == spoiled
    panel, x, y = recipe_panel(default_pivot)
    assert not scene.same_pixels(picture(result["recipe"])[y : y + 30, x : x + 44], panel)


def pack_odd_names(inlay, format_name):
    """Gives the right drawing. Each sprite has a page of its own."""
    sprites = {name: art.noise(4, 4, i) | np.uint8([0, 0, 0, 255]) for i, name in enumerate(ODD_NAMES)}
    art.save_all("sprites", sprites)
    inlay("pack", "sprites", "--format", format_name, "-o", ODD_OUTPUT, "--max-size", 4, "--pivot", "TL")
    return canvas_with(*[(sprites[name], *place) for name, place in ODD_PLACES.items()])


def pack_other_playbacks(inlay, format_name):
    project = json.loads(Path("inlay.json").read_text())
    project["animations"] |= {
        "mixed": {"frames": [WALK[0], "gem"]},
        "bounce": {"frames": WALK, "fps": 25, "direction": "pingpong"},
        "twice": {"frames": WALK[:2], "durations": [20, 30], "repeat": 2},
        "back": {"frames": WALK, "durations": [30, 20, 10], "direction": "reverse", "loop": False},
    }
    Path("inlay.json").write_text(json.dumps(project))
    inlay("pack", "--format", format_name, "--max-size", "48x36")


def test_phaser_draws_and_plays(phaser, inlay):
    scene.pack(".", "phaser")
    pack_other_playbacks(inlay, "phaser")
    result = phaser(runs_recipe=True, plays={"hero/walk": 700, "bounce": 240, "back": 200, "twice": 200})
    assert wrong_sprites(picture(result["drawn"]), scene.expected(default_pivot=CENTRE)) == []
    assert_recipe_drawn(result, CENTRE)
    assert_played(result["played"]["hero/walk"], TIMED_WALK * 2)
    assert_played(result["played"]["bounce"], [(WALK[i], 40) for i in (0, 1, 2, 1, 0, 1)])
    assert_played(result["played"]["back"], [(WALK[2], 10), (WALK[1], 20), (WALK[0], 170)])
    assert_played(result["played"]["twice"], [(WALK[0], 20), (WALK[1], 30), (WALK[0], 20), (WALK[1], 130)])
    assert result["custom"]["hero/walk_2"]["points"] == {"hand": {"x": 13, "y": 5}}


def test_phaser_draws_one_page_on_a_canvas(phaser):
    scene.pack(".", "phaser", pages=False)
    drawn = picture(phaser(renderer="CANVAS")["drawn"])
    assert wrong_sprites(drawn, scene.expected(default_pivot=CENTRE)) == []


def test_phaser_shows_an_error_of_one_pixel(phaser):
    scene.pack(".", "phaser")
    spoiled = spoil([Path("atlas.json")])
    assert_spoiled(phaser(runs_recipe=True), spoiled, CENTRE)


def test_phaser_takes_odd_names(phaser, inlay):
    wanted = pack_odd_names(inlay, "phaser")
    for extension in (".json", ".anims.json"):
        shutil.copy(ODD_OUTPUT + extension, "atlas" + extension)
    assert scene.same_pixels(picture(phaser(places=ODD_PLACES)["drawn"]), wanted)


@pytest.mark.parametrize("pages", [True, False])
def test_pixi_draws_and_plays(pixi, pages):
    scene.pack(".", "pixi", rotate=True, pages=pages)
    assert any('"rotated":true' in path.read_text() for path in Path().glob("atlas*.json"))
    result = pixi(plays=700)
    assert wrong_sprites(picture(result["drawn"]), scene.expected()) == []
    assert_recipe_drawn(result, (0, 0))
    assert_played(result["played"], TIMED_WALK * 2)


@pytest.mark.parametrize(
    ("playback", "order"),
    [({"direction": "pingpong-reverse"}, "210121"), ({"direction": "pingpong", "repeat": 3}, "012101222")],
)
def test_the_pixi_recipe_follows_direction_and_count(pixi, inlay, playback, order):
    scene.pack(".", "pixi", pages=False)
    project = json.loads(Path("inlay.json").read_text())
    project["animations"]["hero/walk"] = {"durations": 30, **playback}
    Path("inlay.json").write_text(json.dumps(project))
    inlay("pack", "--format", "pixi")
    assert "".join(str(WALK.index(name)) for name in pixi(plays=30 * len(order))["played"][15::30]) == order


def test_pixi_shows_an_error_of_one_pixel(pixi):
    scene.pack(".", "pixi", rotate=True)
    spoiled = spoil(Path().glob("atlas*.json"))
    assert_spoiled(pixi(), spoiled, (0, 0))


def test_pixi_takes_odd_names(pixi, inlay):
    wanted = pack_odd_names(inlay, "pixi")
    shutil.copy(f"{ODD_OUTPUT}.json", "atlas.json")
    result = pixi(recipe='await PIXI.Assets.load("atlas.json");', places=ODD_PLACES)
    assert scene.same_pixels(picture(result["drawn"]), wanted)


@pytest.mark.parametrize(
    "loading", ["await PIXI.Assets.load(pages)", "for (const page of pages) await PIXI.Assets.load(page)"]
)
def test_pixi_may_ask_for_every_page(pixi, loading):
    scene.pack(".", "pixi", rotate=True)
    pages = json.dumps(sorted(path.name for path in Path().glob("atlas*.json")))
    # Pixi warns of each name that enters its cache twice.
    result = pixi(recipe=f"console.warn = () => {{}}; const pages = {pages}; {loading};")
    assert wrong_sprites(picture(result["drawn"]), scene.expected()) == []


def css_scene(css):
    drawn = css([("atlas-" + name.replace("/", "-"), *place) for name, place in PLACES.items()])
    return wrong_sprites(drawn, scene.expected(default_pivot=CENTRE))


def test_css_draws(css):
    scene.pack(".", "css")
    assert css_scene(css) == []


def test_css_shows_an_error_of_one_pixel(css):
    scene.pack(".", "css")
    text = Path("atlas.css").read_text()
    for name, before in [("gem", r"\) "), ("pole", "padding: "), ("wall", "transform-origin: ")]:
        number = rf"(\.atlas-{name} .*?{before})(-?\d+)(px)?"
        text = re.sub(number, lambda found: f"{found[1]}{int(found[2]) + 1}px", text)
    Path("atlas.css").write_text(text)
    assert css_scene(css) == ["gem", "pole", "wall"]


def test_css_plays(css, inlay):
    scene.pack(".", "css")
    pack_other_playbacks(inlay, "css")
    moments = {
        "hero-walk": {0: 0, 99: 0, 101: 1, 149: 1, 151: 2, 349: 2, 351: 0},
        "bounce": {39: 0, 41: 1, 81: 2, 121: 1, 161: 0},
        "back": {9: 2, 11: 1, 31: 0, 65: 0},
    }
    elements, wanted = [], []
    for row, (name, frames) in enumerate(moments.items(), 1):
        for column, (time, frame) in enumerate(frames.items(), 1):
            elements.append((f"atlas-{name}", 30 * column, 30 * row, time))
            wanted.append(at_pivot(WALK[frame], 30 * column, 30 * row))
    assert scene.same_pixels(css(elements), canvas_with(*wanted))


def test_css_keeps_a_pivot_to_its_own_frame(css, inlay):
    scene.pack(".", "css")
    pack_other_playbacks(inlay, "css")
    drawn = css([("atlas-mixed", 40, 40, 50), ("atlas-mixed", 80, 40, 150)])
    assert scene.same_pixels(drawn, canvas_with(at_pivot(WALK[0], 40, 40), (SPRITES["gem"], 74, 35)))


def test_css_recipe(css):
    scene.pack(".", "css")
    layout = "<style>body { display: flex } span { animation-play-state: paused !important }</style>"
    drawn = css([], layout + scene.recipe("css", "html"))
    assert scene.same_pixels(drawn, canvas_with((SPRITES["gem"], 0, 0), (SPRITES[WALK[0]], 12, 0)))


def test_css_takes_odd_names_inside_a_style_element(css, inlay):
    wanted = pack_odd_names(inlay, "css")
    text = Path(f"{ODD_OUTPUT}.css").read_text(encoding="ascii")
    spaced, hyphenated = re.findall(r"a-b_[0-9a-f]{6}", text)
    renamed = {"a b": spaced, "a-b": hyphenated, "</style>&": "<-style>&"}
    prefix = ODD_OUTPUT.replace(" ", "-")
    elements = [(f"{prefix}-{renamed.get(name, name)}", *place) for name, place in ODD_PLACES.items()]
    assert scene.same_pixels(css(elements, f"<style>{text}</style>"), wanted)

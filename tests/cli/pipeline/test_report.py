"""--report."""

import base64
import io
import json
from html.parser import HTMLParser
from pathlib import Path

import art
import pytest


def elements(path, wanted):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tag == wanted and found.append(dict(attributes))
    parser.feed(Path(path).read_text(encoding="utf-8"))
    return found


@pytest.fixture
def sprites(inlay):
    return art.save_all("in", {"big": art.hoop(60, 60), "full": art.noise(70, 9), "small": art.hoop(20, 20)})


@pytest.mark.parametrize("options", ["--rotate", "--shape dice", "--texture dds --pixel-format rgba8"])
def test_it_holds_the_page_and_an_outline_for_each_sprite(inlay, sprites, options):
    page = inlay.json("pack", "in", "--report", "r.html", *options.split())["data"]["pages"][0]["image"]
    (image,) = elements("r.html", "image")
    assert (art.load(io.BytesIO(base64.b64decode(image["href"].partition(",")[2]))) == art.load(page)).all()
    assert [shape["data-name"] for shape in elements("r.html", "path")] == list(sprites)


def test_wasters_come_worst_first_and_names_stay_text(inlay, sprites):
    prefix = "</script><b>\"'&amp;"
    assert "r.html" in inlay("pack", "in", "--report", "r.html", "--prefix", prefix).stdout
    names = {shape["id"]: shape["data-name"] for shape in elements("r.html", "path")}
    rows = [names[row["data-shape"]] for row in elements("r.html", "tr") if row]
    assert rows == [prefix + "big", prefix + "small"]
    assert f"<td>{(sprites['big'][..., 3] == 0).sum()}<td>" in Path("r.html").read_text()
    assert len(elements("r.html", "b")) == 1


def test_atlases_share_one_report_and_a_lost_one_is_made_again(inlay, sprites):
    atlases = [{"output": "a"}, {"output": "b"}]
    Path("inlay.json").write_text(json.dumps({"input": ["in"], "report": "r.html", "atlases": atlases}))
    for _ in range(2):
        inlay("pack")
        assert len(elements("r.html", "image")) == 2
        Path("r.html").unlink()


def test_a_page_of_the_users_own_is_kept(inlay, sprites):
    Path("index.html").write_text("<p>My game")
    inlay("pack", "in", "--report", "index.html", status=6)
    inlay("pack", "in", "--report", "in/big.png", status=2)
    assert Path("index.html").read_text() == "<p>My game" and not Path("atlas.png").exists()

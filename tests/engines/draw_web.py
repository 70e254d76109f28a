"""Phaser, PixiJS and CSS in Chromium, with the recipes' code."""

import dataclasses
import functools
import re
import shutil

import browser
import scene
from program import ROOT


def draw(driver, engine, views, **given):
    with browser.start() as visit:
        pictures = visit(
            "views", engine, kind=driver, views=[dataclasses.asdict(view) for view in views.values()], **given
        )
    return dict(zip(views, map(browser.picture, pictures), strict=True))


def pixi(views):
    shutil.copytree(ROOT / "node_modules/pixi.js/transcoders/ktx", "ktx")
    recipes = {"recipe": scene.recipe("pixi", "js"), "loaders": scene.recipe("pixi", "js", 1)}
    return draw("pixi", "pixi.js/dist/pixi.min.js", views, **recipes)


def phaser(package, views):
    mipmaps = re.search(r'`mipmapFilter: "(\w+)"`', (ROOT / "docs/engines/phaser.md").read_text())[1]
    return draw(
        "phaser", f"{package}/dist/phaser.min.js", views, recipe=scene.recipe("phaser", "js"), mipmaps=mipmaps
    )


phaser3, phaser4 = functools.partial(phaser, "phaser3"), functools.partial(phaser, "phaser4")


def css(views):
    with browser.start() as visit:
        return {
            name: visit(
                "css",
                html=f'<link rel="stylesheet" href="{view.atlas}.css">'
                f"<style>html {{ background: rgb{view.background[:3]} }}</style>",
                screenshot=True,
                canvas=view.size,
                elements=[item._asdict() | {"name": f"atlas-{item.name}"} for item in view.items],
            )
            for name, view in views.items()
        }

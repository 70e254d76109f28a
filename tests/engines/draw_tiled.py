"""The current Tiled, with each item as a tile object. Sprites turn about their centres."""

import math
from pathlib import Path
from xml.etree import ElementTree

from desktop import run
from views import saved_pictures


def tile_object(item, tile):
    """Tiled places and turns it by its bottom-left corner."""
    w, h = int(tile.get("width")) * item.scale_x, int(tile.get("height")) * item.scale_y
    cosine, sine = math.cos(math.radians(item.degrees)), math.sin(math.radians(item.degrees))
    x, y = item.x - (w * cosine + h * sine) / 2, item.y - (w * sine - h * cosine) / 2
    place = f'x="{x}" y="{y}" width="{w}" height="{h}" rotation="{item.degrees}"'
    return f'<object gid="{int(tile.get("id")) + 1}" {place}/>'


def draw(views):
    for number, view in enumerate(views.values()):
        tiles = ElementTree.parse(f"{view.atlas}.tsx").findall("tile")
        by_name = {tile.find(".//property[@name='name']").get("value"): tile for tile in tiles}
        objects = "".join(tile_object(item, by_name[item.name]) for item in view.items)
        Path(f"{number}.tmx").write_text(
            f'<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="{view.size[0]}" '
            f'tileheight="{view.size[1]}"><tileset firstgid="1" source="{view.atlas}.tsx"/>'
            f"<objectgroup>{objects}</objectgroup></map>"
        )
    run("sh", "-ec", 'for map in *.tmx; do tmxrasterizer "$map" "drawn-${map%.tmx}.png"; done', unstable=True)
    return {name: over(picture, views[name].background) for name, picture in saved_pictures(views).items()}


def over(picture, background):
    """The rasteriser draws no map's background."""
    alpha = picture[..., 3:] / 255
    return (picture * alpha + background * (1 - alpha)).round().astype(picture.dtype)

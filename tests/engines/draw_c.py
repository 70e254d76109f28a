"""SDL 2, SDL 3 and raylib, with the recipes' code or the headers in integrations/."""

import posixpath
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import scene
from desktop import run
from program import ROOT
from views import saved_pictures

TYPES = """
typedef struct { const InlaySprite *sprite; float x, y, degrees, scale_x, scale_y; } Item;
typedef struct {
    const char *folder, *picture;
    int w, h, r, g, b, a, by_helper;
    const InlayPage *pages; int page_count;
    const Item *items; int item_count;
} View;
enum { MOST_PAGES = 16 };
"""
SDL = """
static SDL_Renderer *renderer;

static void start(void) {
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
#if SDL_MAJOR_VERSION == 3
    renderer = SDL_CreateRenderer(SDL_CreateWindow("", 64, 64, 0), NULL);
#else
    renderer = SDL_CreateRenderer(SDL_CreateWindow("", 0, 0, 64, 64, 0), -1, 0);
#endif
}

static void draw(const View *view) {
    SDL_Texture *pages[MOST_PAGES];
    for (int i = 0; i < view->page_count; i++) {
        pages[i] = load_page(renderer, &view->pages[i]);
    }
    SDL_SetRenderTarget(renderer,
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_TARGET, view->w, view->h));
    SDL_SetRenderDrawColor(renderer, view->r, view->g, view->b, view->a);
    SDL_RenderClear(renderer);
    for (const Item *it = view->items; it < view->items + view->item_count; it++) {
        if (view->by_helper) {
            draw_posed(renderer, pages, it->sprite, it->x, it->y, it->degrees, it->scale_x, it->scale_y);
        } else {
            draw_sprite(renderer, pages, it->sprite, it->x, it->y, it->degrees, it->scale_x);
        }
    }
#if SDL_MAJOR_VERSION == 3
    SDL_Surface *surface = SDL_RenderReadPixels(renderer, NULL);
#else
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, view->w, view->h, 32, SDL_PIXELFORMAT_RGBA32);
    SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGBA32, surface->pixels, surface->pitch);
#endif
    IMG_SavePNG(surface, view->picture);
}
"""
RAYLIB = """
static void start(void) {
    SetTraceLogLevel(LOG_WARNING);
    InitWindow(64, 64, "");
}

static void draw(const View *view) {
    Texture2D pages[MOST_PAGES];
    for (int i = 0; i < view->page_count; i++) {
        pages[i] = load_page(&view->pages[i]);
    }
    RenderTexture2D target = LoadRenderTexture(view->w, view->h);
    BeginTextureMode(target);
    ClearBackground((Color){view->r, view->g, view->b, view->a});
    BeginBlendMode(blend_mode(view->pages));
    for (const Item *it = view->items; it < view->items + view->item_count; it++) {
        if (view->by_helper) {
            draw_posed(pages, it->sprite, it->x, it->y, it->degrees, it->scale_x, it->scale_y);
        } else {
            draw_sprite(pages, it->sprite, it->x, it->y, it->degrees, it->scale_x);
        }
    }
    EndBlendMode();
    EndTextureMode();
    Image image = LoadImageFromTexture(target.texture);
    ImageFlipVertical(&image);
    ExportImage(image, view->picture);
}
"""
MAIN = """
#include <unistd.h>

int main(void) {
    char top[4096];
    int failed = !getcwd(top, sizeof top);
    start();
    for (size_t i = 0; i < sizeof views / sizeof *views && !failed; i++) {
        failed = chdir(top) || chdir(views[i]->folder);
        draw(views[i]);
    }
    return failed;
}
"""


class Library(NamedTuple):
    data_format: str
    recipes: list[int]  # the manual's blocks
    code: str
    flags: str
    is_in_unstable: bool = True

    def draw(self, views):
        shutil.copy(ROOT / f"integrations/{self.data_format}/inlay_{self.data_format}.h", ".")
        names = [f"view_{number}" for number in range(len(views))]
        for number, view in enumerate(views.values()):
            Path(f"view_{number}.c").write_text(view_source(number, view))
        first = next(iter(views.values()))
        recipes = "".join(scene.recipe("c", "c", index) for index in self.recipes)
        table = f"extern const View {', '.join(names)};\nconst View *views[] = {{&{', &'.join(names)}}};\n"
        Path("main.c").write_text(
            recipes.replace("atlas.h", f"{first.atlas}.h") + TYPES + table + self.code + MAIN
        )
        build = f"cc -std=gnu99 -Wall -Wextra -Werror main.c {'.c '.join(names)}.c -o main {self.flags}"
        said = run("sh", "-c", f"{build} && ./main", screen=True, unstable=self.is_in_unstable)
        assert "WARNING" not in said, said
        return saved_pictures(views)


def view_source(number, view):
    """A file of its own, since the atlases of different folders have the same names."""
    folder, name = posixpath.split(view.atlas)
    prefix = re.sub(r"\W", "_", name)
    items = ""
    for sprite, *pose in view.items:
        constant = re.sub(r"\W", "_", f"{prefix}_sprite_{sprite}").upper()
        items += f"{{&{prefix}_sprites[{constant}], {str(pose)[1:-1]}}}, "
    picture = posixpath.relpath(f"drawn-{number}.png", folder or ".")
    numbers = str([*view.size, *view.background, int(view.by_helper)])[1:-1]
    return (
        f'#include "{view.atlas}.h"\n{TYPES}static const Item items[] = {{{items}}};\n'
        f'const View view_{number} = {{"{folder or "."}", "{picture}", {numbers},\n'
        f"    {prefix}_pages, {prefix.upper()}_NUM_PAGES, items, {len(view.items)}}};\n"
    )


LIBRARIES = {
    "sdl2": Library("sdl", [1, 3], SDL, "$(sdl2-config --cflags --libs) -lSDL2_image", is_in_unstable=False),
    "sdl3": Library("sdl", [0, 3], SDL, "-lSDL3 -lSDL3_image"),
    "raylib": Library("raylib", [2, 4], RAYLIB, "-lraylib"),
}

/* Draws the sprites of an atlas in the `sdl` format, meshes and rectangles alike, with SDL 3, or SDL
   2.0.18 or later. Include it after the atlas's header and, for SDL 3, after SDL's. */
#ifndef INLAY_SDL_H
#define INLAY_SDL_H

#ifndef SDL_MAJOR_VERSION
#include <SDL.h>
#endif

/* Where the pivot goes, and how the sprite is scaled and then turned clockwise about it. */
typedef struct InlayPose {
    float x, y, degrees, scale_x, scale_y;
} InlayPose;

static inline int inlay_sdl_draw_mesh(SDL_Renderer *renderer, SDL_Texture *page, const InlaySprite *sprite,
                                      const InlayMesh *mesh, InlayPose pose) {
    SDL_Vertex batch[3 * 64];
    int count = 0;
    float radians = pose.degrees * (3.14159265f / 180);
    float sine = SDL_sinf(radians), cosine = SDL_cosf(radians);
    /* SDL_RenderGeometry ignores the texture's own tint. */
#if SDL_MAJOR_VERSION >= 3
    SDL_FColor tint;
    float w, h;
    int status = SDL_GetTextureSize(page, &w, &h) ? 0 : -1;
    SDL_GetTextureColorModFloat(page, &tint.r, &tint.g, &tint.b);
    SDL_GetTextureAlphaModFloat(page, &tint.a);
#else
    SDL_Color tint;
    int w, h;
    int status = SDL_QueryTexture(page, NULL, NULL, &w, &h);
    SDL_GetTextureColorMod(page, &tint.r, &tint.g, &tint.b);
    SDL_GetTextureAlphaMod(page, &tint.a);
#endif
    for (int i = 0; i < mesh->index_count && status == 0; i++) {
        const InlayVertex *vertex = &mesh->vertices[mesh->indices[i]];
        float x = (vertex->x - sprite->pivot_x) * pose.scale_x;
        float y = (vertex->y - sprite->pivot_y) * pose.scale_y;
        SDL_Vertex posed = {{pose.x + x * cosine - y * sine, pose.y + x * sine + y * cosine},
                            tint,
                            {vertex->u / (float)w, vertex->v / (float)h}};
        batch[count++] = posed;
        if (count == (int)SDL_arraysize(batch) || i + 1 == mesh->index_count) {
            int result = SDL_RenderGeometry(renderer, page, batch, count, NULL, 0);
            status = SDL_MAJOR_VERSION >= 3 ? result - 1 : result; /* SDL 3 gives true for success */
            count = 0;
        }
    }
    return status;
}

/* `page` is the texture of sprite->page. Gives 0, or less if SDL fails. */
static inline int inlay_sdl_draw(SDL_Renderer *renderer, SDL_Texture *page, const InlaySprite *sprite,
                                 InlayPose pose) {
    static const unsigned short indices[] = {0, 1, 2, 0, 2, 3};
    InlayVertex corners[4];
    InlayMesh quad = {corners, 4, indices, 6};
    for (int i = 0; i < 4; i++) {
        int u = i == 1 || i == 2 ? sprite->w : 0;
        int v = i > 1 ? sprite->h : 0;
        corners[i].x = (float)(sprite->trim_x + (sprite->rotated ? v : u));
        corners[i].y = (float)(sprite->trim_y + (sprite->rotated ? sprite->w - u : v));
        corners[i].u = (float)(sprite->x + u);
        corners[i].v = (float)(sprite->y + v);
    }
    return inlay_sdl_draw_mesh(renderer, page, sprite, sprite->mesh ? sprite->mesh : &quad, pose);
}

#endif

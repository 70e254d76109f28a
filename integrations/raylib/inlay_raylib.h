/* Draws the sprites of an atlas in the `raylib` format, meshes and rectangles alike. Include it after the
   atlas's header. */
#ifndef INLAY_RAYLIB_H
#define INLAY_RAYLIB_H

#include <raylib.h>
#include <rlgl.h>

/* raylib batches quads, so each triangle repeats a corner. It culls those that turn clockwise on screen. */
static inline void inlay_raylib_draw_mesh(Texture2D page, const InlayMesh *mesh, bool is_mirrored,
                                          Color tint) {
    rlSetTexture(page.id);
    rlBegin(RL_QUADS);
    rlColor4ub(tint.r, tint.g, tint.b, tint.a);
    for (int i = 0; i < mesh->index_count; i += 3) {
        const InlayVertex *a = &mesh->vertices[mesh->indices[i]];
        const InlayVertex *b = &mesh->vertices[mesh->indices[i + 1]];
        const InlayVertex *c = &mesh->vertices[mesh->indices[i + 2]];
        bool is_clockwise = ((b->x - a->x) * (c->y - a->y) > (b->y - a->y) * (c->x - a->x)) != is_mirrored;
        const InlayVertex *corners[] = {a, a, is_clockwise ? c : b, is_clockwise ? b : c};
        for (int j = 0; j < 4; j++) {
            rlTexCoord2f(corners[j]->u / (float)page.width, corners[j]->v / (float)page.height);
            rlVertex2f(corners[j]->x, corners[j]->y);
        }
    }
    rlEnd();
    rlSetTexture(0);
}

/* `page` is the texture of sprite->page. The sprite is scaled, turned clockwise, and its pivot put at `at`.
 */
static inline void inlay_raylib_draw(Texture2D page, const InlaySprite *sprite, Vector2 at, float degrees,
                                     Vector2 scale, Color tint) {
    static const unsigned short indices[] = {0, 1, 2, 0, 2, 3};
    float x = (float)sprite->trim_x, y = (float)sprite->trim_y, u = (float)sprite->x, v = (float)sprite->y;
    float w = (float)sprite->w, h = (float)sprite->h;
    InlayVertex upright[] = {
        {x, y, u, v}, {x + w, y, u + w, v}, {x + w, y + h, u + w, v + h}, {x, y + h, u, v + h}};
    InlayVertex turned[] = {
        {x, y + w, u, v}, {x, y, u + w, v}, {x + h, y, u + w, v + h}, {x + h, y + w, u, v + h}};
    InlayMesh quad = {sprite->rotated ? turned : upright, 4, indices, 6};
    rlPushMatrix();
    rlTranslatef(at.x, at.y, 0);
    rlRotatef(degrees, 0, 0, 1);
    rlScalef(scale.x, scale.y, 1);
    rlTranslatef(-sprite->pivot_x, -sprite->pivot_y, 0);
    inlay_raylib_draw_mesh(page, sprite->mesh ? sprite->mesh : &quad, scale.x * scale.y < 0, tint);
    rlPopMatrix();
}

#endif

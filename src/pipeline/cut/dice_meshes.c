// From the places of a sprite's dice to its mesh.
#include "pipeline/cut/dice_sprites.h"

static inlay_vector place_on_page(const Tile *tile, int x, int y) {
    if (tile->rotation == INLAY_UPRIGHT) {
        return (inlay_vector){tile->x + x, tile->y + y};
    }
    return tile->rotation == INLAY_CLOCKWISE ? (inlay_vector){tile->x + tile->image.h - y, tile->y + x}
                                             : (inlay_vector){tile->x + y, tile->y + tile->image.w - x};
}

static void add_quad(inlay_rect in_sprite, const Tile *tile, int ring, inlay_vector *vertices,
                     inlay_vector *uvs) {
    static const int corners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < 4; i++) {
        int x = corners[i][0] * in_sprite.w;
        int y = corners[i][1] * in_sprite.h;
        vertices[i] = (inlay_vector){in_sprite.x + x, in_sprite.y + y};
        uvs[i] = place_on_page(tile, ring + x, ring + y);
    }
}

bool seat_diced_sprite(Run *run, const DicedSet *set, size_t sprite, const Tile *tiles, Seat *seat) {
    static const uint32_t quad_indices[] = {0, 1, 2, 0, 2, 3};
    const DicedSprite *diced = &set->sprites[sprite];
    const TrimmedImage *trimmed = &run->sprites.items[sprite].trimmed;
    size_t count = diced->patches.count;
    if (!count) {
        const Tile *tile = &tiles[diced->dice[0]];
        *seat = (Seat){.x = tile->x, .y = tile->y, .rotation = tile->rotation};
        return true;
    }
    inlay_mesh *mesh = ARENA_ARRAY(&run->arena, inlay_mesh, 1);
    inlay_vector *vertices = ARENA_ARRAY(&run->arena, inlay_vector, 4 * count);
    inlay_vector *uvs = ARENA_ARRAY(&run->arena, inlay_vector, 4 * count);
    uint32_t *indices = ARENA_ARRAY(&run->arena, uint32_t, 6 * count);
    if (!mesh || !vertices || !uvs || !indices) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        Patch patch = diced->patches.items[i];
        inlay_size size = patch_size(patch, 0);
        add_quad((inlay_rect){trimmed->x + patch.left, trimmed->y + patch.top, size.w, size.h},
                 &tiles[diced->dice[i]], diced->ring, vertices + 4 * i, uvs + 4 * i);
        for (size_t j = 0; j < 6; j++) {
            indices[6 * i + j] = (uint32_t)(4 * i) + quad_indices[j];
        }
    }
    *mesh = (inlay_mesh){vertices, uvs, 4 * count, indices, 2 * count, .is_diced = true};
    *seat = (Seat){.mesh = mesh};
    return true;
}

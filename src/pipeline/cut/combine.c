#include "pipeline/cut/combine.h"

#include "geometry/rect.h"

#include <stdlib.h>

static const Pixel ALPHA_BITS = 0xFF000000;

int steps_spanning(SpriteGroup group, int pixels) {
    int steps = 0;
    for (size_t view = 0; view < group.count; view++) {
        steps = max_int(steps, divide_up(pixels, grid_step(group, view)));
    }
    return steps;
}

// A box starts on the grid, but the edge of the source may end it within a step.
static inlay_rect box_in_steps(SpriteGroup group, size_t view, size_t sprite) {
    inlay_rect box = picture_box(&group.views[view].items[sprite]);
    int step = grid_step(group, view);
    return (inlay_rect){box.x / step, box.y / step, divide_up(box.w, step), divide_up(box.h, step)};
}

// The views of a sprite with nothing visible may have unlike boxes.
bool sprite_may_be_shaped(SpriteGroup group, size_t sprite) {
    bool may = !group.views[0].items[sprite].slice && !group.views[0].items[sprite].trimmed.blank;
    for (size_t view = 1; view < group.count && may; view++) {
        may = rects_equal(box_in_steps(group, view, sprite), box_in_steps(group, 0, sprite));
    }
    return may;
}

// Tools round the middle of a channel either way.
static bool is_flat_normal(Pixel pixel) {
    return abs((int)(pixel & 255) - 128) <= 1 && abs((int)(pixel >> 8 & 255) - 128) <= 1;
}

// Companions are often painted on an opaque background that says nothing, which must not hold a shape open.
static bool shows_something(Plane plane, Pixel pixel, int threshold) {
    switch (plane) {
    case PLANE_NORMAL:
        return pixel_alpha(pixel) && !is_flat_normal(pixel);
    case PLANE_EMISSIVE:
        return (int)pixel_alpha(pixel) > threshold && (pixel & ~ALPHA_BITS);
    case PLANE_MASK:
        return pixel != 0;
    default:
        return (int)pixel_alpha(pixel) > threshold;
    }
}

// The colour becomes a hash. A collision only makes a cut less good, since pieces merge by their true pixels.
static void mix_view(Image combined, const Sprite *sprite, Plane plane, int step) {
    Image image = sprite->trimmed.image;
    int threshold = sprite_threshold(sprite);
    const Pixel *pixel = image.pixels;
    for (int y = 0; y < image.h; y++) {
        Pixel *mixed = combined.pixels + (size_t)(y / step) * (size_t)combined.w;
        for (int left = 0; left < image.w; left += step, mixed++) {
            for (int x = left; x < min_int(left + step, image.w); x++, pixel++) {
                uint64_t hash = ((uint64_t)(*mixed & ~ALPHA_BITS) << 32 | *pixel) * 0x9E3779B97F4A7C15U;
                Pixel alpha = shows_something(plane, *pixel, threshold) ? ALPHA_BITS : *mixed & ALPHA_BITS;
                *mixed = alpha | (Pixel)(hash >> 40);
            }
        }
    }
}

bool combine_views(SpriteGroup group, size_t sprite, Arena *arena, ShapeSource *combined) {
    const Sprite *own = &group.views[0].items[sprite];
    if (group.count == 1) {
        *combined = (ShapeSource){own->trimmed, sprite_threshold(own)};
        return true;
    }
    int step = grid_step(group, 0);
    inlay_size source = {divide_up(own->trimmed.source.w, step), divide_up(own->trimmed.source.h, step)};
    inlay_rect box = box_in_steps(group, 0, sprite);
    Image image = {ARENA_ARRAY(arena, Pixel, rect_area(box)), box.w, box.h};
    for (size_t view = 0; image.pixels && view < group.count; view++) {
        const Sprites *sprites = &group.views[view];
        mix_view(image, &sprites->items[sprite], sprites->view->plane, grid_step(group, view));
    }
    *combined = (ShapeSource){{source, box.x, box.y, image}};
    return image.pixels != NULL;
}

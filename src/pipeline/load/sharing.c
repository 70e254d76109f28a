#include "pipeline/load/sharing.h"

#include "pipeline/run/picture.h"

void join_animations(const Run *run, size_t *sets, SpriteTest passes) {
    for (size_t i = 0; i < run->atlas.animation_count; i++) {
        const inlay_animation *animation = &run->atlas.animations[i];
        size_t first = SIZE_MAX;
        for (size_t j = 0; j < animation->frame_count; j++) {
            size_t frame = animation->frames[j];
            if (!passes || passes(&run->sprites.items[frame])) {
                first = first == SIZE_MAX ? frame : first;
                sets_join(sets, first, frame);
            }
        }
    }
}

bool any_sprite(const Run *run, SpriteTest passes) {
    for (size_t i = 0; i < run->sprites.count; i++) {
        if (passes(&run->sprites.items[i])) {
            return true;
        }
    }
    return false;
}

static bool shares_trim(const Sprite *sprite) {
    return sprite_settings(sprite)->share_trim && sprite_settings(sprite)->trim && !sprite->slice;
}

inlay_status share_trim_boxes(Run *run) {
    if (!any_sprite(run, shares_trim)) {
        return INLAY_OK;
    }
    Sprites sprites = run->sprites;
    size_t *sets = sets_create(&run->arena, sprites.count);
    inlay_rect *boxes = ARENA_ARRAY(&run->arena, inlay_rect, sprites.count);
    if (!sets || !boxes) {
        return log_no_memory(run->log);
    }
    join_animations(run, sets, shares_trim);
    for (size_t i = 0; i < sprites.count; i++) {
        inlay_rect *box = &boxes[sets_find(sets, i)];
        *box = sprites.items[i].trimmed.blank ? *box : rect_around(*box, picture_box(&sprites.items[i]));
    }
    for (size_t i = 0; i < sprites.count; i++) {
        Sprite *sprite = &sprites.items[i];
        inlay_rect box = boxes[sets_find(sets, i)];
        box.w = min_int(box.w, sprite->trimmed.source.w - box.x); // frames may differ in size
        box.h = min_int(box.h, sprite->trimmed.source.h - box.y);
        if (box.w > 0 && box.h > 0 && !rects_equal(box, picture_box(sprite)) &&
            !picture_reframe(sprite, box, &run->arena)) {
            return log_no_memory(run->log);
        }
    }
    return INLAY_OK;
}

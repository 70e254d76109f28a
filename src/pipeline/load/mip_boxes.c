#include "pipeline/load/mip_boxes.h"

#include "geometry/rect.h"
#include "pipeline/run/picture.h"

// Turning counts one side from its far end.
static bool turning_shifts_levels(const Run *run, const Sprite *sprite, int texel) {
    inlay_rect box = picture_box(sprite);
    int side = run->consumers.rotation == INLAY_CLOCKWISE ? box.h : box.w;
    return (side + 2 * sprite_settings(sprite)->extrude) % texel != 0;
}

inlay_status align_boxes_to_mips(Run *run) {
    int texel = texture_texel_side(&run->settings->texture);
    if (texel == 1) {
        return INLAY_OK;
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        Sprite *sprite = &run->sprites.items[i];
        inlay_size source = sprite->trimmed.source;
        inlay_rect box = rect_overlap(rect_in_whole_cells(picture_box(sprite), texel),
                                      (inlay_rect){0, 0, source.w, source.h});
        if (!sprite->trimmed.blank && !rects_equal(box, picture_box(sprite)) &&
            !picture_reframe(sprite, box, &run->arena)) {
            return log_no_memory(run->log);
        }
    }
    for (size_t i = 0; i < run->atlas.animation_count; i++) {
        const inlay_animation *animation = &run->atlas.animations[i];
        for (size_t j = 0; j < animation->frame_count; j++) {
            Sprite *sprite = &run->sprites.items[animation->frames[j]];
            sprite->stays_upright = turning_shifts_levels(run, sprite, texel);
        }
    }
    return INLAY_OK;
}

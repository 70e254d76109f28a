#include "pipeline/plan/sprites.h"

#include "base/containers.h"
#include "base/hash.h"
#include "image/compose.h"
#include "image/expand.h"

uint64_t picture_hash(Image image) {
    Bytes stored = image_storage(image);
    return hash_bytes(stored.data, stored.size, 0) + (uint64_t)image.w * 0x9E3779B97F4A7C15U;
}

bool images_equal(Image a, Image b) {
    Bytes stored = image_storage(a);
    return a.w == b.w && a.h == b.h && !a.indexed == !b.indexed &&
           memcmp(stored.data, image_storage(b).data, stored.size) == 0;
}

bool picture_expand(Sprite *sprite, Arena *arena) {
    if (!sprite->trimmed.image.indexed) {
        return true;
    }
    bool done = image_expand(&sprite->trimmed.image, arena);
    sprite->hash = picture_hash(sprite->trimmed.image);
    return done;
}

bool picture_reframe(Sprite *sprite, inlay_rect box, Arena *arena) {
    TrimmedImage *trimmed = &sprite->trimmed;
    Image image = {ARENA_ARRAY(arena, Pixel, (size_t)box.w * (size_t)box.h), box.w, box.h};
    if (!image.pixels) {
        return false;
    }
    image_paste(image, trimmed->image, trimmed->x - box.x, trimmed->y - box.y);
    *trimmed = (TrimmedImage){trimmed->source, box.x, box.y, image};
    sprite->hash = picture_hash(image);
    return true;
}

int trim_threshold(const FormatCaps *caps, const Source *source) {
    const SpriteOptions *own = source->options;
    bool trims = caps->allows_trim && own->settings.trim && !own->slice && !source->is_nine_patch;
    return trims ? own->settings.alpha_threshold : TRIM_OFF;
}

bool any_sprite(const Sprites *sprites, SpriteTest passes) {
    for (size_t i = 0; i < sprites->count; i++) {
        if (passes(&sprites->items[i])) {
            return true;
        }
    }
    return false;
}

void join_animation_frames(const Sprites *sprites, SpriteTest passes, size_t *sets) {
    for (size_t i = 0; i < sprites->animation_count; i++) {
        const inlay_animation *animation = &sprites->animations[i];
        size_t first = SIZE_MAX;
        for (size_t j = 0; j < animation->frame_count; j++) {
            size_t frame = animation->frames[j];
            if (!passes || passes(&sprites->items[frame])) {
                first = first == SIZE_MAX ? frame : first;
                sets_join(sets, first, frame);
            }
        }
    }
}

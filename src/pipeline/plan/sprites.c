#include "pipeline/plan/sprites.h"

#include "base/containers.h"
#include "base/hash.h"
#include "geometry/rect.h"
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

static inlay_rect whole_box(const Sprite *sprite) {
    return (inlay_rect){0, 0, sprite->trimmed.source.w, sprite->trimmed.source.h};
}

bool picture_take_box(Sprite *sprite, inlay_rect box, Arena *arena) {
    box = rect_overlap(box, whole_box(sprite));
    return !box.w || rects_equal(box, picture_box(sprite)) || picture_reframe(sprite, box, arena);
}

bool picture_finish(Sprite *sprite, const FormatCaps *caps, Arena *arena) {
    const TrimmedImage *trimmed = &sprite->trimmed;
    bool is_cut = trimmed->blank || !sizes_equal(image_size(trimmed->image), trimmed->source);
    if ((is_cut && trim_threshold(caps, sprite->source) == TRIM_OFF) ||
        (trimmed->blank && caps->keeps_blanks_whole)) {
        return picture_reframe(sprite, whole_box(sprite), arena);
    }
    sprite->hash = picture_hash(trimmed->image);
    return true;
}

int trim_threshold(const FormatCaps *caps, const Source *source) {
    const SpriteOptions *own = source->options;
    bool trims = caps->allows_trim && own->settings.trim && !own->slice && !source->is_nine_patch;
    return trims ? own->settings.alpha_threshold : TRIM_OFF;
}

const Sprite *find_sprite(const Sprites *sprites, SpriteTest passes) {
    for (size_t i = 0; i < sprites->count; i++) {
        if (passes(&sprites->items[i])) {
            return &sprites->items[i];
        }
    }
    return NULL;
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

#include "pipeline/run/picture.h"

#include "base/common.h"
#include "base/hash.h"
#include "image/expand.h"
#include "model/settings.h"

uint64_t picture_hash(Image image) {
    Bytes stored = image_storage(image);
    return hash_bytes(stored.data, stored.size, 0) + (uint64_t)image.w * 0x9E3779B97F4A7C15U;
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

bool images_equal(Image a, Image b) {
    Bytes stored = image_storage(a);
    return a.w == b.w && a.h == b.h && !a.indexed == !b.indexed &&
           memcmp(stored.data, image_storage(b).data, stored.size) == 0;
}

int trim_threshold(const Run *run, const Source *source) {
    const SpriteOptions *traits = source->traits;
    bool trims =
        run->consumers.allows_trim && traits->settings.trim && !traits->slice && !source->is_nine_patch;
    return trims ? traits->settings.alpha_threshold : TRIM_OFF;
}

bool run_only_draws(const Run *run) {
    const Settings *settings = run->settings;
    return run == run->first && !run->next && run->atlas.scale == SCALE_ONE && !run->supplies &&
           settings->shape == SHAPE_RECT && settings->effort != EFFORT_BEST &&
           settings->texture.kind != TEXTURE_PNG8 && !keeps_layout(run) && !settings->report;
}

int run_largest_scale(const Run *run) {
    bool is_hand_drawn = false;
    for (const Supply *supply = run->supplies; supply; supply = supply->next) {
        is_hand_drawn |= supply->plane == PLANE_COLOR && !supply->is_redrawn;
    }
    int largest = 0;
    for (; run; run = next_scale(run)) {
        largest =
            is_hand_drawn && run->atlas.scale != SCALE_ONE ? largest : max_int(largest, run->atlas.scale);
    }
    return largest;
}

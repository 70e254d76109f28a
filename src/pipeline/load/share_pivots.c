// One feet or centroid pivot for all the frames of an animation. Frames of different sizes were cropped one
// by one, so their corners do not line up: they are compared about their middles.
#include "pipeline/load/logic.h"
#include "pipeline/load/sharing.h"

#include <math.h>
#include <stdlib.h>

typedef struct Sharer {
    size_t group, index;
    inlay_size size;
    OwnLogic *own;
} Sharer;

static bool shares_feet(const Sprite *sprite) {
    return sprite_settings(sprite)->share_pivot && sprite_settings(sprite)->pivot.kind == PIVOT_FEET;
}

static bool shares_centroid(const Sprite *sprite) {
    return sprite_settings(sprite)->share_pivot && sprite_settings(sprite)->pivot.kind == PIVOT_CENTROID;
}

static int compare_sharers(const void *first, const void *second) {
    const Sharer *a = first;
    const Sharer *b = second;
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    return a->size.h != b->size.h ? a->size.h - b->size.h : a->index < b->index ? -1 : 1;
}

// Frames of one height, which lie together, stand on the lowest ground that any of them touches.
static void share_ground(const Sharer *sharers, size_t count) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        double ground = 0;
        for (; end < count && sharers[end].size.h == sharers[start].size.h; end++) {
            ground = sharers[end].own->pivot_was_seen ? fmax(ground, sharers[end].own->pivot.y) : ground;
        }
        for (size_t i = start; i < end && ground > 0; i++) {
            sharers[i].own->pivot.y = ground;
        }
    }
}

// Shared feet are midway along the stride, on a half pixel.
static void share_in_group(const Sharer *sharers, size_t count, bool feet) {
    inlay_vector total = {0};
    double seen = 0;
    for (const Sharer *each = sharers; each < sharers + count; each++) {
        each->own->logic.pivot_group = each->group + 1;
        if (each->own->pivot_was_seen) {
            total.x += each->own->pivot.x - each->size.w / 2.0;
            total.y += each->own->pivot.y - each->size.h / 2.0;
            seen++;
        }
    }
    for (const Sharer *each = sharers; seen > 0 && each < sharers + count; each++) {
        inlay_vector mean = {each->size.w / 2.0 + total.x / seen, each->size.h / 2.0 + total.y / seen};
        each->own->pivot = feet ? (inlay_vector){round(mean.x * 2) / 2, each->own->pivot.y} : mean;
    }
    if (feet) {
        share_ground(sharers, count);
    }
}

static inlay_status share_one_kind(Run *run, SpriteTest shares) {
    if (!any_sprite(run, shares)) {
        return INLAY_OK;
    }
    size_t *sets = sets_create(&run->arena, run->sprites.count);
    Sharer *sharers = ARENA_ARRAY(&run->arena, Sharer, run->sprites.count);
    if (!sets || !sharers) {
        return log_no_memory(run->log);
    }
    join_animations(run, sets, shares);
    size_t count = 0;
    for (size_t i = 0; i < run->sprites.count; i++) {
        const Sprite *sprite = &run->sprites.items[i];
        if (shares(sprite)) {
            sharers[count++] =
                (Sharer){sets_find(sets, i), i, sprite->trimmed.source, (OwnLogic *)sprite->logic};
        }
    }
    qsort(sharers, count, sizeof *sharers, compare_sharers);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && sharers[end].group == sharers[start].group) {
            end++;
        }
        share_in_group(sharers + start, end - start, shares == shares_feet);
    }
    return INLAY_OK;
}

inlay_status share_pivots(Run *run) {
    inlay_status status = share_one_kind(run, shares_feet);
    return status ? status : share_one_kind(run, shares_centroid);
}

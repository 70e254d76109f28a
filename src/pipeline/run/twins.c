#include "pipeline/run/twins.h"

#include "base/hash.h"
#include "image/expand.h"
#include "pipeline/run/picture.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { GLANCES = 8, GLANCE_PIXELS = 32 };

/** A sprite that is large enough for it, or its twin, to be indexed. */
typedef struct Suspect {
    Sprite *sprite;
    uint64_t glance; /**< Stands for a few of its pixels. */
    bool needs_pixels;
} Suspect;

typedef struct Lineup {
    Run *run;
    CpuLevel cpu;
    Suspect *suspects;
    size_t count;
    atomic_bool has_failed;
} Lineup;

// Stretches along the diagonal.
static void take_glance(void *context, size_t index, int worker) {
    (void)worker;
    Lineup *lineup = context;
    const Image *image = &lineup->suspects[index].sprite->trimmed.image;
    Pixel seen[GLANCES][GLANCE_PIXELS];
    for (size_t i = 0; i < GLANCES; i++) {
        size_t x = (size_t)max_int(image->w - GLANCE_PIXELS, 0) * i / (GLANCES - 1);
        size_t y = (size_t)image->h * (2 * i + 1) / (2 * GLANCES);
        size_t start = min_size(y * (size_t)image->w + x, image_area(*image) - GLANCE_PIXELS);
        image_copy_pixels(lineup->cpu, image, start, GLANCE_PIXELS, seen[i]);
    }
    lineup->suspects[index].glance =
        hash_bytes(seen, sizeof seen, (uint64_t)image->w << 32 | (uint64_t)image->h);
}

static int compare_suspects(const void *first, const void *second) {
    const Suspect *a = first;
    const Suspect *b = second;
    return a->glance != b->glance ? (a->glance > b->glance) - (a->glance < b->glance)
                                  : (a->sprite > b->sprite) - (a->sprite < b->sprite);
}

static void mark_lookalikes(Lineup *lineup) {
    Suspect *suspects = lineup->suspects;
    qsort(suspects, lineup->count, sizeof *suspects, compare_suspects);
    for (size_t start = 0, end = 0; start < lineup->count; start = end) {
        bool is_mixed = false;
        for (; end < lineup->count && suspects[end].glance == suspects[start].glance; end++) {
            is_mixed |= suspects[end].sprite->hash != suspects[start].sprite->hash;
        }
        for (size_t i = start; i < end; i++) {
            suspects[i].needs_pixels = is_mixed;
        }
    }
}

static void expand_lookalike(void *context, size_t index, int worker) {
    Lineup *lineup = context;
    const Suspect *suspect = &lineup->suspects[index];
    if (suspect->needs_pixels && !picture_expand(suspect->sprite, &lineup->run->worker_arenas[worker])) {
        lineup->has_failed = true;
    }
}

// Equal pictures may have different palettes, and so different hashes. Those that look alike are expanded.
static inlay_status make_hashes_comparable(Run *run) {
    Lineup lineup = {run, system_cpu_level(), malloc((run->sprites.count + 1) * sizeof(Suspect))};
    if (!lineup.suspects) {
        return log_no_memory(run->log);
    }
    bool has_indexed = false;
    for (Sprite *sprite = run->sprites.items; sprite < run->sprites.items + run->sprites.count; sprite++) {
        if (image_area(sprite->trimmed.image) >= INDEXED_LEAST_AREA) {
            lineup.suspects[lineup.count++] = (Suspect){sprite};
            has_indexed |= sprite->trimmed.image.indexed != NULL;
        }
    }
    inlay_status status = has_indexed ? run_on_pool(run, lineup.count, take_glance, &lineup) : INLAY_OK;
    if (has_indexed && status == INLAY_OK) {
        mark_lookalikes(&lineup);
        status = run_on_pool(run, lineup.count, expand_lookalike, &lineup);
    }
    free(lineup.suspects);
    return lineup.has_failed ? log_no_memory(run->log) : status;
}

static bool pictures_equal(const Sprite *a, const Sprite *b) {
    return a->hash == b->hash && images_equal(a->trimmed.image, b->trimmed.image) &&
           (!a->follower || pictures_equal(a->follower, b->follower));
}

inlay_status merge_pictures(Run *run) {
    inlay_status status = make_hashes_comparable(run);
    if (status != INLAY_OK) {
        return status;
    }
    Sprite *sprites = run->sprites.items;
    size_t capacity = hash_table_capacity(run->sprites.count);
    uint32_t *slots = calloc(capacity, sizeof *slots); // a sprite's index plus one
    if (!slots) {
        return log_no_memory(run->log);
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        size_t at = sprites[i].hash & (capacity - 1);
        while (slots[at] && !pictures_equal(&sprites[slots[at] - 1], &sprites[i])) {
            at = (at + 1) & (capacity - 1);
        }
        slots[at] = slots[at] ? slots[at] : (uint32_t)i + 1;
        sprites[i].picture = slots[at] - 1;
    }
    free(slots);
    return INLAY_OK;
}

// Deflate sees only a few rows of a page at once, so two pictures help each other if they have the same
// colours in the same rows. Sketches estimate how far they do (one-permutation hashing: Li, Owen and Zhang,
// 2012), and each picture is followed by the most similar one of its height.
#include "pipeline/cut/likeness.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { SKETCH_SIZE = 128, EMPTY = UINT16_MAX, MOST_CANDIDATES = 2048, LEAST_PERCENT = 8 };

typedef struct PendingParts {
    uint16_t least[SKETCH_SIZE]; // the least hash in each part of the range
    PackRect *piece;
    Image image;
} PendingParts;

static void add_feature(PendingParts *sketch, uint64_t feature, int y) {
    uint64_t hash = random_next(&(Random){feature + (uint64_t)y * 0xD6E8FEB86659FD93U});
    uint16_t *least = &sketch->least[hash % SKETCH_SIZE];
    *least = (uint16_t)min_int(*least, (int)(hash >> 48));
}

// A pixel that repeats its neighbour is cheap anyway.
static void draw_sketch(void *context, size_t index, int worker) {
    (void)worker;
    PendingParts *sketch = (PendingParts *)context + index;
    Image image = sketch->image;
    memset(sketch->least, 0xFF, sizeof sketch->least);
    for (int y = 0; y < image.h; y++) {
        const Pixel *row = image.pixels + (size_t)y * (size_t)image.w;
        Pixel before = 0;
        for (int x = 0; x < image.w; before = row[x++]) {
            if (row[x] != before && (!y || row[x] != row[x - image.w])) {
                add_feature(sketch, row[x], y);
                add_feature(sketch, (uint64_t)~before << 32 | row[x], y);
            }
        }
    }
}

static int percent_shared(const PendingParts *a, const PendingParts *b) {
    uint16_t shared = 0, used = 1;
    for (int i = 0; i < SKETCH_SIZE; i++) {
        shared += (a->least[i] == b->least[i]) & (a->least[i] != EMPTY);
        used += (a->least[i] & b->least[i]) != EMPTY;
    }
    return 100 * shared / used;
}

static int compare_heights(const void *first, const void *second) {
    const PackRect *a = (*(PendingParts *const *)first)->piece;
    const PackRect *b = (*(PendingParts *const *)second)->piece;
    return a->size.h != b->size.h ? a->size.h - b->size.h : (a > b) - (a < b);
}

// Moves the sketch that is most like the first up behind it. False if none is like it.
static bool bring_up_nearest(PendingParts **order, size_t count) {
    size_t nearest = 0;
    int most = LEAST_PERCENT - 1;
    for (size_t i = 1; i < count && order[i]->piece->size.h == order[0]->piece->size.h; i++) {
        int shared = percent_shared(order[0], order[i]);
        if (shared > most) {
            most = shared;
            nearest = i;
        }
    }
    if (nearest) {
        PendingParts *moved = order[nearest];
        memmove(order + 2, order + 1, (nearest - 1) * sizeof(PendingParts *));
        order[1] = moved;
    }
    return nearest;
}

static void number_pieces(PendingParts **order, size_t count) {
    qsort(order, count, sizeof(PendingParts *), compare_heights);
    int number = 2;
    bool has_leader = false;
    for (size_t i = 0; i < count; i++) {
        bool has_follower = bring_up_nearest(order + i, min_size(count - i, MOST_CANDIDATES));
        order[i]->piece->likeness = has_leader || has_follower ? number : 0;
        number += has_follower ? 1 : 2;
        has_leader = has_follower;
    }
}

bool find_likeness(Run *run, const Pieces *pieces) {
    Arena arena = {0};
    PendingParts *sketches = ARENA_ARRAY(&arena, PendingParts, pieces->count);
    PendingParts **order = ARENA_ARRAY(&arena, PendingParts *, pieces->count);
    for (size_t i = 0; sketches && order && i < pieces->count; i++) {
        sketches[i].piece = &pieces->items[i];
        sketches[i].image = run->sprites.items[pieces->sprite_of[i]].trimmed.image;
        order[i] = &sketches[i];
    }
    if (sketches && order && pool_run(run->pool, pieces->count, draw_sketch, sketches)) {
        number_pieces(order, pieces->count);
    }
    arena_free(&arena);
    return sketches && order;
}

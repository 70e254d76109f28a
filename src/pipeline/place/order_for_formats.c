// The order of another tool, for a format whose layouts must match that tool's.
#include "pipeline/place/arrange.h"

#include <stdlib.h>

typedef struct Ranked {
    const char *key, *name;
    size_t sprite;
} Ranked;

static int compare_ranked(const void *first, const void *second) {
    const Ranked *a = first;
    const Ranked *b = second;
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->name, b->name);
}

static bool put_in_order(Run *run, const Format *format) {
    size_t count = run->sprites.count;
    Ranked *ranked = ARENA_ARRAY(&run->arena, Ranked, count);
    size_t *order = ARENA_ARRAY(&run->arena, size_t, count);
    if (!ranked || !order) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = run->sprites.items[i].name.text;
        ranked[i] = (Ranked){format->order_key(&run->arena, name), name, i};
        if (!ranked[i].key) {
            return false;
        }
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++) {
        order[i] = ranked[i].sprite;
    }
    run->atlas.format_order = order;
    return true;
}

inlay_status order_for_formats(Run *run) {
    for (size_t i = 0; i < run->consumers.count; i++) {
        if (run->consumers.formats[i]->order_key) {
            return put_in_order(run, run->consumers.formats[i]) ? INLAY_OK : log_no_memory(run->log);
        }
    }
    return INLAY_OK;
}

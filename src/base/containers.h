// Small containers: a map from text, a list of paths, a bit set and disjoint sets.
#ifndef INLAY_BASE_CONTAINERS_H
#define INLAY_BASE_CONTAINERS_H

#include "base/memory.h"

#define TEXT_MAP_MISSING SIZE_MAX

/** A hash table from text to an index. It starts as {allocator}. Keys are not copied, and must outlast it. */
typedef struct TextMap {
    const Allocator *allocator;
    struct TextMapSlot *slots;
    size_t capacity, count;
} TextMap;

/** Makes room for `count` keys in all, after which adding them cannot fail. */
bool text_map_reserve(TextMap *map, size_t count);

size_t text_map_find(const TextMap *map, const char *key);
/** The key is the first `length` bytes of `text`. */
size_t text_map_find_start(const TextMap *map, const char *text, size_t length);

/** The index stored for `key`, which is `index` if the key is new; TEXT_MAP_MISSING if memory runs out. */
size_t text_map_add(TextMap *map, const char *key, size_t index);

void text_map_free(TextMap *map);

/** The paths are not copied. It starts as {allocator}. Running out of memory sets `failed` for good. */
typedef struct PathList {
    const Allocator *allocator;
    const char **items;
    size_t count, capacity;
    bool failed;
} PathList;

/** NULL is taken as a lack of memory. */
static inline void path_list_add(PathList *list, const char *path) {
    list->failed |= !path || !ARRAY_ADD(list->allocator, list->items, list->count, list->capacity, path);
}

static inline void path_list_free(PathList *list) {
    memory_free(list->allocator, list->items);
    *list = (PathList){list->allocator};
}

// A small set of numbers, held by value.

enum { BITS_CAPACITY = 128 };

typedef struct Bits {
    uint64_t words[BITS_CAPACITY / 64];
} Bits;

static inline void bits_add(Bits *bits, size_t number) {
    bits->words[number / 64] |= (uint64_t)1 << number % 64;
}

static inline bool bits_have(const Bits *bits, size_t number) {
    return bits->words[number / 64] >> number % 64 & 1;
}

/** Takes out the lowest number. False if there is none. */
static inline bool bits_take(Bits *bits, size_t *number) {
    for (size_t i = 0; i < COUNT_OF(bits->words); i++) {
        if (bits->words[i]) {
            *number = i * 64 + (size_t)__builtin_ctzll(bits->words[i]);
            bits->words[i] &= bits->words[i] - 1;
            return true;
        }
    }
    return false;
}

// Disjoint sets of the numbers from 0 (union-find). A set is known by its lowest member.

/** Each number alone in a set. NULL if memory runs out. */
static inline size_t *sets_create(Arena *arena, size_t count) {
    size_t *sets = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; sets && i < count; i++) {
        sets[i] = i;
    }
    return sets;
}

static inline size_t sets_find(size_t *sets, size_t member) {
    while (sets[member] != member) {
        member = sets[member] = sets[sets[member]];
    }
    return member;
}

static inline void sets_join(size_t *sets, size_t a, size_t b) {
    a = sets_find(sets, a);
    b = sets_find(sets, b);
    sets[max_size(a, b)] = min_size(a, b);
}

#endif

#include "base/containers.h"

#include "base/hash.h"

#include <string.h>

typedef struct TextMapSlot {
    const char *key;
    uint32_t hash;
    uint32_t index;
} TextMapSlot;

static TextMapSlot *find_slot(const TextMap *map, const char *key, size_t length, uint32_t hash) {
    for (size_t at = hash;; at++) {
        TextMapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key ||
            (slot->hash == hash && strncmp(slot->key, key, length) == 0 && !slot->key[length])) {
            return slot;
        }
    }
}

bool text_map_reserve(TextMap *map, size_t count) {
    TextMap grown = {map->allocator, .capacity = max_size(map->capacity, 16), .count = map->count};
    while (grown.capacity < count + count / 2) {
        grown.capacity *= 2;
    }
    if (grown.capacity == map->capacity) {
        return true;
    }
    grown.slots = memory_zeroed(map->allocator, grown.capacity, sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].key) {
            *find_slot(&grown, map->slots[i].key, strlen(map->slots[i].key), map->slots[i].hash) =
                map->slots[i];
        }
    }
    memory_free(map->allocator, map->slots);
    *map = grown;
    return true;
}

size_t text_map_find_start(const TextMap *map, const char *text, size_t length) {
    const TextMapSlot *slot =
        map->count ? find_slot(map, text, length, (uint32_t)hash_bytes(text, length, 0)) : NULL;
    return slot && slot->key ? slot->index : TEXT_MAP_MISSING;
}

size_t text_map_find(const TextMap *map, const char *key) {
    return text_map_find_start(map, key, strlen(key));
}

size_t text_map_add(TextMap *map, const char *key, size_t index) {
    if (!text_map_reserve(map, map->count + 1)) {
        return TEXT_MAP_MISSING;
    }
    size_t length = strlen(key);
    uint32_t hash = (uint32_t)hash_bytes(key, length, 0);
    TextMapSlot *slot = find_slot(map, key, length, hash);
    if (!slot->key) {
        *slot = (TextMapSlot){key, hash, (uint32_t)index};
        map->count++;
    }
    return slot->index;
}

void text_map_free(TextMap *map) {
    memory_free(map->allocator, map->slots);
    *map = (TextMap){map->allocator};
}

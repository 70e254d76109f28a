// Fast hashes, the same on every machine. They are not proof against forgery.
#ifndef INLAY_BASE_HASH_H
#define INLAY_BASE_HASH_H

#include "base/common.h"

uint64_t hash_bytes(const void *data, size_t size, uint64_t seed);
uint64_t hash_text(const char *text);

/** The same as hash_bytes gives for the parts joined, with a seed of 0. */
uint64_t hash_parts(const Bytes *parts, size_t count);

/** The 48 bits that marks hold, as 12 hexadecimal digits. Users' files store them, so this never changes. */
static inline unsigned long long hash_for_mark(const char *text, size_t length) {
    return hash_bytes(text, length, 0) >> 16;
}

/** The slots for `count` entries in an open-addressed table: a power of two, at most half full. */
static inline size_t hash_table_capacity(size_t count) {
    size_t capacity = 16;
    while (capacity < 2 * count) {
        capacity *= 2;
    }
    return capacity;
}

#endif

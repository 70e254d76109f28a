// Fast hashes and seeded random numbers, the same on every machine. Neither is cryptographic.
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

// Random numbers by SplitMix64 (Steele, Lea and Flood, 2014).

typedef struct Random {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t mixed = random->state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31);
}

/** From 0 to limit - 1. */
static inline int random_below(Random *random, int limit) {
    return (int)((random_next(random) >> 32) * (uint64_t)limit >> 32);
}

/** From `low` to `high`, both included. */
static inline int random_between(Random *random, int low, int high) {
    return low + random_below(random, high - low + 1);
}

#endif

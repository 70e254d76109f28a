// Sorting for the rectangle layouts. The C library's qsort may call malloc, behind the caller's allocator.
#ifndef INLAY_PACK_RECT_SORT_H
#define INLAY_PACK_RECT_SORT_H

#include "base/hash.h"

#include <assert.h>
#include <string.h>

enum { SORT_MOST_ITEM_SIZE = 32 };

static inline void sort_swap(uint8_t *a, uint8_t *b, size_t size) {
    uint8_t spare[SORT_MOST_ITEM_SIZE];
    memcpy(spare, a, size);
    memmove(a, b, size);
    memcpy(b, spare, size);
}

/**
 * As qsort: a quicksort, whose random pivots suit input that is partly in order. It is inlined, so that the
 * comparison is too.
 */
static inline __attribute__((always_inline)) void sort_in_place(void *items, size_t count, size_t size,
                                                                int (*compare)(const void *, const void *)) {
    assert(size <= SORT_MOST_ITEM_SIZE && count <= INT32_MAX);
    struct SortRange {
        uint8_t *first;
        size_t count;
    } waiting[32] = {{items, count}}; // the larger part waits, so each is at most half of the one before
    Random random = {count};
    for (int depth = 1; depth > 0;) {
        for (struct SortRange range = waiting[--depth]; range.count > 1;) {
            uint8_t *pivot = range.first, *low = pivot + size, *high = pivot + (range.count - 1) * size;
            sort_swap(pivot, pivot + (size_t)random_below(&random, (int)range.count) * size, size);
            for (;; low += size, high -= size) {
                while (low <= high && compare(low, pivot) < 0) {
                    low += size;
                }
                while (low <= high && compare(high, pivot) > 0) {
                    high -= size;
                }
                if (low >= high) {
                    break;
                }
                sort_swap(low, high, size);
            }
            sort_swap(pivot, high, size);
            struct SortRange below = {pivot, (size_t)(high - pivot) / size};
            struct SortRange above = {high + size, range.count - 1 - below.count};
            waiting[depth++] = below.count < above.count ? above : below;
            range = below.count < above.count ? below : above;
        }
    }
}

#endif

// Small definitions that every part uses.
#ifndef INLAY_BASE_COMMON_H
#define INLAY_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__MINGW32__) && !defined(__clang__) // where plain printf means Microsoft's dialect
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

/** A view of memory that something else owns. */
typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline int64_t min_int64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/** For a value that is not negative. */
static inline int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

/** Likewise. */
static inline int round_up(int value, int step) {
    return divide_up(value, step) * step;
}

/** The "s" of a plural. */
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/** How much a search may spend. It is counted in work, never in seconds, so results repeat anywhere. */
typedef enum Effort { EFFORT_FAST, EFFORT_GOOD, EFFORT_BEST } Effort;

#endif

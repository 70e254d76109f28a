// Memory from the caller's allocator, or from the C library: single blocks, working memory, and arenas.
#ifndef INLAY_BASE_MEMORY_H
#define INLAY_BASE_MEMORY_H

#include "base/common.h"
#include "inlay.h"

#include <stdarg.h>

/** Wherever one is taken or held, NULL means the C library's. */
typedef inlay_allocator Allocator;

/** These three give NULL if memory runs out. A block goes back to the allocator that it came from. */
void *memory_alloc(const Allocator *allocator, size_t size);
void *memory_zeroed(const Allocator *allocator, size_t count, size_t item_size);
/** Keeps the first `used` bytes. `block` may be NULL, and is unchanged after a failure. */
void *memory_resize(const Allocator *allocator, void *block, size_t used, size_t size);
void memory_free(const Allocator *allocator, void *block);

/** From this size a block is backed by huge pages, which spares hundreds of page faults for each. */
enum { MEMORY_HUGE_PAGE = 2 << 20 };

/** As memory_alloc, for a block that may be large. Free it with the same size. */
void *memory_block_alloc(const Allocator *allocator, size_t size);
void memory_block_free(const Allocator *allocator, void *block, size_t size);

/** Working memory that is reused from one task to the next. It starts as {allocator}. */
typedef struct Scratch {
    const Allocator *allocator;
    void *data;
    size_t capacity;
} Scratch;

/**
 * At least `size` bytes, or NULL. What it held is lost if it has to grow. As with arena_alloc, work out a
 * size that input controls in 64 bits, since size_t may have 32.
 */
void *scratch_reserve(Scratch *scratch, uint64_t size);
void scratch_free(Scratch *scratch);

/**
 * Makes room for one more item in an array from `allocator` that holds `count`. `items` is the address of the
 * array's pointer. On failure the array is unchanged.
 */
bool array_make_room(const Allocator *allocator, void *items, size_t *capacity, size_t count,
                     size_t item_size);

/** Appends an item to such an array. False if memory runs out, and the item is then not evaluated. */
#define ARRAY_ADD(allocator, items, count, capacity, ...)                                      \
    (array_make_room(allocator, &(items), &(capacity), count, sizeof(__typeof__(*(items)))) && \
     ((items)[count] = (__VA_ARGS__), ++(count)))

/* Arenas: many allocations with one lifetime. Every function gives NULL when memory runs out */

/** For one thread at a time. It starts as {allocator}. */
typedef struct Arena {
    const Allocator *allocator;
    struct ArenaBlock *blocks;
    uint8_t *next;
    size_t room;
    size_t used;
} Arena;

/** Memory on the stack for an arena to start with. */
typedef struct ArenaStart {
    _Alignas(16) uint8_t bytes[4096];
} ArenaStart;

/**
 * For small work that should not fail: the allocator is asked only once `start` is used up. Nothing may
 * absorb such an arena.
 */
static inline Arena arena_on(ArenaStart *start, const Allocator *allocator) {
    return (Arena){allocator, .next = start->bytes, .room = sizeof start->bytes};
}

/** Uninitialised, aligned to 16 bytes. */
void *arena_alloc(Arena *arena, uint64_t size);
void *arena_zeroed(Arena *arena, size_t count, size_t item_size);
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, count, sizeof(Type)))

void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_text(Arena *arena, const char *text);
/** The first `length` bytes of `text`, with a terminator. */
char *arena_substring(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/** Takes over all that `other` holds, and leaves it empty. */
void arena_absorb(Arena *arena, Arena *other);

/** Frees everything, and leaves the arena ready for use. */
void arena_free(Arena *arena);

#endif

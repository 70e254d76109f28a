// Many allocations with one lifetime. Every function gives NULL when memory runs out.
#ifndef INLAY_BASE_ARENA_H
#define INLAY_BASE_ARENA_H

#include "base/memory.h"

#include <stdarg.h>

/** For one thread at a time. It starts as {allocator}. */
typedef struct Arena {
    const Allocator *allocator;
    struct ArenaBlock *blocks;
    uint8_t *next;
    size_t room;
    size_t used;
} Arena;

/** Uninitialised, aligned to 16 bytes. */
void *arena_alloc(Arena *arena, size_t size);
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

// All of the core's memory passes through here.
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *memory_alloc(const Allocator *allocator, size_t size) {
    size = max_size(size, 1);
    return allocator ? allocator->allocate(allocator->context, size) : malloc(size);
}

void *memory_zeroed(const Allocator *allocator, size_t count, size_t item_size) {
    if (!allocator) { // it need not touch fresh pages
        return calloc(max_size(count, 1), item_size);
    }
    void *block = count <= SIZE_MAX / item_size ? memory_alloc(allocator, count * item_size) : NULL;
    return block ? memset(block, 0, count * item_size) : NULL;
}

void *memory_resize(const Allocator *allocator, void *block, size_t used, size_t size) {
    if (!allocator) {
        return realloc(block, max_size(size, 1));
    }
    void *resized = memory_alloc(allocator, size);
    if (resized && block) {
        memcpy(resized, block, min_size(used, size));
        memory_free(allocator, block);
    }
    return resized;
}

void memory_free(const Allocator *allocator, void *block) {
    if (!allocator) {
        free(block);
    } else if (block) {
        allocator->release(allocator->context, block);
    }
}

// The address sanitiser watches only the heap.
#if defined(__linux__) && !defined(INLAY_SANITIZED)
#include <sys/mman.h>

static size_t whole_huge_pages(size_t size) {
    return (size + MEMORY_HUGE_PAGE - 1) & ~(size_t)(MEMORY_HUGE_PAGE - 1);
}

void *memory_block_alloc(const Allocator *allocator, size_t size) {
    if (allocator || size < MEMORY_HUGE_PAGE) {
        return memory_alloc(allocator, size);
    }
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = whole_huge_pages(size);
    uint8_t *mapped =
        mmap(NULL, size + MEMORY_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr): the system's own constant
        return NULL;
    }
    size_t before = whole_huge_pages((uintptr_t)mapped) - (uintptr_t)mapped;
    if (before) {
        munmap(mapped, before);
    }
    munmap(mapped + before + size, MEMORY_HUGE_PAGE - before);
    madvise(mapped + before, size, MADV_HUGEPAGE);
    return mapped + before;
}

void memory_block_free(const Allocator *allocator, void *block, size_t size) {
    if (allocator || size < MEMORY_HUGE_PAGE) {
        memory_free(allocator, block);
    } else if (block) {
        munmap(block, whole_huge_pages(size));
    }
}
#else
void *memory_block_alloc(const Allocator *allocator, size_t size) {
    return memory_alloc(allocator, size);
}

void memory_block_free(const Allocator *allocator, void *block, size_t size) {
    (void)size;
    memory_free(allocator, block);
}
#endif

void *scratch_reserve(Scratch *scratch, uint64_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    if (scratch->data && size <= scratch->capacity) {
        return scratch->data;
    }
    size_t capacity = max_size(size, min_size(scratch->capacity * 2, 8 * (size_t)MEMORY_HUGE_PAGE));
    scratch_free(scratch);
    scratch->data = memory_block_alloc(scratch->allocator, capacity);
    scratch->capacity = scratch->data ? capacity : 0;
    return scratch->data;
}

void scratch_free(Scratch *scratch) {
    memory_block_free(scratch->allocator, scratch->data, scratch->capacity);
    *scratch = (Scratch){scratch->allocator};
}

bool array_make_room(const Allocator *allocator, void *items, size_t *capacity, size_t count,
                     size_t item_size) {
    if (count < *capacity) {
        return true;
    }
    size_t grown_capacity = max_size(count * 2, 16);
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    void *grown = grown_capacity <= SIZE_MAX / item_size
                      ? memory_resize(allocator, old, *capacity * item_size, grown_capacity * item_size)
                      : NULL;
    if (!grown) {
        return false;
    }
    memcpy(items, &grown, sizeof grown);
    *capacity = grown_capacity;
    return true;
}

/* Arenas */

enum { ALIGNMENT = 16, FIRST_BLOCK = 2 << 10, SMALL_BLOCK = 32 << 10, LARGEST_BLOCK = 16 << 20 };

typedef struct ArenaBlock {
    _Alignas(ALIGNMENT) struct ArenaBlock *next;
    size_t size;
    const Allocator *allocator; /**< Its own, since another arena may absorb it. */
} ArenaBlock;

static size_t next_block_size(const Arena *arena, size_t needed) {
#ifdef INLAY_SANITIZED // a block for each allocation, so that overruns are seen
    (void)arena;
    return needed;
#else
    if (arena->used < SMALL_BLOCK && needed < SMALL_BLOCK) { // most hold little, and each atlas has several
        return max_size(needed, max_size(arena->used, FIRST_BLOCK));
    }
    if (arena->used + needed < MEMORY_HUGE_PAGE) {
        return max_size(needed, max_size(arena->used / 8, SMALL_BLOCK));
    }
    size_t size = max_size(needed, min_size(arena->used, LARGEST_BLOCK));
    return (size + MEMORY_HUGE_PAGE - 1) / MEMORY_HUGE_PAGE * MEMORY_HUGE_PAGE;
#endif
}

static bool add_block(Arena *arena, size_t size) {
    size_t block_size = next_block_size(arena, sizeof(ArenaBlock) + size);
    ArenaBlock *block = memory_block_alloc(arena->allocator, block_size);
    if (!block) {
        return false;
    }
    *block = (ArenaBlock){arena->blocks, block_size, arena->allocator};
    arena->blocks = block;
    arena->next = (uint8_t *)(block + 1);
    arena->room = block_size - sizeof *block;
    return true;
}

void *arena_alloc(Arena *arena, uint64_t size) {
    if (size > SIZE_MAX / 2 || (size >= arena->room && !add_block(arena, size))) {
        return NULL;
    }
    void *memory = arena->next;
    size_t taken = min_size((size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, arena->room);
    arena->next += taken;
    arena->room -= taken;
    arena->used += taken;
    return memory;
}

void *arena_zeroed(Arena *arena, size_t count, size_t item_size) {
    void *memory = count <= SIZE_MAX / item_size ? arena_alloc(arena, count * item_size) : NULL;
    return memory ? memset(memory, 0, count * item_size) : NULL;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

char *arena_text(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_substring(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length < 0 ? NULL : arena_alloc(arena, (size_t)length + 1);
    if (text) {
        vsnprintf(text, (size_t)length + 1, format, again);
    }
    va_end(again);
    return text;
}

void arena_absorb(Arena *arena, Arena *other) {
    ArenaBlock **end = &arena->blocks;
    while (*end) {
        end = &(*end)->next;
    }
    *end = other->blocks;
    arena->used += other->used;
    *other = (Arena){other->allocator};
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        memory_block_free(block->allocator, block, block->size);
    }
    *arena = (Arena){arena->allocator};
}

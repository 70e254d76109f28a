#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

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

void *scratch_reserve(Scratch *scratch, size_t size) {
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

bool array_make_room(void *items, size_t *capacity, size_t count, size_t item_size) {
    if (count < *capacity) {
        return true;
    }
    size_t grown_capacity = max_size(count * 2, 16);
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    void *grown = grown_capacity <= SIZE_MAX / item_size ? realloc(old, grown_capacity * item_size) : NULL;
    if (!grown) {
        return false;
    }
    memcpy(items, &grown, sizeof grown);
    *capacity = grown_capacity;
    return true;
}

void memory_prefer_small_footprint(void) {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 32 << 10);
#endif
}

void memory_prefer_speed(void) {
#if defined(__GLIBC__) && defined(__linux__) && !defined(INLAY_SANITIZED)
    enum { HEAP = 24 << 20 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, HEAP + MEMORY_HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP);
    uint8_t *heap = malloc(HEAP);
    if (!heap) {
        return;
    }
    // What lies before the first huge page stays taken, and untouched. The rest is the allocator's again.
    size_t before = whole_huge_pages((uintptr_t)heap) - (uintptr_t)heap;
    madvise(heap + before, HEAP - MEMORY_HUGE_PAGE, MADV_HUGEPAGE);
    static void *volatile taken;
    taken = realloc(heap, before + 1);
    (void)taken;
#endif
}

// Memory from the caller's allocator, or from the C library: single blocks, and reusable working memory.
#ifndef INLAY_BASE_MEMORY_H
#define INLAY_BASE_MEMORY_H

#include "base/common.h"
#include "inlay.h"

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

/**
 * For a program that runs long on many threads: what it frees goes back to the system, where the allocator
 * would keep a share for each thread. Call it before starting any.
 */
void memory_prefer_small_footprint(void);

/**
 * For a program that runs once and ends: the heap starts on huge pages, which spares some hundreds of page
 * faults. Call it before starting any thread.
 */
void memory_prefer_speed(void);

/** Working memory that is reused from one task to the next. It starts as {allocator}. */
typedef struct Scratch {
    const Allocator *allocator;
    void *data;
    size_t capacity;
} Scratch;

/** At least `size` bytes, or NULL. What it held is lost if it has to grow. */
void *scratch_reserve(Scratch *scratch, size_t size);
void scratch_free(Scratch *scratch);

/**
 * Makes room for one more item in an array from malloc that holds `count`. `items` is the address of the
 * array's pointer. On failure the array is unchanged.
 */
bool array_make_room(void *items, size_t *capacity, size_t count, size_t item_size);

#endif

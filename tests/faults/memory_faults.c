// Fails allocations, and counts what is not given back.
#include "base/memory.h"
#include "board.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void *counted(void *block) {
    board->blocks += block != NULL;
    return block;
}

WRAP(void *, malloc, size_t size) {
    return goes_wrong(TAKES_MEMORY) ? NULL : counted(real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size) {
    return goes_wrong(TAKES_MEMORY) ? NULL : counted(real_calloc(count, size));
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size) {
    return goes_wrong(TAKES_MEMORY) ? NULL : counted(real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, void *block, size_t size) {
    if (goes_wrong(TAKES_MEMORY)) {
        return NULL;
    }
    return block ? real_realloc(block, size) : counted(real_realloc(NULL, size));
}

WRAP(void, free, void *block) {
    board->blocks -= block != NULL;
    real_free(block);
}

WRAP(char *, realpath, const char *path, char *resolved) {
    char *real = goes_wrong(TAKES_MEMORY | READS) ? NULL : real_realpath(path, resolved);
    return resolved ? real : counted(real);
}

static int64_t pages_of(size_t size) {
    return (int64_t)((size + (size_t)getpagesize() - 1) / (size_t)getpagesize());
}

// NOLINTBEGIN(performance-no-int-to-ptr): the system's own constant
WRAP(void *, mmap, void *at, size_t size, int protection, int flags, int file, off_t offset) {
    void *mapped =
        goes_wrong(TAKES_MEMORY) ? MAP_FAILED : real_mmap(at, size, protection, flags, file, offset);
    board->mapped_pages += mapped == MAP_FAILED ? 0 : pages_of(size);
    return mapped;
}
// NOLINTEND(performance-no-int-to-ptr)

WRAP(int, munmap, void *at, size_t size) {
    board->mapped_pages -= pages_of(size);
    return real_munmap(at, size);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *kind, void *(*work)(void *), void *data) {
    return goes_wrong(TAKES_MEMORY) ? EAGAIN : real_pthread_create(thread, kind, work, data);
}

// It would keep a block for the life of the process, and make glibc fill a large one at each start.
WRAP(void, memory_prefer_speed, void) {
}

// An arena seldom asks the system for more, but with other input any of its calls could be the one that does.

WRAP(void *, arena_alloc, Arena *arena, size_t size) {
    return goes_wrong(TAKES_MEMORY) ? NULL : real_arena_alloc(arena, size);
}

WRAP(void *, arena_zeroed, Arena *arena, size_t count, size_t item_size) {
    return goes_wrong(TAKES_MEMORY) ? NULL : real_arena_zeroed(arena, count, item_size);
}

WRAP(void *, arena_copy, Arena *arena, const void *data, size_t size) {
    return goes_wrong(TAKES_MEMORY) ? NULL : real_arena_copy(arena, data, size);
}

WRAP(char *, arena_text, Arena *arena, const char *text) {
    return goes_wrong(TAKES_MEMORY) ? NULL : real_arena_text(arena, text);
}

WRAP(char *, arena_substring, Arena *arena, const char *text, size_t length) {
    return goes_wrong(TAKES_MEMORY) ? NULL : real_arena_substring(arena, text, length);
}

WRAP(char *, arena_vprintf, Arena *arena, const char *format, va_list arguments) {
    return goes_wrong(TAKES_MEMORY) ? NULL : real_arena_vprintf(arena, format, arguments);
}

WRAP(char *, arena_printf, Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = wrap_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

#include "host/system.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

// The environment variable INLAY_CPU ("portable" or "sse2") lowers it.
CpuLevel system_cpu_level(void) {
    const char *cap = system_variable("INLAY_CPU");
    if (cap && strcmp(cap, "portable") == 0) {
        return CPU_PORTABLE;
    }
#if defined(__x86_64__)
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    return has_avx2 && !(cap && strcmp(cap, "sse2") == 0) ? CPU_AVX2 : CPU_SSE2;
#elif defined(__aarch64__)
    return CPU_NEON;
#else
    return CPU_PORTABLE;
#endif
}

long system_process_id(void) {
    return (long)getpid();
}

const char *system_variable(const char *name) {
    return getenv(name);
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
    size_t before = -(uintptr_t)heap % MEMORY_HUGE_PAGE;
    madvise(heap + before, HEAP - MEMORY_HUGE_PAGE, MADV_HUGEPAGE);
    static void *volatile taken;
    taken = realloc(heap, before + 1);
    (void)taken;
#endif
}

#include "host/system.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#include <stdatomic.h>

// Zig's runtime has no __builtin_cpu_supports.
__attribute__((target("xsave"))) static bool processor_has_avx2(void) {
    enum { VECTOR_REGISTERS = 6, NEEDED = bit_AVX2 | bit_BMI | bit_BMI2 };
    unsigned a = 0, b = 0, c = 0, d = 0;
    bool system_saves_them = __get_cpuid(1, &a, &b, &c, &d) && (c & bit_OSXSAVE) &&
                             (_xgetbv(0) & VECTOR_REGISTERS) == VECTOR_REGISTERS;
    return system_saves_them && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & NEEDED) == NEEDED;
}

// It is asked once, since a virtual machine is slow to answer.
static CpuLevel best_level(void) {
    static _Atomic CpuLevel known = CPU_PORTABLE;
    if (known == CPU_PORTABLE) {
        known = processor_has_avx2() ? CPU_AVX2 : CPU_SSE2;
    }
    return known;
}
#endif

// The environment variable INLAY_CPU ("portable" or "sse2") lowers it.
CpuLevel system_cpu_level(void) {
    const char *cap = system_variable("INLAY_CPU");
    if (cap && strcmp(cap, "portable") == 0) {
        return CPU_PORTABLE;
    }
#if defined(__x86_64__)
    return cap && strcmp(cap, "sse2") == 0 ? CPU_SSE2 : best_level();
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

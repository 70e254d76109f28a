// All that the core uses of the machine that it runs on. The disk and the system's threads are in host/.
#ifndef INLAY_BASE_HOST_H
#define INLAY_BASE_HOST_H

#include "base/file.h"
#include "base/pool.h"
#include "inlay.h"

/** It outlasts every handle that is made with it. Any member but `files` may be NULL. */
typedef struct inlay_host {
    const Files *files;
    const Workers *workers;
    const Allocator *allocator;
    const struct Storage *storage; /**< What a commit needs beyond the files: locks and the cache. */
    const struct SvgRenderer *svg;
    double (*seconds)(void);
    int64_t (*time_ns)(void);
    const char *(*variable)(const char *name);
} Host;

/** For inlay.h: a copy of `base` that its user may change. If `base` has no files, it gets some in memory. */
Host *host_create_from(const Host *base, const Allocator *allocator);

/** A steady clock, for measuring. Without one, time stands still at 0. */
static inline double host_seconds(const Host *host) {
    return host->seconds ? host->seconds() : 0;
}

/** Nanoseconds since 1970, as in file stamps. */
static inline int64_t host_time_ns(const Host *host) {
    return host->time_ns ? host->time_ns() : 0;
}

/** The value of an environment variable, or NULL. */
static inline const char *host_variable(const Host *host, const char *name) {
    return host->variable ? host->variable(name) : NULL;
}

/** The user's home folder, or NULL. */
const char *host_home_folder(const Host *host);

enum { TIMESTAMP_SIZE = sizeof "2000-01-01T00:00:00Z" };

/**
 * The time to write into a file, in that form: SOURCE_DATE_EPOCH if it is set, or else the clock. False if
 * the variable is not a count of seconds within the years 1970 to 9999. A result that holds it is
 * uncacheable.
 */
bool host_timestamp(const Host *host, char text[TIMESTAMP_SIZE]);

typedef enum CpuLevel { CPU_PORTABLE, CPU_SSE2, CPU_AVX2, CPU_NEON, CPU_SIMD128 } CpuLevel;

/**
 * The best vector instructions to use; CPU_AVX2 includes BMI2. No result depends on it. Ask once for a job,
 * not in a loop. It is the same for the whole process, so whoever links the core defines this function.
 */
CpuLevel system_cpu_level(void);

/** Whether to use the kernel for `level`. WebAssembly is compiled as it runs, so it holds only its own. */
static inline bool cpu_is(CpuLevel cpu, CpuLevel level) {
#ifdef __wasm__
    cpu = CPU_SIMD128;
#endif
    return cpu == level;
}

#endif

// The machine, the process and the terminal in WebAssembly.
#include "host/system.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "host/wasm/imports.h"

#include <stdlib.h>
#include <unistd.h>

bool system_has_windows_paths;

__attribute__((constructor)) static void learn_paths(void) {
    system_has_windows_paths = js_is_windows();
}

CpuLevel system_cpu_level(void) {
    return CPU_SIMD128;
}

int system_core_count(void) {
    return js_core_count();
}

long system_process_id(void) {
    return js_process_id();
}

bool system_process_is_running(long id) {
    return js_process_is_running((int)id);
}

uint32_t system_machine_id(void) {
    char *name = js_machine_name();
    uint32_t id = name ? (uint32_t)hash_text(name) : 0;
    free(name);
    return id;
}

void system_without_interrupts(void (*work)(void *context), void *context) {
    js_hold_interrupts();
    work(context);
}

const char *system_variable(const char *name) {
    return js_variable(name);
}

// Long-running programs

static atomic_int was_interrupted;

void process_catch_interrupts(void) {
    js_catch_interrupts(&was_interrupted);
}

bool process_was_interrupted(void) {
    return was_interrupted;
}

void process_sleep(int milliseconds) {
    flag_wait(&was_interrupted, milliseconds);
}

const char *process_state_folder(Arena *arena) {
    char *folder = js_state_folder();
    const char *copy = folder ? arena_text(arena, folder) : NULL;
    free(folder);
    return copy;
}

bool process_random_bytes(uint8_t *bytes, size_t count) {
    return getentropy(bytes, count) == 0;
}

bool process_open_window(const char *address) {
    return js_open_window(address);
}

// The terminal

// NOLINTNEXTLINE(readability-non-const-parameter): Windows changes them
void terminal_prepare(int *count, char ***words) {
    (void)count;
    (void)words;
}

bool terminal_is_own_window(void) {
    return false;
}

void terminal_write(const char *text, FILE *stream) {
    fputs(text, stream);
}

bool terminal_is_interactive(void) {
    const char *kind = system_variable("TERM");
    return js_errors_go_to_terminal() && !(kind && text_equal(kind, "dumb"));
}

// Memory

void memory_prefer_small_footprint(void) {
}

void memory_prefer_speed(void) {
}

enum { PAGE = 64 << 10 };

static bool has_run_out;

/** Whether memory was ever refused, which may explain a trap. */
bool EXPORTED(memory_has_run_out)(void);
bool memory_has_run_out(void) {
    return has_run_out;
}

// In place of the C library's, which grows memory by the page. Each growth stops all threads.
// The allocator calls it under its lock.
void *sbrk(intptr_t increment) {
    static uint64_t end;
    size_t pages = __builtin_wasm_memory_size(0);
    end = end ? end : (uint64_t)pages * PAGE;
    size_t needed = (size_t)((end + (uintptr_t)increment + PAGE - 1) / PAGE);
    if (needed > pages && __builtin_wasm_memory_grow(0, needed - pages + pages / 4) == SIZE_MAX &&
        __builtin_wasm_memory_grow(0, needed - pages) == SIZE_MAX) {
        has_run_out = true;
        errno = ENOMEM;
        return (void *)-1; // NOLINT(performance-no-int-to-ptr): as the allocator expects
    }
    end += (uintptr_t)increment;
    return (void *)(uintptr_t)(end - (uintptr_t)increment); // NOLINT(performance-no-int-to-ptr)
}

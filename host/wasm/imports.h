// What JavaScript does for the WebAssembly build. js/src/runtime/instance.js hands these in. A function that
// returns an int gives 0 or an errno value, unless it says otherwise. Text that one hands back is from
// malloc.
#ifndef INLAY_HOST_WASM_IMPORTS_H
#define INLAY_HOST_WASM_IMPORTS_H

#include "base/file.h"

#include <stdatomic.h>

#define IMPORTED(name) __attribute__((import_module("host"), import_name(#name))) js_##name
#define EXPORTED(name) __attribute__((export_name(#name))) name

// The machine and the process

bool IMPORTED(is_windows)(void);
int IMPORTED(core_count)(void);
int IMPORTED(process_id)(void);
bool IMPORTED(process_is_running)(int id);
/** Not for secrets, but far quicker to start than getentropy. */
uint32_t IMPORTED(random_number)(void);
char *IMPORTED(machine_name)(void);
/** It is kept for as long as the thread lasts. NULL if it is not set. */
const char *IMPORTED(variable)(const char *name);
char *IMPORTED(state_folder)(void);
bool IMPORTED(open_window)(const char *address);
bool IMPORTED(errors_go_to_terminal)(void);
/** Unlike flag_wait, it needs no shared memory. */
void IMPORTED(pause)(int milliseconds);

/** From now on an interrupt waits for the program's end. */
void IMPORTED(hold_interrupts)(void);

/** From now on the first interrupt only sets `*flag`, and wakes those who wait on it. */
void IMPORTED(catch_interrupts)(atomic_int *flag);

// The disk. Paths are never empty.

int IMPORTED(file_info)(const char *path, FileInfo *info);
/** 0 if it is a link, and EINVAL if it is anything else. */
int IMPORTED(read_link)(const char *path, char **target);
int IMPORTED(real_path)(const char *path, char **real);
/** Each entry is a FileKind in one byte, a name and a zero. `*size` counts them all. */
int IMPORTED(list_folder)(const char *path, char **entries, size_t *size);
int IMPORTED(open_file)(const char *path, int *descriptor, FileInfo *info);
int IMPORTED(read_file)(int descriptor, double offset, uint8_t *data, size_t capacity, size_t *size);
void IMPORTED(close_file)(int descriptor);
int IMPORTED(write_new_file)(const char *path, const Bytes *parts, size_t part_count);
int IMPORTED(copy_permissions)(const char *from, const char *to);
int IMPORTED(link_file)(const char *from, const char *to);
int IMPORTED(rename_file)(const char *from, const char *to);
int IMPORTED(remove_file)(const char *path);
int IMPORTED(create_folder)(const char *path);

// Notifications. Each notifier is known by its flag, which is set and woken when it has notices.

bool IMPORTED(subscribe)(atomic_int *flag, const char *folder);
/** Clears the flag. Each notice is a FileKind in one byte, a name and a zero. NULL if there are none. */
char *IMPORTED(take_notices)(atomic_int *flag, size_t *size);
void IMPORTED(unsubscribe)(atomic_int *flag);

// SVG. Both give an inlay_status, and after a failure its cause in `error`.

int IMPORTED(measure_svg)(const uint8_t *markup, size_t size, double *w_and_h, char *error, size_t capacity);
/** Its pixels are premultiplied. */
int IMPORTED(draw_svg)(const uint8_t *markup, size_t size, double scale, void *pixels, int w, int h,
                       char *error, size_t capacity);

/** Returns when `*flag` is not 0, or when the time is up. */
static inline void flag_wait(atomic_int *flag, int milliseconds) {
    __builtin_wasm_memory_atomic_wait32((int *)flag, 0, (int64_t)milliseconds * 1000000);
}

#endif

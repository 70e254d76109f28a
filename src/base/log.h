// The log of messages. Wherever one is taken it may be NULL. For one thread at a time.
#ifndef INLAY_BASE_LOG_H
#define INLAY_BASE_LOG_H

#include "base/buffer.h"
#include "inlay.h"

/** What a message is about. Any part may be left out. */
typedef struct Place {
    const char *file;
    const char *sprite;
    int line, column;
} Place;

#define NOWHERE ((Place){0})
#define IN_FILE(path) ((Place){.file = (path)})

/** NULL if memory runs out. */
inlay_log *log_create(const Allocator *allocator);

/** For the memory that wording a message takes. */
const Allocator *log_allocator(const inlay_log *log);

void log_add(inlay_log *log, inlay_severity severity, inlay_status status, Place place, const char *format,
             ...) PRINTF_LIKE(5, 6);

/** Gives `status`, for `return log_error(...)`. A macro, so that analysers see that it is a failure. */
#define log_error(log, status, place, ...) (log_add(log, INLAY_ERROR, status, place, __VA_ARGS__), status)
#define log_warning(log, place, ...) log_add(log, INLAY_WARNING, INLAY_OK, place, __VA_ARGS__)
#define log_note(log, place, ...) log_add(log, INLAY_NOTE, INLAY_OK, place, __VA_ARGS__)

#ifdef __wasm__
#define OUT_OF_MEMORY "out of memory, of which WebAssembly has at most 4 GB; use the native inlay"
#else
#define OUT_OF_MEMORY "out of memory; close other programs"
#endif

static inline inlay_status log_no_memory(inlay_log *log) {
    return log_error(log, INLAY_NO_MEMORY, NOWHERE, OUT_OF_MEMORY ", or pack fewer sprites at once");
}

/** For when memory ran out before a message could be made. The log then ends by saying so. */
void log_mark_incomplete(inlay_log *log);

bool log_is_incomplete(const inlay_log *log);

/** Adds a copy of a message, with `prefix` before its text. */
void log_repeat(inlay_log *log, const inlay_message *message, const char *prefix);

/** Adds the messages of `other`. */
void log_append(inlay_log *log, const inlay_log *other);

/** The same, but only those that `log` does not have yet, each after `prefix`. */
void log_append_unseen(inlay_log *log, const inlay_log *other, const char *prefix);

/** By inlay_severity. */
extern const char *const log_severity_names[];

/** A message with its place, safe for a terminal. */
void log_write_message(Buffer *out, const inlay_message *message);

#endif

#include "base/log.h"

#include "base/containers.h"

struct inlay_log {
    Arena arena;
    inlay_message *messages;
    size_t count, capacity;
    bool lost_messages;
};

const char *inlay_status_name(inlay_status status) {
    static const char *const names[] = {
        [INLAY_OK] = "OK",
        [INLAY_CHECK_FAILED] = "CHECK_FAILED",
        [INLAY_USAGE] = "USAGE",
        [INLAY_NOT_FOUND] = "NOT_FOUND",
        [INLAY_BAD_INPUT] = "BAD_INPUT",
        [INLAY_NO_CODEC] = "NO_CODEC",
        [INLAY_CANNOT_WRITE] = "CANNOT_WRITE",
        [INLAY_NO_MEMORY] = "NO_MEMORY",
        [INLAY_CANCELLED] = "CANCELLED",
    };
    return (size_t)status < COUNT_OF(names) && names[status] ? names[status] : "UNKNOWN";
}

inlay_log *log_create(const Allocator *allocator) {
    inlay_log *log = memory_zeroed(allocator, 1, sizeof *log);
    if (log) {
        log->arena.allocator = allocator;
    }
    return log;
}

inlay_log *inlay_log_create(void) {
    return log_create(NULL);
}

const Allocator *log_allocator(const inlay_log *log) {
    return log ? log->arena.allocator : NULL;
}

void inlay_log_destroy(inlay_log *log) {
    inlay_log_clear(log);
    memory_free(log_allocator(log), log);
}

void inlay_log_clear(inlay_log *log) {
    if (log) {
        arena_free(&log->arena);
        memory_free(log->arena.allocator, log->messages);
        *log = (inlay_log){log->arena};
    }
}

const inlay_message *inlay_log_message(const inlay_log *log, size_t index) {
    static const inlay_message lost = {.severity = INLAY_WARNING,
                                       .text = "out of memory, so some messages were lost"};
    if (log && index < log->count) {
        return &log->messages[index];
    }
    return log && log->lost_messages && index == log->count ? &lost : NULL;
}

void log_add(inlay_log *log, inlay_severity severity, inlay_status status, Place place, const char *format,
             ...) {
    if (!log) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    inlay_message message = {
        .severity = severity,
        .status = status,
        .text = arena_vprintf(&log->arena, format, arguments),
        .file = place.file ? arena_text(&log->arena, place.file) : NULL,
        .sprite = place.sprite ? arena_text(&log->arena, place.sprite) : NULL,
        .line = place.line,
        .column = place.column,
    };
    va_end(arguments);
    bool is_whole = message.text && (message.file || !place.file) && (message.sprite || !place.sprite);
    log->lost_messages |=
        !is_whole || !ARRAY_ADD(log->arena.allocator, log->messages, log->count, log->capacity, message);
}

void log_mark_incomplete(inlay_log *log) {
    if (log) {
        log->lost_messages = true;
    }
}

bool log_is_incomplete(const inlay_log *log) {
    return log && log->lost_messages;
}

void log_repeat(inlay_log *log, const inlay_message *message, const char *prefix) {
    Place place = {message->file, message->sprite, message->line, message->column};
    log_add(log, message->severity, message->status, place, "%s%s", prefix, message->text);
}

void log_append(inlay_log *log, const inlay_log *other) {
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(other, i)); i++) {
        log_repeat(log, message, "");
    }
}

// The same text about the same file has the same key. NULL if memory runs out.
static const char *message_key(Arena *arena, const inlay_message *message) {
    return arena_printf(arena, "%s\n%s", message->file ? message->file : "", message->text);
}

void log_append_unseen(inlay_log *log, const inlay_log *other, const char *prefix) {
    Arena arena = {log_allocator(log)};
    TextMap said = {arena.allocator};
    const inlay_message *message = NULL;
    for (size_t i = 0; inlay_log_message(other, 0) && (message = inlay_log_message(log, i)); i++) {
        const char *key = message_key(&arena, message);
        text_map_add(&said, key ? key : "", i);
    }
    for (size_t i = 0; (message = inlay_log_message(other, i)); i++) {
        const char *key = message_key(&arena, message);
        if (!key || text_map_find(&said, key) == TEXT_MAP_MISSING) {
            log_repeat(log, message, prefix);
        }
    }
    text_map_free(&said);
    arena_free(&arena);
}

// Messages as text

const char *const log_severity_names[] = {"note", "warning", "error"};

// Control characters in a file's name must not reach the terminal.
static void append_printable(Buffer *out, const char *text) {
    for (; *text; text++) {
        if ((uint8_t)*text < ' ' || *text == 0x7F) {
            buffer_printf(out, "\\x%02x", (unsigned)*text);
        } else {
            buffer_char(out, *text);
        }
    }
}

void log_write_message(Buffer *out, const inlay_message *message) {
    if (message->file) {
        append_printable(out, message->file);
        if (message->line) {
            buffer_printf(out, ":%d", message->line);
        }
        if (message->column) {
            buffer_printf(out, ":%d", message->column);
        }
        buffer_text(out, ": ");
    }
    append_printable(out, message->text);
}

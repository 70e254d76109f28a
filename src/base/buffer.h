// Bytes or text built by appending. Numbers are written the same in every locale.
#ifndef INLAY_BASE_BUFFER_H
#define INLAY_BASE_BUFFER_H

#include "base/memory.h"

#include <string.h>

/** It starts as {allocator}. Running out of memory sets `failed` for good, so check once at the end. */
typedef struct Buffer {
    const Allocator *allocator;
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} Buffer;

/** Makes room for `size` more bytes and returns where they go, or NULL. The caller adds to the size. */
uint8_t *buffer_reserve(Buffer *buffer, size_t size);

static inline void buffer_append(Buffer *buffer, const void *data, size_t size) {
    uint8_t *end = buffer->data && size < buffer->capacity - buffer->size ? buffer->data + buffer->size
                                                                          : buffer_reserve(buffer, size);
    if (end && size) {
        memcpy(end, data, size);
        buffer->size += size;
    }
}

static inline void buffer_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

static inline void buffer_char(Buffer *buffer, char character) {
    buffer_append(buffer, &character, 1);
}

static inline Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer->data, buffer->size};
}

void buffer_int(Buffer *buffer, int64_t value);
/** With exactly `decimals` digits after the point, at most 8. The value must be below 10^10. */
void buffer_fixed(Buffer *buffer, double value, int decimals);
/** With as few digits as it needs, up to 8 after the point. */
void buffer_number(Buffer *buffer, double value);
/** Such as "512 bytes" or "1.5 MB". */
void buffer_byte_count(Buffer *buffer, uint64_t bytes);

/** Not for fractions, whose point would follow the locale. */
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/** The content with a terminator; "" after a failure. */
const char *buffer_string(Buffer *buffer);
void buffer_free(Buffer *buffer);

/** Frees the buffer, and gives a copy of its content with a terminator; NULL data after any failure. */
Bytes buffer_move_to(Buffer *buffer, Arena *arena);

static inline char *buffer_move_text(Buffer *buffer, Arena *arena) {
    return (char *)buffer_move_to(buffer, arena).data;
}

#endif

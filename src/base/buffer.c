#include "base/buffer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MOST_DECIMALS = 8 };

uint8_t *buffer_reserve(Buffer *buffer, size_t size) {
    if (buffer->failed || size > SIZE_MAX / 4) {
        buffer->failed = true;
        return NULL;
    }
    if (!buffer->data || size >= buffer->capacity - buffer->size) {
        size_t capacity = max_size(buffer->size + size + 1, max_size(buffer->capacity * 2, 256));
        uint8_t *grown = memory_resize(buffer->allocator, buffer->data, buffer->capacity, capacity);
        if (!grown) {
            buffer->failed = true;
            return NULL;
        }
        buffer->data = grown;
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->size;
}

// Writes `digits` with a point before the last `decimals` of them.
static void append_scaled(Buffer *buffer, int64_t digits, int decimals) {
    char text[32];
    char *start = text + sizeof text;
    uint64_t rest = digits < 0 ? 0 - (uint64_t)digits : (uint64_t)digits;
    for (int place = 0; rest || place <= decimals; place++) {
        if (place == decimals && place > 0) {
            *--start = '.';
        }
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    }
    if (digits < 0) {
        *--start = '-';
    }
    buffer_append(buffer, start, (size_t)(text + sizeof text - start));
}

static int64_t scaled(double value, int decimals) {
    static const double powers[MOST_DECIMALS + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
    return llround(value * powers[decimals]);
}

void buffer_int(Buffer *buffer, int64_t value) {
    append_scaled(buffer, value, 0);
}

void buffer_fixed(Buffer *buffer, double value, int decimals) {
    append_scaled(buffer, scaled(value, decimals), decimals);
}

void buffer_number(Buffer *buffer, double value) {
    int decimals = MOST_DECIMALS;
    int64_t digits = scaled(value, decimals);
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    append_scaled(buffer, digits, decimals);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    uint8_t *end = buffer_reserve(buffer, length < 0 ? SIZE_MAX : (size_t)length + 1);
    if (end) {
        va_start(arguments, format);
        vsnprintf((char *)end, (size_t)length + 1, format, arguments);
        va_end(arguments);
        buffer->size += (size_t)length;
    }
}

const char *buffer_string(Buffer *buffer) {
    uint8_t *end = buffer_reserve(buffer, 1);
    if (!end) {
        return "";
    }
    *end = '\0';
    return (const char *)buffer->data;
}

void buffer_byte_count(Buffer *buffer, uint64_t bytes) {
    if (bytes < 1000) {
        buffer_printf(buffer, "%d byte%s", (int)bytes, plural((size_t)bytes));
        return;
    }
    buffer_fixed(buffer, (double)bytes / (bytes < 999950 ? 1e3 : 1e6), 1);
    buffer_text(buffer, bytes < 999950 ? " kB" : " MB");
}

void buffer_free(Buffer *buffer) {
    memory_free(buffer->allocator, buffer->data);
    *buffer = (Buffer){buffer->allocator};
}

Bytes buffer_move_to(Buffer *buffer, Arena *arena) {
    const char *text = buffer->data ? (const char *)buffer->data : "";
    Bytes moved = {buffer->failed ? NULL : (const uint8_t *)arena_substring(arena, text, buffer->size),
                   buffer->size};
    buffer_free(buffer);
    return moved;
}

// Pieces of JSON text.
#ifndef INLAY_BASE_JSON_WRITE_H
#define INLAY_BASE_JSON_WRITE_H

#include "base/buffer.h"

/** In quotes and escaped, or `null` for NULL. A byte that is not UTF-8 becomes U+FFFD. */
void json_string(Buffer *out, const char *text);

/** Writes `before`, then the text with everything but printable ASCII escaped, as Python's json does. */
void json_ascii_text(Buffer *out, const char *before, const char *text);

/** Writes `before` as it is, then the value: json_int(out, "{\"x\":", 3). */
static inline void json_int(Buffer *out, const char *before, int64_t value) {
    buffer_text(out, before);
    buffer_int(out, value);
}

static inline void json_number(Buffer *out, const char *before, double value) {
    buffer_text(out, before);
    buffer_number(out, value);
}

static inline void json_bool(Buffer *out, const char *before, bool value) {
    buffer_text(out, before);
    buffer_text(out, value ? "true" : "false");
}

static inline void json_text(Buffer *out, const char *before, const char *text) {
    buffer_text(out, before);
    json_string(out, text);
}

#endif

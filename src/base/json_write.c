#include "base/json_write.h"

#include "base/unicode.h"

static bool is_plain(char character) {
    return character >= ' ' && character < 0x7F && character != '"' && character != '\\';
}

// As \uXXXX, or as a surrogate pair of those.
static void json_escape(Buffer *out, int32_t character) {
    if (character > 0xFFFF) {
        json_escape(out, 0xD7C0 + (character >> 10));
        character = 0xDC00 + (character & 0x3FF);
    }
    buffer_printf(out, "\\u%04x", (unsigned)character);
}

// Returns how many bytes of `text` it used.
static size_t write_special(Buffer *out, const char *text, bool ascii_only) {
    static const char named[] = "\"\\\b\f\n\r\t";
    const char *found = strchr(named, *text);
    int32_t character = 0;
    size_t length = utf8_read(text, &character);
    bool ends_javascript_line = character == 0x2028 || character == 0x2029;
    if (found) {
        buffer_char(out, '\\');
        buffer_char(out, "\"\\bfnrt"[found - named]);
    } else if (ascii_only || length <= 1 || ends_javascript_line) {
        json_escape(out, length ? character : 0xFFFD);
    } else {
        buffer_append(out, text, length);
    }
    return max_size(length, 1);
}

static void write_string(Buffer *out, const char *text, bool ascii_only) {
    if (!text) {
        buffer_text(out, "null");
        return;
    }
    buffer_char(out, '"');
    while (*text) {
        size_t plain = 0;
        while (is_plain(text[plain])) {
            plain++;
        }
        buffer_append(out, text, plain);
        text += plain;
        text += *text ? write_special(out, text, ascii_only) : 0;
    }
    buffer_char(out, '"');
}

void json_string(Buffer *out, const char *text) {
    write_string(out, text, false);
}

void json_ascii_text(Buffer *out, const char *before, const char *text) {
    buffer_text(out, before);
    write_string(out, text, true);
}

#include "export/escape.h"

#include "base/json.h"
#include "base/text.h"

#include <assert.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

void buffer_format(Buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        buffer_append(out, format, (size_t)(mark - format));
        if (mark[1] == 'd') {
            buffer_int(out, va_arg(arguments, int));
        } else if (mark[1] == 'g') {
            buffer_number(out, va_arg(arguments, double));
        } else if (mark[1] == 's') {
            buffer_text(out, va_arg(arguments, const char *));
        } else {
            assert(mark[1] == 'z' && mark[2] == 'u');
            buffer_int(out, (int64_t)va_arg(arguments, size_t));
            mark++;
        }
    }
    buffer_text(out, format);
    va_end(arguments);
}

void json_pairs(Buffer *out, const char *before, const inlay_vector *points, size_t count) {
    buffer_text(out, before);
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "%s%g,%g", i ? "],[" : "[[", points[i].x, points[i].y);
    }
    buffer_text(out, count ? "]]" : "[]");
}

/** The printable ASCII that each language must escape. */
static const char *const special_characters[] = {
    [LANGUAGE_XML] = "\"&<>",  [LANGUAGE_LUA] = "\"\\",  [LANGUAGE_C] = "\"\\?",  [LANGUAGE_CSS] = "\"\\<",
    [LANGUAGE_GODOT] = "\"\\", [LANGUAGE_YAML] = "\"\\", [LANGUAGE_RUST] = "\"\\"};

static bool is_plain(char character, const char *special) {
    // No language finds anything special among the letters, which make up most names.
    return (character >= 'a' && character <= 'z') ||
           (character >= ' ' && character < 0x7F && !strchr(special, character));
}

static bool is_control(int32_t code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0);
}

// Line separators, marks that change the direction of text, the byte order mark and two non-characters.
static bool is_unprintable(int32_t code) {
    return is_control(code) || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

static void write_xml_character(Buffer *out, int32_t code) {
    static const char *const entities[] = {"&quot;", "&amp;", "&lt;", "&gt;"};
    const char *special = special_characters[LANGUAGE_XML];
    if (is_control(code)) { // a parser would turn a plain tab or line break into a space
        buffer_format(out, "&#%d;", (int)code);
    } else if (code < 0x7F) {
        buffer_text(out, entities[strchr(special, code) - special]);
    } else {
        utf8_write(out, code);
    }
}

// For a character that is special, or is not printable ASCII.
static void write_character(Buffer *out, Language language, int32_t code, Bytes bytes) {
    if (language == LANGUAGE_XML) {
        write_xml_character(out, code);
    } else if (language == LANGUAGE_CSS) {
        buffer_printf(out, "\\%x ", (unsigned)code);
    } else if (code >= ' ' && code < 0x7F) {
        buffer_append(out, (char[]){'\\', (char)code}, 2);
    } else if (language == LANGUAGE_C) { // in octal, since a hexadecimal escape swallows the digits after it
        for (size_t i = 0; i < bytes.size; i++) {
            buffer_printf(out, "\\%03o", (unsigned)bytes.data[i]);
        }
    } else if (language == LANGUAGE_LUA && code > 0x7F) {
        buffer_append(out, bytes.data, bytes.size);
    } else if (language == LANGUAGE_LUA) {
        buffer_printf(out, "\\%03d", (int)code);
    } else if (language == LANGUAGE_GODOT ? code <= 0x7F : is_unprintable(code)) {
        buffer_printf(out, language == LANGUAGE_RUST ? "\\u{%04x}" : "\\u%04x", (unsigned)code);
    } else {
        utf8_write(out, code);
    }
}

static void write_escaped(Buffer *out, Language language, const char *text) {
    for (size_t length = 0; *text; text += length) {
        for (length = 0; is_plain(text[length], special_characters[language]);) {
            length++;
        }
        if (length > 0) {
            buffer_append(out, text, length);
            continue;
        }
        int32_t code = 0;
        length = utf8_read(text, &code);
        code = length ? code : REPLACEMENT_CHARACTER;
        length = max_size(length, 1);
        write_character(out, language, code, (Bytes){(const uint8_t *)text, length});
    }
}

void quote_text(Buffer *out, Language language, const char *before, const char *text) {
    if (language == LANGUAGE_JSON) {
        json_text(out, before, text);
        return;
    }
    buffer_format(out, "%s\"", before);
    write_escaped(out, language, text);
    buffer_char(out, '"');
}

void xml_content(Buffer *out, const char *before, const char *text) {
    buffer_text(out, before);
    write_escaped(out, LANGUAGE_XML, text);
}

const char *xml_fault(const char *name) {
    for (const char *at = name; *at; at++) {
        if (((uint8_t)*at < ' ' && !strchr("\t\n\r", *at)) ||
            (at[0] == '\xEF' && at[1] == '\xBF' && (at[2] == '\xBE' || at[2] == '\xBF'))) {
            return "contains a control character, which XML forbids";
        }
    }
    return NULL;
}

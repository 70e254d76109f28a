#include "export/escape.h"

#include "base/text.h"

#include <assert.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct Character {
    int32_t code;
    const char *bytes;
    size_t length;
} Character;

/** Writes a character that is special, or is not printable ASCII. */
typedef void (*CharacterWriter)(Buffer *out, Character character);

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

static Character read_character(const char *text) {
    Character character = {.bytes = text};
    character.length = utf8_read(text, &character.code);
    return character.length ? character : (Character){REPLACEMENT_CHARACTER, text, 1};
}

static bool is_plain(char character, const char *special) {
    // No language finds anything special among the letters, which make up most names.
    return (character >= 'a' && character <= 'z') ||
           (character >= ' ' && character < 0x7F && !strchr(special, character));
}

static void write_escaped(Buffer *out, const char *text, const char *special, CharacterWriter write) {
    while (*text) {
        size_t plain = 0;
        while (is_plain(text[plain], special)) {
            plain++;
        }
        buffer_append(out, text, plain);
        text += plain;
        if (*text) {
            Character character = read_character(text);
            write(out, character);
            text += character.length;
        }
    }
}

static void write_quoted(Buffer *out, const char *before, const char *text, const char *special,
                         CharacterWriter write) {
    buffer_text(out, before);
    buffer_char(out, '"');
    write_escaped(out, text, special, write);
    buffer_char(out, '"');
}

static bool is_control(int32_t code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0);
}

// Writes printable ASCII after a backslash, which is how most languages escape it.
static bool write_backslashed(Buffer *out, Character character) {
    bool is_printable = character.code >= ' ' && character.code < 0x7F;
    if (is_printable) {
        buffer_char(out, '\\');
        buffer_char(out, *character.bytes);
    }
    return is_printable;
}

static const char XML_SPECIAL[] = "\"&<>";

static void write_xml(Buffer *out, Character character) {
    static const char *const entities[] = {"&quot;", "&amp;", "&lt;", "&gt;"};
    if (is_control(character.code)) { // a parser would turn a plain tab or line break into a space
        buffer_printf(out, "&#%d;", (int)character.code);
    } else if (character.code < 0x7F) {
        buffer_text(out, entities[strchr(XML_SPECIAL, character.code) - XML_SPECIAL]);
    } else {
        utf8_write(out, character.code);
    }
}

void xml_attribute(Buffer *out, const char *before, const char *text) {
    write_quoted(out, before, text, XML_SPECIAL, write_xml);
}

void xml_content(Buffer *out, const char *before, const char *text) {
    buffer_text(out, before);
    write_escaped(out, text, XML_SPECIAL, write_xml);
}

static void write_lua(Buffer *out, Character character) {
    if (character.code > 0x7F) {
        buffer_append(out, character.bytes, character.length);
    } else if (!write_backslashed(out, character)) {
        buffer_printf(out, "\\%03d", (int)character.code);
    }
}

void lua_text(Buffer *out, const char *before, const char *text) {
    write_quoted(out, before, text, "\"\\", write_lua);
}

// In octal, since a hexadecimal escape would swallow the digits that follow it.
static void write_c(Buffer *out, Character character) {
    if (!write_backslashed(out, character)) {
        for (size_t i = 0; i < character.length; i++) {
            buffer_printf(out, "\\%03o", (unsigned)(uint8_t)character.bytes[i]);
        }
    }
}

void c_text(Buffer *out, const char *before, const char *text) {
    write_quoted(out, before, text, "\"\\?", write_c);
}

static void write_css(Buffer *out, Character character) {
    buffer_printf(out, "\\%x ", (unsigned)character.code);
}

void css_text(Buffer *out, const char *before, const char *text) {
    write_quoted(out, before, text, "\"\\<", write_css);
}

static void write_unicode(Buffer *out, Character character, bool needs_escape, const char *escape_end) {
    if (write_backslashed(out, character)) {
        return;
    }
    if (needs_escape) {
        buffer_printf(out, "\\u%s%04x%s", *escape_end ? "{" : "", (unsigned)character.code, escape_end);
    } else {
        utf8_write(out, character.code);
    }
}

static void write_godot(Buffer *out, Character character) {
    write_unicode(out, character, character.code <= 0x7F, "");
}

void godot_text(Buffer *out, const char *before, const char *text) {
    write_quoted(out, before, text, "\"\\", write_godot);
}

// Line separators, marks that change the direction of text, the byte order mark and two non-characters.
static bool is_unprintable(int32_t code) {
    return is_control(code) || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

static void write_yaml(Buffer *out, Character character) {
    write_unicode(out, character, is_unprintable(character.code), "");
}

void yaml_text(Buffer *out, const char *before, const char *text) {
    write_quoted(out, before, text, "\"\\", write_yaml);
}

static void write_rust(Buffer *out, Character character) {
    write_unicode(out, character, is_unprintable(character.code), "}");
}

void rust_text(Buffer *out, const char *before, const char *text) {
    write_quoted(out, before, text, "\"\\", write_rust);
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

// Numbers and strings in the syntax of other languages.
#ifndef INLAY_EXPORT_ESCAPE_H
#define INLAY_EXPORT_ESCAPE_H

#include "base/buffer.h"
#include "inlay.h"

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

/**
 * A quick printf that knows only %d, %zu, %s and %g. The last writes as buffer_number does, so it is the same
 * in every locale and never has an exponent.
 */
void buffer_format(Buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);

/** Writes `before`, then [[x,y],...]. */
void json_pairs(Buffer *out, const char *before, const inlay_vector *points, size_t count);

static inline const char *bool_text(bool value) {
    return value ? "true" : "false";
}

// Each of these writes `before` as it is, and then the text in quotes.

/** An attribute's value. XML cannot hold every character: see xml_fault. */
void xml_attribute(Buffer *out, const char *before, const char *text);
/** An element's content, with no quotes. */
void xml_content(Buffer *out, const char *before, const char *text);

/** For Lua 5.1 and later, and LuaJIT. */
void lua_text(Buffer *out, const char *before, const char *text);
/** For C and C++: all ASCII, with no trigraphs. */
void c_text(Buffer *out, const char *before, const char *text);
/** All ASCII, and safe inside a <style> element. */
void css_text(Buffer *out, const char *before, const char *text);
/** For the resource files of Godot 3 and 4. */
void godot_text(Buffer *out, const char *before, const char *text);
void yaml_text(Buffer *out, const char *before, const char *text);
void rust_text(Buffer *out, const char *before, const char *text);

/** Why a format cannot hold a name, to follow "it ", as "contains a colon"; NULL if it can. */
typedef const char *(*NameFault)(const char *name);

const char *xml_fault(const char *name);

#endif

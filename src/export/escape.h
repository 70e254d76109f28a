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

typedef enum Language {
    LANGUAGE_XML,   /**< An attribute's value. XML cannot hold every character: see xml_fault. */
    LANGUAGE_LUA,   /**< From 5.1, and LuaJIT. */
    LANGUAGE_C,     /**< And C++: all ASCII, with no trigraphs. */
    LANGUAGE_CSS,   /**< All ASCII, and safe inside a <style> element. */
    LANGUAGE_GODOT, /**< The resource files of Godot 3 and 4. */
    LANGUAGE_YAML,
    LANGUAGE_RUST,
    LANGUAGE_JSON
} Language;

/** Writes `before` as it is, and then the text in quotes. */
void quote_text(Buffer *out, Language language, const char *before, const char *text);

/** The same for an XML element's content, with no quotes. */
void xml_content(Buffer *out, const char *before, const char *text);

/** Why a format cannot hold a name, to follow "it ", as "contains a colon"; NULL if it can. */
typedef const char *(*NameFault)(const char *name);

const char *xml_fault(const char *name);

#endif

#include "import/xml.h"

#include "base/limits.h"
#include "base/text.h"

#include <expat.h>

/** A value is read again for each key that it has. TexturePacker shares only a sprite's few settings. */
enum { LARGEST_SHARED = 2048 };

typedef struct XmlReader {
    Parsing *parsing;
    XML_Parser parser;
    const char *start;
    Branch open[LIMIT_PROJECT_DEPTH + 1];
    int depth;
    Buffer content;
} XmlReader;

static Json position(const XmlReader *reader) {
    XML_Index offset = XML_GetCurrentByteIndex(reader->parser);
    return (Json){.span.start = reader->start + (offset > 0 ? offset : 0)};
}

static const char *keep(Parsing *parsing, const char *text) {
    return parsing_got(parsing, arena_text(&parsing->scratch, text));
}

static void open_element(void *context, const char *name, const char **attributes) {
    XmlReader *reader = context;
    Parsing *parsing = reader->parsing;
    Json here = position(reader);
    if (reader->depth == LIMIT_PROJECT_DEPTH) {
        parsing_fail(parsing, &here, "this is nested deeper than the limit of %d levels",
                     LIMIT_PROJECT_DEPTH);
    }
    Json *element =
        branch_add(parsing, &reader->open[reader->depth], JSON_OBJECT, keep(parsing, name), here.span.start);
    if (!element) {
        XML_StopParser(reader->parser, XML_FALSE);
        return;
    }
    Branch *branch = &reader->open[++reader->depth];
    *branch = (Branch){element};
    for (; *attributes; attributes += 2) {
        Json *attribute =
            branch_add(parsing, branch, JSON_STRING, keep(parsing, attributes[0]), here.span.start);
        if (attribute) {
            attribute->text = keep(parsing, attributes[1]);
        }
    }
    reader->content.size = 0;
}

static void close_element(void *context, const char *name) {
    (void)name;
    XmlReader *reader = context;
    if (reader->parsing->status != INLAY_OK) {
        return;
    }
    Branch *branch = &reader->open[reader->depth--];
    if (!branch->last || branch->last->type != JSON_OBJECT) {
        branch->parent->text = keep(reader->parsing, buffer_string(&reader->content));
        parsing_got(reader->parsing, reader->content.failed ? NULL : reader);
    }
}

static void add_content(void *context, const char *text, int length) {
    buffer_append(&((XmlReader *)context)->content, text, (size_t)length);
}

static void refuse_entity(void *context, const char *name, int is_parameter) {
    (void)is_parameter;
    XmlReader *reader = context;
    Json here = position(reader);
    parsing_fail(reader->parsing, &here, "XML entities are not read; write out \"%s\" in its place", name);
    XML_StopParser(reader->parser, XML_FALSE);
}

// Entities and default attributes are declared there, and either can make a small file huge.
static void refuse_declarations(void *context, const char *name, const char *system, const char *public,
                                int has_declarations) {
    (void)name, (void)system, (void)public;
    XmlReader *reader = context;
    if (has_declarations) {
        Json here = position(reader);
        parsing_fail(reader->parsing, &here,
                     "XML entities and other declarations are not read; take them out of the DOCTYPE");
        XML_StopParser(reader->parser, XML_FALSE);
    }
}

static bool starts_reference(const char *at) {
    static const char *const named[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (text_starts_with(at, named[i])) {
            return true;
        }
    }
    size_t digits = at[1] == '#' ? strspn(at + 2, "x0123456789abcdefABCDEF") : 0;
    return digits > 0 && at[2 + digits] == ';';
}

void xml_escape_attributes(Parsing *parsing) {
    Buffer text = {0};
    bool is_in_tag = false;
    char quote = '\0';
    for (const char *at = parsing->document.text; *at; at++) {
        if (!is_in_tag && text_starts_with(at, "<!--")) {
            const char *end = strstr(at, "-->");
            size_t length = end ? (size_t)(end - at) : strlen(at);
            buffer_append(&text, at, length);
            at += length - 1;
        } else if (quote && (*at == '<' || (*at == '&' && !starts_reference(at)))) {
            buffer_text(&text, *at == '<' ? "&lt;" : "&amp;");
        } else {
            buffer_char(&text, *at);
            is_in_tag = quote || *at == '<' || (is_in_tag && *at != '>');
            bool opens = !quote && is_in_tag && (*at == '"' || *at == '\'');
            quote = (char)(opens ? *at : *at == quote ? '\0' : quote);
        }
    }
    const char *escaped = parsing_got(parsing, buffer_move_text(&text, &parsing->scratch));
    parsing->document.text = escaped ? escaped : "";
    parsing->document.root->span.start = parsing->document.text;
}

void xml_read(Parsing *parsing) {
    const char *text = parsing->document.text;
    // The text is already UTF-8, whatever its declaration says.
    XmlReader reader = {
        parsing, XML_ParserCreate("UTF-8"), text + strspn(text, " \t\r\n"), {{parsing->document.root}}};
    if (!parsing_got(parsing, reader.parser)) {
        return;
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, open_element, close_element);
    XML_SetCharacterDataHandler(reader.parser, add_content);
    XML_SetStartDoctypeDeclHandler(reader.parser, refuse_declarations);
    XML_SetSkippedEntityHandler(reader.parser, refuse_entity);
    if (XML_Parse(reader.parser, reader.start, (int)strlen(reader.start), XML_TRUE) != XML_STATUS_OK) {
        Json here = position(&reader);
        parsing_fail(parsing, &here, "the XML is damaged here: %s. Correct it, or export the file again",
                     XML_ErrorString(XML_GetErrorCode(reader.parser)));
    }
    XML_ParserFree(reader.parser);
    buffer_free(&reader.content);
}

static void add_value(Parsing *parsing, Branch *branch, const char *key, const Json *value) {
    Json *member = value ? branch_add(parsing, branch, value->type, key, value->span.start) : NULL;
    if (member) {
        member->text = value->text;
        member->first = value->first;
        member->count = value->count;
    }
}

static size_t text_size(const Json *node) {
    size_t size = 1 + (node->text ? strlen(node->text) : 0);
    JSON_EACH (child, node) {
        size += text_size(child);
    }
    return size;
}

// `keys` is the first of those that come before the element, or NULL in an array.
static void add_for_keys(Parsing *parsing, Branch *branch, const Json *keys, const Json *element) {
    if (keys && keys->next != element && text_size(element) > LARGEST_SHARED) {
        parsing_fail(parsing, keys, "several keys share one large value here; give each key its own");
        return;
    }
    const Json *value = xml_keyed_value(parsing, element);
    if (!keys) {
        add_value(parsing, branch, NULL, value);
    }
    for (const Json *key = keys; key && key != element; key = key->next) {
        add_value(parsing, branch, key->text, value);
    }
}

const Json *xml_keyed_value(Parsing *parsing, const Json *element) {
    Json *value = parsing_got(parsing, ARENA_ARRAY(&parsing->scratch, Json, 1));
    if (!value || !element) {
        return NULL;
    }
    bool is_flag = text_equal(element->key, "true") || text_equal(element->key, "false");
    *value = (Json){.type = element->text ? JSON_STRING : JSON_OBJECT,
                    .text = is_flag ? element->key : element->text,
                    .span = element->span};
    Branch branch = {value};
    const Json *keys = NULL;
    PARSING_EACH (parsing, child, element) {
        bool is_element = child->type == JSON_OBJECT && child->key;
        if (is_element && text_equal(child->key, "key")) {
            keys = keys ? keys : child;
        } else if (is_element) {
            add_for_keys(parsing, &branch, keys, child);
            keys = NULL;
        }
    }
    return parsing->status == INLAY_OK ? value : NULL;
}

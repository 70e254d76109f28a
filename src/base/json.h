// Reading and writing JSON. The reader takes files as people type them: UTF-8 or UTF-16, comments, trailing
// commas, single quotes, bare keys and lone backslashes. Each value keeps its place in the text, and all that
// lies between values stays there too, so that a file can be edited without disturbing the rest.
#ifndef INLAY_BASE_JSON_H
#define INLAY_BASE_JSON_H

#include "base/log.h"

typedef enum JsonType { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonType;

/** Part of a document's text. */
typedef struct JsonSpan {
    const char *start, *end;
} JsonSpan;

typedef struct Json {
    JsonType type;
    uint32_t count;   /**< Of items or members. */
    const char *text; /**< A string's content, or any other plain value as JSON writes it. */
    const char *key;  /**< NULL unless it is a member of an object. */
    JsonSpan span, key_span;
    struct Json *first, *next;
} Json;

typedef struct JsonComment {
    JsonSpan span;
    struct JsonComment *next;
} JsonComment;

typedef struct JsonDocument {
    const char *path;
    const char *text; /**< In UTF-8, with no byte order mark. */
    Json *root;
    JsonComment *comments; /**< In order. */
} JsonDocument;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `item`
#define JSON_EACH(item, parent) for (const Json *item = (parent)->first; item; (item) = (item)->next)

/** The document lives in `arena`. A key repeated in one object is an error. */
inlay_status json_read(Bytes file, const char *path, Arena *arena, JsonDocument *document, inlay_log *log);

/** The same for files that other programs wrote, whose repeated keys are all kept. */
inlay_status json_read_with_repeats(Bytes file, const char *path, Arena *arena, JsonDocument *document,
                                    inlay_log *log);

/** The member whose key has the same words, or NULL. */
const Json *find_member(const Json *object, const char *key);

/** The file, line and column of a byte of the document's text. */
Place json_place(const JsonDocument *document, const char *at);

/** Just past the string whose quote is at `start`; NULL if it does not end on its line. */
const char *json_string_end(const char *start);

/** The content of a string, or a bare key. NULL if memory runs out. */
char *json_string_content(Arena *arena, JsonSpan string);

/**
 * A string or key read as a path: its backslashes become slashes, even in "art\new", where JSON sees a line
 * break. NULL if memory runs out.
 */
char *json_path(Arena *arena, JsonSpan string);

/** Such as "a number", for messages. */
const char *json_type_name(JsonType type);

/** Whether a list drops the earlier one that it would add to: it is null, empty, or starts with null. */
static inline bool json_list_replaces(const Json *list) {
    return list->type == JSON_NULL ||
           (list->type == JSON_ARRAY && (!list->first || list->first->type == JSON_NULL));
}

// Writing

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

/** Writes a value as strict JSON on one line. */
void json_write_value(Buffer *out, const Json *value);

/** The same, spaced as people type it. */
void json_write_spaced(Buffer *out, const Json *value);

/** The messages as a JSON list. */
void log_write_json(Buffer *out, const inlay_log *log);

/** {"error": {"code", "message", "details"}}. `more_details` is "", or members that each follow a comma. */
void log_write_failure(Buffer *out, const inlay_log *log, const char *code, const char *more_details);

#endif

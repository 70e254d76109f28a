#include "base/json.h"

#include "base/containers.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"

#include <utf8proc.h>

// Tokens

static bool ends_line(char character) {
    return character == '\n' || character == '\r' || character == '\0';
}

const char *json_string_end(const char *start) {
    const char *escaped_quote = NULL;
    const char *at = start + 1;
    for (; !ends_line(*at) && *at != *start; at++) {
        if (*at == '\\' && !ends_line(at[1])) {
            escaped_quote = *++at == *start ? at : escaped_quote;
        }
    }
    // In "dist\" the backslash ends a path, and escapes nothing.
    const char *quote = *at == *start ? at : escaped_quote;
    return quote ? quote + 1 : NULL;
}

// The value of \uXXXX at `at`, or -1.
static int32_t read_unit(const char *at, const char *end) {
    uint32_t unit = 0;
    bool is_unit = end - at >= 6 && at[0] == '\\' && at[1] == 'u' && text_read_hex(at + 2, 4, &unit);
    return is_unit ? (int32_t)unit : -1;
}

// Decodes the escape at `at` to `*out`, and returns how many bytes it took. An unknown one stands for itself.
static size_t decode_escape(const char *at, const char *end, bool is_path, char **out) {
    static const char escapes[] = "\"'\\/bfnrt";
    int32_t unit = read_unit(at, end);
    if (unit >= 0) {
        int32_t low = unit >> 10 == 0xD800 >> 10 ? read_unit(at + 6, end) : -1;
        bool is_pair = low >= 0xDC00 && low <= 0xDFFF;
        int32_t character = is_pair ? 0x10000 + ((unit & 0x3FF) << 10 | (low & 0x3FF)) : unit;
        bool is_text = character != 0 && utf8proc_codepoint_valid(character);
        *out += utf8proc_encode_char(is_text ? character : 0xFFFD, (uint8_t *)*out);
        return is_pair ? 12 : 6;
    }
    const char *known = at + 1 < end ? memchr(escapes, at[1], is_path ? 4 : sizeof escapes - 1) : NULL;
    *(*out)++ = "\"'\\/\b\f\n\r\t"[known ? known - escapes : 2];
    return known ? 2 : 1;
}

static char *decode_string(Arena *arena, JsonSpan string, bool is_path) {
    size_t quote = *string.start == '"' || *string.start == '\'';
    const char *at = string.start + quote;
    const char *end = string.end - quote;
    char *content = arena_alloc(arena, (size_t)(end - at) + 1);
    if (!content) {
        return NULL;
    }
    char *out = content;
    while (at < end) {
        if (*at == '\\') {
            at += decode_escape(at, end, is_path, &out);
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
    return content;
}

char *json_string_content(Arena *arena, JsonSpan string) {
    return decode_string(arena, string, false);
}

char *json_path(Arena *arena, JsonSpan string) {
    return path_use_slashes(decode_string(arena, string, true));
}

static bool is_word_character(char character) {
    return char_is_letter_or_digit(character) || (character && strchr("_$+-.", character));
}

// Just past the letters, digits and signs at `start`.
static const char *json_word_end(const char *start) {
    while (is_word_character(*start)) {
        start++;
    }
    return start;
}

// A number such as +.5 or 007 as strict JSON writes it. NULL if memory runs out.
static char *json_strict_number(Arena *arena, const char *number) {
    char *strict = arena_alloc(arena, strlen(number) + 2);
    if (!strict) {
        return NULL;
    }
    char *out = strict;
    if (*number == '-') {
        *out++ = '-';
    }
    number += *number == '-' || *number == '+';
    while (*number == '0' && char_is_digit(number[1])) {
        number++;
    }
    if (*number == '.') {
        *out++ = '0';
    }
    for (; *number; number++) {
        if (*number != '.' || char_is_digit(number[1])) {
            *out++ = *number;
        }
    }
    *out = '\0';
    return strict;
}

// Reading

enum { LARGEST_OBJECT_SEARCHED = 16 };

typedef struct Reader {
    JsonDocument *document;
    Arena *arena;
    inlay_log *log;
    const char *at, *end;
    JsonComment **next_comment;
    bool allows_repeats;
} Reader;

Place json_place(const JsonDocument *document, const char *at) {
    return utf8_place(document->path, document->text, at);
}

#define FAIL(reader, at, ...) \
    log_error((reader)->log, INLAY_BAD_INPUT, json_place((reader)->document, at), __VA_ARGS__)

static inlay_status fail_expecting(const Reader *reader, const char *expected) {
    const char *at = reader->at;
    int32_t character = 0;
    int length = (int)max_size(utf8_read(at, &character), min_size((size_t)(json_word_end(at) - at), 40));
    if (at == reader->end) {
        return FAIL(reader, at, "the file ends too soon; add %s", expected);
    }
    if (text_starts_with(at, "<<<<<<<")) {
        return FAIL(reader, at, "this is a merge conflict; keep one side and remove the markers");
    }
    if (character >= 0x2018 && character <= 0x201E) {
        return FAIL(reader, at, "%.*s is a curly quote; type a straight \" instead", length, at);
    }
    if (character < ' ') {
        return FAIL(reader, at, "expected %s, but found a control character; is this a text file?", expected);
    }
    return FAIL(reader, at, "expected %s, but found %.*s", expected, length, at);
}

static size_t space_length(const char *at) {
    if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
        return 1;
    }
    // Spaces that come with text pasted from a web page.
    int32_t character = 0;
    size_t length = (uint8_t)*at >= 0x80 ? utf8_read(at, &character) : 0;
    bool is_space = character == 0xA0 || character == 0x3000 || character == 0xFEFF ||
                    (character >= 0x2000 && character <= 0x200B);
    return is_space ? length : 0;
}

static inlay_status skip_space_and_comments(Reader *reader) {
    for (;;) {
        for (size_t length = 0; (length = space_length(reader->at));) {
            reader->at += length;
        }
        const char *start = reader->at;
        if (*start == '#' || (start[0] == '/' && start[1] == '/')) {
            reader->at += strcspn(start, "\r\n");
        } else if (start[0] == '/' && start[1] == '*') {
            const char *close = strstr(start + 2, "*/");
            if (!close) {
                return FAIL(reader, start, "this comment never ends; close it with */");
            }
            reader->at = close + 2;
        } else {
            return INLAY_OK;
        }
        JsonComment *comment = ARENA_ARRAY(reader->arena, JsonComment, 1);
        if (!comment) {
            return log_no_memory(reader->log);
        }
        comment->span = (JsonSpan){start, reader->at};
        *reader->next_comment = comment;
        reader->next_comment = &comment->next;
    }
}

static bool at_quote(const Reader *reader) {
    return *reader->at == '"' || *reader->at == '\'';
}

// A string in quotes, or a bare word.
static inlay_status read_token(Reader *reader, const char *expected, JsonSpan *span, const char **text) {
    *span =
        (JsonSpan){reader->at, at_quote(reader) ? json_string_end(reader->at) : json_word_end(reader->at)};
    if (!span->end) {
        return FAIL(reader, span->start, "this text has no closing quote on its line; add one");
    }
    if (span->end == span->start) {
        return fail_expecting(reader, expected);
    }
    reader->at = span->end;
    *text = json_string_content(reader->arena, *span);
    return *text ? INLAY_OK : log_no_memory(reader->log);
}

static inlay_status read_plain(Reader *reader, Json *value) {
    static const char *const words[] = {"null", "true", "false"};
    bool is_string = at_quote(reader);
    inlay_status status = read_token(reader, "a value", &value->span, &value->text);
    value->type = JSON_STRING;
    if (status != INLAY_OK || is_string) {
        return status;
    }
    double number = 0;
    if (text_to_number(value->text, &number)) {
        value->type = JSON_NUMBER;
        value->text = json_strict_number(reader->arena, value->text);
        return value->text ? INLAY_OK : log_no_memory(reader->log);
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_equal_any_case(value->text, words[i])) {
            value->type = i == 0 ? JSON_NULL : JSON_BOOLEAN;
            value->text = words[i];
            return INLAY_OK;
        }
    }
    return FAIL(reader, value->span.start, "%.40s is not a value; put text in quotes, as \"%.40s\"",
                value->text, value->text);
}

static inlay_status read_key(Reader *reader, Json *member) {
    inlay_status status = read_token(reader, "a key in quotes, or }", &member->key_span, &member->key);
    if (status != INLAY_OK || (status = skip_space_and_comments(reader)) != INLAY_OK) {
        return status;
    }
    if (*reader->at != ':') {
        return fail_expecting(reader, "a colon after the key");
    }
    reader->at++;
    return skip_space_and_comments(reader);
}

static const Json *first_with_key(const Json *object, const char *key) {
    const Json *member = object->first;
    while (!text_equal(member->key, key)) {
        member = member->next;
    }
    return member;
}

static inlay_status check_keys(const Reader *reader, const Json *object) {
    TextMap seen = {reader->arena->allocator};
    bool is_large = object->count > LARGEST_OBJECT_SEARCHED;
    if (is_large && !text_map_reserve(&seen, object->count)) {
        return log_no_memory(reader->log);
    }
    const Json *member = object->first;
    for (size_t i = 0; member; member = member->next, i++) {
        if (is_large ? text_map_add(&seen, member->key, i) != i
                     : first_with_key(object, member->key) != member) {
            break;
        }
    }
    text_map_free(&seen);
    if (!member) {
        return INLAY_OK;
    }
    Place first = json_place(reader->document, first_with_key(object, member->key)->key_span.start);
    return FAIL(reader, member->key_span.start, "\"%s\" is repeated; it is also on line %d. Keep one of them",
                member->key, first.line);
}

static inlay_status read_value(Reader *reader, Json *value, int depth);

// An item or a member, and the comma after it.
static inlay_status read_child(Reader *reader, Json *child, char close, int depth) {
    inlay_status status = close == '}' ? read_key(reader, child) : INLAY_OK;
    if (status != INLAY_OK || (status = read_value(reader, child, depth)) != INLAY_OK ||
        (status = skip_space_and_comments(reader)) != INLAY_OK || *reader->at == close) {
        return status;
    }
    if (*reader->at != ',') {
        return fail_expecting(reader, close == '}' ? "a comma or }" : "a comma or ]");
    }
    reader->at++;
    return skip_space_and_comments(reader);
}

static inlay_status read_value(Reader *reader, Json *value, int depth) {
    if (*reader->at != '{' && *reader->at != '[') {
        return read_plain(reader, value);
    }
    if (depth >= LIMIT_PROJECT_DEPTH) {
        return FAIL(reader, reader->at, "this is nested deeper than the limit of %d levels; flatten it",
                    LIMIT_PROJECT_DEPTH);
    }
    value->type = *reader->at == '{' ? JSON_OBJECT : JSON_ARRAY;
    value->span.start = reader->at++;
    char close = value->type == JSON_OBJECT ? '}' : ']';
    inlay_status status = skip_space_and_comments(reader);
    for (Json **link = &value->first; status == INLAY_OK && *reader->at != close; link = &(*link)->next) {
        if (!(*link = ARENA_ARRAY(reader->arena, Json, 1))) {
            return log_no_memory(reader->log);
        }
        value->count++;
        status = read_child(reader, *link, close, depth + 1);
    }
    if (status != INLAY_OK) {
        return status;
    }
    value->span.end = ++reader->at;
    return value->type == JSON_OBJECT && !reader->allows_repeats ? check_keys(reader, value) : INLAY_OK;
}

static inlay_status read_document(Bytes file, const char *path, bool allows_repeats, Arena *arena,
                                  JsonDocument *document, inlay_log *log) {
    size_t length = 0;
    char *text = NULL;
    inlay_status status = utf8_read_file(file, path, arena, &text, &length, log);
    *document = (JsonDocument){arena_text(arena, path), text, ARENA_ARRAY(arena, Json, 1)};
    if (!document->path || !document->text || !document->root) {
        return status ? status : log_no_memory(log);
    }
    Reader reader = {document, arena, log, text, text + length, &document->comments, allows_repeats};
    status = skip_space_and_comments(&reader);
    if (status == INLAY_OK && reader.at == reader.end) {
        return FAIL(&reader, reader.at, "the file is empty; it needs an object, from { to }");
    }
    if (status != INLAY_OK || (status = read_value(&reader, document->root, 0)) != INLAY_OK ||
        (status = skip_space_and_comments(&reader)) != INLAY_OK) {
        return status;
    }
    reader.at += *reader.at == '\x1A'; // the end mark of DOS editors
    return reader.at == reader.end ? INLAY_OK : fail_expecting(&reader, "the end of the file");
}

inlay_status json_read(Bytes file, const char *path, Arena *arena, JsonDocument *document, inlay_log *log) {
    return read_document(file, path, false, arena, document, log);
}

inlay_status json_read_with_repeats(Bytes file, const char *path, Arena *arena, JsonDocument *document,
                                    inlay_log *log) {
    return read_document(file, path, true, arena, document, log);
}

const char *json_type_name(JsonType type) {
    static const char *const names[] = {"null", "true or false", "a number", "text", "a list", "an object"};
    return names[type];
}

const Json *find_member(const Json *object, const char *key) {
    JSON_EACH (member, object) {
        if (member->key && text_same_words(member->key, key)) {
            return member;
        }
    }
    return NULL;
}

// Writing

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

static void write_value(Buffer *out, const Json *value, bool is_spaced) {
    if (value->type == JSON_STRING) {
        json_string(out, value->text);
        return;
    }
    if (value->text) {
        buffer_text(out, value->text);
        return;
    }
    bool is_padded = is_spaced && value->first;
    buffer_text(out, value->type == JSON_ARRAY ? "[" : is_padded ? "{ " : "{");
    JSON_EACH (child, value) {
        if (child->key) {
            json_string(out, child->key);
            buffer_text(out, is_spaced ? ": " : ":");
        }
        write_value(out, child, is_spaced);
        buffer_text(out, !child->next ? "" : is_spaced ? ", " : ",");
    }
    buffer_text(out, value->type == JSON_ARRAY ? "]" : is_padded ? " }" : "}");
}

void json_write_value(Buffer *out, const Json *value) {
    write_value(out, value, false);
}

void json_write_spaced(Buffer *out, const Json *value) {
    write_value(out, value, true);
}

void log_write_json(Buffer *out, const inlay_log *log) {
    const inlay_message *message = NULL;
    buffer_char(out, '[');
    for (size_t i = 0; (message = inlay_log_message(log, i)); i++) {
        json_text(out, i ? ",{\"severity\":" : "{\"severity\":", log_severity_names[message->severity]);
        json_text(out, ",\"message\":", message->text);
        if (message->file) {
            json_text(out, ",\"file\":", message->file);
        }
        if (message->line) {
            json_int(out, ",\"line\":", message->line);
        }
        if (message->column) {
            json_int(out, ",\"column\":", message->column);
        }
        if (message->sprite) {
            json_text(out, ",\"sprite\":", message->sprite);
        }
        buffer_char(out, '}');
    }
    buffer_char(out, ']');
}

void log_write_failure(Buffer *out, const inlay_log *log, const char *code, const char *more_details) {
    Buffer summary = {out->allocator};
    size_t error_count = 0;
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(log, i)); i++) {
        if (message->severity == INLAY_ERROR && error_count++ == 0) {
            log_write_message(&summary, message);
        }
    }
    if (error_count == 0) { // the log itself lacked memory
        buffer_text(&summary, "out of memory");
    } else if (error_count > 1) {
        buffer_printf(&summary, " (and %zu more error%s)", error_count - 1, plural(error_count - 1));
    }
    json_text(out, "{\"error\":{\"code\":", code);
    json_text(out, ",\"message\":", buffer_string(&summary));
    buffer_text(out, ",\"details\":{\"messages\":");
    log_write_json(out, log);
    buffer_printf(out, "%s}}}", more_details);
    out->failed |= summary.failed;
    buffer_free(&summary);
}

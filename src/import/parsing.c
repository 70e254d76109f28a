#include "import/parsing.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "codec/decode.h"

#include <expat.h>
#include <math.h>

static const char SEPARATORS[] = "{}, \t\r\n";

inlay_status parsing_load(const Files *fs, const char *path, Arena *scratch, Bytes *content, inlay_log *log) {
    Scratch file = {scratch->allocator};
    int error = file_read(fs, path, LIMIT_ATLAS_BYTES, &file, content, NULL);
    if (!error && content->size && !(content->data = arena_copy(scratch, content->data, content->size))) {
        error = ENOMEM;
    }
    scratch_free(&file);
    if (error == ENOENT || error == ENOTDIR) {
        return log_error(log, INLAY_NOT_FOUND, IN_FILE(path), "no such file; check the path");
    }
    if (error == EFBIG) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(path),
                         "it is past the limit of %d MiB for a data file; split the atlas",
                         LIMIT_ATLAS_BYTES >> 20);
    }
    if (error && error != ENOMEM) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(path), "cannot be read: %s", file_error_text(error));
    }
    return error ? log_no_memory(log) : INLAY_OK;
}

bool parsing_start(Parsing *parsing, Bytes file, const char *path) {
    JsonDocument *document = &parsing->document;
    document->path = parsing_got(parsing, arena_text(parsing->arena, path));
    document->root = SCRATCH_ARRAY(parsing, Json, 1);
    if (bytes_contain((Bytes){file.data, min_size(file.size, strlen("bplist"))}, "bplist")) {
        parsing_fail(parsing, NULL, "it is a binary plist; turn it into XML with `plutil -convert xml1`");
    } else if (codec_reads_extension(path_extension(path))) {
        parsing_fail(parsing, NULL, "it is not a text file; name the data file that goes with the image");
    }
    if (parsing->status != INLAY_OK) {
        return false;
    }
    char *text = NULL;
    parsing->status = utf8_read_file(file, path, &parsing->scratch, &text, &(size_t){0}, parsing->log);
    document->text = text;
    *document->root = (Json){.type = JSON_OBJECT, .span.start = text};
    return parsing->status == INLAY_OK;
}

void parsing_fail(Parsing *parsing, const Json *at, const char *format, ...) {
    if (parsing->status != INLAY_OK) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *text = parsing_got(parsing, arena_vprintf(&parsing->scratch, format, arguments));
    va_end(arguments);
    Place place = at ? json_place(&parsing->document, at->span.start) : IN_FILE(parsing->document.path);
    place.sprite = parsing->sprite;
    if (text && place.sprite) {
        parsing->status =
            log_error(parsing->log, INLAY_BAD_INPUT, place, "in \"%s\", %s", place.sprite, text);
    } else if (text) {
        parsing->status = log_error(parsing->log, INLAY_BAD_INPUT, place, "%s", text);
    }
}

void parsing_warn_unused(Parsing *parsing, const Json *value, const char *instead) {
    if (value && parsing->status == INLAY_OK) {
        log_warning(parsing->log, json_place(&parsing->document, value->span.start),
                    "not carried over: %s is %s. %s", value->key,
                    value->text ? value->text : json_type_name(value->type), instead);
    }
}

void parsing_check_memory(Parsing *parsing, bool was_enough) {
    if (!was_enough && parsing->status == INLAY_OK) {
        parsing->status = log_no_memory(parsing->log);
    }
}

void *parsing_got(Parsing *parsing, void *memory) {
    parsing_check_memory(parsing, memory != NULL);
    return memory;
}

const char *parsing_text(Parsing *parsing, const char *text) {
    parsing_check_memory(parsing, text != NULL);
    return text ? text : "";
}

const char *scratch_text(Parsing *parsing, const char *start, const char *end) {
    return parsing_text(parsing, arena_substring(&parsing->scratch, start, (size_t)(end - start)));
}

Json *branch_add(Parsing *parsing, Branch *branch, JsonType type, const char *key, const char *at) {
    Json *child = SCRATCH_ARRAY(parsing, Json, 1);
    if (parsing->status != INLAY_OK) {
        return NULL;
    }
    *child = (Json){.type = type, .key = key, .span.start = at};
    *(branch->last ? &branch->last->next : &branch->parent->first) = child;
    branch->parent->count++;
    branch->last = child;
    return child;
}

const Json *field(const Json *object, const char *key) {
    const Json *found = NULL;
    for (const Json *member = first_child(object); member; member = member->next) {
        found = member->key && text_equal(member->key, key) ? member : found;
    }
    return found && found->type != JSON_NULL ? found : NULL;
}

const Json *need(Parsing *parsing, const Json *object, const char *key) {
    const Json *member = field(object, key);
    if (!member) {
        parsing_fail(parsing, object, "\"%s\" is missing; export the file again", key);
    }
    return member;
}

bool says(const Json *value, const char *text) {
    return value && value->text && text_equal_any_case(value->text, text);
}

static void fail_expecting(Parsing *parsing, const Json *value, const char *expected) {
    const char *found = value->text ? value->text : json_type_name(value->type);
    parsing_fail(parsing, value, "%s should be %s, not %s%.60s%s; correct it, or export the file again",
                 value->key ? value->key : "this", expected, value->text ? "\"" : "", found,
                 value->text ? "\"" : "");
}

static double within_limit(Parsing *parsing, const Json *value, double number) {
    if (fabs(number) <= LIMIT_COORDINATE) {
        return number;
    }
    fail_expecting(parsing, value, "within the limit of 1,000,000");
    return 0;
}

double as_number(Parsing *parsing, const Json *value) {
    double number = 0;
    if (value && !(value->text && text_to_number(value->text, &number))) {
        fail_expecting(parsing, value, "a number");
        return 0;
    }
    return value ? within_limit(parsing, value, number) : 0;
}

int whole_number(Parsing *parsing, const Json *value, double number) {
    if (value && number != floor(number)) {
        fail_expecting(parsing, value, "in whole numbers");
    }
    return (int)number;
}

int as_int(Parsing *parsing, const Json *value) {
    return whole_number(parsing, value, as_number(parsing, value));
}

bool as_flag(Parsing *parsing, const Json *value) {
    bool is_on = says(value, "true") || says(value, "1");
    if (value && !is_on && !says(value, "false") && !says(value, "0")) {
        fail_expecting(parsing, value, "true or false");
    }
    return is_on;
}

const char *as_text(Parsing *parsing, const Json *value) {
    if (value && !value->text) {
        fail_expecting(parsing, value, "text");
    }
    return value && value->text ? parsing_got(parsing, arena_text(parsing->arena, value->text)) : NULL;
}

const char *as_key(Parsing *parsing, const Json *member) {
    return member->key ? parsing_got(parsing, arena_text(parsing->arena, member->key)) : NULL;
}

inlay_vector as_vector(Parsing *parsing, const Json *value) {
    inlay_vector vector = {0};
    if (value) {
        vector.x = as_number(parsing, need(parsing, value, "x"));
        vector.y = as_number(parsing, need(parsing, value, "y"));
    }
    return vector;
}

inlay_vector as_pair(Parsing *parsing, const Json *pair) {
    if (pair->count != 2) {
        parsing_fail(parsing, pair, "a vertex should be [x, y]; export the file again");
        return (inlay_vector){0};
    }
    double x = as_number(parsing, pair->first);
    return (inlay_vector){x, as_number(parsing, pair->first->next)};
}

inlay_size as_size(Parsing *parsing, const Json *value) {
    inlay_size size = {0};
    if (value) {
        bool is_spelled_out = field(value, "width") || field(value, "height");
        size.w = as_int(parsing, need(parsing, value, is_spelled_out ? "width" : "w"));
        size.h = as_int(parsing, need(parsing, value, is_spelled_out ? "height" : "h"));
    }
    return size;
}

inlay_rect as_rect(Parsing *parsing, const Json *value) {
    int x = value ? as_int(parsing, need(parsing, value, "x")) : 0;
    int y = value ? as_int(parsing, need(parsing, value, "y")) : 0;
    inlay_size size = as_size(parsing, value);
    return (inlay_rect){x, y, size.w, size.h};
}

void as_numbers(Parsing *parsing, const Json *value, double *numbers, size_t count) {
    memset(numbers, 0, count * sizeof *numbers);
    if (!value) {
        return;
    }
    const char *at = value->text ? value->text : "";
    size_t found = 0;
    for (double number = 0;
         *(at += strspn(at, SEPARATORS)) && found < count && text_read_number(&at, &number);) {
        numbers[found++] = within_limit(parsing, value, number);
    }
    if (*at || found < count) {
        fail_expecting(parsing, value, SCRATCH_PRINTF(parsing, "%zu numbers", count));
    }
}

inlay_vector as_listed_vector(Parsing *parsing, const Json *value) {
    double numbers[2];
    as_numbers(parsing, value, numbers, COUNT_OF(numbers));
    return (inlay_vector){numbers[0], numbers[1]};
}

inlay_size as_listed_size(Parsing *parsing, const Json *value) {
    inlay_vector size = as_listed_vector(parsing, value);
    return (inlay_size){whole_number(parsing, value, size.x), whole_number(parsing, value, size.y)};
}

inlay_rect as_listed_rect(Parsing *parsing, const Json *value) {
    double numbers[4];
    as_numbers(parsing, value, numbers, COUNT_OF(numbers));
    return (inlay_rect){whole_number(parsing, value, numbers[0]), whole_number(parsing, value, numbers[1]),
                        whole_number(parsing, value, numbers[2]), whole_number(parsing, value, numbers[3])};
}

// XML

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
        parsing_check_memory(reader->parsing, !reader->content.failed);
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
    Buffer text = {parsing->arena->allocator};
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
    parsing->document.text = parsing_text(parsing, buffer_move_text(&text, &parsing->scratch));
    parsing->document.root->span.start = parsing->document.text;
}

void xml_read(Parsing *parsing) {
    const char *text = parsing->document.text;
    // The text is already UTF-8, whatever its declaration says.
    XmlReader reader = {parsing,
                        XML_ParserCreate("UTF-8"),
                        text + strspn(text, " \t\r\n"),
                        {{parsing->document.root}},
                        .content = {parsing->arena->allocator}};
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
    for (const Json *key = keys; value && key != element; key = key ? key->next : element) {
        Json *member = branch_add(parsing, branch, value->type, key ? key->text : NULL, value->span.start);
        if (member) {
            member->text = value->text;
            member->first = value->first;
            member->count = value->count;
        }
    }
}

const Json *xml_keyed_value(Parsing *parsing, const Json *element) {
    Json *value = SCRATCH_ARRAY(parsing, Json, 1);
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

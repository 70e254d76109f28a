#include "import/parsing.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "codec/decode.h"

#include <errno.h>
#include <math.h>

static const char SEPARATORS[] = "{}, \t\r\n";

inlay_status parsing_load(const char *path, Arena *scratch, Bytes *content, inlay_log *log) {
    Scratch file = {0};
    int error = file_read(AMBIENT_FILES, path, LIMIT_ATLAS_BYTES, &file, content, NULL);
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
    document->root = parsing_got(parsing, ARENA_ARRAY(&parsing->scratch, Json, 1));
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

bool parsing_make_room(Parsing *parsing, void *items, size_t *capacity, size_t count, size_t item_size) {
    parsing_check_memory(parsing, array_make_room(items, capacity, count, item_size));
    return parsing->status == INLAY_OK;
}

Json *branch_add(Parsing *parsing, Branch *branch, JsonType type, const char *key, const char *at) {
    Json *child = parsing_got(parsing, ARENA_ARRAY(&parsing->scratch, Json, 1));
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
        const char *expected = parsing_got(parsing, arena_printf(&parsing->scratch, "%zu numbers", count));
        fail_expecting(parsing, value, expected ? expected : "numbers");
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

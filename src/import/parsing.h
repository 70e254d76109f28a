// Taking values from another tool's file. Every syntax is first read into the tree that JSON gives. The first
// fault is reported and kept; later calls give zeros, so a reader checks the status only in its loops.
#ifndef INLAY_IMPORT_PARSING_H
#define INLAY_IMPORT_PARSING_H

#include "base/file.h"
#include "base/json.h"

typedef struct Parsing {
    JsonDocument document;
    Arena *arena;  /**< For what is kept. */
    Arena scratch; /**< For the text and its tree. */
    inlay_log *log;
    inlay_status status;
    const char *sprite; /**< The one being read, or NULL. */
} Parsing;

/** Each child of `parent`, which may be NULL, until something fails. */
#define PARSING_EACH(parsing, item, parent)                                                 \
    for (const Json *(item) = first_child(parent); (item) && (parsing)->status == INLAY_OK; \
         (item) = (item)->next)

static inline const Json *first_child(const Json *parent) {
    return parent ? parent->first : NULL;
}

static inline size_t child_count(const Json *parent) {
    return parent ? parent->count : 0;
}

/** Reads a file of at most LIMIT_ATLAS_BYTES into `scratch`. */
inlay_status parsing_load(const Files *fs, const char *path, Arena *scratch, Bytes *content, inlay_log *log);

/** Sets the document's path and text. False after a failure. */
bool parsing_start(Parsing *parsing, Bytes file, const char *path);

/** `at` may be NULL. */
void parsing_fail(Parsing *parsing, const Json *at, const char *format, ...) PRINTF_LIKE(3, 4);

/** Names a field that engines act on, and that nothing in a project can hold. */
void parsing_warn_unused(Parsing *parsing, const Json *value, const char *instead);

void parsing_check_memory(Parsing *parsing, bool was_enough);

/** Gives `memory`, and fails if that is NULL. */
void *parsing_got(Parsing *parsing, void *memory);
#define PARSING_ARRAY(parsing, Type, count) \
    ((Type *)parsing_got(parsing, arena_zeroed((parsing)->arena, count, sizeof(Type))))
#define SCRATCH_ARRAY(parsing, Type, count) \
    ((Type *)parsing_got(parsing, arena_zeroed(&(parsing)->scratch, count, sizeof(Type))))

/** Likewise, but gives "" in place of NULL. */
const char *parsing_text(Parsing *parsing, const char *text);
#define SCRATCH_PRINTF(parsing, ...) parsing_text(parsing, arena_printf(&(parsing)->scratch, __VA_ARGS__))

/** A copy of the text from `start` to `end`, in the scratch arena. */
const char *scratch_text(Parsing *parsing, const char *start, const char *end);

/** The end of a list of children that is being built. */
typedef struct Branch {
    Json *parent, *last;
} Branch;

/** A new last child that starts at `at` in the text. NULL after a failure. */
Json *branch_add(Parsing *parsing, Branch *branch, JsonType type, const char *key, const char *at);

/** The last member with this key, as engines take it, unless it is null. `object` may be NULL. */
const Json *field(const Json *object, const char *key);
/** The same, but its absence is a fault. */
const Json *need(Parsing *parsing, const Json *object, const char *key);

/** Whether the value is there and has this text. */
bool says(const Json *value, const char *text);

// Each of these takes NULL for zero, false or NULL. Numbers are within LIMIT_COORDINATE.

double as_number(Parsing *parsing, const Json *value);
int as_int(Parsing *parsing, const Json *value);
bool as_flag(Parsing *parsing, const Json *value);
/** A copy that is kept. */
const char *as_text(Parsing *parsing, const Json *value);
/** Likewise of a member's key; NULL for an item of a list. */
const char *as_key(Parsing *parsing, const Json *member);

/** From the members x and y. */
inlay_vector as_vector(Parsing *parsing, const Json *value);
/** From [x, y], which may not be NULL. */
inlay_vector as_pair(Parsing *parsing, const Json *pair);
/** From the members w and h, or width and height. */
inlay_size as_size(Parsing *parsing, const Json *value);
inlay_rect as_rect(Parsing *parsing, const Json *value);

/** Exactly `count` numbers from text such as "1, 2" or "{{1,2},{3,4}}". */
void as_numbers(Parsing *parsing, const Json *value, double *numbers, size_t count);
inlay_vector as_listed_vector(Parsing *parsing, const Json *value);
inlay_size as_listed_size(Parsing *parsing, const Json *value);
inlay_rect as_listed_rect(Parsing *parsing, const Json *value);

/** Fails unless `number`, which was read from `value`, is whole. */
int whole_number(Parsing *parsing, const Json *value, double number);

// XML as a tree, through expat. No entity is ever defined, expanded or fetched, and neither is a DTD.

/**
 * Makes the outermost element the only child of the document's root. An element is an object under its name:
 * its attributes are strings, its elements follow them, and `text` is its content if it holds no element.
 */
void xml_read(Parsing *parsing);

/** Before that, escapes each bare & and < in an attribute, as Adobe Animate writes and its games read. */
void xml_escape_attributes(Parsing *parsing);

/**
 * The value that an element of a plist or a .tps stands for, where each <key> names what follows it. Several
 * keys in a row share one value. NULL after a failure.
 */
const Json *xml_keyed_value(Parsing *parsing, const Json *element);

#endif

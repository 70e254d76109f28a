// What the parts of a project file share: tables of keys, typed values, and errors with their places.
// A fault is recorded in the reader and reading goes on, so that one run reports them all.
#ifndef INLAY_PROJECT_PROJECT_READER_H
#define INLAY_PROJECT_PROJECT_READER_H

#include "project/options.h"

enum { PROJECT_VERSION = 1 };

typedef struct ProjectReader {
    const Host *host;
    SharedProject *project;
    Arena *arena; /**< The project's. */
    const char *folder;
    const struct Section *const *sections; /**< Where a misplaced key may belong. Ends with NULL. */
    size_t atlas_count;                    /**< How many atlases the part being read applies to. */
    inlay_log *log;
    size_t error_count;
    inlay_status status;
} ProjectReader;

/** A key that is not an option. */
typedef struct Key {
    const char *name;
    void (*read)(ProjectReader *reader, const Json *value, void *target); /**< NULL if read elsewhere. */
    const char *help;
    const char *schema; /**< Members of its JSON Schema. */
} Key;

/** A kind of object. */
typedef struct Section {
    const char *name;                           /**< Such as "a rule". */
    const char *move_hint;                      /**< Words to follow "move it". */
    const Key *keys;                            /**< Ends with a NULL name. */
    bool (*takes_option)(const Option *option); /**< NULL if it takes none. */
    void (*read_option)(ProjectReader *reader, const Option *option, const Json *value, void *target);
} Section;

extern const Section project_section, atlas_section, rule_section, animation_section;

void reader_fail(ProjectReader *reader, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);

/** Gives `memory` back, and records the failure if it is NULL. */
void *reader_check_memory(ProjectReader *reader, void *memory);

#define READER_ARRAY(reader, Type, count) \
    ((Type *)reader_check_memory(reader, ARENA_ARRAY((reader)->arena, Type, count)))

/** Fails with: `name` must be `expected`, not a number. */
void reader_fail_type(ProjectReader *reader, const Json *value, const char *name, const char *expected);

/** Records a failure of options_assign or option_parse, and frees `fault`. */
void reader_take_fault(ProjectReader *reader, const Json *value, inlay_status status, Buffer *fault);

void read_section(ProjectReader *reader, const Json *object, const Section *section, void *target);

/** One value of an option as it would be typed on the command line; NULL after a failure. */
const char *read_option_text(ProjectReader *reader, const inlay_option_info *option, const Json *value);

/** Past the null that may start a list which adds up. */
static inline const Json *first_list_item(const inlay_option_info *option, const Json *list) {
    return option->adds_up && list->first && list->first->type == JSON_NULL ? list->first->next : list->first;
}

/** Reads a value that is not a list as `option` describes it. */
bool read_as_option(ProjectReader *reader, const inlay_option_info *option, const Json *value, void *field);

/** A number, in quotes or not, from `low` to `high`. */
bool read_number(ProjectReader *reader, const Json *value, const char *name, int low, int high,
                 double *number);

/** A pattern from the text of a string or a key. */
Pattern read_pattern(ProjectReader *reader, JsonSpan span);

/** One pattern or a list of at least one. NULL after a failure. */
const Pattern *read_patterns(ProjectReader *reader, const Json *value, size_t *count);

#endif

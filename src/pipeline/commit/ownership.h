// Whose file is this? One rule decides what a run may replace or remove: the file is this output's, by its
// mark or record; or it is another packer's atlas under the very name that the user gave; or the run stops.
#ifndef INLAY_PIPELINE_COMMIT_OWNERSHIP_H
#define INLAY_PIPELINE_COMMIT_OWNERSHIP_H

#include "base/containers.h"
#include "base/file.h"
#include "base/json.h"
#include "pipeline/result.h"

/** The files that one view is to store. */
typedef struct OutputSet {
    const PackResult *result;
    const View *view;
    const struct OutputSet *color; /**< That of the colour at its scale, which may be itself. */
    const inlay_page *pages;
    size_t page_count;
    const Output *files; /**< The view's outputs; in an atlas's first set, then its depfile and report. */
    size_t count;
    bool *is_written; /**< For each file: it was there with these very bytes, when last compared. */
} OutputSet;

/** The first set of each atlas, and then their others. */
typedef struct OutputSets {
    const Files *fs;
    PackResults results;
    Arena arena;
    OutputSet *items;
    size_t count;
} OutputSets;

/** False if memory runs out. Free the sets' arena in any case. */
bool list_output_sets(PackResults results, const Host *host, OutputSets *sets);

/** Sets `is_written`. */
void compare_output_sets(OutputSets *sets);

/**
 * A hidden file beside the pages lists the files that can show no mark: those of a Lua exporter, and surplus
 * pages that an optimiser saved. An exporter's have a hash of their content, so that a file which has since
 * taken the name is not mistaken for one.
 */
typedef struct FileRecord {
    const char *path;
    bool exists; /**< As a record, and not as some other file. */
    bool has_surplus;
    /** An object from each file's name to its hash, "page" or "surplus". NULL if there is none. */
    const Json *list;
    TextMap by_name; /**< To an index of `values`. */
    const char **values;
    Arena arena;
} FileRecord;

/** Adds a line to a record's text. `content` is NULL for a page. */
void file_record_write(Buffer *out, const char *name, const Bytes *content);
void file_record_write_surplus(Buffer *out, const char *name);
/** Adds a line as the old record has it. */
void file_record_copy(Buffer *out, const Json *entry);
void file_record_finish(Buffer *out);

/** From the safest to replace to the least safe. */
typedef enum FileOwner {
    OWNER_NONE,         /**< It is missing or empty. */
    OWNER_THIS,         /**< It has this output's mark, or is in its record. Only these are ever removed. */
    OWNER_THIS_RESAVED, /**< An optimiser or engine dropped the mark, but the output's other files match it.
                         */
    OWNER_OTHER_PACKER, /**< It is part of an atlas under this output's name. */
    OWNER_OTHER_OUTPUT, /**< This and the next stop a run that is not forced. */
    OWNER_UNKNOWN,
} FileOwner;

/** What has been read so far. It is good while the files do not change. */
typedef struct Ownership {
    const Files *fs;
    Arena arena;
    FolderIndex folders;
    const PackResult *record_result; /**< The one that `record` is of. */
    FileRecord record;
    const OutputSet *script_set; /**< The one that `script_has_run` is known for. */
    bool script_has_run;
    bool failed; /**< For lack of memory. */
} Ownership;

static inline Ownership ownership_start(const OutputSets *sets) {
    return (Ownership){sets->fs, {sets->arena.allocator}, {.arena = {sets->arena.allocator}}};
}

void ownership_free(Ownership *ownership);

/** The owner of the file that one of the set's would replace. */
FileOwner owner_of_output(Ownership *ownership, const OutputSet *set, size_t index);

// For any file below the output's folder, by its name there.

FileOwner owner_of_data(Ownership *ownership, const OutputSet *set, const char *name);

/** An unmarked page's owner is that of the data which describes it. `*data` becomes its name, or NULL. */
FileOwner owner_of_page(Ownership *ownership, const OutputSet *set, const char *name, const char **data);

/** Whether a page with the name of this data file lies beside it, marked or not. */
bool has_namesake_page(Ownership *ownership, const OutputSet *set, const char *name);

/** Whether a data file holds a word, such as a page's name or a mark, and not only as the end of another. */
bool data_mentions(Ownership *ownership, const OutputSet *set, const char *name, const char *word);

/** The names in the output's folder that start with the first `length` bytes of `start`, in order. */
TextList names_beside(Ownership *ownership, const OutputSet *set, const char *start, size_t length);

/**
 * Adds the files that a format with one for each sprite keeps under `stem`, by their names below the output's
 * folder. It leaves out links, and the paths in `known`, which may be NULL.
 */
void list_sprite_files(Ownership *ownership, const OutputSet *set, const Format *format, const char *stem,
                       const TextMap *known, PathList *names);

/** The first `length` bytes of `start`, then `end`; "" if memory runs out. */
const char *joined_name(Ownership *ownership, const char *start, size_t length, const char *end);

/** The path of a name below the output's folder; "" if memory runs out. */
const char *path_beside(Ownership *ownership, const OutputSet *set, const char *name);

/** The record of this output's files that can hold no mark, or have lost it. */
const FileRecord *record_of(Ownership *ownership, const OutputSet *set);

static inline bool view_has_script(const View *view) {
    bool found = false;
    for (size_t i = 0; i < view->caps.count; i++) {
        found |= view->caps.formats[i]->script != NULL;
    }
    return found;
}

/** Whether the name ends as a page's does, in any texture format. */
bool is_page_name(const char *name);

/** The part of an output's path that follows its folder. */
static inline const char *name_below(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return path + length + (length > 0 && path[length] == '/');
}

#endif

// The outputs of a batch, view by view, and what is already stored in their folders.
#ifndef INLAY_PIPELINE_COMMIT_OUTPUT_SETS_H
#define INLAY_PIPELINE_COMMIT_OUTPUT_SETS_H

#include "base/containers.h"
#include "base/json.h"
#include "pipeline/build.h"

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

/** The files that one view is to store. */
typedef struct OutputSet {
    struct OutputSets *all;
    const PackResult *result;
    const View *view;
    const struct OutputSet *color; /**< That of the colour at its scale, which may be itself. */
    const inlay_page *pages;
    size_t page_count;
    const Output *files; /**< The view's outputs; in an atlas's first set, then its depfile and report. */
    size_t count;
    bool *is_written; /**< For each file: it was there with these very bytes, when last compared. */
} OutputSet;

/** It may not move. It remembers what it has read, so it is good only while the files do not change. */
typedef struct OutputSets {
    const Host *host;
    const Files *fs; /**< The host's. */
    PackResults results;
    Arena arena;
    OutputSet *items; /**< The first set of each atlas, and then their others. */
    size_t count;
    bool failed; /**< For lack of memory, here or in any function that takes one of the sets. */

    FolderIndex folders;
    const PackResult *record_result; /**< The one that `record` is of. */
    FileRecord record;
    const OutputSet *script_set; /**< The one that `script_has_run` is known for. */
    bool script_has_run;
} OutputSets;

/** It has no items if memory runs out. */
PackResults list_results(inlay_build *const *builds, size_t count, Arena *arena);

/** For one or more builds that have outputs. False if memory runs out. Free the sets in any case. */
bool list_build_outputs(inlay_build *const *builds, size_t count, OutputSets *sets);
void output_sets_free(OutputSets *sets);

/** Sets `is_written`. */
void compare_output_sets(OutputSets *sets);

/* The output's folder */

/** The names in the output's folder that start with the first `length` bytes of `start`, in order. */
TextList names_beside(const OutputSet *set, const char *start, size_t length);

/**
 * Adds the files that a format with one for each sprite keeps under `stem`, by their names below the output's
 * folder. It leaves out links, and the paths in `known`, which may be NULL.
 */
void list_sprite_files(const OutputSet *set, const Format *format, const char *stem, const TextMap *known,
                       PathList *names);

/** The first `length` bytes of `start`, then `end`; "" if memory runs out. */
const char *joined_name(const OutputSet *set, const char *start, size_t length, const char *end);

/** The path of a name below the output's folder; "" if memory runs out. */
const char *path_beside(const OutputSet *set, const char *name);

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

/* The record */

#define RECORDED_PAGE "page"
#define RECORDED_SURPLUS "surplus"

enum { RECORDED_HASH_SIZE = 17 };

/** It lasts until that of another atlas is asked for. One that cannot be read lists nothing. */
const FileRecord *record_of(const OutputSet *set);

/** "" if the name is not listed. */
const char *record_value(const FileRecord *record, const char *name);

/** The value that a record has for an exporter's file. Gives `text`. */
const char *record_hash(Bytes content, char text[RECORDED_HASH_SIZE]);

#endif

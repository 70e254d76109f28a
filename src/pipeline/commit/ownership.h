// A hidden file beside the pages lists the files that can show no mark: those of a Lua exporter, and surplus
// pages that an optimiser saved. An exporter's have a hash of their content, so that a file which has since
// taken the name is not mistaken for one.
#ifndef INLAY_PIPELINE_COMMIT_OWNERSHIP_H
#define INLAY_PIPELINE_COMMIT_OWNERSHIP_H

#include "base/buffer.h"
#include "base/containers.h"
#include "base/file.h"
#include "base/json.h"
#include "pipeline/run/run.h"

/** It starts zeroed, as {0}. */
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

/** What cannot be read as a record lists nothing. False if memory runs out. */
bool file_record_load(FileRecord *record, const char *folder, const char *output_name);
void file_record_free(FileRecord *record);

bool file_record_has(const FileRecord *record, const char *name, Bytes content);
bool file_record_has_page(const FileRecord *record, const char *name);

/** Adds a line to a record's text. `content` is NULL for a page. */
void file_record_write(Buffer *out, const char *name, const Bytes *content);

void file_record_write_surplus(Buffer *out, const char *name);

/** Adds a line as the old record has it. */
void file_record_copy(Buffer *out, const Json *entry);

void file_record_finish(Buffer *out);

// Whose file is this? One rule decides what a run may replace or remove: the file is this output's, by its
// mark or record; or it is another packer's atlas under the very name that the user gave; or the run stops.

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

/** What has been read so far. It starts zeroed, as {0}, and is good while the disk does not change. */
typedef struct Ownership {
    FolderIndex folders;
    const Run *record_run;
    FileRecord record;
    const Run *script_run; /**< The one that `has_script_run` is known for. */
    bool has_script_run;
    Arena arena;
    bool failed; /**< For lack of memory. */
} Ownership;

void ownership_free(Ownership *ownership);

/** The owner of the file that one of the run's outputs would replace. `index` is that of run_file. */
FileOwner owner_of_output(Ownership *ownership, const Run *run, size_t index);

// For any file below the output's folder, by its name there.

FileOwner owner_of_data(Ownership *ownership, const Run *run, const char *name);

/** An unmarked page's owner is that of the data which describes it. `*data` becomes its name, or NULL. */
FileOwner owner_of_page(Ownership *ownership, const Run *run, const char *name, const char **data);

/** Whether a page with the name of this data file lies beside it, marked or not. */
bool has_namesake_page(Ownership *ownership, const Run *run, const char *name);

/** Whether a data file holds a word, such as a page's name or a mark, and not only as the end of another. */
bool data_mentions(Ownership *ownership, const Run *run, const char *name, const char *word);

/** The names in the output's folder that start with the first `length` bytes of `start`, in order. */
TextList names_beside(Ownership *ownership, const Run *run, const char *start, size_t length);

/**
 * Adds the files that a format with one for each sprite keeps under `stem`, by their names below the output's
 * folder. It leaves out links, and the paths in `known`, which may be NULL.
 */
void list_sprite_files(Ownership *ownership, const Run *run, const Format *format, const char *stem,
                       const TextMap *known, PathList *names);

/** The first `length` bytes of `start`, then `end`; "" if memory runs out. */
const char *joined_name(Ownership *ownership, const char *start, size_t length, const char *end);

/** The path of a name below the output's folder; "" if memory runs out. */
const char *path_beside(Ownership *ownership, const Run *run, const char *name);

/** The record of this output's files that can hold no mark, or have lost it. */
const FileRecord *record_of(Ownership *ownership, const Run *run);

/** The format that made a data file; NULL for the lock, the depfile and the report. */
const Format *format_of_output(const Run *run, const Output *output);

/** The run that a companion belongs to; otherwise the run itself. */
static inline const Run *color_of(const Run *run) {
    return run->plane == PLANE_COLOR ? run : run->leader;
}

/** Whether the name ends as a page's does, in any texture format. */
bool is_page_name(const char *name);

/** The part of an output's path that follows its folder. */
static inline const char *name_below(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return path + length + (length > 0 && path[length] == '/');
}

#endif

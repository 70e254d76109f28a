// What `sheet-pack` and `bake` share: the images directly in one folder become one sheet and one JSON file.
#ifndef INLAY_CLI_COMPAT_SINGLE_SHEET_H
#define INLAY_CLI_COMPAT_SINGLE_SHEET_H

#include "base/log.h"
#include "base/memory.h"

/** Where a tool's JSON describes its sheet. Keys are joined by slashes. */
typedef struct SheetKeys {
    const char *mark;      /**< A member that the tool always writes. */
    const char *mark_text; /**< Its value, or NULL for any. */
    const char *image, *width, *height;
} SheetKeys;

typedef struct Tool {
    const char *format, *layout;
    const char *const *suffixes; /**< Of the files that it packs; ends with NULL. */
    const char *size_remedy;     /**< In terms of its own flags. */
    SheetKeys keys;
} Tool;

typedef struct SheetSettings {
    int padding; /**< Also borders the sheet. */
    int row_width;
    bool trim, pot, force;
} SheetSettings;

typedef struct SheetJob {
    const Tool *tool;
    const char *folder; /**< "" for the current one. */
    const char *sheet_path, *data_path;
    const char **files;
    size_t file_count;
    inlay_build *build;
    inlay_log *log;
    Arena arena;
} SheetJob;

/** Close it whether or not this succeeds. */
inlay_status sheet_job_open(SheetJob *job, const Tool *tool);
void sheet_job_close(SheetJob *job);

/** Sets the folder, which must exist. */
inlay_status sheet_job_choose_folder(SheetJob *job, const char *typed);

static inline const char *sheet_job_folder_label(const SheetJob *job) {
    return *job->folder ? job->folder : ".";
}

/** Lists the files to pack, and warns of images that it leaves out. Needs the output paths. */
inlay_status sheet_job_find_files(SheetJob *job);

/** Runs the build, ready to be committed. Its messages name only flags that the tool has. */
inlay_status sheet_job_run(SheetJob *job, SheetSettings settings);

/** For a tool that has no --force. */
inlay_status sheet_job_commit(SheetJob *job);

#endif

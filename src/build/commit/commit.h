// From outputs in memory to files on disk.
#ifndef INLAY_BUILD_COMMIT_COMMIT_H
#define INLAY_BUILD_COMMIT_COMMIT_H

#include "build/commit/leftovers.h"

#include <string.h>

/** The part of an output's path that follows its folder. */
static inline const char *name_below(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return path + length + (length > 0 && path[length] == '/');
}

/** Refuses outputs that would replace a source, a project file, code or each other. */
inlay_status guard_outputs(Run *const *runs, size_t count, inlay_log *log);

/** Logs an error for each limit of the "budget" option that the outputs pass, and then gives
 * INLAY_CHECK_FAILED. */
inlay_status obey_budget(const Run *run, inlay_log *log);

/** Sets `is_on_disk` in each of the runs' files, for all who need to know it. */
void compare_outputs_with_disk(Run *const *runs, size_t count);

/** Writes them and removes what is left from earlier runs, all or nothing. */
inlay_status commit_outputs(Run *const *runs, size_t count, inlay_log *log);

/** Writes the reports alone, for outputs that are refused. */
inlay_status commit_reports(Run *const *runs, size_t count, inlay_log *log);

/**
 * Finds the files of earlier runs that these make wrong or needless. Needs them compared with the disk, and
 * not yet committed. False if memory runs out.
 */
bool find_leftovers(Leftovers *leftovers, Run *const *runs, size_t count);

/** The part of that for a format with a file for each sprite: the files at or below `name`. */
void find_stale_sprite_files(Leftovers *leftovers, const SpriteFiles *files, const char *name, Leftover like);

/** Whether `text` has that format's mark for the file of this name. Running out of memory sets `*failed`. */
bool has_sprite_file_mark(Bytes text, const SpriteFiles *files, const char *name, bool *failed);

#endif

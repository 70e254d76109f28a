// Opening another tool's atlas or project as a project of ours.
#ifndef INLAY_EDITOR_CORE_CONVERTING_H
#define INLAY_EDITOR_CORE_CONVERTING_H

#include "base/path_list.h"
#include "editor/core/workspace.h"

/** Whether it is an atlas's data file or a TexturePacker project. */
bool can_convert(const char *path);

/**
 * Opens PATH.inlay.json, or drafts it, which writes nothing until the first edit. What could not be carried
 * over is in the log. The workspace takes over `flags`, which may be NULL, if it succeeds.
 */
inlay_status open_converted(Workspace *workspace, const char *path, inlay_options *flags, inlay_log *log);

/** What other tools have left at the top of a folder that has no project of ours. */
typedef struct OldWork {
    const char *project;     /**< A TexturePacker project, or NULL. */
    const char *first_atlas; /**< Or NULL. */
    PathList pages;          /**< The names of all its atlases' images. */
} OldWork;

/** Fails if there are several projects to choose from. Free `old` either way. */
inlay_status old_work_find(OldWork *old, const char *folder, Arena *arena, inlay_log *log);
void old_work_free(OldWork *old);

bool old_work_has_page(const OldWork *old, const char *name);
inlay_status old_work_exclude_pages(const OldWork *old, inlay_options *options, Arena *arena, inlay_log *log);

#endif

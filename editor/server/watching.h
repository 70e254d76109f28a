// Noticing changes on disk to what the editor's atlases are made from. `--watch` shares the last three
// functions.
#ifndef INLAY_EDITOR_SERVER_WATCHING_H
#define INLAY_EDITOR_SERVER_WATCHING_H

#include "base/containers.h"
#include "base/memory.h"
#include "editor/core/editor.h"
#include "host/threads.h"
#include "host/watcher.h"
#include "inlay.h"

typedef struct Watching {
    Monitor *lock;
    Watcher *project, *art;
    Watcher *others; /**< What else the build read: Lua exporters, the pages of an atlas, a lock. */
    PathList other_paths;
    uint64_t reads_hash; /**< Stands for the list that those were picked from; 0 to pick again. */
    Arena arena;
} Watching;

/** False if memory runs out. Free it either way. */
bool watching_start(Watching *watching);
void watching_free(Watching *watching);

/** For the EditorHooks watch_inputs and watch_others. */
void watching_follow_inputs(Watching *watching, const char *project_path, inlay_project *project);
bool watching_follow_others(Watching *watching, const inlay_build *build, const inlay_options *options,
                            uint64_t *stamp);

/** For any thread, many times a second. */
ChangedFiles watching_poll(Watching *watching);

/** Adds each entry of the option "input". */
void watch_list_add_inputs(PathList *list, const inlay_options *options);

/** Whether a watcher of these inputs, with the filter is_image_name, would notice a change to `path`. */
bool watch_list_covers(const PathList *inputs, const char *path);

/** A hash that changes when the file does. */
uint64_t watch_stamp(const char *path);

#endif

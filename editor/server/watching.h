// Noticing changes on disk to what the editor's atlas is made from.
#ifndef INLAY_EDITOR_SERVER_WATCHING_H
#define INLAY_EDITOR_SERVER_WATCHING_H

#include "base/arena.h"
#include "base/path_list.h"
#include "host/monitor.h"
#include "host/watcher.h"
#include "inlay.h"

typedef struct Watching {
    Monitor *lock;
    Watcher *project, *art;
    Watcher *others;       /**< What else the build read: Lua exporters, the pages of an atlas, a lock. */
    uint64_t other_stamps; /**< It changes when one of those does. */
    PathList other_paths;
    uint64_t reads_hash; /**< Stands for the list that those were picked from; 0 to pick again. */
    Arena arena;
} Watching;

typedef struct DiskNews {
    bool of_project, of_art, of_others;
} DiskNews;

/** False if memory runs out. Free it either way. */
bool watching_start(Watching *watching);
void watching_free(Watching *watching);

/** Watches the inputs of all the atlases. Call it before building, so that no change is missed. */
void watching_follow_inputs(Watching *watching, const char *project_path, inlay_project *project);

/**
 * Call it after building with the option "watch". True if the build read files that were not watched then, so
 * that a change may have been missed.
 */
bool watching_follow_others(Watching *watching, const inlay_build *build, const inlay_options *options);

/** For any thread, many times a second. */
DiskNews watching_poll(Watching *watching);

#endif

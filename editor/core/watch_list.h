// What must be watched, to notice a change to anything that a build reads. The command line uses this too.
#ifndef INLAY_EDITOR_CORE_WATCH_LIST_H
#define INLAY_EDITOR_CORE_WATCH_LIST_H

#include "base/path_list.h"
#include "inlay.h"

/** Adds each entry of the option "input". */
void watch_list_add_inputs(PathList *list, const inlay_options *options);

/** Whether a tidy path is the input, or lies below it. */
bool input_holds(const char *input, const char *path);

/** Whether a watcher of these inputs, with the filter is_image_name, would notice a change to `path`. */
bool watch_list_covers(const PathList *inputs, const char *path);

/** A hash that changes when the file does. */
uint64_t watch_stamp(const char *path);

#endif

// What the editor and `--watch` share in choosing the files to watch.
#ifndef INLAY_EDITOR_SERVER_WATCHING_H
#define INLAY_EDITOR_SERVER_WATCHING_H

#include "base/containers.h"

/** Adds each entry of the option "input". */
void watch_list_add_inputs(PathList *list, const inlay_options *options);

/** Whether a watcher of these inputs, with the filter is_image_name, would notice a change to `path`. */
bool watch_list_covers(const PathList *inputs, const char *path);

/** A hash that changes when the file does. */
uint64_t watch_stamp(const char *path);

#endif

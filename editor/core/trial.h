// Building a text of the project only to learn what would come of it.
#ifndef INLAY_EDITOR_CORE_TRIAL_H
#define INLAY_EDITOR_CORE_TRIAL_H

#include "base/json_read.h"
#include "editor/core/showing.h"

/** With the least effort and plain pages, if those will do. The workspace's build holds the result until it
 * is restored. */
inlay_status trial_build(Workspace *workspace, Bytes text, BuildStep *step, inlay_log *log);

/** Whether these edits may give the data files a name or a format that `build` does not have yet. */
bool edits_may_stop_export(const inlay_build *build, const Json *edits);

/** Fails if the data files could be made from the project as it is, but not from `text`. */
inlay_status trial_export(Workspace *workspace, Bytes text, inlay_log *log);

#endif

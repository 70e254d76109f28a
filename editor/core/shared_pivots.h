// A shared pivot is found from all the frames of an animation, so an edit of one frame, or of which frames
// belong together, would move the pivots of sprites that it does not name.
#ifndef INLAY_EDITOR_CORE_SHARED_PIVOTS_H
#define INLAY_EDITOR_CORE_SHARED_PIVOTS_H

#include "editor/core/edits.h"
#include "editor/core/workspace.h"

/**
 * Writes into `project`, in pixels, the shared pivots that `edits` would move. The edits are only tried; make
 * them afterwards. `subject` is the workspace's.
 */
inlay_status pin_shared_pivots(Workspace *workspace, const EditSubject *subject, JsonEdit *project,
                               const Json *edits, inlay_log *log);

#endif

// Bringing the atlases of a converted project into the open one.
#ifndef INLAY_EDITOR_CORE_MERGING_H
#define INLAY_EDITOR_CORE_MERGING_H

#include "editor/core/workspace.h"

/**
 * A project with no inputs takes over its settings; any other gains its atlases, and turns to the first.
 * `folder` holds its art. It is one step to undo.
 */
inlay_status merge_project(Workspace *workspace, const inlay_project *converted, const char *folder,
                           inlay_log *log);

#endif

// Choosing the project that a command line or a folder stands for.
#ifndef INLAY_EDITOR_CORE_OPENING_H
#define INLAY_EDITOR_CORE_OPENING_H

#include "editor/core/workspace.h"
#include "editor/server/editor.h"

/** With no project, inputs or options, nothing is opened. */
inlay_status open_at_start(Workspace *workspace, const EditorStart *start, inlay_log *log);

/** Opens the folder's project, or else its TexturePacker project, its images or its atlas. */
inlay_status open_folder(Workspace *workspace, const char *folder, inlay_log *log);

#endif

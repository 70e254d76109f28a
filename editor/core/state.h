// The editor's state as JSON, in the shapes of docs/editor-routes.md.
#ifndef INLAY_EDITOR_CORE_STATE_H
#define INLAY_EDITOR_CORE_STATE_H

#include "editor/core/workspace.h"

/** The members from "project" to "messages", each after a comma. */
void state_write_description(Buffer *out, const Workspace *workspace);

/** Likewise from "pages" on, for a build that ran with these options. With no build, they are empty. */
void state_write_results(Buffer *out, const inlay_build *build, const inlay_options *options);

/** Only "pages". */
void state_write_pages(Buffer *out, const inlay_build *build);

enum { PAGE_ID_SIZE = 17 };
void state_page_id(const inlay_build *build, size_t index, char id[PAGE_ID_SIZE]);

/** The folder, absolute, and the base name that the project's output means. False if memory runs out. */
bool state_export_place(const Workspace *workspace, Arena *arena, const char **folder, const char **name);

/** The folder that takes uploads: the first input inside the project's folder. NULL if memory runs out. */
const char *workspace_art_folder(const Workspace *workspace, Arena *arena, bool *is_input);

#endif

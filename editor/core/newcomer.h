// Trying a file before it joins the atlas: whether it can be packed, and whose place it would take.
#ifndef INLAY_EDITOR_CORE_NEWCOMER_H
#define INLAY_EDITOR_CORE_NEWCOMER_H

#include "base/text_map.h"
#include "editor/core/workspace.h"

/** It starts zeroed. */
typedef struct Newcomer {
    inlay_build *build;
    TextMap names;      /**< Of its sprites. */
    bool needs_cutting; /**< It can be read, but fits no page. */
} Newcomer;

/** Packs these inputs alone, with the atlas's options. Only errors reach the log, under the name `label`. */
inlay_status newcomer_try(Newcomer *newcomer, const Workspace *workspace, const char *input,
                          const char *label, inlay_log *log);
void newcomer_free(Newcomer *newcomer);

/** Whether the two differ only in their extension. */
bool have_one_stem(const char *a, const char *b);

/** Whether a sprite of the atlas could not stay beside the newcomer, once that lies at `path`. */
bool newcomer_displaces(const Newcomer *newcomer, const char *path, const inlay_frame *frame);

#endif

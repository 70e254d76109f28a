// What the formats that name things in code or in file names learn from their previous output.
#ifndef INLAY_EXPORT_PREVIOUS_OUTPUT_H
#define INLAY_EXPORT_PREVIOUS_OUTPUT_H

#include "export/export.h"
#include "export/identifiers.h"

/**
 * A file below the output's folder, as it was before this run, with a terminator. It is empty if there is
 * none, and after a failure. The file is no input, so the read is not recorded: the format must set
 * `reads_previous`, and call files_mark_uncacheable if its result is not what it would be without the file.
 */
Bytes export_read_previous(Export *export, const char *name);

/** The same for NAME.ext, as text. */
const char *export_previous_text(Export *export);

typedef struct AtlasNames {
    const char **sprites, **animations;
} AtlasNames;

// Each reads the format's previous output, and names the sprites and animations. False after any failure.

bool names_for_c(Export *export, const char *prefix, AtlasNames *names);
bool names_for_typescript(Export *export, AtlasNames *names);

/** One list of classes serves both. `owners` gets what the comment beside each must say. */
bool names_for_css(Export *export, AtlasNames *names, AtlasNames *owners);

/** Paths of sprites below `folder`, which follows the atlas's name, less the extension; or else NULL. */
const char **names_for_godot(Export *export, const char *folder);

#endif

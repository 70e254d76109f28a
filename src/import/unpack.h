// Turning an imported atlas into a folder of images and a project file.
#ifndef INLAY_IMPORT_UNPACK_H
#define INLAY_IMPORT_UNPACK_H

#include "import/imported.h"

/** By frame: where each sprite goes, and how packing the folder gives its name back. */
typedef struct UnpackedNames {
    const char **stems; /**< Its file below the folder, less ".png". */
    const char **names; /**< What the project calls it: its old name, wherever that is possible. */
    const char *suffixes[PLANE_COUNT]; /**< "" for the colour, and NULL for a companion that it lacks. */
    bool keeps_extension;
    TextList replacements;
} UnpackedNames;

/** False if memory runs out. */
bool unpack_names(const inlay_atlas *atlas, Arena *arena, UnpackedNames *names, inlay_log *log);

/** `excluded` are patterns for the images in the folder that are not sprites. */
void unpack_project(Buffer *out, const inlay_atlas *atlas, const UnpackedNames *names, TextList excluded);

#endif

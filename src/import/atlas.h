// An atlas as an input to pack.
#ifndef INLAY_IMPORT_ATLAS_H
#define INLAY_IMPORT_ATLAS_H

#include "model/settings.h"
#include "model/source.h"

/** Reads the data files as one atlas. Only one page, and the trimmed sprites, are in memory at a time. */
inlay_status import_parts(TextList paths, Arena *arena, Parts **parts, inlay_log *log);

#endif

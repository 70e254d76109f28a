// Opening an atlas of any format from its data files, for callers or as an input to pack.
#ifndef INLAY_IMPORT_ATLAS_H
#define INLAY_IMPORT_ATLAS_H

#include "import/imported.h"

/** An atlas with nothing in it yet. The host must outlast it. NULL if memory runs out. */
inlay_atlas *imported_create(const Host *host);

/** Reads one data file into the atlas, and queues those that it links to. Then call imported_finish. */
inlay_status imported_parse(inlay_atlas *atlas, Bytes file, const char *path, inlay_log *log);

/** Reads the data files as one atlas. Only one page, and the trimmed sprites, are in memory at a time. */
inlay_status import_parts(const Host *host, TextList paths, Arena *arena, Parts **parts, inlay_log *log);

#endif

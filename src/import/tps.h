// Converting a TexturePacker project.
#ifndef INLAY_IMPORT_TPS_H
#define INLAY_IMPORT_TPS_H

#include "base/buffer.h"
#include "base/host.h"

/** Writes the project file for `file`, whose folder the project reaches by `folder`. */
inlay_status tps_convert(const Host *host, Bytes file, const char *path, const char *folder, Buffer *out,
                         inlay_log *log);

#endif

// A user's own format: a Lua file that says what its consumer can express, and writes for it.
#ifndef INLAY_EXPORT_SCRIPT_SCRIPT_FORMAT_H
#define INLAY_EXPORT_SCRIPT_SCRIPT_FORMAT_H

#include "base/host.h"
#include "export/format.h"

/** Whether the first `length` bytes of a value of --format name a script. */
bool format_is_script(const char *name, size_t length);

/** Reads the script and what it declares. The format lives in `arena`, and `path` must outlast it. */
inlay_status script_format_load(const Host *host, Arena *arena, const char *path, const Format **format,
                                inlay_log *log);

#endif

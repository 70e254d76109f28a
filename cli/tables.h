// The tables that `inlay init` and the editor also need.
#ifndef INLAY_CLI_TABLES_H
#define INLAY_CLI_TABLES_H

#include "base/buffer.h"

/** The tables "formats" and "images", as members of a JSON object. */
void formats_write_members(Buffer *out);

/** Appends the JSON Schema of project files. */
void schema_write(Buffer *out);

#endif

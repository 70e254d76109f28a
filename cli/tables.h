// The table that `inlay init` also needs.
#ifndef INLAY_CLI_TABLES_H
#define INLAY_CLI_TABLES_H

#include "base/buffer.h"

/** Appends the JSON Schema of project files. */
void schema_write(Buffer *out);

#endif

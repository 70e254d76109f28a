// The library's tables and findings as JSON. The command line prints some of the same.
#ifndef INLAY_EDITOR_CORE_TABLES_H
#define INLAY_EDITOR_CORE_TABLES_H

#include "base/buffer.h"
#include "inlay.h"

/** The answer to the route `tables`. */
void tables_write(Buffer *out);

/** Its members "formats" and "images". */
void tables_write_formats(Buffer *out);

/** Its file, sprite and animation are left out where it has none, or else written as null. */
void finding_write_json(Buffer *out, const inlay_finding *finding, bool writes_nulls);

#endif

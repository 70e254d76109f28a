// The library's tables as JSON. The command line prints some of the same.
#ifndef INLAY_EDITOR_CORE_TABLES_H
#define INLAY_EDITOR_CORE_TABLES_H

#include "base/buffer.h"
#include "inlay.h"

/** The answer to the route `tables`. */
void tables_write(Buffer *out);

/** Its members "formats" and "images". */
void tables_write_formats(Buffer *out);

#endif

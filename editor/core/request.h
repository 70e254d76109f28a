// Reading the values of a request.
#ifndef INLAY_EDITOR_CORE_REQUEST_H
#define INLAY_EDITOR_CORE_REQUEST_H

#include "base/json_read.h"

/** Whether an uploaded file's name is a path that stays below its folder, and that packing would see. */
bool is_plain_name(const char *name);

/** A member's plain value as text, unless it is missing, null or empty. */
const char *request_text(const Json *request, const char *key, const char *otherwise);
bool request_wants(const Json *request, const char *key);

// Failures that only the editor has. They travel like the library's own.
#define EDITOR_FORBIDDEN ((inlay_status)100)
#define EDITOR_EXISTS ((inlay_status)101)
#define EDITOR_CONFLICT ((inlay_status)102)
#define EDITOR_TOO_LARGE ((inlay_status)103)
#define EDITOR_GONE ((inlay_status)104)

#endif

// Failures that only the editor has. They travel like the library's own.
#ifndef INLAY_EDITOR_CORE_STATUS_H
#define INLAY_EDITOR_CORE_STATUS_H

#include "base/log.h"

#define EDITOR_FORBIDDEN ((inlay_status)100)
#define EDITOR_EXISTS ((inlay_status)101)
#define EDITOR_CONFLICT ((inlay_status)102)
#define EDITOR_TOO_LARGE ((inlay_status)103)
#define EDITOR_GONE ((inlay_status)104)

#endif

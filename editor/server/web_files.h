// The files of editor/web/, which cmake/embed.cmake compiles in.
#ifndef INLAY_EDITOR_SERVER_WEB_FILES_H
#define INLAY_EDITOR_SERVER_WEB_FILES_H

#include "base/common.h"

typedef struct WebFile {
    const char *name;
    Bytes content;
} WebFile;

/** Ends with a NULL name. */
extern const WebFile web_files[];

#endif

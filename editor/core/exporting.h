// What exporting and its preview share: where the files go, and the run that makes them.
#ifndef INLAY_EDITOR_CORE_EXPORTING_H
#define INLAY_EDITOR_CORE_EXPORTING_H

#include "editor/core/workspace.h"
#include "editor/server/http.h"

/** A member that is "" is the project's. */
typedef struct ExportChoice {
    const char *folder, *name, *format;
} ExportChoice;

/** The choice in a request's query. False if it has none. */
bool export_choice_of_query(Exchange *exchange, ExportChoice *choice);

/** Reads the project with the choice laid over its atlas. The caller destroys the reading's project. */
inlay_status export_read(const Workspace *workspace, ExportChoice choice, Reading *reading, inlay_log *log);

/** Makes the files in memory as `inlay pack` does, where one bad file is a failure. */
inlay_status run_strictly(Workspace *workspace, const inlay_options *options, inlay_log *log);

/** The members "files", "bytes" and "messages". With no build, there are no files. */
void export_write_files(Buffer *out, const inlay_build *build, const inlay_log *log);

#endif

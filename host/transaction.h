// Making folders in a way that can be taken back.
#ifndef INLAY_HOST_TRANSACTION_H
#define INLAY_HOST_TRANSACTION_H

#include "base/file.h"

/** It starts zeroed, as {0}. */
typedef struct NewFolders {
    Arena arena;
    struct NewFolder *last;
} NewFolders;

/** Makes the folder and those above it, where they are missing. Gives 0 or an errno value. */
int new_folders_ensure(NewFolders *folders, const char *path, FileId *id);

/** Those that were made stay, or else are removed if they are empty. */
void new_folders_end(NewFolders *folders, bool keeps_them);

#endif

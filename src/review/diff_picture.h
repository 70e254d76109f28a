// A diff as a picture: old pages on the left, new ones on the right, and a coloured frame round each change.
#ifndef INLAY_REVIEW_DIFF_PICTURE_H
#define INLAY_REVIEW_DIFF_PICTURE_H

#include "review/changes.h"

typedef struct Diff {
    const inlay_atlas *before, *after; /**< With their pages loaded, if those can be read. */
    Changes changes;
} Diff;

inlay_status diff_write_picture(const Diff *diff, const char *path, bool replace, inlay_log *log);

#endif

// Comparing the files on disk with a run that has made them afresh in memory.
#ifndef INLAY_REVIEW_CHECK_H
#define INLAY_REVIEW_CHECK_H

#include "codec/decode.h"
#include "host/commit/leftovers.h"
#include "pipeline/run/handle.h"
#include "review/findings.h"

/** Its images have no pixels where they cannot be decoded. */
typedef struct CheckedPage {
    Image on_disk, fresh;
    bool is_current;
} CheckedPage;

typedef struct Check {
    const inlay_build *build;
    const Run *run;
    inlay_findings *findings;
    Arena arena;
    Decoder *decoder;
    Scratch file;
    CheckedPage *pages;
    const Leftovers *leftovers; /**< Of all the runs. */
    bool has_stale_data;
} Check;

/** Finds the outputs that are missing or stale, and fills in the pages. */
void check_files(Check *check);

/** An image file with the colours under its clear pixels, or no pixels if it cannot be read. */
Image check_read_image(Check *check, const char *path);

/** Rebuilds the sprites from what is on disk. Needs the pages. */
void check_sprites(Check *check);

#endif

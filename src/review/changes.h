// What differs between two atlases: in their data, and in the pixels of a sprite.
#ifndef INLAY_REVIEW_CHANGES_H
#define INLAY_REVIEW_CHANGES_H

#include "base/memory.h"
#include "import/imported.h"
#include "review/findings.h"

/** A sprite of either atlas. */
typedef struct Change {
    const ImportedFrame *before, *after; /**< NULL where it is not. */
    bool is_moved, has_other_logic;
    bool is_repainted; /**< For the caller to set. */
} Change;

typedef struct Changes {
    Change *items; /**< In natural order. */
    size_t count;
} Changes;

/** Adds a finding for each sprite that is new, gone or moved, and for other logic data and animations. */
Changes find_changes(const inlay_atlas *before, const inlay_atlas *after, Arena *arena,
                     inlay_findings *findings);

/** Errors are the worst mean of a 4x4 block, from 0 to 255, since a lossy codec's peaks are narrow. */
typedef struct Difference {
    size_t pixel_count;
    int error;
    int opaque_error; /**< Only where the second is opaque, which no treatment of alpha alters. */
} Difference;

/** They may be trimmed differently. Colours under alpha 0 count only in a mask. */
Difference difference_between(const TrimmedImage *a, const TrimmedImage *b, bool is_mask);

/** Draws the stored part of a frame that is on its page. False if memory runs out. */
bool frame_rebuild(const ImportedFrame *frame, Image page, Scratch *scratch, TrimmedImage *rebuilt);

#endif

// How far two pictures of one sprite are apart.
#ifndef INLAY_REVIEW_DIFFERENCE_H
#define INLAY_REVIEW_DIFFERENCE_H

#include "base/memory.h"
#include "import/imported.h"

/** Errors run from 0 to 255. Each is the worst mean of a 4x4 block, since a lossy codec's peaks are narrow.
 */
typedef struct Difference {
    size_t pixel_count;
    int error;
    int opaque_error; /**< Only where the second is opaque, which no treatment of alpha alters. */
} Difference;

/** They may be trimmed differently. Colours under alpha 0 do not count. */
Difference difference_between(const TrimmedImage *a, const TrimmedImage *b);

/** All four numbers count alike. */
Difference difference_between_masks(const TrimmedImage *a, const TrimmedImage *b);

/** Draws the stored part of a frame that is on its page. False if memory runs out. */
bool frame_rebuild(const ImportedFrame *frame, Image page, Scratch *scratch, TrimmedImage *rebuilt);

#endif

// The smallest box around the bytes of a grid that pass a test.
#ifndef INLAY_IMAGE_BOUNDS_H
#define INLAY_IMAGE_BOUNDS_H

#include "base/host.h"
#include "inlay.h"

/** Rows of `w` bytes, `stride` bytes apart. */
typedef struct ByteGrid {
    const uint8_t *bytes;
    int w, h;
    size_t stride;
} ByteGrid;

/**
 * A byte passes if (byte ^ background) > floor. The four bytes of `floors` apply in turn along a row; unless
 * they are equal, the width must be a multiple of 4.
 */
typedef struct ByteTest {
    uint8_t background;
    uint32_t floors;
} ByteTest;

/** The box is empty, with a width of 0, if no byte passes. */
inlay_rect bounds_find(CpuLevel cpu, ByteGrid grid, ByteTest test);

#endif

// Pixels to the 4 by 4 blocks of BC1, BC3 and BC7. A block's bytes depend on its own pixels alone.
#ifndef INLAY_CODEC_BLOCKS_BLOCKS_H
#define INLAY_CODEC_BLOCKS_BLOCKS_H

#include "base/common.h"
#include "base/host.h"
#include "image/pixel.h"

enum { BLOCK_SIDE = 4 };

/** In each, a clear pixel stays clear and an opaque block opaque. BC1 makes alpha below 128 clear. */
typedef enum BlockFormat { BLOCKS_BC1, BLOCKS_BC3, BLOCKS_BC7 } BlockFormat;

/** How much a pixel's colour counts. */
typedef enum ColorCare {
    CARE_BY_ALPHA,
    CARE_FOR_BLEED,         /**< By alpha, but somewhat even under clear pixels that were bled. */
    CARE_EVENLY,            /**< For data such as normals. */
    CARE_FOR_PREMULTIPLIED, /**< Evenly, but clear pixels stay black, since their colour would glow. */
} ColorCare;

typedef struct BlockSettings {
    BlockFormat format;
    ColorCare care;
    Effort effort;
    CpuLevel cpu;
} BlockSettings;

static inline size_t block_bytes(BlockFormat format) {
    return format == BLOCKS_BC1 ? 8 : 16;
}

/** Writes the image's blocks row by row. Those that overhang it repeat its edge. For any thread. */
void blocks_encode(const BlockSettings *settings, Image image, uint8_t *blocks);

void blocks_decode(BlockFormat format, const uint8_t *blocks, Image image);

#endif

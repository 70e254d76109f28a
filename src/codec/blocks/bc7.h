// BC7 blocks, and the reading of bits that BC1 and BC3 share with them.
#ifndef INLAY_CODEC_BLOCKS_BC7_H
#define INLAY_CODEC_BLOCKS_BC7_H

#include "codec/blocks/line.h"

void bc7_encode(const BlockSettings *settings, const Batch *batch);

/** For a block of one colour. */
void bc7_encode_flat(Pixel color, uint8_t *bytes);

typedef struct BlockReader {
    const uint8_t *bytes;
    int at;
} BlockReader;

static inline unsigned take_bits(BlockReader *reader, int count) {
    unsigned value = 0;
    for (int i = 0; i < count; i++, reader->at++) {
        value |= (reader->bytes[reader->at / 8] >> reader->at % 8 & 1U) << i;
    }
    return value;
}

static inline unsigned widen_to_byte(unsigned code, int bits) {
    return code << (8 - bits) | code >> (2 * bits - 8);
}

void bc7_decode(BlockReader *reader, Pixel *pixels);

#endif

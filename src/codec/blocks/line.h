// Fitting pixels to equally spaced points on a line between two quantised ends: the core of every block
// format. Several blocks are fitted at once, one in each lane of a vector. Lanes never mix, and only exactly
// specified arithmetic is used, so every processor gives the same result.
#ifndef INLAY_CODEC_BLOCKS_LINE_H
#define INLAY_CODEC_BLOCKS_LINE_H

#include "codec/blocks/blocks.h"
#include "image/vector.h"

enum { LANES = 8, BLOCK_PIXELS = BLOCK_SIDE * BLOCK_SIDE, CHANNELS = 4, ALPHA = 3 };

/** A set of a block's pixels has a bit for each. */
enum { ALL_PIXELS = 0xFFFF };

// The small alignment suits every stack, and keeps them from being passed in registers that may not exist.
typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(16)));
typedef int32_t IntLanes __attribute__((vector_size(4 * LANES), aligned(16)));

// Macros, since a function's way of passing vectors would depend on its target.
#define LANES_OF(value) ((Lanes){0} + (float)(value))
#define LANES_IF(test, yes, no) ((Lanes)(((test) & (IntLanes)(yes)) | (~(test) & (IntLanes)(no))))
#define LANES_MIN(a, b) LANES_IF((a) < (b), a, b)
#define LANES_MAX(a, b) LANES_IF((a) > (b), a, b)
/** Toward zero. */
#define LANES_WHOLE(value) __builtin_convertvector(__builtin_convertvector(value, IntLanes), Lanes)

typedef struct Batch {
    Lanes value[CHANNELS][BLOCK_PIXELS];
    Lanes importance[CHANNELS][BLOCK_PIXELS]; /**< An error is multiplied by this, and then squared. */
    uint8_t *outputs[LANES];
    int count;      /**< Later lanes hold stale blocks. */
    bool is_opaque; /**< All of them are, or none is. */
} Batch;

/** Whether an end's channels share their lowest bit, and whether both ends do. */
typedef enum LowBits { LOW_BITS_FREE, LOW_BIT_EACH_END, LOW_BIT_FOR_BOTH } LowBits;

typedef struct LineRules {
    int channel_count; /**< 1, 3 or 4. */
    int channels[CHANNELS];
    int bits[CHANNELS]; /**< Of each in turn, from 5 to 8, with any shared bit. */
    LowBits low_bits;
    int levels;
    int refinements;
} LineRules;

typedef struct Line {
    Lanes ends[2][CHANNELS]; /**< As stored, in the order of the rules' channels. */
    Lanes level[BLOCK_PIXELS];
    Lanes error;
} Line;

/** `members` has a bit for each pixel that is to be fitted. */
void line_fit(CpuLevel cpu, const Batch *batch, const IntLanes *members, const LineRules *rules, Line *line);

#endif

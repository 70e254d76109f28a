// For each pixel of a span, the last two places that looked like it: by itself, and with the pixel after it.
// This does not wait for the choice of matches, so the processor can overlap all its look-ups.
#ifndef INLAY_CODEC_DEFLATE_CANDIDATES_H
#define INLAY_CODEC_DEFLATE_CANDIDATES_H

#include "base/host.h"
#include "codec/deflate/format.h"

enum { SPAN_PIXELS = 4096, GROUP_PIXELS = 64, SINGLE_HASH_BITS = 13, PAIR_HASH_BITS = 14 };

/** The low 16 bits of the last position with each hash. It starts zeroed. */
typedef struct History {
    uint16_t singles[1 << SINGLE_HASH_BITS];
    uint16_t pairs[1 << PAIR_HASH_BITS];
} History;

/** NEARNESS_BASE less a distance. */
typedef uint16_t Nearness;
enum { NEARNESS_BASE = 1 << 16 };

/** They lie within the window and the data, but what is there may not match. */
typedef struct Candidates {
    Nearness single, pair;
} Candidates;

/** A row's pixels, or some of them if it is long. */
typedef struct Span {
    const uint8_t *data; /**< Of all the rows. */
    size_t start;        /**< Above 0. */
    size_t count;        /**< Up to SPAN_PIXELS. */
    size_t pixel_size;
    Nearness above;      /**< Of the pixel above, or of the byte before if that is out of reach. */
    bool seeks_run_ends; /**< Also look up the last pixel of a run, where a match may start. */
} Span;

/** Spans must come in order. `candidates` needs room for GROUP_PIXELS more than the span has. */
void candidates_find(CpuLevel cpu, History *history, Span span, Candidates *candidates);

#endif

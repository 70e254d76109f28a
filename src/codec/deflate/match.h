// Finding and choosing the matches in rows of pixels.
#ifndef INLAY_CODEC_DEFLATE_MATCH_H
#define INLAY_CODEC_DEFLATE_MATCH_H

#include "base/host.h"
#include "codec/deflate/block.h"
#include "codec/deflate/format.h"

// For each pixel of a span, the last two places that looked like it: by itself, and with the pixel after it.
// This does not wait for the choice of matches, so the processor can overlap all its look-ups.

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

// Choosing matches: at each step the longest of a pixel's two candidates and the row above.

/** Each step waits for the one before, so several spans take turns to keep the processor busy. */
enum { PARSE_LANES = 2 };

/** A match's length above its nearness: the greatest is the longest, and then the nearest. */
typedef int32_t Choice;

DEFLATE_INLINE Choice choice_make(uint32_t length, size_t nearness) {
    return (Choice)(length << 16 | (uint32_t)nearness);
}

typedef struct Lane {
    Span span;            /**< It may be empty. */
    bool seeks_diagonals; /**< Only if both neighbours of the pixel above are within reach. */
    size_t choice_count;
    Candidates candidates[SPAN_PIXELS + GROUP_PIXELS];
    Choice choices[SPAN_PIXELS];
    uint32_t pixels[SPAN_PIXELS]; /**< The first of each choice. */
} Lane;

/** Covers each lane's span with choices. */
void parse_lanes(CpuLevel cpu, Lane *lanes);

/**
 * Writes a token for each choice. From further than `single_reach`, a match of one pixel gives way to
 * literals.
 */
void parse_make_tokens(CpuLevel cpu, const Lane *lane, int single_reach, Token *tokens);

// A fast choice of matches for pixels of four bytes: a run, the row above, or the last place with that
// pixel. Bit masks say where matches start and end, so no step waits for the one before.

enum { LAST_SEEN_HASH_BITS = 11 };

/** The last pixel with each hash, and above it its position plus DEFLATE_WINDOW. It starts zeroed. */
typedef struct LastSeen {
    uint64_t last[1 << LAST_SEEN_HASH_BITS];
} LastSeen;

/** Covers the lane's span with choices. Spans must come in order. */
void parse_lane_fast(CpuLevel cpu, LastSeen *last_seen, Lane *lane);

#endif

// Tokens to deflate blocks, with Huffman codes of their own.
#ifndef INLAY_CODEC_DEFLATE_BLOCK_H
#define INLAY_CODEC_DEFLATE_BLOCK_H

#include "base/common.h"
#include "base/host.h"
#include "codec/deflate/format.h"

// What a matcher hands to the block writer. A token is four symbols of 16 bits: up to four literals, or the
// parts of one match. Every symbol is counted and coded through one table, so neither step needs a branch.

typedef union Token {
    struct {
        uint32_t front, back;
    };
    uint16_t symbols[4];
} Token;

/** Symbols below 256 are literals. */
enum {
    SYMBOL_LENGTH = 256 - DEFLATE_SHORTEST_MATCH, /**< Plus a match's length. */
    SYMBOL_DISTANCE = 512,                        /**< Plus a distance code. */
    SYMBOL_PLAIN = 544,                           /**< Plus up to 7 plain bits, with a 1 above them. */
    SYMBOL_NOTHING = SYMBOL_PLAIN + 1,
    SYMBOL_COUNT = SYMBOL_PLAIN + 256,
};

DEFLATE_INLINE Token token_make(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth) {
    return (Token){{first | second << 16, third | fourth << 16}};
}

/** The lowest `count` bytes of `bytes`, from 1 to 4. */
DEFLATE_INLINE Token token_literals(uint32_t bytes, unsigned count) {
    return token_make(bytes & 255, count > 1 ? bytes >> 8 & 255 : SYMBOL_NOTHING,
                      count > 2 ? bytes >> 16 & 255 : SYMBOL_NOTHING,
                      count > 3 ? bytes >> 24 : SYMBOL_NOTHING);
}

/** `offset` is the distance less one. */
DEFLATE_INLINE Token token_match(uint32_t length, uint32_t offset) {
    // A float's exponent finds the highest bit, which vector units cannot do otherwise.
    union {
        float value;
        uint32_t bits;
    } converted = {(float)(int32_t)(offset | 2)};
    uint32_t extra_count = (converted.bits >> 23) - 128;
    uint32_t top = offset >> extra_count;
    uint32_t extra = offset - ((top - 1) << extra_count);
    bool is_split = (int32_t)extra > 255;
    return token_make(SYMBOL_LENGTH + length, SYMBOL_DISTANCE + 2 * extra_count + top,
                      SYMBOL_PLAIN + (is_split ? (extra & 127) | 128 : extra),
                      SYMBOL_PLAIN + (is_split ? extra >> 7 : 1));
}

enum { HUFFMAN_MOST_SYMBOLS = 288 };

/**
 * Code lengths of at most `limit` bits for 2 or more symbols, whose counts add up to less than 2^23.
 * The code is always complete, as some decoders demand, so an unused symbol may get a length.
 */
void huffman_lengths(const uint32_t *counts, int symbol_count, int limit, uint8_t *lengths);

/** Writes `tokens`, which stand for `raw`, with Huffman codes of their own; or stores `raw` if that is
 * smaller. */
void block_write(CpuLevel cpu, BitWriter *writer, const Token *tokens, size_t count, Bytes raw);

#endif

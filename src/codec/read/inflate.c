#include "codec/read/inflate.h"

#include <string.h>

#include "base/common.h"

#include "image/vector.h"

// Decoding tables for deflate's Huffman codes (RFC 1951, section 3.2.2).

enum { HUFFMAN_LONGEST = 15, HUFFMAN_MOST_SYMBOLS = 288 };

/**
 * What a symbol means. The low byte counts the bits to consume, the code's and the extra ones; bits 8 to 11
 * count the code's alone; the high half is the value to which the extra bits are added.
 */
typedef uint32_t HuffmanEntry;

enum {
    ENTRY_LITERAL = 1 << 15,
    ENTRY_END = 1 << 14,
    ENTRY_UNKNOWN = 1 << 13, /**< In a table: the code is longer, or invalid. */
};

static inline HuffmanEntry huffman_entry(unsigned value, unsigned extra_bits) {
    return value << 16 | extra_bits;
}

/** Symbols sorted by the length of their codes, which they are as they arrive. */
typedef struct HuffmanCode {
    uint32_t counts[HUFFMAN_LONGEST + 1];
    HuffmanEntry by_length[HUFFMAN_LONGEST + 1][HUFFMAN_MOST_SYMBOLS + 1];
} HuffmanCode;

/** Add symbols in rising order, after clearing the counts. A length of 0 means no code. */
static inline void huffman_add(HuffmanCode *code, unsigned length, HuffmanEntry meaning) {
    code->by_length[length][code->counts[length]++] = meaning;
}

// Repeating earlier output, as a match of deflate does. A copy may write up to 64 bytes past its end.

typedef void (*MatchCopier)(uint8_t *to, size_t distance, size_t length);

static inline void match_copy_blocks(uint8_t *to, size_t distance, const uint8_t *end, size_t block) {
    do {
        memcpy(to, to - distance, block);
        memcpy(to + block, to + block - distance, block);
        to += 2 * block;
    } while (to < end);
}

SPECIALISED void match_copy_portable(uint8_t *to, size_t distance, size_t length) {
    const uint8_t *end = to + length;
    if (distance >= 16) {
        match_copy_blocks(to, distance, end, 16);
    } else if (distance == 1 || distance == 4) {
        uint32_t word = to[-1] * 0x01010101U;
        if (distance == 4) {
            memcpy(&word, to - 4, sizeof word);
        }
        const uint32_t pattern[8] = {word, word, word, word, word, word, word, word};
        for (; to < end; to += sizeof pattern) {
            memcpy(to, pattern, sizeof pattern);
        }
    } else {
        match_copy_blocks(to, distance, end, 1);
    }
}

#ifdef HAS_AVX2
#define CYCLE_4(from, period) \
    (from) % (period), ((from) + 1) % (period), ((from) + 2) % (period), ((from) + 3) % (period)
#define CYCLE_16(from, period)                                                       \
    CYCLE_4(from, period), CYCLE_4((from) + 4, period), CYCLE_4((from) + 8, period), \
        CYCLE_4((from) + 12, period)
#define CYCLE(period) \
    { {CYCLE_16(0, period), CYCLE_16(16, period)}, 32 / (period) * (period) }

// Whether a match overlaps itself cannot be predicted, so the first 32 bytes are shuffled either way.
USES_AVX2 SPECIALISED void match_copy_avx2(uint8_t *to, size_t distance, size_t length) {
    static const struct {
        _Alignas(32) uint8_t lanes[32];
        size_t step;
    } cycles[16] = {CYCLE(1), CYCLE(2),  CYCLE(3),  CYCLE(4),  CYCLE(5),  CYCLE(6),  CYCLE(7),  CYCLE(8),
                    CYCLE(9), CYCLE(10), CYCLE(11), CYCLE(12), CYCLE(13), CYCLE(14), CYCLE(15), CYCLE(16)};
    size_t cycle = min_size(distance, 16) - 1;
    const uint8_t *from = to - distance;
    __m128i low = _mm_shuffle_epi8((__m128i)vector_load(from), (__m128i)vector_load(cycles[cycle].lanes));
    vector_store(to, (ByteVector)low);
    __m128i high = _mm_shuffle_epi8((__m128i)vector_load(from + (size_t)(distance > 16) * 16),
                                    (__m128i)vector_load(cycles[cycle].lanes + 16));
    vector_store(to + 16, (ByteVector)high);
    if (length <= 32) {
        return;
    }
    const uint8_t *end = to + length;
    if (distance == 1 && length >= 1024) {
        memset(to, *from, length); // its stores are aligned
    } else if (distance <= 16) {
        __m256i pattern = _mm256_set_m128i(high, low);
        size_t step = cycles[cycle].step;
        for (to += step; to < end; to += 2 * step) {
            _mm256_storeu_si256((void *)to, pattern);
            _mm256_storeu_si256((void *)(to + step), pattern);
        }
    } else if (distance < 32) {
        match_copy_blocks(to + 32, distance, end, 16);
    } else {
        for (to += 32; to < end; to += 64) {
            _mm256_storeu_si256((void *)to, _mm256_loadu_si256((const void *)(to - distance)));
            _mm256_storeu_si256((void *)(to + 32), _mm256_loadu_si256((const void *)(to + 32 - distance)));
        }
    }
}
#endif

#define REVERSED_2(n) (n), (n) + 128, (n) + 64, (n) + 192
#define REVERSED_4(n) REVERSED_2(n), REVERSED_2((n) + 32), REVERSED_2((n) + 16), REVERSED_2((n) + 48)
#define REVERSED_6(n) REVERSED_4(n), REVERSED_4((n) + 8), REVERSED_4((n) + 4), REVERSED_4((n) + 12)

static uint32_t reverse_16(uint32_t bits) {
    static const uint8_t reversed[256] = {REVERSED_6(0), REVERSED_6(2), REVERSED_6(1), REVERSED_6(3)};
    return (uint32_t)reversed[bits & 255] << 8 | reversed[bits >> 8 & 255];
}

static HuffmanEntry with_length(HuffmanEntry meaning, int length) {
    return meaning + (uint32_t)length * 0x101;
}

// The table doubles for each length, so that a symbol is written once and memcpy makes its repeats.
/** Fills the 1 << bits entries of `table`. False if there are more codes than their lengths allow. */
static bool huffman_build_table(const HuffmanCode *code, int bits, HuffmanEntry *table) {
    enum { WHOLE = 1 << 16 };
    uint32_t taken = 0;
    for (int length = 1; length <= HUFFMAN_LONGEST; length++) {
        taken += code->counts[length] * (WHOLE >> length);
    }
    if (taken > WHOLE) {
        return false;
    }
    table[0] = ENTRY_UNKNOWN;
    uint32_t next = 0; // the next code, in the high end of 16 bits
    for (int length = 1; length <= bits; length++) {
        size_t half = (size_t)1 << (length - 1);
        memcpy(table + half, table, half * sizeof *table);
        for (uint32_t i = 0, count = code->counts[length]; i < count; i++, next += WHOLE >> length) {
            table[reverse_16(next)] = with_length(code->by_length[length][i], length);
        }
    }
    return true;
}

/** The entry for the code at the low end of `bits`, found without a table; ENTRY_UNKNOWN if there is none. */
static HuffmanEntry huffman_search(const HuffmanCode *code, uint64_t bits) {
    uint32_t rest = reverse_16((uint32_t)bits);
    for (int length = 1; length <= HUFFMAN_LONGEST; length++) {
        uint32_t index = rest >> (16 - length);
        if (index < code->counts[length]) {
            return with_length(code->by_length[length][index], length);
        }
        rest -= code->counts[length] << (16 - length);
    }
    return ENTRY_UNKNOWN;
}

#define RARELY(condition) __builtin_expect(!!(condition), 0)

enum { SYMBOL_BITS = 11, DISTANCE_BITS = 8, LENGTHS_BITS = 7 };
enum { SYMBOL_COUNT = 288, DISTANCE_COUNT = 32, LENGTHS_COUNT = 19, END_SYMBOL = 256, LONGEST_MATCH = 258 };
enum { BLOCK_STORED, BLOCK_FIXED, BLOCK_DYNAMIC };

struct Inflater {
    HuffmanEntry symbol_table[1 << SYMBOL_BITS];
    HuffmanEntry distance_table[1 << DISTANCE_BITS];
    HuffmanEntry symbol_meanings[SYMBOL_COUNT];
    HuffmanEntry distance_meanings[DISTANCE_COUNT];
    HuffmanCode symbols, distances;
    bool holds_fixed_codes;
};

/** Past its end a stream reads as zeros, which is noticed when the block ends. */
typedef struct BitStream {
    const uint8_t *end;
    ptrdiff_t next; /**< Counted from the end, so negative within the stream. */
    uint64_t bits;
    uint32_t count; /**< Only its low byte is kept right, which spares a mask for each symbol. */
} BitStream;

typedef struct Output {
    uint8_t *start, *next, *end;
} Output;

static uint64_t load_last_bytes(const uint8_t *end, ptrdiff_t next) {
    uint64_t word = 0;
    if (next < 0) {
        memcpy(&word, end + next, (size_t)-next);
    }
    return word;
}

/** After it 56 bits may be consumed, and 64 looked at. */
SPECIALISED void refill(BitStream *stream) {
    uint64_t word = 0;
    if (RARELY(stream->next > -8)) {
        word = load_last_bytes(stream->end, stream->next);
    } else {
        memcpy(&word, stream->end + stream->next, sizeof word);
    }
    stream->bits |= word << (stream->count & 63);
    stream->next += ~stream->count >> 3 & 7;
    stream->count |= 56;
}

SPECIALISED void consume(BitStream *stream, HuffmanEntry entry) {
    stream->bits >>= entry & 63;
    stream->count -= entry;
}

SPECIALISED uint64_t low_bits(uint64_t bits, uint8_t count) {
    return bits & (((uint64_t)1 << count) - 1);
}

SPECIALISED unsigned take_bits(BitStream *stream, uint8_t count) {
    unsigned bits = (unsigned)low_bits(stream->bits, count);
    consume(stream, count);
    return bits;
}

SPECIALISED size_t take_value(BitStream *stream, HuffmanEntry entry) {
    size_t value = (entry >> 16) + (low_bits(stream->bits, (uint8_t)entry) >> (entry >> 8 & 15));
    consume(stream, entry);
    return value;
}

/** Where the first whole byte that is not consumed lies, counted from the end. */
static inline ptrdiff_t byte_position(const BitStream *stream) {
    return stream->next - (ptrdiff_t)((stream->count & 63) >> 3);
}

Inflater *inflater_create(const Allocator *allocator) {
    Inflater *inflater = memory_alloc(allocator, sizeof *inflater);
    if (!inflater) {
        return NULL;
    }
    inflater->holds_fixed_codes = false;
    HuffmanEntry *meanings = inflater->symbol_meanings;
    for (unsigned byte = 0; byte < END_SYMBOL; byte++) {
        *meanings++ = huffman_entry(byte, 0) | ENTRY_LITERAL;
    }
    *meanings++ = ENTRY_END;
    for (unsigned i = 0, length = 3; i < 28; i++) {
        unsigned extra_bits = i < 8 ? 0 : i / 4 - 1;
        *meanings++ = huffman_entry(length, extra_bits);
        length += 1U << extra_bits;
    }
    meanings[0] = huffman_entry(LONGEST_MATCH, 0);
    meanings[1] = meanings[2] = ENTRY_UNKNOWN;
    for (unsigned i = 0, distance = 1; i < DISTANCE_COUNT; i++) {
        unsigned extra_bits = i < 4 ? 0 : i / 2 - 1;
        inflater->distance_meanings[i] = i < 30 ? huffman_entry(distance, extra_bits) : ENTRY_UNKNOWN;
        distance += 1U << extra_bits;
    }
    return inflater;
}

static inline void clear_codes(Inflater *inflater) {
    memset(inflater->symbols.counts, 0, sizeof inflater->symbols.counts);
    memset(inflater->distances.counts, 0, sizeof inflater->distances.counts);
}

static bool build_tables(Inflater *inflater) {
    return huffman_build_table(&inflater->symbols, SYMBOL_BITS, inflater->symbol_table) &&
           huffman_build_table(&inflater->distances, DISTANCE_BITS, inflater->distance_table);
}

static bool use_fixed_codes(Inflater *inflater) {
    if (inflater->holds_fixed_codes) {
        return true;
    }
    clear_codes(inflater);
    for (unsigned i = 0; i < SYMBOL_COUNT; i++) {
        unsigned length = i < 144 || i >= 280 ? 8 : i < END_SYMBOL ? 9 : 7;
        huffman_add(&inflater->symbols, length, inflater->symbol_meanings[i]);
    }
    for (unsigned i = 0; i < DISTANCE_COUNT; i++) {
        huffman_add(&inflater->distances, 5, inflater->distance_meanings[i]);
    }
    inflater->holds_fixed_codes = true;
    return build_tables(inflater);
}

/** Reads the code in which the lengths of a block's two codes are written. */
SPECIALISED bool read_lengths_code(HuffmanCode *code, BitStream *stream, HuffmanEntry *table) {
    static const uint8_t order[LENGTHS_COUNT] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                 11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[LENGTHS_COUNT] = {0};
    unsigned count = take_bits(stream, 4) + 4;
    lengths[order[0]] = (uint8_t)take_bits(stream, 3);
    refill(stream);
    for (unsigned i = 1; i < count; i++) {
        lengths[order[i]] = (uint8_t)take_bits(stream, 3);
    }
    memset(code->counts, 0, sizeof code->counts);
    for (unsigned i = 0; i < LENGTHS_COUNT; i++) {
        huffman_add(code, lengths[i], huffman_entry(i, 0));
    }
    return huffman_build_table(code, LENGTHS_BITS, table);
}

SPECIALISED void add_length(Inflater *inflater, unsigned index, unsigned symbol_count, unsigned length) {
    if (index < symbol_count) {
        huffman_add(&inflater->symbols, length, inflater->symbol_meanings[index]);
    } else {
        huffman_add(&inflater->distances, length, inflater->distance_meanings[index - symbol_count]);
    }
}

SPECIALISED bool read_dynamic_codes(Inflater *inflater, BitStream *stream) {
    enum { REPEAT_LAST = 16, FEW_ZEROS = 17 };
    inflater->holds_fixed_codes = false;
    unsigned symbol_count = take_bits(stream, 5) + 257;
    unsigned total = symbol_count + take_bits(stream, 5) + 1;
    HuffmanEntry table[1 << LENGTHS_BITS];
    if (!read_lengths_code(&inflater->symbols, stream, table)) {
        return false;
    }
    clear_codes(inflater);
    unsigned index = 0;
    unsigned length = 0;
    refill(stream);
    while (index < total) {
        HuffmanEntry entry = table[low_bits(stream->bits, LENGTHS_BITS)];
        refill(stream);
        if (RARELY(entry & ENTRY_UNKNOWN)) {
            return false;
        }
        consume(stream, entry);
        unsigned symbol = entry >> 16;
        if (symbol < REPEAT_LAST) {
            length = symbol;
            add_length(inflater, index++, symbol_count, length);
        } else if (symbol > REPEAT_LAST) {
            length = 0;
            index += take_bits(stream, symbol == FEW_ZEROS ? 3 : 7) + (symbol == FEW_ZEROS ? 3 : 11);
        } else {
            unsigned end = index + take_bits(stream, 2) + 3;
            if (index == 0 || end > total) {
                return false;
            }
            while (index < end) {
                add_length(inflater, index++, symbol_count, length);
            }
        }
    }
    return index == total && build_tables(inflater);
}

SPECIALISED InflateStatus copy_stored_block(BitStream *stream, Output *output) {
    consume(stream, stream->count & 7);
    unsigned size = take_bits(stream, 16);
    unsigned check = take_bits(stream, 16);
    ptrdiff_t start = byte_position(stream);
    if ((size ^ check) != 0xFFFF || start + (ptrdiff_t)size > 0) {
        return INFLATE_INVALID;
    }
    if (size > (size_t)(output->end - output->next)) {
        return INFLATE_NEEDS_ROOM;
    }
    memcpy(output->next, stream->end + start, size);
    output->next += size;
    *stream = (BitStream){stream->end, start + (ptrdiff_t)size};
    return INFLATE_DONE;
}

SPECIALISED HuffmanEntry peek_symbol(const Inflater *inflater, const BitStream *stream) {
    return inflater->symbol_table[low_bits(stream->bits, SYMBOL_BITS)];
}

/** Returns the entry that follows. */
SPECIALISED HuffmanEntry take_literal(const Inflater *inflater, BitStream *stream, Output *output,
                                      HuffmanEntry entry) {
    consume(stream, entry);
    *output->next++ = (uint8_t)(entry >> 16);
    return peek_symbol(inflater, stream);
}

/** A clear margin is one longest match many times over. `match` is its `size` bits. Gives the whole length.
 */
SPECIALISED size_t join_repeats(BitStream *stream, uint64_t match, uint8_t size, size_t room) {
    size_t length = LONGEST_MATCH;
    for (refill(stream); length < room && low_bits(stream->bits ^ match, size) == 0; refill(stream)) {
        consume(stream, size);
        length += LONGEST_MATCH;
    }
    return length;
}

// Each entry is looked up before the refill and the copy that precede its use, to keep them off its path.
SPECIALISED InflateStatus decode_block(const Inflater *inflater, BitStream *stream, Output *output,
                                       MatchCopier copy_match) {
    refill(stream);
    HuffmanEntry entry = peek_symbol(inflater, stream);
    while (output->next <= output->end) {
        if (entry & ENTRY_LITERAL) {
            entry = take_literal(inflater, stream, output, entry);
            if (entry & ENTRY_LITERAL) {
                entry = take_literal(inflater, stream, output, entry);
                if (entry & ENTRY_LITERAL) {
                    entry = take_literal(inflater, stream, output, entry);
                    refill(stream);
                    continue;
                }
            }
            refill(stream);
        }
        if (RARELY(entry & (ENTRY_END | ENTRY_UNKNOWN))) {
            if (entry & ENTRY_END) {
                consume(stream, entry);
                return output->next <= output->end ? INFLATE_DONE : INFLATE_NEEDS_ROOM;
            }
            entry = huffman_search(&inflater->symbols, stream->bits);
            if (entry & ENTRY_UNKNOWN) {
                return INFLATE_INVALID;
            }
            continue;
        }
        uint64_t match = stream->bits;
        size_t length = take_value(stream, entry);
        HuffmanEntry back = inflater->distance_table[low_bits(stream->bits, DISTANCE_BITS)];
        if (RARELY(back & ENTRY_UNKNOWN) &&
            (back = huffman_search(&inflater->distances, stream->bits)) & ENTRY_UNKNOWN) {
            return INFLATE_INVALID;
        }
        size_t distance = take_value(stream, back);
        if (RARELY(distance > (size_t)(output->next - output->start))) {
            return INFLATE_INVALID;
        }
        if (RARELY(length == LONGEST_MATCH) && output->next < output->end) {
            length =
                join_repeats(stream, match, (uint8_t)(entry + back), (size_t)(output->end - output->next));
        }
        entry = peek_symbol(inflater, stream);
        refill(stream);
        copy_match(output->next, distance, length);
        output->next += length;
    }
    return INFLATE_NEEDS_ROOM;
}

SPECIALISED Inflated inflate_blocks(Inflater *inflater, Bytes input, Output output, MatchCopier copy_match) {
    BitStream stream = {input.data + input.size, -(ptrdiff_t)input.size};
    InflateStatus status = INFLATE_DONE;
    for (bool is_last = false; !is_last && status == INFLATE_DONE;) {
        refill(&stream);
        is_last = take_bits(&stream, 1);
        unsigned type = take_bits(&stream, 2);
        if (type == BLOCK_STORED) {
            status = copy_stored_block(&stream, &output);
        } else if (type == BLOCK_FIXED ? use_fixed_codes(inflater)
                                       : type == BLOCK_DYNAMIC && read_dynamic_codes(inflater, &stream)) {
            status = decode_block(inflater, &stream, &output, copy_match);
        } else {
            status = INFLATE_INVALID;
        }
        status = byte_position(&stream) > 0 ? INFLATE_INVALID : status;
    }
    return (Inflated){status, input.size + (size_t)byte_position(&stream),
                      (size_t)(output.next - output.start)};
}

#ifdef HAS_AVX2
USES_AVX2 static Inflated inflate_avx2(Inflater *inflater, Bytes input, Output output) {
    return inflate_blocks(inflater, input, output, match_copy_avx2);
}
#endif

Inflated inflater_run(Inflater *inflater, CpuLevel cpu, Bytes stream, uint8_t *output, size_t room) {
#ifdef HAS_AVX2
    if (cpu == CPU_AVX2) {
        return inflate_avx2(inflater, stream, (Output){output, output, output + room});
    }
#endif
    (void)cpu;
    return inflate_blocks(inflater, stream, (Output){output, output, output + room}, match_copy_portable);
}

#include "codec/deflate/block.h"
#include "codec/deflate/format.h"

/** A key is a count above a symbol, so that sorting keys sorts symbols. */
enum { SYMBOL_BITS = 9, SYMBOL_MASK = (1 << SYMBOL_BITS) - 1, DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS };

static int gather_keys(const uint32_t *counts, int symbol_count, uint32_t *keys) {
    int used = 0;
    for (int symbol = 0; symbol < symbol_count; symbol++) {
        keys[used] = counts[symbol] << SYMBOL_BITS | (uint32_t)symbol;
        used += counts[symbol] != 0;
    }
    for (int symbol = 0; used < 2; symbol++) {
        keys[used] = (uint32_t)symbol;
        used += counts[symbol] == 0;
    }
    return used;
}

/** A radix sort, which has no branch to mispredict. Gives whichever of the two arrays ends up sorted. */
static const uint32_t *sort_keys(uint32_t *keys, uint32_t *spare, int count) {
    uint32_t all_bits = 0;
    for (int i = 0; i < count; i++) {
        all_bits |= keys[i];
    }
    for (int shift = SYMBOL_BITS; shift < 32 && all_bits >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (int i = 0; i < count; i++) {
            starts[(keys[i] >> shift) % DIGITS + 1]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int i = 0; i < count; i++) {
            spare[starts[(keys[i] >> shift) % DIGITS]++] = keys[i];
        }
        uint32_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

/** Merges with two queues (van Leeuwen, 1976), and notes each inner node's parent. The root is last. */
static void build_tree(const uint32_t *keys, int count, uint16_t *parents) {
    uint32_t weights[HUFFMAN_MOST_SYMBOLS] = {0};
    int leaf = 0;
    int inner = 0;
    for (int node = 0; node < count - 1; node++) {
        uint32_t weight = 0;
        weights[node] = UINT32_MAX;
        for (int child = 0; child < 2; child++) {
            uint32_t leaf_weight = leaf < count ? keys[leaf] >> SYMBOL_BITS : UINT32_MAX;
            bool takes_leaf = leaf_weight <= weights[inner];
            weight += takes_leaf ? leaf_weight : weights[inner];
            parents[inner] = (uint16_t)node;
            leaf += takes_leaf;
            inner += !takes_leaf;
        }
        weights[node] = weight;
    }
}

/** From the root down, each inner node splits a leaf: at its own depth, or the deepest that the limit allows.
 */
static void count_lengths(const uint16_t *parents, int root, int limit, int *length_counts) {
    uint8_t depths[HUFFMAN_MOST_SYMBOLS];
    depths[root] = 0;
    length_counts[1] = 2;
    for (int node = root - 1; node >= 0; node--) {
        int depth = depths[parents[node]] + 1;
        depths[node] = (uint8_t)depth;
        depth = min_int(depth, limit - 1);
        while (length_counts[depth] == 0) {
            depth--;
        }
        length_counts[depth]--;
        length_counts[depth + 1] += 2;
    }
}

void huffman_lengths(const uint32_t *counts, int symbol_count, int limit, uint8_t *lengths) {
    uint32_t keys[2][HUFFMAN_MOST_SYMBOLS] = {{0}};
    int used = gather_keys(counts, symbol_count, keys[0]);
    const uint32_t *sorted = sort_keys(keys[0], keys[1], used);
    uint16_t parents[HUFFMAN_MOST_SYMBOLS] = {0};
    build_tree(sorted, used, parents);
    int length_counts[DEFLATE_LONGEST_CODE + 1] = {0};
    count_lengths(parents, used - 2, limit, length_counts);

    memset(lengths, 0, (size_t)symbol_count);
    for (int length = limit; length > 0; length--) {
        for (int i = 0; i < length_counts[length]; i++) {
            lengths[*sorted++ & SYMBOL_MASK] = (uint8_t)length;
        }
    }
}

static uint16_t reverse_bits(uint16_t bits) {
    bits = (uint16_t)((bits & 0x5555) << 1 | (bits >> 1 & 0x5555));
    bits = (uint16_t)((bits & 0x3333) << 2 | (bits >> 2 & 0x3333));
    bits = (uint16_t)((bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F));
    return (uint16_t)(bits << 8 | bits >> 8);
}

/** The canonical codes for `lengths`, with the first bit lowest. */
static void huffman_codes(const uint8_t *lengths, int symbol_count, uint16_t *codes) {
    // Codes are kept at the top of 16 bits, so that all are reversed alike.
    uint32_t next_codes[DEFLATE_LONGEST_CODE + 2] = {0};
    for (int symbol = 0; symbol < symbol_count; symbol++) {
        next_codes[lengths[symbol] + 1] += 0x10000U >> lengths[symbol];
    }
    for (int length = 2; length <= DEFLATE_LONGEST_CODE; length++) {
        next_codes[length] += next_codes[length - 1];
    }
    for (int symbol = 0; symbol < symbol_count; symbol++) {
        codes[symbol] = (uint16_t)next_codes[lengths[symbol]];
        next_codes[lengths[symbol]] += 0x10000U >> lengths[symbol];
    }
    for (int symbol = 0; symbol < symbol_count; symbol++) {
        codes[symbol] = reverse_bits(codes[symbol]);
    }
}

enum {
    LANES = 4,
    LONGEST_CODE = 13,    // so that a token and 7 pending bits stay clear of an entry's length
    SAMPLE_TOKENS = 4096, // the counts of a large block come from a sample of about this size
    LONGEST_HEADER_CODE = 7,
    ALL_CODES = DEFLATE_LITERAL_CODES + DEFLATE_DISTANCE_CODES,
};

/** Literal and length codes, followed by distance codes. */
typedef struct BlockCodes {
    uint32_t counts[ALL_CODES];
    uint8_t lengths[ALL_CODES];
} BlockCodes;

/** A symbol's bits at the top, and their number at the bottom, where a shift instruction finds it. */
typedef uint64_t Entry;

static Entry entry_make(uint64_t bits, unsigned count) {
    return bits << 1 << (63 - count) | count;
}

/** The code lengths, as runs. */
typedef struct Header {
    uint8_t codes[ALL_CODES], extras[ALL_CODES];
    int size;
    uint32_t counts[DEFLATE_HEADER_CODES];
} Header;

static int length_code(int length) {
    if (length == DEFLATE_LONGEST_MATCH) {
        return DEFLATE_LITERAL_CODES - 1;
    }
    int offset = length - DEFLATE_SHORTEST_MATCH;
    int extra_count = 29 - __builtin_clz((unsigned)offset | 4);
    return DEFLATE_FIRST_LENGTH + 4 * extra_count + (offset >> extra_count);
}

static void count_codes(const Token *tokens, size_t count, uint32_t *counts) {
    // A table for each lane, since a counter that was just raised is slow to raise again.
    uint32_t lanes[LANES][SYMBOL_COUNT] = {{0}};
    size_t step = count / SAMPLE_TOKENS | 1; // odd, since art often repeats in powers of two
    for (size_t i = 0; i < count; i += step) {
        for (int lane = 0; lane < LANES; lane++) {
            lanes[lane][tokens[i].symbols[lane]]++;
        }
    }
    memset(counts, 0, ALL_CODES * sizeof *counts);
    for (int literal = 0; literal < 256; literal++) {
        counts[literal] = lanes[0][literal] + lanes[1][literal] + lanes[2][literal] + lanes[3][literal];
    }
    counts[DEFLATE_END_OF_BLOCK] = 1;
    for (int length = DEFLATE_SHORTEST_MATCH; length <= DEFLATE_LONGEST_MATCH; length++) {
        counts[length_code(length)] += lanes[0][SYMBOL_LENGTH + length];
    }
    memcpy(counts + DEFLATE_LITERAL_CODES, lanes[1] + SYMBOL_DISTANCE,
           DEFLATE_DISTANCE_CODES * sizeof *counts);
    for (int code = 0; code < ALL_CODES && step > 1; code++) { // what the sample missed still needs a code
        counts[code] = counts[code] ? counts[code] * (uint32_t)step : 1;
    }
}

static void header_add(Header *header, int code, int extra) {
    header->codes[header->size] = (uint8_t)code;
    header->extras[header->size++] = (uint8_t)extra;
    header->counts[code]++;
}

/** Adds the lengths of one code, less its unused end, and gives how many those are. */
static int header_add_lengths(Header *header, const uint8_t *lengths, int count) {
    while (lengths[count - 1] == 0) {
        count--;
    }
    for (int i = 0; i < count;) {
        int run = 1;
        while (i + run < count && lengths[i + run] == lengths[i] && run < (lengths[i] ? 6 : 138)) {
            run++;
        }
        if (run >= 3 && lengths[i] == 0) {
            header_add(header, run > 10 ? DEFLATE_MANY_ZEROS : DEFLATE_FEW_ZEROS, run - (run > 10 ? 11 : 3));
        } else if (run >= 3 && i > 0 && lengths[i - 1] == lengths[i]) {
            header_add(header, DEFLATE_REPEAT, run - 3);
        } else {
            header_add(header, lengths[i], 0);
            run = 1;
        }
        i += run;
    }
    return count;
}

static void write_header(BitWriter *writer, const uint8_t *code_lengths) {
    Header header = {0};
    int literal_count = header_add_lengths(&header, code_lengths, DEFLATE_LITERAL_CODES);
    int distance_count =
        header_add_lengths(&header, code_lengths + DEFLATE_LITERAL_CODES, DEFLATE_DISTANCE_CODES);
    uint8_t lengths[DEFLATE_HEADER_CODES];
    uint16_t codes[DEFLATE_HEADER_CODES];
    huffman_lengths(header.counts, DEFLATE_HEADER_CODES, LONGEST_HEADER_CODE, lengths);
    huffman_codes(lengths, DEFLATE_HEADER_CODES, codes);
    int length_count = DEFLATE_HEADER_CODES;
    while (lengths[deflate_header_order(length_count - 1)] == 0) {
        length_count--;
    }

    bits_put(writer, DEFLATE_DYNAMIC << 1, 3);
    bits_put(writer, (uint64_t)literal_count - DEFLATE_FIRST_LENGTH, 5);
    bits_put(writer, (uint64_t)distance_count - 1, 5);
    bits_put(writer, (uint64_t)length_count - 4, 4);
    for (int i = 0; i < length_count; i++) {
        bits_put(writer, lengths[deflate_header_order(i)], 3);
    }
    for (int i = 0; i < header.size; i++) {
        int code = header.codes[i];
        bits_put(writer, codes[code] | (uint64_t)header.extras[i] << lengths[code],
                 lengths[code] + deflate_header_extra_bits(code));
    }
}

static void fill_table(Entry *table, const uint16_t *codes, const uint8_t *lengths) {
    for (int literal = 0; literal < 256; literal++) {
        table[literal] = entry_make(codes[literal], lengths[literal]);
    }
    for (int length = DEFLATE_SHORTEST_MATCH; length <= DEFLATE_LONGEST_MATCH; length++) {
        int code = length_code(length);
        unsigned extra_count = deflate_length_extra_bits(code);
        uint32_t extra = (uint32_t)(length - DEFLATE_SHORTEST_MATCH) & ((1U << extra_count) - 1);
        table[SYMBOL_LENGTH + length] =
            entry_make(codes[code] | extra << lengths[code], lengths[code] + extra_count);
    }
    for (int code = DEFLATE_LITERAL_CODES; code < ALL_CODES; code++) {
        table[SYMBOL_DISTANCE + code - DEFLATE_LITERAL_CODES] = entry_make(codes[code], lengths[code]);
    }
    for (unsigned count = 0; count < 8; count++) {
        for (uint32_t bits = 0; bits < 1U << count; bits++) {
            table[SYMBOL_PLAIN + (1U << count) + bits] = entry_make(bits, count);
        }
    }
}

/** Bits gather at the top of a word, which takes an entry as it is: its length lands below all that counts.
 */
DEFLATE_INLINE void put_tokens(BitWriter *writer, const Entry *table, const Token *tokens, size_t count) {
    uint8_t *next = writer->next;
    uint64_t pending = entry_make(writer->pending, (unsigned)writer->pending_count);
    uint64_t pending_count = writer->pending_count;
#pragma GCC unroll 2
    for (const Token *token = tokens; token < tokens + count; token++) {
        Entry first = table[token->symbols[0]];
        Entry second = table[token->symbols[1]];
        Entry third = table[token->symbols[2]];
        Entry fourth = table[token->symbols[3]];
        uint64_t back_count = third + fourth;
        uint64_t all_count = first + second + back_count;
        uint64_t bits = (first >> second % 64 | second) >> back_count % 64 | third >> fourth % 64 | fourth;
        pending = pending >> all_count % 64 | bits;
        pending_count = (pending_count + all_count) % 64;
        uint64_t lowered = pending >> -pending_count % 64;
        memcpy(next, &lowered, sizeof lowered);
        next += pending_count / 8;
        pending_count %= 8;
    }
    *writer = (BitWriter){next, pending >> 1 >> (63 - pending_count), pending_count};
}

DEFLATE_AVX2 static void put_tokens_avx2(BitWriter *writer, const Entry *table, const Token *tokens,
                                         size_t count) {
    put_tokens(writer, table, tokens, count);
}

static void write_body(CpuLevel cpu, BitWriter *writer, const uint8_t *lengths, const Token *tokens,
                       size_t count) {
    uint16_t codes[ALL_CODES];
    huffman_codes(lengths, DEFLATE_LITERAL_CODES, codes);
    huffman_codes(lengths + DEFLATE_LITERAL_CODES, DEFLATE_DISTANCE_CODES, codes + DEFLATE_LITERAL_CODES);
    Entry table[SYMBOL_COUNT];
    fill_table(table, codes, lengths);
    if (cpu_is(cpu, CPU_AVX2)) {
        put_tokens_avx2(writer, table, tokens, count);
    } else {
        put_tokens(writer, table, tokens, count);
    }
    bits_put(writer, codes[DEFLATE_END_OF_BLOCK], lengths[DEFLATE_END_OF_BLOCK]);
}

static void write_stored(BitWriter *writer, Bytes raw) {
    for (size_t done = 0; done < raw.size; done += DEFLATE_LONGEST_STORED) {
        size_t size = min_size(raw.size - done, DEFLATE_LONGEST_STORED);
        bits_start_stored(writer, size);
        memcpy(writer->next, raw.data + done, size);
        writer->next += size;
    }
}

void block_write(CpuLevel cpu, BitWriter *writer, const Token *tokens, size_t count, Bytes raw) {
    BlockCodes codes;
    count_codes(tokens, count, codes.counts);
    huffman_lengths(codes.counts, DEFLATE_LITERAL_CODES, LONGEST_CODE, codes.lengths);
    huffman_lengths(codes.counts + DEFLATE_LITERAL_CODES, DEFLATE_DISTANCE_CODES, LONGEST_CODE,
                    codes.lengths + DEFLATE_LITERAL_CODES);
    BitWriter start = *writer;
    write_header(writer, codes.lengths);
    write_body(cpu, writer, codes.lengths, tokens, count);
    if ((size_t)(writer->next - start.next) > raw.size + 4) {
        *writer = start;
        write_stored(writer, raw);
    }
}

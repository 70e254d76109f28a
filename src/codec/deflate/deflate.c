#include "codec/deflate/deflate.h"
#include "codec/deflate/block.h"
#include "codec/deflate/format.h"
#include "codec/deflate/match.h"

enum { BLOCK_TOKENS = 16 << 10, VERY_NEAR = 16 };

struct Deflater {
    CpuLevel cpu;
    union {
        History history;
        LastSeen last_seen;
    };
    Lane lanes[PARSE_LANES];
    Token tokens[BLOCK_TOKENS + PARSE_LANES * (SPAN_PIXELS + 1)];
};

Deflater *deflater_create(const Allocator *allocator, CpuLevel cpu) {
    Deflater *deflater = memory_alloc(allocator, sizeof *deflater);
    if (deflater) {
        deflater->cpu = cpu;
    }
    return deflater;
}

void deflater_destroy(const Allocator *allocator, Deflater *deflater) {
    memory_free(allocator, deflater);
}

/** Gives a lane the span that follows `position`, which may be at a row's leading byte, and gives its end. */
static size_t fill_lane(Lane *lane, DeflateRows rows, size_t position) {
    size_t pixel_size = (size_t)rows.pixel_size;
    size_t row = position / rows.row_size;
    if (row == (size_t)rows.count) {
        lane->span = (Span){.data = rows.data, .start = position, .pixel_size = pixel_size};
        return position;
    }
    position += position == row * rows.row_size;
    size_t count = min_size(((row + 1) * rows.row_size - position) / pixel_size, SPAN_PIXELS);
    size_t above = row > 0 && rows.row_size <= DEFLATE_WINDOW ? rows.row_size : 1;
    lane->span =
        (Span){rows.data, position, count, pixel_size, (Nearness)(NEARNESS_BASE - above), !rows.is_fast};
    lane->seeks_diagonals = rows.seeks_diagonals && row > 1 && rows.row_size + pixel_size <= DEFLATE_WINDOW;
    return position + count * pixel_size;
}

static bool parses_fast(DeflateRows rows) {
    return rows.is_fast && rows.pixel_size == 4;
}

static void choose_matches(Deflater *deflater, DeflateRows rows) {
    for (Lane *lane = deflater->lanes; lane < deflater->lanes + PARSE_LANES; lane++) {
        if (parses_fast(rows)) {
            parse_lane_fast(deflater->cpu, &deflater->last_seen, lane);
        } else {
            candidates_find(deflater->cpu, &deflater->history, lane->span, lane->candidates);
        }
    }
    if (!parses_fast(rows)) {
        parse_lanes(deflater->cpu, deflater->lanes);
    }
}

static size_t add_tokens(Deflater *deflater, const Lane *lane, DeflateRows rows, size_t count) {
    if (lane->span.count > 0 && lane->span.start % rows.row_size == 1) {
        deflater->tokens[count++] = token_literals(rows.data[lane->span.start - 1], 1);
    }
    parse_make_tokens(deflater->cpu, lane, rows.has_cheap_literals ? VERY_NEAR : DEFLATE_WINDOW,
                      deflater->tokens + count);
    return count + lane->choice_count;
}

size_t deflate_rows(Deflater *deflater, DeflateRows rows, uint8_t *output) {
    size_t size = rows.row_size * (size_t)rows.count;
    memset(rows.data + size, 0, DEFLATE_MARGIN);
    if (parses_fast(rows)) {
        memset(&deflater->last_seen, 0, sizeof deflater->last_seen);
    } else {
        memset(&deflater->history, 0, sizeof deflater->history);
    }
    BitWriter writer = {output};
    for (size_t position = 0; position < size;) {
        size_t start = position;
        size_t count = 0;
        while (count < BLOCK_TOKENS && position < size) {
            for (int i = 0; i < PARSE_LANES; i++) {
                position = fill_lane(deflater->lanes + i, rows, position);
            }
            choose_matches(deflater, rows);
            for (int i = 0; i < PARSE_LANES; i++) {
                count = add_tokens(deflater, deflater->lanes + i, rows, count);
            }
        }
        block_write(deflater->cpu, &writer, deflater->tokens, count,
                    (Bytes){rows.data + start, position - start});
    }
    bits_end_on_byte(&writer);
    return (size_t)(writer.next - output);
}

// Splicing. Nothing in a stream says where its last block starts or ends, so every symbol is walked over.

enum { FIXED_DISTANCE_CODES = 32 };

typedef struct BitReader {
    const uint8_t *data;
    size_t position; /**< In bits. */
} BitReader;

/** A canonical code: how many codes have each length, and the symbols in the order of their codes. */
typedef struct Code {
    int length_counts[DEFLATE_LONGEST_CODE + 1];
    uint16_t symbols[HUFFMAN_MOST_SYMBOLS];
} Code;

static int read_bits(BitReader *reader, unsigned count) {
    uint32_t bits = deflate_load_32(reader->data + reader->position / 8) >> reader->position % 8;
    reader->position += count;
    return (int)(bits & ((1U << count) - 1));
}

static void make_code(Code *code, const uint8_t *lengths, int count) {
    *code = (Code){0};
    int used = 0;
    for (int length = 1; length <= DEFLATE_LONGEST_CODE; length++) {
        for (int symbol = 0; symbol < count; symbol++) {
            if (lengths[symbol] == length) {
                code->length_counts[length]++;
                code->symbols[used++] = (uint16_t)symbol;
            }
        }
    }
}

static int read_symbol(BitReader *reader, const Code *code) {
    int shorter = 0;
    int rank = read_bits(reader, 1);
    for (int length = 1; length < DEFLATE_LONGEST_CODE && rank >= code->length_counts[length]; length++) {
        shorter += code->length_counts[length];
        rank = (rank - code->length_counts[length]) * 2 + read_bits(reader, 1);
    }
    return code->symbols[shorter + rank];
}

static void make_fixed_codes(Code *literals, Code *distances) {
    uint8_t lengths[HUFFMAN_MOST_SYMBOLS];
    memset(lengths, 8, sizeof lengths);
    memset(lengths + 144, 9, 256 - 144);
    memset(lengths + 256, 7, 280 - 256);
    make_code(literals, lengths, HUFFMAN_MOST_SYMBOLS);
    memset(lengths, 5, FIXED_DISTANCE_CODES);
    make_code(distances, lengths, FIXED_DISTANCE_CODES);
}

static void read_codes(BitReader *reader, Code *literals, Code *distances) {
    int literal_count = read_bits(reader, 5) + DEFLATE_FIRST_LENGTH;
    int distance_count = read_bits(reader, 5) + 1;
    int header_count = read_bits(reader, 4) + 4;
    uint8_t lengths[HUFFMAN_MOST_SYMBOLS + FIXED_DISTANCE_CODES] = {0};
    for (int i = 0; i < header_count; i++) {
        lengths[deflate_header_order(i)] = (uint8_t)read_bits(reader, 3);
    }
    Code header;
    make_code(&header, lengths, DEFLATE_HEADER_CODES);
    int length = 0;
    for (int i = 0; i < literal_count + distance_count;) {
        int symbol = read_symbol(reader, &header);
        int run = read_bits(reader, deflate_header_extra_bits(symbol));
        run += symbol < DEFLATE_REPEAT ? 1 : symbol == DEFLATE_MANY_ZEROS ? 11 : 3;
        length = symbol < DEFLATE_REPEAT ? symbol : symbol == DEFLATE_REPEAT ? length : 0;
        memset(lengths + i, length, (size_t)run);
        i += run;
    }
    make_code(literals, lengths, literal_count);
    make_code(distances, lengths + literal_count, distance_count);
}

static void skip_block(BitReader *reader) {
    int type = read_bits(reader, 2);
    if (type == DEFLATE_STORED) {
        reader->position = (reader->position + 7) / 8 * 8;
        size_t size = (size_t)read_bits(reader, 16);
        reader->position += 16 + 8 * size;
        return;
    }
    Code literals;
    Code distances;
    if (type == DEFLATE_FIXED) {
        make_fixed_codes(&literals, &distances);
    } else {
        read_codes(reader, &literals, &distances);
    }
    for (int symbol = 0; symbol != DEFLATE_END_OF_BLOCK;) {
        symbol = read_symbol(reader, &literals);
        if (symbol >= DEFLATE_FIRST_LENGTH) {
            reader->position += deflate_length_extra_bits(symbol);
            int distance_code = read_symbol(reader, &distances);
            reader->position += deflate_distance_extra_bits(distance_code);
        }
    }
}

size_t splice_open_end(uint8_t *stream) {
    BitReader reader = {stream, 0};
    for (bool is_last = false; !is_last;) {
        size_t start = reader.position;
        is_last = read_bits(&reader, 1);
        stream[start / 8] &= (uint8_t) ~(1U << start % 8);
        skip_block(&reader);
    }
    BitWriter writer = {stream + reader.position / 8, 0, reader.position % 8};
    writer.pending = *writer.next & ((1U << writer.pending_count) - 1);
    bits_end_on_byte(&writer);
    return (size_t)(writer.next - stream);
}

// Images to blocks and back, with the BC1 and BC3 formats themselves.
#include "codec/blocks/bc7.h"
#include "codec/blocks/line.h"

#include "image/compose.h"

#include <stdlib.h>

// BC1 and BC3, once called DXT1 and DXT5. The order of a block's ends selects between two sets of levels.

enum { REFINEMENTS = 3, ALPHA_BYTES = 8 };

// Both formats list the two ends first, and the levels between them after.
static unsigned level_code(int level, int levels) {
    return level == 0 ? 0U : level == levels - 1 ? 1U : (unsigned)level + 1;
}

static unsigned color_end(const Line *line, int end, int lane) {
    return (unsigned)line->ends[end][0][lane] << 11 | (unsigned)line->ends[end][1][lane] << 5 |
           (unsigned)line->ends[end][2][lane];
}

// With three levels, the fourth code is clear.
static void write_color(const Line *line, int lane, int levels, unsigned members, uint8_t *bytes) {
    unsigned ends[] = {color_end(line, 0, lane), color_end(line, 1, lane)};
    bool is_turned = (ends[0] < ends[1]) == (levels == 4);
    uint64_t bits = ends[is_turned] | ends[!is_turned] << 16;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        int level = (int)line->level[i][lane];
        uint64_t code = ends[0] == ends[1] ? 0 : level_code(is_turned ? levels - 1 - level : level, levels);
        bits |= (members >> i & 1 ? code : 3) << (32 + 2 * i);
    }
    memcpy(bytes, &bits, sizeof bits);
}

// With six levels, the last two codes are 0 and 255.
static void write_alpha(const Batch *batch, const Line *line, int lane, int levels, uint8_t *bytes) {
    unsigned ends[] = {(unsigned)line->ends[0][0][lane], (unsigned)line->ends[1][0][lane]};
    bool is_turned = (ends[0] < ends[1]) == (levels == 8);
    uint64_t bits = ends[is_turned] | ends[!is_turned] << 8;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        int level = (int)line->level[i][lane];
        float alpha = batch->value[ALPHA][i][lane];
        uint64_t code = ends[0] == ends[1] ? 0 : level_code(is_turned ? levels - 1 - level : level, levels);
        code = levels == 6 && alpha == 0 ? 6 : levels == 6 && alpha == 255 ? 7 : code;
        bits |= code << (16 + 3 * i);
    }
    memcpy(bytes, &bits, sizeof bits);
}

static void find_members(const Batch *batch, float least_alpha, float most_alpha, IntLanes *members) {
    for (int lane = 0; lane < LANES; lane++) {
        (*members)[lane] = 0;
        for (int i = 0; i < BLOCK_PIXELS; i++) {
            float alpha = batch->value[ALPHA][i][lane];
            (*members)[lane] |= (alpha >= least_alpha && alpha <= most_alpha) << i;
        }
    }
}

static void encode_alpha(CpuLevel cpu, const Batch *batch) {
    IntLanes members = (IntLanes){0} + ALL_PIXELS;
    Line eight;
    Line six;
    line_fit(cpu, batch, &members, &(LineRules){1, {ALPHA}, {8}, LOW_BITS_FREE, 8, REFINEMENTS}, &eight);
    find_members(batch, 1, 254, &members);
    line_fit(cpu, batch, &members, &(LineRules){1, {ALPHA}, {8}, LOW_BITS_FREE, 6, REFINEMENTS}, &six);
    for (int lane = 0; lane < batch->count; lane++) {
        bool takes_six = six.error[lane] <= eight.error[lane];
        write_alpha(batch, takes_six ? &six : &eight, lane, takes_six ? 6 : 8, batch->outputs[lane]);
    }
}

static void dxt_encode(const BlockSettings *settings, const Batch *batch) {
    bool has_alpha_block = settings->format == BLOCKS_BC3;
    int levels = has_alpha_block || batch->is_opaque ? 4 : 3;
    IntLanes members;
    find_members(batch, has_alpha_block ? 0 : 255, 255, &members);
    Line line;
    line_fit(settings->cpu, batch, &members,
             &(LineRules){3, {0, 1, 2}, {5, 6, 5}, LOW_BITS_FREE, levels, REFINEMENTS}, &line);
    for (int lane = 0; lane < batch->count; lane++) {
        write_color(&line, lane, levels, (unsigned)members[lane],
                    batch->outputs[lane] + (has_alpha_block ? ALPHA_BYTES : 0));
    }
    if (has_alpha_block) {
        encode_alpha(settings->cpu, batch);
    }
}

// Sorting blocks into batches of their own kind, so that no lane tries what cannot suit it.

// So large that no gain in colour makes up for a clear pixel that shows, or a hole in an opaque block.
static const float IMPORTANCE_OF_EXACT_ALPHA = 2048;

/** Of colour, by ColorCare. */
static const float least_importance[] = {1.0F / 1024, 1.0F / 8, 1, 1};

static void read_block(BlockFormat format, Image image, int left, int top, Pixel *pixels) {
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        size_t x = (size_t)min_int(left + i % BLOCK_SIDE, image.w - 1);
        size_t y = (size_t)min_int(top + i / BLOCK_SIDE, image.h - 1);
        Pixel pixel = image.pixels[y * (size_t)image.w + x];
        pixels[i] = format != BLOCKS_BC1       ? pixel
                    : pixel_alpha(pixel) < 128 ? 0
                                               : pixel | pixel_make(0, 0, 0, 255);
    }
}

static void flush(const BlockSettings *settings, Batch *batch) {
    if (batch->count > 0) {
        (settings->format == BLOCKS_BC7 ? bc7_encode : dxt_encode)(settings, batch);
    }
    batch->count = 0;
}

// A black one was left out by bleeding, unless it lies beside visible black.
static bool was_bled(const Pixel *pixels, int index) {
    for (int i = 0; i < BLOCK_PIXELS && !pixels[index]; i++) {
        if (pixel_alpha(pixels[i]) && abs(i % BLOCK_SIDE - index % BLOCK_SIDE) <= 1 &&
            abs(i / BLOCK_SIDE - index / BLOCK_SIDE) <= 1) {
            return true;
        }
    }
    return pixels[index] != 0;
}

static void add_block(const BlockSettings *settings, Batch *batch, const Pixel *pixels, uint8_t *output) {
    int lane = batch->count++;
    float least = least_importance[settings->care];
    batch->outputs[lane] = output;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        float alpha = (float)pixel_alpha(pixels[i]);
        float importance = alpha / 255 > least ? alpha / 255 : least;
        if (alpha == 0 && settings->care == CARE_FOR_PREMULTIPLIED) {
            importance = IMPORTANCE_OF_EXACT_ALPHA;
        } else if (alpha == 0 && settings->care == CARE_FOR_BLEED && !was_bled(pixels, i)) {
            importance = least_importance[CARE_BY_ALPHA];
        }
        for (int c = 0; c < ALPHA; c++) {
            batch->value[c][i][lane] = (float)(pixels[i] >> 8 * c & 255);
            batch->importance[c][i][lane] = importance;
        }
        batch->value[ALPHA][i][lane] = alpha;
        batch->importance[ALPHA][i][lane] = batch->is_opaque || alpha == 0 ? IMPORTANCE_OF_EXACT_ALPHA : 1;
    }
    if (batch->count == LANES) {
        flush(settings, batch);
    }
}

void blocks_encode(const BlockSettings *settings, Image image, uint8_t *blocks) {
    Batch batches[2] = {{.is_opaque = false}, {.is_opaque = true}};
    for (int top = 0; top < image.h; top += BLOCK_SIDE) {
        for (int left = 0; left < image.w; left += BLOCK_SIDE, blocks += block_bytes(settings->format)) {
            Pixel pixels[BLOCK_PIXELS];
            read_block(settings->format, image, left, top, pixels);
            Pixel in_all = UINT32_MAX;
            Pixel in_any = 0;
            for (int i = 0; i < BLOCK_PIXELS; i++) {
                in_all &= pixels[i];
                in_any |= pixels[i];
            }
            if (in_all == in_any && settings->format == BLOCKS_BC7) {
                bc7_encode_flat(in_all, blocks);
            } else {
                add_block(settings, &batches[pixel_alpha(in_all) == 255], pixels, blocks);
            }
        }
    }
    flush(settings, &batches[0]);
    flush(settings, &batches[1]);
}

// Blocks back to pixels, to show what a GPU will draw.

// Codes 0 and 1 are the ends, and later ones lie between them.
static unsigned dxt_mix(unsigned first, unsigned second, unsigned code, unsigned steps) {
    unsigned step = code == 1 ? steps : code ? code - 1 : 0;
    return (first * (steps - step) + second * step) / steps;
}

static void decode_dxt_color(BlockReader *reader, bool may_be_clear, Pixel *pixels) {
    unsigned a = take_bits(reader, 16);
    unsigned b = take_bits(reader, 16);
    unsigned steps = may_be_clear && a <= b ? 2 : 3;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        unsigned code = take_bits(reader, 2);
        pixels[i] =
            code > steps
                ? 0
                : pixel_make(
                      dxt_mix(widen_to_byte(a >> 11, 5), widen_to_byte(b >> 11, 5), code, steps),
                      dxt_mix(widen_to_byte(a >> 5 & 63, 6), widen_to_byte(b >> 5 & 63, 6), code, steps),
                      dxt_mix(widen_to_byte(a & 31, 5), widen_to_byte(b & 31, 5), code, steps), 255);
    }
}

static void decode_bc3(BlockReader *reader, Pixel *pixels) {
    decode_dxt_color(&(BlockReader){reader->bytes + 8}, false, pixels);
    unsigned a = take_bits(reader, 8);
    unsigned b = take_bits(reader, 8);
    unsigned steps = a > b ? 7 : 5;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        unsigned code = take_bits(reader, 3);
        unsigned alpha = code > steps ? (code - 6) * 255 : dxt_mix(a, b, code, steps);
        pixels[i] = (pixels[i] & 0xFFFFFF) | alpha << 24;
    }
}

void blocks_decode(BlockFormat format, const uint8_t *blocks, Image image) {
    for (int top = 0; top < image.h; top += BLOCK_SIDE) {
        for (int left = 0; left < image.w; left += BLOCK_SIDE, blocks += block_bytes(format)) {
            Pixel pixels[BLOCK_PIXELS];
            BlockReader reader = {blocks};
            if (format == BLOCKS_BC1) {
                decode_dxt_color(&reader, true, pixels);
            } else {
                (format == BLOCKS_BC3 ? decode_bc3 : bc7_decode)(&reader, pixels);
            }
            image_paste(image, (Image){pixels, BLOCK_SIDE, BLOCK_SIDE}, left, top);
        }
    }
}

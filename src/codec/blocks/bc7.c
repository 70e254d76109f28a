// BC7: its partitions and modes, the search over them, and writing and reading a block's bits.
#include "codec/blocks/bc7.h"

#include <float.h>

// The fixed ways in which BC7 divides a block into two or three subsets, and which of them look best.

enum { PARTITION_COUNT = 64, MOST_SUBSETS = 3 };

typedef struct Subsets {
    uint8_t of_pixel[BLOCK_PIXELS];
    unsigned anchors; /**< A bit for each. */
} Subsets;

enum { MOST_MOMENTS = CHANNELS + CHANNELS * (CHANNELS + 1) / 2 };

/** The subsets after the first, which has the other pixels and its anchor at pixel 0. */
typedef struct Partition {
    uint16_t members[MOST_SUBSETS - 1];
    uint8_t anchors[MOST_SUBSETS - 1];
} Partition;

// As the Khronos Data Format Specification fixes them for BPTC.
static const Partition two_subsets[PARTITION_COUNT] = {
    {{0xCCCC}, {15}}, {{0x8888}, {15}}, {{0xEEEE}, {15}}, {{0xECC8}, {15}}, {{0xC880}, {15}},
    {{0xFEEC}, {15}}, {{0xFEC8}, {15}}, {{0xEC80}, {15}}, {{0xC800}, {15}}, {{0xFFEC}, {15}},
    {{0xFE80}, {15}}, {{0xE800}, {15}}, {{0xFFE8}, {15}}, {{0xFF00}, {15}}, {{0xFFF0}, {15}},
    {{0xF000}, {15}}, {{0xF710}, {15}}, {{0x008E}, {2}},  {{0x7100}, {8}},  {{0x08CE}, {2}},
    {{0x008C}, {2}},  {{0x7310}, {8}},  {{0x3100}, {8}},  {{0x8CCE}, {15}}, {{0x088C}, {2}},
    {{0x3110}, {8}},  {{0x6666}, {2}},  {{0x366C}, {2}},  {{0x17E8}, {8}},  {{0x0FF0}, {8}},
    {{0x718E}, {2}},  {{0x399C}, {2}},  {{0xAAAA}, {15}}, {{0xF0F0}, {15}}, {{0x5A5A}, {6}},
    {{0x33CC}, {8}},  {{0x3C3C}, {2}},  {{0x55AA}, {8}},  {{0x9696}, {15}}, {{0xA55A}, {15}},
    {{0x73CE}, {2}},  {{0x13C8}, {8}},  {{0x324C}, {2}},  {{0x3BDC}, {2}},  {{0x6996}, {2}},
    {{0xC33C}, {15}}, {{0x9966}, {15}}, {{0x0660}, {6}},  {{0x0272}, {6}},  {{0x04E4}, {2}},
    {{0x4E40}, {6}},  {{0x2720}, {8}},  {{0xC936}, {15}}, {{0x936C}, {15}}, {{0x39C6}, {2}},
    {{0x639C}, {2}},  {{0x9336}, {15}}, {{0x9CC6}, {15}}, {{0x817E}, {15}}, {{0xE718}, {15}},
    {{0xCCF0}, {15}}, {{0x0FCC}, {2}},  {{0x7744}, {2}},  {{0xEE22}, {15}}};
static const Partition three_subsets[PARTITION_COUNT] = {
    {{0x08CC, 0xF600}, {3, 15}},  {{0x8CC8, 0x7300}, {3, 8}},   {{0xCC80, 0x3310}, {15, 8}},
    {{0xEC00, 0x00CE}, {15, 3}},  {{0x3300, 0xCC00}, {8, 15}},  {{0x00CC, 0xCC00}, {3, 15}},
    {{0xFF00, 0x00CC}, {15, 3}},  {{0xCCCC, 0x3300}, {15, 8}},  {{0x0F00, 0xF000}, {8, 15}},
    {{0x0FF0, 0xF000}, {8, 15}},  {{0x00F0, 0xFF00}, {6, 15}},  {{0x4444, 0x8888}, {6, 15}},
    {{0x6666, 0x8888}, {6, 15}},  {{0x2222, 0xCCCC}, {5, 15}},  {{0x136C, 0xEC80}, {3, 15}},
    {{0x008C, 0x7310}, {3, 8}},   {{0x36C8, 0xC800}, {3, 15}},  {{0x08CE, 0x3100}, {3, 8}},
    {{0x3330, 0xCCC0}, {8, 15}},  {{0xF000, 0x0CCC}, {15, 3}},  {{0x00EE, 0xEE00}, {3, 15}},
    {{0x8888, 0x7700}, {3, 8}},   {{0x22C0, 0xCC00}, {6, 15}},  {{0x4430, 0x3300}, {10, 8}},
    {{0x0C22, 0x00CC}, {5, 3}},   {{0x0344, 0xFC88}, {8, 15}},  {{0x6996, 0x0660}, {8, 6}},
    {{0x9960, 0x6600}, {6, 10}},  {{0x0330, 0xC88C}, {8, 15}},  {{0x0066, 0xF900}, {5, 15}},
    {{0xC22C, 0x0CC0}, {15, 10}}, {{0x8C00, 0x7310}, {15, 8}},  {{0x1300, 0xEC80}, {8, 15}},
    {{0xC400, 0x08CE}, {15, 3}},  {{0x004C, 0xEC80}, {3, 15}},  {{0x2222, 0x4444}, {5, 10}},
    {{0x00F0, 0x0F00}, {6, 10}},  {{0x2492, 0x4924}, {10, 8}},  {{0x2942, 0x4294}, {8, 9}},
    {{0xC30C, 0x0C30}, {15, 10}}, {{0xC03C, 0x03C0}, {15, 6}},  {{0x00AA, 0xFF00}, {3, 15}},
    {{0xAA00, 0x5500}, {15, 8}},  {{0x3030, 0xCCCC}, {5, 15}},  {{0xC0C0, 0x0C0C}, {15, 3}},
    {{0x9090, 0x6666}, {15, 6}},  {{0xA00A, 0x0FF0}, {15, 6}},  {{0xAAA0, 0x5550}, {15, 8}},
    {{0x0AAA, 0xF000}, {3, 15}},  {{0xE0E0, 0x0E0E}, {15, 3}},  {{0x7070, 0x8888}, {5, 15}},
    {{0x6660, 0x9990}, {5, 15}},  {{0x0EE0, 0xE00E}, {5, 15}},  {{0x0770, 0x8888}, {8, 15}},
    {{0x0666, 0xF000}, {5, 15}},  {{0x6600, 0x9900}, {10, 15}}, {{0x0066, 0xFF00}, {5, 15}},
    {{0x0CC0, 0xC00C}, {10, 15}}, {{0x0330, 0xCCCC}, {8, 15}},  {{0x6000, 0x9000}, {13, 15}},
    {{0x8080, 0x0808}, {15, 3}},  {{0x1010, 0xEEEE}, {12, 15}}, {{0x000A, 0xFFF0}, {3, 15}},
    {{0x08CE, 0x7310}, {3, 8}}};

static const Partition *partition_at(int subset_count, int number) {
    return subset_count == 2 ? &two_subsets[number] : &three_subsets[number];
}

/** A bit for each pixel of a subset. With one subset, the number is ignored. */
static unsigned partition_members(int subset_count, int number, int subset) {
    if (subset_count == 1) {
        return ALL_PIXELS;
    }
    const uint16_t *members = partition_at(subset_count, number)->members;
    return subset ? members[subset - 1] : ALL_PIXELS ^ members[0] ^ members[1];
}

/** The pixel of a subset whose level is stored without its top bit. */
static int partition_anchor(int subset_count, int number, int subset) {
    return subset ? partition_at(subset_count, number)->anchors[subset - 1] : 0;
}

static Subsets partition_subsets(int subset_count, int number) {
    Subsets subsets = {.anchors = 1};
    for (int subset = 1; subset < subset_count; subset++) {
        unsigned members = partition_members(subset_count, number, subset);
        for (int i = 0; i < BLOCK_PIXELS; i++) {
            subsets.of_pixel[i] += (members >> i & 1) * (unsigned)subset;
        }
        subsets.anchors |= 1U << partition_anchor(subset_count, number, subset);
    }
    return subsets;
}

/** Sums of each channel, then of each product of two. */
typedef struct Moments {
    Lanes sums[MOST_MOMENTS];
} Moments;

SPECIALISED int moment_count(int channels) {
    return channels + channels * (channels + 1) / 2;
}

// A colour that hardly counts is drawn to the mean, where it hardly matters.
SPECIALISED void find_moments(int channels, const Batch *batch, Moments *pixels) {
    for (int c = 0; c < channels; c++) {
        Lanes total = LANES_OF(1e-9F);
        Lanes sum = {0};
        for (int i = 0; i < BLOCK_PIXELS; i++) {
            pixels[i].sums[c] = LANES_MIN(batch->importance[c][i], LANES_OF(1));
            total += pixels[i].sums[c];
            sum += pixels[i].sums[c] * batch->value[c][i];
        }
        Lanes mean = sum / total;
        for (int i = 0; i < BLOCK_PIXELS; i++) {
            pixels[i].sums[c] *= batch->value[c][i] - mean;
        }
    }
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        for (int c = 0, at = channels; c < channels; c++) {
            for (int d = 0; d <= c; d++) {
                pixels[i].sums[at++] = pixels[i].sums[c] * pixels[i].sums[d];
            }
        }
    }
}

// With eigenvalues large and small, the scatter matrix has a trace of large + small and a squared norm of
// about large², which gives the small part, off the line, with no iteration. Levels add a share of all the
// spread.
SPECIALISED void add_estimate(int channels, const Moments *moments, unsigned members, Lanes *error) {
    float share = 1 / (float)__builtin_popcount(members);
    Lanes trace = LANES_OF(1e-2F);
    Lanes norm = {0};
    for (int c = 0, at = channels; c < channels; c++) {
        Lanes mean = moments->sums[c] * share;
        for (int d = 0; d <= c; d++) {
            Lanes scatter = moments->sums[at++] - mean * moments->sums[d];
            norm += scatter * scatter * (c == d ? 1.0F : 2.0F);
            trace += c == d ? scatter : (Lanes){0};
        }
    }
    trace = LANES_MAX(trace, LANES_OF(1e-2F));
    *error += trace * 1.04F - norm / trace;
}

SPECIALISED void sum_members(int channels, const Moments *pixels, unsigned members, Moments *sum) {
    for (int m = 0; m < moment_count(channels); m++) {
        sum->sums[m] = (Lanes){0};
    }
    for (; members; members &= members - 1) {
        for (int m = 0; m < moment_count(channels); m++) {
            sum->sums[m] += pixels[__builtin_ctz(members)].sums[m];
        }
    }
}

SPECIALISED void estimate_channels(int channels, const Batch *batch, int subset_count, Lanes *errors) {
    Moments pixels[BLOCK_PIXELS];
    Moments whole;
    find_moments(channels, batch, pixels);
    sum_members(channels, pixels, ALL_PIXELS, &whole);
    for (int number = 0; number < PARTITION_COUNT; number++) {
        Moments rest = whole;
        Lanes error = {0};
        for (int subset = 1; subset < subset_count; subset++) {
            unsigned members = partition_members(subset_count, number, subset);
            Moments own;
            sum_members(channels, pixels, members, &own);
            add_estimate(channels, &own, members, &error);
            for (int m = 0; m < moment_count(channels); m++) {
                rest.sums[m] -= own.sums[m];
            }
        }
        add_estimate(channels, &rest, partition_members(subset_count, number, 0), &error);
        errors[number] = error;
    }
}

SPECIALISED void estimate(const Batch *batch, int subset_count, Lanes *errors) {
    if (batch->is_opaque) {
        estimate_channels(ALPHA, batch, subset_count, errors);
    } else {
        estimate_channels(CHANNELS, batch, subset_count, errors);
    }
}

#ifdef HAS_AVX2
USES_AVX2 static void estimate_avx2(const Batch *batch, int subset_count, Lanes *errors) {
    estimate(batch, subset_count, errors);
}
#endif

/** For each partition, a guess at the error that is left after fitting a line to each subset. */
static void partitions_estimate(CpuLevel cpu, const Batch *batch, int subset_count, Lanes *errors) {
#ifdef HAS_AVX2
    if (cpu == CPU_AVX2) {
        estimate_avx2(batch, subset_count, errors);
        return;
    }
#endif
    (void)cpu;
    estimate(batch, subset_count, errors);
}

// BC7's eight modes, and the bits of a block.

typedef struct Bc7Mode {
    int subset_count, partition_bits;
    int color_bits, alpha_bits; /**< Of an end, with any shared bit. */
    LowBits low_bits;
    int level_bits;
    int scalar_level_bits; /**< Unless it is 0, one channel has a line of its own and is stored as alpha. */
} Bc7Mode;

/** One lane of a Line. */
typedef struct Bc7Line {
    uint8_t ends[2][CHANNELS];
    uint8_t level[BLOCK_PIXELS];
} Bc7Line;

typedef struct Bc7Block {
    int mode, partition;
    int scalar;                  /**< The channel that has its own line. */
    bool swaps_levels;           /**< In mode 4, the colour takes the finer levels. */
    Bc7Line lines[MOST_SUBSETS]; /**< For each subset; or for the colour, and then for the scalar. */
} Bc7Block;

static const Bc7Mode bc7_modes[8] = {
    {3, 4, 5, 0, LOW_BIT_EACH_END, 3, 0}, {2, 6, 7, 0, LOW_BIT_FOR_BOTH, 3, 0},
    {3, 6, 5, 0, LOW_BITS_FREE, 2, 0},    {2, 6, 8, 0, LOW_BIT_EACH_END, 2, 0},
    {1, 0, 5, 6, LOW_BITS_FREE, 2, 3},    {1, 0, 7, 8, LOW_BITS_FREE, 2, 2},
    {1, 0, 8, 8, LOW_BIT_EACH_END, 4, 0}, {2, 6, 6, 6, LOW_BIT_EACH_END, 2, 0},
};

typedef struct BlockBits {
    uint64_t words[2];
    int count;
} BlockBits;

static void put(BlockBits *bits, unsigned value, int count) {
    if (count > 0) {
        bits->words[bits->count / 64] |= (uint64_t)value << bits->count % 64;
        if (bits->count < 64 && bits->count + count > 64) {
            bits->words[1] = (uint64_t)value >> (64 - bits->count);
        }
        bits->count += count;
    }
}

// An anchor's level must lie in the lower half.
static void orient(Bc7Line *line, int anchor, int level_bits) {
    if (line->level[anchor] >> (level_bits - 1)) {
        Bc7Line old = *line;
        memcpy(line->ends[0], old.ends[1], CHANNELS);
        memcpy(line->ends[1], old.ends[0], CHANNELS);
        for (int i = 0; i < BLOCK_PIXELS; i++) {
            line->level[i] ^= (1 << level_bits) - 1;
        }
    }
}

static void put_ends(BlockBits *bits, const Bc7Mode *mode, const Bc7Line *lines) {
    int shared = mode->low_bits != LOW_BITS_FREE;
    for (int c = 0; c < (mode->alpha_bits ? CHANNELS : ALPHA); c++) {
        bool is_scalar = c == ALPHA && mode->scalar_level_bits;
        for (int at = 0; at < 2 * mode->subset_count; at++) {
            unsigned code = is_scalar ? lines[1].ends[at][0] : lines[at / 2].ends[at % 2][c];
            put(bits, code >> shared, (c == ALPHA ? mode->alpha_bits : mode->color_bits) - shared);
        }
    }
    for (int at = 0; shared && at < 2 * mode->subset_count;
         at += mode->low_bits == LOW_BIT_FOR_BOTH ? 2 : 1) {
        put(bits, lines[at / 2].ends[at % 2][0] & 1, 1);
    }
}

static void put_levels(BlockBits *bits, const Bc7Line *lines, int subset_count, int partition,
                       int level_bits) {
    Subsets subsets = partition_subsets(subset_count, partition);
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        put(bits, lines[subsets.of_pixel[i]].level[i], level_bits - (int)(subsets.anchors >> i & 1));
    }
}

/** May turn the block's lines around. */
static void bc7_write(Bc7Block *block, uint8_t *bytes) {
    const Bc7Mode *mode = &bc7_modes[block->mode];
    Bc7Line *coarse = &block->lines[block->swaps_levels];
    Bc7Line *fine = &block->lines[!block->swaps_levels];
    BlockBits bits = {0};
    put(&bits, 1U << block->mode, block->mode + 1);
    put(&bits, (unsigned)block->partition, mode->partition_bits);
    for (int subset = 0; subset < mode->subset_count; subset++) {
        orient(&coarse[subset], partition_anchor(mode->subset_count, block->partition, subset),
               mode->level_bits);
    }
    if (mode->scalar_level_bits) {
        orient(fine, 0, mode->scalar_level_bits);
        put(&bits, (block->scalar + 1U) % CHANNELS, 2);
        put(&bits, block->swaps_levels, mode->scalar_level_bits != mode->level_bits);
    }
    put_ends(&bits, mode, block->lines);
    put_levels(&bits, coarse, mode->subset_count, block->partition, mode->level_bits);
    if (mode->scalar_level_bits) {
        put_levels(&bits, fine, 1, 0, mode->scalar_level_bits);
    }
    memcpy(bytes, bits.words, sizeof bits.words);
}

// The search over BC7's modes and partitions.

typedef enum BlockKinds { FOR_OPAQUE = 1, FOR_TRANSLUCENT = 2, FOR_ALL = 3 } BlockKinds;

typedef struct Trial {
    int mode;
    BlockKinds kinds;
    int ranks[3]; /**< How many of the likeliest partitions to try, by effort. */
    int scalar;
    bool swaps_levels;
} Trial;

// Those with the same subset count are together, since they share their estimates.
static const Trial trials[] = {
    {6, FOR_ALL, {1, 1, 1}},
    {5, FOR_TRANSLUCENT, {1, 1, 1}, ALPHA},
    {4, FOR_TRANSLUCENT, {0, 1, 1}, ALPHA},
    {4, FOR_TRANSLUCENT, {0, 1, 1}, ALPHA, true},
    {1, FOR_OPAQUE, {1, 2, 5}},
    {3, FOR_OPAQUE, {0, 1, 5}},
    {7, FOR_TRANSLUCENT, {1, 1, 5}},
    {2, FOR_OPAQUE, {0, 1, 2}},
    {0, FOR_OPAQUE, {0, 1, 2}},
    {5, FOR_ALL, {0, 0, 1}, 0},
    {5, FOR_ALL, {0, 0, 1}, 1},
    {5, FOR_ALL, {0, 0, 1}, 2},
    {4, FOR_OPAQUE, {0, 0, 1}, 0},
    {4, FOR_OPAQUE, {0, 0, 1}, 1},
    {4, FOR_OPAQUE, {0, 0, 1}, 2},
};

static const int refinements[] = {1, 2, 3};

typedef struct Search {
    const BlockSettings *settings;
    const Batch *batch;
    int estimated_subsets;
    Lanes estimates[PARTITION_COUNT];
    float errors[LANES];
    Bc7Block best[LANES];
} Search;

static void take_lane(const Line *line, int lane, int channel_count, Bc7Line *taken) {
    for (int c = 0; c < channel_count; c++) {
        taken->ends[0][c] = (uint8_t)line->ends[0][c][lane];
        taken->ends[1][c] = (uint8_t)line->ends[1][c][lane];
    }
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        taken->level[i] = (uint8_t)line->level[i][lane];
    }
}

// The rules for each line of a trial, and how many there are.
static int plan_lines(const Trial *trial, Effort effort, LineRules *rules) {
    const Bc7Mode *mode = &bc7_modes[trial->mode];
    int bits = mode->color_bits;
    LineRules color = {mode->alpha_bits && !mode->scalar_level_bits ? CHANNELS : ALPHA,
                       {0, 1, 2, ALPHA},
                       {bits, bits, bits, mode->alpha_bits},
                       mode->low_bits,
                       1 << (trial->swaps_levels ? mode->scalar_level_bits : mode->level_bits),
                       refinements[effort]};
    rules[0] = rules[1] = rules[2] = color;
    if (!mode->scalar_level_bits) {
        return mode->subset_count;
    }
    rules[0].channels[trial->scalar] = ALPHA;
    rules[1] = (LineRules){1,
                           {trial->scalar},
                           {mode->alpha_bits},
                           LOW_BITS_FREE,
                           1 << (trial->swaps_levels ? mode->level_bits : mode->scalar_level_bits),
                           color.refinements};
    return 2;
}

static void try_partitions(Search *search, const Trial *trial, const int *partitions) {
    int subset_count = bc7_modes[trial->mode].subset_count;
    LineRules rules[MOST_SUBSETS];
    Line lines[MOST_SUBSETS];
    int line_count = plan_lines(trial, search->settings->effort, rules);
    Lanes error = {0};
    for (int i = 0; i < line_count; i++) {
        IntLanes members = {0};
        for (int lane = 0; lane < LANES; lane++) {
            members[lane] = (int32_t)partition_members(subset_count, partitions[lane], i);
        }
        line_fit(search->settings->cpu, search->batch, &members, &rules[i], &lines[i]);
        error += lines[i].error;
    }
    for (int lane = 0; lane < search->batch->count; lane++) {
        if (error[lane] < search->errors[lane]) {
            Bc7Block *block = &search->best[lane];
            search->errors[lane] = error[lane];
            *block = (Bc7Block){trial->mode, partitions[lane], trial->scalar, trial->swaps_levels};
            for (int i = 0; i < line_count; i++) {
                take_lane(&lines[i], lane, rules[i].channel_count, &block->lines[i]);
            }
        }
    }
}

// For each lane, the likeliest partition that is left, which is then struck off.
static void take_likeliest(Lanes *estimates, int count, int *partitions) {
    float least[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        least[lane] = FLT_MAX;
    }
    for (int number = 0; number < count; number++) {
        float row[LANES];
        memcpy(row, &estimates[number], sizeof row);
        for (int lane = 0; lane < LANES; lane++) {
            partitions[lane] = row[lane] < least[lane] ? number : partitions[lane];
            least[lane] = row[lane] < least[lane] ? row[lane] : least[lane];
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        estimates[partitions[lane]][lane] = FLT_MAX;
    }
}

static void run_trial(Search *search, const Trial *trial, int ranks) {
    const Bc7Mode *mode = &bc7_modes[trial->mode];
    int partitions[LANES] = {0};
    if (mode->subset_count == 1) {
        try_partitions(search, trial, partitions);
        return;
    }
    if (search->estimated_subsets != mode->subset_count) {
        search->estimated_subsets = mode->subset_count;
        partitions_estimate(search->settings->cpu, search->batch, mode->subset_count, search->estimates);
    }
    Lanes left[PARTITION_COUNT];
    memcpy(left, search->estimates, sizeof left);
    for (int rank = 0; rank < ranks; rank++) {
        take_likeliest(left, 1 << mode->partition_bits, partitions);
        try_partitions(search, trial, partitions);
    }
}

void bc7_encode(const BlockSettings *settings, const Batch *batch) {
    Search search = {settings, batch};
    for (int lane = 0; lane < LANES; lane++) {
        search.errors[lane] = FLT_MAX;
    }
    for (const Trial *trial = trials; trial < trials + COUNT_OF(trials); trial++) {
        if (trial->kinds & (batch->is_opaque ? FOR_OPAQUE : FOR_TRANSLUCENT) &&
            trial->ranks[settings->effort]) {
            run_trial(&search, trial, trial->ranks[settings->effort]);
        }
    }
    for (int lane = 0; lane < batch->count; lane++) {
        bc7_write(&search.best[lane], batch->outputs[lane]);
    }
}

// In mode 5, a third of the way between two neighbouring codes reaches every value that neither does.
void bc7_encode_flat(Pixel color, uint8_t *bytes) {
    Bc7Block block = {5, .scalar = ALPHA};
    for (int c = 0; c < ALPHA; c++) {
        unsigned value = color >> 8 * c & 255;
        unsigned code = value >> 1;
        unsigned stored = code << 1 | code >> 6;
        block.lines[0].ends[0][c] = (uint8_t)code;
        block.lines[0].ends[1][c] = (uint8_t)(code + (value > stored) - (value < stored));
    }
    memset(block.lines[0].level, 1, BLOCK_PIXELS);
    block.lines[1].ends[0][0] = (uint8_t)pixel_alpha(color);
    bc7_write(&block, bytes);
}

// Decoding.

enum { FULL_WEIGHT = 64 };

static void take_ends(BlockReader *reader, const Bc7Mode *mode, unsigned ends[][CHANNELS]) {
    int count = 2 * mode->subset_count;
    int shared = mode->low_bits != LOW_BITS_FREE;
    int bits[] = {mode->color_bits, mode->color_bits, mode->color_bits, mode->alpha_bits};
    for (int c = 0; c < CHANNELS; c++) {
        for (int at = 0; at < count; at++) {
            ends[at][c] = take_bits(reader, bits[c] - shared) << shared;
        }
    }
    unsigned low_bit = 0;
    for (int at = 0; at < count; at++) {
        low_bit = mode->low_bits == LOW_BIT_FOR_BOTH && at % 2 ? low_bit : take_bits(reader, shared);
        for (int c = 0; c < CHANNELS; c++) {
            ends[at][c] = bits[c] ? widen_to_byte(ends[at][c] | low_bit, bits[c]) : 255;
        }
    }
}

static void take_weights(BlockReader *reader, int bits, unsigned anchors, unsigned *weights) {
    unsigned top = (1U << bits) - 1;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        weights[i] = (take_bits(reader, bits - (int)(anchors >> i & 1)) * FULL_WEIGHT + top / 2) / top;
    }
}

void bc7_decode(BlockReader *reader, Pixel *pixels) {
    const Bc7Mode *mode = bc7_modes;
    while (!take_bits(reader, 1) && mode < &bc7_modes[7]) {
        mode++;
    }
    int partition = (int)take_bits(reader, mode->partition_bits);
    unsigned scalar = (take_bits(reader, mode->scalar_level_bits ? 2 : 0) + ALPHA) % CHANNELS;
    unsigned swaps = take_bits(reader, mode->scalar_level_bits > mode->level_bits);
    unsigned ends[2 * MOST_SUBSETS][CHANNELS] = {0};
    unsigned weights[2][BLOCK_PIXELS];
    Subsets subsets = partition_subsets(mode->subset_count, partition);
    take_ends(reader, mode, ends);
    take_weights(reader, mode->level_bits, subsets.anchors, weights[0]);
    if (mode->scalar_level_bits) {
        take_weights(reader, mode->scalar_level_bits, 1, weights[1]);
    }
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        pixels[i] = 0;
        for (unsigned c = 0; c < CHANNELS; c++) {
            unsigned weight = weights[mode->scalar_level_bits ? (c == ALPHA) ^ swaps : 0][i];
            size_t first = 2 * (size_t)subsets.of_pixel[i];
            unsigned value =
                (ends[first][c] * (FULL_WEIGHT - weight) + ends[first + 1][c] * weight + 32) / FULL_WEIGHT;
            pixels[i] |= value << 8 * (c == ALPHA ? scalar : c == scalar ? ALPHA : c);
        }
    }
}

// Choosing a palette, and mapping pixels to it.
#include "image/quantise.h"
#include "base/hash.h"
#include "base/memory.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* The entry that looks most like a colour */

static inline ColorPoint point_of(Pixel pixel) {
    int alpha = (int)pixel_alpha(pixel);
    ColorPoint point = {{0, 0, 0, (int16_t)(alpha * COLOR_SCALE)}};
    for (int axis = 0; axis < 3; axis++) {
        point.at[axis] = (int16_t)(((int)(pixel >> 8 * axis & 255) - 128) * alpha * COLOR_SCALE / 255);
    }
    return point;
}

static inline uint32_t color_distance(ColorPoint a, ColorPoint b) {
    int sum = 0;
    for (int axis = 0; axis < COLOR_AXES; axis++) {
        sum += (a.at[axis] - b.at[axis]) * (a.at[axis] - b.at[axis]);
    }
    return (uint32_t)sum;
}

static Pixel point_pixel(ColorPoint point) {
    int alpha = (point.at[3] + COLOR_SCALE / 2) / COLOR_SCALE;
    Pixel pixel = (Pixel)alpha << 24;
    for (int axis = 0; axis < 3 && alpha > 0; axis++) {
        long value = 128 + lround(point.at[axis] * 255.0 / (alpha * COLOR_SCALE));
        pixel |= (Pixel)(value < 0 ? 0 : value > 255 ? 255 : value) << 8 * axis;
    }
    return pixel;
}

// Shell sort, which is quick on the nearly sorted rows that the round before leaves.
static void sort_keys(uint64_t *keys, int count) {
    for (int gap = 40; gap > 0; gap /= 3) {
        for (int i = gap; i < count; i++) {
            uint64_t key = keys[i];
            int at = i;
            for (; at >= gap && keys[at - gap] > key; at -= gap) {
                keys[at] = keys[at - gap];
            }
            keys[at] = key;
        }
    }
}

// Fills in the rest from `count` and `pixels`. Unless `is_new`, the count is as it was last time.
static void prepare_palette(QuantPalette *palette, bool is_new) {
    palette->an_opaque = 0;
    for (int i = 0; i < palette->count; i++) {
        palette->points[i] = point_of(palette->pixels[i]);
        palette->an_opaque = pixel_alpha(palette->pixels[i]) == 255 ? i : palette->an_opaque;
    }
    for (int i = 0; i < palette->count; i++) {
        uint64_t *row = palette->neighbours[i];
        for (int j = 0; j < palette->count; j++) {
            uint64_t other = is_new ? (uint64_t)j : row[j] & 255;
            row[j] = (uint64_t)color_distance(palette->points[i], palette->points[other]) << 8 | other;
        }
        sort_keys(row, palette->count);
    }
}

// No entry more than twice as far from the guess as the colour is can be nearer (Orchard, "A Fast
// Nearest-Neighbor Search Algorithm", 1991).
// An opaque colour gets an opaque entry. A good `guess` makes it faster, and changes nothing.
static int nearest_entry(const QuantPalette *palette, ColorPoint wanted, int guess) {
    int least_alpha = wanted.at[3] == COLOR_OPAQUE && palette->an_opaque ? COLOR_OPAQUE : 0;
    guess = palette->points[guess].at[3] < least_alpha ? palette->an_opaque : guess;
    uint64_t best = (uint64_t)color_distance(palette->points[guess], wanted) << 8 | (uint64_t)guess;
    uint64_t reach = 4 * (best | 255);
    const uint64_t *row = palette->neighbours[guess];
    for (int i = 0; i < palette->count && row[i] <= reach; i++) {
        ColorPoint other = palette->points[row[i] & 255];
        uint64_t key = (uint64_t)color_distance(other, wanted) << 8 | (row[i] & 255);
        best = key < best && other.at[3] >= least_alpha ? key : best;
    }
    return (int)(best & 255);
}

/* Choosing a palette */

// The cluster with the most error is split until there are enough, and k-means then refines them. All sums
// are of integers, so threads change nothing.

enum { SLOT_BITS = 19, MOST_SAMPLES = 1 << (SLOT_BITS - 1), SAMPLES_IN_A_TASK = 4096 };

/** By effort. */
static const int round_counts[] = {3, 8, 30};

typedef struct Sample {
    ColorPoint point;
    uint32_t weight;
    int entry;
} Sample;

typedef struct Samples {
    Sample *items;
    size_t count;
} Samples;

typedef struct Slot {
    Pixel pixel;
    uint32_t weight;
} Slot;

static void count_pixel(Slot *slots, Pixel pixel) {
    size_t at = pixel * 0x9E3779B1U >> (32 - SLOT_BITS);
    while (slots[at].weight && slots[at].pixel != pixel) {
        at = (at + 1) % (1 << SLOT_BITS);
    }
    slots[at] = (Slot){pixel, slots[at].weight + 1};
}

static Pixel most_opaque_pixel(const Tile *tiles, size_t count) {
    Pixel most = 0;
    for (const Tile *tile = tiles; tile < tiles + count; tile++) {
        size_t size = image_area(tile->image);
        for (size_t i = 0; i < size && pixel_alpha(most) < 255; i++) {
            most = tile->image.pixels[i] > most ? tile->image.pixels[i] : most;
        }
    }
    return most;
}

// One pixel at random from each stretch, so that no pattern in the art can hide from it. The most opaque is
// always taken, since opaque pixels need an entry however few they are.
static Samples take_samples(const Tile *tiles, size_t count, Arena *arena) {
    Slot *slots = ARENA_ARRAY(arena, Slot, 1 << SLOT_BITS);
    Samples samples = {slots ? arena_alloc(arena, (MOST_SAMPLES + 1) * sizeof(Sample)) : NULL, 0};
    if (!samples.items) {
        return samples;
    }
    count_pixel(slots, most_opaque_pixel(tiles, count));
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += image_area(tiles[i].image);
    }
    size_t stretch = total / MOST_SAMPLES + 1;
    Random random = {1};
    for (size_t i = 0, first = 0, turn = 0, next = 0; i < count; i++) {
        size_t end = first + image_area(tiles[i].image);
        for (; next < end; next = ++turn * stretch + random_next(&random) % stretch) {
            if (pixel_alpha(tiles[i].image.pixels[next - first])) {
                count_pixel(slots, tiles[i].image.pixels[next - first]);
            }
        }
        first = end;
    }
    for (size_t i = 0; i < 1 << SLOT_BITS; i++) {
        if (slots[i].weight) {
            samples.items[samples.count++] = (Sample){point_of(slots[i].pixel), slots[i].weight};
        }
    }
    return samples;
}

typedef struct Sums {
    int64_t weight, opaque_weight;
    int64_t values[COLOR_AXES];
} Sums;

static void add_sample(Sums *sums, const Sample *sample) {
    sums->weight += sample->weight;
    sums->opaque_weight += sample->point.at[3] == COLOR_OPAQUE ? sample->weight : 0;
    for (int axis = 0; axis < COLOR_AXES; axis++) {
        sums->values[axis] += (int64_t)sample->point.at[axis] * sample->weight;
    }
}

static Pixel mean_pixel(const Sums *sums) {
    ColorPoint mean = {0};
    for (int axis = 0; axis < COLOR_AXES && sums->weight; axis++) {
        mean.at[axis] = (int16_t)(sums->values[axis] / sums->weight);
    }
    mean.at[3] = sums->opaque_weight ? COLOR_OPAQUE : mean.at[3];
    return point_pixel(mean);
}

typedef struct Cluster {
    Samples samples;
    Sums sums;
    int axis;     /**< The one along which it spreads most. */
    double error; /**< Along that axis. */
} Cluster;

static Cluster make_cluster(Samples samples) {
    Cluster cluster = {samples};
    int64_t squares[COLOR_AXES] = {0};
    for (const Sample *sample = samples.items; sample < samples.items + samples.count; sample++) {
        add_sample(&cluster.sums, sample);
        for (int axis = 0; axis < COLOR_AXES; axis++) {
            squares[axis] += (int64_t)sample->point.at[axis] * sample->point.at[axis] * sample->weight;
        }
    }
    for (int axis = 0; axis < COLOR_AXES && samples.count > 1; axis++) {
        double sum = (double)cluster.sums.values[axis];
        double error = (double)squares[axis] - sum * sum / (double)cluster.sums.weight;
        cluster.axis = error > cluster.error ? axis : cluster.axis;
        cluster.error = error > cluster.error ? error : cluster.error;
    }
    return cluster;
}

// At the mean. `cluster` keeps the lower part, and the upper is returned.
static Cluster split(Cluster *cluster) {
    Samples samples = cluster->samples;
    size_t lower = 0;
    for (size_t i = 0; i < samples.count; i++) {
        Sample sample = samples.items[i];
        if (sample.point.at[cluster->axis] * cluster->sums.weight < cluster->sums.values[cluster->axis]) {
            samples.items[i] = samples.items[lower];
            samples.items[lower++] = sample;
        }
    }
    *cluster = make_cluster((Samples){samples.items, lower});
    return make_cluster((Samples){samples.items + lower, samples.count - lower});
}

static void first_palette(Samples samples, int most, QuantPalette *palette) {
    Cluster clusters[PALETTE_SIZE];
    clusters[1] = make_cluster(samples);
    int count = samples.count ? 2 : 1;
    for (; count > 1 && count < most; count++) {
        Cluster *worst = &clusters[1];
        for (int i = 2; i < count; i++) {
            worst = clusters[i].error > worst->error ? &clusters[i] : worst;
        }
        if (worst->error < 0.25) { // only rounding; two different samples give at least a half
            break;
        }
        clusters[count] = split(worst);
    }
    palette->count = count;
    palette->pixels[0] = 0;
    for (int i = 1; i < count; i++) {
        palette->pixels[i] = mean_pixel(&clusters[i].sums);
        for (size_t j = 0; j < clusters[i].samples.count; j++) {
            clusters[i].samples.items[j].entry = i;
        }
    }
    prepare_palette(palette, true);
}

typedef struct Round {
    Samples samples;
    const QuantPalette *palette;
} Round;

static void assign_samples(void *context, size_t index, int worker) {
    (void)worker;
    const Round *round = context;
    size_t end = min_size((index + 1) * SAMPLES_IN_A_TASK, round->samples.count);
    for (Sample *sample = round->samples.items + index * SAMPLES_IN_A_TASK;
         sample < round->samples.items + end; sample++) {
        sample->entry = nearest_entry(round->palette, sample->point, sample->entry);
    }
}

static void move_to_means(Samples samples, QuantPalette *palette) {
    Sums sums[PALETTE_SIZE] = {0};
    for (const Sample *sample = samples.items; sample < samples.items + samples.count; sample++) {
        add_sample(&sums[sample->entry], sample);
    }
    for (int i = 1; i < palette->count; i++) {
        palette->pixels[i] = sums[i].weight ? mean_pixel(&sums[i]) : palette->pixels[i];
    }
    prepare_palette(palette, false);
}

inlay_status choose_palette(const Tile *tiles, size_t count, int most, Effort effort, Pool *pool,
                            const Allocator *allocator, QuantPalette *palette) {
    assert(most <= PALETTE_SIZE);
    Arena arena = {allocator};
    Round round = {take_samples(tiles, count, &arena), palette};
    inlay_status status = round.samples.items ? INLAY_OK : INLAY_NO_MEMORY;
    if (status == INLAY_OK) {
        first_palette(round.samples, most, palette);
    }
    for (int i = 0; i < round_counts[effort] && status == INLAY_OK; i++) {
        status = pool_run(pool, round.samples.count / SAMPLES_IN_A_TASK + 1, assign_samples, &round)
                     ? INLAY_OK
                     : INLAY_CANCELLED;
        move_to_means(round.samples, palette);
    }
    arena_free(&arena);
    return status;
}

/* Replacing pixels by entries of a palette */

// An error that nothing can make up for is dropped before it builds up into a stray bright pixel.
enum { RECENT_BITS = 9, MOST_CARRIED = 24 * COLOR_SCALE };

void image_to_palette(Image image, const QuantPalette *palette) {
    struct {
        Pixel pixel;
        int entry;
    } recent[1 << RECENT_BITS] = {{0}};
    int entry = 0;
    for (Pixel *pixel = image.pixels; pixel < image.pixels + image_area(image); pixel++) {
        size_t slot = *pixel * 0x9E3779B1U >> (32 - RECENT_BITS);
        if (recent[slot].pixel != *pixel) {
            recent[slot].pixel = *pixel;
            recent[slot].entry = *pixel ? nearest_entry(palette, point_of(*pixel), entry) : 0;
        }
        entry = recent[slot].entry;
        *pixel = palette->pixels[entry];
    }
}

/** In sixteenths. */
typedef struct Carried {
    int32_t at[COLOR_AXES];
} Carried;

// Floyd and Steinberg's shares. `here` and `below` have a spare entry on each side.
static int dither_pixel(Pixel pixel, const QuantPalette *palette, int guess, Carried *here, Carried *below,
                        int way) {
    ColorPoint wanted = point_of(pixel);
    int axes = pixel_alpha(pixel) == 255 ? COLOR_AXES - 1 : COLOR_AXES;
    for (int axis = 0; axis < axes; axis++) {
        wanted.at[axis] += max_int(-MOST_CARRIED, min_int(here->at[axis] / 16, MOST_CARRIED));
    }
    int entry = nearest_entry(palette, wanted, guess);
    for (int axis = 0; axis < axes; axis++) {
        int error = wanted.at[axis] - palette->points[entry].at[axis];
        here[way].at[axis] += 7 * error;
        below[-way].at[axis] += 3 * error;
        below[0].at[axis] += 5 * error;
        below[way].at[axis] += error;
    }
    return entry;
}

bool image_dither_to_palette(Image image, const QuantPalette *palette, Scratch *scratch) {
    size_t row_size = (size_t)image.w + 2;
    Carried *rows = scratch_reserve(scratch, 2 * row_size * sizeof(Carried));
    if (!rows) {
        return false;
    }
    memset(rows, 0, row_size * sizeof(Carried));
    int entry = 0;
    for (int y = 0; y < image.h; y++) {
        Carried *here = rows + (size_t)(y % 2) * row_size + 1;
        Carried *below =
            (Carried *)memset(rows + (size_t)(1 - y % 2) * row_size, 0, row_size * sizeof(Carried)) + 1;
        Pixel *row = image.pixels + (size_t)y * (size_t)image.w;
        int way = y % 2 ? -1 : 1;
        for (int x = y % 2 ? image.w - 1 : 0; x >= 0 && x < image.w; x += way) {
            if (row[x]) {
                entry = dither_pixel(row[x], palette, entry, here + x, below + x, way);
                row[x] = palette->pixels[entry];
            }
        }
    }
    return true;
}

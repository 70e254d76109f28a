// The cluster with the most error is split until there are enough, and k-means then refines them. All sums
// are of integers, so threads change nothing.
#include "base/arena.h"
#include "base/random.h"
#include "image/quantise/quantise.h"

enum { SLOT_BITS = 19, MOST_SAMPLES = 1 << (SLOT_BITS - 1), SAMPLES_IN_A_TASK = 4096 };

/** By effort. */
static const int round_counts[] = {3, 8, 30};

typedef struct Sample {
    Shade shade;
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
            samples.items[samples.count++] = (Sample){shade_of(slots[i].pixel), slots[i].weight};
        }
    }
    return samples;
}

typedef struct Sums {
    int64_t weight, opaque_weight;
    int64_t values[SHADE_AXES];
} Sums;

static void add_sample(Sums *sums, const Sample *sample) {
    sums->weight += sample->weight;
    sums->opaque_weight += sample->shade.at[3] == SHADE_OPAQUE ? sample->weight : 0;
    for (int axis = 0; axis < SHADE_AXES; axis++) {
        sums->values[axis] += (int64_t)sample->shade.at[axis] * sample->weight;
    }
}

static Pixel mean_pixel(const Sums *sums) {
    Shade mean = {0};
    for (int axis = 0; axis < SHADE_AXES && sums->weight; axis++) {
        mean.at[axis] = (int16_t)(sums->values[axis] / sums->weight);
    }
    mean.at[3] = sums->opaque_weight ? SHADE_OPAQUE : mean.at[3];
    return shade_pixel(mean);
}

typedef struct Cluster {
    Samples samples;
    Sums sums;
    int axis;     /**< The one along which it spreads most. */
    double error; /**< Along that axis. */
} Cluster;

static Cluster make_cluster(Samples samples) {
    Cluster cluster = {samples};
    int64_t squares[SHADE_AXES] = {0};
    for (const Sample *sample = samples.items; sample < samples.items + samples.count; sample++) {
        add_sample(&cluster.sums, sample);
        for (int axis = 0; axis < SHADE_AXES; axis++) {
            squares[axis] += (int64_t)sample->shade.at[axis] * sample->shade.at[axis] * sample->weight;
        }
    }
    for (int axis = 0; axis < SHADE_AXES && samples.count > 1; axis++) {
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
        if (sample.shade.at[cluster->axis] * cluster->sums.weight < cluster->sums.values[cluster->axis]) {
            samples.items[i] = samples.items[lower];
            samples.items[lower++] = sample;
        }
    }
    *cluster = make_cluster((Samples){samples.items, lower});
    return make_cluster((Samples){samples.items + lower, samples.count - lower});
}

static void first_palette(Samples samples, int most, Shades *palette) {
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
    shades_prepare(palette, true);
}

typedef struct Round {
    Samples samples;
    const Shades *palette;
} Round;

static void assign_samples(void *context, size_t index, int worker) {
    (void)worker;
    const Round *round = context;
    size_t end = min_size((index + 1) * SAMPLES_IN_A_TASK, round->samples.count);
    for (Sample *sample = round->samples.items + index * SAMPLES_IN_A_TASK;
         sample < round->samples.items + end; sample++) {
        sample->entry = shades_nearest(round->palette, sample->shade, sample->entry);
    }
}

static void move_to_means(Samples samples, Shades *palette) {
    Sums sums[PALETTE_SIZE] = {0};
    for (const Sample *sample = samples.items; sample < samples.items + samples.count; sample++) {
        add_sample(&sums[sample->entry], sample);
    }
    for (int i = 1; i < palette->count; i++) {
        palette->pixels[i] = sums[i].weight ? mean_pixel(&sums[i]) : palette->pixels[i];
    }
    shades_prepare(palette, false);
}

inlay_status choose_palette(const Tile *tiles, size_t count, int most, Effort effort, Pool *pool,
                            Shades *palette) {
    Arena arena = {0};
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

#include "pack/rect/skyline.h"

#include <string.h>

enum { WALL = UINT16_MAX };

void skyline_start(Skyline *skyline, const uint16_t *levels, inlay_size room) {
    Segment *segments = skyline->segments;
    int count = 0;
    segments[0] = (Segment){0, WALL};
    for (int x = 0; x < room.w; x++) {
        if (levels[x] != segments[count].level) {
            segments[++count] = (Segment){(uint16_t)x, levels[x]};
        }
    }
    segments[count + 1] = segments[count + 2] = (Segment){(uint16_t)room.w, WALL};
    *skyline = (Skyline){.segments = segments, .count = count, .height = room.h};
}

static int width_of(const Segment *segment) {
    return segment[1].x - segment->x;
}

static void add_waste(Skyline *skyline, int area) {
    skyline->waste += area;
    skyline->score += (float)area;
}

static void set_level(Skyline *skyline, const Weights *weights, Segment *segment, int level) {
    if (level == skyline->height && segment->level != level) {
        skyline->score -= weights->open_width * (float)width_of(segment);
    }
    segment->level = (uint16_t)level;
}

static void waste_up_to(Skyline *skyline, const Weights *weights, Segment *segment, int level) {
    add_waste(skyline, (level - segment->level) * width_of(segment));
    set_level(skyline, weights, segment, level);
}

// Joins each of the segments from `last` down to `first` to the one before it, if they are level.
static void join_level(Skyline *skyline, const Weights *weights, int first, int last) {
    Segment *segments = skyline->segments;
    for (int i = min_int(last, skyline->count); i >= max_int(first, 2); i--) {
        if (segments[i].level == segments[i - 1].level) {
            memmove(segments + i, segments + i + 1, (size_t)(skyline->count + 2 - i) * sizeof(Segment));
            skyline->count--;
            skyline->score -= weights->step;
        }
    }
}

void skyline_give_up_gap(Skyline *skyline, const Weights *weights) {
    Segment *at = skyline->segments + skyline->valley;
    waste_up_to(skyline, weights, at, min_int(skyline->height, min_int(at[-1].level, at[1].level)));
    join_level(skyline, weights, skyline->valley, skyline->valley + 1);
}

// The narrowest valley has the fewest choices, so its waste shows soonest.
static int narrowest_valley(const Skyline *skyline) {
    const Segment *segments = skyline->segments;
    uint32_t best = UINT32_MAX;
    for (int i = 1; i <= skyline->count; i++) {
        bool slopes = min_int(segments[i - 1].level, segments[i + 1].level) < segments[i].level;
        uint32_t key = (uint32_t)width_of(segments + i) << 16 | (uint32_t)i | -(uint32_t)slopes;
        best = key < best ? key : best;
    }
    return (int)(best & UINT16_MAX);
}

bool skyline_find_gap(Skyline *skyline, const Weights *weights) {
    for (;;) {
        skyline->valley = narrowest_valley(skyline);
        const Segment *at = skyline->segments + skyline->valley;
        if (at->level >= skyline->height) {
            return false;
        }
        if (size_within(skyline->least, (inlay_size){width_of(at), skyline->height - at->level})) {
            return true;
        }
        skyline_give_up_gap(skyline, weights);
    }
}

// Raises the lower of a segment and the next, if that wastes less than the step between them would.
static void smooth_step(Skyline *skyline, const Weights *weights, Segment *pair) {
    Segment *lower = pair + (pair[1].level < pair[0].level);
    int level = max_int(pair[0].level, pair[1].level);
    if (level != WALL && (float)((level - lower->level) * width_of(lower)) < weights->step) {
        waste_up_to(skyline, weights, lower, level);
    }
}

Segment skyline_place(Skyline *skyline, const Weights *weights, inlay_size size) {
    Gap gap = skyline_gap(skyline);
    Fit fit = gap_fit(gap, *weights, (float)size.w, (float)size.h);
    bool splits = fit.splitting < fit.filling;
    bool at_end =
        splits && (fit.after < fit.before || (fit.after == fit.before && gap.step_after > gap.step_before));
    int index = skyline->valley;
    Segment *at = skyline->segments + index;
    int rest = width_of(at) - size.w;
    if (splits) {
        memmove(at + 1, at, (size_t)(skyline->count + SKYLINE_WALLS - index) * sizeof(Segment));
        skyline->count++;
        skyline->score += weights->step;
        at[1].x = (uint16_t)(at->x + (at_end ? rest : size.w));
        at += at_end;
        index += at_end;
    } else {
        add_waste(skyline, rest * size.h);
    }
    Segment corner = *at;
    set_level(skyline, weights, at, at->level + size.h);
    if (skyline->height - at->level < skyline->least.h) {
        waste_up_to(skyline, weights, at, skyline->height);
    }
    if (!at_end) {
        smooth_step(skyline, weights, at - 1);
    }
    if (at_end || !splits) {
        smooth_step(skyline, weights, at);
    }
    join_level(skyline, weights, index - 1, index + 2);
    return corner;
}

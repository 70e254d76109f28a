#include "pack/nest/profile.h"

#include "pack/rect/job.h"

enum { CORE_SLICES = 8 };

/** A halo reaches this part of the side of a square of the piece's area. */
enum { HALO_SHARE = 4 };

static bool slices_create(int count, int step, Arena *arena, Slices *slices) {
    int16_t *low = ARENA_ARRAY(arena, int16_t, 2 * (size_t)count);
    *slices = (Slices){count, step, low, low ? low + count : NULL};
    return low != NULL;
}

static int thickness(const Slices *slices, int index) {
    return max_int(slices->high[index] - slices->low[index], 0);
}

static void set_slice(Slices *slices, int index, Span span) {
    slices->low[index] = (int16_t)(span.start < span.end ? span.start : INT16_MAX);
    slices->high[index] = (int16_t)(span.start < span.end ? span.end : 0);
    slices->thickest =
        thickness(slices, index) > thickness(slices, slices->thickest) ? index : slices->thickest;
}

// A thin slanting piece has a core only at small steps.
static bool add_core(Profile *profile, Arena *arena) {
    const Slices *body = &profile->body;
    Slices *core = &profile->core;
    for (int step = body->count / CORE_SLICES; step > 1; step /= 2) {
        if (!slices_create(body->count / step, step, arena, core)) {
            return false;
        }
        for (int i = 0; i < core->count; i++) {
            Span common = {0, INT16_MAX};
            for (int lane = i * step; lane < (i + 1) * step; lane++) {
                common =
                    (Span){max_int(common.start, body->low[lane]), min_int(common.end, body->high[lane])};
            }
            set_slice(core, i, common);
        }
        if (2 * thickness(core, core->thickest) > thickness(body, body->thickest)) {
            return true;
        }
    }
    *core = *body;
    return true;
}

// Returns its area in levels.
static int measure(Profile *profile) {
    int area = 0, used = 0;
    for (int i = 0; i < profile->body.count; i++) {
        if (profile->body.high[i]) {
            area += thickness(&profile->body, i);
            profile->mean_low += profile->body.low[i];
            used++;
        }
    }
    profile->mean_low /= max_int(used, 1);
    return area;
}

// Each lane takes in the `reach` lanes after it, in steps that double.
static void widen(int16_t *low, int16_t *high, int count, int reach) {
    for (int done = 0; done < reach;) {
        int step = min_int(done + 1, reach - done);
        for (int i = 0; i + step < count; i++) {
            low[i] = (int16_t)min_int(low[i], low[i + step]);
            high[i] = (int16_t)max_int(high[i], high[i + step]);
        }
        done += step;
    }
}

static bool add_halo(Profile *profile, int area, int lane_width, Arena *arena) {
    int pixels = min_int(side_of_square((int64_t)area * lane_width) / HALO_SHARE + 1, PROFILE_MOST_HALO);
    int lanes = (pixels + lane_width - 1) / lane_width;
    int count = profile->body.count + 2 * lanes;
    int16_t *low = ARENA_ARRAY(arena, int16_t, 2 * (size_t)count);
    if (!low) {
        return false;
    }
    int16_t *high = low + count;
    for (int i = 0, own = -2 * lanes; i < count; i++, own++) {
        low[i] = (int16_t)(own < 0 ? INT16_MAX : profile->body.low[own]);
        high[i] = (int16_t)(own < 0 ? 0 : profile->body.high[own]);
    }
    widen(low, high, count, 2 * lanes);
    profile->halo_area = -area;
    for (int i = 0; i < count; i++) {
        low[i] = (int16_t)(high[i] ? low[i] - pixels : 0);
        high[i] = (int16_t)(high[i] ? high[i] + pixels : 0);
        profile->halo_area += high[i] - low[i];
    }
    profile->halo_lanes = lanes;
    profile->halo_pixels = pixels;
    profile->halo_low = low + lanes;
    profile->halo_high = high + lanes;
    return true;
}

bool profile_create(const Span *lines, inlay_size size, int lane_width, Arena *arena, Profile *profile) {
    *profile = (Profile){size};
    if (!slices_create((size.w + lane_width - 1) / lane_width, 1, arena, &profile->body)) {
        return false;
    }
    for (int i = 0; i < profile->body.count; i++) {
        Span all = {0, 0};
        for (int x = i * lane_width; x < min_int((i + 1) * lane_width, size.w); x++) {
            all = span_join(all, lines ? lines[x] : (Span){0, size.h});
        }
        set_slice(&profile->body, i, all);
    }
    return add_core(profile, arena) && add_halo(profile, measure(profile), lane_width, arena);
}

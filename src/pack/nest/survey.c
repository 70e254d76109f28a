// The inner loops run over the places, have no branches and work in 16 bits, so each becomes one vector.
#include "pack/nest/survey.h"

#include "image/vector.h"

enum { WORK_FOR_A_SURVEY = 10 };

/** Taken off an estimate, since some lane near its place is likely to be better. */
enum { BENEFIT_OF_DOUBT = COST_OF_TOUCH / 50 };

/** Touching the room's far end counts this many times, since nothing can come later to fill a gap there. */
enum { END_WEIGHT = 2 };

// Counts in k. GCC vectorises it only if it stays a loop, within one whose count it cannot tell.
#define FOR_EACH_PLACE _Pragma("GCC unroll 1") for (int k = 0; k < SURVEY_PLACES; k++)

static inline int16_t max_level(int16_t a, int16_t b) {
    return a > b ? a : b;
}

static inline int16_t clamp_level(int level, int16_t low, int16_t high) {
    return max_level((int16_t)level < high ? (int16_t)level : high, low);
}

// A piece starts in every hole that is deep enough, and rises out of those whose ceilings it then meets.
SPECIALISED void find_levels(Relief relief, const Profile *profile, int scale, int16_t *restrict levels) {
    const Slices *body = &profile->body;
    int step = 1 << scale, start = scale > 0;
    int16_t now[SURVEY_PLACES] = {0};
    for (int i = start, lane = i * step; lane < body->count; i++, lane += step) {
        int16_t low = body->low[lane], high = body->high[lane];
        FOR_EACH_PLACE {
            int16_t in_hole = (int16_t)(relief.floor[i + k] - low);
            int16_t on_top = (int16_t)(relief.surface[i + k] - low);
            now[k] = max_level(now[k], in_hole > (int16_t)(relief.ceiling[i + k] - high) ? on_top : in_hole);
        }
    }
    FOR_EACH_PLACE {
        levels[k] = now[k];
    }
    for (int16_t rise = 1; rise;) {
        for (int i = start, lane = i * step; lane < body->count; i++, lane += step) {
            int16_t low = body->low[lane], high = body->high[lane];
            FOR_EACH_PLACE {
                int16_t on_top = (int16_t)(relief.surface[i + k] - low);
                bool meets = levels[k] > (int16_t)(relief.ceiling[i + k] - high);
                now[k] = max_level(now[k], (int16_t)(on_top & -meets));
            }
        }
        rise = 0;
        FOR_EACH_PLACE {
            rise = (int16_t)(rise | (now[k] ^ levels[k]));
            levels[k] = now[k];
        }
        rise = (int16_t)(scale ? 0 : rise);
    }
}

// The area of the halo that is not free, halved `shift` times.
SPECIALISED void find_touch(Relief relief, const Profile *profile, int scale, int shift,
                            const int16_t *restrict levels, int16_t *restrict touched) {
    int16_t sums[SURVEY_PLACES] = {0};
    int step = 1 << scale, end = profile->body.count + profile->halo_lanes;
    for (int i = -(profile->halo_lanes >> scale), lane = i * step; lane < end; i++, lane += step) {
        int16_t low = profile->halo_low[lane], high = profile->halo_high[lane];
        FOR_EACH_PLACE {
            int16_t hole = (int16_t)(clamp_level(relief.ceiling[i + k] - levels[k], low, high) -
                                     clamp_level(relief.floor[i + k] - levels[k], low, high));
            int16_t below = (int16_t)(clamp_level(relief.surface[i + k] - levels[k], low, high) - low);
            sums[k] = (int16_t)(sums[k] + ((int16_t)(below - max_level(hole, 0)) >> shift));
        }
    }
    FOR_EACH_PLACE {
        touched[k] = sums[k];
    }
}

SPECIALISED Cost survey(const Surveyor *surveyor, const Profile *profile, int scale, int first,
                        int16_t *restrict levels, Cost *restrict costs) {
    const Terrain *terrain = surveyor->terrain;
    const Relief *whole = &terrain->reliefs[scale];
    Relief relief = {whole->surface + first, whole->floor + first, whole->ceiling + first};
    int16_t touched[SURVEY_PLACES];
    int shift = 0;
    while (((profile->halo_area >> scale) + 2 * profile->size.h) >> shift > INT16_MAX) {
        shift++;
    }
    find_levels(relief, profile, scale, levels);
    if (shift) {
        find_touch(relief, profile, scale, shift, levels, touched);
    } else {
        find_touch(relief, profile, scale, 0, levels, touched);
    }
    float worth_of_area = (float)COST_OF_TOUCH / (float)profile->halo_area;
    float worth_of_touch = worth_of_area * (float)(1 << (scale + shift));
    float worth_of_end = worth_of_area * (float)profile->body.count * END_WEIGHT;
    float cost_of_level = surveyor->cost_of_level;
    float fixed = cost_of_level * (float)profile->mean_low - (scale ? BENEFIT_OF_DOUBT : 0);
    int count = survey_place_count(terrain, profile, scale) - first;
    int highest = terrain->size.h - profile->size.h;
    int clear_of_end = highest - profile->halo_pixels;
    Cost least = INT32_MAX;
    FOR_EACH_PLACE {
        int level = levels[k];
        float cost = fixed + cost_of_level * (float)level - worth_of_touch * (float)touched[k] -
                     worth_of_end * (float)max_int(level - clear_of_end, 0);
        bool fits = (k < count) & (level <= highest);
        costs[k] = cost_at(fits ? (Cost)cost : COST_IMPOSSIBLE, k);
        least = min_int(least, costs[k]);
    }
    return least;
}

#ifdef HAS_AVX2
USES_AVX2 static Cost survey_avx2(const Surveyor *surveyor, const Profile *profile, int scale, int first,
                                  int16_t *levels, Cost *costs) {
    return survey(surveyor, profile, scale, first, levels, costs);
}
#endif

Cost survey_places(Surveyor *surveyor, const Profile *profile, int scale, int first, int16_t *levels,
                   Cost *costs) {
    surveyor->work += ((profile->body.count + profile->halo_lanes) >> scale) + WORK_FOR_A_SURVEY;
#ifdef HAS_AVX2
    if (surveyor->cpu == CPU_AVX2) {
        return survey_avx2(surveyor, profile, scale, first, levels, costs);
    }
#endif
    return survey(surveyor, profile, scale, first, levels, costs);
}

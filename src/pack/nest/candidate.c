#include "pack/nest/candidate.h"

enum { MOST_COARSE_LANES = 18, MOST_SCALES_AT_ONCE = 3 };

static int stretches_for(int places) {
    return (places + SURVEY_PLACES - 1) / SURVEY_PLACES;
}

bool candidate_create(const Terrain *terrain, Arena *arena, Candidate *candidate) {
    size_t stretches = (size_t)stretches_for(terrain->lane_count);
    candidate->costs = arena_alloc(arena, stretches * SURVEY_PLACES * sizeof(Cost));
    candidate->leasts = arena_alloc(arena, stretches * sizeof(Cost));
    return candidate->costs && candidate->leasts;
}

static void find_best(Candidate *candidate) {
    int best = 0;
    Cost least = COST_IMPOSSIBLE;
    for (int i = 0; i < candidate->stretch_count; i++) {
        best = candidate->leasts[i] < least ? i : best;
        least = min_int(least, candidate->leasts[i]);
    }
    candidate->best = best;
    candidate->least = least;
}

void candidate_start(Candidate *candidate, Surveyor *surveyor, const Profile *profile) {
    int scale = 0;
    while (scale < TERRAIN_SCALES - 1 && profile->body.count >> scale >= MOST_COARSE_LANES) {
        scale++;
    }
    candidate->profile = profile;
    candidate->scale = scale;
    candidate->stretch_count = stretches_for(survey_place_count(surveyor->terrain, profile, scale));
    candidate_renew(candidate, surveyor, (Span){0, surveyor->terrain->lane_count});
}

// The rim of a halo counts for too little to be worth the work.
void candidate_renew(Candidate *candidate, Surveyor *surveyor, Span lanes) {
    const Profile *profile = candidate->profile;
    int reach = profile->halo_lanes / 2;
    int first = max_int(lanes.start - profile->body.count - reach, 0) >> candidate->scale;
    int end = min_int(stretches_for(((lanes.end + reach) >> candidate->scale) + 1), candidate->stretch_count);
    for (int i = first / SURVEY_PLACES; i < end; i++) {
        int16_t levels[SURVEY_PLACES];
        candidate->leasts[i] = survey_places(surveyor, profile, candidate->scale, i * SURVEY_PLACES, levels,
                                             candidate->costs + (size_t)i * SURVEY_PLACES);
    }
    find_best(candidate);
}

// On ever finer reliefs.
static Perch find_perch(const Candidate *candidate, Surveyor *surveyor, int place) {
    Perch perch = {place};
    int scale = candidate->scale;
    do {
        int finer = min_int(scale, MOST_SCALES_AT_ONCE);
        int first = max_int((perch.lane << finer) - (SURVEY_PLACES - (1 << finer)) / 2, 0);
        int16_t levels[SURVEY_PLACES];
        Cost costs[SURVEY_PLACES];
        scale -= finer;
        Cost least = survey_places(surveyor, candidate->profile, scale, first, levels, costs);
        perch = (Perch){first + cost_place(least), levels[cost_place(least)], least};
    } while (scale && perch.cost < COST_IMPOSSIBLE);
    return perch;
}

Perch candidate_look_closely(Candidate *candidate, Surveyor *surveyor) {
    Cost *costs = candidate->costs + (size_t)candidate->best * SURVEY_PLACES;
    int place = cost_place(candidate->least);
    Perch perch = find_perch(candidate, surveyor, candidate->best * SURVEY_PLACES + place);
    Cost least = costs[place] = perch.cost = cost_at(perch.cost, place);
    for (int i = 0; i < SURVEY_PLACES; i++) {
        least = min_int(least, costs[i]);
    }
    candidate->leasts[candidate->best] = least;
    find_best(candidate);
    return perch;
}

// A piece that waits for its turn, with a cost for each place. Costs are estimated on a coarse relief, and
// made exact only when they come first. They are kept until the terrain changes there.
#ifndef INLAY_PACK_NEST_CANDIDATE_H
#define INLAY_PACK_NEST_CANDIDATE_H

#include "pack/nest/survey.h"

typedef struct Candidate {
    const Profile *profile;
    int scale; /**< Of the relief. */
    int stretch_count;
    Cost *costs;  /**< SURVEY_PLACES for each stretch. */
    Cost *leasts; /**< Of each stretch. */
    int best;     /**< The stretch of the least. */
    Cost least;
} Candidate;

/** A lane and a level. */
typedef struct Perch {
    int lane, level;
    Cost cost;
} Perch;

/** With room for the costs of any piece on this terrain. False if memory runs out. */
bool candidate_create(const Terrain *terrain, Arena *arena, Candidate *candidate);

/** Makes it stand for another piece, and estimates every place. */
void candidate_start(Candidate *candidate, Surveyor *surveyor, const Profile *profile);

/** After a change to some lanes. */
void candidate_renew(Candidate *candidate, Surveyor *surveyor, Span lanes);

/** Makes the cost of the cheapest place exact, so another may then be cheaper. */
Perch candidate_look_closely(Candidate *candidate, Surveyor *surveyor);

#endif

// One of the independent searches for a small page. It holds a room that would beat the best page, and the
// fullest heap in such a room so far.
#ifndef INLAY_PACK_NEST_CLIMBER_H
#define INLAY_PACK_NEST_CLIMBER_H

#include "base/random.h"
#include "pack/nest/pass.h"
#include "pack/rect/page_size.h"

typedef struct Climber {
    const PageNeeds *needs;
    Care care;
    CpuLevel cpu;
    Random random;
    Heap current; /**< Empty if it has no such room. */
    Heap trial;
    Heap found;   /**< The last that held every piece and beat the cost. */
    int64_t cost; /**< To beat; INT64_MAX until some page holds every piece. */
    int64_t work; /**< Done so far. */
    bool is_out_of_memory;
} Climber;

/** Sets the cost to beat, and shortens the room to suit. */
void climber_aim(Climber *climber, int64_t cost);

/** Fills a new room from nothing, if it could beat the cost, and moves there if it holds more. */
void climber_try_width(Climber *climber, bool is_transposed, int width);

/** Fills parts of the room's far end again, until it has done this much work in all. */
void climber_climb(Climber *climber, int64_t work);

#endif

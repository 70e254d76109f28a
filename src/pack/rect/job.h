// What the layout methods share. They work on padded pieces, which may touch, in the room inside a page's
// border. That room is one padding larger than it looks, since none is kept at the edge.
#ifndef INLAY_PACK_RECT_JOB_H
#define INLAY_PACK_RECT_JOB_H

#include "base/arena.h"
#include "base/host.h"
#include "geometry/rect.h"
#include "pack/rect/layout.h"

typedef struct LayoutJob {
    const LayoutRules *rules;
    inlay_size room;       /**< Of the largest page. */
    Pool *pool;            /**< NULL inside a task of the pool. */
    LayoutOutcome outcome; /**< LAYOUT_DONE until something fails. */
    const PackRect *culprit;
    CpuLevel cpu;
    uint64_t seed; /**< 0, or a number for one of many attempts at several pages. */
} LayoutJob;

/** Some pieces of one array, so that their addresses give their name order. */
typedef struct RectList {
    PackRect **pieces;
    size_t count;
} RectList;

static inline bool job_failed(const LayoutJob *job) {
    return job->outcome != LAYOUT_DONE;
}

/** Zeroed items, or NULL with the job failed. */
void *job_alloc(LayoutJob *job, Arena *arena, size_t count, size_t item_size);
#define JOB_ARRAY(job, arena, Type, count) ((Type *)job_alloc(job, arena, count, sizeof(Type)))

/** Runs tasks on the job's pool, or as worker 0 without one. False if the job has failed. */
bool job_run(LayoutJob *job, size_t count, PoolTask task, void *context);
int job_worker_count(const LayoutJob *job);

/** False if the job has failed, or the pool has been cancelled. */
bool job_continues(LayoutJob *job);

/** As placed. */
static inline inlay_rect piece_rect(const PackRect *piece) {
    inlay_size size = size_turned(piece->size, piece->at.rotated);
    return (inlay_rect){piece->at.x, piece->at.y, size.w, size.h};
}

/** What the rules allow of some work of the best effort. */
static inline int64_t best_effort_share(const LayoutRules *rules, int64_t work) {
    return work / 1000 * (rules->work_per_mille ? rules->work_per_mille : 1000);
}

/** The largest whole number whose square is at most `area`. */
int side_of_square(int64_t area);

static inline RectList list_part(RectList list, size_t first, size_t count) {
    return (RectList){list.pieces + first, count};
}

void list_append(RectList *list, RectList more);
int64_t list_area(RectList list);
/** The greatest width and the greatest height. */
inlay_size list_largest(RectList list);
/** How far the pieces reach, as placed. */
inlay_size list_extent(RectList list);
/** Sets the level at each x below `width` to the far edge of the pieces there. */
void list_levels(RectList list, uint16_t *levels, int width);
void levels_cover(uint16_t *levels, inlay_rect rect);
void list_set_page(RectList list, int page);

/** Orders pieces by page, and by name within a page. */
void list_sort_by_page(RectList list);

typedef enum Bond { BOND_GROUP, BOND_FAMILY, BOND_PAGE } Bond;

/** Moves the members of each group or family up behind its first. The list must hold every piece. */
bool list_gather(LayoutJob *job, RectList list, Bond bond);

/** The piece at `first` and those right after it that share its bond. A group counts as a family too. */
RectList list_run(RectList list, size_t first, Bond bond);

#endif

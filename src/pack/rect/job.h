// What the layout methods share. They work on padded pieces, which may touch, in the room inside a page's
// border. That room is one padding larger than it looks, since none is kept at the edge.
#ifndef INLAY_PACK_RECT_JOB_H
#define INLAY_PACK_RECT_JOB_H

#include "base/host.h"
#include "base/memory.h"
#include "geometry/rect.h"
#include "pack/rect/layout.h"
#include "pack/rect/sort.h"

typedef struct LayoutJob {
    const LayoutRules *rules;
    inlay_size room; /**< Of the largest page. */
    Pool *pool;      /**< NULL inside a task of the pool. */
    const Allocator *allocator;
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

LayoutJob job_start(const LayoutRules *rules, Pool *pool, const Allocator *allocator);

static inline bool job_failed(const LayoutJob *job) {
    return job->outcome != LAYOUT_DONE;
}

/** Zeroed items, or NULL with the job failed. */
void *job_alloc(LayoutJob *job, Arena *arena, size_t count, size_t item_size);
#define JOB_ARRAY(job, arena, Type, count) ((Type *)job_alloc(job, arena, count, sizeof(Type)))

/** Runs tasks on the job's pool, or as worker 0 without one. False if the job has failed. */
bool job_run(LayoutJob *job, size_t count, PoolTask task, void *context);

/** A Scratch for each worker, or NULL with the job failed. */
Scratch *job_create_scratches(LayoutJob *job, Arena *arena);
void job_free_scratches(const LayoutJob *job, Scratch *scratches);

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

typedef enum GroupBy { BY_GROUP, BY_FAMILY, BY_PAGE } GroupBy;

/** Moves the members of each group or family up behind its first. The list must hold every piece. */
bool list_gather(LayoutJob *job, RectList list, GroupBy by);

static inline bool list_gather_all(LayoutJob *job, RectList list) {
    return list_gather(job, list, BY_GROUP) && list_gather(job, list, BY_FAMILY);
}

/** The piece at `first` and those right after it that are in its group, family or page. A group counts as a
 * family too. */
RectList list_run(RectList list, size_t first, GroupBy by);

/* Which page sizes the rules allow, and which are preferred */

/** The room for padded pieces on a page. */
inlay_size page_room(const LayoutRules *rules, inlay_size page);

/** The smallest legal page with room for `extent`, which must fit on the largest. */
inlay_size page_around(const LayoutRules *rules, inlay_size extent);

/**
 * Lists in `arena` the `layout->page_count` pages around pieces that are placed as the caller of a layout
 * sees them. Gives the outcome of that layout.
 */
LayoutOutcome pages_around_pieces(const LayoutRules *rules, const PackRect *pieces, size_t count,
                                  Arena *arena, RectLayout *layout);

/** What decides between the pages that could hold some pieces. */
typedef struct PageNeeds {
    const LayoutRules *rules;
    inlay_size room;  /**< Of the largest page. */
    int64_t area;     /**< Of the pieces. */
    inlay_size least; /**< No smaller room holds each piece, even by itself. */
    int forced_side;  /**< A page no longer than this may have any shape. */
} PageNeeds;

PageNeeds page_needs(const LayoutJob *job, RectList list);

/** Whether the page around `extent` is within 2:1, or a piece or a fixed size forces it past that. */
bool page_has_good_aspect(const PageNeeds *needs, inlay_size extent);

/** The area of the page around `extent`, with its padding; much more if it is needlessly beyond 2:1. */
int64_t page_cost(const PageNeeds *needs, inlay_size extent);

// In what follows, `transposed` exchanges the meanings of width and height.

typedef struct WidthRange {
    int low, high;
} WidthRange;

/** The widths of room that are worth trying, to beat `cost`. There is always one. */
WidthRange page_widths(const PageNeeds *needs, bool transposed, int64_t cost);

/** `width`, and the room that rounding the page up would add to it anyway. */
int page_round_width(const PageNeeds *needs, bool transposed, int width);

/** The greatest height of room at which a page of this width has less area than `cost`; 0 if none. */
int page_height_below(const PageNeeds *needs, bool transposed, int width, int64_t cost);

/** The room of the page around this size, or a lower one to beat `cost`. False if it is no use. */
bool page_room_to_beat(const PageNeeds *needs, bool transposed, int width, int64_t height, int64_t cost,
                       inlay_size *room);

#endif

// Laying out rectangles on pages: sizes in, positions out.
#ifndef INLAY_PACK_RECT_LAYOUT_H
#define INLAY_PACK_RECT_LAYOUT_H

#include "base/common.h"
#include "base/memory.h"
#include "base/pool.h"
#include "inlay.h"

typedef enum LayoutMethod { LAYOUT_DENSE, LAYOUT_SHELF, LAYOUT_ROWS, LAYOUT_GRID } LayoutMethod;

typedef struct LayoutRules {
    LayoutMethod method;
    Effort effort;
    int padding;         /**< Between pieces; none is kept at the page's edge. */
    int border;          /**< Between pieces and the page's edge. */
    inlay_size max_size; /**< A hard limit, which holds after every rounding. */
    inlay_size size;     /**< A side that is not 0 is exactly this on every page, in place of max_size. */
    bool pot, square;
    int align;              /**< Page sides are multiples of it; at least 1. */
    int cell, cell_padding; /**< Set by layout_use_cells. */
    int max_pages;          /**< 0 for no limit. */
    /**
     * For the shelf, rows and grid layouts; 0 to choose freely. A row that is not empty wraps before a piece
     * that, with the border, would end past this width. The page is as wide as its widest row.
     */
    int row_width;
    int work_per_mille; /**< Of the usual work of EFFORT_BEST, where less will do; 0 means 1000. */
} LayoutRules;

/** One rectangle to place. Pieces come in name order, which breaks every tie. */
typedef struct PackRect {
    inlay_size size; /**< With any extrusion; at least 1 by 1. */
    bool may_rotate;
    int group;  /**< From 1 up to the piece count; 0 for none. Pieces of one group must share a page. */
    int family; /**< Numbered likewise. They share a page if they can. A group lies within one family. */
    inlay_placement at; /**< The result. */
    bool is_pinned;     /**< For layout_around: `at` is given, from occupancy_claim. */
    /** From 2, or 0. At EFFORT_BEST, pieces with consecutive numbers go side by side if that costs little. */
    int likeness;
} PackRect;

typedef enum LayoutOutcome {
    LAYOUT_DONE,
    LAYOUT_NO_SUCH_PAGE,    /**< No page size meets all the rules at once. */
    LAYOUT_PIECE_TOO_LARGE, /**< `culprit` is the first piece for which layout_piece_fits is false. */
    LAYOUT_GROUP_TOO_LARGE, /**< `culprit` is a piece of a group that fits on no page. */
    LAYOUT_TOO_MANY_PAGES,  /**< The layout is complete, but has more than max_pages. */
    LAYOUT_NO_MEMORY,
    LAYOUT_CANCELLED,
} LayoutOutcome;

typedef struct RectLayout {
    inlay_size *pages;
    size_t page_count;
    size_t culprit;
} RectLayout;

/**
 * Makes every place a multiple of `cell`, for GPU blocks and mip levels; the border and `align` must be such
 * multiples already. Each piece then holds its own padding, so take its size from layout_piece_size.
 */
void layout_use_cells(LayoutRules *rules, int cell);

/** The size of the piece for a picture. `may_turn` is whether any piece may. */
inlay_size layout_piece_size(const LayoutRules *rules, inlay_size picture, bool may_turn);

static inline inlay_size size_in_whole_cells(inlay_size size, int cell) {
    return (inlay_size){round_up(size.w, cell), round_up(size.h, cell)};
}

/** The largest page that the rules allow; 0 by 0 if they allow none. */
inlay_size layout_largest_page(const LayoutRules *rules);

static inline bool layout_can_turn(const LayoutRules *rules) {
    return rules->method == LAYOUT_DENSE || rules->method == LAYOUT_SHELF;
}

/** Of all its pages, each with one padding. */
double layout_area(const RectLayout *layout, int padding);

/** Whether the piece fits on a page by itself. */
bool layout_piece_fits(const LayoutRules *rules, const PackRect *piece);

/**
 * Places every piece, and cuts each page to its own size. The result does not depend on the pool's size. The
 * pages are listed in `arena`, and all working memory comes from its allocator.
 */
LayoutOutcome layout_pieces(const LayoutRules *rules, PackRect *pieces, size_t count, Pool *pool,
                            Arena *arena, RectLayout *layout);

/**
 * The same, but pinned pieces stay, so a page may be left empty. The others fill holes, then grow a page,
 * then start new ones. For a grid, every piece must have the size of a cell.
 */
LayoutOutcome layout_around(const LayoutRules *rules, PackRect *pieces, size_t count, Pool *pool,
                            Arena *arena, RectLayout *layout);

/** The pixels that are taken on each page, for deciding which pieces may stay where they were. */
typedef struct Occupancy Occupancy;

/** Empty pages, each the smallest that the rules allow around what `reaches` covers. NULL without memory. */
Occupancy *occupancy_create(const LayoutRules *rules, const inlay_size *reaches, size_t page_count,
                            Arena *arena);

/** Takes the place for a piece, unless that would break a rule or come too near a place taken before. */
bool occupancy_claim(Occupancy *occupancy, inlay_placement at, inlay_size size);

/**
 * The same for a piece that takes only some parts of its box. They lie within the padded box as it is turned,
 * are measured from its corner, and may overlap each other.
 */
bool occupancy_claim_parts(Occupancy *occupancy, inlay_placement at, inlay_size size, const inlay_rect *parts,
                           size_t count);

#endif

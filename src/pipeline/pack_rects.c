// The layout stage by itself, for callers that have no images.
#include "pipeline/plan/plan.h"

#include <stdio.h>
#include <string.h>

_Static_assert((int)INLAY_LAYOUT_GRID == LAYOUT_GRID && (int)INLAY_EFFORT_BEST == EFFORT_BEST, "cast below");

static const inlay_rect_options defaults = {
    .effort = INLAY_EFFORT_GOOD, .padding = 2, .max_size = {4096, 4096}, .align = 1};

void inlay_rect_options_init(inlay_rect_options *options, size_t size) {
    memset(options, 0, size);
    memcpy(options, &defaults, min_size(size, sizeof defaults));
    options->struct_size = size;
}

static inlay_status check_options(const inlay_rect_options *options, inlay_log *log) {
    // A later version gives the missing fields their defaults here.
    if (options->struct_size < sizeof *options) {
        return log_error(log, INLAY_USAGE, NOWHERE,
                         "the options have no valid struct_size; call inlay_rect_options_init first");
    }
    const struct {
        const char *name;
        int value, least, most;
    } fields[] = {
        {"layout", (int)options->layout, INLAY_LAYOUT_DENSE, INLAY_LAYOUT_GRID},
        {"effort", (int)options->effort, INLAY_EFFORT_FAST, INLAY_EFFORT_BEST},
        {"padding", options->padding, 0, LIMIT_PAGE_SIDE},
        {"border", options->border, 0, LIMIT_PAGE_SIDE},
        {"extrude", options->extrude, 0, LIMIT_PAGE_SIDE},
        {"max_size.w", options->max_size.w, 1, LIMIT_PAGE_SIDE},
        {"max_size.h", options->max_size.h, 1, LIMIT_PAGE_SIDE},
        {"size.w", options->size.w, 0, LIMIT_PAGE_SIDE},
        {"size.h", options->size.h, 0, LIMIT_PAGE_SIDE},
        {"align", options->align, 1, LIMIT_PAGE_SIDE},
        {"max_pages", options->max_pages, 0, LIMIT_SPRITES},
        {"row_width", options->row_width, 0, LIMIT_PAGE_SIDE},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (fields[i].value < fields[i].least || fields[i].value > fields[i].most) {
            return log_error(log, INLAY_USAGE, NOWHERE, "%s is %d; it must be from %d to %d", fields[i].name,
                             fields[i].value, fields[i].least, fields[i].most);
        }
    }
    return INLAY_OK;
}

static inlay_status check_sizes(const inlay_rect_request *rects, size_t count, inlay_log *log) {
    if (count > LIMIT_SPRITES) {
        return log_error(log, INLAY_BAD_INPUT, NOWHERE, "%zu rectangles are past the limit of %d", count,
                         LIMIT_SPRITES);
    }
    for (size_t i = 0; i < count; i++) {
        inlay_size size = rects[i].size;
        if (min_int(size.w, size.h) < 1 || max_int(size.w, size.h) > LIMIT_SOURCE_SIDE) {
            return log_error(log, INLAY_BAD_INPUT, NOWHERE,
                             "rectangle %zu is %dx%d; its sides must be from 1 to %d", i, size.w, size.h,
                             LIMIT_SOURCE_SIDE);
        }
    }
    return INLAY_OK;
}

static inlay_status explain(LayoutOutcome outcome, const LayoutRules *rules, const PackRect *pieces,
                            const RectLayout *layout, inlay_log *log) {
    if (outcome == LAYOUT_NO_SUCH_PAGE) {
        return log_error(log, INLAY_USAGE, NOWHERE,
                         "no page meets all of max_size, size, pot, square and align; relax one of them");
    }
    if (outcome == LAYOUT_PIECE_TOO_LARGE) {
        char label[48];
        snprintf(label, sizeof label, "rectangle %zu", layout->culprit);
        const PackRect *piece = &pieces[layout->culprit];
        // Without a log, wording the message would take memory from malloc.
        return log ? fail_piece_too_large(rules, piece, piece->size, NOWHERE, label, log) : INLAY_BAD_INPUT;
    }
    if (outcome == LAYOUT_TOO_MANY_PAGES) {
        return log_error(log, INLAY_BAD_INPUT, NOWHERE,
                         "the rectangles need %zu pages, but max-pages is %d; raise it", layout->page_count,
                         rules->max_pages);
    }
    return outcome == LAYOUT_DONE ? INLAY_OK : log_no_memory(log);
}

static inlay_status pack(const LayoutRules *rules, int extrude, const Allocator *allocator,
                         const inlay_rect_request *rects, size_t count, inlay_placement *placements,
                         inlay_size *pages, size_t *page_count, inlay_log *log) {
    inlay_status status = check_sizes(rects, count, log);
    if (status != INLAY_OK) {
        return status;
    }
    Arena arena = {allocator};
    PackRect *pieces = ARENA_ARRAY(&arena, PackRect, count);
    for (size_t i = 0; pieces && i < count; i++) {
        pieces[i] =
            (PackRect){{rects[i].size.w + 2 * extrude, rects[i].size.h + 2 * extrude}, rects[i].may_rotate};
    }
    RectLayout layout = {0};
    status = pieces ? explain(layout_pieces(rules, pieces, count, NULL, &arena, &layout), rules, pieces,
                              &layout, log)
                    : log_no_memory(log);
    for (size_t i = 0; status == INLAY_OK && i < count; i++) {
        inlay_placement at = pieces[i].at;
        placements[i] = (inlay_placement){at.page, at.x + extrude, at.y + extrude, at.rotated};
    }
    for (; status == INLAY_OK && *page_count < layout.page_count; ++*page_count) {
        pages[*page_count] = layout.pages[*page_count];
    }
    arena_free(&arena);
    return status;
}

inlay_status inlay_rects_pack(const inlay_rect_options *options, const inlay_rect_request *rects,
                              size_t count, inlay_placement *placements, inlay_size *pages,
                              size_t *page_count, inlay_log *log) {
    *page_count = 0;
    inlay_status status = check_options(options, log);
    if (status != INLAY_OK) {
        return status;
    }
    LayoutRules rules = {.method = (LayoutMethod)options->layout,
                         .effort = (Effort)options->effort,
                         .padding = options->padding,
                         .border = options->border,
                         .max_size = options->max_size,
                         .size = options->size,
                         .pot = options->pot,
                         .square = options->square,
                         .align = options->align,
                         .max_pages = options->max_pages,
                         .row_width = options->row_width};
    return pack(&rules, options->extrude, options->allocator, rects, count, placements, pages, page_count,
                log);
}

inlay_status inlay_pack_rects(const inlay_options *options, const inlay_size *sizes, size_t count,
                              inlay_placement *placements, inlay_size *pages, size_t *page_count,
                              inlay_log *log) {
    *page_count = 0;
    LayoutRules rules;
    inlay_status status = resolve_layout_rules(options, &options->settings, &rules, log);
    if (status != INLAY_OK) {
        return status;
    }
    const SpriteSettings *each = &options->settings.sprite;
    size_t copied = count <= LIMIT_SPRITES ? count : 0; // more are refused unread
    inlay_rect_request *rects = memory_zeroed(NULL, copied, sizeof *rects);
    for (size_t i = 0; rects && i < copied; i++) {
        rects[i] = (inlay_rect_request){sizes[i], each->rotate};
    }
    status = rects ? pack(&rules, each->extrude, NULL, rects, count, placements, pages, page_count, log)
                   : log_no_memory(log);
    memory_free(NULL, rects);
    return status;
}

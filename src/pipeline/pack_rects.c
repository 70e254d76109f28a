// The layout stage by itself, for callers that have no images.
#include "base/limits.h"
#include "host/system.h"
#include "pipeline/run/layout_rules.h"

#include <stdio.h>
#include <stdlib.h>

static inlay_status explain(LayoutOutcome outcome, const LayoutRules *rules, const PackRect *pieces,
                            const RectLayout *layout, inlay_log *log) {
    if (outcome == LAYOUT_PIECE_TOO_LARGE) {
        char label[48];
        snprintf(label, sizeof label, "rectangle %zu", layout->culprit);
        const PackRect *piece = &pieces[layout->culprit];
        return fail_piece_too_large(rules, piece, piece->size, NOWHERE, label, log);
    }
    if (outcome == LAYOUT_TOO_MANY_PAGES) {
        return log_error(log, INLAY_BAD_INPUT, NOWHERE,
                         "the rectangles need %zu pages, but max-pages is %d; raise it", layout->page_count,
                         rules->max_pages);
    }
    return outcome == LAYOUT_DONE ? INLAY_OK : log_no_memory(log);
}

static inlay_status check_sizes(const inlay_size *sizes, size_t count, inlay_log *log) {
    if (count > LIMIT_SPRITES) {
        return log_error(log, INLAY_BAD_INPUT, NOWHERE, "%zu rectangles are past the limit of %d", count,
                         LIMIT_SPRITES);
    }
    for (size_t i = 0; i < count; i++) {
        if (min_int(sizes[i].w, sizes[i].h) < 1 || max_int(sizes[i].w, sizes[i].h) > LIMIT_SOURCE_SIDE) {
            return log_error(log, INLAY_BAD_INPUT, NOWHERE,
                             "rectangle %zu is %dx%d; its sides must be from 1 to %d", i, sizes[i].w,
                             sizes[i].h, LIMIT_SOURCE_SIDE);
        }
    }
    return INLAY_OK;
}

inlay_status inlay_pack_rects(const inlay_options *options, const inlay_size *sizes, size_t count,
                              inlay_placement *placements, inlay_size *pages, size_t *page_count,
                              inlay_log *log) {
    LayoutRules rules;
    *page_count = 0;
    inlay_status status = layout_rules_from(options, &rules, log);
    if (status != INLAY_OK || (status = check_sizes(sizes, count, log)) != INLAY_OK || count == 0) {
        return status;
    }
    SpriteSettings each = options->settings.sprite;
    PackRect *pieces = calloc(count, sizeof *pieces);
    Pool *pool = pool_create(&system_workers, options->settings.jobs);
    RectLayout layout = {0};
    for (size_t i = 0; pieces && i < count; i++) {
        pieces[i] = (PackRect){{sizes[i].w + 2 * each.extrude, sizes[i].h + 2 * each.extrude}, each.rotate};
    }
    status = pieces && pool
                 ? explain(layout_pieces(&rules, pieces, count, pool, &layout), &rules, pieces, &layout, log)
                 : log_no_memory(log);
    for (size_t i = 0; status == INLAY_OK && i < count; i++) {
        inlay_placement at = pieces[i].at;
        placements[i] = (inlay_placement){at.page, at.x + each.extrude, at.y + each.extrude, at.rotated};
    }
    for (; status == INLAY_OK && *page_count < layout.page_count; ++*page_count) {
        pages[*page_count] = layout.pages[*page_count];
    }
    free(layout.pages);
    free(pieces);
    pool_destroy(pool);
    return status;
}

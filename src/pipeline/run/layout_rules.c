#include "pipeline/run/layout_rules.h"

#include "base/limits.h"

#include <stdio.h>

inlay_status layout_rules_from(const inlay_options *options, LayoutRules *rules, inlay_log *log) {
    const Settings *settings = &options->settings;
    *rules = (LayoutRules){
        .method = (LayoutMethod)settings->layout,
        .effort = (Effort)settings->effort,
        .padding = settings->padding,
        .border = settings->border,
        .max_size = settings->max_size,
        .size = settings->size,
        .pot = settings->pot,
        .square = settings->square,
        .align = settings->align,
        .max_pages = settings->max_pages,
        .row_width = settings->row_width,
    };
    inlay_size size = settings->size;
    if (options_was_set(options, "max-size") && (size.w > rules->max_size.w || size.h > rules->max_size.h)) {
        return log_error(log, INLAY_USAGE, NOWHERE,
                         "--size %dx%d is larger than --max-size %dx%d; drop one of them", size.w, size.h,
                         rules->max_size.w, rules->max_size.h);
    }
    if (layout_largest_page(rules).w == 0) {
        size = size.w ? size : rules->max_size;
        char align[32] = "";
        if (rules->align > 1) {
            snprintf(align, sizeof align, " --align %d", rules->align);
        }
        return log_error(log, INLAY_USAGE, NOWHERE, "no page meets all of %s %dx%d%s%s%s; relax one of them",
                         size_flag(rules), size.w, size.h, rules->pot ? " --pot" : "",
                         rules->square ? " --square" : "", align);
    }
    return INLAY_OK;
}

inlay_status fail_piece_too_large(const LayoutRules *rules, const PackRect *piece, inlay_size picture,
                                  Place place, const char *label, inlay_log *log) {
    inlay_size page = layout_largest_page(rules);
    inlay_size needed = {piece->size.w + 2 * rules->border, piece->size.h + 2 * rules->border};
    Buffer text = {0};
    buffer_printf(&text, "%s is %dx%d", label, picture.w, picture.h);
    if (needed.w != picture.w) {
        buffer_printf(&text, ", or %dx%d with the room around it,", needed.w, needed.h);
    }
    buffer_printf(&text, " and does not fit on a page of at most %dx%d. ", page.w, page.h);
    if (max_int(needed.w, needed.h) > LIMIT_PAGE_SIDE) {
        buffer_printf(&text, "No page may pass the limit of %d pixels a side, so scale it down or cut it up",
                      LIMIT_PAGE_SIDE);
    } else {
        buffer_printf(&text, "Raise %s, or scale it down", size_flag(rules));
    }
    log_add(log, INLAY_ERROR, INLAY_BAD_INPUT, place, "%s", buffer_string(&text));
    buffer_free(&text);
    return INLAY_BAD_INPUT;
}

// Logic data that cannot be right, is most likely a slip, or would be lost.
#include "pipeline/load/logic.h"

#include <math.h>

enum { FARTHEST_LIKELY_FRACTION = 3 };

static inlay_status check_slice(const Run *run, const Sprite *sprite) {
    const inlay_insets *slice = sprite->slice;
    inlay_size size = sprite->trimmed.source;
    if (!slice || (slice->left + slice->right <= size.w && slice->top + slice->bottom <= size.h)) {
        return INLAY_OK;
    }
    return log_error(
        run->log, INLAY_BAD_INPUT, sprite_place(sprite),
        "the slice [%d, %d, %d, %d] of \"%s\" does not fit its %dx%d pixels. The numbers are the "
        "widths of the left, top, right and bottom borders",
        slice->left, slice->top, slice->right, slice->bottom, sprite->name.text, size.w, size.h);
}

// Points and boxes are in pixels, so people type pivots in pixels too.
static bool warn_of_far_pivot(const Run *run, const Sprite *sprite) {
    Pivot pivot = sprite_settings(sprite)->pivot;
    inlay_vector at = pivot.at;
    if (pivot.kind != PIVOT_FRACTIONS || at.x != floor(at.x) || at.y != floor(at.y) ||
        fmax(fabs(at.x), fabs(at.y)) <= FARTHEST_LIKELY_FRACTION) {
        return false;
    }
    log_warning(run->log, sprite_place(sprite),
                "the pivot %d,%d of \"%s\" counts in whole widths and heights, so it lies far outside. For "
                "pixels, write \"%dpx,%dpx\"",
                (int)at.x, (int)at.y, sprite->name.text, (int)at.x, (int)at.y);
    return true;
}

static bool warn_of_lone_content(const Run *run, const Sprite *sprite) {
    if (sprite->slice || !sprite->source->traits->content) {
        return false;
    }
    log_warning(run->log, sprite_place(sprite),
                "the \"content\" of \"%s\" is left out, since it is no nine-slice. Give it a \"slice\" too",
                sprite->name.text);
    return true;
}

// One rule may reach thousands of sprites, so only the first of each kind is named.
static void warn_of_likely_slips(const Run *run) {
    bool far_pivot = false;
    bool lone_content = false;
    for (size_t i = 0; i < run->sprites.count; i++) {
        far_pivot = far_pivot || warn_of_far_pivot(run, &run->sprites.items[i]);
        lone_content = lone_content || warn_of_lone_content(run, &run->sprites.items[i]);
    }
}

static const Sprite *first_with_guides(const Run *run) {
    for (size_t i = 0; i < run->sprites.count; i++) {
        if (run->sprites.items[i].slice && !run->sprites.items[i].source->traits->slice) {
            return &run->sprites.items[i];
        }
    }
    return NULL;
}

// Only reading reveals the guides of .9.png files, so obey_formats could not warn of them.
static void warn_of_lost_guides(const Run *run) {
    for (size_t i = 0; i < run->consumers.count; i++) {
        const Format *format = run->consumers.formats[i];
        const Sprite *sprite = format->info.slices || format->is_names_only ? NULL : first_with_guides(run);
        if (sprite) {
            log_warning(
                run->log, sprite_place(sprite),
                "%s cannot express nine-slices, so the guides of .9.png files are cut off and left out",
                format->info.name);
        }
    }
}

inlay_status check_logic(const Run *run) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < run->sprites.count; i++) {
        inlay_status own = unless_tolerated(run, check_slice(run, &run->sprites.items[i]));
        status = status ? status : own;
    }
    warn_of_likely_slips(run);
    warn_of_lost_guides(run);
    return status;
}

// Why sprites did not fit, in words.
#include "pipeline/cut/arrangement.h"

#include "model/settings.h"
#include "pipeline/run/run.h"

enum { MOST_LISTED = 20, MOST_NAMED = 5 };

static const char *raise_word(const Arrangement *arrangement) {
    return arrangement->is_kept ? "Try --repack, or raise" : "Raise";
}

// `*count` is of those that do not fit; only the first few are reported.
static bool check_fit(const Run *run, const LayoutRules *rules, const Sprite *sprite, const PackRect *piece,
                      int scale, size_t *count) {
    bool fits = layout_piece_fits(rules, piece);
    if (!fits && ++*count <= MOST_LISTED) {
        Buffer label = {0};
        if (scale != SCALE_ONE) {
            buffer_text(&label, "at scale ");
            buffer_number(&label, scale_factor(scale));
            buffer_text(&label, ", ");
        }
        buffer_printf(&label, "sprite \"%s\"", sprite->name.text);
        inlay_size size = {sprite->trimmed.image.w, sprite->trimmed.image.h};
        fail_piece_too_large(rules, piece, size, sprite_place(sprite), buffer_string(&label), run->log);
        buffer_free(&label);
    }
    return fits;
}

static void report_unlisted(const Run *run, size_t count) {
    if (count > MOST_LISTED) {
        log_add(run->log, INLAY_ERROR, INLAY_BAD_INPUT, NOWHERE, "%zu more sprites are too large",
                count - MOST_LISTED);
    }
}

// Shrinking may trim more away, so then only what the reading found too large is known not to fit.
static bool check_fit_at_scale(const Run *run, const LayoutRules *rules, Sprite sprite, int scale,
                               size_t *count) {
    Image *image = &sprite.trimmed.image;
    if (scale < SCALE_ONE && !image_is_only_a_size(*image)) {
        return true;
    }
    if (scale != SCALE_ONE && !sprite.trimmed.blank) {
        image->w = max_int((int)((int64_t)image->w * scale / SCALE_ONE), 1);
        image->h = max_int((int)((int64_t)image->h * scale / SCALE_ONE), 1);
    }
    PackRect piece = {sprite_piece_size(run, rules, &sprite), .may_rotate = sprite_may_rotate(run, &sprite)};
    return check_fit(run, rules, &sprite, &piece, scale, count);
}

inlay_status drop_large_sprites(Run *run) {
    LayoutRules rules;
    inlay_status status = layout_rules_from(run->options, &rules, run->log);
    if (status != INLAY_OK || run->settings->shape == SHAPE_DICE) { // pieces may fit where the whole does not
        return status;
    }
    layout_use_cells(&rules, texture_cell_side(&run->settings->texture));
    int scale = run_largest_scale(run);
    size_t kept = 0;
    size_t count = 0;
    for (size_t i = 0; i < run->sprites.count; i++) {
        Sprite sprite = run->sprites.items[i];
        if (check_fit_at_scale(run, &rules, sprite, scale, &count)) {
            sprite.picture = kept;
            run->sprites.items[kept++] = sprite;
        }
    }
    run->sprites.count = kept;
    report_unlisted(run, count);
    return count ? unless_tolerated(run, INLAY_BAD_INPUT) : INLAY_OK;
}

static inlay_status fail_large_sprites(const Run *run, const Arrangement *arrangement) {
    const Pieces *pieces = &arrangement->pieces;
    size_t count = 0;
    for (size_t i = 0; i < run->sprites.count; i++) {
        check_fit(run, &arrangement->rules, &run->sprites.items[i], &pieces->items[pieces->piece_of[i]],
                  SCALE_ONE, &count);
    }
    report_unlisted(run, count);
    if (count == 0) { // each fits, but the cell that holds the widest and the tallest does not
        return log_error(run->log, INLAY_BAD_INPUT, NOWHERE,
                         "the grid's cell does not fit on a page. Raise %s", size_flag(&arrangement->rules));
    }
    return INLAY_BAD_INPUT;
}

static inlay_status fail_large_group(const Run *run, const Arrangement *arrangement) {
    const char *group = "";
    for (size_t i = 0; i < run->sprites.count && !*group; i++) {
        const char *own = run->sprites.items[i].source->traits->group;
        group = own && arrangement->pieces.piece_of[i] == arrangement->layout.culprit ? own : group;
    }
    inlay_size page = layout_largest_page(&arrangement->rules);
    return log_error(
        run->log, INLAY_BAD_INPUT, NOWHERE,
        "the sprites of group \"%s\" must share a page, but do not fit on one of %dx%d. Raise %s, or "
        "split the group",
        group, page.w, page.h, size_flag(&arrangement->rules));
}

static inlay_status fail_many_pages(const Run *run, const Arrangement *arrangement) {
    const LayoutRules *rules = &arrangement->rules;
    inlay_size page = layout_largest_page(rules);
    Buffer text = {0};
    buffer_printf(&text, "the %zu sprites need %zu pages of at most %dx%d, but ", run->sprites.count,
                  arrangement->layout.page_count, page.w, page.h);
    if (run->consumers.single_page) {
        buffer_printf(&text, "%s holds only one page", run->consumers.single_page->info.name);
    } else {
        buffer_printf(&text, "--max-pages is %d", rules->max_pages);
    }
    size_t left_over = 0;
    for (size_t i = 0; i < run->sprites.count; i++) {
        if (placement_of(arrangement, i).page >= rules->max_pages && ++left_over <= MOST_NAMED) {
            buffer_printf(&text, "%s\"%s\"", left_over == 1 ? ". There is no room for " : ", ",
                          run->sprites.items[i].name.text);
        }
    }
    if (left_over > MOST_NAMED) {
        buffer_printf(&text, " and %zu more", left_over - MOST_NAMED);
    }
    log_add(run->log, INLAY_ERROR, INLAY_BAD_INPUT, NOWHERE, "%s. %s %s%s, or pack fewer sprites",
            buffer_string(&text), raise_word(arrangement), size_flag(rules),
            run->consumers.single_page ? "" : " or --max-pages");
    buffer_free(&text);
    return INLAY_BAD_INPUT;
}

static bool lies_on_several_pages(const Atlas *atlas, const inlay_animation *animation) {
    size_t i = 1;
    while (i < animation->frame_count &&
           atlas->frames[animation->frames[i]].page == animation_page(atlas, animation)) {
        i++;
    }
    return i < animation->frame_count;
}

void warn_of_split_animations(const Run *run, const Arrangement *arrangement) {
    inlay_size page = layout_largest_page(&arrangement->rules);
    size_t count = 0;
    for (size_t i = 0; i < run->atlas.animation_count; i++) {
        const inlay_animation *animation = &run->atlas.animations[i];
        if (lies_on_several_pages(&run->atlas, animation) && ++count <= MOST_LISTED) {
            log_warning(
                run->log, NOWHERE,
                "animation \"%s\" is split over several pages: its %zu frames find no room together on "
                "one of %dx%d. %s %s; or if it is no animation, turn find-animations off, in a rule or for "
                "all",
                animation->name, animation->frame_count, page.w, page.h, raise_word(arrangement),
                size_flag(&arrangement->rules));
        }
    }
    if (count > MOST_LISTED) {
        log_warning(run->log, NOWHERE, "%zu more animations are split over several pages",
                    count - MOST_LISTED);
    }
}

void warn_of_idle_options(const Run *run, const Arrangement *arrangement) {
    const LayoutRules *rules = &arrangement->rules;
    if (run->consumers.rotation != INLAY_UPRIGHT && !layout_can_turn(rules)) {
        log_warning(
            run->log, NOWHERE,
            "the rows and grid layouts do not rotate sprites. To allow that, use --layout dense or shelf");
    }
    if (rules->method == LAYOUT_DENSE && rules->row_width && rules->row_width != rules->size.w) {
        log_warning(run->log, NOWHERE,
                    "the dense layout has no rows, so --row-width does nothing. Use --max-size WxH, or "
                    "another --layout");
    }
}

inlay_status explain_arrangement(const Run *run, const Arrangement *arrangement) {
    switch (arrangement->outcome) {
    case LAYOUT_DONE:
        return INLAY_OK;
    case LAYOUT_NO_SUCH_PAGE:
    case LAYOUT_PIECE_TOO_LARGE:
        return fail_large_sprites(run, arrangement);
    case LAYOUT_GROUP_TOO_LARGE:
        return fail_large_group(run, arrangement);
    case LAYOUT_TOO_MANY_PAGES:
        return fail_many_pages(run, arrangement);
    case LAYOUT_CANCELLED:
        return INLAY_CANCELLED;
    default:
        return log_no_memory(run->log);
    }
}

#include "pipeline/place/explain.h"

enum { MOST_LISTED = 20, MOST_NAMED = 5 };

static const char *raise_word(const Arrangement *arrangement) {
    return arrangement->is_kept ? "Try --repack, or raise" : "Raise";
}

// `*count` is of those that do not fit; only the first few are reported.
static bool check_fit(const LayoutRules *rules, const Sprite *sprite, const PackRect *box, int scale,
                      size_t *count, inlay_log *log) {
    bool fits = layout_piece_fits(rules, box);
    if (!fits && ++*count <= MOST_LISTED) {
        Buffer label = {0};
        if (scale != SCALE_ONE) {
            buffer_text(&label, "at scale ");
            buffer_number(&label, scale_factor(scale));
            buffer_text(&label, ", ");
        }
        buffer_printf(&label, "sprite \"%s\"", sprite->name.text);
        fail_piece_too_large(rules, box, image_size(sprite->trimmed.image), sprite_place(sprite),
                             buffer_string(&label), log);
        buffer_free(&label);
    }
    return fits;
}

static void report_unlisted(size_t count, inlay_log *log) {
    if (count > MOST_LISTED) {
        log_add(log, INLAY_ERROR, INLAY_BAD_INPUT, NOWHERE, "%zu more sprites are too large",
                count - MOST_LISTED);
    }
}

// Shrinking may trim more away, so then only what the reading found too large is known not to fit.
static bool check_fit_at_scale(const View *view, Sprite sprite, int scale, size_t *count, inlay_log *log) {
    Image *image = &sprite.trimmed.image;
    if (scale < SCALE_ONE && !image_is_only_a_size(*image)) {
        return true;
    }
    if (scale != SCALE_ONE && !sprite.trimmed.blank) {
        image->w = max_int((int)((int64_t)image->w * scale / SCALE_ONE), 1);
        image->h = max_int((int)((int64_t)image->h * scale / SCALE_ONE), 1);
    }
    PackRect box = {sprite_box_size(view, &sprite), .may_rotate = sprite_may_rotate(view, &sprite)};
    return check_fit(&view->rules, &sprite, &box, scale, count, log);
}

inlay_status drop_large_sprites(const Plan *plan, int largest_scale, Sprites *sprites, const Work *work) {
    if (plan->settings->shape == SHAPE_DICE) { // pieces may fit where the whole does not
        return INLAY_OK;
    }
    size_t kept = 0;
    size_t count = 0;
    for (size_t i = 0; i < sprites->count; i++) {
        if (check_fit_at_scale(&plan->views[0], sprites->items[i], largest_scale, &count, work->log)) {
            sprites->items[kept++] = sprites->items[i];
        }
    }
    sprites->count = kept;
    report_unlisted(count, work->log);
    return count ? unless_keeping_going(plan, INLAY_BAD_INPUT) : INLAY_OK;
}

static inlay_status fail_large_sprites(const Placer *placer, const Arrangement *arrangement) {
    size_t count = 0;
    for (size_t i = 0; i < placer->count; i++) {
        check_fit(&arrangement->rules, &placer->sprites[i], &arrangement->boxes[arrangement->box_of[i]],
                  SCALE_ONE, &count, placer->work->log);
    }
    report_unlisted(count, placer->work->log);
    if (count == 0) { // each fits, but the cell that holds the widest and the tallest does not
        return log_error(placer->work->log, INLAY_BAD_INPUT, NOWHERE,
                         "the grid's cell does not fit on a page. Raise %s", size_flag(&arrangement->rules));
    }
    return INLAY_BAD_INPUT;
}

static inlay_status fail_large_group(const Placer *placer, const Arrangement *arrangement) {
    const char *group = "";
    for (size_t i = 0; i < placer->count && !*group; i++) {
        const char *own = placer->sprites[i].source->options->group;
        group = own && arrangement->box_of[i] == arrangement->layout.culprit ? own : group;
    }
    inlay_size page = layout_largest_page(&arrangement->rules);
    return log_error(
        placer->work->log, INLAY_BAD_INPUT, NOWHERE,
        "the sprites of group \"%s\" must share a page, but do not fit on one of %dx%d. Raise %s, or "
        "split the group",
        group, page.w, page.h, size_flag(&arrangement->rules));
}

static inlay_status fail_many_pages(const Placer *placer, const Arrangement *arrangement) {
    const LayoutRules *rules = &arrangement->rules;
    inlay_size page = layout_largest_page(rules);
    Buffer text = {0};
    buffer_printf(&text, "the %zu sprites need %zu pages of at most %dx%d, but ", placer->count,
                  arrangement->layout.page_count, page.w, page.h);
    if (placer->view->caps.single_page) {
        buffer_printf(&text, "%s holds only one page", placer->view->caps.single_page->info.name);
    } else {
        buffer_printf(&text, "--max-pages is %d", rules->max_pages);
    }
    size_t left_over = 0;
    for (size_t i = 0; i < placer->count; i++) {
        if (placement_of(arrangement, i).page >= rules->max_pages && ++left_over <= MOST_NAMED) {
            buffer_printf(&text, "%s\"%s\"", left_over == 1 ? ". There is no room for " : ", ",
                          placer->sprites[i].name.text);
        }
    }
    if (left_over > MOST_NAMED) {
        buffer_printf(&text, " and %zu more", left_over - MOST_NAMED);
    }
    log_add(placer->work->log, INLAY_ERROR, INLAY_BAD_INPUT, NOWHERE, "%s. %s %s%s, or pack fewer sprites",
            buffer_string(&text), raise_word(arrangement), size_flag(rules),
            placer->view->caps.single_page ? "" : " or --max-pages");
    buffer_free(&text);
    return INLAY_BAD_INPUT;
}

void warn_of_split_animations(const Placer *placer, const Arrangement *arrangement) {
    inlay_size page = layout_largest_page(&arrangement->rules);
    size_t count = 0;
    for (size_t i = 0; i < placer->group.views[0].animation_count; i++) {
        const inlay_animation *animation = &placer->group.views[0].animations[i];
        if (animation_is_split(arrangement, animation) && ++count <= MOST_LISTED) {
            log_warning(
                placer->work->log, NOWHERE,
                "animation \"%s\" is split over several pages: its %zu frames find no room together on "
                "one of %dx%d. %s %s; or if it is no animation, turn find-animations off, in a rule or for "
                "all",
                animation->name, animation->frame_count, page.w, page.h, raise_word(arrangement),
                size_flag(&arrangement->rules));
        }
    }
    if (count > MOST_LISTED) {
        log_warning(placer->work->log, NOWHERE, "%zu more animations are split over several pages",
                    count - MOST_LISTED);
    }
}

void warn_of_idle_layout_options(const Placer *placer) {
    const LayoutRules *rules = &placer->rules;
    if (placer->view->caps.rotation != INLAY_UPRIGHT && !layout_can_turn(rules)) {
        log_warning(
            placer->work->log, NOWHERE,
            "the rows and grid layouts do not rotate sprites. To allow that, use --layout dense or shelf");
    }
    if (rules->method == LAYOUT_DENSE && rules->row_width && rules->row_width != rules->size.w) {
        log_warning(placer->work->log, NOWHERE,
                    "the dense layout has no rows, so --row-width does nothing. Use --max-size WxH, or "
                    "another --layout");
    }
}

inlay_status explain_arrangement(const Placer *placer, const Arrangement *arrangement) {
    switch (arrangement->outcome) {
    case LAYOUT_DONE:
        return INLAY_OK;
    case LAYOUT_NO_SUCH_PAGE:
    case LAYOUT_PIECE_TOO_LARGE:
        return fail_large_sprites(placer, arrangement);
    case LAYOUT_GROUP_TOO_LARGE:
        return fail_large_group(placer, arrangement);
    case LAYOUT_TOO_MANY_PAGES:
        return fail_many_pages(placer, arrangement);
    case LAYOUT_CANCELLED:
        return INLAY_CANCELLED;
    default:
        return log_no_memory(placer->work->log);
    }
}

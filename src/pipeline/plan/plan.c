// Resolves options into a plan. Settings are rewritten only here and in format_limits.c.
#include "pipeline/plan/plan.h"

#include "base/path.h"
#include "base/text.h"
#include "codec/page_mark.h"

#include <stdio.h>

enum { MOST_GRID_STEP = 32 };

/* Layout rules */

inlay_status resolve_layout_rules(const inlay_options *options, const Settings *settings, LayoutRules *rules,
                                  inlay_log *log) {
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
    Buffer text = {log_allocator(log)};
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

/* Scales */

void write_scale_prefix(Buffer *out, int scale) {
    if (scale != SCALE_ONE) {
        buffer_text(out, "at scale ");
        buffer_number(out, scale_factor(scale));
        buffer_text(out, ", ");
    }
}

// NULL if memory runs out.
static const char *name_at_scale(Arena *arena, const char *name, int scale) {
    if (scale == SCALE_ONE) {
        return name;
    }
    Buffer text = {arena->allocator};
    buffer_printf(&text, "%s@", name);
    buffer_number(&text, scale_factor(scale));
    buffer_char(&text, 'x');
    return buffer_move_text(&text, arena);
}

static bool has_scale(const Plan *plan, int scale) {
    for (size_t i = 0; i < plan->view_count; i++) {
        if (plan->views[i].scale == scale) {
            return true;
        }
    }
    return false;
}

// `views` and `settings` are the plan's, as they are being filled in. False if memory runs out.
static bool add_scales(Plan *plan, View *views, Settings *settings, OutputPath output, Arena *arena) {
    TextList scales = plan->settings->scale;
    for (size_t i = 0; i < max_size(scales.count, 1); i++) {
        int scale = scales.count ? scale_parse(scales.items[i]) : SCALE_ONE;
        if (has_scale(plan, scale)) {
            continue;
        }
        size_t at = plan->view_count++;
        View *view = &views[at];
        settings[at] = *plan->settings;
        *view = (View){at, scale, PLANE_COLOR, view, view, &settings[at], plan->caps, .output = output};
        view->base_name = output.name;
        if (!(view->output.name = name_at_scale(arena, output.name, scale))) {
            return false;
        }
    }
    plan->scale_count = plan->view_count;
    // A scale that is made alone is an output of its own, so runs at other scales leave it be.
    bool is_alone = plan->scale_count == 1 && views[0].scale != SCALE_ONE;
    const char *owner = is_alone ? views[0].output.name : mark_owner(arena, output.name);
    for (size_t i = 0; i < plan->scale_count; i++) {
        views[i].owner = owner;
    }
    return owner != NULL;
}

/* A layout that the scales share */

static int common_divisor(int a, int b) {
    return b ? common_divisor(b, a % b) : max_int(a, 1);
}

// Words to follow "--share-layout", or NULL.
static const char *find_obstacle(const Plan *plan, int unit, int largest_scale) {
    const Settings *settings = plan->settings;
    int cell = texture_cell_side(&settings->texture) * (largest_scale / unit);
    if (plan->caps.numbers_tiles) {
        return "cannot go with a tileset, whose tiles have the same ids at every scale";
    }
    if (largest_scale / unit > MOST_GRID_STEP) {
        return "needs scales in simple ratios, such as 1,0.75,0.5";
    }
    for (size_t i = 0; i < plan->scale_count && settings->pot; i++) {
        int step = plan->views[i].scale / unit;
        if (step & (step - 1)) {
            return "can go with --pot only if the scales are doubles or halves of each other";
        }
    }
    bool divides = settings->size.w % cell == 0 && settings->size.h % cell == 0;
    return divides && min_int(settings->max_size.w, settings->max_size.h) >= cell
               ? NULL
               : "needs a --size or --max-size that gives whole pixels at every scale";
}

// The largest scale leads. Everything lies on a grid whose steps are whole pixels at every scale.
static inlay_status share_layout(Plan *plan, View *views, Settings *settings, inlay_log *log) {
    const View *largest = &views[0];
    int unit = views[0].scale;
    int least_scale = views[0].scale;
    for (size_t i = 1; i < plan->scale_count; i++) {
        unit = common_divisor(unit, views[i].scale);
        largest = views[i].scale > largest->scale ? &views[i] : largest;
        least_scale = min_int(least_scale, views[i].scale);
    }
    const char *obstacle = find_obstacle(plan, unit, largest->scale);
    if (obstacle) {
        return log_error(log, INLAY_USAGE, NOWHERE, "--share-layout %s; change that, or leave it out",
                         obstacle);
    }
    plan->least_grid_step = max_int(least_scale / unit, 1);
    for (size_t i = 0; i < plan->scale_count; i++) {
        Settings *own = &settings[i];
        int cell = texture_cell_side(&own->texture);
        views[i].leader = largest;
        own->texture.grid_step = views[i].scale / unit;
        own->padding = shared_spacing(plan, &views[i], own->padding);
        own->border = shared_spacing(plan, &views[i], divide_up(own->border, cell)) * cell;
        own->align *= own->texture.grid_step;
        own->keep_layout &= &views[i] == largest;
        own->repack &= &views[i] == largest;
    }
    return INLAY_OK;
}

/* Companions */

static inlay_status validate_suffixes(const Settings *settings, inlay_log *log) {
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        const char *suffix = plane_suffix(settings, plane);
        const char *fault =
            suffix && strpbrk(suffix, "/\\:") ? "cannot hold a slash or a colon; use one such as _n" : NULL;
        for (Plane other = PLANE_NORMAL; suffix && !fault && other < plane; other++) {
            if (plane_suffix(settings, other) && text_equal_any_case(suffix, plane_suffix(settings, other))) {
                fault = "is also that of another companion; give each its own";
            }
        }
        if (fault) {
            return log_error(log, INLAY_USAGE, NOWHERE, "--%s-suffix %s", plane_names[plane], fault);
        }
    }
    return INLAY_OK;
}

// A palette, a background or one bit of alpha would change what the pixels mean.
static void choose_companion_texture(TextureSettings *texture, Plane plane) {
    texture->kind =
        texture->kind == TEXTURE_PNG8 || texture->kind == TEXTURE_JPG ? TEXTURE_PNG : texture->kind;
    texture->pixel_format =
        texture->pixel_format == PIXEL_FORMAT_BC1 ? PIXEL_FORMAT_BC3 : texture->pixel_format;
    if (plane_is_data(plane)) {
        texture->quality = 0;
        texture->premultiply = false;
        // Filtering must not meet black, which is a steep slope; but a mask has numbers under alpha 0.
        texture->bleed = texture->bleeds_fully = plane == PLANE_NORMAL;
    }
}

// False if memory runs out.
static bool add_companions(Plan *plan, View *views, Settings *settings, Arena *arena) {
    for (const View *color = views; color < views + plan->scale_count; color++) {
        for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
            const char *suffix = plane_suffix(plan->settings, plane);
            if (!suffix) {
                continue;
            }
            size_t at = plan->view_count++;
            settings[at] = *color->settings;
            settings[at].keep_layout = settings[at].repack = false;
            choose_companion_texture(&settings[at].texture, plane);
            views[at] = *color;
            views[at].index = at;
            views[at].plane = plane;
            views[at].settings = &settings[at];
            views[at].caps.count = 0;
            if (!(views[at].output.name = arena_printf(arena, "%s%s", color->output.name, suffix))) {
                return false;
            }
        }
    }
    return true;
}

/* The plan */

static size_t most_views(const Settings *settings) {
    size_t planes = 1;
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        planes += plane_suffix(settings, plane) != NULL;
    }
    return planes * max_size(settings->scale.count, 1);
}

// Only the leader's must allow a page, since another view's page is a fraction of that whatever --size says.
// A view whose own allow none gets the leader's.
static inlay_status add_layout_rules(const Plan *plan, View *views, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (View *view = views; view < views + plan->scale_count && !status; view++) {
        const Settings *settings = view->settings;
        if (resolve_layout_rules(plan->options, settings, &view->rules, NULL) != INLAY_OK) {
            settings = view->leader->settings;
            status = resolve_layout_rules(plan->options, settings, &view->rules, log);
        }
        layout_use_cells(&view->rules, texture_cell_side(&settings->texture));
    }
    return status;
}

static inlay_status resolve_views(Plan *plan, OutputPath output, const Work *work) {
    if (plan->settings->scale.count > LIMIT_SCALES) {
        return log_error(work->log, INLAY_USAGE, NOWHERE,
                         "--scale lists %zu scales, but the limit is %d; split them among several runs",
                         plan->settings->scale.count, LIMIT_SCALES);
    }
    View *views = ARENA_ARRAY(work->arena, View, most_views(plan->settings));
    Settings *settings = ARENA_ARRAY(work->arena, Settings, most_views(plan->settings));
    plan->views = views;
    if (!views || !settings || !add_scales(plan, views, settings, output, work->arena)) {
        return log_no_memory(work->log);
    }
    bool shares = plan->settings->share_layout && plan->scale_count > 1;
    inlay_status status = shares ? share_layout(plan, views, settings, work->log) : INLAY_OK;
    status = status ? status : add_layout_rules(plan, views, work->log);
    return status || add_companions(plan, views, settings, work->arena) ? status : log_no_memory(work->log);
}

inlay_status resolve_plan(const inlay_options *given, bool keeps_going, const Host *host, const Work *work,
                          Plan *plan) {
    inlay_options *options = options_copy(given);
    *plan = (Plan){options, options ? &options->settings : NULL, .keeps_going = keeps_going};
    OutputPath output;
    if (!options || !output_path_split(work->arena, plan->settings->output, &output)) {
        return log_no_memory(work->log);
    }
    if (!utf8_is_valid(output.name)) {
        return log_error(work->log, INLAY_USAGE, NOWHERE,
                         "the output's name must be UTF-8, since data files hold it");
    }
    inlay_status status = apply_format_limits(options, host, work, &plan->caps);
    status = status ? status : resolve_layout_rules(options, plan->settings, &(LayoutRules){0}, work->log);
    status = status ? status : validate_suffixes(plan->settings, work->log);
    return status ? status : resolve_views(plan, output, work);
}

const char *view_file_path(const View *view, const char *stem, const char *extension, Arena *arena) {
    const char *name = stem ? arena_printf(arena, "%s%s", stem, extension) : NULL;
    return name ? path_join(arena, view->output.folder, name) : NULL;
}

void plan_free(Plan *plan) {
    inlay_options_destroy((inlay_options *)plan->options);
    *plan = (Plan){0};
}

const Settings *resolve_stated_settings(const View *view, InheritedSettings inherited, bool has_tile_cells,
                                        Arena *arena) {
    Settings *settings = arena_copy(arena, view->settings, sizeof *settings);
    if (!settings) {
        return NULL;
    }
    settings->art_scale = settings->art_scale > 0 ? settings->art_scale : inherited.art_scale;
    settings->texture.filter = settings->texture.filter ? settings->texture.filter : (int)inherited.filter;
    if (has_tile_cells) {
        settings->layout = LAYOUT_GRID;
        settings->dedupe = false;
    }
    return settings;
}

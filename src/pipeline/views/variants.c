#include "pipeline/views/variants.h"
#include "base/limits.h"
#include "model/settings.h"
#include "pipeline/output/mark.h"
#include "pipeline/place/shared_layout.h"
#include "pipeline/run/layout_rules.h"
#include "pipeline/views/companions.h"

#include <stdlib.h>

// NULL if memory runs out.
static const char *around_scale(Arena *arena, const char *before, int scale, const char *after) {
    Buffer text = {0};
    buffer_text(&text, before);
    buffer_number(&text, scale_factor(scale));
    buffer_text(&text, after);
    return buffer_move_text(&text, arena);
}

static bool name_variant(Run *run, int scale) {
    const char *suffix = scale == SCALE_ONE ? "" : around_scale(&run->arena, "@", scale, "x");
    run->atlas.scale = scale;
    run->atlas.name = run->output.name =
        suffix ? arena_printf(&run->arena, "%s%s", run->atlas.base_name, suffix) : NULL;
    return run->output.name != NULL;
}

// A build is kept from run to run, for the bands that it has compressed. NULL if memory runs out.
static inlay_build *add_variant(inlay_build *last) {
    Run *first = last->run.first;
    if (!last->next && !(last->next = inlay_build_create())) {
        return NULL;
    }
    Run *run = last->run.next = &last->next->run;
    *run = (Run){.worker_count = first->worker_count,
                 .options = options_copy(first->options),
                 .consumers = first->consumers,
                 .output = first->output,
                 .owner = first->owner,
                 .first = first,
                 .atlas = first->atlas};
    run->worker_arenas = ARENA_ARRAY(&run->arena, Arena, (size_t)run->worker_count);
    if (!run->options || !run->worker_arenas) {
        return NULL;
    }
    run->options->settings = *first->settings;
    run->atlas.settings = run->settings = &run->options->settings;
    return last->next;
}

static bool has_scale(const Run *run, int scale) {
    while (run && run->atlas.scale != scale) {
        run = run->next;
    }
    return run != NULL;
}

static inlay_status add_scales(inlay_build **last) {
    Run *first = &(*last)->run;
    TextList scales = first->settings->scale;
    if (!(first->owner = mark_owner(&first->arena, first->output.name))) {
        return log_no_memory(first->log);
    }
    if (scales.count > LIMIT_SCALES) {
        return log_error(first->log, INLAY_USAGE, NOWHERE,
                         "--scale lists %zu scales, but the limit is %d; split them among several runs",
                         scales.count, LIMIT_SCALES);
    }
    for (size_t i = 0; i < scales.count; i++) {
        int scale = scale_parse(scales.items[i]);
        if (i > 0 && has_scale(first, scale)) {
            continue;
        }
        if ((i > 0 && !(*last = add_variant(*last))) || !name_variant(&(*last)->run, scale)) {
            return log_no_memory(first->log);
        }
    }
    // A scale that is made alone is an output of its own, so runs at other scales leave it be.
    first->owner = first->next || first->atlas.scale == SCALE_ONE ? first->owner : first->output.name;
    return first->settings->share_layout && first->next ? plan_shared_layout(first) : INLAY_OK;
}

static inlay_status describe_plan(Run *first) {
    size_t count = 0;
    for (const Run *run = first; run; run = run->next) {
        count++;
    }
    Plan *plan = ARENA_ARRAY(&first->arena, Plan, 1);
    View *views = ARENA_ARRAY(&first->arena, View, count);
    if (!plan || !views) {
        return log_no_memory(first->log);
    }
    *plan = (Plan){first->options, first->settings, first->consumers, first->keeps_going, views};
    for (Run *run = first; run; run = run->next) {
        run->plan = plan;
        run->view = &views[plan->view_count++];
        plan->scale_count += run->plane == PLANE_COLOR;
    }
    for (const Run *run = first; run; run = run->next) {
        const Run *color = run->plane == PLANE_COLOR ? run : run->leader;
        size_t index = (size_t)(run->view - views);
        views[index] = (View){index,
                              run->atlas.scale,
                              run->plane,
                              color->view,
                              color->leader ? color->leader->view : color->view,
                              run->settings,
                              run->consumers,
                              .output = run->output,
                              run->atlas.base_name,
                              run->owner};
        layout_rules_from(run->options, &views[index].rules, NULL);
        layout_use_cells(&views[index].rules, texture_cell_side(&run->settings->texture));
    }
    return INLAY_OK;
}

inlay_status open_variants(inlay_build *build) {
    inlay_build *last = build;
    inlay_status status = check_companions(&build->run);
    status = status ? status : add_scales(&last);
    if (status != INLAY_OK) {
        return status;
    }
    for (Run *color = &build->run; color; color = next_scale(color)) {
        for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
            if (plane_suffix(color->settings, plane) &&
                !((last = add_variant(last)) && become_companion(&last->run, color, plane))) {
                return log_no_memory(build->run.log);
            }
        }
    }
    inlay_build_destroy(last->next);
    last->next = NULL;
    return describe_plan(&build->run);
}

static inlay_status step_variant(inlay_build *variant, VariantStep step) {
    Run *run = &variant->run;
    if (run == run->first && run->atlas.scale == SCALE_ONE) {
        return step(variant);
    }
    inlay_log *log = run->first->log;
    const char *prefix =
        run->atlas.scale == SCALE_ONE ? "" : around_scale(&run->arena, "at scale ", run->atlas.scale, ", ");
    inlay_log *own = prefix ? inlay_log_create() : NULL;
    if (!own) {
        return log_no_memory(log);
    }
    run->pool = run->first->pool;
    run->log = own;
    inlay_status status = step(variant);
    log_append_unseen(log, own, prefix);
    inlay_log_destroy(own);
    run->pool = run == run->first ? run->pool : NULL;
    run->log = run == run->first ? log : NULL;
    return status;
}

inlay_status step_variants(inlay_build *build, VariantStep step) {
    inlay_status status = INLAY_OK;
    for (; build && status == INLAY_OK; build = next_variant(build)) {
        status = step_variant(build, step);
    }
    return status;
}

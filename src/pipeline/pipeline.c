// The stages in order. Each takes all that it reads, then the work, then what it makes.
//
//   resolve(Options)              → Plan      plan/, called by the build
//   scan, load(Plan, Files)       → Art       load/
//   make_views(Plan, Art)         → Sprites   for each view
//   cut(Sprites, Lock)            → Pieces    for each group of views that share a layout
//   place(Plan, Pieces, Lock)     → Layout    likewise; it gives each view its Atlas
//   render(View, Atlas)           → Pages     for each view
//   encode, export(Atlas, Pages)  → Outputs   likewise; the batch commits them
#include "pipeline/pipeline.h"

#include "pipeline/option_audit.h"
#include "pipeline/place/place.h"
#include "pipeline/views.h"

static inlay_status enter(StageHook hook, inlay_stage stage) {
    return hook.enter(hook.context, stage) ? INLAY_OK : INLAY_CANCELLED;
}

// The options are audited first, since a mistyped one may be the cause.
static inlay_status fail_no_images(const Plan *plan, const Art *art, const Work *work, Usage *usage) {
    TextList inputs = plan->settings->input;
    inlay_status status = usage_finish(plan, art, work, usage);
    return status
               ? status
               : log_error(work->log, INLAY_BAD_INPUT, IN_FILE(inputs.count == 1 ? inputs.items[0] : NULL),
                           "no images were found. Check the input%s; `inlay formats` lists what can be read",
                           plan->settings->exclude.count ? " and what is excluded" : "");
}

// Gives no sprites only if the plan keeps going.
static inlay_status scan_and_load(const Plan *plan, const Inputs *inputs, StageHook hook, PictureStore *store,
                                  const Work *work, Usage *usage, ScanResult *scan, Art *art) {
    inlay_status status = enter(hook, INLAY_STAGE_SCAN);
    status = status ? status : usage_start(plan, work, usage);
    status = status ? status : scan_and_check_store(plan, inputs, store, work, usage, scan);
    status = status ? status : enter(hook, INLAY_STAGE_READ);
    status = status ? status : load_art(plan, scan, inputs, store, work, usage, art);
    return status || art->sprites.count || plan->keeps_going ? status
                                                             : fail_no_images(plan, art, work, usage);
}

static inlay_status finish_art(const Plan *plan, const Work *work, Usage *usage, Art *art) {
    inlay_status status = load_checks_sizes(plan)
                              ? INLAY_OK
                              : drop_large_sprites(plan, art->largest_scale, &art->sprites, work);
    status = status ? status : add_animations(plan, art->file_animations, work, usage, &art->sprites);
    status = status ? status : usage_finish(plan, art, work, usage);
    status = status ? status : add_logic(plan, work, &art->sprites);
    return status ? status : drop_missized_extras(plan, work, art);
}

static bool needs_own_log(const View *view) {
    return view->index > 0 || view->scale != SCALE_ONE;
}

// Work on one view. Its messages will name the view's scale, and none will be given twice.
static Work view_work_begin(const View *view, const Work *work) {
    Work own = *work;
    own.log = needs_own_log(view) ? log_create(work->arena->allocator) : work->log;
    return own;
}

// Moves the messages of `own` to `work`. Gives `status`, unless memory ran out.
static inlay_status view_work_end(const View *view, const Work *work, Work *own, inlay_status status) {
    if (!needs_own_log(view)) {
        return status;
    }
    Buffer prefix = {work->arena->allocator};
    write_scale_prefix(&prefix, view->scale);
    const char *text = buffer_move_text(&prefix, work->arena);
    if (text && own->log) {
        log_append_unseen(work->log, own->log, text);
    } else {
        status = log_no_memory(work->log);
    }
    inlay_log_destroy(own->log);
    return status;
}

// For all the views that take the layout of `leader`.
static inlay_status lay_out(const Plan *plan, const View *leader, const Sprites *views, const Files *fs,
                            const Work *work, ViewResult *results) {
    Sprites members[MOST_VIEWS] = {views[leader->index]};
    SpriteGroup group = {members, 1};
    for (size_t i = 0; i < plan->view_count; i++) {
        if (plan->views[i].leader == leader && i != leader->index) {
            members[group.count++] = views[i];
        }
    }
    Work own = view_work_begin(leader, work);
    Lock lock;
    Pieces pieces;
    Layout layout;
    inlay_status status = load_lock(leader, fs, &own, &lock);
    status = status ? status : cut(group, lock, &own, &pieces);
    status = status ? status : place(plan, group, &pieces, lock, fs, &own, &layout);
    for (size_t i = 0; i < group.count && !status; i++) {
        status = make_atlas(group, i, &layout, &own, &results[group.views[i].view->index]);
    }
    return view_work_end(leader, work, &own, status);
}

static inlay_status render_and_encode(const Host *host, BandStore *store, const Work *work,
                                      ViewResult *result) {
    const View *view = result->view;
    const Atlas *atlas = &result->atlas;
    Work own = view_work_begin(view, work);
    inlay_status status = render_pages(view, atlas, result->tiles, &own, &result->pages);
    status =
        status ? status
               : make_outputs(view, atlas, result->pages, result->lock, host, store, &own, &result->outputs);
    if (status == INLAY_OK) {
        const Outputs *outputs = &result->outputs;
        result->atlas.pages = outputs->pages; // their names may have gained hashes
        result->summary.output_count = outputs->count;
        result->summary.reused_bands = outputs->reused_bands;
        for (size_t i = 0; i < outputs->count; i++) {
            result->summary.output_bytes += outputs->items[i].info.size;
        }
    }
    return view_work_end(view, work, &own, status);
}

inlay_status pack_atlas(const Plan *plan, const Inputs *inputs, StageHook hook, inlay_stage last,
                        Stores *stores, const Work *work, PackResult *result) {
    Usage *usage = &result->usage;
    Art art = {0};
    inlay_status status = result_start(plan, work, result);
    status = status ? status
                    : scan_and_load(plan, inputs, hook, &stores->pictures, work, usage, &result->scan, &art);
    if (status || art.sprites.count == 0) {
        return status;
    }

    Sprites *sprites = NULL;
    status = enter(hook, INLAY_STAGE_LAYOUT);
    status = status ? status : finish_art(plan, work, usage, &art);
    status = status ? status : make_views(plan, &art, work, &sprites);
    for (const View *view = plan->views; view < plan->views + plan->view_count && !status; view++) {
        if (view->leader == view) {
            status = lay_out(plan, view, sprites, inputs->host->files, work, result->views);
        }
    }
    status = status ? status : result_finish_layout(&art, work, result);
    if (status || last == INLAY_STAGE_LAYOUT) {
        return status;
    }

    // Companions go first, since data files name their pages, and a page's name may hold its hash.
    status = enter(hook, INLAY_STAGE_ENCODE);
    for (size_t i = 0; i < plan->view_count && !status; i++) {
        size_t view = (plan->scale_count + i) % plan->view_count;
        status = render_and_encode(inputs->host, &stores->bands[view], work, &result->views[view]);
    }
    return status;
}

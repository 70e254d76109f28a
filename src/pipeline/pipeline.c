//   resolve(Options)              → Plan      plan.h, called by the build
//   scan, load(Plan, Files)       → Art       load/
//   make_views(Plan, Art)         → Sprites   for each view
//   cut(Sprites, Lock)            → Pieces    for each group of views that share a layout
//   place(Plan, Pieces, Lock)     → Layout    likewise; it gives each view its Atlas
//   render(View, Atlas)           → Pages     for each view
//   encode, export(Atlas, Pages)  → Outputs   likewise; the batch commits them
#include "pipeline/pipeline.h"
#include "pipeline/load/logic.h"
#include "pipeline/option_audit.h"
#include "pipeline/place/atlas.h"
#include "pipeline/place/explain.h"
#include "pipeline/place/keep_layout.h"
#include "pipeline/views.h"

static inlay_status enter(StageHook hook, inlay_stage stage) {
    return hook.enter(hook.context, stage) ? INLAY_OK : INLAY_CANCELLED;
}

static inlay_status scan_and_load(const Plan *plan, const Inputs *inputs, StageHook hook, PictureStore *store,
                                  const Work *work, Usage *usage, Art *art) {
    ScanResult scan = {0};
    inlay_status status = enter(hook, INLAY_STAGE_SCAN);
    status = status ? status : scan_and_check_store(plan, inputs, store, work, usage, &scan);
    status = status ? status : enter(hook, INLAY_STAGE_READ);
    status = status ? status : load_art(plan, &scan, inputs, store, work, usage, art);
    scan_free(&scan);
    return status;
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

static inlay_status finish_art(const Plan *plan, const Work *work, Usage *usage, Art *art) {
    inlay_status status = load_checks_sizes(plan)
                              ? INLAY_OK
                              : drop_large_sprites(plan, art->largest_scale, &art->sprites, work);
    status = status ? status : add_animations(plan, art->file_animations, work, usage, &art->sprites);
    status = status ? status : usage_finish(plan, art, work, usage);
    return status ? status : add_logic(plan, work, &art->sprites);
}

static inlay_status lay_out(const Plan *plan, SpriteGroup group, const Files *files, const Work *work,
                            ViewResult *results) {
    Lock lock;
    Pieces pieces;
    Layout layout;
    inlay_status status =
        group.count ? load_lock(group.views[0].view, files, work, &lock) : log_no_memory(work->log);
    status = status ? status : cut(group, lock, work, &pieces);
    status = status ? status : place(plan, group, &pieces, lock, files, work, &layout);
    for (size_t i = 0; i < group.count && !status; i++) {
        status = make_atlas(group, i, &layout, work, &results[group.views[i].view->index]);
    }
    return status;
}

static inlay_status encode(const Host *host, BandStore *store, const Work *work, ViewResult *own) {
    inlay_status status = render_pages(own->view, &own->atlas, own->tiles, work, &own->pages);
    status = status ? status
                    : make_outputs(own->view, &own->atlas, own->pages, own->lock, host, store, work,
                                   &own->outputs);
    if (status == INLAY_OK) {
        view_result_add_outputs(own);
    }
    return status;
}

inlay_status pack_atlas(const Plan *plan, const Inputs *inputs, StageHook hook, inlay_stage last,
                        Stores *stores, const Work *work, PackResult *result) {
    Art art = {0};
    inlay_status status = result_start(plan, work, result);
    status = status ? status : usage_start(plan, work, &result->usage);
    status =
        status ? status : scan_and_load(plan, inputs, hook, &stores->pictures, work, &result->usage, &art);
    if (status || art.sprites.count == 0) {
        return status || plan->keeps_going ? status : fail_no_images(plan, &art, work, &result->usage);
    }

    Sprites *sprites = NULL;
    status = enter(hook, INLAY_STAGE_LAYOUT);
    status = status ? status : finish_art(plan, work, &result->usage, &art);
    status = status ? status : make_views(plan, &art, work, &sprites);
    for (const View *view = plan->views; view < plan->views + plan->view_count && !status; view++) {
        if (view->leader == view) {
            Work own = view_work_begin(view, work);
            status = lay_out(plan, views_led_by(plan, sprites, view, work->arena), inputs->host->files, &own,
                             result->views);
            status = view_work_end(view, work, &own, status);
        }
    }
    status = status ? status : result_finish_layout(&art, work, result);
    if (status || last == INLAY_STAGE_LAYOUT) {
        return status;
    }

    // Companions go first, since data files name their pages, and a page's name may hold its hash.
    status = enter(hook, INLAY_STAGE_ENCODE);
    for (size_t i = 0; i < plan->view_count && !status; i++) {
        const View *view = &plan->views[(plan->scale_count + i) % plan->view_count];
        Work own = view_work_begin(view, work);
        status = encode(inputs->host, &stores->bands[view->index], &own, &result->views[view->index]);
        status = view_work_end(view, work, &own, status);
    }
    return status;
}

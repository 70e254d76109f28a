#include "pipeline/pipeline.h"
#include "base/text.h"
#include "host/cache.h"
#include "host/system.h"
#include "pipeline/cut/shape.h"
#include "pipeline/judge_options.h"
#include "pipeline/load/logic.h"
#include "pipeline/load/mip_boxes.h"
#include "pipeline/load/read.h"
#include "pipeline/load/sharing.h"
#include "pipeline/output/outputs.h"
#include "pipeline/place/arrange.h"
#include "pipeline/place/shared_layout.h"
#include "pipeline/place/tileset.h"
#include "pipeline/plan/obey.h"
#include "pipeline/run/layout_rules.h"
#include "pipeline/run/twins.h"
#include "pipeline/views/companions.h"
#include "pipeline/views/supplies.h"
#include "pipeline/views/variants.h"
#include "project/animations.h"
#include "project/naming.h"
#include "project/scan.h"
#include "project/sprite_options.h"

const char *inlay_version(void) {
    return INLAY_VERSION;
}

bool build_tell_progress(void *context, size_t done, size_t total) {
    inlay_build *build = context;
    // A search has many batches.
    bool is_measured = build->stage != INLAY_STAGE_SCAN && build->stage != INLAY_STAGE_LAYOUT;
    return !build->progress || build->progress(build->progress_user, build->stage, is_measured ? done : 0,
                                               is_measured ? total : 0);
}

bool build_enter_stage(inlay_build *build, inlay_stage stage) {
    build->stage = stage;
    return build_tell_progress(build, 0, 0);
}

// While watching, the build's own stores serve better than the cache, which could not fill them.
static void start_trace(inlay_build *build, inlay_stage last) {
    Run *run = &build->run;
    if (build->uses_cache && last == INLAY_STAGE_ENCODE && !run->settings->watch && !run->settings->report &&
        !build->keeps_going && build->additions.count == 0) {
        cache_open(run);
    }
    if (run->cache.folder || run->settings->depfile || run->settings->watch) {
        recorder_start(&build->trace, AMBIENT_FILES, run->cache.folder != NULL, system_time_ns());
        build->trace.is_uncacheable = build->pictures.count > 0; // what is reused from memory is not read
        file_trace_enter(&build->trace);
    }
}

static inlay_status recall(inlay_build *build) {
    FileRecorder *trace = file_trace_enter(NULL);
    inlay_status status = build->run.cache.folder ? cache_recall(&build->run, build->caches) : INLAY_OK;
    file_trace_enter(trace);
    return status;
}

static inlay_status end_trace(inlay_build *build, inlay_status status) {
    Run *run = &build->run;
    if (!file_trace_current() || run->cache.is_recalled) {
        return status;
    }
    if (!recorder_gather(&build->trace)) {
        return status ? status : log_no_memory(run->log);
    }
    run->facts = build->trace.dependencies;
    if (status == INLAY_OK && run->cache.folder && !build->trace.is_uncacheable) {
        cache_note_run(run);
    }
    return status;
}

static inlay_status prepare(inlay_build *build, const inlay_options *options, inlay_stage last, int jobs) {
    Run *run = &build->run;
    run->options = options_copy(options);
    run->pool = pool_create(&system_workers, jobs);
    if (!run->options || !run->pool) {
        return log_no_memory(run->log);
    }
    pool_watch(run->pool, build_tell_progress, build);
    run->settings = &run->options->settings;
    run->worker_count = pool_worker_count(run->pool);
    run->worker_arenas = ARENA_ARRAY(&run->arena, Arena, (size_t)run->worker_count);
    run->patterns_used = ARENA_ARRAY(&run->arena, bool, run_pattern_count(run));
    run->exclusions_used = ARENA_ARRAY(&run->arena, atomic_bool, run->settings->exclude.count);
    run->replacements_used = ARENA_ARRAY(&run->arena, bool, run->settings->replace.count);
    if (!run->worker_arenas || !run->patterns_used || !run->exclusions_used || !run->replacements_used ||
        !output_path_split(&run->arena, run->settings->output, &run->output)) {
        return log_no_memory(run->log);
    }
    if (!utf8_is_valid(run->output.name)) {
        return log_error(run->log, INLAY_USAGE, NOWHERE,
                         "the output's name must be UTF-8, since data files hold it");
    }
    run->atlas = (Atlas){run->output.name, run->output.name, SCALE_ONE, run->settings};
    run->owner = run->output.name;
    run->first = run;
    start_trace(build, last);
    LayoutRules rules; // checked now, so that a slip in the options costs no reading
    inlay_status status = obey_formats(run);
    status = status ? status : obey_texture(run);
    status = status ? status : check_shape(run);
    status = status ? status : layout_rules_from(run->options, &rules, run->log);
    return status ? status : open_variants(build);
}

static inlay_status find_sources(inlay_build *build, Pool *pool) {
    Run *run = &build->run;
    if (run->settings->input.count == 0 && build->additions.count == 0 && !build->keeps_going) {
        const RuleBook *book = run->options->book;
        return log_error(run->log, INLAY_USAGE, IN_FILE(book ? book->document.path : NULL),
                         "there is nothing to pack; set \"input\" to a folder of images");
    }
    inlay_status status = unless_tolerated(
        run, scan_inputs(run->settings, pool, &run->arena, &run->sources, run->exclusions_used, run->log));
    status = status ? status : gather_atlas_inputs(run);
    status = status ? status : prefer_exports(run);
    status = status ? status : set_supplies_aside(run);
    status = status ? status : additions_list(&build->additions, run);
    status = status ? status
                    : unless_tolerated(run, name_sources(run->settings, &run->arena, &run->sources,
                                                         run->replacements_used, run->log));
    return status ? status
                  : assign_sprite_options(run->options, &run->arena, &run->sources, NULL, run->patterns_used,
                                          run->log);
}

typedef struct Scanning {
    inlay_build *build;
    inlay_status status;
} Scanning;

static void scan_part(void *context, size_t index, int worker) {
    (void)worker;
    Scanning *scanning = context;
    if (index == 0) {
        scanning->status = find_sources(scanning->build, NULL);
    } else {
        picture_store_check(&scanning->build->pictures, index - 1);
    }
}

// With pictures from the last run, one worker finds the sources while the others check those.
static inlay_status scan_stage(inlay_build *build) {
    if (build->pictures.count == 0) {
        return find_sources(build, build->run.pool);
    }
    Scanning scanning = {build};
    inlay_status status = run_on_pool(&build->run, 1 + build->pictures.count, scan_part, &scanning);
    return status ? status : scanning.status;
}

// Being too large is a fault of the layout. But a preview goes on without such sprites, and vector art is
// drawn at each scale while reading.
static bool checks_sizes_early(const Run *run) {
    return run->keeps_going || run->settings->scale.count;
}

static inlay_status read_stage(inlay_build *build) {
    Run *run = &build->run;
    inlay_status status = read_sprites(run, &build->pictures);
    status = status || !checks_sizes_early(run) ? status : drop_large_sprites(run);
    status = status ? status : gather_file_animations(run);
    if (status == INLAY_OK && run->sprites.count == 0 && !build->keeps_going) {
        TextList inputs = run->settings->input;
        status = judge_options(run);
        return status ? status
                      : log_error(
                            run->log, INLAY_BAD_INPUT, IN_FILE(inputs.count == 1 ? inputs.items[0] : NULL),
                            "no images were found. Check the input%s; `inlay formats` lists what can be read",
                            run->settings->exclude.count ? " and what is excluded" : "");
    }
    return status ? status : read_supplies(build);
}

static inlay_status settle_boxes(inlay_build *variant) {
    return share_trim_boxes(&variant->run);
}

static inlay_status align_boxes(inlay_build *variant) {
    return align_boxes_to_mips(&variant->run);
}

static inlay_status lay_out(Run *run) {
    inlay_status status = number_tiles(run);
    status = status || !run->settings->dedupe || run->leader ? status : merge_pictures(run);
    status = status ? status : order_for_formats(run);
    return status ? status : arrange_sprites(run);
}

static inlay_status lay_out_leader(inlay_build *variant) {
    return variant->run.leader ? INLAY_OK : lay_out(&variant->run);
}

static inlay_status lay_out_follower(inlay_build *variant) {
    return variant->run.leader ? lay_out(&variant->run) : INLAY_OK;
}

static inlay_status animate(Run *run) {
    FileAnimations own = run->file_animations;
    bool *is_settled = ARENA_ARRAY(&run->arena, bool, run->sprites.count);
    if (!is_settled) {
        return log_no_memory(run->log);
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        is_settled[i] = (own.is_settled && own.is_settled[i]) ||
                        !sprite_settings(&run->sprites.items[i])->find_animations;
    }
    own.is_settled = is_settled;
    return settle_animations(run->options, NAME_LIST(run->sprites.items, run->sprites.count), own,
                             &run->arena, &run->atlas, run->patterns_used, run->log);
}

static inlay_status layout_stage(inlay_build *build) {
    Run *run = &build->run;
    inlay_status status = checks_sizes_early(run) ? INLAY_OK : drop_large_sprites(run);
    status = status ? status : animate(run);
    warn_of_lost_animations(run);
    status = status ? status : judge_options(run);
    status = status ? status : settle_logic(run);
    status = status ? status : scale_variants(build);
    status = status ? status : step_variants(build, settle_boxes);
    status = status ? status : share_boxes(run);
    status = status ? status : step_variants(build, align_boxes);
    status = status ? status : make_companions(run);
    status = status ? status : step_variants(build, lay_out_leader);
    return status ? status : step_variants(build, lay_out_follower);
}

static inlay_status encode(inlay_build *build) {
    inlay_status status = finish_tiles(&build->run);
    return status ? status : make_outputs(&build->run, &build->bands);
}

static inlay_status encode_companion(inlay_build *variant) {
    return variant->run.plane == PLANE_COLOR ? INLAY_OK : encode(variant);
}

static inlay_status encode_color(inlay_build *variant) {
    return variant->run.plane == PLANE_COLOR ? encode(variant) : INLAY_OK;
}

// Data files name the companions' pages, and a name may hold a hash of its page.
static inlay_status encode_stage(inlay_build *build) {
    inlay_status status = step_variants(build, encode_companion);
    return status ? status : step_variants(build, encode_color);
}

inlay_status build_run_stages(inlay_build *build, const inlay_options *options, inlay_stage last, int jobs,
                              inlay_log *log) {
    static inlay_status (*const stages[])(inlay_build *) = {scan_stage, read_stage, layout_stage,
                                                            encode_stage};
    double started = system_seconds();
    Run *run = &build->run;
    build_forget_run(build);
    run->log = log;
    run->keeps_going = build->keeps_going;
    recorder_free(&build->trace);
    FileRecorder *callers_trace = file_trace_enter(NULL);
    inlay_status status = prepare(build, options, last, jobs);
    build->stage = INLAY_STAGE_SCAN;
    status = status ? status : recall(build);
    if (run->cache.is_recalled) {
        memset(build->seconds, 0, sizeof build->seconds);
        build->seconds[INLAY_STAGE_SCAN] = system_seconds() - started;
    }
    for (inlay_stage stage = INLAY_STAGE_SCAN; stage <= last && !status && !run->cache.is_recalled; stage++) {
        status = build_enter_stage(build, stage) ? stages[stage](build) : INLAY_CANCELLED;
        double now = system_seconds();
        build->seconds[stage] = now - started;
        started = now;
        last = stage == INLAY_STAGE_READ && run->sprites.count == 0 ? stage : last;
    }
    status = end_trace(build, status);
    file_trace_enter(callers_trace);
    pool_destroy(run->pool);
    run->pool = NULL;
    run->log = NULL;
    return status == INLAY_CANCELLED ? log_error(log, INLAY_CANCELLED, NOWHERE, "cancelled") : status;
}

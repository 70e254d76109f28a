#include "pipeline/pipeline.h"
#include "base/text.h"
#include "pipeline/cut/shape.h"
#include "pipeline/judge_options.h"
#include "pipeline/load/logic.h"
#include "pipeline/load/mip_boxes.h"
#include "pipeline/load/read.h"
#include "pipeline/load/sharing.h"
#include "pipeline/output/outputs.h"
#include "pipeline/place/arrange.h"
#include "pipeline/place/keep_layout.h"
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

inlay_status build_resolve(inlay_build *build, const inlay_options *options, const Files *fs,
                           const Work *work) {
    (void)fs;
    Run *run = &build->run;
    run->options = options_copy(options);
    run->pool = work->pool;
    run->log = work->log;
    run->keeps_going = build->keeps_going;
    if (!run->options || !run->pool) {
        return log_no_memory(run->log);
    }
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
    LayoutRules rules; // checked now, so that a slip in the options costs no reading
    inlay_status status = obey_formats(run);
    status = status ? status : obey_texture(run);
    status = status ? status : check_shape(run);
    status = status ? status : layout_rules_from(run->options, &rules, run->log);
    status = status ? status : open_variants(build);
    build->result.plan = run->plan;
    return status;
}

static inlay_status find_sources(inlay_build *build, Pool *pool) {
    Run *run = &build->run;
    if (run->settings->input.count == 0 && build->additions.count == 0 && !build->keeps_going) {
        const SharedProject *book = run->options->book;
        return log_error(run->log, INLAY_USAGE, IN_FILE(book ? book->document.path : NULL),
                         "there is nothing to pack; set \"input\" to a folder of images");
    }
    inlay_status status = unless_tolerated(run, scan_inputs(run->settings, AMBIENT_FILES, pool, &run->arena,
                                                            &run->sources, run->exclusions_used, run->log));
    status = status ? status : gather_atlas_inputs(run);
    status = status ? status : prefer_exports(run);
    status = status ? status : set_supplies_aside(run);
    status = status ? status : additions_list(&build->additions, run);
    status = status ? status
                    : unless_tolerated(run, name_sources(run->settings, AMBIENT_FILES, &run->arena,
                                                         &run->sources, run->replacements_used, run->log));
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
    return resolve_animations(run->options, NAME_LIST(run->sprites.items, run->sprites.count), own,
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
    Run *run = &build->run;
    Work work = run_work(run);
    Buffer text = {0};
    if (keeps_layout(run)) {
        write_lock(run, &text);
    }
    Bytes lock = buffer_move_to(&text, &run->arena);
    inlay_status status = lock.data
                              ? render_pages(run->view, &run->atlas, run->page_tiles, &work, &run->pages)
                              : log_no_memory(run->log);
    status = status ? status
                    : make_outputs(run->view, &run->atlas, run->pages, lock, run->first->host, &build->bands,
                                   &work, &run->outputs);
    run->atlas.pages = status ? run->atlas.pages : run->outputs.pages;
    return status;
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

static void add_source(SourceFiles *sources, SourceFile file) {
    if (sources->items) {
        sources->items[sources->count] = file;
    }
    sources->count++;
}

static void list_sources(const Run *first, SourceFiles *sources) {
    for (size_t i = 0; i < first->sprites.count; i++) {
        const Sprite *sprite = &first->sprites.items[i];
        add_source(sources, (SourceFile){sprite->file, sprite->source->path, sprite->name.text});
        for (const Supply *supply = first->supplies; supply; supply = supply->next) {
            const Sprite *extra = supply->for_sprite[i];
            if (extra) {
                add_source(sources, (SourceFile){extra->file, extra->source->path, sprite->name.text});
            }
        }
    }
    for (size_t i = 0; i < first->sources.count; i++) {
        const Source *whole = &first->sources.items[i];
        for (size_t j = 0; whole->parts && j < whole->parts->file_count; j++) {
            add_source(sources, (SourceFile){whole->parts->files[j].info.id, whole->parts->files[j].path,
                                             .whole = whole->path});
        }
    }
}

static inlay_status gather_result(Run *first, Arena *arena, PackResult *result) {
    SourceFiles counted = {0};
    list_sources(first, &counted);
    const Atlas *atlas = &first->atlas;
    ViewResult *views = ARENA_ARRAY(arena, ViewResult, first->plan->view_count);
    bool *has_normal_map = ARENA_ARRAY(arena, bool, first->sprites.count);
    const char **names = ARENA_ARRAY(arena, const char *, atlas->frame_count + atlas->animation_count);
    if (!views || !has_normal_map || !names ||
        !(result->sources.items = ARENA_ARRAY(arena, SourceFile, counted.count))) {
        return log_no_memory(first->log);
    }
    list_sources(first, &result->sources);
    for (size_t i = 0; plane_suffix(first->settings, PLANE_NORMAL) && i < first->sprites.count; i++) {
        has_normal_map[i] = best_drawing(first, i, PLANE_NORMAL, atlas->scale).sprite != NULL;
    }
    result->has_normal_map = has_normal_map;
    result->usage = (Usage){first->patterns_used, .options = first->option_use};
    if (memchr(first->patterns_used, false, run_pattern_count(first))) {
        result->usage.sprite_names = (TextList){names, atlas->frame_count};
        result->usage.animation_names = (TextList){names + atlas->frame_count, atlas->animation_count};
        for (size_t i = 0; i < atlas->frame_count + atlas->animation_count; i++) {
            names[i] = i < atlas->frame_count ? atlas->frames[i].name
                                              : atlas->animations[i - atlas->frame_count].name;
        }
    }
    result->views = views;
    for (Run *run = first; run; run = run->next) {
        size_t *originals = ARENA_ARRAY(arena, size_t, run->sprites.count);
        if (!originals) {
            return log_no_memory(first->log);
        }
        for (size_t i = 0; i < run->sprites.count; i++) {
            originals[i] = run->sprites.items[i].picture;
        }
        ViewResult *own = &views[result->view_count++];
        *own = (ViewResult){run->view,       run_sprites(run), originals,    run->atlas,
                            run->page_tiles, run->pages,       run->outputs, run->summary};
        run->outputs = (Outputs){0};
        if (own->outputs.count) {
            view_result_add_outputs(own);
        }
    }
    return INLAY_OK;
}

inlay_status build_pack(inlay_build *build, const Files *fs, StageHook hook, inlay_stage last,
                        const Work *work) {
    static inlay_status (*const stages[])(inlay_build *) = {scan_stage, read_stage, layout_stage,
                                                            encode_stage};
    Run *run = &build->run;
    Host host = *build->host;
    host.files = fs;
    run->host = &host;
    inlay_status status = INLAY_OK;
    for (inlay_stage stage = INLAY_STAGE_SCAN; stage <= last && !status; stage++) {
        status = !hook.enter || hook.enter(hook.context, stage) ? stages[stage](build) : INLAY_CANCELLED;
        last = stage == INLAY_STAGE_READ && run->sprites.count == 0 ? stage : last;
    }
    run->host = NULL;
    return status ? status : gather_result(run, work->arena, &build->result);
}

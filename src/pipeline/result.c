#include "pipeline/result.h"

#include "pipeline/load/load.h"

inlay_status result_start(const Plan *plan, const Work *work, PackResult *result) {
    if (!(result->views = ARENA_ARRAY(work->arena, ViewResult, plan->view_count))) {
        return log_no_memory(work->log);
    }
    result->plan = plan;
    result->view_count = plan->view_count;
    for (const View *view = plan->views; view < plan->views + plan->view_count; view++) {
        result->views[view->index] =
            (ViewResult){view, .atlas = {view->output.name, view->base_name, view->scale, view->settings}};
    }
    return INLAY_OK;
}

// Until the list is allocated, it only counts.
static void add_source(SourceFiles *sources, SourceFile file) {
    if (sources->items) {
        sources->items[sources->count] = file;
    }
    sources->count++;
}

static void list_sources(const Art *art, SourceFiles *sources) {
    for (size_t i = 0; i < art->sprites.count; i++) {
        const Sprite *sprite = &art->sprites.items[i];
        add_source(sources, (SourceFile){sprite->file, sprite->source->path, sprite->name.text});
        for (size_t j = 0; j < art->extra_count; j++) {
            const Sprite *extra = art->extras[j].for_sprite[i];
            if (extra) {
                add_source(sources, (SourceFile){extra->file, extra->source->path, sprite->name.text});
            }
        }
    }
    for (const Source *whole = art->files.items; whole < art->files.items + art->files.count; whole++) {
        for (size_t i = 0; whole->parts && i < whole->parts->file_count; i++) {
            const PartFile *file = &whole->parts->files[i];
            add_source(sources, (SourceFile){file->info.id, file->path, .whole = whole->path});
        }
    }
}

// NULL if memory runs out.
static const bool *find_normal_maps(const Art *art, Arena *arena) {
    bool *has_map = ARENA_ARRAY(arena, bool, art->sprites.count);
    for (const ExtraImages *extra = art->extras; has_map && extra < art->extras + art->extra_count; extra++) {
        for (size_t i = 0; extra->plane == PLANE_NORMAL && i < art->sprites.count; i++) {
            has_map[i] |= extra->for_sprite[i] != NULL;
        }
    }
    return has_map;
}

inlay_status result_finish_layout(const Art *art, const Work *work, PackResult *result) {
    for (ViewResult *own = result->views; own < result->views + result->view_count; own++) {
        const View *view = own->view;
        own->atlas.settings =
            resolve_stated_settings(view, art->inherited, own->atlas.tiles.has_cells, work->arena);
        if (!own->atlas.settings) {
            return log_no_memory(work->log);
        }
        if (view->color != view) {
            result->views[view->color->index].atlas.companions[view->plane] = &own->atlas;
        }
    }
    result->views->summary.reused_sources = art->reused_count;
    SourceFiles counted = {0};
    list_sources(art, &counted);
    result->sources = (SourceFiles){ARENA_ARRAY(work->arena, SourceFile, counted.count)};
    list_sources(art, &result->sources);
    result->has_normal_map = find_normal_maps(art, work->arena);
    return result->sources.items && result->has_normal_map ? INLAY_OK : log_no_memory(work->log);
}

void view_result_add_outputs(ViewResult *result) {
    result->atlas.pages = result->outputs.pages;
    result->summary.output_count = result->outputs.count;
    result->summary.reused_bands = result->outputs.reused_bands;
    for (size_t i = 0; i < result->outputs.count; i++) {
        result->summary.output_bytes += result->outputs.items[i].info.size;
    }
}

void result_free(PackResult *result) {
    for (size_t i = 0; i < result->view_count; i++) {
        outputs_free(&result->views[i].outputs);
    }
    scan_free(&result->scan);
    scratch_free(&result->cache_file);
    *result = (PackResult){0};
}

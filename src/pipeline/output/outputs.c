#include "pipeline/output/outputs.h"

#include "base/hash.h"
#include "base/path.h"
#include "codec/page_mark.h"
#include "pipeline/plan/sidecar.h"
#include "project/lock.h"

#include <assert.h>

Output output_from_text(OutputKind kind, const char *path, Buffer *text, Arena *arena) {
    Bytes content = buffer_move_to(text, arena);
    return (Output){
        {path, content.size}, content.data ? arena_copy(arena, &content, sizeof content) : NULL, 1, kind};
}

void output_copy(const Output *output, uint8_t *bytes) {
    for (size_t i = 0; i < output->part_count; bytes += output->parts[i++].size) {
        if (output->parts[i].size) {
            memcpy(bytes, output->parts[i].data, output->parts[i].size);
        }
    }
}

void outputs_free(Outputs *outputs) {
    for (size_t i = 0; i < outputs->export_count; i++) {
        export_free(&outputs->exports[i]);
    }
    *outputs = (Outputs){0};
}

static bool find_sidecars(const View *view, const Files *fs, Arena *arena, Export *export) {
    for (Plane plane = PLANE_COLOR; plane < PLANE_COUNT; plane++) {
        const Atlas *atlas = atlas_of_plane(export->atlas, plane);
        if (!atlas) {
            continue;
        }
        View own = *view; // a companion's pages differ in their names and their texture
        own.output.name = atlas->name;
        own.settings = atlas->settings;
        const char **paths = export->sidecars[plane] = ARENA_ARRAY(arena, const char *, atlas->page_count);
        for (size_t i = 0; i < atlas->page_count; i++) {
            if (!paths || !(paths[i] = earlier_sidecar(fs, &own, export->format, i, arena))) {
                return false;
            }
        }
    }
    return true;
}

static bool start_exports(const View *view, const Atlas *atlas, const Host *host, Arena *arena,
                          Outputs *outputs) {
    bool done = (outputs->exports = ARENA_ARRAY(arena, Export, view->caps.count)) != NULL;
    for (size_t i = 0; done && i < view->caps.count; i++) {
        Export *export = &outputs->exports[outputs->export_count++];
        *export = (Export){.atlas = atlas,
                           .format = view->caps.formats[i],
                           .folder = view->output.folder,
                           .owner = view->owner,
                           .host = host,
                           .arena = {arena->allocator}};
        done = !export->format->is_sidecar || find_sidecars(view, host->files, arena, export);
    }
    return done;
}

static void run_export(void *exports, size_t index, int worker) {
    (void)worker;
    export_run((Export *)exports + index);
}

static inlay_status finish_exports(const Outputs *outputs, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < outputs->export_count; i++) {
        const Export *export = &outputs->exports[i];
        log_append(log, export->log);
        inlay_status own = export->log ? export->status : log_no_memory(log);
        status = status ? status : own;
    }
    return status;
}

static inlay_status hash_page_names(const Atlas *atlas, const EncodedPage *encoded, const Work *work) {
    for (size_t i = 0; i < atlas->page_count; i++) {
        uint64_t hash = hash_parts(encoded[i].parts, encoded[i].part_count);
        if (!(atlas->pages[i].image = name_with_hash(work->arena, atlas->pages[i].image, hash))) {
            return log_no_memory(work->log);
        }
    }
    return INLAY_OK;
}

// `name` and the parts are NULL if memory ran out.
static bool add_output(const View *view, const char *name, Output output, Arena *arena, Outputs *outputs) {
    if (!name || !output.parts || !(output.info.path = path_join(arena, view->output.folder, name))) {
        return false;
    }
    output.info.size = file_size_to_write(&(FileToWrite){name, output.parts, output.part_count});
    outputs->items[outputs->count++] = output;
    return true;
}

static bool list_outputs(const View *view, const EncodedPage *encoded, size_t page_count, Bytes lock,
                         Arena *arena, Outputs *outputs) {
    size_t most = page_count + 1;
    for (size_t i = 0; i < outputs->export_count; i++) {
        most += outputs->exports[i].file_count;
    }
    bool done = (outputs->items = ARENA_ARRAY(arena, Output, most)) != NULL;
    for (size_t i = 0; done && i < page_count; i++) {
        Output page = {.parts = encoded[i].parts, encoded[i].part_count, OUTPUT_PAGE};
        done = add_output(view, outputs->pages[i].image, page, arena, outputs);
        outputs->reused_bands += encoded[i].reused_bands;
    }
    for (size_t i = 0; i < outputs->export_count; i++) {
        for (const DataFile *file = outputs->exports[i].first; done && file; file = file->next) {
            Bytes text = buffer_bytes(&file->content);
            Output data = {.parts = arena_copy(arena, &text, sizeof text), 1, OUTPUT_DATA, i};
            done = add_output(view, file->name, data, arena, outputs);
        }
    }
    if (done && view_keeps_layout(view)) {
        assert(lock.data);
        const char *name = arena_printf(arena, "%s" LOCK_EXTENSION, view->output.name);
        Output output = {.parts = arena_copy(arena, &lock, sizeof lock), 1, OUTPUT_LOCK};
        done = add_output(view, name, output, arena, outputs);
    }
    return done;
}

inlay_status make_outputs(const View *view, const Atlas *atlas, Pages pages, Bytes lock, const Host *host,
                          BandStore *store, const Work *work, Outputs *outputs) {
    assert(pages.count == atlas->page_count);
    Arena *arena = work->arena;
    *outputs = (Outputs){.pages = arena_copy(arena, atlas->pages, pages.count * sizeof(inlay_page))};
    Atlas *named = arena_copy(arena, atlas, sizeof *atlas);
    EncodedPage *encoded = ARENA_ARRAY(arena, EncodedPage, pages.count);
    if (!outputs->pages || !named || !encoded) {
        return log_no_memory(work->log);
    }
    named->pages = outputs->pages;
    if (!start_exports(view, named, host, arena, outputs)) {
        return log_no_memory(work->log);
    }
    // Data files hold the pages' names, so they wait for the pages if those names are hashed.
    bool waits = view->settings->hash_names;
    SideTasks exports = {waits ? 0 : outputs->export_count, run_export, outputs->exports};
    inlay_status status = encode_pages(view, pages, atlas->pages, exports, store, work, encoded);
    if (waits) {
        status = status ? status : hash_page_names(named, encoded, work);
        status = status ? status : work_run(work, outputs->export_count, run_export, outputs->exports);
    }
    status = status ? status : finish_exports(outputs, work->log);
    if (status == INLAY_OK && !list_outputs(view, encoded, pages.count, lock, arena, outputs)) {
        return log_no_memory(work->log);
    }
    return status;
}

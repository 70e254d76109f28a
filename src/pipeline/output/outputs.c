// Makes the page images and the data files, side by side, in memory.
#include "pipeline/output/outputs.h"
#include "base/hash.h"
#include "base/path.h"
#include "pipeline/output/encode.h"
#include "pipeline/output/mark.h"
#include "pipeline/place/keep_layout.h"
#include "pipeline/run/earlier_page.h"

typedef struct Making {
    Run *run;
    PageEncoding *pages;
    size_t first; /**< The part that task 0 makes. */
} Making;

// The data files and the lock come first, since each is one long task.
static void make_part(void *context, size_t index, int worker) {
    Making *making = context;
    size_t format_count = making->run->consumers.count;
    index += making->first;
    if (index < format_count) {
        export_run(&making->run->exports[index]);
    } else if (index > format_count) {
        page_encoding_do_band(making->pages, index - format_count - 1, worker);
    } else if (keeps_layout(making->run)) {
        write_lock(making->run, &making->run->lock);
    }
}

static inlay_status gather_exports(Run *run) {
    inlay_status status = INLAY_OK;
    size_t count = run->atlas.page_count + keeps_layout(run);
    for (size_t i = 0; i < run->consumers.count; i++) {
        const Export *export = &run->exports[i];
        log_append(run->log, export->log);
        inlay_status own = export->log ? export->status : log_no_memory(run->log);
        status = status ? status : own;
        count += export->file_count;
    }
    run->summary.output_count = count;
    const Output *pages = run->outputs;
    if ((run->outputs = ARENA_ARRAY(&run->arena, Output, count))) {
        memcpy(run->outputs, pages, run->atlas.page_count * sizeof *pages);
    }
    return status || run->outputs ? status : log_no_memory(run->log);
}

static bool name_output(Run *run, Output *output, const char *name) {
    output->info.path = path_join(&run->arena, run->output.folder, name);
    for (size_t i = 0; output->parts && i < output->part_count; i++) {
        output->info.size += output->parts[i].size;
    }
    run->summary.output_bytes += output->info.size;
    return output->info.path && output->parts;
}

static bool list_text(Run *run, Output *output, const char *name, const Buffer *text, const char *maker) {
    Bytes content = buffer_bytes(text);
    *output =
        (Output){.parts = arena_copy(&run->arena, &content, sizeof content), .part_count = 1, .maker = maker};
    return name_output(run, output, name);
}

static bool list_outputs(Run *run) {
    Output *output = run->outputs;
    bool done = true;
    for (size_t i = 0; i < run->atlas.page_count; i++) {
        done &= name_output(run, output++, run->atlas.pages[i].image);
    }
    for (size_t i = 0; i < run->consumers.count; i++) {
        for (const DataFile *file = run->exports[i].first; file; file = file->next) {
            done &= list_text(run, output++, file->name, &file->content, run->exports[i].format->info.name);
        }
    }
    if (keeps_layout(run)) {
        const char *name = arena_printf(&run->arena, "%s" LOCK_EXTENSION, run->output.name);
        done &= name && !run->lock.failed && list_text(run, output, name, &run->lock, LOCK_MAKER);
    }
    return done;
}

static inlay_status hash_page_names(Run *run) {
    for (size_t i = 0; i < run->atlas.page_count; i++) {
        inlay_page *page = &run->atlas.pages[i];
        uint64_t hash = hash_parts(run->outputs[i].parts, run->outputs[i].part_count);
        if (!(page->image = name_with_hash(&run->arena, page->image, hash))) {
            return log_no_memory(run->log);
        }
    }
    return INLAY_OK;
}

// Data files hold the pages' names, so they wait for the pages if those names are hashed.
static inlay_status make_parts(Run *run, BandStore *store) {
    size_t text_count = run->consumers.count + 1;
    size_t held_back = run->settings->hash_names ? text_count : 0;
    Making making = {run, .first = held_back};
    inlay_status status = page_encoding_start(run, store, &making.pages);
    status = status ? status
                    : run_on_pool(run, text_count - held_back + page_encoding_band_count(making.pages),
                                  make_part, &making);
    status = making.pages ? page_encoding_end(making.pages, status) : status;
    if (status != INLAY_OK || !held_back) {
        return status;
    }
    status = hash_page_names(run);
    return status ? status : run_on_pool(run, held_back, make_part, &(Making){run});
}

static bool find_sidecars(Run *color, Export *export) {
    bool done = true;
    for (Run *run = color; run && done; run = run->next) {
        if (run == color || color->atlas.companions[run->plane] == &run->atlas) {
            const char **paths = export->sidecars[run->plane] =
                ARENA_ARRAY(&color->arena, const char *, run->atlas.page_count);
            done = paths != NULL;
            for (size_t i = 0; done && i < run->atlas.page_count; i++) {
                done = (paths[i] = earlier_sidecar(run, export->format, i)) != NULL;
            }
        }
    }
    return done;
}

inlay_status make_outputs(Run *run, BandStore *store) {
    size_t format_count = run->consumers.count;
    run->outputs = ARENA_ARRAY(&run->arena, Output, run->atlas.page_count);
    if (!run->outputs || !(run->exports = ARENA_ARRAY(&run->arena, Export, format_count))) {
        return log_no_memory(run->log);
    }
    for (size_t i = 0; i < format_count; i++) {
        run->exports[i] = (Export){.atlas = &run->atlas,
                                   .format = run->consumers.formats[i],
                                   .folder = run->output.folder,
                                   .owner = run->owner};
    }
    for (size_t i = 0; i < format_count; i++) {
        if (run->exports[i].format->is_sidecar && !find_sidecars(run, &run->exports[i])) {
            return log_no_memory(run->log);
        }
    }
    inlay_status status = make_parts(run, store);
    status = status ? status : gather_exports(run);
    return status || (run->outputs && list_outputs(run)) ? status : log_no_memory(run->log);
}

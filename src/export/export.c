#include "export/export.h"

#include "export/steps.h"

#include "base/output_path.h"
#include "base/page_files.h"
#include "base/text.h"

void export_run(Export *export) {
    export->log = inlay_log_create();
    export->status = export->log ? export_unroll_repeats(export) : INLAY_NO_MEMORY;
    export->status = export->status ? export->status : export->format->write(export);
    bool failed = export->lost.failed;
    for (const DataFile *file = export->first; file; file = file->next) {
        failed |= file->content.failed;
    }
    if (failed && export->status == INLAY_OK) {
        export->status = log_no_memory(export->log);
    }
}

void export_free(Export *export) {
    for (DataFile *file = export->first; file; file = file->next) {
        buffer_free(&file->content);
    }
    inlay_log_destroy(export->log);
    arena_free(&export->arena);
}

Buffer *export_file(Export *export, const char *name) {
    DataFile *file = name ? ARENA_ARRAY(&export->arena, DataFile, 1) : NULL;
    if (!file) {
        export->lost.failed = true;
        return &export->lost;
    }
    file->name = name;
    *(export->last ? &export->last->next : &export->first) = file;
    export->last = file;
    export->file_count++;
    return &file->content;
}

Buffer *export_atlas_file(Export *export, const char *extension) {
    return export_file(export, arena_printf(&export->arena, "%s%s", export->atlas->name, extension));
}

static const char *page_stem(Arena *arena, const Atlas *atlas, size_t page) {
    OutputPath output;
    if (!output_path_split(arena, atlas->settings->output, &output)) {
        return NULL;
    }
    output.name = atlas->name;
    return output_page_stem(arena, &output, page);
}

char *page_file_name(Arena *arena, const Atlas *atlas, size_t page, const char *extension) {
    const char *stem = page_stem(arena, atlas, page);
    return stem ? arena_printf(arena, "%s%s", stem, extension) : NULL;
}

void export_atlas_mark(Export *export, Buffer *out, size_t page, const char *before, const char *after) {
    const char *stem = page_stem(&export->arena, export->atlas, page);
    out->failed |= !stem;
    if (stem && !text_equal(stem, export->owner)) {
        char mark[ATLAS_MARK_SIZE];
        atlas_mark(export->owner, mark);
        buffer_printf(out, "%s%s%s", before, mark, after);
    }
}

Buffer *export_page_file(Export *export, size_t page) {
    return export_file(export,
                       page_file_name(&export->arena, export->atlas, page, export->format->info.extension));
}

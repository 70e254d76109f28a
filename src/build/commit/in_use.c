#include "build/commit/in_use.h"

#include <stdlib.h>

inlay_status visit_source_files(const Run *run, SourceFileVisitor visit, void *context) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; !status && i < run->sprites.count; i++) {
        status = visit(context, (SourceFile){run->sprites.items[i].file, &run->sprites.items[i]});
    }
    for (size_t i = 0; !status && i < run->cache.source_count; i++) {
        status = visit(context, (SourceFile){run->cache.sources[i]});
    }
    for (size_t i = 0; !status && i < run->sources.count; i++) {
        const Source *whole = &run->sources.items[i];
        for (size_t j = 0; !status && whole->parts && j < whole->parts->file_count; j++) {
            status = visit(context, (SourceFile){whole->parts->files[j].info.id, .whole = whole});
        }
    }
    return status;
}

static int compare_ids(const void *first, const void *second) {
    return file_id_compare(*(const FileId *)first, *(const FileId *)second);
}

static inlay_status add_source(void *context, SourceFile file) {
    InUse *in_use = context;
    if (file.sprite && file.sprite->source->origin == SOURCE_FOUND) {
        return INLAY_OK;
    }
    if (!array_make_room(&in_use->sources, &in_use->source_capacity, in_use->source_count, sizeof file.id)) {
        return INLAY_NO_MEMORY;
    }
    in_use->sources[in_use->source_count++] = file.id;
    return INLAY_OK;
}

bool in_use_list(InUse *in_use, Run *const *runs, size_t count) {
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = visit_source_files(runs[i], add_source, in_use) == INLAY_OK;
    }
    if (in_use->sources) {
        qsort(in_use->sources, in_use->source_count, sizeof(FileId), compare_ids);
    }
    in_use->is_listed = true;
    return done;
}

void in_use_free(InUse *in_use) {
    free(in_use->sources);
}

bool in_use_as_source(const InUse *in_use, const char *path) {
    FileInfo info;
    file_info(path, &info);
    return in_use->sources &&
           bsearch(&info.id, in_use->sources, in_use->source_count, sizeof(FileId), compare_ids);
}

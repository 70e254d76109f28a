#include "cli/watched_files.h"

#include "base/text.h"
#include "base/text_map.h"
#include "base/transaction.h"
#include "editor/core/file_kinds.h"
#include "editor/core/watch_list.h"
#include "host/process.h"

#include <stdlib.h>

enum { RECORD_POLL_MILLISECONDS = 100 };

// Somebody may have changed it since the commit, so its stamp counts only if it still has our bytes.
static void add_record(WatchedFiles *files, const inlay_build *build, size_t index) {
    while (index >= inlay_build_summary(build)->output_count) { // it counts through the variants
        index -= inlay_build_summary(build)->output_count;
        build = inlay_build_variant(build, 1);
    }
    const inlay_output *output = inlay_build_output(build, index);
    uint64_t stamp = watch_stamp(output->path);
    uint8_t *bytes = arena_alloc(&files->arena, output->size + 1);
    files->failed |= !bytes || !inlay_build_copy_output(build, index, bytes);
    if (!files->failed &&
        file_is_written(AMBIENT_FILES, &(FileToWrite){output->path, &(Bytes){bytes, output->size}, 1})) {
        files->record_stamps += stamp;
    }
    path_list_add(&files->records, arena_text(&files->arena, output->path));
}

static void learn_from(WatchedFiles *files, const inlay_build *build, const inlay_options *options,
                       bool was_committed) {
    PathList inputs = {0};
    TextMap outputs = {0};
    watch_list_add_inputs(&inputs, options);
    size_t count = 0;
    for (const inlay_build *own = build; was_committed && own; own = inlay_build_variant(own, 1)) {
        for (size_t i = 0; inlay_build_output(own, i); i++) {
            files->failed |=
                text_map_add(&outputs, inlay_build_output(own, i)->path, count++) == TEXT_MAP_MISSING;
        }
    }
    const char *path = NULL;
    for (size_t i = 0; (path = inlay_build_input(build, i)); i++) {
        size_t output = text_map_find(&outputs, path);
        if (watch_list_covers(&inputs, path)) {
            continue;
        }
        if (output == TEXT_MAP_MISSING) {
            path_list_add(&files->others, arena_text(&files->arena, path));
        } else {
            add_record(files, build, output);
        }
    }
    files->failed |= inputs.failed || files->others.failed || files->records.failed;
    text_map_free(&outputs);
    free(inputs.items);
}

void watched_files_learn(WatchedFiles *files, const Job *job, bool was_committed) {
    arena_free(&files->arena);
    files->others.count = files->records.count = 0;
    files->record_stamps = 0;
    for (size_t i = 0; i < job->count; i++) {
        learn_from(files, job->builds[i], job->options[i], was_committed);
    }
}

bool watched_files_follow(WatchedFiles *files, const Job *job) {
    PathList roots = {0};
    if (files->project) {
        path_list_add(&roots, files->project);
    }
    for (size_t i = 0; i < job->count; i++) {
        watch_list_add_inputs(&roots, job->options[i]);
    }
    for (size_t i = 0; i < files->others.count; i++) {
        path_list_add(&roots, files->others.items[i]);
    }
    size_t count = texts_sort_unique(roots.items, roots.count);
    files->watcher = files->watcher ? files->watcher : watcher_create(is_image_name);
    uint64_t before = files->watcher ? watcher_roots_hash(files->watcher) : 0;
    files->failed |= roots.failed || !files->watcher || !watcher_watch(files->watcher, roots.items, count);
    free(roots.items);
    return !files->failed && watcher_roots_hash(files->watcher) != before;
}

void watched_files_wait(WatchedFiles *files) {
    while (!process_was_interrupted() && !watcher_has_news(files->watcher)) {
        uint64_t stamps = 0;
        for (size_t i = 0; i < files->records.count; i++) {
            stamps += watch_stamp(files->records.items[i]);
        }
        if (stamps != files->record_stamps) {
            process_sleep(RECORD_POLL_MILLISECONDS); // for its writer to finish
            return;
        }
        watcher_wait(files->watcher, RECORD_POLL_MILLISECONDS);
    }
}

void watched_files_free(WatchedFiles *files) {
    watcher_destroy(files->watcher);
    free(files->others.items);
    free(files->records.items);
    arena_free(&files->arena);
}

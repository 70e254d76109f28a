#include "editor/server/watching.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/file_kinds.h"
#include "host/disk.h"

#include <stdlib.h>

void watch_list_add_inputs(PathList *list, const inlay_options *options) {
    const char *input = NULL;
    for (size_t i = 0; (input = inlay_options_get(options, "input", i)); i++) {
        path_list_add(list, input);
    }
}

bool watch_list_covers(const PathList *inputs, const char *path) {
    for (size_t i = 0; i < inputs->count; i++) {
        if (input_holds(inputs->items[i], path)) {
            return text_equal(path, inputs->items[i]) ||
                   (is_image_name(path) ? !file_is_link(&disk_files, path)
                                        : file_kind(&disk_files, path) == FILE_FOLDER);
        }
    }
    return false;
}

uint64_t watch_stamp(const char *path) {
    FileInfo info;
    file_info(&disk_files, path, &info);
    uint64_t stamp[] = {info.id.number, info.size, (uint64_t)info.changed_ns};
    return hash_bytes(stamp, sizeof stamp, 0);
}

static bool is_usual_project(const char *name) {
    return text_equal(name, USUAL_PROJECT);
}

static bool is_never(const char *name) {
    (void)name;
    return false;
}

bool watching_start(Watching *watching) {
    *watching = (Watching){monitor_create(), watcher_create(is_usual_project), watcher_create(is_image_name),
                           watcher_create(is_never)};
    return watching->lock && watching->project && watching->art && watching->others;
}

void watching_free(Watching *watching) {
    watcher_destroy(watching->project);
    watcher_destroy(watching->art);
    watcher_destroy(watching->others);
    free(watching->other_paths.items);
    arena_free(&watching->arena);
    monitor_destroy(watching->lock);
}

void watching_follow_inputs(Watching *watching, const char *project_path, inlay_project *project) {
    PathList inputs = {0};
    for (size_t i = 0; inlay_project_options(project, i); i++) {
        watch_list_add_inputs(&inputs, inlay_project_options(project, i));
    }
    monitor_enter(watching->lock);
    watcher_watch(watching->project, &project_path, 1);
    watcher_watch(watching->art, inputs.items, inputs.count);
    monitor_leave(watching->lock);
    free(inputs.items);
}

static uint64_t hash_reads(const inlay_build *build, const PathList *inputs) {
    uint64_t sum = 1;
    for (size_t i = 0; inlay_build_input(build, i); i++) {
        sum += hash_text(inlay_build_input(build, i));
    }
    for (size_t i = 0; i < inputs->count; i++) {
        sum += ~hash_text(inputs->items[i]);
    }
    return sum;
}

// Sorting them out asks the disk about every sprite, so it waits until the build reads other files.
static void list_others(Watching *watching, const inlay_build *build, const PathList *inputs) {
    uint64_t reads_hash = hash_reads(build, inputs);
    if (reads_hash == watching->reads_hash) {
        return;
    }
    PathList *others = &watching->other_paths;
    *others = (PathList){.items = others->items, .capacity = others->capacity};
    arena_free(&watching->arena);
    const char *path = NULL;
    for (size_t i = 0; (path = inlay_build_input(build, i)); i++) {
        if (!watch_list_covers(inputs, path)) {
            path_list_add(others, arena_text(&watching->arena, path));
        }
    }
    others->count = texts_sort_unique(others->items, others->count);
    watching->reads_hash = others->failed ? 0 : reads_hash;
}

bool watching_follow_others(Watching *watching, const inlay_build *build, const inlay_options *options,
                            uint64_t *stamp) {
    PathList inputs = {0};
    const PathList *others = &watching->other_paths;
    watch_list_add_inputs(&inputs, options);
    monitor_enter(watching->lock);
    list_others(watching, build, &inputs);
    *stamp = 0;
    for (size_t i = 0; others->items && i < others->count; i++) {
        *stamp += watch_stamp(others->items[i]);
    }
    uint64_t before = watcher_roots_hash(watching->others);
    watcher_watch(watching->others, others->items, others->count);
    bool are_new = others->count > 0 && watcher_roots_hash(watching->others) != before;
    monitor_leave(watching->lock);
    free(inputs.items);
    return are_new;
}

ChangedFiles watching_poll(Watching *watching) {
    monitor_enter(watching->lock);
    ChangedFiles changed = {watcher_has_changed(watching->project), watcher_has_changed(watching->art),
                            watcher_has_changed(watching->others)};
    if (changed.art) { // a file may have become a link
        watching->reads_hash = 0;
    }
    monitor_leave(watching->lock);
    return changed;
}

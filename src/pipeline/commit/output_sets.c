#include "pipeline/commit/output_sets.h"

#include "base/path.h"
#include "base/text.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

// `extra` is zeroed if it was not asked for.
static bool add_extra(OutputSet *set, const Output *extra) {
    Output *files = extra->parts ? ARENA_ARRAY(&set->all->arena, Output, set->count + 1) : NULL;
    if (!files) {
        return !extra->parts;
    }
    for (size_t i = 0; i < set->count; i++) {
        files[i] = set->files[i];
    }
    files[set->count++] = *extra;
    set->files = files;
    return true;
}

static bool start_set(OutputSets *sets, const PackResult *result, size_t view, OutputSet *set) {
    const ViewResult *own = &result->views[view];
    *set = (OutputSet){sets,
                       result,
                       own->view,
                       set,
                       own->atlas.pages,
                       own->atlas.page_count,
                       .files = own->outputs.items,
                       own->outputs.count};
    return (view > 0 || (add_extra(set, &result->depfile) && add_extra(set, &result->report))) &&
           (set->is_written = ARENA_ARRAY(&sets->arena, bool, set->count));
}

PackResults list_results(inlay_build *const *builds, size_t count, Arena *arena) {
    const PackResult **items = ARENA_ARRAY(arena, const PackResult *, count);
    for (size_t i = 0; items && i < count; i++) {
        items[i] = build_result(builds[i]);
    }
    return (PackResults){items, items ? count : 0};
}

bool list_build_outputs(inlay_build *const *builds, size_t count, OutputSets *sets) {
    const Host *host = builds[0]->host;
    *sets = (OutputSets){host, host->files, .arena = {host->allocator},
                         .folders = folder_index_start(host->allocator)};
    PackResults results = sets->results = list_results(builds, count, &sets->arena);
    size_t total = 0;
    for (size_t i = 0; i < results.count; i++) {
        assert(results.items[i]->view_count > 0);
        total += results.items[i]->view_count;
    }
    bool done = results.items && (sets->items = ARENA_ARRAY(&sets->arena, OutputSet, total));
    for (size_t i = 0, next = results.count; done && i < results.count; i++) {
        const PackResult *result = results.items[i];
        OutputSet *first = &sets->items[i];
        OutputSet *others = &sets->items[next];
        done = start_set(sets, result, 0, first);
        for (size_t j = 1; done && j < result->view_count; j++, next++) {
            done = start_set(sets, result, j, &others[j - 1]);
            size_t color = result->views[j].view->color->index;
            others[j - 1].color = color == 0 ? first : &others[color - 1];
        }
    }
    sets->count = done ? total : 0;
    return done;
}

void compare_output_sets(OutputSets *sets) {
    for (OutputSet *set = sets->items; set < sets->items + sets->count; set++) {
        for (size_t i = 0; i < set->count; i++) {
            set->is_written[i] = output_is_written(sets->fs, &set->files[i]);
        }
    }
}

static void forget_record(OutputSets *sets) {
    text_map_free(&sets->record.by_name);
    arena_free(&sets->record.arena);
    sets->record = (FileRecord){.by_name = {sets->arena.allocator}, .arena = {sets->arena.allocator}};
}

void output_sets_free(OutputSets *sets) {
    folder_index_free(&sets->folders);
    forget_record(sets);
    arena_free(&sets->arena);
}

/* The output's folder */

const char *path_beside(const OutputSet *set, const char *name) {
    const char *path = name ? path_join(&set->all->arena, set->view->output.folder, name) : NULL;
    set->all->failed |= !path;
    return path ? path : "";
}

TextList names_beside(const OutputSet *set, const char *start, size_t length) {
    TextList names = {0};
    names.items = folder_index_find(set->all->fs, &set->all->folders, set->view->output.folder, start, length,
                                    &names.count);
    set->all->failed |= set->all->folders.failed;
    return names;
}

const char *joined_name(const OutputSet *set, const char *start, size_t length, const char *end) {
    const char *name = arena_printf(&set->all->arena, "%.*s%s", (int)length, start, end);
    set->all->failed |= !name;
    return name ? name : "";
}

static void list_files_at(const OutputSet *set, const char *name, const TextMap *known, PathList *names) {
    const char *path = path_beside(set, name);
    bool is_known = known && text_map_find(known, path) != TEXT_MAP_MISSING;
    FileKind kind =
        is_known || file_is_link(set->all->fs, path) ? FILE_MISSING : file_kind(set->all->fs, path);
    if (kind == FILE_REGULAR) {
        path_list_add(names, name);
    }
    size_t count = 0;
    const char **entries =
        kind == FILE_FOLDER ? folder_index_find(set->all->fs, &set->all->folders, path, "", 0, &count) : NULL;
    set->all->failed |= names->failed || set->all->folders.failed;
    const char *folder = count ? joined_name(set, name, strlen(name), "/") : "";
    for (size_t i = 0; i < count && !set->all->failed; i++) {
        list_files_at(set, joined_name(set, folder, strlen(folder), entries[i]), known, names);
    }
}

void list_sprite_files(const OutputSet *set, const Format *format, const char *stem, const TextMap *known,
                       PathList *names) {
    for (size_t i = 0; format->sprite_files && format->sprite_files->places[i]; i++) {
        const char *name = joined_name(set, stem, strlen(stem), format->sprite_files->places[i]);
        if (names_beside(set, name, strlen(name) + 1).count > 0) {
            list_files_at(set, name, known, names);
        }
    }
}

bool is_page_name(const char *name) {
    return text_is_among_any_case(path_extension(name), texture_extensions);
}

/* The record */

// White space is left out, since git changes line ends and formatters change the rest.
const char *record_hash(Bytes content, char text[RECORDED_HASH_SIZE]) {
    uint8_t block[256];
    size_t size = 0;
    uint64_t hash = 0;
    for (size_t i = 0; i < content.size; i++) {
        block[size] = content.data[i];
        size += !content.data[i] || !strchr(" \t\r\n", content.data[i]);
        if (size == sizeof block) {
            hash = hash_bytes(block, size, hash);
            size = 0;
        }
    }
    snprintf(text, RECORDED_HASH_SIZE, "%016" PRIx64, hash_bytes(block, size, hash));
    return text;
}

static bool index_entries(FileRecord *record, const Json *list) {
    if (!(record->values = ARENA_ARRAY(&record->arena, const char *, list->count)) ||
        !text_map_reserve(&record->by_name, list->count)) {
        return false;
    }
    size_t count = 0;
    JSON_EACH (entry, list) {
        record->values[count] = entry->type == JSON_STRING ? entry->text : "";
        record->has_surplus |= text_equal(record->values[count], RECORDED_SURPLUS);
        text_map_add(&record->by_name, entry->key, count++);
    }
    record->list = list;
    return true;
}

// False if memory runs out.
static bool load_record(const Files *fs, FileRecord *record, const char *folder, const char *output_name) {
    const char *name = arena_printf(&record->arena, ".%s.inlay-files", output_name);
    record->path = name ? path_join(&record->arena, folder, name) : NULL;
    Scratch scratch = {record->arena.allocator};
    Bytes file;
    int error =
        record->path ? file_read(fs, record->path, LIMIT_PROJECT_BYTES, &scratch, &file, NULL) : ENOMEM;
    record->exists = !error && bytes_contain(file, WRITER_MARK);
    JsonDocument document;
    inlay_status status =
        record->exists ? json_read(file, record->path, &record->arena, &document, NULL) : INLAY_BAD_INPUT;
    scratch_free(&scratch);
    if (status == INLAY_OK && document.root->type == JSON_OBJECT) {
        return index_entries(record, document.root);
    }
    return error != ENOMEM && status != INLAY_NO_MEMORY;
}

const char *record_value(const FileRecord *record, const char *name) {
    size_t index = text_map_find(&record->by_name, name);
    return index == TEXT_MAP_MISSING ? "" : record->values[index];
}

const FileRecord *record_of(const OutputSet *set) {
    OutputSets *sets = set->all;
    if (sets->record_result != set->result) {
        sets->record_result = set->result;
        forget_record(sets);
        sets->failed |= !load_record(sets->fs, &sets->record, set->view->output.folder, set->view->owner);
    }
    return &sets->record;
}

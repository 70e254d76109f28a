#include "pipeline/commit/stale_outputs.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "pipeline/commit/commit.h"
#include "pipeline/output/mark.h"

#include <stdlib.h>

typedef struct Search {
    StaleOutputs *stale;
    Ownership *ownership;
    Run *const *runs;
    size_t run_count;
    const Run *run;
    FileId *sources; /**< Sorted; listed on first need. */
    size_t source_count, source_capacity;
    bool has_sources;
} Search;

static int compare_ids(const void *first, const void *second) {
    return file_id_compare(*(const FileId *)first, *(const FileId *)second);
}

static inlay_status note_source(void *context, SourceFile file) {
    Search *search = context;
    if (!array_make_room(&search->sources, &search->source_capacity, search->source_count, sizeof file.id)) {
        return INLAY_NO_MEMORY;
    }
    search->sources[search->source_count++] = file.id;
    return INLAY_OK;
}

static bool is_source(Search *search, const char *path) {
    for (size_t i = 0; !search->has_sources && i < search->run_count; i++) {
        search->ownership->failed |= visit_source_files(search->runs[i], note_source, search) != INLAY_OK;
    }
    if (!search->has_sources && search->sources) {
        qsort(search->sources, search->source_count, sizeof(FileId), compare_ids);
    }
    search->has_sources = true;
    FileInfo info;
    return file_info(AMBIENT_FILES, path, &info) == 0 && search->sources &&
           bsearch(&info.id, search->sources, search->source_count, sizeof(FileId), compare_ids);
}

static bool is_known(const Search *search, const char *name) {
    return text_map_find(&search->stale->known, path_beside(search->ownership, search->run, name)) !=
           TEXT_MAP_MISSING;
}

bool stale_outputs_add(StaleOutputs *stale, StaleOutput file) {
    if (!array_make_room(&stale->items, &stale->capacity, stale->count, sizeof file) ||
        text_map_add(&stale->known, file.path, 0) == TEXT_MAP_MISSING) {
        return false;
    }
    stale->items[stale->count++] = file;
    return true;
}

// False if it is an input, and so stays.
static bool add(Search *search, const char *name, StaleKind kind) {
    StaleOutput file = {path_beside(search->ownership, search->run, name), search->run, kind};
    if (is_source(search, file.path)) {
        return false;
    }
    search->ownership->failed |= !stale_outputs_add(search->stale, file);
    return true;
}

static bool is_in_folder(const Search *search, const char *name) {
    return names_beside(search->ownership, search->run, name, strlen(name) + 1).count > 0;
}

/* Data */

static void find_sprite_files(Search *search, const Format *format, const char *stem, StaleKind kind) {
    PathList names = {0};
    list_sprite_files(search->ownership, search->run, format, stem, &search->stale->known, &names);
    for (size_t i = 0; i < names.count; i++) {
        FileOwner owner = owner_of_data(search->ownership, search->run, names.items[i]);
        if (owner == OWNER_THIS || owner == OWNER_THIS_RESAVED) {
            add(search, names.items[i], owner == OWNER_THIS ? kind : STALE_UNMARKED);
        }
    }
    free(names.items);
}

// Lists of names stay right whatever becomes of a page.
static void find_data_named(Search *search, const char *page, size_t length, StaleKind kind) {
    for (size_t i = 0; format_at(i); i++) {
        const Format *format = format_at(i);
        const char *name = joined_name(search->ownership, page, length, format->info.extension);
        if (format->sprite_files && kind != STALE_UNMARKED) {
            find_sprite_files(search, format, joined_name(search->ownership, page, length, ""), kind);
        } else if (is_in_folder(search, name) && !is_known(search, name) &&
                   data_mentions(search->ownership, search->run, name, page) &&
                   owner_of_data(search->ownership, search->run, name) == OWNER_THIS) {
            add(search, name, kind);
        }
    }
}

// Data is named after its page, with or without the number.
static void find_data_of(Search *search, const char *page, StaleKind kind) {
    const Run *run = search->run;
    size_t stem = length_before_hash(page);
    size_t number = stem;
    while (number > 0 && char_is_digit(page[number - 1])) {
        number--;
    }
    find_data_named(search, page, stem, kind);
    if (number < stem && number > run->output.base_length && page[number - 1] == '-') {
        find_data_named(search, page, number - 1, kind);
    } else if (output_numbers_all(&run->output)) {
        find_data_named(search, run->output.name, strlen(run->output.name), kind);
    }
}

// The engine writes sidecars too, so they are ours only in a run that has their format.
static void find_sidecars(Search *search, const char *page) {
    const FormatCaps *consumers = &color_of(search->run)->consumers;
    for (size_t i = 0; i < consumers->count; i++) {
        const Format *format = consumers->formats[i];
        const char *name = joined_name(search->ownership, page, strlen(page), format->info.extension);
        if (format->is_sidecar && !is_known(search, name) &&
            data_mentions(search->ownership, search->run, name, format->signature)) {
            add(search, name, STALE_DATA);
        }
    }
}

// The files that an exporter no longer writes.
static void find_recorded_files(Search *search) {
    const Json *list = record_of(search->ownership, search->run)->list;
    for (const Json *entry = list ? list->first : NULL; entry; entry = entry->next) {
        const char *name = path_tidy(&search->ownership->arena, entry->key);
        search->ownership->failed |= !name;
        if (name && !path_leads_out(name) && !is_page_name(name) && !is_known(search, name) &&
            owner_of_data(search->ownership, search->run, name) == OWNER_THIS) {
            add(search, name, STALE_DATA);
        }
    }
}

/* Pages */

// A scale that is made alone leaves the pages of the other scales be.
static bool is_marked_for(const Run *run, const char *name, const char *path) {
    return mark_is_on_file(path, run->owner) ||
           (run->plane == PLANE_COLOR && !text_equal(run->owner, run->output.name) &&
            mark_is_on_file(path, run->output.name)) ||
           (!text_equal(run->owner, run->atlas.base_name) && text_starts_with(name, run->output.name) &&
            mark_is_on_file(path, run->atlas.base_name));
}

// The output's name, then a number, a scale or a hash.
static bool is_named_like_a_page(const Run *run, const char *name) {
    const OutputPath *output = &run->output;
    const char *rest = text_starts_with(name, output->name) ? name + strlen(output->name) : "";
    return *rest == '.' || *rest == '@' || (*rest == '-' && char_is_digit(rest[1])) ||
           (output_numbers_all(output) && strstr(name, output->name + output->base_length));
}

static void remove_page(Search *search, const char *name) {
    if (add(search, name, STALE_PAGE)) {
        find_data_of(search, name, STALE_DATA);
        find_sidecars(search, name);
    }
}

// An optimiser strips the mark. Such a page is known by our data, or by the data that this run replaces.
static void consider_unmarked_page(Search *search, const char *name) {
    StaleOutputs *stale = search->stale;
    const char *data = NULL;
    FileOwner owner = owner_of_page(search->ownership, search->run, name, &data);
    if (owner != OWNER_THIS_RESAVED && (owner != OWNER_OTHER_PACKER || !is_known(search, data))) {
        return;
    }
    size_t index = stale->count;
    if (length_before_hash(name) < (size_t)(path_extension(name) - name)) {
        remove_page(search, name); // the hash is as good as a mark
    } else if (add(search, name, STALE_UNMARKED) && !search->ownership->failed) {
        find_data_of(search, name, STALE_UNMARKED);
        stale->items[index].needs_record = stale->count == index + 1;
    }
}

// As in a checkout that has the data, but not the pages.
static bool is_data_of_missing_page(const Search *search, const char *name) {
    const Run *run = search->run;
    bool is_for_one_page = false;
    for (size_t i = 0; format_at(i); i++) {
        is_for_one_page |= format_at(i)->info.files == INLAY_FILE_PER_PAGE && !format_at(i)->is_sidecar &&
                           text_equal(path_extension(name), format_at(i)->info.extension);
    }
    size_t length = (size_t)(path_extension(name) - name);
    char mark[ATLAS_MARK_SIZE];
    atlas_mark(run->owner, mark);
    return is_for_one_page && !has_namesake_page(search->ownership, run, name) &&
           data_mentions(search->ownership, run, name, mark) &&
           data_mentions(search->ownership, run, name, joined_name(search->ownership, name, length, "."));
}

static void find_pages(Search *search) {
    const Run *run = search->run;
    TextList names =
        names_beside(search->ownership, run, run->output.pattern, output_fixed_length(&run->output));
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *path = path_beside(search->ownership, run, name);
        if (text_map_find(&search->stale->known, path) != TEXT_MAP_MISSING) {
            continue;
        }
        if (!is_page_name(name)) {
            if (is_named_like_a_page(run, name) && is_data_of_missing_page(search, name)) {
                add(search, name, STALE_DATA);
            }
        } else if (is_marked_for(run, name, path)) {
            remove_page(search, name);
        } else if (is_named_like_a_page(run, name) && !is_source(search, path)) {
            consider_unmarked_page(search, name);
        }
    }
}

static void find_for_run(Search *search) {
    const Run *run = search->run;
    for (size_t i = 0; i < run->consumers.count; i++) {
        find_sprite_files(search, run->consumers.formats[i], run->output.name, STALE_DATA);
    }
    size_t before = search->stale->count;
    find_pages(search);
    bool changes_page = search->stale->count > before;
    for (size_t i = 0; i < run->atlas.page_count; i++) {
        if (!run->outputs[i].is_on_disk) {
            changes_page = true;
            find_data_of(search, run->atlas.pages[i].image, STALE_OTHER_FORMAT);
        }
    }
    if (changes_page && has_script(run)) {
        find_recorded_files(search);
    }
}

static bool note_outputs(StaleOutputs *stale, const Run *run) {
    bool done = true;
    for (size_t i = 0; i < run->summary.output_count; i++) {
        done &= text_map_add(&stale->known, run->outputs[i].info.path, 0) != TEXT_MAP_MISSING;
    }
    const Output *sides[] = {&run->depfile, &run->report};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        done &= !sides[i]->parts || text_map_add(&stale->known, sides[i]->info.path, 0) != TEXT_MAP_MISSING;
    }
    return done;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const StaleOutput *)a)->path, ((const StaleOutput *)b)->path);
}

bool find_stale_outputs(StaleOutputs *stale, Run *const *runs, size_t count) {
    Search search = {stale, &stale->ownership, runs, count};
    for (size_t i = 0; i < count; i++) {
        search.ownership->failed |= !note_outputs(stale, runs[i]);
    }
    for (size_t i = 0; i < count && !search.ownership->failed; i++) {
        search.run = runs[i];
        find_for_run(&search);
    }
    free(search.sources);
    if (stale->items) {
        qsort(stale->items, stale->count, sizeof(StaleOutput), compare_paths);
    }
    return !search.ownership->failed && !search.ownership->folders.failed;
}

void stale_outputs_free(StaleOutputs *stale) {
    free(stale->items);
    text_map_free(&stale->known);
    ownership_free(&stale->ownership);
}

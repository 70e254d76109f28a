#include "pipeline/commit/stale_outputs.h"

#include "base/path.h"
#include "base/text.h"
#include "codec/page_mark.h"

#include <stdlib.h>

typedef struct Search {
    StaleOutputs *stale;
    OutputSets *sets;
    const OutputSet *set;
    FileId *sources; /**< Sorted; listed on first need. */
    size_t source_count;
} Search;

static int compare_ids(const void *first, const void *second) {
    return file_id_compare(*(const FileId *)first, *(const FileId *)second);
}

static void list_sources(Search *search) {
    size_t count = 0;
    for (size_t i = 0; i < search->sets->results.count; i++) {
        count += search->sets->results.items[i]->sources.count;
    }
    if (!(search->sources = ARENA_ARRAY(&search->sets->arena, FileId, count))) {
        search->sets->failed = true;
        return;
    }
    for (size_t i = 0; i < search->sets->results.count; i++) {
        SourceFiles sources = search->sets->results.items[i]->sources;
        for (size_t j = 0; j < sources.count; j++) {
            search->sources[search->source_count++] = sources.items[j].id;
        }
    }
    qsort(search->sources, count, sizeof(FileId), compare_ids);
}

static bool is_source(Search *search, const char *path) {
    if (!search->sources) {
        list_sources(search);
    }
    FileInfo info;
    return file_info(search->sets->fs, path, &info) == 0 && search->sources &&
           bsearch(&info.id, search->sources, search->source_count, sizeof(FileId), compare_ids);
}

static bool is_known(const Search *search, const char *name) {
    return text_map_find(&search->stale->known, path_beside(search->set, name)) != TEXT_MAP_MISSING;
}

bool stale_outputs_add(StaleOutputs *stale, StaleOutput file) {
    return text_map_add(&stale->known, file.path, 0) != TEXT_MAP_MISSING &&
           ARRAY_ADD(stale->known.allocator, stale->items, stale->count, stale->capacity, file);
}

// False if it is an input, and so stays.
static bool add(Search *search, const char *name, StaleKind kind) {
    StaleOutput file = {path_beside(search->set, name), search->set, kind};
    if (is_source(search, file.path)) {
        return false;
    }
    search->sets->failed |= !stale_outputs_add(search->stale, file);
    return true;
}

/* Data */

static void find_sprite_files(Search *search, const Format *format, const char *stem, StaleKind kind) {
    PathList names = {search->sets->arena.allocator};
    list_sprite_files(search->set, format, stem, &search->stale->known, &names);
    for (size_t i = 0; i < names.count; i++) {
        FileOwner owner = owner_of_data(search->set, names.items[i]);
        if (owner == OWNER_THIS || owner == OWNER_THIS_RESAVED) {
            add(search, names.items[i], owner == OWNER_THIS ? kind : STALE_UNMARKED);
        }
    }
    path_list_free(&names);
}

// Only data that mentions the page goes with it: a mere list of sprite names stays right.
static void find_data_named(Search *search, const char *page, size_t length, StaleKind kind) {
    for (size_t i = 0; format_at(i); i++) {
        const Format *format = format_at(i);
        const char *name = joined_name(search->set, page, length, format->info.extension);
        if (format->sprite_files && kind != STALE_UNMARKED) {
            find_sprite_files(search, format, joined_name(search->set, page, length, ""), kind);
        } else if (names_beside(search->set, name, strlen(name) + 1).count > 0 && !is_known(search, name) &&
                   data_mentions(search->set, name, page) && owner_of_data(search->set, name) == OWNER_THIS) {
            add(search, name, kind);
        }
    }
}

// Data is named after its page, with or without the number.
static void find_data_of(Search *search, const char *page, StaleKind kind) {
    const OutputPath *output = &search->set->view->output;
    size_t stem = length_before_hash(page);
    size_t number = stem;
    while (number > 0 && char_is_digit(page[number - 1])) {
        number--;
    }
    find_data_named(search, page, stem, kind);
    if (number < stem && number > output->base_length && page[number - 1] == '-') {
        find_data_named(search, page, number - 1, kind);
    } else if (output_numbers_all(output)) {
        find_data_named(search, output->name, strlen(output->name), kind);
    }
}

// The engine writes sidecars too, so they are ours only in a run that has their format.
static void find_sidecars(Search *search, const char *page) {
    const FormatCaps *caps = &search->set->color->view->caps;
    for (size_t i = 0; i < caps->count; i++) {
        const Format *format = caps->formats[i];
        const char *name = joined_name(search->set, page, strlen(page), format->info.extension);
        if (format->is_sidecar && !is_known(search, name) &&
            data_mentions(search->set, name, format->signature)) {
            add(search, name, STALE_DATA);
        }
    }
}

// The files that an exporter no longer writes.
static void find_recorded_files(Search *search) {
    const Json *list = record_of(search->set)->list;
    for (const Json *entry = list ? list->first : NULL; entry; entry = entry->next) {
        const char *name = path_tidy(&search->sets->arena, entry->key);
        search->sets->failed |= !name;
        if (name && !path_leads_out(name) && !is_page_name(name) && !is_known(search, name) &&
            owner_of_data(search->set, name) == OWNER_THIS) {
            add(search, name, STALE_DATA);
        }
    }
}

/* Pages */

// A scale that is made alone leaves the pages of the other scales be.
static bool is_marked_for(const OutputSet *set, const char *name, const char *path) {
    const Files *fs = set->all->fs;
    const View *view = set->view;
    return mark_is_on_file(fs, path, view->owner) ||
           (view->plane == PLANE_COLOR && !text_equal(view->owner, view->output.name) &&
            mark_is_on_file(fs, path, view->output.name)) ||
           (!text_equal(view->owner, view->base_name) && text_starts_with(name, view->output.name) &&
            mark_is_on_file(fs, path, view->base_name));
}

// The output's name, then a number, a scale or a hash.
static bool is_named_like_a_page(const OutputSet *set, const char *name) {
    const OutputPath *output = &set->view->output;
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
    FileOwner owner = owner_of_page(search->set, name, &data);
    if (owner != OWNER_THIS_RESAVED && (owner != OWNER_OTHER_PACKER || !is_known(search, data))) {
        return;
    }
    size_t index = stale->count;
    if (length_before_hash(name) < (size_t)(path_extension(name) - name)) {
        remove_page(search, name); // the hash is as good as a mark
    } else if (add(search, name, STALE_UNMARKED) && !search->sets->failed) {
        find_data_of(search, name, STALE_UNMARKED);
        stale->items[index].needs_record = stale->count == index + 1;
    }
}

// As in a checkout that has the data, but not the pages.
static bool is_data_of_missing_page(const Search *search, const char *name) {
    const OutputSet *set = search->set;
    bool is_for_one_page = false;
    for (size_t i = 0; format_at(i); i++) {
        is_for_one_page |= format_at(i)->info.files == INLAY_FILE_PER_PAGE && !format_at(i)->is_sidecar &&
                           text_equal(path_extension(name), format_at(i)->info.extension);
    }
    size_t length = (size_t)(path_extension(name) - name);
    char mark[ATLAS_MARK_SIZE];
    atlas_mark(set->view->owner, mark);
    return is_for_one_page && !has_page_with_same_stem(set, name) && data_mentions(set, name, mark) &&
           data_mentions(set, name, joined_name(search->set, name, length, "."));
}

static void find_pages(Search *search) {
    const OutputSet *set = search->set;
    TextList names = names_beside(set, set->view->output.pattern, output_fixed_length(&set->view->output));
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *path = path_beside(set, name);
        if (text_map_find(&search->stale->known, path) != TEXT_MAP_MISSING) {
            continue;
        }
        if (!is_page_name(name)) {
            if (is_named_like_a_page(set, name) && is_data_of_missing_page(search, name)) {
                add(search, name, STALE_DATA);
            }
        } else if (is_marked_for(set, name, path)) {
            remove_page(search, name);
        } else if (is_named_like_a_page(set, name) && !is_source(search, path)) {
            consider_unmarked_page(search, name);
        }
    }
}

static void find_for_set(Search *search) {
    const OutputSet *set = search->set;
    for (size_t i = 0; i < set->view->caps.count; i++) {
        find_sprite_files(search, set->view->caps.formats[i], set->view->output.name, STALE_DATA);
    }
    size_t before = search->stale->count;
    find_pages(search);
    bool changes_page = search->stale->count > before;
    for (size_t i = 0; i < set->page_count; i++) {
        if (!set->is_written[i]) {
            changes_page = true;
            find_data_of(search, set->pages[i].image, STALE_OTHER_FORMAT);
        }
    }
    if (changes_page && view_has_script(set->view)) {
        find_recorded_files(search);
    }
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const StaleOutput *)a)->path, ((const StaleOutput *)b)->path);
}

bool find_stale_outputs(OutputSets *sets, StaleOutputs *stale) {
    *stale = (StaleOutputs){.known = {sets->arena.allocator}};
    Search search = {stale, sets};
    for (const OutputSet *set = sets->items; set < sets->items + sets->count; set++) {
        for (size_t i = 0; i < set->count; i++) {
            sets->failed |= text_map_add(&stale->known, set->files[i].info.path, 0) == TEXT_MAP_MISSING;
        }
    }
    for (size_t i = 0; i < sets->count && !sets->failed; i++) {
        search.set = &sets->items[i];
        find_for_set(&search);
    }
    if (stale->items) {
        qsort(stale->items, stale->count, sizeof(StaleOutput), compare_paths);
    }
    return !sets->failed;
}

void stale_outputs_free(StaleOutputs *stale) {
    memory_free(stale->known.allocator, stale->items);
    text_map_free(&stale->known);
}

#include "build/commit/leftovers.h"

#include "base/path.h"
#include "base/text.h"
#include "build/commit/commit.h"
#include "build/store/hashed_names.h"
#include "build/store/mark.h"

#include <stdlib.h>

typedef struct Search {
    Leftovers *leftovers;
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
    return file_info(path, &info) == 0 && search->sources &&
           bsearch(&info.id, search->sources, search->source_count, sizeof(FileId), compare_ids);
}

static bool is_known(const Search *search, const char *name) {
    return text_map_find(&search->leftovers->known, path_beside(search->ownership, search->run, name)) !=
           TEXT_MAP_MISSING;
}

// False if it is an input, and so stays.
static bool add(Search *search, const char *name, LeftoverKind kind) {
    Leftovers *leftovers = search->leftovers;
    Leftover leftover = {path_beside(search->ownership, search->run, name), search->run, kind};
    if (is_source(search, leftover.path)) {
        return false;
    }
    if (array_make_room(&leftovers->items, &leftovers->capacity, leftovers->count, sizeof leftover) &&
        text_map_add(&leftovers->known, leftover.path, 0) != TEXT_MAP_MISSING) {
        leftovers->items[leftovers->count++] = leftover;
    } else {
        search->ownership->failed = true;
    }
    return true;
}

static const char *joined(const Search *search, const char *start, size_t length, const char *end) {
    const char *name = arena_printf(&search->ownership->arena, "%.*s%s", (int)length, start, end);
    search->ownership->failed |= !name;
    return name ? name : "";
}

static bool is_in_folder(const Search *search, const char *name) {
    return names_beside(search->ownership, search->run, name, strlen(name) + 1).count > 0;
}

/* Data */

// The files at or below `name`, of a format that has one for each sprite.
static void find_sprite_files(Search *search, const char *name, LeftoverKind kind) {
    Ownership *ownership = search->ownership;
    const char *path = path_beside(ownership, search->run, name);
    FileKind found = is_known(search, name) || file_is_link(path) ? FILE_MISSING : file_kind(path);
    FileOwner owner = found == FILE_REGULAR ? owner_of_data(ownership, search->run, name) : OWNER_NONE;
    if (owner == OWNER_THIS || owner == OWNER_THIS_RESAVED) {
        add(search, name, owner == OWNER_THIS ? kind : LEFTOVER_UNMARKED);
    }
    size_t count = 0;
    const char **entries =
        found == FILE_FOLDER ? folder_index_find(&ownership->folders, path, "", 0, &count) : NULL;
    const char *folder = count ? joined(search, name, strlen(name), "/") : "";
    for (size_t i = 0; i < count && !ownership->failed; i++) {
        find_sprite_files(search, joined(search, folder, strlen(folder), entries[i]), kind);
    }
}

static void find_sprite_folders(Search *search, const Format *format, const char *stem, size_t length,
                                LeftoverKind kind) {
    for (size_t i = 0; format->sprite_files && format->sprite_files->places[i]; i++) {
        const char *name = joined(search, stem, length, format->sprite_files->places[i]);
        if (is_in_folder(search, name)) {
            find_sprite_files(search, name, kind);
        }
    }
}

// Lists of names stay right whatever becomes of a page.
static void find_data_named(Search *search, const char *page, size_t length, LeftoverKind kind) {
    for (size_t i = 0; format_at(i); i++) {
        const Format *format = format_at(i);
        const char *name = joined(search, page, length, format->info.extension);
        if (format->sprite_files && kind != LEFTOVER_UNMARKED) {
            find_sprite_folders(search, format, page, length, kind);
        } else if (is_in_folder(search, name) && !is_known(search, name) &&
                   data_names_page(search->ownership, search->run, name, page) &&
                   owner_of_data(search->ownership, search->run, name) == OWNER_THIS) {
            add(search, name, kind);
        }
    }
}

// Data is named after its page, with or without the number.
static void find_data_of(Search *search, const char *page, LeftoverKind kind) {
    const Run *run = search->run;
    size_t stem = length_before_hash(page);
    size_t number = stem;
    while (number > 0 && char_is_digit(page[number - 1])) {
        number--;
    }
    find_data_named(search, page, stem, kind);
    if (number < stem && number > strlen(run->owner) && page[number - 1] == '-') {
        find_data_named(search, page, number - 1, kind);
    } else if (output_numbers_all(&run->output)) {
        find_data_named(search, run->output.name, strlen(run->output.name), kind);
    }
    // The engine writes sidecars too, so they are ours only in a run that has their format.
    const Consumers *consumers = run->plane == PLANE_COLOR ? &run->consumers : &run->leader->consumers;
    for (size_t i = 0; kind == LEFTOVER_DATA && i < consumers->count; i++) {
        const Format *format = consumers->formats[i];
        const char *name = joined(search, page, strlen(page), format->info.extension);
        if (format->is_sidecar && is_in_folder(search, name) && !is_known(search, name)) {
            add(search, name, kind);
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
            add(search, name, LEFTOVER_DATA);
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

// Whether it has the name of the run's page of this number, but for any hash.
static bool is_named_as_page(const Search *search, const char *name, size_t page) {
    const char *stem = output_page_stem(&search->ownership->arena, &search->run->output, page);
    search->ownership->failed |= !stem;
    return stem && length_before_hash(name) == strlen(stem) && text_starts_with(name, stem) &&
           text_equal(path_extension(name), path_extension(search->run->atlas.pages[0].image));
}

// An optimiser strips the mark. Such a page is known by the data that stayed with it, or failing that by a
// name that follows on from this run's pages. `*next_page` is the number that would come next.
static bool seems_left_over(Search *search, const char *name, size_t *next_page) {
    const char *data = NULL;
    FileOwner owner = owner_of_page(search->ownership, search->run, name, &data);
    bool follows = is_named_as_page(search, name, *next_page);
    *next_page += follows && owner != OWNER_OTHER_OUTPUT;
    if (owner == OWNER_THIS_RESAVED) {
        return true;
    }
    if (owner != OWNER_UNKNOWN) {
        return follows && owner == OWNER_OTHER_PACKER;
    }
    for (size_t i = 0; length_before_hash(name) < (size_t)(path_extension(name) - name) && i < *next_page;
         i++) {
        follows |= is_named_as_page(search, name, i);
    }
    const char *stem = joined(search, name, length_before_hash(name), ".");
    TextList namesakes = names_beside(search->ownership, search->run, stem, strlen(stem));
    for (size_t i = 0; follows && i < namesakes.count; i++) { // it is another packer's atlas
        const char *other = namesakes.items[i];
        follows = is_page_name(other) || is_known(search, other) ||
                  !inlay_atlas_detect(path_beside(search->ownership, search->run, other),
                                      &search->ownership->failed);
    }
    return follows;
}

// NAME-10 must come after NAME-9.
static int compare_page_names(const void *first, const void *second) {
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    return strlen(a) != strlen(b) ? (strlen(a) < strlen(b) ? -1 : 1) : strcmp(a, b);
}

// The output's name, then a number, a scale or a hash.
static bool is_named_like_a_page(const Run *run, const char *name) {
    const char *rest = text_starts_with(name, run->output.name) ? name + strlen(run->output.name) : "";
    return output_numbers_all(&run->output) || *rest == '.' || *rest == '@' ||
           (*rest == '-' && char_is_digit(rest[1]));
}

static void find_pages(Search *search) {
    const Run *run = search->run;
    TextList names =
        names_beside(search->ownership, run, run->output.pattern, output_fixed_length(&run->output));
    PathList unmarked = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!is_page_name(name) || is_known(search, name)) {
            continue;
        }
        const char *path = path_beside(search->ownership, run, name);
        if (!is_marked_for(run, name, path)) {
            if (is_named_like_a_page(run, name) && !is_source(search, path) && !mark_is_on_file(path, NULL)) {
                path_list_add(&unmarked, name);
            }
        } else if (add(search, name, LEFTOVER_PAGE)) {
            find_data_of(search, name, LEFTOVER_DATA);
        }
    }
    if (unmarked.items) {
        qsort(unmarked.items, unmarked.count, sizeof *unmarked.items, compare_page_names);
    }
    for (size_t i = 0, next_page = run->atlas.page_count; i < unmarked.count; i++) {
        if (seems_left_over(search, unmarked.items[i], &next_page) &&
            add(search, unmarked.items[i], LEFTOVER_UNMARKED)) {
            find_data_of(search, unmarked.items[i], LEFTOVER_UNMARKED);
        }
    }
    search->ownership->failed |= unmarked.failed;
    free(unmarked.items);
}

static void find_for_run(Search *search) {
    const Run *run = search->run;
    for (size_t i = 0; i < run->consumers.count; i++) {
        find_sprite_folders(search, run->consumers.formats[i], run->output.name, strlen(run->output.name),
                            LEFTOVER_DATA);
    }
    size_t before = search->leftovers->count;
    find_pages(search);
    bool changes_page = search->leftovers->count > before;
    for (size_t i = 0; i < run->atlas.page_count; i++) {
        if (!run->outputs[i].is_on_disk) {
            changes_page = true;
            find_data_of(search, run->atlas.pages[i].image, LEFTOVER_OTHER_FORMAT);
        }
    }
    if (changes_page && has_script(run)) {
        find_recorded_files(search);
    }
}

static bool note_outputs(Leftovers *leftovers, const Run *run) {
    bool done = true;
    for (size_t i = 0; i < run->summary.output_count; i++) {
        done &= text_map_add(&leftovers->known, run->outputs[i].info.path, 0) != TEXT_MAP_MISSING;
    }
    const Output *sides[] = {&run->depfile, &run->report};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        done &=
            !sides[i]->parts || text_map_add(&leftovers->known, sides[i]->info.path, 0) != TEXT_MAP_MISSING;
    }
    return done;
}

static int compare_leftovers(const void *a, const void *b) {
    return strcmp(((const Leftover *)a)->path, ((const Leftover *)b)->path);
}

bool find_leftovers(Leftovers *leftovers, Run *const *runs, size_t count) {
    Search search = {leftovers, &leftovers->ownership, runs, count};
    for (size_t i = 0; i < count; i++) {
        search.ownership->failed |= !note_outputs(leftovers, runs[i]);
    }
    for (size_t i = 0; i < count && !search.ownership->failed; i++) {
        search.run = runs[i];
        find_for_run(&search);
    }
    free(search.sources);
    if (leftovers->items) {
        qsort(leftovers->items, leftovers->count, sizeof(Leftover), compare_leftovers);
    }
    return !search.ownership->failed && !search.ownership->folders.failed;
}

void leftovers_free(Leftovers *leftovers) {
    free(leftovers->items);
    text_map_free(&leftovers->known);
    ownership_free(&leftovers->ownership);
}

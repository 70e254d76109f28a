// Marks tell the files of earlier runs from other people's.
#include "base/path.h"
#include "base/text.h"
#include "build/commit/commit.h"
#include "build/commit/in_use.h"
#include "build/store/hashed_names.h"
#include "build/store/mark.h"

#include <errno.h>
#include <stdlib.h>

/** The folder that was listed last, since the atlases of a project tend to share one. */
typedef struct Listing {
    const char *folder;
    const char **names; /**< From malloc. */
    size_t count, capacity;
    Arena arena;
    bool lacks_memory;
} Listing;

typedef struct Sweep {
    Leftovers *leftovers;
    const Run *run;
    Run *const *runs;
    size_t run_count;
    InUse *in_use;
    const char **suspects; /**< The names in the folder that start as ours, and are no outputs. */
    size_t suspect_count, suspect_capacity;
    TextMap suspect_names;
} Sweep;

/** A page whose data files may be left over. */
typedef struct OldPage {
    const char *path;
    const Output *successor; /**< NULL if it is left over itself. */
} OldPage;

// NAME.png or NAME-12.png, with or without a hash, and of any texture.
static bool is_named_like_a_page(const char *name, const char *output_name) {
    if (!text_starts_with(name, output_name)) {
        return false;
    }
    const char *rest = name + strlen(output_name);
    size_t digits = *rest == '-' ? strspn(rest + 1, "0123456789") : 0;
    rest += digits ? 1 + digits : 0;
    rest = rest == name + length_before_hash(name) ? path_extension(name) : rest;
    size_t kind = 0;
    while (texture_extensions[kind] && !text_equal(rest, texture_extensions[kind])) {
        kind++;
    }
    return texture_extensions[kind] != NULL;
}

// The first run also looks for the pages of variants that are no longer made, whatever their suffixes.
static bool may_be_page(const Run *run, const char *name) {
    return is_named_like_a_page(name, run->output.name) ||
           (run == run->first && text_starts_with(name, run->owner) &&
            is_named_like_a_page(path_extension(name), ""));
}

static bool note_name(void *context, const char *name, FileKind kind) {
    (void)kind;
    Listing *listing = context;
    const char *copy = arena_text(&listing->arena, name);
    listing->lacks_memory =
        !copy || !array_make_room(&listing->names, &listing->capacity, listing->count, sizeof copy);
    if (!listing->lacks_memory) {
        listing->names[listing->count++] = copy;
    }
    return !listing->lacks_memory;
}

// False if memory runs out.
static bool list_names(Listing *listing, const char *folder) {
    if (listing->folder && text_equal(listing->folder, folder)) {
        return true;
    }
    arena_free(&listing->arena);
    listing->folder = folder;
    listing->count = 0;
    return folder_list(folder, note_name, listing) != ENOMEM && !listing->lacks_memory;
}

static void note_suspect(Sweep *sweep, const char *name) {
    Leftovers *leftovers = sweep->leftovers;
    const char *path =
        text_starts_with(name, sweep->run->owner) ? leftovers_suspect(leftovers, sweep->run, name) : NULL;
    if (!path) {
        return;
    }
    if (!array_make_room(&sweep->suspects, &sweep->suspect_capacity, sweep->suspect_count, sizeof path) ||
        text_map_add(&sweep->suspect_names, path_name(path), 0) == TEXT_MAP_MISSING) {
        leftovers->failed = true;
        return;
    }
    sweep->suspects[sweep->suspect_count++] = path_name(path);
}

static bool is_source(const Sweep *sweep, const char *path) {
    if (!sweep->in_use->is_listed && !in_use_list(sweep->in_use, sweep->runs, sweep->run_count)) {
        sweep->leftovers->failed = true;
    }
    return in_use_as_source(sweep->in_use, path);
}

// A variant's pages are its own, whether it was made alone or with others.
static bool is_ours(const Run *run, const char *path) {
    return mark_is_on_file(path, run->owner) ||
           (is_named_like_a_page(path_name(path), run->output.name) &&
            (mark_is_on_file(path, run->atlas.base_name) ||
             (run->plane == PLANE_COLOR && mark_is_on_file(path, run->output.name))));
}

static bool is_of_run(const Run *run, const Format *format) {
    for (size_t i = 0; i < run->consumers.count; i++) {
        if (run->consumers.formats[i] == format) {
            return true;
        }
    }
    return false;
}

static bool starts_a_line_or_string(Bytes content, const char *name) {
    size_t length = strlen(name);
    for (size_t at = 0; at + length <= content.size; at++) {
        if ((at == 0 || content.data[at - 1] == '\n' || content.data[at - 1] == '"') &&
            memcmp(content.data + at, name, length) == 0) {
            return true;
        }
    }
    return false;
}

// A name with other characters may be escaped, and some formats name no page at all.
static bool is_about_another_page(Bytes content, const char *page) {
    bool is_plain = true;
    for (const char *at = page; *at; at++) {
        is_plain &= char_is_letter_or_digit(*at) || strchr("-_.", *at);
    }
    return is_plain && bytes_contain(content, path_extension(page)) && !bytes_contain(content, page);
}

static bool bears_mark(const Sweep *sweep, const char *path, const Format *format, OldPage page) {
    Scratch scratch = {0};
    Bytes content;
    int error = file_read(path, INT32_MAX, &scratch, &content, NULL);
    sweep->leftovers->failed |= error == ENOMEM;
    bool found = !error && bytes_contain(content, format->mark) &&
                 !(page.successor && is_about_another_page(content, path_name(page.path))) &&
                 (!format->shares_mark ||
                  (starts_a_line_or_string(content, path_name(page.path)) && is_ours(sweep->run, page.path)));
    scratch_free(&scratch);
    return found;
}

// Runs in several formats may share a page, so their data stays for as long as the page does.
static void suspect_data(const Sweep *sweep, OldPage page, const Format *format, size_t stem,
                         const char *end) {
    Leftovers *leftovers = sweep->leftovers;
    const char *name = arena_printf(&leftovers->arena, "%.*s%s", (int)stem, path_name(page.path), end);
    if (name && text_map_find(&sweep->suspect_names, name) == TEXT_MAP_MISSING) {
        return;
    }
    const Output *next = page.successor;
    Leftover leftover = {leftovers_suspect(leftovers, sweep->run, name), sweep->run,
                         next ? LEFTOVER_OTHER_FORMAT : LEFTOVER_DATA};
    if (!leftover.path || (next && next->is_on_disk)) {
        return;
    }
    if (format->sprite_files) {
        find_stale_sprite_files(leftovers, format->sprite_files, name, leftover);
    } else if (bears_mark(sweep, leftover.path, format, page) && !is_source(sweep, leftover.path)) {
        leftovers_add(leftovers, leftover);
    }
}

static void find_data_named(const Sweep *sweep, OldPage page, size_t stem) {
    for (size_t i = 0; format_at(i); i++) {
        const Format *format = format_at(i);
        if (format->mark && !format->is_sidecar) {
            suspect_data(sweep, page, format, stem, format->info.extension);
        }
        for (size_t j = 0; format->sprite_files && format->sprite_files->places[j]; j++) {
            suspect_data(sweep, page, format, stem, format->sprite_files->places[j]);
        }
    }
}

// Data files are named after their page, with or without its number.
static void find_data_of(const Sweep *sweep, OldPage page) {
    const char *name = path_name(page.path);
    size_t owner_length = strlen(sweep->run->owner);
    size_t stem = max_size(length_before_hash(name), owner_length);
    size_t number = stem;
    while (number > owner_length && name[number - 1] >= '0' && name[number - 1] <= '9') {
        number--;
    }
    find_data_named(sweep, page, stem);
    if (number < stem && number > owner_length && name[number - 1] == '-') {
        find_data_named(sweep, page, number - 1);
    }
    // The engine writes sidecars too, so they are ours only in a run that has their format.
    for (size_t i = 0; format_at(i) && !page.successor; i++) {
        if (format_at(i)->is_sidecar && is_of_run(sweep->run, format_at(i))) {
            suspect_data(sweep, page, format_at(i), strlen(name), format_at(i)->info.extension);
        }
    }
}

static void find_files_of_gone_sprites(Leftovers *leftovers, const Run *run) {
    for (size_t i = 0; i < run->consumers.count; i++) {
        const SpriteFiles *files = run->consumers.formats[i]->sprite_files;
        for (size_t j = 0; files && files->places[j]; j++) {
            const char *name = arena_printf(&leftovers->arena, "%s%s", run->output.name, files->places[j]);
            find_stale_sprite_files(leftovers, files, name, (Leftover){.run = run, .kind = LEFTOVER_DATA});
        }
    }
}

static void sweep_folder(Sweep *sweep, Listing *listing) {
    const Run *run = sweep->run;
    Leftovers *leftovers = sweep->leftovers;
    leftovers->failed |= !list_names(listing, run->output.folder);
    for (size_t i = 0; i < listing->count && !leftovers->failed; i++) {
        note_suspect(sweep, listing->names[i]);
    }
    for (size_t i = 0; i < sweep->suspect_count; i++) {
        const char *name = sweep->suspects[i];
        const char *path = may_be_page(run, name) ? leftovers_suspect(leftovers, run, name) : NULL;
        if (path && is_ours(run, path) && !is_source(sweep, path)) {
            leftovers_add(leftovers, (Leftover){path, run, LEFTOVER_PAGE});
            find_data_of(sweep, (OldPage){path});
        }
    }
    for (size_t i = 0; sweep->suspect_count > 0 && i < run->atlas.page_count; i++) {
        find_data_of(sweep, (OldPage){run->outputs[i].info.path, &run->outputs[i]});
    }
    free(sweep->suspects);
    text_map_free(&sweep->suspect_names);
}

static int compare_leftovers(const void *a, const void *b) {
    return strcmp(((const Leftover *)a)->path, ((const Leftover *)b)->path);
}

bool find_leftovers(Leftovers *leftovers, Run *const *runs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; run_file(runs[i], j); j++) {
            leftovers->failed |=
                text_map_add(&leftovers->known, run_file(runs[i], j)->info.path, 0) == TEXT_MAP_MISSING;
        }
    }
    for (size_t i = 0; i < count && !leftovers->failed; i++) {
        find_files_of_gone_sprites(leftovers, runs[i]);
    }
    InUse in_use = {0};
    Listing listing = {0};
    for (size_t i = 0; i < count && !leftovers->failed; i++) {
        sweep_folder(&(Sweep){leftovers, runs[i], runs, count, &in_use}, &listing);
    }
    free(listing.names);
    arena_free(&listing.arena);
    in_use_free(&in_use);
    if (leftovers->items) {
        qsort(leftovers->items, leftovers->count, sizeof(Leftover), compare_leftovers);
    }
    return !leftovers->failed;
}

// Listing a folder, for the dialogs that pick one.
#include "base/file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/converting.h"
#include "editor/core/routes.h"
#include "host/process.h"

#include <errno.h>
#include <stdlib.h>

enum { LARGEST_TRIED_PROJECT = 4 << 20 };

typedef enum Group { FOLDERS, PROJECTS, IMAGES, GROUP_COUNT } Group;

typedef struct Item {
    const char *name, *key;
    Group group;
} Item;

typedef struct Listing {
    Arena *arena;
    const char *folder;
    const char *file; /**< The name of the one in it that was asked for, or NULL. */
    Item *items;
    size_t count, capacity;
    bool failed;
} Listing;

// A game has many JSON files, so one under another name than the usual must prove to be a project.
static bool is_project(const Listing *listing, const char *name) {
    const char *path = path_join(listing->arena, listing->folder, name);
    FileInfo info;
    bool is_small = path && file_info(AMBIENT_FILES, path, &info) == 0 && info.size <= LARGEST_TRIED_PROJECT;
    if (text_equal(name, USUAL_PROJECT) || (is_small && can_convert(path))) {
        return true;
    }
    inlay_project *project = NULL;
    bool has_input = is_small && text_starts_with_any_case(path_extension(name), ".json") &&
                     inlay_project_load(path, &project, NULL) == INLAY_OK &&
                     inlay_options_is_set(inlay_project_options(project, 0), "input");
    inlay_project_destroy(project);
    return has_input;
}

static bool add_item(void *context, const char *name, FileKind kind) {
    Listing *listing = context;
    Group group = kind == FILE_FOLDER ? FOLDERS : is_image_name(name) ? IMAGES : PROJECTS;
    if (name[0] == '.' || (group != FOLDERS && kind != FILE_REGULAR) ||
        (group == PROJECTS && !is_project(listing, name))) {
        return true;
    }
    Item item = {arena_text(listing->arena, name), text_natural_key(listing->arena, name, strlen(name)),
                 group};
    listing->failed = !item.name || !item.key ||
                      !array_make_room(&listing->items, &listing->capacity, listing->count, sizeof item);
    if (!listing->failed) {
        listing->items[listing->count++] = item;
    }
    return !listing->failed;
}

static int compare_items(const void *first, const void *second) {
    const Item *a = first;
    const Item *b = second;
    return text_equal(a->key, b->key) ? strcmp(a->name, b->name) : strcmp(a->key, b->key);
}

static void write_listing(Buffer *out, const Listing *listing) {
    static const char *const starts[GROUP_COUNT] = {",\"folders\":[", "],\"projects\":[", "],\"images\":["};
    const char *parent = path_parent(listing->arena, listing->folder);
    json_text(out, "{\"path\":", listing->folder);
    json_text(out, ",\"parent\":", parent && *parent && !text_equal(parent, listing->folder) ? parent : NULL);
    json_text(out, ",\"file\":", listing->file);
    json_text(out, ",\"home\":", process_home_folder());
    for (Group group = FOLDERS; group < GROUP_COUNT; group++) {
        buffer_text(out, starts[group]);
        for (size_t i = 0, count = 0; listing->items && i < listing->count; i++) {
            if (listing->items[i].group == group) {
                json_text(out, count++ ? "," : "", listing->items[i].name);
            }
        }
    }
    buffer_text(out, "]}");
    out->failed |= listing->failed;
}

inlay_status route_folder(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)workspace;
    (void)request;
    const char *path = http_query(exchange, "path");
    Listing listing = {&exchange->arena, path ? file_resolve(AMBIENT_FILES, &exchange->arena, path) : NULL};
    if (listing.folder && file_kind(AMBIENT_FILES, listing.folder) == FILE_REGULAR) {
        listing.file = path_name(listing.folder);
        listing.folder = path_parent(listing.arena, listing.folder);
    }
    if (!listing.folder) {
        return log_no_memory(exchange->log);
    }
    int error = folder_list(AMBIENT_FILES, listing.folder, add_item, &listing);
    if (listing.items) {
        qsort(listing.items, listing.count, sizeof(Item), compare_items);
    }
    write_listing(&exchange->answer, &listing);
    free(listing.items);
    return error ? log_error(exchange->log, error == ENOENT ? INLAY_NOT_FOUND : INLAY_BAD_INPUT,
                             IN_FILE(listing.folder), "cannot be opened: %s", file_error_text(error))
                 : INLAY_OK;
}

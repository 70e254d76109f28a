// The routes for choosing what to open: a folder's contents, and the projects that were opened last.
#include "base/path.h"
#include "base/text.h"
#include "editor/core/routes.h"

#include <errno.h>
#include <stdlib.h>

enum { LARGEST_TRIED_PROJECT = 4 << 20 };

typedef enum Group { FOLDERS, PROJECTS, IMAGES, GROUP_COUNT } Group;

typedef struct Item {
    const char *name, *key;
    Group group;
} Item;

typedef struct Listing {
    const Host *host;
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
    bool is_small =
        path && file_info(listing->host->files, path, &info) == 0 && info.size <= LARGEST_TRIED_PROJECT;
    if (text_equal(name, USUAL_PROJECT) || (is_small && can_convert(listing->host, path))) {
        return true;
    }
    inlay_project *project = NULL;
    bool has_input = is_small && text_starts_with_any_case(path_extension(name), ".json") &&
                     inlay_project_load_with(listing->host, path, &project, NULL) == INLAY_OK &&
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
    listing->failed =
        !item.name || !item.key || !ARRAY_ADD(NULL, listing->items, listing->count, listing->capacity, item);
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
    json_text(out, ",\"home\":", host_home_folder(listing->host));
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

inlay_status route_folder(Workspace *workspace, Exchange *exchange) {
    const char *path = exchange_query(exchange, "path");
    Listing listing = {workspace->host, &exchange->arena,
                       path ? file_resolve(workspace->fs, &exchange->arena, path) : NULL};
    if (listing.folder && file_kind(workspace->fs, listing.folder) == FILE_REGULAR) {
        listing.file = path_name(listing.folder);
        listing.folder = path_parent(listing.arena, listing.folder);
    }
    if (!listing.folder) {
        return log_no_memory(exchange->log);
    }
    int error = folder_list(workspace->fs, listing.folder, add_item, &listing);
    if (listing.items) {
        qsort(listing.items, listing.count, sizeof(Item), compare_items);
    }
    write_listing(&exchange->answer, &listing);
    free(listing.items);
    return error ? log_error(exchange->log, error == ENOENT ? INLAY_NOT_FOUND : INLAY_BAD_INPUT,
                             IN_FILE(listing.folder), "cannot be opened: %s", file_error_text(error))
                 : INLAY_OK;
}

enum { MOST_KEPT = 20, MOST_BYTES = 1 << 20 };

typedef struct Recent {
    const Host *host;
    const char *file; /**< NULL if the list cannot be kept. */
    const char *paths[MOST_KEPT];
    size_t count;
} Recent;

// A folder or another tool's file stands for its project, once that is saved.
static const char *project_for_path(const Files *fs, Arena *arena, const char *path) {
    const char *own = file_kind(fs, path) == FILE_FOLDER ? path_join(arena, path, USUAL_PROJECT)
                                                         : arena_printf(arena, "%s." USUAL_PROJECT, path);
    return own && file_kind(fs, own) == FILE_REGULAR ? own : path;
}

static void append(Recent *recent, const char *path, const char *unwanted) {
    bool is_wanted = recent->count < MOST_KEPT && !text_equal(path, unwanted);
    for (size_t i = 0; i < recent->count; i++) {
        is_wanted &= !text_equal(recent->paths[i], path);
    }
    if (is_wanted) {
        recent->paths[recent->count++] = path;
    }
}

// Adds the stored paths. A damaged list is started again, but one that cannot be read now is left alone.
static void load(Recent *recent, Arena *arena, const char *unwanted) {
    const char *file = recent->file;
    Scratch scratch = {0};
    Bytes text;
    JsonDocument list;
    int error = file ? file_read(recent->host->files, file, MOST_BYTES, &scratch, &text, NULL) : ENOMEM;
    inlay_status status = error ? INLAY_NOT_FOUND : json_read(text, file, arena, &list, NULL);
    scratch_free(&scratch);
    recent->file = (!error || error == ENOENT || error == EFBIG) && status != INLAY_NO_MEMORY ? file : NULL;
    for (const Json *item = status ? NULL : list.root->first; item; item = item->next) {
        if (item->type == JSON_STRING && path_is_absolute(item->text)) {
            append(recent, project_for_path(recent->host->files, arena, item->text), unwanted);
        }
    }
}

static int save(const Recent *recent) {
    Buffer text = {0};
    buffer_char(&text, '[');
    for (size_t i = 0; i < recent->count; i++) {
        json_text(&text, i ? ",\n  " : "\n  ", recent->paths[i]);
    }
    buffer_text(&text, "\n]\n");
    Bytes bytes = buffer_bytes(&text);
    int error = !recent->file ? EIO
                : text.failed
                    ? ENOMEM
                    : files_write_together(recent->host->files, &(FileToWrite){recent->file, &bytes, 1}, 1,
                                           &(size_t){0});
    buffer_free(&text);
    return error;
}

void recent_add(const Workspace *workspace, const char *path) {
    if (!path || !utf8_is_valid(path)) {
        return;
    }
    Arena arena = {0};
    Recent recent = {workspace->host, workspace->recent_list};
    append(&recent, project_for_path(workspace->fs, &arena, path), "");
    load(&recent, &arena, "");
    save(&recent);
    arena_free(&arena);
}

// A missing project is not shown but stays in the list, since its drive may come back.
static void write_answer(Buffer *out, const Recent *recent) {
    json_text(out, "{\"home\":", host_home_folder(recent->host));
    buffer_text(out, ",\"projects\":[");
    for (size_t i = 0, count = 0; i < recent->count; i++) {
        FileKind kind = file_kind(recent->host->files, recent->paths[i]);
        if (kind != FILE_MISSING) {
            json_text(out, count++ ? ",{\"path\":" : "{\"path\":", recent->paths[i]);
            json_bool(out, ",\"isFolder\":", kind == FILE_FOLDER);
            buffer_char(out, '}');
        }
    }
    buffer_text(out, "]}");
}

inlay_status route_recent(Workspace *workspace, Exchange *exchange) {
    const char *unwanted = exchange->json ? request_text(exchange->json, "forget", "") : "";
    Recent recent = {workspace->host, workspace->recent_list};
    load(&recent, &exchange->arena, unwanted);
    int error = *unwanted ? save(&recent) : 0;
    write_answer(&exchange->answer, &recent);
    return error ? log_error(exchange->log, INLAY_CANNOT_WRITE, IN_FILE(recent.file),
                             "the list of recent projects cannot be written: %s", file_error_text(error))
                 : INLAY_OK;
}

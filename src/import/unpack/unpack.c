// Every file is made in memory and checked against the folder, and then all are written or none.
#include "import/unpack/unpack.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/text.h"
#include "base/text_map.h"
#include "base/transaction.h"
#include "codec/png_write_image.h"
#include "import/pages.h"
#include "import/restore.h"

typedef struct Worker {
    PngEncoder *encoder;
    Scratch pixels;
    Arena arena;
    bool lacks_memory;
} Worker;

typedef struct Unpacking {
    inlay_atlas *atlas;
    const char *folder;
    inlay_log *log;
    Arena arena;
    UnpackedNames names;
    FileToWrite (*images)[PLANE_COUNT]; /**< By frame. One that is not to be written has no path. */
    const ImportedPage *page;           /**< The one that is loaded. */
    Worker workers[POOL_MOST_WORKERS];
} Unpacking;

// Always RGBA, since these are files to paint on.
static bool encode_png(Worker *worker, Image image, FileToWrite *file) {
    Buffer png = {0};
    png.failed = !png_write_image(worker->encoder, image, NULL, &png);
    Bytes content = buffer_move_to(&png, &worker->arena);
    file->parts = content.data ? arena_copy(&worker->arena, &content, sizeof content) : NULL;
    file->part_count = 1;
    return file->parts != NULL;
}

// Packing fills in the same for a sprite that has no such file.
static bool is_neutral(Image image, inlay_rect part, Plane plane) {
    for (int y = part.y; y < part.y + part.h; y++) {
        for (int x = part.x; x < part.x + part.w; x++) {
            if (image.pixels[(size_t)y * (size_t)image.w + (size_t)x] != plane_neutral(plane)) {
                return false;
            }
        }
    }
    return true;
}

static bool make_image(const Unpacking *unpacking, Worker *worker, size_t index, Plane plane) {
    const ImportedPage *page = page_plane(unpacking->page, plane);
    if (!page || !page->pixels.pixels) {
        return true;
    }
    const ImportedFrame *frame = &unpacking->atlas->frames[index];
    Image image = {NULL, frame->frame.source.w, frame->frame.source.h};
    image.pixels = scratch_reserve(&worker->pixels, image_bytes(image));
    if (!image.pixels || !(worker->encoder || (worker->encoder = png_encoder_create()))) {
        return false;
    }
    frame_restore_whole(frame, page->pixels, image.pixels);
    if (plane != PLANE_COLOR && is_neutral(image, frame->frame.trim, plane)) {
        return true;
    }
    const char *name = arena_printf(&worker->arena, "%s%s.png", unpacking->names.stems[index],
                                    unpacking->names.suffixes[plane]);
    FileToWrite *file = &unpacking->images[index][plane];
    file->path = name ? path_join(&worker->arena, unpacking->folder, name) : NULL;
    return file->path && encode_png(worker, image, file);
}

static void make_sprite(void *context, size_t task, int worker_number) {
    Unpacking *unpacking = context;
    Worker *worker = &unpacking->workers[worker_number];
    for (Plane plane = PLANE_COLOR; plane < PLANE_COUNT; plane++) {
        worker->lacks_memory |= !make_image(unpacking, worker, unpacking->page->frames.items[task], plane);
    }
}

// One page, with its companions, is in memory at a time.
static inlay_status make_sprites(Unpacking *unpacking) {
    inlay_atlas *atlas = unpacking->atlas;
    Pool *pool = pool_create(0);
    inlay_status status = pool ? INLAY_OK : log_no_memory(unpacking->log);
    for (size_t i = 0; i < atlas->page_count && status == INLAY_OK; i++) {
        ImportedPage *page = &atlas->pages[i];
        if (page->frames.count == 0) {
            continue;
        }
        status = page_load(atlas, page, unpacking->log);
        status = status ? status : page_load_companions(atlas, page, unpacking->log);
        if (status == INLAY_OK) {
            unpacking->page = page;
            pool_run(pool, page->frames.count, make_sprite, unpacking);
        }
        page_unload(page);
    }
    pool_destroy(pool);
    for (size_t i = 0; i < COUNT_OF(unpacking->workers) && status == INLAY_OK; i++) {
        status = unpacking->workers[i].lacks_memory ? log_no_memory(unpacking->log) : INLAY_OK;
    }
    return status;
}

// The rest of `path` after the folder, or NULL if it is not in it. Both are resolved.
static const char *below(const char *folder, const char *path) {
    size_t length = strlen(folder) - text_equal(folder, "/");
    return strncmp(folder, path, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

/** The atlas's own files, resolved, which even `replace` leaves alone. */
typedef struct Originals {
    TextMap paths;
    TextList pages_in_folder; /**< As patterns. */
} Originals;

static bool list_originals(Unpacking *unpacking, const char *folder, Originals *originals) {
    const inlay_atlas *atlas = unpacking->atlas;
    TextList *pages = &originals->pages_in_folder;
    bool done =
        (pages->items = ARENA_ARRAY(&unpacking->arena, const char *, imported_path_count(atlas))) != NULL;
    for (size_t i = 0; i < imported_path_count(atlas) && done; i++) {
        const char *path = imported_path(atlas, i);
        const char *resolved = path ? file_resolve(AMBIENT_FILES, &unpacking->arena, path) : "";
        done = resolved && text_map_add(&originals->paths, resolved, i) != TEXT_MAP_MISSING;
        if (done && i >= atlas->file_count && below(folder, resolved)) {
            done = (pages->items[pages->count++] =
                        glob_for_file(&unpacking->arena, below(folder, resolved))) != NULL;
        }
    }
    return done;
}

static inlay_status check_file(Unpacking *unpacking, const FileToWrite *file, const char *folder,
                               const Originals *originals, bool replace) {
    const char *resolved = file_resolve(AMBIENT_FILES, &unpacking->arena, file->path);
    const char *fault = NULL;
    if (!resolved) {
        return log_no_memory(unpacking->log);
    }
    if (file_is_link(AMBIENT_FILES, file->path) || !below(folder, resolved)) {
        fault = "it would be written through a link. Remove the link, or unpack into another folder";
    } else if (text_map_find(&originals->paths, resolved) != TEXT_MAP_MISSING) {
        fault = "it is part of the atlas, and would be overwritten. Unpack into another folder";
    } else if (file_kind(AMBIENT_FILES, file->path) != FILE_MISSING &&
               file_kind(AMBIENT_FILES, file->path) != FILE_REGULAR) {
        fault = "something that is not a file is in the way. Move it, or unpack into another folder";
    } else if (!replace && file_kind(AMBIENT_FILES, file->path) == FILE_REGULAR &&
               !file_is_written(AMBIENT_FILES, file)) {
        fault = "it already exists, so nothing was written. Unpack into another folder, or replace what is "
                "there with --force";
    }
    return fault ? log_error(unpacking->log, INLAY_CANNOT_WRITE, IN_FILE(file->path), "%s", fault) : INLAY_OK;
}

// The images, and then the project. Gives how many there are, or 0 if memory runs out.
static size_t list_files(Unpacking *unpacking, const Originals *originals, FileToWrite *files) {
    size_t count = 0;
    for (size_t i = 0; i < unpacking->atlas->frame_count * PLANE_COUNT; i++) {
        files[count] = unpacking->images[i / PLANE_COUNT][i % PLANE_COUNT];
        count += files[count].path != NULL;
    }
    Arena *arena = &unpacking->arena;
    Buffer text = {0};
    unpack_project(&text, unpacking->atlas, &unpacking->names, originals->pages_in_folder);
    Bytes project = buffer_move_to(&text, arena);
    files[count] = (FileToWrite){path_join(arena, unpacking->folder, "inlay.json"),
                                 arena_copy(arena, &project, sizeof project), 1};
    return project.data && files[count].path && files[count].parts ? count + 1 : 0;
}

static inlay_status unpack(Unpacking *unpacking, Originals *originals, bool replace) {
    Arena *arena = &unpacking->arena;
    const inlay_atlas *atlas = unpacking->atlas;
    const char *folder = file_resolve(AMBIENT_FILES, arena, unpacking->folder);
    FileToWrite *files = ARENA_ARRAY(arena, FileToWrite, atlas->frame_count * PLANE_COUNT + 1);
    unpacking->images = arena_zeroed(arena, atlas->frame_count, sizeof *unpacking->images);
    if (!folder || !files || !unpacking->images || !list_originals(unpacking, folder, originals) ||
        !unpack_names(atlas, arena, &unpacking->names, unpacking->log)) {
        return log_no_memory(unpacking->log);
    }
    inlay_status status = make_sprites(unpacking);
    size_t count = status ? 0 : list_files(unpacking, originals, files);
    status = status || count ? status : log_no_memory(unpacking->log);
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        status = check_file(unpacking, &files[i], folder, originals, replace);
    }
    size_t failed = 0;
    int error = status ? 0 : files_write_together(AMBIENT_FILES, files, count, &failed);
    return error ? log_error(unpacking->log, INLAY_CANNOT_WRITE, IN_FILE(files[failed].path),
                             "cannot be written: %s. Nothing was changed", file_error_text(error))
                 : status;
}

inlay_status inlay_atlas_unpack(inlay_atlas *atlas, const char *folder, bool replace, inlay_log *log) {
    Unpacking unpacking = {atlas, *folder ? folder : ".", log};
    Originals originals = {0};
    inlay_status status = unpack(&unpacking, &originals, replace);
    for (size_t i = 0; i < COUNT_OF(unpacking.workers); i++) {
        png_encoder_destroy(unpacking.workers[i].encoder);
        scratch_free(&unpacking.workers[i].pixels);
        arena_free(&unpacking.workers[i].arena);
    }
    text_map_free(&originals.paths);
    arena_free(&unpacking.arena);
    return status;
}

#include "export/formats/unity_settings.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define ASSETS "/Assets/"

// The keys that are left empty depend on what the page holds.
static const char NEW_FILE[] = "fileFormatVersion: 2\n"
                               "guid: %s\n"
                               "TextureImporter:\n"
                               "  internalIDToNameTable:\n"
                               "  externalObjects: {}\n"
                               "  serializedVersion: 11\n"
                               "  mipmaps:\n"
                               "    enableMipMap: 0\n"
                               "    sRGBTexture: 1\n"
                               "  maxTextureSize: 16384\n"
                               "  textureSettings:\n"
                               "    serializedVersion: 2\n"
                               "    filterMode: 1\n"
                               "    aniso: 1\n"
                               "    mipBias: 0\n"
                               "    wrapU: 1\n"
                               "    wrapV: 1\n"
                               "    wrapW: 1\n"
                               "  nPOTScale: 0\n"
                               "  spriteMode:\n"
                               "  spriteExtrude: 1\n"
                               "  spriteMeshType: 0\n"
                               "  spritePixelsToUnits: %s\n"
                               "  spriteGenerateFallbackPhysicsShape: 1\n"
                               "  alphaUsage: 1\n"
                               "  alphaIsTransparency: 1\n"
                               "  textureType:\n"
                               "  textureShape: 1\n"
                               "  platformSettings:\n"
                               "  - serializedVersion: 3\n"
                               "    buildTarget: DefaultTexturePlatform\n"
                               "    maxTextureSize: 16384\n"
                               "    textureFormat: -1\n"
                               "    textureCompression: 0\n"
                               "  spriteSheet:\n"
                               "    serializedVersion: 2\n"
                               "    sprites:\n";

typedef struct Opening {
    Export *export;
    Plane plane;
    const inlay_page *page;
    const char *path;
    UnityMeta *meta;
    bool lacks_memory;
} Opening;

static bool has_key(const UnityMeta *meta, const char *key) {
    return unity_meta_find(meta, 0, key) < meta->line_count;
}

// Replaces the line that has the same key, if there is one.
static void set_line(Opening *opening, const char *line) {
    Arena *arena = &opening->export->arena;
    const char *key = arena_substring(arena, line, strcspn(line, ":") + 1);
    char *copy = key ? arena_text(arena, line) : NULL;
    size_t at = copy ? unity_meta_find(opening->meta, 0, key) : SIZE_MAX;
    if (at < opening->meta->line_count) {
        opening->meta->lines[at] = copy;
    }
    opening->lacks_memory |= !copy;
}

// A hash of the page's path below Assets, so that atlases of one name differ and every checkout agrees.
static const char *new_guid(const Opening *opening) {
    Arena *arena = &opening->export->arena;
    const char *folder = file_resolve(AMBIENT_FILES, arena, opening->export->folder);
    const char *path = folder ? path_join(arena, folder, opening->page->image) : NULL;
    if (!path) {
        return NULL;
    }
    const char *below = opening->page->image;
    for (const char *at = path; (at = strstr(at, ASSETS)); at++) {
        below = at + strlen(ASSETS);
    }
    return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, hash_bytes(below, strlen(below), 1),
                        hash_bytes(below, strlen(below), 2));
}

static inlay_status start_new_file(Opening *opening, const char *guid) {
    Arena *arena = &opening->export->arena;
    guid = guid ? guid : new_guid(opening);
    Buffer unit = {0}; // a sprite is as large in the world at every scale
    buffer_number(&unit, 100 * atlas_stated_scale(opening->export->atlas));
    const char *text = guid ? arena_printf(arena, NEW_FILE, guid, buffer_string(&unit)) : NULL;
    text = unit.failed ? NULL : text;
    buffer_free(&unit);
    inlay_status status = text ? unity_meta_read((Bytes){(const uint8_t *)text, strlen(text)}, opening->path,
                                                 arena, opening->meta, opening->export->log)
                               : log_no_memory(opening->export->log);
    if (status == INLAY_OK && opening->plane != PLANE_COLOR) {
        set_line(opening, "  internalIDToNameTable: []");
        set_line(opening, "  spriteMode: 0");
        set_line(opening, "  alphaIsTransparency: 0");
        set_line(opening, opening->plane == PLANE_NORMAL ? "  textureType: 1" : "  textureType: 0");
        set_line(opening, "    sprites: []");
    }
    return status;
}

static inlay_status read_old_file(Opening *opening) {
    inlay_log *log = opening->export->log;
    UnityMeta *old = opening->meta;
    Scratch scratch = {0};
    Bytes file = {0};
    int error = file_read(AMBIENT_FILES, opening->path, MOST_META_BYTES, &scratch, &file, NULL);
    inlay_status status =
        error ? INLAY_OK : unity_meta_read(file, opening->path, &opening->export->arena, old, log);
    scratch_free(&scratch);
    if (status != INLAY_OK) {
        return status;
    }
    if (error == ENOENT || error == ENOTDIR || (!error && old->line_count == 0)) {
        return start_new_file(opening, NULL);
    }
    if (error) {
        return error == ENOMEM ? log_no_memory(log)
                               : log_error(log, INLAY_BAD_INPUT, IN_FILE(opening->path),
                                           "cannot be read: %s. Fix that, since it holds the sprites' ids",
                                           file_error_text(error));
    }
    if (!has_key(old, "fileFormatVersion:") || !has_key(old, "guid:") || has_key(old, "<<<<<<<")) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(opening->path),
                         "it %s, so the ids that scenes use cannot be kept. Repair it, or delete it to start "
                         "afresh",
                         has_key(old, "<<<<<<<") ? "has a merge conflict" : "is not a Unity .meta file");
    }
    return has_key(old, "    sprites:")
               ? INLAY_OK
               : start_new_file(opening, unity_meta_value(old->lines[unity_meta_find(old, 0, "guid:")]));
}

// A new page is imported as the first one is, but has a guid of its own and none of that page's maps.
static inlay_status inherit_settings(Opening *opening, const char *first_path) {
    const char *own_path = opening->path;
    opening->path = first_path;
    inlay_status status = read_old_file(opening);
    opening->path = own_path;
    if (status != INLAY_OK) {
        return status;
    }
    UnityMeta *old = opening->meta;
    const char *guid = new_guid(opening);
    char *line = guid ? arena_printf(&opening->export->arena, "guid: %s", guid) : NULL;
    char *no_maps = arena_text(&opening->export->arena, MAPS_KEY " []");
    if (!line || !no_maps) {
        return log_no_memory(opening->export->log);
    }
    old->lines[unity_meta_find(old, 0, "guid:")] = line;
    size_t maps = unity_meta_find(old, 0, MAPS_KEY);
    if (maps < old->line_count) {
        size_t end = unity_meta_block_end(old, maps);
        old->lines[maps++] = no_maps;
        memmove(old->lines + maps, old->lines + end, (old->line_count - end) * sizeof *old->lines);
        old->line_count -= end - maps;
    }
    return INLAY_OK;
}

static void warn_of_shrinking(const Opening *opening) {
    const UnityMeta *old = opening->meta;
    size_t line = unity_meta_find(old, 0, "    maxTextureSize:"); // the first platform is the default
    long most = line < old->line_count ? strtol(unity_meta_value(old->lines[line]), NULL, 10) : 0;
    if (most > 0 && most < max_int(opening->page->size.w, opening->page->size.h)) {
        log_warning(opening->export->log, IN_FILE(opening->path),
                    "Unity will shrink this %dx%d page to its Max Size of %ld. Raise that, or pack with "
                    "--max-size %ld",
                    opening->page->size.w, opening->page->size.h, most, most);
    }
}

inlay_status unity_open_settings(Export *export, Plane plane, size_t page, UnityMeta *meta) {
    const Atlas *atlas = plane == PLANE_COLOR ? export->atlas : export->atlas->companions[plane];
    const TextureSettings *texture = &atlas->settings->texture;
    Opening opening = {export, plane, &atlas->pages[page], export->sidecars[plane][page], meta};
    inlay_status status = page > 0 && file_kind(AMBIENT_FILES, opening.path) == FILE_MISSING
                              ? inherit_settings(&opening, export->sidecars[plane][0])
                              : read_old_file(&opening);
    if (status != INLAY_OK) {
        return status;
    }
    if (texture->filter) {
        set_line(&opening,
                 texture->filter == PAGE_FILTER_NEAREST ? "    filterMode: 0" : "    filterMode: 1");
    }
    if (texture->mipmaps) {
        set_line(&opening, "    enableMipMap: 1");
    }
    if (plane_is_data(plane)) {
        set_line(&opening, "    sRGBTexture: 0");
    }
    warn_of_shrinking(&opening);
    return opening.lacks_memory ? log_no_memory(export->log) : INLAY_OK;
}

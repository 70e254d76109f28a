// The .meta file from which Unity slices a texture. Where one exists, only its sprites are replaced: the
// guid and the sprites' ids, by which scenes refer to them, and the user's import settings all stay.
#include "base/file.h"
#include "base/hash.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "export/escape.h"
#include "export/formats/built_in.h"
#include "export/formats/unity_meta.h"
#include "model/mesh.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define ASSETS "/Assets/"

enum { MOST_META_BYTES = 1 << 30, USUAL_SPRITE_BYTES = 640 };

// The parts that write_page replaces are left empty.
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

typedef struct Sheet {
    Export *export;
    const inlay_page *page;
    IndexList frames;
    const char *path;
    UnityMeta old;
    SpriteIds *ids; /**< One for each of `frames`. */
    bool has_meshes;
} Sheet;

static const inlay_frame *frame_of(const Sheet *sheet, size_t index) {
    return &sheet->export->atlas->frames[sheet->frames.items[index]];
}

// Bare where no YAML reader could take it for anything but text, as Unity writes it.
static void write_name(Buffer *out, const char *before, const char *name) {
    static const char *const keywords[] = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
    bool is_bare = char_lower(*name) >= 'a' && char_lower(*name) <= 'z';
    const char *at = name;
    for (; *at && is_bare; at++) {
        is_bare = char_is_letter_or_digit(*at) || strchr("_/-.", *at);
    }
    for (size_t i = 0; i < COUNT_OF(keywords) && is_bare && (size_t)(at - name) <= strlen("false"); i++) {
        is_bare = !text_equal_any_case(name, keywords[i]);
    }
    if (is_bare) {
        buffer_text(out, before);
        buffer_text(out, name);
    } else {
        yaml_text(out, before, name);
    }
}

static void write_vector(Buffer *out, const char *before, double x, double y) {
    buffer_text(out, before);
    json_number(out, "{x: ", x);
    json_number(out, ", y: ", y);
    buffer_char(out, '}');
}

// From the centre of the stored rectangle, y up.
static void write_paths(Buffer *out, const char *key, inlay_rect trim, const inlay_polygon *paths,
                        size_t count) {
    buffer_text(out, count ? key : "");
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < paths[i].vertex_count; j++) {
            inlay_vector at = paths[i].vertices[j];
            write_vector(out, j ? "\n        - " : "\n      - - ", at.x - trim.x - trim.w / 2.0,
                         trim.y + trim.h / 2.0 - at.y);
        }
    }
}

// Unity would trace an outline of its own for a plain sprite, so that gets its rectangle.
static void write_outline(Buffer *out, const inlay_frame *frame) {
    inlay_rect trim = frame->trim;
    inlay_vector corners[] = {{trim.x, trim.y},
                              {trim.x + trim.w, trim.y},
                              {trim.x + trim.w, trim.y + trim.h},
                              {trim.x, trim.y + trim.h}};
    const inlay_polygon *paths = &(inlay_polygon){corners, COUNT_OF(corners)};
    Arena arena = {0};
    size_t count = frame->mesh ? mesh_outlines(frame->mesh, &arena, &paths) : 1;
    out->failed |= count == 0;
    write_paths(out, "\n      outline:", trim, paths, count);
    arena_free(&arena);
}

static void write_sprite(Buffer *out, const Sheet *sheet, size_t index) {
    const inlay_frame *frame = frame_of(sheet, index);
    SpriteIds ids = sheet->ids[index];
    inlay_rect trim = frame->trim;
    write_name(out, "    - serializedVersion: 2\n      name: ", frame->name);
    json_int(out, "\n      rect:\n        serializedVersion: 2\n        x: ", frame->x);
    json_int(out, "\n        y: ", sheet->page->size.h - frame->y - trim.h);
    json_int(out, "\n        width: ", trim.w);
    json_int(out, "\n        height: ", trim.h);
    // Unity knows nothing of trimming, so a pivot measured on what is left keeps the sprite in place.
    inlay_vector pivot = pivot_or_center(frame);
    write_vector(out, "\n      alignment: 9\n      pivot: ", (pivot.x - trim.x) / trim.w,
                 (trim.y + trim.h - pivot.y) / trim.h);
    inlay_insets border = frame->logic->slice ? *frame->logic->slice : (inlay_insets){0};
    json_int(out, "\n      border: {x: ", border.left);
    json_int(out, ", y: ", border.bottom);
    json_int(out, ", z: ", border.right);
    json_int(out, ", w: ", border.top);
    buffer_char(out, '}');
    if (sheet->has_meshes) {
        write_outline(out, frame);
    }
    write_paths(out, "\n      physicsShape:", trim, frame->logic->outlines, frame->logic->outline_count);
    buffer_text(out, "\n      spriteID: ");
    buffer_text(out, ids.sprite_id);
    buffer_text(out, "\n      internalID: ");
    buffer_text(out, ids.internal_id);
    buffer_char(out, '\n');
}

static void write_sprites(Buffer *out, const Sheet *sheet) {
    buffer_text(out, "    sprites:\n");
    for (size_t i = 0; i < sheet->frames.count; i++) {
        write_sprite(out, sheet, i);
    }
    buffer_text(out, "    nameFileIdTable:\n");
    for (size_t i = 0; i < sheet->frames.count; i++) {
        write_name(out, "      ", frame_of(sheet, i)->name);
        buffer_text(out, ": ");
        buffer_text(out, sheet->ids[i].internal_id);
        buffer_char(out, '\n');
    }
}

static void write_id_table(Buffer *out, const Sheet *sheet) {
    buffer_text(out, "  internalIDToNameTable:\n");
    for (size_t i = 0; i < sheet->frames.count; i++) {
        buffer_text(out, "  - first:\n      213: "); // the class Sprite
        buffer_text(out, sheet->ids[i].internal_id);
        write_name(out, "\n    second: ", frame_of(sheet, i)->name);
        buffer_char(out, '\n');
    }
}

/** A key whose value is ours to write. */
typedef struct OwnPart {
    const char *key, *text;
    void (*write)(Buffer *out, const Sheet *sheet);
    bool is_for_meshes; /**< Without them it is the user's. */
} OwnPart;

static const OwnPart own_parts[] = {
    {"  internalIDToNameTable:", "", write_id_table},
    {"  spriteMode:", "  spriteMode: 2\n"},                                // Multiple
    {"  textureType:", "  textureType: 8\n"},                              // Sprite
    {"  spriteMeshType:", "  spriteMeshType: 1\n", .is_for_meshes = true}, // Tight, which follows outlines
    {"    sprites:", "", write_sprites},
    {"    nameFileIdTable:", ""}, // it follows the sprites
};

static void write_merged(Buffer *out, const Sheet *sheet) {
    buffer_reserve(out, sheet->frames.count * USUAL_SPRITE_BYTES);
    for (size_t i = 0; i < sheet->old.line_count;) {
        const OwnPart *part = own_parts;
        while (part < own_parts + COUNT_OF(own_parts) && !text_starts_with(sheet->old.lines[i], part->key)) {
            part++;
        }
        if (part == own_parts + COUNT_OF(own_parts) || (part->is_for_meshes && !sheet->has_meshes)) {
            buffer_text(out, sheet->old.lines[i++]);
            buffer_char(out, '\n');
            continue;
        }
        buffer_text(out, part->text);
        if (part->write) {
            part->write(out, sheet);
        }
        i = unity_meta_block_end(&sheet->old, i);
    }
}

// In the form that Unity gives a spriteID made from an internalID: its digits from the lowest, then a tag.
static char *guid_from(Arena *arena, uint64_t number) {
    char *guid = arena_text(arena, "00000000000000000800000000000000");
    for (char *digit = guid; guid && number; number >>= 4) {
        *digit++ = "0123456789abcdef"[number & 15];
    }
    return guid;
}

static uint64_t id_for(const char *name) {
    return hash_bytes(name, strlen(name), 0) >> 1 | 1;
}

// A sheet that was sliced by hand has ids of Unity's making.
static bool has_own_ids(Bytes text) {
    Arena arena = {0};
    UnityMeta meta = {0};
    bool found = false;
    if (unity_meta_read(text, "", &arena, &meta, NULL) == INLAY_OK) {
        for (size_t i = 0; i < meta.id_count && !found; i++) {
            SpriteIds ids = meta.ids[i];
            found = ids.name && ids.internal_id && strtoull(ids.internal_id, NULL, 10) == id_for(ids.name);
        }
    }
    text_map_free(&meta.sprite_names);
    arena_free(&arena);
    return found;
}

static bool settle_ids(Sheet *sheet) {
    Arena *arena = &sheet->export->arena;
    Buffer digits = {0};
    bool done = (sheet->ids = ARENA_ARRAY(arena, SpriteIds, sheet->frames.count)) != NULL;
    for (size_t i = 0; i < sheet->frames.count && done; i++) {
        const char *name = frame_of(sheet, i)->name;
        size_t known = text_map_find(&sheet->old.sprite_names, name);
        SpriteIds ids = known == TEXT_MAP_MISSING ? (SpriteIds){0} : sheet->old.ids[known];
        uint64_t number = id_for(name);
        digits.size = 0;
        buffer_int(&digits, (int64_t)number);
        ids.internal_id = ids.internal_id ? ids.internal_id : arena_text(arena, buffer_string(&digits));
        ids.sprite_id = ids.sprite_id ? ids.sprite_id : guid_from(arena, number);
        sheet->ids[i] = ids;
        done = ids.internal_id && ids.sprite_id && !digits.failed;
    }
    buffer_free(&digits);
    return done;
}

static bool has_key(const UnityMeta *meta, const char *key) {
    return unity_meta_find(meta, 0, key) < meta->line_count;
}

// A hash of the page's path below Assets, so that atlases of one name differ and every checkout agrees.
static const char *new_guid(const Sheet *sheet) {
    Arena *arena = &sheet->export->arena;
    const char *folder = file_resolve(arena, sheet->export->folder);
    const char *path = folder ? path_join(arena, folder, sheet->page->image) : NULL;
    if (!path) {
        return NULL;
    }
    const char *below = sheet->page->image;
    for (const char *at = path; (at = strstr(at, ASSETS)); at++) {
        below = at + strlen(ASSETS);
    }
    return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, hash_bytes(below, strlen(below), 1),
                        hash_bytes(below, strlen(below), 2));
}

static inlay_status start_new_file(Sheet *sheet, const char *guid) {
    Arena *arena = &sheet->export->arena;
    guid = guid ? guid : new_guid(sheet);
    Buffer unit = {0}; // a sprite is as large in the world at every scale
    buffer_number(&unit, 100 * scale_factor(sheet->export->atlas->scale));
    const char *text = guid ? arena_printf(arena, NEW_FILE, guid, buffer_string(&unit)) : NULL;
    text = unit.failed ? NULL : text;
    buffer_free(&unit);
    return text ? unity_meta_read((Bytes){(const uint8_t *)text, strlen(text)}, sheet->path, arena,
                                  &sheet->old, sheet->export->log)
                : log_no_memory(sheet->export->log);
}

static inlay_status read_old_file(Sheet *sheet) {
    inlay_log *log = sheet->export->log;
    UnityMeta *old = &sheet->old;
    Scratch scratch = {0};
    Bytes file = {0};
    int error = file_read(sheet->path, MOST_META_BYTES, &scratch, &file, NULL);
    inlay_status status =
        error ? INLAY_OK : unity_meta_read(file, sheet->path, &sheet->export->arena, old, log);
    scratch_free(&scratch);
    if (status != INLAY_OK) {
        return status;
    }
    if (error == ENOENT || error == ENOTDIR || (!error && old->line_count == 0)) {
        return start_new_file(sheet, NULL);
    }
    if (error) {
        return error == ENOMEM ? log_no_memory(log)
                               : log_error(log, INLAY_BAD_INPUT, IN_FILE(sheet->path),
                                           "cannot be read: %s. Fix that, since it holds the sprites' ids",
                                           file_error_text(error));
    }
    if (!has_key(old, "fileFormatVersion:") || !has_key(old, "guid:") || has_key(old, "<<<<<<<")) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(sheet->path),
                         "it %s, so the ids that scenes use cannot be kept. Repair it, or delete it to start "
                         "afresh",
                         has_key(old, "<<<<<<<") ? "has a merge conflict" : "is not a Unity .meta file");
    }
    return has_key(old, "    sprites:")
               ? INLAY_OK
               : start_new_file(sheet, unity_meta_value(old->lines[unity_meta_find(old, 0, "guid:")]));
}

// A new page is imported as the first one is, but has a guid of its own and none of that page's maps.
static inlay_status inherit_settings(Sheet *sheet, const char *first_path) {
    const char *own_path = sheet->path;
    sheet->path = first_path;
    inlay_status status = read_old_file(sheet);
    sheet->path = own_path;
    if (status != INLAY_OK) {
        return status;
    }
    UnityMeta *old = &sheet->old;
    const char *guid = new_guid(sheet);
    char *line = guid ? arena_printf(&sheet->export->arena, "guid: %s", guid) : NULL;
    char *no_maps = arena_text(&sheet->export->arena, "    secondaryTextures: []");
    if (!line || !no_maps) {
        return log_no_memory(sheet->export->log);
    }
    old->lines[unity_meta_find(old, 0, "guid:")] = line;
    size_t maps = unity_meta_find(old, 0, "    secondaryTextures:");
    if (maps < old->line_count) {
        size_t end = unity_meta_block_end(old, maps);
        old->lines[maps++] = no_maps;
        memmove(old->lines + maps, old->lines + end, (old->line_count - end) * sizeof *old->lines);
        old->line_count -= end - maps;
    }
    return INLAY_OK;
}

static void warn_of_shrinking(const Sheet *sheet) {
    const UnityMeta *old = &sheet->old;
    size_t line = unity_meta_find(old, 0, "    maxTextureSize:"); // the first platform is the default
    long most = line < old->line_count ? strtol(unity_meta_value(old->lines[line]), NULL, 10) : 0;
    if (most > 0 && most < max_int(sheet->page->size.w, sheet->page->size.h)) {
        log_warning(sheet->export->log, IN_FILE(sheet->path),
                    "Unity will shrink this %dx%d page to its Max Size of %ld. Raise that, or pack with "
                    "--max-size %ld",
                    sheet->page->size.w, sheet->page->size.h, most, most);
    }
}

static inlay_status write_page(Export *export, size_t page) {
    Sheet sheet = {export, &export->atlas->pages[page], export->atlas->page_frames[page]};
    for (size_t i = 0; i < sheet.frames.count; i++) {
        sheet.has_meshes |= frame_of(&sheet, i)->mesh != NULL;
    }
    const char *name = arena_printf(&export->arena, "%s.meta", sheet.page->image);
    sheet.path = export->sidecars[page];
    inlay_status status = page > 0 && file_kind(sheet.path) == FILE_MISSING
                              ? inherit_settings(&sheet, export->sidecars[0])
                              : read_old_file(&sheet);
    status = status || settle_ids(&sheet) ? status : log_no_memory(export->log);
    if (status == INLAY_OK) {
        warn_of_shrinking(&sheet);
        write_merged(export_file(export, name), &sheet);
    }
    text_map_free(&sheet.old.sprite_names);
    return status;
}

static inlay_status write_unity(Export *export) {
    inlay_status status = INLAY_OK;
    for (size_t page = 0; page < export->atlas->page_count && status == INLAY_OK; page++) {
        status = write_page(export, page);
    }
    return status;
}

const Format unity_format = {
    .info = {.name = "unity",
             .needs = &unity_needs,
             .description = "Unity's PAGE.png.meta; keeps its ids and import settings",
             .extension = ".meta",
             .files = INLAY_FILE_PER_PAGE,
             .trim = true,
             .pages = true,
             .pivots = true,
             .slices = true,
             .outlines = true,
             .polygons = true},
    .write = write_unity,
    .has_own_content = has_own_ids,
    .is_sidecar = true,
    .needs_fixed_names = true,
};

// A page's guid and import settings for Unity: those of its .meta file, or else new ones.
#include "base/buffer.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "export/escape.h"
#include "export/export.h"
#include "export/formats/built_in.h"
#include "export/formats/unity_meta.h"
#include "model/atlas.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAPS_KEY "    secondaryTextures:"

/** Gives the file's lines, changed only where the options or the plane demand it. They have a guid. */
inlay_status unity_open_settings(Export *export, Plane plane, size_t page, UnityMeta *meta);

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

// Keeping what was set for single sprites in Unity's Sprite Editor. To tell that from what an earlier run
// wrote, the .meta file's userData holds a hash of each pivot, border and shape that we wrote.

#define USER_KEY "  userData:"

/** What both inlay and the Sprite Editor can set. */
typedef enum SpritePart { PART_PIVOT, PART_BORDER, PART_OUTLINE, PART_PHYSICS_SHAPE, PART_COUNT } SpritePart;

typedef struct UnityEdits {
    const UnityMeta *old;
    TextMap written; /**< The hashes in the old file. */
    bool has_hashes;
    Buffer user_data; /**< For the new file. */
} UnityEdits;

/** False if memory runs out. Free it in any case. */
bool unity_edits_open(UnityEdits *edits, const UnityMeta *old, Arena *arena);
void unity_edits_free(UnityEdits *edits);

/** Whether the line is a userData that is empty, or ours. */
bool unity_is_own_user_data(const char *line);

/**
 * `out` holds our lines for a part from `start` on, each after a line break. If the project leaves that part
 * open and it was set in Unity, Unity's lines take their place.
 */
void unity_edits_merge(UnityEdits *edits, Buffer *out, size_t start, const inlay_frame *frame,
                       SpritePart part, bool is_from_project);

/** Adds the keys of the sprite that only Unity writes, such as its bones, each after a line break. */
void unity_edits_copy_rest(const UnityEdits *edits, Buffer *out, const char *name);

#define HASHES_START "inlay-wrote-"
#define PIVOT_KEY "pivot:"

enum { HASH_DIGITS = 8, KEY_COLUMN = 6, CENTER = 0, CUSTOM = 9, THOUSANDTHS = 1000 };

static const char *const part_keys[PART_COUNT] = {[PART_PIVOT] = "alignment:",
                                                  [PART_BORDER] = "border:",
                                                  [PART_OUTLINE] = "outline:",
                                                  [PART_PHYSICS_SHAPE] = "physicsShape:"};

/** The numbers in a part's lines. */
typedef struct Numbers {
    char hash[HASH_DIGITS + 1];
    double first;
    bool is_usual; /**< It is what a sprite has if nobody sets it. */
} Numbers;

bool unity_is_own_user_data(const char *line) {
    return text_starts_with(line, USER_KEY) &&
           (!*unity_meta_value(line) || text_starts_with(unity_meta_value(line), HASHES_START));
}

bool unity_edits_open(UnityEdits *edits, const UnityMeta *old, Arena *arena) {
    *edits = (UnityEdits){old};
    buffer_text(&edits->user_data, USER_KEY " " HASHES_START);
    size_t line = unity_meta_find(old, 0, USER_KEY " " HASHES_START);
    edits->has_hashes = line < old->line_count;
    const char *hashes = edits->has_hashes ? unity_meta_value(old->lines[line]) + strlen(HASHES_START) : "";
    for (size_t at = 0, end = strspn(hashes, "0123456789abcdef"); at + HASH_DIGITS <= end;
         at += HASH_DIGITS) {
        const char *hash = arena_substring(arena, hashes + at, HASH_DIGITS);
        if (!hash || text_map_add(&edits->written, hash, 0) == TEXT_MAP_MISSING) {
            return false;
        }
    }
    return true;
}

void unity_edits_free(UnityEdits *edits) {
    text_map_free(&edits->written);
    buffer_free(&edits->user_data);
}

// Unity holds them as floats, and spells them in its own way.
static Numbers read_numbers(const char *text, const char *name, SpritePart part) {
    Numbers numbers = {.is_usual = true};
    uint64_t hash = hash_bytes(name, strlen(name), part);
    size_t count = 0;
    for (double value = 0; (text = strstr(text, ": "));) {
        text += strlen(": ");
        if (text_read_number(&text, &value) && fabs(value) < INT32_MAX) {
            hash = hash_bytes("", 0, hash + (uint64_t)llround((double)(float)value * THOUSANDTHS));
            numbers.first = count ? numbers.first : value;
            numbers.is_usual &= value == (part != PART_PIVOT ? 0 : count ? 0.5 : CUSTOM);
            count++;
        }
    }
    numbers.is_usual |= part == PART_PIVOT && numbers.first == CENTER;
    snprintf(numbers.hash, sizeof numbers.hash, "%08lx", (unsigned long)(hash >> 32));
    return numbers;
}

static bool is_of_part(const char *key, SpritePart part) {
    return text_starts_with(key, part_keys[part]) || (part == PART_PIVOT && text_starts_with(key, PIVOT_KEY));
}

static bool is_unitys_own(const char *key) {
    static const char *const ours[] = {"serializedVersion:", "name:", "rect:", "spriteID:", "internalID:"};
    bool is_ours = false;
    for (size_t i = 0; i < COUNT_OF(ours); i++) {
        is_ours |= text_starts_with(key, ours[i]);
    }
    for (SpritePart part = PART_PIVOT; part < PART_COUNT; part++) {
        is_ours |= is_of_part(key, part);
    }
    return !is_ours;
}

// PART_COUNT stands for the keys that only Unity writes.
static void copy_lines(const UnityMeta *old, size_t sprite, SpritePart part, Buffer *out) {
    bool is_wanted = false;
    for (size_t i = old->ids[sprite].line + 1; i < old->line_count; i++) {
        const char *line = old->lines[i];
        size_t indent = strspn(line, " ");
        if (indent < KEY_COLUMN) {
            return;
        }
        if (indent == KEY_COLUMN && line[indent] != '-') {
            is_wanted = part == PART_COUNT ? is_unitys_own(line + indent) : is_of_part(line + indent, part);
        }
        if (is_wanted) {
            buffer_char(out, '\n');
            buffer_text(out, line);
        }
    }
}

// With no hashes to go by, a custom pivot may be the one that we gave a trimmed sprite.
static bool was_set_in_unity(const UnityEdits *edits, Numbers found, size_t sprite, const inlay_frame *frame,
                             SpritePart part) {
    inlay_rect rect = edits->old->rects[sprite];
    bool may_be_ours = edits->has_hashes ? text_map_find(&edits->written, found.hash) != TEXT_MAP_MISSING
                                         : part == PART_PIVOT && found.first == CUSTOM &&
                                               (rect.w != frame->source.w || rect.h != frame->source.h);
    return !found.is_usual && !may_be_ours;
}

void unity_edits_merge(UnityEdits *edits, Buffer *out, size_t start, const inlay_frame *frame,
                       SpritePart part, bool is_from_project) {
    const char *text = buffer_string(out);
    Numbers ours = read_numbers(out->failed ? "" : text + start, frame->name, part);
    size_t sprite = text_map_find(&edits->old->sprite_names, frame->name);
    if (!is_from_project && sprite != TEXT_MAP_MISSING && !out->failed) {
        size_t end = out->size;
        copy_lines(edits->old, sprite, part, out);
        text = buffer_string(out);
        Numbers found = read_numbers(out->failed ? "" : text + end, frame->name, part);
        if (!text_equal(found.hash, ours.hash) && was_set_in_unity(edits, found, sprite, frame, part)) {
            memmove(out->data + start, out->data + end, out->size - end);
            out->size -= end - start;
            return;
        }
        out->size = end;
    }
    buffer_text(&edits->user_data, ours.is_usual ? "" : ours.hash);
}

void unity_edits_copy_rest(const UnityEdits *edits, Buffer *out, const char *name) {
    size_t sprite = text_map_find(&edits->old->sprite_names, name);
    if (sprite != TEXT_MAP_MISSING) {
        copy_lines(edits->old, sprite, PART_COUNT, out);
    }
}

// The .meta file from which Unity slices a texture. Where one exists, only its sprites are replaced: the
// guid and the sprites' ids, by which scenes refer to them, and the user's import settings all stay.

enum { USUAL_SPRITE_BYTES = 640 };

/** The properties by which shaders find a sprite's secondary textures. */
static const char *const map_names[PLANE_COUNT] = {
    [PLANE_NORMAL] = "_NormalMap", [PLANE_EMISSIVE] = "_EmissionMap", [PLANE_MASK] = "_MaskTex"};

typedef struct Sheet {
    Export *export;
    const inlay_page *page;
    IndexList frames;
    UnityMeta old;
    UnityEdits *edits;
    SpriteIds *ids; /**< One for each of `frames`. */
    const char *companion_guids[PLANE_COUNT];
    bool has_meshes, has_companions;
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
    size_t start = out->size;
    // Unity knows nothing of trimming, so a pivot measured on what is left keeps the sprite in place.
    inlay_vector pivot = pivot_or_center(frame);
    write_vector(out, "\n      alignment: 9\n      pivot: ", (pivot.x - trim.x) / trim.w,
                 (trim.y + trim.h - pivot.y) / trim.h);
    unity_edits_merge(sheet->edits, out, start, frame, PART_PIVOT, frame->logic->pivot != NULL);
    start = out->size;
    inlay_insets border = frame->logic->slice ? *frame->logic->slice : (inlay_insets){0};
    json_int(out, "\n      border: {x: ", border.left);
    json_int(out, ", y: ", border.bottom);
    json_int(out, ", z: ", border.right);
    json_int(out, ", w: ", border.top);
    buffer_char(out, '}');
    unity_edits_merge(sheet->edits, out, start, frame, PART_BORDER, frame->logic->slice != NULL);
    start = out->size;
    if (sheet->has_meshes) {
        write_outline(out, frame);
    }
    unity_edits_merge(sheet->edits, out, start, frame, PART_OUTLINE, frame->mesh != NULL);
    start = out->size;
    write_paths(out, "\n      physicsShape:", trim, frame->logic->outlines, frame->logic->outline_count);
    unity_edits_merge(sheet->edits, out, start, frame, PART_PHYSICS_SHAPE, frame->logic->outline_count > 0);
    unity_edits_copy_rest(sheet->edits, out, frame->name);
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

// Each entry of the old list, from line `start`, stays unless it has the name of one of ours.
static void write_other_maps(Buffer *out, const Sheet *sheet, size_t start) {
    const UnityMeta *old = &sheet->old;
    size_t end = unity_meta_block_end(old, start);
    for (size_t first = start + 1; first < end;) {
        size_t last = min_size(unity_meta_find(old, first + 1, "    - "), end);
        bool is_ours = false;
        for (size_t i = first; i < last; i++) {
            for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
                is_ours |= sheet->companion_guids[plane] &&
                           text_equal(unity_meta_value(old->lines[i]), map_names[plane]);
            }
        }
        for (; first < last; first++) {
            buffer_printf(out, "%s%s", is_ours ? "" : old->lines[first], is_ours ? "" : "\n");
        }
    }
}

static void write_maps(Buffer *out, const Sheet *sheet) {
    buffer_text(out, MAPS_KEY "\n");
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (sheet->companion_guids[plane]) { // 2800000 is the file's Texture2D
            buffer_printf(out, "    - texture: {fileID: 2800000, guid: %s, type: 3}\n      name: %s\n",
                          sheet->companion_guids[plane], map_names[plane]);
        }
    }
    size_t start = unity_meta_find(&sheet->old, 0, MAPS_KEY);
    if (start < sheet->old.line_count) {
        write_other_maps(out, sheet, start);
    }
}

static void write_sheet(Buffer *out, const Sheet *sheet) {
    write_sprites(out, sheet);
    if (sheet->has_companions) {
        write_maps(out, sheet);
    }
}

static bool has_meshes(const Sheet *sheet) {
    return sheet->has_meshes;
}

static bool has_companions(const Sheet *sheet) {
    return sheet->has_companions;
}

/** A key whose value is ours to write. */
typedef struct OwnPart {
    const char *key, *text;
    void (*write)(Buffer *out, const Sheet *sheet);
    bool (*only_if)(const Sheet *sheet); /**< Otherwise it is the user's. */
} OwnPart;

static const OwnPart own_parts[] = {
    {"  internalIDToNameTable:", "", write_id_table},
    {"  spriteMode:", "  spriteMode: 2\n"},                                // Multiple
    {"  textureType:", "  textureType: 8\n"},                              // Sprite
    {"  spriteMeshType:", "  spriteMeshType: 1\n", .only_if = has_meshes}, // Tight, which follows outlines
    {"    sprites:", "", write_sheet},
    {"    nameFileIdTable:", ""}, // these two follow the sprites
    {MAPS_KEY, "", .only_if = has_companions},
};

// It is complete only once the sprites are written. Unity keeps no comments, so the atlas's mark goes here
// too.
static void insert_user_data(Buffer *out, size_t at, const Sheet *sheet) {
    Buffer *line = &sheet->edits->user_data;
    export_atlas_mark(sheet->export, line, (size_t)(sheet->page - sheet->export->atlas->pages), ".", "");
    buffer_char(line, '\n');
    out->failed |= line->failed;
    if (!out->failed && buffer_reserve(out, line->size)) {
        memmove(out->data + at + line->size, out->data + at, out->size - at);
        memcpy(out->data + at, line->data, line->size);
        out->size += line->size;
    }
}

static void write_merged(Buffer *out, const Sheet *sheet) {
    buffer_reserve(out, sheet->frames.count * USUAL_SPRITE_BYTES);
    bool has_user_data = unity_meta_find(&sheet->old, 0, USER_KEY) < sheet->old.line_count;
    size_t user_data_at = SIZE_MAX;
    for (size_t i = 0; i < sheet->old.line_count;) {
        if (unity_is_own_user_data(sheet->old.lines[i])) {
            user_data_at = out->size;
            i++;
            continue;
        }
        if (!has_user_data && text_starts_with(sheet->old.lines[i], "  spriteSheet:")) {
            user_data_at = out->size;
        }
        const OwnPart *part = own_parts;
        while (part < own_parts + COUNT_OF(own_parts) && !text_starts_with(sheet->old.lines[i], part->key)) {
            part++;
        }
        if (part == own_parts + COUNT_OF(own_parts) || (part->only_if && !part->only_if(sheet))) {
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
    if (user_data_at != SIZE_MAX) {
        insert_user_data(out, user_data_at, sheet);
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
    TextMap taken = {0};
    for (size_t i = 0; i < sheet->old.id_count && done; i++) {
        const char *id = sheet->old.ids[i].internal_id;
        done = !id || text_map_add(&taken, id, i) != TEXT_MAP_MISSING;
    }
    for (size_t i = 0; i < sheet->frames.count && done; i++) {
        const char *name = frame_of(sheet, i)->name;
        size_t known = text_map_find(&sheet->old.sprite_names, name);
        SpriteIds ids = known == TEXT_MAP_MISSING ? (SpriteIds){0} : sheet->old.ids[known];
        uint64_t number = id_for(name);
        digits.size = 0;
        buffer_int(&digits, (int64_t)number);
        // A sprite that was renamed in Unity keeps the id that its old name gave it.
        while (!ids.internal_id && text_map_find(&taken, buffer_string(&digits)) != TEXT_MAP_MISSING) {
            number = (number + 2) & INT64_MAX;
            digits.size = 0;
            buffer_int(&digits, (int64_t)number);
        }
        ids.internal_id = ids.internal_id ? ids.internal_id : arena_text(arena, buffer_string(&digits));
        ids.sprite_id = ids.sprite_id ? ids.sprite_id : guid_from(arena, number);
        sheet->ids[i] = ids;
        done = ids.internal_id && ids.sprite_id && !digits.failed;
    }
    text_map_free(&taken);
    buffer_free(&digits);
    return done;
}

static Buffer *start_meta(Export *export, const inlay_page *page) {
    return export_file(export, arena_printf(&export->arena, "%s.meta", page->image));
}

// It is no sprite sheet, so the file has nothing to merge. Gives its guid.
static inlay_status write_companion(Export *export, Plane plane, size_t page, const char **guid) {
    UnityMeta meta = {0};
    inlay_status status = unity_open_settings(export, plane, page, &meta);
    if (status == INLAY_OK) {
        Buffer *out = start_meta(export, &export->atlas->companions[plane]->pages[page]);
        for (size_t i = 0; i < meta.line_count; i++) {
            buffer_printf(out, "%s\n", meta.lines[i]);
        }
        *guid = unity_meta_value(meta.lines[unity_meta_find(&meta, 0, "guid:")]);
    }
    text_map_free(&meta.sprite_names);
    return status;
}

static inlay_status write_page(Export *export, size_t page) {
    UnityEdits edits = {0};
    Sheet sheet = {export, &export->atlas->pages[page], export->atlas->page_frames[page], .edits = &edits};
    for (size_t i = 0; i < sheet.frames.count; i++) {
        sheet.has_meshes |= frame_of(&sheet, i)->mesh != NULL;
    }
    inlay_status status = INLAY_OK;
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT && status == INLAY_OK; plane++) {
        if (export->atlas->companions[plane]) {
            status = write_companion(export, plane, page, &sheet.companion_guids[plane]);
            sheet.has_companions = true;
        }
    }
    status = status ? status : unity_open_settings(export, PLANE_COLOR, page, &sheet.old);
    status = status || (settle_ids(&sheet) && unity_edits_open(&edits, &sheet.old, &export->arena))
                 ? status
                 : log_no_memory(export->log);
    if (status == INLAY_OK) {
        write_merged(start_meta(export, sheet.page), &sheet);
    }
    unity_edits_free(&edits);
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
    .signature = "TextureImporter",
    .has_own_content = has_own_ids,
    .is_sidecar = true,
    .needs_fixed_names = true,
};

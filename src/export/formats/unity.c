// The .meta file from which Unity slices a texture. Where one exists, only its sprites are replaced: the
// guid and the sprites' ids, by which scenes refer to them, and the user's import settings all stay.
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "export/formats/built_in.h"
#include "export/formats/unity_meta.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAPS_KEY "    secondaryTextures:"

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
                               "  spritePixelsToUnits: %g\n"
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

/** Finds a page's guid and import settings: those of its .meta file, or else new ones. */
typedef struct SettingsReader {
    Export *export;
    Plane plane;
    const inlay_page *page;
    const char *path;
    UnityMeta *meta;
} SettingsReader;

static bool has_key(const UnityMeta *meta, const char *key) {
    return unity_meta_find(meta, 0, key) < meta->line_count;
}

// Replaces the line that has the same key, if there is one.
static void set_line(UnityMeta *meta, const char *line) {
    for (size_t i = 0; i < meta->line_count; i++) {
        if (strncmp(meta->lines[i], line, strcspn(line, ":") + 1) == 0) {
            meta->lines[i] = line;
            return;
        }
    }
}

// A hash of the page's path below Assets, so that atlases of one name differ and every checkout agrees.
static const char *new_guid(const SettingsReader *reader) {
    Export *export = reader->export;
    const char *folder =
        export_text(export, file_resolve(export->host->files, &export->arena, export->folder));
    const char *path = export_text(export, path_join(&export->arena, folder, reader->page->image));
    const char *below = reader->page->image;
    for (const char *at = path; (at = strstr(at, ASSETS)); at++) {
        below = at + strlen(ASSETS);
    }
    return EXPORT_PRINTF(export, "%016" PRIx64 "%016" PRIx64, hash_bytes(below, strlen(below), 1),
                         hash_bytes(below, strlen(below), 2));
}

static void start_new_file(const SettingsReader *reader, const char *guid) {
    Export *export = reader->export;
    Buffer text = {export->arena.allocator};
    // A sprite is as large in the world at every scale.
    buffer_format(&text, NEW_FILE, guid, 100 * atlas_stated_scale(export->atlas));
    if (export_check_memory(export, !text.failed)) {
        export->status =
            unity_meta_read(buffer_bytes(&text), reader->path, &export->arena, reader->meta, export->log);
    }
    buffer_free(&text);
    if (reader->plane != PLANE_COLOR) {
        set_line(reader->meta, "  internalIDToNameTable: []");
        set_line(reader->meta, "  spriteMode: 0");
        set_line(reader->meta, "  alphaIsTransparency: 0");
        set_line(reader->meta, reader->plane == PLANE_NORMAL ? "  textureType: 1" : "  textureType: 0");
        set_line(reader->meta, "    sprites: []");
    }
}

static void read_old_file(const SettingsReader *reader, const char *path) {
    Export *export = reader->export;
    UnityMeta *old = reader->meta;
    Scratch scratch = {export->arena.allocator};
    Bytes file = {0};
    int error = file_read(export->host->files, path, MOST_META_BYTES, &scratch, &file, NULL);
    export->status = error ? INLAY_OK : unity_meta_read(file, path, &export->arena, old, export->log);
    scratch_free(&scratch);
    if (!export_check_memory(export, error != ENOMEM)) {
        return;
    }
    if (error == ENOENT || error == ENOTDIR || (!error && old->line_count == 0)) {
        start_new_file(reader, new_guid(reader));
    } else if (error) {
        export->status = log_error(export->log, INLAY_BAD_INPUT, IN_FILE(path),
                                   "cannot be read: %s. Fix that, since it holds the sprites' ids",
                                   file_error_text(error));
    } else if (!has_key(old, "fileFormatVersion:") || !has_key(old, "guid:") || has_key(old, "<<<<<<<")) {
        export->status =
            log_error(export->log, INLAY_BAD_INPUT, IN_FILE(path),
                      "it %s, so the ids that scenes use cannot be kept. Repair it, or delete it to start "
                      "afresh",
                      has_key(old, "<<<<<<<") ? "has a merge conflict" : "is not a Unity .meta file");
    } else if (!has_key(old, "    sprites:")) {
        start_new_file(reader, unity_meta_value(old->lines[unity_meta_find(old, 0, "guid:")]));
    }
}

// A new page is imported as the first one is, but has a guid of its own and none of that page's maps.
static void inherit_settings(const SettingsReader *reader, const char *first_path) {
    UnityMeta *old = reader->meta;
    read_old_file(reader, first_path);
    set_line(old, EXPORT_PRINTF(reader->export, "guid: %s", new_guid(reader)));
    size_t maps = unity_meta_find(old, 0, MAPS_KEY);
    if (maps < old->line_count) {
        size_t end = unity_meta_block_end(old, maps);
        old->lines[maps++] = MAPS_KEY " []";
        memmove(old->lines + maps, old->lines + end, (old->line_count - end) * sizeof *old->lines);
        old->line_count -= end - maps;
    }
}

static void warn_of_shrinking(const SettingsReader *reader) {
    const UnityMeta *old = reader->meta;
    size_t line = unity_meta_find(old, 0, "    maxTextureSize:"); // the first platform is the default
    long most = line < old->line_count ? strtol(unity_meta_value(old->lines[line]), NULL, 10) : 0;
    if (most > 0 && most < max_int(reader->page->size.w, reader->page->size.h)) {
        log_warning(reader->export->log, IN_FILE(reader->path),
                    "Unity will shrink this %dx%d page to its Max Size of %ld. Raise that, or pack with "
                    "--max-size %ld",
                    reader->page->size.w, reader->page->size.h, most, most);
    }
}

// Gives the file's lines, changed only where the options or the plane demand it. They have a guid.
// False after a failure.
static bool read_settings(Export *export, Plane plane, size_t page, UnityMeta *meta) {
    const Atlas *atlas = atlas_of_plane(export->atlas, plane);
    const TextureSettings *texture = &atlas->settings->texture;
    SettingsReader reader = {export, plane, &atlas->pages[page], export->sidecars[plane][page], meta};
    if (page > 0 && file_kind(export->host->files, reader.path) == FILE_MISSING) {
        inherit_settings(&reader, export->sidecars[plane][0]);
    } else {
        read_old_file(&reader, reader.path);
    }
    if (export->status != INLAY_OK) {
        return false;
    }
    if (texture->filter) {
        set_line(meta, texture->filter == PAGE_FILTER_NEAREST ? "    filterMode: 0" : "    filterMode: 1");
    }
    if (texture->mipmaps) {
        set_line(meta, "    enableMipMap: 1");
    }
    if (plane_is_data(plane)) {
        set_line(meta, "    sRGBTexture: 0");
    }
    warn_of_shrinking(&reader);
    return true;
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

// Whether the line is a userData that is empty, or ours.
static bool is_own_user_data(const char *line) {
    return text_starts_with(line, USER_KEY) &&
           (!*unity_meta_value(line) || text_starts_with(unity_meta_value(line), HASHES_START));
}

// False if memory runs out.
static bool read_edit_hashes(UnityEdits *edits, const UnityMeta *old, Arena *arena) {
    *edits = (UnityEdits){old, {arena->allocator}, .user_data = {arena->allocator}};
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
            buffer_format(out, "\n%s", line);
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

// `out` holds our lines for a part from `start` on, each after a line break. If the project leaves that part
// open and it was set in Unity, Unity's lines take their place.
static void merge_part(UnityEdits *edits, Buffer *out, size_t start, const inlay_frame *frame,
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
    static const char *const keywords[] = {"y", "n", "yes", "no", "on", "off", "true", "false", "null", NULL};
    bool is_bare = char_lower(*name) >= 'a' && char_lower(*name) <= 'z';
    const char *at = name;
    for (; *at && is_bare; at++) {
        is_bare = char_is_letter_or_digit(*at) || strchr("_/-.", *at);
    }
    if (is_bare && ((size_t)(at - name) > strlen("false") || !text_is_among_any_case(name, keywords))) {
        buffer_format(out, "%s%s", before, name);
    } else {
        quote_text(out, LANGUAGE_YAML, before, name);
    }
}

// From the centre of the stored rectangle, y up.
static void write_paths(Buffer *out, const char *key, inlay_rect trim, const inlay_polygon *paths,
                        size_t count) {
    buffer_text(out, count ? key : "");
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < paths[i].vertex_count; j++) {
            inlay_vector at = paths[i].vertices[j];
            buffer_format(out, "%s{x: %g, y: %g}", j ? "\n        - " : "\n      - - ",
                          at.x - trim.x - trim.w / 2.0, trim.y + trim.h / 2.0 - at.y);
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
    Arena arena = {out->allocator};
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
    buffer_format(out,
                  "\n      rect:\n        serializedVersion: 2\n        x: %d\n        y: %d"
                  "\n        width: %d\n        height: %d",
                  frame->x, sheet->page->size.h - frame->y - trim.h, trim.w, trim.h);
    size_t start = out->size;
    // Unity knows nothing of trimming, so a pivot measured on what is left keeps the sprite in place.
    inlay_vector pivot = pivot_or_center(frame);
    buffer_format(out, "\n      alignment: 9\n      pivot: {x: %g, y: %g}", (pivot.x - trim.x) / trim.w,
                  (trim.y + trim.h - pivot.y) / trim.h);
    merge_part(sheet->edits, out, start, frame, PART_PIVOT, frame->logic->pivot != NULL);
    start = out->size;
    inlay_insets border = frame->logic->slice ? *frame->logic->slice : (inlay_insets){0};
    buffer_format(out, "\n      border: {x: %d, y: %d, z: %d, w: %d}", border.left, border.bottom,
                  border.right, border.top);
    merge_part(sheet->edits, out, start, frame, PART_BORDER, frame->logic->slice != NULL);
    start = out->size;
    if (sheet->has_meshes) {
        write_outline(out, frame);
    }
    merge_part(sheet->edits, out, start, frame, PART_OUTLINE, frame->mesh != NULL);
    start = out->size;
    write_paths(out, "\n      physicsShape:", trim, frame->logic->outlines, frame->logic->outline_count);
    merge_part(sheet->edits, out, start, frame, PART_PHYSICS_SHAPE, frame->logic->outline_count > 0);
    size_t known = text_map_find(&sheet->old.sprite_names, frame->name);
    if (known != TEXT_MAP_MISSING) { // it keeps the keys that only Unity writes, such as bones
        copy_lines(&sheet->old, known, PART_COUNT, out);
    }
    buffer_format(out, "\n      spriteID: %s\n      internalID: %s\n", ids.sprite_id, ids.internal_id);
}

static void write_sprites(Buffer *out, const Sheet *sheet) {
    buffer_text(out, "    sprites:\n");
    for (size_t i = 0; i < sheet->frames.count; i++) {
        write_sprite(out, sheet, i);
    }
    buffer_text(out, "    nameFileIdTable:\n");
    for (size_t i = 0; i < sheet->frames.count; i++) {
        write_name(out, "      ", frame_of(sheet, i)->name);
        buffer_format(out, ": %s\n", sheet->ids[i].internal_id);
    }
}

static void write_id_table(Buffer *out, const Sheet *sheet) {
    buffer_text(out, "  internalIDToNameTable:\n");
    for (size_t i = 0; i < sheet->frames.count; i++) {
        buffer_format(out, "  - first:\n      213: %s", sheet->ids[i].internal_id); // the class Sprite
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
        for (; !is_ours && first < last; first++) {
            buffer_format(out, "%s\n", old->lines[first]);
        }
        first = last;
    }
}

static void write_maps(Buffer *out, const Sheet *sheet) {
    buffer_text(out, MAPS_KEY "\n");
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (sheet->companion_guids[plane]) { // 2800000 is the file's Texture2D
            buffer_format(out, "    - texture: {fileID: 2800000, guid: %s, type: 3}\n      name: %s\n",
                          sheet->companion_guids[plane], map_names[plane]);
        }
    }
    size_t start = unity_meta_find(&sheet->old, 0, MAPS_KEY);
    if (start < sheet->old.line_count) {
        write_other_maps(out, sheet, start);
    }
}

// Writes our own value for the key on an old line. False if that key is the user's.
static bool replace_key(Buffer *out, const Sheet *sheet, const char *line) {
    if (text_starts_with(line, "  internalIDToNameTable:")) {
        write_id_table(out, sheet);
    } else if (text_starts_with(line, "  spriteMode:")) {
        buffer_text(out, "  spriteMode: 2\n"); // Multiple
    } else if (text_starts_with(line, "  textureType:")) {
        buffer_text(out, "  textureType: 8\n"); // Sprite
    } else if (sheet->has_meshes && text_starts_with(line, "  spriteMeshType:")) {
        buffer_text(out, "  spriteMeshType: 1\n"); // Tight, which follows outlines
    } else if (text_starts_with(line, "    sprites:")) {
        write_sprites(out, sheet);
        if (sheet->has_companions) {
            write_maps(out, sheet);
        }
    } else { // these two were written after the sprites
        return text_starts_with(line, "    nameFileIdTable:") ||
               (sheet->has_companions && text_starts_with(line, MAPS_KEY));
    }
    return true;
}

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
    bool has_user_data = has_key(&sheet->old, USER_KEY);
    size_t user_data_at = SIZE_MAX;
    for (size_t i = 0; i < sheet->old.line_count; i++) {
        const char *line = sheet->old.lines[i];
        bool is_ours = is_own_user_data(line);
        if (is_ours || (!has_user_data && text_starts_with(line, "  spriteSheet:"))) {
            user_data_at = out->size;
        }
        if (replace_key(out, sheet, line)) {
            i = unity_meta_block_end(&sheet->old, i) - 1;
        } else if (!is_ours) {
            buffer_format(out, "%s\n", line);
        }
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
static bool has_own_ids(Bytes text, const Allocator *allocator) {
    Arena arena = {allocator};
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

static bool assign_ids(Sheet *sheet) {
    Arena *arena = &sheet->export->arena;
    Buffer digits = {arena->allocator};
    bool done = (sheet->ids = ARENA_ARRAY(arena, SpriteIds, sheet->frames.count)) != NULL;
    TextMap taken = {arena->allocator};
    for (size_t i = 0; i < sheet->old.id_count && done; i++) {
        const char *id = sheet->old.ids[i].internal_id;
        done = !id || text_map_add(&taken, id, i) != TEXT_MAP_MISSING;
    }
    for (size_t i = 0; i < sheet->frames.count && done; i++) {
        const char *name = frame_of(sheet, i)->name;
        size_t known = text_map_find(&sheet->old.sprite_names, name);
        SpriteIds ids = known == TEXT_MAP_MISSING ? (SpriteIds){0} : sheet->old.ids[known];
        uint64_t number = id_for(name) - 2;
        do { // a sprite that was renamed in Unity keeps the id that its old name gave it
            number = (number + 2) & INT64_MAX;
            digits.size = 0;
            buffer_int(&digits, (int64_t)number);
        } while (!ids.internal_id && text_map_find(&taken, buffer_string(&digits)) != TEXT_MAP_MISSING);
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
static const char *write_companion(Export *export, Plane plane, size_t page) {
    UnityMeta meta = {0};
    const char *guid = NULL;
    if (read_settings(export, plane, page, &meta)) {
        Buffer *out = start_meta(export, &export->atlas->companions[plane]->pages[page]);
        for (size_t i = 0; i < meta.line_count; i++) {
            buffer_format(out, "%s\n", meta.lines[i]);
        }
        guid = unity_meta_value(meta.lines[unity_meta_find(&meta, 0, "guid:")]);
    }
    text_map_free(&meta.sprite_names);
    return guid;
}

static void write_page(Export *export, size_t page) {
    UnityEdits edits = {0};
    Sheet sheet = {export, &export->atlas->pages[page], export->atlas->page_frames[page], .edits = &edits};
    for (size_t i = 0; i < sheet.frames.count; i++) {
        sheet.has_meshes |= frame_of(&sheet, i)->mesh != NULL;
    }
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT && !export->status; plane++) {
        if (export->atlas->companions[plane]) {
            sheet.companion_guids[plane] = write_companion(export, plane, page);
            sheet.has_companions = true;
        }
    }
    if (!export->status && read_settings(export, PLANE_COLOR, page, &sheet.old) &&
        export_check_memory(export,
                            assign_ids(&sheet) && read_edit_hashes(&edits, &sheet.old, &export->arena))) {
        write_merged(start_meta(export, sheet.page), &sheet);
    }
    text_map_free(&edits.written);
    buffer_free(&edits.user_data);
    text_map_free(&sheet.old.sprite_names);
}

static void write_unity(Export *export) {
    for (size_t page = 0; page < export->atlas->page_count && !export->status; page++) {
        write_page(export, page);
    }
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

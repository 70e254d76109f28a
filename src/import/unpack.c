#include "import/unpack.h"

#include "base/glob.h"
#include "base/limits.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/text.h"
#include "codec/png_write.h"
#include "export/escape.h"
#include "export/format.h"
#include "export/identifiers.h"
#include "export/page_needs.h"
#include "import/pages.h"
#include "import/project_text.h"

#include <math.h>

// A frame's name is any text, but its file must stay in the folder and be valid on every system.

// Each replacement is tried on every name at every pack.
enum { MOST_REPLACEMENTS = 1000, DEEPEST_FOLDER = 32, LONGEST_PATH = 800, LONGEST_SUFFIX = 16 };

static const char *stem_of(const Name *name, const TextMap *all_names, Arena *arena) {
    char *stem = arena_substring(arena, name->text, name->stem_length);
    if (stem && name->text[name->stem_length] && text_map_find(all_names, stem) != TEXT_MAP_MISSING) {
        stem = arena_text(arena, name->text); // "a.png" beside "a"
    }
    if (!stem) {
        return NULL;
    }
    size_t length = strlen(path_use_slashes(stem));
    while (length > LONGEST_PATH || (length > 0 && (uint8_t)stem[length] >> 6 == 2)) {
        length--;
    }
    stem[length] = '\0';
    int depth = 0;
    for (char *slash = stem; (slash = strchr(slash, '/')); slash++) {
        *slash = ++depth > DEEPEST_FOLDER ? '_' : '/';
    }
    if (text_equal(path_extension(stem), ".9")) { // the file would be taken for a nine-patch with guides
        stem[length - 2] = '_';
    }
    return stem;
}

static const char **spell_stems(const inlay_atlas *atlas, Arena *arena) {
    TextMap all_names = {arena->allocator};
    const char **stems = ARENA_ARRAY(arena, const char *, atlas->frame_count);
    const char **owners = ARENA_ARRAY(arena, const char *, atlas->frame_count);
    bool done = stems && owners && text_map_reserve(&all_names, atlas->frame_count);
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        owners[i] = atlas->frames[i].name.text;
        text_map_add(&all_names, owners[i], i);
    }
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        done = (stems[i] = stem_of(&atlas->frames[i].name, &all_names, arena)) != NULL;
    }
    text_map_free(&all_names);
    return done ? stable_names(arena, (NameRequest){stems, atlas->frame_count, SPELL_PATH, owners,
                                                    .fs = atlas->host->files})
                : NULL;
}

// A replacement's text starts after its last =, and a project file reads a backslash in a name as a slash.
static bool can_restore(const char *name) {
    for (const char *at = name; *at; at++) {
        if ((uint8_t)*at < ' ' || *at == '=' || *at == '\\') {
            return false;
        }
    }
    return strlen(name) <= LONGEST_PATH;
}

static void append_escaped(Buffer *out, const char *text, size_t length, const char *special, char escape) {
    for (size_t i = 0; i < length; i++) {
        if (strchr(special, text[i])) {
            buffer_char(out, escape);
        }
        buffer_char(out, text[i]);
    }
}

// A companion is renamed with its sprite, and keeps its suffix.
static const char *replacement(Arena *arena, const UnpackedNames *names, size_t index, const Name *to) {
    Buffer text = {arena->allocator};
    buffer_char(&text, '^');
    append_escaped(&text, names->stems[index], strlen(names->stems[index]), ".^$+()[]{}", '\\');
    bool has_suffixes = false;
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (names->suffixes[plane]) {
            buffer_printf(&text, "%s%s|", has_suffixes ? "" : "(", names->suffixes[plane]);
            has_suffixes = true;
        }
    }
    buffer_text(&text, has_suffixes ? ")" : "");
    buffer_text(&text, names->keeps_extension ? "\\.png$=" : "$=");
    append_escaped(&text, to->text, to->stem_length, "$", '$');
    buffer_printf(&text, "%s%s", has_suffixes ? "${1}" : "", to->text + to->stem_length);
    return buffer_move_text(&text, arena);
}

// What the companion's page adds to the colour's name, so that packing names it as before.
static const char *first_choice(const inlay_atlas *atlas, Plane plane, Arena *arena) {
    const ImportedPage *companion = atlas->pages[0].companions[plane];
    const char *color = page_files_base(arena, atlas->pages[0].page.image ? atlas->pages[0].page.image : "");
    const char *own = companion ? page_files_base(arena, path_name(companion->image)) : NULL;
    if (!color || (companion && !own)) {
        return NULL;
    }
    const char *added = own && text_starts_with(own, color) ? own + strlen(color) : "";
    bool is_plain = (*added == '_' || *added == '-') && added[1] && strlen(added) <= LONGEST_SUFFIX;
    for (size_t i = 1; is_plain && added[i]; i++) {
        is_plain = char_is_letter_or_digit(added[i]);
    }
    return is_plain ? added : arena_printf(arena, "_%c", *plane_names[plane]);
}

static bool ends_any(const char *suffix, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t length = texts[i] ? strlen(texts[i]) : 0;
        if (length >= strlen(suffix) && text_equal_any_case(texts[i] + length - strlen(suffix), suffix)) {
            return true;
        }
    }
    return false;
}

// No sprite's own file may end in one, or it could be taken for a companion.
static bool choose_suffixes(const inlay_atlas *atlas, Arena *arena, UnpackedNames *names) {
    names->suffixes[PLANE_COLOR] = "";
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (!imported_companion(atlas, plane)) {
            continue;
        }
        const char *first = first_choice(atlas, plane, arena);
        const char *suffix = first;
        // Numbers double, so that names which end in many of them cannot make this slow.
        for (size_t number = 2; suffix && (ends_any(suffix, names->stems, atlas->frame_count) ||
                                           ends_any(suffix, names->suffixes, plane));
             number *= 2) {
            suffix = number ? arena_printf(arena, "%s%zu", first, number) : NULL;
        }
        if (!(names->suffixes[plane] = suffix)) {
            return false;
        }
    }
    return true;
}

static bool mostly_end_in_png(const inlay_atlas *atlas) {
    size_t count = 0;
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const Name *name = &atlas->frames[i].name;
        count += text_equal(name->text + name->stem_length, ".png");
    }
    return 2 * count > atlas->frame_count;
}

// A name that is given back must not be what another file is called, or both would be replaced in turn.
static bool restore_names(const inlay_atlas *atlas, const TextMap *by_file, Arena *arena,
                          UnpackedNames *names, inlay_log *log) {
    size_t lost_count = 0;
    size_t first_lost = 0;
    TextList *list = &names->replacements;
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const char *name = atlas->frames[i].name.text;
        if (text_equal(name, names->names[i])) {
            continue;
        }
        if (list->count == MOST_REPLACEMENTS || !can_restore(name) ||
            text_map_find(by_file, name) != TEXT_MAP_MISSING) {
            first_lost = lost_count++ ? first_lost : i;
        } else if ((list->items[list->count++] = replacement(arena, names, i, &atlas->frames[i].name))) {
            names->names[i] = name;
        } else {
            return false;
        }
    }
    if (lost_count) {
        const inlay_frame *frame = &atlas->frames[first_lost].frame;
        log_warning(log, ((Place){frame->file, frame->name}),
                    "%zu name%s cannot be kept in the project: \"%s\" becomes \"%s\". To keep them all, give "
                    "this file to `inlay pack` instead",
                    lost_count, plural(lost_count), frame->name, names->names[first_lost]);
    }
    return true;
}

bool unpack_names(const inlay_atlas *atlas, Arena *arena, UnpackedNames *names, inlay_log *log) {
    *names = (UnpackedNames){.stems = spell_stems(atlas, arena),
                             .names = ARENA_ARRAY(arena, const char *, atlas->frame_count),
                             .keeps_extension = mostly_end_in_png(atlas),
                             .replacements = {ARENA_ARRAY(arena, const char *, MOST_REPLACEMENTS)}};
    TextMap by_file = {arena->allocator};
    bool done =
        names->stems && names->names && names->replacements.items && choose_suffixes(atlas, arena, names);
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        names->names[i] = arena_printf(arena, "%s%s", names->stems[i], names->keeps_extension ? ".png" : "");
        done = names->names[i] && text_map_add(&by_file, names->names[i], i) != TEXT_MAP_MISSING;
    }
    done = done && restore_names(atlas, &by_file, arena, names, log);
    text_map_free(&by_file);
    return done;
}

// The project file that packs the unpacked sprites again, with their names, logic data and animations.

enum { USUAL_PAGE_SIDE = 4096 };

static bool is_plain_fraction(double fraction) {
    return fabs(fraction) <= 100 && fabs(fraction * 1000 - round(fraction * 1000)) < 1e-9;
}

static void write_pivot(Buffer *out, inlay_vector pivot, inlay_size source) {
    double fractions[] = {pivot.x / source.w, pivot.y / source.h};
    if (is_plain_fraction(fractions[0]) && is_plain_fraction(fractions[1])) {
        write_numbers(out, ", \"pivot\": ", fractions, 2);
    } else {
        buffer_format(out, ", \"pivot\": [\"%gpx\", \"%gpx\"]", pivot.x, pivot.y);
    }
}

static void write_logic(Buffer *out, const inlay_logic *logic, inlay_size source) {
    if (logic->pivot) {
        write_pivot(out, *logic->pivot, source);
    }
    write_insets(out, ", \"slice\": ", logic->slice);
    write_insets(out, ", \"content\": ", logic->content);
    for (size_t i = 0; i < logic->point_count; i++) {
        const inlay_point *point = &logic->points[i];
        json_text(out, i ? ", " : ", \"points\": { ", point->name);
        buffer_format(out, ": [%g, %g]%s", point->x, point->y, i + 1 < logic->point_count ? "" : " }");
    }
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        json_text(out, i ? ", " : ", \"boxes\": { ", box->name);
        buffer_format(out, ": [%g, %g, %g, %g]%s", box->x, box->y, box->w, box->h,
                      i + 1 < logic->box_count ? "" : " }");
    }
    for (size_t i = 0; i < logic->outline_count; i++) {
        const inlay_polygon *outline = &logic->outlines[i];
        buffer_text(out, i ? ", " : ", \"outlines\": [");
        for (size_t j = 0; j < outline->vertex_count; j++) {
            write_numbers(out, j ? ", " : "[", (double[]){outline->vertices[j].x, outline->vertices[j].y}, 2);
        }
        buffer_text(out, i + 1 < logic->outline_count ? "]" : "]]");
    }
    if (logic->data) {
        buffer_printf(out, ", \"data\": %s", logic->data);
    }
}

static void write_sprite_rules(Buffer *out, const inlay_atlas *atlas, const UnpackedNames *names,
                               Arena *arena) {
    SpriteRule *rules = ARENA_ARRAY(arena, SpriteRule, atlas->frame_count);
    bool done = rules != NULL;
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        Buffer members = {arena->allocator};
        write_logic(&members, &atlas->frames[i].logic, atlas->frames[i].frame.source);
        rules[i] = (SpriteRule){names->names[i], buffer_move_text(&members, arena)};
        done = rules[i].members != NULL;
    }
    out->failed |= !done;
    if (done) {
        write_rules(out, "  ", rules, atlas->frame_count);
    }
}

static void write_animations(Buffer *out, const inlay_atlas *atlas, const UnpackedNames *names,
                             Arena *arena) {
    for (size_t i = 0; i < atlas->animation_count; i++) {
        const inlay_animation *animation = &atlas->animations[i].animation;
        const char **frames = ARENA_ARRAY(arena, const char *, animation->frame_count);
        if (!frames) {
            out->failed = true;
            return;
        }
        for (size_t step = 0; step < animation->frame_count; step++) {
            frames[step] = names->names[animation->frames[step]];
        }
        json_text(out, i ? ",\n    " : PROJECT_KEY("animations") "{\n    ", animation->name);
        write_texts(out, ": { \"frames\": ", frames, animation->frame_count);
        if (animation->fps > 0) {
            json_number(out, ", \"fps\": ", animation->fps);
        } else if (animation->durations) {
            write_numbers(out, ", \"durations\": ", animation->durations, animation->frame_count);
        }
        if (animation_has_count(animation)) {
            json_int(out, ", \"repeat\": ", animation->repeat);
        } else if (!animation->loop) {
            buffer_text(out, ", \"loop\": false");
        }
        if (animation->direction != INLAY_FORWARD) {
            json_text(out, ", \"direction\": ", direction_names[animation->direction]);
        }
        buffer_text(out, " }");
    }
    buffer_text(out, atlas->animation_count ? "\n  }" : "");
}

// What the old atlas does is what its game is known to draw.
static void write_settings(Buffer *out, const inlay_atlas *atlas) {
    const Format *format = atlas->format ? format_find(atlas->format) : NULL;
    bool is_trimmed = false;
    bool is_rotated = false;
    int longest_side = 0;
    for (size_t i = 0; i < atlas->frame_count; i++) {
        is_trimmed |= frame_is_trimmed(&atlas->frames[i].frame);
        is_rotated |= atlas->frames[i].frame.rotation != INLAY_UPRIGHT;
    }
    for (size_t i = 0; i < atlas->page_count; i++) {
        inlay_size size = atlas->pages[i].page.size;
        longest_side = max_int(longest_side, max_int(size.w, size.h));
    }
    if (format) {
        write_texts(out, PROJECT_KEY("format"), &format->info.name, 1);
    }
    write_member_if(out, !is_trimmed, "trim", "false");
    write_member_if(out, is_rotated && (!format || format->info.rotation != INLAY_UPRIGHT), "rotate", "true");
    if (atlas->art_scale > 0 && atlas->art_scale != 1) {
        json_number(out, PROJECT_KEY("art-scale"), atlas->art_scale);
    }
    if (atlas->filter != PAGE_FILTER_AUTO) {
        json_text(out, PROJECT_KEY("filter"), page_filter_names[atlas->filter]);
    }
    write_member_if(out, atlas->has_mipmaps, "mipmaps", "true");
    write_member_if(out,
                    atlas->page_count > 0 && atlas->pages[0].is_premultiplied &&
                        (!format || needs_allow_premultiplied(format->info.needs, TEXTURE_PNG)),
                    "premultiply", "true");
    if (longest_side > USUAL_PAGE_SIDE) {
        json_int(out, PROJECT_KEY("max-size"), min_int(longest_side, LIMIT_PAGE_SIDE));
    }
    write_member_if(out, atlas->lists_all_animations, "find-animations", "false");
}

// "game-0.json" is the first page of "game-{n}".
static const char *output_of(const inlay_atlas *atlas, Arena *arena) {
    const char *name = path_name(atlas->files[0]);
    const char *stem = atlas->file_count > 1 ? page_files_base(arena, name) : path_stem(arena, name);
    bool numbers_all = stem && name + strlen(stem) != path_extension(name);
    return stem ? arena_printf(arena, "packed/%s%s", stem, numbers_all ? "-{n}" : "") : NULL;
}

void unpack_project(Buffer *out, const inlay_atlas *atlas, const UnpackedNames *names, TextList excluded) {
    Arena arena = {out->allocator};
    const char *output = output_of(atlas, &arena);
    out->failed |= !output;
    json_text(out, "{\n  \"version\": 1" PROJECT_KEY("input") "[\".\"]" PROJECT_KEY("output"), output);
    if (excluded.count) {
        write_texts(out, PROJECT_KEY("exclude"), excluded.items, excluded.count);
    }
    write_settings(out, atlas);
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (names->suffixes[plane]) {
            buffer_printf(out, PROJECT_KEY("%s-suffix"), plane_names[plane]);
            json_string(out, names->suffixes[plane]);
        }
    }
    write_member_if(out, names->keeps_extension, "keep-extension", "true");
    if (names->replacements.count) {
        write_texts(out, PROJECT_KEY("replace"), names->replacements.items, names->replacements.count);
    }
    write_sprite_rules(out, atlas, names, &arena);
    write_animations(out, atlas, names, &arena);
    buffer_text(out, "\n}\n");
    arena_free(&arena);
}

// Every file is made in memory and checked against the folder, and then all are written or none.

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
    TextMap originals;        /**< The atlas's own files, resolved, which even `replace` leaves alone. */
    TextList pages_in_folder; /**< As patterns. */
    Worker workers[POOL_MOST_WORKERS];
} Unpacking;

// Frees the buffer. False if memory has run out, for which `path` may be NULL.
static bool take_file(Buffer *buffer, const char *path, Arena *arena, FileToWrite *file) {
    Bytes content = buffer_move_to(buffer, arena);
    *file = (FileToWrite){path, arena_copy(arena, &content, sizeof content), 1};
    return content.data && path && file->parts;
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
    if (!image.pixels ||
        !(worker->encoder || (worker->encoder = png_encoder_create(worker->pixels.allocator)))) {
        return false;
    }
    frame_restore_whole(frame, page->pixels, image.pixels);
    if (plane != PLANE_COLOR && is_neutral(image, frame->frame.trim, plane)) {
        return true;
    }
    const char *name = arena_printf(&worker->arena, "%s%s.png", unpacking->names.stems[index],
                                    unpacking->names.suffixes[plane]);
    const char *path = name ? path_join(&worker->arena, unpacking->folder, name) : NULL;
    Buffer png = {worker->arena.allocator};
    png.failed = !png_write_image(worker->encoder, image, NULL, &png); // always RGBA, to be painted on
    return take_file(&png, path, &worker->arena, &unpacking->images[index][plane]);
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
    Pool *pool = pool_create(atlas->host->workers, 0, atlas->host->allocator);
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

static bool list_originals(Unpacking *unpacking, const char *folder) {
    const inlay_atlas *atlas = unpacking->atlas;
    TextList *pages = &unpacking->pages_in_folder;
    bool done =
        (pages->items = ARENA_ARRAY(&unpacking->arena, const char *, imported_path_count(atlas))) != NULL;
    for (size_t i = 0; i < imported_path_count(atlas) && done; i++) {
        const char *path = imported_path(atlas, i);
        const char *resolved = path ? file_resolve(atlas->host->files, &unpacking->arena, path) : "";
        done = resolved && text_map_add(&unpacking->originals, resolved, i) != TEXT_MAP_MISSING;
        if (done && i >= atlas->file_count && below(folder, resolved)) {
            done = (pages->items[pages->count++] =
                        glob_for_file(&unpacking->arena, below(folder, resolved))) != NULL;
        }
    }
    return done;
}

static inlay_status check_file(Unpacking *unpacking, const FileToWrite *file, const char *folder,
                               bool replace) {
    const Files *fs = unpacking->atlas->host->files;
    const char *resolved = file_resolve(fs, &unpacking->arena, file->path);
    FileKind kind = file_kind(fs, file->path);
    const char *fault = NULL;
    if (!resolved) {
        return log_no_memory(unpacking->log);
    }
    if (file_is_link(fs, file->path) || !below(folder, resolved)) {
        fault = "it would be written through a link. Remove the link, or unpack into another folder";
    } else if (text_map_find(&unpacking->originals, resolved) != TEXT_MAP_MISSING) {
        fault = "it is part of the atlas, and would be overwritten. Unpack into another folder";
    } else if (kind != FILE_MISSING && kind != FILE_REGULAR) {
        fault = "something that is not a file is in the way. Move it, or unpack into another folder";
    } else if (!replace && kind == FILE_REGULAR && !file_is_written(fs, file)) {
        fault = "it already exists, so nothing was written. Unpack into another folder, or replace what is "
                "there with --force";
    }
    return fault ? log_error(unpacking->log, INLAY_CANNOT_WRITE, IN_FILE(file->path), "%s", fault) : INLAY_OK;
}

// The images, and then the project. Gives how many there are, or 0 if memory runs out.
static size_t list_files(Unpacking *unpacking, FileToWrite *files) {
    size_t count = 0;
    for (size_t i = 0; i < unpacking->atlas->frame_count * PLANE_COUNT; i++) {
        files[count] = unpacking->images[i / PLANE_COUNT][i % PLANE_COUNT];
        count += files[count].path != NULL;
    }
    Arena *arena = &unpacking->arena;
    Buffer text = {arena->allocator};
    unpack_project(&text, unpacking->atlas, &unpacking->names, unpacking->pages_in_folder);
    return take_file(&text, path_join(arena, unpacking->folder, "inlay.json"), arena, &files[count])
               ? count + 1
               : 0;
}

static inlay_status unpack(Unpacking *unpacking, bool replace) {
    Arena *arena = &unpacking->arena;
    const inlay_atlas *atlas = unpacking->atlas;
    const char *folder = file_resolve(atlas->host->files, arena, unpacking->folder);
    FileToWrite *files = ARENA_ARRAY(arena, FileToWrite, atlas->frame_count * PLANE_COUNT + 1);
    unpacking->images = arena_zeroed(arena, atlas->frame_count, sizeof *unpacking->images);
    if (!folder || !files || !unpacking->images || !list_originals(unpacking, folder) ||
        !unpack_names(atlas, arena, &unpacking->names, unpacking->log)) {
        return log_no_memory(unpacking->log);
    }
    inlay_status status = make_sprites(unpacking);
    size_t count = status ? 0 : list_files(unpacking, files);
    status = status || count ? status : log_no_memory(unpacking->log);
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        status = check_file(unpacking, &files[i], folder, replace);
    }
    size_t failed = 0;
    int error = status ? 0 : files_write_together(atlas->host->files, files, count, &failed);
    if (error == ENOMEM) {
        return log_no_memory(unpacking->log);
    }
    return error ? log_error(unpacking->log, INLAY_CANNOT_WRITE, IN_FILE(files[failed].path),
                             "cannot be written: %s. Nothing was changed", file_error_text(error))
                 : status;
}

inlay_status inlay_atlas_unpack(inlay_atlas *atlas, const char *folder, bool replace, inlay_log *log) {
    const Allocator *allocator = atlas->host->allocator;
    Unpacking unpacking = {atlas, *folder ? folder : ".", log, {allocator}, .originals = {allocator}};
    for (size_t i = 0; i < COUNT_OF(unpacking.workers); i++) {
        unpacking.workers[i] = (Worker){.pixels = {allocator}, .arena = {allocator}};
    }

    inlay_status status = unpack(&unpacking, replace);
    for (size_t i = 0; i < COUNT_OF(unpacking.workers); i++) {
        png_encoder_destroy(unpacking.workers[i].encoder);
        scratch_free(&unpacking.workers[i].pixels);
        arena_free(&unpacking.workers[i].arena);
    }
    text_map_free(&unpacking.originals);
    arena_free(&unpacking.arena);
    return status;
}

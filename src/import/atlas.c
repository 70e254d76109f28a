#include "import/atlas.h"

#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "import/pages.h"
#include "import/readers/readers.h"

// Which reader a data file needs. Its content decides, not its extension.

typedef void (*ReadFormat)(Parsing *parsing, inlay_atlas *atlas);

/** A format is known by a member at the top of its tree. */
static const struct {
    const char *key;
    JsonType type;
    ReadFormat read;
} signatures[] = {
    {"frames", JSON_OBJECT, import_frames_json},    {"frames", JSON_ARRAY, import_frames_json},
    {"textures", JSON_ARRAY, import_multiatlas},    {"sprites", JSON_OBJECT, import_baker},
    {"sprites", JSON_ARRAY, import_logicatlas},     {"plist", JSON_OBJECT, import_cocos2d},
    {"TextureAtlas", JSON_OBJECT, import_starling}, {"anims", JSON_ARRAY, import_phaser_animations},
};

// NULL if it is no atlas. JSON and XML are read into the document's root on the way.
static ReadFormat find_reader(Parsing *parsing) {
    const char *path = parsing->document.path;
    Bytes text = {(const uint8_t *)parsing->document.text, strlen(parsing->document.text)};
    const char *start = parsing->document.text + strspn(parsing->document.text, " \t\r\n");
    if (*start == '<') {
        if (strstr(start, "<TextureAtlas")) {
            xml_escape_attributes(parsing);
        }
        xml_read(parsing);
    } else if (*start == '{' || text_starts_with_any_case(path_extension(path), ".json")) {
        parsing->status =
            json_read_with_repeats(text, path, &parsing->scratch, &parsing->document, parsing->log);
        parsing->document.path = path;
    } else if (bytes_contain(text, "frame_rect") && bytes_contain(text, "untrimmed_size")) {
        return import_defold;
    } else if (bytes_contain(text, "bounds:") || bytes_contain(text, "xy:")) {
        return import_libgdx;
    }
    for (size_t i = 0; i < COUNT_OF(signatures) && parsing->status == INLAY_OK; i++) {
        const Json *member = field(parsing->document.root, signatures[i].key);
        if (member && member->type == signatures[i].type) {
            return signatures[i].read;
        }
    }
    return NULL;
}

inlay_status imported_parse(inlay_atlas *atlas, Bytes file, const char *path, inlay_log *log) {
    Parsing parsing = {.arena = &atlas->arena, .scratch = {atlas->host->allocator}, .log = log};
    const char *format = atlas->format;
    ReadFormat read = parsing_start(&parsing, file, path) ? find_reader(&parsing) : NULL;
    if (read) {
        read(&parsing, atlas);
    } else if (file.size == 0) {
        parsing_fail(&parsing, NULL, "the file is empty; export it again");
    } else if (text_equal_any_case(path_extension(path), ".tps")) {
        parsing_fail(&parsing, NULL,
                     "it is a TexturePacker project, not an atlas; convert it with `inlay init`");
    } else {
        parsing_fail(
            &parsing, NULL,
            "it is not an atlas that inlay reads. Those are TexturePacker, Phaser, Pixi and Aseprite "
            "JSON, libGDX and Spine .atlas, cocos2d .plist, Starling XML and Defold .tpinfo");
    }
    atlas->format = format ? format : atlas->format;
    arena_free(&parsing.scratch);
    return parsing.status;
}

bool inlay_atlas_detect_with(const Host *host, const char *path, bool *lacks_memory) {
    static const char *const sure[] = {".atlas", ".pack", ".plist", ".xml", ".tpinfo", NULL};
    static const char *const possible[] = {".json", ".txt", ".paper2dsprites", NULL};
    if (text_is_among_any_case(path_extension(path), sure)) {
        return file_kind(host->files, path) == FILE_REGULAR;
    }
    Parsing parsing = {.scratch = {host->allocator}};
    parsing.arena = &parsing.scratch;
    Bytes file;
    bool is_atlas =
        text_is_among_any_case(path_extension(path), possible) &&
        !text_equal(path_name(path), "inlay.json") &&
        (parsing.status = parsing_load(host->files, path, &parsing.scratch, &file, NULL)) == INLAY_OK &&
        parsing_start(&parsing, file, path) && find_reader(&parsing);
    arena_free(&parsing.scratch);
    if (lacks_memory && parsing.status == INLAY_NO_MEMORY) {
        *lacks_memory = true;
    }
    return is_atlas;
}

// The public handle.

inlay_atlas *imported_create(const Host *host) {
    inlay_atlas *atlas = memory_zeroed(host->allocator, 1, sizeof *atlas);
    if (atlas) {
        *atlas = (inlay_atlas){host, {host->allocator}};
    }
    return atlas;
}

static inlay_status read_file(inlay_atlas *atlas, const char *path, inlay_log *log) {
    Arena scratch = {atlas->host->allocator};
    Bytes file;
    size_t first_page = atlas->page_count;
    inlay_status status = parsing_load(atlas->host->files, path, &scratch, &file, log);
    status = status ? status : imported_parse(atlas, file, path, log);
    arena_free(&scratch);
    for (size_t i = first_page; i < atlas->page_count && status == INLAY_OK; i++) {
        status = page_find(atlas, &atlas->pages[i], atlas->page_count - first_page == 1, log);
    }
    return status;
}

// Pages link to each other, so each file is read once, by whatever path it is reached.
static inlay_status read_files(inlay_atlas *atlas, inlay_log *log) {
    TextMap seen = {atlas->host->allocator};
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < atlas->file_count && status == INLAY_OK; i++) {
        const char *resolved = file_resolve(atlas->host->files, &atlas->arena, atlas->files[i]);
        size_t first = resolved ? text_map_add(&seen, resolved, i) : TEXT_MAP_MISSING;
        if (first == TEXT_MAP_MISSING) {
            status = log_no_memory(log);
        } else if (first == i) {
            status = read_file(atlas, atlas->files[i], log);
        }
    }
    text_map_free(&seen);
    return status;
}

// A shell puts game-1.json before game.json, but the first file names the atlas. False if memory runs out.
static bool add_file(inlay_atlas *atlas, const char *given) {
    const char *path = arena_text(&atlas->arena, given);
    if (!path ||
        !ARRAY_ADD(atlas->host->allocator, atlas->files, atlas->file_count, atlas->file_capacity, path)) {
        return false;
    }
    size_t stem = (size_t)(path_extension(path) - path);
    if (strncmp(atlas->files[0], path, stem) == 0 && atlas->files[0][stem] == '-') {
        memmove(atlas->files + 1, atlas->files, (atlas->file_count - 1) * sizeof path);
        atlas->files[0] = path;
    }
    return true;
}

inlay_status inlay_atlas_open_with(const Host *host, const char *const *paths, size_t count,
                                   inlay_atlas **opened, inlay_log *log) {
    *opened = NULL;
    if (count == 0) {
        return log_error(log, INLAY_USAGE, NOWHERE, "name the atlas's data file, such as atlas.json");
    }
    inlay_atlas *atlas = imported_create(host);
    bool has_memory = atlas != NULL;
    for (size_t i = 0; i < count && has_memory; i++) {
        has_memory = add_file(atlas, paths[i]);
    }
    inlay_status status = has_memory ? read_files(atlas, log) : log_no_memory(log);
    status = status ? status : imported_finish(atlas, log);
    if (status == INLAY_OK) {
        *opened = atlas;
    } else {
        inlay_atlas_destroy(atlas);
    }
    return status;
}

void inlay_atlas_destroy(inlay_atlas *atlas) {
    if (atlas) {
        for (size_t i = 0; i < atlas->page_count; i++) {
            page_unload(&atlas->pages[i]);
        }
        memory_free(atlas->host->allocator, atlas->files);
        memory_free(atlas->host->allocator, atlas->pages);
        memory_free(atlas->host->allocator, atlas->frames);
        memory_free(atlas->host->allocator, atlas->animations);
        arena_free(&atlas->arena);
        memory_free(atlas->host->allocator, atlas);
    }
}

const inlay_frame *inlay_atlas_frame(const inlay_atlas *atlas, size_t index) {
    return index < atlas->frame_count ? &atlas->frames[index].frame : NULL;
}

const inlay_animation *inlay_atlas_animation(const inlay_atlas *atlas, size_t index) {
    return index < atlas->animation_count ? &atlas->animations[index].animation : NULL;
}

const inlay_page *inlay_atlas_page(const inlay_atlas *atlas, size_t index) {
    return index < atlas->page_count ? &atlas->pages[index].page : NULL;
}

inlay_status inlay_atlas_copy_sprite(inlay_atlas *atlas, size_t index, uint8_t *rgba, inlay_log *log) {
    if (index >= atlas->frame_count) {
        return log_error(log, INLAY_USAGE, NOWHERE, "the atlas has no frame %zu", index);
    }
    const ImportedFrame *frame = &atlas->frames[index];
    inlay_status status = page_load(atlas, &atlas->pages[frame->frame.page], log);
    if (status == INLAY_OK) {
        frame_restore_whole(frame, atlas->pages[frame->frame.page].pixels, (Pixel *)(void *)rgba);
    }
    return status;
}

// An atlas as an input to pack.

static bool cut_part(const ImportedFrame *frame, Image page, Scratch *scratch, Arena *arena, Part *part) {
    inlay_rect trim = frame->frame.trim;
    inlay_size size = {max_int(trim.w, 1), max_int(trim.h, 1)};
    size_t row_bytes = (size_t)size.w * sizeof(Pixel);
    Pixel *pixels = scratch_reserve(scratch, row_bytes * (size_t)size.h);
    if (!pixels) {
        return false;
    }
    memset(pixels, 0, row_bytes * (size_t)size.h);
    frame_restore(frame, page, pixels, (size_t)size.w);
    *part = (Part){frame->name.text, .logic = frame->logic};
    if (!image_trim(system_cpu_level(), (const uint8_t *)pixels, size, row_bytes, 0, arena, &part->trimmed)) {
        return false;
    }
    part->trimmed.source = frame->frame.source;
    part->trimmed.x += part->trimmed.blank ? 0 : trim.x;
    part->trimmed.y += part->trimmed.blank ? 0 : trim.y;
    return true;
}

static inlay_status cut_parts(inlay_atlas *atlas, Arena *arena, Part *parts, inlay_log *log) {
    Scratch scratch = {arena->allocator};
    inlay_status status = INLAY_OK;
    for (size_t page = 0; page < atlas->page_count && status == INLAY_OK; page++) {
        IndexList frames = atlas->pages[page].frames;
        status = frames.count ? page_load(atlas, &atlas->pages[page], log) : INLAY_OK;
        for (size_t i = 0; i < frames.count && status == INLAY_OK; i++) {
            size_t index = frames.items[i];
            if (!cut_part(&atlas->frames[index], atlas->pages[page].pixels, &scratch, arena, &parts[index])) {
                status = log_no_memory(log);
            }
        }
        page_unload(&atlas->pages[page]);
    }
    scratch_free(&scratch);
    return status;
}

static Parts *describe_parts(const inlay_atlas *atlas, Arena *arena) {
    PartFile *files = ARENA_ARRAY(arena, PartFile, imported_path_count(atlas));
    Parts parts = {.items = ARENA_ARRAY(arena, Part, atlas->frame_count),
                   .count = atlas->frame_count,
                   .animations = ARENA_ARRAY(arena, inlay_animation, atlas->animation_count),
                   .animation_count = atlas->animation_count,
                   .lists_all_animations = atlas->lists_all_animations,
                   .files = files,
                   .art_scale = atlas->art_scale,
                   .filter = atlas->filter,
                   .has_mipmaps = atlas->has_mipmaps};
    if (!files || !parts.items || !parts.animations) {
        return NULL;
    }
    for (size_t i = 0; i < atlas->animation_count; i++) {
        parts.animations[i] = atlas->animations[i].animation;
    }
    for (size_t i = 0; i < imported_path_count(atlas); i++) {
        PartFile *file = &files[parts.file_count];
        file->path = imported_path(atlas, i);
        parts.file_count += file->path && file_info(atlas->host->files, file->path, &file->info) == 0;
    }
    return arena_copy(arena, &parts, sizeof parts);
}

static bool is_among_files(const inlay_atlas *atlas, const char *path) {
    for (size_t i = 0; i < atlas->file_count; i++) {
        if (text_equal(path_name(atlas->files[i]), path_name(path))) {
            return true;
        }
    }
    return false;
}

static inlay_status warn_of_other_pages(const inlay_atlas *atlas, Arena *arena, inlay_log *log) {
    PathList pages = {arena->allocator};
    page_files_around(atlas->host->files, arena, atlas->files[0], &pages);
    for (size_t i = 0; i < pages.count; i++) {
        if (!is_among_files(atlas, pages.items[i])) {
            log_warning(log, IN_FILE(atlas->files[0]),
                        "%s looks like another page of this atlas. To have its sprites, add it to the inputs",
                        path_name(pages.items[i]));
            break;
        }
    }
    path_list_free(&pages);
    return pages.failed ? log_no_memory(log) : INLAY_OK;
}

inlay_status import_parts(const Host *host, TextList paths, Arena *arena, Parts **parts, inlay_log *log) {
    inlay_atlas *atlas = NULL;
    inlay_status status = inlay_atlas_open_with(host, paths.items, paths.count, &atlas, log);
    if (status != INLAY_OK) {
        return status;
    }
    *parts = describe_parts(atlas, arena);
    status = *parts ? cut_parts(atlas, arena, (*parts)->items, log) : log_no_memory(log);
    status = status ? status : warn_of_other_pages(atlas, arena, log);
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        const ImportedPage *companion = imported_companion(atlas, plane);
        if (companion) {
            log_warning(log, IN_FILE(companion->data_path),
                        "its %s map %s is left out. To keep it, run `inlay unpack` and pack that project",
                        plane_names[plane], companion->image);
        }
    }
    arena_absorb(arena, &atlas->arena); // it holds the names and the logic data
    inlay_atlas_destroy(atlas);
    return status;
}

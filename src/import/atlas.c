// The public handle of an atlas that was read from files.
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text_map.h"
#include "import/pages.h"
#include "import/restore.h"

#include <stdlib.h>

static inlay_status read_file(inlay_atlas *atlas, const char *path, inlay_log *log) {
    Arena scratch = {0};
    Bytes file;
    size_t first_page = atlas->page_count;
    inlay_status status = parsing_load(path, &scratch, &file, log);
    status = status ? status : imported_parse(atlas, file, path, log);
    arena_free(&scratch);
    for (size_t i = first_page; i < atlas->page_count && status == INLAY_OK; i++) {
        status = page_find(&atlas->arena, &atlas->pages[i], atlas->page_count - first_page == 1, log);
    }
    return status;
}

// Pages link to each other, so each file is read once, by whatever path it is reached.
static inlay_status read_files(inlay_atlas *atlas, inlay_log *log) {
    TextMap seen = {0};
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < atlas->file_count && status == INLAY_OK; i++) {
        const char *resolved = file_resolve(AMBIENT_FILES, &atlas->arena, atlas->files[i]);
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

// A shell puts game-1.json before game.json, but the first file names the atlas.
static void put_first_page_first(inlay_atlas *atlas) {
    for (size_t i = 1; i < atlas->file_count; i++) {
        const char *path = atlas->files[i];
        size_t stem = (size_t)(path_extension(path) - path);
        if (strncmp(atlas->files[0], path, stem) == 0 && atlas->files[0][stem] == '-') {
            memmove(atlas->files + 1, atlas->files, i * sizeof path);
            atlas->files[0] = path;
        }
    }
}

inlay_status inlay_atlas_open(const char *const *paths, size_t count, inlay_atlas **opened, inlay_log *log) {
    *opened = NULL;
    if (count == 0) {
        return log_error(log, INLAY_USAGE, NOWHERE, "name the atlas's data file, such as atlas.json");
    }
    inlay_atlas *atlas = calloc(1, sizeof *atlas);
    bool has_memory = atlas != NULL;
    for (size_t i = 0; i < count && has_memory; i++) {
        has_memory = array_make_room(&atlas->files, &atlas->file_capacity, i, sizeof *paths) &&
                     (atlas->files[atlas->file_count++] = arena_text(&atlas->arena, paths[i]));
    }
    if (has_memory) {
        put_first_page_first(atlas);
    }
    inlay_status status = has_memory ? read_files(atlas, log) : log_no_memory(log);
    status = status ? status : imported_settle(atlas, log);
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
        free(atlas->files);
        free(atlas->pages);
        free(atlas->frames);
        free(atlas->animations);
        arena_free(&atlas->arena);
        free(atlas);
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

#include "pipeline/place/earlier_pages.h"

#include "base/file_recorder.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "export/formats/built_in.h"
#include "export/formats/unity_meta.h"
#include "export/xml_tree.h"
#include "pipeline/output/mark.h"
#include "pipeline/output/sidecar.h"

#include <errno.h>

static bool start_lists(Run *run, const Format *format, EarlierPages *earlier) {
    if (!earlier->pages) {
        earlier->format = format;
        earlier->places = ARENA_ARRAY(&run->arena, LockEntry, run->sprites.count);
        earlier->pages = earlier->places ? ARENA_ARRAY(&run->arena, int, run->sprites.count) : NULL;
        for (size_t i = 0; earlier->pages && i < run->sprites.count; i++) {
            earlier->pages[i] = -1;
        }
    }
    return earlier->pages != NULL;
}

// Unity also slices the pages of other formats, through its script. NULL if memory runs out.
static const char *meta_path(Run *run, size_t page, bool *exists) {
    Arena *arena = &run->arena;
    bool is_written = false;
    for (size_t i = 0; i < run->consumers.count; i++) {
        is_written |= run->consumers.formats[i] == &unity_format;
    }
    const char *name =
        page_file_name(arena, &run->atlas, page, texture_extensions[run->settings->texture.kind]);
    const char *image = name ? path_join(arena, run->output.folder, name) : NULL;
    const char *path = is_written
                           ? earlier_sidecar(AMBIENT_FILES, run->view, &unity_format, page, &run->arena)
                       : image ? arena_printf(arena, "%s%s", image, unity_format.info.extension)
                               : NULL;
    image = path ? arena_substring(arena, path, strlen(path) - strlen(unity_format.info.extension)) : NULL;
    *exists = image && is_own_sidecar(AMBIENT_FILES, run->view, &unity_format, image, path);
    return image ? path : NULL;
}

// Unity counts rows from the bottom, and the file does not give the page's height: the top sprite tells it.
static void note_places(const Run *run, const UnityMeta *meta, int page, EarlierPages *earlier) {
    int top = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < run->sprites.count; i++) {
            const Sprite *sprite = &run->sprites.items[i];
            size_t listed = text_map_find(&meta->sprite_names, sprite->name.text);
            if (listed == TEXT_MAP_MISSING || earlier->pages[i] >= 0) {
                continue;
            }
            inlay_rect rect = meta->rects[listed];
            if (pass == 0) {
                top =
                    max_int(top, rect.y + rect.h + sprite_settings(sprite)->extrude + run->settings->border);
            } else {
                earlier->pages[i] = page;
                earlier->places[i] = (LockEntry){sprite->name.text,
                                                 {page, rect.x, top - rect.y - rect.h},
                                                 {max_int(rect.w, 1), max_int(rect.h, 1)}};
            }
        }
    }
}

// A file that cannot be read is for the format to report.
static inlay_status read_meta(Run *run, const char *path, int page, EarlierPages *earlier) {
    Arena arena = {0};
    Scratch scratch = {0};
    Bytes file;
    UnityMeta meta = {0};
    int error = file_read(AMBIENT_FILES, path, MOST_META_BYTES, &scratch, &file, NULL);
    inlay_status status = error ? INLAY_BAD_INPUT : unity_meta_read(file, path, &arena, &meta, NULL);
    if (status == INLAY_OK) {
        note_places(run, &meta, page, earlier);
    }
    text_map_free(&meta.sprite_names);
    scratch_free(&scratch);
    arena_free(&arena);
    return error == ENOMEM || status == INLAY_NO_MEMORY ? log_no_memory(run->log) : INLAY_OK;
}

static inlay_status read_metas(Run *run, size_t page_count, EarlierPages *earlier) {
    bool exists = page_count > 1;
    if (!exists && !meta_path(run, 1, &exists)) {
        return log_no_memory(run->log);
    }
    inlay_status status = INLAY_OK;
    for (size_t page = 0; exists && !status; page++) {
        const char *path = meta_path(run, page, &exists);
        if (!path || (exists && !start_lists(run, &unity_format, earlier))) {
            return log_no_memory(run->log);
        }
        status = exists ? read_meta(run, path, (int)page, earlier) : INLAY_OK;
    }
    return status;
}

typedef struct PageReading {
    EarlierPages *earlier;
    const Sprites *sprites;
    TextMap by_name;
    int page;
} PageReading;

static int within_a_page(int value, int least) {
    return min_int(max_int(value, least), LIMIT_PAGE_SIDE);
}

static void note_frame(void *context, const char *name, inlay_rect block, bool is_turned) {
    PageReading *reading = context;
    size_t i = text_map_find(&reading->by_name, name);
    if (i != TEXT_MAP_MISSING && reading->earlier->pages[i] < 0) {
        reading->earlier->pages[i] = reading->page;
        reading->earlier->places[i] = (LockEntry){
            reading->sprites->items[i].name.text,
            {reading->page, within_a_page(block.x, 0), within_a_page(block.y, 0), is_turned},
            size_turned((inlay_size){within_a_page(block.w, 1), within_a_page(block.h, 1)}, is_turned)};
    }
}

// Gives an errno value; ENOENT if there is no such file of this atlas.
static int read_data_file(Run *run, const Format *format, PageReading *reading) {
    Arena arena = {0};
    const char *endings[] = {format->info.extension, texture_extensions[run->settings->texture.kind]};
    const char *paths[COUNT_OF(endings)];
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *name = page_file_name(&arena, &run->atlas, (size_t)reading->page, endings[i]);
        paths[i] = name ? path_join(&arena, run->output.folder, name) : NULL;
    }
    Scratch scratch = {0};
    Bytes file;
    int error = !paths[0] || !paths[1] ? ENOMEM
                : mark_is_on_file(AMBIENT_FILES, paths[1], NULL) &&
                        !mark_is_on_file(AMBIENT_FILES, paths[1], run->owner) &&
                        !mark_is_on_file(AMBIENT_FILES, paths[1], run->output.name)
                    ? ENOENT
                    : file_read(AMBIENT_FILES, paths[0], LIMIT_SOURCE_BYTES, &scratch, &file, NULL);
    XmlTree tree = {&arena};
    int line = 0;
    if (!error && (!bytes_contain(file, WRITER_MARK) || xml_tree_read(&tree, file, &line))) {
        error = ENOENT;
    }
    if (!error && (tree.failed || !start_lists(run, format, reading->earlier))) {
        error = ENOMEM;
    }
    if (!error) {
        format->list_frames(&tree.document, note_frame, reading);
    }
    scratch_free(&scratch);
    arena_free(&arena);
    return error;
}

// As for export_read_earlier, the reads are not traced.
static inlay_status read_data_files(Run *run, const Format *format, EarlierPages *earlier) {
    PageReading reading = {earlier, &run->sprites};
    int error = text_map_reserve(&reading.by_name, run->sprites.count) ? 0 : ENOMEM;
    for (size_t i = 0; i < run->sprites.count && !error; i++) {
        text_map_add(&reading.by_name, run->sprites.items[i].name.text, i);
    }
    FileRecorder *trace = file_trace_enter(NULL);
    for (; !error; reading.page++) {
        error = read_data_file(run, format, &reading);
    }
    file_trace_enter(trace);
    text_map_free(&reading.by_name);
    return error == ENOMEM ? log_no_memory(run->log) : INLAY_OK;
}

inlay_status find_earlier_pages(Run *run, size_t page_count, EarlierPages *earlier) {
    *earlier = (EarlierPages){0};
    inlay_status status = read_metas(run, page_count, earlier);
    // A game finds every sprite of a single page, since it loads the first file in any case.
    for (size_t i = 0; i < run->consumers.count && page_count > 1 && !earlier->pages && !status; i++) {
        const Format *format = run->consumers.formats[i];
        status = format->list_frames ? read_data_files(run, format, earlier) : INLAY_OK;
    }
    return status;
}

// Keeping each sprite on the page that it had, where a game refers to it by that: by the page's guid in
// Unity, or by the page's data file in a format whose files do not name each other.
#include "pipeline/place/arrangement.h"

#include "base/file_recorder.h"
#include "base/text.h"
#include "codec/page_mark.h"
#include "export/formats/built_in.h"
#include "export/formats/unity_meta.h"
#include "export/xml_tree.h"
#include "pipeline/plan/sidecar.h"

/* Reading the earlier pages */

static bool start_lists(const Placer *placer, const Format *format, EarlierPages *earlier) {
    if (!earlier->pages) {
        earlier->format = format;
        earlier->places = ARENA_ARRAY(placer->scratch, LockEntry, placer->count);
        earlier->pages = earlier->places ? ARENA_ARRAY(placer->scratch, int, placer->count) : NULL;
        for (size_t i = 0; earlier->pages && i < placer->count; i++) {
            earlier->pages[i] = -1;
        }
    }
    return earlier->pages != NULL;
}

static const char *page_path(const View *view, size_t page, const char *extension, Arena *arena) {
    return view_file_path(view, output_page_stem(arena, &view->output, page), extension, arena);
}

// Unity also slices the pages of other formats, through its script. NULL if memory runs out.
static const char *meta_path(const View *view, const Files *files, size_t page, Arena *arena, bool *exists) {
    bool is_written = false;
    for (size_t i = 0; i < view->caps.count; i++) {
        is_written |= view->caps.formats[i] == &unity_format;
    }
    const char *image = page_path(view, page, texture_extensions[view->settings->texture.kind], arena);
    const char *path = is_written ? earlier_sidecar(files, view, &unity_format, page, arena)
                       : image    ? arena_printf(arena, "%s%s", image, unity_format.info.extension)
                                  : NULL;
    image = path ? arena_substring(arena, path, strlen(path) - strlen(unity_format.info.extension)) : NULL;
    *exists = image && is_own_sidecar(files, view, &unity_format, image, path);
    return image ? path : NULL;
}

// Unity counts rows from the bottom, and the file does not give the page's height: the top sprite tells it.
static void note_places(const Placer *placer, const UnityMeta *meta, int page, EarlierPages *earlier) {
    int top = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < placer->count; i++) {
            const Sprite *sprite = &placer->sprites[i];
            size_t listed = text_map_find(&meta->sprite_names, sprite->name.text);
            if (listed == TEXT_MAP_MISSING || earlier->pages[i] >= 0) {
                continue;
            }
            inlay_rect rect = meta->rects[listed];
            if (pass == 0) {
                top = max_int(top, rect.y + rect.h + sprite_settings(sprite)->extrude + placer->rules.border);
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
static inlay_status read_meta(const Placer *placer, const Files *files, const char *path, int page,
                              EarlierPages *earlier) {
    Arena arena = {placer->scratch->allocator};
    Scratch scratch = {placer->scratch->allocator};
    Bytes file;
    UnityMeta meta = {0};
    int error = file_read(files, path, MOST_META_BYTES, &scratch, &file, NULL);
    inlay_status status = error ? INLAY_BAD_INPUT : unity_meta_read(file, path, &arena, &meta, NULL);
    if (status == INLAY_OK) {
        note_places(placer, &meta, page, earlier);
    }
    text_map_free(&meta.sprite_names);
    scratch_free(&scratch);
    arena_free(&arena);
    return error == ENOMEM || status == INLAY_NO_MEMORY ? log_no_memory(placer->work->log) : INLAY_OK;
}

static inlay_status read_metas(const Placer *placer, const Files *files, size_t page_count,
                               EarlierPages *earlier) {
    bool exists = page_count > 1;
    if (!exists && !meta_path(placer->view, files, 1, placer->scratch, &exists)) {
        return log_no_memory(placer->work->log);
    }
    inlay_status status = INLAY_OK;
    for (size_t page = 0; exists && !status; page++) {
        const char *path = meta_path(placer->view, files, page, placer->scratch, &exists);
        if (!path || (exists && !start_lists(placer, &unity_format, earlier))) {
            return log_no_memory(placer->work->log);
        }
        status = exists ? read_meta(placer, files, path, (int)page, earlier) : INLAY_OK;
    }
    return status;
}

typedef struct PageReader {
    EarlierPages *earlier;
    const Sprite *sprites;
    TextMap by_name;
    int page;
} PageReader;

static int within_a_page(int value, int least) {
    return min_int(max_int(value, least), LIMIT_PAGE_SIDE);
}

static void note_frame(void *context, const char *name, inlay_rect block, bool is_turned) {
    PageReader *reader = context;
    size_t i = text_map_find(&reader->by_name, name);
    if (i != TEXT_MAP_MISSING && reader->earlier->pages[i] < 0) {
        reader->earlier->pages[i] = reader->page;
        reader->earlier->places[i] = (LockEntry){
            reader->sprites[i].name.text,
            {reader->page, within_a_page(block.x, 0), within_a_page(block.y, 0), is_turned},
            size_turned((inlay_size){within_a_page(block.w, 1), within_a_page(block.h, 1)}, is_turned)};
    }
}

// Gives an errno value; ENOENT if there is no such file of this atlas.
static int read_data_file(const Placer *placer, const Files *files, const Format *format,
                          PageReader *reader) {
    const View *view = placer->view;
    Arena arena = {placer->scratch->allocator};
    const char *path = page_path(view, (size_t)reader->page, format->info.extension, &arena);
    const char *image =
        page_path(view, (size_t)reader->page, texture_extensions[view->settings->texture.kind], &arena);
    Scratch scratch = {placer->scratch->allocator};
    Bytes file;
    int error = !path || !image ? ENOMEM
                : mark_is_on_file(files, image, NULL) && !mark_is_on_file(files, image, view->owner) &&
                        !mark_is_on_file(files, image, view->output.name)
                    ? ENOENT
                    : file_read(files, path, LIMIT_SOURCE_BYTES, &scratch, &file, NULL);
    XmlTree tree = {&arena};
    int line = 0;
    if (!error && (!bytes_contain(file, WRITER_MARK) || xml_tree_read(&tree, file, &line))) {
        error = ENOENT;
    }
    if (!error && (tree.failed || !start_lists(placer, format, reader->earlier))) {
        error = ENOMEM;
    }
    if (!error) {
        format->list_frames(&tree.document, note_frame, reader);
    }
    scratch_free(&scratch);
    arena_free(&arena);
    return error;
}

static inlay_status read_data_files(const Placer *placer, const Files *files, const Format *format,
                                    EarlierPages *earlier) {
    PageReader reader = {earlier, placer->sprites, {placer->scratch->allocator}};
    int error = map_sprite_names(placer->group.views, &reader.by_name) ? 0 : ENOMEM;
    for (; !error; reader.page++) {
        error = read_data_file(placer, files, format, &reader);
    }
    text_map_free(&reader.by_name);
    return error == ENOMEM ? log_no_memory(placer->work->log) : INLAY_OK;
}

inlay_status find_earlier_pages(const Placer *placer, const Files *files, size_t page_count,
                                EarlierPages *earlier) {
    *earlier = (EarlierPages){0};
    inlay_status status = read_metas(placer, files, page_count, earlier);
    // A game finds every sprite of a single page, since it loads the first file in any case.
    for (size_t i = 0; i < placer->view->caps.count && page_count > 1 && !earlier->pages && !status; i++) {
        const Format *format = placer->view->caps.formats[i];
        status = format->list_frames ? read_data_files(placer, files_unrecorded(files), format, earlier)
                                     : INLAY_OK;
    }
    return status;
}

/* Laying out so that sprites stay on them */

typedef struct Compactor {
    const Placer *placer;
    const Arrangement *fresh;
    PackRect *boxes; /**< Room for those of one page. */
    size_t *slots;   /**< For each box of `fresh`, its index there plus one, or 0. */
} Compactor;

// Gives the sprites of one page the places that a fresh pack of them has. If they overflow the page they keep
// the places they have, unless `drops_overflow`: those that find no room then have none.
static LayoutOutcome compact_page(const Compactor *compactor, LockEntry *places, int page,
                                  bool drops_overflow) {
    const Placer *placer = compactor->placer;
    const Arrangement *fresh = compactor->fresh;
    inlay_size cell = grid_cell(placer);
    size_t count = 0;
    memset(compactor->slots, 0, fresh->count * sizeof *compactor->slots);
    for (size_t i = 0; i < placer->count; i++) {
        const PackRect *box = &fresh->boxes[fresh->box_of[i]];
        if (places[i].name && places[i].at.page == page && !compactor->slots[fresh->box_of[i]]) {
            compactor->boxes[count] = (PackRect){cell.w ? cell : box->size, box->may_rotate};
            compactor->slots[fresh->box_of[i]] = ++count;
        }
    }
    LayoutRules rules = placer->rules;
    rules.max_pages = 0;
    RectLayout layout;
    LayoutOutcome outcome =
        layout_pieces(&rules, compactor->boxes, count, placer->work->pool, placer->scratch, &layout);
    bool is_used = outcome == LAYOUT_DONE && (layout.page_count == 1 || drops_overflow);
    for (size_t i = 0; is_used && i < placer->count; i++) {
        const Sprite *sprite = &placer->sprites[i];
        if (places[i].name && places[i].at.page == page) {
            inlay_placement at = compactor->boxes[compactor->slots[fresh->box_of[i]] - 1].at;
            int extrude = sprite_settings(sprite)->extrude;
            places[i] = (LockEntry){at.page ? NULL : sprite->name.text,
                                    {page, at.x + extrude, at.y + extrude, at.rotated},
                                    image_size(sprite->trimmed.image)};
        }
    }
    return outcome;
}

// `given` is by sprite, and has no name for one that is free to go anywhere. It is NULL if memory ran out.
static Arrangement arrange_by_page(const Compactor *compactor, const LockEntry *given, bool drops_overflow) {
    const Placer *placer = compactor->placer;
    LockEntry *places = given ? arena_copy(placer->scratch, given, placer->count * sizeof *given) : NULL;
    Arrangement kept = {.outcome = places ? LAYOUT_DONE : LAYOUT_NO_MEMORY};
    int page_count = 0;
    for (size_t i = 0; places && i < placer->count; i++) {
        page_count = max_int(page_count, places[i].at.page + 1);
    }
    for (int page = 0; page < page_count && kept.outcome == LAYOUT_DONE; page++) {
        kept.outcome = compact_page(compactor, places, page, drops_overflow);
    }
    Lock lock = {places};
    for (size_t i = 0; places && i < placer->count; i++) {
        places[lock.count] = places[i];
        lock.count += places[i].name != NULL;
    }
    if (kept.outcome == LAYOUT_DONE && !arrange_around_places(placer, lock, &kept)) {
        kept.outcome = LAYOUT_NO_SUCH_PAGE;
    }
    return kept;
}

static LockEntry *places_of(const Placer *placer, const Arrangement *arrangement) {
    LockEntry *places = ARENA_ARRAY(placer->scratch, LockEntry, placer->count);
    for (size_t i = 0; places && i < placer->count; i++) {
        places[i] = lock_entry_for(placer, arrangement, i);
    }
    return places;
}

// Of two, keeps the one that moves fewer sprites, or `best` if they tie.
static void keep_better(const Placer *placer, const int *pages, Arrangement tried, Arrangement *best) {
    if (arrangement_was_stopped(&tried) ||
        count_page_changes(placer, &tried, pages) < count_page_changes(placer, best, pages)) {
        *best = tried;
    }
}

void keep_pages(const Placer *placer, const Files *files, EarlierPages earlier, Arrangement *arrangement) {
    arrangement->earlier_pages = earlier.pages;
    size_t changes = count_page_changes(placer, arrangement, earlier.pages);
    if (earlier.pages && earlier.format->reads_previous &&
        (changes > 0 || placer->view->settings->shape != SHAPE_RECT)) {
        files_mark_uncacheable(files);
    }
    if (arrangement->outcome != LAYOUT_DONE || changes == 0) {
        return;
    }
    Compactor compactor = {placer, arrangement, ARENA_ARRAY(placer->scratch, PackRect, arrangement->count),
                           ARENA_ARRAY(placer->scratch, size_t, arrangement->count)};
    Arrangement kept =
        arrange_by_page(&compactor, compactor.boxes && compactor.slots ? earlier.places : NULL, false);
    if (!arrangement_was_stopped(&kept) && count_page_changes(placer, &kept, earlier.pages) > 0) {
        keep_better(placer, earlier.pages, arrange_by_page(&compactor, earlier.places, true), &kept);
    }
    // With the new sprites among them, so that the next run has nothing to change.
    if (kept.outcome == LAYOUT_DONE) {
        kept = arrange_by_page(&compactor, places_of(placer, &kept), false);
    }
    kept.earlier_pages = earlier.pages;
    keep_better(placer, earlier.pages, kept, arrangement);
}

void warn_of_page_changes(const Placer *placer, EarlierPages earlier, const Arrangement *arrangement) {
    size_t count = count_page_changes(placer, arrangement, earlier.pages);
    size_t first = 0;
    while (count &&
           (earlier.pages[first] < 0 || earlier.pages[first] == placement_of(arrangement, first).page)) {
        first++;
    }
    if (count) {
        log_warning(
            placer->work->log, sprite_place(&placer->sprites[first]),
            "%zu sprite%s had to change page, starting with \"%s\". With %s a game refers to a sprite by its "
            "page, so update what uses %s",
            count, plural(count), placer->sprites[first].name.text, earlier.format->info.name,
            count == 1 ? "it" : "them");
    }
}

// Maps refer to tiles by number, so a sprite keeps its id from run to run, and in a grid its cell follows.
#include "pipeline/place/arrangement.h"

#include "base/json.h"
#include "base/text.h"
#include "export/formats/built_in.h"

#define REMEDY "Restore the file, or delete it to number the tiles afresh"

// The root stays NULL if there is no such file.
static inlay_status read_record(const View *view, const Files *files, const Work *work,
                                JsonDocument *record) {
    const char *path = view_file_path(view, view->output.name, TILE_IDS_EXTENSION, work->arena);
    Scratch scratch = {work->arena->allocator};
    Bytes content;
    int error = path ? file_read(files, path, LIMIT_PROJECT_BYTES, &scratch, &content, NULL) : ENOMEM;
    bool is_empty = !error && content.size == 0;
    inlay_status status =
        error || is_empty ? INLAY_OK : json_read(content, path, work->arena, record, work->log);
    scratch_free(&scratch);
    if (error == ENOMEM) {
        return log_no_memory(work->log);
    }
    if (error && error != ENOENT && error != ENOTDIR) {
        return log_error(work->log, INLAY_BAD_INPUT, IN_FILE(path), "cannot be read: %s. " REMEDY,
                         file_error_text(error));
    }
    if (is_empty || (!status && record->root &&
                     (record->root->type != JSON_ARRAY || record->root->count > LIMIT_SPRITES))) {
        return log_error(work->log, INLAY_BAD_INPUT, IN_FILE(path),
                         "it must be a list of at most %d sprite names. " REMEDY, LIMIT_SPRITES);
    }
    return status;
}

// Gives a name the next id, unless it has one.
static size_t id_of(TextMap *known, TextList *names, const char *name) {
    size_t id = text_map_add(known, name, names->count);
    if (id == names->count) {
        names->items[names->count++] = name;
    }
    return id;
}

/** An image that was cut by a grid. */
typedef struct Sheet {
    const Parts *parts;
    const Sprite **cells; /**< NULL for each that is excluded. */
    const Sprite *first;
} Sheet;

typedef struct Sheets {
    Sheet *items; /**< In the order of their sprites. */
    size_t count, excluded_count;
} Sheets;

// The cells of a sheet are mostly neighbours by name, so the search starts from the latest sheet.
static bool find_sheets(const Sprites *sprites, Arena *arena, Sheets *sheets) {
    *sheets = (Sheets){ARENA_ARRAY(arena, Sheet, sprites->count)};
    for (size_t i = 0; sheets->items && i < sprites->count; i++) {
        const Sprite *sprite = &sprites->items[i];
        const Source *whole = sprite->source->whole;
        if (!whole || !whole->parts->columns) {
            continue;
        }
        size_t at = sheets->count;
        while (at > 0 && sheets->items[at - 1].first->source->whole != whole) {
            at--;
        }
        Sheet *sheet = &sheets->items[at ? at - 1 : sheets->count++];
        if (!at) {
            *sheet = (Sheet){whole->parts, ARENA_ARRAY(arena, const Sprite *, whole->parts->count), sprite};
            sheets->excluded_count += whole->parts->count;
        }
        if (!sheet->cells) {
            return false;
        }
        sheet->cells[sprite->source->part - whole->parts->items] = sprite;
        sheets->excluded_count--;
    }
    return sheets->items != NULL;
}

// An excluded cell keeps its id too, under the name that it would have.
static const char *name_of_cell(Arena *arena, const Sheet *sheet, size_t cell) {
    if (sheet->cells[cell]) {
        return sheet->cells[cell]->name.text;
    }
    Name known = sheet->first->name;
    const char *ending = sheet->first->source->part->name;
    size_t start = known.stem_length - min_size(strlen(ending), known.stem_length);
    start = text_starts_with(known.text + start, ending) ? start : known.stem_length;
    return arena_printf(arena, "%.*s%s%s", (int)start, known.text, sheet->parts->items[cell].name,
                        known.text + known.stem_length);
}

// Sheets come before other sprites, so that maps that were made with the first one fit the tileset.
static bool number_cells(Sheets sheets, TextMap *known, Arena *arena, TileNumbers *tiles) {
    for (const Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        bool is_in_place = true;
        for (size_t cell = 0; cell < sheet->parts->count; cell++) {
            const char *name = name_of_cell(arena, sheet, cell);
            if (!name) {
                return false;
            }
            size_t id = id_of(known, &tiles->names, name);
            is_in_place &= id == cell || cell >= (size_t)sheet->parts->columns;
        }
        tiles->sheet_columns =
            is_in_place && !tiles->sheet_columns ? sheet->parts->columns : tiles->sheet_columns;
    }
    return true;
}

static inlay_status assign_ids(const Sprites *sprites, const JsonDocument *record, TextMap *known,
                               const Work *work, TileNumbers *tiles) {
    Sheets sheets;
    if (!find_sheets(sprites, work->arena, &sheets)) {
        return log_no_memory(work->log);
    }
    size_t used = sprites->count + sheets.excluded_count;
    size_t most = used + (record->root ? record->root->count : 0);
    tiles->names.items = ARENA_ARRAY(work->arena, const char *, most);
    tiles->ids = ARENA_ARRAY(work->arena, size_t, sprites->count);
    if (!tiles->names.items || !tiles->ids || !text_map_reserve(known, most)) {
        return log_no_memory(work->log);
    }
    for (const Json *item = record->root ? record->root->first : NULL; item; item = item->next) {
        size_t next_id = tiles->names.count;
        if (item->type != JSON_STRING || id_of(known, &tiles->names, item->text) != next_id) {
            return log_error(work->log, INLAY_BAD_INPUT, json_place(record, item->span.start),
                             "each entry must be a sprite name that is listed once. " REMEDY);
        }
    }
    if (!number_cells(sheets, known, work->arena, tiles)) {
        return log_no_memory(work->log);
    }
    for (size_t i = 0; i < sprites->count; i++) {
        tiles->ids[i] = id_of(known, &tiles->names, sprites->items[i].name.text);
    }
    size_t unused = tiles->names.count - min_size(used, tiles->names.count);
    if (unused) {
        log_note(work->log, IN_FILE(record->path),
                 "it keeps %zu tile id%s for sprites that are gone. If one was renamed, rename it here too",
                 unused, plural(unused));
    }
    return INLAY_OK;
}

// With --layout grid a smaller sprite may sit in a corner of its cell, unless its extrusion would show there.
static const char *reason_against_cells(const Plan *plan, const Sprites *sprites) {
    bool was_asked = options_was_set(plan->options, "layout");
    if (was_asked && plan->settings->layout != LAYOUT_GRID) {
        return "the layout is not grid";
    }
    if (plan->settings->dedupe && options_was_set(plan->options, "dedupe")) {
        return "--dedupe lets tiles share pixels";
    }
    const Sprite *first = &sprites->items[0];
    for (size_t i = 1; i < sprites->count; i++) {
        const Sprite *sprite = &sprites->items[i];
        int extrude = sprite_settings(sprite)->extrude;
        if (extrude != sprite_settings(first)->extrude) {
            return "the sprites differ in extrusion";
        }
        if ((!was_asked || extrude) &&
            !sizes_equal(image_size(sprite->trimmed.image), image_size(first->trimmed.image))) {
            return "the sprites differ in size";
        }
    }
    return NULL;
}

inlay_status number_tiles(const Plan *plan, const Sprites *sprites, const Files *files, const Work *work,
                          TileNumbers *tiles) {
    *tiles = (TileNumbers){0};
    if (!sprites->view->caps.numbers_tiles) {
        return INLAY_OK;
    }
    tiles->why_no_cells = reason_against_cells(plan, sprites);
    tiles->has_cells = !tiles->why_no_cells;
    tiles->extrude = sprite_settings(&sprites->items[0])->extrude;
    JsonDocument record = {0};
    TextMap known = {work->arena->allocator};
    inlay_status status = read_record(&plan->views[0], files, work, &record); // all scales have the same ids
    status = status ? status : assign_ids(sprites, &record, &known, work, tiles);
    text_map_free(&known);
    return status;
}

// The rows fill the page's width, since that is where a tileset's rows end.
static void put_in_cells(const Placer *placer, const size_t *ids, inlay_size cell, Arrangement *arrangement) {
    const LayoutRules *rules = &arrangement->rules;
    inlay_size step = padded_size(rules, cell);
    int columns = (arrangement->layout.pages[0].w - 2 * rules->border + rules->padding) / step.w;
    for (size_t i = 0; i < placer->count; i++) {
        int id = (int)ids[i];
        arrangement->boxes[arrangement->box_of[i]].at = (inlay_placement){
            0, rules->border + id % columns * step.w, rules->border + id / columns * step.h};
    }
}

// The number of columns that leaves every tile where the lock has it; 0 if it does not tell.
static int locked_columns(const LayoutRules *rules, TextList names, inlay_size cell, Lock lock) {
    const LockEntry *last = NULL;
    for (size_t i = 0; i < lock.count; i++) {
        inlay_placement at = lock.entries[i].at;
        last =
            !last || at.y > last->at.y || (at.y == last->at.y && at.x > last->at.x) ? &lock.entries[i] : last;
    }
    for (size_t id = 0; last && id < names.count; id++) {
        if (text_equal(names.items[id], last->name)) {
            int column = (last->at.x - rules->border) / (cell.w + rules->padding);
            int row = (last->at.y - rules->border) / (cell.h + rules->padding);
            int columns = row > 0 ? ((int)id - column) / row : column + 1;
            bool agrees = column < columns && (size_t)row * (size_t)columns + (size_t)column == id;
            return agrees && columns <= LIMIT_PAGE_SIDE / (cell.w + rules->padding) + 1 ? columns : 0;
        }
    }
    return 0;
}

// With 0 columns, or a --row-width, the layout has its usual rows. True if they fit on a page.
static bool lay_out_cells(const Placer *placer, PackRect *cells, size_t count, int columns,
                          Arrangement *arrangement) {
    LayoutRules *rules = &arrangement->rules;
    *rules = placer->rules;
    if (columns > 0 && !rules->row_width) {
        rules->row_width = 2 * rules->border + columns * (cells->size.w + rules->padding) - rules->padding;
    }
    arrangement->outcome =
        layout_pieces(rules, cells, count, placer->work->pool, placer->scratch, &arrangement->layout);
    return arrangement->outcome == LAYOUT_DONE && arrangement->layout.page_count == 1;
}

bool arrange_tiles(const Placer *placer, Lock lock, TileNumbers *tiles, Arrangement *arrangement) {
    if (!tiles->has_cells) {
        return false;
    }
    size_t count = tiles->names.count;
    PackRect *cells = ARENA_ARRAY(placer->scratch, PackRect, count);
    if (!make_boxes(placer, placer->twins, arrangement) || !cells) {
        return true;
    }
    inlay_size cell = grid_cell(placer);
    for (size_t i = 0; i < count; i++) {
        cells[i].size = cell;
    }
    int columns = locked_columns(&placer->rules, tiles->names, cell, lock);
    columns = columns ? columns : tiles->sheet_columns;
    tiles->has_cells = lay_out_cells(placer, cells, count, columns, arrangement) ||
                       (columns && !arrangement_was_stopped(arrangement) &&
                        lay_out_cells(placer, cells, count, 0, arrangement));
    if (tiles->has_cells) {
        put_in_cells(placer, tiles->ids, cell, arrangement);
    } else {
        tiles->why_no_cells = "the grid does not fit on one page";
    }
    return tiles->has_cells || arrangement_was_stopped(arrangement);
}

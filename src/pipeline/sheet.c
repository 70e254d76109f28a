// One picture of the inputs, read and cut as a run would, but whatever its size.
#include "base/text.h"
#include "geometry/rect.h"
#include "pipeline/load/cut_sheet.h"
#include "pipeline/load/read.h"
#include "pipeline/option_audit.h"

struct inlay_sheet {
    const Host *host;
    Arena arena;
    Plan plan;
    ScanResult scan;
    const Source *source;
    inlay_sheet_info info;
    StoredPicture picture;
    inlay_region *cells;
    size_t cell_count;
};

// What the scan says of other files does not matter here.
static inlay_status scan(inlay_sheet *sheet, const inlay_options *options, inlay_log *log) {
    Work work = {&sheet->arena, &sheet->arena, 1, .log = log_create(sheet->host->allocator)};
    if (!work.log) {
        return log_no_memory(log);
    }
    Usage usage;
    Additions none = {0};
    Inputs inputs;
    inputs_start(&inputs, sheet->host, &none);
    inlay_status status = resolve_plan(options, true, sheet->host, &work, &sheet->plan);
    status = status ? status : usage_start(&sheet->plan, &work, &usage);
    status = status ? status : scan_sources(&sheet->plan, &inputs, &work, &usage, &sheet->scan);
    if (status) {
        log_append(log, work.log);
    }
    inlay_log_destroy(work.log);
    return status;
}

static inlay_status find_source(inlay_sheet *sheet, const char *file, inlay_log *log) {
    Sources sources = sheet->scan.sources;
    for (size_t i = 0; i < sources.count && !sheet->source; i++) {
        sheet->source = text_equal(sources.items[i].path, file) ? &sources.items[i] : NULL;
    }
    const Source *source = sheet->source;
    if (!source) {
        return log_error(log, INLAY_NOT_FOUND, IN_FILE(file), "it is not one of the atlas's pictures");
    }
    if (source->parts_stand_alone || source->is_nine_patch) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(file), "%s, so it cannot be cut as a sheet",
                         source->is_nine_patch ? "it is a nine-patch" : "it is an atlas");
    }
    const SpriteSettings *settings = &source->options->settings;
    const SheetSettings *cut = &settings->sheet;
    sheet->info = (inlay_sheet_info){source->name.text, {0},
                                     cut->cell,         cut->count,
                                     cut->margin,       cut->spacing,
                                     cut->islands,      settings->find_animations,
                                     cut->island_gap,   cut->color_key,
                                     cut->regions,      cut->region_count};
    return INLAY_OK;
}

inlay_status inlay_sheet_open_with(const inlay_host *host, const inlay_options *options, const char *file,
                                   inlay_sheet **sheet, inlay_log *log) {
    if (!(*sheet = memory_alloc(host->allocator, sizeof **sheet))) {
        return log_no_memory(log);
    }
    **sheet = (inlay_sheet){host, {host->allocator}};
    inlay_status status = scan(*sheet, options, log);
    status = status ? status : find_source(*sheet, file, log);
    if (status) {
        inlay_sheet_destroy(*sheet);
        *sheet = NULL;
    }
    return status;
}

void inlay_sheet_destroy(inlay_sheet *sheet) {
    if (sheet) {
        scan_free(&sheet->scan);
        plan_free(&sheet->plan);
        arena_free(&sheet->arena);
        memory_free(sheet->host->allocator, sheet);
    }
}

const inlay_sheet_info *inlay_sheet_describe(const inlay_sheet *sheet) {
    return &sheet->info;
}

static inlay_status decode(inlay_sheet *sheet, Decoder *decoder, Bytes file, inlay_log *log) {
    Arena *arena = &sheet->arena;
    Place place = IN_FILE(sheet->source->path);
    Request request = source_request(sheet->source, 0);
    Decoded decoded;
    inlay_status status = decoder_read_request(decoder, file, &request, arena, &decoded);
    const Parts *parts = status ? NULL : decoded.parts;
    if (parts && parts->count == 1) {
        decoded.trimmed = parts->items[0].trimmed;
        status =
            decoded.pending ? pending_parts_draw(decoder, decoded.pending, 0, arena, &decoded) : INLAY_OK;
    }
    pending_parts_destroy(decoded.pending);
    if (status || decoded.is_damaged) {
        return log_error(log, status ? status : INLAY_BAD_INPUT, place, "%s",
                         status ? decoded.error : decoded.warning);
    }
    if (parts && parts->count != 1) {
        return log_error(log, INLAY_BAD_INPUT, place,
                         "it gives %zu frames or layers, and only a single picture can be cut here",
                         parts->count);
    }
    sheet->picture.trimmed = decoded.trimmed;
    sheet->info.size = decoded.trimmed.source;
    return INLAY_OK;
}

inlay_status inlay_sheet_read(inlay_sheet *sheet, inlay_log *log) {
    const char *path = sheet->source->path;
    Scratch scratch = {sheet->host->allocator};
    Bytes file;
    Decoder *decoder = decoder_create(sheet->host->allocator, sheet->host->svg);
    int error =
        decoder ? file_read(sheet->host->files, path, LIMIT_SOURCE_BYTES, &scratch, &file, NULL) : ENOMEM;
    inlay_status status =
        error == ENOMEM ? log_no_memory(log)
        : error ? log_error(log, INLAY_BAD_INPUT, IN_FILE(path), "cannot be read: %s", file_error_text(error))
                : decode(sheet, decoder, file, log);
    decoder_destroy(decoder);
    scratch_free(&scratch);
    return status;
}

void inlay_sheet_copy(const inlay_sheet *sheet, int step, uint8_t *rgba) {
    const TrimmedImage *trimmed = &sheet->picture.trimmed;
    inlay_rect box = trimmed_box(trimmed);
    Pixel *out = (Pixel *)(void *)rgba;
    for (int y = 0; y < trimmed->source.h; y += step) {
        for (int x = 0; x < trimmed->source.w; x += step) {
            *out++ = rect_holds(box, x, y) ? trimmed->image.pixels[rect_index(box, x, y)] : 0;
        }
    }
}

inlay_status inlay_sheet_cut(inlay_sheet *sheet, inlay_log *log) {
    Place place = IN_FILE(sheet->source->path);
    const char *fault = NULL;
    inlay_status status =
        cut_sheet(&sheet->source->options->settings.sheet, (SheetUse){sheet->plan.caps.numbers_tiles},
                  &sheet->picture, &sheet->arena, &fault);
    if (status) {
        return fault ? log_error(log, status, place, "%s", fault) : log_no_memory(log);
    }
    const Parts *parts = sheet->picture.parts;
    if (!(sheet->cells = ARENA_ARRAY(&sheet->arena, inlay_region, parts->count + 1))) {
        return log_no_memory(log);
    }
    inlay_rect whole = {0, 0, sheet->info.size.w, sheet->info.size.h};
    for (const Part *part = parts->items; part < parts->items + parts->count; part++) {
        sheet->cells[sheet->cell_count++] = (inlay_region){part->name, part->area.w ? part->area : whole};
    }
    if (sheet->picture.doubt) {
        log_warning(log, place, "%s", sheet->picture.doubt);
    }
    return INLAY_OK;
}

const inlay_region *inlay_sheet_cell(const inlay_sheet *sheet, size_t index) {
    return index < sheet->cell_count ? &sheet->cells[index] : NULL;
}

// One picture of the inputs, read and cut as a run would, but whatever its size.
#include "base/limits.h"
#include "base/text.h"
#include "pipeline/load/cut_sheet.h"
#include "pipeline/load/reading.h"
#include "pipeline/pipeline.h"

#include <errno.h>
#include <stdlib.h>

struct inlay_sheet {
    inlay_build *build; /**< It has only scanned. Its run holds the source, and its arena the rest. */
    const Source *source;
    inlay_sheet_info info;
    StoredPicture picture;
    inlay_region *cells;
    size_t cell_count;
};

// What the scan says of other files does not matter here.
static inlay_status scan(inlay_build *build, const inlay_options *options, inlay_log *log) {
    inlay_log *own = inlay_log_create();
    inlay_build_keep_going(build, true);
    Pool *pool = pool_create(NULL, 1);
    Work work;
    inlay_status status =
        own && pool && build_start_work(build, pool, own, &work) ? INLAY_OK : log_no_memory(log);
    status = status ? status : build_resolve(build, options, build->host->files, &work);
    status = status ? status : build_pack(build, build->host->files, (StageHook){0}, INLAY_STAGE_SCAN, &work);
    pool_destroy(pool);
    if (status && own) {
        log_append(log, own);
    }
    inlay_log_destroy(own);
    return status;
}

static inlay_status find_source(inlay_sheet *sheet, const char *file, inlay_log *log) {
    const Run *run = &sheet->build->run;
    for (size_t i = 0; i < run->sources.count && !sheet->source; i++) {
        sheet->source = text_equal(run->sources.items[i].path, file) ? &run->sources.items[i] : NULL;
    }
    const Source *source = sheet->source;
    if (!source) {
        return log_error(log, INLAY_NOT_FOUND, IN_FILE(file), "it is not one of the atlas's pictures");
    }
    if (source->parts_stand_alone || source->is_nine_patch) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(file), "%s, so it cannot be cut as a sheet",
                         source->is_nine_patch ? "it is a nine-patch" : "it is an atlas");
    }
    const SpriteSettings *settings = &source->traits->settings;
    const SheetSettings *cut = &settings->sheet;
    sheet->info = (inlay_sheet_info){source->name.text, {0},
                                     cut->cell,         cut->count,
                                     cut->margin,       cut->spacing,
                                     cut->islands,      settings->find_animations,
                                     cut->island_gap,   cut->color_key,
                                     cut->regions,      cut->region_count};
    return INLAY_OK;
}

inlay_status inlay_sheet_open(const inlay_options *options, const char *file, inlay_sheet **sheet,
                              inlay_log *log) {
    inlay_sheet *made = calloc(1, sizeof *made);
    inlay_status status = made && (made->build = inlay_build_create()) ? INLAY_OK : log_no_memory(log);
    status = status ? status : scan(made->build, options, log);
    status = status ? status : find_source(made, file, log);
    *sheet = status ? NULL : made;
    inlay_sheet_destroy(status ? made : NULL);
    return status;
}

void inlay_sheet_destroy(inlay_sheet *sheet) {
    if (sheet) {
        inlay_build_destroy(sheet->build);
        free(sheet);
    }
}

const inlay_sheet_info *inlay_sheet_describe(const inlay_sheet *sheet) {
    return &sheet->info;
}

static inlay_status decode(inlay_sheet *sheet, Decoder *decoder, Bytes file, inlay_log *log) {
    Arena *arena = &sheet->build->run.arena;
    Place place = IN_FILE(sheet->source->path);
    Request request = source_request(sheet->source, 0);
    Decoded decoded;
    inlay_status status = decoder_read_request(decoder, file, &request, arena, &decoded);
    const Parts *parts = status ? NULL : decoded.parts;
    if (parts && parts->count == 1) {
        decoded.trimmed = parts->items[0].trimmed;
        status = decoded.sketch ? pending_parts_draw(decoder, decoded.sketch, 0, arena, &decoded) : INLAY_OK;
    }
    pending_parts_destroy(decoded.sketch);
    if (status || decoded.is_damaged) {
        return log_error(log, status ? status : INLAY_BAD_INPUT, place, "%s",
                         status ? decoded.fault : decoded.doubt);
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
    Scratch scratch = {0};
    Bytes file;
    Decoder *decoder = decoder_create(NULL, AMBIENT_SVG);
    int error = decoder ? file_read(AMBIENT_FILES, path, LIMIT_SOURCE_BYTES, &scratch, &file, NULL) : ENOMEM;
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
            bool is_kept = x >= box.x && x < box.x + box.w && y >= box.y && y < box.y + box.h;
            *out++ = is_kept ? trimmed->image.pixels[rect_index(box, x, y)] : 0;
        }
    }
}

inlay_status inlay_sheet_cut(inlay_sheet *sheet, inlay_log *log) {
    Run *run = &sheet->build->run;
    Place place = IN_FILE(sheet->source->path);
    const char *fault = NULL;
    inlay_status status = cut_sheet(&sheet->source->traits->settings.sheet,
                                    (SheetUse){run_numbers_tiles(run)}, &sheet->picture, &run->arena, &fault);
    if (status) {
        return fault ? log_error(log, status, place, "%s", fault) : log_no_memory(log);
    }
    const Parts *parts = sheet->picture.parts;
    if (!(sheet->cells = ARENA_ARRAY(&run->arena, inlay_region, parts->count + 1))) {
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

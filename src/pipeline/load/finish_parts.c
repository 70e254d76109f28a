// The work on a file's parts that follows its reading. The frames of one file are drawn side by side.
#include "base/hash.h"
#include "base/path.h"
#include "model/settings.h"
#include "pipeline/load/cut_sheet.h"
#include "pipeline/load/reading.h"

typedef struct PartDrawing {
    size_t source, part;
    Outcome outcome;
} PartDrawing;

typedef struct Finishing {
    Reading *reading;
    PartDrawing *drawings;
    size_t drawing_count;
    size_t *due; /**< Indices of the sources that are to be cut or converted. */
    size_t due_count;
} Finishing;

bool source_is_sheet(const Source *source) {
    const SheetSettings *sheet = &source->traits->settings.sheet;
    return (sheet->cell.w || sheet->count.w || sheet->islands || sheet->region_count || sheet->color_key) &&
           may_have_parts(source) && !source->parts_stand_alone;
}

static bool converts_colors(const Source *source) {
    return source->traits->settings.color_profile == PROFILE_CONVERT && !plane_is_data(source->plane);
}

Request source_request(const Source *source, int threshold) {
    threshold = source->plane == PLANE_MASK ? TRIM_RAW : source_is_sheet(source) ? 0 : threshold;
    Request request = {path_extension(source->path), threshold, may_have_parts(source)};
    request.selection = request.wants_parts ? source->traits->settings.selection : request.selection;
    request.scale = scale_factor(source->vector_scale);
    request.converts_colors = converts_colors(source);
    return request;
}

uint64_t source_recipe(const Run *run, const Source *source) {
    const Selection *chosen = &source->traits->settings.selection;
    const SheetSettings *sheet = &source->traits->settings.sheet;
    const TextList lists[] = {
        chosen->layers,       chosen->exclude_layers,
        chosen->split_layers, chosen->tags,
        chosen->exclude_tags, chosen->split_tags,
        chosen->split_slices, {(const char **)&sheet->color_key, sheet->color_key != NULL}};
    const int numbers[] = {may_have_parts(source),  chosen->hidden_layers,
                           sheet->cell.w,           sheet->cell.h,
                           sheet->count.w,          sheet->count.h,
                           sheet->margin.w,         sheet->margin.h,
                           sheet->spacing.w,        sheet->spacing.h,
                           sheet->islands,          sheet->island_gap,
                           source->vector_scale,    (int)source->plane,
                           converts_colors(source), source_is_sheet(source) && run_numbers_tiles(run)};
    uint64_t recipe = hash_bytes(numbers, sizeof numbers, 0);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i].count; j++) {
            recipe = hash_bytes(lists[i].items[j], strlen(lists[i].items[j]), recipe + i);
        }
    }
    for (size_t i = 0; i < sheet->region_count; i++) {
        const inlay_region *region = &sheet->regions[i];
        recipe = hash_bytes(region->name, strlen(region->name),
                            hash_bytes(&region->area, sizeof region->area, recipe));
    }
    return recipe;
}

static void draw_part(void *context, size_t index, int worker) {
    const Finishing *finishing = context;
    Reading *reading = finishing->reading;
    PartDrawing *drawing = &finishing->drawings[index];
    Decoder *decoder = reader_decoder(&reading->readers[worker]);
    Decoded decoded = {0};
    inlay_status status = decoder
                              ? pending_parts_draw(decoder, reading->outcomes[drawing->source].sketch,
                                                   drawing->part, &reading->store->arenas[worker], &decoded)
                              : INLAY_NO_MEMORY;
    reading->pictures[drawing->source].parts->items[drawing->part].trimmed = decoded.trimmed;
    drawing->outcome = status
                           ? failure(status, arena_text(&reading->run->worker_arenas[worker], decoded.fault))
                           : (Outcome){READ_DECODED};
}

static void fail_source(Reading *reading, size_t source, Outcome outcome) {
    outcome.sketch = reading->outcomes[source].sketch;
    reading->outcomes[source] = outcome;
    reading->pictures[source].path = NULL;
}

static Outcome convert_parts(Reading *reading, size_t source, int worker) {
    const ColorSpace *space = reading->outcomes[source].color_space;
    const Parts *parts = reading->pictures[source].parts;
    Decoder *decoder = reader_decoder(&reading->readers[worker]);
    Decoded decoded = {0};
    inlay_status status = decoder ? INLAY_OK : INLAY_NO_MEMORY;
    for (size_t i = 0; i < parts->count && !status; i++) {
        status = decoder_convert(decoder, space, parts->items[i].trimmed.image, &decoded);
    }
    return status ? failure(status, arena_text(&reading->run->worker_arenas[worker], decoded.fault))
                  : (Outcome){READ_DECODED};
}

static void finish_source(void *context, size_t index, int worker) {
    const Finishing *finishing = context;
    Reading *reading = finishing->reading;
    size_t at = finishing->due[index];
    const Source *source = &reading->run->sources.items[at];
    if (reading->outcomes[at].verdict != READ_DECODED) {
        return;
    }
    SheetUse use = {run_numbers_tiles(reading->run), source->plane == PLANE_MASK,
                    source->has_borrowed_islands};
    const char *fault = NULL;
    inlay_status status = source_is_sheet(source)
                              ? cut_sheet(&source->traits->settings.sheet, use, &reading->pictures[at],
                                          &reading->store->arenas[worker], &fault)
                              : INLAY_OK;
    Outcome outcome = status                              ? failure(status, fault)
                      : reading->outcomes[at].color_space ? convert_parts(reading, at, worker)
                                                          : (Outcome){READ_DECODED};
    if (outcome.verdict != READ_DECODED) {
        fail_source(reading, at, outcome);
    }
}

// It only counts until there is room.
static void list_work(Finishing *finishing) {
    const Reading *reading = finishing->reading;
    finishing->drawing_count = finishing->due_count = 0;
    for (size_t i = 0; i < reading->run->sources.count; i++) {
        size_t part_count = reading->outcomes[i].sketch ? reading->pictures[i].parts->count : 0;
        for (size_t part = 0; finishing->drawings && part < part_count; part++) {
            finishing->drawings[finishing->drawing_count + part] = (PartDrawing){i, part};
        }
        finishing->drawing_count += part_count;
        bool is_due = source_is_sheet(&reading->run->sources.items[i]) ||
                      (reading->outcomes[i].color_space && reading->pictures[i].parts);
        if (is_due && finishing->due) {
            finishing->due[finishing->due_count] = i;
        }
        finishing->due_count += is_due;
    }
}

inlay_status finish_parts(Reading *reading) {
    Run *run = reading->run;
    Finishing finishing = {reading};
    list_work(&finishing);
    if (finishing.drawing_count + finishing.due_count == 0) {
        return INLAY_OK;
    }
    finishing.drawings = ARENA_ARRAY(&run->arena, PartDrawing, finishing.drawing_count);
    finishing.due = ARENA_ARRAY(&run->arena, size_t, finishing.due_count);
    if (!finishing.drawings || !finishing.due) {
        return log_no_memory(run->log);
    }
    list_work(&finishing);
    inlay_status status = run_on_pool(run, finishing.drawing_count, draw_part, &finishing);
    for (size_t i = finishing.drawing_count; i-- > 0;) { // so that a file's first fault is the one told
        if (finishing.drawings[i].outcome.verdict == READ_FAILED) {
            fail_source(reading, finishing.drawings[i].source, finishing.drawings[i].outcome);
        }
    }
    return status ? status : run_on_pool(run, finishing.due_count, finish_source, &finishing);
}

// Reads, decodes, trims and hashes the sources, side by side. Only trimmed pixels are kept.
#include "pipeline/load/read.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "codec/page_mark.h"
#include "image/nine_patch.h"
#include "import/atlas.h"
#include "pipeline/load/cut_sheet.h"
#include "project/naming.h"
#include "project/scan.h"

#include <stdlib.h>

typedef enum ReadState {
    READ_FAILED,
    READ_DECODED,
    READ_REUSED,
    READ_OUR_PAGE,
    READ_OTHER_PAGE,
    READ_REPORTED /**< It failed, and has logged why. */
} ReadState;

typedef struct Outcome {
    ReadState state;
    inlay_status status;
    const char *fault;             /**< NULL if memory ran out. */
    PendingParts *pending;         /**< Of parts that are yet to be drawn. */
    const ColorSpace *color_space; /**< Of parts that are yet to be converted. */
} Outcome;

typedef struct PartDrawing {
    size_t source, part;
    Outcome outcome;
} PartDrawing;

typedef struct Reader {
    _Alignas(64) Decoder *decoder; // a cache line of its own
    Scratch file;
} Reader;

typedef struct Reading {
    const Plan *plan;
    FormatCaps caps; /**< The plan's, with the mode's say on trimming. */
    ReadMode mode;
    const Inputs *inputs;
    int64_t started_ns;
    const Work *work;
    PictureStore *store;
    Sources files;
    StoredPicture *pictures; /**< By file, like the outcomes. */
    Outcome *outcomes;
    PartDrawing *drawings;
    Reader readers[POOL_MOST_WORKERS];
} Reading;

static const Outcome NO_MEMORY = {READ_FAILED, INLAY_NO_MEMORY};

static Outcome failure(inlay_status status, const char *fault) {
    return fault && status != INLAY_NO_MEMORY ? (Outcome){READ_FAILED, status, fault} : NO_MEMORY;
}

// The decoder's text lasts only until its next call.
static Outcome decoder_failure(const Reading *reading, int worker, inlay_status status,
                               const Decoded *decoded) {
    return failure(status, arena_text(&reading->work->worker_arenas[worker], decoded->error));
}

// NULL if memory runs out.
static Decoder *worker_decoder(Reading *reading, int worker) {
    const Host *host = &reading->inputs->reader;
    Reader *reader = &reading->readers[worker];
    reader->decoder = reader->decoder ? reader->decoder : decoder_create(host->allocator, host->svg);
    return reader->decoder;
}

/* What is asked of a file */

// A sprite that the caller added under a name, and a nine-patch, are each one picture.
static bool may_have_parts(const Source *source) {
    return source->origin != SOURCE_ADDED && !source->is_nine_patch;
}

bool source_is_sheet(const Source *source) {
    const SheetSettings *sheet = &source->options->settings.sheet;
    return (sheet->cell.w || sheet->count.w || sheet->islands || sheet->region_count || sheet->color_key) &&
           may_have_parts(source) && !source->parts_stand_alone;
}

static bool converts_colors(const Source *source) {
    return source->options->settings.color_profile == PROFILE_CONVERT && !plane_is_data(source->plane);
}

Request source_request(const Source *source, int threshold) {
    threshold = source->plane == PLANE_MASK ? TRIM_RAW : source_is_sheet(source) ? 0 : threshold;
    Request request = {path_extension(source->path), threshold, may_have_parts(source)};
    request.selection = request.wants_parts ? source->options->settings.selection : request.selection;
    request.scale = scale_factor(source->vector_scale);
    request.converts_colors = converts_colors(source);
    return request;
}

// A hash of the settings that decide what is taken from a source.
static uint64_t source_recipe(const Reading *reading, const Source *source) {
    const Selection *chosen = &source->options->settings.selection;
    const SheetSettings *sheet = &source->options->settings.sheet;
    TextList color_key = {(const char **)&sheet->color_key, sheet->color_key != NULL};
    TextList atlases = source->parts_stand_alone ? reading->mode.atlas_inputs : (TextList){0};
    const TextList lists[] = {chosen->layers,
                              chosen->exclude_layers,
                              chosen->split_layers,
                              chosen->tags,
                              chosen->exclude_tags,
                              chosen->split_tags,
                              chosen->split_slices,
                              color_key,
                              atlases};
    const int numbers[] = {may_have_parts(source),  chosen->hidden_layers,
                           sheet->cell.w,           sheet->cell.h,
                           sheet->count.w,          sheet->count.h,
                           sheet->margin.w,         sheet->margin.h,
                           sheet->spacing.w,        sheet->spacing.h,
                           sheet->islands,          sheet->island_gap,
                           source->vector_scale,    (int)source->plane,
                           converts_colors(source), source_is_sheet(source) && reading->caps.numbers_tiles};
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

static bool takes_indexed(const Reading *reading, const Source *source) {
    const SpriteSettings *settings = &source->options->settings;
    return reading->mode.may_index && !source_is_sheet(source) && !source->is_nine_patch &&
           !settings->outline && settings->pivot.kind != PIVOT_FEET && settings->pivot.kind != PIVOT_CENTROID;
}

// What is larger is refused before its pixels are kept. In shrinking, only opaque pixels are sure to stay.
static SizeLimit size_limit_for(const Reading *reading, const Source *source) {
    const SpriteSettings *settings = &source->options->settings;
    inlay_size page = reading->mode.largest_page;
    int scale = reading->mode.largest_scale;
    if (!page.w || source_is_sheet(source) || source->is_nine_patch) {
        return (SizeLimit){0};
    }
    if (scale >= SCALE_ONE) {
        return (SizeLimit){page};
    }
    bool keeps_opaque =
        scale >= SCALE_ONE / 8 && settings->scale_filter == FILTER_SMOOTH && !settings->alpha_threshold;
    return keeps_opaque
               ? (SizeLimit){{(page.w + 2) * SCALE_ONE / scale, (page.h + 2) * SCALE_ONE / scale}, 254}
               : (SizeLimit){0};
}

/* Decoding, a file to a task */

static Outcome unreadable(Arena *arena, int error) {
    if (error == EFBIG) {
        return failure(INLAY_BAD_INPUT, "it is larger than any image within the limit of 268 million pixels; "
                                        "scale it down, or --exclude it");
    }
    return failure(
        error == ENOMEM   ? INLAY_NO_MEMORY
        : error == ENOENT ? INLAY_NOT_FOUND
                          : INLAY_BAD_INPUT,
        arena_printf(arena, "cannot be read: %s. Fix that, or --exclude it", file_error_text(error)));
}

static Outcome decode_file(Reading *reading, const Source *source, int worker, Bytes file,
                           StoredPicture *picture) {
    Decoder *decoder = worker_decoder(reading, worker);
    if (!decoder) {
        return NO_MEMORY;
    }
    Request request = source_request(source, picture->threshold);
    request.takes_indexed = takes_indexed(reading, source);
    request.size_limit = size_limit_for(reading, source);
    Decoded decoded;
    inlay_status status =
        decoder_read_request(decoder, file, &request, &reading->store->arenas[worker], &decoded);
    // A colour key is one of the file's own numbers, so a sheet is converted once it has been cut.
    if (!status && decoded.color_space && decoded.trimmed.image.pixels && !source_is_sheet(source)) {
        status = decoder_convert(decoder, decoded.color_space, decoded.trimmed.image, &decoded);
    }
    if (status != INLAY_OK) {
        return decoder_failure(reading, worker, status, &decoded);
    }
    if (decoded.is_damaged && source->origin != SOURCE_ADDED) { // sheet-pack.py reads such files
        return failure(INLAY_BAD_INPUT, decoded.warning);
    }
    picture->trimmed = decoded.trimmed;
    picture->parts = decoded.parts;
    picture->inventory = decoded.inventory;
    picture->has_more_frames = decoded.has_more_frames;
    picture->doubt = decoded.warning;
    picture->is_not_srgb = decoded.is_not_srgb;
    picture->was_expanded = decoded.has_palette && !request.takes_indexed;
    return (Outcome){READ_DECODED, .pending = decoded.pending, .color_space = decoded.color_space};
}

static Outcome read_file(Reading *reading, const Source *source, int worker, StoredPicture *picture) {
    Reader *reader = &reading->readers[worker];
    Arena *messages = &reading->work->worker_arenas[worker];
    Bytes file;
    int error = file_read(reading->inputs->reader.files, source->path, LIMIT_SOURCE_BYTES, &reader->file,
                          &file, &picture->file);
    if (error) {
        return unreadable(messages, error);
    }
    if (source->origin == SOURCE_FOUND && mark_is_on(file, NULL, path_name(source->path))) {
        bool is_ours = mark_is_on(file, reading->plan->views->owner, path_name(source->path));
        return (Outcome){is_ours ? READ_OUR_PAGE : READ_OTHER_PAGE};
    }
    return decode_file(reading, source, worker, file, picture);
}

// At most one source is an atlas, and no other task logs, so it can report for itself.
static Outcome read_atlas(Reading *reading, const Source *source, int worker, StoredPicture *picture) {
    Arena *arena = &reading->store->arenas[worker];
    file_info(reading->inputs->reader.files, source->path, &picture->file);
    inlay_status status = import_parts(&reading->inputs->reader, reading->mode.atlas_inputs, arena,
                                       &picture->parts, reading->work->log);
    return (Outcome){status ? READ_REPORTED : READ_DECODED, status};
}

static Outcome read_memory(Reading *reading, const Source *source, int worker, StoredPicture *picture) {
    Image image = source->image;
    bool done = image_trim(system_cpu_level(), (const uint8_t *)image.pixels, image_size(image),
                           (size_t)image.w * sizeof(Pixel), picture->threshold,
                           &reading->work->worker_arenas[worker], &picture->trimmed);
    return done ? (Outcome){READ_DECODED} : NO_MEMORY;
}

static void read_source(void *context, size_t index, int worker) {
    Reading *reading = context;
    const Source *source = &reading->files.items[index];
    StoredPicture *picture = &reading->pictures[index];
    *picture = (StoredPicture){.recipe = source_recipe(reading, source),
                               .threshold = trim_threshold(&reading->caps, source)};
    const StoredPicture *known =
        source->path ? picture_store_find(reading->store, source->path, picture->recipe, picture->threshold)
                     : NULL;
    // A picture's hash, and so its page's, depends on how it is held, which must not depend on earlier runs.
    if (known && (takes_indexed(reading, source) ? !known->was_expanded : !known->trimmed.image.indexed)) {
        *picture = *known;
        inputs_note_reused(reading->inputs, known->path);
        for (size_t i = 0; known->parts && i < known->parts->file_count; i++) {
            inputs_note_reused(reading->inputs, known->parts->files[i].path);
        }
        reading->outcomes[index].state = READ_REUSED;
        return;
    }
    reading->outcomes[index] = (source->parts_stand_alone ? read_atlas
                                : source->path            ? read_file
                                                          : read_memory)(reading, source, worker, picture);
    if (reading->outcomes[index].state != READ_DECODED ||
        (!picture->parts && image_is_only_a_size(picture->trimmed.image))) {
        return;
    }
    picture->hash = picture->parts ? 0 : picture_hash(picture->trimmed.image);
    if (source->path && picture_store_can_trust(picture, reading->started_ns)) {
        picture->path = arena_text(&reading->store->arenas[worker], source->path);
    }
}

/* Parts that are drawn, cut or converted after decoding. The frames of one file are drawn side by side. */

static void draw_part(void *context, size_t index, int worker) {
    Reading *reading = context;
    PartDrawing *drawing = &reading->drawings[index];
    Decoder *decoder = worker_decoder(reading, worker);
    Decoded decoded = {0};
    inlay_status status = decoder
                              ? pending_parts_draw(decoder, reading->outcomes[drawing->source].pending,
                                                   drawing->part, &reading->store->arenas[worker], &decoded)
                              : INLAY_NO_MEMORY;
    reading->pictures[drawing->source].parts->items[drawing->part].trimmed = decoded.trimmed;
    drawing->outcome = status ? decoder_failure(reading, worker, status, &decoded) : (Outcome){READ_DECODED};
}

static void fail_source(Reading *reading, size_t source, Outcome outcome) {
    outcome.pending = reading->outcomes[source].pending;
    reading->outcomes[source] = outcome;
    reading->pictures[source].path = NULL;
}

static Outcome convert_parts(Reading *reading, size_t source, int worker) {
    const ColorSpace *space = reading->outcomes[source].color_space;
    const Parts *parts = reading->pictures[source].parts;
    Decoder *decoder = worker_decoder(reading, worker);
    Decoded decoded = {0};
    inlay_status status = decoder ? INLAY_OK : INLAY_NO_MEMORY;
    for (size_t i = 0; i < parts->count && !status; i++) {
        status = decoder_convert(decoder, space, parts->items[i].trimmed.image, &decoded);
    }
    return status ? decoder_failure(reading, worker, status, &decoded) : (Outcome){READ_DECODED};
}

static bool needs_finishing(const Reading *reading, size_t source) {
    const Outcome *outcome = &reading->outcomes[source];
    return outcome->state == READ_DECODED && (source_is_sheet(&reading->files.items[source]) ||
                                              (outcome->color_space && reading->pictures[source].parts));
}

static void finish_source(void *context, size_t index, int worker) {
    Reading *reading = context;
    const Source *source = &reading->files.items[index];
    if (!needs_finishing(reading, index)) {
        return;
    }
    SheetUse use = {reading->caps.numbers_tiles, source->plane == PLANE_MASK, source->has_borrowed_islands};
    const char *fault = NULL;
    inlay_status status = source_is_sheet(source)
                              ? cut_sheet(&source->options->settings.sheet, use, &reading->pictures[index],
                                          &reading->store->arenas[worker], &fault)
                              : INLAY_OK;
    Outcome outcome = status                                 ? failure(status, fault)
                      : reading->outcomes[index].color_space ? convert_parts(reading, index, worker)
                                                             : (Outcome){READ_DECODED};
    if (outcome.state != READ_DECODED) {
        fail_source(reading, index, outcome);
    }
}

static inlay_status finish_parts(Reading *reading) {
    size_t count = 0;
    bool has_work = false;
    for (size_t i = 0; i < reading->files.count; i++) {
        count += reading->outcomes[i].pending ? reading->pictures[i].parts->count : 0;
        has_work |= needs_finishing(reading, i);
    }
    PartDrawing *drawings = reading->drawings = ARENA_ARRAY(reading->work->arena, PartDrawing, count);
    if (!drawings) {
        return log_no_memory(reading->work->log);
    }
    for (size_t i = 0, at = 0; at < count; i++) {
        for (size_t part = 0; reading->outcomes[i].pending && part < reading->pictures[i].parts->count;
             part++) {
            drawings[at++] = (PartDrawing){i, part};
        }
    }
    inlay_status status = count ? work_run(reading->work, count, draw_part, reading) : INLAY_OK;
    for (size_t i = count; i-- > 0;) { // so that a file's first fault is the one reported
        if (drawings[i].outcome.state == READ_FAILED) {
            fail_source(reading, drawings[i].source, drawings[i].outcome);
        }
    }
    return status || !has_work ? status
                               : work_run(reading->work, reading->files.count, finish_source, reading);
}

/* Sprites from whole files */

static inlay_status cut_off_guides(Sprite *sprite, const Work *work) {
    NinePatch *patch = ARENA_ARRAY(work->arena, NinePatch, 1);
    Image framed = sprite->trimmed.image;
    if (!patch) {
        return log_no_memory(work->log);
    }
    if (!nine_patch_read(framed, patch)) {
        return log_error(work->log, INLAY_BAD_INPUT, sprite_place(sprite), "%s", patch->fault);
    }
    if (patch->has_several_spans && !sprite->slice) {
        log_warning(
            work->log, sprite_place(sprite),
            "a guide has several marks, but a nine-slice stretches one span; it runs from the first mark "
            "to the last. Set \"slice\" in a rule to choose another");
    }
    sprite->slice = sprite->slice ? sprite->slice : &patch->slice;
    sprite->content = sprite->source->options->content;
    sprite->content = !sprite->content && patch->has_content ? &patch->content : sprite->content;
    sprite->trimmed.source = (inlay_size){framed.w - 2, framed.h - 2};
    sprite->trimmed.x = sprite->trimmed.y = -1;
    bool done = picture_reframe(sprite, (inlay_rect){0, 0, framed.w - 2, framed.h - 2}, work->arena);
    return done ? INLAY_OK : log_no_memory(work->log);
}

static inlay_status add_whole_sprite(const Reading *reading, size_t index, Sprites *sprites) {
    const Source *source = &reading->files.items[index];
    const StoredPicture *picture = &reading->pictures[index];
    Sprite sprite = {source->name,     source,        picture->file.id,
                     picture->trimmed, picture->hash, .slice = source->options->slice};
    sprite.content = sprite.slice ? source->options->content : NULL;
    inlay_rect whole = {0, 0, sprite.trimmed.source.w, sprite.trimmed.source.h};
    if (sprite.trimmed.blank && reading->caps.keeps_blanks_whole &&
        !picture_reframe(&sprite, whole, reading->work->arena)) {
        return log_no_memory(reading->work->log);
    }
    inlay_status status = source->is_nine_patch ? cut_off_guides(&sprite, reading->work) : INLAY_OK;
    if (status == INLAY_OK) {
        sprites->items[sprites->count++] = sprite;
    }
    return status;
}

// Reports what came of a file, and makes its sprite unless it has parts.
static inlay_status accept_file(const Reading *reading, size_t index, Art *art) {
    Source *source = &reading->files.items[index];
    const StoredPicture *picture = &reading->pictures[index];
    Outcome outcome = reading->outcomes[index];
    inlay_log *log = reading->work->log;
    Place place = {source->path, source->name.text};
    if (outcome.state == READ_REPORTED) {
        return outcome.status;
    }
    if (outcome.state == READ_FAILED) {
        return outcome.fault ? log_error(log, outcome.status, place, "%s", outcome.fault)
                             : log_no_memory(log);
    }
    if (outcome.state == READ_OTHER_PAGE) {
        log_note(log, place, "skipped: it is a page of another inlay atlas. Name it as an input to pack it");
    }
    if (outcome.state == READ_OUR_PAGE || outcome.state == READ_OTHER_PAGE) {
        return INLAY_OK;
    }
    if (picture->has_more_frames) {
        log_warning(log, place, "it has several frames, and only the first is packed. Export each as a file");
    }
    if (picture->doubt) {
        log_warning(log, place, "%s", picture->doubt);
    }
    art->reused_count += outcome.state == READ_REUSED;
    source->parts = picture->parts;
    source->inventory = picture->inventory;
    if (picture->parts && picture->parts->count == 0) {
        log_warning(log, place, "it gives no sprite: it is blank, or none of its layers or tags was chosen");
    }
    return picture->parts ? INLAY_OK : add_whole_sprite(reading, index, &art->sprites);
}

// The pages of an atlas that is an input are not sprites, even if another input leads to them.
static void skip_pages_of_atlas(Reading *reading) {
    Sources sources = reading->files;
    const Parts *parts = NULL;
    for (size_t i = 0; reading->mode.atlas_inputs.count && i < sources.count; i++) {
        parts = sources.items[i].parts_stand_alone ? reading->pictures[i].parts : parts;
    }
    for (size_t i = 0; parts && i < sources.count; i++) {
        for (size_t j = 0; !sources.items[i].parts_stand_alone && j < parts->file_count; j++) {
            if (sources.items[i].path &&
                file_id_equal(reading->pictures[i].file.id, parts->files[j].info.id)) {
                reading->outcomes[i].state = READ_OUR_PAGE;
            }
        }
    }
}

static inlay_status note_color_profiles(const Reading *reading) {
    enum { MOST_NAMED = 50 };
    const Work *work = reading->work;
    Buffer names = {work->arena->allocator};
    size_t count = 0;
    for (size_t i = 0; i < reading->files.count; i++) {
        const Source *source = &reading->files.items[i];
        ReadState state = reading->outcomes[i].state;
        if (reading->pictures[i].is_not_srgb && (state == READ_DECODED || state == READ_REUSED) &&
            source->options->settings.color_profile == PROFILE_NOTE && !plane_is_data(source->plane) &&
            source->origin != SOURCE_ADDED && ++count <= MOST_NAMED) {
            buffer_printf(&names, "%s%s", count > 1 ? ", " : "", source->path);
        }
    }
    if (count > MOST_NAMED) {
        buffer_printf(&names, " and %zu more", count - MOST_NAMED);
    }
    if (count > 0 && !names.failed) {
        log_note(work->log, NOWHERE,
                 "%zu %s a colour profile other than sRGB, and may look different in the game: %s. The "
                 "numbers are packed as they are. Use --color-profile convert for the colours that a viewer "
                 "shows, or keep to hide this note",
                 count, count == 1 ? "file has" : "files have", buffer_string(&names));
    }
    bool failed = names.failed;
    buffer_free(&names);
    return failed ? log_no_memory(work->log) : INLAY_OK;
}

/* Sprites from parts. Each is named, ruled and trimmed as if it were a file of its own. */

static inlay_status list_part(const Exclusions *exclusions, const Source *whole, const Part *part,
                              const Work *work, Sources *parts) {
    const char *file = whole->parts_stand_alone ? "" : path_name(whole->path);
    Source source = {{part->name}, whole->path, .origin = whole->origin, .whole = whole, .part = part};
    source.part_name =
        arena_printf(work->arena, "%.*s%s", (int)(path_extension(file) - file), file, part->name);
    bool excluded = false;
    if (!source.part_name || !find_if_part_is_excluded(exclusions, &source, &excluded)) {
        return log_no_memory(work->log);
    }
    if (excluded) {
        return INLAY_OK;
    }
    parts->items[parts->count++] = source;
    return check_sprite_count(parts->count, whole->path, work->log);
}

// What an input atlas says of its pages holds for the new ones, unless an option or other art may differ.
static InheritedSettings inherit_page_settings(const Reading *reading, const Source *whole) {
    const Plan *plan = reading->plan;
    const Work *work = reading->work;
    const Parts *parts = whole->parts;
    bool is_alone = reading->files.count == 1;
    if (!is_alone && plan->settings->art_scale == 0 && parts->art_scale > 0 && parts->art_scale != 1) {
        log_warning(work->log, IN_FILE(whole->path),
                    "it states a scale other than 1, which the other inputs may not have. Say which holds "
                    "with --art-scale");
    }
    if (parts->has_mipmaps && !plan->settings->texture.mipmaps &&
        !options_was_set(plan->options, "mipmaps")) {
        log_warning(work->log, IN_FILE(whole->path),
                    "its pages are drawn with mip levels, and the new ones will not be. Add --mipmaps, or "
                    "--no-mipmaps to hide this warning");
    }
    return is_alone ? (InheritedSettings){parts->art_scale, parts->filter} : (InheritedSettings){0};
}

// The list is in the arena.
static inlay_status list_parts(const Reading *reading, Usage *usage, Art *art, Sources *parts) {
    const Work *work = reading->work;
    const Source *end = reading->files.items + reading->files.count;
    size_t most = 0;
    for (const Source *whole = reading->files.items; whole < end; whole++) {
        most += whole->parts ? whole->parts->count : 0;
    }
    Exclusions exclusions;
    bool has_memory = exclusions_read(&exclusions, reading->plan->settings->exclude, true, work->arena) &&
                      (parts->items = ARENA_ARRAY(work->arena, Source, most));
    exclusions.used = usage->exclusions;
    inlay_status status = has_memory ? INLAY_OK : log_no_memory(work->log);
    for (const Source *whole = reading->files.items; whole < end && status == INLAY_OK; whole++) {
        for (size_t i = 0; whole->parts && i < whole->parts->count && status == INLAY_OK; i++) {
            status = list_part(&exclusions, whole, &whole->parts->items[i], work, parts);
        }
        if (status == INLAY_OK && whole->parts) {
            art->inherited =
                whole->parts_stand_alone ? inherit_page_settings(reading, whole) : art->inherited;
            status = check_sprite_count(art->sprites.count + parts->count, whole->path, work->log);
        }
    }
    exclusions_free(&exclusions);
    return status;
}

typedef struct PartTrimming {
    const Reading *reading;
    Sources parts;
    Sprite *sprites; /**< By part. */
} PartTrimming;

// False if memory runs out.
static bool trim_part(void *context, size_t index, int worker) {
    const PartTrimming *trimming = context;
    const Reading *reading = trimming->reading;
    Arena *arena = &reading->work->worker_arenas[worker];
    const Source *source = &trimming->parts.items[index];
    Sprite *sprite = &trimming->sprites[index];
    *sprite = (Sprite){source->name, source, reading->pictures[source->whole - reading->files.items].file.id,
                       source->part->trimmed, .slice = source->options->slice};
    sprite->content = sprite->slice ? source->options->content : NULL;
    int threshold = trim_threshold(&reading->caps, source);
    return (threshold <= 0 ||
            image_trim_further(system_cpu_level(), sprite->trimmed, threshold, arena, &sprite->trimmed)) &&
           picture_finish(sprite, &reading->caps, arena);
}

static int compare_sprites(const void *first, const void *second) {
    const Sprite *a = first;
    const Sprite *b = second;
    int order = name_compare(&a->name, &b->name);
    return order ? order : (a->source->part != NULL) - (b->source->part != NULL);
}

static inlay_status join_sprites(const Reading *reading, Sources parts, Sprites *sprites) {
    const Work *work = reading->work;
    size_t count = sprites->count + parts.count;
    Sprite *all = ARENA_ARRAY(work->arena, Sprite, count);
    if (!all) {
        return log_no_memory(work->log);
    }
    memcpy(all, sprites->items, sprites->count * sizeof(Sprite));
    inlay_status status =
        work_try(work, parts.count, trim_part, &(PartTrimming){reading, parts, all + sprites->count});
    if (status != INLAY_OK) {
        return status;
    }
    qsort(all, count, sizeof(Sprite), compare_sprites);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && text_equal(all[kept - 1].name.text, all[i].name.text)) {
            status = fail_name_clash(all[kept - 1].source, all[i].source, work->log);
        } else {
            all[kept++] = all[i];
        }
    }
    *sprites = (Sprites){all, kept};
    return unless_keeping_going(reading->plan, status);
}

static void warn_of_ignored_regions(Sources parts, inlay_log *log) {
    for (size_t i = 0; i < parts.count; i++) {
        const Source *part = &parts.items[i];
        if (part->options->settings.sheet.region_count &&
            !part->whole->options->settings.sheet.region_count) {
            log_warning(
                log, ((Place){part->path, part->name.text}),
                "regions do nothing for \"%s\", which is only a part of its file. Match the file's name",
                part->name.text);
            return;
        }
    }
}

static inlay_status add_part_sprites(const Reading *reading, Usage *usage, Art *art) {
    Sources parts = {0};
    inlay_status status = list_parts(reading, usage, art, &parts);
    if (status != INLAY_OK || parts.count == 0) {
        return status;
    }
    status =
        name_and_match_rules(reading->plan, reading->inputs, &reading->files, reading->work, usage, &parts);
    if (status != INLAY_OK) {
        return status;
    }
    warn_of_ignored_regions(parts, reading->work->log);
    return join_sprites(reading, parts, &art->sprites);
}

/* The steps in order */

static inlay_status decode_files(Reading *reading) {
    for (int i = 0; i < reading->work->worker_count; i++) {
        reading->readers[i].file.allocator = reading->inputs->reader.allocator;
    }
    inlay_status status = work_run(reading->work, reading->files.count, read_source, reading);
    status = status ? status : finish_parts(reading);
    for (size_t i = 0; i < reading->files.count; i++) {
        pending_parts_destroy(reading->outcomes[i].pending);
    }
    for (int i = 0; i < reading->work->worker_count; i++) {
        decoder_destroy(reading->readers[i].decoder);
        scratch_free(&reading->readers[i].file);
    }
    return status;
}

// Every faulty file is reported, and the first gives the status.
static inlay_status make_sprites(Reading *reading, Usage *usage, Art *art) {
    skip_pages_of_atlas(reading);
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < reading->files.count && status != INLAY_NO_MEMORY; i++) {
        inlay_status own = accept_file(reading, i, art);
        status = status && own != INLAY_NO_MEMORY ? status : own;
    }
    status = unless_keeping_going(reading->plan, status);
    status = status ? status : note_color_profiles(reading);
    return status ? status : add_part_sprites(reading, usage, art);
}

inlay_status read_sources(const Plan *plan, Sources sources, ReadMode mode, const Inputs *inputs,
                          PictureStore *store, const Work *work, Usage *usage, Art *art) {
    size_t count = sources.count;
    *art = (Art){sources, {ARENA_ARRAY(work->arena, Sprite, count)}, .largest_scale = mode.largest_scale};
    Reading reading = {plan, plan->caps, mode, inputs, host_time_ns(inputs->host), work, store, sources};
    reading.pictures = memory_zeroed(store->allocator, count + 1, sizeof(StoredPicture));
    reading.outcomes = ARENA_ARRAY(work->arena, Outcome, count);
    reading.caps.allows_trim &= !mode.is_untrimmed;
    bool has_memory = art->sprites.items && reading.pictures && reading.outcomes &&
                      picture_store_open(store, work->worker_count);
    inlay_status status = has_memory ? decode_files(&reading) : log_no_memory(work->log);
    status = status ? status : make_sprites(&reading, usage, art);
    if (status == INLAY_CANCELLED || status == INLAY_NO_MEMORY) {
        memory_free(store->allocator, reading.pictures);
    } else {
        picture_store_keep(store, reading.pictures, count);
    }
    return status;
}

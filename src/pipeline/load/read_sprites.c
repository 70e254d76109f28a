// Reads, decodes, trims and hashes every source, side by side. Only trimmed pixels are kept.
#include "base/limits.h"
#include "base/path.h"
#include "host/system.h"
#include "image/nine_patch.h"
#include "import/atlas.h"
#include "pipeline/load/reading.h"
#include "pipeline/output/mark.h"
#include "pipeline/run/layout_rules.h"
#include "pipeline/run/picture.h"

#include <errno.h>
#include <stdlib.h>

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

static bool takes_indexed(const Reading *reading, const Source *source) {
    const SpriteSettings *settings = &source->traits->settings;
    return reading->only_draws && !source_is_sheet(source) && !source->is_nine_patch && !settings->outline &&
           settings->pivot.kind != PIVOT_FEET && settings->pivot.kind != PIVOT_CENTROID;
}

// What is larger is refused before its pixels are kept. In shrinking, only opaque pixels are sure to stay.
static Room room_for(const Reading *reading, const Source *source) {
    const SpriteSettings *settings = &source->traits->settings;
    inlay_size page = reading->largest_page;
    int scale = reading->largest_scale;
    if (!page.w || source_is_sheet(source) || source->is_nine_patch) {
        return (Room){0};
    }
    if (scale >= SCALE_ONE) {
        return (Room){page};
    }
    bool keeps_opaque =
        scale >= SCALE_ONE / 8 && settings->scale_filter == FILTER_SMOOTH && !settings->alpha_threshold;
    return keeps_opaque ? (Room){{(page.w + 2) * SCALE_ONE / scale, (page.h + 2) * SCALE_ONE / scale}, 254}
                        : (Room){0};
}

static Outcome decode_file(Reading *reading, const Source *source, int worker, Bytes file,
                           StoredPicture *picture) {
    Decoder *decoder = reading->readers[worker].decoder;
    Request request = source_request(source, picture->threshold);
    request.takes_indexed = takes_indexed(reading, source);
    request.room = room_for(reading, source);
    Decoded decoded;
    inlay_status status =
        decoder_read_request(decoder, file, &request, &reading->store->arenas[worker], &decoded);
    // A colour key is one of the file's own numbers, so a sheet is converted once it has been cut.
    if (!status && decoded.color_space && decoded.trimmed.image.pixels && !source_is_sheet(source)) {
        status = decoder_convert(decoder, decoded.color_space, decoded.trimmed.image, &decoded);
    }
    if (status != INLAY_OK) {
        return failure(status, arena_text(&reading->run->worker_arenas[worker], decoded.fault));
    }
    if (decoded.is_damaged && source->origin != SOURCE_ADDED) { // sheet-pack.py reads such files
        return failure(INLAY_BAD_INPUT, decoded.doubt);
    }
    picture->trimmed = decoded.trimmed;
    picture->parts = decoded.parts;
    picture->inventory = decoded.inventory;
    picture->has_more_frames = decoded.has_more_frames;
    picture->doubt = decoded.doubt;
    picture->is_not_srgb = decoded.is_not_srgb;
    picture->was_expanded = decoded.has_palette && !request.takes_indexed;
    return (Outcome){READ_DECODED, .sketch = decoded.sketch, .color_space = decoded.color_space};
}

static bool is_too_large(const StoredPicture *picture) {
    return !picture->parts && image_is_only_a_size(picture->trimmed.image);
}

static Outcome read_file(Reading *reading, const Source *source, int worker, StoredPicture *picture) {
    Reader *reader = &reading->readers[worker];
    Arena *messages = &reading->run->worker_arenas[worker];
    Bytes file;
    int error =
        file_read(AMBIENT_FILES, source->path, LIMIT_SOURCE_BYTES, &reader->file, &file, &picture->file);
    if (error) {
        return unreadable(messages, error);
    }
    if (source->origin == SOURCE_FOUND && mark_is_on(file, NULL, path_name(source->path))) {
        bool is_ours = mark_is_on(file, reading->run->owner, path_name(source->path));
        return (Outcome){is_ours ? READ_OUR_PAGE : READ_OTHER_PAGE};
    }
    if (!reader_decoder(reader)) {
        return NO_MEMORY;
    }
    Outcome outcome = decode_file(reading, source, worker, file, picture);
    if (outcome.verdict == READ_DECODED && !is_too_large(picture) &&
        picture_store_can_trust(picture, reading->started_ns)) {
        picture->path = arena_text(&reading->store->arenas[worker], source->path);
    }
    return outcome;
}

// At most one source is an atlas, and no other task logs, so it can report for itself.
static Outcome read_atlas(Reading *reading, const Source *source, int worker, StoredPicture *picture) {
    Run *run = reading->run;
    Arena *arena = &reading->store->arenas[worker];
    file_info(AMBIENT_FILES, source->path, &picture->file);
    inlay_status status =
        import_parts(&(Host){AMBIENT_FILES}, run->atlas_inputs, arena, &picture->parts, run->log);
    if (status == INLAY_OK && picture_store_can_trust(picture, reading->started_ns)) {
        picture->path = arena_text(arena, source->path);
    }
    return (Outcome){status ? READ_REPORTED : READ_DECODED, status};
}

static Outcome read_memory(Reading *reading, const Source *source, int worker, StoredPicture *picture) {
    Image image = source->image;
    bool done = image_trim(system_cpu_level(), (const uint8_t *)image.pixels, (inlay_size){image.w, image.h},
                           (size_t)image.w * sizeof(Pixel), picture->threshold,
                           &reading->run->worker_arenas[worker], &picture->trimmed);
    return done ? (Outcome){READ_DECODED} : NO_MEMORY;
}

static void read_source(void *context, size_t index, int worker) {
    Reading *reading = context;
    const Source *source = &reading->run->sources.items[index];
    StoredPicture *picture = &reading->pictures[index];
    *picture = (StoredPicture){.recipe = source_recipe(reading->run, source),
                               .threshold = trim_threshold(reading->run, source)};
    picture->recipe = source->parts_stand_alone ? atlas_inputs_recipe(reading->run) : picture->recipe;
    const StoredPicture *known =
        source->path ? picture_store_find(reading->store, source->path, picture->recipe, picture->threshold)
                     : NULL;
    // A picture's hash, and so its page's, depends on how it is held, which must not depend on earlier runs.
    if (known && (takes_indexed(reading, source) ? !known->was_expanded : !known->trimmed.image.indexed)) {
        *picture = *known;
        reading->outcomes[index].verdict = READ_REUSED;
        return;
    }
    reading->outcomes[index] = (source->parts_stand_alone ? read_atlas
                                : source->path            ? read_file
                                                          : read_memory)(reading, source, worker, picture);
    if (reading->outcomes[index].verdict == READ_DECODED && !picture->parts && !is_too_large(picture)) {
        picture->hash = picture_hash(picture->trimmed.image);
    }
}

static inlay_status cut_off_guides(Run *run, Sprite *sprite) {
    NinePatch *patch = ARENA_ARRAY(&run->arena, NinePatch, 1);
    Image framed = sprite->trimmed.image;
    if (!patch) {
        return log_no_memory(run->log);
    }
    if (!nine_patch_read(framed, patch)) {
        return log_error(run->log, INLAY_BAD_INPUT, sprite_place(sprite), "%s", patch->fault);
    }
    if (patch->has_several_spans && !sprite->slice) {
        log_warning(
            run->log, sprite_place(sprite),
            "a guide has several marks, but a nine-slice stretches one span; it runs from the first mark "
            "to the last. Set \"slice\" in a rule to choose another");
    }
    sprite->slice = sprite->slice ? sprite->slice : &patch->slice;
    sprite->content = sprite->source->traits->content;
    sprite->content = !sprite->content && patch->has_content ? &patch->content : sprite->content;
    sprite->trimmed.source = (inlay_size){framed.w - 2, framed.h - 2};
    sprite->trimmed.x = sprite->trimmed.y = -1;
    bool done = picture_reframe(sprite, (inlay_rect){0, 0, framed.w - 2, framed.h - 2}, &run->arena);
    return done ? INLAY_OK : log_no_memory(run->log);
}

static inlay_status accept_source(Run *run, Source *source, const StoredPicture *picture, Outcome outcome) {
    Place place = {source->path, source->name.text};
    if (outcome.verdict == READ_REPORTED) {
        return outcome.status;
    }
    if (outcome.verdict == READ_FAILED) {
        return outcome.fault ? log_error(run->log, outcome.status, place, "%s", outcome.fault)
                             : log_no_memory(run->log);
    }
    if (outcome.verdict == READ_OTHER_PAGE) {
        log_note(run->log, place,
                 "skipped: it is a page of another inlay atlas. Name it as an input to pack it");
    }
    if (outcome.verdict == READ_OUR_PAGE || outcome.verdict == READ_OTHER_PAGE) {
        return INLAY_OK;
    }
    if (picture->has_more_frames) {
        log_warning(run->log, place,
                    "it has several frames, and only the first is packed. Export each as a file");
    }
    if (picture->doubt) {
        log_warning(run->log, place, "%s", picture->doubt);
    }
    run->summary.reused_sources += outcome.verdict == READ_REUSED;
    source->parts = picture->parts;
    source->inventory = picture->inventory;
    if (picture->parts && picture->parts->count == 0) {
        log_warning(run->log, place,
                    "it gives no sprite: it is blank, or none of its layers or tags was chosen");
    }
    if (picture->parts) {
        return INLAY_OK;
    }
    Sprite *sprite = &run->sprites.items[run->sprites.count];
    *sprite = (Sprite){source->name,         source,        picture->file.id,
                       picture->trimmed,     picture->hash, run->sprites.count,
                       source->traits->slice};
    sprite->content = sprite->slice ? source->traits->content : NULL;
    run->sprites.count++;
    inlay_rect whole = {0, 0, sprite->trimmed.source.w, sprite->trimmed.source.h};
    if (sprite->trimmed.blank && run->consumers.keeps_blanks_whole &&
        !picture_reframe(sprite, whole, &run->arena)) {
        return log_no_memory(run->log);
    }
    inlay_status status = source->is_nine_patch ? cut_off_guides(run, sprite) : INLAY_OK;
    run->sprites.count -= status != INLAY_OK;
    return status;
}

// The pages of an atlas that is an input are not sprites, even if another input leads to them.
static void skip_pages_of_atlas(Reading *reading) {
    Sources sources = reading->run->sources;
    const Parts *parts = NULL;
    for (size_t i = 0; reading->run->atlas_inputs.count && i < sources.count; i++) {
        parts = sources.items[i].parts_stand_alone ? reading->pictures[i].parts : parts;
    }
    for (size_t i = 0; parts && i < sources.count; i++) {
        for (size_t j = 0; !sources.items[i].parts_stand_alone && j < parts->file_count; j++) {
            if (sources.items[i].path &&
                file_id_equal(reading->pictures[i].file.id, parts->files[j].info.id)) {
                reading->outcomes[i].verdict = READ_OUR_PAGE;
            }
        }
    }
}

static inlay_status note_color_profiles(const Reading *reading) {
    enum { MOST_NAMED = 50 };
    const Run *run = reading->run;
    Buffer names = {0};
    size_t count = 0;
    for (size_t i = 0; i < run->sources.count; i++) {
        const Source *source = &run->sources.items[i];
        Verdict verdict = reading->outcomes[i].verdict;
        if (reading->pictures[i].is_not_srgb && (verdict == READ_DECODED || verdict == READ_REUSED) &&
            source->traits->settings.color_profile == PROFILE_NOTE && !plane_is_data(source->plane) &&
            source->origin != SOURCE_ADDED && ++count <= MOST_NAMED) {
            buffer_printf(&names, "%s%s", count > 1 ? ", " : "", source->path);
        }
    }
    if (count > MOST_NAMED) {
        buffer_printf(&names, " and %zu more", count - MOST_NAMED);
    }
    if (count > 0 && !names.failed) {
        log_note(run->log, NOWHERE,
                 "%zu %s a colour profile other than sRGB, and may look different in the game: %s. The "
                 "numbers are "
                 "packed as they are. Use --color-profile convert for the colours that a viewer shows, or "
                 "keep to hide this note",
                 count, count == 1 ? "file has" : "files have", buffer_string(&names));
    }
    bool failed = names.failed;
    buffer_free(&names);
    return failed ? log_no_memory(run->log) : INLAY_OK;
}

// Pieces may fit where the whole does not. A stand-in that reads further drawings has no pages.
static inlay_size largest_page(const Run *run) {
    LayoutRules rules;
    bool is_limited = run->first && run->settings->shape != SHAPE_DICE && run_largest_scale(run) &&
                      layout_rules_from(run->options, &rules, NULL) == INLAY_OK;
    return is_limited ? layout_largest_page(&rules) : (inlay_size){0};
}

static inlay_status read_all(Reading *reading) {
    Run *run = reading->run;
    inlay_status status = run_on_pool(run, run->sources.count, read_source, reading);
    status = status ? status : finish_parts(reading);
    for (size_t i = 0; i < run->sources.count; i++) {
        pending_parts_destroy(reading->outcomes[i].sketch);
    }
    for (int i = 0; i < run->worker_count; i++) {
        decoder_destroy(reading->readers[i].decoder);
        scratch_free(&reading->readers[i].file);
    }
    skip_pages_of_atlas(reading);
    for (size_t i = 0; i < run->sources.count && status != INLAY_CANCELLED && status != INLAY_NO_MEMORY;
         i++) {
        inlay_status own =
            accept_source(run, &run->sources.items[i], &reading->pictures[i], reading->outcomes[i]);
        status = status && own != INLAY_NO_MEMORY ? status : own;
    }
    status = unless_tolerated(run, status);
    status = status ? status : note_color_profiles(reading);
    return status ? status : add_part_sprites(run, reading->pictures);
}

inlay_status read_sprites(Run *run, PictureStore *store) {
    size_t count = run->sources.count;
    Reading reading = {
        .run = run,
        .store = store,
        .pictures = calloc(count + 1, sizeof(StoredPicture)),
        .outcomes = ARENA_ARRAY(&run->arena, Outcome, count),
        .started_ns = system_time_ns(),
        .only_draws = run_only_draws(run),
        .largest_page = largest_page(run),
        .largest_scale = run_largest_scale(run),
    };
    run->sprites.items = ARENA_ARRAY(&run->arena, Sprite, count);
    if (!reading.pictures || !reading.outcomes || !run->sprites.items ||
        !picture_store_open(store, run->worker_count)) {
        free(reading.pictures);
        return log_no_memory(run->log);
    }
    inlay_status status = read_all(&reading);
    if (status == INLAY_CANCELLED || status == INLAY_NO_MEMORY) {
        free(reading.pictures);
    } else {
        picture_store_keep(store, reading.pictures, count);
    }
    return status;
}

#include "export/export.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/output_path.h"
#include "base/text.h"

#include <assert.h>

bool animation_is_plain(const Atlas *atlas, const inlay_animation *animation) {
    for (size_t i = 0; i < animation->frame_count; i++) {
        const char *name = atlas->frames[animation->frames[i]].name;
        bool is_in_order = i == 0 || animation->origin == INLAY_FROM_NAMES ||
                           animation->frames[i] == animation->frames[i - 1] + 1;
        if (!is_in_order || !(text_starts_with(name, animation->name) || char_is_digit(*name))) {
            return false;
        }
    }
    return !animation->durations && animation->loop && animation->direction == INLAY_FORWARD;
}

static bool needs_unrolling(const Format *format, const inlay_animation *animation) {
    return format->info.animations && animation_has_count(animation) &&
           (format->repeats == REPEATS_NONE ||
            (format->repeats == REPEATS_ROUNDS && animation_turns(animation)));
}

static bool unroll(inlay_animation *animation, size_t count, Arena *arena) {
    size_t *frames = ARENA_ARRAY(arena, size_t, count);
    double *durations = ARENA_ARRAY(arena, double, count);
    for (size_t i = 0; frames && durations && i < count; i++) {
        AnimationStep step = animation_step(animation, i);
        frames[i] = step.frame;
        durations[i] = step.milliseconds;
    }
    animation->frames = frames;
    animation->frame_count = count;
    animation->durations = animation->durations ? durations : NULL;
    animation->direction = INLAY_FORWARD;
    return frames && durations;
}

// An animation whose repeats the format cannot count becomes one that plays forward once, through all its
// steps.
static inlay_status unroll_repeats(Export *export) {
    const Atlas *atlas = export->atlas;
    size_t first = 0;
    while (first < atlas->animation_count && !needs_unrolling(export->format, &atlas->animations[first])) {
        first++;
    }
    if (first == atlas->animation_count) {
        return INLAY_OK;
    }
    Atlas *copy = arena_copy(&export->arena, atlas, sizeof *atlas);
    if (!copy || !(copy->animations = arena_copy(&export->arena, atlas->animations,
                                                 atlas->animation_count * sizeof(inlay_animation)))) {
        return log_no_memory(export->log);
    }
    copy->before_unrolling = atlas->animations;
    uint64_t room = LIMIT_ATLAS_STEPS;
    for (size_t i = first; i < atlas->animation_count; i++) {
        inlay_animation *animation = &copy->animations[i];
        if (!needs_unrolling(export->format, animation)) {
            continue;
        }
        uint64_t count = animation_length(animation);
        if (count > animation->frame_count && (count > LIMIT_UNROLLED_STEPS || count > room)) {
            log_warning(
                export->log, NOWHERE,
                "%s cannot count repeats, and the %d of \"%s\" are too many to write out, so it loops",
                export->format->info.name, animation->repeat, animation->name);
            animation->loop = true;
        } else if (!unroll(animation, (size_t)count, &export->arena)) {
            return log_no_memory(export->log);
        }
        room -= animation->loop || count > room ? 0 : count;
        animation->repeat = 0;
    }
    export->atlas = copy;
    return INLAY_OK;
}

enum { MOST_NAME_ERRORS = 20 };

inlay_status export_check_name(Export *export, NameFault fault, const char *kind, const char *name,
                               const inlay_frame *frame) {
    const char *reason = fault(name);
    if (!reason) {
        return INLAY_OK;
    }
    Buffer quoted = {export->arena.allocator};
    json_string(&quoted, name);
    Place place = frame ? (Place){frame->file, frame->name} : NOWHERE;
    log_add(export->log, INLAY_ERROR, INLAY_BAD_INPUT, place,
            "%s cannot hold the %s name %s: it %s. Rename it%s", export->format->info.name, kind,
            buffer_string(&quoted), reason, frame && name == frame->name ? ", or use --replace" : "");
    buffer_free(&quoted);
    return INLAY_BAD_INPUT;
}

inlay_status export_check_names(Export *export, NameFault fault) {
    const Atlas *atlas = export->atlas;
    size_t error_count = export_check_name(export, fault, "output", atlas->pages[0].image, NULL) != INLAY_OK;
    for (size_t i = 0; i < atlas->frame_count && error_count < MOST_NAME_ERRORS; i++) {
        const inlay_frame *frame = &atlas->frames[i];
        error_count += export_check_name(export, fault, "sprite", frame->name, frame) != INLAY_OK;
    }
    return error_count ? INLAY_BAD_INPUT : INLAY_OK;
}

inlay_status export_check_animation_names(Export *export, NameFault fault) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < export->atlas->animation_count && status == INLAY_OK; i++) {
        status = export_check_name(export, fault, "animation", export->atlas->animations[i].name, NULL);
    }
    return status;
}

inlay_status export_check_logic_names(Export *export, NameFault fault) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < export->atlas->frame_count; i++) {
        const inlay_frame *frame = &export->atlas->frames[i];
        for (size_t j = 0; j < frame->logic->point_count && status == INLAY_OK; j++) {
            status = export_check_name(export, fault, "point", frame->logic->points[j].name, frame);
        }
        for (size_t j = 0; j < frame->logic->box_count && status == INLAY_OK; j++) {
            status = export_check_name(export, fault, "box", frame->logic->boxes[j].name, frame);
        }
    }
    return status;
}

const char *web_url(Export *export, const char *file_name) {
    Buffer url = {export->arena.allocator};
    for (const char *at = file_name; at && *at; at++) {
        if ((uint8_t)*at < ' ' || strchr("%#?:\\", *at) || (*at == ' ' && at == file_name)) {
            buffer_printf(&url, "%%%02X", (unsigned)*at);
        } else {
            buffer_char(&url, *at);
        }
    }
    const char *kept = buffer_move_text(&url, &export->arena);
    export->lost.failed |= !file_name || !kept;
    return kept ? kept : "";
}

void export_run(Export *export) {
    assert(export->host && export->atlas->page_count > 0 && !export->first);
    export->log = log_create(export->host->allocator);
    export->status = export->log ? unroll_repeats(export) : INLAY_NO_MEMORY;
    export->status = export->status ? export->status : export->format->write(export);
    bool failed = export->lost.failed;
    for (const DataFile *file = export->first; file; file = file->next) {
        failed |= file->content.failed;
    }
    if (failed && export->status == INLAY_OK) {
        export->status = log_no_memory(export->log);
    }
}

void export_free(Export *export) {
    for (DataFile *file = export->first; file; file = file->next) {
        buffer_free(&file->content);
    }
    inlay_log_destroy(export->log);
    arena_free(&export->arena);
}

Buffer *export_file(Export *export, const char *name) {
    DataFile *file = name ? ARENA_ARRAY(&export->arena, DataFile, 1) : NULL;
    if (!file) {
        export->lost.failed = true;
        return &export->lost;
    }
    *file = (DataFile){name, {export->arena.allocator}};
    *(export->last ? &export->last->next : &export->first) = file;
    export->last = file;
    export->file_count++;
    return &file->content;
}

Buffer *export_atlas_file(Export *export, const char *extension) {
    return export_file(export, arena_printf(&export->arena, "%s%s", export->atlas->name, extension));
}

static const char *page_stem(Arena *arena, const Atlas *atlas, size_t page) {
    OutputPath output;
    if (!output_path_split(arena, atlas->settings->output, &output)) {
        return NULL;
    }
    output.name = atlas->name;
    return output_page_stem(arena, &output, page);
}

char *page_file_name(Arena *arena, const Atlas *atlas, size_t page, const char *extension) {
    const char *stem = page_stem(arena, atlas, page);
    return stem ? arena_printf(arena, "%s%s", stem, extension) : NULL;
}

void export_atlas_mark(Export *export, Buffer *out, size_t page, const char *before, const char *after) {
    const char *stem = page_stem(&export->arena, export->atlas, page);
    out->failed |= !stem;
    if (stem && !text_equal(stem, export->owner)) {
        char mark[ATLAS_MARK_SIZE];
        atlas_mark(export->owner, mark);
        buffer_printf(out, "%s%s%s", before, mark, after);
    }
}

Buffer *export_page_file(Export *export, size_t page) {
    return export_file(export,
                       page_file_name(&export->arena, export->atlas, page, export->format->info.extension));
}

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

// An animation whose repeats the format cannot count becomes one that plays forward once, through all its
// steps. `room` is how many more steps may be written out.
static void unroll(Export *export, inlay_animation *animation, uint64_t *room) {
    uint64_t count = animation_length(animation);
    if (count > animation->frame_count && (count > LIMIT_UNROLLED_STEPS || count > *room)) {
        log_warning(export->log, NOWHERE,
                    "%s cannot count repeats, and the %d of \"%s\" are too many to write out, so it loops",
                    export->format->info.name, animation->repeat, animation->name);
        animation->loop = true;
        return;
    }
    size_t *frames = ARENA_ARRAY(&export->arena, size_t, (size_t)count);
    double *durations = ARENA_ARRAY(&export->arena, double, (size_t)count);
    if (!export_check_memory(export, frames && durations)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        AnimationStep step = animation_step(animation, i);
        frames[i] = step.frame;
        durations[i] = step.milliseconds;
    }
    animation->frames = frames;
    animation->frame_count = (size_t)count;
    animation->durations = animation->durations ? durations : NULL;
    animation->direction = INLAY_FORWARD;
    *room -= count > *room ? 0 : count;
}

// The export gets a copy of the atlas, if any of its animations has to change.
static void unroll_repeats(Export *export) {
    const Atlas *atlas = export->atlas;
    size_t first = 0;
    while (first < atlas->animation_count && !needs_unrolling(export->format, &atlas->animations[first])) {
        first++;
    }
    if (first == atlas->animation_count) {
        return;
    }
    Atlas *copy = arena_copy(&export->arena, atlas, sizeof *atlas);
    inlay_animation *animations =
        arena_copy(&export->arena, atlas->animations, atlas->animation_count * sizeof *animations);
    if (!export_check_memory(export, copy && animations)) {
        return;
    }
    copy->animations = animations;
    copy->before_unrolling = atlas->animations;
    export->atlas = copy;
    uint64_t room = LIMIT_ATLAS_STEPS;
    for (size_t i = first; i < atlas->animation_count; i++) {
        if (needs_unrolling(export->format, &animations[i])) {
            unroll(export, &animations[i], &room);
            animations[i].repeat = 0;
        }
    }
}

enum { MOST_NAME_ERRORS = 20 };

bool export_check_name(Export *export, NameFault fault, const char *kind, const char *name,
                       const inlay_frame *frame) {
    const char *reason = fault(name);
    if (!reason) {
        return true;
    }
    Buffer quoted = {export->arena.allocator};
    json_string(&quoted, name);
    Place place = frame ? (Place){frame->file, frame->name} : NOWHERE;
    export->status =
        log_error(export->log, INLAY_BAD_INPUT, place, "%s cannot hold the %s name %s: it %s. Rename it%s",
                  export->format->info.name, kind, buffer_string(&quoted), reason,
                  frame && name == frame->name ? ", or use --replace" : "");
    buffer_free(&quoted);
    return false;
}

void export_check_names(Export *export, NameFault fault) {
    const Atlas *atlas = export->atlas;
    size_t error_count = !export_check_name(export, fault, "output", atlas->pages[0].image, NULL);
    for (size_t i = 0; i < atlas->frame_count && error_count < MOST_NAME_ERRORS; i++) {
        const inlay_frame *frame = &atlas->frames[i];
        error_count += !export_check_name(export, fault, "sprite", frame->name, frame);
    }
}

void export_check_animation_names(Export *export, NameFault fault) {
    for (size_t i = 0; i < export->atlas->animation_count && !export->status; i++) {
        export_check_name(export, fault, "animation", export->atlas->animations[i].name, NULL);
    }
}

void export_check_logic_names(Export *export, NameFault fault) {
    for (size_t i = 0; i < export->atlas->frame_count; i++) {
        const inlay_frame *frame = &export->atlas->frames[i];
        for (size_t j = 0; j < frame->logic->point_count && !export->status; j++) {
            export_check_name(export, fault, "point", frame->logic->points[j].name, frame);
        }
        for (size_t j = 0; j < frame->logic->box_count && !export->status; j++) {
            export_check_name(export, fault, "box", frame->logic->boxes[j].name, frame);
        }
    }
}

const char *export_text(Export *export, const char *text) {
    export_check_memory(export, text != NULL);
    return text ? text : "";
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
    url.failed |= !file_name;
    return export_text(export, buffer_move_text(&url, &export->arena));
}

void export_run(Export *export) {
    assert(export->host && export->atlas->page_count > 0 && !export->first);
    export->log = log_create(export->host->allocator);
    export->lost.failed = true; // so that it takes no memory
    if (!export_check_memory(export, export->log != NULL)) {
        return;
    }
    unroll_repeats(export);
    if (export->status == INLAY_OK) {
        export->format->write(export);
    }
    for (const DataFile *file = export->first; file; file = file->next) {
        export_check_memory(export, !file->content.failed);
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
    if (!export_check_memory(export, file != NULL)) {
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

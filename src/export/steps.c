#include "export/steps.h"

#include "base/limits.h"
#include "base/text.h"
#include "export/export.h"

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

inlay_status export_unroll_repeats(Export *export) {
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

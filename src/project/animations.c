#include "project/animations.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/text_map.h"
#include "project/naming.h"
#include "project/numbered.h"

#include <stdlib.h>

typedef struct Draft {
    Name name;
    inlay_animation animation;
    size_t rank; /**< Of two with one name, the higher stays. */
} Draft;

typedef struct Drafting {
    const inlay_options *options;
    NameList sprites;
    FileAnimations from_files;
    Arena *arena;
    bool *used;
    bool keeps_going;
    inlay_log *log;
    Draft *drafts;
    size_t count, capacity;
} Drafting;

static Place place_of(const Drafting *drafting, const Pattern *pattern) {
    return json_place(&drafting->options->book->document, pattern->at);
}

static inlay_status add_draft(Drafting *drafting, inlay_animation animation) {
    size_t length = strlen(animation.name);
    Name name = {animation.name, length, text_natural_key(drafting->arena, animation.name, length)};
    if (!name.key || !animation.frames ||
        !array_make_room(&drafting->drafts, &drafting->capacity, drafting->count, sizeof(Draft))) {
        return log_no_memory(drafting->log);
    }
    animation.fps =
        animation.fps > 0 || animation.durations ? animation.fps : drafting->options->settings.fps;
    drafting->drafts[drafting->count] = (Draft){name, animation, drafting->count};
    drafting->count++;
    return INLAY_OK;
}

static bool is_settled_by_file(const Drafting *drafting, const inlay_animation *animation) {
    const bool *is_settled = drafting->from_files.is_settled;
    for (size_t i = 0; is_settled && i < animation->frame_count; i++) {
        if (is_settled[animation->frames[i]]) {
            return true;
        }
    }
    return false;
}

// It replaces an animation of the same name that was drafted before it.
static inlay_status draft_from_file(Drafting *drafting, const FileAnimation *own, TextMap *names) {
    size_t index = text_map_add(names, own->animation.name, drafting->count);
    if (index != drafting->count && index != TEXT_MAP_MISSING) {
        log_warning(drafting->log, IN_FILE(own->whole->path),
                    "its animation \"%s\" replaces another of that name. Rename one", own->animation.name);
    }
    return add_draft(drafting, own->animation);
}

static inlay_status draft_from_files(Drafting *drafting) {
    FileAnimations own = drafting->from_files;
    TextMap names = {0};
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < own.count && status == INLAY_OK; i++) {
        status = draft_from_file(drafting, &own.items[i], &names);
    }
    text_map_free(&names);
    return status;
}

static inlay_status draft_numbered(Drafting *drafting, const char *fallback) {
    inlay_animation *found = malloc((drafting->sprites.count / 2 + 1) * sizeof *found);
    size_t count = 0;
    inlay_status status = found && find_numbered(drafting->sprites, fallback, drafting->arena, found, &count)
                              ? INLAY_OK
                              : log_no_memory(drafting->log);
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        found[i].loop = true;
        status = is_settled_by_file(drafting, &found[i]) ? INLAY_OK : add_draft(drafting, found[i]);
    }
    free(found);
    return status;
}

// `*missing` is the first pattern that matches nothing.
static inlay_status list_frames(Drafting *drafting, const AnimationRule *rule, IndexList *frames,
                                const Pattern **missing) {
    size_t capacity = 0;
    for (size_t i = 0; i < rule->frame_count; i++) {
        NameSearch search;
        size_t count_before = frames->count;
        if (!name_search_start(&search, drafting->sprites, rule->frames[i].text, drafting->arena)) {
            return log_no_memory(drafting->log);
        }
        for (size_t frame = 0; name_search_next(&search, &frame); frames->items[frames->count++] = frame) {
            if (frames->count >= LIMIT_SPRITES) {
                return log_error(drafting->log, INLAY_BAD_INPUT, place_of(drafting, &rule->name),
                                 "this animation is past the limit of %d frames; list fewer", LIMIT_SPRITES);
            }
            if (!array_make_room(&frames->items, &capacity, frames->count, sizeof frame)) {
                return log_no_memory(drafting->log);
            }
        }
        *missing = !*missing && frames->count == count_before ? &rule->frames[i] : *missing;
    }
    return INLAY_OK;
}

// An animation with none of its frames here may be meant for another atlas, but one with a gap is wrong.
static inlay_status draft_listed(Drafting *drafting, const AnimationRule *rule) {
    IndexList frames = {0};
    const Pattern *missing = NULL;
    inlay_status status = list_frames(drafting, rule, &frames, &missing);
    if (status == INLAY_OK && frames.count > 0 && missing) {
        status = log_error(drafting->log, INLAY_BAD_INPUT, place_of(drafting, missing),
                           "no sprite matches this frame of \"%s\", \"%s\"; the nearest is \"%s\"",
                           rule->name.text, missing->text, name_nearest(drafting->sprites, missing->text));
        status = drafting->keeps_going ? INLAY_OK : status;
    }
    if (status == INLAY_OK && frames.count > 0) {
        drafting->used[rule->name.number] = true;
        const size_t *kept = arena_copy(drafting->arena, frames.items, frames.count * sizeof(size_t));
        status = add_draft(drafting, (inlay_animation){rule->name.text, kept, frames.count, .loop = true});
    }
    free(frames.items);
    return status;
}

static int compare_drafts(const void *first, const void *second) {
    const Draft *a = first;
    const Draft *b = second;
    int order = name_compare(&a->name, &b->name);
    return order ? order : a->rank < b->rank ? -1 : 1;
}

static void sort_drafts(Drafting *drafting) {
    if (drafting->count > 1) {
        qsort(drafting->drafts, drafting->count, sizeof(Draft), compare_drafts);
    }
    size_t kept = 0;
    for (size_t i = 0; i < drafting->count; i++) {
        kept -= kept > 0 && text_equal(drafting->drafts[kept - 1].name.text, drafting->drafts[i].name.text);
        drafting->drafts[kept++] = drafting->drafts[i];
    }
    drafting->count = kept;
}

static const double *same_durations(Arena *arena, size_t count, double milliseconds) {
    double *durations = ARENA_ARRAY(arena, double, count);
    for (size_t i = 0; durations && i < count; i++) {
        durations[i] = milliseconds;
    }
    return durations;
}

static inlay_status time_animation(Drafting *drafting, const AnimationRule *rule,
                                   inlay_animation *animation) {
    animation->loop = rule->sets_loop ? rule->loop : animation->loop;
    animation->direction = rule->sets_direction ? rule->direction : animation->direction;
    if (rule->fps == 0 && !rule->durations) {
        return INLAY_OK;
    }
    if (rule->durations && rule->duration_count != 1 && rule->duration_count != animation->frame_count) {
        log_add(drafting->log, INLAY_ERROR, INLAY_BAD_INPUT, place_of(drafting, &rule->name),
                "\"%s\" has %zu frame%s but %zu durations; give one for each frame", animation->name,
                animation->frame_count, plural(animation->frame_count), rule->duration_count);
        return drafting->keeps_going ? INLAY_OK : INLAY_BAD_INPUT;
    }
    animation->fps = rule->fps;
    animation->durations = rule->durations;
    if (rule->durations && rule->duration_count == 1) {
        animation->durations = same_durations(drafting->arena, animation->frame_count, rule->durations[0]);
        return animation->durations ? INLAY_OK : log_no_memory(drafting->log);
    }
    return INLAY_OK;
}

static inlay_status time_matches(Drafting *drafting, const AnimationRule *rule) {
    if (!drafting->drafts || (rule->frames && !drafting->used[rule->name.number])) {
        return INLAY_OK;
    }
    NameSearch search;
    if (!name_search_start(&search, NAME_LIST(drafting->drafts, drafting->count), rule->name.text,
                           drafting->arena)) {
        return log_no_memory(drafting->log);
    }
    inlay_status status = INLAY_OK;
    for (size_t i = 0; status == INLAY_OK && name_search_next(&search, &i);) {
        drafting->used[rule->name.number] = true;
        status = time_animation(drafting, rule, &drafting->drafts[i].animation);
    }
    return status;
}

static inlay_status publish(const Drafting *drafting, Atlas *atlas) {
    if (!(atlas->animations = ARENA_ARRAY(drafting->arena, inlay_animation, drafting->count))) {
        return log_no_memory(drafting->log);
    }
    for (size_t i = 0; i < drafting->count; i++) {
        inlay_animation *animation = &atlas->animations[atlas->animation_count++];
        *animation = drafting->drafts[i].animation;
        if (animation->fps > 0 && !(animation->durations = same_durations(
                                        drafting->arena, animation->frame_count, 1000 / animation->fps))) {
            return log_no_memory(drafting->log);
        }
    }
    return INLAY_OK;
}

inlay_status settle_animations(const inlay_options *options, NameList sprites, FileAnimations from_files,
                               Arena *arena, Atlas *atlas, bool *used, bool keeps_going, inlay_log *log) {
    Drafting drafting = {.options = options, .sprites = sprites, .arena = arena, .log = log};
    drafting.used = used;
    drafting.keeps_going = keeps_going;
    drafting.from_files = from_files;
    const RuleLists *lists = &options->lists;
    inlay_status status = draft_numbered(&drafting, atlas->base_name);
    status = status ? status : draft_from_files(&drafting);
    for (size_t i = 0; i < lists->animation_count && status == INLAY_OK; i++) {
        status = draft_listed(&drafting, animation_rule_at(lists, i));
    }
    sort_drafts(&drafting);
    for (size_t i = 0; i < lists->animation_count && status == INLAY_OK; i++) {
        status = time_matches(&drafting, animation_rule_at(lists, i));
    }
    status = status ? status : publish(&drafting, atlas);
    free(drafting.drafts);
    return status;
}

#include "project/animations.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "project/durations.h"
#include "project/naming.h"
#include "project/numbered.h"

#include <stdlib.h>

enum { MOST_WARNINGS = 20 };

typedef struct Draft {
    Name name;
    inlay_animation animation;
    size_t rank;                  /**< Of two with one name, the higher stays. */
    const AnimationRule *listing; /**< The rule that lists its frames, if any. */
    const size_t *entries;        /**< For each frame, the item of that list which gave it. */
    bool is_removed;
    bool is_renamed; /**< Another draft carries it on. */
} Draft;

typedef struct Drafting {
    const inlay_options *options;
    NameList sprites;
    FileAnimations from_files;
    Arena *arena;
    bool *used;
    inlay_log *log;
    Timing timing;
    Draft *drafts;
    size_t count, capacity;
    size_t next_rank;
    NameList searched; /**< The first of the drafts, while rules are matched against them. */
    NameIndex sprite_index, draft_index;
    TextMap taken_out;    /**< The last parts of the exclusions, with and without their extensions. */
    size_t missing_count; /**< Of animations that play without a frame that they list. */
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
    animation.repeat = animation_has_count(&animation) ? animation.repeat : 0;
    drafting->drafts[drafting->count++] = (Draft){name, animation, drafting->next_rank++};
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
    inlay_animation animation = own->animation;
    animation.origin = INLAY_FROM_FILE;
    animation.name_is_found = true;
    return add_draft(drafting, animation);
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
        long number = name_number(name_list_at(drafting->sprites, found[i].frames[0]));
        drafting->timing.starts[0] += number == 0;
        drafting->timing.starts[1] += number == 1;
        found[i].loop = found[i].name_is_found = true;
        found[i].origin = INLAY_FROM_NAMES;
        status = is_settled_by_file(drafting, &found[i]) ? INLAY_OK : add_draft(drafting, found[i]);
    }
    free(found);
    return status;
}

// Readies the drafts so far for the rules' names, or for the names that they rename.
static inlay_status index_drafts(Drafting *drafting, bool for_renaming) {
    const RuleLists *lists = &drafting->options->lists;
    name_index_free(&drafting->draft_index);
    for (size_t i = 0; i < lists->animation_count; i++) {
        const AnimationRule *rule = animation_rule_at(lists, i);
        name_index_expect(&drafting->draft_index, for_renaming ? rule->from : &rule->name,
                          !for_renaming || rule->from);
    }
    drafting->searched = NAME_LIST(drafting->drafts, drafting->count);
    return name_index_finish(&drafting->draft_index, &drafting->searched) ? INLAY_OK
                                                                          : log_no_memory(drafting->log);
}

// A name is tried as it was typed, and then with its backslashes as slashes.
static inlay_status search_drafts(Drafting *drafting, const char *name, const char *as_path,
                                  NameSearch *search) {
    NameList drafts = drafting->searched;
    drafts.items = drafting->drafts; // they move as they grow
    bool has_memory = name_search_start(search, drafts, name, drafting->arena);
    if (has_memory && !text_equal(name, as_path)) {
        NameSearch trial = *search;
        has_memory = name_search_next(&trial, &(size_t){0}) ||
                     name_search_start(search, drafts, as_path, drafting->arena);
    }
    return has_memory ? INLAY_OK : log_no_memory(drafting->log);
}

static inlay_status draft_renamed(Drafting *drafting, const AnimationRule *rule) {
    NameSearch search;
    size_t index = 0;
    inlay_status status = search_drafts(drafting, rule->from->text, rule->from->text, &search);
    if (status != INLAY_OK || !name_search_next(&search, &index)) {
        return status;
    }
    drafting->used[rule->name.number] = true;
    drafting->drafts[index].is_renamed = true;
    inlay_animation animation = drafting->drafts[index].animation;
    animation.name = rule->name.text;
    animation.name_is_found = false;
    return add_draft(drafting, animation);
}

/** The frames that a rule lists, as far as they are in the atlas. */
typedef struct Listing {
    size_t *frames, *entries;
    size_t count, frame_capacity, entry_capacity;
    const Pattern *missing; /**< The first item that matches nothing, unless it was taken out. */
    size_t missing_count;
    size_t skipped_count; /**< With those that were taken out. */
} Listing;

// An exclusion may name a sprite's very file or part, as the editor writes it.
static bool list_taken_out(Drafting *drafting) {
    TextList exclusions = drafting->options->settings.exclude;
    bool done = text_map_reserve(&drafting->taken_out, 2 * exclusions.count);
    for (size_t i = 0; done && i < exclusions.count; i++) {
        const char *mark = strrchr(exclusions.items[i], '#');
        const char *last = path_name(mark ? mark + 1 : exclusions.items[i]);
        const char *stem = arena_substring(drafting->arena, last, (size_t)(path_extension(last) - last));
        text_map_add(&drafting->taken_out, last, 0);
        done = stem && text_map_add(&drafting->taken_out, stem, 0) == 0;
    }
    return done;
}

static bool is_taken_out(const Drafting *drafting, const char *name) {
    return text_map_find(&drafting->taken_out, path_name(name)) != TEXT_MAP_MISSING;
}

static inlay_status list_frames(Drafting *drafting, const AnimationRule *rule, Listing *listing) {
    for (size_t i = 0; i < rule->frame_count; i++) {
        NameSearch search;
        size_t count_before = listing->count;
        if (!name_search_start(&search, drafting->sprites, rule->frames[i].text, drafting->arena)) {
            return log_no_memory(drafting->log);
        }
        for (size_t frame = 0; name_search_next(&search, &frame); listing->count++) {
            if (listing->count >= LIMIT_SPRITES) {
                return log_error(drafting->log, INLAY_BAD_INPUT, place_of(drafting, &rule->name),
                                 "this animation is past the limit of %d frames; list fewer", LIMIT_SPRITES);
            }
            if (!array_make_room(&listing->frames, &listing->frame_capacity, listing->count, sizeof frame) ||
                !array_make_room(&listing->entries, &listing->entry_capacity, listing->count, sizeof i)) {
                return log_no_memory(drafting->log);
            }
            listing->frames[listing->count] = frame;
            listing->entries[listing->count] = i;
        }
        listing->skipped_count += listing->count == count_before;
        if (listing->count == count_before && !is_taken_out(drafting, rule->frames[i].text) &&
            listing->missing_count++ == 0) {
            listing->missing = &rule->frames[i];
        }
    }
    return INLAY_OK;
}

static inlay_status keep_listing(Drafting *drafting, const AnimationRule *rule, const Listing *listing) {
    if (listing->missing && ++drafting->missing_count <= MOST_WARNINGS) {
        log_warning(drafting->log, place_of(drafting, listing->missing),
                    "\"%s\" plays without \"%s\"%s, which no sprite matches; the nearest name is \"%s\"",
                    rule->name.text, listing->missing->text, listing->missing_count > 1 ? " and others" : "",
                    name_nearest(drafting->sprites, listing->missing->text));
    }
    drafting->used[rule->name.number] = true;
    size_t size = listing->count * sizeof(size_t);
    const size_t *frames = arena_copy(drafting->arena, listing->frames, size);
    const size_t *entries = arena_copy(drafting->arena, listing->entries, size);
    inlay_animation animation = {rule->name.text,
                                 frames,
                                 listing->count,
                                 .loop = true,
                                 .origin = INLAY_FROM_PROJECT,
                                 .missing_count = listing->skipped_count};
    inlay_status status = entries ? add_draft(drafting, animation) : log_no_memory(drafting->log);
    if (status == INLAY_OK) {
        drafting->drafts[drafting->count - 1].listing = rule;
        drafting->drafts[drafting->count - 1].entries = entries;
    }
    return status;
}

static void remove_drafts_named(Drafting *drafting, const char *name) {
    for (size_t i = 0; i < drafting->count; i++) {
        drafting->drafts[i].is_removed |= text_equal(drafting->drafts[i].name.text, name);
    }
}

// An animation with none of its frames here may be meant for another atlas. If it cannot be, the found one
// that it replaces stays away.
static inlay_status draft_listed(Drafting *drafting, const AnimationRule *rule) {
    Listing listing = {0};
    inlay_status status = list_frames(drafting, rule, &listing);
    status = status || listing.count == 0 ? status : keep_listing(drafting, rule, &listing);
    if (rule->frames && listing.count == 0 && rule->name.atlas_count == 1) {
        remove_drafts_named(drafting, rule->name.text);
        drafting->used[rule->name.number] = false;
    }
    free(listing.frames);
    free(listing.entries);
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
        Draft draft = drafting->drafts[i];
        if (draft.is_renamed) {
            continue;
        }
        if (kept > 0 && text_equal(drafting->drafts[kept - 1].name.text, draft.name.text)) {
            draft.animation.name_is_found |= drafting->drafts[--kept].animation.name_is_found;
        }
        drafting->drafts[kept++] = draft;
    }
    drafting->count = kept;
}

static inlay_status apply_rule(Drafting *drafting, const AnimationRule *rule, Draft *draft) {
    inlay_animation *animation = &draft->animation;
    draft->is_removed = rule->removes || (draft->is_removed && !rule->frames && !rule->from);
    if (rule->sets_loop) {
        animation->loop = rule->loop;
        animation->repeat = rule->repeat;
    }
    animation->direction = rule->sets_direction ? rule->direction : animation->direction;
    return time_frames(&drafting->timing, rule, draft->listing == rule ? draft->entries : NULL, animation);
}

static inlay_status apply_to_matches(Drafting *drafting, const AnimationRule *rule) {
    if (!drafting->drafts || ((rule->frames || rule->from) && !drafting->used[rule->name.number])) {
        return INLAY_OK;
    }
    NameSearch search;
    inlay_status status = search_drafts(drafting, rule->name.text, rule->name_as_path, &search);
    for (size_t i = 0; status == INLAY_OK && name_search_next(&search, &i);) {
        drafting->used[rule->name.number] = true;
        status = apply_rule(drafting, rule, &drafting->drafts[i]);
    }
    return status;
}

static inlay_status publish(const Drafting *drafting, Atlas *atlas) {
    if (!(atlas->animations = ARENA_ARRAY(drafting->arena, inlay_animation, drafting->count))) {
        return log_no_memory(drafting->log);
    }
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < drafting->count && status == INLAY_OK; i++) {
        if (!drafting->drafts[i].is_removed) {
            inlay_animation *animation = &atlas->animations[atlas->animation_count++];
            *animation = drafting->drafts[i].animation;
            status = durations_from_rate(&drafting->timing, animation);
        }
    }
    return status;
}

static inlay_status index_sprites(Drafting *drafting) {
    const RuleLists *lists = &drafting->options->lists;
    for (size_t i = 0; i < lists->animation_count; i++) {
        const AnimationRule *rule = animation_rule_at(lists, i);
        name_index_expect(&drafting->sprite_index, rule->frames, rule->frame_count);
        name_index_expect(&drafting->sprite_index, rule->timed_frames,
                          rule->timed_frames ? rule->duration_count : 0);
    }
    bool done = name_index_finish(&drafting->sprite_index, &drafting->sprites) &&
                (lists->animation_count == 0 || list_taken_out(drafting));
    drafting->timing.sprites = drafting->sprites;
    return done ? INLAY_OK : log_no_memory(drafting->log);
}

static inlay_status draft_from_project(Drafting *drafting) {
    const RuleLists *lists = &drafting->options->lists;
    size_t found_count = drafting->count;
    inlay_status status = index_sprites(drafting);
    status = status ? status : index_drafts(drafting, true);
    for (size_t i = 0; i < lists->animation_count && status == INLAY_OK; i++) {
        const AnimationRule *rule = animation_rule_at(lists, i);
        status = rule->from && found_count > 0 ? draft_renamed(drafting, rule) : INLAY_OK;
        status = status ? status : draft_listed(drafting, rule);
    }
    if (drafting->count > found_count) {
        sort_drafts(drafting);
    }
    if (drafting->missing_count > MOST_WARNINGS) {
        log_warning(drafting->log, IN_FILE(drafting->options->book->document.path),
                    "%zu more animations list frames that no sprite matches",
                    drafting->missing_count - MOST_WARNINGS);
    }
    status = status ? status : index_drafts(drafting, false);
    for (size_t i = 0; i < lists->animation_count && status == INLAY_OK; i++) {
        status = apply_to_matches(drafting, animation_rule_at(lists, i));
    }
    return status;
}

inlay_status settle_animations(const inlay_options *options, NameList sprites, FileAnimations from_files,
                               Arena *arena, Atlas *atlas, bool *used, inlay_log *log) {
    Drafting drafting = {.options = options, .sprites = sprites, .arena = arena, .log = log};
    drafting.used = used;
    drafting.from_files = from_files;
    drafting.timing = (Timing){options->book, sprites, .arena = arena, .log = log};
    inlay_status status = draft_numbered(&drafting, atlas->base_name);
    status = status ? status : draft_from_files(&drafting);
    sort_drafts(&drafting);
    status = status ? status : draft_from_project(&drafting);
    status = status ? status : publish(&drafting, atlas);
    free(drafting.drafts);
    name_index_free(&drafting.sprite_index);
    name_index_free(&drafting.draft_index);
    text_map_free(&drafting.taken_out);
    return status;
}

#include "project/animations.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "project/naming.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_NUMBER_DIGITS = 9, MOST_WARNINGS = 20 };

typedef struct Draft {
    Name name;
    inlay_animation animation;
    size_t rank;                  /**< Of two with one name, the higher stays. */
    const AnimationRule *listing; /**< The rule that lists its frames, if any. */
    const size_t *entries;        /**< For each frame, the item of that list which gave it. */
    bool is_removed;
    bool is_renamed; /**< Another draft has it under its new name. */
} Draft;

/** Drafts come from names, files and the project, in that order; a later one replaces one of its name. */
typedef struct Drafting {
    const inlay_options *options;
    NameList sprites;
    FileAnimations from_files;
    Arena *arena;
    bool *used;
    inlay_log *log;
    inlay_status status; /**< Of the first failure, after which the loops stop. */
    Draft *drafts;
    size_t count, capacity;
    size_t next_rank;
    size_t starts[2];  /**< How many numbered series start at 0, and at 1. */
    NameList searched; /**< The first of the drafts, while rules are matched against them. */
    NameIndex sprite_index, draft_index;
    TextMap excluded;     /**< The last parts of the exclusions, with and without their extensions. */
    size_t missing_count; /**< Of animations that play without a frame that they list. */
} Drafting;

// Gives whether the work can go on.
static bool check_memory(Drafting *drafting, bool has_memory) {
    if (!has_memory && drafting->status == INLAY_OK) {
        drafting->status = log_no_memory(drafting->log);
    }
    return has_memory && drafting->status == INLAY_OK;
}

// The animation's name or frames are NULL if memory ran out.
static void add_draft(Drafting *drafting, Draft draft) {
    inlay_animation *animation = &draft.animation;
    Arena *arena = drafting->arena;
    animation->fps =
        animation->fps > 0 || animation->durations ? animation->fps : drafting->options->settings.fps;
    animation->repeat = animation_has_count(animation) ? animation->repeat : 0;
    draft.rank = drafting->next_rank++;
    check_memory(drafting, animation->name && animation->frames &&
                               name_make(arena, animation->name, strlen(animation->name), &draft.name) &&
                               ARRAY_ADD(arena->allocator, drafting->drafts, drafting->count,
                                         drafting->capacity, draft));
}

// Finding animations in numbered names

/** The names that share all that comes before their number. */
typedef struct NumberedSeries {
    const char *prefix;
    size_t count;
    size_t last;         /**< Of its sprites. */
    bool has_given_name; /**< A lone run1 gives up the name "run", but only once. */
} NumberedSeries;

size_t name_number_start(const Name *name) {
    bool in_brackets = name->stem_length > 0 && name->text[name->stem_length - 1] == ')';
    size_t end = name->stem_length - in_brackets;
    size_t start = end;
    while (start > 0 && char_is_digit(name->text[start - 1])) {
        start--;
    }
    bool is_opened = !in_brackets || (start > 0 && name->text[start - 1] == '(');
    return start < end && is_opened ? start : SIZE_MAX;
}

long name_number(const Name *name) {
    size_t start = name_number_start(name);
    bool is_number = start != SIZE_MAX && strspn(name->text + start, "0123456789") <= MOST_NUMBER_DIGITS;
    return is_number ? strtol(name->text + start, NULL, 10) : -1;
}

// The prefix less its separators. If run_1 and run-1 both exist, the later series keeps its separator.
static const char *name_series(Arena *arena, TextMap *prefixes, NumberedSeries *series, size_t index,
                               const char *fallback) {
    const char *prefix = series[index].prefix;
    size_t length = strlen(prefix);
    while (length > 0 && strchr("_-./( #", prefix[length - 1])) {
        length--;
    }
    const char *name = length ? arena_substring(arena, prefix, length) : fallback;
    size_t owner = name ? text_map_add(prefixes, name, index) : TEXT_MAP_MISSING;
    if (owner == TEXT_MAP_MISSING) {
        return NULL;
    }
    if (owner != index && (series[owner].count >= 2 || series[owner].has_given_name)) {
        return *prefix ? prefix : "_";
    }
    series[owner].has_given_name = true;
    return name;
}

// `earlier` gives, for each sprite, the one before it in its series.
static void draft_series(Drafting *drafting, const char *name, const NumberedSeries *series,
                         const size_t *earlier) {
    size_t *frames = ARENA_ARRAY(drafting->arena, size_t, series->count);
    if (!check_memory(drafting, name && frames)) {
        return;
    }
    bool is_listed_by_file = false;
    for (size_t i = series->count, frame = series->last; i-- > 0; frame = earlier[frame]) {
        frames[i] = frame;
        is_listed_by_file |= drafting->from_files.is_settled && drafting->from_files.is_settled[frame];
    }
    long number = name_number(name_list_at(drafting->sprites, frames[0]));
    drafting->starts[0] += number == 0;
    drafting->starts[1] += number == 1;
    if (!is_listed_by_file) {
        inlay_animation found = {
            name, frames, series->count, .loop = true, .origin = INLAY_FROM_NAMES, .name_is_found = true};
        add_draft(drafting, (Draft){.animation = found});
    }
}

// Drafts an animation for each set of two or more names that differ only in a final number (run_1, run-01,
// run1, run/1, "run (1)"). Names that are only numbers give one called `fallback`.
static void draft_numbered(Drafting *drafting, const char *fallback) {
    Arena *arena = drafting->arena;
    TextMap prefixes = {arena->allocator};
    NumberedSeries *series = ARENA_ARRAY(arena, NumberedSeries, drafting->sprites.count);
    size_t *earlier = ARENA_ARRAY(arena, size_t, drafting->sprites.count);
    for (size_t i = 0; check_memory(drafting, series && earlier) && i < drafting->sprites.count; i++) {
        const Name *name = name_list_at(drafting->sprites, i);
        size_t length = name_number_start(name);
        if (length == SIZE_MAX) {
            continue;
        }
        const char *prefix = arena_substring(arena, name->text, length);
        size_t index = prefix ? text_map_add(&prefixes, prefix, prefixes.count) : TEXT_MAP_MISSING;
        if (check_memory(drafting, index != TEXT_MAP_MISSING)) {
            earlier[i] = series[index].last;
            series[index] = (NumberedSeries){prefix, series[index].count + 1, i};
        }
    }
    for (size_t i = 0, count = prefixes.count; i < count && !drafting->status; i++) {
        if (series[i].count >= 2) {
            draft_series(drafting, name_series(arena, &prefixes, series, i, fallback), &series[i], earlier);
        }
    }
    text_map_free(&prefixes);
}

// Giving an animation's frames the durations of an entry in "animations", whichever frames have come or gone.

static Place place_of(const Drafting *drafting, const Pattern *pattern) {
    return json_place(&drafting->options->project->document, pattern->at);
}

static const Name *frame_name(const Drafting *drafting, const inlay_animation *animation, size_t position) {
    return name_list_at(drafting->sprites, animation->frames[position]);
}

// What each frame lasts so far, in a list that can be changed. NULL if memory runs out.
static double *copy_durations(Drafting *drafting, const inlay_animation *animation) {
    double *durations = ARENA_ARRAY(drafting->arena, double, animation->frame_count);
    for (size_t i = 0; check_memory(drafting, durations != NULL) && i < animation->frame_count; i++) {
        durations[i] = animation->fps > 0     ? 1000 / animation->fps
                       : animation->durations ? animation->durations[i]
                                              : USUAL_STEP_MS;
    }
    return durations;
}

// Whether each item of the rule's "frames" has a duration, and stands for one frame at most.
static bool times_entries(const AnimationRule *rule, const size_t *entries, size_t count) {
    bool does = rule->duration_count == rule->frame_count;
    for (size_t i = 1; does && i < count && count == rule->duration_count; i++) {
        does = entries[i] != entries[i - 1];
    }
    return does;
}

static long frame_number(const Drafting *drafting, const inlay_animation *animation, size_t position) {
    return name_number(frame_name(drafting, animation, position));
}

// What the atlas's other series mostly start at, 0 or 1. If they do not tell, what this one starts at.
static long usual_start(const Drafting *drafting, const inlay_animation *animation) {
    long own = frame_number(drafting, animation, 0);
    size_t from_zero = drafting->starts[0] - (own == 0 && drafting->starts[0] > 0);
    size_t from_one = drafting->starts[1] - (own == 1 && drafting->starts[1] > 0);
    if (animation->origin == INLAY_FROM_FILE) {
        return 0;
    }
    return from_zero == from_one ? own != 0 : from_zero < from_one;
}

/** The frame numbers that a list of durations was written for. */
typedef struct FrameNumbering {
    long first;
    long step; /**< 0 if the numbers do not tell. */
} FrameNumbering;

static FrameNumbering timed_series(const Drafting *drafting, const inlay_animation *animation, size_t count) {
    long low = frame_number(drafting, animation, 0);
    long high = low;
    long step = 0; // the greatest that divides every gap
    for (size_t i = 1; i < animation->frame_count; i++) {
        long gap = frame_number(drafting, animation, i) - high;
        if (gap <= 0) {
            return (FrameNumbering){0};
        }
        for (high += gap; gap > 0;) {
            long rest = step % gap;
            step = gap;
            gap = rest;
        }
    }
    if (low < 0) {
        return (FrameNumbering){0};
    }
    long usual = usual_start(drafting, animation);
    if (count < animation->frame_count) { // a frame 0 may have come before the first
        return (FrameNumbering){usual,
                                low < usual && (size_t)frame_number(drafting, animation, count) == count};
    }
    if ((size_t)(high - low) >= count) { // numbers such as 10, 30, 40
        assert(step > 0);
        return (FrameNumbering){low, (size_t)((high - low) / step) == count - 1 ? step : 0};
    }
    long starts[] = {usual, 1 - usual};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (starts[i] <= low && (size_t)(high - starts[i]) < count) {
            return (FrameNumbering){starts[i], 1};
        }
    }
    return (FrameNumbering){low, 1};
}

// The list was written for other frames than there are.
static void fit_list(Drafting *drafting, const AnimationRule *rule, const inlay_animation *animation,
                     double *durations) {
    size_t count = rule->duration_count;
    FrameNumbering series = timed_series(drafting, animation, count);
    for (size_t i = 0; i < animation->frame_count; i++) {
        long at = series.step ? (frame_number(drafting, animation, i) - series.first) / series.step : (long)i;
        if (at >= 0 && (size_t)at < count) {
            durations[i] = rule->durations[at];
        }
    }
    size_t last = animation->frame_count - 1;
    Buffer example = {drafting->arena->allocator};
    json_text(&example, "{", frame_name(drafting, animation, last)->text);
    json_number(&example, ": ", durations[last]);
    log_warning(drafting->log, place_of(drafting, &rule->name),
                "\"%s\" has %zu frame%s but %zu durations, so they are matched %s. Give them by name, as %s}",
                animation->name, animation->frame_count, plural(animation->frame_count), count,
                series.step ? "by the frames' numbers" : "from the start", buffer_string(&example));
    check_memory(drafting, !example.failed);
    buffer_free(&example);
}

// If the rule lists the frames, `entries` tells which item of its list gave each; otherwise it is NULL.
static void apply_list(Drafting *drafting, const AnimationRule *rule, const size_t *entries,
                       const inlay_animation *animation, double *durations) {
    size_t count = animation->frame_count;
    bool is_by_entry = entries && times_entries(rule, entries, count);
    if (rule->duration_count != 1 && rule->duration_count != count && !is_by_entry) {
        fit_list(drafting, rule, animation, durations);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        durations[i] = rule->durations[rule->duration_count == 1 ? 0 : is_by_entry ? entries[i] : i];
    }
}

// A frame that is missing keeps its duration for when it comes back; any other name is a mistake.
static bool could_be_frame(const Drafting *drafting, const AnimationRule *rule,
                           const inlay_animation *animation, const char *text) {
    size_t start = name_number_start(&(Name){text, strlen(text)});
    for (size_t i = 0; i < animation->frame_count && start != SIZE_MAX; i++) {
        const Name *name = frame_name(drafting, animation, i);
        if (name_number_start(name) == start && strncmp(name->text, text, start) == 0) {
            return true;
        }
    }
    for (size_t i = 0; rule->frames && i < rule->frame_count; i++) {
        if (text_equal(rule->frames[i].text, text)) {
            return true;
        }
    }
    return false;
}

/** A place in an animation. */
typedef struct FramePosition {
    size_t frame, position;
} FramePosition;

static int compare_positions(const void *first, const void *second) {
    const FramePosition *a = first;
    const FramePosition *b = second;
    return a->frame != b->frame ? (a->frame < b->frame ? -1 : 1) : a->position < b->position ? -1 : 1;
}

// Sets each place at which the frame is shown, and tells whether there is one.
static bool set_duration(const FramePosition *positions, size_t count, size_t frame, double milliseconds,
                         double *durations) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (positions[middle].frame < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    size_t i = low;
    for (; i < count && positions[i].frame == frame; i++) {
        durations[positions[i].position] = milliseconds;
    }
    return i > low;
}

// Whether any sprite is of the numbered series that the name is in.
static bool series_exists(Drafting *drafting, const char *text) {
    size_t start = name_number_start(&(Name){text, strlen(text)});
    if (start == SIZE_MAX) {
        return false;
    }
    const char *series = arena_printf(drafting->arena, "%.*s[0-9]*", (int)start, text);
    NameSearch search;
    return check_memory(drafting,
                        series && name_search_start(&search, drafting->sprites, series, drafting->arena)) &&
           name_search_finds_any(search);
}

static void apply_names(Drafting *drafting, const AnimationRule *rule, const inlay_animation *animation,
                        double *durations) {
    size_t count = animation->frame_count;
    FramePosition *positions = ARENA_ARRAY(drafting->arena, FramePosition, count);
    if (!check_memory(drafting, positions != NULL)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        positions[i] = (FramePosition){animation->frames[i], i};
    }
    qsort(positions, count, sizeof *positions, compare_positions);
    for (size_t i = 0; i < rule->duration_count; i++) {
        const Pattern *pattern = &rule->timed_frames[i];
        NameSearch search;
        if (!check_memory(drafting,
                          name_search_start(&search, drafting->sprites, pattern->text, drafting->arena))) {
            return;
        }
        bool is_sprite = false;
        bool is_frame = false;
        for (size_t frame = 0; name_search_next(&search, &frame); is_sprite = true) {
            is_frame |= set_duration(positions, count, frame, rule->durations[i], durations);
        }
        // An entry for many animations may name the frames of any.
        bool is_for_others = !text_equal(rule->name.text, animation->name) &&
                             (is_sprite || series_exists(drafting, pattern->text));
        if (!is_frame && !is_for_others && !could_be_frame(drafting, rule, animation, pattern->text)) {
            log_warning(drafting->log, place_of(drafting, pattern),
                        "\"%s\" is no frame of \"%s\", whose first is \"%s\"", pattern->text, animation->name,
                        frame_name(drafting, animation, 0)->text);
        }
    }
}

static void apply_rule(Drafting *drafting, const AnimationRule *rule, Draft *draft) {
    inlay_animation *animation = &draft->animation;
    draft->is_removed = rule->removes || (draft->is_removed && !rule->frames && !rule->from);
    if (rule->sets_loop) {
        animation->loop = rule->loop;
        animation->repeat = rule->repeat;
    }
    animation->direction = rule->sets_direction ? rule->direction : animation->direction;
    animation->fps = rule->fps > 0 ? rule->fps : animation->fps;
    double *durations = rule->durations ? copy_durations(drafting, animation) : NULL;
    if (!durations) {
        return;
    }
    animation->fps = 0;
    animation->durations = durations;
    if (rule->timed_frames) {
        apply_names(drafting, rule, animation, durations);
    } else {
        apply_list(drafting, rule, draft->listing == rule ? draft->entries : NULL, animation, durations);
    }
}

// The animations of files and of the project

static void draft_from_files(Drafting *drafting) {
    FileAnimations own = drafting->from_files;
    TextMap names = {drafting->arena->allocator};
    for (size_t i = 0; i < own.count && !drafting->status; i++) {
        inlay_animation animation = own.items[i].animation;
        size_t first = text_map_add(&names, animation.name, i);
        if (check_memory(drafting, first != TEXT_MAP_MISSING) && first != i) {
            log_warning(drafting->log, IN_FILE(own.items[i].whole->path),
                        "its animation \"%s\" replaces another of that name. Rename one", animation.name);
        }
        animation.origin = INLAY_FROM_FILE;
        animation.name_is_found = true;
        add_draft(drafting, (Draft){.animation = animation});
    }
    text_map_free(&names);
}

// Readies the drafts so far for the rules' names, or for the names that they rename.
static void index_drafts(Drafting *drafting, bool for_renaming) {
    const RuleLists *lists = &drafting->options->lists;
    name_index_free(&drafting->draft_index);
    for (size_t i = 0; i < lists->animation_count; i++) {
        const AnimationRule *rule = animation_rule_at(lists, i);
        name_index_expect(&drafting->draft_index, for_renaming ? rule->from : &rule->name,
                          !for_renaming || rule->from);
    }
    drafting->searched = NAME_LIST(drafting->drafts, drafting->count);
    check_memory(drafting, name_index_finish(&drafting->draft_index, &drafting->searched));
}

// A name is tried as it was typed, and then with its backslashes as slashes.
static bool search_drafts(Drafting *drafting, const char *name, const char *as_path, NameSearch *search) {
    NameList drafts = drafting->searched;
    drafts.items = drafting->drafts; // they move as they grow
    bool has_memory = name_search_start(search, drafts, name, drafting->arena);
    if (has_memory && !text_equal(name, as_path) && !name_search_finds_any(*search)) {
        has_memory = name_search_start(search, drafts, as_path, drafting->arena);
    }
    return check_memory(drafting, has_memory);
}

static void draft_renamed(Drafting *drafting, const AnimationRule *rule) {
    NameSearch search;
    size_t index = 0;
    if (search_drafts(drafting, rule->from->text, rule->from->text, &search) &&
        name_search_next(&search, &index)) {
        drafting->used[rule->name.number] = true;
        drafting->drafts[index].is_renamed = true;
        inlay_animation animation = drafting->drafts[index].animation;
        animation.name = rule->name.text;
        animation.name_is_found = false;
        add_draft(drafting, (Draft){.animation = animation});
    }
}

/** The frames that a rule lists, as far as they are in the atlas. */
typedef struct Listing {
    Buffer frames, entries; /**< A size_t for each frame, as in Draft. */
    size_t count;
    const Pattern *missing; /**< The first item that matches nothing, unless it was excluded. */
    size_t missing_count;
    size_t skipped_count; /**< With those that were excluded. */
} Listing;

// An exclusion may name a sprite's very file or part, as the editor writes it.
static bool list_excluded(Drafting *drafting) {
    TextList exclusions = drafting->options->settings.exclude;
    bool done = text_map_reserve(&drafting->excluded, 2 * exclusions.count);
    for (size_t i = 0; done && i < exclusions.count; i++) {
        const char *mark = strrchr(exclusions.items[i], '#');
        const char *last = path_name(mark ? mark + 1 : exclusions.items[i]);
        const char *stem = path_stem(drafting->arena, last);
        text_map_add(&drafting->excluded, last, 0);
        done = stem && text_map_add(&drafting->excluded, stem, 0) == 0;
    }
    return done;
}

static void list_frames(Drafting *drafting, const AnimationRule *rule, Listing *listing) {
    for (size_t i = 0; i < rule->frame_count; i++) {
        NameSearch search;
        size_t count_before = listing->count;
        if (!check_memory(drafting, name_search_start(&search, drafting->sprites, rule->frames[i].text,
                                                      drafting->arena))) {
            return;
        }
        for (size_t frame = 0; name_search_next(&search, &frame); listing->count++) {
            if (listing->count >= LIMIT_SPRITES) {
                drafting->status =
                    log_error(drafting->log, INLAY_BAD_INPUT, place_of(drafting, &rule->name),
                              "this animation is past the limit of %d frames; list fewer", LIMIT_SPRITES);
                return;
            }
            buffer_append(&listing->frames, &frame, sizeof frame);
            buffer_append(&listing->entries, &i, sizeof i);
        }
        listing->skipped_count += listing->count == count_before;
        if (listing->count == count_before &&
            text_map_find(&drafting->excluded, path_name(rule->frames[i].text)) == TEXT_MAP_MISSING &&
            listing->missing_count++ == 0) {
            listing->missing = &rule->frames[i];
        }
    }
}

// An animation with none of its frames here may be meant for another atlas. If it cannot be, the found one
// that it replaces stays away.
static void draft_listed(Drafting *drafting, const AnimationRule *rule) {
    Listing listing = {{drafting->arena->allocator}, {drafting->arena->allocator}};
    list_frames(drafting, rule, &listing);
    const size_t *frames = (const void *)buffer_move_to(&listing.frames, drafting->arena).data;
    const size_t *entries = (const void *)buffer_move_to(&listing.entries, drafting->arena).data;
    if (check_memory(drafting, frames && entries) && listing.count > 0) {
        if (listing.missing && ++drafting->missing_count <= MOST_WARNINGS) {
            log_warning(drafting->log, place_of(drafting, listing.missing),
                        "\"%s\" plays without \"%s\"%s, which no sprite matches; the nearest name is \"%s\"",
                        rule->name.text, listing.missing->text,
                        listing.missing_count > 1 ? " and others" : "",
                        name_nearest(drafting->sprites, listing.missing->text));
        }
        drafting->used[rule->name.number] = true;
        inlay_animation animation = {rule->name.text, frames, listing.count, .loop = true,
                                     .origin = INLAY_FROM_PROJECT};
        animation.missing_count = listing.skipped_count;
        add_draft(drafting, (Draft){.animation = animation, .listing = rule, .entries = entries});
    } else if (rule->name.atlas_count == 1) {
        for (size_t i = 0; i < drafting->count; i++) {
            drafting->drafts[i].is_removed |= text_equal(drafting->drafts[i].name.text, rule->name.text);
        }
        drafting->used[rule->name.number] = false;
    }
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

static void apply_to_matches(Drafting *drafting, const AnimationRule *rule) {
    NameSearch search;
    if (!drafting->drafts || ((rule->frames || rule->from) && !drafting->used[rule->name.number]) ||
        !search_drafts(drafting, rule->name.text, rule->name_as_path, &search)) {
        return;
    }
    for (size_t i = 0; !drafting->status && name_search_next(&search, &i);) {
        drafting->used[rule->name.number] = true;
        apply_rule(drafting, rule, &drafting->drafts[i]);
    }
}

static void index_sprites(Drafting *drafting) {
    const RuleLists *lists = &drafting->options->lists;
    for (size_t i = 0; i < lists->animation_count; i++) {
        const AnimationRule *rule = animation_rule_at(lists, i);
        name_index_expect(&drafting->sprite_index, rule->frames, rule->frame_count);
        name_index_expect(&drafting->sprite_index, rule->timed_frames,
                          rule->timed_frames ? rule->duration_count : 0);
    }
    check_memory(drafting,
                 name_index_finish(&drafting->sprite_index, &drafting->sprites) && list_excluded(drafting));
}

static void draft_from_project(Drafting *drafting) {
    const RuleLists *lists = &drafting->options->lists;
    size_t found_count = drafting->count;
    index_sprites(drafting);
    index_drafts(drafting, true);
    for (size_t i = 0; i < lists->animation_count && !drafting->status; i++) {
        const AnimationRule *rule = animation_rule_at(lists, i);
        if (rule->from && found_count > 0) {
            draft_renamed(drafting, rule);
        }
        if (rule->frames) {
            draft_listed(drafting, rule);
        }
    }
    if (drafting->count > found_count) {
        sort_drafts(drafting);
    }
    if (drafting->missing_count > MOST_WARNINGS) {
        log_warning(drafting->log, IN_FILE(drafting->options->project->document.path),
                    "%zu more animations list frames that no sprite matches",
                    drafting->missing_count - MOST_WARNINGS);
    }
    index_drafts(drafting, false);
    for (size_t i = 0; i < lists->animation_count && !drafting->status; i++) {
        apply_to_matches(drafting, animation_rule_at(lists, i));
    }
}

static void store_animations(Drafting *drafting, Atlas *atlas) {
    atlas->animations = ARENA_ARRAY(drafting->arena, inlay_animation, drafting->count);
    for (size_t i = 0; check_memory(drafting, atlas->animations != NULL) && i < drafting->count; i++) {
        inlay_animation animation = drafting->drafts[i].animation;
        if (!drafting->drafts[i].is_removed) {
            animation.durations =
                animation.fps > 0 ? copy_durations(drafting, &animation) : animation.durations;
            atlas->animations[atlas->animation_count++] = animation;
        }
    }
}

inlay_status resolve_animations(const inlay_options *options, NameList sprites, FileAnimations from_files,
                                Arena *arena, Atlas *atlas, bool *used, inlay_log *log) {
    Drafting drafting = {options, sprites, from_files, arena, .log = log, .excluded = {arena->allocator}};
    drafting.sprite_index = drafting.draft_index = name_index_start(arena->allocator);
    drafting.used = used;
    draft_numbered(&drafting, atlas->base_name);
    draft_from_files(&drafting);
    sort_drafts(&drafting);
    if (options->lists.animation_count > 0) {
        draft_from_project(&drafting);
    }
    store_animations(&drafting, atlas);
    memory_free(arena->allocator, drafting.drafts);
    name_index_free(&drafting.sprite_index);
    name_index_free(&drafting.draft_index);
    text_map_free(&drafting.excluded);
    return drafting.status;
}

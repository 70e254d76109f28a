#include "project/animations.h"

#include "base/containers.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "project/naming.h"

#include <assert.h>
#include <stdlib.h>

// Finding animations in numbered names

enum { MOST_NUMBER_DIGITS = 9 };

/** The names that share all that comes before their number. */
typedef struct NumberedSeries {
    const char *prefix;
    size_t count;
    size_t *frames;
    size_t filled;
} NumberedSeries;

typedef struct Search {
    NameList names;
    Arena *arena;
    TextMap prefixes;
    NumberedSeries *series;
    size_t series_count;
    size_t *series_of; /**< For each name, its series plus one. */
} Search;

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

static bool sort_into_series(Search *search) {
    for (size_t i = 0; i < search->names.count; i++) {
        const Name *name = name_list_at(search->names, i);
        size_t length = name_number_start(name);
        if (length == SIZE_MAX) {
            continue;
        }
        const char *prefix = arena_substring(search->arena, name->text, length);
        size_t index =
            prefix ? text_map_add(&search->prefixes, prefix, search->series_count) : TEXT_MAP_MISSING;
        if (index == TEXT_MAP_MISSING) {
            return false;
        }
        search->series_count += index == search->series_count;
        search->series[index].prefix = prefix;
        search->series[index].count++;
        search->series_of[i] = index + 1;
    }
    return true;
}

// The prefix less its separators. If run_1 and run-1 both exist, the later series keeps its separator.
static const char *name_series(Search *search, size_t index, const char *fallback) {
    const char *prefix = search->series[index].prefix;
    size_t length = strlen(prefix);
    while (length > 0 && strchr("_-./( #", prefix[length - 1])) {
        length--;
    }
    const char *name = length ? arena_substring(search->arena, prefix, length) : fallback;
    size_t owner = name ? text_map_add(&search->prefixes, name, index) : TEXT_MAP_MISSING;
    if (owner == TEXT_MAP_MISSING) {
        return NULL;
    }
    NumberedSeries *other = &search->series[owner];
    if (owner != index && other->count >= 2) {
        return *prefix ? prefix : "_";
    }
    other->count = max_size(other->count, 2); // a lone run1 gives up the name, once
    return name;
}

static bool gather(Search *search, const char *fallback, inlay_animation *found, size_t *count) {
    for (size_t i = 0; i < search->series_count; i++) {
        NumberedSeries *series = &search->series[i];
        if (series->count >= 2 && !(series->frames = ARENA_ARRAY(search->arena, size_t, series->count))) {
            return false;
        }
    }
    for (size_t i = 0; i < search->names.count; i++) {
        NumberedSeries *series = search->series_of[i] ? &search->series[search->series_of[i] - 1] : NULL;
        if (series && series->frames) {
            series->frames[series->filled++] = i;
        }
    }
    for (size_t i = 0; i < search->series_count; i++) {
        const NumberedSeries *series = &search->series[i];
        if (series->frames) {
            found[*count] =
                (inlay_animation){name_series(search, i, fallback), series->frames, series->filled};
            if (!found[(*count)++].name) {
                return false;
            }
        }
    }
    return true;
}

// Writes an animation for each set of two or more names that differ only in a final number (run_1, run-01,
// run1, run/1, "run (1)"), in no set order. `found` needs room for half the names. Names that are only
// numbers give one called `fallback`. False if memory runs out.
static bool find_numbered(NameList names, const char *fallback, Arena *arena, inlay_animation *found,
                          size_t *count) {
    Search search = {names,
                     arena,
                     {arena->allocator},
                     ARENA_ARRAY(arena, NumberedSeries, names.count),
                     .series_of = ARENA_ARRAY(arena, size_t, names.count)};
    bool done = search.series && search.series_of && sort_into_series(&search) &&
                gather(&search, fallback, found, count);
    text_map_free(&search.prefixes);
    return done;
}

// Giving an animation's frames the durations of an entry in "animations", whichever frames have come or gone.

typedef struct Timing {
    const SharedProject *project;
    NameList sprites;
    size_t starts[2]; /**< How many of this atlas's numbered series start at 0, and at 1. */
    Arena *arena;
    inlay_log *log;
} Timing;

static Place place_of(const Timing *timing, const Pattern *pattern) {
    return json_place(&timing->project->document, pattern->at);
}

static const Name *frame_name(const Timing *timing, const inlay_animation *animation, size_t position) {
    return name_list_at(timing->sprites, animation->frames[position]);
}

// What each frame lasts so far, in a list that can be changed. NULL if memory runs out.
static double *copy_durations(const Timing *timing, const inlay_animation *animation) {
    double *durations = ARENA_ARRAY(timing->arena, double, animation->frame_count);
    for (size_t i = 0; durations && i < animation->frame_count; i++) {
        durations[i] = animation->fps > 0     ? 1000 / animation->fps
                       : animation->durations ? animation->durations[i]
                                              : USUAL_STEP_MS;
    }
    return durations;
}

// Whether each item of the rule's "frames" has a duration, and stands for one frame at most.
static bool times_entries(const AnimationRule *rule, const size_t *entries, size_t count) {
    bool does = entries && rule->duration_count == rule->frame_count;
    for (size_t i = 1; does && i < count && count == rule->duration_count; i++) {
        does = entries[i] != entries[i - 1];
    }
    return does;
}

static long frame_number(const Timing *timing, const inlay_animation *animation, size_t position) {
    return name_number(frame_name(timing, animation, position));
}

// What the atlas's other series mostly start at, 0 or 1. If they do not tell, what this one starts at.
static long usual_start(const Timing *timing, const inlay_animation *animation) {
    long own = frame_number(timing, animation, 0);
    size_t from_zero = timing->starts[0] - (own == 0 && timing->starts[0] > 0);
    size_t from_one = timing->starts[1] - (own == 1 && timing->starts[1] > 0);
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

static FrameNumbering timed_series(const Timing *timing, const inlay_animation *animation, size_t count) {
    long low = frame_number(timing, animation, 0);
    long high = low;
    long step = 0; // the greatest that divides every gap
    for (size_t i = 1; i < animation->frame_count; i++) {
        long gap = frame_number(timing, animation, i) - high;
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
    long usual = usual_start(timing, animation);
    if (count < animation->frame_count) { // a frame 0 may have come before the first
        return (FrameNumbering){usual,
                                low < usual && (size_t)frame_number(timing, animation, count) == count};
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
static void fit_list(const Timing *timing, const AnimationRule *rule, const inlay_animation *animation,
                     double *durations) {
    size_t count = rule->duration_count;
    FrameNumbering series = timed_series(timing, animation, count);
    for (size_t i = 0; i < animation->frame_count; i++) {
        long at = series.step ? (frame_number(timing, animation, i) - series.first) / series.step : (long)i;
        if (at >= 0 && (size_t)at < count) {
            durations[i] = rule->durations[at];
        }
    }
    size_t last = animation->frame_count - 1;
    Buffer example = {timing->arena->allocator};
    json_text(&example, "{", frame_name(timing, animation, last)->text);
    json_number(&example, ": ", durations[last]);
    log_warning(timing->log, place_of(timing, &rule->name),
                "\"%s\" has %zu frame%s but %zu durations, so they are matched %s. Give them by name, as %s}",
                animation->name, animation->frame_count, plural(animation->frame_count), count,
                series.step ? "by the frames' numbers" : "from the start", buffer_string(&example));
    buffer_free(&example);
}

static void apply_list(const Timing *timing, const AnimationRule *rule, const size_t *entries,
                       const inlay_animation *animation, double *durations) {
    size_t count = animation->frame_count;
    bool is_by_entry = times_entries(rule, entries, count);
    if (rule->duration_count != 1 && rule->duration_count != count && !is_by_entry) {
        fit_list(timing, rule, animation, durations);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        durations[i] = rule->durations[rule->duration_count == 1 ? 0 : is_by_entry ? entries[i] : i];
    }
}

// A frame that is missing keeps its duration for when it comes back; any other name is a mistake.
static bool could_be_frame(const Timing *timing, const AnimationRule *rule, const inlay_animation *animation,
                           const char *text) {
    size_t start = name_number_start(&(Name){text, strlen(text)});
    for (size_t i = 0; i < animation->frame_count && start != SIZE_MAX; i++) {
        const Name *name = frame_name(timing, animation, i);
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
static bool series_exists(const Timing *timing, const char *text) {
    size_t start = name_number_start(&(Name){text, strlen(text)});
    const char *series =
        start == SIZE_MAX ? NULL : arena_printf(timing->arena, "%.*s[0-9]*", (int)start, text);
    NameSearch search;
    return series && name_search_start(&search, timing->sprites, series, timing->arena) &&
           name_search_finds_any(search);
}

static inlay_status apply_names(const Timing *timing, const AnimationRule *rule,
                                const inlay_animation *animation, double *durations) {
    size_t count = animation->frame_count;
    FramePosition *positions = ARENA_ARRAY(timing->arena, FramePosition, count);
    if (!positions) {
        return log_no_memory(timing->log);
    }
    for (size_t i = 0; i < count; i++) {
        positions[i] = (FramePosition){animation->frames[i], i};
    }
    qsort(positions, count, sizeof *positions, compare_positions);
    for (size_t i = 0; i < rule->duration_count; i++) {
        const Pattern *pattern = &rule->timed_frames[i];
        NameSearch search;
        if (!name_search_start(&search, timing->sprites, pattern->text, timing->arena)) {
            return log_no_memory(timing->log);
        }
        bool is_sprite = false;
        bool is_frame = false;
        for (size_t frame = 0; name_search_next(&search, &frame); is_sprite = true) {
            is_frame |= set_duration(positions, count, frame, rule->durations[i], durations);
        }
        // An entry for many animations may name the frames of any.
        bool is_for_others = !text_equal(rule->name.text, animation->name) &&
                             (is_sprite || series_exists(timing, pattern->text));
        if (!is_frame && !is_for_others && !could_be_frame(timing, rule, animation, pattern->text)) {
            log_warning(timing->log, place_of(timing, pattern),
                        "\"%s\" is no frame of \"%s\", whose first is \"%s\"", pattern->text, animation->name,
                        frame_name(timing, animation, 0)->text);
        }
    }
    return INLAY_OK;
}

// Applies the rule's `fps` and `durations`. If the rule lists the frames, `entries` tells which item of its
// list gave each; otherwise it is NULL. /
static inlay_status time_frames(const Timing *timing, const AnimationRule *rule, const size_t *entries,
                                inlay_animation *animation) {
    animation->fps = rule->fps > 0 ? rule->fps : animation->fps;
    if (!rule->durations) {
        return INLAY_OK;
    }
    double *durations = copy_durations(timing, animation);
    if (!durations) {
        return log_no_memory(timing->log);
    }
    animation->fps = 0;
    animation->durations = durations;
    if (rule->timed_frames) {
        return apply_names(timing, rule, animation, durations);
    }
    apply_list(timing, rule, entries, animation, durations);
    return INLAY_OK;
}

// Drafting animations from names, files and the project, in that order; a later one replaces one of the same
// name.

enum { MOST_WARNINGS = 20 };

typedef struct Draft {
    Name name;
    inlay_animation animation;
    size_t rank;                  /**< Of two with one name, the higher stays. */
    const AnimationRule *listing; /**< The rule that lists its frames, if any. */
    const size_t *entries;        /**< For each frame, the item of that list which gave it. */
    bool is_removed;
    bool is_renamed; /**< Another draft has it under its new name. */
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
    TextMap excluded;     /**< The last parts of the exclusions, with and without their extensions. */
    size_t missing_count; /**< Of animations that play without a frame that they list. */
} Drafting;

static inlay_status add_draft(Drafting *drafting, inlay_animation animation) {
    Name name;
    if (!name_make(drafting->arena, animation.name, strlen(animation.name), &name) || !animation.frames ||
        !array_make_room(drafting->arena->allocator, &drafting->drafts, &drafting->capacity, drafting->count,
                         sizeof(Draft))) {
        return log_no_memory(drafting->log);
    }
    animation.fps =
        animation.fps > 0 || animation.durations ? animation.fps : drafting->options->settings.fps;
    animation.repeat = animation_has_count(&animation) ? animation.repeat : 0;
    drafting->drafts[drafting->count++] = (Draft){name, animation, drafting->next_rank++};
    return INLAY_OK;
}

static bool is_listed_by_file(const Drafting *drafting, const inlay_animation *animation) {
    const bool *is_settled = drafting->from_files.is_settled;
    for (size_t i = 0; is_settled && i < animation->frame_count; i++) {
        if (is_settled[animation->frames[i]]) {
            return true;
        }
    }
    return false;
}

static inlay_status draft_from_files(Drafting *drafting) {
    FileAnimations own = drafting->from_files;
    TextMap names = {drafting->arena->allocator};
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < own.count && status == INLAY_OK; i++) {
        inlay_animation animation = own.items[i].animation;
        size_t index = text_map_add(&names, animation.name, drafting->count);
        if (index != drafting->count && index != TEXT_MAP_MISSING) {
            log_warning(drafting->log, IN_FILE(own.items[i].whole->path),
                        "its animation \"%s\" replaces another of that name. Rename one", animation.name);
        }
        animation.origin = INLAY_FROM_FILE;
        animation.name_is_found = true;
        status = add_draft(drafting, animation);
    }
    text_map_free(&names);
    return status;
}

static inlay_status draft_numbered(Drafting *drafting, const char *fallback) {
    inlay_animation *found =
        memory_alloc(drafting->arena->allocator, (drafting->sprites.count / 2 + 1) * sizeof *found);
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
        status = is_listed_by_file(drafting, &found[i]) ? INLAY_OK : add_draft(drafting, found[i]);
    }
    memory_free(drafting->arena->allocator, found);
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
    if (has_memory && !text_equal(name, as_path) && !name_search_finds_any(*search)) {
        has_memory = name_search_start(search, drafts, as_path, drafting->arena);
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
        const char *stem = arena_substring(drafting->arena, last, (size_t)(path_extension(last) - last));
        text_map_add(&drafting->excluded, last, 0);
        done = stem && text_map_add(&drafting->excluded, stem, 0) == 0;
    }
    return done;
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
                return log_error(drafting->log, INLAY_BAD_INPUT, place_of(&drafting->timing, &rule->name),
                                 "this animation is past the limit of %d frames; list fewer", LIMIT_SPRITES);
            }
            if (!array_make_room(drafting->arena->allocator, &listing->frames, &listing->frame_capacity,
                                 listing->count, sizeof frame) ||
                !array_make_room(drafting->arena->allocator, &listing->entries, &listing->entry_capacity,
                                 listing->count, sizeof i)) {
                return log_no_memory(drafting->log);
            }
            listing->frames[listing->count] = frame;
            listing->entries[listing->count] = i;
        }
        listing->skipped_count += listing->count == count_before;
        if (listing->count == count_before &&
            text_map_find(&drafting->excluded, path_name(rule->frames[i].text)) == TEXT_MAP_MISSING &&
            listing->missing_count++ == 0) {
            listing->missing = &rule->frames[i];
        }
    }
    return INLAY_OK;
}

static inlay_status keep_listing(Drafting *drafting, const AnimationRule *rule, const Listing *listing) {
    if (listing->missing && ++drafting->missing_count <= MOST_WARNINGS) {
        log_warning(drafting->log, place_of(&drafting->timing, listing->missing),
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

// An animation with none of its frames here may be meant for another atlas. If it cannot be, the found one
// that it replaces stays away.
static inlay_status draft_listed(Drafting *drafting, const AnimationRule *rule) {
    Listing listing = {0};
    inlay_status status = list_frames(drafting, rule, &listing);
    status = status || listing.count == 0 ? status : keep_listing(drafting, rule, &listing);
    if (rule->frames && listing.count == 0 && rule->name.atlas_count == 1) {
        for (size_t i = 0; i < drafting->count; i++) {
            drafting->drafts[i].is_removed |= text_equal(drafting->drafts[i].name.text, rule->name.text);
        }
        drafting->used[rule->name.number] = false;
    }
    memory_free(drafting->arena->allocator, listing.frames);
    memory_free(drafting->arena->allocator, listing.entries);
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

static inlay_status store_animations(const Drafting *drafting, Atlas *atlas) {
    if (!(atlas->animations = ARENA_ARRAY(drafting->arena, inlay_animation, drafting->count))) {
        return log_no_memory(drafting->log);
    }
    for (size_t i = 0; i < drafting->count; i++) {
        inlay_animation animation = drafting->drafts[i].animation;
        if (drafting->drafts[i].is_removed) {
            continue;
        }
        if (animation.fps > 0 && !(animation.durations = copy_durations(&drafting->timing, &animation))) {
            return log_no_memory(drafting->log);
        }
        atlas->animations[atlas->animation_count++] = animation;
    }
    return INLAY_OK;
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
                (lists->animation_count == 0 || list_excluded(drafting));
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
        log_warning(drafting->log, IN_FILE(drafting->options->project->document.path),
                    "%zu more animations list frames that no sprite matches",
                    drafting->missing_count - MOST_WARNINGS);
    }
    status = status ? status : index_drafts(drafting, false);
    for (size_t i = 0; i < lists->animation_count && status == INLAY_OK; i++) {
        status = apply_to_matches(drafting, animation_rule_at(lists, i));
    }
    return status;
}

inlay_status resolve_animations(const inlay_options *options, NameList sprites, FileAnimations from_files,
                                Arena *arena, Atlas *atlas, bool *used, inlay_log *log) {
    Drafting drafting = {.options = options, .sprites = sprites, .arena = arena, .log = log};
    drafting.sprite_index = drafting.draft_index = name_index_start(arena->allocator);
    drafting.excluded.allocator = arena->allocator;
    drafting.used = used;
    drafting.from_files = from_files;
    drafting.timing = (Timing){options->project, sprites, .arena = arena, .log = log};
    inlay_status status = draft_numbered(&drafting, atlas->base_name);
    status = status ? status : draft_from_files(&drafting);
    sort_drafts(&drafting);
    status = status ? status : draft_from_project(&drafting);
    status = status ? status : store_animations(&drafting, atlas);
    memory_free(arena->allocator, drafting.drafts);
    name_index_free(&drafting.sprite_index);
    name_index_free(&drafting.draft_index);
    text_map_free(&drafting.excluded);
    return status;
}

#include "project/durations.h"

#include "base/json_write.h"
#include "base/text.h"
#include "project/numbered.h"

#include <stdlib.h>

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

inlay_status durations_from_rate(const Timing *timing, inlay_animation *animation) {
    if (animation->fps > 0 && !(animation->durations = copy_durations(timing, animation))) {
        return log_no_memory(timing->log);
    }
    return INLAY_OK;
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
typedef struct Series {
    long first;
    long step; /**< 0 if the numbers do not tell. */
} Series;

static Series timed_series(const Timing *timing, const inlay_animation *animation, size_t count) {
    long low = frame_number(timing, animation, 0);
    long high = low;
    long step = 0; // the greatest that divides every gap
    for (size_t i = 1; i < animation->frame_count; i++) {
        long gap = frame_number(timing, animation, i) - high;
        if (gap <= 0) {
            return (Series){0};
        }
        for (high += gap; gap > 0;) {
            long rest = step % gap;
            step = gap;
            gap = rest;
        }
    }
    if (low < 0) {
        return (Series){0};
    }
    long usual = usual_start(timing, animation);
    if (count < animation->frame_count) { // a frame 0 may have come before the first
        return (Series){usual, low < usual && (size_t)frame_number(timing, animation, count) == count};
    }
    if ((size_t)(high - low) >= count) { // numbers such as 10, 30, 40
        return (Series){low, (size_t)((high - low) / step) == count - 1 ? step : 0};
    }
    long starts[] = {usual, 1 - usual};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (starts[i] <= low && (size_t)(high - starts[i]) < count) {
            return (Series){starts[i], 1};
        }
    }
    return (Series){low, 1};
}

// The list was written for other frames than there are.
static void fit_list(const Timing *timing, const AnimationRule *rule, const inlay_animation *animation,
                     double *durations) {
    size_t count = rule->duration_count;
    Series series = timed_series(timing, animation, count);
    for (size_t i = 0; i < animation->frame_count; i++) {
        long at = series.step ? (frame_number(timing, animation, i) - series.first) / series.step : (long)i;
        if (at >= 0 && (size_t)at < count) {
            durations[i] = rule->durations[at];
        }
    }
    size_t last = animation->frame_count - 1;
    Buffer example = {0};
    json_text(&example, "{", frame_name(timing, animation, last)->text);
    json_number(&example, ": ", durations[last]);
    log_warning(timing->log, json_place(&timing->book->document, rule->name.at),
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

// A frame that is away keeps its duration for when it comes back; any other name is a slip.
static bool could_be_frame(const Timing *timing, const AnimationRule *rule, const inlay_animation *animation,
                           const char *text) {
    size_t start = name_number_start(&(Name){text, strlen(text)});
    for (size_t i = 0; i < animation->frame_count && start != SIZE_MAX; i++) {
        const Name *name = frame_name(timing, animation, i);
        if (name_number_start(name) == start && strncmp(name->text, text, start) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < rule->frame_count; i++) {
        if (text_equal(rule->frames[i].text, text)) {
            return true;
        }
    }
    return false;
}

/** A place in an animation. */
typedef struct Showing {
    size_t frame, position;
} Showing;

static int compare_showings(const void *first, const void *second) {
    const Showing *a = first;
    const Showing *b = second;
    return a->frame != b->frame ? (a->frame < b->frame ? -1 : 1) : a->position < b->position ? -1 : 1;
}

// Sets each place at which the frame is shown, and tells whether there is one.
static bool set_duration(const Showing *showings, size_t count, size_t frame, double milliseconds,
                         double *durations) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (showings[middle].frame < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    size_t i = low;
    for (; i < count && showings[i].frame == frame; i++) {
        durations[showings[i].position] = milliseconds;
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
           name_search_next(&search, &(size_t){0});
}

static inlay_status apply_names(const Timing *timing, const AnimationRule *rule,
                                const inlay_animation *animation, double *durations) {
    size_t count = animation->frame_count;
    Showing *showings = ARENA_ARRAY(timing->arena, Showing, count);
    if (!showings) {
        return log_no_memory(timing->log);
    }
    for (size_t i = 0; i < count; i++) {
        showings[i] = (Showing){animation->frames[i], i};
    }
    qsort(showings, count, sizeof *showings, compare_showings);
    for (size_t i = 0; i < rule->duration_count; i++) {
        const Pattern *pattern = &rule->timed_frames[i];
        NameSearch search;
        if (!name_search_start(&search, timing->sprites, pattern->text, timing->arena)) {
            return log_no_memory(timing->log);
        }
        bool is_sprite = false;
        bool is_frame = false;
        for (size_t frame = 0; name_search_next(&search, &frame); is_sprite = true) {
            is_frame |= set_duration(showings, count, frame, rule->durations[i], durations);
        }
        // An entry for many animations may name the frames of any.
        bool is_for_others = !text_equal(rule->name.text, animation->name) &&
                             (is_sprite || series_exists(timing, pattern->text));
        if (!is_frame && !is_for_others && !could_be_frame(timing, rule, animation, pattern->text)) {
            log_warning(timing->log, json_place(&timing->book->document, pattern->at),
                        "\"%s\" is no frame of \"%s\", whose first is \"%s\"", pattern->text, animation->name,
                        frame_name(timing, animation, 0)->text);
        }
    }
    return INLAY_OK;
}

inlay_status time_frames(const Timing *timing, const AnimationRule *rule, const size_t *entries,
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

// What a project file says about particular sprites and animations.
#ifndef INLAY_MODEL_RULES_H
#define INLAY_MODEL_RULES_H

#include "base/bits.h"
#include "base/log.h"
#include "geometry/outlines.h"
#include "model/settings.h"

/** A point, a box or a member of the user's data, under its name. */
typedef struct Entry {
    const char *name; /**< NULL for data that is not an object. */
    bool removed;
    double numbers[4];
    const char *json;
} Entry;

/** Applied over an earlier list, an entry replaces the one of its name. */
typedef struct EntryList {
    const Entry *items;
    size_t count;
    bool is_set;
    bool replaces; /**< The earlier list is dropped first. */
} EntryList;

/** All that can be said about one sprite. */
typedef struct Traits {
    SpriteSettings settings;
    const inlay_insets *slice, *content;
    const Outlines *outlines; /**< Those that are drawn; NULL leaves them to tracing. */
    const char *group;
    EntryList points, boxes, data;
} Traits;

/** A name or a wildcard pattern in a project file. */
typedef struct Pattern {
    const char *text;
    const char *at;     /**< In the file's text. */
    size_t number;      /**< Counts through the whole file. */
    size_t atlas_count; /**< How many atlases it applies to. */
} Pattern;

typedef struct Rule {
    const Pattern *patterns;
    size_t pattern_count;
    Traits traits;
    Bits options_set;   /**< Rows of the options table. */
    Bits options_added; /**< Those of them whose lists add to what the sprite has. */
    const char *at;     /**< In the file's text. */
    bool sets_slice, sets_content, sets_outlines, sets_group, sets_regions;
} Rule;

/** Makes an animation if it has `frames` or `from`; otherwise it is about those that its name matches. */
typedef struct AnimationRule {
    Pattern name;
    const char *name_as_path; /**< With slashes for backslashes, to try if the name matches nothing. */
    const Pattern *from;      /**< The found animation that takes this name. */
    const Pattern *frames;
    size_t frame_count;
    const double *durations;
    const Pattern *timed_frames; /**< What each duration is for; NULL if they go by position. */
    size_t duration_count;
    double fps;
    inlay_direction direction;
    int repeat;
    bool loop;
    bool sets_direction, sets_loop, sets_repeat;
    bool removes;
} AnimationRule;

#endif

// Sprites before they are read: where each comes from, its name, and what the rules say about it.
#ifndef INLAY_MODEL_SOURCE_H
#define INLAY_MODEL_SOURCE_H

#include "model/option_use.h"
#include "model/parts.h"
#include "model/rules.h"

typedef struct Name {
    const char *text;
    size_t stem_length; /**< Less the extension, if that was kept. */
    const char *key;    /**< Of the stem, for natural order. */
} Name;

typedef enum SourceOrigin {
    SOURCE_FOUND, /**< In a folder. */
    SOURCE_NAMED, /**< As an input of its own. */
    SOURCE_ADDED  /**< By the library's caller, under a name that is used as it is. */
} SourceOrigin;

typedef struct Source {
    Name name;
    const char *path; /**< NULL for an image in memory. */
    Image image;
    SourceOrigin origin;
    int vector_scale; /**< What vector art is drawn at, as in model/scale.h; 0 for its own size. */
    bool is_nine_patch;
    bool has_borrowed_islands; /**< A companion whose regions are the islands of its colour. */
    Plane plane;               /**< Of a companion. */
    bool parts_stand_alone;    /**< Its parts have whole names, as an atlas's do, so its own is not used. */
    const Traits *traits;
    const char *given;          /**< Its name before the options changed it. */
    const Parts *parts;         /**< Once the file is read, unless it is one plain picture. */
    const Inventory *inventory; /**< Likewise, if its layers were read. */
    /** Each part gets a source of its own, which has these two. */
    const struct Source *whole;
    const Part *part;
    const char *part_name; /**< What follows the # in a pattern that excludes it. */
    size_t input_length;   /**< Of the start of `path` that comes before the name below its input. */
} Source;

typedef struct Sources {
    Source *items;
    size_t count, capacity; /**< The items are from malloc. */
} Sources;

/** An animation that a file holds. Its frames are indices of sprites. */
typedef struct FileAnimation {
    inlay_animation animation;
    const Source *whole;
} FileAnimation;

typedef struct FileAnimations {
    FileAnimation *items;
    size_t count;
    /** For each sprite, whether no animation is to be found from its name; NULL is for none. */
    const bool *is_settled;
} FileAnimations;

#endif

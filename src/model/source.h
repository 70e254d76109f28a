// Sprites before they are read: what the rules say about each, the parts of a file, and their sources.
#ifndef INLAY_MODEL_SOURCE_H
#define INLAY_MODEL_SOURCE_H

#include "base/file.h"
#include "base/log.h"
#include "geometry/outlines.h"
#include "image/trim.h"
#include "model/settings.h"
#include "model/texture.h"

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

/** The options of one sprite: the project's, with each matching rule applied over them. */
typedef struct SpriteOptions {
    SpriteSettings settings;
    const inlay_insets *slice, *content;
    const Outlines *outlines; /**< Those that are drawn; NULL leaves them to tracing. */
    const char *group;
    EntryList points, boxes, data;
} SpriteOptions;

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
    SpriteOptions options;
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

/** What a pattern is matched against. The first three are within a working file. */
typedef enum NameKind {
    NAMES_OF_LAYERS, /**< With their groups. */
    NAMES_OF_TAGS,
    NAMES_OF_SLICES,
    NAMES_OF_FILES, /**< Below their input, and as FILE#PART. */
    NAMES_OF_SPRITES,
    NAME_KIND_COUNT
} NameKind;

/** The names in a working file, whether or not they were chosen. */
typedef struct Inventory {
    TextList names[NAMES_OF_SLICES + 1];
} Inventory;

/** A value is unseen where it applies to no sprite. */
typedef enum ValueUse { VALUE_UNSEEN, VALUE_IDLE, VALUE_USED } ValueUse;

/** Which values of the options had an effect, so that the others can be warned of. */
typedef struct OptionUse {
    Bytes values;                    /**< A ValueUse for each value that list_values gives. */
    TextList names[NAME_KIND_COUNT]; /**< To suggest; only of the kinds that an unused pattern is for. */
} OptionUse;

/** A picture within a file. It becomes a sprite. */
typedef struct Part {
    const char *name;     /**< UTF-8. It follows the file's name, as "_3" or "", unless that stands alone. */
    TrimmedImage trimmed; /**< With nothing visible cut away; rules trim it further, or restore it. */
    inlay_logic logic;    /**< Options and rules override it. */
    inlay_rect area;      /**< Where it lies, if it was cut from a sheet. */
} Part;

/** A further file that the parts were read from. */
typedef struct PartFile {
    const char *path;
    FileInfo info;
} PartFile;

/**
 * What a file holds when it is more than one plain picture: frames, layers, cells, or an atlas's sprites.
 * All that it points to lies in the arena that it was read into.
 */
typedef struct Parts {
    Part *items;
    size_t count;
    /** Named like the parts, and their frames, at least one each, are indices of parts. */
    inlay_animation *animations;
    size_t animation_count;
    bool lists_all_animations; /**< None is to be found from the parts' numbered names. */
    const PartFile *files;
    size_t file_count;
    double art_scale;   /**< What an atlas says of its pages, or 0. */
    PageFilter filter;  /**< Likewise. */
    bool has_mipmaps;   /**< Its engine makes mip levels of its pages. */
    int columns;        /**< If the parts are all the cells of a grid, row by row; otherwise 0. */
    bool had_color_key; /**< Some pixel matched the key, and was cleared. */
} Parts;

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
    int vector_scale; /**< What vector art is drawn at, as in model/settings.h; 0 for its own size. */
    bool is_nine_patch;
    bool has_borrowed_islands; /**< A companion whose regions are the islands of its colour. */
    Plane plane;               /**< Of a companion. */
    bool parts_stand_alone;    /**< Its parts have whole names, as an atlas's do, so its own is not used. */
    const SpriteOptions *options;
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
    size_t count, capacity;
    const Allocator *allocator; /**< Of the items. */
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

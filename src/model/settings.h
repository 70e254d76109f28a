// The options as plain values. project/option_table.c says what each one means.
#ifndef INLAY_MODEL_SETTINGS_H
#define INLAY_MODEL_SETTINGS_H

#include "base/common.h"
#include "inlay.h"
#include "model/texture.h"

/** Scales are whole numbers of ten-thousandths, so that sizes and positions come out exact. */
enum { SCALE_ONE = 10000, LEAST_SCALE = SCALE_ONE / 100, MOST_SCALE = 16 * SCALE_ONE };

/** Reads "0.5" or "2x". 0 if it is no such thing, or out of range. */
int scale_parse(const char *text);

/** The first "@2x" or the like in a name: gives its scale, or 0, and sets where it starts and ends. */
int scale_find_suffix(const char *name, const char **start, const char **end);

static inline double scale_factor(int scale) {
    return (double)scale / SCALE_ONE;
}

/** Rounded up, so that nothing is cut off. */
static inline inlay_size size_at_scale(inlay_size size, int scale) {
    return (inlay_size){(int)(((int64_t)size.w * scale + SCALE_ONE - 1) / SCALE_ONE),
                        (int)(((int64_t)size.h * scale + SCALE_ONE - 1) / SCALE_ONE)};
}

/** Rounded to the nearest pixel. */
static inline int length_at_scale(int length, int scale) {
    return (int)(((int64_t)length * scale + SCALE_ONE / 2) / SCALE_ONE);
}

typedef struct TextList {
    const char **items;
    size_t count;
} TextList;

typedef enum PivotKind { PIVOT_UNSET, PIVOT_FRACTIONS, PIVOT_PIXELS, PIVOT_FEET, PIVOT_CENTROID } PivotKind;

typedef struct Pivot {
    PivotKind kind;
    inlay_vector at;
} Pivot;

typedef enum ScaleFilter { FILTER_SMOOTH, FILTER_NEAREST } ScaleFilter;
typedef enum ShapeKind { SHAPE_RECT, SHAPE_DICE, SHAPE_POLYGON } ShapeKind;
typedef enum ColorProfile { PROFILE_NOTE, PROFILE_KEEP, PROFILE_CONVERT } ColorProfile;
typedef enum FolderNames { FOLDERS_KEEP, FOLDERS_DROP, FOLDERS_PREFIX } FolderNames;

/** What is taken from a working file. Each list holds patterns. */
typedef struct Selection {
    TextList layers, exclude_layers, split_layers;
    bool hidden_layers;
    TextList tags, exclude_tags, split_tags;
    TextList split_slices;
} Selection;

/** How an image is cut into sprites. */
typedef struct SheetSettings {
    inlay_size cell, count, margin, spacing;
    bool islands;
    int island_gap;
    const char *color_key;
    const inlay_region *regions; /**< Only a rule sets them. They take the place of a grid or islands. */
    size_t region_count;
} SheetSettings;

/** What lint is asked to look for, or to pass over. 0 is unset. */
typedef struct LintSettings {
    inlay_size tile_size;
    int max_halo, max_colors;
    bool clear_edges;
    TextList allow;
} LintSettings;

/** The options that a rule can also set for one sprite. */
typedef struct SpriteSettings {
    Pivot pivot;
    int alpha_threshold;
    int extrude;
    int outline;
    int scale_filter;  // ScaleFilter
    int color_profile; // ColorProfile
    bool trim, rotate;
    bool find_animations, share_pivot, share_trim;
    Selection selection;
    SheetSettings sheet;
    LintSettings lint;
} SpriteSettings;

/** A choice is held as an int, with the value of the enum named beside it. */
typedef struct Settings {
    TextList input, only, exclude;
    const char *output;
    TextList format;
    TextList scale;
    const char *suffixes[PLANE_COUNT];
    TextureSettings texture;
    bool hash_names, force;
    bool share_layout, hand_drawn;

    SpriteSettings sprite;
    int shape; // ShapeKind
    int max_vertices;
    int padding, border;

    inlay_size max_size, size;
    bool dedupe, pot, square;
    int align, max_pages;
    int layout; // LayoutMethod
    int row_width;
    int effort; // Effort
    bool keep_layout, repack;

    double fps;
    double art_scale; /**< 0 unless it is known. */

    bool keep_extension;
    int folders; // FolderNames
    const char *prefix;
    TextList replace;

    bool watch;
    const char *cache; /**< Or "true" for the usual folder, or "false" for none. */
    int cache_limit;
    const char *depfile, *depfile_target;

    TextList budget;
    const char *report;

    int jobs;
    bool json, quiet, timings;
} Settings;

/** NULL if the plane is not wanted. */
static inline const char *plane_suffix(const Settings *settings, Plane plane) {
    return settings->suffixes[plane] && *settings->suffixes[plane] ? settings->suffixes[plane] : NULL;
}

#endif

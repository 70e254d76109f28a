// The stated limits. Input past one is refused before its memory is taken.
#ifndef INLAY_BASE_LIMITS_H
#define INLAY_BASE_LIMITS_H

enum {
    LIMIT_SOURCE_SIDE = 32768,
    LIMIT_SOURCE_PIXELS = 1 << 28,
    LIMIT_FRAMES = 65535,         /**< In one file. */
    LIMIT_FILE_SOURCES = 4,       /**< One file's frames may hold this many times LIMIT_SOURCE_PIXELS. */
    LIMIT_FILE_ENTRIES = 4000000, /**< The tags and slices of one file, counted in each frame. */
    LIMIT_LAYERS = 8192,
    LIMIT_LAYER_DEPTH = 64,
    LIMIT_SVG_BYTES = 64 << 20,
    LIMIT_PAGE_SIDE = 16384,
    LIMIT_COORDINATE = 1000000, /**< Of a pivot, a point or a box, either way from the origin. */
    LIMIT_SPRITES = 1000000,
    LIMIT_REPEAT = 1000000,       /**< Passes of an animation that ends. */
    LIMIT_UNROLLED_STEPS = 10000, /**< Of one animation, in a format that cannot count its repeats. */
    LIMIT_SCALES = 16,            /**< In one run. */
    LIMIT_FOLDER_LINKS = 10000,   /**< Followed in one search; links among folders multiply their paths. */
    LIMIT_PROJECT_BYTES = 64 << 20,
    LIMIT_PROJECT_DEPTH = 64,
    LIMIT_LOCK_BYTES = 256 << 20,
    LIMIT_ATLAS_BYTES = 256 << 20, /**< Of a data file that is read. */
    LIMIT_ATLAS_PAGES = 10000,
    LIMIT_ATLAS_STEPS = 4000000, /**< The frames of all its animations. */
};

/** What an atlas that is read may hold at source size. */
#define LIMIT_ATLAS_PIXELS (1ULL << 32)

/** Room for the largest source, uncompressed at 16 bits a sample, and its headers. */
#define LIMIT_SOURCE_BYTES (9ULL * LIMIT_SOURCE_PIXELS)

#endif

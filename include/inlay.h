/**
 * inlay packs sprites into texture atlases.
 *
 *     inlay_options *options = inlay_options_create();
 *     inlay_build *build = inlay_build_create();
 *     inlay_options_set(options, "input", "sprites", NULL);
 *     if (inlay_build_run(build, options, NULL) == INLAY_OK) {
 *         inlay_build_commit(build, NULL);
 *     }
 *     inlay_build_destroy(build);
 *     inlay_options_destroy(options);
 *
 * In order: geometry, messages, options, project files, builds and their results. Most programs need no more.
 * Then come rectangles alone, sheets, reading atlases, checks, and the tables of options and formats.
 *
 * Errors     A function that can fail returns a status and, if it is given a log, adds a message for
 *            each cause. A log may always be NULL; other pointers only where that is said. A create function
 *            returns NULL when memory runs out. The library never prints or exits.
 * Lists      An accessor that takes an index gives NULL past the last entry.
 * Ownership  What you create, load or open, you destroy, in any order; destroying NULL does nothing.
 *            Arguments are copied. A pointer that an accessor returns belongs to its handle, and lasts until
 *            that handle next changes.
 * Growth     A struct that an accessor returns may gain fields at its end, as may inlay_logic and inlay_mesh,
 *            so never step from one to the next. The other structs are fixed. Enums may gain values.
 * Threads    There is no global state. Any number of threads may pass one handle as const; any other call
 *            needs it alone.
 * Units      Pixels, from the top-left, y down. Text and paths are UTF-8.
 */
#ifndef INLAY_H
#define INLAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define INLAY_API __attribute__((visibility("default")))
#else
#define INLAY_API
#endif

#define INLAY_VERSION "0.1.0"

/** The version of the library that is running, which may be newer than INLAY_VERSION. */
INLAY_API const char *inlay_version(void);

/* Geometry */

typedef struct inlay_size {
    int w, h;
} inlay_size;

typedef struct inlay_rect {
    int x, y, w, h;
} inlay_rect;

typedef struct inlay_vector {
    double x, y;
} inlay_vector;

typedef struct inlay_region {
    const char *name;
    inlay_rect area;
} inlay_region;

typedef enum inlay_rotation { INLAY_UPRIGHT, INLAY_CLOCKWISE, INLAY_COUNTERCLOCKWISE } inlay_rotation;

/* Memory */

/**
 * The caller's own memory. `allocate` gives a block aligned to 16 bytes, or NULL; `size` is never 0.
 * `release` is never given NULL. Workers call both at the same time. It is not copied, so it must outlive all
 * that uses it.
 */
typedef struct inlay_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);
    void *context;
} inlay_allocator;

/* Status and messages */

/** The values up to 6 are also the command line's exit statuses. */
typedef enum inlay_status {
    INLAY_OK = 0,
    INLAY_CHECK_FAILED = 1, /**< The outputs are over their budget. */
    INLAY_USAGE = 2,        /**< An unknown option, a bad value, or options that contradict each other. */
    INLAY_NOT_FOUND = 3,    /**< An input does not exist. */
    INLAY_BAD_INPUT = 4,    /**< A file cannot be read, or the sprites cannot fit. */
    INLAY_NO_CODEC = 5,     /**< The build lacks an image format, or librsvg is not installed. */
    INLAY_CANNOT_WRITE = 6, /**< The outputs could not be written; the old ones are whole. */
    INLAY_NO_MEMORY = 7,
    INLAY_CANCELLED = 8
} inlay_status;

/** A name such as "NOT_FOUND". */
INLAY_API const char *inlay_status_name(inlay_status status);

typedef enum inlay_severity { INLAY_NOTE, INLAY_WARNING, INLAY_ERROR } inlay_severity;

typedef struct inlay_message {
    inlay_severity severity;
    inlay_status status; /**< INLAY_OK unless it is an error. */
    const char *text;    /**< The cause and the remedy. It does not repeat the file. */
    const char *file;    /**< The file that it is about, or NULL. */
    const char *sprite;  /**< The sprite that it is about, or NULL. */
    int line, column;    /**< From 1; 0 where the file has no such place. */
} inlay_message;

/** Collects messages, in an order that does not depend on threads. */
typedef struct inlay_log inlay_log;

INLAY_API inlay_log *inlay_log_create(void);
INLAY_API void inlay_log_destroy(inlay_log *log);
INLAY_API void inlay_log_clear(inlay_log *log);
INLAY_API const inlay_message *inlay_log_message(const inlay_log *log, size_t index);

/* Hosts: where files and threads come from */

/**
 * The functions that end in `_with` take a host; those without use the disk and inlay's own threads. Results
 * are the same bytes on any host. A host must outlive the handles that are made with it, and may be changed
 * only while no call on them is running.
 */
typedef struct inlay_host inlay_host;

/**
 * A host that uses no disk or thread. Its files are in memory, and start as an empty current folder, "/".
 * Work runs on the calling thread. It has no cache, clock, environment or SVG renderer. `allocator` may be
 * NULL.
 */
INLAY_API inlay_host *inlay_host_create(const inlay_allocator *allocator);

/** A host with the disk, inlay's own threads and all the rest, for changing a part of that. */
INLAY_API inlay_host *inlay_host_create_system(const inlay_allocator *allocator);
INLAY_API void inlay_host_destroy(inlay_host *host);

/** A log whose messages are kept in memory from the host's allocator. */
INLAY_API inlay_log *inlay_log_create_with(const inlay_host *host);

/** Writes a file of the host, with its folders, in place of any that is there. */
INLAY_API inlay_status inlay_host_write_file(inlay_host *host, const char *path, const void *data,
                                             size_t size, inlay_log *log);

/** Removes a file or an empty folder. False if there is none, or it cannot be removed. */
INLAY_API bool inlay_host_remove_file(inlay_host *host, const char *path);

/**
 * A file that the host has in memory, or NULL. Its bytes last until it changes, and a zero follows them.
 * `size` may be NULL.
 */
INLAY_API const void *inlay_host_file(const inlay_host *host, const char *path, size_t *size);

typedef struct inlay_file_info {
    bool is_folder;
    uint64_t size;
    /** Changes when the content does, as a time of change would. With 0, every run reads the file again. */
    uint64_t version;
} inlay_file_info;

typedef void (*inlay_file_visitor)(void *listing, const char *name, bool is_folder);

/**
 * The caller's own files, for reading. Paths start with "/", the current folder, and have no "." or ".."
 * parts. All three functions are needed. Workers call them at the same time.
 */
typedef struct inlay_files {
    /** False if there is no such file or folder. */
    bool (*stat)(void *context, const char *path, inlay_file_info *info);
    /** Copies the first `size` bytes of a file, which are never more than it has. False on failure. */
    bool (*read)(void *context, const char *path, void *data, size_t size);
    /** Calls `visit` for each entry of a folder, in any order. False on failure. */
    bool (*list)(void *context, const char *path, inlay_file_visitor visit, void *listing);
    void *context;
} inlay_files;

/** Replaces the host's files. Nothing can then be written, so take results with inlay_build_copy_output. */
INLAY_API void inlay_host_use_files(inlay_host *host, const inlay_files *files);

typedef void (*inlay_task)(void *argument);

/**
 * The caller's own task system. Both functions are called only on the thread that called inlay, which works
 * too. No task waits for another, so they may run at any time before `finish` returns, and in any order.
 */
typedef struct inlay_tasks {
    int worker_count; /**< How many may run at once, counting the calling thread. "jobs" can only lower it. */
    /** Has `task(argument)` run once. Returns a handle for `finish`, or NULL if it has run, or never will. */
    void *(*enqueue)(void *context, inlay_task task, void *argument);
    /** Returns when that task has ended. */
    void (*finish)(void *context, void *handle);
    void *context;
} inlay_tasks;

/** From now on inlay starts no thread for this host. With NULL, all work runs on the calling thread. */
INLAY_API void inlay_host_use_tasks(inlay_host *host, const inlay_tasks *tasks);

/* Options */

typedef struct inlay_options inlay_options;

/** Options at their defaults. */
INLAY_API inlay_options *inlay_options_create(void);
INLAY_API inlay_options *inlay_options_create_with(const inlay_host *host);
INLAY_API void inlay_options_destroy(inlay_options *options);

/**
 * Sets the option that has the long flag `name`, from text as typed on the command line: "padding" and
 * "4", "trim" and "false". A list, such as "input", gains an entry with each call.
 */
INLAY_API inlay_status inlay_options_set(inlay_options *options, const char *name, const char *value,
                                         inlay_log *log);

/** An option's value as text, or entry `index` of a list. NULL if it is unset or there is no such entry. */
INLAY_API const char *inlay_options_get(const inlay_options *options, const char *name, size_t index);

/** Whether an option was given a value, even if that is its default. */
INLAY_API bool inlay_options_is_set(const inlay_options *options, const char *name);

/** Replaces each option that was set in `overrides`. */
INLAY_API inlay_status inlay_options_override(inlay_options *options, const inlay_options *overrides,
                                              inlay_log *log);

/* Project files */

/** A project file: options and rules for one or more atlases. */
typedef struct inlay_project inlay_project;

/** Reports every fault in the file. `*project` is NULL on failure. */
INLAY_API inlay_status inlay_project_load(const char *path, inlay_project **project, inlay_log *log);
INLAY_API inlay_status inlay_project_load_with(const inlay_host *host, const char *path,
                                               inlay_project **project, inlay_log *log);

/** The same from memory. `path` appears in messages, and the paths inside are relative to it. */
INLAY_API inlay_status inlay_project_parse(const void *text, size_t size, const char *path,
                                           inlay_project **project, inlay_log *log);
INLAY_API inlay_status inlay_project_parse_with(const inlay_host *host, const void *text, size_t size,
                                                const char *path, inlay_project **project, inlay_log *log);

/**
 * Converts the TexturePacker project at `path` into one that is meant to be saved at `project_path`, and
 * warns of each setting that it cannot carry over. Nothing is written.
 */
INLAY_API inlay_status inlay_project_import(const char *path, const char *project_path,
                                            inlay_project **project, inlay_log *log);
INLAY_API inlay_status inlay_project_import_with(const inlay_host *host, const char *path,
                                                 const char *project_path, inlay_project **project,
                                                 inlay_log *log);

INLAY_API void inlay_project_destroy(inlay_project *project);

/** The text of its file, in UTF-8. */
INLAY_API const char *inlay_project_text(const inlay_project *project);

/** A project has at least one atlas. */
INLAY_API const char *inlay_project_atlas_name(const inlay_project *project, size_t index);

/** An atlas's options with its rules. They belong to the project, and may be changed. */
INLAY_API inlay_options *inlay_project_options(inlay_project *project, size_t index);

/**
 * Writes the JSON Schema of project files, cut to `capacity` bytes with its terminator. Returns its whole
 * length, as snprintf does, or 0 if memory runs out.
 */
INLAY_API size_t inlay_project_schema(char *text, size_t capacity);

/* Builds */

/** Runs the pipeline and holds its results. Run again, it redoes only what changed. */
typedef struct inlay_build inlay_build;

INLAY_API inlay_build *inlay_build_create(void);
INLAY_API inlay_build *inlay_build_create_with(const inlay_host *host);
INLAY_API void inlay_build_destroy(inlay_build *build);

/**
 * Adds a sprite from memory to every later run, or replaces the one added under that name.
 * `rgba` is 8-bit with straight alpha, and its rows are `stride` bytes apart.
 */
INLAY_API inlay_status inlay_build_add_image(inlay_build *build, const char *name, const uint8_t *rgba,
                                             inlay_size size, size_t stride, inlay_log *log);

/**
 * Adds an image file to every later run as one sprite, under a name of your choice, whatever its extension.
 * Of several frames it takes the first; to get them all, make the file an "input".
 */
INLAY_API inlay_status inlay_build_add_file(inlay_build *build, const char *name, const char *path,
                                            inlay_log *log);

/**
 * Adds the bytes of an image file to every later run, as if a file called `name`, such as
 * "heroes/knight.aseprite", were in an input folder. So it gives all its frames, layers or cells, and options
 * name and cut it. It may also be a companion, or an atlas's data file or page. The bytes are copied, and not
 * decoded until a run. It hides any file whose path is `name`.
 */
INLAY_API inlay_status inlay_build_add_encoded(inlay_build *build, const char *name, const void *bytes,
                                               size_t size, inlay_log *log);

/** Takes out what was added under `name`. False if nothing was. */
INLAY_API bool inlay_build_remove(inlay_build *build, const char *name);

typedef enum inlay_stage {
    INLAY_STAGE_SCAN,
    INLAY_STAGE_READ,
    INLAY_STAGE_LAYOUT,
    INLAY_STAGE_ENCODE, /**< Page images and data files, which are made side by side. */
    INLAY_STAGE_COMMIT
} inlay_stage;

/** A name such as "read"; NULL past the last stage. */
INLAY_API const char *inlay_stage_name(inlay_stage stage);

/**
 * Called on the thread that runs the build, which it must not use. `total` is 0 if it is not known. Return
 * false to cancel.
 */
typedef bool (*inlay_progress)(void *user, inlay_stage stage, size_t done, size_t total);

/** For later runs, commits and lints. NULL turns it off. */
INLAY_API void inlay_build_on_progress(inlay_build *build, inlay_progress progress, void *user);

/**
 * For previews. In later runs, an input that is missing, cannot be read, repeats a name or fits no page is
 * logged as an error and left out, and the run goes on; with no sprites left, arranging gives empty results.
 * It also goes on past a nine-slice that no longer fits the art.
 */
INLAY_API void inlay_build_keep_going(inlay_build *build, bool keep_going);

/**
 * For callers that only want the files. Later runs then obey the "cache" option, and a commit adds to the
 * cache. A run that the cache answers has a summary, pages and outputs, but no frames, animations or pixels.
 */
INLAY_API void inlay_build_use_cache(inlay_build *build, bool use_cache);

/** Finds, reads and lays out the sprites, which gives frames, pages and animations, but no files. */
INLAY_API inlay_status inlay_build_arrange(inlay_build *build, const inlay_options *options, inlay_log *log);
/** The same for several builds, as inlay_builds_run. */
INLAY_API inlay_status inlay_builds_arrange(inlay_build *const *builds, const inlay_options *const *options,
                                            size_t count, inlay_log *log);

/** Arranges, then makes the output files in memory. Nothing is written. */
INLAY_API inlay_status inlay_build_run(inlay_build *build, const inlay_options *options, inlay_log *log);

/**
 * Writes all the files of the last run or none, then removes what earlier runs left of this output. A file
 * that already has the right bytes is not touched. Over the "budget", it writes only the "report", and fails.
 */
INLAY_API inlay_status inlay_build_commit(inlay_build *build, inlay_log *log);

/**
 * Runs different builds side by side, each with its options, and checks that their outputs do not clash. If
 * one fails, all do. Progress is then told on other threads too.
 */
INLAY_API inlay_status inlay_builds_run(inlay_build *const *builds, const inlay_options *const *options,
                                        size_t count, inlay_log *log);

/** Writes the files of all the builds, or none. Their hosts must have the same files. */
INLAY_API inlay_status inlay_builds_commit(inlay_build *const *builds, size_t count, inlay_log *log);

/* Results: empty after a run that failed */

typedef struct inlay_point {
    const char *name;
    double x, y;
} inlay_point;

typedef struct inlay_box {
    const char *name;
    double x, y, w, h;
} inlay_box;

typedef struct inlay_insets {
    int left, top, right, bottom;
} inlay_insets;

/** Clockwise as seen on a screen. */
typedef struct inlay_polygon {
    const inlay_vector *vertices;
    size_t vertex_count;
} inlay_polygon;

/** What a game needs to know of a sprite, all in pixels of it untrimmed and upright. */
typedef struct inlay_logic {
    const inlay_vector *pivot;   /**< NULL if unset. It may lie outside the sprite. */
    const inlay_insets *slice;   /**< The borders of a nine-slice, or NULL. */
    const inlay_insets *content; /**< Where a nine-slice's content goes, or NULL. */
    const inlay_point *points;
    size_t point_count;
    const inlay_box *boxes;
    size_t box_count;
    const inlay_polygon *outlines; /**< For collisions. Tracing gives one for each island of solid pixels. */
    size_t outline_count;
    const inlay_polygon *convex_parts; /**< Together they cover the outlines exactly. */
    size_t convex_part_count;
    const char *data; /**< The user's own JSON value, or NULL. */
    /** Sprites that share a found pivot have one number, from 1 to the number of frames; others have 0. */
    size_t pivot_group;
    int outline_limit;       /**< The most vertices that tracing may use; 0 if none is asked for. */
    bool outlines_are_drawn; /**< A rule or an atlas gave them, or said there are none, so nothing was traced.
                              */
} inlay_logic;

/** Triangles that draw a sprite. They do not overlap, and each is clockwise as seen on a screen. */
typedef struct inlay_mesh {
    const inlay_vector *vertices; /**< In pixels of the untrimmed, upright sprite. */
    const inlay_vector *uvs;      /**< The same points in pixels of the page. */
    size_t vertex_count;          /**< Under 65,536, so indices fit in 16 bits. */
    const uint32_t *indices;      /**< Three for each triangle. */
    size_t triangle_count;
    /**
     * It is made of quads from all over the page, so the frame's x, y and rotation are 0. A quad is four
     * vertices in a row, clockwise from its top-left.
     */
    bool is_diced;
} inlay_mesh;

typedef struct inlay_frame {
    const char *name;
    const char *file;         /**< Its source; NULL for an image from memory. */
    inlay_size source;        /**< Before trimming. */
    inlay_rect trim;          /**< The part of the source that is stored, upright. */
    int page, x, y;           /**< Where that part is, not counting any extrusion. */
    inlay_rotation rotation;  /**< If not upright, it covers trim.h by trim.w pixels of the page. */
    const inlay_logic *logic; /**< Never NULL. */
    const inlay_mesh *mesh;   /**< What to draw; NULL for a plain rectangle. */
    /** If its file has frames, layers, cells or sprites, the NAME in "exclude": "FILE#NAME". Else NULL. */
    const char *part;
} inlay_frame;

typedef struct inlay_texts {
    const char *const *items;
    size_t count;
} inlay_texts;

/** What the options and the rules come to for one sprite. */
typedef struct inlay_sprite_settings {
    bool trim, rotate;
    int extrude;
    const char *group;     /**< NULL if it has none. */
    const char *file_name; /**< What a rule matches to be for all the sprites of its file. */
    bool has_layers;       /**< That is an Aseprite or Photoshop file. The rest is about the file. */
    bool hidden_layers;
    inlay_texts layers, exclude_layers, split_layers, tags, exclude_tags, split_tags, split_slices;
    /** Chosen or not. A Photoshop file's layers are listed only if an option has made inlay read them. */
    inlay_texts layers_in_file, tags_in_file, slices_in_file;
} inlay_sprite_settings;

typedef struct inlay_page {
    const char *image; /**< The name of its file, without folders. */
    inlay_size size;
} inlay_page;

typedef enum inlay_direction {
    INLAY_FORWARD,
    INLAY_REVERSE,
    INLAY_PINGPONG,
    INLAY_PINGPONG_REVERSE
} inlay_direction;

typedef enum inlay_animation_origin {
    INLAY_FROM_FILE,   /**< A tag, an animated image or an atlas. */
    INLAY_FROM_NAMES,  /**< Numbered sprites. */
    INLAY_FROM_PROJECT /**< The project lists its frames. */
} inlay_animation_origin;

typedef struct inlay_animation {
    const char *name;
    const size_t *frames; /**< Indices for inlay_build_frame, in forward order. */
    size_t frame_count;
    const double *durations; /**< Milliseconds for each frame; NULL if no timing was given. */
    double fps;              /**< 0 unless the timing was given as a rate. */
    bool loop;
    inlay_direction direction;
    /**
     * Unless it loops, how many passes it makes over its frames. Each leg of a ping-pong is one, and the
     * frame at a turn shows once. 0 stands for the usual: one pass, or there and back.
     */
    int repeat;
    inlay_animation_origin origin;
    bool name_is_found; /**< Names or a file give an animation of this name, which the project may replace. */
    size_t missing_count; /**< Items of the project's list of its frames that match no sprite. */
} inlay_animation;

typedef struct inlay_output {
    const char *path;
    size_t size;
} inlay_output;

typedef struct inlay_summary {
    size_t frame_count, page_count, animation_count, output_count;
    size_t merged_count; /**< Frames that use the pixels of an earlier one. */
    /** The share of the pages that sprites fill, from 0 to 1. Each is counted with one padding. */
    double occupancy;
    size_t output_bytes;
    size_t reused_sources, reused_bands; /**< Work saved by the run before. */
    size_t written_count;                /**< After a commit, the outputs whose bytes had changed. */
    bool is_cached;
    uint64_t gpu_bytes;              /**< What the pages take in video memory, with their mip levels. */
    size_t mesh_count, vertex_count; /**< Of the frames that have a mesh. */
} inlay_summary;

INLAY_API const inlay_summary *inlay_build_summary(const inlay_build *build);
/** Frames and animations are in natural order of their names: "run2" comes before "run10". */
INLAY_API const inlay_frame *inlay_build_frame(const inlay_build *build, size_t index);
INLAY_API const inlay_animation *inlay_build_animation(const inlay_build *build, size_t index);
INLAY_API const inlay_page *inlay_build_page(const inlay_build *build, size_t index);
/** The page images come first, then the data files. */
INLAY_API const inlay_output *inlay_build_output(const inlay_build *build, size_t index);

/** For the frame of that index. False if there is none. The texts last as long as the build's results. */
INLAY_API bool inlay_build_sprite_settings(const inlay_build *build, size_t index,
                                           inlay_sprite_settings *settings);
/**
 * If a format or another option made the last run use a value other than that of `options`, writes it as
 * text. False if it did not, or if the option is no switch, integer, choice or size.
 */
INLAY_API bool inlay_build_adjusted_option(const inlay_build *build, const inlay_options *options,
                                           const char *name, char *value, size_t capacity);
/**
 * With the "watch" option, each file or folder that the last run read or looked for, even if it failed. They
 * are in no set order, and may repeat.
 */
INLAY_API const char *inlay_build_input(const inlay_build *build, size_t index);
/** How long a stage took when it last ran. */
INLAY_API double inlay_build_seconds(const inlay_build *build, inlay_stage stage);

/**
 * The results for each entry of the "scale" option, in its order; the first is `build` itself. A variant
 * belongs to the build, is read with the same functions, and lasts until the next run. Given a variant,
 * this counts on from that one. A commit writes them all.
 */
INLAY_API const inlay_build *inlay_build_variant(const inlay_build *build, size_t index);

/** The scale of these results. Their frames and logic data are in pixels at that scale. */
INLAY_API double inlay_build_scale(const inlay_build *build);

/**
 * After the scales come their companions, which have the same frames and no data files. For those, "normal",
 * "emissive" or "mask"; otherwise NULL.
 */
INLAY_API const char *inlay_build_companion(const inlay_build *build);

/* The pixels and bytes of results. Each `rgba` needs w * h * 4 bytes, aligned to 4. */

/** Draws a page. False if there is no such page. */
INLAY_API bool inlay_build_copy_page(const inlay_build *build, size_t index, uint8_t *rgba);

/**
 * The same after a run, but as the page's file holds it: premultiplied if that was asked for, and with what
 * its format has lost.
 */
INLAY_API inlay_status inlay_build_copy_texture(const inlay_build *build, size_t index, uint8_t *rgba,
                                                inlay_log *log);

/** Changes when either of those would, and costs far less. 0 if there is no such page. */
INLAY_API uint64_t inlay_build_page_hash(const inlay_build *build, size_t index);

/** Copies an output's `size` bytes. False if there is no such output. */
INLAY_API bool inlay_build_copy_output(const inlay_build *build, size_t index, void *bytes);

/** Whether committing this output would replace a file that is not known to be from this atlas. */
INLAY_API bool inlay_build_output_is_taken(const inlay_build *build, size_t index);

/* Rectangles alone */

typedef struct inlay_placement {
    int page, x, y;
    bool rotated; /**< It then covers h by w pixels of the page. */
} inlay_placement;

typedef enum inlay_layout {
    INLAY_LAYOUT_DENSE,
    INLAY_LAYOUT_SHELF,
    INLAY_LAYOUT_ROWS,
    INLAY_LAYOUT_GRID
} inlay_layout;

typedef enum inlay_effort { INLAY_EFFORT_FAST, INLAY_EFFORT_GOOD, INLAY_EFFORT_BEST } inlay_effort;

/** Each has the meaning and the default of the flag of its name. Start with inlay_rect_options_init. */
typedef struct inlay_rect_options {
    size_t struct_size; /**< It lets the struct gain fields at its end; leave it as it is set. */
    inlay_layout layout;
    inlay_effort effort;
    int padding, border;
    int extrude; /**< Kept free around each rectangle, inside the padding and the border. */
    inlay_size max_size;
    inlay_size size; /**< A side that is not 0 is exactly this on every page, whatever max_size says. */
    bool pot, square;
    int align;
    int max_pages, row_width;         /**< 0 for no limit. */
    const inlay_allocator *allocator; /**< NULL for malloc and free. */
} inlay_rect_options;

/** Sets the defaults. `size` is sizeof(inlay_rect_options), as the caller was compiled. */
INLAY_API void inlay_rect_options_init(inlay_rect_options *options, size_t size);

typedef struct inlay_rect_request {
    inlay_size size;
    bool may_rotate; /**< The rows and grid layouts never rotate. */
} inlay_rect_request;

/**
 * Lays out rectangles, on the calling thread. `placements` and `pages` each need room for `count` entries,
 * and are unchanged after a failure. A place does not count any extrusion.
 */
INLAY_API inlay_status inlay_rects_pack(const inlay_rect_options *options, const inlay_rect_request *rects,
                                        size_t count, inlay_placement *placements, inlay_size *pages,
                                        size_t *page_count, inlay_log *log);

/** The same with the options of a build, whose "rotate" holds for every rectangle. */
INLAY_API inlay_status inlay_pack_rects(const inlay_options *options, const inlay_size *sizes, size_t count,
                                        inlay_placement *placements, inlay_size *pages, size_t *page_count,
                                        inlay_log *log);

/* Sheets: for showing how options and rules cut one picture, however large */

typedef struct inlay_sheet inlay_sheet;

/** The members after `size` are what the options and rules of those names come to. An unset size is 0 by 0.
 */
typedef struct inlay_sheet_info {
    const char *name; /**< What a rule must match. */
    inlay_size size;  /**< 0 by 0 until the picture is read. */
    inlay_size grid, grid_count, grid_margin, grid_spacing;
    bool islands, find_animations;
    int island_gap;
    const char *color_key; /**< Or NULL. */
    const inlay_region *regions;
    size_t region_count;
} inlay_sheet_info;

/** Finds `file`, spelt as a frame gives it, among the inputs, but does not read it. `*sheet` is NULL on
 * failure. */
INLAY_API inlay_status inlay_sheet_open(const inlay_options *options, const char *file, inlay_sheet **sheet,
                                        inlay_log *log);
INLAY_API inlay_status inlay_sheet_open_with(const inlay_host *host, const inlay_options *options,
                                             const char *file, inlay_sheet **sheet, inlay_log *log);
INLAY_API void inlay_sheet_destroy(inlay_sheet *sheet);
INLAY_API const inlay_sheet_info *inlay_sheet_describe(const inlay_sheet *sheet);

/** Call it once. It fails for a file that gives several pictures. */
INLAY_API inlay_status inlay_sheet_read(inlay_sheet *sheet, inlay_log *log);

/** After reading: copies every `step`th pixel of every `step`th row, from the first. `rgba` is aligned to 4.
 */
INLAY_API void inlay_sheet_copy(const inlay_sheet *sheet, int step, uint8_t *rgba);

/** Call it once, after reading. It clears the colour key, and finds the cells. */
INLAY_API inlay_status inlay_sheet_cut(inlay_sheet *sheet, inlay_log *log);

/** A cell's name, such as "_3" or "/door", follows the sheet's in that of its sprite. */
INLAY_API const inlay_region *inlay_sheet_cell(const inlay_sheet *sheet, size_t index);

/* Atlases read from files: our own, or another tool's */

typedef struct inlay_atlas inlay_atlas;

/**
 * Whether a file is meant as an atlas's data, and not as an image or a project. It may still be damaged. If
 * memory runs out, it gives false and sets `*lacks_memory`, unless that is NULL.
 */
INLAY_API bool inlay_atlas_detect(const char *path, bool *lacks_memory);
INLAY_API bool inlay_atlas_detect_with(const inlay_host *host, const char *path, bool *lacks_memory);

/** Reads data files, and those that they link to, but no image yet. `*atlas` is NULL on failure. */
INLAY_API inlay_status inlay_atlas_open(const char *const *paths, size_t count, inlay_atlas **atlas,
                                        inlay_log *log);
INLAY_API inlay_status inlay_atlas_open_with(const inlay_host *host, const char *const *paths, size_t count,
                                             inlay_atlas **atlas, inlay_log *log);
INLAY_API void inlay_atlas_destroy(inlay_atlas *atlas);

/** In natural order. A frame's `file` is the data file that lists it, and its `mesh` is always NULL. */
INLAY_API const inlay_frame *inlay_atlas_frame(const inlay_atlas *atlas, size_t index);
INLAY_API const inlay_animation *inlay_atlas_animation(const inlay_atlas *atlas, size_t index);
/** If the data does not give a page's size, that is 0 by 0 until a sprite is copied from it. */
INLAY_API const inlay_page *inlay_atlas_page(const inlay_atlas *atlas, size_t index);

/**
 * Draws a frame upright and untrimmed into `rgba`, which needs source.w * source.h * 4 bytes, aligned to 4.
 * Its page is decoded on first use, and kept. Earlier pointers stay valid.
 */
INLAY_API inlay_status inlay_atlas_copy_sprite(inlay_atlas *atlas, size_t index, uint8_t *rgba,
                                               inlay_log *log);

/**
 * Writes each sprite as NAME.png below `folder`, and an inlay.json that packs them again: all of them or
 * none. Without `replace`, a different file in the way is a failure.
 */
INLAY_API inlay_status inlay_atlas_unpack(inlay_atlas *atlas, const char *folder, bool replace,
                                          inlay_log *log);

/* Checks, which change none of an atlas's files */

typedef struct inlay_finding {
    const char *kind;                      /**< A fixed word, such as "stale" or "stray-pixel". */
    const char *text;                      /**< It does not repeat the file. */
    const char *file, *sprite, *animation; /**< What it is about; any may be NULL. */
} inlay_finding;

/** Each function below adds to such a list, and gives INLAY_OK whatever it finds. */
typedef struct inlay_findings inlay_findings;

INLAY_API inlay_findings *inlay_findings_create(void);
INLAY_API void inlay_findings_destroy(inlay_findings *findings);
INLAY_API const inlay_finding *inlay_findings_item(const inlay_findings *findings, size_t index);

/** In place of a commit: finds what is missing, stale or wrong on disk, or over budget. */
INLAY_API inlay_status inlay_builds_check(inlay_build *const *builds, size_t count, inlay_findings *findings,
                                          inlay_log *log);

/** After a run, fails as a commit would if the outputs are over the "budget". It reads no file. */
INLAY_API inlay_status inlay_build_check_budget(const inlay_build *build, inlay_log *log);

/** Finds faults and waste in the art of a build that has been arranged. */
INLAY_API inlay_status inlay_build_lint(const inlay_build *build, inlay_findings *findings, inlay_log *log);

/**
 * Finds what was added, removed, moved, repainted or given other logic data. Colour errors up to `tolerance`
 * of 255 are passed over; -1 picks one to suit the pages. `picture` is NULL, or a PNG file to draw it all in.
 */
INLAY_API inlay_status inlay_atlas_diff(inlay_atlas *before, inlay_atlas *after, int tolerance,
                                        const char *picture, inlay_findings *findings, inlay_log *log);

/** The same, but with `replace` the picture may take the place of a file that is not an earlier one. */
INLAY_API inlay_status inlay_atlas_diff_replacing(inlay_atlas *before, inlay_atlas *after, int tolerance,
                                                  const char *picture, bool replace, inlay_findings *findings,
                                                  inlay_log *log);

/* The tables from which help, schemas and forms are made */

typedef enum inlay_option_type {
    INLAY_OPTION_SWITCH,  /**< "true" or "false" */
    INLAY_OPTION_INTEGER, /**< From `minimum` to `maximum` */
    INLAY_OPTION_CHOICE,  /**< One of `choices` */
    INLAY_OPTION_SIZE,    /**< "N" or "WxH", each from `minimum` to `maximum` */
    INLAY_OPTION_TEXT,
    INLAY_OPTION_PATH,
    INLAY_OPTION_PATTERN, /**< With the wildcards ?, *, **, [a-z] and {a,b} */
    INLAY_OPTION_FORMAT,  /**< Names from inlay_format or paths of Lua exporters, separated by commas */
    INLAY_OPTION_PIVOT,   /**< "X,Y" in fractions, "Xpx,Ypx", or one of `choices` */
    INLAY_OPTION_NUMBER   /**< Above `minimum` and up to `maximum`, with a fraction or not */
} inlay_option_type;

/** A row of the options table. */
typedef struct inlay_option_info {
    const char *name;
    char short_name; /**< 0 if it has none. */
    inlay_option_type type;
    bool is_list;
    const char *section;       /**< A heading that neighbouring options share. */
    const char *value_name;    /**< Such as "N"; NULL for a switch. */
    const char *default_value; /**< NULL if it is unset by default. */
    const char *help;
    const char *const *choices; /**< Ends with NULL; NULL if there are none. */
    int minimum, maximum;
    bool
        adds_up; /**< A list of exclusions: a flag, an atlas or a rule adds to it, and does not replace it. */
} inlay_option_info;

INLAY_API const inlay_option_info *inlay_option(size_t index);

typedef enum inlay_file_plan {
    INLAY_FILE_PER_ATLAS,
    INLAY_FILE_PER_PAGE,
    INLAY_FILE_PER_SPRITE
} inlay_file_plan;

/** What a consumer does with the alpha of a PNG or WebP page. All use DDS and KTX2 pages as they are. */
typedef enum inlay_alpha_use {
    INLAY_ALPHA_UNKNOWN,   /**< The format has no one engine. */
    INLAY_ALPHA_STRAIGHT,  /**< It filters the pixels as they are, so the colour of clear ones shows. */
    INLAY_ALPHA_BLED,      /**< It spreads colour under clear pixels as it imports them. */
    INLAY_ALPHA_MULTIPLIED /**< It multiplies colour by alpha as it loads them. */
} inlay_alpha_use;

/** What a consumer needs of its pages. Defaults follow it, and a run that goes against it is refused. */
typedef struct inlay_page_needs {
    /** What it draws, as "png", "dds" or "dds/bc3"; ends with NULL. NULL if it may be anything. */
    const char *const *textures;
    inlay_alpha_use alpha;
    bool premultiplied;   /**< It can draw a premultiplied page, unless it multiplies that page itself. */
    bool color_png;       /**< It misreads PNG's grey colour types. */
    bool unorm_ktx2;      /**< It refuses or darkens a KTX2 that declares sRGB, unless that is ASTC. */
    bool whole_mip_chain; /**< Stored mip levels must go down to one pixel. */
    bool pot_mipmaps;     /**< On some systems it has mip levels only for sides that are powers of two. */
    bool filter;          /**< The data says how the page is to be filtered. */
} inlay_page_needs;

/** A row of the formats table: a kind of data file, and what its consumer can express. */
typedef struct inlay_format_info {
    const char *name;
    const char *description;
    const char *extension; /**< With its dot. */
    inlay_file_plan files;
    inlay_rotation rotation; /**< How it expects a rotated sprite to be stored; upright if it cannot. */
    bool trim, pages, pivots, slices, points_and_boxes, animations;
    bool polygons, dice; /**< It takes meshes that are in one piece; and diced ones. */
    bool outlines, data; /**< It carries collision outlines; and a rule's free data. */
    const inlay_page_needs *needs;
} inlay_format_info;

INLAY_API const inlay_format_info *inlay_format(size_t index);

/** A row of the table of image formats that this build can read. */
typedef struct inlay_codec_info {
    const char *name;
    const char *const *extensions; /**< With their dots, in lower case; ends with NULL. */
    bool is_working_file;          /**< Artists work in it, and export flat images from it. */
} inlay_codec_info;

INLAY_API const inlay_codec_info *inlay_codec(size_t index);

#ifdef __cplusplus
}
#endif

#endif

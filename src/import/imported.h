// An atlas that was read from its data files, in our own geometry. Each format's reader adds to it.
#ifndef INLAY_IMPORT_IMPORTED_H
#define INLAY_IMPORT_IMPORTED_H

#include "base/host.h"
#include "codec/decode.h"
#include "import/parsing.h"
#include "model/atlas.h"
#include "model/source.h"

#include <math.h>

/** Where it has corners, only what its triangles cover belongs to the sprite. */
typedef struct ImportedMesh {
    inlay_vector *vertices; /**< In the untrimmed source. */
    inlay_vector *uvs;      /**< The same points on the page. */
    size_t vertex_count;
    int *corners; /**< Three indices for each triangle. */
    size_t corner_count;
} ImportedMesh;

typedef struct ImportedFrame {
    Name name;
    inlay_frame frame;
    inlay_logic logic;
    ImportedMesh mesh;
    bool mirrors_x, mirrors_y; /**< The stored part is, once upright. Both make a half turn. */
    inlay_rect uncut_block;    /**< On the page, if the stored part stuck out of the source; else zeros. */
    size_t number;             /**< In the order of reading. */
} ImportedFrame;

typedef struct ImportedPage {
    inlay_page page;       /**< Its size is 0 until known, if the data does not give it. */
    const char *image;     /**< As the data gives it, or NULL. */
    const char *data_path; /**< The file that lists it. */
    const char *path;      /**< Of the image; NULL if it was not found. */
    bool is_premultiplied;
    bool is_opaque; /**< Its engine ignores the image's alpha. */
    IndexList frames;
    bool is_mask;                                 /**< Its pixels keep their numbers under alpha 0. */
    struct ImportedPage *companions[PLANE_COUNT]; /**< NULL for each that the data does not name. */
    Image pixels;                                 /**< Only while it is loaded. */
    Arena arena;
} ImportedPage;

typedef struct ImportedAnimation {
    Name name;
    inlay_animation animation;
    /** Until imported_finish, its frames go by these names, or else by ImportedFrame.number. */
    const char **frame_names;
    size_t *frames;
    double *durations; /**< Zeros, until a reader times the frames. */
    const char *data_path;
} ImportedAnimation;

struct inlay_atlas {
    const Host *host;
    Arena arena;
    const char *format; /**< The name of the exporter that writes the like, or NULL. */
    const char **files; /**< Data files, with those that they link to. */
    ImportedPage *pages;
    ImportedFrame *frames;
    ImportedAnimation *animations;
    size_t file_count, page_count, frame_count, animation_count;
    size_t file_capacity, page_capacity, frame_capacity, animation_capacity;
    bool lists_all_animations; /**< Numbered names are not to make more. */
    size_t step_count;         /**< Frames of all animations together. */
    uint64_t pixel_count;
    double art_scale; /**< Of its first page. */
    PageFilter filter;
    bool has_mipmaps;
};

/** The page itself for the colour; otherwise that companion, or NULL. */
static inline const ImportedPage *page_plane(const ImportedPage *page, Plane plane) {
    return plane == PLANE_COLOR ? page : page->companions[plane];
}

/** The first companion page of this kind that the data names, or NULL. */
const ImportedPage *imported_companion(const inlay_atlas *atlas, Plane plane);

static inline size_t imported_path_count(const inlay_atlas *atlas) {
    return atlas->file_count + atlas->page_count * PLANE_COUNT;
}

/** Goes through the data files, then the images, of which one that is not there is NULL. */
const char *imported_path(const inlay_atlas *atlas, size_t index);

/** Queues the data file that `name` leads to; it may be NULL. Warns if a needed one is missing. */
void imported_link(Parsing *parsing, inlay_atlas *atlas, const char *name, bool is_optional);

/** The file that a data file means by `name`, which may be a URL's path; NULL if there is none. */
const char *find_beside(inlay_atlas *atlas, const char *data_path, const char *name, bool *lacks_memory);

/** Later frames are on this page. `image` may be NULL. */
void imported_add_page(Parsing *parsing, inlay_atlas *atlas, const Json *image, inlay_size size,
                       bool is_premultiplied);

/** Gives the last page a companion, if `image` names one. */
void imported_add_companion(Parsing *parsing, inlay_atlas *atlas, Plane plane, const Json *image);

/** Keeps the scale of the last page, if the data or else its name gives one. */
void imported_note_scale(Parsing *parsing, inlay_atlas *atlas, const Json *scale);

/** A frame that is neither trimmed nor turned. */
ImportedFrame imported_frame_at(inlay_rect block);

/** Checks the frame that was read from `at`, and adds it under the name `parsing->sprite`. */
void imported_add_frame(Parsing *parsing, inlay_atlas *atlas, const Json *at, ImportedFrame frame);

/** A looping animation with room for its frames. NULL after a failure; it lasts until the next is added. */
ImportedAnimation *imported_add_animation(Parsing *parsing, inlay_atlas *atlas, const char *name,
                                          size_t frame_count);

/** One of direction_names, however it is spelled; forward for NULL. */
inlay_direction as_direction(Parsing *parsing, const Json *value);

/** These give a copy that is kept. */
const inlay_vector *imported_pivot(Parsing *parsing, inlay_vector pixels);
const inlay_vector *imported_pivot_of_fractions(Parsing *parsing, inlay_vector fractions, inlay_size source);
const inlay_insets *imported_insets(Parsing *parsing, inlay_insets insets);

/** What lies around a rectangle in the source. */
static inline inlay_insets insets_around(inlay_rect centre, inlay_size source) {
    return (inlay_insets){centre.x, centre.y, source.w - centre.x - centre.w, source.h - centre.y - centre.h};
}

static inline bool insets_fit(inlay_insets insets, inlay_size source) {
    return min_int(min_int(insets.left, insets.right), min_int(insets.top, insets.bottom)) >= 0 &&
           insets.left + insets.right <= source.w && insets.top + insets.bottom <= source.h;
}

/** Room for a mesh. False after a failure. */
bool imported_make_mesh(Parsing *parsing, ImportedMesh *mesh, size_t vertex_count, size_t corner_count);

/** Where a point of the source lies on the page, going by the frame's rectangle. */
inlay_vector frame_to_page(const ImportedFrame *imported, inlay_vector point);

/** The box around some points. It starts as NO_SPAN. */
typedef struct PointSpan {
    inlay_vector low, high;
} PointSpan;

#define NO_SPAN ((PointSpan){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline PointSpan span_with(PointSpan span, inlay_vector point) {
    return (PointSpan){{fmin(span.low.x, point.x), fmin(span.low.y, point.y)},
                       {fmax(span.high.x, point.x), fmax(span.high.y, point.y)}};
}

/** The pixels of `within` that a triangle of the mesh can cover. */
inlay_rect mesh_triangle_bounds(const ImportedMesh *mesh, size_t first_corner, inlay_rect within);

/** After the last file: makes names distinct, puts all in natural order, and finds the animations' frames. */
inlay_status imported_finish(inlay_atlas *atlas, inlay_log *log);

#endif

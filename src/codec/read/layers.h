// The layers of a working file: choosing among them, and drawing those that were chosen.
#ifndef INLAY_CODEC_READ_LAYERS_H
#define INLAY_CODEC_READ_LAYERS_H

#include "codec/read/reader.h"
#include "geometry/rect.h"
#include "image/blend.h"

enum { NO_LAYER = -1, NO_VIEW = -1 };

typedef struct Layer {
    const char *name; /**< From tidy_name. */
    int parent;       /**< An earlier layer, or NO_LAYER. */
    bool is_group, is_visible;
    bool is_reference; /**< It is never drawn. */
    bool is_isolated;  /**< A group that is drawn on its own and then blended as one. */
    int base;          /**< The earlier layer that it is clipped to, or NO_LAYER. */
    int order;         /**< From the bottom, among what is drawn on the same surface. */
    Blend blend;
    bool is_clipping_base;
    bool sees_backdrop;      /**< An isolated group whose layers still blend with what lies below it. */
    const char *unsupported; /**< A feature of it that cannot be drawn, or NULL. */
    const char *path;        /**< With its groups. Set by stack_choose, like the next. */
    int view;
} Layer;

/** A view is a set of layers that are drawn together, and gives a sprite for each frame. */
typedef struct Stack {
    Layer *layers;
    int count;
    const char **view_names; /**< "" for the first, which has all that is not split off; else "/PATH". */
    int view_count;
    bool is_as_saved; /**< The first view has just the layers that are visible in the file. */
} Stack;

/** A name from a file, as valid UTF-8 that is safe as one part of a path. NULL if memory runs out. */
char *tidy_name(Arena *arena, Bytes text);

/** `name` the first time, then with "~2" and so on. NULL if memory runs out. */
const char *unique_name(Arena *arena, TextMap *taken, const char *name);

bool matches_any(TextList patterns, const char *name);

/** Copies `count` names that lie `stride` bytes apart. False if memory runs out. */
bool list_in_inventory(Reader *reader, NameKind kind, const char *const *first, size_t count, size_t stride);
#define LIST_IN_INVENTORY(reader, kind, array, count, member) \
    list_in_inventory(reader, kind, (count) ? &(array)->member : NULL, count, sizeof *(array))

/** Fails for too many layers, or for groups that are nested too deep. */
inlay_status check_layer_limits(Reader *reader, size_t count, size_t depth);

/** Sorts the layers into views, as the request asks. */
inlay_status stack_choose(Reader *reader, Stack *stack, Arena *arena);

/** What one layer shows in one frame. */
typedef struct Cel {
    int layer;
    inlay_rect area;
    int opacity;
    int lift; /**< How many layers later it is drawn. */
    const void *content;
} Cel;

/** One picture to draw. */
typedef struct Scene {
    const Stack *stack;
    const Cel *cels;
    size_t cel_count;
    int view;
    inlay_rect window; /**< The part of the file's canvas that is the picture. */
    const void *context;
    /** Gives the pixels of a cel's area. They may lie in the decoder's `samples` or `canvas`. */
    inlay_status (*load)(Reader *reader, const struct Scene *scene, const Cel *cel, Pixel **pixels);
    /** Applies a layer's mask to the pixels of an area. It may use the decoder's `samples`. May be NULL. */
    inlay_status (*mask)(Reader *reader, const struct Scene *scene, int layer, Pixel *pixels,
                         inlay_rect area);
    size_t frame;
} Scene;

/** What drawing it costs, in pixels for reader_check_frames; 0 if it shows no cel. */
uint64_t scene_cost(const Scene *scene);

/** Draws and trims it, into the reader's arena. */
inlay_status scene_draw(Reader *reader, const Scene *scene, int threshold, TrimmedImage *trimmed);

#endif

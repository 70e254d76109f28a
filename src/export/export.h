// One format's files for one atlas, and what the writers of formats share. The first failure is logged and
// kept in the status, so a writer checks that only before it uses a result, or says more.
#ifndef INLAY_EXPORT_EXPORT_H
#define INLAY_EXPORT_EXPORT_H

#include "base/buffer.h"
#include "base/host.h"
#include "base/log.h"
#include "export/escape.h"
#include "export/format.h"
#include "model/atlas.h"

/** By these words a later run knows a file as one that it may replace. */
#define WRITER_MARK "Written by inlay"

/** A file of code starts with this, in a comment. */
#define CODE_BANNER WRITER_MARK ". Changes are lost when the atlas is packed again."

#define XML_MARK "<!-- " WRITER_MARK " -->"

typedef struct DataFile {
    const char *name; /**< Below the output's folder. */
    Buffer content;
    struct DataFile *next;
} DataFile;

/** Start it with its atlas, format, folder, owner and host, and the rest zeroed. */
struct Export {
    const Atlas *atlas;
    const Format *format;
    const char *folder; /**< Where the files will go, and where those of the previous run are. */
    const char *owner;  /**< The output's name in marks. */
    const Host *host;
    /** For a sidecar format, by plane: the path of each page's previous one, if it is there. */
    const char **sidecars[PLANE_COUNT];
    inlay_log *log;
    Arena arena;
    DataFile *first, *last;
    size_t file_count;
    Buffer lost; /**< Given in place of a file after a failure. */
    inlay_status status;
};

/** Calls the format's writer and sets the status. The messages go to a log of its own. */
void export_run(Export *export);
void export_free(Export *export);

/** Fails unless there was enough. False after any failure. */
static inline bool export_check_memory(Export *export, bool was_enough) {
    if (!was_enough && export->status == INLAY_OK) {
        export->status = log_no_memory(export->log);
    }
    return was_enough && export->status == INLAY_OK;
}

/** Gives `text`. NULL is taken as a lack of memory, and becomes "". */
const char *export_text(Export *export, const char *text);
#define EXPORT_PRINTF(export, ...) export_text(export, arena_printf(&(export)->arena, __VA_ARGS__))

/** Starts a file. Never NULL, even when `name` is NULL for lack of memory. */
Buffer *export_file(Export *export, const char *name);

/** Starts NAME.ext. */
Buffer *export_atlas_file(Export *export, const char *extension);

/** NAME.ext, NAME-1.ext and so on, or as the output's {n} says. NULL if memory runs out. */
char *page_file_name(Arena *arena, const Atlas *atlas, size_t page, const char *extension);

/** Says between two texts which atlas a page's file belongs to, unless the file's name alone says that. */
void export_atlas_mark(Export *export, Buffer *out, size_t page, const char *before, const char *after);

/** Starts the file of one page, with the format's extension. */
Buffer *export_page_file(Export *export, size_t page);

/** For a consumer that centres a sprite which has no pivot. */
static inline inlay_vector pivot_or_center(const inlay_frame *frame) {
    return frame->logic->pivot ? *frame->logic->pivot
                               : (inlay_vector){frame->source.w / 2.0, frame->source.h / 2.0};
}

/** Consumers that can only play forward get an animation as a list of these. */
typedef struct AnimationStep {
    size_t frame; /**< Among the atlas's frames. */
    double milliseconds;
} AnimationStep;

/**
 * The steps of one round. A ping-pong that loops shows its ends once in each; one that does not loop ends
 * where it began.
 */
static inline size_t animation_step_count(const inlay_animation *animation) {
    size_t count = animation->frame_count;
    return animation_turns(animation) ? 2 * count - 1 - animation->loop : count;
}

static inline AnimationStep animation_step(const inlay_animation *animation, size_t step) {
    size_t at = animation_position(animation, step);
    return (AnimationStep){animation->frames[at],
                           animation->durations ? animation->durations[at] : USUAL_STEP_MS};
}

/** Whether it says no more than its frames' names do: level1 and level2 are often no animation at all. */
bool animation_is_plain(const Atlas *atlas, const inlay_animation *animation);

/** Fails if `fault` refuses `name`. `kind` is a word such as "animation"; `frame` may be NULL. */
bool export_check_name(Export *export, NameFault fault, const char *kind, const char *name,
                       const inlay_frame *frame);

/** These check the names of the output and the sprites, of the animations, and of points and boxes. */
void export_check_names(Export *export, NameFault fault);
void export_check_animation_names(Export *export, NameFault fault);
void export_check_logic_names(Export *export, NameFault fault);

/** A file's name as a relative URL; an ordinary name stays as it is. If memory runs out, the export fails. */
const char *web_url(Export *export, const char *file_name);

#endif

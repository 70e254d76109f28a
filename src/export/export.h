// One format's files for one atlas.
#ifndef INLAY_EXPORT_EXPORT_H
#define INLAY_EXPORT_EXPORT_H

#include "base/buffer.h"
#include "base/log.h"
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

/** Start it with its atlas, format, folder and owner, and the rest zeroed. */
struct Export {
    const Atlas *atlas;
    const Format *format;
    const char *folder; /**< Where the files will go, for a format that builds on those of an earlier run. */
    const char *owner;  /**< The output's name in marks. */
    /** For a sidecar format, by plane: the path of each page's earlier one, if it is there. */
    const char **sidecars[PLANE_COUNT];
    inlay_log *log;
    Arena arena;
    DataFile *first, *last;
    size_t file_count;
    Buffer lost; /**< Stands in for a file when memory runs out. */
    inlay_status status;
};

/** Calls the format's writer and sets the status. The messages go to a log of its own. */
void export_run(Export *export);
void export_free(Export *export);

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

#endif

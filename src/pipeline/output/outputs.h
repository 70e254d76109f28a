// From an atlas and its pages to files in memory.
#ifndef INLAY_PIPELINE_OUTPUT_OUTPUTS_H
#define INLAY_PIPELINE_OUTPUT_OUTPUTS_H

#include "base/host.h"
#include "pipeline/output/encode.h"

typedef enum OutputKind { OUTPUT_PAGE, OUTPUT_DATA, OUTPUT_LOCK, OUTPUT_DEPFILE, OUTPUT_REPORT } OutputKind;

/** A file in memory, in parts that lie in several places. */
typedef struct Output {
    inlay_output info;
    const Bytes *parts;
    size_t part_count;
    OutputKind kind;
    size_t format; /**< For data: which of the view's formats wrote it. */
} Output;

typedef struct Outputs {
    Output *items; /**< The pages, then each format's data, then the lock. */
    size_t count;
    inlay_page *pages; /**< The atlas's, with the hashes in their names if those are asked for. */
    size_t reused_bands;
    Export *exports; /**< They own the bytes of the data files. */
    size_t export_count;
} Outputs;

/**
 * `lock` is the text of the lock, if the view keeps its layout. The atlas's companions must have their final
 * page names. The host gives formats their earlier files and the time. Free the outputs even after a failure.
 */
inlay_status make_outputs(const View *view, const Atlas *atlas, Pages pages, Bytes lock, const Host *host,
                          BandStore *store, const Work *work, Outputs *outputs);
void outputs_free(Outputs *outputs);

/** Frees the buffer. The parts are NULL if memory ran out, now or while it was written. */
Output output_from_text(OutputKind kind, const char *path, Buffer *text, Arena *arena);

/** `bytes` has room for its size. */
void output_copy(const Output *output, uint8_t *bytes);

static inline bool output_is_written(const Files *fs, const Output *output) {
    return file_is_written(fs, &(FileToWrite){output->info.path, output->parts, output->part_count});
}

/** NULL unless it is a data file. */
static inline const Format *output_format(const View *view, const Output *output) {
    return output->kind == OUTPUT_DATA ? view->caps.formats[output->format] : NULL;
}

/** Whether it describes the atlas rather than being part of it, and so may lie in any folder. */
static inline bool output_is_extra(const Output *output) {
    return output->kind == OUTPUT_DEPFILE || output->kind == OUTPUT_REPORT;
}

#endif

// What the steps that read the sources share.
#ifndef INLAY_PIPELINE_LOAD_READING_H
#define INLAY_PIPELINE_LOAD_READING_H

#include "codec/decode.h"
#include "pipeline/load/read.h"

typedef enum Verdict {
    READ_FAILED,
    READ_DECODED,
    READ_REUSED,
    READ_OUR_PAGE,
    READ_OTHER_PAGE,
    READ_REPORTED /**< It failed, and has logged why. */
} Verdict;

typedef struct Outcome {
    Verdict verdict;
    inlay_status status;
    const char *fault;             /**< NULL if memory ran out. */
    PendingParts *sketch;          /**< Of parts that are yet to be drawn. */
    const ColorSpace *color_space; /**< Of parts that are yet to be converted. */
} Outcome;

typedef struct Reader {
    _Alignas(64) Decoder *decoder; // a cache line of its own
    Scratch file;
} Reader;

typedef struct Reading {
    Run *run;
    PictureStore *store;
    StoredPicture *pictures; /**< By source, like the outcomes. */
    Outcome *outcomes;
    int64_t started_ns;
    bool only_draws;
    inlay_size largest_page; /**< 0 by 0 if a sprite need not fit one. */
    int largest_scale;
    Reader readers[POOL_MOST_WORKERS];
} Reading;

static const Outcome NO_MEMORY = {READ_FAILED, INLAY_NO_MEMORY};

static inline Outcome failure(inlay_status status, const char *fault) {
    return fault && status != INLAY_NO_MEMORY ? (Outcome){READ_FAILED, status, fault} : NO_MEMORY;
}

/** NULL if memory runs out. */
static inline Decoder *reader_decoder(Reader *reader) {
    return reader->decoder ? reader->decoder : (reader->decoder = decoder_create(NULL, AMBIENT_SVG));
}

/** A sprite that the caller added under a name, and a nine-patch, are each one picture. */
static inline bool may_have_parts(const Source *source) {
    return source->origin != SOURCE_ADDED && !source->is_nine_patch;
}

bool source_is_sheet(const Source *source);

/** What to ask of a source's file, to get its pixels trimmed with `threshold`. */
Request source_request(const Source *source, int threshold);

/** Stands for the settings that decide what is taken from a source. */
uint64_t source_recipe(const Run *run, const Source *source);

/** Likewise for the source that stands for the atlases. */
uint64_t atlas_inputs_recipe(const Run *run);

/** Draws the parts that were only sketched, cuts the sheets and converts their colours. A file that fails
 * gets that outcome. */
inlay_status finish_parts(Reading *reading);

/** Adds a sprite for each part of the sources that have parts. `files` are by source. */
inlay_status add_part_sprites(Run *run, const StoredPicture *files);

#endif

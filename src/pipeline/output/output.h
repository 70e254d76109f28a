// A file that a run has made.
#ifndef INLAY_PIPELINE_OUTPUT_OUTPUT_H
#define INLAY_PIPELINE_OUTPUT_OUTPUT_H

#include "base/buffer.h"
#include "inlay.h"

/** A file in memory, in parts that lie in several places. */
typedef struct Output {
    inlay_output info;
    const Bytes *parts;
    size_t part_count;
    const char *maker; /**< The format that made it, for messages. */
    bool is_on_disk;   /**< Its file had these very bytes, when that was last looked at. */
} Output;

/** Frees the buffer. The parts are NULL if memory ran out, now or while it was written. */
static inline Output output_of_text(const char *path, Buffer *text, const char *maker, Arena *arena) {
    Bytes content = buffer_move_to(text, arena);
    return (Output){
        {path, content.size}, content.data ? arena_copy(arena, &content, sizeof content) : NULL, 1, maker};
}

#endif

// What the texture writers share.
#ifndef INLAY_CODEC_TEXTURE_WRITERS_H
#define INLAY_CODEC_TEXTURE_WRITERS_H

#include "codec/texture/texture.h"

/** For a format that was left out of the build. `instead` is a flag to use. */
static inline inlay_status fail_no_writer(const TextureJob *job, const char *format, const char *instead) {
    return log_error(job->log, INLAY_NO_CODEC, IN_FILE(job->file),
                     "this build of inlay cannot write %s; use %s", format, instead);
}

inlay_status webp_write(const TextureJob *job, Image page, Buffer *out);
inlay_status jpeg_write(const TextureJob *job, Image page, Buffer *out);

static inline void put_words(Buffer *out, const uint32_t *words, size_t count) {
    buffer_append(out, words, count * sizeof *words);
}

#define PUT_WORDS(out, ...) put_words(out, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

#endif

// What the texture writers share. Their libraries are loaded only when they are needed.
#ifndef INLAY_CODEC_TEXTURE_WRITERS_H
#define INLAY_CODEC_TEXTURE_WRITERS_H

#include "codec/linking.h"
#include "codec/texture/texture.h"

static inline inlay_status fail_no_library(const TextureJob *job, const char *library, const char *package) {
    return log_error(job->log, INLAY_NO_CODEC, IN_FILE(job->file),
                     "writing it needs %s, which is not installed; install the package %s, or choose another "
                     "--texture",
                     library, package);
}

inlay_status webp_write(const TextureJob *job, Image page, Buffer *out);
inlay_status jpeg_write(const TextureJob *job, Image page, Buffer *out);

/** Where the levels of a KTX2 or DDS file lie. */
typedef struct LevelPlan {
    int count;
    inlay_size sizes[MOST_STORED_LEVELS];
    size_t bytes[MOST_STORED_LEVELS];
    size_t offsets[MOST_STORED_LEVELS];
} LevelPlan;

static inline void put_words(Buffer *out, const uint32_t *words, size_t count) {
    buffer_append(out, words, count * sizeof *words);
}

#define PUT_WORDS(out, ...) put_words(out, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

#endif

// What the texture writers share.
#ifndef INLAY_CODEC_TEXTURE_WRITERS_H
#define INLAY_CODEC_TEXTURE_WRITERS_H

#include "codec/texture/texture.h"

/** Each is there only if the build has its library. */
inlay_status webp_write(const TextureJob *job, Image page, Buffer *out);
inlay_status jpeg_write(const TextureJob *job, Image page, Buffer *out);

static inline void put_words(Buffer *out, const uint32_t *words, size_t count) {
    buffer_append(out, words, count * sizeof *words);
}

#define PUT_WORDS(out, ...) put_words(out, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

#endif

// Pages as WebP, JPEG, KTX2 and DDS files. PNG has a writer of its own, which works in bands.
#ifndef INLAY_CODEC_TEXTURE_TEXTURE_H
#define INLAY_CODEC_TEXTURE_TEXTURE_H

#include "base/log.h"
#include "base/pool.h"
#include "image/pixel.h"
#include "model/texture.h"

/** Any file has its mark within this many bytes. */
enum { TEXTURE_MARK_REACH = 1024, TEXTURE_MARK_SIZE = 32 };

typedef struct TextureJob {
    const TextureSettings *settings;
    Effort effort;
    bool is_data; /**< Such as normals: every channel counts alike, and none is light. */
    char mark[TEXTURE_MARK_SIZE];
    Pool *pool; /**< Only for a texture that holds blocks. */
    const char *file;
    inlay_log *log;
} TextureJob;

/** May change the page's pixels. The caller checks `out` for lack of memory. */
inlay_status texture_write(const TextureJob *job, Image page, Buffer *out);

/** Decodes the top level of a KTX2 or DDS file that texture_write made with these settings. */
inlay_status texture_read_blocks(const Allocator *allocator, const TextureSettings *settings, Bytes file,
                                 Image page, inlay_log *log);

#endif

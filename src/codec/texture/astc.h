// ASTC blocks, on Arm's libastcenc. Its header is C++, and so is the file behind this one.
#ifndef INLAY_CODEC_TEXTURE_ASTC_H
#define INLAY_CODEC_TEXTURE_ASTC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct AstcSettings {
    int side;   /**< Of a block. */
    int effort; /**< From 0 to 2, as Effort counts. */
    bool is_srgb, weighs_by_alpha;
} AstcSettings;

/** One thread's coder, for either encoding or decoding. It starts zeroed, and is set up on its first use. */
typedef struct AstcCoder {
    struct astcenc_context *context;
    bool lacks_memory;
    const char *error; /**< The name of any other failure. After one, calls do nothing. */
} AstcCoder;

/** Rows of RGBA pixels. */
typedef struct AstcImage {
    void *pixels;
    int w, h;
} AstcImage;

void astc_encode(AstcCoder *coder, const AstcSettings *settings, AstcImage image, uint8_t *blocks,
                 size_t size);
void astc_decode(AstcCoder *coder, const AstcSettings *settings, const uint8_t *blocks, size_t size,
                 AstcImage image);
void astc_free(AstcCoder *coder);

#ifdef __cplusplus
}
#endif

#endif

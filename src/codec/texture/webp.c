// WebP, on libwebp.
#include "codec/texture/writers.h"

#if INLAY_WEBP

#include <webp/encode.h>

enum { RIFF_HEAD = 12, CHUNK_HEAD = 8, FEATURES_SIZE = 10, HAS_ALPHA = 0x10 };

/** By effort. */
static const int lossless_levels[] = {1, 3, 7};
static const int lossy_methods[] = {2, 4, 6};

static int collect(const uint8_t *data, size_t size, const WebPPicture *picture) {
    Buffer *buffer = picture->custom_ptr;
    buffer_append(buffer, data, size);
    return !buffer->failed;
}

// The mark is a chunk of its own, which only the extended form of the file can hold.
static void write_marked(const TextureJob *job, Image page, bool has_alpha, Bytes plain, Buffer *out) {
    bool is_extended = memcmp(plain.data + RIFF_HEAD, "VP8X", 4) == 0;
    size_t skipped = RIFF_HEAD + (is_extended ? CHUNK_HEAD + FEATURES_SIZE : 0);
    uint64_t sides = ((uint64_t)page.w - 1) | ((uint64_t)page.h - 1) << 24;
    buffer_text(out, "RIFF");
    PUT_WORDS(out, (uint32_t)(4 + 2 * CHUNK_HEAD + FEATURES_SIZE + sizeof job->mark + plain.size - skipped));
    buffer_text(out, "WEBPVP8X");
    PUT_WORDS(out, FEATURES_SIZE, has_alpha ? HAS_ALPHA : 0);
    buffer_append(out, &sides, 6);
    buffer_text(out, "inly");
    PUT_WORDS(out, sizeof job->mark);
    buffer_append(out, job->mark, sizeof job->mark);
    buffer_append(out, plain.data + skipped, plain.size - skipped);
}

// Gives whether any pixel is not opaque.
static bool swap_red_and_blue(Image page) {
    Pixel in_all = UINT32_MAX;
    for (size_t i = 0; i < (size_t)page.w * (size_t)page.h; i++) {
        Pixel pixel = page.pixels[i];
        page.pixels[i] = (pixel & 0xFF00FF00) | (pixel & 0xFF) << 16 | (pixel >> 16 & 0xFF);
        in_all &= pixel;
    }
    return pixel_alpha(in_all) != 255;
}

inlay_status webp_write(const TextureJob *job, Image page, Buffer *out) {
    const TextureSettings *settings = job->settings;
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, (float)settings->quality) ||
        !WebPPictureInit(&picture)) {
        return log_error(job->log, INLAY_NO_CODEC, IN_FILE(job->file),
                         "the installed libwebp is not the one that inlay was built with; build inlay again");
    }
    config.method = lossy_methods[job->effort];
    if (!settings->quality) {
        WebPConfigLosslessPreset(&config, lossless_levels[job->effort]);
    }
    config.exact = !settings->quality || settings->bleed || settings->premultiply || job->is_data;
    Buffer plain = {out->allocator};
    bool has_alpha = swap_red_and_blue(page);
    picture.use_argb = true;
    picture.argb = page.pixels;
    picture.width = picture.argb_stride = page.w;
    picture.height = page.h;
    picture.writer = collect;
    picture.custom_ptr = &plain;
    bool done = WebPEncode(&config, &picture) && plain.data;
    if (done) {
        write_marked(job, page, has_alpha, buffer_bytes(&plain), out);
    }
    bool is_too_large = picture.error_code >= VP8_ENC_ERROR_BAD_DIMENSION && !plain.failed;
    WebPPictureFree(&picture);
    buffer_free(&plain);
    if (!done && is_too_large) {
        return log_error(job->log, INLAY_BAD_INPUT, IN_FILE(job->file),
                         "a page of %dx%d is too large for WebP. Lower --max-size", page.w, page.h);
    }
    return done ? INLAY_OK : log_no_memory(job->log);
}

#endif

// Sorting blocks into batches of their own kind, so that no lane tries what cannot suit it.
#include "codec/blocks/encoders.h"

#include <stdlib.h>

// So large that no gain in colour makes up for a clear pixel that shows, or a hole in an opaque block.
static const float IMPORTANCE_OF_A_PROMISE = 2048;

/** Of colour, by ColorCare. */
static const float least_importance[] = {1.0F / 1024, 1.0F / 8, 1, 1};

static void read_block(BlockFormat format, Image image, int left, int top, Pixel *pixels) {
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        size_t x = (size_t)min_int(left + i % BLOCK_SIDE, image.w - 1);
        size_t y = (size_t)min_int(top + i / BLOCK_SIDE, image.h - 1);
        Pixel pixel = image.pixels[y * (size_t)image.w + x];
        pixels[i] = format != BLOCKS_BC1       ? pixel
                    : pixel_alpha(pixel) < 128 ? 0
                                               : pixel | pixel_make(0, 0, 0, 255);
    }
}

static void flush(const BlockSettings *settings, Batch *batch) {
    if (batch->count > 0) {
        (settings->format == BLOCKS_BC7 ? bc7_encode : dxt_encode)(settings, batch);
    }
    batch->count = 0;
}

// A black one was left out by bleeding, unless it lies beside visible black.
static bool was_bled(const Pixel *pixels, int index) {
    for (int i = 0; i < BLOCK_PIXELS && !pixels[index]; i++) {
        if (pixel_alpha(pixels[i]) && abs(i % BLOCK_SIDE - index % BLOCK_SIDE) <= 1 &&
            abs(i / BLOCK_SIDE - index / BLOCK_SIDE) <= 1) {
            return true;
        }
    }
    return pixels[index] != 0;
}

static void add_block(const BlockSettings *settings, Batch *batch, const Pixel *pixels, uint8_t *output) {
    int lane = batch->count++;
    float least = least_importance[settings->care];
    batch->outputs[lane] = output;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        float alpha = (float)pixel_alpha(pixels[i]);
        float importance = alpha / 255 > least ? alpha / 255 : least;
        if (alpha == 0 && settings->care == CARE_FOR_PREMULTIPLIED) {
            importance = IMPORTANCE_OF_A_PROMISE;
        } else if (alpha == 0 && settings->care == CARE_FOR_BLEED && !was_bled(pixels, i)) {
            importance = least_importance[CARE_BY_ALPHA];
        }
        for (int c = 0; c < ALPHA; c++) {
            batch->value[c][i][lane] = (float)(pixels[i] >> 8 * c & 255);
            batch->importance[c][i][lane] = importance;
        }
        batch->value[ALPHA][i][lane] = alpha;
        batch->importance[ALPHA][i][lane] = batch->is_opaque || alpha == 0 ? IMPORTANCE_OF_A_PROMISE : 1;
    }
    if (batch->count == LANES) {
        flush(settings, batch);
    }
}

void blocks_encode(const BlockSettings *settings, Image image, uint8_t *blocks) {
    Batch batches[2] = {{.is_opaque = false}, {.is_opaque = true}};
    for (int top = 0; top < image.h; top += BLOCK_SIDE) {
        for (int left = 0; left < image.w; left += BLOCK_SIDE, blocks += block_bytes(settings->format)) {
            Pixel pixels[BLOCK_PIXELS];
            read_block(settings->format, image, left, top, pixels);
            Pixel in_all = UINT32_MAX;
            Pixel in_any = 0;
            for (int i = 0; i < BLOCK_PIXELS; i++) {
                in_all &= pixels[i];
                in_any |= pixels[i];
            }
            if (in_all == in_any && settings->format == BLOCKS_BC7) {
                bc7_encode_flat(in_all, blocks);
            } else {
                add_block(settings, &batches[pixel_alpha(in_all) == 255], pixels, blocks);
            }
        }
    }
    flush(settings, &batches[0]);
    flush(settings, &batches[1]);
}

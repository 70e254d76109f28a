// The head of a KTX 2.0 file, with the data format descriptor that the Khronos specifications ask for.
#include "codec/texture/writers.h"

enum {
    INDEX_END = 80,
    LEVEL_ENTRY = 24,
    DESCRIPTOR_HEAD = 28,
    SAMPLE_SIZE = 16,
    ALPHA_CHANNEL = 15,
    IS_LINEAR = 0x10,
    BT709_PRIMARIES = 1,
    LINEAR_TRANSFER = 1,
    SRGB_TRANSFER = 2,
};

typedef struct Description {
    uint32_t data_format, srgb_format; /**< Vulkan's numbers. */
    uint32_t color_model;
    uint32_t sample_count;
    uint32_t channels[4]; /**< Of samples that share a block's bits equally. */
} Description;

static const Description descriptions[] = {
    [PIXEL_FORMAT_RGBA8] = {37, 43, 1, 4, {0, 1, 2, ALPHA_CHANNEL}},
    [PIXEL_FORMAT_BC1] = {133, 134, 128, 1, {1}},
    [PIXEL_FORMAT_BC3] = {137, 138, 130, 2, {ALPHA_CHANNEL, 0}},
    [PIXEL_FORMAT_BC7] = {145, 146, 134, 1},
    [PIXEL_FORMAT_ASTC_4X4] = {157, 158, 162, 1},
    [PIXEL_FORMAT_ASTC_5X5] = {161, 162, 162, 1},
    [PIXEL_FORMAT_ASTC_6X6] = {165, 166, 162, 1},
    [PIXEL_FORMAT_ASTC_8X8] = {171, 172, 162, 1},
};

static bool declares_srgb(const TextureJob *job) {
    return !job->is_data && (!job->settings->unorm_ktx2 || texture_is_astc(job->settings));
}

static void write_descriptor(const TextureJob *job, uint32_t size, Buffer *out) {
    const Description *description = &descriptions[job->settings->pixel_format];
    const PixelLayout *layout = &pixel_layouts[job->settings->pixel_format];
    uint32_t is_premultiplied = job->settings->premultiply && !job->is_data;
    uint32_t bits = 8 * layout->bytes / description->sample_count;
    uint32_t color_space = (job->is_data ? 0 : BT709_PRIMARIES << 8) |
                           (declares_srgb(job) ? SRGB_TRANSFER : LINEAR_TRANSFER) << 16;
    PUT_WORDS(out, size, 0, 2 | (size - 4) << 16,
              description->color_model | color_space | is_premultiplied << 24,
              ((uint32_t)layout->side - 1) * 0x101, layout->bytes, 0);
    for (uint32_t i = 0; i < description->sample_count; i++) {
        uint32_t channel = description->channels[i];
        channel |= channel == ALPHA_CHANNEL && declares_srgb(job) ? IS_LINEAR : 0;
        PUT_WORDS(out, i * bits | (bits - 1) << 16 | channel << 24, 0, 0, bits == 8 ? 255 : UINT32_MAX);
    }
}

void ktx2_write_head(const TextureJob *job, LevelPlan *plan, Buffer *out) {
    static const char signature[] = "\xABKTX 20\xBB\r\n\x1A\n";
    static const char key[] = "KTXwriter";
    static const uint8_t zeros[16] = {0};
    const Description *description = &descriptions[job->settings->pixel_format];
    uint32_t descriptor_at = INDEX_END + LEVEL_ENTRY * (uint32_t)plan->count;
    uint32_t descriptor_size = DESCRIPTOR_HEAD + SAMPLE_SIZE * description->sample_count;
    uint32_t pair_at = descriptor_at + descriptor_size;
    uint32_t pair_size = sizeof key + sizeof job->mark;
    uint32_t pairs_size = (4 + pair_size + 3) / 4 * 4;
    size_t block = pixel_layouts[job->settings->pixel_format].bytes;
    size_t levels_at = (pair_at + pairs_size + block - 1) / block * block;
    size_t end = levels_at;
    for (int i = plan->count; i-- > 0; end += plan->bytes[i]) {
        plan->offsets[i] = end;
    }
    buffer_text(out, signature);
    PUT_WORDS(out, declares_srgb(job) ? description->srgb_format : description->data_format, 1,
              (uint32_t)plan->sizes[0].w, (uint32_t)plan->sizes[0].h, 0, 0, 1, (uint32_t)plan->count, 0,
              descriptor_at, descriptor_size, pair_at, pairs_size, 0, 0, 0, 0);
    for (int i = 0; i < plan->count; i++) {
        uint64_t entry[] = {plan->offsets[i], plan->bytes[i], plan->bytes[i]};
        buffer_append(out, entry, sizeof entry);
    }
    write_descriptor(job, descriptor_size, out);
    PUT_WORDS(out, pair_size);
    buffer_append(out, key, sizeof key);
    buffer_append(out, job->mark, sizeof job->mark);
    buffer_append(out, zeros, levels_at - pair_at - 4 - pair_size);
}

// Chooses a page's writer, and writes the GPU's containers, DDS and KTX2, with their levels.
#include "codec/blocks/blocks.h"
#include "codec/texture/astc.h"
#include "codec/texture/writers.h"
#include "image/resample.h"

/** Where the levels of a KTX2 or DDS file lie. */
typedef struct LevelPlan {
    int count;
    inlay_size sizes[MOST_STORED_LEVELS];
    size_t bytes[MOST_STORED_LEVELS];
    size_t offsets[MOST_STORED_LEVELS];
} LevelPlan;

// The head of a DirectDraw Surface. The Direct3D 10 extension is added only where it is needed, since older
// readers refuse it.

enum {
    HEAD_SIZE = 124,
    PIXEL_FORMAT_SIZE = 32,
    HAS_USUAL_FIELDS = 0x1007,
    HAS_PITCH = 0x8,
    HAS_LEVEL_COUNT = 0x20000,
    HAS_LINEAR_SIZE = 0x80000,
    IS_NAMED = 0x4,
    IS_RGBA = 0x41,
    IS_TEXTURE = 0x1000,
    IS_MIPMAPPED = 0x400008,
    DXGI_BC7 = 98,
    TWO_DIMENSIONS = 3,
    STRAIGHT_ALPHA = 1,
    PREMULTIPLIED_ALPHA = 2,
    ALPHA_AS_DATA = 4,
};

static void dds_write_head(const TextureJob *job, LevelPlan *plan, Buffer *out) {
    static const char *const names[] = {
        [PIXEL_FORMAT_BC1] = "DXT1", [PIXEL_FORMAT_BC3] = "DXT5", [PIXEL_FORMAT_BC7] = "DX10"};
    int format = job->settings->pixel_format;
    bool is_plain = format == PIXEL_FORMAT_RGBA8;
    bool has_levels = plan->count > 1;
    uint32_t width = (uint32_t)plan->sizes[0].w;
    char reserved[44] = {0};
    memcpy(reserved, job->mark, sizeof job->mark);
    buffer_text(out, "DDS ");
    PUT_WORDS(out, HEAD_SIZE,
              HAS_USUAL_FIELDS | (is_plain ? HAS_PITCH : HAS_LINEAR_SIZE) |
                  (has_levels ? HAS_LEVEL_COUNT : 0),
              (uint32_t)plan->sizes[0].h, width, is_plain ? 4 * width : (uint32_t)plan->bytes[0], 0,
              (uint32_t)plan->count);
    buffer_append(out, reserved, sizeof reserved);
    if (is_plain) {
        PUT_WORDS(out, PIXEL_FORMAT_SIZE, IS_RGBA, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000);
    } else {
        PUT_WORDS(out, PIXEL_FORMAT_SIZE, IS_NAMED);
        buffer_text(out, names[format]);
        PUT_WORDS(out, 0, 0, 0, 0, 0);
    }
    PUT_WORDS(out, IS_TEXTURE | (has_levels ? IS_MIPMAPPED : 0), 0, 0, 0, 0);
    if (format == PIXEL_FORMAT_BC7) {
        uint32_t alpha = job->is_data                 ? ALPHA_AS_DATA
                         : job->settings->premultiply ? PREMULTIPLIED_ALPHA
                                                      : STRAIGHT_ALPHA;
        PUT_WORDS(out, DXGI_BC7, TWO_DIMENSIONS, 0, 1, alpha);
    }
    for (int i = 0; i < plan->count; i++) {
        plan->offsets[i] = i ? plan->offsets[i - 1] + plan->bytes[i - 1] : out->size;
    }
}

// The head of a KTX 2.0 file, with the data format descriptor that the Khronos specifications ask for.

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

static void ktx2_write_head(const TextureJob *job, LevelPlan *plan, Buffer *out) {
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

// The levels.

// Blocks in one task: enough to fill the encoders' batches, few enough to share out evenly.
enum { STRIP_BLOCKS = 2048 };

static BlockFormat block_format(const TextureSettings *settings) {
    return (BlockFormat)(settings->pixel_format - PIXEL_FORMAT_BC1);
}

// Writes all that comes before the levels, and says where they go.
static LevelPlan write_head(const TextureJob *job, inlay_size size, Buffer *out) {
    LevelPlan plan = {texture_stored_levels(job->settings, size)};
    for (int i = 0; i < plan.count; i++) {
        plan.sizes[i] = size_of_level(size, i);
        plan.bytes[i] = texture_level_bytes(job->settings, plan.sizes[i]);
    }
    (job->settings->kind == TEXTURE_KTX2 ? ktx2_write_head : dds_write_head)(job, &plan, out);
    return plan;
}

// For a format that was left out of the build. `instead` is a flag to use.
static inlay_status fail_no_writer(const TextureJob *job, const char *format, const char *instead) {
    return log_error(job->log, INLAY_NO_CODEC, IN_FILE(job->file),
                     "this build of inlay cannot write %s; use %s", format, instead);
}

/** A coder for each worker. */
typedef struct Astc {
    AstcSettings settings;
    AstcCoder coders[POOL_MOST_WORKERS];
} Astc;

static inlay_status astc_start(const TextureJob *job, Astc *astc) {
    bool is_even = job->is_data || job->settings->premultiply || job->settings->bleed;
    *astc = (Astc){{pixel_layouts[job->settings->pixel_format].side, job->effort, !job->is_data, !is_even}};
    return INLAY_ASTC || !texture_is_astc(job->settings) ? INLAY_OK
                                                         : fail_no_writer(job, "ASTC", "--pixel-format bc7");
}

// Frees the coders, and gives `status` or else their first failure.
static inlay_status astc_finish(const TextureJob *job, Astc *astc, inlay_status status) {
    for (size_t i = 0; i < POOL_MOST_WORKERS; i++) {
        AstcCoder *coder = &astc->coders[i];
        if (INLAY_ASTC) {
            astc_free(coder);
        }
        if (status == INLAY_OK && coder->lacks_memory) {
            status = log_no_memory(job->log);
        } else if (status == INLAY_OK && coder->error) {
            status = log_error(job->log, INLAY_NO_CODEC, IN_FILE(job->file),
                               "libastcenc failed with %s; install a build of it that suits this processor",
                               coder->error);
        }
    }
    return status;
}

typedef struct Level {
    const TextureSettings *settings;
    BlockSettings blocks;
    Astc *astc;
    Image image;
    int strip_rows;
    uint8_t *out;
} Level;

static void encode_strip(void *context, size_t index, int worker) {
    const Level *level = context;
    int top = (int)index * level->strip_rows;
    Image strip = {level->image.pixels + (size_t)top * (size_t)level->image.w, level->image.w,
                   min_int(level->strip_rows, level->image.h - top)};
    inlay_size size = {strip.w, strip.h};
    uint8_t *out =
        level->out + index * texture_level_bytes(level->settings, (inlay_size){strip.w, level->strip_rows});
    if (level->settings->pixel_format == PIXEL_FORMAT_RGBA8) {
        memcpy(out, strip.pixels, texture_level_bytes(level->settings, size));
    } else if (INLAY_ASTC && texture_is_astc(level->settings)) {
        astc_encode(&level->astc->coders[worker], &level->astc->settings,
                    (AstcImage){strip.pixels, strip.w, strip.h}, out,
                    texture_level_bytes(level->settings, size));
    } else {
        blocks_encode(&level->blocks, strip, out);
    }
}

static inlay_status write_levels(const TextureJob *job, Image page, Astc *astc, Buffer *out) {
    const TextureSettings *settings = job->settings;
    LevelPlan plan = write_head(job, image_size(page), out);
    size_t total = 0;
    for (int i = 0; i < plan.count; i++) {
        total += plan.bytes[i];
    }
    if (!buffer_reserve(out, total)) {
        return log_no_memory(job->log);
    }
    out->size += total;
    bool is_even = job->is_data || texture_multiplies_color(settings);
    ColorCare care = job->is_data      ? CARE_EVENLY
                     : is_even         ? CARE_FOR_PREMULTIPLIED
                     : settings->bleed ? CARE_FOR_BLEED
                                       : CARE_BY_ALPHA;
    Level level = {settings, {block_format(settings), care, job->effort, system_cpu_level()}, astc, page};
    int side = pixel_layouts[settings->pixel_format].side;
    for (int i = 0; i < plan.count; i++) {
        level.image = i ? image_halve(level.image, is_even ? HALVE_EVENLY : HALVE_IN_LINEAR_LIGHT) : page;
        level.strip_rows = side * (STRIP_BLOCKS * side / level.image.w + 1);
        level.out = out->data + plan.offsets[i];
        if (!pool_run(job->pool, (size_t)(level.image.h - 1) / (size_t)level.strip_rows + 1, encode_strip,
                      &level)) {
            return INLAY_CANCELLED;
        }
    }
    return INLAY_OK;
}

inlay_status texture_write(const TextureJob *job, Image page, Buffer *out) {
    if (job->settings->kind == TEXTURE_WEBP) {
        return INLAY_WEBP ? webp_write(job, page, out) : fail_no_writer(job, "WebP", "--texture png");
    }
    if (!texture_holds_blocks(job->settings)) {
        return INLAY_JPEG ? jpeg_write(job, page, out) : fail_no_writer(job, "JPEG", "--texture png");
    }
    Astc astc;
    inlay_status status = astc_start(job, &astc);
    return status ? status : astc_finish(job, &astc, write_levels(job, page, &astc, out));
}

inlay_status texture_read_blocks(const Allocator *allocator, const TextureSettings *settings, Bytes file,
                                 Image page, inlay_log *log) {
    TextureJob job = {settings, .log = log};
    Buffer head = {allocator};
    LevelPlan plan = write_head(&job, image_size(page), &head);
    inlay_status status = head.failed ? log_no_memory(log) : INLAY_OK;
    buffer_free(&head);
    Bytes blocks = {file.data + plan.offsets[0], plan.bytes[0]};
    Astc astc;
    if (status || (status = astc_start(&job, &astc))) {
        return status;
    }
    if (settings->pixel_format == PIXEL_FORMAT_RGBA8) {
        memcpy(page.pixels, blocks.data, blocks.size);
    } else if (INLAY_ASTC && texture_is_astc(settings)) {
        astc_decode(astc.coders, &astc.settings, blocks.data, blocks.size,
                    (AstcImage){page.pixels, page.w, page.h});
    } else {
        blocks_decode(block_format(settings), blocks.data, page);
    }
    return astc_finish(&job, &astc, INLAY_OK);
}

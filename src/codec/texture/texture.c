// Chooses the writer, and fills the levels of the GPU formats.
#include "codec/blocks/blocks.h"
#include "codec/texture/astc.h"
#include "image/halve.h"

// Blocks in one task: enough to fill the encoders' batches, few enough to share out evenly.
enum { STRIP_BLOCKS = 2048 };

static BlockFormat block_format(const TextureSettings *settings) {
    return (BlockFormat)(settings->pixel_format - PIXEL_FORMAT_BC1);
}

static LevelPlan write_head(const TextureJob *job, inlay_size size, Buffer *out) {
    LevelPlan plan = {texture_stored_levels(job->settings, size)};
    for (int i = 0; i < plan.count; i++) {
        plan.sizes[i] = size_of_level(size, i);
        plan.bytes[i] = texture_level_bytes(job->settings, plan.sizes[i]);
    }
    (job->settings->kind == TEXTURE_KTX2 ? ktx2_write_head : dds_write_head)(job, &plan, out);
    return plan;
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
    } else if (level->astc) {
        astc_encode(level->astc, worker, strip, out, texture_level_bytes(level->settings, size));
    } else {
        blocks_encode(&level->blocks, strip, out);
    }
}

static inlay_status write_levels(const TextureJob *job, Image page, Astc *astc, Buffer *out) {
    const TextureSettings *settings = job->settings;
    LevelPlan plan = write_head(job, (inlay_size){page.w, page.h}, out);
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
        level.image = i ? image_halve(level.image, is_even ? HALVE_EVENLY : HALVE_AS_LIGHT) : page;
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
    if (!texture_holds_blocks(job->settings)) {
        return (job->settings->kind == TEXTURE_WEBP ? webp_write : jpeg_write)(job, page, out);
    }
    Astc *astc = NULL;
    inlay_status status = texture_is_astc(job->settings) ? astc_open(job, ASTC_WRITE, &astc) : INLAY_OK;
    status = status ? status : write_levels(job, page, astc, out);
    return astc_close(astc, status);
}

inlay_status texture_read_blocks(const TextureSettings *settings, Bytes file, Image page, inlay_log *log) {
    TextureJob job = {settings, .log = log};
    Buffer head = {0};
    LevelPlan plan = write_head(&job, (inlay_size){page.w, page.h}, &head);
    inlay_status status = head.failed ? log_no_memory(log) : INLAY_OK;
    buffer_free(&head);
    Bytes blocks = {file.data + plan.offsets[0], plan.bytes[0]};
    Astc *astc = NULL;
    if (status == INLAY_OK && settings->pixel_format == PIXEL_FORMAT_RGBA8) {
        memcpy(page.pixels, blocks.data, blocks.size);
    } else if (status == INLAY_OK && !texture_is_astc(settings)) {
        blocks_decode(block_format(settings), blocks.data, page);
    } else if (status == INLAY_OK && (status = astc_open(&job, ASTC_READ, &astc)) == INLAY_OK) {
        astc_decode(astc, blocks, page);
    }
    return astc_close(astc, status);
}

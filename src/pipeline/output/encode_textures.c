#include "pipeline/output/encode_textures.h"

#include "codec/texture/texture.h"
#include "pipeline/store/mark.h"

typedef struct PageResult {
    inlay_log *log;
    inlay_status status;
} PageResult;

typedef struct Texturing {
    Run *run;
    Pool *pool_for_a_page;
    Bytes *files;
    PageResult *results;
} Texturing;

static inlay_status draw_and_write(const Texturing *texturing, size_t index, inlay_log *log, Buffer *out) {
    const Run *run = texturing->run;
    const inlay_page *page = &run->atlas.pages[index];
    TextureJob job = {&run->settings->texture,   (Effort)run->settings->effort,
                      plane_is_data(run->plane), .pool = texturing->pool_for_a_page,
                      .file = page->image,       .log = log};
    mark_digest(run->owner, page->image, job.mark);
    size_t size = (size_t)page->size.w * (size_t)page->size.h * sizeof(Pixel);
    Image image = {memory_block_alloc(size), page->size.w, page->size.h};
    if (!image.pixels) {
        return log_no_memory(log);
    }
    image_compose(image, run->stored_tiles[index].items, run->stored_tiles[index].count);
    inlay_status status = texture_write(&job, image, out);
    memory_block_free(image.pixels, size);
    return status;
}

static void encode_page(void *context, size_t index, int worker) {
    Texturing *texturing = context;
    PageResult *result = &texturing->results[index];
    Buffer out = {0};
    result->log = inlay_log_create();
    result->status = result->log ? draw_and_write(texturing, index, result->log, &out) : INLAY_NO_MEMORY;
    if (result->status == INLAY_OK && !out.failed) {
        texturing->files[index] =
            (Bytes){arena_copy(&texturing->run->worker_arenas[worker], out.data, out.size), out.size};
    }
    buffer_free(&out);
}

// Blocks are shared out within a page. The other encoders have one thread, so their pages are shared out.
inlay_status encode_textures(Run *run, Bytes **files) {
    size_t count = run->atlas.page_count;
    Texturing texturing = {run, texture_holds_blocks(&run->settings->texture) ? run->pool : NULL,
                           ARENA_ARRAY(&run->arena, Bytes, count),
                           ARENA_ARRAY(&run->arena, PageResult, count)};
    if (!texturing.files || !texturing.results) {
        return log_no_memory(run->log);
    }
    for (size_t i = 0; texturing.pool_for_a_page && i < count && (i == 0 || texturing.files[i - 1].data);
         i++) {
        encode_page(&texturing, i, 0);
    }
    inlay_status status =
        texturing.pool_for_a_page ? INLAY_OK : run_on_pool(run, count, encode_page, &texturing);
    for (size_t i = 0; i < count; i++) {
        const PageResult *result = &texturing.results[i];
        if (status == INLAY_OK && !texturing.files[i].data) {
            log_append(run->log, result->log);
            status = result->log && result->status ? result->status : log_no_memory(run->log);
        }
        inlay_log_destroy(result->log);
    }
    *files = texturing.files;
    return status;
}

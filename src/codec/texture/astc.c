// The library's header is C++, so the little that is used is declared here. It is the same in versions 3
// to 5.
#include "codec/texture/astc.h"

#include <stdlib.h>

enum {
    OUT_OF_MEMORY = 1,
    PROFILE_SRGB = 0,
    PROFILE_LDR = 1,
    WEIGHS_BY_ALPHA = 4,
    ONLY_READS = 16,
    READS_ONLY_ITS_OWN = 32
};

static const char *const library_files[] = {"libastcenc.so.3d", "libastcenc.so.4d", "libastcenc.so.5d",
                                            "libastcenc.so", "libastcenc.dylib"};
static const unsigned rgba_order[] = {0, 1, 2, 3};

/** By effort: the library's fastest, fast and medium presets. */
static const float qualities[] = {0, 10, 60};

typedef struct AstcImage {
    unsigned w, h, depth, sample_type;
    Pixel **slices;
} AstcImage;

typedef int (*Configure)(unsigned profile, unsigned w, unsigned h, unsigned depth, float quality,
                         unsigned flags, void *config);
typedef int (*CreateContext)(const void *config, unsigned threads, void **context);
typedef void (*FreeContext)(void *context);
typedef int (*Compress)(void *context, AstcImage *image, const unsigned *order, uint8_t *blocks, size_t size,
                        unsigned thread);
typedef int (*Decompress)(void *context, const uint8_t *blocks, size_t size, AstcImage *image,
                          const unsigned *order, unsigned thread);

struct Astc {
    const TextureJob *job;
    Library *library;
    CreateContext create_context;
    FreeContext free_context;
    Compress compress;
    Decompress decompress;
    uint64_t config[128]; /**< Several times the room that the library needs. */
    void *contexts[POOL_MOST_WORKERS];
    int errors[POOL_MOST_WORKERS];
};

inlay_status astc_open(const TextureJob *job, AstcUse use, Astc **opened) {
    Astc *astc = *opened = calloc(1, sizeof(Astc));
    if (!astc) {
        return log_no_memory(job->log);
    }
    astc->job = job;
    for (size_t i = 0; i < COUNT_OF(library_files) && !astc->library; i++) {
        astc->library = library_open_file(library_files[i]);
    }
    Binding binding = {.library = &astc->library};
    Configure configure = (Configure)binding_find(&binding, "astcenc_config_init");
    astc->create_context = (CreateContext)binding_find(&binding, "astcenc_context_alloc");
    astc->free_context = (FreeContext)binding_find(&binding, "astcenc_context_free");
    astc->compress = (Compress)binding_find(&binding, "astcenc_compress_image");
    astc->decompress = (Decompress)binding_find(&binding, "astcenc_decompress_image");
    if (binding.lacks_function) {
        return log_error(
            job->log, INLAY_NO_CODEC, IN_FILE(job->file),
            "ASTC needs libastcenc, which is not installed, and which the Windows program cannot "
            "load. Install the package libastcenc-dev, or use --pixel-format bc7");
    }
    unsigned side = (unsigned)pixel_layouts[job->settings->pixel_format].side;
    bool is_even = job->is_data || job->settings->premultiply || job->settings->bleed;
    // A writer starts sooner without the tables of blocks that its effort never makes. A reader needs all.
    unsigned flags = use == ASTC_READ ? ONLY_READS : READS_ONLY_ITS_OWN | (is_even ? 0 : WEIGHS_BY_ALPHA);
    astc->errors[0] = configure(job->is_data ? PROFILE_LDR : PROFILE_SRGB, side, side, 1,
                                qualities[job->effort], flags, astc->config);
    return INLAY_OK;
}

static bool is_ready(Astc *astc, int worker) {
    if (!astc->contexts[worker] && !astc->errors[worker]) {
        astc->errors[worker] = astc->create_context(astc->config, 1, &astc->contexts[worker]);
    }
    return !astc->errors[worker];
}

void astc_encode(Astc *astc, int worker, Image image, uint8_t *blocks, size_t size) {
    AstcImage own = {(unsigned)image.w, (unsigned)image.h, 1, 0, &image.pixels};
    if (is_ready(astc, worker)) {
        astc->errors[worker] = astc->compress(astc->contexts[worker], &own, rgba_order, blocks, size, 0);
    }
}

void astc_decode(Astc *astc, Bytes blocks, Image image) {
    AstcImage own = {(unsigned)image.w, (unsigned)image.h, 1, 0, &image.pixels};
    if (is_ready(astc, 0)) {
        astc->errors[0] = astc->decompress(astc->contexts[0], blocks.data, blocks.size, &own, rgba_order, 0);
    }
}

inlay_status astc_close(Astc *astc, inlay_status status) {
    if (!astc) {
        return status;
    }
    for (size_t i = 0; i < POOL_MOST_WORKERS; i++) {
        if (astc->contexts[i]) {
            astc->free_context(astc->contexts[i]);
        }
        if (status == INLAY_OK && astc->errors[i]) {
            status =
                astc->errors[i] == OUT_OF_MEMORY
                    ? log_no_memory(astc->job->log)
                    : log_error(astc->job->log, INLAY_NO_CODEC, IN_FILE(astc->job->file),
                                "libastcenc failed with error %d; install a version from 3 to 5 that suits "
                                "this processor",
                                astc->errors[i]);
        }
    }
    library_close(astc->library);
    free(astc);
    return status;
}

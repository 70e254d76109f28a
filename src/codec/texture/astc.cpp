#include "codec/texture/astc.h"

#include <astcenc.h>
#include <cstdlib>
#include <new>

static const astcenc_swizzle rgba_order = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

static void note(AstcCoder *coder, astcenc_error error) {
    coder->lacks_memory = error == ASTCENC_ERR_OUT_OF_MEM;
    coder->error = error && !coder->lacks_memory ? astcenc_get_error_string(error) : nullptr;
}

// The library allocates with `new`, and an exception must not reach the C code. WebAssembly has no C++
// runtime: there a failure ends the run, and JavaScript reports the lack of memory.
#ifdef __wasm__
void *operator new(size_t size) {
    void *block = malloc(size);
    if (!block) {
        abort();
    }
    return block;
}

void *operator new[](size_t size) {
    return operator new(size);
}

void operator delete(void *block, size_t) noexcept {
    free(block);
}

void operator delete[](void *block) noexcept {
    free(block);
}

template <typename Work> static bool has_memory_for(Work work) {
    work();
    return true;
}
#else
template <typename Work> static bool has_memory_for(Work work) {
    try {
        work();
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
#endif

template <typename Call>
static void run(AstcCoder *coder, const AstcSettings *settings, unsigned flags, AstcImage image, Call call) {
    static const float presets[] = {ASTCENC_PRE_FASTEST, ASTCENC_PRE_FAST, ASTCENC_PRE_MEDIUM};
    if (coder->lacks_memory || coder->error) {
        return;
    }
    bool has_memory = has_memory_for([&] {
        astcenc_error error = ASTCENC_SUCCESS;
        if (!coder->context) {
            astcenc_config config;
            error = astcenc_config_init(settings->is_srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR,
                                        settings->side, settings->side, 1, presets[settings->effort], flags,
                                        &config);
            error = error ? error : astcenc_context_alloc(&config, 1, &coder->context);
        }
        astcenc_image slices = {unsigned(image.w), unsigned(image.h), 1, ASTCENC_TYPE_U8, &image.pixels};
        note(coder, error ? error : call(&slices));
    });
    if (!has_memory) {
        note(coder, ASTCENC_ERR_OUT_OF_MEM);
    }
}

void astc_encode(AstcCoder *coder, const AstcSettings *settings, AstcImage image, uint8_t *blocks,
                 size_t size) {
    // It starts sooner without the tables of blocks that its effort never makes.
    unsigned flags =
        ASTCENC_FLG_SELF_DECOMPRESS_ONLY | (settings->weighs_by_alpha ? ASTCENC_FLG_USE_ALPHA_WEIGHT : 0);
    run(coder, settings, flags, image, [&](astcenc_image *slices) {
        return astcenc_compress_image(coder->context, slices, &rgba_order, blocks, size, 0);
    });
}

void astc_decode(AstcCoder *coder, const AstcSettings *settings, const uint8_t *blocks, size_t size,
                 AstcImage image) {
    run(coder, settings, ASTCENC_FLG_DECOMPRESS_ONLY, image, [&](astcenc_image *slices) {
        return astcenc_decompress_image(coder->context, blocks, size, slices, &rgba_order, 0);
    });
}

void astc_free(AstcCoder *coder) {
    if (coder->context) {
        astcenc_context_free(coder->context);
    }
}

#include "model/texture.h"

const char *const plane_names[PLANE_COUNT] = {NULL, "normal", "emissive", "mask"};

const char *const texture_names[] = {"png", "png8", "webp", "jpg", "ktx2", "dds", NULL};
const char *const texture_extensions[] = {".png", ".png", ".webp", ".jpg", ".ktx2", ".dds", NULL};

const char *const pixel_format_names[] = {"auto",     "rgba8",    "bc1",      "bc3",      "bc7",
                                          "astc-4x4", "astc-5x5", "astc-6x6", "astc-8x8", NULL};
const char *const page_filter_names[] = {"auto", "nearest", "linear", NULL};
const PixelLayout pixel_layouts[] = {{1, 4},  {1, 4},  {4, 8},  {4, 16}, {4, 16},
                                     {4, 16}, {5, 16}, {6, 16}, {8, 16}};

size_t texture_level_bytes(const TextureSettings *settings, inlay_size size) {
    const PixelLayout *layout = &pixel_layouts[settings->pixel_format];
    return (size_t)((size.w - 1) / layout->side + 1) * (size_t)((size.h - 1) / layout->side + 1) *
           layout->bytes;
}

int texture_stored_levels(const TextureSettings *settings, inlay_size page) {
    int count = texture_level_count(settings);
    while (settings->mipmaps && settings->whole_mip_chain && max_int(page.w, page.h) >> count) {
        count++;
    }
    return count;
}

const char *texture_pixel_format_name(const TextureSettings *settings) {
    static const char *const names[] = {"RGBA8888", "RGBA8888", "BC1",      "BC3",     "BC7",
                                        "ASTC_4x4", "ASTC_5x5", "ASTC_6x6", "ASTC_8x8"};
    return settings->kind == TEXTURE_JPG ? "RGB888" : names[settings->pixel_format];
}

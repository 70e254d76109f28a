// The rows of engines that tests/engines runs are held to what those draw. The others follow their loaders.
// The clear pixels of BC1 are black, so it is only for engines that can take it as premultiplied.
#include "export/page_needs.h"

#include "base/text.h"

#define TEXTURES(...)                   \
    .textures = (const char *const[]) { \
        __VA_ARGS__, NULL               \
    }

const inlay_page_needs any_needs = {.premultiplied = true};

const inlay_page_needs json_needs = {.premultiplied = true, .filter = true};

// WebGL 1 has no mip levels for other sizes than powers of two.
const inlay_page_needs phaser_needs = {TEXTURES("png", "webp", "jpg"), .alpha = INLAY_ALPHA_MULTIPLIED,
                                       .pot_mipmaps = true, .filter = true};

// Its KTX2 loader knows no block format but Basis. WebGL would refuse the odd sizes in a whole chain of
// blocks.
const inlay_page_needs pixi_needs = {TEXTURES("png", "webp", "jpg", "dds", "ktx2/rgba8"),
                                     .alpha = INLAY_ALPHA_MULTIPLIED, .unorm_ktx2 = true,
                                     .premultiplied = true, .filter = true};

const inlay_page_needs css_needs = {TEXTURES("png", "webp", "jpg"), .alpha = INLAY_ALPHA_MULTIPLIED,
                                    .filter = true};

// It takes BC1 as opaque, and has no UNORM rgba8 in KTX2. A texture cannot choose how it is blended.
const inlay_page_needs godot_needs = {TEXTURES("png", "webp", "jpg", "dds/rgba8", "dds/bc3", "dds/bc7",
                                               "ktx2/bc3", "ktx2/bc7", "ktx2/astc-4x4"),
                                      .alpha = INLAY_ALPHA_BLED, .unorm_ktx2 = true, .whole_mip_chain = true,
                                      .filter = true};

// It makes mip levels for every rgba8 DDS, and miscounts stored ones unless the sides are powers of two.
const inlay_page_needs godot3_needs = {TEXTURES("png", "webp", "jpg", "dds/bc3"), .alpha = INLAY_ALPHA_BLED,
                                       .pot_mipmaps = true, .whole_mip_chain = true};

// Its importer of DDS and KTX makes no sprites, and its sprite shaders multiply by alpha.
const inlay_page_needs unity_needs = {TEXTURES("png", "jpg"), .alpha = INLAY_ALPHA_BLED, .filter = true};

// Its loader takes one channel for alpha, and core OpenGL has no format for grey with alpha. The runtimes of
// Spine include libGDX's.
const inlay_page_needs libgdx_needs = {TEXTURES("png", "jpg"), .alpha = INLAY_ALPHA_STRAIGHT,
                                       .premultiplied = true,  .color_png = true,
                                       .pot_mipmaps = true,    .filter = true};
const inlay_page_needs spine_needs = {TEXTURES("png", "webp", "jpg"),
                                      .alpha = INLAY_ALPHA_STRAIGHT,
                                      .premultiplied = true,
                                      .color_png = true,
                                      .pot_mipmaps = true,
                                      .filter = true};

// It multiplies no PNG of grey with alpha, and takes every DDS for S3TC with straight alpha.
const inlay_page_needs cocos2d_needs = {TEXTURES("png", "webp", "jpg", "dds/bc3"),
                                        .alpha = INLAY_ALPHA_MULTIPLIED, .color_png = true,
                                        .whole_mip_chain = true, .pot_mipmaps = true};

// To make mip levels, it pads a page to powers of two, which wastes more than packing to them.
const inlay_page_needs starling_needs = {TEXTURES("png", "jpg"), .alpha = INLAY_ALPHA_MULTIPLIED,
                                         .pot_mipmaps = true};

const inlay_page_needs tiled_needs = {TEXTURES("png", "webp", "jpg"), .alpha = INLAY_ALPHA_MULTIPLIED};

const inlay_page_needs love_needs = {TEXTURES("png", "jpg", "dds"), .alpha = INLAY_ALPHA_STRAIGHT,
                                     .premultiplied = true, .whole_mip_chain = true, .filter = true};

// A program with a loader of its own.
const inlay_page_needs c_needs = {.alpha = INLAY_ALPHA_STRAIGHT, .premultiplied = true, .filter = true};

const inlay_page_needs sdl_needs = {TEXTURES("png", "webp", "jpg"), .alpha = INLAY_ALPHA_STRAIGHT,
                                    .premultiplied = true, .filter = true};

// It is built without JPEG by default, takes BC1 as opaque, and wants even an rgba8 DDS to have whole blocks.
const inlay_page_needs raylib_needs = {TEXTURES("png", "dds/bc3"), .alpha = INLAY_ALPHA_STRAIGHT,
                                       .premultiplied = true, .whole_mip_chain = true, .filter = true};

bool texture_word_covers(const char *word, TextureKind kind, PixelFormat pixel_format) {
    const char *name = texture_extensions[kind] + 1;
    const char *rest = text_starts_with(word, name) ? word + strlen(name) : NULL;
    return rest && (!*rest || (*rest == '/' && kind_holds_blocks(kind) &&
                               text_equal(rest + 1, pixel_format_names[pixel_format])));
}

bool needs_allow_texture(const inlay_page_needs *needs, TextureKind kind, PixelFormat pixel_format) {
    for (const char *const *word = needs->textures; word && *word; word++) {
        if (texture_word_covers(*word, kind, pixel_format)) {
            return true;
        }
    }
    return !needs->textures;
}

bool needs_allow_premultiplied(const inlay_page_needs *needs, TextureKind kind) {
    return needs->premultiplied && (needs->alpha != INLAY_ALPHA_MULTIPLIED || kind_holds_blocks(kind));
}

bool needs_show_clear_color(const inlay_page_needs *needs, TextureKind kind) {
    return kind != TEXTURE_JPG && (needs->alpha == INLAY_ALPHA_STRAIGHT || kind_holds_blocks(kind));
}

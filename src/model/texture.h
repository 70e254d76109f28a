// What a page holds (colour, normals and so on), and how it is stored.
#ifndef INLAY_MODEL_TEXTURE_H
#define INLAY_MODEL_TEXTURE_H

#include "base/common.h"
#include "inlay.h"

/** The images that a sprite can have: its colour, and companions that share its place on the page. */
typedef enum Plane { PLANE_COLOR, PLANE_NORMAL, PLANE_EMISSIVE, PLANE_MASK, PLANE_COUNT } Plane;

/** NULL for the colour. */
extern const char *const plane_names[PLANE_COUNT];

/** The pixel to use where a sprite has no such companion: flat, or clear. */
static inline uint32_t plane_neutral(Plane plane) {
    return plane == PLANE_NORMAL ? 0xFFFF8080 : 0;
}

/** Its pixels are data, so gamma and colour profiles do not apply. */
static inline bool plane_is_data(Plane plane) {
    return plane == PLANE_NORMAL || plane == PLANE_MASK;
}

/** Levels that keep sprites apart; and those of a whole chain, for the largest page. */
enum { MOST_MIP_LEVELS = 8, MOST_STORED_LEVELS = 16 };

typedef enum TextureKind {
    TEXTURE_PNG,
    TEXTURE_PNG8,
    TEXTURE_WEBP,
    TEXTURE_JPG,
    TEXTURE_KTX2,
    TEXTURE_DDS
} TextureKind;

typedef enum PixelFormat {
    PIXEL_FORMAT_AUTO,
    PIXEL_FORMAT_RGBA8,
    PIXEL_FORMAT_BC1,
    PIXEL_FORMAT_BC3,
    PIXEL_FORMAT_BC7,
    PIXEL_FORMAT_ASTC_4X4,
    PIXEL_FORMAT_ASTC_5X5,
    PIXEL_FORMAT_ASTC_6X6,
    PIXEL_FORMAT_ASTC_8X8,
} PixelFormat;

/** How the engine is to sample a page. */
typedef enum PageFilter { PAGE_FILTER_AUTO, PAGE_FILTER_NEAREST, PAGE_FILTER_LINEAR } PageFilter;

/** By these enums; they end with NULL. */
extern const char *const texture_names[];
extern const char *const texture_extensions[];
extern const char *const pixel_format_names[];
extern const char *const page_filter_names[];

/** The blocks in which a GPU holds a pixel format. */
typedef struct PixelLayout {
    int side;
    uint32_t bytes;
} PixelLayout;

extern const PixelLayout pixel_layouts[];

typedef struct TextureSettings {
    int kind;         // TextureKind
    int pixel_format; // PixelFormat
    int quality;      /**< 0 if unset. */
    const char *background;
    uint32_t background_color; /**< From `background`, once a run has checked it. */
    bool dither, bleed, premultiply;
    bool bleeds_fully; /**< Under every clear pixel of a sprite, and not only as far as filtering reaches. */
    int filter;        // PageFilter
    bool mipmaps;
    int mip_levels;
    int grid_step; /**< Where variants share a layout, the pixels to a step of its grid; otherwise 0. */
    /** From the consumers' inlay_page_needs. Clear colour shows where one filters this page unmultiplied. */
    bool shows_clear_color, color_png, unorm_ktx2, whole_mip_chain;
} TextureSettings;

static inline bool kind_holds_blocks(TextureKind kind) {
    return kind == TEXTURE_KTX2 || kind == TEXTURE_DDS;
}

static inline bool texture_holds_blocks(const TextureSettings *settings) {
    return kind_holds_blocks(settings->kind);
}

static inline bool texture_is_png(const TextureSettings *settings) {
    return settings->kind == TEXTURE_PNG || settings->kind == TEXTURE_PNG8;
}

static inline bool texture_is_astc(const TextureSettings *settings) {
    return settings->pixel_format >= PIXEL_FORMAT_ASTC_4X4;
}

/** BC1 is premultiplied as it is, since its alpha is all or nothing and its clear pixels are black. */
static inline bool texture_multiplies_color(const TextureSettings *settings) {
    return settings->premultiply && settings->pixel_format != PIXEL_FORMAT_BC1;
}

static inline int texture_level_count(const TextureSettings *settings) {
    return settings->mipmaps ? settings->mip_levels : 1;
}

/** The side, on the page, of a pixel of the smallest level. */
static inline int texture_texel_side(const TextureSettings *settings) {
    return 1 << (texture_level_count(settings) - 1);
}

/** Likewise of a block. No two sprites share such a cell. */
static inline int texture_cell_side(const TextureSettings *settings) {
    return texture_texel_side(settings) * pixel_layouts[settings->pixel_format].side *
           max_int(settings->grid_step, 1);
}

/** How many levels a page of this size has in video memory. */
int texture_stored_levels(const TextureSettings *settings, inlay_size page);

static inline inlay_size size_of_level(inlay_size page, int level) {
    return (inlay_size){max_int(page.w >> level, 1), max_int(page.h >> level, 1)};
}

/** As data files name it, such as "RGBA8888" or "BC7". */
const char *texture_pixel_format_name(const TextureSettings *settings);

/** Of one mip level, in video memory. */
size_t texture_level_bytes(const TextureSettings *settings, inlay_size size);

#endif

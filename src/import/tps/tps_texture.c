// How a TexturePacker project stores its pages.
#include "base/json_write.h"
#include "base/text.h"
#include "export/page_needs.h"
#include "import/project_text.h"
#include "import/tps/tps.h"

static const struct {
    const char *theirs;
    PixelFormat ours;
} gpu_formats[] = {
    {"RGBA8888", PIXEL_FORMAT_RGBA8},    {"DXT1", PIXEL_FORMAT_BC1},
    {"DXT5", PIXEL_FORMAT_BC3},          {"ASTC_4x4", PIXEL_FORMAT_ASTC_4X4},
    {"ASTC_5x5", PIXEL_FORMAT_ASTC_5X5}, {"ASTC_6x6", PIXEL_FORMAT_ASTC_6X6},
    {"ASTC_8x8", PIXEL_FORMAT_ASTC_8X8},
};

static const char *text_or(const Tps *tps, const char *key, const char *otherwise) {
    const char *text = as_text(tps->parsing, field(tps->root, key));
    return text ? text : otherwise;
}

static const inlay_page_needs *needs_of(const Tps *tps) {
    return tps->format ? tps->format->info.needs : &any_needs;
}

// Auto if we have no such format for this kind of texture.
static PixelFormat find_pixel_format(TextureKind kind, const char *name) {
    for (size_t i = 0; kind_holds_blocks(kind) && i < COUNT_OF(gpu_formats); i++) {
        if (text_equal(name, gpu_formats[i].theirs) &&
            (kind == TEXTURE_KTX2 || gpu_formats[i].ours < PIXEL_FORMAT_ASTC_4X4)) {
            return gpu_formats[i].ours;
        }
    }
    return PIXEL_FORMAT_AUTO;
}

static TextureKind write_kind(const Tps *tps, const char *pixels) {
    const char *name = text_or(tps, "textureFormat", "png");
    for (int kind = 0; texture_names[kind]; kind++) {
        PixelFormat format = find_pixel_format(kind, pixels);
        if (text_equal(name, texture_names[kind]) &&
            needs_allow_texture(needs_of(tps), kind, format ? format : PIXEL_FORMAT_RGBA8)) {
            if (kind != TEXTURE_PNG) {
                json_text(tps->out, PROJECT_KEY("texture"), name);
            }
            return (TextureKind)kind;
        }
    }
    TPS_LEAVE_OUT(tps, "textureFormat is %s. Pages are lossless PNG", name);
    return TEXTURE_PNG;
}

static PixelFormat write_pixel_format(const Tps *tps, TextureKind kind, const char *name) {
    PixelFormat ours = find_pixel_format(kind, name);
    if (kind_holds_blocks(kind)) {
        json_text(tps->out, PROJECT_KEY("pixel-format"),
                  pixel_format_names[ours ? ours : PIXEL_FORMAT_RGBA8]);
    }
    if (!ours && !text_equal(name, "RGBA8888") && !(kind == TEXTURE_JPG && text_equal(name, "RGB888"))) {
        TPS_LEAVE_OUT(tps, "outputFormat is %s. Pages keep 8 bits a channel", name);
    }
    return ours;
}

// Older releases have a switch for this, and one for bleeding.
static bool asks_to_premultiply(const Tps *tps) {
    return says(field(tps->root, "alphaHandling"), "PremultiplyAlpha") ||
           says(field(tps->root, "premultiplyAlpha"), "true");
}

// Past 100, a WebP is lossless.
static void write_quality(const Tps *tps, TextureKind kind) {
    const Json *quality = field(tps->root, kind == TEXTURE_JPG ? "jpgQuality" : "webpQualityLevel");
    if (!quality || (kind != TEXTURE_JPG && kind != TEXTURE_WEBP) || as_int(tps->parsing, quality) > 100) {
        return;
    }
    if (kind == TEXTURE_WEBP && asks_to_premultiply(tps) && needs_allow_premultiplied(needs_of(tps), kind)) {
        TPS_LEAVE_OUT(tps, "webpQualityLevel. Premultiplied pages are lossless, or their clear pixels glow");
    } else {
        json_int(tps->out, PROJECT_KEY("quality"), max_int(as_int(tps->parsing, quality), 1));
    }
}

static void write_alpha(const Tps *tps, TextureKind kind, PixelFormat pixel_format) {
    const Json *handling = field(tps->root, "alphaHandling");
    bool premultiplies = asks_to_premultiply(tps);
    bool bleeds =
        says(handling, "ReduceBorderArtifacts") || says(field(tps->root, "reduceBorderArtifacts"), "true");
    if (kind == TEXTURE_JPG && (premultiplies || bleeds)) {
        TPS_LEAVE_OUT(tps, "%s. A jpg has no alpha, so its sprites lie on \"background\"",
                      premultiplies ? "PremultiplyAlpha" : "ReduceBorderArtifacts");
    } else if (premultiplies && !needs_allow_premultiplied(needs_of(tps), kind)) {
        TPS_LEAVE_OUT(tps, "PremultiplyAlpha. The engine multiplies by alpha itself");
    } else if (pixel_format == PIXEL_FORMAT_BC1 && bleeds && !premultiplies) {
        TPS_LEAVE_OUT(tps, "ReduceBorderArtifacts. The clear pixels of DXT1 are black");
    } else if (premultiplies || bleeds) {
        buffer_text(tps->out,
                    premultiplies ? PROJECT_KEY("premultiply") "true" : PROJECT_KEY("bleed") "true");
    }
}

bool tps_write_texture(const Tps *tps) {
    const char *pixels = text_or(tps, "outputFormat", "RGBA8888");
    TextureKind kind = write_kind(tps, pixels);
    PixelFormat pixel_format = write_pixel_format(tps, kind, pixels);
    write_quality(tps, kind);
    write_alpha(tps, kind, pixel_format);
    return pixel_format > PIXEL_FORMAT_RGBA8;
}

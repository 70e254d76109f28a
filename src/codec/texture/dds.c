// The head of a DirectDraw Surface. The Direct3D 10 extension is added only where it is needed, since older
// readers refuse it.
#include "codec/texture/writers.h"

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

void dds_write_head(const TextureJob *job, LevelPlan *plan, Buffer *out) {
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

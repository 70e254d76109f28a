#include "codec/png_write_image.h"

static bool encode_band(PngEncoder *encoder, Image image, const PngPlan *plan, int top, Arena *arena,
                        PngBand *band) {
    int rows = min_int(plan->band_rows, image.h - top);
    size_t stride = 0;
    Pixel *canvas = png_encoder_canvas(encoder, plan, rows, &stride);
    for (int row = 0; canvas && row < rows; row++) {
        memcpy(canvas + (size_t)row * stride, image.pixels + (size_t)(top + row) * (size_t)image.w,
               (size_t)image.w * sizeof(Pixel));
    }
    return canvas && png_encode_band(encoder, plan, rows, arena, band);
}

bool png_write_image(PngEncoder *encoder, Image image, const char *mark, Buffer *out) {
    PngPlan plan;
    png_plan(&plan, (inlay_size){image.w, image.h}, NULL, EFFORT_GOOD);
    png_write_head(out, &plan, mark);
    Arena arena = {0};
    PngBand *bands = ARENA_ARRAY(&arena, PngBand, (size_t)plan.band_count);
    bool done = bands != NULL;
    for (int i = 0; i < plan.band_count && done; i++) {
        if ((done = encode_band(encoder, image, &plan, i * plan.band_rows, &arena, &bands[i]))) {
            buffer_append(out, bands[i].bytes.data, bands[i].bytes.size);
        }
    }
    if (done) {
        png_write_tail(out, &plan, bands);
    }
    arena_free(&arena);
    return done && !out->failed;
}

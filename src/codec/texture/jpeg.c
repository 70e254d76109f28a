// JPEG, on libjpeg-turbo.
#include "codec/texture/writers.h"

#if INLAY_JPEG

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

enum { USUAL_QUALITY = 90 };

typedef struct Jpeg {
    struct jpeg_compress_struct info;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    Buffer *out;
    uint8_t pending[16384];
} Jpeg;

static void give_up(j_common_ptr info) {
    longjmp(((Jpeg *)info->client_data)->escape, 1);
}

static void start_pending(j_compress_ptr info) {
    Jpeg *jpeg = info->client_data;
    jpeg->destination.next_output_byte = jpeg->pending;
    jpeg->destination.free_in_buffer = sizeof jpeg->pending;
}

static boolean take_all_pending(j_compress_ptr info) {
    Jpeg *jpeg = info->client_data;
    buffer_append(jpeg->out, jpeg->pending, sizeof jpeg->pending);
    start_pending(info);
    return TRUE;
}

static void take_last_pending(j_compress_ptr info) {
    Jpeg *jpeg = info->client_data;
    buffer_append(jpeg->out, jpeg->pending, sizeof jpeg->pending - jpeg->destination.free_in_buffer);
}

// Leaves three bytes a pixel at the row's start.
static JSAMPROW flatten(Pixel *row, int width, Pixel background) {
    uint8_t *out = (uint8_t *)row;
    for (int x = 0; x < width; x++) {
        Pixel pixel = row[x];
        unsigned alpha = pixel_alpha(pixel);
        for (int shift = 0; shift < 24; shift += 8) {
            unsigned mixed = (pixel >> shift & 255) * alpha + (background >> shift & 255) * (255 - alpha);
            *out++ = (uint8_t)((mixed + 127) / 255);
        }
    }
    return (JSAMPROW)row;
}

static void encode(const TextureJob *job, Jpeg *jpeg, Image page) {
    j_compress_ptr info = &jpeg->info;
    jpeg_create_compress(info);
    info->dest = &jpeg->destination;
    info->image_width = (JDIMENSION)page.w;
    info->image_height = (JDIMENSION)page.h;
    info->input_components = 3;
    info->in_color_space = JCS_RGB;
    jpeg_set_defaults(info);
    jpeg_set_quality(info, job->settings->quality ? job->settings->quality : USUAL_QUALITY, TRUE);
    info->comp_info[0].h_samp_factor = info->comp_info[0].v_samp_factor = 1; // or colour crosses the padding
    info->optimize_coding = job->effort != EFFORT_FAST;
    jpeg_start_compress(info, TRUE);
    jpeg_write_marker(info, JPEG_COM, (const JOCTET *)job->mark, (unsigned)strlen(job->mark));
    for (int y = 0; y < page.h; y++) {
        JSAMPROW row =
            flatten(page.pixels + (size_t)y * (size_t)page.w, page.w, job->settings->background_color);
        jpeg_write_scanlines(info, &row, 1);
    }
    jpeg_finish_compress(info);
}

// Every page and setting is within the format's limits, so only memory can fail.
static bool try_to_encode(const TextureJob *job, Jpeg *jpeg, Image page) {
    jpeg->info.err = jpeg_std_error(&jpeg->errors);
    jpeg->info.client_data = jpeg;
    jpeg->errors.error_exit = give_up;
    if (setjmp(jpeg->escape)) {
        return false;
    }
    encode(job, jpeg, page);
    return true;
}

inlay_status jpeg_write(const TextureJob *job, Image page, Buffer *out) {
    Jpeg jpeg = {.destination = {NULL, 0, start_pending, take_all_pending, take_last_pending}, .out = out};
    bool is_encoded = try_to_encode(job, &jpeg, page);
    jpeg_destroy_compress(&jpeg.info);
    return is_encoded ? INLAY_OK : log_no_memory(job->log);
}

#endif

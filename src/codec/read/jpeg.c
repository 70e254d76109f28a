// JPEG, on libjpeg-turbo.
#include "codec/read/color.h"

#if INLAY_JPEG

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    PROFILE_MARKER = JPEG_APP0 + 2,
    HUFFMAN_BEST_RATIO = DCTSIZE2 * 8, // pixels for a byte, at one bit a block
};

typedef struct Jpeg {
    Reader *reader;
    struct jpeg_decompress_struct info;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
} Jpeg;

static void give_up(j_common_ptr info) {
    longjmp(((Jpeg *)info->client_data)->escape, 1);
}

// After most warnings the library would make up the missing pixels.
static void handle_message(j_common_ptr info, int level) {
    int code = info->err->msg_code;
    bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                       code == JWRN_NOT_SEQUENTIAL || code == JWRN_BOGUS_ICC;
    if (level < 0 && !is_harmless) {
        give_up(info);
    }
}

static inlay_status explain(Jpeg *jpeg) {
    char text[JMSG_LENGTH_MAX];
    switch (jpeg->errors.msg_code) {
    case JWRN_JPEG_EOF:
        return reader_cut_short(jpeg->reader);
    case JERR_OUT_OF_MEMORY:
        return reader_no_memory(jpeg->reader);
    case JERR_BAD_PRECISION:
        snprintf(text, sizeof text, "%d bits a sample", jpeg->info.data_precision);
        return reader_unsupported(jpeg->reader, text);
    case JERR_SOF_UNSUPPORTED:
        return reader_unsupported(jpeg->reader, "lossless or hierarchical coding");
    case JERR_CONVERSION_NOTIMPL:
        return reader_unsupported(jpeg->reader, "an unknown colour space");
    default:
        jpeg->errors.format_message((j_common_ptr)&jpeg->info, text);
        return reader_damaged(jpeg->reader, text);
    }
}

static Orientation find_orientation(const Jpeg *jpeg) {
    for (jpeg_saved_marker_ptr marker = jpeg->info.marker_list; marker; marker = marker->next) {
        Bytes content = {marker->data, marker->data_length};
        if (BYTES_MATCH(content, 0, "Exif")) {
            return orientation_from_exif(content);
        }
    }
    return TOP_LEFT;
}

static inlay_status read_profile(Jpeg *jpeg) {
    JOCTET *icc = NULL;
    unsigned size = 0;
    jpeg_read_icc_profile(&jpeg->info, &icc, &size);
    inlay_status status = color_space_from_icc(jpeg->reader, (Bytes){icc, size}, jpeg->info.num_components);
    free(icc);
    return status;
}

static void read_rows(Jpeg *jpeg, Pixel *canvas) {
    struct jpeg_decompress_struct *info = &jpeg->info;
    bool has_inks = info->out_color_space == JCS_CMYK;
    info->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(info);
    while (info->output_scanline < info->output_height) {
        Pixel *pixels = canvas + (size_t)info->output_scanline * info->output_width;
        JSAMPROW row = (JSAMPROW)pixels;
        jpeg_read_scanlines(info, &row, 1);
        // Adobe stores inks inverted, and every other writer has followed.
        for (size_t x = 0; has_inks && x < info->output_width; x++, row += 4) {
            pixels[x] = pixel_from_inks(jpeg->reader->inks, row[0], row[1], row[2], row[3], 255);
        }
    }
}

static inlay_status decompress(Jpeg *jpeg) {
    Reader *reader = jpeg->reader;
    struct jpeg_decompress_struct *info = &jpeg->info;
    jpeg_create_decompress(info);
    jpeg_mem_src(info, reader->file.data, reader->file.size);
    jpeg_save_markers(info, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(info, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(info, TRUE);
    inlay_status status = reader_set_size(reader, info->image_width, info->image_height);
    status = status ? status : read_profile(jpeg);
    if (status) {
        return status;
    }
    if (!info->arith_code && reader_pixel_count(reader) / HUFFMAN_BEST_RATIO > reader->file.size) {
        return reader_cut_short(reader);
    }
    reader->orientation = find_orientation(jpeg);
    if (!reader_fits(reader, reader->size)) {
        return reader_too_large(reader, reader->size);
    }
    Pixel *canvas = reader_canvas(reader);
    if (!canvas) {
        return reader_no_memory(reader);
    }
    read_rows(jpeg, canvas);
    return reader_keep_canvas(reader);
}

static inlay_status decompress_or_explain(Jpeg *jpeg) {
    if (setjmp(jpeg->escape)) {
        return explain(jpeg);
    }
    return decompress(jpeg);
}

static inlay_status read_jpeg(Reader *reader) {
    Jpeg jpeg = {reader};
    jpeg.info.client_data = &jpeg;
    jpeg.info.err = jpeg_std_error(&jpeg.errors);
    jpeg.errors.error_exit = give_up;
    jpeg.errors.emit_message = handle_message;
    inlay_status status = decompress_or_explain(&jpeg);
    jpeg_destroy_decompress(&jpeg.info);
    return status;
}

#else
#define read_jpeg NULL
#endif

static bool is_jpeg(Bytes file) {
    return BYTES_MATCH(file, 0, "\xFF\xD8\xFF");
}

const Codec jpeg_codec = {
    {"JPEG", (const char *const[]){".jpg", ".jpeg", ".jpe", ".jfif", NULL}}, is_jpeg, read_jpeg};

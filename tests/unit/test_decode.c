#include "decoding.h"
#include "host/system.h"
#include "testing.h"

#include "codec/read/reader.h"

#define LITERAL(text) \
    { (const uint8_t *)(text), sizeof(text) - 1 }

TEST(files_that_are_not_read_are_named) {
    const struct {
        Bytes file;
        const char *words;
    } cases[] = {
        {LITERAL(""), "empty"},
        {LITERAL("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"), "`git lfs pull`"},
        {LITERAL("BM stands for bitmap, but these are only words"), "not an image"},
        {LITERAL("<!DOCTYPE html>\n<html><svg></svg></html>"), "web page"},
        {LITERAL("8BPS\0\1"), "Photoshop file is cut short"},
        {LITERAL("\x80\0\0\0\xE0\xA5"), "Aseprite file is cut short"},
        {LITERAL("\0\0\0\034ftypavif"), "AVIF"},
        {LITERAL("\0\0\0\030ftypheic"), "HEIC"},
        {LITERAL("\x89PNG\r\n\x1A\n\0\0\0\4CgBI............................"), "Apple"},
        {LITERAL("qoif\0\0\x40\0\0\0\x40\0\4\0\0\0\0\0\0\0\0\1"), "cut short"},
        {LITERAL("\0\0\x0A\0\0\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\x20\x08"), "65535x65535, past the limit"},
    };
    Decoders decoders = decoders_create();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(&decoders, cases[i].file, cases[i].words);
    }
    decoders_destroy(&decoders);
}

TEST(extensions_match_in_any_case) {
    assert_true(codec_reads_extension(".PNG") && codec_reads_extension(".Jpeg"));
    assert_false(codec_reads_extension(".pn") || codec_reads_extension(".pngs") || codec_reads_extension(""));
    assert_string_equal(codec_unsupported_format(".XCF"), "GIMP");
    assert_null(codec_unsupported_format(".txt"));
    for (size_t i = 0; inlay_codec(i); i++) {
        for (const char *const *extension = inlay_codec(i)->extensions; *extension; extension++) {
            assert_true(codec_reads_extension(*extension));
            assert_null(codec_unsupported_format(*extension));
        }
    }
}

TEST(without_a_renderer_svg_is_refused) {
    Arena arena = {0};
    Decoded decoded;
    Decoder *decoder = decoder_create(NULL, NULL);
    assert_int_equal(decoder_read(decoder, (Bytes)LITERAL("<svg/>"), ".svg", 0, &arena, &decoded),
                     INLAY_NO_CODEC);
    assert_string_equal(
        decoded.error,
        "this build of inlay cannot read SVG; export the image as PNG, or use inlay's npm package or .deb");
    decoder_destroy(decoder);
}

TEST(an_svg_can_be_drawn_at_another_scale) {
    Bytes file = LITERAL("<svg xmlns='http://www.w3.org/2000/svg' width='8' height='6'>"
                         "<rect x='0.5' y='1' width='3' height='2' fill='red'/></svg>");
    Arena arena = {0};
    Decoded decoded;
    Decoder *decoder = decoder_create(NULL, system_host.svg);
    inlay_status status =
        decoder_read_request(decoder, file, &(Request){".svg", .scale = 2}, &arena, &decoded);
    decoder_destroy(decoder);
    if (status == INLAY_NO_CODEC) {
        skip();
    }
    TrimmedImage drawn = decoded.trimmed;
    assert_true(status == INLAY_OK && drawn.source.w == 16 && drawn.x == 1 && drawn.image.w == 6 &&
                drawn.image.h == 4);
    assert_int_equal(drawn.image.pixels[0], pixel_make(255, 0, 0, 255));
    arena_free(&arena);
}

// Bytes that follow the first picture may be lost without harm, but no pixel may be made up.
static void check_cuts(Decoders *decoders, const char *name, Bytes file) {
    Decoded whole;
    if (decoders_read(decoders, file, &whole) != INLAY_OK) {
        assert_string_equal(name, "testorig12.jpg");
        return;
    }
    for (size_t step = 1; step < file.size; step += step / 2 + 1) {
        const size_t sizes[] = {step, file.size - step};
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            Decoded cut;
            inlay_status status = decoders_read(decoders, (Bytes){file.data, sizes[i]}, &cut);
            if (status == INLAY_OK) {
                assert_trimmed_from(&cut.trimmed, whole.trimmed.image, TRIM_OFF);
            } else if (status != INLAY_BAD_INPUT || (sizes[i] >= 18 && !strstr(cut.error, "cut short"))) {
                fail_msg("%s cut to %zu bytes: %s", name, sizes[i], cut.error);
            }
        }
    }
}

TEST(cut_files_are_refused_not_padded) {
    static const char *const formats[][2] = {{"corpus/formats/bmp", "BMP"},   {"corpus/formats/tga", "TGA"},
                                             {"corpus/formats/tiff", "TIFF"}, {"corpus/formats/webp", "WebP"},
                                             {"corpus/formats/jpeg", "JPEG"}, {"corpus/formats/gif", "GIF"},
                                             {"corpus/formats/qoi", "QOI"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        assert_true(check_test_files(formats[i][0], formats[i][1], check_cuts) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_that_are_not_read_are_named),
        cmocka_unit_test(extensions_match_in_any_case),
        cmocka_unit_test(without_a_renderer_svg_is_refused),
        cmocka_unit_test(an_svg_can_be_drawn_at_another_scale),
        cmocka_unit_test(cut_files_are_refused_not_padded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

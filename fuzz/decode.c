// Any bytes as an image file: there must be no crash, and the vector code must agree with the portable code.
// The picture is then read as a nine-patch.
#include "image/expand.h"
#include "image/nine_patch.h"
#include "support/images.h"

static inlay_status decode(CpuLevel cpu, Bytes file, Arena *arena, Decoded *decoded) {
    Decoder *decoder = fresh_decoder();
    decoder->cpu = cpu;
    Request request = {".png", (int)(file.size % 3) - 1, .takes_indexed = cpu != CPU_PORTABLE,
                       .size_limit.size = {file.size % 5 ? 0 : 9, 5}};
    inlay_status status = decoder_read_request(decoder, file, &request, arena, decoded);
    REQUIRE(status != INLAY_OK || decoded->is_too_large || image_expand(&decoded->trimmed.image, arena));
    return status;
}

static bool are_equal(const TrimmedImage *a, const TrimmedImage *b) {
    return a->x == b->x && a->y == b->y && a->image.w == b->image.w && a->image.h == b->image.h &&
           !a->image.pixels == !b->image.pixels &&
           (!a->image.pixels || memcmp(a->image.pixels, b->image.pixels, image_bytes(a->image)) == 0);
}

static void check_guides(Image image) {
    NinePatch patch;
    if (nine_patch_read(image, &patch)) {
        inlay_insets slice = patch.slice;
        REQUIRE(slice.left >= 0 && slice.right >= 0 && slice.left + slice.right <= image.w - 2);
        REQUIRE(slice.top >= 0 && slice.bottom >= 0 && slice.top + slice.bottom <= image.h - 2);
    } else {
        REQUIRE(*patch.fault);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Bytes file = prepare_file(&arena, data, size);
    Decoded plain;
    Decoded fast;
    inlay_status status = decode(CPU_PORTABLE, file, &arena, &plain);
    REQUIRE(decode(system_cpu_level(), file, &arena, &fast) == status);
    REQUIRE(status == INLAY_OK ? are_equal(&plain.trimmed, &fast.trimmed) : *plain.error);
    if (status == INLAY_OK && !plain.is_too_large) {
        check_guides(plain.trimmed.image);
    }
    arena_free(&arena);
    return 0;
}

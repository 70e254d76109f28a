// Any bytes as an Aseprite, Photoshop or animated file, with several choices of layers, then cut as a sheet.
// There must be no crash, and the parts must be well formed.
#include "base/text.h"
#include "pipeline/load/cut_sheet.h"
#include "support/images.h"

static void check_parts(const Parts *parts) {
    for (size_t i = 0; parts && i < parts->count; i++) {
        TrimmedImage own = parts->items[i].trimmed;
        REQUIRE(utf8_is_valid(parts->items[i].name) && !strstr(parts->items[i].name, "/../"));
        REQUIRE(own.image.w > 0 && own.x >= 0 && own.x + own.image.w <= own.source.w);
        REQUIRE(own.image.h > 0 && own.y >= 0 && own.y + own.image.h <= own.source.h);
    }
    for (size_t i = 0; parts && i < parts->animation_count; i++) {
        const inlay_animation *animation = &parts->animations[i];
        REQUIRE(animation->frame_count > 0 && utf8_is_valid(animation->name));
        for (size_t j = 0; j < animation->frame_count; j++) {
            REQUIRE(animation->frames[j] < parts->count && animation->durations[j] > 0);
        }
    }
}

static void read_parts(Bytes file, Selection selection, const SheetSettings *sheet, Arena *arena) {
    Decoded decoded;
    inlay_status status =
        decoder_read_request(fresh_decoder(), file, &(Request){"", 0, true, selection}, arena, &decoded);
    StoredPicture picture = {.parts = decoded.parts, .trimmed = decoded.trimmed};
    for (size_t i = 0; decoded.pending && i < picture.parts->count && !status; i++) {
        status = pending_parts_draw(fresh_decoder(), decoded.pending, i, arena, &decoded);
        picture.parts->items[i].trimmed = decoded.trimmed;
    }
    pending_parts_destroy(decoded.pending);
    REQUIRE(status == INLAY_OK || *decoded.error);
    if (status == INLAY_OK) {
        const char *fault = NULL;
        check_parts(picture.parts);
        check_parts(cut_sheet(sheet, (SheetUse){0}, &picture, arena, &fault) == INLAY_OK ? picture.parts
                                                                                         : NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    TextList all = {(const char *[]){"*"}, 1};
    TextList some = {(const char *[]){"*[13579]"}, 1};
    Arena arena = {0};
    Bytes file = prepare_file(&arena, data, size);
    read_parts(file, (Selection){.hidden_layers = true},
               &(SheetSettings){.islands = true, .island_gap = (int)(size % 3)}, &arena);
    read_parts(
        file, (Selection){.split_layers = some, .exclude_tags = some, .split_tags = all, .split_slices = all},
        &(SheetSettings){.cell = {23, 9}, .margin = {1, 0}, .color_key = "corner"}, &arena);
    const inlay_region regions[] = {{"corner", {0, 0, 2, 1}}, {"inner/part", {1, 1, 3, 2}}};
    read_parts(file, (Selection){.layers = some},
               &(SheetSettings){.regions = regions, .region_count = COUNT_OF(regions)}, &arena);
    arena_free(&arena);
    return 0;
}

// Any bytes as an atlas's data file. What is accepted is cut from a small page, and written as a project,
// which must be readable.
#include "import/atlas.h"
#include "host/system.h"
#include "import/pages.h"
#include "import/unpack.h"
#include "support/harness.h"

enum { PAGE_SIDE = 32, MOST_PIXELS = 1 << 14 };

static void restore_all(const inlay_atlas *atlas) {
    Image page = {calloc(PAGE_SIDE * PAGE_SIDE, sizeof(Pixel)), PAGE_SIDE, PAGE_SIDE};
    for (size_t i = 0; page.pixels && atlas->pixel_count <= MOST_PIXELS && i < atlas->frame_count; i++) {
        const ImportedFrame *frame = &atlas->frames[i];
        Pixel *pixels = malloc((size_t)frame->frame.source.w * (size_t)frame->frame.source.h * sizeof(Pixel));
        if (pixels && frame_is_on_page(frame, (inlay_size){page.w, page.h})) {
            frame_restore_whole(frame, page, pixels);
        }
        free(pixels);
    }
    free(page.pixels);
}

static void check_names(inlay_atlas *atlas) {
    UnpackedNames names;
    if (!unpack_names(atlas, &atlas->arena, &names, NULL)) {
        return;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const char *stem = names.stems[i];
        REQUIRE(*stem != '/' && *stem != '.' && !strstr(stem, "/.") && !strpbrk(stem, "\\:"));
    }
    Buffer text = {0};
    unpack_project(&text, atlas, &names, (TextList){0});
    inlay_project *project = NULL;
    REQUIRE(inlay_project_parse(text.data, text.size, "inlay.json", &project, NULL) == INLAY_OK);
    inlay_project_destroy(project);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    inlay_log *log = inlay_log_create();
    inlay_atlas *atlas = imported_create(&system_host);
    REQUIRE(atlas);
    atlas->files = calloc(1, sizeof *atlas->files);
    REQUIRE(atlas->files);
    atlas->files[0] = "nowhere/atlas";
    atlas->file_count = atlas->file_capacity = 1;
    inlay_status status = imported_parse(atlas, (Bytes){data, size}, atlas->files[0], log);
    if (status == INLAY_OK && imported_finish(atlas, log) == INLAY_OK) {
        restore_all(atlas);
        check_names(atlas);
    } else {
        REQUIRE(inlay_log_message(log, 0));
    }
    inlay_atlas_destroy(atlas);
    inlay_log_destroy(log);
    return 0;
}

// Any bytes as the earlier output of each format that builds on its own. The tileset must then be read again.
#include "support/harness.h"
#include "support/scratch_folder.h"
#include "support/sprites.h"

#include "base/file.h"
#include "base/text.h"
#include "export/export.h"
#include "host/system.h"

#include <stdlib.h>

static Bytes tileset_of(const inlay_build *build) {
    size_t i = 0;
    while (!text_equal(inlay_build_output(build, i)->path, "atlas.tsx")) {
        i++;
    }
    size_t size = inlay_build_output(build, i)->size;
    uint8_t *copy = malloc(size);
    REQUIRE(copy && inlay_build_copy_output(build, i, copy));
    return (Bytes){copy, size};
}

static void read_as_pages(inlay_build *build, Bytes content) {
    static const char *const formats[][2] = {{"starling", "atlas.xml"}, {"cocos2d", "atlas.plist"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        inlay_options *options =
            quick_options((const char *[]){"format", formats[i][0], "max-size", "8", "rotate", "true", NULL});
        scratch_folder_enter();
        write_file(formats[i][1], content);
        inlay_status status = inlay_build_arrange(build, options, NULL);
        REQUIRE(status == INLAY_OK || status == INLAY_BAD_INPUT);
        scratch_folder_leave();
        inlay_options_destroy(options);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const files[] = {"atlas.tsx", "atlas.h", "atlas.ts", "atlas.css",
                                        "atlas.sprites/a.tres"};
    static const char banner[] = "/* " CODE_BANNER " */\n";
    static inlay_build *build; // kept, so that the page is compressed only once
    static inlay_options *options;
    if (!build) {
        build = build_of_sprites();
        options = quick_options(
            (const char *[]){"format", "tiled,c,typescript,css,godot", "fps", "5", "outline", "4", NULL});
    }
    scratch_folder_enter();
    REQUIRE(folder_create(&disk_files, "atlas.sprites") == 0);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Bytes parts[] = {{(const uint8_t *)banner, i > 0 ? strlen(banner) : 0}, {data, size}};
        REQUIRE(file_write_new(files[i], parts, COUNT_OF(parts)) == 0);
    }
    inlay_status status = inlay_build_run(build, options, NULL);
    REQUIRE(status == INLAY_OK || status == INLAY_BAD_INPUT);
    if (status == INLAY_OK) {
        Bytes first = tileset_of(build);
        REQUIRE(file_remove(&disk_files, "atlas.tsx") == 0);
        write_file("atlas.tsx", first);
        REQUIRE(inlay_build_run(build, options, NULL) == INLAY_OK);
        free((void *)first.data);
    }
    scratch_folder_leave();
    read_as_pages(build, (Bytes){data, size});
    return 0;
}

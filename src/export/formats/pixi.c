// PixiJS sprite sheets: one for each page, which the first one links.
#include "base/json_write.h"
#include "export/formats/built_in.h"
#include "export/formats/frames_json.h"
#include "export/name_check.h"
#include "export/web.h"

// Only the first page links the others: pages that list each other never arrive if a game asks for both at
// once. The others have an empty list, since Pixi looks in it when they are asked for later.
static void write_links(Buffer *out, Export *export, size_t from) {
    const Atlas *atlas = export->atlas;
    buffer_text(out, ",\n    \"related_multi_packs\": [");
    for (size_t page = 1; from == 0 && page < atlas->page_count; page++) {
        const char *file = page_file_name(&export->arena, atlas, page, export->format->info.extension);
        json_text(out, page > 1 ? "," : "", web_url(export, file));
    }
    buffer_char(out, ']');
}

static inlay_status write_pixi(Export *export) {
    const Atlas *atlas = export->atlas;
    for (size_t page = 0; page < atlas->page_count; page++) {
        Buffer *out = export_page_file(export, page);
        frames_json_open_page(out, export, page, FRAMES_IN_HASH, IMAGE_BY_URL);
        if (atlas->page_count > 1) {
            write_links(out, export, page);
        }
        frames_json_close(out);
    }
    inlay_status status = export_check_names(export, web_property_fault);
    return status ? status : export_check_animation_names(export, web_property_fault);
}

const Format pixi_format = {
    .info = {.name = "pixi",
             .needs = &pixi_needs,
             .description = "PixiJS sprite sheet; the first page links the others",
             .files = INLAY_FILE_PER_PAGE,
             .rotation = INLAY_CLOCKWISE,
             .pages = true,
             .polygons = true,
             .dice = true,
             FRAMES_JSON_INFO},
    .write = write_pixi,
    .mark = FRAMES_JSON_MARK,
};

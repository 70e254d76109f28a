// PixiJS sprite sheets: one for each page, which the first one links.
#include "export/formats/built_in.h"
#include "export/formats/frames_json.h"
#include "export/name_check.h"
#include "export/web.h"

static inlay_status write_pixi(Export *export) {
    const Atlas *atlas = export->atlas;
    for (size_t page = 0; page < atlas->page_count; page++) {
        Buffer *out = export_page_file(export, page);
        frames_json_open_page(out, export, page, FRAMES_IN_HASH, IMAGE_BY_URL);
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
};

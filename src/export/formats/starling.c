// Starling's (Sparrow's) XML, which HaxeFlixel also reads.
#include "base/text.h"
#include "export/formats/built_in.h"
#include "export/xml_tree.h"

#include <stdlib.h>

// Starling takes a pivot of 0,0 as none, and gives such a frame the pivot of another with a like name.
static const inlay_vector NEARLY_TOP_LEFT = {0, 1e-6};

static void write_frame(Buffer *out, const inlay_frame *frame, bool with_pivot) {
    inlay_rect block = frame_block(frame);
    quote_text(out, LANGUAGE_XML, "  <SubTexture name=", frame->name);
    buffer_format(out, " x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"%s", block.x, block.y, block.w, block.h,
                  frame->rotation == INLAY_UPRIGHT ? "" : " rotated=\"true\"");
    if (frame_is_trimmed(frame)) {
        buffer_format(out, " frameX=\"%d\" frameY=\"%d\" frameWidth=\"%d\" frameHeight=\"%d\"",
                      -frame->trim.x, -frame->trim.y, frame->source.w, frame->source.h);
    }
    if (with_pivot) {
        const inlay_vector *pivot = frame->logic->pivot;
        pivot = pivot && (pivot->x != 0 || pivot->y != 0) ? pivot : &NEARLY_TOP_LEFT;
        buffer_format(out, " pivotX=\"%g\" pivotY=\"%g\"", pivot->x, pivot->y);
    }
    buffer_text(out, "/>\n");
}

static void write_page(Buffer *out, Export *export, size_t page) {
    const Atlas *atlas = export->atlas;
    IndexList frames = atlas->page_frames[page];
    bool has_pivots = false;
    for (size_t i = 0; i < frames.count; i++) {
        has_pivots |= atlas->frames[frames.items[i]].logic->pivot != NULL;
    }
    buffer_text(out, XML_DECLARATION XML_MARK "\n");
    export_atlas_mark(export, out, page, "<!-- ", " -->\n");
    quote_text(out, LANGUAGE_XML, "<TextureAtlas imagePath=", atlas->pages[page].image);
    buffer_format(out, " width=\"%d\" height=\"%d\">\n", atlas->pages[page].size.w,
                  atlas->pages[page].size.h);
    for (size_t i = 0; i < frames.count; i++) {
        write_frame(out, &atlas->frames[frames.items[i]], has_pivots);
    }
    buffer_text(out, "</TextureAtlas>\n");
}

static void write_starling(Export *export) {
    export_check_names(export, xml_fault);
    for (size_t page = 0; page < export->atlas->page_count; page++) {
        write_page(export_page_file(export, page), export, page);
    }
}

static int number_in(const XmlNode *node, const char *key) {
    return (int)min_size(strtoul(xml_get(node, key), NULL, 10), INT32_MAX);
}

static void list_frames(const XmlNode *document, FrameVisitor visit, void *context) {
    const XmlNode *root = xml_child(document, "TextureAtlas");
    XML_EACH (node, root) {
        inlay_rect block = {number_in(node, "x"), number_in(node, "y"), number_in(node, "width"),
                            number_in(node, "height")};
        visit(context, xml_get(node, "name"), block, text_equal(xml_get(node, "rotated"), "true"));
    }
}

const Format starling_format = {
    .info = {.name = "starling",
             .needs = &starling_needs,
             .description = "Starling, Sparrow and HaxeFlixel XML",
             .extension = ".xml",
             .files = INLAY_FILE_PER_PAGE,
             .rotation = INLAY_CLOCKWISE,
             .trim = true,
             .pages = true,
             .pivots = true},
    .write = write_starling,
    .list_frames = list_frames,
    .reads_previous = true,
};

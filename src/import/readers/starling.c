// Starling and Sparrow XML, with what Adobe Animate and HaxeFlixel add; and TexturePacker's generic XML.
#include "base/text.h"
#include "import/readers/readers.h"

#include <math.h>

enum { LONGEST_STEM = 256 };

// The size is that of the block on the page, so it is turned with it.
static ImportedFrame read_block(Parsing *parsing, const Json *element, bool is_rotated) {
    inlay_rect block = as_rect(parsing, element);
    ImportedFrame imported =
        imported_frame_at(is_rotated ? (inlay_rect){block.x, block.y, block.h, block.w} : block);
    imported.frame.rotation = is_rotated ? INLAY_CLOCKWISE : INLAY_UPRIGHT;
    return imported;
}

static void read_frame(Parsing *parsing, inlay_atlas *atlas, const Json *element) {
    parsing->sprite = as_text(parsing, field(element, "name"));
    ImportedFrame imported = read_block(parsing, element, as_flag(parsing, field(element, "rotated")));
    inlay_frame *frame = &imported.frame;
    inlay_size source = {as_int(parsing, field(element, "frameWidth")),
                         as_int(parsing, field(element, "frameHeight"))};
    if (source.w > 0 && source.h > 0) {
        frame->source = source;
        frame->trim.x = -as_int(parsing, field(element, "frameX"));
        frame->trim.y = -as_int(parsing, field(element, "frameY"));
    }
    // HaxeFlixel mirrors the whole source, margins and all.
    imported.mirrors_x = as_flag(parsing, field(element, "flipX"));
    imported.mirrors_y = as_flag(parsing, field(element, "flipY"));
    inlay_insets around = insets_around(frame->trim, frame->source);
    frame->trim.x = imported.mirrors_x ? around.right : around.left;
    frame->trim.y = imported.mirrors_y ? around.bottom : around.top;
    // Starling takes 0,0 for no pivot, so our exporter writes a number just beside it.
    inlay_vector pivot = {as_number(parsing, field(element, "pivotX")),
                          as_number(parsing, field(element, "pivotY"))};
    if (pivot.x != 0 || pivot.y != 0) {
        imported.logic.pivot =
            imported_pivot(parsing, (inlay_vector){pivot.x, fabs(pivot.y) < 1e-5 ? 0 : pivot.y});
    }
    imported_add_frame(parsing, atlas, element, imported);
}

static void read_generic_frame(Parsing *parsing, inlay_atlas *atlas, const Json *element) {
    parsing->sprite = as_text(parsing, field(element, "n"));
    ImportedFrame imported = read_block(parsing, element, says(field(element, "r"), "y"));
    inlay_frame *frame = &imported.frame;
    if (field(element, "oX") || field(element, "oY")) {
        frame->trim.x = as_int(parsing, field(element, "oX"));
        frame->trim.y = as_int(parsing, field(element, "oY"));
        frame->source.w = as_int(parsing, need(parsing, element, "oW"));
        frame->source.h = as_int(parsing, need(parsing, element, "oH"));
    }
    if (field(element, "pX")) {
        inlay_vector pivot = {as_number(parsing, field(element, "pX")),
                              as_number(parsing, field(element, "pY"))};
        imported.logic.pivot = imported_pivot_of_fractions(parsing, pivot, frame->source);
    }
    if (field(element, "triangles")) {
        parsing_fail(parsing, element, "polygons in generic XML are not read; export it as JSON");
    }
    imported_add_frame(parsing, atlas, element, imported);
}

// Animate gives a pivot only to a symbol's first frame. Starling gives it to every frame whose name starts as
// that one's does, less its number. Of several, the longest start is surely the frame's own symbol.
static void inherit_pivots(Parsing *parsing, ImportedFrame *frames, size_t count) {
    TextMap stems = {parsing->arena->allocator};
    for (size_t i = 0; i < count && parsing->status == INLAY_OK; i++) {
        const char *name = frames[i].frame.name;
        size_t length = strlen(name);
        while (length > 1 && char_is_digit(name[length - 1])) {
            length--;
        }
        if (frames[i].logic.pivot && name[length]) {
            const char *stem = arena_substring(&parsing->scratch, name, length);
            parsing_check_memory(parsing, stem && text_map_add(&stems, stem, i) != TEXT_MAP_MISSING);
        }
    }
    for (size_t i = 0; i < count && stems.count; i++) {
        const char *name = frames[i].frame.name;
        for (size_t length = strnlen(name, LONGEST_STEM); length > 0 && !frames[i].logic.pivot; length--) {
            size_t origin = text_map_find_start(&stems, name, length);
            frames[i].logic.pivot = origin == TEXT_MAP_MISSING ? NULL : frames[origin].logic.pivot;
        }
    }
    text_map_free(&stems);
}

void import_starling(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root = field(parsing->document.root, "TextureAtlas");
    size_t first = atlas->frame_count;
    atlas->format = "starling";
    imported_add_page(parsing, atlas, field(root, "imagePath"),
                      as_size(parsing, field(root, "width") ? root : NULL), false);
    PARSING_EACH (parsing, element, root) {
        if (text_equal(element->key, "SubTexture")) {
            read_frame(parsing, atlas, element);
        } else if (text_equal(element->key, "sprite")) {
            read_generic_frame(parsing, atlas, element);
        }
    }
    if (field(root, "SubTexture") && parsing->status == INLAY_OK) {
        inherit_pivots(parsing, atlas->frames + first, atlas->frame_count - first);
    }
}

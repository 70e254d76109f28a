// LogicAtlas: a list of rectangles, each with a pivot.
#include "import/readers/readers.h"

void import_logicatlas(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root = parsing->document.root;
    atlas->format = "logicatlas";
    imported_add_page(parsing, atlas, field(root, "atlas"), (inlay_size){0},
                      as_flag(parsing, field(root, "premultipliedAlpha")));
    PARSING_EACH (parsing, entry, field(root, "sprites")) {
        parsing->sprite = as_text(parsing, field(entry, "name"));
        ImportedFrame frame = imported_frame_at(as_rect(parsing, entry));
        if (field(entry, "pivot_x")) {
            double x = as_number(parsing, field(entry, "pivot_x"));
            inlay_vector pivot = {x, as_number(parsing, need(parsing, entry, "pivot_y"))};
            frame.logic.pivot = imported_pivot_of_fractions(parsing, pivot, frame.frame.source);
        }
        imported_add_frame(parsing, atlas, entry, frame);
    }
}

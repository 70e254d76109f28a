// Texture Atlas Baker: a rectangle for each name.
#include "import/readers/readers.h"

void import_baker(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root = parsing->document.root;
    atlas->format = "baker";
    imported_add_page(parsing, atlas, field(root, "image"),
                      as_size(parsing, field(root, "width") ? root : NULL),
                      as_flag(parsing, field(root, "premultipliedAlpha")));
    PARSING_EACH (parsing, entry, field(root, "sprites")) {
        parsing->sprite = as_key(parsing, entry);
        imported_add_frame(parsing, atlas, entry, imported_frame_at(as_rect(parsing, entry)));
    }
}

// Pieces that take whole cells, so that no block of a texture holds two of them.
#include "pack/rect/layout.h"

void layout_use_cells(LayoutRules *rules, int cell) {
    rules->cell = cell;
    if (cell > 1) {
        rules->cell_padding = rules->padding;
        rules->padding = 0;
    }
}

// A side that spans the whole page needs no padding.
static int side_in_cells(const LayoutRules *rules, int side, int page_side) {
    int room = page_side - 2 * rules->border;
    int padded = round_up(side + rules->cell_padding, rules->cell);
    return side <= room ? min_int(padded, room) : padded;
}

inlay_size layout_piece_size(const LayoutRules *rules, inlay_size picture, bool may_turn) {
    if (rules->cell <= 1) {
        return picture;
    }
    inlay_size page = layout_largest_page(rules);
    if (may_turn) { // either side may then lie along the longer one
        page.w = page.h = max_int(page.w, page.h);
    }
    return (inlay_size){side_in_cells(rules, picture.w, page.w), side_in_cells(rules, picture.h, page.h)};
}

#include "pack/dice/cells.h"

#include "base/hash.h"

// Cells that agree this far out are planned as equal. Pieces are compared in full before they are merged.
enum { WIDEST_HASHED_RING = 8, LARGEST_HASHED_SIDE = LARGEST_CELL + 2 * WIDEST_HASHED_RING };

Grid grid_measure(const Subject *subject, Ruling ruling) {
    const TrimmedImage *trimmed = &subject->trimmed;
    int side = ruling.side;
    int left = ruling.follows_trim ? 0 : -(trimmed->x % side);
    int top = ruling.follows_trim ? 0 : -(trimmed->y % side);
    return (Grid){.columns = (trimmed->image.w - left + side - 1) / side,
                  .rows = (trimmed->image.h - top + side - 1) / side,
                  .side = side,
                  .left = left,
                  .top = top,
                  .ring = subject->ring + subject->slack};
}

static uint64_t hash_cell(const Subject *subject, Patch patch, int x, int y) {
    Pixel pixels[LARGEST_HASHED_SIDE * LARGEST_HASHED_SIDE];
    Image copy = subject_copy(subject, patch, min_int(subject->ring, WIDEST_HASHED_RING), pixels);
    uint64_t place =
        (uint64_t)subject->ring << 24 | (uint64_t)(copy.w << 16 | (patch.left - x) << 8 | (patch.top - y));
    return hash_bytes(pixels, (size_t)copy.w * (size_t)copy.h * sizeof(Pixel), place);
}

void grid_fill(const Grid *grid, const Subject *subject, Coverage coverage, bool wants_hashes) {
    Image image = subject->trimmed.image;
    Cell *cell = grid->cells;
    for (int y = grid->top; y < image.h; y += grid->side) {
        for (int x = grid->left; x < image.w; x += grid->side) {
            Patch within = {(uint16_t)max_int(x, 0), (uint16_t)max_int(y, 0),
                            (uint16_t)min_int(x + grid->side, image.w),
                            (uint16_t)min_int(y + grid->side, image.h)};
            Patch patch = coverage_trim(coverage, within);
            *cell++ = (Cell){patch, patch.right && wants_hashes ? hash_cell(subject, patch, x, y) : 0};
        }
    }
}

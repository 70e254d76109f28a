// An outline as it lies on a page.
#include "pipeline/cut/polygon_sprites.h"

static Point turn_point(const Cutout *cutout, Point point, inlay_rotation rotation) {
    Image image = cutout->trimmed.image;
    return rotation == INLAY_UPRIGHT     ? point
           : rotation == INLAY_CLOCKWISE ? (Point){image.h - point.y, point.x}
                                         : (Point){point.y, image.w - point.x};
}

// A cutout owns half the padding, which from 2 on holds every pixel that filtering reaches. With less, it
// owns the pixels that it overlaps.
static bool scan_cutout(const Cutout *cutout, int padding, inlay_rotation rotation, bool is_transposed,
                        Arena *arena, Mask *mask) {
    int reach = cutout->extrude * SCAN_PIXEL + (padding < 2 ? SCAN_PIXEL / 2 : padding / 2 * SCAN_PIXEL + 1);
    Polygon turned = {ARENA_ARRAY(arena, Point, cutout->polygon.count), cutout->polygon.count};
    for (int i = 0; turned.points && i < turned.count; i++) {
        Point point = turn_point(cutout, cutout->polygon.points[i], rotation);
        turned.points[i] = is_transposed ? (Point){point.y, point.x} : point;
    }
    return turned.points && mask_create(turned, cutout->triangles, reach, arena, mask);
}

bool cutout_mask(const Cutout *cutout, int padding, inlay_rotation rotation, Arena *arena, Mask *mask) {
    Arena scratch = {0};
    bool done =
        scan_cutout(cutout, padding, rotation, false, &scratch, mask) &&
        (mask->spans = arena_copy(arena, mask->spans, mask_span_count(mask) * sizeof(Span))) &&
        (mask->row_starts = arena_copy(arena, mask->row_starts, (mask->row_count + 1U) * sizeof(int)));
    arena_free(&scratch);
    return done;
}

// The odd pixel of an odd padding goes to the right and below. A box that spans a whole page of cells has no
// room for all its padding.
static const Span *measure_lines(const Cutout *cutout, Spacing spacing, inlay_rotation rotation,
                                 bool is_transposed, Arena *arena) {
    inlay_size box = size_turned(spacing.box, (rotation != INLAY_UPRIGHT) != is_transposed);
    int margin = cutout->extrude + spacing.padding / 2;
    int odd = spacing.padding % 2;
    int cell = max_int(spacing.cell, 1);
    Span *lines = ARENA_ARRAY(arena, Span, box.h);
    Arena scratch = {0};
    Mask mask;
    bool done = lines && scan_cutout(cutout, spacing.padding, rotation, is_transposed, &scratch, &mask);
    for (int row = 0; done && row < mask.row_count; row++) {
        int start = mask.spans[mask.row_starts[row]].start + margin;
        int end = min_int(round_up(mask.spans[mask.row_starts[row + 1] - 1].end + margin + odd, cell), box.w);
        Span span = {min_int(start, end - 1) / cell * cell, end};
        int first = mask.top + row + margin;
        for (int line = first; line <= first + odd && line < box.h; line++) {
            lines[line] = span_join(lines[line], span);
        }
    }
    arena_free(&scratch);
    return done ? lines : NULL;
}

bool cutout_silhouette(const Cutout *cutout, Spacing spacing, inlay_rotation rotation, Arena *arena,
                       Silhouette *silhouette) {
    *silhouette = (Silhouette){measure_lines(cutout, spacing, rotation, false, arena),
                               measure_lines(cutout, spacing, rotation, true, arena)};
    return silhouette->rows && silhouette->columns;
}

const inlay_mesh *cutout_mesh(const Cutout *cutout, const Sprite *sprite, const Seat *seat, Arena *arena) {
    size_t count = (size_t)cutout->polygon.count;
    inlay_vector *vertices = ARENA_ARRAY(arena, inlay_vector, count);
    inlay_vector *uvs = ARENA_ARRAY(arena, inlay_vector, count);
    uint32_t *indices = ARENA_ARRAY(arena, uint32_t, 3 * (count - 2));
    if (!vertices || !uvs || !indices) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        Point point = cutout->polygon.points[i];
        Point turned = turn_point(cutout, point, seat->rotation);
        vertices[i] = (inlay_vector){sprite->trimmed.x + point.x, sprite->trimmed.y + point.y};
        uvs[i] = (inlay_vector){seat->x + turned.x, seat->y + turned.y};
    }
    for (size_t i = 0; i < 3 * (count - 2); i++) {
        indices[i] = (uint32_t)cutout->triangles[i / 3].corners[i % 3];
    }
    return arena_copy(arena, &(inlay_mesh){vertices, uvs, count, indices, count - 2}, sizeof(inlay_mesh));
}

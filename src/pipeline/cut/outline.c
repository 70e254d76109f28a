#include "pipeline/cut/outline.h"

#include "geometry/enclose.h"
#include "geometry/rect.h"
#include "pipeline/cut/combine.h"

#include <assert.h>

// A vertex on the last line of the grid may lie past the edge of the source, and is then brought back to it.
static Point point_in_view(Point point, const Sprite *sprite, int step) {
    return (Point){min_int(point.x * step, sprite->trimmed.image.w),
                   min_int(point.y * step, sprite->trimmed.image.h)};
}

/* Tracing */

static bool ends_off_grid(SpriteGroup group, size_t sprite) {
    bool is_off = false;
    for (size_t view = 0; view < group.count; view++) {
        Image image = group.views[view].items[sprite].trimmed.image;
        is_off |= image.w % grid_step(group, view) || image.h % grid_step(group, view);
    }
    return is_off;
}

// The steps that an outline keeps from what is visible. The smallest mip level spreads a pixel over its
// texel, and filtering spreads it half a texel more. A vertex that is brought back moves less than a step.
static int clearance(SpriteGroup group, size_t sprite) {
    int texel = texture_texel_side(&group.views[0].view->settings->texture);
    return steps_spanning(group, texel * 3 / 2 - 1) + ends_off_grid(group, sprite);
}

// By a pixel each way, within the image.
static void dilate(Coverage coverage, inlay_size size) {
    size_t count = coverage.stride * (size_t)size.h;
    uint64_t *words = coverage.words;
    for (uint64_t *row = words; row < words + count; row += coverage.stride) {
        uint64_t before = 0;
        for (size_t i = 0; i + 1 < coverage.stride; i++) {
            uint64_t word = row[i];
            row[i] |= word << 1 | word >> 1 | before >> 63 | row[i + 1] << 63;
            before = word;
        }
        row[size.w / 64] &= ~((uint64_t)1 << size.w % 64);
    }
    for (size_t i = 0; i + coverage.stride < count; i++) {
        words[i] |= words[i + coverage.stride];
    }
    for (size_t i = count; i-- > coverage.stride;) {
        words[i] |= words[i - coverage.stride];
    }
}

// Bringing vertices back may make a thin part cross itself, or turn a triangle over. `points` is scratch.
static bool is_sound_in_view(const Outline *outline, const Sprite *sprite, int step, Point *points) {
    Polygon polygon = {points, outline->polygon.count};
    for (int i = 0; i < polygon.count; i++) {
        points[i] = (Point){outline->polygon.points[i].x * step, outline->polygon.points[i].y * step};
    }
    bool is_sound = true;
    for (int i = 0; i < polygon.count && is_sound; i++) {
        Point moved = point_in_view(outline->polygon.points[i], sprite, step);
        is_sound = point_equal(moved, points[i]) || polygon_stays_simple(polygon, i, 1, moved);
        points[i] = moved;
    }
    for (int i = 0; i < polygon.count - 2 && is_sound; i++) {
        const int *at = outline->triangles[i].corners;
        is_sound = point_turn(points[at[0]], points[at[1]], points[at[2]]) > 0;
    }
    return is_sound;
}

// The polygon has no points if there is to be no outline.
static bool enclose_sprite(SpriteGroup group, size_t sprite, Arena *scratch, Outline *outline) {
    const Settings *settings = group.views[0].view->settings;
    ShapeSource combined;
    Coverage visible = combine_views(group, sprite, scratch, &combined) ? source_coverage(&combined, scratch)
                                                                        : (Coverage){0};
    inlay_size size = image_size(combined.trimmed.image);
    for (int i = clearance(group, sprite); visible.words && i > 0; i--) {
        dilate(visible, size);
    }
    Polygon *polygon = &outline->polygon;
    if (!visible.words || !enclose_pixels((Bitmap){visible.words, visible.stride, size.w, size.h},
                                          settings->padding > 0, settings->max_vertices, scratch, polygon)) {
        return false;
    }
    if (!polygon->count) {
        return true;
    }
    Point *points = ARENA_ARRAY(scratch, Point, polygon->count);
    if (!points || !(outline->triangles = polygon_triangulate(*polygon, scratch))) {
        return false;
    }
    for (size_t view = 0; view < group.count && polygon->count; view++) {
        if (!is_sound_in_view(outline, &group.views[view].items[sprite], grid_step(group, view), points)) {
            polygon->count = 0;
        }
    }
    return true;
}

bool outline_trace(SpriteGroup group, size_t sprite, Arena *arena, const Outline **outline) {
    Arena scratch = {arena->allocator};
    Outline found = {0};
    bool done = enclose_sprite(group, sprite, &scratch, &found);
    *outline = NULL;
    if (done && found.polygon.count) {
        size_t count = (size_t)found.polygon.count;
        done = (found.polygon.points = arena_copy(arena, found.polygon.points, count * sizeof(Point))) &&
               (found.triangles = arena_copy(arena, found.triangles, (count - 2) * sizeof(Triangle))) &&
               (*outline = arena_copy(arena, &found, sizeof found));
    }
    arena_free(&scratch);
    return done;
}

/* On a page */

static Point upright_point(PosedOutline posed, int index) {
    return point_in_view(posed.outline->polygon.points[index], posed.sprite,
                         max_int(posed.view->settings->texture.grid_step, 1));
}

static Point stored_point(PosedOutline posed, int index) {
    return point_turned(upright_point(posed, index), image_size(posed.sprite->trimmed.image), posed.rotation);
}

const inlay_mesh *outline_mesh(PosedOutline posed, Point corner, Arena *arena) {
    size_t count = (size_t)posed.outline->polygon.count;
    inlay_vector *vertices = ARENA_ARRAY(arena, inlay_vector, count);
    inlay_vector *uvs = ARENA_ARRAY(arena, inlay_vector, count);
    uint32_t *indices = ARENA_ARRAY(arena, uint32_t, 3 * (count - 2));
    if (!vertices || !uvs || !indices) {
        return NULL;
    }
    for (int i = 0; i < (int)count; i++) {
        Point point = upright_point(posed, i);
        Point stored = stored_point(posed, i);
        vertices[i] = (inlay_vector){posed.sprite->trimmed.x + point.x, posed.sprite->trimmed.y + point.y};
        uvs[i] = (inlay_vector){corner.x + stored.x, corner.y + stored.y};
    }
    for (size_t i = 0; i < 3 * (count - 2); i++) {
        indices[i] = (uint32_t)posed.outline->triangles[i / 3].corners[i % 3];
    }
    return arena_copy(arena, &(inlay_mesh){vertices, uvs, count, indices, count - 2}, sizeof(inlay_mesh));
}

// The pixels within `spread` of the extruded outline. From 1 on, that holds all that filtering reaches. With
// less, and for mip levels, it also takes each pixel that it only overlaps.
static bool scan_outline(PosedOutline posed, int spread, bool is_transposed, Arena *arena, Mask *mask) {
    bool takes_overlapped = !spread || texture_texel_side(&posed.view->settings->texture) > 1;
    int reach = (sprite_settings(posed.sprite)->extrude + spread) * SCAN_PIXEL +
                (takes_overlapped ? SCAN_PIXEL / 2 : 1);
    int count = posed.outline->polygon.count;
    Polygon stored = {ARENA_ARRAY(arena, Point, count), count};
    for (int i = 0; stored.points && i < count; i++) {
        Point point = stored_point(posed, i);
        stored.points[i] = is_transposed ? (Point){point.y, point.x} : point;
    }
    return stored.points && mask_create(stored, posed.outline->triangles, reach, arena, mask);
}

// Which texels of a row of them the mask touches. The first texel starts at `origin`, either way.
static void mark_texels(const Mask *mask, int origin, int texel, int top, bool *is_touched) {
    for (int row = max_int(top - mask->top, 0); row < min_int(top + texel - mask->top, mask->row_count);
         row++) {
        for (int i = mask->row_starts[row]; i < mask->row_starts[row + 1]; i++) {
            Span span = {(mask->spans[i].start - origin) / texel,
                         divide_up(mask->spans[i].end - origin, texel)};
            memset(is_touched + span.start, true, (size_t)(span.end - span.start));
        }
    }
}

// Bleeding must fill whole texels of the smallest level, or they would mix in black.
static bool widen_to_texels(Mask *mask, int origin, int texel, Arena *arena) {
    assert(mask->top >= origin);
    int columns = 0;
    for (size_t i = 0; i < mask_span_count(mask); i++) {
        columns = max_int(columns, divide_up(mask->spans[i].end - origin, texel));
    }
    int rows = round_up(mask->top + mask->row_count - origin, texel);
    Mask wide = {origin, rows, ARENA_ARRAY(arena, int, rows + 1),
                 arena_alloc(arena, mask_span_count(mask) * (uint64_t)texel * sizeof(Span))};
    bool *is_touched = ARENA_ARRAY(arena, bool, columns + 1);
    if (!wide.row_starts || !wide.spans || !is_touched) {
        return false;
    }
    for (int row = 0, count = 0; row < rows; wide.row_starts[++row] = count) {
        if (row % texel == 0) {
            memset(is_touched, false, (size_t)columns);
            mark_texels(mask, origin, texel, origin + row, is_touched);
        }
        for (int x = 0, start = 0; x < columns; x++) {
            if (!is_touched[x]) {
                start = x + 1;
            } else if (!is_touched[x + 1]) {
                wide.spans[count++] = (Span){origin + start * texel, origin + (x + 1) * texel};
            }
        }
    }
    *mask = wide;
    return true;
}

// An outline owns half the padding, in whole texels. Its extrusion starts on a texel.
bool outline_mask(PosedOutline posed, Arena *arena, Mask *mask) {
    int texel = texture_texel_side(&posed.view->settings->texture);
    int spread = posed.view->settings->padding / 2 / texel * texel;
    int origin = -sprite_settings(posed.sprite)->extrude - spread;
    Arena scratch = {arena->allocator};
    bool done =
        scan_outline(posed, spread, false, &scratch, mask) &&
        (texel == 1 || widen_to_texels(mask, origin, texel, &scratch)) &&
        (mask->spans = arena_copy(arena, mask->spans, mask_span_count(mask) * sizeof(Span))) &&
        (mask->row_starts = arena_copy(arena, mask->row_starts, (mask->row_count + 1U) * sizeof(int)));
    arena_free(&scratch);
    return done;
}

// The padding lies to the right and below, as for a rectangle. A box that spans a whole page of cells has no
// room for all of it.
static void add_parts(Footprint *footprint, const Mask *mask, SpriteGroup group, size_t view, size_t sprite,
                      inlay_size box) {
    int padding = group.views[view].view->settings->padding;
    int margin = sprite_settings(&group.views[view].items[sprite])->extrude + padding / 2;
    int odd = padding % 2;
    int cell = max_int(group.views[0].view->rules.cell, 1);
    int from = grid_step(group, view);
    int to = grid_step(group, 0);
    for (int row = 0; row < mask->row_count; row++) {
        int y = mask->top + row + margin;
        int top = y * to / from;
        int bottom = min_int(divide_up((y + 1 + odd) * to, from), box.h);
        for (int i = mask->row_starts[row]; i < mask->row_starts[row + 1] && top < bottom; i++) {
            Span span = mask->spans[i];
            int right = min_int(round_up(divide_up((span.end + margin + odd) * to, from), cell), box.w);
            int left = min_int((span.start + margin) * to / from, right - 1) / cell * cell;
            footprint->parts[footprint->count++] = (inlay_rect){left, top, right - left, bottom - top};
        }
    }
}

// A companion takes what its colour does.
Footprint outline_footprint(const Outline *outline, SpriteGroup group, size_t sprite, inlay_size box,
                            inlay_rotation rotation, bool is_transposed, Arena *arena) {
    Mask masks[LIMIT_SCALES];
    size_t scale_count = 0;
    uint64_t most_parts = 0;
    for (; scale_count < group.count && group.views[scale_count].view->plane == PLANE_COLOR; scale_count++) {
        const Sprites *sprites = &group.views[scale_count];
        PosedOutline posed = {outline, &sprites->items[sprite], sprites->view, rotation};
        if (!scan_outline(posed, posed.view->settings->padding / 2, is_transposed, arena,
                          &masks[scale_count])) {
            return (Footprint){0};
        }
        most_parts += mask_span_count(&masks[scale_count]);
    }
    Footprint footprint = {arena_alloc(arena, most_parts * sizeof(inlay_rect))};
    box = size_turned(box, (rotation != INLAY_UPRIGHT) != is_transposed);
    for (size_t view = 0; footprint.parts && view < scale_count; view++) {
        add_parts(&footprint, &masks[view], group, view, sprite, box);
    }
    return footprint;
}

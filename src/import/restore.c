#include "import/restore.h"

#include <math.h>

inlay_vector frame_to_page(const ImportedFrame *imported, inlay_vector point) {
    const inlay_frame *frame = &imported->frame;
    double u = imported->mirrors_x ? frame->trim.x + frame->trim.w - point.x : point.x - frame->trim.x;
    double v = imported->mirrors_y ? frame->trim.y + frame->trim.h - point.y : point.y - frame->trim.y;
    if (frame->rotation == INLAY_CLOCKWISE) {
        return (inlay_vector){frame->x + frame->trim.h - v, frame->y + u};
    }
    if (frame->rotation == INLAY_COUNTERCLOCKWISE) {
        return (inlay_vector){frame->x + v, frame->y + frame->trim.w - u};
    }
    return (inlay_vector){frame->x + u, frame->y + v};
}

bool frame_is_on_page(const ImportedFrame *frame, inlay_size page) {
    if (frame->mesh.corner_count) { // the rectangle around a mesh may overhang
        bool is_on = true;
        for (size_t i = 0; i < frame->mesh.vertex_count; i++) {
            inlay_vector uv = frame->mesh.uvs[i];
            is_on &= uv.x >= 0 && uv.y >= 0 && uv.x <= page.w && uv.y <= page.h;
        }
        return is_on;
    }
    inlay_rect block = frame_block(&frame->frame);
    return block.w == 0 ||
           (block.x >= 0 && block.y >= 0 && block.x + block.w <= page.w && block.y + block.h <= page.h);
}

// The place among the page's pixels of the pixel at u, v in the stored part.
static ptrdiff_t page_offset(const ImportedFrame *frame, Image page, int u, int v) {
    inlay_rect trim = frame->frame.trim;
    inlay_vector at = frame_to_page(frame, (inlay_vector){trim.x + u + 0.5, trim.y + v + 0.5});
    return (ptrdiff_t)floor(at.y) * page.w + (ptrdiff_t)floor(at.x);
}

static void restore_rectangle(const ImportedFrame *frame, Image page, Pixel *corner, size_t stride) {
    ptrdiff_t step = page_offset(frame, page, 1, 0) - page_offset(frame, page, 0, 0);
    for (int v = 0; v < frame->frame.trim.h; v++) {
        const Pixel *from = page.pixels + page_offset(frame, page, 0, v);
        Pixel *to = corner + (size_t)v * stride;
        for (int u = 0; u < frame->frame.trim.w; u++) {
            to[u] = from[u * step];
        }
    }
}

inlay_rect mesh_triangle_bounds(const ImportedMesh *mesh, size_t first_corner, inlay_rect within) {
    PointSpan span = NO_SPAN;
    for (size_t i = first_corner; i < first_corner + 3; i++) {
        span = span_with(span, mesh->vertices[mesh->corners[i]]);
    }
    int x = max_int((int)floor(span.low.x), within.x);
    int y = max_int((int)floor(span.low.y), within.y);
    return (inlay_rect){x, y, max_int(min_int((int)ceil(span.high.x), within.x + within.w) - x, 0),
                        max_int(min_int((int)ceil(span.high.y), within.y + within.h) - y, 0)};
}

static double turn(inlay_vector a, inlay_vector b, inlay_vector c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static int pixel_within(double coordinate, int length) {
    return (int)fmax(0, fmin(floor(coordinate), length - 1));
}

// As a GPU draws it: each pixel whose centre it covers takes the page's nearest.
static void restore_triangle(const ImportedFrame *frame, size_t first, Image page, Pixel *corner,
                             size_t stride) {
    const ImportedMesh *mesh = &frame->mesh;
    const int *index = mesh->corners + first;
    inlay_vector a = mesh->vertices[index[0]];
    inlay_vector b = mesh->vertices[index[1]];
    inlay_vector c = mesh->vertices[index[2]];
    inlay_vector uvs[] = {mesh->uvs[index[0]], mesh->uvs[index[1]], mesh->uvs[index[2]]};
    inlay_rect trim = frame->frame.trim;
    inlay_rect bounds = mesh_triangle_bounds(mesh, first, trim);
    double area = turn(a, b, c);
    for (int y = bounds.y; area != 0 && y < bounds.y + bounds.h; y++) {
        for (int x = bounds.x; x < bounds.x + bounds.w; x++) {
            inlay_vector centre = {x + 0.5, y + 0.5};
            double share[] = {turn(b, c, centre) / area, turn(c, a, centre) / area,
                              turn(a, b, centre) / area};
            if (share[0] >= 0 && share[1] >= 0 && share[2] >= 0) {
                int u = pixel_within(share[0] * uvs[0].x + share[1] * uvs[1].x + share[2] * uvs[2].x, page.w);
                int v = pixel_within(share[0] * uvs[0].y + share[1] * uvs[1].y + share[2] * uvs[2].y, page.h);
                corner[(size_t)(y - trim.y) * stride + (size_t)(x - trim.x)] =
                    page.pixels[(size_t)v * (size_t)page.w + (size_t)u];
            }
        }
    }
}

void frame_restore(const ImportedFrame *frame, Image page, Pixel *corner, size_t stride) {
    if (frame->mesh.corner_count == 0) {
        restore_rectangle(frame, page, corner, stride);
    }
    for (size_t i = 0; i < frame->mesh.corner_count; i += 3) {
        restore_triangle(frame, i, page, corner, stride);
    }
}

void frame_restore_whole(const ImportedFrame *frame, Image page, Pixel *pixels) {
    size_t stride = (size_t)frame->frame.source.w;
    inlay_rect trim = frame->frame.trim;
    memset(pixels, 0, stride * (size_t)frame->frame.source.h * sizeof(Pixel));
    frame_restore(frame, page, pixels + (size_t)trim.y * stride + (size_t)trim.x, stride);
}

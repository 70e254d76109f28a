#include "import/pages.h"

#include "base/limits.h"
#include "base/path.h"
#include "codec/read/sample.h"
#include "geometry/rect.h"

#include <assert.h>
#include <math.h>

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

static double cross(inlay_vector a, inlay_vector b, inlay_vector c) {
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
    double area = cross(a, b, c);
    for (int y = bounds.y; area != 0 && y < bounds.y + bounds.h; y++) {
        for (int x = bounds.x; x < bounds.x + bounds.w; x++) {
            inlay_vector centre = {x + 0.5, y + 0.5};
            double weights[] = {cross(b, c, centre) / area, cross(c, a, centre) / area,
                                cross(a, b, centre) / area};
            if (weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0) {
                int u = pixel_within(weights[0] * uvs[0].x + weights[1] * uvs[1].x + weights[2] * uvs[2].x,
                                     page.w);
                int v = pixel_within(weights[0] * uvs[0].y + weights[1] * uvs[1].y + weights[2] * uvs[2].y,
                                     page.h);
                corner[(size_t)(y - trim.y) * stride + (size_t)(x - trim.x)] =
                    page.pixels[(size_t)v * (size_t)page.w + (size_t)u];
            }
        }
    }
}

void frame_restore(const ImportedFrame *frame, Image page, Pixel *corner, size_t stride) {
    assert(frame_is_on_page(frame, image_size(page)));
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

// A data file and its image are often renamed together.
inlay_status page_find(inlay_atlas *atlas, ImportedPage *page, bool is_only_page, inlay_log *log) {
    Arena *arena = &atlas->arena;
    bool lacks_memory = false;
    page->path = find_beside(atlas, page->data_path, page->image, &lacks_memory);
    bool tries_own_name = !page->path && is_only_page;
    const char *stem = tries_own_name ? path_stem(arena, page->data_path) : NULL;
    const char *own_name = stem ? arena_printf(arena, "%s.png", stem) : NULL;
    lacks_memory |= tries_own_name && !own_name;
    if (own_name && (page->path = find_beside(atlas, page->data_path, own_name, &lacks_memory)) &&
        page->image) {
        log_warning(log, IN_FILE(page->data_path), "its image %s is missing, so %s is read instead",
                    page->image, path_name(page->path));
    }
    page->page.image = path_name(page->path ? page->path : page->image ? page->image : "");
    inlay_status status = lacks_memory ? log_no_memory(log) : INLAY_OK;
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT && status == INLAY_OK; plane++) {
        status = page->companions[plane] ? page_find(atlas, page->companions[plane], false, log) : INLAY_OK;
    }
    return status;
}

inlay_status image_load(const Host *host, const char *path, int threshold, Arena *arena, Image *image,
                        inlay_log *log) {
    Scratch scratch = {arena->allocator};
    Bytes file;
    Decoded decoded;
    Decoder *decoder = decoder_create(arena->allocator, host->svg);
    int error = decoder ? file_read(host->files, path, LIMIT_SOURCE_BYTES, &scratch, &file, NULL) : ENOMEM;
    inlay_status status = error
                              ? INLAY_BAD_INPUT
                              : decoder_read(decoder, file, path_extension(path), threshold, arena, &decoded);
    decoder_destroy(decoder);
    scratch_free(&scratch);
    if (error == ENOMEM || status == INLAY_NO_MEMORY) {
        return log_no_memory(log);
    }
    if (error) {
        return log_error(log, status, IN_FILE(path), "cannot be read: %s", file_error_text(error));
    }
    if (status != INLAY_OK) {
        return log_error(log, status, IN_FILE(path), "%s", decoded.error);
    }
    if (decoded.warning) {
        log_warning(log, IN_FILE(path), "%s", decoded.warning);
    }
    *image = decoded.trimmed.image;
    return INLAY_OK;
}

static inlay_status check_page(const inlay_atlas *atlas, const ImportedPage *page, inlay_size size,
                               inlay_log *log) {
    inlay_size stated = page->page.size;
    if (stated.w > 0 && !sizes_equal(stated, size)) {
        return log_error(
            log, INLAY_BAD_INPUT, IN_FILE(page->data_path),
            "it describes a page of %dx%d, but %s is %dx%d. Use the image that was exported with "
            "it, or correct the size in the data",
            stated.w, stated.h, page->page.image, size.w, size.h);
    }
    for (size_t i = 0; i < page->frames.count; i++) {
        const ImportedFrame *frame = &atlas->frames[page->frames.items[i]];
        if (!frame_is_on_page(frame, size)) {
            return log_error(
                log, INLAY_BAD_INPUT, ((Place){page->data_path, frame->name.text}),
                "\"%s\" lies outside %s, which is %dx%d. Use the image that was exported with it",
                frame->name.text, page->page.image, size.w, size.h);
        }
    }
    return INLAY_OK;
}

static bool loses_pixels(const ImportedFrame *frame, Image page) {
    inlay_rect all = {0, 0, page.w, page.h};
    inlay_rect whole = rect_overlap(frame->uncut_block, all);
    inlay_rect kept = frame_block(&frame->frame);
    for (int y = whole.y; y < whole.y + whole.h; y++) {
        for (int x = whole.x; x < whole.x + whole.w; x++) {
            if (!rect_holds(kept, x, y) && pixel_alpha(page.pixels[rect_index(all, x, y)])) {
                return true;
            }
        }
    }
    return false;
}

static void warn_of_cut_frames(const inlay_atlas *atlas, const ImportedPage *page, inlay_log *log) {
    const inlay_frame *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < page->frames.count; i++) {
        const ImportedFrame *frame = &atlas->frames[page->frames.items[i]];
        if (loses_pixels(frame, page->pixels) && count++ == 0) {
            first = &frame->frame;
        }
    }
    if (first && page == &atlas->pages[first->page]) { // not again for a companion
        log_warning(log, ((Place){page->data_path, first->name}),
                    "pixels of %zu sprite%s stick out of the size that it states, and are cut off, starting "
                    "with \"%s\" (%dx%d). To keep them, enlarge that size in this file",
                    count, plural(count), first->name, first->source.w, first->source.h);
    }
}

inlay_status page_load(const inlay_atlas *atlas, ImportedPage *page, inlay_log *log) {
    if (page->pixels.pixels) {
        return INLAY_OK;
    }
    if (!page->path) {
        return log_error(log, INLAY_NOT_FOUND, IN_FILE(page->data_path),
                         "its image%s%s is missing; put it beside this file", page->image ? " " : "",
                         page->image ? page->image : "");
    }
    Image image = {0};
    inlay_status status =
        image_load(atlas->host, page->path, page->is_mask || page->is_opaque ? TRIM_RAW : TRIM_OFF,
                   &page->arena, &image, log);
    status = status ? status : check_page(atlas, page, image_size(image), log);
    if (status != INLAY_OK) {
        page_unload(page);
        return status;
    }
    for (size_t i = 0; page->is_opaque && i < image_area(image); i++) {
        image.pixels[i] |= pixel_make(0, 0, 0, 255);
    }
    if (page->is_premultiplied) {
        for (Pixel *pixel = image.pixels; pixel < image.pixels + image_area(image); pixel++) {
            *pixel = pixel_alpha(*pixel) > 0 && pixel_alpha(*pixel) < 255 ? pixel_straighten(*pixel) : *pixel;
        }
        log_note(log, IN_FILE(page->path), "its alpha is premultiplied; the sprites get straight alpha");
    }
    page->pixels = image;
    page->page.size = image_size(image);
    warn_of_cut_frames(atlas, page, log);
    return INLAY_OK;
}

inlay_status page_load_companions(const inlay_atlas *atlas, const ImportedPage *page, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT && status == INLAY_OK; plane++) {
        ImportedPage *companion = page->companions[plane];
        if (companion && companion->path && codec_reads_extension(path_extension(companion->path))) {
            companion->frames = page->frames;
            companion->is_mask = plane == PLANE_MASK;
            status = page_load(atlas, companion, log);
        } else if (companion) {
            log_warning(log, IN_FILE(page->data_path), "its %s map %s %s, and is left out",
                        plane_names[plane], companion->image,
                        companion->path ? "is of a kind that cannot be read" : "is missing");
        }
    }
    return status;
}

void page_unload(ImportedPage *page) {
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (page->companions[plane]) {
            page_unload(page->companions[plane]);
        }
    }
    arena_free(&page->arena);
    page->pixels = (Image){0};
}

#include "review/difference.h"

#include "geometry/rect.h"
#include "image/indexed.h"
#include "import/restore.h"

#include <stdlib.h>

enum { BLOCK = 4 };

// At a place in the source; 0 where nothing counts.
static Pixel trimmed_pixel(const TrimmedImage *trimmed, int x, int y, bool is_mask) {
    inlay_rect box = trimmed_box(trimmed);
    Pixel pixel = rect_holds(box, x, y) ? image_pixel(&trimmed->image, rect_index(box, x, y)) : 0;
    return pixel_alpha(pixel) || is_mask ? pixel : 0;
}

// Colour counts as much as it shows.
static int pixel_error(Pixel a, Pixel b, bool is_mask) {
    int error = abs((int)pixel_alpha(a) - (int)pixel_alpha(b));
    a |= is_mask ? pixel_make(0, 0, 0, 255) : 0;
    b |= is_mask ? pixel_make(0, 0, 0, 255) : 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int apart = (int)((a >> shift & 0xFF) * pixel_alpha(a)) - (int)((b >> shift & 0xFF) * pixel_alpha(b));
        error = max_int(error, abs(apart) / 255);
    }
    return error;
}

static void add_block(const TrimmedImage *a, const TrimmedImage *b, inlay_rect block, bool is_mask,
                      Difference *total) {
    int sum = 0;
    int opaque_sum = 0;
    for (int y = block.y; y < block.y + block.h; y++) {
        for (int x = block.x; x < block.x + block.w; x++) {
            Pixel first = trimmed_pixel(a, x, y, is_mask);
            Pixel second = trimmed_pixel(b, x, y, is_mask);
            int error = first == second ? 0 : pixel_error(first, second, is_mask);
            total->pixel_count += first != second;
            sum += error;
            opaque_sum += pixel_alpha(second) == 255 ? error : 0;
        }
    }
    total->error = max_int(total->error, sum / (BLOCK * BLOCK));
    total->opaque_error = max_int(total->opaque_error, opaque_sum / (BLOCK * BLOCK));
}

static bool hold_same_pixels(const Image *a, const Image *b) {
    if (!a->indexed && !b->indexed) {
        return memcmp(a->pixels, b->pixels, image_bytes(*a)) == 0;
    }
    size_t same = 0;
    while (same < image_area(*a) && image_pixel(a, same) == image_pixel(b, same)) {
        same++;
    }
    return same == image_area(*a);
}

static Difference measure(const TrimmedImage *a, const TrimmedImage *b, bool is_mask) {
    Difference total = {0};
    inlay_rect first = trimmed_box(a);
    inlay_rect second = trimmed_box(b);
    if (rects_equal(first, second) && hold_same_pixels(&a->image, &b->image)) {
        return total;
    }
    inlay_rect both = rect_around(first, second);
    for (int y = both.y; y < both.y + both.h; y += BLOCK) {
        for (int x = both.x; x < both.x + both.w; x += BLOCK) {
            add_block(a, b, (inlay_rect){x, y, BLOCK, BLOCK}, is_mask, &total);
        }
    }
    return total;
}

Difference difference_between(const TrimmedImage *a, const TrimmedImage *b) {
    return measure(a, b, false);
}

Difference difference_between_masks(const TrimmedImage *a, const TrimmedImage *b) {
    return measure(a, b, true);
}

bool frame_rebuild(const ImportedFrame *frame, Image page, Scratch *scratch, TrimmedImage *rebuilt) {
    inlay_rect trim = frame->frame.trim;
    Pixel *pixels = scratch_reserve(scratch, (rect_area(trim) + 1) * sizeof(Pixel));
    if (pixels) {
        memset(pixels, 0, rect_area(trim) * sizeof(Pixel));
        frame_restore(frame, page, pixels, (size_t)trim.w);
    }
    *rebuilt = (TrimmedImage){frame->frame.source, trim.x, trim.y, {pixels, trim.w, trim.h}};
    return pixels != NULL;
}

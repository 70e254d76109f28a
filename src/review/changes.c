#include "review/changes.h"
#include "base/buffer.h"
#include "base/json.h"
#include "base/text.h"
#include "export/escape.h"
#include "geometry/rect.h"
#include "image/expand.h"
#include "import/pages.h"
#include "project/naming.h"

#include <math.h>
#include <stdlib.h>

/* Data */

enum { LONGEST_VALUE_SHOWN = 60 };

// To a hundredth, since formats keep pivots as fractions with few digits.
static void write_numbers(Buffer *out, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        json_number(out, i ? "," : "", round(numbers[i] * 100) / 100);
    }
}

static void write_insets(Buffer *out, const inlay_insets *insets) {
    if (insets) {
        buffer_printf(out, "%d,%d,%d,%d", insets->left, insets->top, insets->right, insets->bottom);
    }
}

static void write_slice(Buffer *out, const inlay_logic *logic) {
    write_insets(out, logic->slice);
}

static void write_content(Buffer *out, const inlay_logic *logic) {
    write_insets(out, logic->content);
}

static void write_pivot(Buffer *out, const inlay_logic *logic) {
    if (logic->pivot) {
        write_numbers(out, (double[]){logic->pivot->x, logic->pivot->y}, 2);
    }
}

static void write_points(Buffer *out, const inlay_logic *logic) {
    for (size_t i = 0; i < logic->point_count; i++) {
        buffer_printf(out, "%s%s ", i ? "; " : "", logic->points[i].name);
        write_numbers(out, (double[]){logic->points[i].x, logic->points[i].y}, 2);
    }
}

static void write_boxes(Buffer *out, const inlay_logic *logic) {
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        buffer_printf(out, "%s%s ", i ? "; " : "", box->name);
        write_numbers(out, (double[]){box->x, box->y, box->w, box->h}, 4);
    }
}

static void write_outlines(Buffer *out, const inlay_logic *logic) {
    for (size_t i = 0; i < logic->outline_count; i++) {
        json_pairs(out, "", logic->outlines[i].vertices, logic->outlines[i].vertex_count);
    }
}

static void write_data(Buffer *out, const inlay_logic *logic) {
    buffer_text(out, logic->data ? logic->data : "");
}

/** Each part is compared as the text that shows it, which is empty if it is unset. */
static const struct {
    const char *name;
    void (*write)(Buffer *out, const inlay_logic *logic);
} logic_parts[] = {
    {"pivot", write_pivot},   {"slice", write_slice}, {"content box", write_content},
    {"points", write_points}, {"boxes", write_boxes}, {"outlines", write_outlines},
    {"data", write_data},
};

// Frees both texts.
static bool note_if_changed(inlay_findings *findings, inlay_finding about, const char *part, Buffer *before,
                            Buffer *after) {
    const char *owner = about.sprite ? about.sprite : about.animation;
    const char *was = before->size ? buffer_string(before) : "none";
    const char *is = after->size ? buffer_string(after) : "none";
    bool has_changed = !text_equal(was, is);
    if (has_changed && max_size(before->size, after->size) > LONGEST_VALUE_SHOWN) {
        finding_add(findings, about, "the %s of \"%s\" changed", part, owner);
    } else if (has_changed) {
        finding_add(findings, about, "the %s of \"%s\" changed from %s to %s", part, owner, was, is);
    }
    findings->failed |= before->failed || after->failed;
    buffer_free(before);
    buffer_free(after);
    return has_changed;
}

static bool compare_logic(const inlay_frame *before, const inlay_frame *after, inlay_findings *findings) {
    bool has_changed = false;
    for (size_t i = 0; i < COUNT_OF(logic_parts); i++) {
        Buffer was = {0};
        Buffer is = {0};
        logic_parts[i].write(&was, before->logic);
        logic_parts[i].write(&is, after->logic);
        has_changed |= note_if_changed(findings, (inlay_finding){"logic", .sprite = after->name},
                                       logic_parts[i].name, &was, &is);
    }
    return has_changed;
}

static bool meshes_lie_alike(const ImportedMesh *a, const ImportedMesh *b) {
    bool is_alike = a->vertex_count == b->vertex_count;
    for (size_t i = 0; is_alike && i < a->vertex_count; i++) {
        is_alike = a->uvs[i].x == b->uvs[i].x && a->uvs[i].y == b->uvs[i].y;
    }
    return is_alike;
}

static bool compare_places(const Change *change, inlay_findings *findings) {
    const inlay_frame *a = &change->before->frame;
    const inlay_frame *b = &change->after->frame;
    inlay_finding about = {"moved", .sprite = b->name};
    bool is_turned = (a->rotation == INLAY_UPRIGHT) != (b->rotation == INLAY_UPRIGHT);
    if (a->page != b->page) {
        finding_add(findings, about, "\"%s\" moved from page %d to page %d", b->name, a->page, b->page);
    } else if (a->x != b->x || a->y != b->y) {
        finding_add(findings, about, "\"%s\" moved from %d,%d to %d,%d", b->name, a->x, a->y, b->x, b->y);
    } else if (is_turned) {
        finding_add(findings, about, "\"%s\" was turned", b->name);
    } else if (!meshes_lie_alike(&change->before->mesh, &change->after->mesh)) {
        finding_add(findings, about, "the mesh of \"%s\" covers other parts of the page", b->name);
    } else {
        return false;
    }
    return true;
}

static void compare_frames(Change *change, inlay_findings *findings) {
    if (!change->before) {
        const char *name = change->after->frame.name;
        finding_add(findings, (inlay_finding){"added", .sprite = name}, "\"%s\" is new", name);
    } else if (!change->after) {
        const char *name = change->before->frame.name;
        finding_add(findings, (inlay_finding){"removed", .sprite = name}, "\"%s\" is gone", name);
    } else {
        change->is_moved = compare_places(change, findings);
        change->has_other_logic = compare_logic(&change->before->frame, &change->after->frame, findings);
    }
}

static void write_frames(Buffer *out, const inlay_atlas *atlas, const inlay_animation *animation) {
    for (size_t i = 0; i < animation->frame_count; i++) {
        buffer_printf(out, "%s%s", i ? ", " : "", atlas->frames[animation->frames[i]].frame.name);
    }
}

static void write_playback(Buffer *out, const inlay_atlas *atlas, const inlay_animation *animation) {
    (void)atlas;
    buffer_printf(out, "%s ", direction_names[animation->direction]);
    if (animation_has_count(animation)) {
        buffer_printf(out, "%d pass%s", animation->repeat, animation->repeat == 1 ? "" : "es");
    } else {
        buffer_text(out, animation->loop ? "loop" : "once");
    }
}

static void write_timing(Buffer *out, const inlay_atlas *atlas, const inlay_animation *animation) {
    (void)atlas;
    bool is_even = true;
    for (size_t i = 1; animation->durations && i < animation->frame_count; i++) {
        is_even &= animation->durations[i] == animation->durations[0];
    }
    if (animation->durations) {
        write_numbers(out, animation->durations, is_even ? 1 : animation->frame_count);
        buffer_text(out, " ms");
    }
}

static const struct {
    const char *name;
    void (*write)(Buffer *out, const inlay_atlas *atlas, const inlay_animation *animation);
} animation_parts[] = {{"frames", write_frames}, {"playback", write_playback}, {"timing", write_timing}};

// Which of two sorted lists steps next: below 0 the first, above 0 the second, and at 0 both.
static int next_in_order(const Name *a, const Name *b) {
    return !a ? 1 : !b ? -1 : name_compare(a, b);
}

static void compare_animations(const inlay_atlas *before, const inlay_atlas *after,
                               inlay_findings *findings) {
    for (size_t i = 0, j = 0; i < before->animation_count || j < after->animation_count;) {
        int order = next_in_order(i < before->animation_count ? &before->animations[i].name : NULL,
                                  j < after->animation_count ? &after->animations[j].name : NULL);
        inlay_finding about = {"animation", .animation = order < 0 ? before->animations[i].name.text
                                                                   : after->animations[j].name.text};
        if (order) {
            finding_add(findings, about, "the animation \"%s\" is %s", about.animation,
                        order < 0 ? "gone" : "new");
        }
        for (size_t part = 0; order == 0 && part < COUNT_OF(animation_parts); part++) {
            Buffer was = {0};
            Buffer is = {0};
            animation_parts[part].write(&was, before, &before->animations[i].animation);
            animation_parts[part].write(&is, after, &after->animations[j].animation);
            note_if_changed(findings, about, animation_parts[part].name, &was, &is);
        }
        i += order <= 0;
        j += order >= 0;
    }
}

Changes find_changes(const inlay_atlas *before, const inlay_atlas *after, Arena *arena,
                     inlay_findings *findings) {
    Changes changes = {
        findings_need(findings, ARENA_ARRAY(arena, Change, before->frame_count + after->frame_count))};
    for (size_t i = 0, j = 0; changes.items && (i < before->frame_count || j < after->frame_count);) {
        int order = next_in_order(i < before->frame_count ? &before->frames[i].name : NULL,
                                  j < after->frame_count ? &after->frames[j].name : NULL);
        Change *change = &changes.items[changes.count++];
        change->before = order <= 0 ? &before->frames[i++] : NULL;
        change->after = order >= 0 ? &after->frames[j++] : NULL;
        compare_frames(change, findings);
    }
    compare_animations(before, after, findings);
    return changes;
}

/* Pixels */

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

Difference difference_between(const TrimmedImage *a, const TrimmedImage *b, bool is_mask) {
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

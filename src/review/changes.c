#include "review/changes.h"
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

// Each part of a sprite's logic data, or of an animation, is compared as the text that shows it. That is
// empty if the part is unset.

enum { PIVOT, SLICE, CONTENT, POINTS, BOXES, OUTLINES, DATA, MOST_PARTS };
static const char *const logic_parts[] = {"pivot", "slice",    "content box", "points",
                                          "boxes", "outlines", "data",        NULL};

enum { FRAMES, PLAYBACK, TIMING };
static const char *const animation_parts[] = {"frames", "playback", "timing", NULL};

typedef struct Description {
    Buffer parts[MOST_PARTS];
} Description;

static Description description_start(const Allocator *allocator) {
    Description description;
    for (size_t i = 0; i < MOST_PARTS; i++) {
        description.parts[i] = (Buffer){allocator};
    }
    return description;
}

static Description describe_logic(const inlay_logic *logic, const Allocator *allocator) {
    Description description = description_start(allocator);
    Buffer *parts = description.parts;
    if (logic->pivot) {
        write_numbers(&parts[PIVOT], (double[]){logic->pivot->x, logic->pivot->y}, 2);
    }
    write_insets(&parts[SLICE], logic->slice);
    write_insets(&parts[CONTENT], logic->content);
    for (size_t i = 0; i < logic->point_count; i++) {
        buffer_printf(&parts[POINTS], "%s%s ", i ? "; " : "", logic->points[i].name);
        write_numbers(&parts[POINTS], (double[]){logic->points[i].x, logic->points[i].y}, 2);
    }
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        buffer_printf(&parts[BOXES], "%s%s ", i ? "; " : "", box->name);
        write_numbers(&parts[BOXES], (double[]){box->x, box->y, box->w, box->h}, 4);
    }
    for (size_t i = 0; i < logic->outline_count; i++) {
        json_pairs(&parts[OUTLINES], "", logic->outlines[i].vertices, logic->outlines[i].vertex_count);
    }
    buffer_text(&parts[DATA], logic->data ? logic->data : "");
    return description;
}

static Description describe_animation(const inlay_atlas *atlas, size_t index) {
    const inlay_animation *animation = &atlas->animations[index].animation;
    Description description = description_start(atlas->host->allocator);
    Buffer *parts = description.parts;
    bool is_even = true;
    for (size_t i = 0; i < animation->frame_count; i++) {
        buffer_printf(&parts[FRAMES], "%s%s", i ? ", " : "", atlas->frames[animation->frames[i]].frame.name);
        is_even &= !animation->durations || animation->durations[i] == animation->durations[0];
    }
    buffer_printf(&parts[PLAYBACK], "%s ", direction_names[animation->direction]);
    if (animation_has_count(animation)) {
        buffer_printf(&parts[PLAYBACK], "%d pass%s", animation->repeat, animation->repeat == 1 ? "" : "es");
    } else {
        buffer_text(&parts[PLAYBACK], animation->loop ? "loop" : "once");
    }
    if (animation->durations) {
        write_numbers(&parts[TIMING], animation->durations, is_even ? 1 : animation->frame_count);
        buffer_text(&parts[TIMING], " ms");
    }
    return description;
}

// Frees both descriptions, and gives whether they differ. `names` ends with NULL.
static bool compare_parts(inlay_findings *findings, inlay_finding about, const char *const *names,
                          Description old, Description new) {
    const char *owner = about.sprite ? about.sprite : about.animation;
    bool any_has_changed = false;
    for (size_t i = 0; names[i]; i++) {
        Buffer *before = &old.parts[i];
        Buffer *after = &new.parts[i];
        const char *was = before->size ? buffer_string(before) : "none";
        const char *is = after->size ? buffer_string(after) : "none";
        bool has_changed = !text_equal(was, is);
        if (has_changed && max_size(before->size, after->size) > LONGEST_VALUE_SHOWN) {
            finding_add(findings, about, "the %s of \"%s\" changed", names[i], owner);
        } else if (has_changed) {
            finding_add(findings, about, "the %s of \"%s\" changed from %s to %s", names[i], owner, was, is);
        }
        any_has_changed |= has_changed;
        findings->failed |= before->failed || after->failed;
        buffer_free(before);
        buffer_free(after);
    }
    return any_has_changed;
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

static void compare_frames(Change *change, const Allocator *allocator, inlay_findings *findings) {
    if (!change->before) {
        const char *name = change->after->frame.name;
        finding_add(findings, (inlay_finding){"added", .sprite = name}, "\"%s\" is new", name);
    } else if (!change->after) {
        const char *name = change->before->frame.name;
        finding_add(findings, (inlay_finding){"removed", .sprite = name}, "\"%s\" is gone", name);
    } else {
        change->is_moved = compare_places(change, findings);
        change->has_other_logic =
            compare_parts(findings, (inlay_finding){"logic", .sprite = change->after->frame.name},
                          logic_parts, describe_logic(change->before->frame.logic, allocator),
                          describe_logic(change->after->frame.logic, allocator));
    }
}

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
        } else {
            compare_parts(findings, about, animation_parts, describe_animation(before, i),
                          describe_animation(after, j));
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
        compare_frames(change, arena->allocator, findings);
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

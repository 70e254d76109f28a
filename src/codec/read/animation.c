#include "codec/read/animation.h"

#include "base/limits.h"
#include "image/blend.h"

#include <assert.h>

inlay_status animation_start(Animation *animation, Reader *reader, size_t count) {
    *animation = (Animation){reader};
    inlay_status status = reader_check_frames(reader, count, (uint64_t)count * reader_pixel_count(reader));
    if (status) {
        return status;
    }
    size_t size = reader_pixel_count(reader) * sizeof(Pixel);
    animation->screen =
        (Image){scratch_reserve(&reader->decoder->screen, size), reader->size.w, reader->size.h};
    animation->parts = ARENA_ARRAY(reader->arena, Parts, 1);
    animation->frames = ARENA_ARRAY(reader->arena, size_t, count);
    animation->durations = ARENA_ARRAY(reader->arena, double, count);
    if (!animation->screen.pixels || !animation->parts || !animation->frames || !animation->durations ||
        !(animation->parts->items = ARENA_ARRAY(reader->arena, Part, count))) {
        return reader_no_memory(reader);
    }
    memset(animation->screen.pixels, 0, size);
    return INLAY_OK;
}

static bool keep_screen(Animation *animation, double milliseconds) {
    Reader *reader = animation->reader;
    size_t index = animation->parts->count++;
    Part *part = &animation->parts->items[index];
    animation->frames[index] = index;
    animation->durations[index] = milliseconds > 0 ? milliseconds : USUAL_FRAME_MILLISECONDS;
    part->name = arena_printf(reader->arena, "_%zu", index);
    return part->name &&
           image_trim(reader->decoder->cpu, (const uint8_t *)animation->screen.pixels,
                      image_size(animation->screen), (size_t)animation->screen.w * sizeof(Pixel),
                      reader->trim_threshold == TRIM_RAW ? TRIM_RAW : 0, reader->arena, &part->trimmed);
}

inlay_status animation_add(Animation *animation, const AnimationFrame *frame, const Pixel *pixels) {
    inlay_rect area = frame->area;
    assert(area.x >= 0 && area.y >= 0);
    size_t w = (size_t)max_int(min_int(area.w, animation->screen.w - area.x), 0);
    size_t h = w ? (size_t)max_int(min_int(area.h, animation->screen.h - area.y), 0) : 0;
    size_t stride = (size_t)animation->screen.w;
    Pixel *corner = animation->screen.pixels + (h ? (size_t)area.y * stride + (size_t)area.x : 0);
    Pixel *covered = scratch_reserve(&animation->reader->decoder->backdrop, (w * h + 1) * sizeof(Pixel));
    for (size_t y = 0; covered && y < h; y++, pixels += area.w) {
        Pixel *row = corner + y * stride;
        if (frame->disposal == DISPOSAL_RESTORE) {
            memcpy(covered + y * w, row, w * sizeof(Pixel));
        }
        if (frame->blends) {
            blend_row(row, pixels, w, (Blend){BLEND_NORMAL, 255});
        } else {
            memcpy(row, pixels, w * sizeof(Pixel));
        }
    }
    if (!covered || !keep_screen(animation, frame->milliseconds)) {
        return reader_no_memory(animation->reader);
    }
    for (size_t y = 0; y < h; y++) {
        if (frame->disposal == DISPOSAL_RESTORE) {
            memcpy(corner + y * stride, covered + y * w, w * sizeof(Pixel));
        } else if (frame->disposal == DISPOSAL_CLEAR) {
            memset(corner + y * stride, 0, w * sizeof(Pixel));
        }
    }
    return INLAY_OK;
}

inlay_status animation_finish(Animation *animation, uint32_t plays) {
    Parts *parts = animation->parts;
    inlay_animation played = {"",
                              animation->frames,
                              parts->count,
                              animation->durations,
                              .loop = plays == 0,
                              .repeat = (int)min_size(plays, LIMIT_REPEAT)};
    parts->animations = arena_copy(animation->reader->arena, &played, sizeof played);
    parts->animation_count = parts->count > 1;
    parts->items[0].name = parts->count > 1 ? parts->items[0].name : "";
    parts->lists_all_animations = true;
    animation->reader->decoded->parts = parts;
    animation->reader->decoded->has_more_frames = false;
    return parts->animations ? INLAY_OK : reader_no_memory(animation->reader);
}

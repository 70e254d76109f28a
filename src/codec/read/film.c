#include "codec/read/film.h"

#include "base/limits.h"
#include "image/blend.h"

inlay_status film_start(Film *film, Reader *reader, size_t count) {
    *film = (Film){reader};
    inlay_status status = reader_check_frames(reader, count, (uint64_t)count * reader_pixel_count(reader));
    if (status) {
        return status;
    }
    size_t size = reader_pixel_count(reader) * sizeof(Pixel);
    film->screen = (Image){scratch_reserve(&reader->decoder->screen, size), reader->size.w, reader->size.h};
    film->parts = ARENA_ARRAY(reader->arena, Parts, 1);
    film->frames = ARENA_ARRAY(reader->arena, size_t, count);
    film->durations = ARENA_ARRAY(reader->arena, double, count);
    if (!film->screen.pixels || !film->parts || !film->frames || !film->durations ||
        !(film->parts->items = ARENA_ARRAY(reader->arena, Part, count))) {
        return reader_no_memory(reader);
    }
    memset(film->screen.pixels, 0, size);
    return INLAY_OK;
}

static bool keep_screen(Film *film, double milliseconds) {
    Reader *reader = film->reader;
    size_t index = film->parts->count++;
    Part *part = &film->parts->items[index];
    film->frames[index] = index;
    film->durations[index] = milliseconds > 0 ? milliseconds : USUAL_FRAME_MILLISECONDS;
    part->name = arena_printf(reader->arena, "_%zu", index);
    return part->name &&
           image_trim(reader->decoder->cpu, (const uint8_t *)film->screen.pixels,
                      (inlay_size){film->screen.w, film->screen.h}, (size_t)film->screen.w * sizeof(Pixel),
                      reader->trim_threshold == TRIM_RAW ? TRIM_RAW : 0, reader->arena, &part->trimmed);
}

inlay_status film_add(Film *film, const Shot *shot, const Pixel *pixels) {
    inlay_rect area = shot->area;
    size_t w = (size_t)max_int(min_int(area.w, film->screen.w - area.x), 0);
    size_t h = w ? (size_t)max_int(min_int(area.h, film->screen.h - area.y), 0) : 0;
    size_t stride = (size_t)film->screen.w;
    Pixel *corner = film->screen.pixels + (h ? (size_t)area.y * stride + (size_t)area.x : 0);
    Pixel *covered = scratch_reserve(&film->reader->decoder->backdrop, (w * h + 1) * sizeof(Pixel));
    for (size_t y = 0; covered && y < h; y++, pixels += area.w) {
        Pixel *row = corner + y * stride;
        if (shot->disposal == DISPOSAL_RESTORE) {
            memcpy(covered + y * w, row, w * sizeof(Pixel));
        }
        if (shot->blends) {
            blend_row(row, pixels, w, (Blend){BLEND_NORMAL, 255});
        } else {
            memcpy(row, pixels, w * sizeof(Pixel));
        }
    }
    if (!covered || !keep_screen(film, shot->milliseconds)) {
        return reader_no_memory(film->reader);
    }
    for (size_t y = 0; y < h; y++) {
        if (shot->disposal == DISPOSAL_RESTORE) {
            memcpy(corner + y * stride, covered + y * w, w * sizeof(Pixel));
        } else if (shot->disposal == DISPOSAL_CLEAR) {
            memset(corner + y * stride, 0, w * sizeof(Pixel));
        }
    }
    return INLAY_OK;
}

inlay_status film_finish(Film *film, uint32_t plays) {
    Parts *parts = film->parts;
    inlay_animation animation = {"",
                                 film->frames,
                                 parts->count,
                                 film->durations,
                                 .loop = plays == 0,
                                 .repeat = (int)min_size(plays, LIMIT_REPEAT)};
    parts->animations = arena_copy(film->reader->arena, &animation, sizeof animation);
    parts->animation_count = parts->count > 1;
    parts->items[0].name = parts->count > 1 ? parts->items[0].name : "";
    parts->lists_all_animations = true;
    film->reader->decoded->parts = parts;
    film->reader->decoded->has_more_frames = false;
    return parts->animations ? INLAY_OK : reader_no_memory(film->reader);
}

// The project file that packs the unpacked sprites again, with their names, logic data and animations.
#include "base/json_write.h"
#include "base/limits.h"
#include "base/page_files.h"
#include "base/path.h"
#include "export/format.h"
#include "export/page_needs.h"
#include "import/project_text.h"
#include "import/unpack/unpack.h"

#include <math.h>

enum { USUAL_PAGE_SIDE = 4096 };

static bool is_plain_fraction(double fraction) {
    return fabs(fraction) <= 100 && fabs(fraction * 1000 - round(fraction * 1000)) < 1e-9;
}

static void write_pivot(Buffer *out, inlay_vector pivot, inlay_size source) {
    double fractions[] = {pivot.x / source.w, pivot.y / source.h};
    if (is_plain_fraction(fractions[0]) && is_plain_fraction(fractions[1])) {
        write_numbers(out, ", \"pivot\": ", fractions, 2);
    } else {
        json_number(out, ", \"pivot\": [\"", pivot.x);
        json_number(out, "px\", \"", pivot.y);
        buffer_text(out, "px\"]");
    }
}

static void write_logic(Buffer *out, const inlay_logic *logic, inlay_size source) {
    if (logic->pivot) {
        write_pivot(out, *logic->pivot, source);
    }
    write_insets(out, ", \"slice\": ", logic->slice);
    write_insets(out, ", \"content\": ", logic->content);
    for (size_t i = 0; i < logic->point_count; i++) {
        const inlay_point *point = &logic->points[i];
        json_text(out, i ? ", " : ", \"points\": { ", point->name);
        write_numbers(out, ": ", (double[]){point->x, point->y}, 2);
    }
    buffer_text(out, logic->point_count ? " }" : "");
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        json_text(out, i ? ", " : ", \"boxes\": { ", box->name);
        write_numbers(out, ": ", (double[]){box->x, box->y, box->w, box->h}, 4);
    }
    buffer_text(out, logic->box_count ? " }" : "");
    for (size_t i = 0; i < logic->outline_count; i++) {
        const inlay_polygon *outline = &logic->outlines[i];
        buffer_text(out, i ? ", " : ", \"outlines\": [");
        for (size_t j = 0; j < outline->vertex_count; j++) {
            write_numbers(out, j ? ", " : "[", (double[]){outline->vertices[j].x, outline->vertices[j].y}, 2);
        }
        buffer_text(out, i + 1 < logic->outline_count ? "]" : "]]");
    }
    if (logic->data) {
        buffer_printf(out, ", \"data\": %s", logic->data);
    }
}

static void write_sprite_rules(Buffer *out, const inlay_atlas *atlas, const UnpackedNames *names,
                               Arena *arena) {
    SpriteRule *rules = ARENA_ARRAY(arena, SpriteRule, atlas->frame_count);
    bool done = rules != NULL;
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        Buffer members = {0};
        write_logic(&members, &atlas->frames[i].logic, atlas->frames[i].frame.source);
        rules[i] = (SpriteRule){names->names[i], buffer_move_text(&members, arena)};
        done = rules[i].members != NULL;
    }
    out->failed |= !done;
    if (done) {
        write_rules(out, "  ", rules, atlas->frame_count);
    }
}

static void write_timing(Buffer *out, const inlay_animation *animation) {
    if (animation->fps > 0) {
        json_number(out, ", \"fps\": ", animation->fps);
    } else if (animation->durations) {
        write_numbers(out, ", \"durations\": ", animation->durations, animation->frame_count);
    }
    if (animation_has_count(animation)) {
        json_int(out, ", \"repeat\": ", animation->repeat);
    } else if (!animation->loop) {
        buffer_text(out, ", \"loop\": false");
    }
    if (animation->direction != INLAY_FORWARD) {
        json_text(out, ", \"direction\": ", direction_names[animation->direction]);
    }
}

static void write_animations(Buffer *out, const inlay_atlas *atlas, const UnpackedNames *names,
                             Arena *arena) {
    for (size_t i = 0; i < atlas->animation_count; i++) {
        const inlay_animation *animation = &atlas->animations[i].animation;
        const char **frames = ARENA_ARRAY(arena, const char *, animation->frame_count);
        if (!frames) {
            out->failed = true;
            return;
        }
        for (size_t step = 0; step < animation->frame_count; step++) {
            frames[step] = names->names[animation->frames[step]];
        }
        json_text(out, i ? ",\n    " : PROJECT_KEY("animations") "{\n    ", animation->name);
        write_texts(out, ": { \"frames\": ", frames, animation->frame_count);
        write_timing(out, animation);
        buffer_text(out, " }");
    }
    buffer_text(out, atlas->animation_count ? "\n  }" : "");
}

// What the old atlas does is what its game is known to draw.
static void write_settings(Buffer *out, const inlay_atlas *atlas) {
    const Format *format = atlas->format ? format_find(atlas->format) : NULL;
    bool is_trimmed = false;
    bool is_rotated = false;
    int longest_side = 0;
    for (size_t i = 0; i < atlas->frame_count; i++) {
        is_trimmed |= frame_is_trimmed(&atlas->frames[i].frame);
        is_rotated |= atlas->frames[i].frame.rotation != INLAY_UPRIGHT;
    }
    for (size_t i = 0; i < atlas->page_count; i++) {
        longest_side =
            max_int(longest_side, max_int(atlas->pages[i].page.size.w, atlas->pages[i].page.size.h));
    }
    if (format) {
        write_texts(out, PROJECT_KEY("format"), &format->info.name, 1);
    }
    buffer_text(out, is_trimmed ? "" : PROJECT_KEY("trim") "false");
    if (is_rotated && (!format || format->info.rotation != INLAY_UPRIGHT)) {
        buffer_text(out, PROJECT_KEY("rotate") "true");
    }
    if (atlas->art_scale > 0 && atlas->art_scale != 1) {
        json_number(out, PROJECT_KEY("art-scale"), atlas->art_scale);
    }
    if (atlas->filter != PAGE_FILTER_AUTO) {
        json_text(out, PROJECT_KEY("filter"), page_filter_names[atlas->filter]);
    }
    buffer_text(out, atlas->has_mipmaps ? PROJECT_KEY("mipmaps") "true" : "");
    if (atlas->page_count > 0 && atlas->pages[0].is_premultiplied &&
        (!format || needs_allow_premultiplied(format->info.needs, TEXTURE_PNG))) {
        buffer_text(out, PROJECT_KEY("premultiply") "true");
    }
    if (longest_side > USUAL_PAGE_SIDE) {
        json_int(out, PROJECT_KEY("max-size"), min_int(longest_side, LIMIT_PAGE_SIDE));
    }
    buffer_text(out, atlas->lists_all_animations ? PROJECT_KEY("find-animations") "false" : "");
}

// "game-0.json" is the first page of "game-{n}".
static const char *output_of(const inlay_atlas *atlas, Arena *arena) {
    const char *name = path_name(atlas->files[0]);
    const char *stem = atlas->file_count > 1 ? page_files_base(arena, name) : path_stem(arena, name);
    bool numbers_all = stem && name + strlen(stem) != path_extension(name);
    return stem ? arena_printf(arena, "packed/%s%s", stem, numbers_all ? "-{n}" : "") : NULL;
}

void unpack_project(Buffer *out, const inlay_atlas *atlas, const UnpackedNames *names, TextList excluded) {
    Arena arena = {0};
    const char *output = output_of(atlas, &arena);
    out->failed |= !output;
    json_text(out, "{\n  \"version\": 1" PROJECT_KEY("input") "[\".\"]" PROJECT_KEY("output"), output);
    if (excluded.count) {
        write_texts(out, PROJECT_KEY("exclude"), excluded.items, excluded.count);
    }
    write_settings(out, atlas);
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (names->suffixes[plane]) {
            buffer_printf(out, PROJECT_KEY("%s-suffix"), plane_names[plane]);
            json_string(out, names->suffixes[plane]);
        }
    }
    buffer_text(out, names->keeps_extension ? PROJECT_KEY("keep-extension") "true" : "");
    if (names->replacements.count) {
        write_texts(out, PROJECT_KEY("replace"), names->replacements.items, names->replacements.count);
    }
    write_sprite_rules(out, atlas, names, &arena);
    write_animations(out, atlas, names, &arena);
    buffer_text(out, "\n}\n");
    arena_free(&arena);
}

// The part of the state that comes from packing.
#include "base/json_write.h"
#include "editor/core/sprite_settings.h"
#include "editor/core/state.h"

#include <inttypes.h>
#include <stdio.h>

#define NUMBERS(out, before, ...)                             \
    write_numbers(out, before, (const double[]){__VA_ARGS__}, \
                  sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static void write_numbers(Buffer *out, const char *before, const double *numbers, size_t count) {
    buffer_text(out, before);
    for (size_t i = 0; i < count; i++) {
        json_number(out, i ? "," : "[", numbers[i]);
    }
    buffer_char(out, ']');
}

static void write_insets(Buffer *out, const char *before, const inlay_insets *insets) {
    if (insets) {
        NUMBERS(out, before, insets->left, insets->top, insets->right, insets->bottom);
    }
}

static void write_outlines(Buffer *out, const inlay_logic *logic) {
    for (size_t i = 0; i < logic->outline_count; i++) {
        const inlay_polygon *outline = &logic->outlines[i];
        buffer_text(out, i ? ",[" : ",\"outlines\":[[");
        for (size_t j = 0; j < outline->vertex_count; j++) {
            NUMBERS(out, j ? "," : "", outline->vertices[j].x, outline->vertices[j].y);
        }
        buffer_text(out, i + 1 < logic->outline_count ? "]" : "]]");
    }
}

static void write_logic(Buffer *out, const inlay_logic *logic) {
    if (logic->pivot) {
        NUMBERS(out, ",\"pivot\":", logic->pivot->x, logic->pivot->y);
    }
    buffer_text(out, logic->pivot_group ? ",\"pivotIsShared\":true" : "");
    write_insets(out, ",\"slice\":", logic->slice);
    write_insets(out, ",\"content\":", logic->content);
    for (size_t i = 0; i < logic->point_count; i++) {
        json_text(out, i ? "," : ",\"points\":{", logic->points[i].name);
        NUMBERS(out, ":", logic->points[i].x, logic->points[i].y);
    }
    buffer_text(out, logic->point_count ? "}" : "");
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        json_text(out, i ? "," : ",\"boxes\":{", box->name);
        NUMBERS(out, ":", box->x, box->y, box->w, box->h);
    }
    buffer_text(out, logic->box_count ? "}" : "");
    write_outlines(out, logic);
    if (logic->outline_limit) {
        json_int(out, ",\"outlineLimit\":", logic->outline_limit);
    }
    buffer_text(out, logic->outlines_are_drawn ? ",\"outlinesDrawn\":true" : "");
    if (logic->data) {
        buffer_printf(out, ",\"data\":%s", logic->data);
    }
}

static void write_piece(Buffer *out, const char *before, inlay_vector corner, inlay_rect trim,
                        inlay_rotation rotation) {
    buffer_text(out, before);
    json_int(out, "\"x\":", (int64_t)corner.x);
    json_int(out, ",\"y\":", (int64_t)corner.y);
    NUMBERS(out, ",\"trim\":", trim.x, trim.y, trim.w, trim.h);
    if (rotation != INLAY_UPRIGHT) {
        json_text(out, ",\"rotation\":", rotation == INLAY_CLOCKWISE ? "clockwise" : "counterclockwise");
    }
}

// Where a quad's first and third corners lie on the page tells how it is turned.
static void write_dice(Buffer *out, const inlay_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i += 4) {
        const inlay_vector *quad = mesh->vertices + i;
        const inlay_vector *uv = mesh->uvs + i;
        inlay_rotation rotation = uv[0].x > uv[2].x   ? INLAY_CLOCKWISE
                                  : uv[0].y > uv[2].y ? INLAY_COUNTERCLOCKWISE
                                                      : INLAY_UPRIGHT;
        inlay_vector corner = {uv[rotation == INLAY_CLOCKWISE ? 2 : 0].x,
                               uv[rotation == INLAY_COUNTERCLOCKWISE ? 2 : 0].y};
        inlay_rect trim = {(int)quad[0].x, (int)quad[0].y, (int)(quad[2].x - quad[0].x),
                           (int)(quad[2].y - quad[0].y)};
        write_piece(out, i ? "},{" : ",\"pieces\":[{", corner, trim, rotation);
    }
    buffer_text(out, mesh->vertex_count ? "}]" : "");
}

static void write_polygon(Buffer *out, const inlay_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        NUMBERS(out, i ? "," : ",\"polygon\":{\"vertices\":[", mesh->vertices[i].x, mesh->vertices[i].y);
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
        NUMBERS(out, i ? "," : "],\"triangles\":[", mesh->indices[i], mesh->indices[i + 1],
                mesh->indices[i + 2]);
    }
    buffer_text(out, "]}");
}

static void write_frame(Buffer *out, const inlay_frame *frame) {
    json_text(out, "{\"name\":", frame->name);
    json_text(out, ",\"file\":", frame->file);
    json_int(out, ",\"page\":", frame->page);
    NUMBERS(out, ",\"source\":", frame->source.w, frame->source.h);
    write_piece(out, ",", (inlay_vector){frame->x, frame->y}, frame->trim, frame->rotation);
    if (frame->mesh) {
        (frame->mesh->is_diced ? write_dice : write_polygon)(out, frame->mesh);
    }
    write_logic(out, frame->logic);
    buffer_char(out, '}');
}

static void write_animation(Buffer *out, const inlay_animation *animation) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong-reverse"};
    json_text(out, "{\"name\":", animation->name);
    for (size_t i = 0; i < animation->frame_count; i++) {
        json_int(out, i ? "," : ",\"frames\":[", (int64_t)animation->frames[i]);
    }
    buffer_text(out, animation->fps > 0 ? "]" : "],\"fps\":null");
    if (animation->fps > 0) {
        json_number(out, ",\"fps\":", animation->fps);
    }
    buffer_text(out, animation->durations ? "" : ",\"durations\":null");
    if (animation->durations) {
        write_numbers(out, ",\"durations\":", animation->durations, animation->frame_count);
    }
    json_bool(out, ",\"loop\":", animation->loop);
    json_int(out, ",\"repeat\":", animation->repeat);
    json_int(out, ",\"missing\":", (int64_t)animation->missing_count);
    json_text(out, ",\"direction\":", directions[animation->direction]);
    buffer_char(out, '}');
}

void state_page_id(const inlay_build *build, size_t index, char id[PAGE_ID_SIZE]) {
    snprintf(id, PAGE_ID_SIZE, "%016" PRIx64, inlay_build_page_hash(build, index));
}

static void write_summary(Buffer *out, const inlay_summary *summary) {
    json_int(out, ",\"summary\":{\"merged\":", (int64_t)summary->merged_count);
    json_number(out, ",\"occupancy\":", summary->occupancy);
    json_int(out, ",\"gpuBytes\":", (int64_t)summary->gpu_bytes);
    buffer_char(out, '}');
}

void state_write_pages(Buffer *out, const inlay_build *build) {
    buffer_text(out, ",\"pages\":[");
    for (const inlay_build *variant = build; variant; variant = inlay_build_variant(variant, 1)) {
        const inlay_page *page = NULL;
        for (size_t i = 0; (page = inlay_build_page(variant, i)); i++) {
            char id[PAGE_ID_SIZE];
            state_page_id(variant, i, id);
            json_text(out, i || variant != build ? ",{\"id\":" : "{\"id\":", id);
            json_text(out, ",\"image\":", page->image);
            json_int(out, ",\"w\":", page->size.w);
            json_int(out, ",\"h\":", page->size.h);
            json_number(out, ",\"scale\":", inlay_build_scale(variant));
            json_text(out, ",\"companion\":", inlay_build_companion(variant));
            write_summary(out, inlay_build_summary(variant));
            buffer_char(out, '}');
        }
    }
    buffer_char(out, ']');
}

static void write_adjusted(Buffer *out, const inlay_build *build, const inlay_options *options) {
    char value[32];
    buffer_text(out, ",\"adjusted\":{");
    for (size_t i = 0, count = 0; build && inlay_option(i); i++) {
        if (inlay_build_adjusted_option(build, options, inlay_option(i)->name, value, sizeof value)) {
            json_text(out, count++ ? "," : "", inlay_option(i)->name);
            json_text(out, ":", value);
        }
    }
    buffer_char(out, '}');
}

void state_write_results(Buffer *out, const inlay_build *build, const inlay_options *options) {
    inlay_summary summary = build ? *inlay_build_summary(build) : (inlay_summary){0};
    state_write_pages(out, build);
    buffer_text(out, ",\"frames\":[");
    for (size_t i = 0; i < summary.frame_count; i++) {
        buffer_text(out, i ? "," : "");
        write_frame(out, inlay_build_frame(build, i));
    }
    buffer_text(out, "],\"animations\":[");
    for (size_t i = 0; i < summary.animation_count; i++) {
        buffer_text(out, i ? "," : "");
        write_animation(out, inlay_build_animation(build, i));
    }
    buffer_char(out, ']');
    state_write_sprite_settings(out, build);
    write_adjusted(out, build, options);
}

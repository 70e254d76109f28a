// Checking a frame that was read, and mending what other tools are known to get wrong.
#include "base/limits.h"
#include "import/imported.h"

static void check_mesh(Parsing *parsing, inlay_atlas *atlas, const Json *at, const ImportedFrame *frame) {
    const ImportedMesh *mesh = &frame->mesh;
    bool is_sound = mesh->corner_count % 3 == 0;
    for (size_t i = 0; i < mesh->corner_count; i++) {
        is_sound &= mesh->corners[i] >= 0 && (size_t)mesh->corners[i] < mesh->vertex_count;
    }
    if (!is_sound) {
        parsing_fail(parsing, at, "a triangle lacks one of its vertices; export the file again");
    }
    for (size_t i = 0; is_sound && i < mesh->corner_count; i += 3) {
        inlay_rect bounds = mesh_triangle_bounds(mesh, i, frame->frame.trim);
        atlas->pixel_count += (uint64_t)bounds.w * (uint64_t)bounds.h;
    }
}

static bool spans_exactly(const ImportedMesh *mesh, inlay_rect box) {
    PointSpan span = NO_SPAN;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        span = span_with(span, mesh->vertices[i]);
    }
    return span.low.x == box.x && span.low.y == box.y && span.high.x == box.x + box.w &&
           span.high.y == box.y + box.h;
}

// Some packers measure vertices from the trimmed corner.
static void settle_mesh_origin(ImportedFrame *frame) {
    ImportedMesh *mesh = &frame->mesh;
    inlay_rect trim = frame->frame.trim;
    if (spans_exactly(mesh, trim)) {
        return;
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        inlay_vector uv =
            frame_to_page(frame, (inlay_vector){mesh->vertices[i].x + trim.x, mesh->vertices[i].y + trim.y});
        if (uv.x != mesh->uvs[i].x || uv.y != mesh->uvs[i].y) {
            return;
        }
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        mesh->vertices[i].x += trim.x;
        mesh->vertices[i].y += trim.y;
    }
}

// Adobe Animate lets the stored part stick out of the source. Games lay out by the stated size, so that
// stays.
static void cut_to_source(inlay_atlas *atlas, ImportedFrame *imported) {
    inlay_frame *frame = &imported->frame;
    inlay_rect trim = frame->trim;
    frame->source.w = frame->source.w ? frame->source.w : max_int(trim.x + trim.w, 1);
    frame->source.h = frame->source.h ? frame->source.h : max_int(trim.y + trim.h, 1);
    inlay_rect kept = {max_int(trim.x, 0), max_int(trim.y, 0)};
    kept.w = min_int(trim.x + trim.w, frame->source.w) - kept.x;
    kept.h = min_int(trim.y + trim.h, frame->source.h) - kept.y;
    if (kept.w != trim.w || kept.h != trim.h) {
        imported->uncut_block = frame_block(frame);
        atlas->pixel_count += (uint64_t)trim.w * (uint64_t)trim.h;
        inlay_vector a = frame_to_page(imported, (inlay_vector){kept.x, kept.y});
        inlay_vector b = frame_to_page(imported, (inlay_vector){kept.x + kept.w, kept.y + kept.h});
        frame->x = (int)fmin(a.x, b.x);
        frame->y = (int)fmin(a.y, b.y);
    }
    frame->trim = kept.w > 0 && kept.h > 0 ? kept : (inlay_rect){0};
}

static void drop_unless_fits(Parsing *parsing, const inlay_frame *frame, const inlay_insets **insets) {
    if (*insets && !insets_fit(**insets, frame->source)) {
        log_warning(parsing->log, ((Place){frame->file, frame->name}),
                    "the nine-slice borders of \"%s\" do not fit in it, and are left out", frame->name);
        *insets = NULL;
    }
}

static void check_limits(Parsing *parsing, inlay_atlas *atlas, const Json *at, inlay_size source) {
    uint64_t pixels = (uint64_t)source.w * (uint64_t)source.h;
    if (max_int(source.w, source.h) > LIMIT_SOURCE_SIDE || pixels > LIMIT_SOURCE_PIXELS) {
        parsing_fail(parsing, at,
                     "the size %dx%d is past the limit of %d pixels a side and 268 million in all", source.w,
                     source.h, LIMIT_SOURCE_SIDE);
    }
    if ((atlas->pixel_count += pixels) > LIMIT_ATLAS_PIXELS) {
        parsing_fail(parsing, at,
                     "the sprites pass the limit of 4,294 million pixels in all; split the atlas");
    }
    if (atlas->frame_count >= LIMIT_SPRITES) {
        parsing_fail(parsing, at, "the atlas passes the limit of %d sprites; split it", LIMIT_SPRITES);
    }
}

void imported_add_frame(Parsing *parsing, inlay_atlas *atlas, const Json *at, ImportedFrame frame) {
    inlay_frame *own = &frame.frame;
    own->name = parsing->sprite;
    own->file = parsing->document.path;
    own->page = (int)atlas->page_count - 1;
    frame.number = atlas->frame_count;
    if (!own->name || !*own->name) {
        parsing->sprite = NULL;
        parsing_fail(parsing, at, "this frame has no name; give it one");
    } else if (min_int(min_int(own->trim.w, own->trim.h), min_int(own->source.w, own->source.h)) < 0) {
        parsing_fail(parsing, at, "a size is negative; export the file again");
    }
    if (parsing->status == INLAY_OK) {
        settle_mesh_origin(&frame);
        cut_to_source(atlas, &frame);
        drop_unless_fits(parsing, own, &frame.logic.slice);
        drop_unless_fits(parsing, own, &frame.logic.content);
        check_mesh(parsing, atlas, at, &frame);
        check_limits(parsing, atlas, at, own->source);
    }
    if (parsing_make_room(parsing, &atlas->frames, &atlas->frame_capacity, atlas->frame_count,
                          sizeof frame)) {
        atlas->frames[atlas->frame_count++] = frame;
    }
    parsing->sprite = NULL;
}
